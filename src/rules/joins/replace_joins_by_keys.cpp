// Replaces a join that only filters by a test against the keys that the hub has asked for to skip branches.
//   before: each branch: sales JOIN date_dim d ON d.d_date = sold_on WHERE d.d_year = 2026
//   after:  each branch: sales WHERE sold_on BETWEEN $1 AND $2      -- or = ANY ($3), if the dates have gaps
// The source then sees which values are wanted, so it can estimate the rows and prune its own partitions.
// Requires: nothing else reads the other table, and the join repeats no row, as it would if a date were there twice.

#include "cost/constants.h"
#include "cost/rows.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "rules/joins/key_filters.h"
#include "writer/writer.h"

namespace braid {
namespace {

// The condition in a scan of `target` by which its column is gated with the partner's key, or null.
Expr* gate_of(const Rel* target, ColumnPair equality, const Rel* partner) {
    if (target->op == Op::join) {
        const int index = input_with(target, equality.left);
        const bool is_inner = index >= 0 && target->kinds[index] == JoinKind::inner;
        return is_inner ? gate_of(target->inputs[index], equality, partner) : nullptr;
    }
    if (target->op != Op::filter || target->input()->op != Op::scan)
        return nullptr;
    const Vec<Expr*> gates = target->conditions.where([&](Expr* condition) {
        const Subquery* keys = keys_in(condition);
        return keys != nullptr && keys->only_gates && keys->rel == partner && keys->columns[0] == equality.right &&
               columns_in(condition) == Cols::only(equality.left);
    });
    return gates.empty() ? nullptr : gates[0];
}

Rel* with_replaced_condition(Rel* rel, Expr* old, Expr* replacement) {
    if (rel->op == Op::filter && rel->conditions.contains(old))
        return map_expressions(rel, [&](Expr* condition) { return condition == old ? replacement : condition; });
    return map_inputs(rel, [&](Rel* input) { return with_replaced_condition(input, old, replacement); });
}

// The first input of the join, filtered in place of the second; null if that would not be the same.
Rel* without_partner(Rel* rel, Cols needed) {
    if (rel->op != Op::join || rel->inputs.size() != 2)
        return nullptr;
    const Member partner = members_of(rel)[1];
    const Vec<Expr*> matching = rel->conditions + partner.on;
    if (partner.kind == JoinKind::left || partner.kind == JoinKind::anti || matching.size() != 1)
        return nullptr;
    if (needed.meets(outputs(partner.rel)) || partner.rel->op == Op::shared || !yields_same_rows_again(partner.rel))
        return nullptr;
    if (rows_of(partner.rel) > threshold::most_subquery_rows_sent)
        return nullptr;
    if (rows_of(rel->input()) < threshold::least_gated_rows) // other keys find them sooner than a range would
        return nullptr;
    const ColumnPair equality = as_identical_columns(matching[0]).from(outputs(rel->input()));
    Expr* gate = equality ? gate_of(rel->input(), equality, partner.rel) : nullptr;
    if (gate == nullptr || !is_unique(partner.rel, Cols::only(equality.right)))
        return nullptr;
    return with_replaced_condition(rel->input(), gate, exact_key_condition(gate));
}

Rel* without_partners(Rel* rel, Cols needed) {
    check_stack_depth();
    if (Rel* filtered = without_partner(rel, needed))
        return without_partners(filtered, needed);
    return with_inputs(rel, changed_inputs(rel, needed, without_partners));
}

// Other sources take only so many keys, and may find a value between two whole numbers.
Rel* rewrite(const Subtree& statement) {
    const auto is_postgres = [](Site site) { return dialect_at(site).is_postgres; };
    if (shape_of(statement.rel).subqueries.empty() || !sites_of(statement.rel).list().all(is_postgres))
        return nullptr;
    Rel* result = without_partners(statement.rel, statement.needed);
    return result != statement.rel && sites_of(statement.rel).within(sites_of(result)) ? result : nullptr;
}

} // namespace

const Rule<Subtree> replace_joins_by_keys{RuleName("replace_joins_by_keys"), rewrite, Credit::when_applied};

} // namespace braid
