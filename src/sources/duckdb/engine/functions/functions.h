// The functions that Braid adds to DuckDB.
#pragma once

#include <span>

#include "sources/duckdb/engine/connection.h"

namespace braid::duckdb::engine {

void add_functions(Connection& connection);

// Each is defined in the file of its subject.
void add_input_function(Connection& connection);
void add_calendar_functions(Connection& connection);
void add_locale_functions(Connection& connection);
void add_string_functions(Connection& connection);
void add_json_functions(Connection& connection);
void add_subquery_functions(Connection& connection);
void add_numeric_functions(Connection& connection);
void add_arithmetic_functions(Connection& connection);
void add_number_aggregates(Connection& connection);
void add_distinct_counts(Connection& connection);
void add_number_input_function(Connection& connection);
void add_scratch_function(Connection& connection);
void add_status_function(Connection& connection);

// The arguments and the result of a scalar function, for many rows.
struct Call {
    api::Vector* argument(api::Index index) const { return api::data_chunk_get_vector(arguments, index); }
    template <typename Stored> const Stored* values(api::Index index) const {
        return api::values_of<Stored>(argument(index));
    }

    // Calls `compute` with each row whose arguments all have a value, and makes the result of the others NULL.
    template <typename Compute> void each_row(Compute compute) const {
        std::vector<api::Nulls> nullable;
        for (api::Index index = 0; index < api::data_chunk_get_column_count(arguments); ++index)
            if (const api::Nulls nulls(argument(index)); nulls.may_have_any())
                nullable.push_back(nulls);
        for (api::Index row = 0; row < rows; ++row) {
            bool has_null = false;
            for (const api::Nulls& nulls : nullable)
                has_null = has_null || nulls[row];
            if (has_null)
                api::set_null(result, row);
            else
                compute(row);
        }
    }

    api::Chunk* arguments;
    api::Vector* result;
    api::Index rows;
};

inline constexpr uint8_t narrow_digits = 18; // the most that DuckDB holds in 64 bits

struct ScalarFunction {
    const char* name;
    std::vector<api::TypeId> arguments;
    api::TypeId result;
    void (*compute)(const Call& call); // on any thread; may throw a Failure
    bool is_volatile = false;
    uint8_t result_scale = 0; // of a decimal, which has narrow_digits
};

void add_scalar_function(Connection& connection, const ScalarFunction& function);

} // namespace braid::duckdb::engine
