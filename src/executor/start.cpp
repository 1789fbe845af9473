#include "executor/start.h"

#include "executor/reader.h"

extern "C" {
#include <executor/executor.h>
#include <tcop/pquery.h>
}

namespace braid::executor {
namespace {

ExecutorStart_hook_type next_start = nullptr;

// That of a cursor, of a loop over a query, or of a client that fetches some rows at a time.
bool is_opening_named_portal() {
    return ActivePortal != nullptr && ActivePortal->status == PORTAL_DEFINED && ActivePortal->name[0] != '\0';
}

// Only DECLARE and OPEN ask for a fast plan. Any other portal's rows are asked for at once.
bool is_opening_cursor() {
    return is_opening_named_portal() && (ActivePortal->cursorOptions & CURSOR_OPT_FAST_PLAN) != 0;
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
                                                           .may_pause = is_opening_named_portal()});
    for (const Reader* reader : readers) {
        open->reads.append(reader->planned_reads());
        open->reads_later |= reader->may_read_later();
    }
    remote::OpenQueries::add(open, CurrentMemoryContext);
}

// A cursor shows the sources as they were when it was opened, whenever its fragments run.
void take_snapshots(const Vec<Reader*>& readers) {
    Vec<remote::Endpoint> done;
    for (Reader* reader : readers) {
        for (const remote::PlannedRead& read : reader->likely_reads()) {
            if (done.contains(read.endpoint))
                continue;
            done.push(read.endpoint);
            remote::take_snapshot(read.endpoint, *read.statement);
        }
    }
}

void start(QueryDesc* query, int flags) {
    (next_start != nullptr ? next_start : standard_ExecutorStart)(query, flags);
    if ((flags & EXEC_FLAG_EXPLAIN_ONLY) != 0)
        return;
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    const Vec<Reader*> readers = Reader::all_of(query->estate);
    describe(query, readers);
    const bool is_cursor = is_opening_cursor();
    if (is_cursor)
        take_snapshots(readers);
    for (Reader* reader : readers)
        reader->start_early(is_cursor);
    MemoryContextSwitchTo(caller);
}

} // namespace

void install_start_hook() {
    next_start = std::exchange(ExecutorStart_hook, start);
}

} // namespace braid::executor
