#include "sources/duckdb/engine/transaction.h"

#include <atomic>

namespace braid::duckdb::engine {
namespace {

std::atomic<uint64_t> changes_begun = 0, changes_ended = 0;

std::optional<uint64_t> current_version() {
    const uint64_t ended = changes_ended;
    return changes_begun == ended ? std::optional(ended) : std::nullopt;
}

Failure spoiled() {
    return {"40001", "the engine's transaction was rolled back after an error", "", "Run the whole transaction again."};
}

} // namespace

Changing::Changing() {
    ++changes_begun;
}

Changing::~Changing() {
    ++changes_ended;
}

Transaction::Commands::Commands(Connection& connection)
    : begin(connection.prepare("BEGIN")), commit(connection.prepare("COMMIT")),
      rollback(connection.prepare("ROLLBACK")) {}

Transaction::Transaction(Connection& connection) : connection_(connection), commands_(connection) {}

void Transaction::take(protocol::Step step) {
    if (step == protocol::Step::begin)
        return begin();
    if (step != protocol::Step::commit && step != protocol::Step::rollback)
        return;
    if (step == protocol::Step::commit)
        allow_for_interrupts();
    const bool loses_writes = step == protocol::Step::commit && is_spoiled_ && has_written_;
    end(step == protocol::Step::commit && !is_spoiled_ ? commands_.commit : commands_.rollback);
    if (loses_writes)
        throw spoiled();
}

// The database is set up so that BEGIN itself takes the snapshot.
void Transaction::begin() {
    const std::optional<uint64_t> before = current_version();
    connection_.run_without_interrupts(commands_.begin);
    is_open_ = true;
    version_ = current_version() == before ? before : std::nullopt;
}

void Transaction::end(const Plan& command) {
    end_twin();
    std::optional<Changing> changing;
    if (std::exchange(has_written_, false))
        changing.emplace();
    is_spoiled_ = false;
    is_for_one_read_ = false;
    has_answered_ = false;
    if (std::exchange(is_open_, false))
        connection_.run_without_interrupts(command);
}

void Transaction::begin_twin() {
    if (!version_ || current_version() != version_)
        return;
    if (twin_ == nullptr)
        twin_ = std::make_unique<Twin>();
    twin_->commands.begin.run();
    is_twin_open_ = true;
    if (current_version() != version_)
        end_twin();
}

void Transaction::end_twin() {
    if (std::exchange(is_twin_open_, false))
        twin_->commands.rollback.run();
}

void Transaction::go_on_in_twin() {
    connection_.swap(twin_->connection);
    std::swap(commands_, twin_->commands);
    version_.reset(); // the kept plans belong to the other connection
    end_twin();
}

void Transaction::note_answer() {
    const bool is_first = is_open_ && !std::exchange(has_answered_, true);
    if (is_first && !is_for_one_read_)
        begin_twin();
}

// Before its first answer, nobody has seen any rows.
bool Transaction::can_start_again() const {
    if (!is_open_ || is_for_one_read_)
        return true;
    return !has_written_ && (!has_answered_ || is_twin_open_);
}

// An error in parsing or binding does no harm.
void Transaction::see_if_spoiled() {
    try {
        connection_.run("SELECT 1");
    } catch (const Failure& failure) {
        if (is_fatal(failure))
            throw;
        is_spoiled_ = is_open_;
    }
}

// One may have spoiled the transaction although its request has ended well.
void Transaction::allow_for_interrupts() {
    if (connection_.was_interrupted() && is_open_)
        see_if_spoiled();
}

// While nothing has changed, a new transaction sees the same rows, and the twin is kept for a later failure.
void Transaction::recover() {
    allow_for_interrupts();
    if (!is_spoiled_)
        return;
    if (!can_start_again())
        throw spoiled();
    const std::optional<uint64_t> seen = version_;
    connection_.run_without_interrupts(commands_.rollback);
    begin();
    if (has_answered_ && version_ != seen)
        go_on_in_twin();
    is_spoiled_ = false;
}

void Transaction::before_read() {
    after_read();
    recover();
    if (is_open_)
        return;
    begin();
    is_for_one_read_ = true;
}

void Transaction::after_read() {
    if (is_for_one_read_)
        end(commands_.rollback);
}

Result Transaction::write(const std::string& sql) {
    after_read();
    recover();
    end_twin();
    std::optional<Changing> changing;
    if (!is_open_)
        changing.emplace();
    has_written_ = is_open_;
    version_.reset();
    return connection_.run(sql);
}

void Transaction::after_failure() {
    after_read();
    see_if_spoiled();
}

} // namespace braid::duckdb::engine
