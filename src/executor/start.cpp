#include "executor/start.h"

#include "executor/gathered_cursor.h"
#include "executor/reader.h"
#include "executor/relied_facts.h"
#include "executor/sending_steps.h"
#include "executor/volatile_calls.h"
#include "remote/transactions/hub_queries.h"

extern "C" {
#include <executor/executor.h>
#include <tcop/pquery.h>
}

namespace braid::executor {
namespace {

ExecutorStart_hook_type next_start = nullptr;

// That of a cursor, of a loop over a query, or of a client that fetches some rows at a time. A query that a function
// runs meanwhile has its own text.
bool is_opening_named_portal(const QueryDesc* query) {
    return ActivePortal != nullptr && ActivePortal->status == PORTAL_DEFINED && ActivePortal->name[0] != '\0' &&
           ActivePortal->sourceText == query->sourceText;
}

// Only DECLARE and OPEN ask for a fast plan. Any other portal's rows are asked for at once.
bool is_opening_cursor(const QueryDesc* query) {
    return is_opening_named_portal(query) && (ActivePortal->cursorOptions & CURSOR_OPT_FAST_PLAN) != 0;
}

void describe(const QueryDesc* query, const Vec<Reader*>& readers) {
    const PlannedStmt* plan = query->plannedstmt;
    const bool calls_functions = plan->invalItems != NIL;
    const bool writes = query->operation != CMD_SELECT || plan->hasModifyingCTE;
    if (readers.empty() && !calls_functions && !writes)
        return;
    auto* open = make<remote::OpenQuery>(remote::OpenQuery{.snapshot = query->estate->es_snapshot,
                                                           .reads_later = calls_functions,
                                                           .writes = writes,
                                                           .may_pause = is_opening_named_portal(query)});
    open->starts_statements = calls_functions && plan_may_see_changes(query->planstate);
    for (Reader* reader : readers) {
        if (is_opening_cursor(query))
            reader->note_cursor();
        if (open->may_pause || open->starts_statements)
            reader->keep_tables_in_use();
        open->reads.append(reader->planned_reads());
        open->reads_later |= reader->may_read_later();
    }
    remote::add_open_query(open);
}

// A cursor shows the sources as they were when it was opened, whenever its fragments run.
void take_snapshots(const Vec<Reader*>& readers) {
    Vec<remote::Endpoint> done;
    for (Reader* reader : readers) {
        for (const remote::PlannedRead& read : reader->likely_reads()) {
            if (read.statement->locks_rows || done.contains(read.endpoint))
                continue;
            done.push(read.endpoint);
            remote::take_snapshot(read.endpoint, *read.statement);
        }
    }
}

// None of the plan's readers starts yet.
void set_up(QueryDesc* query, int flags) {
    (next_start != nullptr ? next_start : standard_ExecutorStart)(query, flags);
    if ((flags & EXEC_FLAG_EXPLAIN_ONLY) != 0)
        return fold_sending_steps(query);
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    describe(query, Reader::all_of(query->estate));
    MemoryContextSwitchTo(caller);
}

void start_with_all_rows(QueryDesc* query, int flags) {
    standard_ExecutorFinish(query);
    standard_ExecutorEnd(query);
    PlannedStmt* original = std::exchange(query->plannedstmt, with_room_for_rows(query->plannedstmt));
    set_up(query, flags | EXEC_FLAG_REWIND);
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    gather_rows(query, original);
    MemoryContextSwitchTo(caller);
    remote::finish_opening_cursor(query->estate->es_snapshot);
}

void start(QueryDesc* query, int flags) {
    set_up(query, flags);
    if ((flags & EXEC_FLAG_EXPLAIN_ONLY) == 0 && !confirms_first(query->plannedstmt))
        start_reading(query, flags);
}

} // namespace

void start_reading(QueryDesc* query, int flags) {
    const Vec<Reader*> readers = Reader::all_of(query->estate);
    const bool is_cursor = is_opening_cursor(query);
    if (is_cursor)
        take_snapshots(readers);
    if (is_opening_named_portal(query) && must_gather_rows(query, readers))
        return start_with_all_rows(query, flags);
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    for (Reader* reader : readers)
        reader->start_early();
    MemoryContextSwitchTo(caller);
    if (is_cursor)
        remote::finish_opening_cursor(query->estate->es_snapshot);
}

void install_start_hook() {
    next_start = std::exchange(ExecutorStart_hook, start);
    install_folding();
}

} // namespace braid::executor
