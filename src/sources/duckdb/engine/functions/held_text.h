// A string in an aggregate's state. A short one lies within the state, where DuckDB counts it and can spill it.
#pragma once

#include <array>
#include <string_view>

#include "sources/duckdb/engine/functions/held_block.h"

namespace braid::duckdb::engine {

class HeldText {
public:
    void assign(std::string_view text) {
        if (text.size() > std::max(short_.size(), long_.words().size_bytes()))
            long_ = HeldBlock(text.size() / sizeof(uint64_t) + 1);
        size_ = text.copy(is_long() ? long_characters() : short_.data(), text.size());
    }

    std::string_view view() const { return {is_long() ? long_characters() : short_.data(), size_}; }

private:
    static constexpr size_t longest_short = 28;

    bool is_long() const { return !long_.words().empty(); }
    char* long_characters() const { return reinterpret_cast<char*>(long_.words().data()); }

    HeldBlock long_;
    uint32_t size_ = 0;
    std::array<char, longest_short> short_{};
};

} // namespace braid::duckdb::engine
