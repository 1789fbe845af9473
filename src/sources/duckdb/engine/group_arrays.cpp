#include "sources/duckdb/engine/group_arrays.h"

#include <algorithm>
#include <charconv>

namespace braid::duckdb::engine {
namespace {

// Filling a place takes about as long as the array saves on 2^5 rows.
constexpr int bits_of_rows_per_place = 5;
// Each thread has an array of its own, which cannot spill.
constexpr int most_bits = 17;

int bits_of_grouped_rows(std::string_view sql) {
    constexpr std::string_view opening = "/* groups 2^";
    int bits = 0;
    if (sql.starts_with(opening))
        std::from_chars(sql.begin() + opening.size(), sql.end(), bits);
    return bits;
}

} // namespace

void GroupArrays::size_for(std::string_view sql) {
    const int bits = std::clamp(bits_of_grouped_rows(sql) - bits_of_rows_per_place, usual_bits, most_bits);
    if (bits != bits_ || connection_.get() != sized_)
        connection_.run("SET SESSION perfect_ht_threshold = " + std::to_string(bits));
    bits_ = bits;
    sized_ = connection_.get();
}

} // namespace braid::duckdb::engine
