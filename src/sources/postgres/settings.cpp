#include "sources/postgres/settings.h"

#include <tuple>

#include "pg/abbreviations.h"
#include "pg/guard.h"
#include "pg/settings.h"

extern "C" {
#include <access/xact.h>
#include <pgtime.h>
#include <storage/proc.h>
#include <utils/bytea.h>
#include <utils/float.h>
#include <utils/guc.h>
}

namespace braid::libpq {

std::shared_ptr<const Settings> current_settings() {
    const std::string abbreviations = pg::call(pg::abbreviations_in_use);
    const std::tuple state(session_timezone, DateStyle, DateOrder, IntervalStyle, extra_float_digits, bytea_output,
                           quote_all_identifiers, settings::hops, XactReadOnly, LockTimeout, abbreviations);
    static std::shared_ptr<const Settings> known;
    static auto known_state = state;
    if (known != nullptr && known_state == state)
        return known;

    // Compiling a fragment takes the source longer than it saves, above all with arrays of keys.
    Settings all{{"jit", "off"},
                 {"standard_conforming_strings", "on"},
                 {"array_nulls", "on"},
                 {"transform_null_equals", "off"},
                 {"braid.hops", std::to_string(settings::hops + 1)}};
    for (const char* name :
         {"timezone", "datestyle", "intervalstyle", "extra_float_digits", "bytea_output", "quote_all_identifiers"})
        all.emplace_back(name, pg::call([&] { return GetConfigOption(name, false, false); }));
    if (const Text followed = pg::call(pg::abbreviations_to_follow))
        all.emplace_back("timezone_abbreviations", followed);
    if (XactReadOnly)
        all.emplace_back("transaction_read_only", "on");
    if (LockTimeout > 0)
        all.emplace_back("lock_timeout", std::to_string(LockTimeout));
    known_state = state;
    return known = std::make_shared<Settings>(std::move(all));
}

std::shared_ptr<const Settings> current_settings_with(const Vec<pg::Setting>& overrides) {
    if (overrides.empty())
        return current_settings();
    Settings all = *current_settings();
    for (const pg::Setting& setting : overrides) {
        std::erase_if(all, [&](const auto& usual) { return usual.first == setting.name; });
        all.emplace_back(setting.name, setting.value);
    }
    return std::make_shared<Settings>(std::move(all));
}

std::string set_locally(std::string_view name, std::string_view value) {
    return "pg_catalog.set_config(" + literal(name) + ", " + literal(value) + ", true)";
}

std::string literal(std::string_view text) {
    std::string quoted = "E'";
    for (const char character : text)
        quoted.append(character == '\'' || character == '\\' ? 2 : 1, character);
    return quoted + '\'';
}

} // namespace braid::libpq
