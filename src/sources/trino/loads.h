// Sending rows to Trino. They travel as one JSON string in a statement, which it reads many times faster than VALUES.
#pragma once

#include "sources/trino/client.h"

namespace braid::trino {

// Each is a list of JSON arrays of strings, short enough for one statement.
using Chunks = std::vector<std::string>;

inline constexpr size_t chunk_bytes = 900'000;

class RowEncoder {
public:
    explicit RowEncoder(const Vec<remote::ResultColumn>& columns);

    void add_row(const Datum* values, const bool* nulls);
    size_t pending_bytes() const { return pending_bytes_; }
    Chunks take();

private:
    std::vector<Oid> types_;
    Chunks chunks_;
    size_t pending_bytes_ = 0;
};

// A SELECT that yields the chunk's rows, as these columns.
std::string select_rows(const std::string& chunk, const Shape& columns);

// A table that is dropped, in the background, when the last pointer to it goes.
class ScratchTable {
public:
    ScratchTable(Target target, std::string name) : target_(std::move(target)), name_(std::move(name)) {}
    ScratchTable(const ScratchTable&) = delete;
    ScratchTable& operator=(const ScratchTable&) = delete;
    ~ScratchTable();

    // Creates the table if this is the first call.
    int64 add(Client& client, const Shape& columns, const Chunks& chunks);
    const std::string& name() const { return name_; }

    // Whether any is on its way out.
    static bool are_being_dropped();

private:
    Target target_;
    std::string name_;
    bool may_exist_ = false;
};

// Most catalogs cannot write in a transaction. So a transaction's rows are held back, in memory or in a scratch table,
// and go into each table with one INSERT when it commits.
class HeldRows {
public:
    // `spare` is used if they outgrow one statement.
    void add(Client& client, const std::string& table, const std::vector<Field>& columns, const Chunks& chunks,
             const std::shared_ptr<ScratchTable>& spare);

    bool empty() const { return tables_.empty(); }
    bool has(const std::string& table) const;

    // A subquery with the table's own rows and those held for it.
    std::string with_held_rows(const std::string& table) const;

    void insert_all(Client& client);
    void clear() { tables_.clear(); }

private:
    struct Held {
        std::string table;
        Shape shape;   // of the table
        Shape columns; // those that have values, quoted
        std::string chunk;
        std::shared_ptr<ScratchTable> stage;

        std::string rows() const;
    };

    std::vector<Held> tables_;
};

Shape shape_of(Client& client, const std::string& table);

} // namespace braid::trino
