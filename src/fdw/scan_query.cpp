#include "fdw/scan_query.h"

#include "catalog/columns.h"
#include "catalog/tables.h"
#include "fdw/carried_row.h"
#include "query/expr.h"
#include "query/lone_table.h"
#include "query/may_fail.h"
#include "rules/normalize/normalize.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"
#include "writer/writes.h"
#include "writes/own_writes.h"
#include "writes/rows/identity.h"

extern "C" {
#include <optimizer/optimizer.h>
#include <optimizer/paths.h>
#include <optimizer/prep.h>
#include <optimizer/restrictinfo.h>
#include <parser/parsetree.h>
#include <utils/acl.h>
}

namespace braid::fdw {
namespace {

// Above the number of any Param that PostgreSQL makes.
constexpr int first_outer_value = 1 << 28;

Vec<AttrNumber> attributes_in(const void* exprs, Index relation) {
    Bitmapset* found = nullptr;
    pull_varattnos(node_of(exprs), relation, &found);
    return catalog::attribute_numbers(found);
}

// Here a subquery is only a Param, so there is no telling whether it may fail for a row that would not have asked.
bool guards_subquery(const Expr* condition) {
    const auto is_subquery = [](Node* node) {
        const Param* value = AS(Param, node);
        return value != nullptr && value->paramkind == PARAM_EXEC && value->paramid < first_outer_value;
    };
    return any_node(condition, [&](Node* node) { return any_node(guarded_parts(node), is_subquery); });
}

bool has_limit_of_zero(const PlannerInfo* root) {
    const Const* count = AS(Const, root->parse->limitCount);
    return (count != nullptr && !count->constisnull && count->constvalue == 0) ||
           (root->parent_root != nullptr && has_limit_of_zero(root->parent_root));
}

bool has_filtered_relation(PlannerInfo* root, const RelOptInfo* except) {
    for (int index = 1; index < root->simple_rel_array_size; ++index) {
        const RelOptInfo* other = root->simple_rel_array[index];
        if (other != nullptr && other->reloptkind == RELOPT_BASEREL && other != except &&
            !bms_is_member(index, except->top_parent_relids) &&
            (other->rtekind != RTE_RELATION || other->baserestrictinfo != NIL))
            return true;
    }
    return false;
}

} // namespace

bool reads_outer_row(const Expr* condition) {
    return any_node(condition,
                    [](Node* node) { return IsA(node, Param) && AS(Param, node)->paramkind != PARAM_EXTERN; });
}

ScanQuery* ScanQuery::create(PlannerInfo* root, RelOptInfo* rel, Oid relid) {
    ScanQuery* query = make<ScanQuery>();
    query->root = root;
    query->rel = rel;
    query->own_workspace = new_workspace(nullptr);
    query->own_workspace->root->glob = root->glob; // so that the plan depends on what the predicate does
    root->glob->dependsOnRole = true;
    query->is_target = bms_is_member(static_cast<int>(rel->relid), root->all_result_relids);
    if (query->is_target) {
        query->lock = root->parse->commandType == CMD_UPDATE ? LCS_FORNOKEYUPDATE : LCS_FORUPDATE;
    } else if (const PlanRowMark* mark = get_plan_rowmark(root->rowMarks, rel->relid)) {
        query->lock = mark->strength;
        query->wait_policy = mark->waitPolicy;
    }
    query->is_read_ahead = query->lock == LCS_NONE && writes::may_be_overtaken(root, relid);
    with_workspace(query->own_workspace, [&] { query->open(relid); });
    return query;
}

void ScanQuery::open(Oid relid) {
    const bool reads_ctid = attributes_in(rel->reltarget->exprs, rel->relid).contains(SelfItemPointerAttributeNumber);
    const Oid role = OidIsValid(rel->userid) ? rel->userid : GetUserId();
    Rel* own = lone_scan(relid, role);
    scan = edit(lock == LCS_NONE && !reads_ctid ? with_replicas(own) : own);
    site = scan->table->copies[0].site;
    for (const Copy& copy : scan->table->copies)
        root->glob->relationOids = lappend_oid(root->glob->relationOids, copy.relid);
    if (write_abilities(rel->serverid).has_row_addresses && catalog::remote_table(relid)->query == nullptr) {
        scan->columns.append(Vec{new_column({TIDOID, -1, InvalidOid, "ctid", relid}),
                                 new_column({OIDOID, -1, InvalidOid, "tableoid", relid})});
        scan->origins.append(Vec<int>{SelfItemPointerAttributeNumber, TableOidAttributeNumber});
    }

    // PostgreSQL checks privileges only after planning, which must not contact a source for a role that has none.
    const Vec<Expr*> conditions = conditions_of(vec_of<RestrictInfo>(rel->baserestrictinfo));
    workspace->sites[site].is_forbidden = pg_class_aclcheck(named_table(), role, ACL_SELECT) != ACLCHECK_OK;
    workspace->sites[site].will_be_contacted = !workspace->sites[site].is_forbidden &&
                                               run_rule(prune_branches, {scan, conditions}) == nullptr &&
                                               !may_be_skipped(scan, conditions);
}

// The table that the query names, of which this one may be a partition.
Index ScanQuery::named_index() const {
    Index index = rel->relid;
    while (root->append_rel_array != nullptr && root->append_rel_array[index] != nullptr &&
           OidIsValid(root->append_rel_array[index]->parent_reloid))
        index = root->append_rel_array[index]->parent_relid;
    return index;
}

Oid ScanQuery::named_table() const {
    return planner_rt_fetch(named_index(), root)->relid;
}

bool ScanQuery::is_own_var(const Node* node) const {
    return IsA(node, Var) && AS(Var, node)->varno == static_cast<int>(rel->relid);
}

Expr* ScanQuery::with_outer_values_as_params(const Expr* expr) {
    return replace_nodes(expr, [&](Node* node) -> Expr* {
        const Var* outer = AS(Var, node);
        if (outer == nullptr || is_own_var(node))
            return nullptr;
        const int number = first_outer_value + outer_values_.size();
        outer_values_.push(expr_of(node));
        return expr_of(
            make<Param>(Expr{T_Param}, PARAM_EXEC, number, outer->vartype, outer->vartypmod, outer->varcollid, -1));
    });
}

Expr* ScanQuery::over_scan(const Expr* expr) {
    const auto needs_hub = [&](Node* node) {
        const bool is_no_column = is_own_var(node) && AS(Var, node)->varattno <= 0;
        return is_no_column || IsA(node, SubPlan) || IsA(node, PlaceHolderVar) || IsA(node, CurrentOfExpr);
    };
    if (any_node(expr, needs_hub))
        return nullptr;
    return over_columns(with_outer_values_as_params(expr), [&](int number) { return column_at(scan, number); });
}

Vec<Expr*> ScanQuery::conditions_of(const Vec<RestrictInfo*>& clauses) {
    Vec<Expr*> conditions;
    for (const RestrictInfo* clause : clauses)
        if (Expr* condition = over_scan(clause->clause))
            conditions.push(condition);
    return conditions;
}

Expr* ScanQuery::outer_value(Expr* argument) const {
    const Param* parameter = AS(Param, argument);
    return parameter != nullptr && parameter->paramid >= first_outer_value
               ? outer_values_[parameter->paramid - first_outer_value]
               : argument;
}

bool ScanQuery::ships(Expr* condition) const {
    return !is_volatile(condition) && runs_at(filter(scan, {condition}), site);
}

Vec<ScanClause> ScanQuery::shippable(const List* clauses) {
    Vec<ScanClause> shipped;
    Vec<Expr*> all;
    Vec<Expr*> kept;
    for (RestrictInfo* clause : each<RestrictInfo>(clauses)) {
        if (clause->pseudoconstant || !restriction_is_securely_promotable(clause, rel))
            continue;
        Expr* condition = over_scan(clause->clause);
        if (condition == nullptr || (is_read_ahead && reads_outer_row(condition)))
            continue;
        all.push(condition);
        // An error on a row that the hub's bounds would hide is not the query's.
        if (ships(condition) && (hub_bounds() == NIL || !may_fail(condition)) && !guards_subquery(condition))
            shipped.push({clause, condition});
        else
            kept.push(condition);
    }
    return shipped.where([&](const ScanClause& clause) { return !must_wait_for(clause.condition, kept, all); });
}

Rel* ScanQuery::remote_rows(const Vec<ScanClause>& clauses) const {
    const Vec<Expr*> conditions = clauses.map([](const ScanClause& clause) { return clause.condition; });
    if (Rel* nothing = run_rule(prune_branches, {scan, conditions}))
        return nothing;
    return filter(scan, scan->unapplied.where([&](Expr* bound) { return ships(bound); }) + conditions);
}

List* ScanQuery::hub_bounds() const {
    return list_from(scan->unapplied.where([&](Expr* bound) { return !ships(bound); }).map([&](Expr* bound) {
        return replace_nodes(bound, [&](Node* node) -> Var* {
            const Var* column = AS(Var, node);
            return column == nullptr
                       ? nullptr
                       : makeVar(static_cast<int>(rel->relid), static_cast<AttrNumber>(origin_of(scan, column->varno)),
                                 column->vartype, column->vartypmod, column->varcollid, 0);
        });
    }));
}

Vec<RestrictInfo*> ScanQuery::join_clauses() const {
    Vec<RestrictInfo*> clauses = vec_of<RestrictInfo>(rel->joininfo).where([&](RestrictInfo* clause) {
        return join_clause_is_movable_to(clause, rel);
    });
    const auto is_attribute = [](PlannerInfo*, RelOptInfo*, EquivalenceClass*, EquivalenceMember* member, void* own) {
        const Var* column = AS(Var, strip_implicit_coercions(node_of(member->em_expr)));
        return column != nullptr && column->varattno == *static_cast<int*>(own);
    };
    if (!rel->has_eclass_joins)
        return clauses;
    for (int attribute : scan->origins)
        clauses.append(each<RestrictInfo>(
            generate_implied_equalities_for_column(root, rel, is_attribute, &attribute, rel->lateral_referencers)));
    return clauses;
}

Col ScanQuery::column_for(AttrNumber attribute) const {
    if (attribute == TableOidAttributeNumber)
        return 0;
    return column_at(scan,
                     attribute == writes::source_table_attribute && is_target ? TableOidAttributeNumber : attribute);
}

Vec<AttrNumber> ScanQuery::attributes_read(const List* hub_conditions) const {
    Vec<AttrNumber> read = attributes_in(list_of(rel->reltarget->exprs, hub_conditions), rel->relid);
    if (read.contains(InvalidAttrNumber))
        for (const AttrNumber number : columns_of_whole_row(root, rel, named_index()))
            read.push_unique(number);
    return read.where([&](AttrNumber attribute) { return column_for(attribute) != 0; });
}

void ScanQuery::check_required_filter() {
    if (has_limit_of_zero(root))
        return;
    Vec<RestrictInfo*> clauses = vec_of<RestrictInfo>(rel->baserestrictinfo);
    if (has_filtered_relation(root, rel))
        clauses.append(join_clauses());
    const Vec<Expr*> conditions = conditions_of(clauses);

    Rel* named = new_rel(Op::view, {scan});
    named->table = make<Table>(named_table());
    for (const catalog::Column& column : catalog::columns_of(named->table->relid)) {
        named->columns.push(column_at(scan, get_attnum(scan->table->relid, column.name)));
        named->origins.push(column.number);
    }
    if (run_rule(prune_branches, {scan, conditions}) == nullptr)
        check_required_filters(filter(named, conditions));
}

} // namespace braid::fdw
