//   before: hub:    (edw: partial sums UNION ALL lake: partial sums) JOIN (crm: customer) GROUP BY country
//   after:  engine: the same tree, with each input read through the engine's own catalog or from a scratch table
// The query has been placed already, so its inputs are pruned and partly aggregated.
// Requires: nothing is volatile, as the executor may have to start again without the engine.

#include "offload/move_to_engine.h"

#include <algorithm>

#include "cost/time.h"
#include "dialects/engine.h"
#include "offload/permissions.h"
#include "pg/typmods.h"
#include "query/build.h"
#include "query/relay.h"
#include "query/subquery.h"
#include "remote/writes.h"
#include "writer/dialect/extent.h"
#include "writer/writer.h"

namespace braid::offload {
namespace {

const dialects::Engine& abilities_of(Site engine) {
    return *dialects::engine_of(endpoint_of(engine).server);
}

bool can_name(Text name, Site engine) {
    if (name == nullptr)
        return false;
    const auto may_be_folded = [](char letter) { return (letter >= 'A' && letter <= 'Z') || IS_HIGHBIT_SET(letter); };
    return !abilities_of(engine).folds_names || std::none_of(name, name + strlen(name), may_be_folded);
}

bool can_read_directly(const Rel* scan, const Copy& copy, Site engine) {
    const remote::Endpoint source = endpoint_of(copy.site);
    if (!may_read_directly(source.server, source.user))
        return false;
    const catalog::RemoteTable* table = catalog::remote_table(copy.relid);
    if (table->query != nullptr || !can_name(table->schema_name, engine) || !can_name(table->table_name, engine))
        return false;
    return scan->columns.all([&](Col column) {
        const int number = origin_of(scan, column);
        if (number <= 0 || !can_name(table->column_names[number - 1], engine))
            return false;
        return abilities_of(engine).column_type(type_of(column).type, type_of(column).typmod) != nullptr;
    });
}

// The statement with each table that the engine can read itself moved there. Of replicas it reads those at `source`,
// so that it can pass their joins on.
Rel* read_directly(Rel* rel, Site source, Site engine) {
    if (rel->op != Op::scan || runs_at(rel, engine))
        return map_inputs(rel, [&](Rel* input) { return read_directly(input, source, engine); });
    const Vec<Copy> readable =
        rel->table->copies.where([&](const Copy& copy) { return can_read_directly(rel, copy, engine); });
    if (readable.empty() || !remote::others_see_the_same_rows())
        return rel;
    const Copy chosen = (readable.where([&](const Copy& copy) { return copy.site == source; }) + readable)[0];
    Table* table = make<Table>(*rel->table);
    table->copies = {{chosen.relid, engine}};
    Rel* scan = edit(rel);
    scan->table = table;
    scan->relay = make<Relay>(engine, rel->table, chosen.site, offload_catalog(endpoint_of(chosen.site).server));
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

Rel* streamed(Rel* rel, Cols needed, Site engine) {
    const auto can_store = [&](Col column) {
        return abilities_of(engine).column_type(type_of(column).type, scratch_typmod(rel, column, engine)) != nullptr;
    };
    if (!stands_alone(rel) || !reads_as_user(rel) || !needed.list().all(can_store))
        return nullptr;
    if (needed.empty()) { // a table needs a column
        needed = Cols::only(new_column_for(boolean(true)));
        rel = project(rel, {{needed.first(), boolean(true)}});
    }
    Rel* reader = new_rel(Op::shared);
    reader->origins = reader->columns = needed.list();
    reader->id = add_subquery({.rel = rel, .columns = reader->columns, .is_shared = true});
    reader->relay = make<Relay>(engine);
    return reader;
}

Rel* as_input(Rel* rel, Cols needed, Site engine);

// Null if the engine cannot run the operator.
Rel* on_engine(Rel* rel, Cols needed, Site engine) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    Rel* moved = nullptr;
    if (is_remote(rel)) {
        moved = read_directly(rel, ranked_sites(rel, needed)[0], engine);
    } else if (!rel->inputs.empty() && shape_of(rel).has_scan && refusal_of(rel, engine) == nullptr) {
        Vec<Rel*> inputs;
        for (int index = 0; index < rel->inputs.size(); ++index)
            inputs.push(as_input(rel->inputs[index], needed_of_input(rel, index, needed), engine));
        moved = inputs.contains(nullptr) ? nullptr : with_inputs(rel, inputs);
    }
    return moved != nullptr && runs_at(moved, engine) ? moved : nullptr;
}

Rel* as_input(Rel* rel, Cols needed, Site engine) {
    Rel* moved = on_engine(rel, needed, engine);
    return moved != nullptr ? moved : streamed(rel, needed & outputs(rel), engine);
}

// Whether it does heavy work on rows from several places. Appending them is not.
bool combines_places(const Rel* rel) {
    if (rel->op != Op::aggregate)
        return rel->op == Op::join || rel->op == Op::full_join || rel->op == Op::set_operation;
    return any_rel(rel, [](const Rel* part) { return part->inputs.size() > 1 && !is_remote(part); });
}

} // namespace

int32 scratch_typmod(const Rel* input, Col column, Site engine) {
    const ColumnType declared = type_of(column);
    if (declared.type != NUMERICOID || declared.typmod >= 0)
        return declared.typmod;
    const dialects::Dialect& dialect = *abilities_of(engine).dialect;
    const Extents extents = Extents(dialect).within(input);
    const Extent extent = extents.of_column(column);
    if (extent.kind != Extent::uniform || !extents.fits(extent))
        return -1;
    return pg::numeric_typmod(dialect.digits, extent.scale);
}

Rel* move_to_engine(Rel* rel, Cols needed, Site engine) {
    check_stack_depth();
    if (is_remote(rel) || !shape_of(rel).has_scan)
        return rel;
    if (Rel* moved = combines_places(rel) && stands_alone(rel) ? on_engine(rel, needed, engine) : nullptr)
        return moved;
    Vec<Rel*> inputs;
    for (int index = 0; index < rel->inputs.size(); ++index)
        inputs.push(move_to_engine(rel->inputs[index], needed_of_input(rel, index, needed), engine));
    return with_inputs(rel, inputs);
}

} // namespace braid::offload
