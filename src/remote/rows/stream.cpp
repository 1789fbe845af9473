#include "remote/rows/stream.h"

#include <algorithm>
#include <span>

#include "pg/settings.h"
#include "remote/connections/login.h"
#include "remote/connections/pool.h"
#include "remote/connections/waiting.h"
#include "remote/rows/missing_names.h"
#include "remote/rows/riders.h"
#include "remote/rows/split_scan.h"
#include "remote/rows/unknown_labels.h"
#include "remote/transactions/hub_transaction.h"

extern "C" {
#include <access/xact.h>
}

namespace braid::remote {
namespace {

constexpr int max_hops = 8;

void release(void* argument) {
    auto* stream = static_cast<Stream*>(argument);
    if (stream->parts == nullptr)
        return;
    for (const auto& part : *stream->parts)
        if (!part->is_finished())
            part->connection->abandon(*part);
    for (const auto& part : *stream->parts)
        let_go(*part);
    stream->job = nullptr;
    delete std::exchange(stream->parts, nullptr);
}

// Turns to a part that has rows or a failure. Also true at the end.
bool has_outcome(Stream& stream) {
    if (!stream.job->rows.empty())
        return true;
    bool has_ended = true;
    for (const auto& part : *stream.parts) {
        if (!part->rows.empty() || (part->is_finished() && part->error)) {
            stream.job = part.get();
            return true;
        }
        has_ended = has_ended && part->is_finished();
    }
    return has_ended;
}

// While it lives, the jobs ahead of these streams make way, and the time counts as waited.
class Awaiting {
public:
    Awaiting(Stream* const* begin, Stream* const* end) : streams_(begin, end) { mark(true); }
    Awaiting(const Awaiting&) = delete;
    Awaiting& operator=(const Awaiting&) = delete;
    ~Awaiting() { mark(false); }

    Stream* const* wait() {
        const auto started = Clock::now();
        auto ready = streams_.end();
        wait_until([&] {
            ready = std::ranges::find_if(streams_, [](Stream* stream) { return has_outcome(*stream); });
            return ready != streams_.end();
        });
        const std::chrono::duration<double, std::micro> waited = Clock::now() - started;
        (*ready)->job->traffic.waited_ms += waited.count() / 1000;
        (*ready)->state->waited_us += static_cast<int64>(waited.count());
        return &*ready;
    }

private:
    void mark(bool is_demanded) {
        for (Stream* stream : streams_)
            for (const auto& part : *stream->parts)
                part->is_demanded = is_demanded;
    }

    std::span<Stream* const> streams_;
};

void await_outcome(Stream* stream) {
    if (!has_outcome(*stream))
        Awaiting(&stream, &stream + 1).wait();
}

bool bring_rows_to_hand(Stream* stream) {
    await_outcome(stream);
    Job& job = *stream->job;
    if (job.rows.refill())
        return true;
    if (job.error)
        throw with_real_names(with_unknown_label_named(*job.error), stream->tables);
    return false;
}

// Up to the end or the failure.
Vec<Row> read_available_rows(Stream* stream, int width) {
    Vec<Row> rows;
    for (;;) {
        pg::entry([&] { await_outcome(stream); });
        if (stream->job->rows.empty())
            return rows;
        rows.push({static_cast<Datum*>(palloc(sizeof(Datum) * width)), static_cast<bool*>(palloc(width))});
        next_row(stream, rows.back().values, rows.back().nulls);
    }
}

void prepare_picks(Stream* stream, const Statement& statement) {
    stream->picks = statement.picks;
    stream->values = statement.columns.map([](const ResultColumn&) { return Datum{}; });
    stream->nulls = statement.columns.map([](const ResultColumn&) { return true; });
}

} // namespace

std::shared_ptr<Job> new_job(const Login& login, Oid user) {
    follow_hub_transaction();
    auto job = std::make_shared<Job>();
    job->subtransaction = GetCurrentSubTransactionId();
    job->needs_password = must_use_password(login, user);
    const char* password = login.option("password");
    const bool has_secret = (password != nullptr && *password != '\0') || login.option("scram_client_key") != nullptr;
    if (job->needs_password && !has_secret)
        job->fail(password_error(login, "The user is not a superuser, and the user mapping has no password."));
    if (settings::hops >= max_hops)
        job->fail({ERRCODE_INVALID_RECURSION, "foreign tables form a cycle through server \"" + login.server_name + '"',
                   "The statement has passed through " + std::to_string(max_hops) + " hubs.",
                   "Check that the foreign table's schema_name and table_name do not lead back to itself."});
    return job;
}

Stream* new_stream(const Login& login, const std::shared_ptr<Job>& job, const Vec<ResultColumn>& columns) {
    const auto is_text = [&](size_t index) { return index < job->work->is_text.size() && job->work->is_text[index]; };
    Stream* stream = pg::call(
        [&] { return make<Stream>(nullptr, job.get(), RowDecoder(columns, is_text), &state_of(login.server)); });
    stream->decoder.name_server(pg::call([&] { return pstrdup(login.server_name.c_str()); }),
                                login.kind->may_hold_mistyped_values);
    stream->parts = new std::vector{job};
    stream->callback = {release, stream, nullptr};
    MemoryContextRegisterResetCallback(CurrentMemoryContext, &stream->callback);
    return stream;
}

void let_go(Job& job) noexcept {
    if (job.is_finished())
        return;
    job.connection->abandon(job);
    // When the whole transaction aborts, its callback waits for all connections at once.
    if (IsTransactionState() || GetCurrentTransactionNestLevel() > 1)
        settle_abandoned_jobs();
}

Stream* open(Endpoint endpoint, const Statement& statement) {
    const Vec<Vec<Parameter>> parameter_sets{statement.parameters};
    const Vec<Statement> parts = split_scan(endpoint, statement);
    return pg::entry([&] {
        const auto login = login_for(endpoint);
        Stream* stream = nullptr;
        const auto to_run = parts.empty() ? std::span(&statement, 1) : std::span(parts.begin(), parts.end());
        for (const Statement& part : to_run) {
            const auto job = new_job(*login, endpoint.user);
            job->work = login->kind->driver().prepare(*login, part, parameter_sets, false);
            if (stream == nullptr)
                stream = new_stream(*login, job, part.columns);
            else
                stream->parts->push_back(job);
            if (!part.tables.empty())
                board_rider(endpoint, job);
            if (!job->error)
                submit_read(login, job, part);
        }
        pg::call([&] { stream->tables = statement.tables; });
        if (!statement.picks.empty())
            pg::call([&] { prepare_picks(stream, statement); });
        return stream;
    });
}

// Some engines take a snapshot only when a table is first read.
void take_snapshot(Endpoint endpoint, const Statement& fragment) {
    if (fragment.is_verbatim || fragment.tables.empty() ||
        !pg::entry([&] { return login_for(endpoint)->kind->driver().has_snapshots(); }))
        return;
    const TableUse& use = fragment.tables[0];
    Statement touch{
        .sql = "SELECT 1 FROM ", .columns = {{INT4OID, -1, nullptr}}, .expected_rows = 0, .is_part_of_query = true};
    touch.add_table({.relid = use.relid, .sql = use.sql, .alias = "r1", .is_subquery = use.is_subquery});
    touch.sql.append(" r1 WHERE 1 = 0");
    Vec<Row> none;
    try_fetch_all(endpoint, touch, none);
}

bool next_row(Stream* stream, Datum* values, bool* nulls) {
    if (!stream->job->rows.has_row_at_hand() && !pg::entry([&] { return bring_rows_to_hand(stream); }))
        return false;
    if (stream->picks.empty()) {
        stream->decoder.decode(stream->job->rows.reader(), values, nulls);
        return true;
    }
    stream->decoder.decode(stream->job->rows.reader(), stream->values.begin(), stream->nulls.begin());
    for (const int pick : stream->picks) {
        *values++ = stream->values[pick];
        *nulls++ = stream->nulls[pick];
    }
    return true;
}

bool is_ready(Stream* stream) {
    if (!has_outcome(*stream))
        pg::entry(poll_connections);
    return has_outcome(*stream);
}

int wait_for_any(const Vec<Stream*>& streams) {
    return pg::entry(
        [&] { return static_cast<int>(Awaiting(streams.begin(), streams.end()).wait() - streams.begin()); });
}

bool is_unreachable(Stream* stream) {
    stream->job->has_replica = true;
    pg::entry([&] { await_outcome(stream); });
    return stream->job->found_no_server;
}

bool has_failed(Stream* stream) {
    pg::entry([&] { await_outcome(stream); });
    return stream->job->error && stream->job->traffic.rows == 0;
}

Traffic traffic(const Stream* stream) {
    Traffic sum{};
    for (const auto& part : *stream->parts)
        add_traffic(sum, part->traffic);
    return sum;
}

void close(Stream* stream) {
    release(stream);
}

Vec<Row> fetch_all(Endpoint endpoint, const Statement& statement) {
    Stream* stream = open(endpoint, statement);
    Vec<Row> rows = read_available_rows(stream, statement.columns.size());
    pg::entry([&] { bring_rows_to_hand(stream); }); // raises the failure, if there is one
    close(stream);
    return rows;
}

bool try_fetch_all(Endpoint endpoint, const Statement& statement, Vec<Row>& rows) {
    Stream* stream = open(endpoint, statement);
    rows = read_available_rows(stream, statement.columns.size());
    const bool succeeded = !stream->job->error;
    close(stream);
    return succeeded;
}

} // namespace braid::remote
