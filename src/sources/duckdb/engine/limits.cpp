#include "sources/duckdb/engine/limits.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <fstream>
#include <mutex>
#include <optional>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

#include "sources/duckdb/engine/database.h"

namespace braid::duckdb::engine {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kilobyte = 1024, block_bytes = 512;

std::mutex mutex;
// Writers of `in_force` hold both. DuckDB's threads take only this one, as a statement that runs under the other may
// wait for them to end.
std::mutex reading_mutex;
std::optional<protocol::Limits> requested;
protocol::Limits in_force;
int64_t duckdb_memory_kb = 0;
std::atomic<int> disk_users = 0;
std::atomic<int64_t> held_bytes = 0, most_held_bytes = 0;

const cpu_set_t all_processors = [] {
    cpu_set_t processors;
    sched_getaffinity(0, sizeof processors, &processors);
    return processors;
}();

// The rest is left to PostgreSQL and to the system's cache.
int64_t default_memory_kb() {
    int64_t bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    int64_t container_bytes = 0;
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> container_bytes)
        bytes = std::min(bytes, container_bytes);
    return bytes / 4 / kilobyte;
}

int64_t free_on_disk() {
    std::error_code error;
    const fs::space_info space = fs::space(engine_directory(), error);
    return error ? 0 : static_cast<int64_t>(space.available);
}

int64_t default_disk_kb() {
    return (free_on_disk() + disk_bytes()) / 2 / kilobyte;
}

void put_in_force(const protocol::Limits& wanted) {
    const protocol::Limits limits{.memory_kb = wanted.memory_kb > 0 ? wanted.memory_kb : default_memory_kb(),
                                  .disk_kb = wanted.disk_kb > 0 ? wanted.disk_kb : default_disk_kb(),
                                  .threads = wanted.threads > 0 ? wanted.threads : CPU_COUNT(&all_processors)};
    const std::lock_guard lock(reading_mutex);
    in_force = limits;
}

// Others fill and free the same disk. Small changes are ignored, as each new limit costs a statement.
void follow_free_space() {
    if (!requested || requested->disk_kb > 0)
        return;
    const int64_t disk_kb = default_disk_kb();
    const std::lock_guard lock(reading_mutex);
    if (std::abs(disk_kb - in_force.disk_kb) > in_force.disk_kb / 16)
        in_force.disk_kb = disk_kb;
}

// Files come and go meanwhile.
int64_t bytes_below(const fs::path& directory) {
    int64_t bytes = 0;
    std::error_code error;
    fs::recursive_directory_iterator entry(directory, error);
    for (; !error && entry != fs::end(entry); entry.increment(error)) {
        if (entry->path().filename() == uncounted_folder)
            entry.disable_recursion_pending();
        struct stat file {};
        if (lstat(entry->path().c_str(), &file) == 0)
            bytes += file.st_blocks * block_bytes;
    }
    return bytes;
}

// Each session's own thread works beside DuckDB's, so the size of that pool alone would be no limit.
void keep_to_processors(int count) {
    cpu_set_t processors = all_processors;
    for (int processor = 0; CPU_COUNT(&processors) > count; ++processor)
        CPU_CLR(processor, &processors);
    for (const fs::directory_entry& thread : fs::directory_iterator("/proc/self/task"))
        sched_setaffinity(std::stoi(thread.path().filename()), sizeof processors, &processors);
}

void set(const std::string& name, const std::string& value) {
    connect_to_database().run("SET GLOBAL " + name + " = " + in_quotes(value));
}

// DuckDB counts only its buffers, and not what its threads have freed and still hold.
void give_to_duckdb(int64_t memory_kb) {
    set("memory_limit", std::to_string(memory_kb / 4 * 3) + "KiB");
    duckdb_memory_kb = memory_kb;
}

// In steps, as each new limit costs a statement.
void share_out_memory() {
    const int64_t step_kb = std::max<int64_t>(in_force.memory_kb / 16, 1);
    const int64_t memory_kb = in_force.memory_kb - held_bytes / kilobyte / step_kb * step_kb;
    try {
        if (memory_kb != duckdb_memory_kb && memory_kb > 0)
            give_to_duckdb(memory_kb);
    } catch (const Failure&) {
        // It cannot spill that much just now. The next round tries again.
    }
}

int64_t size_of_storage() {
    struct stat file {};
    return stat(storage_file().c_str(), &file) == 0 ? file.st_size : 0;
}

int64_t unused_bytes() {
    return std::max<int64_t>(current_limits().disk_kb * kilobyte - disk_bytes(), 0);
}

// DuckDB bounds its spills but not its storage, which the system's limit on the size of a file does. Each may grow by a
// share of what is left, so that together they stay within the limit until this runs again.
void share_out_disk() {
    const int64_t kept_for_log = in_force.disk_kb * kilobyte / 16;
    const int64_t rest = std::max<int64_t>(unused_bytes() - kept_for_log, 0);
    const int64_t spilled = bytes_below(spill_directory());
    const int64_t for_spills = spilled > 0 ? rest / 2 : rest / 8;
    rlimit file_size{};
    getrlimit(RLIMIT_FSIZE, &file_size);
    const int64_t largest = std::max({size_of_storage(), spilled, kept_for_log}) + rest - for_spills;
    file_size.rlim_cur = std::min<rlim_t>(largest, file_size.rlim_max);
    setrlimit(RLIMIT_FSIZE, &file_size);

    static int64_t spill_limit = -1;
    try {
        if (spill_limit != spilled + for_spills)
            set("max_temp_directory_size", std::to_string(spilled + for_spills) + "B");
        spill_limit = spilled + for_spills;
    } catch (const Failure&) {
        // More than that is spilled just now. The next round tries again.
    }
}

[[noreturn]] void watch_use() {
    using namespace std::chrono_literals;
    while (true) {
        disk_users.wait(0);
        std::this_thread::sleep_for(10ms);
        const std::lock_guard lock(mutex);
        follow_free_space();
        share_out_disk();
        share_out_memory();
    }
}

} // namespace

void apply_limits(const protocol::Limits& wanted) {
    const std::lock_guard lock(mutex);
    if (requested == wanted)
        return share_out_memory();
    put_in_force(wanted);
    give_to_duckdb(in_force.memory_kb);
    most_held_bytes = in_force.memory_kb * kilobyte / 4 * 3;
    set("allocator_flush_threshold", std::to_string(in_force.memory_kb / 64) + "KiB");
    set("allocator_bulk_deallocation_flush_threshold", std::to_string(in_force.memory_kb / 16) + "KiB");
    set("threads", std::to_string(in_force.threads));
    keep_to_processors(in_force.threads);
    share_out_disk();
    if (!requested) {
        signal(SIGXFSZ, SIG_IGN); // the write fails instead
        std::thread(watch_use).detach();
    }
    requested = wanted;
}

protocol::Limits current_limits() {
    const std::lock_guard lock(reading_mutex);
    return in_force;
}

void hold_memory(int64_t bytes) {
    if ((held_bytes += bytes) <= most_held_bytes)
        return;
    release_memory(bytes);
    throw Failure{"53200", "the engine has run out of memory", "The strings of min and max cannot be spilled to disk.",
                  "Raise braid.engine_memory."};
}

void release_memory(int64_t bytes) {
    held_bytes -= bytes;
}

int64_t held_memory() {
    return held_bytes;
}

int64_t disk_bytes() {
    return bytes_below(engine_directory());
}

DiskUse::DiskUse() {
    ++disk_users;
    disk_users.notify_one();
}

DiskUse::~DiskUse() {
    --disk_users;
}

void require_disk(int64_t logged_bytes, int64_t free_in_storage) {
    // This may be one of DuckDB's threads. Whoever holds the lock is sharing out the disk already.
    if (const std::unique_lock lock(mutex, std::try_to_lock); lock.owns_lock()) {
        follow_free_space();
        share_out_disk();
    }
    // The rows are written to the log, and then to the storage. To fail in the second step would end the engine.
    const auto is_enough = [&](int64_t room) {
        return room > logged_bytes && room + free_in_storage >= 2 * logged_bytes;
    };
    if (const int64_t room = free_on_disk(); !is_enough(room))
        throw Failure{"53100", "the engine has run out of disk space",
                      "The disk of \"" + engine_directory().string() + "\" has " + std::to_string(room / kilobyte) +
                          " kB free.",
                      "Free some space on that disk."};
    if (!is_enough(unused_bytes()))
        throw Failure{"53100", "the engine has run out of disk space",
                      "Its files may take " + std::to_string(current_limits().disk_kb / kilobyte) + " MB.",
                      "Raise braid.engine_disk, or drop a cache."};
}

} // namespace braid::duckdb::engine
