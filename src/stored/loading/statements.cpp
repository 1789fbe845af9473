#include "stored/loading/statements.h"

#include "catalog/declaration_text.h"
#include "pg/fixed_settings.h"
#include "query/expr.h"

namespace braid::stored {

Text same_key(Oid relid, const Vec<AttrNumber>& key) {
    return join_text(key.map([&](AttrNumber number) {
        const Text name = quote_identifier(get_attname(relid, number, false));
        return concat("fresh.", name, " = kept.", name);
    }),
                     " AND ");
}

Vec<pg::TextRow> run_canonical(Text sql) {
    return pg::with_fixed_settings([&] { return pg::run_sql(sql); });
}

Deletions deletions(Oid relid, Text table, const Replacement& replacement) {
    const Text rows = catalog::write_condition(relid, replacement.old_rows);
    if (replacement.key.empty() || is_always_true(replacement.old_rows))
        return {concat("DELETE FROM ", table, " WHERE ", rows)};
    return {concat("DELETE FROM ", table, " WHERE ", rows),
            concat("DELETE FROM ", table, " kept WHERE (", rows, ") IS NOT TRUE AND EXISTS (SELECT FROM ", table,
                   " fresh WHERE (", rows, ") AND ", same_key(relid, replacement.key), ")")};
}

Text new_rows_query(const Definition& definition, const Replacement& replacement) {
    return concat("SELECT * FROM (", definition.query, "\n) AS stored WHERE ",
                  catalog::write_condition(definition.relid, replacement.new_rows));
}

Text all_rows_query(const Definition& definition, const Replacement& replacement) {
    const Text fresh = new_rows_query(definition, replacement);
    if (is_always_true(replacement.old_rows))
        return fresh;
    return concat("WITH fresh AS MATERIALIZED (", fresh, ") TABLE fresh UNION ALL SELECT * FROM ",
                  catalog::qualified_name(definition.relid), " kept WHERE (",
                  catalog::write_condition(definition.relid, replacement.old_rows), ") IS NOT TRUE",
                  replacement.key.empty() ? ""
                                          : concat(" AND NOT EXISTS (SELECT FROM fresh WHERE ",
                                                   same_key(definition.relid, replacement.key), ")"));
}

} // namespace braid::stored
