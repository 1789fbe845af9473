// count(DISTINCT) of integers or dates that lie close together, with a bit for each possible value. Bitmaps cannot
// spill, so one that grows too large fails like an overflow, and the statement's wider form counts in a hash table.

#include <algorithm>
#include <bit>

#include "sources/duckdb/engine/functions/by_group.h"
#include "sources/duckdb/engine/functions/held_block.h"
#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine {
namespace {

using Word = uint64_t;
constexpr int bits_of_word_size = 6;
constexpr int64_t last_bit = 63;
constexpr int64_t most_words_in_bitmap = int64_t{1} << 22;

// Merging copies each bitmap, and there must be ample room for that.
void require_room(int64_t words) {
    constexpr int64_t kilobyte = 1024, word_bytes = sizeof(Word);
    const int64_t most_bytes = current_limits().memory_kb * kilobyte / 16;
    if (words > most_words_in_bitmap || held_memory() + words * word_bytes > most_bytes)
        throw Failure{"22003", "the values lie too far apart for a bitmap"};
}

// Words are numbered from the one that holds the value 0.
class Bitmap {
public:
    int64_t first() const { return first_; }
    int64_t end() const { return first_ + std::ssize(block_.words()); }

    void set(int64_t value) {
        const int64_t word = value >> bits_of_word_size;
        if (word < first() || word >= end()) [[unlikely]]
            grow_towards(word);
        block_.words()[word - first_] |= Word{1} << (value & last_bit);
    }

    // The other must begin within this one.
    void absorb(const Bitmap& other) {
        if (other.end() > end())
            extend(first_, other.end());
        const auto overlap = block_.words().subspan(other.first_ - first_);
        std::ranges::transform(other.block_.words(), overlap, overlap.begin(), std::bit_or());
    }

    int64_t count() const {
        int64_t bits = 0;
        for (const Word word : block_.words())
            bits += std::popcount(word);
        return bits;
    }

private:
    // With room to spare, as the values may go on rising or falling.
    [[gnu::noinline]] void grow_towards(int64_t word) {
        if (block_.words().empty())
            first_ = word;
        const int64_t spare = std::ssize(block_.words()) / 2;
        const int64_t new_first = word < first_ ? word - spare : first_;
        const int64_t new_end = word < first_ ? end() : word + 1 + spare;
        require_room(new_end - new_first);
        extend(new_first, new_end);
    }

    void extend(int64_t new_first, int64_t new_end) {
        HeldBlock extended(new_end - new_first);
        std::ranges::copy(block_.words(), extended.words().begin() + (first_ - new_first));
        block_ = std::move(extended);
        first_ = new_first;
    }

    int64_t first_ = 0;
    HeldBlock block_;
};

struct DistinctCount {
    static constexpr int64_t fewest_values = 0;

    void take(int64_t value) { own.set(value); }
    void take(Date date) { own.set(static_cast<int32_t>(date)); }

    // This must not fail, as other groups may have been sent already. So bitmaps that lie far apart stay apart.
    void merge(const DistinctCount& other) {
        merged.push_back(other.own);
        merged.insert(merged.end(), other.merged.begin(), other.merged.end());
    }

    int64_t result() const {
        std::vector<const Bitmap*> bitmaps = {&own};
        for (const Bitmap& bitmap : merged)
            bitmaps.push_back(&bitmap);
        std::ranges::sort(bitmaps, {}, &Bitmap::first);
        int64_t count = 0;
        for (auto next = bitmaps.begin(); next != bitmaps.end();) {
            Bitmap run = **next;
            for (++next; next != bitmaps.end() && (*next)->first() < run.end(); ++next)
                run.absorb(**next);
            count += run.count();
        }
        return count;
    }

    Bitmap own;
    std::vector<Bitmap> merged;
};

} // namespace

void add_distinct_counts(Connection& connection) {
    Aggregate<DistinctCount, int64_t>::add(connection, "braid_count_integers");
    Aggregate<DistinctCount, Date>::add(connection, "braid_count_dates");
}

} // namespace braid::duckdb::engine
