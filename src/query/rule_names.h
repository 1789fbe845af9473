// Every rule, in the order in which the planner tries them. The names are those of EXPLAIN and braid.disabled_rules.
#pragma once

#include "pg/text.h"

namespace braid {

// clang-format off
#define BRAID_RULES(RULE) \
    RULE(use_summaries) \
    RULE(use_caches) \
    RULE(inline_ctes) \
    RULE(join_subqueries) \
    RULE(reduce_outer_joins) \
    RULE(infer_filters) \
    RULE(prune_branches) \
    RULE(remove_left_joins) \
    RULE(remove_inner_joins) \
    RULE(remove_distinct) \
    RULE(decorrelate_aggregates) \
    RULE(batch_lookups) \
    RULE(merge_aggregates) \
    RULE(derive_or_filters) \
    RULE(colocate_joins) \
    RULE(send_keys) \
    RULE(send_rows) \
    RULE(send_subqueries) \
    RULE(aggregate_branches) \
    RULE(aggregate_early) \
    RULE(deduplicate_early) \
    RULE(push_windows) \
    RULE(push_top_ranks) \
    RULE(push_top_rows) \
    RULE(merge_sorted_branches) \
    RULE(gate_branches) \
    RULE(share_fragments) \
    RULE(choose_replicas) \
    RULE(send_whole_writes)

#define BRAID_RULE_VALUE(name) name,
#define BRAID_RULE_NAME(name) #name,
enum class Rule { BRAID_RULES(BRAID_RULE_VALUE) };
constexpr Text rule_names[] = { BRAID_RULES(BRAID_RULE_NAME) };
// clang-format on

using RuleSet = uint64;

constexpr RuleSet bit(Rule rule) {
    return RuleSet{1} << static_cast<int>(rule);
}

} // namespace braid
