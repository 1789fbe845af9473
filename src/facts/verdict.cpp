#include "facts/verdict.h"

#include "catalog/declaration_text.h"
#include "pg/subtransaction.h"
#include "schema/import/names.h"

extern "C" {
#include <foreign/foreign.h>
#include <parser/parse_coerce.h>
}

namespace braid::schema {
namespace {

using catalog::Fact;
using catalog::FactKind;

// The source spells a condition's constants by the session's settings, such as its time zone.
bool is_same_condition(Text imported, Text present, const catalog::RemoteTable& table) {
    if (same_text(imported, present))
        return true;
    if (imported == nullptr || IsInParallelMode())
        return false;
    const Names columns = table.column_names.where([](Text name) { return name != nullptr; });
    bool is_same = false;
    pg::attempt([&] { is_same = catalog::is_respelt_condition(table.relid, imported, present, columns); });
    return is_same;
}

// The source's '1' and '01' are one value to a hub that still reads the column as a number.
bool is_parsed_from_text(const Fact& fact, AttrNumber column, const Inquiry& inquiry, const SourceTable& present) {
    const Oid type = get_atttype(fact.relid, column);
    if (TypeCategory(type) == TYPCATEGORY_STRING || TypeCategory(type) == TYPCATEGORY_ENUM)
        return false;
    const Text name = inquiry.table(fact.relid).column_names[column - 1];
    return present.columns.any(
        [&](const SourceColumn& one) { return same_text(one.name, name) && same_text(one.type.hub_type, "text"); });
}

bool has_key(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    if (fact.columns.any([&](AttrNumber column) { return is_parsed_from_text(fact, column, inquiry, present); }))
        return false;
    const Names columns = inquiry.remote_names(fact.relid, fact.columns);
    const auto implies_it = [&](const SourceKey& key) {
        if (key.columns.empty() || !key.columns.all([&](Text name) { return has_name(columns, name); }))
            return false;
        return key.condition == nullptr || is_same_condition(fact.condition, key.condition, inquiry.table(fact.relid));
    };
    return implies_it({present.primary_key}) || present.unique_keys.any(implies_it);
}

bool has_reference(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    const catalog::RemoteTable& target = inquiry.table(fact.target);
    return present.foreign_keys.any([&](const SourceForeignKey& key) {
        return same_text(key.schema, target.schema_name) && same_text(key.table, target.table_name) &&
               same_names(key.columns, inquiry.remote_names(fact.relid, fact.columns)) &&
               same_names(key.referenced_columns, inquiry.remote_names(fact.target, fact.target_columns));
    });
}

template <typename Test>
const SourceColumn* find_column(const Fact& fact, const Inquiry& inquiry, const SourceTable& present, Test test) {
    const Text name = inquiry.remote_names(fact.relid, fact.columns)[0];
    for (const SourceColumn& column : present.columns)
        if (same_text(column.name, name) && test(column))
            return &column;
    return nullptr;
}

Text description(const Fact& fact) {
    if (fact.kind == FactKind::check)
        return psprintf("constraint \"%s\"", fact.name);
    const Text columns = catalog::column_list(fact.relid, fact.columns);
    if (fact.kind == FactKind::not_null)
        return concat("NOT NULL of column ", columns);
    return concat(fact.kind == FactKind::unique ? "key (" : "foreign key (", columns, ")");
}

} // namespace

bool still_holds(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    switch (fact.kind) {
    case FactKind::not_null:
        return find_column(fact, inquiry, present, [](const SourceColumn& column) { return column.not_null; }) !=
               nullptr;
    case FactKind::unique:
        return has_key(fact, inquiry, present);
    case FactKind::reference:
        return has_reference(fact, inquiry, present);
    default:
        return present.checks.any([&](const SourceCheck& check) {
            return same_text(check.name, fact.name) &&
                   is_same_condition(fact.condition, check.condition, inquiry.table(fact.relid));
        });
    }
}

Text call_of_sync(const Fact& fact) {
    const Text server = GetForeignServer(catalog::remote_table(fact.relid)->server)->servername;
    return concat("braid.sync_schema(", quote_literal_cstr(server), ")");
}

void report_loss(const Fact& fact) {
    ereport(NOTICE,
            errmsg("imported %s of foreign table \"%s\" no longer holds at the source; run %s", description(fact),
                   get_rel_name(fact.relid), call_of_sync(fact)),
            errdetail("The statement was planned again without it."));
}

Names present_labels(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    const SourceColumn* column =
        find_column(fact, inquiry, present, [](const SourceColumn& one) { return one.type.enumeration != nullptr; });
    return column != nullptr ? column->type.enumeration->labels : Names{};
}

} // namespace braid::schema
