// Gives each correlated subquery the form of a LATERAL join, and offers those to the rules that can undo them.
//   before: SELECT (SELECT max(amount) FROM sales s WHERE s.customer_id = c.id) FROM customer c
//   after:  SELECT m FROM customer c LEFT JOIN LATERAL (SELECT max(amount) AS m FROM sales s WHERE ...) ON true
// The joined side never has more than one row, so no customer is repeated.
// A subquery that none of them takes stays as it was.

#include "cost/constants.h"
#include "cost/time.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/may_fail.h"
#include "query/select.h"
#include "query/subquery.h"
#include "rules/subqueries/subqueries.h"
#include "writer/writer.h"

extern "C" {
#include <utils/array.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

bool reads_sources(const Rel* rel) {
    return shape_of(rel).has_scan || !shape_of(rel).subqueries.empty();
}

Rel* uncorrelated_join(Rel* outer, const Member& member) {
    if (shape_of(member.rel).is_volatile || !reads_sources(member.rel))
        return nullptr;
    const LateralJoin lateral{outer, member};
    for (const Rule<LateralJoin>* rule : {&join_lateral, &decorrelate_aggregates, &batch_lookups})
        if (Rel* joined = run_rule(*rule, lateral))
            return joined;
    return nullptr;
}

// The value of a scalar subquery that may find several rows, given their count and any one of them.
Expr* only_value(Col count, Col value) {
    Rel* twice = new_rel(Op::values);
    twice->row_count = 2; // a scalar subquery over two rows raises PostgreSQL's own error
    twice->columns = {new_column(type_of(value))};
    twice->exprs = {var(value), var(value)};
    Expr* raise_error = use_subquery(EXPR_SUBLINK, add_subquery({twice, twice->columns}));
    return choose(operate(var(count), ">", integer(1)), raise_error, var(value));
}

// The order that the rows are in, which a join would lose.
Vec<Key> order_of(const Rel* rel) {
    if (rel->op == Op::sort && !rel->order.empty())
        return rel->order;
    const bool keeps_order =
        rel->op == Op::project || rel->op == Op::filter || rel->op == Op::expand || rel->op == Op::sort;
    return keeps_order ? order_of(rel->input()) : Vec<Key>();
}

// The aggregate that collects a subquery's rows as ARRAY(...) does, except that it is null for none.
Expr* collected(const Subquery& subquery) {
    const Col column = subquery.columns[0];
    auto* call =
        castNode(Aggref, aggregate_call(F_ARRAY_AGG_ANYNONARRAY, get_array_type(type_of(column).type), var(column)));
    for (const Key& key : order_of(subquery.rel)) {
        const int position = list_length(call->args) + 1;
        call->args =
            lappend(call->args, makeTargetEntry(var(key.column), static_cast<AttrNumber>(position), nullptr, true));
        llast_node(TargetEntry, call->args)->ressortgroupref = position;
        call->aggorder = lappend(call->aggorder, clause_for(key, position));
    }
    return expr_of(call);
}

// A lateral member with exactly one row, or at most one, and the subquery's value over its columns.
std::pair<Member, Expr*> as_lateral(const SubPlan* use) {
    const Subquery subquery = opened_copy(use);
    if (use->subLinkType == EXPR_SUBLINK && has_at_most_one_row(subquery.rel))
        return {{subquery.rel, JoinKind::left}, var(subquery.columns[0])};

    Vec<Def> totals;
    const auto count_where = [&](Expr* condition) {
        return var(define(totals, aggregate_call("count", nullptr, condition), "count"));
    };
    const auto is_some = [&](Expr* condition) { return operate(count_where(condition), ">", integer(0)); };
    Expr* value = nullptr;
    if (use->subLinkType == EXISTS_SUBLINK) {
        value = is_some(nullptr);
    } else if (use->subLinkType == ANY_SUBLINK || use->subLinkType == ALL_SUBLINK) {
        // x = ANY (...) is true if some row passes, else null if the test is null for some row, else false.
        const bool is_any = use->subLinkType == ANY_SUBLINK;
        Expr* test = test_on(use, subquery.columns);
        Expr* if_undecided = choose(make_notclause(is_some(make_notclause(is_not_null(test)))), boolean(!is_any));
        if (subqueries_in(test).empty() && !is_volatile(test)) // the test is evaluated twice for each row
            value = choose(is_some(is_any ? test : make_notclause(test)), boolean(is_any), if_undecided);
    } else if (use->subLinkType == ARRAY_SUBLINK && can_send(use->firstColType)) {
        Expr* array = var(define(totals, collected(subquery)));
        value = coalesce(array,
                         expr_of(makeConst(type_of(array), -1, use->firstColCollation, -1,
                                           PointerGetDatum(construct_empty_array(use->firstColType)), false, false)));
    } else if (use->subLinkType == EXPR_SUBLINK) {
        const Col column = subquery.columns[0];
        if (Expr* any =
                aggregate_call("min", type_of(column).type == VARCHAROID ? cast(var(column), TEXTOID) : var(column)))
            value = labeled_as(column, only_value(as_column(count_where(nullptr)), define(totals, any)));
    }
    return {{aggregate(subquery.rel, {}, totals), JoinKind::left}, value};
}

// Whether joining could raise an error for a row whose subquery would never have been evaluated.
bool may_fail_unasked(const SubPlan* use, const Expr* within) {
    const bool is_guarded = any_node(within, [&](Node* node) {
        return any_node(guarded_parts(node), [&](Node* part) {
            return IsA(part, SubPlan) && castNode(SubPlan, part)->plan_id == use->plan_id;
        });
    });
    return is_guarded && any_rel(subquery_at(use->plan_id)->rel, [](const Rel* part) {
               bool fails = false;
               each_expression(part, [&](const Expr* expr) { fails |= may_fail(expr); });
               return fails;
           });
}

// For a filter, a projection or an aggregate.
Rel* join_in_subqueries(Rel* rel) {
    Rel* input = rel->input();
    if (rel->op == Op::filter) // the other conditions first, so that fewer rows are looked up
        input = filter(input, rel->conditions.where(
                                  [](Expr* term) { return !has_correlated_subquery(term) && !is_volatile(term); }));
    Rel* const before = input;
    Rel* result = map_expressions(rel, [&](Expr* expr) {
        return !has_correlated_subquery(expr) ? expr : replace_nodes(expr, [&](Node* node) -> Expr* {
            const SubPlan* use = AS(SubPlan, node);
            if (use == nullptr || !columns_in(expr_of(use->args)).meets(outputs(input)) || may_fail_unasked(use, expr))
                return nullptr;
            const auto [member, value] = as_lateral(use);
            Rel* joined = value != nullptr ? uncorrelated_join(input, member) : nullptr;
            if (joined == nullptr)
                return nullptr;
            input = joined;
            return value;
        });
    });
    if (input == before)
        return rel;
    result->inputs = {sort(input, order_of(rel->input()))};
    return result;
}

Rel* join_lateral_members(Rel* rel) {
    const Vec<Member> members = members_of(rel);
    Vec<Member> done;
    bool changed = false;
    for (const Member& member : members) {
        Rel* joined = nullptr;
        if (!done.empty() && shape_of(member.rel).free.meets(outputs(join(done, {})))) {
            const Cols known = outputs(join(done, {}));
            Rel* outer = join(done, rel->conditions.where([&](Expr* term) {
                return (columns_in(term) & outputs(rel)).within(known) && !has_correlated_subquery(term);
            }));
            joined = is_remote(join({{outer}, member}, {})) ? nullptr : uncorrelated_join(outer, member);
        }
        done = joined != nullptr ? Vec<Member>{{joined}} : done + Vec<Member>{member};
        changed |= joined != nullptr;
    }
    return changed ? join(done, rel->conditions) : rel;
}

Rel* with_joins(Rel* rel) {
    if (rel->op == Op::join)
        rel = join_lateral_members(rel);
    if (rel->op == Op::join && rel->conditions.any(has_correlated_subquery)) {
        Rel* separate = filter(join(members_of(rel), {}), rel->conditions);
        Rel* joined = join_in_subqueries(separate);
        return joined != separate ? joined : rel;
    }
    return rel->op == Op::filter || rel->op == Op::project || rel->op == Op::aggregate ? join_in_subqueries(rel) : rel;
}

} // namespace

Rel* decorrelate(Rel* original) {
    Rel* rel = map_inputs(original, decorrelate);
    const RuleSet fired = workspace->fired;
    Rel* joined = with_joins(rel);
    if (joined == rel || !is_remote(rel))
        return joined;
    // The source would run the subquery for each row, which is fine for a few rows or with an index.
    if (is_remote(joined) && time_of(joined, {}) * threshold::least_decorrelation_speed_up < time_of(rel, {}))
        return joined;
    workspace->fired = fired;
    return rel;
}

} // namespace braid
