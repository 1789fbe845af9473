#include "sources/odbc/work.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "catalog/system_scan.h"
#include "dialects/write_habits.h"
#include "pg/abbreviations.h"
#include "pg/settings.h"
#include "pg/typmods.h"
#include "sources/odbc/address.h"
#include "sources/odbc/driver.h"
#include "sources/odbc/sql_text.h"
#include "sources/postgres/value_settings.h"

extern "C" {
#include <catalog/pg_class.h>
#include <foreign/foreign.h>
#include <mb/pg_wchar.h>
#include <utils/guc.h>
#include <utils/syscache.h>
}

namespace braid::odbc {
namespace {

using dialects::Family;

// Below this a result takes some tens of megabytes at most, and a cursor would cost the source its parallel plan.
constexpr double rows_of_a_large_result = 200'000;
// Reading one takes about ten times as long as finding out whether a second connection may help.
constexpr double rows_of_a_large_table = 50'000;

// PostgreSQL has infinite dates and numbers, which only its own input functions read.
Form form_of(Oid type, bool is_postgres) {
    switch (dialects::family_of(type)) {
    case Family::boolean:
        return Form::boolean;
    case Family::integer:
        return type == INT2OID ? Form::int2 : type == INT4OID ? Form::int4 : type == INT8OID ? Form::int8 : Form::text;
    case Family::text:
    case Family::padded:
        return Form::string;
    default:
        break;
    }
    constexpr std::pair<Oid, Form> forms[] = {{FLOAT4OID, Form::float4},       {FLOAT8OID, Form::float8},
                                              {NUMERICOID, Form::numeric},     {DATEOID, Form::date},
                                              {TIMESTAMPOID, Form::timestamp}, {TIMESTAMPTZOID, Form::instant},
                                              {BYTEAOID, Form::bytes}};
    for (const auto& [known, form] : forms)
        if (known == type && !is_postgres)
            return form;
    return Form::text;
}

size_t most_bytes_of(const remote::ResultColumn& column, Form form) {
    constexpr size_t of_a_number = 96, of_a_character = 4;
    if (form == Form::string) {
        const int length = pg::declared_length(column.typmod);
        return length < 0 ? 0 : length * of_a_character + of_a_number;
    }
    return form == Form::text || form == Form::bytes ? 0 : of_a_number;
}

// psqlODBC rewrites the values of most types, and loses infinity, eras and zones, but it leaves text alone.
remote::Expansion with_text_results(remote::Expansion statement, const Vec<remote::ResultColumn>& columns) {
    Vec<Text> names;
    Vec<Text> outputs;
    bool is_changed = false;
    for (const remote::ResultColumn& column : columns) {
        const Family family = dialects::family_of(column.type);
        const bool is_moment = family == Family::date || family == Family::timestamp || family == Family::instant;
        const bool is_intact = family == Family::integer || family == Family::text || family == Family::padded;
        names.push(psprintf("c%d", names.size() + 1));
        outputs.push(is_intact                                 ? names.back()
                     : is_moment && DateStyle != USE_ISO_DATES ? concat("to_json(", names.back(), ") #>> '{}'")
                                                               : concat(names.back(), "::text"));
        is_changed |= !is_intact;
    }
    if (!is_changed)
        return statement;
    const Text head = concat("WITH r (", join_text(names, ", "), ") AS (");
    return {remote::joined(head, statement.sql, "\n) SELECT ", join_text(outputs, ", "), " FROM r"), statement.tables};
}

Text hub_settings(const remote::Statement& statement, const Vec<Vec<remote::Parameter>>& parameter_sets) {
    Vec<pg::Setting> all;
    all.push({"braid.hops", psprintf("%d", settings::hops + 1)});
    for (const Text name : {"TimeZone", "DateStyle", "IntervalStyle", "bytea_output", "quote_all_identifiers"})
        all.push({name, pstrdup(GetConfigOption(name, false, false))});
    if (const Text abbreviations = pg::abbreviations_to_follow())
        all.push({"timezone_abbreviations", abbreviations});
    all.append(libpq::settings_for_values(statement, parameter_sets, [](Oid) { return true; }));
    const auto command = [](const pg::Setting& one) {
        return concat("SET ", one.name, " = ", quote_literal_cstr(one.value));
    };
    return join_text(all.map(command), "; ");
}

// By the hub's statistics. Without any, a table may be of any size, and its rows of any width.
struct TableSize {
    double rows;
    double row_bytes;
};

TableSize size_of(Oid relid) {
    constexpr double unknown_row_bytes = 1000;
    HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
    if (!HeapTupleIsValid(tuple))
        elog(ERROR, "cache lookup failed for relation %u", relid);
    const auto& table = catalog::form_of<FormData_pg_class>(tuple);
    const TableSize size = table.reltuples > 0
                               ? TableSize{table.reltuples, 1.0 * table.relpages * BLCKSZ / table.reltuples}
                               : TableSize{HUGE_VAL, unknown_row_bytes};
    ReleaseSysCache(tuple);
    return size;
}

double rows_at_once(const remote::TableUse& use, const Script& script) {
    constexpr double bytes_at_once = 16 << 20, driver_bytes_of_a_row = 50;
    double declared_bytes = 0;
    for (const Column& column : script.columns)
        declared_bytes += column.most_bytes != 0 ? static_cast<double>(column.most_bytes) : HUGE_VAL;
    const double row_bytes = std::min(declared_bytes, pg::call([&] { return size_of(use.relid).row_bytes; }));
    return 1 + bytes_at_once / (row_bytes + driver_bytes_of_a_row);
}

// Empty unless the part is a key, and a whole number that a driver can bind.
std::optional<int64> number_of(const remote::Part& part) {
    if (part.kind != remote::Part::Kind::key)
        return std::nullopt;
    const std::string_view value = part.value;
    int64 number = 0;
    const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
    return error == std::errc() && end == value.end() ? std::optional(number) : std::nullopt;
}

// `more_outputs` go after the statement's own.
Lookup lookup_of(const remote::Sql& sql, const std::string& more_outputs) {
    Lookup lookup;
    for (const remote::Part& part : sql.parts) {
        const std::string text = part.kind == remote::Part::Kind::from ? more_outputs + part.text : part.text;
        const std::optional<int64> key = number_of(part);
        lookup.sql += text;
        lookup.without_keys += key ? "?" : text;
        if (key)
            lookup.keys.push_back(*key);
    }
    return {in_utf8(lookup.sql.c_str()), in_utf8(lookup.without_keys.c_str()), lookup.keys};
}

void note_lookup(Script& script, const remote::Sql& sql) {
    script.is_lookup = true;
    script.lookup = lookup_of(sql, "");
    if (!script.probe.columns.empty() && sql.count(remote::Part::Kind::from) > 0)
        script.described_lookup = lookup_of(sql, ", " + script.probe.columns);
}

// Without a lock, the hub would overwrite what another session has changed since it read the row.
void note_locks(Script& script, const remote::Statement& statement) {
    const dialects::Dialect& dialect = *script.dialect;
    const bool has_locks =
        dialect.is_postgres || dialect.lock != nullptr || dialects::write_habits(dialect).locks_whole_database;
    for (const remote::TableUse& use : statement.tables) {
        const catalog::RemoteTable* table = pg::call([&] { return catalog::remote_table(use.relid); });
        const std::string label = pg::call([&] { return get_rel_name(use.relid); });
        const bool takes_hint = dialect.lock_hints[0] != nullptr && !use.is_subquery; // only a named table does
        if (!has_locks && !takes_hint)
            throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED, "cannot lock rows of foreign table \"" + label + '"',
                            std::string("The dialect \"") + dialect.name + "\" has no clause that locks rows.",
                            "Leave out FOR UPDATE, or write an UPDATE or DELETE that the source can run whole.");
        if (is_mysql_family(dialect) && table->query == nullptr)
            script.locked_tables.push_back(
                {table->schema_name != nullptr ? in_utf8(table->schema_name) : "", in_utf8(table->table_name), label});
    }
}

// MariaDB's driver judges by the first word whether rows will come, and crashes if they come unexpectedly.
void require_statement_with_rows(std::string_view sql) {
    const std::string word = first_word(sql);
    for (const Text known : {"SELECT", "WITH", "CALL", "SHOW", "EXECUTE", "EXPLAIN", "DESCRIBE", "DESC"})
        if (pg_strcasecmp(known, word.c_str()) == 0)
            return;
    throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED,
                    "cannot read rows from this kind of statement through MariaDB's driver", "",
                    "Begin the table's query with SELECT, WITH, CALL, SHOW or EXECUTE.");
}

TextRow catalog_arguments(const remote::Statement& statement) {
    const auto is_called = [&](Text function) { return same_text(statement.sql.parts[0].text, function); };
    if (statement.sql.parts.size() != 1 ||
        std::ranges::none_of(std::array{list_tables, list_columns, list_primary_key, list_indexes}, is_called))
        return {};
    TextRow names;
    for (const remote::Parameter& name : statement.parameters)
        names.push_back(name.is_null ? "" : in_utf8(pg::call([&] { return TextDatumGetCString(name.value); })));
    return names;
}

Text server_of(const remote::Statement& statement) {
    if (statement.tables.empty())
        return "";
    return GetForeignServer(catalog::remote_table(statement.tables[0].relid)->server)->servername;
}

Column column_for(const remote::ResultColumn& column, bool is_postgres) {
    const Form form = pg::call([&] { return form_of(column.type, is_postgres); });
    return {form, most_bytes_of(column, form), pg::call([&] { return format_type_be(column.type); }),
            column.name != nullptr ? column.name : "a column of a remote result"};
}

// Sets what the thread needs to keep the driver's memory bounded, and to call on a second connection.
void note_size(Script& script, const remote::Statement& statement, const remote::Expansion& expanded) {
    const bool is_scan = statement.is_plain_scan && expanded.tables.size() == 1;
    const double most_rows = is_scan ? rows_at_once(expanded.tables[0], script) : rows_of_a_large_result;
    if (!expanded.tables.empty())
        script.rows_at_once = static_cast<int64>(most_rows);
    script.is_large = statement.expected_rows > std::min(most_rows, rows_of_a_large_result);
    if (is_scan && statement.tests_equality && !script.is_large)
        note_lookup(script, expanded.sql);
    script.reads_large_tables = pg::call([&] {
        return statement.tables.any([](const auto& use) { return size_of(use.relid).rows >= rows_of_a_large_table; });
    });
}

} // namespace

std::string in_utf8(Text sql) {
    return pg::call([&] { return pg_server_to_any(sql, static_cast<int>(strlen(sql)), PG_UTF8); });
}

std::unique_ptr<Work> make_work(const dialects::Dialect& dialect, const remote::Statement& statement,
                                const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes) {
    auto work = std::make_unique<Work>();
    const auto script = std::make_shared<Script>(Script{&dialect});
    work->script = script;
    script->names = catalog_arguments(statement);
    script->settings = dialect.is_postgres ? pg::call([&] { return hub_settings(statement, parameter_sets); }) : "";
    script->is_ddl = statement.is_ddl;
    script->expected_rows = statement.expected_rows;
    script->is_verbatim = statement.is_verbatim && !statement.tables.empty();
    const Text server = pg::call([&] { return server_of(statement); });
    for (const remote::ResultColumn& column : statement.columns) {
        script->columns.push_back(column_for(column, dialect.is_postgres));
        script->columns.back().server = server;
        work->is_text.push_back(script->columns.back().form == Form::text);
    }
    if (script->is_verbatim && is_mysql_family(dialect))
        require_statement_with_rows(statement.tables[0].sql);
    if (statement.locks_rows)
        note_locks(*script, statement);
    script->returns_written_rows = writes && !statement.columns.empty();

    const auto as_sent = [&](const remote::Expansion& plain) {
        return dialect.is_postgres && !statement.is_verbatim ? with_text_results(plain, statement.columns) : plain;
    };
    remote::Expansion expanded{};
    for (const Vec<remote::Parameter>& parameters : parameter_sets) {
        expanded = pg::call([&] { return remote::expand(dialect, statement, parameters); });
        script->statements.push_back(in_utf8(pg::call([&] { return as_sent(expanded).sql.text(); })));
    }
    if (statement.is_verbatim || parameter_sets.size() != 1)
        return work;
    work->check = check_columns(dialect, pg::call([&] { return as_sent(expanded); }));
    script->probe = work->check->probe;
    script->probe.sql = in_utf8(script->probe.sql.c_str());
    if (!writes)
        note_size(*script, statement, expanded);
    return work;
}

} // namespace braid::odbc
