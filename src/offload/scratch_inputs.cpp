#include "offload/scratch_inputs.h"

#include "dialects/trino.h"
#include "offload/permissions.h"
#include "remote/scratch.h"
#include "remote/traits.h"
#include "remote/writes.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::executor {
namespace {

// A cached plan outlives what these depend on.
Text obstacle_to(const Fragment& fragment, bool is_optional) {
    const Oid engine = fragment.routes[0].endpoint.server;
    if (catalog::why_not_engine(engine) != nullptr || fragment.direct_sources.any([](remote::Endpoint source) {
            return !catalog::may_read_directly(source.server, source.user);
        }))
        return "the user may no longer use it";
    if (!fragment.direct_sources.empty() && !remote::others_see_the_same_rows())
        return "it would not see the rows that this transaction sees";
    return is_optional && remote::link_to(engine).is_down ? "it did not answer a moment ago" : nullptr;
}

bool can_store(TupleTableSlot* row, const Vec<remote::ResultColumn>& columns) {
    slot_getallattrs(row);
    for (int index = 0; index < columns.size(); ++index)
        if (!row->tts_isnull[index] &&
            !dialects::trino_holds(columns[index].type, columns[index].typmod, row->tts_values[index]))
            return false;
    return true;
}

Text server_name(remote::Endpoint endpoint) {
    return GetForeignServer(endpoint.server)->servername;
}

Vec<Route> routes_in(const List* side_plan) {
    Vec<Route> routes;
    for (const List* packed : each<List>(nth<List>(side_plan, 1)))
        for (const Fragment& fragment : unpack_fragments(packed)->fragments)
            routes.push(fragment.routes[0]);
    return routes;
}

} // namespace

Text Offload::stream(int index, const Fragment& fragment, const EState* state, bool is_optional) {
    const StreamedInput& input = fragment.inputs[index];
    const remote::Endpoint engine = fragment.routes[0].endpoint;
    auto* target = make<remote::LoadTarget>(remote::new_scratch_name(engine.server));
    target->columns = input.columns;
    target->is_scratch = true;
    target->may_fail = is_optional;
    for (int column = 1; column <= input.columns.size(); ++column)
        target->column_names.push(psprintf("c%d", column));
    definitions_ =
        psprintf("%s%s w%d AS (SELECT * FROM %s)", definitions_, index == 0 ? "WITH" : ",", input.id, target->table);
    remote::Load* load = remote::begin_load(engine, *target);

    QueryDesc* query = start_side_plan(input.plan, state);
    MemoryContext row_memory = AllocSetContextCreate(tables_, "Braid streamed row", ALLOCSET_DEFAULT_SIZES);
    MemoryContextSwitchTo(row_memory);
    bool is_exact = true;
    for (TupleTableSlot* row = nullptr; is_exact && !remote::has_failed(load) && (row = next_side_row(query));) {
        if ((is_exact = can_store(row, input.columns)))
            remote::load_row(load, row->tts_values, row->tts_isnull);
        MemoryContextReset(row_memory);
    }
    MemoryContextSwitchTo(tables_);
    end_side_plan(query);
    if (!is_exact)
        return "an input has a value that it cannot hold";
    streamed_[index] += remote::flush_load(load);
    return remote::has_failed(load) ? "it failed" : nullptr;
}

Text Offload::prepare(const Fragment& fragment, const EState* state, bool is_optional) {
    Text obstacle = obstacle_to(fragment, is_optional);
    definitions_ = "";
    if (obstacle != nullptr || fragment.inputs.empty())
        return obstacle;
    MemoryContext caller = MemoryContextSwitchTo(state->es_query_cxt);
    while (streamed_.size() < fragment.inputs.size())
        streamed_.push(0);
    tables_ = AllocSetContextCreate(state->es_query_cxt, "Braid scratch tables", ALLOCSET_DEFAULT_SIZES);
    MemoryContextSwitchTo(tables_);
    // Callbacks run in reverse order, so this one follows those that let go of the tables.
    MemoryContextRegisterResetCallback(tables_,
                                       make<MemoryContextCallback>([](void*) { remote::await_dropped_tables(); }));
    remote::sweep_scratch_tables(fragment.routes[0].endpoint);
    for (int index = 0; obstacle == nullptr && index < fragment.inputs.size(); ++index)
        obstacle = stream(index, fragment, state, is_optional);
    MemoryContextSwitchTo(caller);
    return obstacle;
}

void Offload::name_inputs(remote::Statement& statement) const {
    if (tables_ == nullptr)
        return;
    const Text head = concat(definitions_, " ");
    statement.sql = concat(head, statement.sql);
    for (remote::TableUse& use : statement.tables)
        use.offset += static_cast<int>(strlen(head));
}

void Offload::finish() {
    if (tables_ != nullptr)
        MemoryContextDelete(std::exchange(tables_, nullptr));
}

void Offload::explain(const Fragment& fragment, ExplainState* output) const {
    if (!fragment.direct_sources.empty())
        ExplainPropertyList("Reads Directly", list_from(fragment.direct_sources.map(server_name)), output);
    if (fragment.inputs.empty())
        return;
    const int indent = output->format == EXPLAIN_FORMAT_TEXT ? 1 : 0;
    ExplainOpenGroup("Streamed Inputs", "Streamed Inputs", false, output);
    for (int index = 0; index < fragment.inputs.size(); ++index) {
        const StreamedInput& input = fragment.inputs[index];
        const Vec<Route> routes = routes_in(input.plan);
        ExplainOpenGroup("Streamed Input", nullptr, true, output);
        ExplainPropertyText("Streamed Input", psprintf("w%d", input.id), output);
        output->indent += indent;
        const Vec<Text> sources = routes.map([](const Route& route) { return server_name(route.endpoint); });
        ExplainPropertyList("From", list_from(sources.empty() ? Vec<Text>{"the hub"} : sources), output);
        if (output->verbose && !routes.empty())
            ExplainPropertyText("Remote SQL",
                                join_text(routes.map([](const Route& route) { return route.statement.sql; }), "; "),
                                output);
        if (output->costs)
            ExplainPropertyFloat("Estimated Rows", nullptr, input.rows, 0, output);
        if (output->analyze)
            ExplainPropertyInteger("Rows", nullptr, index < streamed_.size() ? streamed_[index] : 0, output);
        output->indent -= indent;
        ExplainCloseGroup("Streamed Input", nullptr, true, output);
    }
    ExplainCloseGroup("Streamed Inputs", "Streamed Inputs", false, output);
}

} // namespace braid::executor
