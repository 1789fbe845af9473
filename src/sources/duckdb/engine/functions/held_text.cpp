#include "sources/duckdb/engine/functions/held_text.h"

#include <mutex>
#include <set>
#include <vector>

#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine {

struct HeldText::LongString {
    explicit LongString(size_t capacity) : bytes(capacity) { hold_memory(counted_bytes()); }
    LongString(const LongString&) = delete;
    LongString& operator=(const LongString&) = delete;
    ~LongString() { release_memory(counted_bytes()); }

    int64_t counted_bytes() const {
        constexpr int64_t overhead = 80;
        return std::ssize(bytes) + overhead;
    }

    std::vector<char> bytes;
    uint64_t number = 0;
};

namespace {

std::mutex mutex;
std::list<HeldText::LongString> long_strings; // by rising number
std::multiset<uint64_t> first_numbers;        // of the running requests
uint64_t next_number = 1, freed_below = 1;

} // namespace

HeldText::Use::Use() {
    const std::lock_guard lock(mutex);
    first_number_ = *first_numbers.insert(next_number);
}

HeldText::Use::~Use() {
    const std::lock_guard lock(mutex);
    first_numbers.erase(first_numbers.find(first_number_));
    freed_below = first_numbers.empty() ? next_number : *first_numbers.begin();
    while (!long_strings.empty() && long_strings.front().number < freed_below)
        long_strings.pop_front();
}

HeldText& HeldText::operator=(const HeldText& other) {
    if (this != &other)
        assign(other.view());
    return *this;
}

void HeldText::assign(std::string_view text) {
    if (text.size() > (number_ != 0 ? long_->bytes.size() : longest_short))
        make_room(text.size());
    size_ = text.copy(number_ != 0 ? long_->bytes.data() : short_.data(), text.size());
}

std::string_view HeldText::view() const {
    return {number_ != 0 ? long_->bytes.data() : short_.data(), size_};
}

void HeldText::make_room(size_t capacity) {
    std::list<LongString> made;
    made.emplace_back(capacity);
    free_long();
    long_ = made.begin();
    const std::lock_guard lock(mutex);
    number_ = long_->number = next_number++;
    long_strings.splice(long_strings.end(), made);
}

void HeldText::free_long() {
    if (number_ == 0)
        return;
    std::list<LongString> freed; // once the lock is free
    const std::lock_guard lock(mutex);
    if (number_ >= freed_below)
        freed.splice(freed.end(), long_strings, long_);
    number_ = 0;
}

} // namespace braid::duckdb::engine
