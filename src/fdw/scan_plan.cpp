// Plans a plain scan: one fragment, written by the same writer as those of a rewritten query.

#include "cost/rows.h"
#include "cost/time.h"
#include "fdw/scan.h"
#include "fdw/scan_query.h"
#include "pg/compat_writes.h"
#include "planner/fragment_set.h"
#include "planner/hook.h"
#include "query/build.h"
#include "writer/dialect/prefilters.h"
#include "writer/writes.h"
#include "writes/rows/identity.h"

extern "C" {
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/planmain.h>
#include <optimizer/restrictinfo.h>
}

namespace braid::fdw {
namespace {

// PostgreSQL charges 0.01 for a row that takes it about 0.1 microseconds.
constexpr Cost cost_per_millisecond = 100;

template <typename Body> void with_query(RelOptInfo* rel, Body body) {
    auto* query = static_cast<ScanQuery*>(rel->fdw_private);
    with_workspace(query->own_workspace, [&] { body(*query); });
}

List* unshipped(const List* clauses, const Vec<ScanClause>& shipped) {
    List* kept = NIL;
    for (RestrictInfo* clause : each<RestrictInfo>(clauses))
        if (!clause->pseudoconstant && !shipped.any([&](const ScanClause& other) { return other.original == clause; }))
            kept = lappend(kept, clause->clause);
    return kept;
}

void estimate_size(PlannerInfo* root, RelOptInfo* rel, Oid relid) {
    rel->fdw_private = ScanQuery::create(root, rel, relid);
    with_query(rel, [&](ScanQuery& query) {
        query.check_required_filter();
        rel->tuples = rows_of(query.scan);
        set_baserel_size_estimates(root, rel);
    });
}

void add_scan_path(ScanQuery& query, Relids outer) {
    RelOptInfo* rel = query.rel;
    const ParamPathInfo* lookup = get_baserel_parampathinfo(query.root, rel, outer);
    const List* clauses = list_concat_copy(rel->baserestrictinfo, lookup != nullptr ? lookup->ppi_clauses : NIL);
    const Vec<ScanClause> shipped = query.shippable(clauses);
    const Rel* remote = query.remote_rows(shipped);
    const Cols needed = Cols::of(query.attributes_read(unshipped(clauses, shipped)).map([&](AttrNumber attribute) {
        return query.column_for(attribute);
    }));
    const Cost cost = remote->is_empty() ? 0 : fetch_time(remote, needed, query.site) * cost_per_millisecond;
    add_path(rel, pg::foreign_scan_path(query.root, rel, lookup != nullptr ? lookup->ppi_rows : rel->rows, cost / 2,
                                        cost + rows_of(remote) * cpu_tuple_cost, outer));
}

void add_paths(PlannerInfo* /*root*/, RelOptInfo* rel, Oid /*relid*/) {
    with_query(rel, [&](ScanQuery& query) {
        add_scan_path(query, rel->lateral_relids);
        Vec<NumberSet> outers;
        for (const ScanClause& clause : query.shippable(list_from(query.join_clauses()))) {
            Relids outer = bms_difference(bms_union(clause.original->clause_relids, rel->lateral_relids), rel->relids);
            if (bms_is_empty(outer) || outers.contains(NumberSet(outer)))
                continue;
            outers.push(NumberSet(outer));
            add_scan_path(query, outer);
        }
    });
}

bool is_whole_query(const ScanQuery& query) {
    const Query* parse = query.root->parse;
    return parse->commandType == CMD_SELECT && query.rel->reloptkind == RELOPT_BASEREL &&
           bms_membership(query.root->all_baserels) == BMS_SINGLETON && parse->limitOption != LIMIT_OPTION_WITH_TIES;
}

// Without its LIMIT, `ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED` would lock every row. The hub still sorts and
// limits what it gets. A query that locks rows has no grouping, DISTINCT or window.
Rel* with_top_rows(ScanQuery& query, Rel* rows) {
    Query* parse = query.root->parse;
    Expr* count = query.over_scan(expr_of(parse->limitCount));
    Expr* offset = query.over_scan(expr_of(parse->limitOffset));
    if (!is_whole_query(query) || parse->hasTargetSRFs || count == nullptr ||
        (offset == nullptr) != (parse->limitOffset == nullptr))
        return rows;
    Vec<Def> values;
    Vec<Key> order;
    for (SortGroupClause* clause : each<SortGroupClause>(parse->sortClause)) {
        Expr* value = query.over_scan(expr_of(get_sortgroupclause_expr(clause, parse->targetList)));
        if (value == nullptr || is_volatile(value))
            return rows;
        order.push({define(values, value), clause->eqop, clause->sortop, clause->nulls_first, clause->hashable});
    }
    count = offset == nullptr ? count : fold(operate(count, "+", coalesce(offset, bigint(0))));
    Rel* top = sort(project(rows, values), order, nullptr, count);
    return !is_volatile(count) && runs_at(top, query.site) ? top : rows;
}

// So that UPDATE ... WHERE lower(email) = $1 need not fetch and lock the whole table.
Rel* with_looser_tests(ScanQuery& query, Rel* rows, const List* clauses, const List* hub_conditions) {
    Vec<Expr*> conditions;
    for (RestrictInfo* clause : each<RestrictInfo>(clauses)) {
        const bool is_own = list_member_ptr(query.rel->baserestrictinfo, clause);
        if (!is_own || !list_member_ptr(hub_conditions, clause->clause) ||
            !restriction_is_securely_promotable(clause, query.rel))
            continue;
        Expr* condition = query.over_scan(clause->clause);
        if (condition != nullptr && !reads_outer_row(condition))
            conditions.push(condition);
    }
    return rows->is_empty() ? rows : with_prefilters(rows, conditions, query.site);
}

void finish_routes(const ScanQuery& query, FragmentSet* set) {
    for (Fragment& fragment : set->fragments) {
        for (Route& route : fragment.routes) {
            route.statement.may_be_abandoned = !query.is_target;
            if (query.lock != LCS_NONE)
                lock_rows(route.statement, query.site, query.lock, query.wait_policy);
        }
    }
}

ForeignScan* make_plan(ScanQuery& query, const ForeignPath* path, List* targets, List* clauses) {
    const Vec<ScanClause> shipped = query.shippable(clauses);
    List* hub_conditions = list_concat(query.hub_bounds(), unshipped(clauses, shipped));
    const Vec<AttrNumber> attributes = query.attributes_read(hub_conditions);
    Rel* rows = with_looser_tests(query, query.remote_rows(shipped), clauses, hub_conditions);
    const dialects::Dialect& dialect = dialect_at(query.site);
    const bool lock_forbids_limit = dialect.lock != nullptr && !dialect.locks_after_limit;
    if (query.lock != LCS_NONE && hub_conditions == NIL && !rows->is_empty() && !lock_forbids_limit)
        rows = with_top_rows(query, rows);

    planner::FragmentSetBuilder builder(attributes.map([&](AttrNumber number) { return query.column_for(number); }));
    Notes notes{};
    if (rows->is_empty())
        notes.pruned = lappend_oid(NIL, query.scan->table->relid);
    else if (const Text refusal = builder.add(rows, {}, notes))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("cannot read foreign table \"%s\"", get_rel_name(query.scan->table->relid)),
                errdetail("Its statement cannot be written: %s.", refusal));
    finish_routes(query, builder.set);
    if (query.is_target && !rows->is_empty())
        writes::rely_on_identity(query.root, query.rel->relid, query.scan->table);
    // A scan that locks rows waits until they are asked for, unless a write could overtake it.
    const bool statement_writes = query.root->parse->commandType != CMD_SELECT;
    builder.set->group = -static_cast<int>(query.root->query_level);
    builder.set->is_read_ahead = query.is_read_ahead;
    builder.set->is_repeated = query.is_read_ahead;
    builder.set->is_sure_to_run =
        (path->path.param_info == nullptr || query.is_read_ahead) && (query.lock == LCS_NONE || statement_writes) &&
        builder.arguments.all([](Expr* argument) { return castNode(Param, argument)->paramkind == PARAM_EXTERN; });

    List* numbers = NIL;
    for (const AttrNumber attribute : attributes)
        numbers = lappend_int(numbers, attribute);
    return make_foreignscan(
        targets, hub_conditions, query.rel->relid,
        list_from(builder.arguments.map([&](Expr* argument) { return query.outer_value(argument); })),
        list_of(pack(*builder.set), numbers, pack(notes), makeString(pstrdup(planner::why_not_rewritten()))), NIL,
        list_from(shipped.map([](const ScanClause& clause) { return clause.original->clause; })), nullptr);
}

ForeignScan* plan_scan(PlannerInfo* /*root*/, RelOptInfo* rel, Oid /*relid*/, ForeignPath* path, List* targets,
                       List* clauses, Plan* /*outer*/) {
    ForeignScan* plan = nullptr;
    with_query(rel, [&](ScanQuery& query) { plan = make_plan(query, path, targets, clauses); });
    return plan;
}

} // namespace

void add_scan_planning(FdwRoutine* routine) {
    routine->GetForeignRelSize = estimate_size;
    routine->GetForeignPaths = add_paths;
    routine->GetForeignPlan = plan_scan;
}

} // namespace braid::fdw
