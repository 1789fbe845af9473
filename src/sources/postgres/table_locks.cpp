#include "sources/postgres/table_locks.h"

#include <algorithm>

#include "sources/postgres/transactions.h"

namespace braid::libpq {
namespace {

bool has_cut_wait_short(const pg::Error& error) {
    return error.sqlstate == ERRCODE_LOCK_NOT_AVAILABLE || error.sqlstate == ERRCODE_QUERY_CANCELED ||
           ERRCODE_TO_CATEGORY(error.sqlstate) == ERRCODE_TRANSACTION_ROLLBACK;
}

} // namespace

std::chrono::milliseconds lock_timeout_of(const remote::Request& request) {
    const auto* work = static_cast<const Work*>(request.work.get());
    if (work == nullptr)
        return {};
    const auto found = std::ranges::find(*work->settings, "lock_timeout", &Settings::value_type::first);
    return std::chrono::milliseconds(found == work->settings->end() ? 0 : std::stoi(found->second));
}

std::chrono::milliseconds lock_patience(const remote::Request& request) {
    const auto timeout = lock_timeout_of(request);
    if (!request.must_not_wait_for_locks)
        return timeout;
    return timeout.count() > 0 ? std::min(timeout, patience_beside_others) : patience_beside_others;
}

Handler TableLocks::on_failure(std::function<void()> give_up) {
    return [this, step = sent_step_, give_up = std::move(give_up)](const PGresult* result) {
        if (!is_error(result))
            return;
        stopped_step_ = step;
        error_ = error_of(result, source_.connection.server_name());
        outcome_ = has_cut_wait_short(*error_) ? Outcome::failed : Outcome::try_again;
        if (outcome_ == Outcome::try_again)
            give_up();
    };
}

void TableLocks::send(size_t step, bool is_snapshot_new) {
    sent_step_ = step;
    const std::vector<std::string>& tables = request_.steps[step].tables;
    std::vector<std::string> by_name, by_reading;
    for (const std::string& table : tables) {
        if (source_.locked_tables.contains(table) || unreadable_.contains(table))
            continue;
        if (is_query(table) || source_.unlockable_tables.contains(table))
            by_reading.push_back(table);
        else
            by_name.push_back(table);
    }
    if (by_name.empty() && by_reading.empty())
        return;

    Pipeline& pipeline = source_.pipeline;
    const auto patience = lock_patience(request_);
    pipeline.run_vital("SAVEPOINT braid_lock");
    if (patience.count() > 0)
        pipeline.run_vital("SET LOCAL lock_timeout = " + std::to_string(patience.count()));
    for (const std::string& table : by_name)
        pipeline.run({"LOCK TABLE " + table + " IN ACCESS SHARE MODE",
                      on_failure([this, table] { source_.unlockable_tables.insert(table); })});
    send_reads(by_reading, is_snapshot_new);
    if (patience.count() > 0)
        pipeline.run_vital("SET LOCAL lock_timeout TO DEFAULT");
    const auto note_locks = [this, tables](const PGresult* result) {
        if (is_error(result))
            throw error_of(result, source_.connection.server_name());
        source_.locked_tables.insert(tables.begin(), tables.end());
    };
    pipeline.run({"RELEASE braid_lock", note_locks, Keep::always});
}

void TableLocks::send_reads(const std::vector<std::string>& tables, bool is_snapshot_new) {
    if (std::ranges::any_of(tables, [this](const std::string& table) { return is_query(table); })) {
        source_.has_plain_search_path = false;
        source_.pipeline.run_vital("SELECT " + set_locally("search_path", source_.users_search_path));
    }
    for (const std::string& table : tables)
        source_.pipeline.run(
            {"SELECT FROM " + table + " t LIMIT 0", on_failure([this, table] { unreadable_.insert(table); })});
    if (tables.empty() || !is_snapshot_new || !can_check_storage_)
        return;
    const auto note_new_storage = [this] {
        if (error_->sqlstate != ERRCODE_DIVISION_BY_ZERO) {
            can_check_storage_ = false;
            return;
        }
        outcome_ = ++new_beginnings_ <= most_new_beginnings ? Outcome::try_again : Outcome::failed;
        error_ = reloaded_error(source_.connection.server_name());
    };
    source_.pipeline.run({check_storage_sql, on_failure(note_new_storage), Keep::always});
}

void TableLocks::undo() {
    outcome_ = Outcome::held;
    source_.pipeline.run_vital("ROLLBACK TO braid_lock", Keep::never);
    source_.pipeline.run_vital("RELEASE braid_lock");
}

} // namespace braid::libpq
