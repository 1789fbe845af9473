#include "sources/duckdb/engine/given_rows.h"

#include <algorithm>
#include <endian.h>
#include <iterator>
#include <ranges>

namespace braid::duckdb::engine {
namespace {

using remote::ColumnValues;

template <typename Word> Word word_at(const char* bytes) {
    Word word = 0;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// A field comes with its length.
std::string_view take_value(ColumnValues& column) {
    size_t size = column.width;
    if (size == 0) {
        const auto length = word_at<uint32_t>(column.values.data());
        size = sizeof length + (length == UINT32_MAX ? 0 : be32toh(length));
    }
    const std::string_view value(column.values.data(), size);
    column.values.remove_prefix(size);
    return value;
}

uint64_t mixed(uint64_t hash, uint64_t word) {
    constexpr uint64_t offset = 0xd6e8feb86659fd93, factor = 0x9e3779b97f4a7c15;
    const auto product = static_cast<unsigned __int128>((hash ^ word) + offset) * factor;
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// Quicker than std::hash, as clean files pay for it too. The last word may overlap the one before.
uint64_t mixed(uint64_t hash, std::string_view value) {
    const char* const end = value.data() + value.size();
    if (value.size() < sizeof(uint32_t))
        return mixed(mixed(hash, static_cast<uint8_t>(value.front())), static_cast<uint8_t>(value.back()));
    if (value.size() < sizeof(uint64_t))
        return mixed(hash, uint64_t{word_at<uint32_t>(value.data())} << 32 | word_at<uint32_t>(end - sizeof(uint32_t)));
    const char* const last_word = end - sizeof(uint64_t);
    for (const char* next = value.data(); next < last_word; next += sizeof(uint64_t))
        hash = mixed(hash, word_at<uint64_t>(next));
    return mixed(hash, word_at<uint64_t>(last_word));
}

std::vector<uint64_t> hashes_of(std::span<const ColumnValues> columns, uint32_t row_count) {
    std::vector<uint64_t> hashes(row_count);
    for (ColumnValues column : columns) {
        for (uint32_t row = 0; row < row_count; ++row)
            hashes[row] = mixed(hashes[row], take_value(column));
        for (size_t row = 0; row < column.nulls.size(); ++row)
            hashes[row] = mixed(hashes[row], static_cast<uint8_t>(column.nulls[row]));
    }
    return hashes;
}

ColumnValues only_rows(ColumnValues column, const std::vector<bool>& is_kept, std::string& bytes) {
    bytes.clear();
    for (size_t row = 0; row < column.nulls.size(); ++row)
        if (is_kept[row])
            bytes += column.nulls[row];
    const size_t null_bytes = bytes.size();
    for (const bool is_row_kept : is_kept)
        if (const std::string_view value = take_value(column); is_row_kept)
            bytes += value;
    return {column.width, std::string_view(bytes).substr(0, null_bytes), std::string_view(bytes).substr(null_bytes)};
}

} // namespace

uint32_t GivenRows::keep_new(std::span<ColumnValues> columns, uint32_t row_count) {
    if (are_some_awaited())
        return without_earlier_rows(columns, row_count);
    count_ += row_count;
    if (count_ <= most_rows_)
        std::ranges::copy(hashes_of(columns, row_count), std::back_inserter(hashes_));
    else
        hashes_.clear(); // a part of them is of no use
    return row_count;
}

uint32_t GivenRows::without_earlier_rows(std::span<ColumnValues> columns, uint32_t row_count) {
    const std::vector<uint64_t> hashes = hashes_of(columns, row_count);
    std::vector<bool> is_new(row_count, true);
    uint32_t new_rows = row_count;
    for (uint32_t row = 0; row < row_count; ++row) {
        if (try_to_match(hashes[row])) {
            is_new[row] = false;
            --new_rows;
        } else if (count_++ < most_rows_) {
            hashes_.push_back(hashes[row]);
        }
    }
    left_.resize(columns.size());
    if (new_rows < row_count)
        for (size_t index = 0; index < columns.size(); ++index)
            columns[index] = only_rows(columns[index], is_new, left_[index]);
    return new_rows;
}

void GivenRows::start_again() {
    std::ranges::sort(hashes_);
    is_matched_.assign(hashes_.size(), false);
    awaited_ = hashes_.size();
}

// Equal hashes are matched from the first on.
bool GivenRows::try_to_match(uint64_t hash) {
    const auto is_passed = [&](size_t index) {
        return hashes_[index] < hash || (hashes_[index] == hash && is_matched_[index]);
    };
    const auto earlier = std::views::iota(size_t{0}, is_matched_.size());
    const size_t index = *std::ranges::partition_point(earlier, is_passed);
    if (index == is_matched_.size() || hashes_[index] != hash)
        return false;
    is_matched_[index] = true;
    --awaited_;
    return true;
}

} // namespace braid::duckdb::engine
