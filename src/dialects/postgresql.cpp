#include "dialects/known.h"

namespace braid::dialects {

namespace {

// The role's path must go on finding its tables, but pg_catalog comes first once the path does not name it.
constexpr Text put_catalog_first = R"(
    SELECT pg_catalog.set_config('search_path',
        COALESCE(pg_catalog.string_agg(pg_catalog.quote_ident(n), ','), ''), false)
    FROM pg_catalog.unnest(pg_catalog.current_schemas(false)) n WHERE n OPERATOR(pg_catalog.<>) 'pg_catalog')";

// Only ODBC reads the entries about sessions. Compiling a query at the source seldom repays its time.
constexpr Text setup[] = {
    "SET client_encoding = 'UTF8'", // psqlODBC leaves it at the source's own
    "SET jit = off",
    "SET standard_conforming_strings = on",
    "SET array_nulls = on",
    "SET transform_null_equals = off",
    "SET extra_float_digits = 3",
    "SET cursor_tuple_fraction = 1",
    put_catalog_first,
};

// A partitioned table's own count is missing or stale, and a view has none.
// It is asked for each of a thousand tenants' tables, so it has no join, which could read a whole catalog.
constexpr Text row_count = R"(
WITH RECURSIVE family(oid) AS (
    SELECT CASE WHEN $1::text = '' THEN to_regclass(quote_ident($2::text))::oid ELSE (
        SELECT oid FROM pg_class WHERE relname = $2::text::name
            AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1::text::name)) END
  UNION SELECT unnest(ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = family.oid)) FROM family)
SELECT sum(CASE WHEN relpages > 0 THEN reltuples / relpages ELSE 60 END
           * (pg_relation_size(oid) / current_setting('block_size')::int))::text
FROM pg_class WHERE oid = ANY (ARRAY(TABLE family)) AND relkind IN ('r', 'm'))";

} // namespace

constinit const Dialect postgresql{
    .name = "postgresql",
    .title = "PostgreSQL",
    .product = "PostgreSQL",
    .is_postgres = true,
    .was_run = true,
    .oldest_version = "12",
    .has_boolean_values = true,
    .most_values = PG_INT32_MAX,
    .rows_per_insert = 1000,
    .setup = setup,
    .begin = "BEGIN ISOLATION LEVEL {0}",
    .savepoint = "SAVEPOINT {0}",
    .release = "RELEASE SAVEPOINT {0}",
    .rollback_to = "ROLLBACK TO SAVEPOINT {0}",
    .impatient = "SET lock_timeout = '1s'",
    .patient = "RESET lock_timeout",
    .read_only = "SET default_transaction_read_only = on",
    .read_write = "RESET default_transaction_read_only",
    .session_id = "SELECT pg_catalog.pg_backend_pid()",
    .row_count = row_count,
};

} // namespace braid::dialects
