// The checks of braid.verify. Each is ordinary SQL that the planner sends to the sources.
#pragma once

#include "catalog/columns.h"
#include "pg/result_rows.h"
#include "pg/spi.h"
#include "pg/subtransaction.h"

namespace braid::verifying {

struct Report {
    pg::ResultRows rows;

    void add(Oid relid, Text kind, Text definition, Text problem) {
        rows.add({pg::relation_value(relid), kind, definition, problem});
    }

    // find() returns the problem, or null. A failure is a finding too, unless a source cannot be reached.
    template <typename Find> void check(Oid relid, Text kind, Text definition, Find find) {
        Text problem = nullptr;
        if (ErrorData* error = pg::attempt([&] { problem = find(); }, pg::OnSuccess::undo)) {
            if (ERRCODE_TO_CATEGORY(error->sqlerrcode) == ERRCODE_CONNECTION_EXCEPTION)
                ReThrowError(error);
            problem = concat("could not be checked: ", error->message);
        }
        if (problem != nullptr)
            add(relid, kind, definition, problem);
    }
};

// With neither a column nor a row hidden from the current user.
bool may_read_in_full(Oid relid);

// As in: (a, b) = (1, NULL)
Text shown(Oid relid, const Vec<AttrNumber>& columns, const pg::TextRow& values);

Vec<AttrNumber> columns_in(const Expr* expression);

// Keys, and a foreign table's NOT NULL and CHECK constraints.
void check_keys(Oid relid, Report& report);

void check_replica(Oid relid, Oid other, Report& report);

void check_hidden_rows(Oid relid, Report& report);

// Values that a column's type cannot hold, at a source whose catalog does not rule them out.
void check_values(Oid relid, Report& report);

// These tables are all of one server.
void check_column_types(const Vec<Oid>& tables, Report& report);

} // namespace braid::verifying
