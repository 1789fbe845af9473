#include "drivers/libpq/source.h"

#include <algorithm>
#include <set>

namespace braid::libpq {
namespace {

// Each kept plan takes some tens of kilobytes at the source.
constexpr size_t most_prepared_statements = 500, most_shapes = 5000;

} // namespace

// A pooler must make up the process id in its cancel key, as it has no backend for the client yet.
void Source::introduce() {
    if (is_introduced)
        return;
    const auto learn = [this](const PGresult* result) {
        if (is_error(result))
            throw error_of(result, link.server_name());
        const int64 pid = std::stoll(value_of(result, 0));
        const std::string path = value_of(result, 1);
        is_introduced = true;
        is_direct = pid == PQbackendPID(link.get());
        backend_pid = is_direct ? pid : 0;
        users_search_path = path.empty() ? "pg_catalog" : "pg_catalog, " + path;
        can_prepare = value_of(result, 2) != "0";
        may_be_hub = value_of(result, 3) == "t";
        for (int index = 0; is_direct && index < std::ssize(followed_settings); ++index)
            own_settings[followed_settings[index]] = value_of(result, 4 + index);
        has_plain_search_path = is_direct;
        last_settings.reset();
        if (is_direct)
            pipeline.allow_prepared_statements();
    };
    std::string sql = "SELECT pg_catalog.pg_backend_pid(), pg_catalog.current_setting('search_path'), "
                      "pg_catalog.current_setting('max_prepared_transactions'), "
                      "pg_catalog.to_regnamespace('braid') IS NOT NULL";
    // Setting a value to itself keeps a reload of the source's configuration from changing it.
    const std::string is_pooled =
        "pg_catalog.int4ne(pg_catalog.pg_backend_pid(), " + std::to_string(PQbackendPID(link.get())) + ")";
    for (const char* name : followed_settings)
        sql += ", pg_catalog.set_config(" + literal(name) + ", pg_catalog.current_setting(" + literal(name) + "), " +
               is_pooled + ")";
    sql += ", pg_catalog.set_config('search_path', 'pg_catalog', " + is_pooled + ")";
    pipeline.run({sql, learn});
    pipeline.end_flight(); // BEGIN and COMMIT PREPARED must each come first in their transaction
}

void Source::apply_settings(const Work& work, bool must_not_wait_for_locks, Handler handler) {
    // A value set for an earlier write lasts until its transaction ends, so it must be overridden from then on.
    if (work.settings != last_settings) {
        for (const auto& [name, value] : *work.settings)
            if (const auto own = own_settings.find(name); own != own_settings.end() && own->second != value)
                own_settings.erase(own);
        settings_calls.clear();
        for (const auto& [name, value] : *work.settings)
            if (!own_settings.contains(name) && (name != "braid.hops" || may_be_hub))
                settings_calls += ", " + set_locally(name, value);
        const bool limits_lock_waits =
            std::ranges::count(*work.settings, "lock_timeout", &Settings::value_type::first) > 0;
        if (has_limited_lock_waits && !limits_lock_waits)
            settings_calls += ", pg_catalog.set_config('lock_timeout', NULL, true)"; // back to the source's own
        has_limited_lock_waits = has_limited_lock_waits || limits_lock_waits;
        last_settings = work.settings;
    }
    has_plain_search_path &= !work.has_users_sql;
    std::string calls = settings_calls;
    if (!has_plain_search_path)
        calls += ", " + set_locally("search_path", work.has_users_sql ? users_search_path : "pg_catalog");
    if (must_not_wait_for_locks)
        calls += ", " + set_locally("lock_timeout", "1s");
    if (!calls.empty())
        pipeline.run({"SELECT" + calls.substr(1), std::move(handler), Keep::always});
}

bool Source::knows_shapes(const Work& work) const {
    return std::ranges::all_of(work.tables, [&](const TableCheck& table) { return shapes.contains(table.probe()); });
}

// A collation of the same name in another schema can only cost the use of an index.
bool Source::ask_about_collations(const Work& work, const Handler& on_error) {
    constexpr int first_version_with_loose_collations = 120000;
    if (PQserverVersion(link.get()) < first_version_with_loose_collations)
        return false;
    std::set<std::string> names;
    for (const TableCheck& table : work.tables)
        for (const remote::ColumnShape& column : shapes.at(table.probe()))
            if (!column.collation.empty() && column.collation != "\"default\"" &&
                !is_loose_collation.contains(column.collation))
                names.insert(column.collation);
    for (const std::string& name : names) {
        const Parameters parameters{{InvalidOid}, {name}};
        const auto learn = [this, name, on_error](const PGresult* result) {
            if (is_error(result))
                return on_error(result);
            is_loose_collation[name] = value_of(result, 0) == "t";
        };
        pipeline.run({"SELECT bool_or(NOT collisdeterministic) FROM pg_collation, parse_ident($1) parts "
                      "WHERE collname = parts[cardinality(parts)]",
                      learn, Keep::never, &parameters});
    }
    return !names.empty();
}

std::string Source::adapted_sql(const Work& work) const {
    std::string sql = work.sql;
    for (const TableCheck& table : work.tables)
        table.adapt(sql, shapes.at(table.probe()), is_loose_collation);
    return sql;
}

void Source::forget_if_needed() {
    if (!has_changed && pipeline.prepared_count() < most_prepared_statements && shapes.size() < most_shapes)
        return;
    has_changed = false;
    shapes.clear();
    is_loose_collation.clear();
    if (is_direct)
        pipeline.forget_prepared_statements();
}

} // namespace braid::libpq
