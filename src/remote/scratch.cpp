#include <cinttypes>
#include <set>
#include <thread>
#include <unistd.h>

#include "remote/scratch.h"

#include "catalog/options.h"
#include "catalog/system_scan.h"
#include "dialects/engine.h"
#include "dialects/literals.h"
#include "dialects/trino.h"
#include "remote/rows/stream.h"

extern "C" {
#include <access/xlog.h>
#include <catalog/pg_user_mapping.h>
#include <common/hashfn.h>
#include <foreign/foreign.h>
#include <storage/procarray.h>
}

namespace braid::remote {
namespace {

using namespace std::chrono_literals;

constexpr Clock::duration patience_with_drop = 2s;
// A hub that has moved, or whose process ids have come round again, no longer knows its tables. No query runs so long.
constexpr int64 longest_use_s = int64{7} * 24 * 3600;

// A standby shares its primary's system identifier, but not its process ids.
uint32 hub_identity() {
    char host[MAXPGPATH] = "";
    gethostname(host, sizeof host - 1);
    const Text identity = psprintf(UINT64_FORMAT " %s %s", GetSystemIdentifier(), host, DataDir);
    return hash_bytes(reinterpret_cast<const unsigned char*>(identity), static_cast<int>(strlen(identity)));
}

Text schema_of(Oid server) {
    return catalog::option_text(GetForeignServer(server)->options, "scratch_schema", "default");
}

bool is_orphan(Text name) {
    uint32 hub = 0;
    int pid = 0;
    int64_t made = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    if (sscanf(name + strlen(scratch_prefix), "%8x_%9d_%12" SCNd64 "_", &hub, &pid, &made) != 3)
        return false;
    const bool is_from_earlier_run = made < timestamptz_to_time_t(PgStartTime);
    return time(nullptr) - made > longest_use_s ||
           (hub == hub_identity() && (is_from_earlier_run || BackendPidGetProc(pid) == nullptr));
}

} // namespace

Text new_scratch_name(Oid server) {
    uint64 random = 0;
    if (!pg_strong_random(&random, sizeof random))
        ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate a random name"));
    return dialects::trino.qualified(
        schema_of(server), psprintf("%s%08x_%d_%lld_%016llx", scratch_prefix, hub_identity(), MyProcPid,
                                    static_cast<long long>(time(nullptr)), static_cast<unsigned long long>(random)));
}

void sweep_scratch_tables(Endpoint endpoint) {
    static std::set<std::pair<Oid, Oid>> swept;
    if (!pg::entry([&] { return swept.emplace(endpoint.server, endpoint.user).second; }))
        return;
    const Text schema = schema_of(endpoint.server);
    const auto* listing = make<Statement>(Statement{
        .sql = psprintf("SELECT table_name FROM information_schema.tables WHERE table_schema = lower(%s) "
                        "AND starts_with(table_name, '%s')",
                        dialects::literal(dialects::trino, TEXTOID, CStringGetTextDatum(schema)), scratch_prefix),
        .columns = {{TEXTOID, -1, nullptr}},
        .is_alone = true});
    Vec<Row> tables, none;
    try_fetch_all(endpoint, *listing, tables);
    for (const Row& row : tables)
        if (const Text name = TextDatumGetCString(row.values[0]); is_orphan(name))
            try_fetch_all(
                endpoint,
                {.sql = concat("DROP TABLE IF EXISTS ", dialects::trino.qualified(schema, name)), .is_alone = true},
                none);
}

void sweep_all_scratch_tables() {
    Vec<Endpoint> endpoints;
    catalog::scan_catalog(UserMappingRelationId, [&](HeapTuple tuple, Relation) {
        const auto& mapping = catalog::form_of<FormData_pg_user_mapping>(tuple);
        if (dialects::engine_of(mapping.umserver) != nullptr)
            endpoints.push({mapping.umserver,
                            OidIsValid(mapping.umuser) ? mapping.umuser : GetForeignServer(mapping.umserver)->owner});
    });
    for (const Endpoint endpoint : endpoints)
        if (!state_of(endpoint.server).is_down())
            sweep_scratch_tables(endpoint);
}

void await_dropped_tables() noexcept {
    const auto deadline = Clock::now() + patience_with_drop;
    for (const catalog::SourceKind* kind : catalog::all_kinds())
        while (kind->driver().is_dropping_tables() && Clock::now() < deadline)
            std::this_thread::sleep_for(1ms);
}

} // namespace braid::remote
