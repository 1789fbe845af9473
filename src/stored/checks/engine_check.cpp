#include "stored/checks/engine_check.h"

#include "catalog/pins.h"
#include "executor/reader.h"
#include "pg/guard.h"
#include "query/settings.h"
#include "stored/catalog/in_engine.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace braid::stored {
namespace {

using executor::Reader;

// The sources would raise such an error too.
bool is_fault_of_query(int sqlstate) {
    const int category = ERRCODE_TO_CATEGORY(sqlstate);
    if (category == ERRCODE_DATA_EXCEPTION || category == ERRCODE_CARDINALITY_VIOLATION)
        return true;
    // SQL that the engine rejects is a bug of Braid's, which this setting is there to show.
    const bool is_rejected =
        category == ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION || category == ERRCODE_FEATURE_NOT_SUPPORTED;
    return settings::verify_plans && is_rejected && sqlstate != ERRCODE_UNDEFINED_OBJECT;
}

bool reads_any(const Reader* reader, const Vec<Oid>& results) {
    return reader->planned_reads().any([&](const remote::PlannedRead& read) {
        return read.statement->tables.any([&](const remote::TableUse& use) { return results.contains(use.relid); });
    });
}

} // namespace

bool may_start_in_vain(Query* statement) {
    return statement->commandType == CMD_SELECT && !statement->hasModifyingCTE && statement->rowMarks == NIL &&
           !contain_volatile_functions(node_of(statement));
}

bool has_tables_of(const Vec<Oid>& results, Snapshot snapshot) {
    // The transaction's own snapshot of the engine still has a pinned table that was dropped since.
    const Vec<Oid> unpinned = results.where([](Oid relid) { return !catalog::is_pinned(relid); });
    return are_in_engine(unpinned.map([&](Oid relid) -> const State* { return read_state(relid, snapshot); }));
}

// Readers are set up before those that they send keys to.
bool answers_for(const Vec<Oid>& results, const QueryDesc* query) {
    bool has_late_reader = false;
    for (Reader* reader : Reader::all_of(query->estate)) {
        if (!reads_any(reader, results))
            continue;
        if (!reader->try_to_start_now()) {
            has_late_reader = true;
            continue;
        }
        const pg::Error* failure = reader->await_failure_at(is_engine);
        if (failure == nullptr)
            continue;
        if (is_fault_of_query(failure->sqlstate))
            return true;
        ereport(LOG, errmsg("reading the sources, as the engine has failed: %s", failure->message.c_str()));
        has_tables_of(results, query->snapshot); // notes what is lost
        return false;
    }
    return !has_late_reader || has_tables_of(results, query->snapshot);
}

bool has_answer_from_engine(const QueryDesc* query) {
    return Reader::any_of(query->estate, [](const Reader& reader) { return reader.has_answer_from(is_engine); });
}

} // namespace braid::stored
