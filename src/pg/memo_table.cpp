#include "pg/memo_table.h"

extern "C" {
#include <port/pg_bitutils.h>
}

struct MemoEntry {
    uint64 key;
    const void* value;
    char status;
};

// One multiplication spreads addresses and OIDs well enough, and a large join looks up a hundred thousand.
constexpr uint64 golden_ratio = 0x9E3779B97F4A7C15;

#define SH_PREFIX memo
#define SH_ELEMENT_TYPE MemoEntry
#define SH_KEY_TYPE uint64
#define SH_KEY key
#define SH_HASH_KEY(table, key) static_cast<uint32>(((key)*golden_ratio) >> 32)
#define SH_EQUAL(table, left, right) ((left) == (right))
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include <lib/simplehash.h>

namespace braid::pg {

const void* find_in_memo(memo_hash* table, uint64 key) {
    const MemoEntry* entry = table != nullptr ? memo_lookup(table, key) : nullptr;
    return entry != nullptr ? entry->value : nullptr;
}

void add_to_memo(memo_hash*& table, uint64 key, const void* value) {
    constexpr uint32 first_size = 16;
    if (table == nullptr)
        table = memo_create(CurrentMemoryContext, first_size, nullptr);
    bool was_present = false;
    memo_insert(table, key, &was_present)->value = value;
}

} // namespace braid::pg
