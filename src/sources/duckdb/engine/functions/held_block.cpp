#include "sources/duckdb/engine/functions/held_block.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <vector>

#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine {

struct HeldBlock::Listed {
    explicit Listed(size_t word_count) : words(word_count) { hold_memory(counted_bytes()); }
    Listed(const Listed&) = delete;
    Listed& operator=(const Listed&) = delete;
    ~Listed() { release_memory(counted_bytes()); }

    int64_t counted_bytes() const {
        constexpr size_t overhead = 80;
        return static_cast<int64_t>(words.size() * sizeof(uint64_t) + overhead);
    }

    std::vector<uint64_t> words;
    uint64_t number = 0;
};

namespace {

std::mutex mutex;
std::list<HeldBlock::Listed> blocks;   // by rising number
std::multiset<uint64_t> first_numbers; // of the running requests
uint64_t next_number = 1, freed_below = 1;

} // namespace

HeldBlock::Use::Use() {
    const std::lock_guard lock(mutex);
    first_number_ = *first_numbers.insert(next_number);
}

HeldBlock::Use::~Use() {
    const std::lock_guard lock(mutex);
    first_numbers.erase(first_numbers.find(first_number_));
    freed_below = first_numbers.empty() ? next_number : *first_numbers.begin();
    while (!blocks.empty() && blocks.front().number < freed_below)
        blocks.pop_front();
}

HeldBlock::HeldBlock(size_t word_count) {
    if (word_count == 0)
        return;
    std::list<Listed> made;
    words_ = made.emplace_back(word_count).words;
    listed_ = made.begin();
    const std::lock_guard lock(mutex);
    number_ = listed_->number = next_number++;
    blocks.splice(blocks.end(), made);
}

HeldBlock::HeldBlock(const HeldBlock& other) : HeldBlock(other.words_.size()) {
    std::ranges::copy(other.words_, words_.begin());
}

HeldBlock& HeldBlock::operator=(HeldBlock other) noexcept {
    swap(other);
    return *this;
}

HeldBlock::~HeldBlock() {
    if (number_ == 0)
        return;
    std::list<Listed> freed; // once the lock is free
    const std::lock_guard lock(mutex);
    if (number_ >= freed_below)
        freed.splice(freed.end(), blocks, listed_);
}

void HeldBlock::swap(HeldBlock& other) noexcept {
    std::swap(words_, other.words_);
    std::swap(listed_, other.listed_);
    std::swap(number_, other.number_);
}

} // namespace braid::duckdb::engine
