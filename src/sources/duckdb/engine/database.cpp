#include "sources/duckdb/engine/database.h"

#include <algorithm>
#include <fstream>

#include "sources/duckdb/engine/files/access.h"
#include "sources/duckdb/engine/functions/functions.h"
#include "sources/duckdb/engine/log.h"

namespace braid::duckdb::engine {
namespace {

namespace fs = std::filesystem;

api::Database* database = nullptr;
fs::path directory_in_use;

// Returns DuckDB's error, or an empty text.
std::string try_to_open() {
    const std::pair<const char*, std::string> options[] = {
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"extension_directory", directory_in_use / "extensions"},
        {"temp_directory", spill_directory()},
        {"preserve_insertion_order", "false"},
    };
    api::Config* handle = nullptr;
    api::create_config(&handle);
    const api::Owned<api::Config, api::destroy_config> config(handle);
    for (const auto& [name, value] : options)
        api::set_config(handle, name, value.c_str());
    char* message = nullptr;
    if (api::open_ext(storage_file().c_str(), &database, handle, &message) == 0)
        return {};
    std::string error = message;
    api::free(message);
    return error;
}

// Damage may crash DuckDB, and would do so at every start. A file grows by a byte for each attempt until one succeeds.
std::string open_unless_it_crashes() {
    constexpr uintmax_t most_attempts = 3;
    const fs::path attempts = fs::path(protocol::home_directory) / "attempts";
    std::ofstream(attempts, std::ios::app) << '.';
    std::error_code unreadable;
    const bool has_crashed = fs::file_size(attempts, unreadable) > most_attempts && !unreadable;
    std::string error = has_crashed ? "the engine ended each time" : try_to_open();
    fs::remove(attempts);
    return error;
}

// The storage may be sound, and open once that has been put right. A lock is held by another hub's engine.
bool is_fault_of_surroundings(const std::string& error) {
    constexpr int system_errors[] = {ENOSPC, EDQUOT, EFBIG, EMFILE, ENFILE, ENOMEM, EACCES, EROFS};
    return error.find("Could not set lock") != std::string::npos ||
           std::ranges::any_of(system_errors, [&](int number) { return mentions(error, number); });
}

} // namespace

void open_database(const std::string& library, const fs::path& directory) {
    api::load(library);
    directory_in_use = fs::absolute(directory);
    fs::create_directories(directory_in_use);
    fs::remove_all(spill_directory());
    std::string error = open_unless_it_crashes();
    if (!error.empty() && !is_fault_of_surroundings(error)) {
        discard_storage(error);
        error = try_to_open();
    }
    if (!error.empty())
        throw Failure{"58030", "could not open the engine's storage", error,
                      "Set braid.engine_directory to a folder with free space that this hub alone writes to."};
    Connection connection = connect_to_database();
    connection.run("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
    connection.run("SET GLOBAL immediate_transaction_mode = true");
    add_functions(connection);
    files::set_up(connection);
}

Connection connect_to_database() {
    return Connection(database);
}

const fs::path& engine_directory() {
    return directory_in_use;
}

fs::path storage_file() {
    return directory_in_use / protocol::storage_name;
}

void discard_storage(const std::string& reason) {
    log("discarding damaged storage: " + reason);
    fs::remove(storage_file());
    fs::remove(storage_file() += ".wal");
}

fs::path spill_directory() {
    return directory_in_use / "spill";
}

} // namespace braid::duckdb::engine
