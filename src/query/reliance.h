// Which imported facts the plan in the making needs. They are confirmed each time that it runs (see facts/).
// Recording one too many costs a check; leaving one out costs a wrong answer.
#pragma once

#include "catalog/imported_facts.h"
#include "query/workspace.h"

namespace braid {

// A fact about a table's rows says nothing once the table is not read, unless it is the reason why.
enum class FactUse { reads, skips };

struct Reliance {
    const catalog::Fact* fact;
    const Table* table;
    FactUse purpose;
    const Workspace* workspace;
    const Table* subject; // for `reads`: the table without whose rows the fact does not matter
};

// A table that one of the plan's fragments reads.
struct TableRead {
    Oid relid;
    Oid user;
};

// A table with imported facts that PostgreSQL's own planner has seen.
struct PlainScan {
    Oid relid;
    RelOptInfo* rel;
};

struct Reliances {
    enum Stance { recording, trusting, refusing };
    Stance stance = recording;
    bool (*can_confirm)(Oid user, const catalog::Fact& fact) = nullptr; // for `recording`
    bool confirms_first = false;       // the check cannot travel with the fragments, as they have effects
    Vec<const catalog::Fact*> doubted; // not to be relied on
    Vec<Oid> spared_servers;           // none of whose facts are to be relied on
    Vec<Reliance> all;
    bool is_lookup = true; // each statement so far reads few rows
    Vec<TableRead> reads;
    Vec<PlainScan> plain_scans;
    Vec<const Table*> scanned; // by a fragment, and at their own server only
};

// Null unless Braid's planner hook is at work; then no imported fact is relied on.
inline Reliances* reliances = nullptr;

template <typename Body> void with_reliances(Reliances* inner, Body body) {
    Reliances* const outer = std::exchange(reliances, inner);
    PG_TRY();
    { body(); }
    PG_FINALLY();
    { reliances = outer; }
    PG_END_TRY();
}

// Whose user mapping reads the table.
Oid user_of(const Table* table);

bool is_doubted(const catalog::Fact& fact);
bool may_rely_on(const Table* table, const catalog::Fact& fact);
void rely_on(const Table* table, const catalog::Fact* fact, FactUse purpose = FactUse::reads);

// Relies on those of the table's imported facts that pass the test, of which there may be none. False if it may not.
template <typename Test> bool try_to_rely_on(const Table* table, Test test) {
    if (reliances != nullptr && reliances->stance == Reliances::trusting)
        return true;
    for (const catalog::Fact& fact : catalog::imported_facts(table->relid)->facts) {
        if (!test(fact))
            continue;
        if (!may_rely_on(table, fact))
            return false;
        rely_on(table, &fact);
    }
    return true;
}

int count_reliances();
void keep_first_reliances(int count);

// Those after the first `count` serve only to remove a join from `rows`, and so do not matter if there are none.
void tie_reliances_to(const Rel* rows, int count);

// Of those after the first `count`, forgets what only the planner's rejected variants needed.
void keep_reliances_of(const Workspace* chosen, int count);

// Forgets what `attempt` relied on if it returns false or null.
template <typename Attempt> auto tentatively(Attempt attempt) {
    const int before = count_reliances();
    const auto result = attempt();
    if (!result)
        keep_first_reliances(before);
    return result;
}

template <typename Body> void with_stance(Reliances::Stance stance, Body body) {
    Reliances inner{stance};
    with_reliances(&inner, body);
}

// Like `tentatively`, for a test without effects. Relies on nothing if what the user declared is proof enough.
template <typename Proof> bool is_proven(Proof proof) {
    const int before = count_reliances();
    if (!tentatively(proof))
        return false;
    bool is_declared = false;
    if (count_reliances() > before)
        with_stance(Reliances::refusing, [&] { is_declared = proof(); });
    if (is_declared)
        keep_first_reliances(before);
    return true;
}

// For what only steers a choice between plans that are all right.
template <typename Body> void as_estimate(Body body) {
    with_stance(Reliances::trusting, body);
}

// Call it for each statement that becomes part of the plan.
void note_statement(const Rel* rows, Site site, const Vec<Oid>& tables, bool is_lookup);

} // namespace braid
