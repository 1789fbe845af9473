// Proposes caches in the engine. A report runs there whole only if all its tables are there, so one proposal has a
// large table together with those that its reports join to it. The caches are live where the sources allow that.

#include <cmath>

#include "catalog/columns.h"
#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/statistics.h"
#include "stored/advisor/advice.h"
#include "stored/catalog/registry.h"

extern "C" {
#include <utils/fmgrprotos.h>
}

namespace braid::advisor {
namespace {

constexpr double least_rows = 100000;
constexpr double least_time = 10; // milliseconds; a quicker query has found an index
constexpr double bits_per_byte = 8;

// The engine packs each value into the bits that tell it from the others, and keeps the distinct strings once.
double packed_bytes(const Rel* scan, Col column) {
    const ColumnStatistics statistics = column_statistics(scan, column);
    const double rows = table_rows(scan);
    const double plain = rows * statistics.width;
    if (statistics.is_guess)
        return plain;
    const bool is_string = get_typlen(type_of(column).type) < 0 && type_of(column).type != NUMERICOID;
    const double codes = rows * std::log2(statistics.distinct + 1) / bits_per_byte;
    return Min(plain, codes + (is_string ? statistics.distinct * statistics.width : 0));
}

Text size_in_engine(const Vec<Oid>& tables) {
    double bytes = 0;
    for (const Oid table : tables)
        for (const Rel* scan : profile_of(table).scans)
            for (const Col column : scan->columns)
                bytes += packed_bytes(scan, column);
    return TextDatumGetCString(DirectFunctionCall1(pg_size_pretty, Int64GetDatum(static_cast<int64>(bytes))));
}

// Files are read by the engine as they are.
bool needs_cache(Oid table) {
    const auto is_at_database = [](const Rel* scan) {
        return !catalog::kind_of(catalog::server_of(scan->table->relid)).is_columnar;
    };
    return may_read(table) && !stored::is_cached(table) && profile_of(table).scans.any(is_at_database);
}

bool has_known_size(Oid table) {
    return profile_of(table).scans.all([](const Rel* scan) { return is_analyzed(scan->table->relid); });
}

Text cache_name(Oid table) {
    return result_name({get_rel_name(table), "columnar"}, catalog::qualified_name(table));
}

Text columnar_ddl(const Vec<Oid>& tables, Text server) {
    const Vec<Text> calls = tables.map([&](Oid table) {
        return concat("braid.create_cache(", quote_literal_cstr(cache_name(table)), ", ",
                      quote_literal_cstr(catalog::qualified_name(table)), ", max_staleness => '1 hour', server => ",
                      quote_literal_cstr(server), ")");
    });
    return concat("SELECT ", join_text(calls, ", "), ";");
}

// A live summary that was proposed too may have made some of the caches, which braid.accelerate leaves as they are.
Text live_ddl(const Vec<Oid>& tables) {
    const Vec<Text> names =
        tables.map([](Oid table) -> Text { return quote_literal_cstr(catalog::qualified_name(table)); });
    return concat("SELECT done.* FROM unnest(ARRAY[", join_text(names, ", "),
                  "]) AS target, braid.accelerate(target) AS done;");
}

Vec<Oid> tables_of(const Vec<Usage*>& reports) {
    Vec<Oid> named;
    for (const Usage* usage : reports) {
        named.push_unique(usage->pattern.table);
        for (const Oid table : usage->tables)
            named.push_unique(table);
    }
    Vec<Oid> tables;
    for (const Oid relid : named.where(may_read))
        for (const Oid table : base_tables(relid))
            tables.push_unique(table);
    return tables;
}

// The large table that the query is about, or InvalidOid.
Oid largest_table(const Usage& usage) {
    Oid largest = InvalidOid;
    double most_rows = least_rows - 1;
    for (const Oid table : base_tables(usage.pattern.table).where(may_read)) {
        if (has_known_size(table) && profile_of(table).row_count > most_rows) {
            largest = table;
            most_rows = profile_of(table).row_count;
        }
    }
    return largest;
}

} // namespace

Vec<Advice> propose_engine_caches(Vec<Usage>& usages, EngineOptions& engine, Vec<Oid>& covered) {
    Vec<Advice> advice;
    if (engine.server_name() == nullptr)
        return advice;
    Vec<Usage*> all_reports;
    Vec<Oid> subjects;
    for (Usage& usage : usages) {
        if (usage.time < least_time || !OidIsValid(largest_table(usage)))
            continue;
        all_reports.push(&usage);
        subjects.push_unique(largest_table(usage));
    }
    for (const Oid subject : subjects) {
        const Vec<Usage*> reports = all_reports.where([&](const Usage* one) { return largest_table(*one) == subject; });
        const Vec<Oid> tables = tables_of(reports).where([&](Oid table) {
            return needs_cache(table) && has_known_size(table) && !covered.contains(table) &&
                   !is_name_taken(cache_name(table));
        });
        if (tables.empty())
            continue;
        covered.append(tables);
        double saving = 0;
        for (Usage* usage : reports) {
            saving += static_cast<double>(usage->calls) * usage->time * (1 - speed::columnar_work);
            usage->time *= speed::columnar_work;
        }
        const Vec<Oid> followable = tables.where([&](Oid table) { return engine.reserve_live_caches({table}); });
        const bool is_live = followable.contains(tables[0]);
        const Vec<Oid>& proposed = is_live ? followable : tables;
        advice.push({is_live ? "live" : "columnar",
                     is_live ? live_ddl(proposed) : columnar_ddl(proposed, engine.server_name()),
                     psprintf("About %s in the engine would answer %d kind%s of report on %s%s.",
                              size_in_engine(proposed), reports.size(), reports.size() == 1 ? "" : "s",
                              catalog::qualified_name(subject), is_live ? ", with no staleness" : ""),
                     saving});
    }
    return advice;
}

} // namespace braid::advisor
