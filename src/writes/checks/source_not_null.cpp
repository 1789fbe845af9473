#include "writes/checks/source_not_null.h"

#include "catalog/columns.h"
#include "catalog/relation_cache.h"
#include "catalog/tables.h"
#include "sources/source_catalog.h"

namespace braid::writes {
namespace {

using Columns = Vec<AttrNumber>;

remote::Endpoint asker; // the answer is the same for every login, so the cache is not keyed by it

Columns ask_for_columns(Oid relid, bool& /*may_keep*/) {
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    Columns columns;
    for (const schema::SourceTable& source :
         schema::describe_existing(asker, {{table->schema_name}, {table->table_name}})) {
        if (pg_strcasecmp(source.name, table->table_name) != 0)
            continue;
        for (const catalog::Column& column : catalog::stored_columns_of(relid)) {
            const auto is_its_own = [&](const schema::SourceColumn& theirs) {
                return pg_strcasecmp(theirs.name, table->column_names[column.number - 1]) == 0;
            };
            if (source.columns.any(
                    [&](const schema::SourceColumn& theirs) { return is_its_own(theirs) && theirs.not_null; }))
                columns.push(column.number);
        }
    }
    return columns;
}

Columns copy_columns(const Columns& columns) {
    return columns;
}

catalog::RelationCache<Columns, ask_for_columns, copy_columns> cache;

} // namespace

bool is_not_null_at_source(remote::Endpoint endpoint, Oid relid, AttrNumber column) {
    asker = endpoint;
    return cache.get(relid).contains(column);
}

} // namespace braid::writes
