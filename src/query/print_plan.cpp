#include "query/print_plan.h"

#include "query/subquery.h"

namespace braid {
namespace {

// In the order of Op.
constexpr Text operator_names[] = {"table",       "scan",       "local",         "function",  "values", "shared",
                                   "sent",        "work_table", "fragments",     "view",      "filter", "project",
                                   "expand",      "join",       "full_join",     "aggregate", "window", "sort",
                                   "distinct_on", "union_all",  "set_operation", "recursion", "barrier"};
static_assert(lengthof(operator_names) == static_cast<size_t>(Op::barrier) + 1);

constexpr Text join_names[] = {"inner", "left", "semi", "anti"};

Text text_of_column(Col column) {
    return psprintf("#%d", column);
}

Text text_of_constant(const Const* constant) {
    if (constant->constisnull)
        return "NULL";
    Oid output = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(constant->consttype, &output, &is_varlena);
    return quote_literal_cstr(OidOutputFunctionCall(output, constant->constvalue));
}

// What stands before the parentheses. Rare nodes go by their tag in nodeToString.
Text name_of(const Expr* expr) {
    if (const OpExpr* call = AS(OpExpr, expr))
        return get_opname(call->opno);
    if (const FuncExpr* call = AS(FuncExpr, expr))
        return get_func_name(call->funcid);
    if (const Aggref* call = AS(Aggref, expr))
        return get_func_name(call->aggfnoid);
    if (const BoolExpr* terms = AS(BoolExpr, expr))
        return terms->boolop == AND_EXPR ? "and" : terms->boolop == OR_EXPR ? "or" : "not";
    if (const SubPlan* use = AS(SubPlan, expr))
        return psprintf("subquery_%d", use->plan_id);
    if (IsA(expr, List) || IsA(expr, TargetEntry))
        return "";
    const Text dump = nodeToString(expr);
    return pnstrdup(dump + 1, strcspn(dump + 1, " }"));
}

Text text_of(const Expr* expr) {
    check_stack_depth();
    if (expr == nullptr)
        return "none";
    if (const Var* column = AS(Var, expr))
        return text_of_column(column->varno);
    if (const Const* constant = AS(Const, expr))
        return text_of_constant(constant);
    Vec<Text> operands;
    with_children(node_of(expr), [&](Node* child) {
        if (child != nullptr)
            operands.push(text_of(expr_of(child)));
        return expr_of(child);
    });
    return concat(name_of(expr), "(", join_text(operands, ", "), ")");
}

Text labelled(Text label, const Vec<Text>& items) {
    return items.empty() ? "" : concat(" ", label, " [", join_text(items, ", "), "]");
}

Text line_for(const Rel* rel) {
    const auto text_of_key = [](const Key& key) { return text_of_column(key.column); };
    const auto text_of_def = [](const Def& def) {
        return concat(text_of_column(def.column), " = ", text_of(def.value));
    };
    return concat(operator_names[static_cast<int>(rel->op)],
                  rel->table != nullptr ? concat(" ", get_rel_name(rel->table->relid)) : "",
                  rel->id != 0 ? psprintf(" %d", rel->id) : "", labelled("columns", rel->columns.map(text_of_column)),
                  labelled("keys", rel->keys.map(text_of_key)), labelled("order", rel->order.map(text_of_key)),
                  labelled("computes", rel->defs.map(text_of_def)), labelled("where", rel->conditions.map(text_of)),
                  labelled("arguments", rel->exprs.map(text_of)));
}

void print(StringInfo text, const Rel* rel, int depth, Text role) {
    check_stack_depth();
    appendStringInfoSpaces(text, 2 * depth);
    appendStringInfo(text, "%s%s\n", role, line_for(rel));
    for (int index = 0; index < rel->inputs.size(); ++index) {
        Text member = "";
        if (index < rel->kinds.size() && index < rel->ons.size())
            member = concat(join_names[static_cast<int>(rel->kinds[index])],
                            labelled("on", rel->ons[index].map(text_of)), ": ");
        print(text, rel->inputs[index], depth + 1, member);
    }
}

} // namespace

Text print_plan(const Rel* root) {
    StringInfo text = makeStringInfo();
    print(text, root, 0, "");
    for (const int id : subqueries_below(root))
        print(text, subquery_at(id)->rel, 0, psprintf("subquery_%d: ", id));
    return text->data;
}

} // namespace braid
