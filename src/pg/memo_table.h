// Remembers computed values by an integer or an address, in a simplehash table.
#pragma once

#include "pg/memory.h"

struct memo_hash;

namespace braid {
namespace pg {

// Null if the key is absent, or the table.
const void* find_in_memo(memo_hash* table, uint64 key);
// A table that is null is made in the current memory context.
void add_to_memo(memo_hash*& table, uint64 key, const void* value);

} // namespace pg

template <typename Value> class Memo {
public:
    // `compute` runs once for each key, and may itself use the table. Its result lives in the current memory context.
    template <typename Compute> const Value& get(uint64 key, Compute compute) {
        if (const void* known = pg::find_in_memo(table_, key))
            return *static_cast<const Value*>(known);
        const Value* value = make<Value>(compute());
        pg::add_to_memo(table_, key, value);
        return *value;
    }
    template <typename Compute> const Value& get(const void* key, Compute compute) {
        return get(reinterpret_cast<uintptr_t>(key), compute);
    }

private:
    memo_hash* table_ = nullptr;
};

} // namespace braid
