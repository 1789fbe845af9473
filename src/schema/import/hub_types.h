// The hub's type for a column of the source.
#pragma once

#include "sources/source_catalog.h"

namespace braid::schema {

struct HubType {
    Oid type;
    int32 typmod;
    bool is_stand_in; // the hub has no counterpart, so this is text
};

// Remembers what the hub makes of each type name.
class TypeNames {
public:
    // With an invalid OID if the hub has no such type.
    HubType find(Text name);

private:
    Vec<std::pair<Text, HubType>> known_;
};

class HubTypes {
public:
    // New enums go into `schema`, under names other than those of `tables`, which may be created there later.
    HubTypes(Oid schema, const Vec<SourceTable>& tables) : schema_(schema), tables_(&tables) {}

    // Creates an enum if the hub has none with the same name and labels.
    HubType of(const SourceType& source);

private:
    Oid enum_like(const SourceEnum& source);

    Oid schema_;
    const Vec<SourceTable>* tables_;
    TypeNames names_;
    Vec<std::pair<const SourceEnum*, Oid>> enums_;
};

Text type_sql(const HubType& type);

// Whether a column of the hub's type holds every value of the source's type, and orders them alike.
bool holds(const catalog::Column& column, const SourceType& source, TypeNames& names);

// Without any domain, also that of an array's elements.
Oid peeled(Oid type);

// Gives the hub's enum the labels that the source has added. False if they differ in any other way.
bool extend_enum(Oid type, const SourceEnum& source);

} // namespace braid::schema
