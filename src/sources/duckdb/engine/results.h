// Turns DuckDB's chunks into the columns of a batch, in the types that the hub asked for.
#pragma once

#include "remote/rows/batch.h"
#include "sources/duckdb/engine/connection.h"

namespace braid::duckdb::engine {

class ResultWriter {
public:
    ResultWriter(Result& result, const std::vector<protocol::Type>& wanted);

    // They last until the next call.
    std::vector<remote::ColumnValues> columns_of(api::Chunk* chunk);

    struct Column {
        protocol::Type wanted;
        api::TypeId type; // of a decimal: that of its units
        int scale = -1;   // negative unless it is a decimal

        // Of the current chunk.
        uint32_t width = 0;
        std::string nulls = {};
        std::string values = {};
    };

private:
    std::vector<Column> columns_;
};

} // namespace braid::duckdb::engine
