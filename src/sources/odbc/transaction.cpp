// MariaDB cannot export a snapshot, but two connections can prove that theirs are equal. The first reads the number
// that the next commit will get, sees that no other statement is running, and takes its snapshot. The second takes
// its own, and reads the number again. A commit that began before the first reading had ended before either snapshot,
// and a later one would have changed the number. On a source that is at work the proof fails, and one connection
// serves.

#include "sources/odbc/transaction.h"

#include <algorithm>

#include "sources/odbc/sql_text.h"
#include "sources/postgres/transactions.h"

namespace braid::odbc {

using remote::Isolation;
using remote::Step;

namespace {

// The second exists from version 17.
constexpr Text lift_postgres_timeouts = "SELECT set_config(name, '0', true) FROM "
                                        "unnest('{idle_in_transaction_session_timeout,transaction_timeout}'::text[]) "
                                        "name WHERE current_setting(name, true) <> '0'";

constexpr Text longest_timeout_s = "31536000";

std::string set_idle_timeouts(const dialects::Dialect& dialect, const std::string& value) {
    std::string sql;
    for (const Text name : dialect.idle_timeouts)
        sql.append(sql.empty() ? "SET " : ", ").append(name).append(" = ").append(value);
    return sql;
}

const char* name_of(Isolation isolation) {
    return isolation == Isolation::read_committed    ? "READ COMMITTED"
           : isolation == Isolation::repeatable_read ? "REPEATABLE READ"
                                                     : "SERIALIZABLE";
}

} // namespace

void Transaction::run_steps(Task& task) {
    const dialects::Dialect& dialect = link_.dialect();
    if (!is_open() && dialect.read_only != nullptr &&
        std::exchange(is_read_only_, task.is_read_only) != task.is_read_only) {
        link_.command(is_read_only_ ? dialect.read_only : dialect.read_write);
        link_.flush();
    }
    const bool exports = std::ranges::count(task.steps, Step::export_snapshot, &Step::kind) > 0;
    std::string mark =
        exports && task.script != nullptr && task.script->reads_large_tables ? mark_of_idle_source() : "";
    for (const Step& next : task.steps)
        step(next, task);
    if (must_restore_timeouts_ && !is_open()) {
        must_restore_timeouts_ = false;
        link_.command(set_idle_timeouts(dialect, "DEFAULT"));
    }
    if (!mark.empty())
        task.take_snapshot(std::move(mark));
}

std::string Transaction::mark_of_idle_source() {
    const dialects::Dialect& dialect = link_.dialect();
    const std::string mark = dialect.commit_mark != nullptr ? link_.value_of(dialect.commit_mark) : "";
    return !mark.empty() && link_.value_of(dialect.is_idle) == "1" ? mark : "";
}

void Transaction::import_snapshot(const std::string& name, Task& task) {
    if (link_.dialect().is_postgres)
        link_.command("SET TRANSACTION SNAPSHOT '" + name + "'");
    else if (link_.value_of(link_.dialect().commit_mark) != name)
        task.error = pg::Error(ERRCODE_T_R_SERIALIZATION_FAILURE, "source has changed since the snapshot was taken");
}

// Only a transaction that has done nothing yet can begin again.
void Transaction::lock_tables(const Step& step, Task& task) {
    const Step beginning = open_steps_.front();
    const bool is_snapshot_new = std::ranges::count(task.steps, Step::begin, &Step::kind) > 0 &&
                                 beginning.isolation != Isolation::read_committed;
    for (int attempt = 0; attempt <= libpq::most_new_beginnings; ++attempt) {
        if (locks_.take(step, task, is_snapshot_new))
            return;
        end(false);
        begin(beginning);
    }
    task.error = libpq::reloaded_error(link_.address().server_name);
}

void Transaction::allow_pauses() {
    if (!is_open() || may_pause_in_ == number_)
        return;
    may_pause_in_ = number_;
    if (link_.dialect().is_postgres) {
        link_.command(lift_postgres_timeouts);
        link_.flush();
    } else if (!link_.dialect().idle_timeouts.empty() && !must_restore_timeouts_) {
        link_.command(set_idle_timeouts(link_.dialect(), longest_timeout_s));
        must_restore_timeouts_ = true;
    }
}

void Transaction::begin(const Step& step) {
    const dialects::Dialect& dialect = link_.dialect();
    link_.is_in_transaction = true;
    open_steps_ = {step};
    ++number_;
    if (dialect.isolation != nullptr && step.isolation != Isolation::repeatable_read)
        link_.command(with_argument(dialect.isolation, name_of(step.isolation)));
    if (dialect.begin != nullptr)
        link_.command(with_argument(dialect.begin, name_of(step.isolation)));
    else
        link_.begin_manual_transaction();
}

void Transaction::commit(Task& task) {
    link_.flush();
    try {
        end(true);
    } catch (const Failure& failure) {
        if (failure.is_link_lost())
            throw;
        task.error = link_.error_from(failure, "COMMIT");
        end(false); // a deferred constraint leaves SQLite's transaction open
    }
}

void Transaction::end(bool commits) {
    link_.is_in_transaction = false;
    if (!commits)
        settings_.clear(); // PostgreSQL takes them back
    if (link_.dialect().begin == nullptr)
        return link_.end_manual_transaction(commits);
    link_.command(commits ? "COMMIT" : "ROLLBACK");
    link_.flush();
}

void Transaction::step(const Step& step, Task& task) {
    const dialects::Dialect& dialect = link_.dialect();
    const auto if_able = [&](Text form) {
        if (form != nullptr)
            link_.command(with_argument(form, step.name));
    };
    switch (step.kind) {
    case Step::begin:
        return begin(step);
    case Step::commit:
        return commit(task);
    case Step::rollback:
        link_.take_waiting_commands();
        return end(false);
    case Step::savepoint:
        open_steps_.push_back(step);
        return if_able(dialect.savepoint);
    case Step::rollback_to:
        settings_.clear();
        ++number_;
        if_able(dialect.rollback_to);
        link_.flush();
        [[fallthrough]];
    case Step::release:
        std::erase_if(open_steps_, [&](const Step& open) { return open.name == step.name; });
        return if_able(dialect.release);
    case Step::export_snapshot:
        if (dialect.is_postgres)
            task.take_snapshot(link_.value_of("SELECT pg_catalog.pg_export_snapshot()"));
        return;
    case Step::lock_tables:
        if (dialect.is_postgres)
            lock_tables(step, task);
        return;
    case Step::import_snapshot:
        return import_snapshot(step.name, task);
    default:
        throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED, "cannot prepare a transaction through ODBC");
    }
}

void Transaction::apply_settings(const std::string& settings) {
    if (!settings.empty() && std::exchange(settings_, settings) != settings)
        link_.command(settings);
}

void Transaction::begin_again(Task& task) {
    for (const Step& open : std::exchange(open_steps_, {}))
        step(open, task);
}

} // namespace braid::odbc
