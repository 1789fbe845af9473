#include "schema/import/constraints.h"

#include "catalog/declaration_store.h"
#include "catalog/declaration_upkeep.h"
#include "pg/subtransaction.h"
#include "schema/analyze/statistics_store.h"
#include "schema/import/definitions.h"
#include "schema/import/portable_condition.h"

extern "C" {
#include <catalog/pg_class_d.h>
#include <catalog/pg_constraint.h>
}

namespace braid::schema {
namespace {

Text listed(const Names& names) {
    return concat("(", join_text(names.map(quote_identifier), ", "), ")");
}

Text description(const Names& primary_key) {
    return concat("PRIMARY KEY ", listed(primary_key));
}

Text description(const SourceKey& key) {
    return concat("UNIQUE ", listed(key.columns), key.condition == nullptr ? "" : concat(" WHERE ", key.condition));
}

Text description(const SourceForeignKey& key) {
    return concat("FOREIGN KEY ", listed(key.columns), " REFERENCES ",
                  quote_qualified_identifier(key.schema, key.table), " ", listed(key.referenced_columns));
}

Text description(const SourceCheck& check) {
    return concat("CONSTRAINT ", quote_identifier(check.name), " CHECK (", check.condition, ")");
}

template <typename T> bool is_among(const T& item, const Vec<T>& items) {
    return items.any([&](const T& other) { return same_text(description(item), description(other)); });
}

// Text that stands in for another type compares differently: equal values may be spelt in two ways.
bool is_stand_in(Oid relid, const SourceTable& source, Text name) {
    const Vec<AttrNumber> column = columns_reading(relid, {name});
    return !column.empty() && get_atttype(relid, column[0]) == TEXTOID &&
           source.columns.any([&](const SourceColumn& other) {
               return same_text(other.name, name) && !same_text(other.type.hub_type, "text");
           });
}

// Null unless the condition means on the hub what it means at the source.
Expr* hub_condition(Oid relid, const SourceTable& source, Text text) {
    const Names names =
        catalog::remote_table(relid)->column_names.where([](Text name) { return name != nullptr; }).map([&](Text name) {
            return is_stand_in(relid, source, name) ? "?" : name;
        });
    Expr* condition = nullptr;
    pg::attempt([&] { condition = catalog::read_source_condition(relid, text, names); });
    return condition != nullptr && is_portable_condition(condition) ? condition : nullptr;
}

// These have no columns if the hub cannot state them.
catalog::UniqueKey hub_key(Oid relid, const SourceTable& source, const SourceKey& key) {
    Expr* condition = key.condition == nullptr ? nullptr : hub_condition(relid, source, key.condition);
    return key.condition != nullptr && condition == nullptr
               ? catalog::UniqueKey{}
               : catalog::UniqueKey{columns_reading(relid, key.columns), condition};
}

catalog::ForeignKey hub_key(Oid relid, const SourceTable& source, const SourceForeignKey& key, Oid target) {
    if (!OidIsValid(target) || key.columns.any([&](Text name) { return is_stand_in(relid, source, name); }))
        return {};
    const catalog::ForeignKey found{columns_reading(relid, key.columns), target,
                                    columns_reading(target, key.referenced_columns)};
    return found.columns.size() == key.columns.size() && found.referenced_columns.size() == key.columns.size()
               ? found
               : catalog::ForeignKey{};
}

bool same_key(const catalog::UniqueKey& left, const catalog::UniqueKey& right) {
    return left.columns == right.columns && equal(left.condition, right.condition);
}

// Takes from `recorded` what the source lacks, and calls withdraw(item) for each.
template <typename T, typename Withdraw>
void withdraw_each(Vec<T>& recorded, const Vec<T>& present, Vec<Text>& changes, Withdraw withdraw) {
    recorded = recorded.where([&](const T& item) {
        if (is_among(item, present))
            return true;
        withdraw(item);
        changes.push(description(item));
        return false;
    });
}

// Adds to `recorded` each new item for which adopt(item) is true.
template <typename T, typename Adopt>
void adopt_each(Vec<T>& recorded, const Vec<T>& present, Vec<Text>& changes, Adopt adopt) {
    for (const T& item : present)
        if (!is_among(item, recorded) && adopt(item)) {
            recorded.push(item);
            changes.push(description(item));
        }
}

Vec<Text> adopt_keys(Oid relid, SourceTable& recorded, const SourceTable& source, ByRemoteName<Oid>& referable) {
    Vec<Text> changes;
    catalog::Meaning meaning = catalog::stored_meaning(relid);
    catalog::Declarations& keys = meaning.keys;
    if (const Vec<AttrNumber> columns = columns_reading(relid, source.primary_key);
        recorded.primary_key.empty() && keys.primary_key.empty() && !columns.empty()) {
        keys.primary_key = columns;
        recorded.primary_key = source.primary_key;
        changes.push(description(source.primary_key));
    }
    adopt_each(recorded.unique_keys, source.unique_keys, changes, [&](const SourceKey& item) {
        const catalog::UniqueKey key = hub_key(relid, source, item);
        if (key.columns.empty() || keys.unique_keys.any([&](const auto& other) { return same_key(key, other); }))
            return false;
        keys.unique_keys.push(key);
        return true;
    });
    adopt_each(recorded.foreign_keys, source.foreign_keys, changes, [&](const SourceForeignKey& item) {
        const catalog::ForeignKey key = hub_key(relid, source, item, referable.find(item.schema, item.table));
        if (key.columns.empty() ||
            keys.foreign_keys.any([&](const auto& other) { return is_import_of(relid, other, item); }))
            return false;
        keys.foreign_keys.push(key);
        return true;
    });
    if (!changes.empty())
        catalog::store_meaning(relid, meaning);
    return changes;
}

} // namespace

Vec<AttrNumber> columns_reading(Oid relid, const Names& names) {
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    Vec<AttrNumber> columns;
    for (Text name : names)
        columns.push_unique(column_reading(*table, name));
    return columns.contains(InvalidAttrNumber) ? Vec<AttrNumber>{} : columns;
}

bool is_import_of(Oid relid, const catalog::ForeignKey& key, const SourceForeignKey& source) {
    if (key.columns != columns_reading(relid, source.columns) || !catalog::is_braid_table(key.referenced_table))
        return false;
    const catalog::RemoteTable* target = catalog::remote_table(key.referenced_table);
    return target->server == catalog::remote_table(relid)->server && same_text(target->table_name, source.table) &&
           same_text(target->schema_name, source.schema);
}

ByRemoteName<Oid> referable_tables(Oid server, Oid schema) {
    ByRemoteName<Oid> referable;
    const Vec<Oid> tables = catalog::tables_of(server);
    for (const bool is_near : {true, false})
        for (const Oid relid : tables) {
            // The owner of another role's table could point it at other rows.
            if ((get_rel_namespace(relid) == schema) != is_near || !catalog::is_own(relid) ||
                get_rel_relispartition(relid) || get_rel_persistence(relid) == RELPERSISTENCE_TEMP)
                continue;
            if (const catalog::RemoteTable* table = catalog::remote_table(relid);
                table->query == nullptr && table->predicate == nullptr)
                referable.add(table->schema_name, table->table_name, relid);
        }
    return referable;
}

Vec<Text> withdraw_constraints(Oid relid, ImportRecord& record, const SourceTable& source) {
    Vec<Text> changes;
    SourceTable& recorded = record.table;
    catalog::Meaning meaning = catalog::stored_meaning(relid);
    catalog::Declarations& keys = meaning.keys;
    if (!recorded.primary_key.empty() && !same_names(recorded.primary_key, source.primary_key)) {
        if (keys.primary_key == columns_reading(relid, recorded.primary_key))
            keys.primary_key = {};
        changes.push(description(recorded.primary_key));
        recorded.primary_key = {};
    }
    withdraw_each(recorded.unique_keys, source.unique_keys, changes, [&](const SourceKey& item) {
        const catalog::UniqueKey key = hub_key(relid, {}, item);
        keys.unique_keys = keys.unique_keys.where([&](const auto& other) { return !same_key(key, other); });
    });
    withdraw_each(recorded.foreign_keys, source.foreign_keys, changes, [&](const SourceForeignKey& item) {
        keys.foreign_keys = keys.foreign_keys.where([&](const auto& key) { return !is_import_of(relid, key, item); });
    });
    if (!changes.empty())
        catalog::store_meaning(relid, meaning);
    withdraw_each(recorded.checks, source.checks, changes, [&](const SourceCheck& check) {
        if (OidIsValid(get_relation_constraint_oid(relid, check.name, true)))
            alter_table(relid, concat("DROP CONSTRAINT ", quote_identifier(check.name)));
    });
    return changes;
}

Vec<Text> adopt_constraints(Oid relid, ImportRecord& record, const SourceTable& source, ByRemoteName<Oid>& referable) {
    Vec<Text> changes = record.settings.keys ? adopt_keys(relid, record.table, source, referable) : Vec<Text>{};
    if (record.settings.checks)
        adopt_each(record.table.checks, source.checks, changes, [&](const SourceCheck& check) {
            const Expr* condition = hub_condition(relid, source, check.condition);
            if (condition == nullptr || OidIsValid(get_relation_constraint_oid(relid, check.name, true)))
                return false;
            alter_table(relid, concat("ADD ", description(SourceCheck{check.name,
                                                                      catalog::write_condition(relid, condition)})));
            return true;
        });
    return changes;
}

} // namespace braid::schema
