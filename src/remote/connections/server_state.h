// What all sessions know of a server: its health, its link, its connections and its traffic.
// This is in shared memory if Braid was preloaded; otherwise each session has its own.
#pragma once

#include <atomic>

#include "remote/driver.h"

namespace braid::remote {

struct ServerState {
    std::atomic<uint64> key; // database and server; 0 in a free slot

    std::atomic<uint64> options_hash; // health and link figures hold only for the options they were seen under
    std::atomic<Clock::time_point> avoid_until;
    std::atomic<int> failures_in_a_row;
    std::atomic<double> round_trip_ms, bytes_per_ms, parallelism; // 0: not measured

    std::atomic<bool> shares_snapshots;
    std::atomic<int> major_version;               // of its engine; 0: not known
    std::atomic<Clock::time_point> crowded_until; // it has lately had no room for a connection
    // As last detected, or null. Sessions that share this were forked with the library, so the address holds in all.
    std::atomic<const dialects::Dialect*> dialect;

    std::atomic<bool> has_doubts; // a prepared transaction may be left there
    std::atomic<uint64> resolver_requests;
    std::atomic<bool> is_watched; // a resolver has looked at it

    std::atomic<int> connections;
    std::atomic<int64> connects, failed_connects, statements, errors;
    std::atomic<int64> rows, bytes_sent, bytes_received, round_trips, waited_us;

    bool is_shared() const { return key != 0; }
    bool is_down() const { return failures_in_a_row > 0 && Clock::now() < avoid_until.load(); }
    bool is_crowded() const { return Clock::now() < crowded_until.load(); }

    // False if `limit` connections are open already.
    bool take_connection_slot(int limit);

    // Other sessions go on avoiding a server that was down while this one finds out whether it still is.
    void note_connecting(Clock::duration timeout);
    void note_connected();
    void note_unreachable();
    void note_request(const Request& request, Clock::duration elapsed);
    void reset_counters();
};

// Forgets health and link figures if the server's options have changed. Raises PostgreSQL's errors.
ServerState& state_of(Oid server);

struct Doubts {
    Oid database;
    uint64 requests;
    bool remain;
};

// Summed for each database that has ever had any.
Vec<Doubts> doubts_by_database();

bool is_state_shared();

// Called from _PG_init.
void request_shared_state();

} // namespace braid::remote
