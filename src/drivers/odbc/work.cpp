#include "drivers/odbc/work.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "catalog/declarations.h"
#include "catalog/system_scan.h"
#include "drivers/odbc/driver.h"
#include "drivers/odbc/sql_text.h"
#include "pg/settings.h"

extern "C" {
#include <catalog/pg_class.h>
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
// Well under any source's limit on one statement.
constexpr size_t insert_bytes = size_t{256} << 10;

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
    if (form == Form::string)
        return column.typmod < VARHDRSZ ? 0 : (column.typmod - VARHDRSZ) * of_a_character + of_a_number;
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
    return {concat(head, statement.sql, "\n) SELECT ", join_text(outputs, ", "), " FROM r"),
            statement.tables.map([&](remote::TableUse use) {
                use.offset += static_cast<int>(strlen(head));
                return use;
            })};
}

Text hub_settings() {
    Vec<Text> settings{psprintf("SET braid.hops = %d", settings::hops + 1)};
    for (const Text name : {"TimeZone", "DateStyle", "IntervalStyle", "bytea_output"})
        settings.push(concat("SET ", name, " = ", quote_literal_cstr(GetConfigOption(name, false, false))));
    return join_text(settings, "; ");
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

std::optional<PlainScan> as_plain_scan(const remote::Expansion& statement, const Script& script) {
    constexpr double bytes_at_once = 16 << 20, driver_bytes_of_a_row = 50;
    const remote::TableUse& use = statement.tables[0];
    const std::string_view sql = statement.sql;
    const std::string_view table = sql.substr(use.offset, use.length), rest = sql.substr(use.offset + use.length);
    if (table.starts_with('(') || (rest != " r1" && !rest.starts_with(" r1 WHERE ")))
        return std::nullopt;
    double declared_bytes = 0;
    for (const Column& column : script.columns)
        declared_bytes += column.most_bytes != 0 ? static_cast<double>(column.most_bytes) : HUGE_VAL;
    const double row_bytes = std::min(declared_bytes, pg::call([&] { return size_of(use.relid).row_bytes; }));
    const auto utf8_length = [](std::string_view part) { return in_utf8(std::string(part).c_str()).size(); };
    const double rows_at_once = 1 + bytes_at_once / (row_bytes + driver_bytes_of_a_row);
    PlainScan scan{.table_offset = utf8_length(sql.substr(0, use.offset)),
                   .table_length = utf8_length(table),
                   .has_conditions = rest != " r1",
                   .is_lookup = rest.find(" = ") != std::string_view::npos && script.expected_rows <= rows_at_once,
                   .rows_at_once = static_cast<int64>(rows_at_once)};
    const Vec<Text> key = pg::call([&] {
        const catalog::RemoteTable* remote = catalog::remote_table(use.relid);
        return catalog::declarations(use.relid)->primary_key.map(
            [&](AttrNumber number) { return remote->column_names[number - 1]; });
    });
    for (const Text name : key)
        scan.declared_key.push_back(in_utf8(name));
    return scan;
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

class Loader : public remote::Loader {
public:
    Loader(const dialects::Dialect& dialect, const remote::LoadTarget& target)
        : dialect_(dialect), target_(target), head_(in_utf8(pg::call([&] {
              return concat("INSERT INTO ", target.table, " (", join_text(target.column_names, ", "), ") VALUES ");
          }))) {}

    void add_row(const Datum* values, const bool* nulls) override {
        const Text row = pg::call([&] {
            StringInfo sql = makeStringInfo();
            for (int index = 0; index < target_.columns.size(); ++index) {
                const remote::ResultColumn& column = target_.columns[index];
                appendStringInfoString(sql, index == 0 ? "(" : ", ");
                appendStringInfoString(
                    sql, remote::stored_literal(dialect_, {column.type, values[index], nulls[index]}, column.name));
            }
            return GetDatabaseEncoding() == PG_UTF8 ? sql->data : pg_server_to_any(sql->data, sql->len, PG_UTF8);
        });
        if (statements_.empty() || rows_ == dialect_.rows_per_insert || statements_.back().size() > insert_bytes) {
            statements_.push_back(head_);
            rows_ = 0;
        }
        const size_t before = statements_.back().size();
        statements_.back().append(rows_++ > 0 ? ", " : "").append(row).push_back(')');
        bytes_ += statements_.back().size() - before;
    }

    size_t pending_bytes() const override { return bytes_; }

    std::unique_ptr<remote::Work> take_part() override {
        auto work = std::make_unique<Work>();
        work->script = std::make_shared<Script>(Script{&dialect_, std::exchange(statements_, {})});
        bytes_ = 0;
        return work;
    }

private:
    const dialects::Dialect& dialect_;
    const remote::LoadTarget& target_;
    std::string head_;
    std::vector<std::string> statements_;
    int rows_ = 0; // in the last statement
    size_t bytes_ = 0;
};

} // namespace

std::string in_utf8(Text sql) {
    return pg::call([&] { return pg_server_to_any(sql, static_cast<int>(strlen(sql)), PG_UTF8); });
}

std::unique_ptr<Work> make_work(const dialects::Dialect& dialect, const remote::Statement& statement,
                                const Vec<Vec<remote::Parameter>>& parameter_sets, bool writes) {
    auto work = std::make_unique<Work>();
    const auto script = std::make_shared<Script>(Script{&dialect});
    const bool is_catalog_call = std::ranges::any_of(std::array{list_columns, list_primary_key, list_indexes},
                                                     [&](Text call) { return same_text(statement.sql, call); });
    for (const remote::Parameter& name : is_catalog_call ? statement.parameters : Vec<remote::Parameter>())
        script->names.push_back(name.is_null ? "" : in_utf8(pg::call([&] { return TextDatumGetCString(name.value); })));
    const auto as_sent = [&](const remote::Expansion& plain) {
        return dialect.is_postgres && !statement.is_verbatim ? with_text_results(plain, statement.columns) : plain;
    };
    remote::Expansion expanded{};
    for (const Vec<remote::Parameter>& parameters : parameter_sets) {
        expanded = pg::call([&] { return remote::expand(dialect, statement, parameters); });
        script->statements.push_back(in_utf8(pg::call([&] { return as_sent(expanded).sql; })));
    }
    for (const remote::ResultColumn& column : statement.columns) {
        const Form form = pg::call([&] { return form_of(column.type, dialect.is_postgres); });
        script->columns.push_back({form, most_bytes_of(column, form),
                                   pg::call([&] { return format_type_be(column.type); }),
                                   column.name != nullptr ? column.name : "a column of a remote result"});
        work->is_text.push_back(form == Form::text);
    }
    if (dialect.is_postgres)
        script->settings = pg::call(hub_settings);
    script->expected_rows = statement.expected_rows;
    script->is_verbatim = statement.is_verbatim && !statement.tables.empty();
    if (script->is_verbatim && (&dialect == &dialects::mariadb || &dialect == &dialects::mysql))
        require_statement_with_rows(statement.sql);
    script->is_large = !writes && !statement.is_verbatim && statement.expected_rows >= rows_of_a_large_result;
    if (parameter_sets.size() == 1 && !statement.is_verbatim) {
        work->check = check_columns(dialect, pg::call([&] { return as_sent(expanded); }));
        script->probe = work->check->probe;
        script->probe.sql = in_utf8(script->probe.sql.c_str());
    }
    if (statement.is_plain_scan && !writes && !statement.is_verbatim && expanded.tables.size() == 1)
        script->scan = as_plain_scan(expanded, *script);
    script->reads_large_tables = pg::call([&] {
        return statement.tables.any([](const auto& use) { return size_of(use.relid).rows >= rows_of_a_large_table; });
    });
    work->script = script;
    return work;
}

std::unique_ptr<remote::Loader> make_loader(const dialects::Dialect& dialect, const remote::LoadTarget& target) {
    return std::make_unique<Loader>(dialect, target);
}

} // namespace braid::odbc
