#include "offload/scratch_inputs.h"

#include "cost/rows.h"
#include "dialects/engine.h"
#include "executor/prelude.h"
#include "executor/reader.h"
#include "executor/side_plan.h"
#include "offload/permissions.h"
#include "offload/settings.h"
#include "query/relay.h"
#include "query/subquery.h"
#include "remote/scratch.h"
#include "remote/traits.h"
#include "remote/writes.h"
#include "writer/writer.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::offload {
namespace {

constexpr Text prelude_name = "offload";

// The positions in a prelude's details, and in the list of one input.
enum Detail { servers_part, users_part, inputs_part };
enum InputPart { id_part, types_part, typmods_part, rows_part };

// Rows that go into a scratch table. The statement reads them as w1, w2 and so on, by id.
struct StreamedInput {
    int id;
    List* plan;
    Vec<remote::ResultColumn> columns;
    double estimated_rows;
    int64 streamed_rows;
};

List* pack_input(const Rel* result) {
    const Subquery input = *subquery_at(result->id);
    List* types = NIL;
    List* typmods = NIL;
    for (const Col column : input.columns) {
        int32 typmod = result->relay->typmods[input.columns.index_of(column)];
        types = lappend_oid(types, getBaseTypeAndTypmod(type_of(column).type, &typmod));
        typmods = lappend_int(typmods, typmod);
    }
    return list_of(makeInteger(result->id), types, typmods, makeFloat(psprintf("%f", rows_of(result))));
}

StreamedInput unpack_input(const List* packed, List* plan) {
    StreamedInput input{
        .id = intVal(list_nth(packed, id_part)), .plan = plan, .estimated_rows = floatVal(list_nth(packed, rows_part))};
    const List* types = nth<List>(packed, types_part);
    const List* typmods = nth<List>(packed, typmods_part);
    for (int index = 0; index < list_length(types); ++index)
        input.columns.push({list_nth_oid(types, index), list_nth_int(typmods, index), nullptr});
    return input;
}

bool can_store(const dialects::Engine& engine, TupleTableSlot* row, const Vec<remote::ResultColumn>& columns) {
    slot_getallattrs(row);
    for (int index = 0; index < columns.size(); ++index)
        if (!row->tts_isnull[index] &&
            !engine.holds(columns[index].type, columns[index].typmod, row->tts_values[index]))
            return false;
    return true;
}

// The sources of all inputs work at once.
QueryDesc* start_input(const StreamedInput& input, const EState* state) {
    QueryDesc* query = executor::start_side_plan(input.plan, state);
    MemoryContext caller = MemoryContextSwitchTo(query->estate->es_query_cxt);
    for (executor::Reader* reader : executor::Reader::all_of(query->estate))
        reader->start_early();
    MemoryContextSwitchTo(caller);
    return query;
}

Text name_of(remote::Endpoint endpoint) {
    return GetForeignServer(endpoint.server)->servername;
}

Text without_engine(Text reason) {
    return reason != nullptr ? concat("ran without the engine, as ", reason) : nullptr;
}

Vec<Route> routes_in(const List* side_plan) {
    Vec<Route> routes;
    for (const List* packed : each<List>(nth<List>(side_plan, 1)))
        for (const Fragment& fragment : unpack_fragments(packed)->fragments)
            routes.push(fragment.routes[0]);
    return routes;
}

class ScratchInputs final : public executor::Prelude {
public:
    explicit ScratchInputs(const Fragment& fragment);

    Text run(const EState* state) override;
    void adapt(remote::Statement& statement) const override;
    Text check(remote::Stream* stream) const override;
    void finish() override;
    void explain(ExplainState* output) const override;

private:
    Text obstacle() const;
    remote::Load* begin_table(const StreamedInput& input);
    Text stream(StreamedInput& input, QueryDesc* query);

    remote::Endpoint engine_;
    Vec<remote::Endpoint> direct_sources_;
    Vec<StreamedInput> inputs_;
    MemoryContext tables_ = nullptr; // they are dropped with it, so also by an abort
    Text definitions_ = nullptr;     // the WITH clause that names them
};

ScratchInputs::ScratchInputs(const Fragment& fragment) : engine_(fragment.routes[0].endpoint) {
    const List* servers = nth<List>(fragment.prelude.details, servers_part);
    const List* users = nth<List>(fragment.prelude.details, users_part);
    for (int index = 0; index < list_length(servers); ++index)
        direct_sources_.push({list_nth_oid(servers, index), list_nth_oid(users, index)});
    const List* inputs = nth<List>(fragment.prelude.details, inputs_part);
    for (int index = 0; index < list_length(inputs); ++index)
        inputs_.push(unpack_input(nth<List>(inputs, index), fragment.prelude.inputs[index]));
}

// A cached plan outlives what these depend on.
Text ScratchInputs::obstacle() const {
    const auto is_readable = [](remote::Endpoint source) { return may_read_directly(source.server, source.user); };
    if (why_not_engine(engine_.server) != nullptr || !direct_sources_.all(is_readable))
        return "the user may no longer use it";
    if (!direct_sources_.empty() && !remote::others_see_the_same_rows())
        return "it would not see the rows that this transaction sees";
    if (!is_forced() && dialects::engine_of(engine_.server)->is_embedded && remote::has_written(engine_.server))
        return "its failure would cost what this transaction has written there";
    if (!is_forced() && remote::link_to(engine_.server).is_down)
        return "it did not answer a moment ago";
    return nullptr;
}

remote::Load* ScratchInputs::begin_table(const StreamedInput& input) {
    auto* target = make<remote::LoadTarget>();
    target->columns = input.columns;
    target->is_scratch = true;
    target->may_fail = !is_forced();
    for (int column = 1; column <= input.columns.size(); ++column)
        target->column_names.push(psprintf("c%d", column));
    remote::Load* load = remote::begin_load(engine_, *target);
    const Text before = definitions_ == nullptr ? "WITH" : concat(definitions_, ",");
    definitions_ = psprintf("%s w%d AS (SELECT * FROM %s)", before, input.id, remote::scratch_table(load));
    return load;
}

Text ScratchInputs::stream(StreamedInput& input, QueryDesc* query) {
    const dialects::Engine& abilities = *dialects::engine_of(engine_.server);
    remote::Load* load = begin_table(input);
    MemoryContext row_memory = AllocSetContextCreate(tables_, "Braid streamed row", ALLOCSET_DEFAULT_SIZES);
    MemoryContextSwitchTo(row_memory);
    bool is_exact = true;
    while (!remote::has_failed(load)) {
        TupleTableSlot* row = executor::next_side_row(query);
        if (row == nullptr)
            break;
        is_exact = can_store(abilities, row, input.columns);
        if (!is_exact)
            break;
        remote::load_row(load, row->tts_values, row->tts_isnull);
        ++input.streamed_rows;
        MemoryContextReset(row_memory);
    }
    MemoryContextSwitchTo(tables_);
    if (!is_exact)
        return "an input has a value that it cannot hold";
    remote::flush_load(load);
    return remote::has_failed(load) ? "it failed" : nullptr;
}

Text ScratchInputs::run(const EState* state) {
    Text reason = obstacle();
    if (reason != nullptr || inputs_.empty())
        return without_engine(reason);
    definitions_ = nullptr;
    tables_ = AllocSetContextCreate(state->es_query_cxt, "Braid scratch tables", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(tables_);
    // Callbacks run in reverse order, so this one follows those that let go of the tables.
    MemoryContextRegisterResetCallback(tables_,
                                       make<MemoryContextCallback>([](void*) { remote::await_dropped_tables(); }));
    remote::sweep_scratch_tables(engine_);
    const Vec<QueryDesc*> queries = inputs_.map([&](const StreamedInput& input) { return start_input(input, state); });
    for (int index = 0; index < inputs_.size(); ++index) {
        if (reason == nullptr)
            reason = stream(inputs_[index], queries[index]);
        executor::end_side_plan(queries[index]);
    }
    MemoryContextSwitchTo(caller);
    return without_engine(reason);
}

void ScratchInputs::adapt(remote::Statement& statement) const {
    if (tables_ == nullptr)
        return;
    statement.sql = remote::joined(definitions_, " ", statement.sql);
}

Text ScratchInputs::check(remote::Stream* stream) const {
    return !is_forced() && remote::has_failed(stream) ? without_engine("it failed") : nullptr;
}

void ScratchInputs::finish() {
    if (tables_ != nullptr)
        MemoryContextDelete(std::exchange(tables_, nullptr));
}

void ScratchInputs::explain(ExplainState* output) const {
    if (!direct_sources_.empty())
        ExplainPropertyList("Reads Directly", list_from(direct_sources_.map(name_of)), output);
    if (inputs_.empty())
        return;
    const int indent = output->format == EXPLAIN_FORMAT_TEXT ? 1 : 0;
    ExplainOpenGroup("Streamed Inputs", "Streamed Inputs", false, output);
    for (const StreamedInput& input : inputs_) {
        const Vec<Route> routes = routes_in(input.plan);
        ExplainOpenGroup("Streamed Input", nullptr, true, output);
        ExplainPropertyText("Streamed Input", psprintf("w%d", input.id), output);
        output->indent += indent;
        const Vec<Text> sources = routes.map([](const Route& route) { return name_of(route.endpoint); });
        ExplainPropertyList("From", list_from(sources.empty() ? Vec<Text>{"the hub"} : sources), output);
        if (output->verbose && !routes.empty())
            ExplainPropertyText(
                "Remote SQL",
                join_text(routes.map([](const Route& route) { return route.statement.sql.text(); }), "; "), output);
        if (output->costs)
            ExplainPropertyFloat("Estimated Rows", nullptr, input.estimated_rows, 0, output);
        if (output->analyze)
            ExplainPropertyInteger("Rows", nullptr, input.streamed_rows, output);
        output->indent -= indent;
        ExplainCloseGroup("Streamed Input", nullptr, true, output);
    }
    ExplainCloseGroup("Streamed Inputs", "Streamed Inputs", false, output);
}

executor::Prelude* begin(const Fragment& fragment) {
    return make<ScratchInputs>(fragment);
}

} // namespace

void describe_inputs(const Rel* fragment, PreludePlan& prelude) {
    Vec<remote::Endpoint> direct_sources;
    each_rel(fragment, [&](const Rel* rel) {
        if (rel->op == Op::scan && rel->relay != nullptr)
            direct_sources.push_unique(endpoint_of(rel->relay->source));
    });
    List* servers = NIL;
    List* users = NIL;
    for (const remote::Endpoint source : direct_sources) {
        servers = lappend_oid(servers, source.server);
        users = lappend_oid(users, source.user);
    }
    prelude.kind = prelude_name;
    prelude.details = list_of(servers, users, list_from(relayed_results(fragment).map(pack_input)));
}

void register_scratch_inputs() {
    executor::register_prelude({prelude_name, begin});
}

} // namespace braid::offload
