// What an event trigger notes before a statement, for the one that fires after it. Statements may nest.
#pragma once

#include "pg/nodes.h"

namespace braid::pg {

template <typename Note> class AcrossStatement {
public:
    // `collect` returns the notes. It runs in the transaction's memory, where they must stay.
    template <typename Collect> static void before(const Node* statement, Collect collect) {
        MemoryContext caller = MemoryContextSwitchTo(TopTransactionContext);
        if (kept == nullptr) {
            kept = make<Vec<Kept>>();
            MemoryContextRegisterResetCallback(TopTransactionContext,
                                               make<MemoryContextCallback>([](void*) { kept = nullptr; }));
        }
        after(statement); // an earlier statement at this address may have failed under a savepoint
        const Vec<Note> notes = collect();
        kept->push({statement, notes});
        MemoryContextSwitchTo(caller);
    }

    // Hands the statement's notes over, and forgets them.
    static Vec<Note> after(const Node* statement) {
        if (kept == nullptr)
            return {};
        const int index = kept->map([](const Kept& one) { return one.statement; }).index_of(statement);
        if (index < 0)
            return {};
        Vec<Note> notes = (*kept)[index].notes;
        kept->erase(index);
        return notes;
    }

private:
    struct Kept {
        const Node* statement;
        Vec<Note> notes;
    };

    static inline Vec<Kept>* kept = nullptr;
};

} // namespace braid::pg
