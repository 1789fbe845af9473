#include "planner/enum_uses.h"

#include <string_view>

#include "pg/enums.h"
#include "pg/walk.h"
#include "query/lift.h"

extern "C" {
#include <access/transam.h>
#include <optimizer/optimizer.h>
}

namespace braid::planner {
namespace {

class EnumUseFinder {
public:
    static bool visit(Node* node, void* search) {
        if (node == nullptr)
            return false;
        static_cast<EnumUseFinder*>(search)->look_at(node);
        if (Query* query = AS(Query, node))
            return pg::walk_query(query, visit, search);
        const RangeTblEntry* entry = AS(RangeTblEntry, node);
        if (entry == nullptr)
            return pg::walk_children(node, visit, search);
        return entry->rtekind == RTE_FUNCTION &&
               visit(node_of(inlined_function(new_workspace(nullptr)->root, entry)), search);
    }

    Vec<EnumUse> uses;

private:
    void look_at(Node* node) {
        if (const Query* query = AS(Query, node)) {
            add_sorted(query->sortClause, query->targetList);
            for (const WindowClause* window : each<WindowClause>(query->windowClause))
                add_sorted(window->orderClause, query->targetList);
        } else if (const OpExpr* call = AS(OpExpr, node)) {
            add_operands(call->opno, call->args);
        } else if (const DistinctExpr* test = AS(DistinctExpr, node)) {
            add_labels(test->args);
        } else if (const ScalarArrayOpExpr* membership = AS(ScalarArrayOpExpr, node)) {
            add_operands(membership->opno, membership->args);
        } else if (const Aggref* aggregate = AS(Aggref, node)) {
            add_sorted(aggregate->aggorder, aggregate->args);
            if (may_order(aggregate->aggfnoid))
                for (const TargetEntry* argument : each<TargetEntry>(aggregate->args))
                    add_ordered(argument->expr);
        } else if (const RowCompareExpr* rows = AS(RowCompareExpr, node)) {
            add_all_ordered(rows->largs);
        } else if (const FuncExpr* function = AS(FuncExpr, node); function != nullptr && may_order(function->funcid)) {
            add_all_ordered(function->args);
        } else if (const WindowFunc* window = AS(WindowFunc, node); window != nullptr && may_order(window->winfnoid)) {
            add_all_ordered(window->args);
        } else if (IsA(node, MinMaxExpr)) {
            add_ordered(node);
        }
    }

    // A user's function may do anything with its arguments.
    static bool may_order(Oid function) {
        if (function >= FirstNormalObjectId)
            return true;
        const std::string_view name = get_func_name(function);
        const auto is_named = [&](Text known) { return name == known; };
        const auto has_ending = [&](Text ending) { return name.ends_with(ending); };
        return Vec<Text>{"min", "max", "array_sort", "width_bucket", "enum_range"}.any(is_named) ||
               Vec<Text>{"cmp", "_lt", "_le", "_gt", "_ge", "_larger", "_smaller"}.any(has_ending);
    }

    void add_operands(Oid op, const List* operands) {
        if (vec_of<Node>(operands).all([](Node* operand) { return enum_in(operand) == InvalidOid; }))
            return;
        const Vec<Text> blind_to_order{"=", "<>", "@>", "<@", "&&", "||"};
        add_labels(operands);
        if (!blind_to_order.any([&](Text name) { return same_text(name, get_opname(op)); }))
            add_all_ordered(operands);
    }

    static Oid enum_in(const Node* value) {
        const Oid type = exprType(value);
        const Oid element = get_base_element_type(type);
        return type_is_rowtype(OidIsValid(element) ? element : type) ? ANYENUMOID : pg::enum_within(type);
    }

    void add_labels(const List* operands) {
        each_node(operands, [&](Node* node) {
            const bool is_parameter = IsA(node, Param) && castNode(Param, node)->paramkind == PARAM_EXTERN;
            if (IsA(node, Const) || is_parameter)
                add(pg::enum_within(exprType(node)), expr_of(node));
        });
    }

    void add_sorted(const List* clauses, List* targets) {
        for (SortGroupClause* clause : each<SortGroupClause>(clauses))
            add_ordered(get_sortgroupclause_expr(clause, targets));
    }

    void add_all_ordered(const List* values) {
        for (const Node* value : each<Node>(values))
            add_ordered(value);
    }

    void add_ordered(const void* value) {
        if (const RowExpr* row = AS(RowExpr, value))
            add_all_ordered(row->args);
        else
            add(enum_in(node_of(value)), nullptr);
    }

    void add(Oid type, Expr* label) {
        const auto is_same = [&](const EnumUse& use) { return use.type == type && equal(use.label, label); };
        if (OidIsValid(type) && !uses.any(is_same))
            uses.push({type, label});
    }
};

} // namespace

Vec<EnumUse> enum_uses(Query* query) {
    EnumUseFinder search;
    EnumUseFinder::visit(node_of(query), &search);
    return search.uses;
}

} // namespace braid::planner
