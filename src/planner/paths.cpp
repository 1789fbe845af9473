#include "planner/paths.h"

#include "executor/scan.h"
#include "planner/lower.h"

extern "C" {
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_statistic.h>
#include <optimizer/cost.h>
#include <optimizer/optimizer.h>
#include <optimizer/pathnode.h>
#include <optimizer/paths.h>
#include <optimizer/planner.h>
#include <optimizer/restrictinfo.h>
#include <optimizer/tlist.h>
#include <parser/parsetree.h>
#include <utils/rel.h>
#include <utils/selfuncs.h>
}

namespace braid::planner {
namespace {

// In PostgreSQL's units. High enough that it keeps a result rather than ask for it again.
constexpr Cost statement_cost = 100;
constexpr Cost row_cost = 0.03;
// Makes a prepared statement be planned for its parameters where that prunes many branches.
constexpr Cost branch_cost = 1;

set_rel_pathlist_hook_type next_rel_hook = nullptr;
set_join_pathlist_hook_type next_join_hook = nullptr;
create_upper_paths_hook_type next_upper_hook = nullptr;
get_relation_stats_hook_type next_statistics_hook = nullptr;

const FuncExpr* placeholder_in(const RangeTblEntry* entry) {
    if (placeholders == nullptr || entry->rtekind != RTE_FUNCTION)
        return nullptr;
    const FuncExpr* call = AS(FuncExpr, nth<RangeTblFunction>(entry->functions, 0)->funcexpr);
    return call != nullptr && call->location == fragment_call_location ? call : nullptr;
}

const FragmentSet* set_of(const FuncExpr* placeholder) {
    return placeholders->sets[DatumGetInt32(nth<Const>(placeholder->args, 0)->constvalue)];
}

Plan* make_plan(PlannerInfo* root, RelOptInfo* rel, CustomPath* /*path*/, List* targets, List* clauses,
                List* /*children*/) {
    RangeTblEntry* entry = planner_rt_fetch(rel->relid, root);
    const FuncExpr* placeholder = placeholder_in(entry);
    CustomScan* scan = makeNode(CustomScan);
    scan->methods = &executor::scan_methods;
    scan->flags = CUSTOMPATH_SUPPORT_PROJECTION;
    scan->scan.plan.targetlist = targets;
    scan->scan.plan.qual = extract_actual_clauses(clauses, false);
    scan->custom_exprs = list_copy_tail(placeholder->args, 1);
    scan->custom_private = list_of(pack(*set_of(placeholder)), placeholders->notes);
    const auto* function = nth<RangeTblFunction>(entry->functions, 0);
    for (AttrNumber number = 1; number <= function->funccolcount; ++number) {
        Var* column = makeVar(static_cast<int>(rel->relid), number, list_nth_oid(function->funccoltypes, number - 1),
                              list_nth_int(function->funccoltypmods, number - 1),
                              list_nth_oid(function->funccolcollations, number - 1), 0);
        scan->custom_scan_tlist =
            lappend(scan->custom_scan_tlist, makeTargetEntry(expr_of(column), number, nullptr, false));
    }
    return &scan->scan.plan;
}

const CustomPathMethods path_methods = {"Braid", make_plan, nullptr};

void offer_scan(PlannerInfo* root, RelOptInfo* rel, const FragmentSet* set) {
    rel->tuples = clamp_row_est(set->rows);
    set_baserel_size_estimates(root, rel);
    CustomPath* path = makeNode(CustomPath);
    path->methods = &path_methods;
    path->flags = CUSTOMPATH_SUPPORT_PROJECTION;
    path->path.pathtype = T_CustomScan;
    path->path.parent = rel;
    path->path.pathtarget = rel->reltarget;
    path->path.param_info = get_baserel_parampathinfo(root, rel, rel->lateral_relids);
    path->path.rows = path->path.param_info != nullptr ? Min(path->path.param_info->ppi_rows, rel->rows) : rel->rows;
    path->path.startup_cost = statement_cost;
    path->path.total_cost = statement_cost + rel->tuples * (row_cost + rel->baserestrictcost.per_tuple);
    for (const Fragment& fragment : set->fragments)
        path->path.total_cost += branch_cost * fragment.routes[0].statement.tables.size();
    rel->pathlist = rel->partial_pathlist = NIL;
    add_path(rel, &path->path);
}

// Results without indexes or full statistics are often taken for one row, and then joined by nested loops.
void raise_estimate(RelOptInfo* rel, double most) {
    const double least = Min(least_trusted_rows, most);
    if (rel->rows >= least || IS_DUMMY_REL(rel))
        return;
    rel->rows = least;
    for (Path* path : each<Path>(rel->pathlist))
        if (path->param_info == nullptr)
            path->rows = least;
}

void on_relation(PlannerInfo* root, RelOptInfo* rel, Index index, RangeTblEntry* entry) {
    if (const FuncExpr* placeholder = placeholder_in(entry); placeholder != nullptr && !IS_DUMMY_REL(rel))
        offer_scan(root, rel, set_of(placeholder));
    if (placeholders != nullptr && entry->rtekind != RTE_RELATION)
        raise_estimate(rel, entry->rtekind == RTE_SUBQUERY && entry->subquery->groupClause != NIL ? least_trusted_rows
                                                                                                  : rel->tuples);
    if (next_rel_hook != nullptr)
        next_rel_hook(root, rel, index, entry);
}

// A join that compares many pairs of rows one by one wins little if the estimates hold, and takes hours if they do not.
bool compares_blindly(const Path* path, const JoinPathExtraData* extra) {
    if (const MergePath* merge = AS(MergePath, path))
        return list_length(merge->path_mergeclauses) < list_length(extra->mergeclause_list);
    const NestPath* loop = AS(NestPath, path);
    const auto is_blind = [](const Path* side) { return side->param_info == nullptr && side->rows > 1; };
    return loop != nullptr && is_blind(loop->jpath.innerjoinpath) && is_blind(loop->jpath.outerjoinpath);
}

bool drop_blind_joins(RelOptInfo* join, const JoinPathExtraData* extra) {
    if (!enable_hashjoin || !vec_of<RestrictInfo>(extra->mergeclause_list).any([](const RestrictInfo* clause) {
            return OidIsValid(clause->hashjoinoperator);
        }))
        return false;
    const Vec<Path*> kept =
        vec_of<Path>(join->pathlist).where([&](const Path* path) { return !compares_blindly(path, extra); });
    return kept.size() < list_length(std::exchange(join->pathlist, list_from(kept)));
}

void on_join(PlannerInfo* root, RelOptInfo* join, RelOptInfo* outer, RelOptInfo* inner, JoinType type,
             JoinPathExtraData* extra) {
    static bool is_adding_again = false;
    if (is_adding_again)
        return;
    if (placeholders != nullptr && join->lateral_relids == nullptr && inner->lateral_relids == nullptr &&
        outer->lateral_relids == nullptr && drop_blind_joins(join, extra)) {
        // They may have displaced the hash join.
        const bool had_loops = std::exchange(enable_nestloop, false);
        const bool had_merges = std::exchange(enable_mergejoin, false);
        is_adding_again = true;
        PG_TRY();
        { add_paths_to_joinrel(root, join, outer, inner, type, extra->sjinfo, extra->restrictlist); }
        PG_FINALLY();
        {
            enable_nestloop = had_loops;
            enable_mergejoin = had_merges;
            is_adding_again = false;
        }
        PG_END_TRY();
    }
    if (placeholders != nullptr)
        raise_estimate(join, Max(outer->rows, inner->rows));
    if (next_join_hook != nullptr)
        next_join_hook(root, join, outer, inner, type, extra);
}

// For a few rows, sorting and hashing cost the same. Hashing also stays quick if there are far more.
void hash_small_aggregate(Path* path) {
    constexpr double most_rows = 1000;
    AggPath* aggregate = AS(AggPath, path);
    const SortPath* sort = aggregate != nullptr ? AS(SortPath, aggregate->subpath) : nullptr;
    if (sort == nullptr || aggregate->aggstrategy != AGG_SORTED || aggregate->aggsplit != AGGSPLIT_SIMPLE ||
        sort->path.rows > most_rows || !grouping_is_hashable(aggregate->groupClause))
        return;
    aggregate->aggstrategy = AGG_HASHED;
    aggregate->subpath = sort->subpath;
    path->pathkeys = NIL;
}

void on_upper_relation(PlannerInfo* root, UpperRelationKind stage, RelOptInfo* input, RelOptInfo* output, void* extra) {
    if (placeholders != nullptr && stage == UPPERREL_GROUP_AGG && enable_hashagg && root->numOrderedAggs == 0)
        for (Path* path : each<Path>(output->pathlist))
            hash_small_aggregate(path);
    if (next_upper_hook != nullptr)
        next_upper_hook(root, stage, input, output, extra);
}

bool on_statistics(PlannerInfo* root, RangeTblEntry* entry, AttrNumber number, VariableStatData* statistics) {
    const FuncExpr* placeholder = placeholder_in(entry);
    if (placeholder == nullptr || number <= 0)
        return next_statistics_hook != nullptr && next_statistics_hook(root, entry, number, statistics);
    const FragmentSet* set = set_of(placeholder);
    Datum values[Natts_pg_statistic] = {};
    bool nulls[Natts_pg_statistic] = {};
    for (int index = Anum_pg_statistic_stanumbers1 - 1; index < Natts_pg_statistic; ++index)
        nulls[index] = true;
    values[Anum_pg_statistic_stadistinct - 1] = Float4GetDatum(static_cast<float4>(set->distinct_values[number - 1]));
    Relation catalog = table_open(StatisticRelationId, AccessShareLock);
    statistics->statsTuple = heap_form_tuple(RelationGetDescr(catalog), values, nulls);
    table_close(catalog, AccessShareLock);
    statistics->freefunc = heap_freetuple;
    statistics->acl_ok = true;
    return true;
}

} // namespace

void install_path_hooks() {
    RegisterCustomScanMethods(&executor::scan_methods);
    next_rel_hook = std::exchange(set_rel_pathlist_hook, on_relation);
    next_join_hook = std::exchange(set_join_pathlist_hook, on_join);
    next_upper_hook = std::exchange(create_upper_paths_hook, on_upper_relation);
    next_statistics_hook = std::exchange(get_relation_stats_hook, on_statistics);
}

} // namespace braid::planner

BRAID_SQL_FUNCTION(braid_fragment) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("braid.fragment cannot be called"),
            errdetail("It only stands for remote statements while a query is planned."));
}
