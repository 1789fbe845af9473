#include "writer/writes.h"

#include "catalog/columns.h"
#include "catalog/options.h"
#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "dialects/write_habits.h"
#include "pg/types.h"
#include "query/workspace.h"
#include "remote/expansion.h"
#include "remote/traits.h"
#include "writer/dialect/extent.h"
#include "writer/dialect/stored_column.h"
#include "writer/postgres/emulations.h"

extern "C" {
#include <catalog/heap.h>
#include <foreign/foreign.h>
}

namespace braid {
namespace {

remote::ResultColumn value_column(Oid relid, AttrNumber number) {
    Oid type = InvalidOid;
    Oid collation = InvalidOid;
    int32 typmod = -1;
    get_atttypetypmodcoll(relid, number, &type, &typmod, &collation);
    return {travel_type(type), travel_type(type) == type ? typmod : -1,
            psprintf("column \"%s\" of table \"%s\"", get_attname(relid, number, false), get_rel_name(relid))};
}

// A table and its columns as its source spells them.
class Names {
public:
    explicit Names(const RowWrite& write)
        : remote_(catalog::remote_table(write.relid)),
          dialect_(remote::dialect_of({remote_->server, OidIsValid(write.user) ? write.user : GetUserId()})) {}

    Text table() const { return dialect_.qualified(remote_->schema_name, remote_->table_name); }

    Text column(AttrNumber number) const {
        return number < 0 ? NameStr(SystemAttributeDefinition(number)->attname)
                          : dialect_.quoted(remote_->column_names[number - 1]);
    }

    Vec<Text> columns(const Vec<AttrNumber>& numbers) const {
        return numbers.map([&](AttrNumber number) { return column(number); });
    }

    Text read(AttrNumber number) const {
        return dialect_.is_postgres ? column(number)
                                    : as_read(dialect_, stored_column(column(number), remote_->relid, number));
    }

    const dialects::Dialect& dialect() const { return dialect_; }

    // Finds only the rows that PostgreSQL would, though the source may take 'ab' for 'AB'.
    Text equality(AttrNumber number, int parameter) const {
        if (dialect_.is_postgres)
            return psprintf("%s = $%d", column(number), parameter);
        const remote::ResultColumn declared = value_column(remote_->relid, number);
        const dialects::Type* type = dialect_.type(dialects::family_of(declared.type));
        const Extents extents(dialect_);
        const Extent extent = extents.of_type(declared.type, declared.typmod);
        const Text value = read(number);
        const Text test =
            extent.scale > 0 ? psprintf(" = $%d.%d", parameter, extent.scale) : psprintf(" = $%d", parameter);
        if (type != nullptr && type->narrowed != nullptr)
            return concat(value, test, remote::narrowing_mark(type->family, column(number), "=", parameter));
        return type == nullptr || type->key == nullptr
                   ? concat(value, test)
                   : concat(value, test, " AND ", dialects::filled(type->key, {value}), test);
    }

private:
    const catalog::RemoteTable* remote_;
    const dialects::Dialect& dialect_;
};

// The target of a write cannot be wrapped in the driver's conversions, so those that lose nothing are made here.
Text returned_value(Text column, Oid type) {
    if (!pg::is_portable_type(type) || type == TEXTOID || type == VARCHAROID)
        return concat(column, "::text");
    return type == TEXTARRAYOID ? concat(column, "::text[]") : column;
}

// As a scan would fetch it from a source that is not PostgreSQL.
Text fetched_value(const Names& names, Oid relid, AttrNumber number) {
    const dialects::Dialect& dialect = names.dialect();
    const StoredColumn column = stored_column(names.column(number), relid, number);
    const dialects::Family family = dialects::family_of(column.type);
    const dialects::Type* type = dialect.type(family);
    if (type == nullptr)
        return column.sql;
    if (type->fetched != nullptr)
        return in_form(dialect, type->fetched, column);
    const Text value = as_read(dialect, column);
    const int scale = Extents(dialect).of_type(column.type, column.typmod).scale;
    if (family == dialects::Family::decimal && dialect.scales_decimals && scale > 0)
        return psprintf("(%s || 'e-%d')", value, scale);
    return type->result != nullptr ? dialects::filled(type->result, {value}) : value;
}

// Describes the write's `returned` columns in the statement, and lists them.
Text add_outputs(remote::Statement& statement, const RowWrite& write, const Names& names) {
    Vec<Text> values;
    for (const AttrNumber number : write.returned) {
        statement.columns.push(value_column(write.relid, number));
        values.push(names.dialect().is_postgres ? returned_value(names.column(number), statement.columns.back().type)
                                                : fetched_value(names, write.relid, number));
    }
    return join_text(values, ", ");
}

// Everything up to the rows of an INSERT, the assignments of an UPDATE or the conditions of a DELETE.
remote::Statement opening(const RowWrite& write, const Names& names) {
    const Text verb = write.command == CMD_INSERT   ? "INSERT INTO "
                      : write.command == CMD_UPDATE ? "UPDATE "
                                                    : "DELETE FROM ";
    const Text table = names.table();
    remote::Statement statement{.sql = concat(verb, table)};
    statement.tables = {{write.relid, static_cast<int>(strlen(verb)), static_cast<int>(strlen(table)), {}, true}};
    if (write.command == CMD_INSERT && !write.columns.empty())
        statement.sql = concat(statement.sql, " (", join_text(names.columns(write.columns), ", "), ")",
                               write.overrides_identity ? " OVERRIDING SYSTEM VALUE" : "");
    return statement;
}

void add_ending(remote::Statement& statement, const RowWrite& write, const Names& names) {
    if (write.ignores_conflicts)
        statement.sql = concat(statement.sql, " ON CONFLICT DO NOTHING");
    if (write.returned.empty() || write.is_read_back)
        return;
    const Text outputs = add_outputs(statement, write, names);
    statement.sql = concat(statement.sql, " RETURNING ", outputs);
}

Text values_clause(int columns, int rows, const dialects::Dialect& dialect) {
    if (columns == 0)
        return dialect.default_row;
    StringInfo clause = makeStringInfo();
    for (int index = 0; index < columns * rows; ++index)
        appendStringInfo(clause, "%s$%d", index == 0 ? " VALUES (" : index % columns == 0 ? "), (" : ", ", index + 1);
    return concat(clause->data, ")");
}

// Their parameters follow `parameter`.
Vec<Text> row_conditions(const RowWrite& write, const Names& names, int parameter) {
    Vec<Text> conditions = write.identity.map([&](AttrNumber number) { return names.equality(number, ++parameter); });
    for (const AttrNumber number : write.guards) {
        const Text equality = names.equality(number, ++parameter);
        conditions.push(psprintf("(%s OR %s IS NULL AND $%d IS NULL)", equality, names.read(number), parameter));
    }
    return conditions;
}

Text assignments_and_conditions(const RowWrite& write, const Names& names) {
    Vec<Text> assignments;
    for (const AttrNumber number : write.columns)
        assignments.push(psprintf("%s = $%d", names.column(number), assignments.size() + 1));
    for (int index = 0; index < write.recomputed.size(); ++index) {
        const Text value = write.defaults.empty() ? "DEFAULT" : write.defaults[index];
        assignments.push(concat(names.column(write.recomputed[index]), " = ", value));
    }
    const Vec<Text> conditions = row_conditions(write, names, write.columns.size());
    return concat(assignments.empty() ? "" : " SET ", join_text(assignments, ", "), conditions.empty() ? "" : " WHERE ",
                  join_text(conditions, " AND "));
}

const dialects::Dialect& likely_dialect(Oid server) {
    return remote::dialect_of({server, GetUserId()}, remote::Contact::never);
}

} // namespace

WriteAbilities write_abilities(Oid server) {
    return catalog::kind_of(server).write_abilities(server);
}

bool allows_writes(Oid relid, Text option) {
    const ForeignTable* table = GetForeignTable(relid);
    const bool by_default = catalog::option_flag(GetForeignServer(table->serverid)->options, option, true);
    return catalog::option_text(table->options, "query") == nullptr &&
           catalog::option_flag(table->options, option, by_default);
}

void lock_rows(remote::Statement& statement, Site site, LockClauseStrength strength, LockWaitPolicy wait_policy) {
    constexpr Text strengths[] = {"", " FOR KEY SHARE", " FOR SHARE", " FOR NO KEY UPDATE", " FOR UPDATE"};
    constexpr Text policies[] = {"", " SKIP LOCKED", " NOWAIT"};
    const dialects::Dialect& dialect = dialect_at(site);
    const Text lock = dialect.is_postgres                                         ? strengths[strength]
                      : strength <= LCS_FORSHARE && dialect.share_lock != nullptr ? dialect.share_lock
                                                                                  : dialect.lock;
    if (lock != nullptr)
        statement.sql = concat(statement.sql, lock, policies[wait_policy]);
    statement.locks_rows = true;
    statement.is_plain_scan = false;
}

remote::Statement write_rows(const RowWrite& write, int rows) {
    const Names names(write);
    remote::Statement statement = opening(write, names);
    statement.sql =
        concat(statement.sql, write.command == CMD_INSERT ? values_clause(write.columns.size(), rows, names.dialect())
                                                          : assignments_and_conditions(write, names));
    add_ending(statement, write, names);
    return statement;
}

remote::Statement write_read_back(const RowWrite& row, Text counter) {
    const Names names(row);
    const dialects::Dialect& dialect = names.dialect();
    remote::Statement statement{.locks_rows = true};
    const Text outputs = add_outputs(statement, row, names);
    const Text condition = counter != nullptr
                               ? concat(dialect.quoted(counter), " = ", dialects::write_habits(dialect).counted_value)
                               : join_text(row_conditions(row, names, 0), " AND ");
    // An UPDATE that changes nothing leaves the row as the transaction's snapshot has it. A lock reads the latest.
    const Text lock = row.command == CMD_UPDATE && dialect.lock != nullptr ? dialect.lock : "";
    statement.sql = concat("SELECT ", outputs, " FROM ", names.table(), " WHERE ", condition, lock);
    return statement;
}

remote::LoadTarget load_target(const RowWrite& write) {
    const Names names(write);
    return {names.table(), names.columns(write.columns),
            write.columns.map([&](AttrNumber number) { return value_column(write.relid, number); })};
}

Vec<remote::Statement> write_truncation(const Vec<Oid>& tables, bool cascades, bool restarts_identity) {
    // Elsewhere TRUNCATE is missing, or commits the transaction.
    if (!likely_dialect(catalog::remote_table(tables[0])->server).is_postgres)
        return tables.map([](Oid relid) { return write_rows({CMD_DELETE, relid}); });
    const Vec<Text> names = tables.map([](Oid relid) { return Names({CMD_DELETE, relid}).table(); });
    return {{.sql = concat("TRUNCATE ", join_text(names, ", "), restarts_identity ? " RESTART IDENTITY" : "",
                           cascades ? " CASCADE" : "")}};
}

RemoteSql write_insert(const RowWrite& write, const Rel* rows, const Vec<Col>& values, Site site) {
    if (!values.all([](Col value) { return pg::is_portable_type(travel_type(type_of(value).type)); }))
        return {.refusal = "the source may not know a value's type"};
    const Emulator emulator(
        {endpoint_of(site), remote::Contact::if_needed}, [](auto...) { return false; }, nullptr);
    if (values.any([&](Col value) { return emulator.may_be_stand_in(var(value)); }))
        return {.refusal = "the source's version cannot store an infinite interval"};
    const Names names(write);
    if (!names.dialect().is_postgres && (names.dialect().scales_decimals || write.ignores_conflicts ||
                                         !write.returned.empty() || write.overrides_identity))
        return {.refusal = "the source cannot run this INSERT whole"};
    if (!values.all([&](Col value) { return is_stored_as_read(names.dialect(), type_of(value).type); }))
        return {.refusal = "the source reads a value in another form than it stores it"};
    RemoteSql written = write_sql(rows, values, site, true);
    remote::Statement insert = opening(write, names);
    const auto shifted = [&](auto place) {
        place.offset += static_cast<int>(strlen(insert.sql)) + 1;
        return place;
    };
    insert.tables.append(written.statement.tables.map(shifted));
    insert.slots = written.statement.slots.map(shifted);
    insert.sql = concat(insert.sql, " ", written.statement.sql);
    add_ending(insert, write, names);
    written.statement = insert;
    return written;
}

} // namespace braid
