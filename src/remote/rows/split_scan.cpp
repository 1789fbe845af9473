#include "remote/rows/split_scan.h"

#include <algorithm>

#include "catalog/declarations.h"
#include "catalog/source_kind.h"
#include "pg/settings.h"
#include "remote/connections/login.h"
#include "remote/connections/overlap.h"

namespace braid::remote {
namespace {

// A part then takes 70 ms or more, beside 10 ms for getting it started.
constexpr double fewest_rows_in_part = 100'000;

} // namespace

int64 count_parts(Endpoint endpoint, const Statement& statement, int64 default_workers, int64 running) {
    const auto declared = static_cast<int64>(catalog::link_options(endpoint.server).parallelism);
    return std::min({(declared > 0 ? declared : default_workers) - running,
                     static_cast<int64>(statement.expected_rows / fewest_rows_in_part),
                     int64{settings::connections_per_server}});
}

Vec<Statement> split_scan(Endpoint endpoint, const Statement& statement) {
    if (!statement.is_plain_scan || statement.tables.size() != 1 || statement.expected_rows < 2 * fewest_rows_in_part)
        return {};
    // A scan that may end early would start its parts for nothing, and locks belong in one transaction.
    if (statement.may_be_abandoned || statement.locks_rows)
        return {};
    const catalog::RemoteTable* table = catalog::remote_table(statement.tables[0].relid);
    if (table->query != nullptr || !pg::entry([&] { return could_overlap_now(*login_for(endpoint)); }))
        return {};
    Vec<Statement> parts = driver_of(endpoint.server).split_scan(endpoint, statement, *table);
    for (Statement& part : parts)
        part.is_alone = false;
    return parts;
}

} // namespace braid::remote
