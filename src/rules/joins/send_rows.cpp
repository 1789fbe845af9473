// Sends the small side of a join to every branch of the large one, so that the join and what follows can run there.
//   before: sales s JOIN store st ON st.id = s.store_id GROUP BY st.division
//   after:  each branch: sales JOIN (SELECT unnest($1) AS id, unnest($2) AS division) ... GROUP BY division
// Requires: the large side is the preserved one, unless it has a single branch, and the columns fit in arrays.
// Arrays need no temporary table, so a read-only source will do. They are cut off past a limit, and the executor then
// falls back on a plan that sends nothing.

#include "cost/rows.h"
#include "pg/walk.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/settings.h"
#include "query/subquery.h"
#include "rules/branches.h"
#include "rules/joins/joins.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

constexpr double least_row_limit = 100000;
constexpr double tolerated_underestimate = 10;
// Well under the gigabyte that one value or message may have.
constexpr double most_bytes = 256e6;

// The plan to fall back on computes everything anew.
bool can_repeat(const Rel* rel) {
    return !shape_of(rel).is_volatile &&
           !subqueries_below(rel).any([](int id) { return shape_of(subquery_at(id)->rel).is_volatile; });
}

// A node that reads `shared` at a source. `join_columns` are those that it will be looked up by.
Rel* as_sent(Rel* shared, const Rel* target, Cols join_columns) {
    const double fitting = Min(most_bytes / (width_of(shared, outputs(shared)) + 4 * shared->columns.size()),
                               most_values_sent(target) / shared->columns.size());
    if (rows_of(shared) > fitting)
        return nullptr;
    const auto limit =
        static_cast<int64>(Min(Max(rows_of(shared) * tolerated_underestimate, least_row_limit), fitting));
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
    sent->rules = bit(Rule::send_rows);
    return sent;
}

// The pair, with what its matching conditions compute from the small side alone made columns of that side. The source
// then does not compute it for each pair of rows, nor guess that a filter leaves one sent row and loop over the rest.
JoinPair with_computed_side(JoinPair pair) {
    Vec<Def> computed;
    const auto precompute = [&](Node* node) -> Expr* {
        Expr* value = expr_of(node);
        if (IsA(node, SubPlan) || as_relabeled_column(value) != 0)
            return value;
        const bool is_operation = IsA(node, OpExpr) || IsA(node, FuncExpr) || IsA(node, ScalarArrayOpExpr) ||
                                  IsA(node, BoolExpr) || IsA(node, NullTest) || IsA(node, CoalesceExpr);
        if (!is_operation || columns_in(value).empty() || !columns_in(value).within(outputs(pair.other.rel)) ||
            !is_fixed(value) || may_fail(value) || !can_send(type_of(value)) ||
            any_node(value, [](Node* part) { return IsA(part, CaseTestExpr); }))
            return nullptr;
        return var(define(computed, value));
    };
    for (Expr*& condition : pair.other.kind == JoinKind::inner ? pair.conditions : pair.other.on)
        condition = replace_nodes(condition, precompute);
    pair.other.rel = project_at_sources(pair.other.rel, computed);
    return pair;
}

// The side as a shared result with just the columns that the join and its readers need; null if they cannot be sent.
Rel* shared_for_sending(Rel* side, const JoinPair& pair, bool ignores_duplicates) {
    const Cols columns =
        (pair.wanted | columns_in(pair.conditions + pair.other.on) | shape_of(pair.other.rel).free) & outputs(side);
    if (!is_enabled(Rule::send_rows) || !stands_alone(side) || !can_repeat(pair.target) ||
        !can_repeat(pair.other.rel) || columns.empty() ||
        !columns.list().all([](Col column) { return can_send(type_of(column).type); }))
        return nullptr;
    if (ignores_duplicates && columns.list().all(has_exact_equality) && !is_unique(side, columns))
        side = aggregate(deduplicate_early(side, columns), default_keys(columns), {});
    return share(side, columns);
}

} // namespace

Rel* send_rows(const JoinPair& original) {
    const JoinPair pair = with_computed_side(original);
    const bool ignores_duplicates = pair.other.kind == JoinKind::semi || pair.other.kind == JoinKind::anti;
    // Only a statement that stands alone can be planned again when too many rows turn up.
    Rel* shared = has_remote_branch(pair.target) && stands_alone(pair.target)
                      ? shared_for_sending(pair.other.rel, pair, ignores_duplicates)
                      : nullptr;
    Rel* sent = shared != nullptr ? as_sent(shared, pair.target, pinned_by(pair.matching(), outputs(shared))) : nullptr;
    if (sent == nullptr)
        return nullptr;
    Vec<Rel*> branches;
    for (Rel* branch : branches_of(gated_by_keys(pair, shared))) {
        branches.push(pair.joined(branch, is_remote(branch) ? sent : shared));
        if (is_remote(branch) && !is_remote(branches.back()))
            return nullptr;
    }
    return branches.size() == 1 ? branches[0] : with_inputs(pair.target, branches);
}

Rel* send_outer_rows(const JoinPair& pair) {
    Rel* shared = is_remote(pair.other.rel) ? shared_for_sending(pair.target, pair, false) : nullptr;
    Rel* sent = shared != nullptr ? as_sent(shared, pair.other.rel, {}) : nullptr;
    Rel* joined = sent != nullptr ? pair.joined(sent, pair.other.rel) : nullptr;
    return joined != nullptr && is_remote(joined) && stands_alone(joined) ? joined : nullptr;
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
    Vec<Expr*> filters;
    for (const Member& member : rel->op == Op::join ? members_of(rel) : Vec<Member>()) {
        if (member.rel->op != Op::sent || member.kind == JoinKind::left || member.kind == JoinKind::anti)
            continue;
        for (const Expr* condition : rel->conditions + member.on) {
            Comparison equality = as_comparison(condition, outputs(rel) - outputs(member.rel));
            const int position = equality.is_equality() && as_relabeled_column(equality.left) != 0
                                     ? member.rel->columns.index_of(as_column(equality.right))
                                     : -1;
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
