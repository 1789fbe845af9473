// When a reader sends its fragments, and what it tells others of them beforehand.

#include "catalog/tables.h"
#include "executor/reader.h"
#include "executor/writes.h"
#include "query/may_fail.h"
#include "remote/rows/stream.h"
#include "remote/traits.h"
#include "remote/writes.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::executor {
namespace {

const Route& likely_route(const Fragment& fragment) {
    for (const Route& route : fragment.routes)
        if (fragment.routes.size() == 1 || !remote::link_to(route.endpoint.server).is_down)
            return route;
    return fragment.routes[0];
}

} // namespace

bool Reader::starts_at_once() const {
    return set_->is_sure_to_run && !waits_for_other_nodes_;
}

Vec<remote::PlannedRead> Reader::planned_reads() const {
    Vec<remote::PlannedRead> reads;
    for (const Fragment& fragment : set_->fragments)
        for (const Route& route : fragment.routes)
            if (!set_->writes && !route.statement.locks_rows)
                reads.push({route.endpoint, &route.statement});
    return reads;
}

// PostgreSQL evaluates nothing for a node until it is asked for a row, which a cursor or a LIMIT may never do.
// A subquery's plan could not be ended after just any error, so a node that must run one keeps none.
bool Reader::keeps_early_errors() const {
    const bool computes_first = set_->values.any([](const Expr* value) { return !IsA(value, Const); }) ||
                                runs_.any([](const Run& run) { return run.prelude != nullptr; });
    if (!computes_first || waits_for_other_nodes_)
        return false;
    return is_in_cursor_ ||
           planned_reads().any([](const remote::PlannedRead& read) { return read.statement->may_be_abandoned; });
}

bool Reader::may_pass_gate(const Fragment& fragment) {
    if (fragment.gate < 0 || !keeps_early_errors())
        return passes_gate(fragment);
    bool passes = false;
    const ErrorData* error = deferrable_error_of(node_->ps.state, [&] { passes = passes_gate(fragment); });
    return error != nullptr || passes;
}

Vec<remote::PlannedRead> Reader::likely_reads() {
    const bool knows_gates = (set_->is_sure_to_run || set_->writes) && !waits_for_other_nodes_;
    Vec<remote::PlannedRead> reads;
    for (const Fragment& fragment : set_->fragments) {
        const Route& route = likely_route(fragment);
        if (!knows_gates || may_pass_gate(fragment))
            reads.push({route.endpoint, &route.statement});
    }
    return reads;
}

bool Reader::may_read_later() const {
    if (set_->fallback != NIL || set_->values.any(calls_users_function))
        return true;
    if (set_->writes) // the subqueries among its values have readers of their own
        return false;
    // A subquery's nodes may be scanned again.
    const bool may_be_rescanned = !set_->is_repeated && node_->ps.state->es_plannedstmt->subplans != NIL;
    return !starts_at_once() || may_be_rescanned;
}

// PostgreSQL then refuses to truncate, alter or drop them, as it would under a query of local tables. No snapshot could
// bring back the rows of a truncated table.
void Reader::keep_tables_in_use() {
    for (const remote::PlannedRead& read : planned_reads())
        for (const remote::TableUse& use : read.statement->tables)
            if (Relation table = RelationIdGetRelation(use.relid))
                tables_in_use_.push(table);
}

bool Reader::may_be_overtaken() const {
    return planned_reads().any([](const remote::PlannedRead& read) { return remote::may_be_overtaken(read.endpoint); });
}

// A write could overtake the fragments, or another statement take their connection.
bool Reader::needs_keys_at_once() const {
    const bool sources_stay_as_they_are = XactReadOnly && IsolationUsesXactSnapshot();
    return is_in_cursor_ && set_->is_sure_to_run && waits_for_other_nodes_ && !sources_stay_as_they_are &&
           may_be_overtaken();
}

void Reader::start_ahead() {
    if (!keeps_early_errors())
        return start();
    Text obstacle = nullptr;
    MemoryContext caller = MemoryContextSwitchTo(run_context_);
    error_of_start_ = deferrable_error_of(node_->ps.state, [&] { obstacle = send_fragments(); });
    MemoryContextSwitchTo(caller);
    if (error_of_start_ != nullptr)
        stop();
    else if (obstacle != nullptr)
        fall_back(obstacle);
}

void Reader::start_early() {
    if (!is_started_ && (starts_at_once() || needs_keys_at_once()))
        start_ahead();
}

bool Reader::try_to_start_now() {
    if (!is_started_ && (is_in_cursor_ ? starts_at_once() : set_->is_sure_to_run))
        start_ahead();
    return is_started_ && !is_idle_ && fallback_ == nullptr;
}

Vec<remote::Stream*> Reader::streams_at(bool (*is_watched)(Oid server)) const {
    Vec<remote::Stream*> streams;
    for (const int index : active_) {
        const Run& run = runs_[index];
        const Oid server = set_->fragments[index].routes[run.route].endpoint.server;
        if (run.stream != nullptr && is_watched(server))
            streams.push(run.stream);
    }
    return streams;
}

const pg::Error* Reader::await_failure_at(bool (*is_watched)(Oid server)) {
    for (remote::Stream* stream : streams_at(is_watched))
        if (remote::has_failed(stream))
            return &*stream->job->error;
    return nullptr;
}

bool Reader::has_answer_from(bool (*is_watched)(Oid server)) const {
    return !streams_at(is_watched).all([](remote::Stream* stream) { return remote::has_failed(stream); });
}

void Reader::note_write(Oid relid) {
    for (Reader* reader : all_) {
        const EState* state = reader->node_->ps.state;
        if (state->es_plannedstmt->commandType != CMD_SELECT || state->es_plannedstmt->hasModifyingCTE ||
            state->es_plannedstmt->rowMarks == NIL)
            continue;
        MemoryContext caller = MemoryContextSwitchTo(state->es_query_cxt);
        reader->overtaken_tables_.push_unique(relid);
        MemoryContextSwitchTo(caller);
    }
}

void Reader::check_not_overtaken(const remote::Statement& statement) const {
    if (!statement.locks_rows)
        return;
    for (const remote::TableUse& use : statement.tables)
        if (overtaken_tables_.any([&](Oid written) { return may_change(written, use.relid); }))
            ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("cannot lock rows of foreign table \"%s\" as they were when the query began",
                           get_rel_name(use.relid)),
                    errdetail("The transaction has written to the table since, and the source would show that."),
                    errhint("Fetch from the cursor before the write, or leave out FOR UPDATE."));
}

} // namespace braid::executor
