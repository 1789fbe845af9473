#include "offload/input_time.h"

#include "catalog/options.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/time.h"
#include "dialects/engine.h"
#include "query/relay.h"
#include "remote/traits.h"
#include "writer/writer.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::offload {
namespace {

bool is_same_cluster(Oid server, Oid engine) {
    const Text option = dialects::engine_of(engine)->address_option;
    const auto address = [&](Oid of) { return catalog::option_text(GetForeignServer(of)->options, option); };
    return same_text(address(server), address(engine));
}

} // namespace

double InputTime::reading() const {
    return all_reads_ - speed::overlap * (all_reads_ - longest_read_);
}

void InputTime::add_streamed(const Rel* input) {
    const double values = rows_of(input) * input->columns.size();
    const double bytes = rows_of(input) * width_of(input, outputs(input)) + values * assumed::bytes_around_loaded_value;
    if (dialects::engine_of(engine_)->is_embedded) {
        streaming_ += ms::start_statement + bytes * ms::stream_byte;
        return;
    }
    const remote::LinkFigures link = remote::link_to(engine_);
    const double statements = assumed::statements_per_scratch_table + bytes / assumed::bytes_per_load_statement;
    streaming_ += statements * link.round_trip_ms + values * ms::store_value + bytes / link.bytes_per_ms;
}

// The engine passes the statement on to its source, which takes as long as if the hub had sent it.
void InputTime::add_read(Rel* statement, Cols needed) {
    const Site source = ranked_sites(statement, needed)[0];
    if (is_same_cluster(endpoint_of(source).server, engine_))
        return;
    const double time = fetch_time(statement, needed, source);
    all_reads_ += time;
    longest_read_ = Max(longest_read_, time);
}

void InputTime::add(Rel* rel, Cols needed) {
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

} // namespace braid::offload
