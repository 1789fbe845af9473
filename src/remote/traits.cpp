#include "remote/traits.h"

#include <algorithm>
#include <map>

#include "catalog/source_kind.h"
#include "pg/abbreviations.h"
#include "pg/compat_collation.h"
#include "remote/connections/login.h"
#include "remote/rows/stream.h"

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/plancache.h>
}

namespace braid::remote {
namespace {

// A local network, between processes that also parse and plan.
constexpr double default_round_trip_ms = 0.2, default_bytes_per_ms = 125'000, default_parallelism = 3;
constexpr double default_start_up_ms = 100;
constexpr double bytes_per_ms_in_mbps = 125, slowest_local_round_trip_ms = 5;

// Catalog rows go through jsonb, as their columns differ between versions.
constexpr Text basics_sql = R"(
SELECT current_setting('server_encoding'), current_setting('server_version_num'),
       (1 + least(current_setting('max_parallel_workers_per_gather')::int, current_setting('max_parallel_workers')::int))::text,
       coalesce(d->>'datlocprovider', 'c'), d->>'datcollate', d->>'datctype',
       coalesce(d->>'datlocale', d->>'daticulocale'), d->>'daticurules', d->>'datcollversion',
       current_setting('timezone_abbreviations')
FROM (SELECT to_jsonb(d) AS d FROM pg_database d WHERE datname = current_database()) d)";

constexpr Text collations_sql = R"(
SELECT collnamespace::regnamespace::text || '.' || quote_ident(collname), collprovider::text, c->>'collcollate',
       c->>'collctype', coalesce(c->>'colllocale', c->>'colliculocale'), c->>'collicurules', collversion
FROM pg_collation p, to_jsonb(p) c
WHERE collencoding IN (-1, pg_char_to_encoding(current_setting('server_encoding')))
  AND coalesce(c->>'collisdeterministic', 'true') = 'true' AND has_schema_privilege(collnamespace, 'USAGE')
ORDER BY p.oid)";

// A partitioned table's own count is missing or stale, and a view has none.
constexpr Text row_count_sql = R"(
WITH RECURSIVE family(oid) AS (
    SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE (nspname = $1::text::name OR $1::text = '' AND pg_table_is_visible(c.oid)) AND relname = $2::text::name
  UNION SELECT inhrelid FROM pg_inherits, family WHERE inhparent = family.oid)
SELECT sum(CASE WHEN relpages > 0 THEN reltuples / relpages ELSE 60 END
           * (pg_relation_size(oid) / current_setting('block_size')::int))::text
FROM pg_class JOIN family USING (oid) WHERE relkind IN ('r', 'm'))";

using TextRows = std::vector<std::vector<std::string>>;

struct Facts {
    std::shared_ptr<const Login> login;
    bool has_basics = false;
    std::string encoding;
    bool has_default_abbreviations = false;
    std::string default_locale;
    std::optional<std::map<std::string, std::string>> collations; // by locale
    std::map<std::string, double> row_counts;
    Clock::time_point silent_until; // after a failure, so that one plan does not wait again for each fact
};

std::map<Oid, Facts> facts_by_mapping;
std::map<Oid, int> versions_planned_for; // by server

// glibc's version is that of the whole library, whose ordering changed once, in 2.28.
std::string libc_generation(const std::string& version) {
    constexpr int first_with_new_order = 28;
    if (!version.starts_with("2."))
        return version;
    return strtol(version.c_str() + 2, nullptr, 10) < first_with_new_order ? "old glibc" : "glibc";
}

// Equal for locales that order, fold and match text alike.
std::string locale_key(std::string_view provider, std::string collate, std::string ctype, const std::string& name,
                       const std::string& rules, const std::string& version) {
    if (provider != "c" && !(provider == "b" && name == "C"))
        return std::string(provider) + '/' + name + '/' + rules + '/' + version;
    for (std::string* part : {&collate, &ctype}) {
        std::erase(*part, '-'); // en_US.UTF-8 and en_US.utf8
        std::ranges::transform(*part, part->begin(), pg_ascii_tolower);
        if (*part == "posix" || provider == "b")
            *part = "c";
    }
    return "c/" + collate + '/' + ctype + (collate == "c" ? "" : '/' + libc_generation(version));
}

std::string locale_key(const std::vector<std::string>& row, size_t first) {
    return locale_key(row[first], row[first + 1], row[first + 2], row[first + 3], row[first + 4], row[first + 5]);
}

// Null where there is no mapping, or the source lacks PostgreSQL's catalogs and they are needed.
Facts* facts_of(Endpoint endpoint, bool needs_catalogs = true) {
    if (!has_mapping(endpoint))
        return nullptr;
    const auto login = login_for(endpoint);
    if (needs_catalogs && known_dialect(*login, true) != &dialects::postgresql)
        return nullptr;
    Facts& facts = facts_by_mapping[login->mapping];
    if (facts.login != login)
        facts = {login};
    return &facts;
}

// Nothing if the source may not be asked or fails to answer. NULL becomes the empty string.
std::optional<TextRows> ask(Endpoint endpoint, Facts& facts, Contact contact, Text sql, int width,
                            std::initializer_list<Text> arguments = {}) {
    constexpr auto pause_after_failure = std::chrono::seconds(2);
    if (contact == Contact::never || Clock::now() < facts.silent_until ||
        pg::call([&] { return state_of(endpoint.server).is_down(); }))
        return std::nullopt;
    Vec<Row> rows;
    const bool has_answered = pg::call([&] {
        Statement statement{.sql = sql, .is_alone = true};
        for (Text argument : arguments)
            statement.parameters.push({TEXTOID, CStringGetTextDatum(argument), false});
        while (statement.columns.size() < width)
            statement.columns.push({TEXTOID, -1, nullptr});
        return try_fetch_all(endpoint, statement, rows);
    });
    if (!has_answered) {
        facts.silent_until = Clock::now() + pause_after_failure;
        return std::nullopt;
    }
    TextRows texts;
    for (const Row& row : rows) {
        texts.emplace_back();
        for (int index = 0; index < width; ++index)
            texts.back().emplace_back(
                row.nulls[index] ? "" : pg::call([&] { return TextDatumGetCString(row.values[index]); }));
    }
    return texts;
}

Facts* with_basics(Endpoint endpoint, Contact contact) {
    Facts* facts = facts_of(endpoint);
    if (facts == nullptr || facts->has_basics)
        return facts;
    const auto rows = ask(endpoint, *facts, contact, basics_sql, 10);
    if (!rows || rows->size() != 1)
        return nullptr;
    const std::vector<std::string>& row = rows->front();
    note_version(endpoint.server, facts->login->server_name, std::stoi(row[1]));
    facts->has_basics = true;
    facts->has_default_abbreviations = row[9] == pg::default_abbreviations;
    facts->encoding = row[0];
    facts->default_locale = locale_key(row, 3);
    pg::call([&] { return &state_of(endpoint.server); })->parallelism = std::stod(row[2]);
    return facts;
}

} // namespace

const dialects::Dialect& dialect_of(Endpoint endpoint, Contact contact) {
    if (const dialects::Dialect* dialect = catalog::kind_of(endpoint.server).dialect)
        return *dialect;
    const auto known = [&](bool may_guess) {
        return pg::entry([&] {
            return has_mapping(endpoint) ? known_dialect(*login_for(endpoint), may_guess) : &dialects::generic;
        });
    };
    if (const dialects::Dialect* dialect = known(contact == Contact::never))
        return *dialect;
    Vec<Row> unused;
    if (!state_of(endpoint.server).is_down())
        try_fetch_all(endpoint, {.sql = "", .is_alone = true}, unused); // only connects
    const dialects::Dialect* dialect = known(true);
    return dialect != nullptr ? *dialect : dialects::generic;
}

void detect_dialect_once(Endpoint endpoint) {
    const ServerState& state = state_of(endpoint.server);
    if (state.dialect == nullptr && state.failures_in_a_row == 0)
        dialect_of(endpoint, Contact::if_needed);
}

Text equivalent_collation(Endpoint endpoint, Oid hub_collation, Contact contact) {
    const pg::Locale locale = pg::locale_of(hub_collation);
    if (!locale.is_deterministic || !has_hub_encoding(endpoint, contact))
        return nullptr;
    return pg::entry([&]() -> Text {
        Facts& facts = *facts_of(endpoint);
        const std::string key =
            locale_key({&locale.provider, 1}, locale.collate, locale.ctype, locale.name, locale.rules, locale.version);
        if (key == facts.default_locale)
            return "\"default\"";
        if (key == "c/c/c")
            return "\"C\"";
        if (!facts.collations) {
            const auto rows = ask(endpoint, facts, contact, collations_sql, 7);
            if (!rows)
                return nullptr;
            facts.collations.emplace();
            for (const auto& row : *rows)
                facts.collations->emplace(locale_key(row, 1), row[0]);
        }
        const auto found = facts.collations->find(key);
        return found == facts.collations->end() ? nullptr : pg::call([&] { return pstrdup(found->second.c_str()); });
    });
}

bool has_hub_encoding(Endpoint endpoint, Contact contact) {
    return pg::entry([&] {
        const Facts* facts = with_basics(endpoint, contact);
        return facts != nullptr && facts->encoding == GetDatabaseEncodingName();
    });
}

int major_version(Endpoint endpoint, Contact contact) {
    const ServerState& state = state_of(endpoint.server);
    return pg::entry([&] {
        with_basics(endpoint, contact);
        return versions_planned_for[endpoint.server] = state.major_version;
    });
}

bool has_hub_abbreviations(Endpoint endpoint, Contact contact) {
    // A file of the hub's own may be missing at the source.
    if (!pg::has_shipped_abbreviations())
        return false;
    return pg::entry([&] {
        const Facts* facts = with_basics(endpoint, contact);
        return facts != nullptr && facts->has_default_abbreviations;
    });
}

void note_version(Oid server, const std::string& server_name, int version_number) {
    const int major = version_number / 10000;
    if (major < oldest_source_version)
        throw pg::Error(ERRCODE_FEATURE_NOT_SUPPORTED, "server \"" + server_name + "\" is too old",
                        "It runs PostgreSQL " + std::to_string(major) + ", and Braid needs version " +
                            std::to_string(oldest_source_version) + " or later.",
                        "Upgrade the source, or read it through postgres_fdw.");
    pg::call([&] { return &state_of(server); })->major_version = major;
    const auto planned = versions_planned_for.find(server);
    if (planned == versions_planned_for.end() || planned->second == major)
        return;
    versions_planned_for.erase(planned);
    pg::call(ResetPlanCache);
}

double remote_row_count(Endpoint endpoint, Oid relid, Contact contact) {
    const catalog::RemoteTable* table = catalog::remote_table(relid);
    const Text schema = table->schema_name != nullptr ? table->schema_name : "";
    const dialects::Dialect& dialect = dialect_of(endpoint, contact);
    const Text sql = dialect.is_postgres ? row_count_sql : dialect.row_count;
    if (table->query != nullptr || sql == nullptr)
        return -1;
    return pg::entry([&]() -> double {
        Facts* facts = facts_of(endpoint, false);
        if (facts == nullptr)
            return -1;
        const std::string name = std::string(schema) + '\0' + table->table_name;
        if (const auto known = facts->row_counts.find(name); known != facts->row_counts.end())
            return known->second;
        const auto rows = ask(endpoint, *facts, contact, sql, 1, {schema, table->table_name});
        if (!rows || rows->empty())
            return -1;
        const std::string& count = rows->front().front();
        return facts->row_counts[name] = count.empty() ? -1 : std::stod(count);
    });
}

// On a local network, what is measured is mostly the processes' own work and noise, and plans would waver with it.
Link link_to(Oid server) {
    const catalog::LinkOptions options = catalog::link_options(server);
    const ServerState& state = state_of(server);
    constexpr int64 fewest_samples = 3; // a new backend is slow at first
    const bool is_far = state.round_trips >= fewest_samples && state.round_trip_ms > slowest_local_round_trip_ms;
    Link link{is_far ? state.round_trip_ms.load() : default_round_trip_ms,
              is_far && state.bytes_per_ms > 0 ? state.bytes_per_ms.load() : default_bytes_per_ms,
              state.parallelism > 0 ? state.parallelism.load() : default_parallelism, state.is_down()};
    if (catalog::kind_of(server).is_slow_to_start)
        link.round_trip_ms = state.round_trip_ms > 0 ? state.round_trip_ms.load() : default_start_up_ms;
    if (options.latency_ms >= 0)
        link.round_trip_ms = options.latency_ms;
    if (options.bandwidth_mbps >= 0)
        link.bytes_per_ms = options.bandwidth_mbps * bytes_per_ms_in_mbps;
    if (options.parallelism >= 0)
        link.parallelism = options.parallelism;
    return link;
}

} // namespace braid::remote
