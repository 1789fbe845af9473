#include "sources/duckdb/engine/results.h"

#include "sources/duckdb/engine/binary_forms.h"
#include "sources/duckdb/engine/numbers/conversions.h"

namespace braid::duckdb::engine {
namespace {

using api::TypeId;
using protocol::Type;

// One column of one chunk. Each function that returns a bool says whether it knew the column's type.
class Conversion {
public:
    Conversion(ResultWriter::Column& column, api::Vector* vector, api::Index rows)
        : column_(column), vector_(vector), nulls_(vector), rows_(rows) {}

    void run() {
        column_.width = 0;
        column_.nulls.clear();
        column_.values.clear();
        if (!convert())
            expect_only_nulls();
    }

private:
    bool convert() {
        switch (column_.wanted) {
        case Type::boolean:
            return unchanged<bool>(TypeId::boolean);
        case Type::int2:
            return whole_numbers<int16_t>("smallint");
        case Type::int4:
            return whole_numbers<int32_t>("integer");
        case Type::int8:
            return whole_numbers<int64_t>("bigint");
        case Type::float4:
            return unchanged<float>(TypeId::single);
        case Type::float8:
            return unchanged<double>(TypeId::real);
        case Type::numeric:
            return numerics();
        case Type::text:
            return strings(TypeId::varchar);
        case Type::bytea:
            return strings(TypeId::blob);
        case Type::date:
            return moments<int32_t>(TypeId::date);
        case Type::time:
            return unchanged<int64_t>(TypeId::time);
        case Type::timestamp:
        case Type::timestamptz:
            return moments<int64_t>(TypeId::timestamp) || moments<int64_t>(TypeId::timestamptz);
        case Type::interval:
            return intervals();
        case Type::uuid:
            return uuids();
        }
        return false;
    }

    template <typename Stored, typename Convert> void fixed(Convert convert) {
        const Stored* stored = api::values_of<Stored>(vector_);
        using Converted = decltype(convert(stored[0]));
        column_.width = sizeof(Converted);
        column_.nulls.resize(rows_);
        column_.values.resize(rows_ * sizeof(Converted));
        auto* converted = reinterpret_cast<Converted*>(column_.values.data());
        for (api::Index row = 0; row < rows_; ++row) {
            if (nulls_[row])
                column_.nulls[row] = 1;
            else
                converted[row] = convert(stored[row]);
        }
    }

    template <typename Stored, typename Append> void fields(Append append) {
        const Stored* stored = api::values_of<Stored>(vector_);
        for (api::Index row = 0; row < rows_; ++row) {
            if (nulls_[row])
                remote::append_null(column_.values);
            else
                append(stored[row]);
        }
    }

    // Calls `use` with a value of the C++ type in which the column's integers are stored.
    template <typename Use> bool with_integer_type(Use use) {
        const auto attempt = [&](TypeId type, auto sample) {
            if (column_.type == type)
                use(sample);
            return column_.type == type;
        };
        return attempt(TypeId::integer, int32_t{}) || attempt(TypeId::bigint, int64_t{}) ||
               attempt(TypeId::smallint, int16_t{}) || attempt(TypeId::hugeint, __int128{}) ||
               attempt(TypeId::tinyint, int8_t{}) || attempt(TypeId::utinyint, uint8_t{}) ||
               attempt(TypeId::usmallint, uint16_t{}) || attempt(TypeId::uinteger, uint32_t{}) ||
               attempt(TypeId::ubigint, uint64_t{});
    }

    template <typename Stored> bool unchanged(TypeId type) {
        if (column_.type != type)
            return false;
        fixed<Stored>([](Stored value) { return value; });
        return true;
    }

    template <typename Wanted> bool whole_numbers(const char* type_name) {
        if (column_.scale > 0)
            return false;
        return with_integer_type([&]<typename Stored>(Stored) {
            fixed<Stored>([&](Stored value) {
                Wanted narrowed = 0;
                if (__builtin_add_overflow(value, 0, &narrowed))
                    throw Failure{"22003", std::string(type_name) + " out of range"};
                return narrowed;
            });
        });
    }

    bool numerics() {
        if (column_.type == TypeId::blob) {
            fields<api::String>(
                [&](const api::String& packed) { append_numeric(column_.values, unpacked(packed.view())); });
            return true;
        }
        if (column_.type == TypeId::varchar) { // as a file holds one without a scale
            fields<api::String>([&](const api::String& text) { append_numeric(column_.values, parsed(text.view())); });
            return true;
        }
        const int scale = std::max(column_.scale, 0);
        return with_integer_type([&]<typename Stored>(Stored) {
            fields<Stored>([&](Stored units) { append_numeric(column_.values, units, scale); });
        });
    }

    bool strings(TypeId type) {
        if (column_.type != type)
            return false;
        fields<api::String>([&](const api::String& string) { remote::append_field(column_.values, string.view()); });
        return true;
    }

    template <typename Moment> bool moments(TypeId type) {
        if (column_.type != type)
            return false;
        fixed<Moment>([](Moment moment) { return Moments<Moment>::for_hub(moment); });
        return true;
    }

    bool intervals() {
        if (column_.type != TypeId::interval)
            return false;
        fields<api::Interval>([&](const api::Interval& interval) {
            append_number<uint32_t>(column_.values, sizeof interval);
            append_number(column_.values, interval.microseconds);
            append_number(column_.values, interval.days);
            append_number(column_.values, interval.months);
        });
        return true;
    }

    bool uuids() {
        if (column_.type != TypeId::uuid)
            return false;
        fields<__int128>([&](__int128 uuid) {
            append_number<uint32_t>(column_.values, sizeof uuid);
            append_number(column_.values, static_cast<uint64_t>(uuid >> 64) ^ uuid_sign);
            append_number(column_.values, static_cast<uint64_t>(uuid));
        });
        return true;
    }

    // A bare NULL has a type of DuckDB's choice.
    void expect_only_nulls() {
        for (api::Index row = 0; row < rows_; ++row) {
            if (!nulls_[row])
                throw Failure{"42804", "the engine computed a column in another type than the hub expects",
                              "DuckDB's number for that type is " + std::to_string(static_cast<int>(column_.type)) +
                                  "."};
            remote::append_null(column_.values);
        }
    }

    ResultWriter::Column& column_;
    api::Vector* vector_;
    const api::Nulls nulls_;
    const api::Index rows_;
};

} // namespace

ResultWriter::ResultWriter(Result& result, const std::vector<Type>& wanted) {
    if (api::column_count(result.get()) < wanted.size())
        throw Failure{"42804", "the engine's result has fewer columns than the hub expects"};
    for (size_t index = 0; index < wanted.size(); ++index) {
        const api::OwnedType type(api::column_logical_type(result.get(), index));
        const TypeId id = api::get_type_id(type.get());
        if (id == TypeId::decimal)
            columns_.push_back({wanted[index], api::decimal_internal_type(type.get()), api::decimal_scale(type.get())});
        else
            columns_.push_back({wanted[index], id});
    }
}

std::vector<remote::ColumnValues> ResultWriter::columns_of(api::Chunk* chunk) {
    const api::Index rows = api::data_chunk_get_size(chunk);
    std::vector<remote::ColumnValues> converted;
    size_t bytes = 0;
    for (size_t index = 0; index < columns_.size(); ++index) {
        Column& column = columns_[index];
        Conversion(column, api::data_chunk_get_vector(chunk, index), rows).run();
        converted.push_back({column.width, column.nulls, column.values});
        bytes += column.values.size();
    }
    if (bytes > UINT32_MAX)
        throw Failure{"54000", "the engine's rows are too long", "A batch of 2048 rows may take 4 GB."};
    return converted;
}

} // namespace braid::duckdb::engine
