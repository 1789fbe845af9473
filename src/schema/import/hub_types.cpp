#include "schema/import/hub_types.h"

#include "pg/enums.h"
#include "pg/labels.h"
#include "pg/spi.h"
#include "pg/subtransaction.h"
#include "pg/types.h"
#include "pg/typmods.h"
#include "schema/import/names.h"

extern "C" {
#include <catalog/heap.h>
#include <catalog/pg_type.h>
#include <parser/parse_type.h>
#include <parser/parser.h>
#include <utils/syscache.h>
}

namespace braid::schema {
namespace {

using pg::labels_of;

// Another role's enum serves only under the source's very name: its owner could change or drop it.
Oid existing_enum(const SourceEnum& source, Oid schema) {
    for (const pg::TextRow& row : pg::run_sql(R"(
            SELECT t.oid FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace
            WHERE typtype = 'e' AND (typname = $2 OR starts_with(typname, $2) AND substr(typname, length($2) + 1) ~ '^_\d+$')
                AND ((nspname, typname) = ($1, $2) OR typowner = to_regrole(quote_ident(current_user)))
                AND nspname !~ '^pg_temp' AND has_schema_privilege(n.oid, 'USAGE') AND has_type_privilege(t.oid, 'USAGE')
            ORDER BY (nspname, typname) = ($1, $2) DESC, n.oid = $3::oid DESC, t.oid)",
                                              {source.schema, source.name, psprintf("%u", schema)}))
        if (same_names(labels_of(atooid(row[0])), source.labels))
            return atooid(row[0]);
    return InvalidOid;
}

Oid type_in(Oid schema, Text name) {
    return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(name), ObjectIdGetDatum(schema));
}

Oid element_or_self(Oid type) {
    return OidIsValid(get_element_type(type)) ? get_element_type(type) : type;
}

bool has_room(Oid type, int32 typmod, int32 source_typmod) {
    if (typmod < 0 || typmod == source_typmod)
        return true;
    if (source_typmod < 0)
        return false;
    return typmod > source_typmod &&
           (type == VARCHAROID ||
            (type == NUMERICOID && pg::numeric_scale(typmod) == pg::numeric_scale(source_typmod)));
}

} // namespace

Oid peeled(Oid type) {
    const Oid element = get_element_type(getBaseType(type));
    return OidIsValid(element) ? get_array_type(getBaseType(element)) : getBaseType(type);
}

HubType TypeNames::find(Text name) {
    if (name == nullptr)
        return {};
    for (const auto& [known, type] : known_)
        if (same_text(known, name))
            return type;
    HubType type{};
    pg::attempt([&] {
        HubType found{};
        typenameTypeIdAndMod(nullptr, nth<TypeName>(raw_parser(name, RAW_PARSE_TYPE_NAME), 0), &found.type,
                             &found.typmod);
        CheckAttributeType(name, found.type, get_typcollation(found.type), NIL, 0); // no column can have a pseudo-type
        if (!pg::is_object_name(found.type)) // which the hub would look for among its own objects
            type = found;
    });
    known_.push({name, type});
    return type;
}

Oid HubTypes::enum_like(const SourceEnum& source) {
    for (const auto& [known, type] : enums_)
        if (same_text(known->name, source.name) && same_text(known->schema, source.schema) &&
            same_names(known->labels, source.labels))
            return type;
    Oid type = existing_enum(source, schema_);
    if (!OidIsValid(type)) {
        Text name = free_name(source.name, [&](Text candidate) {
            return OidIsValid(type_in(schema_, candidate)) ||
                   tables_->any([&](const SourceTable& table) { return same_text(table.name, candidate); });
        });
        pg::run_sql(concat(
            "CREATE TYPE ", quote_qualified_identifier(get_namespace_name(schema_), name), " AS ENUM (",
            join_text(source.labels.map([](Text label) -> Text { return quote_literal_cstr(label); }), ", "), ")"));
        type = type_in(schema_, name);
    }
    enums_.push({&source, type});
    return type;
}

HubType HubTypes::of(const SourceType& source) {
    HubType base = names_.find(source.hub_type);
    if (source.enumeration != nullptr) {
        const Oid type = enum_like(*source.enumeration);
        base = {source.is_enum_array ? get_array_type(type) : type, -1};
    }
    if (!OidIsValid(base.type))
        return {TEXTOID, -1, true};
    const HubType domain = names_.find(source.domain);
    return OidIsValid(domain.type) && peeled(domain.type) == base.type ? domain : base;
}

Text type_sql(const HubType& type) {
    return format_type_with_typemod(type.type, type.typmod);
}

bool holds(const catalog::Column& column, const SourceType& source, TypeNames& names) {
    int32 typmod = column.typmod;
    getBaseTypeAndTypmod(column.type, &typmod);
    const Oid type = peeled(column.type);
    const bool is_any_text = type == TEXTOID || (type == VARCHAROID && typmod < 0);
    if (source.enumeration != nullptr)
        return is_any_text || (type_is_array(type) == source.is_enum_array &&
                               pg::are_within(source.enumeration->labels, labels_of(element_or_self(type))));
    if (source.other_hub_type != nullptr && names.find(source.other_hub_type).type == type)
        return true;
    const HubType theirs = names.find(source.hub_type);
    if (!OidIsValid(theirs.type) || theirs.type == TEXTOID || (theirs.type == VARCHAROID && is_any_text))
        return is_any_text;
    const Vec<Oid> widening{INT2OID, INT4OID, INT8OID, NUMERICOID};
    if (type != theirs.type)
        return typmod < 0 && widening.contains(theirs.type) && widening.index_of(theirs.type) < widening.index_of(type);
    return has_room(type, typmod, theirs.typmod);
}

bool extend_enum(Oid type, const SourceEnum& source) {
    const Oid element = element_or_self(peeled(type));
    const Names present = labels_of(element);
    if (present.empty() || !pg::are_within(present, source.labels))
        return false;
    for (int index = 0; index < source.labels.size(); ++index)
        if (!has_name(present, source.labels[index]))
            pg::run_sql(concat("ALTER TYPE ", format_type_be(element), " ADD VALUE ",
                               quote_literal_cstr(source.labels[index]), index == 0 ? " BEFORE " : " AFTER ",
                               quote_literal_cstr(index == 0 ? present[0] : source.labels[index - 1])));
    return true;
}

} // namespace braid::schema
