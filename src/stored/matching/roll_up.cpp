#include "stored/matching/roll_up.h"

#include "catalog/columns.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/split.h"
#include "stored/matching/over_keys.h"

extern "C" {
#include <access/transam.h>
#include <utils/fmgroids.h>
}

namespace braid::stored {
namespace {

Expr* first_argument(const Aggref* call) {
    return call->args == NIL ? nullptr : nth<TargetEntry>(call->args, 0)->expr;
}

// sum(CASE WHEN c THEN x END) is sum(x) FILTER (WHERE c), for the aggregates that merge: all of them skip nulls.
Aggref* with_case_as_filter(const Aggref* call) {
    Aggref* copy = deep_copy(call);
    const CaseExpr* choice = AS(CaseExpr, first_argument(copy));
    const Const* otherwise = choice != nullptr ? AS(Const, choice->defresult) : nullptr;
    if (otherwise == nullptr || !otherwise->constisnull || choice->arg != nullptr || list_length(choice->args) != 1)
        return copy;
    const auto* when = nth<CaseWhen>(choice->args, 0);
    nth<TargetEntry>(copy->args, 0)->expr = when->result;
    copy->aggfilter = copy->aggfilter != nullptr ? choose(copy->aggfilter, when->expr) : when->expr;
    return copy;
}

class Roller {
public:
    Roller(const Question& question, const Match& match, const Candidate& candidate)
        : question_(question), match_(match), candidate_(candidate), over_keys_(match) {
        for (const Def& call : match.calls)
            stored_.push({call.column, over_keys_.canonical(call.value)});
    }

    RollUp run() {
        if (!rewrite_block() || !rewrite_keys())
            return {.reason = over_keys_.missing == 0
                                  ? "the query calls a volatile function"
                                  : concat("it is not grouped by ", type_of(over_keys_.missing).name),
                    .missing = over_keys_.missing};
        for (const Def& def : question_.calls) {
            const Aggref* call = AS(Aggref, def.value);
            if (call == nullptr) { // GROUPING
                merges_.push(def);
                continue;
            }
            Expr* result = derive(castNode(Aggref, over_keys_.canonical(def.value)));
            if (result == nullptr)
                return {.reason = concat("it does not hold what ", get_func_name(call->aggfnoid),
                                         call->aggdistinct != NIL ? "(DISTINCT)" : "()", " needs"),
                        .missing = over_keys_.missing};
            results_.push({def.column, labeled_as(def.column, result)});
        }
        return {.rel = assemble(), .wanted = wanted_};
    }

private:
    bool rewrite_block() {
        Vec<int> attributes;
        for (const catalog::Column& column : catalog::columns_of(candidate_.entry->relid))
            attributes.push(column.number);
        region_.members.push({read_stored(candidate_, match_.columns, attributes, match_.role)});
        for (int index = 0; index < match_.block.members.size(); ++index) {
            if (match_.covered.has(index))
                continue;
            Member member = match_.block.members[index];
            for (Expr*& term : member.on) {
                term = over_keys_.rewrite(term);
                if (term == nullptr)
                    return false;
            }
            region_.members.push(member);
        }
        for (Expr* condition : match_.block.conditions) {
            const bool is_applied = follows_from(match_.held, condition);
            Expr* over_keys = over_keys_.rewrite(condition);
            if (over_keys == nullptr && !is_applied)
                return false;
            if (over_keys != nullptr)
                wanted_.push(over_keys);
            if (!is_applied)
                region_.conditions.push(over_keys);
        }
        return true;
    }

    bool rewrite_keys() {
        for (int index = 0; index < question_.keys.size(); ++index) {
            const Def& key = question_.keys[index];
            const bool is_plain = question_.aggregate->keys[index].equality == default_key(key.column).equality;
            Expr* value = over_keys_.rewrite(key.value, is_plain);
            if (value == nullptr)
                return false;
            grouped_.add(as_column(value));
            if (as_column(value) != key.column)
                region_.defs.push({key.column, labeled_as(key.column, value)});
        }
        return true;
    }

    bool is_counted_in_every_row(const Aggref* call) const {
        const Expr* value = call->aggfnoid == F_COUNT_ANY && call->aggfilter == nullptr && call->aggdistinct == NIL
                                ? first_argument(call)
                                : nullptr;
        const int member = value != nullptr ? match_.block.member_with(as_column(value)) : -1;
        if (const Const* constant = AS(Const, value))
            return !constant->constisnull;
        return member >= 0 && match_.block.members[member].kind == JoinKind::inner &&
               is_never_null(with_partitions(match_.block.members[member].rel), as_column(value));
    }

    // The summary's column for the aggregate, or 0.
    Col stored_column(Expr* call) const {
        const Expr* folded = fold(call);
        for (const Def& stored : stored_)
            if (equal(stored.value, folded))
                return stored.column;
        return is_counted_in_every_row(castNode(Aggref, call)) ? stored_column(aggregate_call("count", nullptr)) : 0;
    }

    // The result, if the summary holds all of the split's partial results. Only rows that meet `condition` count.
    Expr* adopt(const Split& split, Expr* result, Expr* condition = nullptr) {
        const Vec<Def> partials = split.partials.map([&](const Def& partial) {
            const Col column = stored_column(partial.value);
            return Def{partial.column, column != 0 ? var(column) : nullptr};
        });
        if (result == nullptr || partials.any([](const Def& partial) { return partial.value == nullptr; }))
            return nullptr;
        Vec<Def> totals;
        for (const Def& merge : split.merges) {
            Aggref* call = shallow_copy(castNode(Aggref, substitute(merge.value, partials)));
            call->aggfilter = condition != nullptr ? condition : call->aggfilter;
            totals.push({merge.column, var(define(merges_, expr_of(call), type_of(merge.column).name))});
        }
        return substitute(result, totals);
    }

    Expr* from_partials(const Aggref* call) {
        if (!Split::can_merge(call))
            return nullptr;
        Split whole(false);
        if (Expr* result = adopt(whole, whole.merged(call)))
            return result;
        Aggref* unfiltered = with_case_as_filter(call);
        Expr* condition = std::exchange(unfiltered->aggfilter, nullptr);
        condition = condition != nullptr ? over_keys_.rewrite(condition) : nullptr;
        Split part(false);
        return condition != nullptr ? adopt(part, part.merged(unfiltered), condition) : nullptr;
    }

    // Each of the summary's rows stands for as many as it counted.
    Expr* from_keys(const Aggref* call) {
        Aggref* copy = deep_copy(call);
        const bool only_compares = call->aggdistinct != NIL && call->aggfnoid == F_COUNT_ANY;
        for (TargetEntry* argument : each<TargetEntry>(copy->args)) {
            argument->expr = over_keys_.rewrite(argument->expr, only_compares);
            if (argument->expr == nullptr)
                return nullptr;
        }
        if (copy->aggfilter != nullptr) {
            copy->aggfilter = over_keys_.rewrite(copy->aggfilter);
            if (copy->aggfilter == nullptr)
                return nullptr;
        }
        Split split(false);
        return call->aggdirectargs == NIL ? adopt(split, split.weighted(copy)) : nullptr;
    }

    // An aggregate that cannot be merged, like a median, serves where each group is one row of the summary.
    Expr* as_stored(const Aggref* call) {
        const Col column = stored_column(expr_of(call));
        const Cols fixed = grouped_ | pinned_by(region_.conditions, Cols::of(match_.columns));
        if (column == 0 || region_.members.size() > 1 || !question_.aggregate->sets.empty() ||
            !columns_of(match_.keys).within(fixed))
            return nullptr;
        if (!question_.keys.empty() && can_group_by(Cols::only(column)) &&
            question_.aggregate->keys.all([](const Key& key) { return OidIsValid(key.ordering); })) {
            carried_.add(column);
            return var(column);
        }
        // Without a row, a count is 0 and a sum or an average null.
        const Text name = call->aggfnoid < FirstNormalObjectId ? get_func_name(call->aggfnoid) : "";
        const bool is_count = same_text(name, "count");
        Expr* only =
            is_count || same_text(name, "sum") || same_text(name, "avg") || strstr(name, "percentile") != nullptr
                ? aggregate_call("max", var(column))
                : nullptr;
        if (only == nullptr)
            return nullptr;
        Expr* value = var(define(merges_, only, name));
        return is_count ? coalesce(value, bigint(0)) : value;
    }

    Expr* derive(const Aggref* call) {
        over_keys_.missing = 0;
        if (is_volatile(expr_of(call)))
            return nullptr;
        Expr* result = from_partials(call);
        result = result != nullptr ? result : from_keys(call);
        return result != nullptr ? result : as_stored(call);
    }

    Rel* assemble() {
        // A summary without keys has a row even for no input, which must not reach a join or make a group.
        if (match_.keys.empty())
            region_.conditions.push(operate(var(stored_column(aggregate_call("count", nullptr))), ">", integer(0)));
        Rel* merged = edit(question_.aggregate);
        merged->inputs = {region_.assemble()};
        merged->keys.append(default_keys(carried_));
        merged->defs = merges_;
        return project(merged, results_);
    }

    const Question& question_;
    const Match& match_;
    const Candidate& candidate_;
    OverKeys over_keys_;
    Vec<Def> stored_;
    Region region_;
    Vec<Expr*> wanted_;
    Cols grouped_;
    Cols carried_;
    Vec<Def> merges_;
    Vec<Def> results_;
};

} // namespace

RollUp roll_up(const Question& question, const Match& match, const Candidate& candidate) {
    const bool counts_rows =
        match.calls.any([](const Def& call) { return equal(call.value, aggregate_call("count", nullptr)); });
    return counts_rows ? Roller(question, match, candidate).run() : RollUp{.reason = "it does not count its rows"};
}

} // namespace braid::stored
