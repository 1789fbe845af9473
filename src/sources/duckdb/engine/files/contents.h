// The files that a table has at one moment. What is known of a file is kept for as long as it does not change.
#pragma once

#include <map>

#include "sources/duckdb/engine/files/file.h"
#include "sources/duckdb/engine/files/listing.h"

namespace braid::duckdb::engine::files {

// Files that one call of a reader can take together.
struct Group {
    struct KeyValues {
        std::string name;
        std::string identifier;
        std::map<std::string, const File*> examples; // by value
    };

    SharedShape shape;
    std::vector<KeyValues> keys;
    std::vector<const File*> files = {};
    std::string aliases = {}; // in SQL
};

struct Contents {
    std::vector<SharedFile> files;
    std::vector<Group> groups;
    std::string folder = {}; // these as in a Listing
    bool is_one_file = false;
    bool exists = true;
    Look look = Look::at_start;
};

using SharedContents = std::shared_ptr<const Contents>;

// What the work on files needs of its session.
struct Tools {
    Connection& connection; // outside any transaction
    const Cancelled& is_cancelled;
};

// The same for two tables that have the same files and read them alike, with the same rights.
std::string contents_key(const protocol::FileTable& table);

// Lists the files, and looks into those that are new.
SharedContents current_contents(const Tools& tools, Store& store, const protocol::FileTable& table);

// The same files, for when DuckDB has failed on one: from now on, the table's CSV files are looked at throughout.
SharedContents looked_at_throughout(const Tools& tools, Store& store, const protocol::FileTable& table,
                                    const Contents& earlier);

std::vector<Group> grouped(std::span<const SharedFile> files);

Failure missing(const protocol::FileTable& table);

} // namespace braid::duckdb::engine::files
