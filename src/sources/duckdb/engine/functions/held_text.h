// A string in an aggregate's state. DuckDB counts only the state's own bytes against its limit, so a short string lies
// within them, and a long one is counted by limits.h.
#pragma once

#include <array>
#include <memory>

#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine {

class HeldText {
public:
    HeldText() = default;
    HeldText(const HeldText&) = delete;
    ~HeldText() {
        if (long_ != nullptr)
            release_memory(counted_bytes(capacity_));
    }

    HeldText& operator=(const HeldText& other) {
        if (this != &other)
            assign(other.view());
        return *this;
    }

    void assign(std::string_view text) {
        if (text.size() > capacity_)
            make_room(text.size());
        size_ = text.copy(long_ != nullptr ? long_.get() : short_.data(), text.size());
    }

    std::string_view view() const { return {long_ != nullptr ? long_.get() : short_.data(), size_}; }

private:
    static constexpr uint32_t longest_short = 24;

    static int64_t counted_bytes(size_t capacity) {
        constexpr int64_t allocator_overhead = 16;
        return static_cast<int64_t>(capacity) + allocator_overhead;
    }

    void make_room(size_t capacity) {
        auto larger = std::make_unique_for_overwrite<char[]>(capacity);
        hold_memory(counted_bytes(capacity) - (long_ != nullptr ? counted_bytes(capacity_) : 0));
        long_ = std::move(larger);
        capacity_ = capacity;
    }

    std::unique_ptr<char[]> long_;
    uint32_t size_ = 0, capacity_ = longest_short;
    std::array<char, longest_short> short_{};
};

} // namespace braid::duckdb::engine
