#include "sources/postgres/table_check.h"

#include <algorithm>

#include "catalog/tables.h"
#include "pg/strings.h"
#include "pg/types.h"

extern "C" {
#include <access/transam.h>
#include <catalog/heap.h>
#include <foreign/foreign.h>
}

namespace braid::libpq {
namespace {

bool is_among(Oid type, std::initializer_list<Oid> types) {
    return std::ranges::find(types, type) != types.end();
}

// Whether the declared type reads the remote value's text exactly or raises an error, and never rounds or cuts it.
bool converts_through_text(Oid declared, Oid remote) {
    const bool is_number = pg::is_integer(remote) || is_among(remote, {NUMERICOID, FLOAT4OID, FLOAT8OID, OIDOID});
    const Oid declared_element = get_element_type(declared);
    if (pg::is_string(remote) || pg::is_string(declared))
        return true;
    if (remote >= FirstGenbkiObjectId) // perhaps an array of enums, or of a domain
        return OidIsValid(declared_element);
    if (const Oid remote_element = get_element_type(remote); OidIsValid(declared_element) && OidIsValid(remote_element))
        return converts_through_text(declared_element, remote_element);
    if (pg::is_integer(declared) || declared == NUMERICOID)
        return is_number;
    if (declared == FLOAT8OID)
        return is_among(remote, {INT2OID, INT4OID, FLOAT4OID});
    return (is_among(declared, {JSONOID, JSONBOID}) && is_among(remote, {JSONOID, JSONBOID})) ||
           (declared == TIMESTAMPOID && remote == DATEOID) || (declared == INETOID && remote == CIDROID) ||
           (declared == VARBITOID && remote == BITOID);
}

std::string type_name(Oid type) {
    return pg::call([&] { return format_type_with_typemod(type, -1); });
}

std::string label(Oid relid, AttrNumber column) {
    return pg::call([&] {
        return psprintf("column \"%s\" of foreign table \"%s\"", get_attname(relid, column, false),
                        get_rel_name(relid));
    });
}

} // namespace

pg::Error type_mismatch(Oid relid, AttrNumber column, Oid declared, const std::string& remote_type) {
    const Text server = pg::call([&] { return GetForeignServer(GetForeignTable(relid)->serverid)->servername; });
    return {ERRCODE_FDW_INVALID_DATA_TYPE, label(relid, column) + " has another type at the source",
            "It is declared as " + type_name(declared) + ", but has " + remote_type + " on server \"" + server + "\".",
            "Declare the column with the source's type, or run braid.sync_schema."};
}

bool is_interchangeable(Oid left, Oid right) {
    return left == right || (is_among(left, {TEXTOID, VARCHAROID}) && is_among(right, {TEXTOID, VARCHAROID}));
}

std::string remote_type_name(Oid type) {
    return type >= FirstGenbkiObjectId
               ? "a user-defined type"
               : "type " +
                     std::string(pg::call([&] { return format_type_extended(type, -1, FORMAT_TYPE_ALLOW_INVALID); }));
}

TableCheck::TableCheck(const remote::TableUse& use)
    : relid_(use.relid), is_target_(use.is_target), pages_(use.pages), table_(use.sql) {
    const catalog::RemoteTable* table = pg::call([&] { return catalog::remote_table(relid_); });
    constexpr size_t usual_bytes = 64; // of a column in the probe
    std::string values;
    std::string collations;
    values.reserve(use.columns.size() * usual_bytes);
    collations.reserve(use.columns.size() * usual_bytes);
    columns_.reserve(use.columns.size());
    std::string layout; // shapes are remembered by the probe's text, so it shows which columns it leaves out
    for (const AttrNumber number : use.columns) {
        Column column{number, {}, InvalidOid, false};
        column.quoted_name = pg::call([&] {
            if (number < 0)
                return NameStr(SystemAttributeDefinition(number)->attname);
            if (const Oid type = pg::base_type(get_atttype(relid_, number)); pg::is_portable_type(type)) {
                column.type = type;
                column.is_collatable = type_is_collatable(type);
            }
            return quote_identifier(table->column_names[number - 1]);
        });
        if (OidIsValid(column.type))
            values.append(values.empty() ? "t." : ", t.").append(column.quoted_name);
        if (column.is_collatable)
            collations.append(", pg_catalog.pg_collation_for(t.")
                .append(column.quoted_name)
                .append("::pg_catalog.text)");
        layout += OidIsValid(column.type) ? 'x' : '-';
        columns_.push_back(std::move(column));
    }
    if (values.empty() && is_whole())
        return;
    probe_ = pg::call([&] {
        return concat("SELECT ", values.c_str(), collations.c_str(), " /* ", layout.c_str(),
                      " */ FROM (SELECT) one LEFT JOIN ", table_.c_str(), " t ON false");
    });
}

int TableCheck::typed_fields() const {
    return static_cast<int>(std::ranges::count_if(columns_, [](const Column& one) { return OidIsValid(one.type); }));
}

int TableCheck::collation_fields() const {
    return static_cast<int>(std::ranges::count_if(columns_, &Column::is_collatable));
}

Shape TableCheck::read_shape(const std::function<Oid(int)>& type_of, const std::function<Text(int)>& text_of) const {
    Shape shape(columns_.size());
    int field = 0;
    for (size_t index = 0; index < columns_.size(); ++index)
        if (OidIsValid(columns_[index].type))
            shape[index].type = type_of(field++);
    for (size_t index = 0; index < columns_.size(); ++index)
        if (columns_[index].is_collatable)
            if (const Text collation = text_of(field++))
                shape[index].collation = collation;
    return shape;
}

std::string TableCheck::conversion(const Column& column, Oid remote_type) const {
    if (!OidIsValid(column.type) || is_interchangeable(column.type, remote_type))
        return "";
    if (!is_target_ && pg::is_integer(column.type) && pg::is_integer(remote_type))
        return "::" + type_name(column.type);
    if (!is_target_ && pg::call([&] { return converts_through_text(column.type, remote_type); }))
        return "::text::" + type_name(column.type);
    throw type_mismatch(relid_, column.number, column.type, remote_type_name(remote_type));
}

std::string TableCheck::adapted(const Shape& shape, const LooseCollations& collations) const {
    std::vector<std::string> suffixes;
    suffixes.reserve(columns_.size());
    for (size_t index = 0; index < columns_.size(); ++index) {
        const auto collation = collations.find(shape[index].collation);
        const bool is_loose = collation != collations.end() && collation->second;
        if (is_loose && is_target_)
            throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED,
                            label(relid_, columns_[index].number) + " has a nondeterministic collation at the source",
                            "A write that compares it there could change other rows than on the hub.");
        suffixes.push_back(conversion(columns_[index], shape[index].type) + (is_loose ? " COLLATE \"default\"" : ""));
    }
    if (is_whole() && std::ranges::all_of(suffixes, &std::string::empty))
        return table_;
    std::string subquery = "(SELECT ";
    for (size_t index = 0; index < columns_.size(); ++index) {
        const std::string& name = columns_[index].quoted_name;
        subquery.append(index == 0 ? "t." : ", t.").append(name).append(suffixes[index]).append(" AS ").append(name);
    }
    subquery += " FROM " + table_ + " t";
    if (!is_whole())
        subquery += " WHERE t.ctid >= '(" + std::to_string(pages_.first) + ",0)'";
    if (pages_.end >= 0)
        subquery += " AND t.ctid < '(" + std::to_string(pages_.end) + ",0)'";
    return subquery + ')';
}

std::string TableCheck::describe_change(const Shape& before, const Shape& after) const {
    std::string labels;
    for (size_t index = 0; index < columns_.size(); ++index)
        if (OidIsValid(columns_[index].type) && (after.empty() || before[index] != after[index]))
            labels.append(labels.empty() ? "" : " or ").append(label(relid_, columns_[index].number));
    return labels;
}

// Reads no catalog, as the transaction may be ending.
void TableCheck::note_conversions(const Shape& shape, const std::string& server, pg::Error& error) const {
    for (size_t index = 0; index < columns_.size(); ++index) {
        if (!OidIsValid(columns_[index].type) || is_interchangeable(columns_[index].type, shape[index].type))
            continue;
        error.detail += (error.detail.empty() ? "Column " : " Column ") + columns_[index].quoted_name + " of table " +
                        table_ + " on server \"" + server + "\" has another type than on the hub, and was converted.";
        error.hint = "If the type has changed at the source, run braid.sync_schema.";
    }
}

CheckedSql::CheckedSql(const remote::Sql& sql, const Vec<remote::TableUse>& uses, const PartText& text_of) {
    const remote::TableUse* use = uses.begin();
    for (const remote::Part& part : sql.parts) {
        if (part.kind != remote::Part::Kind::table) {
            pieces_.back() += text_of(part);
            continue;
        }
        TableCheck table(*use);
        ++use;
        if (table.probe().empty()) {
            pieces_.back() += part.text;
            continue;
        }
        tables_.push_back(std::move(table));
        pieces_.emplace_back();
    }
}

std::string CheckedSql::text(const std::function<std::string(const TableCheck&)>& text_of) const {
    std::string sql;
    for (size_t index = 0; index < tables_.size(); ++index)
        sql.append(pieces_[index]).append(text_of(tables_[index]));
    return sql + pieces_.back();
}

} // namespace braid::libpq
