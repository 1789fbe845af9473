#include "stored/loading/indexes.h"

#include <algorithm>

#include "catalog/columns.h"
#include "catalog/declaration_syntax.h"
#include "catalog/declarations.h"
#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "stored/catalog/meaning.h"

extern "C" {
#include <catalog/pg_am_d.h>
#include <commands/defrem.h>
}

namespace braid::stored {
namespace {

bool can_be_built(Oid relid, const Vec<Text>& columns) {
    return columns.all([&](Text column) {
        const AttrNumber number = get_attnum(relid, column);
        return number > 0 && OidIsValid(GetDefaultOpClass(get_atttype(relid, number), BTREE_AM_OID));
    });
}

Text column_list(const Vec<Text>& columns) {
    return join_text(columns.map(quote_identifier), ", ");
}

} // namespace

Indexes given_indexes(const Definition& definition) {
    return (definition.indexes == nullptr ? Vec<Text>() : catalog::split_items(definition.indexes)).map([](Text item) {
        const catalog::KeySyntax key = catalog::parse_key(item);
        if (key.condition != nullptr)
            ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("invalid index \"%s\"", item),
                    errhint("An index is a list of columns, without a condition."));
        return key.columns;
    });
}

void check_indexes(const Definition& definition) {
    for (const Vec<Text>& columns : given_indexes(definition))
        if (!can_be_built(definition.relid, columns))
            ereport(
                ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                errmsg("invalid index \"%s\" for %s \"%s\"", column_list(columns), definition.noun(), definition.name),
                errhint("An index is a list of those of these columns that can be sorted: %s.",
                        column_list(catalog::columns_of(definition.relid).map([](const catalog::Column& known) {
                            return known.name;
                        }))));
}

Text indexes_as_text(const Indexes& indexes) {
    return join_text(indexes.map(column_list), "; ");
}

Indexes indexes_of(const Vec<Oid>& relations) {
    Indexes indexes;
    for (const Oid relid : relations) {
        const catalog::Declarations* declared = catalog::declarations(relid);
        Vec<Vec<AttrNumber>> known{declared->primary_key};
        known.append(declared->unique_keys.map([](const catalog::UniqueKey& key) { return key.columns; }));
        if (catalog::is_braid_table(relid))
            known.append(catalog::remote_indexes(relid));
        for (const Vec<AttrNumber>& numbers : known) {
            const Vec<Text> names =
                numbers.map([&](AttrNumber number) -> Text { return get_attname(relid, number, true); });
            const auto is_same = [&](const Vec<Text>& other) { return std::ranges::equal(names, other, same_text); };
            if (!names.empty() && !names.contains(nullptr) && !indexes.any(is_same))
                indexes.push(names);
        }
    }
    return indexes;
}

Indexes indexes_to_build(const Definition& definition) {
    // Other engines cannot index every column that PostgreSQL can.
    const bool takes_any =
        !catalog::is_braid_table(definition.relid) ||
        catalog::kind_of(catalog::remote_table(definition.relid)->server).indexing == catalog::Indexing::all;
    const Indexes wanted = definition.indexes == nullptr && definition.is_cache() && takes_any
                               ? indexes_of(meaning_of(definition, catalog::owner_of(definition.relid)).relations)
                               : given_indexes(definition);
    return wanted.where([&](const Vec<Text>& columns) { return can_be_built(definition.relid, columns); });
}

} // namespace braid::stored
