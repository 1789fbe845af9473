#include "stored/matching/same_rows.h"

#include "query/expr.h"

extern "C" {
#include <catalog/pg_inherits.h>
}

namespace braid::stored {
namespace {

// Two liftings of one view make their nodes, columns and conditions in the same order.
class Comparer {
public:
    Comparer(const Candidate& candidate, Vec<Def>& mapping) : candidate_(candidate), mapping_(mapping) {}

    Rel* compare(const Rel* stored, Rel* queried) {
        check_stack_depth();
        if (stored->op != queried->op || stored->inputs.size() != queried->inputs.size())
            return nullptr;
        if (stored->op == Op::table)
            return compare_tables(stored, queried);
        Vec<Rel*> inputs;
        for (int index = 0; index < stored->inputs.size(); ++index) {
            inputs.push(compare(stored->inputs[index], queried->inputs[index]));
            if (inputs.back() == nullptr)
                return nullptr;
        }
        return is_same_operator(stored, queried) ? with_inputs(queried, inputs) : nullptr;
    }

private:
    Rel* compare_tables(const Rel* stored, Rel* queried) {
        const bool same_children =
            stored->table->with_children == queried->table->with_children || !has_subclass(stored->table->relid);
        if (stored->table->relid != queried->table->relid || !same_children ||
            !shows_same_rows(queried, stored->table->role, candidate_))
            return nullptr;
        Rel* wider = queried;
        for (int index = 0; index < stored->columns.size(); ++index) {
            if (column_at(wider, stored->origins[index]) == 0) {
                wider = edit(wider);
                wider->columns.push(new_column(type_of(stored->columns[index])));
                wider->origins.push(stored->origins[index]);
            }
            pair(stored->columns[index], column_at(wider, stored->origins[index]));
        }
        return wider;
    }

    bool pair(Col stored, Col queried) {
        if (const Expr* known = definition_of(mapping_, stored))
            return as_column(known) == queried;
        mapping_.push({stored, var(queried)});
        return equal(var(queried), expr_of(makeVar(queried, 1, type_of(stored).type, type_of(stored).typmod,
                                                   type_of(stored).collation, 0)));
    }

    template <typename Item, typename Test>
    static bool pairwise(const Vec<Item>& left, const Vec<Item>& right, Test test) {
        for (int index = 0; index < Min(left.size(), right.size()); ++index)
            if (!test(left[index], right[index]))
                return false;
        return left.size() == right.size();
    }

    bool is_same_operator(const Rel* stored, const Rel* queried) {
        const auto same_expr = [&](Expr* left, Expr* right) { return equal(substitute(left, mapping_), right); };
        const auto same_exprs = [&](const Vec<Expr*>& left, const Vec<Expr*>& right) {
            return pairwise(left, right, same_expr);
        };
        const auto same_column = [&](Col left, Col right) { return pair(left, right); };
        const auto same_def = [&](const Def& left, const Def& right) {
            return same_expr(left.value, right.value) && pair(left.column, right.column);
        };
        const auto same_key = [&](Key left, const Key& right) {
            if (!pair(left.column, right.column))
                return false;
            left.column = right.column;
            return left == right;
        };
        switch (stored->op) {
        case Op::values:
        case Op::view:
        case Op::filter:
        case Op::project:
        case Op::join:
        case Op::full_join:
        case Op::aggregate:
        case Op::union_all:
        case Op::set_operation:
        case Op::barrier:
        case Op::distinct_on:
        case Op::sort:
            break;
        case Op::window:
            if (stored->frame->frameOptions == queried->frame->frameOptions)
                break;
            [[fallthrough]];
        default:
            return false;
        }
        return stored->sets.empty() && queried->sets.empty() && stored->kinds == queried->kinds &&
               stored->row_count == queried->row_count && stored->operation == queried->operation &&
               stored->keeps_duplicates == queried->keeps_duplicates && stored->with_ties == queried->with_ties &&
               pairwise(stored->columns, queried->columns, same_column) &&
               pairwise(stored->keys, queried->keys, same_key) && pairwise(stored->order, queried->order, same_key) &&
               same_exprs(stored->conditions, queried->conditions) && same_exprs(stored->exprs, queried->exprs) &&
               pairwise(stored->ons, queried->ons, same_exprs) && pairwise(stored->defs, queried->defs, same_def);
    }

    const Candidate& candidate_;
    Vec<Def>& mapping_;
};

} // namespace

Rel* same_rows(const Rel* stored, Rel* queried, const Candidate& candidate, Vec<Def>& mapping) {
    if (stored->op != queried->op || !stands_alone(stored) || !stands_alone(queried))
        return nullptr;
    Vec<Def> extended = mapping;
    Rel* result = Comparer(candidate, extended).compare(stored, queried);
    if (result != nullptr)
        mapping = extended;
    return result;
}

} // namespace braid::stored
