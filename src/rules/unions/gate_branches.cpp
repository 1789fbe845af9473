// Prunes at execution, when a condition's value is a parameter, the clock, or the keys of another table.
//   before: sales_lake (sold_on < '2026-01-01') WHERE sold_on >= current_date
//   after:  sales_lake WHERE sold_on >= current_date AND '2026-01-01' > current_date
// The new condition, a gate, follows from the bounds and the others, so it drops no row. It reads no column either, so
// the hub can test it and leave the lake alone: see planner/gates.cpp.

#include "pg/subtransaction.h"
#include "query/bounds.h"
#include "query/build.h"
#include "query/gates.h"
#include "query/may_fail.h"
#include "query/subquery.h"
#include "rules/joins/key_filters.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace braid {
namespace {

// True if there is no gate. A term is *open* if its value is known only at execution.
Expr* gate_by_bounds(const Rel* scan, Vec<Expr*> bounds, const Vec<Expr*>& conditions) {
    // What is fixed has been compared with the bounds already, while planning.
    const auto is_open = [&](Expr* term) { return !is_fixed(term) || !columns_in(term).within(outputs(scan)); };
    if (!conditions.any(is_open) && !bounds.any(is_open))
        return boolean(true);
    if (workspace->has_branches && bounds.empty())
        bounds = bounds_among(conditions, outputs(scan));
    const Vec<Expr*> others = conditions.where([&](Expr* term) { return !scan->bounds.contains(term); });
    return gate_for(bounds, bounds.any(is_open) ? others : others.where(is_open), outputs(scan));
}

// Imported bounds must be confirmed, so they spare the source a scan but not a question. That pays only among branches,
// and only if the question travels with the fragments.
Expr* gate_of_scan(const Rel* scan, const Vec<Expr*>& conditions) {
    Expr* gate = gate_by_bounds(scan, declared_bounds(scan), conditions);
    if (!is_always_true(gate) || scan->table->bound_facts.empty() || !workspace->has_branches || reliances == nullptr ||
        reliances->confirms_first)
        return gate;
    tentatively([&] {
        gate = gate_by_bounds(scan, relied_bounds(scan, columns_in(conditions), FactUse::skips), conditions);
        return !is_always_true(gate);
    });
    return gate;
}

Rel* with_gates(Rel* original, const PlacedStatement& statement, bool& has_gate) {
    Rel* rel = map_inputs(original, [&](Rel* input) { return with_gates(input, statement, has_gate); });
    if (rel->op != Op::filter || rel->input()->op != Op::scan)
        return rel;
    const Vec<Expr*> known = rel->conditions.map([&](Expr* condition) {
        return keys_in(condition) != nullptr ? key_condition(condition, statement.site) : condition;
    });
    const Vec<Expr*> gates = conjuncts(gate_of_scan(rel->input(), known));
    has_gate |= !gates.empty();
    // A gate is optional, so one that reads another table of the statement and cannot be written is left out.
    const Vec<Expr*> usable = gates.where([&](const Expr* gate) {
        return columns_in(gate).within(shape_of(statement.rel).free) || refusal_of(gate, statement.site) == nullptr;
    });
    return usable.empty() ? rel : filter(rel->input(), rel->conditions + usable);
}

Rel* rewrite(const PlacedStatement& statement) {
    bool has_gate = false;
    Rel* gated = with_gates(statement.rel, statement, has_gate);
    return has_gate ? gated : nullptr;
}

// PostgreSQL does not evaluate such a condition while it plans, so an error in it is left to the execution.
bool seems_to_hold(Expr* gate) {
    bool holds = false;
    const auto evaluate = [&] {
        holds = is_always_true(expr_of(estimate_expression_value(workspace->root, node_of(gate))));
    };
    if (!value_may_fail(gate))
        evaluate();
    else if (!IsInParallelMode())
        pg::attempt(evaluate);
    return holds;
}

} // namespace

const Rule<PlacedStatement> gate_branches{RuleName("gate_branches"), rewrite, Credit::when_applied};

bool may_be_skipped(const Rel* scan, const Vec<Expr*>& conditions) {
    Vec<Expr*> gates = conditions.where([&](Expr* term) { return columns_in(term).empty(); });
    if (is_enabled(gate_branches.name))
        gates.push(gate_by_bounds(scan, declared_bounds(scan), conditions));
    return gates.any(
        [](Expr* gate) { return columns_in(gate).empty() && subqueries_in(gate).empty() && !seems_to_hold(gate); });
}

} // namespace braid
