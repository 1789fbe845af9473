// Makes a function of DuckDB from a C++ function of one row's values. It yields NULL if any argument is NULL.
#pragma once

#include <concepts>
#include <map>
#include <optional>
#include <tuple>

#include "sources/duckdb/engine/functions/functions.h"

namespace braid::duckdb::engine {

// All count from 1970. The highest value is infinity, and its negative is minus infinity.
enum class Date : int32_t {};
enum class Timestamp : int64_t {};
enum class Instant : int64_t {};

struct Bytes {
    std::string bytes;
};

// Any other type is a string, or is constructed from one.
template <typename Value> inline constexpr api::TypeId type_id = api::TypeId::varchar;
template <> inline constexpr api::TypeId type_id<bool> = api::TypeId::boolean;
template <> inline constexpr api::TypeId type_id<int32_t> = api::TypeId::integer;
template <> inline constexpr api::TypeId type_id<int64_t> = api::TypeId::bigint;
template <> inline constexpr api::TypeId type_id<__int128> = api::TypeId::hugeint;
template <> inline constexpr api::TypeId type_id<float> = api::TypeId::single;
template <> inline constexpr api::TypeId type_id<double> = api::TypeId::real;
template <> inline constexpr api::TypeId type_id<Date> = api::TypeId::date;
template <> inline constexpr api::TypeId type_id<Timestamp> = api::TypeId::timestamp;
template <> inline constexpr api::TypeId type_id<Instant> = api::TypeId::timestamptz;
template <> inline constexpr api::TypeId type_id<api::Interval> = api::TypeId::interval;
template <> inline constexpr api::TypeId type_id<Bytes> = api::TypeId::blob;
template <typename Value> inline constexpr api::TypeId type_id<std::optional<Value>> = type_id<Value>;

template <typename Value> inline constexpr api::TypeId argument_type_id = type_id<Value>;

template <typename Value> struct ArgumentReader {
    explicit ArgumentReader(api::Vector* vector) : values(api::values_of<Value>(vector)) {}
    Value operator[](api::Index row) const { return values[row]; }

    const Value* values;
};

template <> struct ArgumentReader<std::string_view> {
    explicit ArgumentReader(api::Vector* vector) : strings(api::values_of<api::String>(vector)) {}
    std::string_view operator[](api::Index row) const { return strings[row].view(); }

    const api::String* strings;
};

// The rows of a constant all point to its one copy.
inline bool is_same_string(std::string_view one, std::string_view other) {
    return one.size() == other.size() && (one.data() == other.data() || one == other);
}

// Something like a locale, which is slow to construct from its string. Each thread keeps those that it has used.
template <std::constructible_from<std::string_view> Setting> class ArgumentReader<Setting> {
public:
    explicit ArgumentReader(api::Vector* vector) : strings_(vector) {}

    const Setting& operator[](api::Index row) {
        const std::string_view text = strings_[row];
        if (setting_ == nullptr || !is_same_string(text, text_)) {
            setting_ = &named(text);
            text_ = text;
        }
        return *setting_;
    }

    static const Setting& named(std::string_view text) {
        constexpr size_t most_kept = 16;
        thread_local std::map<std::string, Setting, std::less<>> kept;
        if (const auto found = kept.find(text); found != kept.end())
            return found->second;
        if (kept.size() == most_kept)
            kept.clear();
        return kept.try_emplace(std::string(text), text).first->second;
    }

private:
    ArgumentReader<std::string_view> strings_;
    std::string_view text_;
    const Setting* setting_ = nullptr;
};

template <typename Value> class ResultColumn {
public:
    explicit ResultColumn(api::Vector* vector) : vector_(vector), values_(api::values_of<char>(vector)) {}

    void set(api::Index row, const Value& value) {
        if constexpr (std::is_same_v<Value, Bytes>)
            set_string(row, value.bytes);
        else if constexpr (type_id<Value> == api::TypeId::varchar)
            set_string(row, value);
        else
            memcpy(values_ + row * sizeof value, &value, sizeof value);
    }

private:
    // A short one lies in the vector itself, and needs no call of DuckDB.
    void set_string(api::Index row, std::string_view text) {
        if (text.size() > api::String::most_inlined)
            return api::set_string(vector_, row, text);
        const api::String zeros{.length = static_cast<uint32_t>(text.size()), .prefix = {}, .pointer = nullptr};
        char* place = values_ + row * sizeof zeros;
        memcpy(place, &zeros, sizeof zeros);
        text.copy(place + sizeof zeros.length, text.size());
    }

    api::Vector* vector_;
    char* values_;
};

template <typename Value> class ResultColumn<std::optional<Value>> {
public:
    explicit ResultColumn(api::Vector* vector) : vector_(vector), values_(vector) {}

    void set(api::Index row, const std::optional<Value>& value) {
        if (value.has_value())
            values_.set(row, *value);
        else
            api::set_null(vector_, row);
    }

private:
    api::Vector* vector_;
    ResultColumn<Value> values_;
};

template <auto function, typename Result, typename... Parameters, size_t... indexes>
ScalarFunction described(const char* name, Result (*)(Parameters...), std::index_sequence<indexes...>) {
    const auto compute = [](const Call& call) {
        std::tuple<ArgumentReader<std::decay_t<Parameters>>...> arguments(call.argument(indexes)...);
        ResultColumn<Result> results(call.result);
        call.each_row([&](api::Index row) { results.set(row, function(std::get<indexes>(arguments)[row]...)); });
    };
    return {name, {argument_type_id<std::decay_t<Parameters>>...}, type_id<Result>, compute};
}

template <typename Result, typename... Parameters> auto indexes_of(Result (*)(Parameters...)) {
    return std::index_sequence_for<Parameters...>();
}

template <auto function> ScalarFunction described(const char* name) {
    return described<function>(name, function, indexes_of(function));
}

// DuckDB may call a function for rows that an earlier condition drops, unless it is volatile.
inline ScalarFunction fallible(ScalarFunction function) {
    function.is_volatile = true;
    return function;
}

} // namespace braid::duckdb::engine
