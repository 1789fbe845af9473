// Answers an aggregate from summaries: from one alone, or for some of its rows from one and for the rest otherwise.
//   summary: SELECT store_id, sum(amount) FROM sales WHERE sold_on < '2026-01-01' GROUP BY 1
//   before:  SELECT sum(amount) FROM sales
//   after:   SELECT sum(sum) FROM (SELECT sum(sum) FROM summary
//                                  UNION ALL SELECT sum(amount) FROM sales WHERE sold_on >= '2026-01-01')
// Requires: each row of the input is in exactly one part, also if its sold_on is null.

#include "catalog/tables.h"
#include "cost/constants.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/settings.h"
#include "query/split.h"
#include "stored/matching/barrier.h"
#include "stored/matching/coverage.h"
#include "stored/matching/outline.h"
#include "stored/matching/roll_up.h"
#include "stored/rules/rules.h"

namespace braid::stored {
namespace {

// What one summary can do for a question.
struct Offer {
    const Candidate* candidate = nullptr; // null: nothing
    Rel* answer;                          // null if it is only for some rows
    TimestampTz loaded_at;
    Region stored_part;
    Region live_part;
};

Rel* answer(const Rel* aggregate, const Vec<const Entry*>& spent, const Entry* only);

Vec<Expr*> conditions_not_implied(const Match& match) {
    return match.held.where([&](Expr* condition) {
        const NullTest* test = AS(NullTest, condition);
        const Col column = test != nullptr && test->nulltesttype == IS_NOT_NULL ? as_column(test->arg) : 0;
        const int index = column != 0 ? match.block.member_with(column) : -1;
        return !follows_from(match.block.conditions, condition) &&
               !(index >= 0 && match.block.members[index].kind == JoinKind::inner &&
                 is_never_null(with_partitions(match.block.members[index].rel), column));
    });
}

Offer offer_of_rows(const Match& match, const Candidate& candidate, const Vec<Expr*>& rows) {
    const bool are_filters = rows.all([&](const Expr* term) {
        return subqueries_in(term).empty() && !may_fail(term) && match.block.members.any([&](const Member& member) {
            return columns_in(term).within(outputs(member.rel));
        });
    });
    if (!are_filters || excludes(match.block.conditions, all_of(rows)))
        return {};
    Offer offer{.candidate = &candidate, .stored_part = match.block, .live_part = match.block};
    offer.stored_part.conditions.append(rows);
    offer.live_part.conditions.append(conjuncts(complement(all_of(rows))));
    return offer;
}

Offer offer_for(const Match& match, const RollUp& rolled, const Candidate& candidate) {
    const Entry& entry = *candidate.entry;
    const Vec<Piece> pieces = pieces_over(candidate, match.columns);
    const TimestampTz loaded_at = oldest_load(pieces, rolled.wanted);
    Vec<Expr*> rows = conditions_not_implied(match);
    if (rows.empty() && is_fresh(entry, loaded_at))
        return {&candidate, rolled.rel, loaded_at};
    note_refusal(entry, rows.empty() ? why_not_fresh(loaded_at) : "it leaves out rows that the query wants");
    if (!is_fresh(entry, loaded_at))
        rows.append(conjuncts(substitute(
            rows_where(pieces, [&](const Piece& piece) { return is_fresh(entry, piece.loaded_at); }), match.keys)));
    return rows.empty() ? Offer() : offer_of_rows(match, candidate, rows);
}

// A table of which the summary lacks a column may still be joined to it, if it has the key.
Offer offer_by_match(const Question& question, const Candidate& candidate) {
    NumberSet joined_again;
    Offer partial;
    for (bool is_new = true; is_new;) {
        is_new = false;
        for (const Match& match : matches_of(question, candidate, joined_again)) {
            const RollUp rolled = roll_up(question, match, candidate);
            Offer offer = rolled.rel != nullptr ? offer_for(match, rolled, candidate) : Offer();
            if (offer.candidate != nullptr && offer.answer != nullptr)
                return offer;
            partial = partial.candidate == nullptr ? offer : partial;
            if (rolled.rel != nullptr)
                continue;
            note_refusal(*candidate.entry, rolled.reason);
            const int member = match.block.member_with(rolled.missing);
            if (member >= 0 && !is_new && match.covered.size() > 1 && !joined_again.has(member)) {
                joined_again.add(member);
                is_new = true;
            }
        }
    }
    return partial;
}

Vec<Rel*> branches_in(Rel* rel) {
    check_stack_depth();
    Vec<Rel*> branches;
    if (rel->op == Op::union_all || rel->op == Op::view)
        for (Rel* input : rel->inputs)
            branches.append(branches_in(input));
    else if ((rel->op == Op::project || rel->op == Op::filter) && can_flatten(rel))
        branches = branches_in(rel->input()).map([&](Rel* branch) { return with_inputs(rel, {branch}); });
    return branches.size() > 1 ? branches : Vec<Rel*>{rel};
}

// For a summary of one branch of a union.
Offer offer_by_branch(const Question& question, const Candidate& candidate) {
    const auto reads_anchor = [&](const Rel* branch) {
        return any_rel(branch, [&](const Rel* part) {
            return part->op == Op::table && part->table->relid == candidate.state->outline.anchor;
        });
    };
    for (int index = 0; index < question.block.members.size(); ++index) {
        const Member& member = question.block.members[index];
        Vec<Rel*> branches = member.kind == JoinKind::inner ? branches_in(member.rel) : Vec<Rel*>();
        const int found = branches.map(reads_anchor).index_of(true);
        if (branches.size() < 2 || found < 0)
            continue;
        Offer offer{.candidate = &candidate, .stored_part = question.block, .live_part = question.block};
        offer.stored_part.members[index].rel = branches[found];
        branches.erase(found);
        offer.live_part.members[index].rel = union_all(branches, outputs(member.rel));
        return offer;
    }
    return {};
}

Offer offer_of(const Question& question, const Entry& entry) {
    const Candidate* candidate = open_candidate(entry);
    if (candidate == nullptr)
        return {};
    Offer offer = offer_by_match(question, *candidate);
    offer = offer.candidate != nullptr ? offer : offer_by_branch(question, *candidate);
    if (offer.candidate == nullptr)
        note_refusal(entry, "it joins its tables differently");
    return offer;
}

// The aggregate as the merge of two partial ones.
Rel* combine(const Question& question, const Offer& offer, const Vec<const Entry*>& spent) {
    Split split(false);
    split.row_count();
    Vec<Def> distinct_values;
    Vec<Def> results;
    for (const Def& def : question.calls) {
        const Aggref* call = AS(Aggref, def.value);
        if (call == nullptr) { // GROUPING
            split.merges.push(def);
        } else if (Split::can_merge(call)) {
            results.push({def.column, labeled_as(def.column, split.merged(call))});
        } else if (Split::ignores_duplicates(call) && list_length(call->args) == 1 && call->aggfilter == nullptr) {
            Aggref* over_key = deep_copy(call);
            Expr*& argument = nth<TargetEntry>(over_key->args, 0)->expr;
            argument = var(define(distinct_values, argument));
            split.merges.push({def.column, expr_of(over_key)});
        } else {
            return nullptr;
        }
    }
    if (!can_group_by(columns_of(distinct_values) | columns_of(question.aggregate->keys)))
        return nullptr;
    const auto partial = [&](const Region& part) {
        return aggregate(project(part.assemble(), distinct_values),
                         question.aggregate->keys + default_keys(columns_of(distinct_values)), split.partials);
    };
    const Entry* entry = offer.candidate->entry;
    Rel* stored = answer(partial(offer.stored_part), spent, entry);
    if (stored == nullptr)
        return nullptr;
    Rel* live = partial(offer.live_part);
    Rel* also_stored = spent.size() < threshold::most_summary_parts
                           ? answer(live, spent + Vec<const Entry*>{entry}, nullptr)
                           : nullptr;
    workspace->stored->adds_live_rows |= also_stored == nullptr;
    Rel* merged = edit(question.aggregate);
    merged->inputs = {new_rel(Op::union_all, {stored, also_stored != nullptr ? also_stored : live})};
    merged->defs = split.merges;
    return project(merged, results);
}

// Null if no summary serves. Those in `spent` have answered for other rows of the same query.
Rel* answer(const Rel* aggregate, const Vec<const Entry*>& spent, const Entry* only) {
    check_stack_depth();
    Region block = block_below(aggregate->input());
    const Vec<const Entry*> entries = only != nullptr
                                          ? Vec<const Entry*>{only}
                                          : shortlist(Question::about(aggregate, block)).where([&](const Entry* entry) {
                                                return !spent.contains(entry);
                                            });
    if (entries.empty() || has_lateral_member(block) || shape_of(aggregate).is_volatile)
        return nullptr;
    drop_unread_members(block, shape_of(aggregate).reads);
    const Question question = Question::about(aggregate, block);

    StoredChoice& choice = *workspace->stored;
    Offer whole;
    Vec<Offer> partial;
    for (int index = 0; index < Min(entries.size(), threshold::most_summaries_tried); ++index) {
        CHECK_FOR_INTERRUPTS();
        // Of two on the hub, the smaller is taken unseen.
        const bool is_on_hub = !catalog::is_braid_table(entries[index]->relid);
        if (whole.candidate != nullptr && is_on_hub && !catalog::is_braid_table(whole.candidate->entry->relid) &&
            entries[index]->latest->tables.size() <= whole.candidate->state->tables.size())
            continue;
        const Offer offer = offer_of(question, *entries[index]);
        if (offer.candidate != nullptr && offer.answer == nullptr)
            partial.push(offer);
        else if (offer.candidate != nullptr && whole.candidate == nullptr)
            whole = offer;
        else if (offer.candidate != nullptr)
            choice.rivals.push_unique(entries[index]->relid);
        if (whole.candidate != nullptr && choice.rivals.size() >= threshold::most_rival_trials)
            break;
    }
    if (whole.candidate != nullptr) {
        note_use(*whole.candidate, whole.loaded_at);
        return whole.answer;
    }
    // One summary may hold only some rows of only one branch, but no part is divided without end.
    const Vec<const Entry*> deeper = only != nullptr ? spent + Vec<const Entry*>{nullptr} : spent;
    for (const Offer& offer : deeper.size() <= threshold::most_summary_parts ? partial : Vec<Offer>())
        if (Rel* combined = combine(question, offer, deeper))
            return combined;
    return nullptr;
}

Rel* with_summaries(Rel* rel) {
    if (rel->op != Op::aggregate)
        return map_inputs(rel, with_summaries);
    if (Rel* answered = answer(rel, {}, nullptr))
        return answered;
    const Rel* open = without_barrier(rel);
    Rel* answered = open != nullptr ? answer(open, {}, nullptr) : nullptr;
    return answered != nullptr ? new_rel(Op::barrier, {answered}) : map_inputs(rel, with_summaries);
}

Rel* rewrite(const Subtree& query) {
    if (!settings::use_summaries || !workspace->stored->allows_summaries)
        return nullptr;
    Rel* result = with_summaries(query.rel);
    return result != query.rel ? result : nullptr;
}

} // namespace

const Rule<Subtree> use_summaries{RuleName("use_summaries"), rewrite, Credit::where_marked};

} // namespace braid::stored
