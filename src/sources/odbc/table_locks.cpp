#include "sources/odbc/table_locks.h"

#include "sources/postgres/transactions.h"

namespace braid::odbc {
namespace {

constexpr std::string_view division_by_zero = "22012";

bool has_cut_wait_short(const std::string& state) {
    return state == "55P03" || state == "57014" || state.starts_with("40");
}

} // namespace

// Returns the SQLSTATE of a failure, after which the transaction is still usable.
std::string TableLocks::attempt(const std::string& sql, Task& task) {
    if (task.error || task.is_cancelled)
        return "";
    link_.command("SAVEPOINT locking");
    if (task.must_not_wait_for_locks)
        link_.command("SET LOCAL lock_timeout = '1s'; " + sql + "; SET LOCAL lock_timeout TO DEFAULT");
    else
        link_.command(sql);
    link_.command("RELEASE locking");
    try {
        link_.flush();
        return "";
    } catch (const Failure& failure) {
        if (failure.is_link_lost())
            throw;
        if (has_cut_wait_short(failure.state))
            task.error = link_.error_from(failure, sql);
        link_.command("ROLLBACK TO locking; RELEASE locking");
        link_.flush();
        return failure.state;
    }
}

// False if the source refuses.
bool TableLocks::lock_by_name(const std::string& names, Task& task) {
    const std::string state = attempt("LOCK TABLE " + names + " IN ACCESS SHARE MODE", task);
    return state.empty() || task.error;
}

bool TableLocks::take(const remote::Step& step, Task& task, bool is_snapshot_new) {
    const std::vector<std::string>& tables = step.tables;
    const auto must_be_read = [&](const std::string& table) {
        return step.queries.contains(table) || unlockable_.contains(table);
    };
    std::string names;
    for (const std::string& table : tables)
        if (!must_be_read(table))
            names += (names.empty() ? "" : ", ") + table;
    if (!names.empty() && !lock_by_name(names, task))
        for (const std::string& table : tables)
            if (!must_be_read(table) && !lock_by_name(table, task))
                unlockable_.insert(table);

    // If a read is refused too, the statement itself will say why.
    bool has_read = false;
    for (const std::string& table : tables) {
        if (!must_be_read(table))
            continue;
        attempt("SELECT FROM " + table + " t LIMIT 0", task);
        has_read = true;
    }
    return !has_read || !is_snapshot_new || attempt(libpq::check_storage_sql, task) != division_by_zero;
}

} // namespace braid::odbc
