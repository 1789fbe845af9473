#include "writes/rows/statement.h"

#include "catalog/tables.h"
#include "executor/reader.h"
#include "executor/spool.h"
#include "executor/volatile_calls.h"
#include "pg/compat_writes.h"
#include "pg/registry.h"
#include "query/partitions.h"
#include "remote/writes.h"

extern "C" {
#include <rewrite/rewriteHandler.h>
#include <tcop/utility.h>
#include <utils/rel.h>
}

namespace braid::writes {
namespace {

ExecutorRun_hook_type next_run = nullptr;
ProcessUtility_hook_type next_utility = nullptr;
int64 skipped_by_copy = 0;

bool defaults_may_see_changes(Relation relation) {
    for (int number = 1; number <= RelationGetNumberOfAttributes(relation); ++number)
        if (TupleDescAttr(RelationGetDescr(relation), number - 1)->atthasdef &&
            executor::may_see_changes(build_column_default(relation, number)))
            return true;
    return false;
}

// A source sees a transaction's earlier statements. So one that is sent after the first write, as a lookup for each
// outer row is, could find rows that this statement has written.
bool may_read_own_writes(ModifyTableState* node) {
    const Oid relid = RelationGetRelid(node->rootResultRelInfo->ri_RelationDesc);
    if (!holds_braid_table(relid, true))
        return false;
    const Oid server = catalog::is_braid_table(relid) ? catalog::remote_table(relid)->server : InvalidOid;
    const bool calls_functions = node->ps.state->es_plannedstmt->invalItems != NIL;
    if (calls_functions && OidIsValid(server) && remote::shows_later_writes(server) &&
        !executor::plan_may_see_changes(&node->ps))
        return true;
    const bool repeats_nodes = pg::any_plan_node(&node->ps, [](const PlanState* part) {
        return IsA(part, NestLoopState) || IsA(part, RecursiveUnionState) || part->subPlan != NIL;
    });
    return executor::Reader::any_of(node->ps.state, [&](const executor::Reader& reader) {
        return (repeats_nodes || !reader.is_started()) && (!OidIsValid(server) || reader.reads(server));
    });
}

void read_before_writing(QueryDesc* query) {
    if (executor::Reader::all_of(query->estate).empty() && query->plannedstmt->invalItems == NIL)
        return;
    for (PlanState* node : vec_of<PlanState>(query->estate->es_auxmodifytables) + Vec<PlanState*>{query->planstate})
        if (IsA(node, ModifyTableState) && may_read_own_writes(castNode(ModifyTableState, node)))
            executor::spool(outerPlanState(node));
}

// By position, as a flush may run a function that writes too, and so change the list.
void flush_writers_of(const EState* state) {
    for (int index = 0; index < pg::Registry<RowWriter>::all().size(); ++index) {
        RowWriter* writer = pg::Registry<RowWriter>::all()[index];
        if (writer->state() == state)
            writer->flush();
    }
}

// The arguments differ between versions.
template <typename... Arguments> void run(QueryDesc* query, Arguments... arguments) {
    const bool writes = query->operation != CMD_SELECT || query->plannedstmt->hasModifyingCTE;
    if (writes)
        read_before_writing(query);
    (next_run != nullptr ? next_run : standard_ExecutorRun)(query, arguments...);
    if (writes)
        flush_writers_of(query->estate);
}

void run_utility(PlannedStmt* statement, const char* text, bool is_read_only, ProcessUtilityContext context,
                 ParamListInfo parameters, QueryEnvironment* environment, DestReceiver* receiver,
                 QueryCompletion* completion) {
    const bool is_copy = IsA(statement->utilityStmt, CopyStmt);
    const int64 skipped_before = skipped_by_copy;
    (next_utility != nullptr ? next_utility : standard_ProcessUtility)(statement, text, is_read_only, context,
                                                                       parameters, environment, receiver, completion);
    if (is_copy && completion != nullptr)
        completion->nprocessed -= skipped_by_copy - skipped_before;
    skipped_by_copy = skipped_before; // a COPY that encloses this one keeps its own count
}

} // namespace

void note_skipped_by_copy(int64 rows) {
    skipped_by_copy += rows;
}

bool is_unobserved(ModifyTableState* node, const ResultRelInfo* target) {
    const ResultRelInfo* named = target->ri_RootResultRelInfo != nullptr ? target->ri_RootResultRelInfo : target;
    if (target->ri_TrigDesc != nullptr || named->ri_TrigDesc != nullptr)
        return false;
    if (node->ps.plan == nullptr) // COPY
        return !defaults_may_see_changes(named->ri_RelationDesc);
    // A write in WITH may run only after the rest of the statement has.
    return !list_member_ptr(node->ps.state->es_auxmodifytables, node) && !executor::plan_may_see_changes(&node->ps);
}

void flush_when_run_ends(RowWriter* writer) {
    pg::Registry<RowWriter>::add(writer, writer->state()->es_query_cxt);
}

void install_statement_hooks() {
    next_run = ExecutorRun_hook;
    ExecutorRun_hook = run;
    next_utility = std::exchange(ProcessUtility_hook, run_utility);
}

} // namespace braid::writes
