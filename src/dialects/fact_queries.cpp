#include "dialects/fact_queries.h"

namespace braid::dialects {
namespace {

constexpr Text mariadb_not_null = R"(
    SELECT '%1$d', '', column_name FROM information_schema.columns
    WHERE table_schema = %2$s AND table_name = %3$s AND is_nullable = 'NO')";

constexpr Text mariadb_keys = R"(
    SELECT '%1$d', CONCAT('key ', index_name), column_name FROM information_schema.statistics
    WHERE table_schema = %2$s AND table_name = %3$s AND non_unique = 0)";

// A primary key without an index of its own is the rowid.
constexpr Text sqlite_not_null = R"(
    SELECT '%1$d', '', name FROM pragma_table_xinfo(%3$s, %2$s)
    WHERE "notnull" OR pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(%3$s, %2$s) WHERE origin = 'pk'))";

constexpr Text sqlite_keys = R"(
    SELECT '%1$d', 'primary', name FROM pragma_table_xinfo(%3$s, %2$s) WHERE pk
    UNION ALL
    SELECT '%1$d', 'key ' || l.name, i.name FROM pragma_index_list(%3$s, %2$s) l, pragma_index_info(l.name, %2$s) i
    WHERE l."unique" AND NOT l.partial)";

constexpr FactQueries all_queries[] = {
    {&mariadb, "DATABASE()", mariadb_not_null, mariadb_keys, true},
    {&mysql, "DATABASE()", mariadb_not_null, mariadb_keys, true},
    {&sqlite, "'main'", sqlite_not_null, sqlite_keys, false},
};

} // namespace

const FactQueries* fact_queries_of(const Dialect& dialect) {
    for (const FactQueries& queries : all_queries)
        if (queries.dialect == &dialect)
            return &queries;
    return nullptr;
}

} // namespace braid::dialects
