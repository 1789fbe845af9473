#include "catalog/lineage.h"

#include "pg/compat_planner.h"

extern "C" {
#include <access/relation.h>
#include <catalog/pg_class_d.h>
#include <catalog/pg_inherits.h>
#include <optimizer/clauses.h>
#include <parser/parsetree.h>
#include <rewrite/rewriteHandler.h>
}

namespace braid::catalog {
namespace {

using Origins = Vec<Origin>;

struct QueryLevel {
    const Query* query;
    const QueryLevel* outer;

    const QueryLevel* up(Index levels) const { return levels == 0 ? this : outer->up(levels - 1); }
};

void add(Origins& origins, const Origins& more, bool is_copy) {
    for (const Origin& origin : more)
        origins.push_unique({origin.relid, origin.column, origin.is_copy && is_copy});
}

// The query of a view with parameters; null for any other entry.
const Query* function_body(const RangeTblEntry* entry) {
    if (entry->rtekind != RTE_FUNCTION)
        return nullptr;
    PlannerInfo* planner = makeNode(PlannerInfo);
    planner->glob = makeNode(PlannerGlobal);
    return inline_set_returning_function(planner, deep_copy(entry));
}

// Each relation and query is traced once, however many paths lead to it.
class Tracer {
public:
    Vec<Origins> of_relation(Oid relid, bool with_children);

private:
    Vec<Origins> of_table(Oid relid, bool with_children);
    Origins of_output(const Query* query, const QueryLevel* outer, AttrNumber position);
    Origins of_set_operation(const Node* operation, const QueryLevel& scope, AttrNumber position);
    Origins of_entry(const RangeTblEntry* entry, const QueryLevel& scope, AttrNumber position);
    Origins of_expression(const Node* node, const QueryLevel& scope);

    Vec<std::pair<std::pair<Oid, bool>, Vec<Origins>>> relations_;
    Vec<std::pair<std::pair<const Query*, AttrNumber>, Origins>> outputs_;
};

Vec<Origins> Tracer::of_table(Oid relid, bool with_children) {
    List* family = with_children ? find_all_inheritors(relid, AccessShareLock, nullptr) : lappend_oid(NIL, relid);
    Vec<Origins> columns;
    for (const Column& column : columns_of(relid)) {
        while (columns.size() < column.number)
            columns.push({});
        for (int index = 0; index < list_length(family); ++index)
            if (const Oid member = list_nth_oid(family, index); get_rel_relkind(member) != RELKIND_PARTITIONED_TABLE)
                columns.back().push({member, get_attnum(member, column.name), true});
    }
    return columns;
}

Vec<Origins> Tracer::of_relation(Oid relid, bool with_children) {
    for (const auto& [key, columns] : relations_)
        if (key == std::pair(relid, with_children))
            return columns;
    Relation relation = relation_open(relid, AccessShareLock);
    const Query* query = get_rel_relkind(relid) == RELKIND_VIEW ? deep_copy(get_view_query(relation)) : nullptr;
    relation_close(relation, NoLock);
    Vec<Origins> columns =
        query == nullptr
            ? of_table(relid, with_children)
            : columns_of(relid).map([&](const Column& column) { return of_output(query, nullptr, column.number); });
    relations_.push({{relid, with_children}, columns});
    return columns;
}

Origins Tracer::of_output(const Query* query, const QueryLevel* outer, AttrNumber position) {
    for (const auto& [key, origins] : outputs_)
        if (key == std::pair(query, position))
            return origins; // still empty when a recursive query reaches itself
    const int slot = outputs_.size();
    outputs_.push({{query, position}, {}});
    const QueryLevel scope{query, outer};
    const TargetEntry* output = get_tle_by_resno(query->targetList, position);
    Origins origins = query->setOperations != nullptr ? of_set_operation(query->setOperations, scope, position)
                      : output != nullptr             ? of_expression(node_of(output->expr), scope)
                                                      : Origins{};
    outputs_[slot].second = origins;
    return origins;
}

Origins Tracer::of_set_operation(const Node* operation, const QueryLevel& scope, AttrNumber position) {
    check_stack_depth();
    if (const auto* leaf = AS(RangeTblRef, operation))
        return of_entry(rt_fetch(leaf->rtindex, scope.query->rtable), scope, position);
    const auto* step = AS(SetOperationStmt, operation);
    Origins origins = of_set_operation(step->larg, scope, position);
    if (step->op != SETOP_EXCEPT)
        add(origins, of_set_operation(step->rarg, scope, position), true);
    return origins;
}

Origins Tracer::of_entry(const RangeTblEntry* entry, const QueryLevel& scope, AttrNumber position) {
    Origins origins;
    if (position < 0) // a system column
        return origins;
    if (position == 0) { // the whole row
        for (int column = 1; column <= list_length(entry->eref->colnames); ++column)
            add(origins, of_entry(entry, scope, static_cast<AttrNumber>(column)), false);
    } else if (entry->rtekind == RTE_RELATION) {
        if (const Vec<Origins> columns = of_relation(entry->relid, entry->inh); position <= columns.size())
            origins = columns[position - 1];
    } else if (entry->rtekind == RTE_SUBQUERY) {
        origins = of_output(entry->subquery, &scope, position);
    } else if (entry->rtekind == RTE_CTE) {
        const QueryLevel* home = scope.up(entry->ctelevelsup);
        for (CommonTableExpr* cte : each<CommonTableExpr>(home->query->cteList))
            if (same_text(cte->ctename, entry->ctename))
                origins = of_output(AS(Query, cte->ctequery), home, position);
    } else if (const Query* body = function_body(entry)) {
        origins = of_output(body, &scope, position);
    } else if (List* aliased = pg::aliased_expressions(entry)) {
        origins = of_expression(nth<Node>(aliased, position - 1), scope);
    } else {
        for (List* row : each<List>(entry->values_lists))
            add(origins, of_expression(nth<Node>(row, position - 1), scope), true);
        add(origins, of_expression(node_of(list_of(entry->functions, entry->tablefunc)), scope), false);
    }
    return origins;
}

Origins Tracer::of_expression(const Node* node, const QueryLevel& scope) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (const auto* var = AS(Var, node)) {
        const QueryLevel* home = scope.up(var->varlevelsup);
        return of_entry(rt_fetch(var->varno, home->query->rtable), *home, var->varattno);
    }
    if (const auto* link = AS(SubLink, node); link != nullptr && link->subLinkType == EXISTS_SUBLINK)
        return {};
    if (const auto* query = AS(Query, node))
        return of_output(query, &scope, 1);
    const auto* call = AS(FuncExpr, node);
    const bool is_cast =
        AS(RelabelType, node) != nullptr || AS(CoerceViaIO, node) != nullptr || AS(CollateExpr, node) != nullptr ||
        AS(List, node) != nullptr ||
        (call != nullptr && (call->funcformat == COERCE_EXPLICIT_CAST || call->funcformat == COERCE_IMPLICIT_CAST));
    struct Walk {
        Tracer* tracer;
        const QueryLevel& scope;
        bool is_copy;
        Origins origins;
    } walk{this, scope, is_cast, {}};
    const auto visit = [](Node* child, void* context) {
        auto* state = static_cast<Walk*>(context);
        add(state->origins, state->tracer->of_expression(child, state->scope), state->is_copy);
        return false;
    };
    pg::walk_children(node_of(node), visit, &walk);
    return walk.origins;
}

} // namespace

Vec<Vec<Origin>> origins_of(Oid relid) {
    return Tracer().of_relation(relid, true);
}

} // namespace braid::catalog
