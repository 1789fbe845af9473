// DuckDB groups twice as fast where the keys' range is small enough to index an array. But it fills the whole array
// however few rows come, so by itself it takes none of more than 2^12 places. The hub begins a statement that groups
// many rows with a comment such as /* groups 2^23 rows */, and those may have a larger one.
#pragma once

#include "sources/duckdb/engine/connection.h"

namespace braid::duckdb::engine {

class GroupArrays {
public:
    explicit GroupArrays(Connection& connection) : connection_(connection) {}

    // Before the statement is prepared.
    void size_for(std::string_view sql);

private:
    static constexpr int usual_bits = 12;

    Connection& connection_;
    int bits_ = usual_bits;
    const api::Connection* sized_ = connection_.get(); // a swap brings another one's setting
};

} // namespace braid::duckdb::engine
