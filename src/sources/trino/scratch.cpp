#include <cinttypes>
#include <unistd.h>

#include "sources/trino/scratch.h"

#include "catalog/options.h"
#include "dialects/literals.h"
#include "dialects/trino.h"
#include "remote/rows/stream.h"
#include "sources/trino/loads.h"

extern "C" {
#include <access/xlog.h>
#include <common/hashfn.h>
#include <foreign/foreign.h>
#include <storage/procarray.h>
}

namespace braid::trino {
namespace {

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

Text new_scratch_name(Oid server) {
    uint64 random = 0;
    if (!pg_strong_random(&random, sizeof random))
        ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR), errmsg("could not generate a random name"));
    return dialects::trino.qualified(
        schema_of(server), psprintf("%s%08x_%d_%lld_%016llx", scratch_prefix, hub_identity(), MyProcPid,
                                    static_cast<long long>(time(nullptr)), static_cast<unsigned long long>(random)));
}

void drop_orphan_tables(remote::Endpoint endpoint) {
    const Text schema = schema_of(endpoint.server);
    const auto* listing = make<remote::Statement>(remote::Statement{
        .sql = psprintf("SELECT table_name FROM information_schema.tables WHERE table_schema = lower(%s) "
                        "AND starts_with(table_name, '%s')",
                        dialects::literal(dialects::trino, TEXTOID, CStringGetTextDatum(schema)), scratch_prefix),
        .columns = {{TEXTOID, -1, nullptr}},
        .is_alone = true});
    Vec<remote::Row> tables, none;
    remote::try_fetch_all(endpoint, *listing, tables);
    for (const remote::Row& row : tables) {
        const Text name = TextDatumGetCString(row.values[0]);
        if (!is_orphan(name))
            continue;
        const Text drop = concat("DROP TABLE IF EXISTS ", dialects::trino.qualified(schema, name));
        remote::try_fetch_all(endpoint, {.sql = drop, .is_alone = true}, none);
    }
}

} // namespace

const remote::ScratchSpace& scratch_space() {
    static constexpr remote::ScratchSpace space{new_scratch_name, drop_orphan_tables, ScratchTable::are_being_dropped};
    return space;
}

} // namespace braid::trino
