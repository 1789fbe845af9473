//   before: hub:    (edw: partial sums UNION ALL lake: partial sums) JOIN (crm: customer) GROUP BY country
//   after:  engine: the same tree, with each input read through the engine's own catalog or from a scratch table
// The query has been placed already, so its inputs are pruned and partly aggregated.
// Requires: nothing is volatile, as the executor may have to start again without the engine.

#include "offload/move_to_engine.h"

#include <algorithm>

#include "cost/time.h"
#include "dialects/engine.h"
#include "offload/input_time.h"
#include "offload/permissions.h"
#include "offload/settings.h"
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
    if (abilities_of(engine).is_embedded || !may_read_directly(source.server, source.user))
        return false;
    const catalog::RemoteTable* table = catalog::remote_table(copy.relid);
    if (table->query != nullptr || !can_name(table->schema_name, engine) || !can_name(table->table_name, engine))
        return false;
    return scan->columns.all([&](Col column) {
        const int number = origin_of(scan, column);
        if (number <= 0 || !can_name(table->column_names[number - 1], engine))
            return false;
        return abilities_of(engine).has_type(type_of(column).type, type_of(column).typmod);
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
    scan->relay =
        make<Relay>(engine, Vec<int32>(), rel->table, chosen.site, offload_catalog(endpoint_of(chosen.site).server));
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

// A numeric without a type modifier gets one if all its values are sure to have one scale, as a sum's have.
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

Rel* streamed(Rel* rel, Cols needed, Site engine) {
    const bool may_be_seen = abilities_of(engine).is_embedded || reads_as_user(rel);
    if (!stands_alone(rel) || !may_be_seen)
        return nullptr;
    if (needed.empty()) { // a table needs a column
        needed = Cols::only(new_column_for(boolean(true)));
        rel = project(rel, {{needed.first(), boolean(true)}});
    }
    Vec<int32> typmods;
    for (const Col column : needed) {
        typmods.push(scratch_typmod(rel, column, engine));
        if (!abilities_of(engine).has_type(type_of(column).type, typmods.back()))
            return nullptr;
    }
    Rel* reader = new_rel(Op::shared);
    reader->origins = reader->columns = needed.list();
    reader->id = add_subquery({.rel = rel, .columns = reader->columns, .is_shared = true});
    reader->relay = make<Relay>(engine, typmods);
    return reader;
}

// The embedded engine gets each operator only if that pays. A cluster's figures may not be known yet, so it gets all.
bool weighs_operators(Site engine) {
    return abilities_of(engine).is_embedded && !is_forced();
}

double time_with_inputs(Rel* rel, Cols needed, Site engine) {
    InputTime inputs(endpoint_of(engine).server);
    inputs.add(rel, needed);
    return time_of(rel, needed) + inputs.total();
}

// Either may be null.
Rel* quicker_with_inputs(Rel* one, Rel* other, Cols needed, Site engine) {
    if (one == nullptr || other == nullptr)
        return one != nullptr ? one : other;
    return time_with_inputs(other, needed, engine) < time_with_inputs(one, needed, engine) ? other : one;
}

// The hub may find the rows of its own tables by their indexes, of which the estimates know nothing.
bool may_use_hub_index(const Rel* rel) {
    return rel->op == Op::join && any_rel(rel, [](const Rel* part) { return part->op == Op::local; });
}

Rel* as_input(Rel* rel, Cols needed, Site engine);

// Null if the engine cannot run the operator.
Rel* on_engine(Rel* rel, Cols needed, Site engine) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (weighs_operators(engine) && !is_remote(rel) && may_use_hub_index(rel))
        return nullptr;
    Rel* moved = nullptr;
    if (is_remote(rel)) {
        moved = read_directly(rel, ranked_sites(rel, needed)[0], engine);
    } else if (!rel->inputs.empty() && shape_of(rel).has_scan && refusal_of(rel, engine) == nullptr) {
        const Vec<Rel*> inputs =
            changed_inputs(rel, needed, [&](Rel* input, Cols wanted) { return as_input(input, wanted, engine); });
        moved = inputs.contains(nullptr) ? nullptr : with_inputs(rel, inputs);
    }
    return moved != nullptr && runs_at(moved, engine) ? moved : nullptr;
}

Rel* as_input(Rel* rel, Cols needed, Site engine) {
    Rel* moved = on_engine(rel, needed, engine);
    if (moved != nullptr && (!weighs_operators(engine) || is_remote(rel)))
        return moved;
    return quicker_with_inputs(streamed(rel, needed & outputs(rel), engine), moved, needed & outputs(rel), engine);
}

// Whether it does heavy work on rows from several places. Appending them is not.
bool combines_places(const Rel* rel) {
    if (rel->op != Op::aggregate)
        return rel->op == Op::join || rel->op == Op::full_join || rel->op == Op::set_operation;
    return any_rel(rel, [](const Rel* part) { return part->inputs.size() > 1 && !is_remote(part); });
}

bool is_heavy(const Rel* rel, Site engine) {
    if (combines_places(rel))
        return true;
    return abilities_of(engine).is_embedded && (reads_all_first(rel) || rel->op == Op::window);
}

// All rows are streamed before the first comes back. That does not pay where the hub `may_stop_early`.
Rel* move_below(Rel* rel, Cols needed, Site engine, bool may_stop_early) {
    check_stack_depth();
    if (is_remote(rel) || !shape_of(rel).has_scan)
        return rel;
    const bool is_read_whole = !may_stop_early || reads_all_first(rel);
    const bool may_move = is_heavy(rel, engine) && stands_alone(rel) && (is_read_whole || !weighs_operators(engine));
    Rel* moved = may_move ? on_engine(rel, needed, engine) : nullptr;
    if (moved != nullptr && !weighs_operators(engine))
        return moved;
    const bool inputs_may_stop = !reads_all_first(rel) && (may_stop_early || rel->has_limit());
    const Vec<Rel*> inputs = changed_inputs(
        rel, needed, [&](Rel* input, Cols wanted) { return move_below(input, wanted, engine, inputs_may_stop); });
    return quicker_with_inputs(with_inputs(rel, inputs), moved, needed, engine);
}

} // namespace

Rel* move_to_engine(Rel* rel, Cols needed, Site engine) {
    const bool is_only_tested = needed.empty(); // as by EXISTS
    return move_below(rel, needed, engine, is_only_tested);
}

} // namespace braid::offload
