#include "planner/enum_ranks.h"

#include "pg/arrays.h"
#include "pg/enums.h"
#include "pg/walk.h"

extern "C" {
#include <catalog/namespace.h>
#include <catalog/pg_aggregate_d.h>
#include <catalog/pg_collation_d.h>
#include <optimizer/optimizer.h>
#include <optimizer/tlist.h>
#include <parser/parse_clause.h>
#include <parser/parser.h>
#include <utils/fmgroids.h>
#include <utils/typcache.h>
}

namespace braid::planner {
namespace {

// The counterpart of an enum's min or max; InvalidOid for any other function.
Oid over_ranks(Oid function) {
    if (function == F_MIN_ANYENUM)
        return F_MIN_INT4;
    return function == F_MAX_ANYENUM ? F_MAX_INT4 : InvalidOid;
}

class Ranking {
public:
    Ranking(Oid type, const Vec<Text>& labels) : type_(type), labels_(pg::text_array(labels)) {}

    static Node* rewrite(Node* node, void* self) {
        const auto& ranking = *static_cast<Ranking*>(self);
        if (node == nullptr)
            return nullptr;
        if (Query* query = AS(Query, node))
            return node_of(ranking.with_sorts(pg::mutate_query(query, rewrite, self)));
        Node* copy = pg::mutate_children(node, rewrite, self);
        if (OpExpr* comparison = AS(OpExpr, copy))
            return node_of(ranking.compared(comparison));
        if (Aggref* aggregate = AS(Aggref, copy))
            return node_of(ranking.aggregated(aggregate));
        if (WindowFunc* call = AS(WindowFunc, copy))
            return node_of(ranking.windowed(call));
        if (MinMaxExpr* extreme = AS(MinMaxExpr, copy))
            return node_of(ranking.picked(extreme));
        if (CoerceViaIO* cast = AS(CoerceViaIO, copy); cast != nullptr && cast->resulttype == TEXTOID)
            return node_of(ranking.is_ranked(cast->arg) ? ranking.label_of(cast->arg) : expr_of(cast));
        return copy;
    }

private:
    bool is_ranked(const void* value) const { return exprType(node_of(value)) == type_; }

    Expr* labels() const {
        return expr_of(makeConst(TEXTARRAYOID, -1, DEFAULT_COLLATION_OID, -1, labels_, false, false));
    }

    // A label that was found by its rank need not pass through the hub's type, which may lack it.
    Expr* label_of(Expr* value) const {
        const CoerceViaIO* cast = AS(CoerceViaIO, value);
        const SubscriptingRef* element = cast != nullptr ? AS(SubscriptingRef, cast->arg) : nullptr;
        if (element != nullptr && equal(element->refexpr, labels()))
            return cast->arg;
        return pg::through_text(value, TEXTOID);
    }

    Expr* rank_of(Expr* value) const {
        return expr_of(makeFuncExpr(F_ARRAY_POSITION_ANYCOMPATIBLEARRAY_ANYCOMPATIBLE, INT4OID,
                                    list_of(labels(), label_of(value)), InvalidOid, DEFAULT_COLLATION_OID,
                                    COERCE_EXPLICIT_CALL));
    }

    Expr* value_at(Expr* rank) const {
        SubscriptingRef* element = makeNode(SubscriptingRef);
        element->refcontainertype = TEXTARRAYOID;
        element->refelemtype = element->refrestype = TEXTOID;
        element->reftypmod = -1;
        element->refcollid = DEFAULT_COLLATION_OID;
        element->refupperindexpr = list_of(rank);
        element->refexpr = labels();
        return pg::through_text(expr_of(element), type_);
    }

    Expr* compared(OpExpr* comparison) const {
        const Vec<Oid> orderings{F_ENUM_LT, F_ENUM_LE, F_ENUM_GT, F_ENUM_GE};
        if (!orderings.contains(get_opcode(comparison->opno)) || !is_ranked(linitial(comparison->args)))
            return expr_of(comparison);
        const Oid op = OpernameGetOprid(SystemFuncName(get_opname(comparison->opno)), INT4OID, INT4OID);
        return make_opclause(op, BOOLOID, false, rank_of(nth<Expr>(comparison->args, 0)),
                             rank_of(nth<Expr>(comparison->args, 1)), InvalidOid, InvalidOid);
    }

    Expr* aggregated(Aggref* aggregate) const {
        if (aggregate->aggdistinct != NIL || aggregate->aggdirectargs != NIL || aggregate->aggkind != AGGKIND_NORMAL)
            return expr_of(aggregate);
        aggregate->aggorder = by_ranks(aggregate->aggorder, aggregate->args);
        if (!OidIsValid(over_ranks(aggregate->aggfnoid)) || !is_ranked(aggregate) || aggregate->aggorder != NIL)
            return expr_of(aggregate);
        auto* argument = nth<TargetEntry>(aggregate->args, 0);
        argument->expr = rank_of(argument->expr);
        aggregate->aggfnoid = over_ranks(aggregate->aggfnoid);
        aggregate->aggtype = INT4OID;
        aggregate->aggargtypes = lappend_oid(NIL, INT4OID);
        return value_at(expr_of(aggregate));
    }

    List* ranks_of(const List* values) const {
        return list_from(vec_of<Expr>(values).map([&](Expr* value) { return rank_of(value); }));
    }

    Expr* windowed(WindowFunc* call) const {
        if (!OidIsValid(over_ranks(call->winfnoid)) || !is_ranked(call))
            return expr_of(call);
        call->args = ranks_of(call->args);
        call->winfnoid = over_ranks(call->winfnoid);
        call->wintype = INT4OID;
        return value_at(expr_of(call));
    }

    Expr* picked(MinMaxExpr* extreme) const {
        if (!is_ranked(extreme))
            return expr_of(extreme);
        extreme->args = ranks_of(extreme->args);
        extreme->minmaxtype = INT4OID;
        return value_at(expr_of(extreme));
    }

    static TargetEntry* target_for(Expr* rank, List*& targets) {
        if (TargetEntry* known = tlist_member(rank, targets))
            return known;
        const auto position = static_cast<AttrNumber>(list_length(targets) + 1);
        targets = lappend(targets, makeTargetEntry(rank, position, nullptr, true));
        return llast_node(TargetEntry, targets);
    }

    // Adds a junk target for each rank.
    List* by_ranks(List* order, List*& targets) const {
        List* ranked = deep_copy(order);
        for (SortGroupClause* clause : each<SortGroupClause>(ranked)) {
            Node* value = get_sortgroupclause_expr(clause, targets);
            if (!is_ranked(value) || contain_volatile_functions(value) || expression_returns_set(value))
                continue;
            TargetEntry* rank = target_for(rank_of(expr_of(deep_copy(value))), targets);
            const bool is_descending = clause->sortop == lookup_type_cache(type_, TYPECACHE_GT_OPR)->gt_opr;
            const TypeCacheEntry* ranks =
                lookup_type_cache(INT4OID, TYPECACHE_EQ_OPR | TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
            clause->tleSortGroupRef = assignSortGroupRef(rank, targets);
            clause->eqop = ranks->eq_opr;
            clause->sortop = is_descending ? ranks->gt_opr : ranks->lt_opr;
        }
        return ranked;
    }

    Query* with_sorts(Query* query) const {
        if (query->setOperations != nullptr)
            return query;
        query->sortClause = by_ranks(query->sortClause, query->targetList);
        // DISTINCT must begin with the keys of ORDER BY.
        List* distinct = by_ranks(query->distinctClause, query->targetList);
        query->hasDistinctOn |= !equal(distinct, query->distinctClause);
        query->distinctClause = distinct;
        query->windowClause = deep_copy(query->windowClause);
        for (WindowClause* window : each<WindowClause>(query->windowClause))
            window->orderClause = by_ranks(window->orderClause, query->targetList);
        return query;
    }

    Oid type_;
    Datum labels_;
};

} // namespace

Query* with_enum_order(Query* query, Oid type, const Vec<Text>& labels) {
    Ranking ranking(type, labels);
    return castNode(Query, Ranking::rewrite(node_of(query), &ranking));
}

} // namespace braid::planner
