// The settings that steer the planner. Changing one makes cached plans be planned again.
#pragma once

#include "query/rule_names.h"

namespace braid::settings {

enum JoinStrategy { automatic, local, send_keys, send_rows };

inline RuleSet disabled_rules = 0;
inline int join_strategy = automatic;
inline bool ignore_predicates = false;
extern bool verify_plans;

inline bool rewrites_nothing() {
    return disabled_rules == all_rules;
}

// For the assign hook of a setting that steers the planner.
void replan_if(bool has_changed);

void define_for_planner();

} // namespace braid::settings
