// What a plan holds about remote statements. Plans are copied and cached, so they keep it as a list of nodes.
#pragma once

#include "query/rel.h"
#include "remote/remote.h"

namespace braid {

// A parameter whose value may fail, and whose error counts only if the source comes to need it.
struct Deferrable {
    int parameter;
    bool has_subqueries;
};

// One way to get a fragment's rows.
struct Route {
    remote::Endpoint endpoint;
    remote::Statement statement; // its parameters have types but no values
    Vec<int> parameters;         // positions among the set's values
    Vec<Deferrable> deferrable;
};

// See executor/prelude.h.
struct PreludePlan {
    Text kind;         // null if there is none
    List* details;     // the kind's own
    Vec<List*> inputs; // a side plan for each of the fragment's relayed_results
};

struct Fragment {
    Vec<Route> routes; // the best first; the others read replicas, should its server be unreachable
    int gate = -1;     // the value that must be true for it to run

    // If the gate fails on a value that no row may need, this one decides instead.
    int second_gate = -1;
    bool gate_has_subqueries = false;

    PreludePlan prelude;
};

struct SortColumn {
    int position;
    Oid ordering;
    Oid collation;
    bool nulls_first;
};

// The fragments of one plan node, which all yield the same columns.
struct FragmentSet {
    Vec<Fragment> fragments;
    // For the hub to evaluate. They read the node's arguments as $1, $2 and so on, and nothing else.
    Vec<Expr*> values;
    Vec<SortColumn> order; // in which each fragment is sorted and all are merged; empty to take rows as they come

    int overflow = -1; // the value that says that there are too many rows to send
    List* fallback;    // what to plan and run then, or if a prelude fails

    int group;           // the query or subquery that the node is part of
    bool is_sure_to_run; // it runs once, whatever rows turn up, so it may start early
    bool is_read_ahead;  // it is sent once, whatever values the plan's own conditions read
    bool is_repeated;    // it is read again and again with the same values
    bool writes;         // its statements change the tables that they list as targets, and yield what they return

    bool guards_values; // while planning: a row may skip a value that may fail

    double rows;
    Vec<double> distinct_values; // of each column
};

List* pack(const FragmentSet& set);
FragmentSet* unpack_fragments(const List* packed);

struct Remark {
    Text label;
    Text text;
};

// What EXPLAIN says once about a whole plan.
struct Notes {
    Vec<Text> rules;
    List* pruned; // OIDs
    Vec<Text> replicas;
    Vec<Text> kept_on_hub;
    Vec<Remark> remarks; // the features' own
};

List* pack(const Notes& notes);
Notes* unpack_notes(const List* packed);

} // namespace braid
