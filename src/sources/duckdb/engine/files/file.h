// One version of a file.
//
// DuckDB never sees a file's own name. It would take a name for a pattern, find keys in the folders above the lake, and
// answer from its caches for a file that was replaced within a second. So each version is read under a new alias.
#pragma once

#include "sources/duckdb/engine/files/formats/shape.h"
#include "sources/duckdb/engine/files/stores/store.h"

namespace braid::duckdb::engine::files {

enum class Times { unknown, whole, may_be_finer }; // than a microsecond

struct File {
    Entry entry;
    std::vector<Key> keys;
    std::string alias;
    std::unique_ptr<Alias> link = nullptr;
    SharedShape shape = nullptr;
    uint64_t disk_bytes = 0; // that its stand-in takes
    // The same without its stand-in and its link; see whole_times.h.
    std::shared_ptr<const File> if_whole = nullptr;
    std::unique_ptr<std::atomic<Times>> times = nullptr; // only with `if_whole`
};

using SharedFile = std::shared_ptr<const File>;

// Without a shape.
std::shared_ptr<File> open_file(Store& store, Entry entry);

// Gives the file the alias of a stand-in, if there is a maker and it makes one.
void use_stand_in(const std::shared_ptr<File>& file, const StandInMaker& maker, const Cancelled& is_cancelled);

// The column in which DuckDB gives the value of a file's key, counted from 0.
std::string key_column(size_t index);

// A name in the engine's own folder that nothing has had before.
std::string new_local_path(std::string_view ending);

// When the engine starts.
void clear_local_paths();

// Puts the files' own names in place of their aliases. False if the failure has none.
bool name_files(Failure& failure, std::span<const SharedFile> files);

} // namespace braid::duckdb::engine::files
