// Rows that no query can see. A row outside its branch's bounds is fine if another branch shows it, as when the
// warehouse still holds last year and the lake already does.

#include "catalog/declaration_text.h"
#include "catalog/lineage.h"
#include "catalog/tables.h"
#include "pg/fixed_settings.h"
#include "schema/analyze/restriction.h"
#include "schema/verify/checks.h"

extern "C" {
#include <access/relation.h>
#include <catalog/partition.h>
#include <utils/typcache.h>
}

namespace braid::verifying {
namespace {

using Columns = Vec<AttrNumber>;

Expr* restriction_of(Oid relid) {
    if (!catalog::is_braid_table(relid))
        return nullptr;
    Relation relation = relation_open(relid, AccessShareLock);
    Expr* restriction = catalog::bounds_of(relation);
    relation_close(relation, NoLock);
    return restriction;
}

// The parents and views that may have the table as a branch.
Vec<Oid> wholes_over(Oid relid) {
    if (get_rel_relispartition(relid))
        return {llast_oid(get_partition_ancestors(relid))};
    return pg::run_sql(R"(
            SELECT inhparent FROM pg_inherits WHERE inhrelid = $1::oid
            UNION SELECT ev_class FROM pg_depend JOIN pg_rewrite r ON r.oid = objid
            WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass AND refobjid = $1::oid
            ORDER BY 1)",
                       {pg::relation_value(relid)})
        .map([](const pg::TextRow& row) { return atooid(row[0]); });
}

// Another branch, and which of its columns stand for which of the table's.
struct Sibling {
    Oid relid;
    Columns ours;
    Columns theirs;

    AttrNumber counterpart(AttrNumber column) const { return theirs[ours.index_of(column)]; }
};

void add_siblings(Oid relid, Oid whole, Vec<Sibling>& siblings) {
    for (const Vec<catalog::Origin>& column : catalog::origins_of(whole)) {
        const Vec<catalog::Origin> copies = column.where([](const catalog::Origin& origin) { return origin.is_copy; });
        const Vec<catalog::Origin> ours =
            copies.where([&](const catalog::Origin& origin) { return origin.relid == relid; });
        if (ours.empty())
            continue;
        for (const catalog::Origin& other : copies) {
            if (other.relid == relid)
                continue;
            int index = siblings.map([](const Sibling& sibling) { return sibling.relid; }).index_of(other.relid);
            if (index < 0) {
                index = siblings.size();
                siblings.push({other.relid});
            }
            siblings[index].ours.push(ours[0].column);
            siblings[index].theirs.push(other.column);
        }
    }
}

// The primary key with the columns that the bounds name, or else all that the branches share.
Columns identifying_columns(Oid relid, const Expr* restriction, const Vec<Sibling>& siblings) {
    const auto is_shared = [&](AttrNumber column) {
        return siblings.all([&](const Sibling& sibling) { return sibling.ours.contains(column); });
    };
    Columns columns = catalog::declarations(relid)->primary_key;
    if (columns.empty() || !columns.all(is_shared))
        columns = catalog::columns_of(relid).map([](const catalog::Column& column) { return column.number; });
    for (const AttrNumber column : columns_in(restriction))
        columns.push_unique(column);
    return columns.where(is_shared);
}

// As text where the branches' types differ or have no equality.
Text comparable(Oid relid, AttrNumber column, bool as_text) {
    return concat(quote_identifier(get_attname(relid, column, false)), as_text ? "::text" : "");
}

bool reads_same_rows(Oid relid, Oid other) {
    if (!catalog::is_braid_table(other))
        return false;
    const catalog::RemoteTable* left = catalog::remote_table(relid);
    const catalog::RemoteTable* right = catalog::remote_table(other);
    return left->server == right->server && left->query == nullptr && right->query == nullptr &&
           same_text(left->schema_name, right->schema_name) && same_text(left->table_name, right->table_name);
}

struct HiddenRowSearch {
    Oid relid;
    const Expr* restriction;
    Vec<Sibling> siblings;
    Columns columns;

    Text outputs(const Sibling* sibling) const {
        return join_text(columns.map([&](AttrNumber column) {
            const Oid type = get_atttype(relid, column);
            const bool as_text = !OidIsValid(lookup_type_cache(type, TYPECACHE_EQ_OPR)->eq_opr) ||
                                 siblings.any([&](const Sibling& other) {
                                     return get_atttype(other.relid, other.counterpart(column)) != type;
                                 });
            return sibling == nullptr ? comparable(relid, column, as_text)
                                      : comparable(sibling->relid, sibling->counterpart(column), as_text);
        }),
                         ", ");
    }

    // Branches over one remote table settle most rows among themselves, at the source.
    Text outside() const {
        Vec<Text> conditions{concat("(", catalog::write_condition(relid, restriction), ") IS NOT TRUE")};
        for (const Sibling& sibling : siblings)
            if (const Expr* theirs = restriction_of(sibling.relid);
                theirs != nullptr && reads_same_rows(relid, sibling.relid) && sibling.ours == sibling.theirs &&
                columns_in(theirs).all([&](AttrNumber column) { return sibling.theirs.contains(column); }))
                conditions.push(concat("(", catalog::write_condition(relid, theirs), ") IS NOT TRUE"));
        return concat(" FROM ONLY ", catalog::qualified_name(relid), " WHERE ", join_text(conditions, " AND "));
    }

    // A column by whose range the other branches can be read in part; 0 if there is none.
    AttrNumber ranged_column() const {
        for (const AttrNumber column : columns_in(restriction))
            if (columns.contains(column) &&
                Vec<Oid>{INT2OID, INT4OID, INT8OID, NUMERICOID, DATEOID, TIMESTAMPOID, TIMESTAMPTZOID}.contains(
                    get_atttype(relid, column)))
                return column;
        return InvalidAttrNumber;
    }

    Text find() const {
        const AttrNumber ranged = ranged_column();
        Text name = ranged == InvalidAttrNumber ? "1" : comparable(relid, ranged, false);
        const pg::TextRow extent =
            pg::run_sql(psprintf("SELECT count(*), count(%s), min(%s), max(%s)%s", name, name, name, outside()))[0];
        if (same_text(extent[0], "0"))
            return nullptr;
        Text sql = concat("SELECT ", outputs(nullptr), outside());
        for (const Sibling& sibling : siblings) {
            const Expr* theirs = restriction_of(sibling.relid);
            sql =
                concat(sql, " EXCEPT SELECT ", outputs(&sibling), " FROM ONLY ", catalog::qualified_name(sibling.relid),
                       " WHERE ", theirs == nullptr ? "true" : catalog::write_condition(sibling.relid, theirs));
            if (ranged != InvalidAttrNumber && same_text(extent[0], extent[1]))
                sql = concat(sql, " AND ", comparable(sibling.relid, sibling.counterpart(ranged), false), " BETWEEN ",
                             quote_literal_cstr(extent[2]), " AND ", quote_literal_cstr(extent[3]));
        }
        const Vec<pg::TextRow> rows = pg::run_sql(concat(sql, " LIMIT 1"));
        return rows.empty() ? nullptr : concat("no branch shows the row with ", shown(relid, columns, rows[0]));
    }
};

} // namespace

void check_hidden_rows(Oid relid, Report& report) {
    const Expr* restriction = restriction_of(relid);
    if (restriction == nullptr || !catalog::is_own(relid))
        return;
    HiddenRowSearch search{relid, restriction};
    for (const Oid whole : wholes_over(relid))
        add_siblings(relid, whole, search.siblings);
    // A table that is no branch of anything has a predicate in order to hide rows.
    const bool is_partition = get_rel_relispartition(relid);
    if ((search.siblings.empty() && !is_partition) ||
        !search.siblings.all([](const Sibling& sibling) { return may_read_in_full(sibling.relid); }))
        return;
    search.columns = identifying_columns(relid, restriction, search.siblings);
    report.check(relid, is_partition ? "partition_bounds" : "partition_predicate",
                 catalog::write_condition(relid, restriction), [&] {
                     pg::set_locally("braid.ignore_predicates", "on"); // until the check is undone
                     return search.find();
                 });
}

} // namespace braid::verifying
