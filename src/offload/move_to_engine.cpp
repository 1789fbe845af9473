//   before: hub:    (edw: partial sums UNION ALL lake: partial sums) JOIN (crm: customer) GROUP BY country
//   after:  engine: the same tree, with each input read through the engine's own catalog or from a scratch table
// The query has been placed already, so its inputs are pruned and partly aggregated.
// Requires: nothing is volatile, as the executor may have to start again without the engine.

#include "offload/move_to_engine.h"

#include "cost/time.h"
#include "dialects/trino.h"
#include "offload/permissions.h"
#include "query/build.h"
#include "query/subquery.h"
#include "remote/writes.h"
#include "writer/extent.h"
#include "writer/writer.h"

namespace braid {
namespace {

// Trino folds every name to lower case.
bool is_lower_case(Text name) {
    for (; name != nullptr && *name != '\0'; ++name)
        if ((*name >= 'A' && *name <= 'Z') || IS_HIGHBIT_SET(*name))
            return false;
    return name != nullptr;
}

bool can_read_directly(const Rel* scan, const Copy& copy) {
    const remote::Endpoint source = endpoint_of(copy.site);
    const catalog::RemoteTable* table = catalog::remote_table(copy.relid);
    return catalog::may_read_directly(source.server, source.user) && table->query == nullptr &&
           is_lower_case(table->schema_name) && is_lower_case(table->table_name) && scan->columns.all([&](Col column) {
               const ColumnType declared = type_of(column);
               return origin_of(scan, column) > 0 && is_lower_case(table->column_names[origin_of(scan, column) - 1]) &&
                      dialects::trino_type(declared.type, declared.typmod) != nullptr;
           });
}

// The statement with each table that the engine can read itself moved there. Of replicas it reads those at `source`,
// so that it can pass their joins on.
Rel* read_directly(Rel* rel, Site source) {
    if (rel->op != Op::scan || runs_at(rel, workspace->engine))
        return map_inputs(rel, [&](Rel* input) { return read_directly(input, source); });
    const Vec<Copy> readable = rel->table->copies.where([&](const Copy& copy) { return can_read_directly(rel, copy); });
    if (readable.empty() || !remote::others_see_the_same_rows())
        return rel;
    const Copy chosen = (readable.where([&](const Copy& copy) { return copy.site == source; }) + readable)[0];
    Table* table = make<Table>(*rel->table);
    table->copies = {{chosen.relid, workspace->engine}};
    table->at_source = rel->table;
    table->source = chosen.site;
    Rel* scan = edit(rel);
    scan->table = table;
    return scan;
}

// The user's own login on the engine can read a scratch table, so it must hold nothing that a view would hide.
bool reads_as_user(const Rel* root) {
    const auto is_foreign = [](const Rel* rel) {
        return rel->table != nullptr && OidIsValid(rel->table->role) && rel->table->role != GetUserId();
    };
    return superuser() || !(any_rel(root, is_foreign) || subqueries_below(root).any([&](int id) {
               return any_rel(subquery_at(id)->rel, is_foreign);
           }));
}

Rel* streamed(Rel* rel, Cols needed) {
    if (!stands_alone(rel) || !reads_as_user(rel) || !needed.list().all([&](Col column) {
            return dialects::trino_type(type_of(column).type, stored_typmod(rel, column)) != nullptr;
        }))
        return nullptr;
    if (needed.empty()) { // a table needs a column
        needed = Cols::only(new_column_for(boolean(true)));
        rel = project(rel, {{needed.first(), boolean(true)}});
    }
    Rel* reader = new_rel(Op::shared);
    reader->origins = reader->columns = needed.list();
    reader->id = add_subquery({.rel = rel, .columns = reader->columns, .is_shared = true});
    reader->is_streamed = true;
    return reader;
}

Rel* as_input(Rel* rel, Cols needed);

// Null if the engine cannot run the operator.
Rel* on_engine(Rel* rel, Cols needed) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    Rel* moved = nullptr;
    if (is_remote(rel)) {
        moved = read_directly(rel, ranked_sites(rel, needed)[0]);
    } else if (!rel->inputs.empty() && shape_of(rel).has_scan && refusal_of(rel, workspace->engine) == nullptr) {
        Vec<Rel*> inputs;
        for (int index = 0; index < rel->inputs.size(); ++index)
            inputs.push(as_input(rel->inputs[index], needed_of_input(rel, index, needed)));
        moved = inputs.contains(nullptr) ? nullptr : with_inputs(rel, inputs);
    }
    return moved != nullptr && runs_at(moved, workspace->engine) ? moved : nullptr;
}

Rel* as_input(Rel* rel, Cols needed) {
    Rel* moved = on_engine(rel, needed);
    return moved != nullptr ? moved : streamed(rel, needed & outputs(rel));
}

// Whether it does heavy work on rows from several places. Appending them is not.
bool combines_places(const Rel* rel) {
    if (rel->op != Op::aggregate)
        return rel->op == Op::join || rel->op == Op::full_join || rel->op == Op::set_operation;
    return any_rel(rel, [](const Rel* part) { return part->inputs.size() > 1 && !is_remote(part); });
}

} // namespace

int32 stored_typmod(const Rel* input, Col column) {
    const ColumnType declared = type_of(column);
    if (declared.type != NUMERICOID || declared.typmod >= 0)
        return declared.typmod;
    const Extents extents = Extents(dialects::trino).within(input);
    const Extent extent = extents.of_column(column);
    return extent.kind == Extent::uniform && extents.fits(extent)
               ? ((dialects::trino.digits << 16) | extent.scale) + VARHDRSZ
               : -1;
}

Rel* offload(Rel* rel, Cols needed) {
    check_stack_depth();
    if (is_remote(rel) || !shape_of(rel).has_scan)
        return rel;
    if (Rel* moved = combines_places(rel) && stands_alone(rel) ? on_engine(rel, needed) : nullptr)
        return moved;
    Vec<Rel*> inputs;
    for (int index = 0; index < rel->inputs.size(); ++index)
        inputs.push(offload(rel->inputs[index], needed_of_input(rel, index, needed)));
    return with_inputs(rel, inputs);
}

bool is_offloaded(const Rel* rel) {
    return workspace->engine >= 0 && any_rel(rel, [](const Rel* part) {
               return part->is_streamed || (part->op == Op::scan && part->table->at_source != nullptr);
           });
}

Rel* without_offload(Rel* rel) {
    if (rel->is_streamed)
        return subquery_at(rel->id)->rel;
    if (rel->op != Op::scan || rel->table->at_source == nullptr)
        return map_inputs(rel, without_offload);
    Rel* scan = edit(rel);
    scan->table = rel->table->at_source;
    return scan;
}

} // namespace braid
