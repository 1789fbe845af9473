#include "offload/engine_probe.h"

#include "dialects/engine.h"
#include "remote/connections/server_state.h"

extern "C" {
#include <storage/latch.h>
#include <utils/wait_event.h>
}

namespace braid::offload {
namespace {

using remote::Clock;

// The first also connects, and may be the first that the engine has ever run. The quickest counts.
constexpr int statements = 2;
constexpr long poll_ms = 2;

bool is_ready_by(remote::Stream* stream, Clock::time_point deadline) {
    while (!is_ready(stream) && Clock::now() < deadline) {
        WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, poll_ms, PG_WAIT_EXTENSION);
        ResetLatch(MyLatch);
        CHECK_FOR_INTERRUPTS();
    }
    return is_ready(stream);
}

// 0 if there is no answer. An engine that does not let the user look at its nodes has at least one.
int64 count_nodes(remote::Endpoint endpoint, Clock::time_point deadline) {
    const remote::Statement question{.sql = dialects::engine_of(endpoint.server)->count_nodes,
                                     .columns = {{INT8OID, -1, nullptr}},
                                     .may_be_abandoned = true,
                                     .is_alone = true};
    remote::Stream* stream = remote::open(endpoint, question);
    Datum count = Int64GetDatum(1);
    bool is_null = false;
    const bool has_answered = is_ready_by(stream, deadline) && !is_unreachable(stream);
    // Only a statement that is read to its end is timed.
    if (has_answered && !has_failed(stream))
        while (is_ready_by(stream, deadline) && next_row(stream, &count, &is_null)) {
        }
    remote::close(stream);
    return has_answered ? Max(DatumGetInt64(count), 1) : 0;
}

} // namespace

bool measure_engine(remote::Endpoint endpoint, double patience_ms) {
    const auto deadline = Clock::now() + std::chrono::milliseconds(static_cast<int64>(patience_ms));
    for (int answers = 0; answers < statements; ++answers) {
        const int64 nodes = count_nodes(endpoint, deadline);
        if (nodes == 0)
            return answers > 0;
        remote::state_of(endpoint.server).parallelism = static_cast<double>(nodes);
    }
    return true;
}

bool is_engine_measured(Oid server) {
    return remote::state_of(server).parallelism > 0;
}

} // namespace braid::offload
