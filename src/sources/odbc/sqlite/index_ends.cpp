#include "sources/odbc/sqlite/index_ends.h"

#include "catalog/tables.h"
#include "dialects/known.h"
#include "dialects/literals.h"

namespace braid::odbc::sqlite {
namespace {

using dialects::Family;

constexpr Text form =
    "CASE WHEN EXISTS (SELECT 1 FROM pragma_index_list({0}, {1}) l, pragma_index_xinfo(l.name, {1}) i "
    "WHERE NOT l.partial AND i.seqno = 0 AND i.coll = 'BINARY' AND i.name = {2} COLLATE NOCASE) "
    "THEN braid_read((SELECT min(t.{3}) FROM {4} t), {5}) || "
    "braid_read((SELECT max(t.{3}) FROM {4} t), {5}) END";

Text literal(Text text) {
    return dialects::literal(dialects::sqlite, TEXTOID, CStringGetTextDatum(text));
}

} // namespace

Text reading_of_ends(Oid relid, AttrNumber number) {
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    const Oid type = getBaseType(get_atttype(relid, number));
    const Vec<Family> sought{Family::integer,   Family::real,    Family::date,
                             Family::timestamp, Family::instant, Family::uuid};
    if (table->query != nullptr || !sought.contains(dialects::family_of(type)))
        return nullptr;
    const Text name = table->column_names[number - 1];
    const Vec<Text> origin{format_type_be(type), get_rel_name(relid), get_attname(relid, number, false)};
    return dialects::filled(form, {literal(table->table_name),
                                   literal(table->schema_name != nullptr ? table->schema_name : "main"), literal(name),
                                   dialects::sqlite.quoted(name),
                                   dialects::sqlite.qualified(table->schema_name, table->table_name),
                                   join_text(origin.map(literal), ", ")});
}

} // namespace braid::odbc::sqlite
