// A query as a tree of relational operators. Nodes never change once built: a rule makes new ones and shares the rest.
// No node says where it runs. That follows from its tables and from what the writer accepts.
#pragma once

#include "query/columns.h"
#include "query/rule_names.h"

namespace braid {

namespace catalog {
struct Fact;
}

enum class Op {
    table,         // a relation whose partitions are not yet looked at
    scan,          // one Braid table
    local,         // any other relation, which the hub scans
    function,      // a function in FROM
    values,        // `row_count` rows of `exprs`; none is the empty relation
    shared,        // reads a result that is computed once, like a materialized CTE
    sent,          // a shared result that travels to a source, as the arrays in `exprs`
    work_table,    // a recursion's rows of the previous round
    fragments,     // remote statements whose rows are appended or merged; only in a finished plan
    view,          // its input, as a relation with declarations of its own
    filter,        //
    project,       // adds columns, and hides none
    expand,        // adds columns that hold set-returning functions
    join,          // any number of members, each joined to all before it, then `conditions`
    full_join,     //
    aggregate,     // yields its keys, under the input's column numbers, and its defs
    window,        // adds the functions of one window
    sort,          // orders, then applies the offset and the count; each is optional
    distinct_on,   //
    union_all,     // its branches use the same column numbers, and it yields the columns that all of them have
    set_operation, // INTERSECT or EXCEPT, on `keys`
    recursion,     // a seed and a step, which both yield `columns`
    barrier,       // row security or a barrier view: nothing that could leak a row goes below it
};

enum class JoinKind { inner, left, semi, anti };

// How a column is grouped or ordered.
struct Key {
    Col column;
    Oid equality;
    Oid ordering; // InvalidOid for a type that can only be hashed
    bool nulls_first;
    bool hashable;
    bool operator==(const Key&) const = default;
};

struct Rel;

// A member may read the columns of earlier ones, as under LATERAL. The first is inner; inner ones have no `on`.
struct Member {
    Rel* rel;
    JoinKind kind = JoinKind::inner;
    Vec<Expr*> on;
};

// A server, with the role whose user mapping logs in to it; an index into the workspace's endpoints.
using Site = int;

struct Copy {
    Oid relid;
    Site site;
};

struct Table {
    Oid relid;
    Oid role;              // whose privileges and user mappings apply; InvalidOid for the current user
    bool with_children;    // not written with ONLY
    bool shows_statistics; // the reader may see all rows, so any function may look at their statistics
    Vec<Copy> copies;      // of a scan: the table itself, then its replicas
    // Of a view: its rows were read at different times, and replaced each other by the primary key. No other key holds.
    bool mixes_ages;
    // Of a scan: its last bounds hold only if the source still has these facts, one list for each.
    Vec<Vec<const catalog::Fact*>> bound_facts;
};

struct Relay;
struct Shape;
struct Reach;
struct Estimate;
struct FragmentSet;

struct Rel {
    Op op;
    Vec<Rel*> inputs;
    Vec<JoinKind> kinds;    // join: one for each input
    Vec<Vec<Expr*>> ons;    // join: one for each input
    Vec<Col> columns;       // leaves, view, recursion
    Vec<int> origins;       // for each column, its attribute number, or its column in the shared result
    Vec<Expr*> conditions;  // filter, join, full_join
    Vec<Def> defs;          // project, expand, aggregate, window
    Vec<Key> keys;          // grouping, partitioning or comparing
    Vec<Key> order;         // sort, window, distinct_on
    Vec<Cols> sets;         // aggregate: its grouping sets, if it has any
    Vec<Expr*> exprs;       // arguments of a leaf; offset and count of a sort; frame offsets of a window
    Vec<Expr*> bounds;      // scan, local: true of every row that it may yield
    Vec<Expr*> unapplied;   // scan: those bounds that are yet to become filters
    const Table* table;     // table, scan, local, view
    RangeTblEntry* entry;   // local, function
    WindowClause* frame;    // window
    FragmentSet* fragments; // fragments
    int id;                 // shared, sent: the subquery; recursion, work_table: the recursion
    int row_count;          // values
    SetOperation operation; // set_operation
    bool keeps_duplicates;  // set_operation, recursion
    bool with_ties;         // sort
    bool is_partial;        // aggregate: an empty input need not give a row
    Cols dense_columns;     // aggregate: those whose distinct values are best counted in bitmaps
    const Relay* relay;     // scan, shared: null unless the rows are brought to a site that does not hold them
    RuleSet rules;          // the rules that made this node

    // What the layers above have worked out about the node.
    mutable const Shape* shape;
    mutable const Reach* reach;
    mutable Estimate* estimate;

    Rel* input() const { return inputs[0]; }
    Expr* offset() const { return exprs[0]; }
    Expr* count() const { return exprs[1]; }
    bool has_limit() const { return op == Op::sort && (offset() != nullptr || count() != nullptr); }
    bool is_empty() const { return op == Op::values && row_count == 0; }
    bool is_scalar_aggregate() const { return op == Op::aggregate && keys.empty() && sets.empty(); }
};

Rel* new_rel(Op op, const Vec<Rel*>& inputs = {});
// A copy to be changed before it is used.
Rel* edit(const Rel* rel);
Rel* with_inputs(Rel* rel, const Vec<Rel*>& inputs);
Rel* made_by(RuleSet rules, Rel* rel);
inline Rel* made_by(RuleName rule, Rel* rel) {
    return made_by(rule.bit(), rel);
}

// Each of these returns the simplest equivalent: a filter without conditions is its input.
Rel* filter(Rel* input, const Vec<Expr*>& conditions);
Rel* project(Rel* input, const Vec<Def>& defs);
Rel* join(const Vec<Member>& members, const Vec<Expr*>& conditions);
Rel* union_all(const Vec<Rel*>& branches, Cols columns);
Rel* aggregate(Rel* input, const Vec<Key>& keys, const Vec<Def>& defs);
Rel* sort(Rel* input, const Vec<Key>& order, Expr* offset = nullptr, Expr* count = nullptr);
Rel* no_rows(Cols columns);
Rel* one_row();

// Unlike `join`, makes that node even for one member.
Rel* join_node(const Vec<Member>& members, const Vec<Expr*>& conditions);
Vec<Member> members_of(const Rel* join);
Cols columns_of(const Vec<Key>& keys);
Cols columns_of(const Vec<Def>& defs);
// The definition of a column among these, or null.
Expr* definition_of(const Vec<Def>& defs, Col column);
// The column of a table or view that has this attribute number, or 0.
Col column_at(const Rel* rel, int origin);
int origin_of(const Rel* rel, Col column);

// The type's own equality and ascending order; `equality` is InvalidOid if it has none.
Key default_key(Col column);
Vec<Key> default_keys(Cols columns);
bool can_group_by(Cols columns);

struct Shape {
    Cols outputs;
    Cols reads;            // by the node's own expressions and keys
    Cols free;             // read here or below, and supplied from outside, as in a correlated subquery
    NumberSet subqueries;  // named here or below, not counting those that they name in turn
    NumberSet work_tables; // read here or below, of recursions further out
    bool is_volatile;      // two evaluations may differ, or have an effect
    bool has_scan;
    bool has_relay;
};

const Shape& shape_of(const Rel* rel);

inline Cols outputs(const Rel* rel) {
    return shape_of(rel).outputs;
}

// What an input must yield when `needed` is wanted of the node.
Cols needed_of_input(const Rel* rel, int index, Cols needed);

// Whether the result is the same throughout the statement, so that it can be computed once, on its own.
bool stands_alone(const Rel* rel);

template <typename Visitor> void each_expression(const Rel* rel, Visitor visit) {
    for (Expr* condition : rel->conditions)
        visit(condition);
    for (const Vec<Expr*>& on : rel->ons)
        for (Expr* condition : on)
            visit(condition);
    for (const Def& def : rel->defs)
        visit(def.value);
    for (Expr* expr : rel->exprs)
        if (expr != nullptr)
            visit(expr);
}

// A copy of the node in which each of its own expressions has been passed through `change`.
template <typename Change> Rel* map_expressions(const Rel* rel, Change change) {
    Rel* copy = edit(rel);
    for (Vec<Expr*>* list : {&copy->conditions, &copy->exprs})
        for (Expr*& expr : *list)
            expr = expr == nullptr ? nullptr : change(expr);
    for (Vec<Expr*>& on : copy->ons)
        on = on.map(change);
    for (Def& def : copy->defs)
        def.value = change(def.value);
    return copy;
}

template <typename Change> Rel* map_inputs(Rel* rel, Change change) {
    check_stack_depth();
    return with_inputs(rel, rel->inputs.map(change));
}

// change(input, what it must yield), for each input.
template <typename Change> Vec<Rel*> changed_inputs(const Rel* rel, Cols needed, Change change) {
    Vec<Rel*> inputs;
    for (int index = 0; index < rel->inputs.size(); ++index)
        inputs.push(change(rel->inputs[index], needed_of_input(rel, index, needed)));
    return inputs;
}

template <typename Test> bool any_rel(const Rel* rel, Test test) {
    check_stack_depth();
    return test(rel) || rel->inputs.any([&](const Rel* input) { return any_rel(input, test); });
}

template <typename Visitor> void each_rel(const Rel* root, Visitor visit) {
    any_rel(root, [&](const Rel* rel) {
        visit(rel);
        return false;
    });
}

} // namespace braid
