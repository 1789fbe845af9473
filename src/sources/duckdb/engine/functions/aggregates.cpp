// Aggregates of numbers that DuckDB lacks, or computes by other steps than PostgreSQL.

#include "sources/duckdb/engine/functions/by_group.h"
#include "sources/duckdb/engine/functions/of_numbers.h"
#include "sources/duckdb/engine/numbers/floats.h"

namespace braid::duckdb::engine {
namespace {

struct NumericSum {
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
    Aggregate<NumericSum, AnyNumber>::add(connection, "braid_sum");
    Aggregate<FloatVariance<true>, double>::add(connection, "braid_float_var_samp");
    Aggregate<FloatVariance<false>, double>::add(connection, "braid_float_var_pop");
    add_scalar_function(connection,
                        {"braid_percentile", {TypeId::any, TypeId::real, TypeId::boolean}, TypeId::real, percentiles});
}

} // namespace braid::duckdb::engine
