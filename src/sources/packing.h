// Writing rows of a table of the hub's own engine again, in their order and without the gaps that removed rows have
// left. All of this needs a hub transaction, and throws.
#pragma once

#include <string>
#include <vector>

#include "remote/writes.h"

namespace braid::sources {

// The rows whose last column has the value `branch`. The lists have positions among the table's columns.
struct PackedRows {
    remote::LoadTarget table;
    int branch;
    Vec<int> key;
    bool has_key;
    Vec<int> order;
};

// The oldest rows that meet a condition of the engine's own making.
struct Slice {
    std::string condition;
    int64 most_rows;
};

struct Packing {
    // Together they have nearly all the rows, and each takes only a moment. `bytes` is the size of the whole table.
    std::vector<Slice> (*slices_of)(remote::Endpoint engine, const PackedRows& rows, int64 bytes);
    void (*move_to_end)(remote::Endpoint engine, const PackedRows& rows, const Slice& slice);
    // Frees the blocks that have been emptied, unless an older transaction still reads them.
    void (*free_blocks)();
};

} // namespace braid::sources
