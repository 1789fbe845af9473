#include "catalog/tables.h"

#include "catalog/columns.h"
#include "catalog/declaration_text.h"
#include "catalog/held_columns.h"
#include "catalog/options.h"
#include "catalog/pins.h"
#include "catalog/relation_cache.h"
#include "catalog/source_kind.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::catalog {
namespace {

// People end a query with a semicolon or a comment, and either would break the parentheses that go around it.
Text wrappable(Text query) {
    size_t length = strlen(query);
    for (Text end = strchr(query, ';'); end != nullptr; end = strchr(end + 1, ';')) {
        Text rest = end + strspn(end, "; \t\r\n");
        // With a quote in it, that comment may be the inside of a string.
        while (strncmp(rest, "--", 2) == 0 && strcspn(rest, "\n") <= strcspn(rest, "'\"`$")) {
            rest += strcspn(rest, "\n");
            rest += strspn(rest, "; \t\r\n");
        }
        if (*rest == '\0')
            length = Min(length, static_cast<size_t>(end - query));
    }
    return concat(pnstrdup(query, length), strstr(query, "--") == nullptr ? "" : "\n");
}

Meaning meaning_of_option(Oid relid, Text option) {
    Meaning meaning{};
    read_declaration(relid, option, option_text(GetForeignTable(relid)->options, option), Reading::stored, meaning);
    return meaning;
}

// A foreign table reads only a table that was made for it, or it could name that of another role or database.
void confine_to_own_table(RemoteTable& table) {
    table.schema_name = nullptr;
    if (holder_of(table.table_name) != TableHolder{MyDatabaseId, table.relid})
        table.table_name = not_loaded_name;
    const Vec<Held> forms = held_columns(table.relid);
    if (forms.size() != table.column_names.size() || table.column_names.contains(nullptr)) {
        table.table_name = not_loaded_name;
        return;
    }
    for (int index = 0; index < forms.size(); ++index)
        table.column_names.push(hidden_column_name(table.column_names[index], forms[index]));
}

RemoteTable load_table(Oid relid, bool& may_keep) {
    const ForeignTable* definition = GetForeignTable(relid);
    List* options = visible_options(relid, may_keep);
    const SourceKind* kind = find_kind(definition->serverid);
    const bool has_local_default = kind == nullptr || kind->defaults_to_hub_schema;
    RemoteTable table{
        .relid = relid,
        .server = definition->serverid,
        .schema_name = option_text(options, "schema_name",
                                   has_local_default ? get_namespace_name(get_rel_namespace(relid)) : nullptr),
        .table_name = option_text(options, "table_name", get_rel_name(relid)),
        .query = option_text(options, "query"),
        .query_wrap = option_flag(options, "query_wrap", true),
        .predicate = meaning_of_option(relid, "partition_predicate").predicate,
        .replica_group = option_text(options, "replica_group"),
    };
    if (table.query != nullptr && table.query_wrap)
        table.query = wrappable(table.query);
    for (AttrNumber number = 1; get_attname(relid, number, true) != nullptr; ++number)
        table.column_names.push(nullptr);
    for (const Column& column : columns_of(relid))
        table.column_names[column.number - 1] =
            option_text(GetForeignColumnOptions(relid, column.number), "column_name", column.name);
    if (kind != nullptr && kind->own_storage != nullptr)
        confine_to_own_table(table);
    return table;
}

Text copy_text(Text text) {
    return text == nullptr ? nullptr : pstrdup(text);
}

RemoteTable copy_table(const RemoteTable& table) {
    return {table.relid,
            table.server,
            copy_text(table.schema_name),
            copy_text(table.table_name),
            copy_text(table.query),
            table.query_wrap,
            table.column_names.map(copy_text),
            deep_copy(table.predicate),
            copy_text(table.replica_group)};
}

using Indexes = Vec<Vec<AttrNumber>>;

Indexes load_indexes(Oid relid, bool&) {
    return meaning_of_option(relid, "source_indexes").indexes;
}

Indexes copy_indexes(const Indexes& indexes) {
    return indexes;
}

RelationCache<RemoteTable, load_table, copy_table> table_cache;
RelationCache<Indexes, load_indexes, copy_indexes> index_cache;

} // namespace

const RemoteTable* remote_table(Oid relid) {
    return make<RemoteTable>(table_cache.get(relid));
}

Vec<Vec<AttrNumber>> remote_indexes(Oid relid) {
    return index_cache.get(relid);
}

} // namespace braid::catalog
