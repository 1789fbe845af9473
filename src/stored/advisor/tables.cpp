// Proposes caches, replicas, keys, indexes and statistics. Each usage adds its share to the saving of a proposal.

#include "catalog/columns.h"
#include "catalog/declarations.h"
#include "catalog/options.h"
#include "catalog/privileges.h"
#include "catalog/source_kind.h"
#include "cost/rows.h"
#include "cost/statistics.h"
#include "pg/guard.h"
#include "query/facts.h"
#include "query/workspace.h"
#include "remote/questions.h"
#include "stored/advisor/advice.h"
#include "stored/catalog/registry.h"
#include "stored/loading/indexes.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::advisor {
namespace {

constexpr double most_cached_rows = 1e6;
constexpr double least_indexed_rows = 1000;
constexpr double least_indexed_values = 100;
constexpr double time_for_fetched_row = 0.0005; // milliseconds
constexpr double time_for_statement = 0.1;
constexpr int least_calls_to_cache = 3;

// Of a query's time. What these gain depends on the plan that follows, so they are only guesses.
constexpr double share_of_replica = 0.3;
constexpr double share_of_key = 0.1;
constexpr double share_of_statistics = 0.2;
constexpr double share_of_index = 0.8;

Text literal_name(Oid relid) {
    return quote_literal_cstr(catalog::qualified_name(relid));
}

Oid server_of(const Rel* scan) {
    return catalog::remote_table(scan->table->relid)->server;
}

// An import may give a table's size alone.
bool lacks_statistics(const Rel* scan) {
    const auto is_guess = [&](Col column) { return column_statistics(scan, column).is_guess; };
    return !is_analyzed(scan->table->relid) || (table_rows(scan) > 1 && scan->columns.all(is_guess));
}

// Logins for reports often may only read. `condition` is SQL for a PostgreSQL source.
bool may_write_at(Oid server, Text condition, std::initializer_list<Text> arguments) {
    if (!catalog::kind_of(server).has_hub_catalogs || !catalog::has_user_mapping(server, GetUserId()) ||
        !catalog::option_flag(GetForeignServer(server)->options, "updatable", true))
        return false;
    const Text sql = concat("SELECT 'yes'::text WHERE NOT pg_is_in_recovery() "
                            "AND NOT current_setting('default_transaction_read_only')::bool AND ",
                            condition);
    return pg::entry([&] {
        const auto rows = remote::try_to_ask({server, GetUserId()}, remote::Contact::if_needed, sql, 1, arguments);
        return rows && !rows->empty();
    });
}

bool may_create_table_at(const ForeignServer* server) {
    const Text schema =
        catalog::option_text(server->options, "scratch_schema", catalog::kind_of(server->serverid).storage_schema);
    return catalog::may_use_server(server->serverid) &&
           may_write_at(server->serverid,
                        "EXISTS (SELECT FROM pg_namespace WHERE nspname = $1 AND has_schema_privilege(oid, 'CREATE'))",
                        {schema});
}

bool may_index(Oid relid) {
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    return catalog::option_flag(GetForeignTable(relid)->options, "updatable", true) &&
           may_write_at(table->server,
                        "EXISTS (SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
                        "WHERE nspname = $1 AND relname = $2 AND relkind IN ('r', 'p', 'm') "
                        "AND pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE'))",
                        {table->schema_name, table->table_name});
}

class Proposals {
public:
    Proposals(const Vec<Usage>& usages, const Vec<Oid>& in_engine) : usages_(usages), in_engine_(in_engine) {}

    Vec<Advice> run() {
        for (const Usage& usage : usages_) {
            const stored::Pattern& pattern = usage.pattern;
            calls_ = static_cast<double>(usage.calls);
            time_ = usage.time;
            propose_statistics(pattern.table);
            for (const AttrNumber column : pattern.searched)
                propose_indexes(pattern.table, column);
            if (pattern.dimensions.count == 0)
                propose_cache(pattern.table, time_);
            for (const stored::Dimension& joined : pattern.dimensions) {
                const Profile& dimension = profile_of(joined.table);
                if (dimension.scans.empty())
                    continue;
                propose_statistics(joined.table);
                propose_key(joined.table, joined.key);
                if (joined.is_read && dimension.row_count * 10 <= profile_of(pattern.table).row_count)
                    propose_replicas(pattern.table, joined);
            }
        }
        return advice_;
    }

private:
    void add(Text kind, Text ddl, Text reason, double saving_each) {
        for (Advice& known : advice_) {
            if (same_text(known.ddl, ddl)) {
                known.saving += calls_ * saving_each;
                return;
            }
        }
        advice_.push({kind, ddl, reason, calls_ * saving_each});
    }

    void propose_statistics(Oid table) {
        for (const Rel* scan : profile_of(table).scans)
            if (const Oid relid = scan->table->relid; lacks_statistics(scan) && catalog::is_own(relid))
                add("statistics", concat("ANALYZE ", catalog::qualified_name(relid), ";"),
                    "The planner knows nothing of this table's values.", time_ * share_of_statistics);
    }

    void propose_indexes(Oid table, AttrNumber number) {
        const Col column = profile_of(table).column(number);
        const Vec<const Rel*>& scans = profile_of(table).scans;
        for (const Rel* scan : scans) {
            const Oid relid = scan->table->relid;
            if (!outputs(scan).has(column) || !catalog::is_own(relid) || column_statistics(scan, column).is_guess ||
                catalog::remote_table(relid)->query != nullptr || !catalog::kind_of(server_of(scan)).has_hub_catalogs ||
                rows_of(scan) < least_indexed_rows || groups_in(scan, Cols::only(column)) < least_indexed_values)
                continue;
            const auto own = static_cast<AttrNumber>(origin_of(scan, column));
            if (!catalog::remote_indexes(relid).any(
                    [&](const Vec<AttrNumber>& index) { return !index.empty() && index[0] == own; }) &&
                may_index(relid))
                add("index",
                    concat("SELECT braid.create_source_index(", literal_name(relid), ", ",
                           quote_literal_cstr(column_name(relid, own)), ");"),
                    psprintf("Server %s reads all %.0f rows to find those with one %s.",
                             quote_identifier(GetForeignServer(server_of(scan))->servername), rows_of(scan),
                             column_name(relid, own)),
                    time_ * share_of_index / scans.size());
        }
    }

    void propose_cache(Oid table, double time) {
        const Profile& profile = profile_of(table);
        int64 calls = 0;
        Vec<AttrNumber> searched;
        for (const Usage& usage : usages_) {
            calls += usage.pattern.table == table ? usage.calls : 0;
            for (const AttrNumber column : usage.pattern.searched)
                if (usage.pattern.table == table && profile.distinct_values(column) >= least_indexed_values)
                    searched.push_unique(column);
        }
        const Text name = result_name({get_rel_name(table), "cache"}, catalog::qualified_name(table));
        if (calls < least_calls_to_cache || profile.row_count > most_cached_rows || stored::is_cached(table) ||
            in_engine_.contains(table) || is_name_taken(name) ||
            !profile.scans.all([](const Rel* scan) { return is_analyzed(scan->table->relid); }))
            return;
        const stored::Indexes usual =
            stored::indexes_of(profile.scans.map([](const Rel* scan) { return scan->table->relid; }));
        stored::Indexes more;
        for (const Text column :
             searched.map([&](AttrNumber number) -> Text { return get_attname(table, number, false); }))
            if (!usual.any([&](const Vec<Text>& index) { return same_text(index[0], column); }))
                more.push({column});
        const stored::Indexes all = more + usual.where([&](const Vec<Text>& index) {
            return index.all([&](Text column) { return get_attnum(table, column) > 0; });
        });
        add("cache",
            concat("SELECT braid.create_cache(", quote_literal_cstr(name), ", ", literal_name(table),
                   ", max_staleness => '1 hour'",
                   more.empty() ? "" : concat(", indexes => ", quote_literal_cstr(stored::indexes_as_text(all))), ");"),
            psprintf("Queries went to the source " INT64_FORMAT " times for a table of %.0f rows.", calls,
                     profile.row_count),
            Min(time, remote::link_to(server_of(profile.scans[0])).round_trip_ms + time_for_statement +
                          (searched.empty() ? profile.row_count * time_for_fetched_row : 0)));
    }

    // A cache at a source reads in place of the table everywhere, so only the server with most of the rows gets one.
    void propose_replicas(Oid table, const stored::Dimension& joined) {
        const Rel* largest = nullptr;
        for (const Rel* scan : profile_of(table).scans)
            largest = largest == nullptr || rows_of(scan) > rows_of(largest) ? scan : largest;
        const ForeignServer* server = GetForeignServer(server_of(largest));
        const bool is_there = profile_of(joined.table).scans.any([&](const Rel* scan) {
            return scan->table->copies.any(
                [&](const Copy& copy) { return workspace->sites[copy.site].server == server->serverid; });
        });
        const Text name =
            result_name({get_rel_name(joined.table), "on", server->servername}, catalog::qualified_name(joined.table));
        if (is_there || is_name_taken(name) || stored::is_cached(joined.table) || in_engine_.contains(joined.table) ||
            !may_create_table_at(server))
            return;
        add("replica",
            concat("SELECT braid.create_cache(", quote_literal_cstr(name), ", ", literal_name(joined.table),
                   ", max_staleness => '1 hour', server => ", quote_literal_cstr(server->servername), ");"),
            psprintf("With a copy of %s, server %s could join it to %s itself.", catalog::qualified_name(joined.table),
                     quote_identifier(server->servername), catalog::qualified_name(table)),
            time_ * share_of_replica);
    }

    // Statistics come from a sample, and a false key gives wrong answers. So the statement looks at every row first.
    void propose_key(Oid table, AttrNumber number) {
        const Profile& profile = profile_of(table);
        if (!catalog::is_braid_table(table) || !catalog::is_own(table) || !is_analyzed(table) ||
            !catalog::declarations(table)->unique_keys.empty() ||
            is_unique(profile.rows, Cols::only(profile.column(number))) ||
            profile.distinct_values(number) < profile.row_count)
            return;
        const Text column = column_name(table, number);
        add("key",
            concat("SELECT braid.declare(", literal_name(table), ", unique_keys => ",
                   quote_literal_cstr(concat("(", column, ")")), ") WHERE NOT EXISTS (SELECT FROM ",
                   catalog::qualified_name(table), " GROUP BY ", column, " HAVING count(", column, ") > 1);"),
            psprintf("Queries join %s by %s, whose values seem unique. Declare it only if they will stay so.",
                     catalog::qualified_name(table), column),
            time_ * share_of_key);
    }

    const Vec<Usage>& usages_;
    const Vec<Oid>& in_engine_; // the tables for which a cache there is proposed
    Vec<Advice> advice_;
    double calls_ = 0; // of the usage at hand
    double time_ = 0;
};

} // namespace

Vec<Advice> propose_for_tables(const Vec<Usage>& usages, const Vec<Oid>& in_engine) {
    return Proposals(usages, in_engine).run();
}

} // namespace braid::advisor
