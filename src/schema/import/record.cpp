// The record is an option list in the table's security label. Each value is an array, such as
//   column '{amount,3,"numeric(8,2)",t,NULL,NULL,NULL}', unique_key '{NULL,"{shop,number}"}'

#include "schema/import/record.h"

#include "catalog/declaration_store.h"
#include "catalog/options.h"
#include "pg/arrays.h"
#include "pg/memory_scope.h"
#include "schema/import/hub_types.h"

extern "C" {
#include <commands/defrem.h>
#include <utils/fmgroids.h>
}

namespace braid::schema {
namespace {

constexpr std::pair<Text, bool ImportSettings::*> switches[] = {
    {"import_collate", &ImportSettings::collations},  {"import_default", &ImportSettings::defaults},
    {"import_generated", &ImportSettings::generated}, {"import_not_null", &ImportSettings::not_null},
    {"import_keys", &ImportSettings::keys},           {"import_checks", &ImportSettings::checks},
    {"import_comments", &ImportSettings::comments},   {"import_statistics", &ImportSettings::statistics},
    {"import_booleans", &ImportSettings::booleans},
};

// Only a type that is not built in has a schema.
bool is_added_to_hub(Text type) {
    return type != nullptr && strchr(type, '.') != nullptr && OidIsValid(TypeNames().find(type).type);
}

Text literal(const Names& names) {
    return OidOutputFunctionCall(F_ARRAY_OUT, pg::text_array(names));
}

void read_entry(ImportRecord& record, Text kind, const Names& words) {
    // The table's owner can write the label, so any word may be missing.
    const auto optional = [&](int index) { return index < words.size() ? words[index] : nullptr; };
    const auto word = [&](int index) { return optional(index) != nullptr ? optional(index) : ""; };
    const auto names = [&](int index) {
        return pg::texts_in(optional(index)).where([](Text name) { return name != nullptr; });
    };
    SourceTable& table = record.table;
    if (same_text(kind, "table")) {
        table.id = optional(0);
        for (const auto& [name, member] : switches)
            record.settings.*member = has_name(names(1), name);
        record.settings.whole_schema = same_text(word(2), "t");
        record.settings.excepted = names(3);
        table.comment = optional(4);
        record.settings.whole_source = same_text(word(5), "t");
    } else if (same_text(kind, "column")) {
        table.columns.push({.name = word(0),
                            .type = {.name = word(2), .is_added_to_hub = same_text(word(7), "t")},
                            .not_null = same_text(word(3), "t"),
                            .comment = optional(4),
                            .id = optional(1),
                            .default_value = optional(5),
                            .generated_as = optional(6)});
    } else if (same_text(kind, "primary_key")) {
        table.primary_key = names(0);
    } else if (same_text(kind, "unique_key")) {
        table.unique_keys.push({names(1), optional(0)});
    } else if (same_text(kind, "foreign_key")) {
        table.foreign_keys.push({names(0), optional(1), word(2), names(3)});
    } else if (same_text(kind, "check")) {
        table.checks.push({word(0), word(1)});
    }
}

List* entries_of(const ImportRecord& record) {
    List* entries = NIL;
    const auto add = [&](Text kind, const Names& words) {
        entries = list_concat(entries, catalog::with_option(NIL, kind, literal(words)));
    };
    Names enabled;
    for (const auto& [name, member] : switches)
        if (record.settings.*member)
            enabled.push(name);
    const SourceTable& table = record.table;
    add("table", {table.id, literal(enabled), record.settings.whole_schema ? "t" : "f",
                  literal(record.settings.excepted), table.comment, record.settings.whole_source ? "t" : "f"});
    for (const SourceColumn& column : table.columns)
        add("column", {column.name, column.id, column.type.name, column.not_null ? "t" : "f", column.comment,
                       record.settings.defaults ? column.default_value : nullptr, column.generated_as,
                       column.type.is_added_to_hub ? "t" : "f"});
    if (!table.primary_key.empty())
        add("primary_key", {literal(table.primary_key)});
    for (const SourceKey& key : table.unique_keys)
        add("unique_key", {key.condition, literal(key.columns)});
    for (const SourceForeignKey& key : table.foreign_keys)
        add("foreign_key", {literal(key.columns), key.schema, key.table, literal(key.referenced_columns)});
    for (const SourceCheck& check : table.checks)
        add("check", {check.name, check.condition});
    return entries;
}

} // namespace

ImportSettings import_settings(List* options) {
    ImportSettings settings;
    for (DefElem* option : each<DefElem>(options)) {
        Names valid;
        for (const auto& [name, member] : switches) {
            valid.push(name);
            if (same_text(name, option->defname))
                settings.*member = defGetBoolean(option);
        }
        if (!has_name(valid, option->defname))
            ereport(ERROR, errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
                    errmsg("invalid option \"%s\" for an import", option->defname),
                    errhint("Valid options are: %s.", join_text(valid, ", ")));
    }
    return settings;
}

Text type_signature(const SourceColumn& column) {
    Text signature = column.type.name != nullptr ? column.type.name : "";
    if (column.type.hub_type != nullptr && !same_text(column.type.hub_type, signature))
        signature = concat(signature, " as ", column.type.hub_type);
    if (column.type.enumeration != nullptr)
        signature = concat(signature, " ", literal(column.type.enumeration->labels));
    return column.collation == nullptr ? signature : concat(signature, " COLLATE ", quote_identifier(column.collation));
}

SourceColumn as_recorded(const SourceColumn& column) {
    return {.name = column.name,
            .type = {.name = type_signature(column), .is_added_to_hub = is_added_to_hub(column.type.hub_type)},
            .not_null = column.not_null,
            .comment = column.comment,
            .id = column.id,
            .default_value = column.default_value,
            .generated_as = column.generated_as};
}

Text recorded_labels(const SourceColumn& recorded) {
    bool is_in_name = false;
    for (Text letter = recorded.type.name; *letter != '\0'; ++letter) {
        is_in_name = is_in_name != (*letter == '"');
        if (!is_in_name && letter[0] == ' ' && letter[1] == '{')
            return letter + 1;
    }
    return nullptr;
}

ImportRecord* import_record(Oid relid) {
    List* entries = catalog::label_of(relid);
    if (catalog::option_text(entries, "table") == nullptr)
        return nullptr;
    auto* record = make<ImportRecord>();
    for (DefElem* entry : each<DefElem>(entries))
        read_entry(*record, entry->defname, pg::texts_in(defGetString(entry)));
    return record;
}

void store_import_record(Oid relid, const ImportRecord& record) {
    if (List* entries = entries_of(record); !equal(entries, catalog::label_of(relid)))
        catalog::set_label(relid, entries);
}

bool is_up_to_date(const ImportRecord& record, const SourceTable& source) {
    bool is_same = false;
    pg::with_own_memory([&] {
        ImportRecord fresh{record.settings, source};
        fresh.table.columns = source.columns.map(as_recorded);
        is_same = equal(entries_of(record), entries_of(fresh));
    });
    return is_same;
}

} // namespace braid::schema
