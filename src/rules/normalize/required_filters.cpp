// Refuses a query that would read all of a table that declares `required_filter`.
// A column is restricted by a comparison with a value, or by a join to a table that is filtered in turn.
// Merely naming it, as in `d = d` or `d IS NOT NULL`, restricts nothing.

#include "catalog/columns.h"
#include "catalog/declarations.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

// The columns among `own` that the condition restricts.
Cols restricted_by(const Expr* condition, Cols own) {
    if (const BoolExpr* terms = AS(BoolExpr, condition); terms != nullptr && terms->boolop != NOT_EXPR) {
        Cols columns = terms->boolop == OR_EXPR ? own : Cols();
        for (const Expr* term : each<Expr>(terms->args))
            columns =
                terms->boolop == OR_EXPR ? columns & restricted_by(term, own) : columns | restricted_by(term, own);
        return columns;
    }
    if (const NullTest* test = AS(NullTest, condition))
        return test->nulltesttype == IS_NULL ? columns_in(condition) : Cols();
    if (const SubPlan* use = AS(SubPlan, condition))
        return use->subLinkType == ANY_SUBLINK ? columns_in(expr_of(use->testexpr)) : Cols();
    const Comparison comparison = as_comparison(condition, own);
    if (comparison)
        return columns_in(comparison.left);
    const OpExpr* call = AS(OpExpr, condition);
    const Cols read = columns_in(condition) & own;
    const bool is_match = call != nullptr && list_length(call->args) == 2 &&
                          strchr("!<", get_opname(call->opno)[0]) == nullptr &&
                          !columns_in(nth<Expr>(call->args, 1)).meets(own);
    return is_match || as_column(condition) != 0 ? read : Cols();
}

bool is_filtered(const Rel* rel) {
    return any_rel(rel, [](const Rel* part) {
        return part->has_limit() || part->op == Op::values || part->op == Op::function || part->is_scalar_aggregate() ||
               (part->op == Op::shared && is_filtered(subquery_at(part->id)->rel)) ||
               (part->op == Op::filter &&
                !restricted_by(make_ands_explicit(list_from(part->conditions)), outputs(part)).empty());
    });
}

Cols restricted_by_joins(const Rel* join) {
    Vec<Member> members = members_of(join);
    Cols filtered;
    for (const Member& member : members)
        if (is_filtered(member.rel) && (member.kind == JoinKind::inner || member.kind == JoinKind::semi))
            filtered |= outputs(member.rel);
    Vec<Expr*> binding = join->conditions;
    for (const Member& member : members)
        if (member.kind == JoinKind::semi)
            binding.append(member.on);

    Cols restricted;
    for (int round = 0; round < members.size(); ++round) {
        for (const Member& member : members) {
            const Cols own = outputs(member.rel);
            const bool is_inner = member.kind == JoinKind::inner;
            const Vec<Expr*>& conditions = is_inner ? binding : member.on;
            for (const Expr* condition : conditions) {
                if (!(columns_in(condition) - own).meets(filtered))
                    continue;
                const Cols columns = restricted_by(condition, own) & own;
                restricted |= columns;
                if (is_inner && !columns.empty())
                    filtered |= own;
            }
        }
    }
    return restricted;
}

void require_filter(const Rel* rel, Cols restricted) {
    const Vec<AttrNumber> required = catalog::declarations(rel->table->relid)->required_filter;
    if (required.empty() || required.any([&](AttrNumber number) { return restricted.has(column_at(rel, number)); }))
        return;
    const Text columns = catalog::column_list(rel->table->relid, required);
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot read \"%s\" without a filter on %s%s", get_rel_name(rel->table->relid),
                   required.size() > 1 ? "one of " : "", columns),
            errdetail("Its owner has declared required_filter."),
            errhint("Compare the column with a value, or join it to a table that is filtered."));
}

void check(const Rel* rel, Cols restricted) {
    check_stack_depth();
    if (rel->table != nullptr)
        require_filter(rel, restricted);
    if (rel->op == Op::join)
        restricted |= restricted_by_joins(rel);
    if (rel->op == Op::filter) {
        for (const Expr* condition : rel->conditions)
            restricted |= restricted_by(condition, outputs(rel));
    }
    if (rel->op == Op::project) {
        for (const Def& def : rel->defs)
            if (restricted.has(def.column))
                restricted |= columns_in(def.value);
    }
    // Below a limit or a window, a filter from above comes too late.
    if (rel->has_limit())
        restricted = {};
    else if (rel->op == Op::window || rel->op == Op::distinct_on)
        restricted = restricted & columns_of(rel->keys);
    for (const Rel* input : rel->inputs)
        check(input, restricted);
}

} // namespace

void check_required_filters(const Rel* root) {
    const auto requires_filter = [](const Rel* rel) {
        return rel->table != nullptr && !catalog::declarations(rel->table->relid)->required_filter.empty();
    };
    if (catalog::in_maintenance || are_required_filters_waived)
        return;
    for (const Rel* rel :
         Vec<const Rel*>{root} + subqueries_below(root).map([](int id) -> const Rel* { return subquery_at(id)->rel; }))
        if (any_rel(rel, requires_filter))
            check(rel, {});
}

} // namespace braid
