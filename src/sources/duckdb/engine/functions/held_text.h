// A string in an aggregate's state. DuckDB counts only the state's own bytes against its limit, so a short string lies
// within them, and a long one is counted by limits.h.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <string_view>

namespace braid::duckdb::engine {

class HeldText {
public:
    // Around each request. DuckDB does not destroy all the states of a statement that fails, so a long string is freed
    // at the latest when all the requests have ended that ran while it was made.
    class Use {
    public:
        Use();
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use();

    private:
        uint64_t first_number_;
    };

    struct LongString;

    HeldText() = default;
    HeldText(const HeldText&) = delete;
    HeldText& operator=(const HeldText& other);
    ~HeldText() { free_long(); }

    void assign(std::string_view text);
    std::string_view view() const;

private:
    static constexpr uint32_t longest_short = 24;

    void make_room(size_t capacity);
    void free_long();

    std::list<LongString>::iterator long_;
    uint64_t number_ = 0; // of the long string, or 0
    uint32_t size_ = 0;
    std::array<char, longest_short> short_{};
};

} // namespace braid::duckdb::engine
