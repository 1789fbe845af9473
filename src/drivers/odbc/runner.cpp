#include "drivers/odbc/runner.h"

#include "drivers/odbc/key_ranges.h"

namespace braid::odbc {
namespace {

using namespace std::chrono_literals;
using remote::Step;

constexpr int64 rows_of_a_fetch = 20000;
constexpr size_t most_checks = 1000;
// A probe would double the time of a lookup.
constexpr auto trust_for_lookups = 1s;

} // namespace

void Runner::run(Task& task) {
    link_.serve(&task);
    link_.traffic = {};
    try {
        transaction_.run_steps(task);
        if (task.script != nullptr)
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
    const bool must_probe = is_probe_due(script);
    transaction_.apply_settings(script.settings);
    if (is_impatient)
        link_.command(dialect.impatient);
    const bool asks_first = must_probe || !task.rider_sql.empty();
    if (dialect.is_postgres && (asks_first || script.is_large)) // a probe's locks keep its answer true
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
        run_statements(task, must_probe);
    } catch (const pg::Error& error) {
        task.error = error;
    }
    const std::string& first = script.statements[0];
    if (transaction_.is_open() && dialect.commits_around_ddl &&
        (first.starts_with("CREATE ") || first.starts_with("DROP ")))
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
}

void Runner::run_statements(Task& task, bool must_probe) {
    const Script& script = *task.script;
    const std::string adapted = must_probe ? probed_statement(task) : "";
    const std::string& first = adapted.empty() ? script.statements[0] : adapted;
    if (script.is_large && link_.dialect().is_postgres)
        read_through_cursor(first,
                            script.scan ? std::min(script.scan->rows_at_once, rows_of_a_fetch) : rows_of_a_fetch);
    else if (script.scan && link_.holds_whole_results())
        read_plain_scan(first, task);
    else if (!adapted.empty())
        task.row_counts.push_back(link_.execute(adapted));
    else if (!first.empty())
        for (const std::string& sql : script.statements)
            task.row_counts.push_back(link_.execute(sql));
}

bool Runner::is_probe_due(const Script& script) const {
    if (script.probe.sql.empty())
        return false;
    const auto known = checks_.find(script.probe.sql + script.probe.declared);
    if (known == checks_.end())
        return true;
    if (transaction_.is_open() && known->second.transaction == transaction_.number())
        return false;
    const bool is_costly = script.scan && script.scan->is_lookup && link_.address().library != Library::sqlite;
    return !is_costly || remote::Clock::now() - known->second.time > trust_for_lookups;
}

std::string Runner::probed_statement(Task& task) {
    const Probe& probe = task.script->probe;
    TextRow answer;
    if (!probe.has_row)
        answer = link_.describe(probe.sql, probe.width);
    else if (std::vector<TextRow> rows = link_.ask(probe.sql, probe.width); !rows.empty())
        answer = std::move(rows[0]);
    answer.resize(probe.width);

    const auto known = checks_.extract(probe.sql + probe.declared);
    std::string adapted = known && known.mapped().answer == answer ? "" : task.adapt(answer);
    if (checks_.size() >= most_checks)
        checks_.clear();
    if (adapted.empty())
        checks_[probe.sql + probe.declared] = {answer, remote::Clock::now(),
                                               transaction_.is_open() ? transaction_.number() : -1};
    return adapted;
}

void Runner::read_through_cursor(const std::string& sql, int64 rows) {
    link_.execute("DECLARE braid NO SCROLL CURSOR FOR " + sql);
    while (link_.execute("FETCH " + std::to_string(rows) + " FROM braid") == rows)
        continue;
    link_.command("CLOSE braid");
}

// An estimate may be far too low, so even a result that is expected to be small is asked for under a limit.
void Runner::read_plain_scan(const std::string& sql, Task& task) {
    const PlainScan& scan = *task.script->scan;
    // A table without transactions would show a second connection what the first writes meanwhile.
    const auto has_snapshot = [&] {
        return !transaction_.has_imported_snapshot() ||
               link_.ask("SHOW CREATE TABLE " + sql.substr(scan.table_offset, scan.table_length), 2)
                       .at(0)[1]
                       .find(") ENGINE=InnoDB") != std::string::npos;
    };
    if (transaction_.is_open() && !transaction_.has_one_snapshot()) {
        link_.execute(sql, PG_INT64_MAX, scan.is_lookup);
        return;
    }
    if (task.script->expected_rows <= static_cast<double>(scan.rows_at_once) &&
        link_.execute(sql + " LIMIT " + std::to_string(scan.rows_at_once + 1), scan.rows_at_once, scan.is_lookup) <=
            scan.rows_at_once)
        return;
    open_own_transaction(task);
    if (has_snapshot())
        read_in_key_ranges(link_, sql, scan);
    else
        link_.execute(sql);
}

} // namespace braid::odbc
