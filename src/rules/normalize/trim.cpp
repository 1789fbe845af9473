// Walks down the tree with the columns that are read above, and applies the rules that depend on them.

#include "query/subquery.h"
#include "rules/normalize/normalize.h"

namespace braid {
namespace {

class Trimmer {
public:
    Rel* trim(Rel* rel, Cols needed) {
        check_stack_depth();
        if (rel->op == Op::join)
            if (Rel* fewer = without_unneeded_members(rel, needed))
                return trim(fewer, needed);
        Rel* result = without_unneeded_columns(rel, needed);
        if (result->defs.empty() && (result->op == Op::project || result->op == Op::window))
            return trim(result->input(), needed);
        if (result->is_scalar_aggregate() && result->defs.empty() && !shape_of(result).is_volatile)
            return one_row();
        if (Rel* rows = run_rule(remove_distinct, {result, needed}))
            return trim(rows, needed);
        if (result->op == Op::shared)
            read_[result->id] |= Cols::of(result->origins);

        const auto trimmed = [&](Rel* input, Cols wanted) { return trim(input, wanted); };
        return with_inputs(result, changed_inputs(result, needed, trimmed));
    }

    Rel* run(Rel* root, Cols needed) {
        for (int id = 0; id < workspace->subqueries.size(); ++id)
            read_.push({});
        Rel* result = trim(root, needed);
        // Readers come before what they read.
        const Vec<int> ids = subqueries_below(result);
        for (int index = ids.size() - 1; index >= 0; --index) {
            Subquery* subquery = subquery_at(ids[index]);
            if (subquery->is_shared)
                subquery->columns = read_[ids[index]].list();
            replace_plan(subquery, trim(subquery->rel, Cols::of(subquery->columns)));
        }
        return result;
    }

private:
    static Rel* without_unneeded_members(const Rel* join, Cols needed) {
        const Region region{members_of(join), join->conditions};
        if (Rel* fewer = run_rule(remove_left_joins, {region, needed}))
            return fewer;
        return run_rule(remove_inner_joins, {region, needed});
    }

    static Rel* without_unneeded_columns(Rel* rel, Cols needed) {
        const bool lists_columns = rel->op == Op::view || rel->op == Op::shared;
        if (!lists_columns && (rel->defs.empty() || rel->op == Op::expand))
            return rel;
        Rel* copy = edit(rel);
        copy->defs = rel->defs.where([&](const Def& def) { return needed.has(def.column) || is_volatile(def.value); });
        for (int index = copy->columns.size() - 1; index >= 0; --index) {
            if (!needed.has(copy->columns[index])) {
                copy->columns.erase(index);
                copy->origins.erase(index);
            }
        }
        return copy;
    }

    Vec<Cols> read_; // of each shared result
};

} // namespace

Rel* trim(Rel* root, Cols needed) {
    return Trimmer().run(root, needed);
}

} // namespace braid
