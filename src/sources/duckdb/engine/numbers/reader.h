// Reads a vector of any of DuckDB's types of number as Numerics. A BLOB is a packed one, and a VARCHAR its text.
#pragma once

#include <optional>

#include "sources/duckdb/engine/api.h"
#include "sources/duckdb/engine/numbers/conversions.h"

namespace braid::duckdb::engine {

// units / 10^scale
struct ShortNumber {
    int64_t units = 0;
    int scale = 0;
};

class NumericReader {
public:
    explicit NumericReader(api::Vector* vector);

    // Of a row that is not NULL.
    Numeric operator[](api::Index row) const;
    Lead lead(api::Index row) const;

    // Nothing unless it is an integer or a decimal of DuckDB's, and fits.
    std::optional<ShortNumber> short_form(api::Index row) const {
        switch (type_) {
        case api::TypeId::bigint:
            return ShortNumber{at<int64_t>(row), scale_};
        case api::TypeId::integer:
            return ShortNumber{at<int32_t>(row), scale_};
        case api::TypeId::smallint:
            return ShortNumber{at<int16_t>(row), scale_};
        case api::TypeId::hugeint:
            if (at<int64_t>(2 * row + 1) != (at<int64_t>(2 * row) < 0 ? -1 : 0))
                return std::nullopt;
            return ShortNumber{at<int64_t>(2 * row), scale_};
        default:
            return std::nullopt;
        }
    }

private:
    template <typename Stored> const Stored& at(api::Index row) const { return static_cast<const Stored*>(data_)[row]; }
    __int128 units(api::Index row) const;

    const void* data_;
    api::TypeId type_;
    int scale_ = 0;
};

} // namespace braid::duckdb::engine
