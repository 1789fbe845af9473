#include "sources/postgres/steps.h"

#include <algorithm>

#include "sources/postgres/held_snapshots.h"

namespace braid::libpq {
namespace {

using remote::Isolation;
using remote::Step;

// A standby refuses SERIALIZABLE, and cannot take part in a conflict anyway.
const char* begin_sql(const Source& source, Isolation isolation) {
    if (isolation == Isolation::read_committed)
        return "BEGIN ISOLATION LEVEL READ COMMITTED";
    if (isolation == Isolation::serializable &&
        !same_text(PQparameterStatus(source.connection.get(), "in_hot_standby"), "on"))
        return "BEGIN ISOLATION LEVEL SERIALIZABLE";
    return "BEGIN ISOLATION LEVEL REPEATABLE READ";
}

// In a transaction that has failed, COMMIT and PREPARE TRANSACTION answer ROLLBACK and raise no error.
void send_ending(Source& source, remote::Request& request, const std::string& sql, Keep keep) {
    const std::string& server = source.connection.server_name();
    source.pipeline.run({sql,
                         [&request, &server, sql](const PGresult* result) {
                             if (is_error(result)) {
                                 pg::Error error = error_of(result, server);
                                 error.context += ": " + sql;
                                 request.fail(std::move(error));
                             } else if (same_text(PQcmdStatus(const_cast<PGresult*>(result)), "ROLLBACK")) {
                                 request.fail({ERRCODE_TRANSACTION_ROLLBACK,
                                               "transaction on server \"" + server + "\" was rolled back",
                                               "One of its statements had failed."});
                             }
                         },
                         keep});
}

// The source holds its answers back until a flight ends, and this one is needed while the statement still runs.
void send_export(Source& source, remote::Request& request) {
    const auto keep_name = [&](const PGresult* result) {
        if (is_error(result))
            throw error_of(result, source.connection.server_name());
        request.snapshot = value_of(result, 0);
    };
    source.pipeline.run({"SELECT pg_catalog.pg_export_snapshot()", keep_name, Keep::always});
    source.pipeline.request_answers();
}

void send_plain_step(Source& source, remote::Request& request, const Step& step) {
    switch (step.kind) {
    case Step::begin:
        source.locked_tables.clear();
        source.has_lifted_statement_timeout = false;
        return source.pipeline.run_vital(begin_sql(source, step.isolation));
    case Step::commit:
        if (!request.is_awaited)
            return source.pipeline.run_vital("COMMIT");
        return send_ending(source, request, "COMMIT", Keep::always);
    case Step::rollback:
        return source.pipeline.run_vital("ROLLBACK", Keep::never);
    case Step::savepoint:
        return source.pipeline.run_vital("SAVEPOINT " + step.name);
    case Step::rollback_to:
        source.locked_tables.clear();
        source.pipeline.run_vital("ROLLBACK TO " + step.name, Keep::never);
        [[fallthrough]];
    case Step::release:
        return source.pipeline.run_vital("RELEASE " + step.name);
    case Step::prepare:
        return send_ending(source, request, "PREPARE TRANSACTION " + literal(step.name), Keep::never);
    case Step::commit_prepared:
        return send_ending(source, request, "COMMIT PREPARED " + literal(step.name), Keep::never);
    case Step::rollback_prepared:
        return send_ending(source, request, "ROLLBACK PREPARED " + literal(step.name), Keep::never);
    case Step::export_snapshot:
        return send_export(source, request);
    case Step::import_snapshot:
        return source.pipeline.run_vital("SET TRANSACTION SNAPSHOT " + literal(step.name), Keep::never);
    case Step::hold_snapshot:
        return hold_snapshot(source, step.name);
    case Step::release_snapshot:
        return release_snapshot(source, step.name);
    case Step::lock_tables:
        return;
    }
}

} // namespace

bool Steps::need_introduction() const {
    return std::ranges::any_of(request_.steps, [](const Step& step) { return !step.queries.empty(); });
}

std::optional<size_t> Steps::beginning() const {
    const auto found = std::ranges::find(request_.steps, Step::begin, &Step::kind);
    return found == request_.steps.end() ? std::nullopt : std::optional<size_t>(found - request_.steps.begin());
}

void Steps::send(bool locks_tables) {
    for (; remain(); ++next_) {
        const Step& step = request_.steps[next_];
        if (step.kind != Step::lock_tables) {
            send_plain_step(source_, request_, step);
        } else if (locks_tables) {
            const std::optional<size_t> begin = beginning();
            const bool is_snapshot_new = begin && request_.steps[*begin].isolation != Isolation::read_committed;
            locks_.send(next_, is_snapshot_new);
        }
    }
}

std::optional<pg::Error> Steps::recover() {
    const bool has_failed = locks_.outcome() == TableLocks::Outcome::failed;
    next_ = locks_.stopped_step();
    locks_.undo();
    if (has_failed)
        return locks_.error();
    begin_again_if_new();
    return std::nullopt;
}

void Steps::begin_again_if_new() {
    const std::optional<size_t> begin = beginning();
    if (!begin || !remain())
        return;
    source_.pipeline.run_vital("ROLLBACK", Keep::never);
    next_ = *begin;
}

} // namespace braid::libpq
