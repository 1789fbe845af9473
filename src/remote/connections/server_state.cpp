#include "remote/connections/server_state.h"

#include <algorithm>
#include <span>

#include "catalog/options.h"
#include "pg/shared_memory.h"

extern "C" {
#include <common/hashfn.h>
#include <foreign/foreign.h>
#include <storage/shmem.h>
#include <utils/hsearch.h>
#include <utils/inval.h>
#include <utils/syscache.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

// Slots are never freed. Servers beyond this many, since the hub started, are known to each session alone.
constexpr size_t slot_count = 4096;
constexpr Clock::duration first_pause = 2s, longest_pause = 60s;
constexpr int64 bytes_that_show_bandwidth = int64{4} << 20;

ServerState* shared_slots = nullptr;

struct KnownServer {
    Oid server;
    ServerState* state;
    uint64 checked_at_change;
};

HTAB* known_servers = nullptr;
uint64 changes = 1;

void request_memory() {
    RequestAddinShmemSpace(slot_count * sizeof(ServerState));
}

void attach_memory() {
    bool found = false;
    shared_slots =
        static_cast<ServerState*>(ShmemInitStruct("Braid servers", slot_count * sizeof(ServerState), &found));
    if (!found)
        std::uninitialized_value_construct_n(shared_slots, slot_count);
}

// Null if all are taken.
ServerState* find_shared_slot(Oid server) {
    const uint64 key = uint64{MyDatabaseId} << 32 | server;
    for (size_t step = 0; step < slot_count; ++step) {
        ServerState& slot = shared_slots[(murmurhash32(server ^ MyDatabaseId) + step) % slot_count];
        uint64 held = 0;
        if (slot.key.compare_exchange_strong(held, key) || held == key)
            return &slot;
    }
    return nullptr;
}

ServerState* find_slot(Oid server) {
    if (shared_slots != nullptr)
        if (ServerState* slot = find_shared_slot(server))
            return slot;
    return new (MemoryContextAlloc(TopMemoryContext, sizeof(ServerState))) ServerState{};
}

void follow_options(ServerState& state, Oid server) {
    Text options = catalog::options_as_sql(GetForeignServer(server)->options);
    const uint64 hash =
        hash_bytes_extended(reinterpret_cast<const unsigned char*>(options), static_cast<int>(strlen(options)), 0);
    if (state.options_hash.exchange(hash) == hash)
        return;
    state.failures_in_a_row = 0;
    state.shares_snapshots = false;
    state.dialect = nullptr;
    state.round_trip_ms = state.bytes_per_ms = state.parallelism = 0;
    state.major_version = 0;
}

} // namespace

bool ServerState::take_connection_slot(int limit) {
    int open = connections;
    while (limit == 0 || open < limit)
        if (connections.compare_exchange_weak(open, open + 1))
            return true;
    return false;
}

void ServerState::note_connecting(Clock::duration timeout) {
    if (failures_in_a_row > 0)
        avoid_until = Clock::now() + (timeout == 0s ? longest_pause : timeout);
}

void ServerState::note_connected() {
    ++connects;
    failures_in_a_row = 0;
}

void ServerState::note_unreachable() {
    const int doublings = std::min(failures_in_a_row.load(), 10);
    avoid_until = Clock::now() + std::min(first_pause * (1 << doublings), longest_pause);
    ++failures_in_a_row;
}

// A request's time includes the source's work and the hub's pauses, so the best one seen says most about the link.
// A somewhat worse one moves the figure a little, so that it follows a link that is becoming slower.
void ServerState::note_request(const Request& request, Clock::duration elapsed) {
    constexpr double drift = 1.01, somewhat = 4;
    const Traffic& traffic = request.traffic;
    statements += request.work != nullptr ? 1 : 0;
    errors += request.error && !request.is_abandoned ? 1 : 0;
    rows += traffic.rows;
    bytes_sent += traffic.bytes_sent;
    bytes_received += traffic.bytes_received;
    round_trips += traffic.round_trips;
    if (request.error || !request.is_awaited || traffic.round_trips == 0)
        return;
    const double ms = std::chrono::duration<double, std::milli>(elapsed).count();
    const double trip = ms / static_cast<double>(traffic.round_trips), known = round_trip_ms;
    if (known == 0 || trip < somewhat * known)
        round_trip_ms = known == 0 ? trip : std::min(trip, known * drift);
    if (traffic.bytes_received >= bytes_that_show_bandwidth)
        bytes_per_ms = std::max(static_cast<double>(traffic.bytes_received) / ms, bytes_per_ms / drift);
}

void ServerState::reset_counters() {
    connects = failed_connects = statements = errors = 0;
    rows = bytes_sent = bytes_received = round_trips = waited_us = 0;
    round_trip_ms = bytes_per_ms = 0;
}

ServerState& state_of(Oid server) {
    if (known_servers == nullptr) {
        HASHCTL control{};
        control.keysize = sizeof(Oid);
        control.entrysize = sizeof(KnownServer);
        known_servers = hash_create("Braid server states", 16, &control, HASH_ELEM | HASH_BLOBS);
        CacheRegisterSyscacheCallback(
            FOREIGNSERVEROID, [](Datum, int, uint32) { ++changes; }, 0);
    }
    auto* known = static_cast<KnownServer*>(hash_search(known_servers, &server, HASH_FIND, nullptr));
    if (known == nullptr) {
        const KnownServer fresh{server, find_slot(server), 0};
        known = static_cast<KnownServer*>(hash_search(known_servers, &server, HASH_ENTER, nullptr));
        *known = fresh;
    }
    if (std::exchange(known->checked_at_change, changes) != changes)
        follow_options(*known->state, server);
    return *known->state;
}

Vec<Doubts> doubts_by_database() {
    Vec<Doubts> all;
    for (const ServerState& slot : std::span(shared_slots, slot_count)) {
        if (slot.resolver_requests == 0 && !slot.is_watched)
            continue;
        const auto database = static_cast<Oid>(slot.key >> 32);
        if (std::ranges::find(all, database, &Doubts::database) == all.end())
            all.push({database});
        Doubts& doubts = *std::ranges::find(all, database, &Doubts::database);
        doubts.requests += slot.resolver_requests;
        doubts.remain = doubts.remain || slot.has_doubts;
    }
    return all;
}

bool is_state_shared() {
    return shared_slots != nullptr;
}

void request_shared_state() {
    static pg::SharedMemoryUser slots{request_memory, attach_memory};
    pg::request_shared_memory(slots);
}

} // namespace braid::remote
