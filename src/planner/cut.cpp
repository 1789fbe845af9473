#include "planner/cut.h"

#include <functional>

#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/time.h"
#include "planner/enum_labels.h"
#include "planner/fragment_set.h"
#include "planner/lower.h"
#include "planner/share_fragments.h"
#include "query/facts.h"
#include "query/may_fail.h"
#include "query/relay.h"
#include "query/subquery.h"
#include "query/unify.h"
#include "rules/branches.h"
#include "rules/joins/sent_rows.h"
#include "rules/unions/unions.h"
#include "writer/writer.h"

namespace braid::planner {
namespace {

// How a node will be run.
struct Position {
    int group = 0;
    bool is_sure_to_run = true;
    bool is_repeated = false;
    bool is_read_to_end = true;
    Vec<Expr*> above; // the conditions of a filter directly over it
};

Text operator_name(const Rel* rel) {
    switch (rel->op) {
    case Op::filter:
        return "filter";
    case Op::join:
    case Op::full_join:
        return "join";
    case Op::aggregate:
        return rel->defs.empty() ? "distinct" : "aggregate";
    case Op::window:
        return "window";
    case Op::sort:
        return rel->order.empty() ? "limit" : "sort";
    case Op::distinct_on:
        return "distinct";
    case Op::set_operation:
    case Op::recursion:
        return "set operation";
    case Op::project:
    case Op::expand:
        return "expression";
    default:
        return nullptr;
    }
}

// Null if the node merely works on what an earlier step on the hub yields.
Text reason_for_hub(const Rel* rel) {
    Vec<Rel*> parts;
    for (Rel* input : rel->inputs)
        parts.append(branches_of(input));
    const Vec<Rel*> remote = parts.where(is_remote);
    if (remote.empty() && !(rel->inputs.size() > 1 && shape_of(rel).has_scan))
        return nullptr;
    const bool merges_parts = rel->op == Op::aggregate && (rel->rules & aggregate_early.name.bit()) != 0;
    for (const Rel* part : merges_parts&& parts.size() > 1 ? Vec<Rel*>() : remote)
        if (const Text refusal = refusal_of(rel, sites_of(part).first()))
            return refusal;
    if (rel->op == Op::project)
        return nullptr;
    if (rel->inputs.size() == 1)
        return "it combines the rows of several branches";
    return remote.size() == parts.size() &&
                   remote.all([&](const Rel* part) { return sites_of(part).meets(sites_of(remote[0])); })
               ? "that is estimated to be quicker"
               : "its inputs are in different places";
}

bool may_run_queries(const Rel* rel) {
    bool found = rel->op == Op::local || rel->op == Op::function;
    each_expression(rel, [&](const Expr* expr) { found |= calls_users_function(expr); });
    return found;
}

// A relay needs a fallback, which cannot read outer columns. So only the parts below such a node can be fragments.
bool lacks_fallback(const Rel* rel) {
    return shape_of(rel).has_relay && !stands_alone(rel);
}

class Cutter {
public:
    // A fallback sends no rows, and so needs no fallback of its own.
    Cutter(Notes& notes, bool is_fallback, const Vec<const Detour*>& detours)
        : notes_(notes), is_fallback_(is_fallback), detours_(detours) {}

    Rel* run(Rel* root, const Vec<Col>& columns) {
        outputs_ = columns;
        Rel* result = cut_whole(root, Cols::of(columns), {});
        // The hub's planner would run a subquery once for each place that names it.
        for (const Copy& copy : copies_) {
            Subquery* subquery = subquery_at(copy.id);
            if (copy.uses > 1 && !subquery->is_shared && stands_alone(subquery->rel))
                replace_plan(subquery, share(subquery->rel, Cols::of(subquery->columns)));
        }
        return result;
    }

    // A statement that is all that the hub asks of its server needs no transaction there.
    void mark_lone_statements() {
        Vec<Oid> servers;
        for (const FragmentSet* set : sets_)
            for (const Fragment& fragment : set->fragments)
                servers.append(fragment.routes.map([](const Route& route) { return route.endpoint.server; }));
        for (FragmentSet* set : sets_)
            for (Fragment& fragment : set->fragments)
                for (Route& route : fragment.routes)
                    route.statement.is_alone =
                        !may_run_queries_ && set->is_sure_to_run && set->overflow < 0 &&
                        servers.where([&](Oid server) { return server == route.endpoint.server; }).size() == 1;
    }

    Text refusal() const { return refusal_; }

private:
    struct Copy {
        int original;
        int id;
        int uses;
    };

    // Rows may be sent only where a fallback can be planned, which a node that reads outer columns cannot.
    Rel* with_safe_sending(Rel* rel) const {
        if (is_fallback_ || (!stands_alone(rel) && (is_remote(rel) || rel->op == Op::union_all)))
            return without_sending(is_fallback_ ? without_relays(rel) : rel);
        return is_remote(rel) ? rel : map_inputs(rel, [&](Rel* input) { return with_safe_sending(input); });
    }

    Rel* cut_whole(Rel* root, Cols needed, const Position& position) {
        return cut(with_labels_for_enums(with_safe_sending(root), needed), needed, position);
    }

    int cut_subquery(int original, Position position) {
        for (Copy& copy : copies_) {
            if (are_same_subqueries(copy.original, original)) {
                ++copy.uses;
                return copy.id;
            }
        }
        Subquery subquery = *subquery_at(original);
        position.group = original;
        position.is_repeated = !stands_alone(subquery.rel);
        position.is_sure_to_run &= !position.is_repeated;
        position.is_read_to_end = false;
        position.above = {};
        subquery.rel = cut_whole(subquery.rel, Cols::of(subquery.columns), position);
        copies_.push({original, add_subquery(subquery), 1});
        return copies_.back().id;
    }

    Expr* cut_subqueries_in(Expr* expr, Position position) {
        if (subqueries_in(expr).empty())
            return expr;
        position.is_sure_to_run &=
            !any_node(expr, [](Node* node) { return IsA(node, CaseExpr) || IsA(node, CoalesceExpr); });
        return replace_nodes(expr, [&](Node* node) -> Expr* {
            if (!IsA(node, SubPlan))
                return nullptr;
            Expr* use = with_children(node, [&](Node* child) { return cut_subqueries_in(expr_of(child), position); });
            castNode(SubPlan, use)->plan_id = cut_subquery(castNode(SubPlan, use)->plan_id, position);
            return use;
        });
    }

    // Null unless an earlier node sends the same statements.
    Rel* reader_of_same(Rel* rel, const Position& position) {
        List* identity = list_of(pack(*rel->fragments), list_from(rel->exprs));
        for (const auto& [seen, earlier] : statements_)
            if (equal(seen, identity))
                return run_rule(share_fragments, {rel, earlier, position.is_sure_to_run});
        statements_.push({identity, rel});
        return nullptr;
    }

    // Rows that arrive as the statement yields them need no projection, which is a tenth of the hub's work on a scan.
    Vec<Col> in_output_order(Cols columns) const {
        return columns.size() == outputs_.size() && columns == Cols::of(outputs_) ? outputs_ : columns.list();
    }

    // `whole` yields the same rows as the branches, in the same order.
    Rel* fragments(Rel* whole, const Vec<Rel*>& branches, Cols needed, const Position& position,
                   const Vec<Key>& order = {}) {
        const Vec<Col> columns = in_output_order(needed | columns_of(order));
        FragmentSetBuilder builder(columns);
        FragmentSet* set = builder.set;
        for (Rel* branch : branches) {
            if (const Text refusal = builder.add(branch, position.above, notes_))
                refusal_ = refusal;
            else if (shape_of(branch).has_relay)
                set->fragments.back().prelude = prelude_for(branch);
        }
        for (const Key& key : order)
            set->order.push(
                {columns.index_of(key.column), key.ordering, type_of(key.column).collation, key.nulls_first});
        if (Expr* overflow = too_many_sent(whole))
            set->overflow = builder.add_value(overflow);
        Rel* rel = new_rel(Op::fragments);
        rel->fragments = set;
        rel->columns = columns;
        rel->exprs = builder.arguments.map([&](Expr* argument) { return cut_subqueries_in(argument, position); });
        each_rel_and_subquery(whole, [](const Rel* part) { workspace->fired |= part->rules; });
        if (Rel* reader = stands_alone(whole) && !branches.empty() ? reader_of_same(rel, position) : nullptr)
            return reader;

        set->fallback = set->overflow >= 0 || shape_of(whole).has_relay ? fallback_for(whole, columns) : NIL;
        may_run_queries_ |= shape_of(whole).has_relay;
        for (Fragment& fragment : set->fragments)
            for (Route& route : fragment.routes)
                route.statement.may_be_abandoned = !position.is_read_to_end;
        set->group = position.group;
        set->is_sure_to_run = position.is_sure_to_run && stands_alone(whole);
        set->is_repeated = position.is_repeated && stands_alone(whole);
        // The hub joins by nested loops what it takes for a few rows, and an estimate may be far too low.
        set->rows = seems_unique(whole, {}) ? 1 : Max(rows_of(whole), threshold::least_trusted_rows);
        set->distinct_values = columns.map([&](Col column) {
            return set->rows == 1 ? 1 : groups_in(whole, Cols::only(column)) * set->rows / rows_of(whole);
        });
        sets_.push(set);
        may_run_queries_ |= set->values.any(calls_users_function);
        return rel;
    }

    PreludePlan prelude_for(const Rel* branch) {
        PreludePlan prelude{};
        for (const Detour* detour : detours_)
            detour->describe_relays(branch, prelude);
        for (const Rel* result : relayed_results(branch)) {
            const Subquery rows = *subquery_at(result->id);
            prelude.inputs.push(side_plan_for(rows.rel, rows.columns, false));
        }
        return prelude;
    }

    List* fallback_for(Rel* whole, const Vec<Col>& columns) {
        const RuleSet fired = workspace->fired;
        List* plan = side_plan_for(whole, columns, true);
        workspace->fired = fired;
        return plan;
    }

    List* side_plan_for(Rel* whole, const Vec<Col>& columns, bool is_fallback) {
        Notes unused{};
        Vec<FragmentSet*> sets;
        Cutter cutter(unused, is_fallback, detours_);
        Rel* hub_share = cutter.run(whole, columns);
        if (cutter.refusal() != nullptr) {
            refusal_ = cutter.refusal();
            return NIL;
        }
        Query* query = lower(hub_share, columns, sets);
        return list_of(query, list_from(sets.map([](const FragmentSet* set) { return pack(*set); })));
    }

    Rel* cut_union(Rel* rel, Cols needed, const Position& position) {
        const auto joins_set = [&](const Rel* branch) {
            return is_remote(branch) && !(lacks_fallback(rel) && shape_of(branch).has_relay);
        };
        const Vec<Rel*> remote = rel->inputs.where(joins_set);
        Vec<Rel*> branches =
            rel->inputs.where(std::not_fn(joins_set)).map([&](Rel* branch) { return cut(branch, needed, position); });
        if (!remote.empty())
            branches.push(
                fragments(remote.size() == 1 ? remote[0] : with_inputs(rel, remote), remote, needed, position));
        return branches.size() == 1 ? branches[0] : with_inputs(rel, branches);
    }

    static Position position_of_input(const Rel* rel, int index, Position position) {
        position.above =
            rel->op == Op::filter
                ? rel->conditions.where([](Expr* term) { return !is_volatile(term) && !has_correlated_subquery(term); })
                : Vec<Expr*>();
        position.is_sure_to_run &=
            !rel->conditions.any([&](Expr* term) { return !columns_in(term).meets(outputs(rel)); });
        position.is_repeated |=
            (rel->op == Op::recursion && index > 0) || (rel->op == Op::join && !stands_alone(rel->inputs[index]));
        position.is_sure_to_run &= !position.is_repeated;
        const bool may_stop_early = (rel->has_limit() && rel->count() != nullptr) || rel->inputs.size() > 1;
        if (may_stop_early && !reads_all_first(rel))
            position.is_read_to_end = false;
        return position;
    }

    void note_kept(const Rel* rel) {
        const Text name = operator_name(rel);
        const Text reason = name != nullptr && !is_fallback_ ? reason_for_hub(rel) : nullptr;
        const Text note = reason != nullptr ? concat(name, ": ", reason) : nullptr;
        if (note != nullptr && !notes_.kept_on_hub.any([&](Text seen) { return same_text(seen, note); }))
            notes_.kept_on_hub.push(note);
    }

    Rel* cut(Rel* rel, Cols needed, const Position& position) {
        check_stack_depth();
        workspace->fired |= rel->rules;
        if (is_remote(rel) && !lacks_fallback(rel))
            return fragments(rel, {rel}, needed, position);
        if (rel->is_empty()) // still a node of Braid's, so that EXPLAIN can say what was pruned
            return fragments(rel, {}, needed, position);
        if (rel->op == Op::union_all)
            return cut_union(rel, needed, position);
        note_kept(rel);

        Rel* result = edit(rel->op == Op::sent ? without_sending(rel) : rel);
        if (Rel* limited = lacks_fallback(rel) ? nullptr : run_rule(merge_sorted_branches, {rel, needed})) {
            Rel* merge = limited->has_limit() ? limited->input() : limited;
            Position below = position_of_input(rel, 0, position);
            below.is_read_to_end &= !rel->has_limit();
            Rel* merged = fragments(merge, merge->input()->inputs, needed, below, merge->order);
            result = sort(merged, {}, rel->offset(), rel->count());
            if (result == merged)
                return merged;
        } else {
            for (int index = 0; index < rel->inputs.size(); ++index)
                result->inputs[index] = cut(rel->inputs[index], needed_of_input(rel, index, needed),
                                            position_of_input(rel, index, position));
        }
        if (result->op == Op::shared) {
            const Vec<Col> listed = subquery_at(result->id)->columns;
            result->id = cut_subquery(result->id, position);
            result->origins = result->origins.map(
                [&](Col origin) { return subquery_at(result->id)->columns[listed.index_of(origin)]; });
        }
        if (result->op == Op::project)
            result->defs =
                result->defs.where([&](const Def& def) { return needed.has(def.column) || is_volatile(def.value); });
        // Keys only spare a source work. On the hub, the join does the same.
        result->conditions = result->conditions.where([](Expr* condition) { return keys_in(condition) == nullptr; });
        may_run_queries_ |= may_run_queries(result);
        return map_expressions(result, [&](Expr* expr) { return cut_subqueries_in(expr, position); });
    }

    Notes& notes_;
    bool is_fallback_;
    Vec<const Detour*> detours_;
    Text refusal_ = nullptr;
    bool may_run_queries_ = false;
    Vec<Col> outputs_;
    Vec<Copy> copies_;
    Vec<FragmentSet*> sets_;
    Vec<std::pair<List*, Rel*>> statements_;
};

} // namespace

HubShare cut(const Subquery& plan, bool is_whole_statement, Notes& notes, const Vec<const Detour*>& detours) {
    Cutter cutter(notes, false, detours);
    Rel* result = cutter.run(plan.rel, plan.columns);
    if (is_whole_statement)
        cutter.mark_lone_statements();
    notes.rules = names_of(workspace->fired);
    notes.pruned = workspace->pruned;
    return {result, cutter.refusal()};
}

} // namespace braid::planner
