#include "sources/odbc/runner.h"

#include "dialects/write_habits.h"
#include "sources/odbc/fetch.h"
#include "sources/odbc/row_locks.h"

namespace braid::odbc {
namespace {

using remote::Step;

constexpr int64 rows_of_a_fetch = 20000;
constexpr size_t most_checks = 1000;

// An estimate may be far too low, so even a result that is expected to be small is asked for under a limit.
std::string limit_clause(const Script& script) {
    return " LIMIT " + std::to_string(script.rows_at_once + 1);
}

std::string limited_for_postgres(const std::string& sql, const Script& script) {
    return "SELECT * FROM (" + sql + "\n) r" + limit_clause(script);
}

} // namespace

void Runner::run(Task& task) {
    link_.serve(&task);
    link_.traffic = {};
    try {
        transaction_.run_steps(task);
        if (task.script != nullptr && !task.error)
            run_script(task);
        else
            link_.flush();
    } catch (const Failure& failure) {
        if (failure.state == "40001")
            throw link_.error_from(failure, "");
        throw remote::link_error(link_.address().server_name, link_.error_from(failure, "").message);
    }
    link_.serve(nullptr);
    task.traffic = link_.traffic;
}

// A failed statement spoils a PostgreSQL transaction, so a read there runs under a savepoint.
void Runner::run_script(Task& task) {
    const Script& script = *task.script;
    const dialects::Dialect& dialect = link_.dialect();
    const bool is_shielded = dialect.is_postgres && transaction_.is_open() && task.scope == remote::Request::shielded;
    const bool is_impatient = task.must_not_wait_for_locks && dialect.impatient != nullptr;
    const Probing probing = probing_for(task);
    transaction_.apply_settings(script.settings);
    if (task.may_pause)
        transaction_.allow_pauses();
    if (is_impatient)
        link_.command(dialect.impatient);
    // The locks of a rider or a probe keep its answer true.
    if (!task.rider_sql.empty() || (dialect.is_postgres && (probing == Probing::first || script.is_large)))
        open_own_transaction(task);
    if (is_shielded)
        transaction_.step({Step::savepoint, "reading"}, task);
    // A syntax error stops all that travels with it. Only here is there still a savepoint to go back to.
    if (!is_shielded || script.is_verbatim ||
        link_.waiting_commands() != "RELEASE SAVEPOINT reading; SAVEPOINT reading")
        link_.flush();
    try {
        if (!task.rider_sql.empty())
            task.take_rider_answer(link_.ask(task.rider_sql, task.rider_width));
        run_statements(task, probing);
    } catch (const pg::Error& error) {
        task.error = error;
    }
    if (transaction_.is_open() && dialect.commits_around_ddl && script.is_ddl)
        transaction_.begin_again(task);
    if (is_shielded)
        transaction_.step({task.error ? Step::rollback_to : Step::release, "reading"}, task);
    if (std::exchange(has_own_transaction_, false))
        transaction_.step({task.error ? Step::rollback : Step::commit}, task);
    if (is_impatient) {
        link_.command(dialect.patient);
        link_.flush();
    }
}

void Runner::open_own_transaction(Task& task) {
    if (transaction_.is_open())
        return;
    transaction_.step({.kind = Step::begin, .isolation = remote::Isolation::repeatable_read}, task);
    has_own_transaction_ = true;
    if (task.may_pause)
        transaction_.allow_pauses();
}

void Runner::run_statements(Task& task, Probing probing) {
    const Script& script = *task.script;
    const bool is_postgres = link_.dialect().is_postgres;
    require_locks(script);
    if (script.returns_written_rows)
        link_.require_version(dialects::write_habits(link_.dialect()).oldest_version_that_returns,
                              "INSERT with RETURNING");
    if (is_postgres && probing == Probing::along) {
        if (try_postgres_lookup(script))
            return;
        open_own_transaction(task);
        probing = Probing::first;
    }
    std::string adapted = probing == Probing::first ? judged(task, probe_answer(script.probe)) : "";
    if (!is_postgres && script.is_lookup && adapted.empty() && try_lookup(task, probing, adapted))
        return;
    const std::string& first = adapted.empty() ? script.statements[0] : adapted;
    if (is_postgres && script.rows_at_once > 0)
        read_from_postgres(first, task);
    else if (!adapted.empty())
        task.row_counts.push_back(link_.execute(adapted));
    else if (!first.empty())
        for (const std::string& sql : script.statements)
            task.row_counts.push_back(link_.execute(sql));
}

// A transaction keeps the tables that it has read from being altered.
void Runner::require_locks(const Script& script) {
    if (lockable_.size() >= most_checks)
        lockable_.clear();
    for (const LockedTable& table : script.locked_tables) {
        int64& checked_in = lockable_[table.schema + '.' + table.name];
        if (checked_in != transaction_.number())
            require_row_locks(link_, table);
        checked_in = transaction_.number();
    }
}

// Only a transaction's locks keep an earlier answer true. A probe of its own would double the time of a lookup.
Runner::Probing Runner::probing_for(const Task& task) const {
    const Script& script = *task.script;
    if (script.probe.sql.empty())
        return Probing::none;
    const auto known = checks_.find(script.probe.sql + script.probe.declared);
    const bool is_known = known != checks_.end();
    if (is_known && transaction_.is_open() && known->second.transaction == transaction_.number())
        return Probing::none;
    if (!script.described_lookup.sql.empty())
        return Probing::along;
    const bool is_alone = !transaction_.is_open() && task.rider_sql.empty();
    return link_.dialect().is_postgres && script.is_lookup && is_known && is_alone ? Probing::along : Probing::first;
}

TextRow Runner::probe_answer(const Probe& probe) {
    if (!probe.has_row)
        return link_.describe(probe.sql, probe.width);
    std::vector<TextRow> rows = link_.ask(probe.sql, probe.width);
    return rows.empty() ? TextRow(probe.width) : std::move(rows[0]);
}

// The statement to run instead, if any.
std::string Runner::judged(Task& task, const TextRow& answer) {
    const std::string key = task.script->probe.sql + task.script->probe.declared;
    const auto known = checks_.extract(key);
    std::string adapted = known && known.mapped().answer == answer ? "" : task.adapt(answer);
    if (checks_.size() >= most_checks)
        checks_.clear();
    if (adapted.empty())
        checks_[key] = {answer, transaction_.is_open() ? transaction_.number() : -1};
    return adapted;
}

// False if the statement must be run after all: as `adapted`, or in a way that does not fill the driver.
bool Runner::try_lookup(Task& task, Probing probing, std::string& adapted) {
    const Script& script = *task.script;
    Lookup lookup = probing == Probing::along ? script.described_lookup : script.lookup;
    Inspection inspection;
    if (probing == Probing::along) {
        inspection = [&](const Handle& result) {
            adapted = judged(task, describe_last_columns(result, script.probe.width));
            return adapted.empty();
        };
    }
    if (!link_.holds_whole_results())
        return link_.try_read(std::move(lookup), PG_INT64_MAX, inspection);
    lookup.sql += limit_clause(script);
    lookup.without_keys += limit_clause(script);
    return link_.try_read(std::move(lookup), script.rows_at_once, inspection);
}

// The probe and the statement share one transaction. A changed type may fail the statement before its probe is seen.
bool Runner::try_postgres_lookup(const Script& script) {
    const std::vector<TextRow> expected{checks_.at(script.probe.sql + script.probe.declared).answer};
    const auto is_unchanged = [&](const Handle& result) {
        return fetch_texts(result, script.probe.width) == expected && result.check(SQLMoreResults(result.get()));
    };
    try {
        const std::string both = script.probe.sql + "; " + limited_for_postgres(script.statements[0], script);
        return link_.try_read({both}, script.rows_at_once, is_unchanged);
    } catch (const pg::Error& error) {
        if (ERRCODE_TO_CATEGORY(error.sqlstate) != ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION)
            throw;
        return false;
    }
}

void Runner::read_from_postgres(const std::string& sql, Task& task) {
    const Script& script = *task.script;
    if (!script.is_large && link_.try_read({limited_for_postgres(sql, script)}, script.rows_at_once, nullptr))
        return;
    const int64 rows = std::min(script.rows_at_once, rows_of_a_fetch);
    open_own_transaction(task);
    link_.execute("DECLARE braid NO SCROLL CURSOR FOR " + sql);
    while (link_.execute("FETCH " + std::to_string(rows) + " FROM braid") == rows)
        continue;
    link_.command("CLOSE braid");
}

} // namespace braid::odbc
