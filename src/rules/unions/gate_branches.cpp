// Prunes at execution, when a condition's value is a parameter, the clock, or the keys of another table.
//   before: sales_lake (sold_on < '2026-01-01') WHERE sold_on >= current_date
//   after:  the hub tests '2026-01-01' > current_date, and only then contacts the lake
// Requires: the statement yields no row when the branch has none. A count over it yields one, so it stays, unless it
// is a partial count, which nobody misses.

#include "query/bounds.h"
#include "query/build.h"
#include "query/gates.h"
#include "query/subquery.h"
#include "rules/joins/joins.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

extern "C" {
#include <optimizer/optimizer.h>
}

namespace braid {
namespace {

Expr* gate_by_bounds(const Rel* scan, Vec<Expr*> bounds, const Vec<Expr*>& conditions) {
    // What is fixed has been compared with the bounds already, while planning.
    const auto is_open = [&](Expr* term) { return !is_fixed(term) || !columns_in(term).within(outputs(scan)); };
    if (!is_enabled(Rule::gate_branches) || !(conditions.any(is_open) || bounds.any(is_open)))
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
        gate = gate_by_bounds(scan, relied_bounds(scan, columns_in(conditions), Purpose::skips), conditions);
        return !is_always_true(gate);
    });
    return gate;
}

class Gates {
public:
    Gates(const Rel* fragment, Site site) : site_(site), outside_(shape_of(fragment).free) {}

    // Turns keys into conditions that a source can read, and adds each scan's gate to its filter.
    Rel* derive(Rel* original) {
        Rel* rel = map_inputs(original, [&](Rel* input) { return derive(input); });
        if (rel->op != Op::filter)
            return rel;
        Vec<Expr*> known;
        Vec<Expr*> conditions;
        for (Expr* condition : rel->conditions) {
            const Subquery* keys = keys_in(condition);
            known.push(keys != nullptr ? key_condition(condition, site_) : condition);
            if (keys == nullptr || !keys->only_gates)
                conditions.push(known.back());
        }
        if (rel->input()->op == Op::scan) {
            const Vec<Expr*> gates = conjuncts(gate_of_scan(rel->input(), known));
            conditions.append(gates.where([&](Expr* gate) { return ships_or_is_for_hub(gate); }));
            if (!gates.empty())
                note_fired(Rule::gate_branches);
        }
        return conditions == rel->conditions ? rel : filter(rel->input(), conditions);
    }

    // Takes out the conditions that the hub can test beforehand.
    Gated extract(Rel* rel) {
        check_stack_depth();
        if (rel->op == Op::union_all)
            return extract_from_union(rel);
        Vec<Expr*> gates;
        Vec<Rel*> inputs = rel->inputs;
        for (int index = 0; index < inputs.size(); ++index) {
            const Gated part = needs_rows_of(rel, index) ? extract(inputs[index]) : Gated{inputs[index]};
            inputs[index] = part.rel;
            if (part.gate != nullptr && !contains_equal(gates, part.gate))
                gates.push(part.gate);
        }
        Rel* result = with_inputs(rel, inputs);
        if (rel->op == Op::filter && rel->conditions.any([&](Expr* term) { return is_for_hub(term); })) {
            gates.append(rel->conditions.where([&](Expr* term) { return is_for_hub(term); }));
            result = filter(inputs[0], rel->conditions.where([&](Expr* term) { return !is_for_hub(term); }));
        }
        return {result, gates.empty() ? nullptr : all_of(gates)};
    }

private:
    bool is_for_hub(const Expr* condition) const {
        return columns_in(condition).within(outside_) &&
               subqueries_in(condition).list().all([&](int id) { return !is_answered_at(id, site_); });
    }

    // A gate is optional, so one that reads the source's own rows and cannot be written is left out.
    bool ships_or_is_for_hub(const Expr* gate) const {
        return columns_in(gate).within(outside_) || refusal_of(gate, site_) == nullptr;
    }

    static bool needs_rows_of(const Rel* rel, int index) {
        switch (rel->op) {
        case Op::join:
            return rel->kinds[index] == JoinKind::inner || rel->kinds[index] == JoinKind::semi;
        case Op::aggregate:
            return rel->is_partial || (!rel->keys.empty() && !rel->sets.any([](Cols set) { return set.empty(); }));
        case Op::full_join:
            return false;
        default:
            return index == 0;
        }
    }

    // The branches keep their conditions, which then reach the source as values.
    Gated extract_from_union(Rel* rel) {
        Vec<Expr*> gates;
        for (Rel* branch : rel->inputs) {
            gates.push(extract(branch).gate);
            if (gates.back() == nullptr)
                return {rel};
        }
        return {rel, any_of(gates)};
    }

    Site site_;
    Cols outside_;
};

} // namespace

Gated gate_branches(Rel* fragment, Site site) {
    Gates gates(fragment, site);
    return gates.extract(gates.derive(fragment));
}

bool may_be_skipped(const Rel* scan, const Vec<Expr*>& conditions) {
    const Vec<Expr*> gates = conditions.where([&](Expr* term) { return columns_in(term).empty(); }) +
                             Vec<Expr*>{gate_by_bounds(scan, declared_bounds(scan), conditions)};
    return gates.any([](Expr* gate) {
        return columns_in(gate).empty() && subqueries_in(gate).empty() &&
               !is_always_true(expr_of(estimate_expression_value(workspace->root, node_of(gate))));
    });
}

} // namespace braid
