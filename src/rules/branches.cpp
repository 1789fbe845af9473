#include "rules/branches.h"

#include <span>

#include "cost/constants.h"
#include "query/bounds.h"
#include "query/expr.h"
#include "query/facts.h"
#include "query/may_fail.h"
#include "query/workspace.h"
#include "rules/subqueries/subqueries.h"
#include "writer/writer.h"

namespace braid {

namespace {

// What one statement cannot hold may go in several, each with a run of neighbouring branches.
Vec<Rel*> as_statements(const Vec<Rel*>& branches, Cols columns) {
    if (Rel* together = union_all(branches, columns); branches.size() == 1 || is_remote(together))
        return {together};
    if (branches.size() <= threshold::branches_per_statement)
        return branches;
    Vec<Rel*> statements;
    for (int first = 0; first < branches.size(); first += threshold::branches_per_statement) {
        Vec<Rel*> run;
        run.append(std::span(&branches[first], Min(threshold::branches_per_statement, branches.size() - first)));
        statements.append(as_statements(run, columns));
    }
    return statements;
}

Expr* with_sent_subqueries(Expr* condition, Rel* input) {
    Rel* filtered = new_rel(Op::filter, {input});
    filtered->conditions = {condition};
    return after_rule(send_subqueries, {filtered})->conditions[0];
}

} // namespace

Vec<Rel*> branches_of(Rel* rel) {
    return rel->op == Op::union_all && !is_remote(rel) ? rel->inputs : Vec<Rel*>{rel};
}

Rel* union_by_site(const Vec<Rel*>& branches, Cols columns) {
    Rel* flat = union_all(branches, columns);
    if (flat->op != Op::union_all || is_remote(flat))
        return flat;
    Vec<NumberSet> sites;
    Vec<Vec<Rel*>> groups;
    for (Rel* branch : flat->inputs) {
        int index = 0;
        while (index < groups.size() && !(is_remote(branch) && sites[index] == sites_of(branch)))
            ++index;
        if (index == groups.size()) {
            sites.push(is_remote(branch) ? sites_of(branch) : NumberSet());
            groups.push({});
        }
        groups[index].push(branch);
    }
    Vec<Rel*> inputs;
    for (const Vec<Rel*>& group : groups)
        inputs.append(as_statements(group, columns));
    return with_inputs(flat, inputs);
}

bool has_remote_branch(Rel* rel) {
    return branches_of(rel).any(is_remote);
}

bool ships_with(const Expr* expr, Rel* rel) {
    return branches_of(rel).all([&](const Rel* branch) {
        return !is_remote(branch) ||
               sites_of(branch).list().any([&](Site site) { return refusal_of(expr, site) == nullptr; });
    });
}

Rel* in_each_branch(const Rel* rel, Rel* input) {
    Vec<Rel*> branches;
    for (Rel* branch : branches_of(input)) {
        branches.push(with_inputs(edit(rel), {branch}));
        if (is_remote(branch) && !is_remote(branches.back()))
            return nullptr;
    }
    return branches.size() == 1 ? branches[0] : with_inputs(input, branches);
}

Rel* in_split_branches(RuleName rule, const Rel* rel, Cols keys) {
    const Vec<Rel*> branches = branches_of(rel->input());
    if (branches.size() < 2 || !has_remote_branch(rel->input()) || !is_split_by(branches, keys))
        return nullptr;
    Rel* separate = in_each_branch(rel, rel->input());
    return separate != nullptr ? made_by(rule, separate) : nullptr;
}

Rel* filter_at_sources(Rel* input, const Vec<Expr*>& conditions) {
    if (conditions.empty() || conditions.any(is_volatile) || !has_remote_branch(input))
        return filter(input, conditions);
    Vec<Expr*> sent;
    Vec<Expr*> kept;
    RuleSet rules = 0;
    const Vec<Expr*> unsendable = conditions.where([&](Expr* condition) { return !ships_with(condition, input); });
    for (Expr* condition : conditions) {
        Expr* sendable = unsendable.contains(condition) ? with_sent_subqueries(condition, input) : condition;
        if (!ships_with(sendable, input) || must_wait_for(condition, unsendable, conditions)) {
            kept.push(condition);
            continue;
        }
        sent.push(sendable);
        rules |= sendable != condition ? send_subqueries.name.bit() : 0;
    }
    Rel* step = new_rel(Op::filter, {input});
    step->conditions = sent;
    step->rules = rules;
    Rel* pushed = sent.empty() ? nullptr : in_each_branch(step, input);
    return pushed != nullptr ? filter(pushed, kept) : filter(input, conditions);
}

Rel* project_at_sources(Rel* input, const Vec<Def>& defs) {
    if (!has_remote_branch(input))
        return project(input, defs);
    const auto ships = [&](const Def& def) {
        return !is_volatile(def.value) && !has_correlated_subquery(def.value) && ships_with(def.value, input);
    };
    const Vec<Def> sent = defs.where(ships);
    Rel* pushed = sent.empty() ? nullptr : in_each_branch(project(input, sent), input);
    return pushed != nullptr ? project(pushed, defs.where([&](const Def& def) { return !ships(def); }))
                             : project(input, defs);
}

} // namespace braid
