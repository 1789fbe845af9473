#include "sources/postgres/catalog/constraints.h"

#include "pg/arrays.h"

namespace braid::schema::postgres {

// An inheritance parent's constraints say nothing of its children's rows, which a query on it returns too.
const Text has_heirs_sql =
    "(c.relkind <> 'p' AND c.relhassubclass AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid))";

const Text has_bounds_sql =
    "c.relispartition AND c.relkind <> 'f' AND NOT EXISTS (SELECT FROM loose WHERE attrelid = c.oid)";

const Text is_not_null_sql = R"((a.attnotnull
    AND NOT EXISTS (
        SELECT FROM pg_constraint WHERE conrelid = c.oid AND conkey[1] = a.attnum AND contype = 'n' AND NOT convalidated
        OFFSET 0)
    AND NOT (c.has_heirs AND EXISTS (
        SELECT FROM pg_inherits JOIN pg_attribute h ON h.attrelid = inhrelid
        WHERE inhparent = c.oid AND h.attname = a.attname AND NOT h.attnotnull OFFSET 0))))";

// A unique index counts only if it tells rows apart as "=" does.
const Text keys_sql = R"(
    SELECT c.oid, CASE WHEN indisprimary THEN 'primary' ELSE 'unique' END,
        (SELECT relname FROM pg_class WHERE oid = indexrelid), pg_get_expr(indpred, c.oid),
        (indkey::int2[])[0:indnkeyatts - 1], 0::oid, NULL::int2[]
    FROM chosen c JOIN pg_index i ON indrelid = c.oid
    WHERE NOT has_heirs AND indisunique AND indisvalid AND indimmediate AND indexprs IS NULL
        AND true = ALL (
            SELECT (
                SELECT (opcdefault OR opcname LIKE '%pattern_ops')
                    AND (SELECT amname = 'btree' FROM pg_am WHERE oid = opcmethod)
                FROM pg_opclass WHERE oid = class)
            FROM unnest(indclass::oid[]) class)
        AND (NOT EXISTS (SELECT FROM loose WHERE attrelid = c.oid OFFSET 0) OR indpred IS NULL AND NOT EXISTS (
            SELECT FROM generate_series(0, indnkeyatts - 1) k JOIN pg_attribute ON attnum = indkey[k]
            WHERE attrelid = c.oid AND attcollation <> indcollation[k])))";

// A foreign key to a partitioned table has a child for each partition, none of which holds alone. Row security may hide
// a referenced row. Triggers enforce the key, so it says nothing once one has been turned off: that shows in a catalog
// row newer than the constraint's, also after the trigger is on again.
const Text foreign_keys_sql = R"(
    SELECT c.oid, 'foreign', conname, NULL, conkey, confrelid, confkey
    FROM chosen c JOIN pg_constraint k ON conrelid = c.oid
    WHERE contype = 'f' AND convalidated AND NOT condeferrable AND NOT has_heirs
        AND (
            SELECT NOT r.relrowsecurity AND NOT r.relispartition AND (r.relkind = 'p' OR NOT r.relhassubclass
                OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = r.oid))
            FROM pg_class r WHERE r.oid = k.confrelid)
        AND (conparentid = 0 OR confrelid = (SELECT p.confrelid FROM pg_constraint p WHERE p.oid = k.conparentid))
        AND true = ALL (SELECT (SELECT oprname = '=' FROM pg_operator WHERE oid = op) FROM unnest(conpfeqop) op)
        AND NOT EXISTS (SELECT FROM loose WHERE attrelid = confrelid AND attnum = ANY (confkey) OFFSET 0)
        AND NOT EXISTS (
            WITH RECURSIVE family (member, written) AS (
                SELECT oid, xmin FROM pg_constraint WHERE oid IN (k.oid, k.conparentid) UNION ALL
                SELECT child.* FROM family, LATERAL (
                    SELECT oid, xmin FROM pg_constraint WHERE conparentid = member OFFSET 0) child)
            SELECT FROM family WHERE EXISTS (
                SELECT FROM pg_trigger t WHERE tgconstraint = member
                    AND (tgenabled IN ('D', 'R') OR age(t.xmin) < least(age(written), age(k.xmin))) OFFSET 0)))";

const Text checks_sql = R"(
    SELECT c.oid, 'check', conname, pg_get_expr(conbin, c.oid), NULL, 0, NULL
    FROM chosen c JOIN pg_constraint ON conrelid = c.oid
    WHERE contype = 'c' AND convalidated AND relkind <> 'f' AND NOT (has_heirs AND connoinherit)
        AND NOT EXISTS (SELECT FROM loose WHERE attrelid = c.oid AND attnum = ANY (conkey) OFFSET 0))";

Text constraints_sql(Text table, Text parts) {
    constexpr Text named_sql = R"(
        SELECT %s::text, kind, name::text, condition,
            ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = owner AND attnum = k)
                FROM unnest(columns) WITH ORDINALITY u (k, n) ORDER BY n)::text,
            (SELECT ARRAY[(SELECT nspname FROM pg_namespace WHERE oid = relnamespace), relname]::text FROM pg_class
                WHERE oid = target),
            ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = target AND attnum = k)
                FROM unnest(target_columns) WITH ORDINALITY u (k, n) ORDER BY n)::text
        FROM (%s) found (owner, kind, name, condition, columns, target, target_columns))";
    return psprintf(named_sql, table, parts);
}

void add_constraint(SourceTable& table, const pg::TextRow& row) {
    enum { kind = 1, name, condition, columns, target, target_columns };
    if (same_text(row[kind], "primary"))
        table.primary_key = pg::texts_in(row[columns]);
    else if (same_text(row[kind], "unique"))
        table.unique_keys.push({pg::texts_in(row[columns]), row[condition]});
    else if (same_text(row[kind], "check"))
        table.checks.push({row[name], row[condition]});
    else if (const Names words = pg::texts_in(row[target]); !words.empty())
        table.foreign_keys.push({pg::texts_in(row[columns]), words[0], words[1], pg::texts_in(row[target_columns])});
}

} // namespace braid::schema::postgres
