// count(DISTINCT) of integers or dates that lie close together, with a bit for each possible value. Bitmaps cannot
// spill, so one that grows too large fails like an overflow, and the statement's wider form counts in a hash table.

#include <algorithm>
#include <atomic>
#include <bit>

#include "sources/duckdb/engine/functions/by_group.h"
#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine {
namespace {

using Word = uint64_t;
constexpr int bits_of_word_size = 6;
constexpr int64_t last_bit = 63;
constexpr int64_t most_words_in_bitmap = int64_t{1} << 22;

std::atomic<int64_t> words_in_use = 0; // by all sessions

template <typename Value> struct CountingAllocator {
    using value_type = Value;

    Value* allocate(size_t count) {
        Value* values = std::allocator<Value>().allocate(count);
        words_in_use += static_cast<int64_t>(count);
        return values;
    }

    void deallocate(Value* values, size_t count) {
        std::allocator<Value>().deallocate(values, count);
        words_in_use -= static_cast<int64_t>(count);
    }

    bool operator==(const CountingAllocator&) const = default;
};

// Merging copies each bitmap. Both then fit in an eighth of the engine's memory, which DuckDB is not given.
void require_room(int64_t words) {
    constexpr int64_t words_in_kilobyte = 1024 / sizeof(Word);
    const int64_t most_words = current_limits().memory_kb * words_in_kilobyte / 16;
    if (words > most_words_in_bitmap || words_in_use + words > most_words)
        throw Failure{"22003", "the values lie too far apart for a bitmap"};
}

class Bitmap {
public:
    int64_t first() const { return first_; }
    int64_t end() const { return first_ + std::ssize(words_); }

    void set(int64_t value) {
        const int64_t word = value >> bits_of_word_size;
        if (word < first() || word >= end()) [[unlikely]]
            grow_towards(word);
        words_[word - first_] |= Word{1} << (value & last_bit);
    }

    // The other must begin within this one.
    void absorb(const Bitmap& other) {
        words_.resize(std::max(end(), other.end()) - first_);
        const auto overlap = words_.begin() + (other.first_ - first_);
        std::transform(other.words_.begin(), other.words_.end(), overlap, overlap, std::bit_or());
    }

    int64_t count() const {
        int64_t bits = 0;
        for (const Word word : words_)
            bits += std::popcount(word);
        return bits;
    }

private:
    // With room to spare, as the values may go on rising or falling.
    [[gnu::noinline]] void grow_towards(int64_t word) {
        if (words_.empty())
            first_ = word;
        const int64_t spare = std::ssize(words_) / 2;
        const int64_t new_first = word < first_ ? word - spare : first_;
        const int64_t new_end = word < first_ ? end() : word + 1 + spare;
        require_room(new_end - new_first);
        Words grown(new_end - new_first);
        std::ranges::copy(words_, grown.begin() + (first_ - new_first));
        words_ = std::move(grown);
        first_ = new_first;
    }

    using Words = std::vector<Word, CountingAllocator<Word>>;

    int64_t first_ = 0; // the number of the first word, where the word of the value 0 is 0
    Words words_;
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
