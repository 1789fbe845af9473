// The names of rules, as EXPLAIN and braid.disabled_rules have them. Their list is in rule_names.cpp.
#pragma once

#include "pg/text.h"

namespace braid {

using RuleSet = uint64;

constexpr RuleSet all_rules = ~RuleSet{0};

class RuleName {
public:
    // For constants only: a name that is not listed keeps the library from loading.
    explicit RuleName(Text name) noexcept;

    RuleSet bit() const { return bit_; }

private:
    RuleSet bit_;
};

// None if no rule has this name. Case does not matter.
RuleSet rule_named(Text name);

// In the order in which the planner tries them.
Vec<Text> names_of(RuleSet rules);

} // namespace braid
