#include "rules/joins/sent_rows.h"

#include "cost/constants.h"
#include "cost/rows.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// The plan to fall back on computes everything anew.
bool can_repeat(const Rel* rel) {
    return !shape_of(rel).is_volatile &&
           !subqueries_below(rel).any([](int id) { return shape_of(subquery_at(id)->rel).is_volatile; });
}

} // namespace

Rel* shared_for_sending(Rel* side, const JoinPair& pair, bool ignores_duplicates) {
    if (!stands_alone(side)) // the arrays are made once
        return nullptr;
    if (!can_repeat(pair.target) || !can_repeat(pair.other.rel))
        return nullptr;
    const Cols read = pair.needed | columns_in(pair.conditions + pair.other.on) | shape_of(pair.other.rel).free;
    const Cols columns = read & outputs(side);
    if (columns.empty() || !columns.list().all([](Col column) { return can_send(type_of(column).type); }))
        return nullptr;
    if (ignores_duplicates && columns.list().all(has_exact_equality) && !is_unique(side, columns))
        side = aggregate(after_rule(deduplicate_early, {side, columns}), default_keys(columns), {});
    return share(side, columns);
}

Rel* as_sent(Rel* shared, const Rel* target, Cols join_columns) {
    const double fitting = Min(threshold::most_sent_bytes / (width_of(shared, outputs(shared)) +
                                                             assumed::value_header_bytes * shared->columns.size()),
                               most_values_sent(target) / shared->columns.size());
    if (rows_of(shared) > fitting)
        return nullptr;
    const auto limit = static_cast<int64>(
        Min(Max(rows_of(shared) * threshold::tolerated_underestimate, threshold::fewest_sent_rows_allowed), fitting));
    Vec<Def> arrays;
    for (const Col column : shared->columns) {
        Expr* array = aggregate_call(F_ARRAY_AGG_ANYNONARRAY, get_array_type(type_of(column).type), var(column));
        arrays.push({new_column_for(array, type_of(column).name), array});
    }
    Rel* row = share(aggregate(sort(shared, {}, nullptr, bigint(limit + 1)), {}, arrays), columns_of(arrays));

    Rel* sent = edit(shared);
    sent->op = Op::sent;
    sent->exprs = arrays.map([&](const Def& array) { return value_from(row, array.column); });
    sent->row_count = static_cast<int>(limit);
    // A row with a null there finds no match, so it does no harm that DISTINCT ON keeps only one of those.
    if (!join_columns.empty() && can_group_by(join_columns) && is_unique(shared, join_columns))
        sent->keys = default_keys(join_columns);
    sent->rules = send_rows.name.bit();
    return sent;
}

Expr* too_many_sent(const Rel* fragment) {
    Vec<Expr*> tests;
    each_rel(fragment, [&](const Rel* part) {
        if (part->op != Op::sent)
            return;
        tests.push(operate(call(F_CARDINALITY, {part->exprs[0]}), ">", integer(part->row_count)));
        for (Expr* array : part->exprs)
            if (Expr* test = holds_unsendable(array, fragment))
                tests.push(test);
        for (Expr* array : part->exprs)
            for (const Site site : sites_of(fragment))
                if (Expr* test = is_too_long(array, site, 1.0 / part->exprs.size()))
                    tests.push(test);
    });
    return tests.empty() ? nullptr : any_of(tests);
}

// Under a limit, a source expects early matches and compares each of its rows with every sent one. An array it hashes.
Rel* with_sent_keys(Rel* fragment) {
    Rel* rel = map_inputs(fragment, with_sent_keys);
    if (rel->op != Op::join)
        return rel;
    Vec<Expr*> filters;
    for (const Member& member : members_of(rel)) {
        if (member.rel->op != Op::sent || member.kind == JoinKind::left || member.kind == JoinKind::anti)
            continue;
        for (const Expr* condition : rel->conditions + member.on) {
            Comparison equality = as_comparison(condition, outputs(rel) - outputs(member.rel));
            if (!equality.is_equality() || as_relabeled_column(equality.left) == 0)
                continue;
            const int position = member.rel->columns.index_of(as_column(equality.right));
            if (position < 0)
                continue;
            equality.right = member.rel->exprs[position];
            equality.with_any = true;
            filters.push(compare(equality));
        }
    }
    return filter(rel, filters);
}

Rel* without_sending(Rel* fragment) {
    if (fragment->op != Op::sent)
        return map_inputs(fragment, without_sending);
    Rel* shared = new_rel(Op::shared);
    shared->id = fragment->id;
    shared->columns = fragment->columns;
    shared->origins = fragment->origins;
    return shared;
}

} // namespace braid
