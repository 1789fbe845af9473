#include "query/rule_names.h"

#include <limits>

namespace braid {
namespace {

// In the order in which the planner tries them.
constexpr Text rule_names[] = {
    "use_summaries",      "use_caches",
    "inline_ctes",        "join_subqueries",
    "reduce_outer_joins", "infer_filters",
    "prune_branches",     "prune_grouping_sets",
    "remove_left_joins",  "remove_inner_joins",
    "remove_distinct",    "decorrelate_aggregates",
    "batch_lookups",      "merge_aggregates",
    "find_extremes_once", "derive_or_filters",
    "colocate_joins",     "push_functions",
    "send_keys",          "send_rows",
    "send_subqueries",    "aggregate_branches",
    "match_ranges_apart", "aggregate_early",
    "deduplicate_early",  "push_windows",
    "push_top_ranks",     "separate_totals",
    "push_top_rows",      "find_extreme_by_order",
    "count_in_bitmaps",   "merge_sorted_branches",
    "gate_branches",      "replace_joins_by_keys",
    "share_fragments",    "choose_replicas",
    "send_whole_writes",  "narrow_joined_writes",
};
static_assert(lengthof(rule_names) <= std::numeric_limits<RuleSet>::digits);

} // namespace

RuleName::RuleName(Text name) noexcept : bit_(rule_named(name)) {
    if (bit_ == 0)
        elog(FATAL, "rule \"%s\" is not listed in rule_names.cpp", name);
}

RuleSet rule_named(Text name) {
    for (size_t index = 0; index < lengthof(rule_names); ++index)
        if (pg_strcasecmp(name, rule_names[index]) == 0)
            return RuleSet{1} << index;
    return 0;
}

Vec<Text> names_of(RuleSet rules) {
    Vec<Text> names;
    for (size_t index = 0; index < lengthof(rule_names); ++index)
        if ((rules & (RuleSet{1} << index)) != 0)
            names.push(rule_names[index]);
    return names;
}

} // namespace braid
