// Writes remote statements into a set that the executor can run.
#pragma once

#include "executor/fragment.h"
#include "writer/writer.h"

namespace braid::planner {

class FragmentSetBuilder {
public:
    explicit FragmentSetBuilder(const Vec<Col>& columns) : columns_(columns) {}

    // `above`: conditions that the hub applies to the rows. They can still prune.
    // Returns why the statement cannot be written, or null.
    [[nodiscard]] Text add(Rel* branch, const Vec<Expr*>& above, Notes& notes);

    // Runs a statement that was written for these rows.
    // Without routes yet. The gate may be null.
    Fragment gated_fragment(Expr* gate, Rel* branch, Site site);
    Route route_for(const RemoteSql& written, const Rel* branch, Site site);

    // The position of a value that the hub computes from the node's arguments.
    int add_value(Expr* value);

    FragmentSet* set = make<FragmentSet>();
    // The parameters, outer columns and subqueries that the values read.
    Vec<Expr*> arguments;

private:
    Vec<Col> columns_;
};

// Whether each row comes of one row of one table, so that a driver may read it in parts.
bool is_plain_scan(const Rel* whole);

} // namespace braid::planner
