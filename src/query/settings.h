// The settings that steer the planner. Changing one makes cached plans be planned again.
#pragma once

#include "query/rule_names.h"

namespace braid::settings {

enum JoinStrategy { automatic, local, send_keys, send_rows };

inline RuleSet disabled_rules = 0;
inline int join_strategy = automatic;
inline bool ignore_predicates = false;
inline bool use_summaries = true;
inline bool use_caches = true;
extern bool verify_plans;

enum class Offload { automatic, always, never };

inline char* offload_server = nullptr;
inline Offload offload = Offload::automatic;

inline bool may_offload() {
    return offload_server != nullptr && *offload_server != '\0' && offload != Offload::never;
}

inline bool rewrites_nothing() {
    return disabled_rules == all_rules;
}

void define_for_planner();

} // namespace braid::settings
