#include "facts/recorded_facts.h"

#include "pg/enums.h"
#include "schema/analyze/statistics_store.h"
#include "schema/import/constraints.h"

namespace braid::schema {
namespace {

using catalog::FactKind;

void add_column_facts(Oid relid, const ImportRecord& record, catalog::ImportedFacts& imported) {
    const Vec<AttrNumber> key = columns_reading(relid, record.table.primary_key);
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    for (const SourceColumn& column : record.table.columns) {
        const AttrNumber number = column_reading(*table, column.name);
        if (number == InvalidAttrNumber)
            continue;
        if (column.not_null && record.settings.not_null)
            imported.not_null_constraints.push(number);
        if (imported.not_null_constraints.contains(number) || key.contains(number))
            imported.facts.push({FactKind::not_null, relid, {number}});
        if (column.generated_as != nullptr && record.settings.generated)
            imported.generated_columns.push(number);
        const Text labels = recorded_labels(column);
        if (labels != nullptr && OidIsValid(pg::enum_within(get_atttype(relid, number))))
            imported.facts.push({.kind = FactKind::labels, .relid = relid, .columns = {number}, .condition = labels});
    }
}

void add_keys(Oid relid, const SourceTable& recorded, catalog::ImportedFacts& imported) {
    const catalog::Declarations* keys = catalog::declarations(relid);
    imported.has_primary_key =
        !keys->primary_key.empty() && keys->primary_key == columns_reading(relid, recorded.primary_key);
    if (imported.has_primary_key)
        imported.facts.push({FactKind::unique, relid, keys->primary_key});
    for (const SourceKey& key : recorded.unique_keys)
        if (const Vec<AttrNumber> columns = columns_reading(relid, key.columns); !columns.empty())
            imported.facts.push({FactKind::unique, relid, columns, nullptr, key.condition});
    for (const catalog::ForeignKey& key : keys->foreign_keys)
        if (recorded.foreign_keys.any([&](const SourceForeignKey& item) { return is_import_of(relid, key, item); }))
            imported.facts.push({FactKind::reference, relid, key.columns, nullptr, nullptr, key.referenced_table,
                                 key.referenced_columns});
}

} // namespace

catalog::ImportedFacts recorded_facts(Oid relid) {
    catalog::ImportedFacts imported{};
    const ImportRecord* record = import_record(relid);
    if (record == nullptr)
        return imported;
    add_column_facts(relid, *record, imported);
    add_keys(relid, record->table, imported);
    for (const SourceCheck& check : record->table.checks)
        imported.facts.push({FactKind::check, relid, {}, check.name, check.condition});
    return imported;
}

} // namespace braid::schema
