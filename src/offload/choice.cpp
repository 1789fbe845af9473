#include "offload/choice.h"

#include "catalog/options.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/time.h"
#include "offload/engine_probe.h"
#include "offload/move_to_engine.h"
#include "offload/permissions.h"
#include "query/settings.h"
#include "query/subquery.h"
#include "remote/traits.h"
#include "writer/writer.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/timestamp.h>
}

namespace braid::planner {
namespace {

constexpr int milliseconds_between_askings = 60'000;

Text declined(Text reason) {
    return psprintf("not to %s: %s", settings::offload_server, reason);
}

bool is_same_cluster(Oid server, Oid engine) {
    const auto url = [](Oid of) { return catalog::option_text(GetForeignServer(of)->options, "url"); };
    return same_text(url(server), url(engine));
}

// The cost model takes an offloaded statement for one over the engine's own tables. This is what it leaves out.
struct InputTime {
    double streaming = 0;
    double reading = 0;
    double longest_read = 0;

    double overlapped_reading() const { return reading - speed::overlap * (reading - longest_read); }

    void add(Rel* rel, Cols needed) {
        check_stack_depth();
        const Oid engine = endpoint_of(workspace->engine).server;
        if (!is_offloaded(rel))
            return;
        if (rel->is_streamed) {
            const remote::Link link = remote::link_to(engine);
            const double values = rows_of(rel) * rel->columns.size();
            const double bytes =
                rows_of(rel) * width_of(rel, outputs(rel)) + values * assumed::bytes_around_loaded_value;
            streaming += (assumed::statements_per_scratch_table + bytes / assumed::bytes_per_load_statement) *
                             link.round_trip_ms +
                         values * ms::store_value + bytes / link.bytes_per_ms;
        } else if (Rel* original = without_offload(rel);
                   is_remote(original) && !any_rel(rel, [](const Rel* part) { return part->is_streamed; })) {
            const Site source = ranked_sites(original, needed)[0];
            const double time =
                is_same_cluster(endpoint_of(source).server, engine) ? 0 : fetch_time(original, needed, source);
            reading += time;
            longest_read = Max(longest_read, time);
        } else {
            for (int index = 0; index < rel->inputs.size(); ++index)
                add(rel->inputs[index], needed_of_input(rel, index, needed));
        }
    }
};

Vec<const Subquery*> parts_of(const Subquery& plan) {
    return subqueries_below(plan.rel).map([](int id) -> const Subquery* { return subquery_at(id); }) +
           Vec<const Subquery*>{&plan};
}

bool has_offloaded_part(const Subquery& plan) {
    return parts_of(plan).any([](const Subquery* part) { return is_offloaded(part->rel); });
}

InputTime input_time(const Subquery& plan) {
    InputTime inputs;
    for (const Subquery* part : parts_of(plan))
        inputs.add(part->rel, Cols::of(part->columns));
    return inputs;
}

double offloaded_time(const Subquery& plan) {
    const InputTime inputs = input_time(plan);
    return time_of(plan.rel, Cols::of(plan.columns)) + inputs.streaming + inputs.overlapped_reading();
}

// Asking takes time from the query and from the engine, so it must be able to change the choice. However quick the
// engine, the sources' share remains.
bool is_worth_asking(Oid engine, const Subquery& plan, double usual_ms) {
    const catalog::LinkOptions given = catalog::link_options(engine);
    return usual_ms > threshold::least_offload_ms && (given.latency_ms < 0 || given.parallelism < 0) &&
           input_time(plan).overlapped_reading() * threshold::least_offload_speed_up < usual_ms &&
           !(remote::is_engine_measured(engine) && offloaded_time(plan) * threshold::least_offload_speed_up < usual_ms);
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
        last = {engine, GetCurrentTimestamp(), patience_ms, remote::measure_engine({engine, GetUserId()}, patience_ms)};
        note_new_link_figures();
    }
    return last.has_answered;
}

} // namespace

Oid engine_to_try(double usual_ms, Text& note) {
    const bool is_forced = settings::offload == settings::Offload::always;
    const Oid server = get_foreign_server_oid(settings::offload_server, true);
    if (const Text reason = OidIsValid(server) ? catalog::why_not_engine(server) : "there is no such server") {
        if (is_forced)
            ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("cannot offload to server \"%s\": %s", settings::offload_server, reason),
                    errhint("Change braid.offload_server, or set braid.offload to auto."));
        note = declined(reason);
        return InvalidOid;
    }
    const remote::Link link = remote::link_to(server);
    if (is_forced || (!link.is_down && usual_ms > Min(link.round_trip_ms, threshold::least_offload_ms)))
        return server;
    note = declined(link.is_down ? "it did not answer a moment ago"
                                 : psprintf("estimated %.0f ms without it, and it takes %.0f ms to start", usual_ms,
                                            link.round_trip_ms));
    return InvalidOid;
}

bool can_start_again(const Subquery& plan) {
    return !parts_of(plan).any([](const Subquery* part) { return shape_of(part->rel).is_volatile; });
}

bool prefers_engine(const Subquery& plan, double usual_ms, Text& note) {
    if (!has_offloaded_part(plan)) {
        note = declined("the query has no join or aggregate across sources that it could take");
        return false;
    }
    const bool is_forced = settings::offload == settings::Offload::always;
    const Oid engine = endpoint_of(workspace->engine).server;
    if (!is_forced && is_worth_asking(engine, plan, usual_ms) &&
        !answers_in_time(engine, usual_ms * threshold::engine_probe_time_share)) {
        note = declined("it did not answer a moment ago");
        return false;
    }
    const double offloaded_ms = offloaded_time(plan);
    const bool is_chosen = is_forced || offloaded_ms * threshold::least_offload_speed_up < usual_ms;
    note = psprintf("%sto %s: estimated %.0f ms with it, %.0f ms without", is_chosen ? "" : "not ",
                    settings::offload_server, offloaded_ms, usual_ms);
    return is_chosen;
}

void describe_offload(const Rel* branch, Fragment& fragment) {
    fragment.is_offloaded = true;
    each_rel(branch, [&](const Rel* rel) {
        if (rel->op == Op::scan && rel->table->at_source != nullptr)
            fragment.direct_sources.push_unique(endpoint_of(rel->table->source));
        if (!rel->is_streamed || fragment.inputs.any([&](const StreamedInput& seen) { return seen.id == rel->id; }))
            return;
        const Subquery input = *subquery_at(rel->id);
        fragment.inputs.push({.id = rel->id,
                              .columns = input.columns.map([&](Col column) {
                                  remote::ResultColumn stored{InvalidOid, stored_typmod(input.rel, column), nullptr};
                                  stored.type = getBaseTypeAndTypmod(type_of(column).type, &stored.typmod);
                                  return stored;
                              }),
                              .rows = rows_of(rel)});
    });
}

} // namespace braid::planner
