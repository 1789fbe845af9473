// Lets the functions of by_row.h take and yield numerics. An argument may be any of DuckDB's exact numbers.
#pragma once

#include "sources/duckdb/engine/functions/by_row.h"
#include "sources/duckdb/engine/numbers/reader.h"

namespace braid::duckdb::engine {

// An argument that is made a Numeric only if it has no short form.
struct AnyNumber {
    std::optional<ShortNumber> short_form() const { return reader.short_form(row); }
    Numeric numeric() const { return reader[row]; }

    const NumericReader& reader;
    api::Index row;
};

template <> inline constexpr api::TypeId type_id<Numeric> = api::TypeId::blob;
template <> inline constexpr api::TypeId argument_type_id<Numeric> = api::TypeId::any;
template <> inline constexpr api::TypeId argument_type_id<Lead> = api::TypeId::any;
template <> inline constexpr api::TypeId argument_type_id<AnyNumber> = api::TypeId::any;

template <> struct ArgumentReader<Numeric> : NumericReader { using NumericReader::NumericReader; };

template <> struct ArgumentReader<Lead> : NumericReader {
    using NumericReader::NumericReader;
    Lead operator[](api::Index row) const { return lead(row); }
};

template <> struct ArgumentReader<AnyNumber> : NumericReader {
    using NumericReader::NumericReader;
    AnyNumber operator[](api::Index row) const { return {*this, row}; }
};

template <> class ResultColumn<Numeric> {
public:
    explicit ResultColumn(api::Vector* vector) : vector_(vector) {}

    void set(api::Index row, const Numeric& number) {
        pack(number, bytes_);
        api::set_string(vector_, row, bytes_);
    }

private:
    api::Vector* vector_;
    std::string bytes_;
};

} // namespace braid::duckdb::engine
