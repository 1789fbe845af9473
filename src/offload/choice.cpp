#include "offload/choice.h"

#include "catalog/options.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/time.h"
#include "dialects/engine.h"
#include "offload/engine_probe.h"
#include "offload/permissions.h"
#include "offload/settings.h"
#include "planner/alternatives.h"
#include "query/relay.h"
#include "query/subquery.h"
#include "remote/traits.h"
#include "writer/writer.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/timestamp.h>
}

namespace braid::offload {
namespace {

constexpr int milliseconds_between_askings = 60'000;

Text declined(Text reason) {
    return psprintf("not to %s: %s", server_name, reason);
}

bool is_same_cluster(Oid server, Oid engine) {
    const Text option = dialects::engine_of(engine)->address_option;
    const auto address = [&](Oid of) { return catalog::option_text(GetForeignServer(of)->options, option); };
    return same_text(address(server), address(engine));
}

// The cost model takes an offloaded statement for one over the engine's own tables. This is what it leaves out.
struct InputTime {
    Oid engine;
    double streaming = 0;
    double reading = 0;
    double longest_read = 0;

    double overlapped_reading() const { return reading - speed::overlap * (reading - longest_read); }

    void add_streamed(const Rel* input) {
        const remote::LinkFigures link = remote::link_to(engine);
        const double values = rows_of(input) * input->columns.size();
        const double bytes =
            rows_of(input) * width_of(input, outputs(input)) + values * assumed::bytes_around_loaded_value;
        const double statements = assumed::statements_per_scratch_table + bytes / assumed::bytes_per_load_statement;
        streaming += statements * link.round_trip_ms + values * ms::store_value + bytes / link.bytes_per_ms;
    }

    // The engine passes the statement on to its source, which takes as long as if the hub had sent it.
    void add_read(Rel* statement, Cols needed) {
        const Site source = ranked_sites(statement, needed)[0];
        if (is_same_cluster(endpoint_of(source).server, engine))
            return;
        const double time = fetch_time(statement, needed, source);
        reading += time;
        longest_read = Max(longest_read, time);
    }

    void add(Rel* rel, Cols needed) {
        check_stack_depth();
        if (!shape_of(rel).has_relay)
            return;
        if (is_relayed_result(rel))
            return add_streamed(rel);
        Rel* original = without_relays(rel);
        if (is_remote(original) && !any_rel(rel, is_relayed_result))
            return add_read(original, needed);
        for (int index = 0; index < rel->inputs.size(); ++index)
            add(rel->inputs[index], needed_of_input(rel, index, needed));
    }
};

bool has_offloaded_part(Subquery& plan) {
    return planner::parts_of(plan).any([](const Subquery* part) { return shape_of(part->rel).has_relay; });
}

InputTime input_time(Oid engine, Subquery& plan) {
    InputTime inputs{engine};
    for (const Subquery* part : planner::parts_of(plan))
        inputs.add(part->rel, Cols::of(part->columns));
    return inputs;
}

double offloaded_time(Oid engine, Subquery& plan) {
    const InputTime inputs = input_time(engine, plan);
    return time_of(plan.rel, Cols::of(plan.columns)) + inputs.streaming + inputs.overlapped_reading();
}

bool beats(double offloaded_ms, double usual_ms) {
    return offloaded_ms * threshold::least_offload_speed_up < usual_ms;
}

// Asking takes time from the query and from the engine, so it must be able to change the choice. However quick the
// engine, the sources' share remains.
bool is_worth_asking(Oid engine, Subquery& plan, double usual_ms) {
    if (usual_ms <= threshold::least_offload_ms)
        return false;
    const catalog::LinkOptions given = catalog::link_options(engine);
    if (given.latency_ms >= 0 && given.parallelism >= 0)
        return false;
    if (!beats(input_time(engine, plan).overlapped_reading(), usual_ms))
        return false;
    return !is_engine_measured(engine) || !beats(offloaded_time(engine, plan), usual_ms);
}

bool answers_in_time(Oid engine, double patience_ms) {
    static struct {
        Oid engine;
        TimestampTz at;
        double patience_ms;
        bool has_answered;
    } last;
    if (last.engine != engine || (!last.has_answered && patience_ms > 2 * last.patience_ms) ||
        TimestampDifferenceExceeds(last.at, GetCurrentTimestamp(), milliseconds_between_askings)) {
        last = {engine, GetCurrentTimestamp(), patience_ms, measure_engine({engine, GetUserId()}, patience_ms)};
        note_new_link_figures();
    }
    return last.has_answered;
}

} // namespace

Oid engine_to_try(double usual_ms, Text& note) {
    const Oid server = get_foreign_server_oid(server_name, true);
    if (const Text reason = OidIsValid(server) ? why_not_engine(server) : "there is no such server") {
        if (is_forced())
            ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("cannot offload to server \"%s\": %s", server_name, reason),
                    errhint("Change braid.offload_server, or set braid.offload to auto."));
        note = declined(reason);
        return InvalidOid;
    }
    const remote::LinkFigures link = remote::link_to(server);
    if (is_forced() || (!link.is_down && usual_ms > Min(link.round_trip_ms, threshold::least_offload_ms)))
        return server;
    note = declined(link.is_down ? "it did not answer a moment ago"
                                 : psprintf("estimated %.0f ms without it, and it takes %.0f ms to start", usual_ms,
                                            link.round_trip_ms));
    return InvalidOid;
}

bool prefers_engine(Oid engine, Subquery& plan, double usual_ms, Text& note) {
    if (!has_offloaded_part(plan)) {
        note = declined("the query has no join or aggregate across sources that it could take");
        return false;
    }
    if (!is_forced() && is_worth_asking(engine, plan, usual_ms) &&
        !answers_in_time(engine, usual_ms * threshold::engine_probe_time_share)) {
        note = declined("it did not answer a moment ago");
        return false;
    }
    const double offloaded_ms = offloaded_time(engine, plan);
    const bool is_chosen = is_forced() || beats(offloaded_ms, usual_ms);
    note = psprintf("%sto %s: estimated %.0f ms with it, %.0f ms without", is_chosen ? "" : "not ", server_name,
                    offloaded_ms, usual_ms);
    return is_chosen;
}

} // namespace braid::offload
