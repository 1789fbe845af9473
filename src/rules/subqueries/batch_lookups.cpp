// Runs a LATERAL subquery for all outer values in one statement at each source.
//   before: FROM here h, LATERAL (SELECT id FROM sales WHERE k = h.k ORDER BY amount LIMIT 2) top
//   after:  the distinct h.k are numbered; each branch joins them LATERAL to its own best two; the hub keeps the
//           best two for each number, and joins them back by it
// Requires: the outer rows can be computed once, and their values can be sent. The subquery still sees exactly the
// values that it would have seen, NULL included, since the join back is by number.

#include "query/build.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "rules/subqueries/subqueries.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// The input with one more column, `number`, from a window function such as row_number().
Rel* numbering(Rel* input, Oid function, const Vec<Key>& partition, const Vec<Key>& order, Col& number) {
    Rel* rel = new_rel(Op::window, {input});
    rel->keys = partition;
    rel->order = order;
    rel->exprs = {nullptr, nullptr};
    number = define(rel->defs, window_call(function), "number");
    return rel;
}

// Until now, a condition on outer columns has waited above the union.
Rel* with_filter_in_branches(Rel* rel) {
    if (rel->op == Op::project)
        return map_inputs(rel, with_filter_in_branches);
    return rel->op == Op::filter ? restricted(rel->input(), rel->conditions) : rel;
}

class Lookups {
public:
    // One row for each set of outer values, with its number.
    Lookups(Rel* values, Col number) : values_(values), number_(number) {}

    // The rows of `rel` for every set of values, each beside its set; null if that cannot be written.
    Rel* apply(Rel* rel) const {
        check_stack_depth();
        if (!is_correlated(rel) || is_remote(rel))
            return join({{values_}, {rel}}, {});
        switch (rel->op) {
        case Op::filter:
        case Op::project:
        case Op::union_all:
            return with_applied_inputs(rel);
        case Op::join:
            return apply_to_join(rel);
        case Op::sort:
            return rel->has_limit() ? apply_to_limit(rel) : with_applied_inputs(rel);
        case Op::aggregate:
        case Op::window:
            // count(*) without keys, like a ROLLUP's total, has a row for values that find none. Grouping would lose
            // it.
            if (rel->is_scalar_aggregate() || !rel->sets.empty())
                return nullptr;
            return apply_within_keys(rel);
        default:
            return nullptr;
        }
    }

private:
    bool is_correlated(const Rel* rel) const { return shape_of(rel).free.meets(outputs(values_)); }

    Rel* with_applied_inputs(Rel* rel) const {
        const Vec<Rel*> inputs = rel->inputs.map([&](Rel* input) { return apply(input); });
        return inputs.contains(nullptr) ? nullptr : with_inputs(rel, inputs);
    }

    // GROUP BY store_id becomes GROUP BY store_id, h.k, so that no group or partition mixes two lookups.
    Rel* apply_within_keys(Rel* rel) const {
        if (!can_group_by(outputs(values_) | columns_of(rel->keys)))
            return nullptr;
        Rel* applied = with_applied_inputs(rel);
        if (applied != nullptr)
            applied->keys.append(default_keys(outputs(values_)));
        return applied;
    }

    // The values enter the join once, with the first member that reads them. Later members see them there.
    Rel* apply_to_join(const Rel* rel) const {
        Vec<Member> members = members_of(rel);
        int chosen = 0;
        while (chosen < members.size() && !is_correlated(members[chosen].rel))
            ++chosen;
        // On the right of a left join the values would be null for rows without a match, so there they go first.
        if (chosen == members.size() || members[chosen].kind != JoinKind::inner)
            return join(Vec<Member>{{values_}} + members, rel->conditions);
        members[chosen].rel = apply(members[chosen].rel);
        if (members[chosen].rel == nullptr)
            return nullptr;
        for (int earlier = 0; earlier < chosen; ++earlier)
            if (columns_in(members[earlier].on).meets(outputs(values_))) // that ON would need them before they enter
                return nullptr;
        return join(members, rel->conditions);
    }

    // OFFSET 1 LIMIT 2 holds for each lookup, so it becomes a filter on the row's place among those of its number.
    Rel* apply_to_limit(Rel* rel) const {
        const auto is_plain = [](const Expr* limit) {
            return limit == nullptr || (IsA(limit, Const) && DatumGetInt64(AS(Const, limit)->constvalue) >= 0);
        };
        Rel* limited = best_sorting(map_inputs(rel, with_filter_in_branches));
        if (!is_plain(rel->offset()) || !is_plain(rel->count())) // LIMIT -1 must raise an error, and a filter would not
            return nullptr;
        if (rel->with_ties && rel->offset() != nullptr) // an offset may skip some of the rows that share a rank
            return nullptr;
        Rel* input = apply(limited->op == Op::sort ? limited->input() : rel->input());
        if (input == nullptr)
            return nullptr;
        Col place = 0;
        Rel* ranked =
            numbering(input, rel->with_ties ? F_RANK_ : F_ROW_NUMBER, {default_key(number_)}, rel->order, place);
        Expr* after_offset = operate(var(place), "-", rel->offset() != nullptr ? rel->offset() : bigint(0));
        Vec<Expr*> within{operate(after_offset, ">", bigint(0))};
        if (rel->count() != nullptr)
            within.push(operate(after_offset, "<=", rel->count()));
        return filter(ranked, within);
    }

    Rel* values_;
    Col number_;
};

// Applies the batch below a scalar aggregate, which must give a row also for values that find none.
Rel* batched_below_aggregate(Rel* rel, const Lookups& lookups, const Vec<Def>& renames, Expr* same_number) {
    if (rel->op == Op::project) {
        Rel* input = batched_below_aggregate(rel->input(), lookups, renames, same_number);
        return input != nullptr ? with_inputs(rel, {input}) : nullptr;
    }
    Rel* rows = rel->is_scalar_aggregate() ? lookups.apply(substitute_free(rel->input(), renames)) : nullptr;
    if (rows == nullptr)
        return nullptr;
    return map_expressions(with_inputs(rel, {filter(rows, {same_number})}),
                           [&](Expr* call) { return substitute(call, renames); });
}

bool can_batch(const LateralJoin& lateral) {
    const Shape& lookup = shape_of(lateral.member.rel);
    if (!lookup.has_scan) // there is no round trip to spare
        return false;
    // All outer values must be known before the first lookup, and be the same for the whole statement.
    if (!stands_alone(lateral.outer) || !lookup.free.within(outputs(lateral.outer)) || !lookup.work_tables.empty())
        return false;
    return lookup.free.list().all([](Col key) { return can_send(type_of(key).type); });
}

Rel* rewrite(const LateralJoin& lateral) {
    if (!can_batch(lateral))
        return nullptr;
    Rel* outer = lateral.outer;
    const Member& member = lateral.member;
    const Cols keys = shape_of(member.rel).free;
    // Rows with equal values share a number, unless the subquery could tell 1.0 from 1.00.
    const bool merges_repeats = keys.list().all(has_exact_equality);
    Col number = 0;
    Rel* numbered = numbering(outer, merges_repeats ? F_DENSE_RANK_ : F_ROW_NUMBER, {},
                              merges_repeats ? default_keys(keys) : Vec<Key>(), number);
    Rel* rows = share(numbered, outputs(numbered));

    // A second reading of those rows, under new columns, gives the values that are sent.
    Vec<Def> renames;
    Rel* values = renumbered(rows, renames);
    renames = renames.where([&](const Def& rename) { return keys.has(rename.column) || rename.column == number; });
    const Cols sent = Cols::of(renames.map([](const Def& rename) { return as_column(rename.value); }));
    values = share(merges_repeats ? aggregate(values, default_keys(sent), {}) : values, sent);
    const Col sent_number = as_column(definition_of(renames, number));
    const Lookups lookups(values, sent_number);

    Expr* same_number = equals(sent_number, number);
    if (Rel* found = lookups.apply(substitute_free(member.rel, renames))) {
        if (member.kind == JoinKind::inner)
            return join({{rows}, {found}}, {same_number});
        return join({{rows}, {found, member.kind, member.on + Vec<Expr*>{same_number}}}, {});
    }
    // What is left is SELECT count(*) ..., for which decorrelate_aggregates supplies the rows of empty lookups.
    Rel* grouped = batched_below_aggregate(member.rel, lookups, renames, same_number);
    if (grouped == nullptr)
        return nullptr;
    return run_rule(decorrelate_aggregates, {rows, {grouped, member.kind, member.on}});
}

} // namespace

const Rule<LateralJoin> batch_lookups{RuleName("batch_lookups"), rewrite, Credit::when_applied};

} // namespace braid
