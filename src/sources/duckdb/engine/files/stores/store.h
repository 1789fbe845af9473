// Where a lake's files are: a folder or S3. Paths are relative to the server's path, and "" is that folder itself.
// Only what `entries_of` has named can be reached.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "sources/duckdb/protocol.h"

namespace braid::duckdb::engine::files {

using protocol::Failure;

// Set from another thread when the statement is cancelled.
using Cancelled = std::atomic<bool>;

inline void check(bool is_cancelled) {
    if (is_cancelled)
        throw Failure{"57014", "remote statement was cancelled"};
}

struct Entry {
    enum class Kind { file, folder, link_to_outside };

    std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }

    std::string path;
    Kind kind;

    // Of a file that has been examined.
    uint64_t size = 0;
    std::string identity = {}; // stays while the file is written in place
    std::string version = {};  // changes with its bytes
    bool is_settled = true;    // if not, it is so young that another change may leave the version as it is
};

// A local name under which DuckDB reads one version of a file. It is removed with this object.
class Alias {
public:
    virtual ~Alias() = default;

    // Each statement calls this for the first file of a table. Throws if the store no longer lets it be read.
    virtual void confirm() {}
    // Whether a file that has grown still has its earlier bytes, as far as a sample shows.
    virtual bool has_earlier_bytes() const { return true; }
    // Why a read failed, if the store knows more than DuckDB was told.
    virtual std::optional<Failure> failure() const { return std::nullopt; }
};

// A finished local file, and where it is to go.
struct NewFile {
    std::string local_path;
    std::string path;
};

class Store {
public:
    virtual ~Store() = default;

    // The last part of the server's path.
    virtual std::string name() const = 0;

    // In no order.
    virtual std::vector<Entry> entries_of(const std::string& folder) = 0;
    // Says that all the folders below this one are about to be asked for.
    virtual void expect_walk(const std::string& /*folder*/) {}
    // False if the file has gone meanwhile.
    virtual bool examine(Entry& /*file*/) { return true; }
    // Whether what has been read of an examined file can have come from another version. A file may grow.
    virtual bool has_changed(const Entry& /*file*/, bool /*may_grow*/) { return false; }

    virtual std::unique_ptr<Alias> make_alias(const Entry& file, const std::string& local_path) = 0;

    // Adds all the files, or none. No reader sees a part of one.
    virtual void add(const std::vector<NewFile>& files) = 0;
};

// For one statement.
std::unique_ptr<Store> open_store(const protocol::Lake& lake, const Cancelled& is_cancelled);

inline std::string path_below(const std::string& folder, std::string_view name) {
    return folder.empty() ? std::string(name) : folder + '/' + std::string(name);
}

} // namespace braid::duckdb::engine::files
