// Keys, constraints and replicas against the rows.

#include "catalog/declaration_upkeep.h"
#include "catalog/tables.h"
#include "schema/verify/checks.h"

extern "C" {
#include <access/transam.h>
#include <utils/typcache.h>
}

namespace braid::verifying {
namespace {

using Columns = Vec<AttrNumber>;

Text name_of(Oid relid, AttrNumber column) {
    return quote_identifier(get_attname(relid, column, false));
}

Text none_null(Oid relid, const Columns& columns) {
    return join_text(
        columns.map([&](AttrNumber column) { return concat(name_of(relid, column), " IS DISTINCT FROM NULL"); }),
        " AND ");
}

// Counts, as a planner answers IS NULL from the very constraint that is in doubt.
Text find_nulls(Oid relid, const Columns& columns) {
    const Vec<Text> counts =
        columns.map([&](AttrNumber column) { return concat("count(*) - count(", name_of(relid, column), ")"); });
    const pg::TextRow row =
        pg::run_sql(concat("SELECT ", join_text(counts, ", "), " FROM ", catalog::qualified_name(relid)))[0];
    Vec<Text> problems;
    for (int index = 0; index < columns.size(); ++index)
        if (!same_text(row[index], "0"))
            problems.push(concat(name_of(relid, columns[index]), " is NULL in ", row[index],
                                 same_text(row[index], "1") ? " row" : " rows"));
    return problems.empty() ? nullptr : join_text(problems, ", ");
}

Text find_duplicate(Oid relid, const catalog::UniqueKey& key) {
    Text columns = catalog::column_list(relid, key.columns);
    Vec<pg::TextRow> rows = pg::run_sql(
        psprintf("SELECT %s, count(*) FROM %s WHERE %s AND %s GROUP BY %s HAVING count(*) > 1 LIMIT 1", columns,
                 catalog::qualified_name(relid), none_null(relid, key.columns),
                 key.condition == nullptr ? "true" : catalog::write_condition(relid, key.condition), columns));
    return rows.empty() ? nullptr : concat(shown(relid, key.columns, rows[0]), " occurs ", rows[0].back(), " times");
}

// An extension's "=" is not on the search path.
Text equality(Text left, Oid left_type, Text right, Oid right_type) {
    const Oid equals = lookup_type_cache(left_type, TYPECACHE_EQ_OPR)->eq_opr;
    if (getBaseType(left_type) != getBaseType(right_type) || equals < FirstNormalObjectId)
        return concat(left, " = ", right);
    StringInfo clause = makeStringInfo();
    generate_operator_clause(clause, left, left_type, equals, right, right_type);
    return clause->data;
}

// Only the distinct values travel when the two tables are on different servers.
Text find_orphan(Oid relid, const catalog::ForeignKey& key) {
    const Oid target = key.referenced_table;
    Vec<Text> matches;
    for (int index = 0; index < key.columns.size(); ++index)
        matches.push(equality(concat("r.", name_of(target, key.referenced_columns[index])),
                              get_atttype(target, key.referenced_columns[index]),
                              concat("t.", name_of(relid, key.columns[index])),
                              get_atttype(relid, key.columns[index])));
    Text columns = catalog::column_list(relid, key.columns);
    const Vec<pg::TextRow> rows = pg::run_sql(psprintf(
        "SELECT * FROM (SELECT %s FROM %s WHERE %s GROUP BY %s) t WHERE NOT EXISTS (SELECT FROM %s r WHERE %s) LIMIT 1",
        columns, catalog::qualified_name(relid), none_null(relid, key.columns), columns,
        catalog::qualified_name(target), join_text(matches, " AND ")));
    return rows.empty() ? nullptr
                        : concat(shown(relid, key.columns, rows[0]), " is not in ", catalog::qualified_name(target));
}

// CASE keeps a planner from refuting the filter by the constraint itself.
Text find_violation(Oid relid, const Expr* check) {
    const Columns columns = columns_in(check);
    const Vec<pg::TextRow> rows = pg::run_sql(psprintf(
        "SELECT %s FROM ONLY %s WHERE CASE WHEN NOT (%s) THEN 1 ELSE 0 END = 1 LIMIT 1",
        catalog::column_list(relid, columns), catalog::qualified_name(relid), catalog::write_condition(relid, check)));
    return rows.empty() ? nullptr : concat("false for ", shown(relid, columns, rows[0]));
}

void check_constraints(Oid relid, const Columns& primary_key, Report& report) {
    Columns not_null;
    for (const catalog::Column& column : catalog::columns_of(relid))
        if (column.not_null && !primary_key.contains(column.number))
            not_null.push(column.number);
    if (!not_null.empty())
        report.check(relid, "not_null", catalog::column_list(relid, not_null),
                     [&] { return find_nulls(relid, not_null); });
    for (const pg::TextRow& row : pg::run_sql("SELECT conbin FROM pg_constraint WHERE conrelid = $1::oid AND contype = "
                                              "'c' AND convalidated ORDER BY conname",
                                              {pg::relation_value(relid)})) {
        const Expr* check = expr_of(stringToNode(row[0]));
        report.check(relid, "check", catalog::write_condition(relid, check),
                     [&] { return find_violation(relid, check); });
    }
}

Text find_extra_row(Oid relid, Oid other, Text row) {
    const Vec<pg::TextRow> rows =
        pg::run_sql(psprintf("SELECT %s FROM ONLY %s EXCEPT ALL SELECT %s FROM ONLY %s LIMIT 1", row,
                             catalog::qualified_name(relid), row, catalog::qualified_name(other)));
    return rows.empty() ? nullptr
                        : concat("the row ", rows[0][0], " of ", catalog::qualified_name(relid), " is missing from ",
                                 catalog::qualified_name(other));
}

} // namespace

void check_keys(Oid relid, Report& report) {
    const catalog::Declarations keys = catalog::stored_meaning(relid).keys;
    const auto check = [&](Text kind, const catalog::Declarations& one, auto find) {
        report.check(relid, kind, catalog::write_declaration(relid, kind, {one}), find);
    };
    if (!keys.primary_key.empty())
        check("primary_key", {.primary_key = keys.primary_key}, [&] {
            Text nulls = find_nulls(relid, keys.primary_key);
            return nulls != nullptr ? nulls : find_duplicate(relid, {keys.primary_key, nullptr});
        });
    for (const catalog::UniqueKey& key : keys.unique_keys)
        check("unique_keys", {.unique_keys = {key}}, [&] { return find_duplicate(relid, key); });
    for (const catalog::ForeignKey& key : keys.foreign_keys)
        if (may_read_in_full(key.referenced_table))
            check("foreign_keys", {.foreign_keys = {key}}, [&] { return find_orphan(relid, key); });
    if (catalog::is_braid_table(relid))
        check_constraints(relid, keys.primary_key, report);
}

// Rows travel only if the digests differ.
void check_replica(Oid relid, Oid other, Report& report) {
    const Columns columns = catalog::columns_of(relid).map([](const catalog::Column& column) { return column.number; });
    Text row = concat("ROW(", catalog::column_list(relid, columns), ")::text COLLATE \"C\"");
    const auto digest = [&](Oid table) {
        const pg::TextRow sums = pg::run_sql(psprintf("SELECT count(*), sum(hashtextextended(%s, 0)) FROM ONLY %s", row,
                                                      catalog::qualified_name(table)))[0];
        return sums[1] == nullptr ? "" : concat(sums[0], " ", sums[1]);
    };
    report.check(relid, "replica_group", catalog::remote_table(relid)->replica_group, [&]() -> Text {
        if (same_text(digest(relid), digest(other)))
            return nullptr;
        Text problem = find_extra_row(relid, other, row);
        return problem != nullptr ? problem : find_extra_row(other, relid, row);
    });
}

} // namespace braid::verifying
