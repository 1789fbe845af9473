// Answers an aggregate from summaries: from one alone, or for some of its rows from one and for the rest otherwise.
//   summary: SELECT store_id, sum(amount) FROM sales WHERE sold_on < '2026-01-01' GROUP BY 1
//   before:  SELECT sum(amount) FROM sales
//   after:   SELECT sum(sum) FROM (SELECT sum(sum) FROM summary
//                                  UNION ALL SELECT sum(amount) FROM sales WHERE sold_on >= '2026-01-01')
// Requires: the summary joins the query's tables in the same way, has each column that the query groups or filters by
// among its keys, and has aggregates from which the query's can be computed. It must be young enough for the rows that
// it gives, and nothing may be volatile. Each row of the input is in exactly one part, also if its sold_on is null.
// The summary above cannot give max(amount), nor the sum for one item: those were lost when it was grouped.
//
// A *question* is an aggregate with the *block* of joins below it. A *match* pairs the block's tables with those of a
// summary, and a *roll-up* computes the aggregate from the summary's columns. A summary's *anchor* is the table that a
// query must read to use it, and its *pieces* are the sets of its rows that were loaded at one time.
//
// Each summary in turn makes an offer. One that answers for all rows is taken. Otherwise the aggregate is split into a
// stored part and a live part, and each is asked as a question of its own.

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
    Region stored_part; // if `answer` is null: the input's rows that it holds...
    Region live_part;   // ...and all the others

    bool is_whole() const { return candidate != nullptr && answer != nullptr; }
    bool is_partial() const { return candidate != nullptr && answer == nullptr; }
};

Rel* answer(const Rel* aggregate, const Vec<const Entry*>& spent, const Entry* only);

// A column on the nullable side of a left join can be null whatever its table declares.
bool tests_column_that_is_never_null(const Region& block, const Expr* condition) {
    const NullTest* test = AS(NullTest, condition);
    const Col column = test != nullptr && test->nulltesttype == IS_NOT_NULL ? as_column(test->arg) : 0;
    const int index = column != 0 ? block.member_with(column) : -1;
    if (index < 0 || block.members[index].kind != JoinKind::inner)
        return false;
    return is_never_null(with_partitions(block.members[index].rel), column);
}

// The summary's own conditions that may leave out a row that the query wants.
Vec<Expr*> conditions_not_implied(const Match& match) {
    return match.held.where([&](Expr* condition) {
        return !follows_from(match.block.conditions, condition) &&
               !tests_column_that_is_never_null(match.block, condition);
    });
}

// Splits the input by the conditions `rows`. Their complement also takes the rows for which they are null.
Offer offer_of_rows(const Match& match, const Candidate& candidate, const Vec<Expr*>& rows) {
    // They are new to the query, so they must not fail on any row, and must be cheap: each filters one table.
    const bool are_filters = rows.all([&](const Expr* term) {
        return subqueries_in(term).empty() && !may_fail(term) && match.block.members.any([&](const Member& member) {
            return columns_in(term).within(outputs(member.rel));
        });
    });
    if (!are_filters)
        return {};
    if (excludes(match.block.conditions, all_of(rows))) // the query wants none of the summary's rows
        return {};
    Offer offer{.candidate = &candidate, .stored_part = match.block, .live_part = match.block};
    offer.stored_part.conditions.append(rows);
    offer.live_part.conditions.append(conjuncts(complement(all_of(rows))));
    return offer;
}

// For a summary that has the columns. What remains to be seen is whether it has the rows, and how old they are.
Offer offer_for(const Match& match, const RollUp& rolled, const Candidate& candidate) {
    const Entry& entry = *candidate.entry;
    const Vec<Piece> pieces = pieces_over(candidate, match.columns);
    const TimestampTz loaded_at = oldest_load(pieces, rolled.wanted);
    const bool is_all_fresh = is_fresh(entry, loaded_at);
    Vec<Expr*> rows = conditions_not_implied(match);
    if (rows.empty() && is_all_fresh)
        return {&candidate, rolled.rel, loaded_at};
    const bool is_too_old = !is_all_fresh && loaded_at != invalidated;
    note_refusal(entry,
                 rows.empty() || is_too_old ? why_not_fresh(loaded_at) : "it leaves out rows that the query wants");
    if (!is_all_fresh) {
        Expr* fresh_rows = rows_where(pieces, [&](const Piece& piece) { return is_fresh(entry, piece.loaded_at); });
        rows.append(conjuncts(substitute(fresh_rows, match.keys)));
    }
    return rows.empty() ? Offer() : offer_of_rows(match, candidate, rows);
}

// Tries each way to pair the query's tables with the summary's. A table of which the summary lacks a column may still
// be joined to it, if it has the key: one of sales JOIN store by store_id gives sums by store.city. So each round that
// finds such a table is followed by one in which that table is joined again.
Offer offer_by_match(const Question& question, const Candidate& candidate) {
    NumberSet joined_again;
    Offer partial;
    while (true) {
        int lacking = -1; // the first such table of this round
        for (const Match& match : matches_of(question, candidate, joined_again)) {
            const RollUp rolled = roll_up(question, match, candidate);
            if (rolled.rel == nullptr) {
                note_refusal(*candidate.entry, rolled.reason);
                const int member = match.block.member_with(rolled.missing);
                if (lacking < 0 && member >= 0 && match.covered.size() > 1 && !joined_again.has(member))
                    lacking = member;
                continue;
            }
            Offer offer = offer_for(match, rolled, candidate);
            if (offer.is_whole())
                return offer;
            if (partial.candidate == nullptr)
                partial = offer;
        }
        if (lacking < 0)
            return partial;
        joined_again.add(lacking);
    }
}

// The branches of a union, each with the filters and projections that stood above it; or else the node alone.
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

// For a summary of one branch of a union. Only an inner member can be split: dim LEFT JOIN each branch would repeat the
// rows of dim that have no match.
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
    if (offer.candidate == nullptr)
        offer = offer_by_branch(question, *candidate);
    if (offer.candidate == nullptr)
        note_refusal(entry, "it joins its tables differently");
    return offer;
}

// The aggregate as the merge of two partial ones.
Rel* combine(const Question& question, const Offer& offer, const Vec<const Entry*>& spent) {
    Split split(false);
    split.row_count(); // so that no part is an aggregate without functions
    Vec<Def> distinct_values;
    Vec<Def> results;
    for (const Def& def : question.calls) {
        const Aggref* call = AS(Aggref, def.value);
        if (call == nullptr) { // GROUPING
            split.merges.push(def);
        } else if (Split::can_merge(call)) {
            results.push({def.column, labeled_as(def.column, split.merged(call))});
        } else if (Split::ignores_duplicates(call) && list_length(call->args) == 1 && call->aggfilter == nullptr) {
            // count(DISTINCT x) cannot be added up, as both parts may have the same x. So they group by x too.
            Aggref* over_key = deep_copy(call);
            Expr*& argument = nth<TargetEntry>(over_key->args, 0)->expr;
            argument = var(define(distinct_values, argument));
            split.merges.push({def.column, expr_of(over_key)});
        } else { // a median cannot be had from the medians of two parts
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
    current_choice().adds_live_rows |= also_stored == nullptr;
    Rel* merged = edit(question.aggregate);
    merged->inputs = {new_rel(Op::union_all, {stored, also_stored != nullptr ? also_stored : live})};
    merged->defs = split.merges;
    return project(merged, results);
}

// Entries come smallest first. Of two on the hub, the smaller is taken unseen, unless the other spares more joins.
bool may_rival(const Entry& entry, const Candidate& found) {
    const bool are_on_hub = !catalog::is_braid_table(entry.relid) && !catalog::is_braid_table(found.entry->relid);
    return !are_on_hub || entry.latest->tables.size() > found.state->tables.size();
}

struct Offers {
    Offer whole; // the first; later ones are noted as rivals, for which the query may be planned again
    Vec<Offer> partial;
};

Offers offers_of(const Question& question, const Vec<const Entry*>& entries) {
    Vec<Oid>& rivals = current_choice().rivals;
    Offers offers{};
    const int count = Min(entries.size(), threshold::most_summaries_tried);
    for (int index = 0; index < count; ++index) {
        CHECK_FOR_INTERRUPTS();
        const Entry& entry = *entries[index];
        if (offers.whole.is_whole() && !may_rival(entry, *offers.whole.candidate))
            continue;
        const Offer offer = offer_of(question, entry);
        if (offer.is_partial())
            offers.partial.push(offer);
        else if (offer.is_whole() && offers.whole.is_whole())
            rivals.push_unique(entry.relid);
        else if (offer.is_whole())
            offers.whole = offer;
        if (offers.whole.is_whole() && rivals.size() >= threshold::most_rival_trials)
            break;
    }
    return offers;
}

// Null if no summary serves. Those in `spent` have answered for other rows of the same query. If `only` is given, no
// other is tried.
Rel* answer(const Rel* aggregate, const Vec<const Entry*>& spent, const Entry* only) {
    check_stack_depth();
    Region block = block_below(aggregate->input());
    const auto is_unspent = [&](const Entry* entry) { return !spent.contains(entry); };
    const Vec<const Entry*> entries =
        only != nullptr ? Vec<const Entry*>{only} : shortlist(Question::about(aggregate, block)).where(is_unspent);
    if (entries.empty())
        return nullptr;
    // A lateral member cannot be taken out of its place, and sum(amount * random()) needs a call for each row.
    if (has_lateral_member(block) || shape_of(aggregate).is_volatile)
        return nullptr;
    drop_unread_members(block, shape_of(aggregate).reads);
    const Question question = Question::about(aggregate, block);

    const Offers offers = offers_of(question, entries);
    if (offers.whole.is_whole()) {
        note_use(*offers.whole.candidate, offers.whole.loaded_at);
        return offers.whole.answer;
    }
    // One summary may hold only some rows of only one branch. Each such split counts as a part, so that they end.
    const Vec<const Entry*> deeper = only != nullptr ? spent + Vec<const Entry*>{nullptr} : spent; // null only counts
    if (deeper.size() > threshold::most_summary_parts)
        return nullptr;
    for (const Offer& offer : offers.partial)
        if (Rel* combined = combine(question, offer, deeper))
            return combined;
    return nullptr;
}

// A summary is of tables, so a barrier view in between is opened where that leaks nothing, and put back above the
// answer.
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
    if (!may_use_summaries || !current_choice().allows_summaries)
        return nullptr;
    Rel* result = with_summaries(query.rel);
    return result != query.rel ? result : nullptr;
}

} // namespace

const Rule<Subtree> use_summaries{RuleName("use_summaries"), rewrite, Credit::where_marked};

} // namespace braid::stored
