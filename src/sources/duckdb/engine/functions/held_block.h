// Memory that an aggregate's state points to. DuckDB counts only the state's own bytes against its limit, so this is
// counted by limits.h.
#pragma once

#include <cstdint>
#include <list>
#include <span>

namespace braid::duckdb::engine {

class HeldBlock {
public:
    // Around each request. DuckDB does not destroy all the states of a statement that fails, so a block is freed at the
    // latest when all the requests have ended that ran while it was made.
    class Use {
    public:
        Use();
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use();

    private:
        uint64_t first_number_;
    };

    struct Listed;

    HeldBlock() = default;
    // Filled with zeros.
    explicit HeldBlock(size_t word_count);
    HeldBlock(const HeldBlock& other);
    HeldBlock(HeldBlock&& other) noexcept { swap(other); }
    HeldBlock& operator=(HeldBlock other) noexcept;
    ~HeldBlock();

    std::span<uint64_t> words() const { return words_; }

private:
    void swap(HeldBlock& other) noexcept;

    std::span<uint64_t> words_;
    std::list<Listed>::iterator listed_;
    uint64_t number_ = 0; // 0 if it is empty
};

} // namespace braid::duckdb::engine
