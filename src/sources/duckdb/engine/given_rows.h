// Lets a statement run again after it has given rows, without giving any of them twice. A new run may have another
// order, so each row is remembered by a hash.
#pragma once

#include <deque>
#include <vector>

#include "remote/rows/batch.h"

namespace braid::duckdb::engine {

class GivenRows {
public:
    // Counts one chunk as given. The rows that an earlier run gave are removed from it; returns how many are left.
    // What is left lasts until the next call.
    uint32_t keep_new(std::span<remote::ColumnValues> columns, uint32_t row_count);

    // Until this is called rows are only counted, which costs nothing.
    void remember_up_to(uint64_t most_bytes) { most_rows_ = most_bytes / sizeof(uint64_t); }

    bool empty() const { return count_ == 0; }
    bool are_remembered() const { return hashes_.size() == count_; }

    void start_again();
    // Whether this run has yet to yield a row that an earlier one gave. If it never does, the two runs disagree.
    bool are_some_awaited() const { return awaited_ > 0; }

private:
    uint32_t without_earlier_rows(std::span<remote::ColumnValues> columns, uint32_t row_count);
    bool try_to_match(uint64_t hash);

    uint64_t count_ = 0, most_rows_ = 0, awaited_ = 0;
    std::deque<uint64_t> hashes_;   // those of earlier runs come first, and are sorted
    std::vector<bool> is_matched_;  // for each of those
    std::vector<std::string> left_; // the bytes of the last chunk's columns
};

} // namespace braid::duckdb::engine
