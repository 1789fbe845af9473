#include "sources/duckdb/engine/session.h"

#include "sources/duckdb/engine/checkpoints.h"
#include "sources/duckdb/engine/database.h"
#include "sources/duckdb/engine/files/access.h"
#include "sources/duckdb/engine/functions/held_block.h"
#include "sources/duckdb/engine/functions/input.h"
#include "sources/duckdb/engine/given_rows.h"
#include "sources/duckdb/engine/group_arrays.h"
#include "sources/duckdb/engine/kept_plans.h"
#include "sources/duckdb/engine/limits.h"
#include "sources/duckdb/engine/log.h"
#include "sources/duckdb/engine/lost_failures.h"
#include "sources/duckdb/engine/outbox.h"
#include "sources/duckdb/engine/results.h"
#include "sources/duckdb/engine/transaction.h"

namespace braid::duckdb::engine {
namespace {

using protocol::Kind;

constexpr std::chrono::minutes idle_time_for_plans{5};

// An eighth of the engine's memory.
uint64_t room_for_given_rows() {
    constexpr uint64_t kilobyte = 1024;
    return current_limits().memory_kb * kilobyte / 8;
}

Failure untidy_too_late() {
    return {"40001", "a CSV file turned out to have untidy lines while it was read",
            "The engine has now made a tidy copy of it.", "Run the transaction again."};
}

class Session {
public:
    explicit Session(Descriptor socket) : peer_(std::move(socket)) {}

    [[noreturn]] void serve() {
        peer_.send(protocol::message(Kind::ready, protocol::Ready{protocol::version, getpid()}));
        while (true) {
            if (!plans_.empty() && !peer_.speaks_within(idle_time_for_plans))
                plans_.clear();
            protocol::Request request = peer_.next_request();
            checkpoint_.before_request(transaction_);
            answer(std::move(request));
            checkpoint_.after_request(transaction_);
        }
    }

private:
    void answer(protocol::Request request) {
        std::string ending;
        try {
            ending = protocol::message(Kind::done, run(request));
        } catch (const PeerGone&) {
            throw;
        } catch (...) {
            const Failure failure = files_.explained(current_failure());
            if (is_damage(failure))
                discard_storage(failure.detail);
            peer_.send(protocol::message(Kind::failure, failure));
            if (is_damage(failure))
                _exit(0);
            outbox_.discard();
            given_ = {};
            return transaction_.after_failure();
        }
        outbox_.finish(ending);
        transaction_.after_read(); // the backend need not wait for this
    }

    protocol::Done run(protocol::Request& request) {
        const DiskUse disk_use;
        const HeldBlock::Use block_use;
        is_for_lake_ = request.is_for_lake;
        for (const protocol::Step step : request.steps)
            take(step);
        protocol::Done done;
        if (request.statements.empty())
            return done;
        apply_limits(request.limits);
        const Peer::Watch watch(peer_, [this] {
            connection_.interrupt();
            files_.interrupt();
        });
        bool is_answered = false;
        for (protocol::Statement& statement : request.statements)
            if (!std::exchange(is_answered, false))
                is_answered = run_until_files_are_tidy(statement, watch, done);
        return done;
    }

    void take(protocol::Step step) {
        transaction_.take(step);
        std::optional<Peer::Watch> watch;
        if (step == protocol::Step::commit && files_.has_new_rows())
            watch.emplace(peer_, [this] { files_.interrupt(); });
        files_.take(step);
    }

    bool run_until_files_are_tidy(protocol::Statement& statement, const Peer::Watch& watch, protocol::Done& done) {
        const std::string marked_sql = statement.files.tables.empty() ? "" : statement.sql;
        while (true) {
            try {
                return run_once(statement, watch, done);
            } catch (const Failure& failure) {
                if (!files_.try_to_tidy_up(failure))
                    throw;
            }
            const bool has_failed_in_transaction = statement.files.task == protocol::FileTask::read;
            if (!given_.are_remembered() || (has_failed_in_transaction && !transaction_.can_start_again()))
                throw untidy_too_late();
            given_.start_again();
            transaction_.after_failure();
            statement.sql = marked_sql;
        }
    }

    // True if a narrow statement has answered, so that the next one is not needed.
    bool run_once(protocol::Statement& statement, const Peer::Watch& watch, protocol::Done& done) {
        bool is_answered = false;
        files_.before_statement(statement);
        if (files_.may_turn_out_untidy())
            given_.remember_up_to(room_for_given_rows());
        current_inputs = &statement.inputs;
        if (statement.files.task == protocol::FileTask::add_rows)
            done.row_counts.push_back(files_.add_rows(statement));
        else if (statement.writes)
            done.row_counts.push_back(write(statement));
        else if (statement.is_narrow)
            is_answered = try_narrow(statement, watch);
        else
            read(statement, watch);
        files_.after_statement();
        if (given_.are_some_awaited() && !watch.is_stopped())
            throw untidy_too_late();
        given_ = {};
        return is_answered;
    }

    int64_t write(const protocol::Statement& statement) {
        try {
            Result result = transaction_.write(statement.sql);
            return static_cast<int64_t>(api::rows_changed(result.get()));
        } catch (const Failure& failure) {
            OwedCheckpoint::note_failure(statement.sql, failure);
            throw;
        }
    }

    bool try_narrow(const protocol::Statement& statement, const Peer::Watch& watch) {
        if (!transaction_.can_start_again())
            return false;
        try {
            read(statement, watch);
            return true;
        } catch (const Failure& failure) {
            if (failure.sqlstate != "22003" || !given_.empty())
                throw;
        }
        transaction_.after_failure();
        return false;
    }

    void read(const protocol::Statement& statement, const Peer::Watch& watch) {
        try {
            return stream(statement, watch);
        } catch (const Failure& failure) {
            if (!is_interrupt(failure) || watch.is_stopped())
                throw;
        }
        transaction_.after_failure();
        transaction_.before_read();
        throw_lost_failure(connection_, statement.sql);
    }

    void stream(const protocol::Statement& statement, const Peer::Watch& watch) {
        transaction_.before_read();
        const std::optional<uint64_t> version = transaction_.version();
        std::optional<Plan> plan = version ? plans_.take(statement.sql, *version) : std::nullopt;
        has_bound_passing_rows = false;
        if (!plan) {
            group_arrays_.size_for(statement.sql);
            plan = connection_.prepare(statement.sql);
        }
        const bool may_be_kept = version && !has_bound_passing_rows;
        const auto started = std::chrono::steady_clock::now();
        const bool has_ended = send_rows(*plan, statement, watch);
        if (may_be_kept && has_ended)
            plans_.keep(statement.sql, *version, std::move(*plan), std::chrono::steady_clock::now() - started);
    }

    // False if the backend has stopped it.
    bool send_rows(const Plan& plan, const protocol::Statement& statement, const Peer::Watch& watch) {
        Result result = plan.stream();
        try {
            ResultWriter writer(result, statement.result);
            while (!watch.is_stopped()) {
                const api::OwnedChunk chunk = result.next_chunk();
                if (!is_for_lake_) // files are no part of DuckDB's snapshot
                    transaction_.note_answer();
                if (chunk == nullptr)
                    return true;
                give(writer.columns_of(chunk.get()), api::data_chunk_get_size(chunk.get()));
            }
        } catch (...) {
            end_stream();
            throw;
        }
        end_stream();
        return false;
    }

    // A new run's rows may follow those of an earlier one only once it has yielded all of those too.
    void give(std::vector<remote::ColumnValues> columns, uint32_t row_count) {
        const uint32_t new_rows = given_.keep_new(columns, row_count);
        if (given_.are_some_awaited())
            outbox_.hold_back(columns, new_rows);
        else
            outbox_.send(columns, new_rows);
    }

    // Its tasks would go on, hold memory and read the request's inputs. An interrupt ends them, and spoils no
    // transaction as long as this thread fetches no more.
    void end_stream() {
        connection_.interrupt();
        try {
            connection_.run("SELECT 1");
        } catch (const Failure&) {
            // The stream's own failure tells more.
        }
    }

    Peer peer_;
    Connection connection_ = connect_to_database();
    Transaction transaction_{connection_};
    OwedCheckpoint checkpoint_;
    KeptPlans plans_;
    GroupArrays group_arrays_{connection_};
    files::Access files_;
    Outbox outbox_{peer_};
    GivenRows given_; // by the current statement
    bool is_for_lake_ = false;
};

} // namespace

void serve(Descriptor socket) noexcept {
    try {
        Session(std::move(socket)).serve();
    } catch (const PeerGone&) {
        return;
    } catch (...) {
        const Failure failure = current_failure();
        log(failure.message + " " + failure.detail);
        if (is_fatal(failure))
            _exit(0); // the next statement starts a new engine
    }
}

} // namespace braid::duckdb::engine
