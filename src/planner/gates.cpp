#include "planner/gates.h"

#include "query/build.h"
#include "rules/joins/key_filters.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid::planner {
namespace {

class Gates {
public:
    Gates(const Rel* fragment, Site site) : site_(site), outside_(shape_of(fragment).free) {}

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

    // Whether the node is empty if this input is. A count yields a row even so, which only a partial one may lose.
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

Gated with_gate(Rel* fragment, Site site) {
    Rel* with_gates = run_rule(gate_branches, {fragment, site});
    Rel* statement = with_key_conditions(with_gates != nullptr ? with_gates : fragment, site);
    return Gates(fragment, site).extract(statement);
}

Expr* own_gate(Rel* fragment, Site site) {
    return Gates(fragment, site).extract(fragment).gate;
}

} // namespace braid::planner
