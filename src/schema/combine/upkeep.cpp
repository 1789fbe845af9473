#include "schema/combine/upkeep.h"

#include "pg/as_role.h"
#include "pg/spi.h"
#include "pg/subtransaction.h"
#include "schema/combine/union_view.h"
#include "schema/views/dependents.h"

extern "C" {
#include <storage/lmgr.h>
}

namespace braid::combining {
namespace {

void run_as_owner(const Combination& combination, Text sql) {
    as_role(combination.owner, [&] { pg::run_sql(sql); });
}

void rename(Oid view, const Combination& combination, Text column, Text name) {
    const Text what = column != nullptr ? concat("COLUMN ", quote_identifier(column)) : "";
    run_as_owner(combination, concat("ALTER VIEW ", catalog::qualified_name(view), " RENAME ", what, " TO ",
                                     quote_identifier(name)));
}

// PostgreSQL would store such a view, and fail only when it is read.
void refuse_cycle(Oid view, const UnionView& content) {
    const Vec<Oid> readers = schema::views_above(view);
    for (const Branch& branch : content.branches)
        if (readers.contains(branch.relid))
            ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
                    errmsg("cannot make view %s a shard of %s, which it reads", catalog::qualified_name(branch.relid),
                           catalog::qualified_name(view)),
                    errhint("Leave out the schema \"%s\", or give the views a new schema.", branch.shard));
}

// A name that is taken waits until it is free.
bool follow_names(Oid view, const Combination& combination, UnionView& content) {
    bool has_changed = false;
    if (const Text tag = get_attname(view, 1, false); !same_text(tag, combination.tag))
        rename(view, combination, tag, combination.tag);
    for (UnionColumn& column : content.columns) {
        const Text name = agreed_name(content, column);
        if (name == nullptr || get_attnum(view, name) != InvalidAttrNumber)
            continue;
        rename(view, combination, std::exchange(column.name, name), name);
        has_changed = true;
    }
    const Text name = content.branches.empty() ? nullptr : name_in_shard(combination, content.branches[0].relid);
    const auto has_it = [&](const Branch& branch) { return same_text(name_in_shard(combination, branch.relid), name); };
    if (name == nullptr || !content.branches.all(has_it) || OidIsValid(get_relname_relid(name, combination.schema)))
        return has_changed;
    rename(view, combination, nullptr, name);
    return true;
}

void store_query(Oid view, const Combination& combination, const UnionView& content, schema::ViewRebuild& rebuild) {
    if (content.branches.empty())
        return run_as_owner(combination, concat("DROP VIEW ", catalog::qualified_name(view)));
    const Names names = Names{combination.tag} + content.columns.map([](const UnionColumn& one) { return one.name; });
    const bool keeps_columns =
        catalog::columns_of(view).all([&](const catalog::Column& old) { return schema::has_name(names, old.name); });
    const Text query = union_query(content, combination.tag);
    if (keeps_columns)
        rebuild.redefine(view, {query});
    else
        view = rebuild.replace(view, query, names);
    store_combination(view, combination, union_digest(content, combination.tag));
}

} // namespace

void create_view(const Combination& combination, Shards& shards, Text name) {
    const UnionView content = with_current_columns(with_shards({}, combination, shards, name), combination.tag);
    const Text qualified = quote_qualified_identifier(get_namespace_name(combination.schema), name);
    run_as_owner(combination, concat("CREATE VIEW ", qualified, " AS ", union_query(content, combination.tag)));
    store_combination(get_relname_relid(name, combination.schema), combination, union_digest(content, combination.tag));
}

bool update_view(Oid view, const Combination& combination, Shards& shards) {
    // Two sessions that each sync a shard would otherwise each miss the other's change.
    LockRelationOid(view, ShareUpdateExclusiveLock);
    UnionView content = read_union(view);
    if (!same_text(combination_of(view).server, combination.server)) // the shards' names mean other tables now
        content.branches.clear();
    content = with_shards(content, combination, shards, get_rel_name(view));
    refuse_cycle(view, content);
    const bool was_renamed = follow_names(view, combination, content);
    content = with_current_columns(content, combination.tag);
    if (!content.branches.empty() && same_text(digest_of(view), union_digest(content, combination.tag))) {
        store_combination(view, combination, digest_of(view));
        return was_renamed;
    }
    schema::ViewRebuild rebuild;
    store_query(view, combination, content, rebuild);
    rebuild.reattach();
    return true;
}

Vec<Oid> tables_behind(const Vec<Oid>& views, const Shards& shards) {
    Vec<Oid> tables = shards.all_tables();
    for (const Oid view : views)
        for (const Branch& branch : read_union(view).branches)
            if (!shards.has_tables(branch.shard))
                tables.push(branch.relid);
    return tables;
}

Names missing_views(const Combination& combination, Shards& shards) {
    Vec<Oid> shown; // by a view whose name differs from that of its tables
    Names names;
    for (const Oid view : combined_views(combination.schema)) {
        names.push(get_rel_name(view));
        for (const Branch& branch : read_union(view).branches)
            if (same_text(branch.shard, combination.shards[0]))
                shown.push(branch.relid);
    }
    return shards.names_of_tables().where([&](Text name) {
        return shards.all_have(name) && !schema::has_name(names, name) &&
               !shown.contains(shards.table(combination.shards[0], name));
    });
}

Vec<Oid> release_column(Oid relid, AttrNumber column) {
    Vec<Oid> views;
    for (const ObjectAddress& dependent : schema::dependents_of(relid, column))
        if (const Oid view = schema::view_defined_by(dependent); OidIsValid(view) && is_combined(view))
            views.push_unique(view);
    for (const Oid view : views) {
        LockRelationOid(view, AccessExclusiveLock);
        schema::forget_dependency(view, relid, column);
        forget_digest(view);
    }
    return views;
}

void follow_change(Oid view, schema::ViewRebuild& rebuild) {
    const Combination combination = combination_of(view);
    const UnionView content = with_current_columns(read_union(view), combination.tag);
    if (content.branches.empty() || !has_same_columns(view, content))
        store_query(view, combination, content, rebuild);
}

} // namespace braid::combining
