// Aggregates of numbers that DuckDB lacks, or computes by other steps than PostgreSQL.

#include "sources/duckdb/engine/functions/of_numbers.h"
#include "sources/duckdb/engine/numbers/floats.h"

namespace braid::duckdb::engine {
namespace {

// A state takes the values that are not NULL, and merges with another. Its result is asked for only if it has a value.

struct NumericSum {
    using Value = AnyNumber;
    static constexpr int64_t fewest_values = 1;

    void take(AnyNumber value) {
        const std::optional<ShortNumber> term = value.short_form();
        int64_t units = 0;
        if (!term) {
            total = add(total, value.numeric());
        } else if (term->scale == recent.scale && !__builtin_add_overflow(recent.units, term->units, &units)) {
            recent.units = units;
        } else {
            total = result();
            recent = *term;
        }
    }

    void merge(const NumericSum& other) { total = add(total, other.result()); }
    Numeric result() const { return add(total, Numeric::of_units(recent.units, recent.scale)); }

    Numeric total;
    ShortNumber recent; // not yet in the total
};

// Youngs and Cramer's method.
template <bool is_of_sample> struct FloatVariance {
    using Value = double;
    static constexpr int64_t fewest_values = is_of_sample ? 2 : 1;

    void take(double value) {
        const double earlier_sum = sum;
        count += 1;
        sum = unless_overflown(sum + value, sum, value);
        const double distance = value * count - sum;
        if (count > 1)
            squares = unless_overflown(squares + distance * distance / (count * (count - 1)), earlier_sum, value);
        if (!std::isfinite(sum))
            squares = NAN;
    }

    void merge(const FloatVariance& other) {
        const double distance = sum / count - other.sum / other.count;
        const double between = count * other.count * distance * distance / (count + other.count);
        squares = unless_overflown(squares + other.squares + between, squares, other.squares);
        sum = unless_overflown(sum + other.sum, sum, other.sum);
        count += other.count;
    }

    double result() const { return squares / (is_of_sample ? count - 1 : count); }

    double count = 0, sum = 0, squares = 0;
};

template <typename State> class Aggregate {
public:
    static void add(Connection& connection, const char* name) {
        const api::Owned<api::Aggregate, api::destroy_aggregate_function> function(api::create_aggregate_function());
        const api::OwnedType argument(api::create_logical_type(argument_type_id<typename State::Value>));
        const api::OwnedType result(api::create_logical_type(type_id<Total>));
        api::aggregate_function_set_name(function.get(), name);
        api::aggregate_function_add_parameter(function.get(), argument.get());
        api::aggregate_function_set_return_type(function.get(), result.get());
        api::aggregate_function_set_functions(function.get(), size, start, update, combine, finish);
        api::aggregate_function_set_destructor(function.get(), destroy);
        if (api::register_aggregate_function(connection.get(), function.get()) != 0)
            throw std::runtime_error(std::string("could not add the aggregate ") + name + " to DuckDB");
    }

private:
    using Values = ArgumentReader<typename State::Value>;
    using Total = decltype(State().result());

    struct Group {
        State state;
        int64_t values = 0;
    };

    static Group& group(void* address) { return *static_cast<Group*>(address); }

    template <typename Work> static void guarded(api::CallInfo* info, Work work) {
        try {
            work();
        } catch (...) {
            api::aggregate_function_set_error(info, as_message(current_failure()).c_str());
        }
    }

    static api::Index size(api::CallInfo* /*info*/) { return sizeof(Group); }
    static void start(api::CallInfo* /*info*/, void* address) { new (address) Group(); }

    static void update(api::CallInfo* info, api::Chunk* chunk, void** groups) {
        guarded(info, [&] {
            api::Vector* vector = api::data_chunk_get_vector(chunk, 0);
            const Values values(vector);
            const api::Nulls nulls(vector);
            const api::Index rows = api::data_chunk_get_size(chunk);
            for (api::Index row = 0; row < rows; ++row) {
                if (nulls[row])
                    continue;
                group(groups[row]).state.take(values[row]);
                ++group(groups[row]).values;
            }
        });
    }

    static void combine(api::CallInfo* info, void** sources, void** targets, api::Index count) {
        guarded(info, [&] {
            for (api::Index index = 0; index < count; ++index) {
                const Group& source = group(sources[index]);
                Group& target = group(targets[index]);
                if (target.values == 0)
                    target.state = source.state;
                else if (source.values > 0)
                    target.state.merge(source.state);
                target.values += source.values;
            }
        });
    }

    static void finish(api::CallInfo* info, void** groups, api::Vector* result, api::Index count, api::Index offset) {
        guarded(info, [&] {
            ResultColumn<Total> results(result);
            for (api::Index index = 0; index < count; ++index) {
                if (group(groups[index]).values < State::fewest_values)
                    api::set_null(result, offset + index);
                else
                    results.set(offset + index, group(groups[index]).state.result());
            }
        });
    }

    static void destroy(void** groups, api::Index count) {
        for (api::Index index = 0; index < count; ++index)
            group(groups[index]).~Group();
    }
};

// NaN is the largest.
double percentile(std::vector<double>& values, double fraction, bool is_descending) {
    const auto is_less = [](double left, double right) { return std::isnan(right) ? !std::isnan(left) : left < right; };
    const auto precedes = [&](double left, double right) {
        return is_descending ? is_less(right, left) : is_less(left, right);
    };
    const double position = fraction * static_cast<double>(values.size() - 1);
    const auto first = values.begin() + static_cast<int64_t>(position);
    std::nth_element(values.begin(), first, values.end(), precedes);
    const double share = position - std::floor(position);
    if (share == 0)
        return *first;
    const double second = *std::min_element(first + 1, values.end(), precedes);
    return *first + share * (second - *first);
}

// braid_percentile(list, fraction, is_descending) is percentile_cont of the list's values.
void percentiles(const Call& call) {
    api::Vector* elements = api::list_vector_get_child(call.argument(0));
    const auto* numbers = api::values_of<double>(elements);
    const api::Nulls nulls(elements);
    auto* results = api::values_of<double>(call.result);
    std::vector<double> values;
    call.each_row([&](api::Index row) {
        const api::ListEntry list = call.values<api::ListEntry>(0)[row];
        values.clear();
        for (api::Index index = list.offset; index < list.offset + list.length; ++index)
            if (!nulls[index])
                values.push_back(numbers[index]);
        if (values.empty())
            api::set_null(call.result, row);
        else
            results[row] = percentile(values, call.values<double>(1)[row], call.values<bool>(2)[row]);
    });
}

} // namespace

void add_number_aggregates(Connection& connection) {
    using api::TypeId;
    Aggregate<NumericSum>::add(connection, "braid_sum");
    Aggregate<FloatVariance<true>>::add(connection, "braid_float_var_samp");
    Aggregate<FloatVariance<false>>::add(connection, "braid_float_var_pop");
    add_scalar_function(connection,
                        {"braid_percentile", {TypeId::any, TypeId::real, TypeId::boolean}, TypeId::real, percentiles});
}

} // namespace braid::duckdb::engine
