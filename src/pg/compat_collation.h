// A collation's definition, which the catalogs of each PostgreSQL version spell differently.
#pragma once

#include "pg/text.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <catalog/pg_database.h>
#include <utils/syscache.h>
}

namespace braid::pg {

// A part that does not apply is empty.
struct Locale {
    char provider;
    Text collate, ctype; // of libc
    Text name;           // of the other providers
    Text rules;
    Text version; // of the library that provides it, when the collation was made
    bool is_deterministic;
};

// For the default collation, the database's.
inline Locale locale_of(Oid collation) {
#if PG_VERSION_NUM >= 170000
    constexpr int database_name = Anum_pg_database_datlocale, collation_name = Anum_pg_collation_colllocale;
#else
    constexpr int database_name = Anum_pg_database_daticulocale, collation_name = Anum_pg_collation_colliculocale;
#endif
#if PG_VERSION_NUM >= 160000
    constexpr int database_rules = Anum_pg_database_daticurules, collation_rules = Anum_pg_collation_collicurules;
#else
    constexpr int database_rules = 0, collation_rules = 0;
#endif
    const bool is_default = collation == DEFAULT_COLLATION_OID;
    const int cache = is_default ? DATABASEOID : COLLOID;
    HeapTuple tuple = SearchSysCache1(cache, ObjectIdGetDatum(is_default ? MyDatabaseId : collation));
    if (tuple == nullptr)
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("collation with OID %u does not exist", collation));
    bool is_null = true;
    const auto value = [&](int of_database, int of_collation) {
        return SysCacheGetAttr(cache, tuple, static_cast<AttrNumber>(is_default ? of_database : of_collation),
                               &is_null);
    };
    const auto string = [&](int of_database, int of_collation) -> Text {
        const Datum found = of_database == 0 ? 0 : value(of_database, of_collation);
        return found == 0 || is_null ? "" : TextDatumGetCString(found);
    };
    const Locale locale{DatumGetChar(value(Anum_pg_database_datlocprovider, Anum_pg_collation_collprovider)),
                        string(Anum_pg_database_datcollate, Anum_pg_collation_collcollate),
                        string(Anum_pg_database_datctype, Anum_pg_collation_collctype),
                        string(database_name, collation_name),
                        string(database_rules, collation_rules),
                        string(Anum_pg_database_datcollversion, Anum_pg_collation_collversion),
                        is_default || DatumGetBool(value(0, Anum_pg_collation_collisdeterministic))};
    ReleaseSysCache(tuple);
    return locale;
}

inline bool is_plain_locale(Text name) {
    return same_text(name, "C") || same_text(name, "POSIX");
}

inline bool folds_only_ascii(Oid collation) {
    const Locale locale = locale_of(collation);
    if (locale.provider == 'b')
        return is_plain_locale(locale.name);
    return locale.provider == 'c' && is_plain_locale(locale.ctype);
}

} // namespace braid::pg
