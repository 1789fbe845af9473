#include "stored/checks/plan_check.h"

#include "executor/reader.h"
#include "planner/hook.h"
#include "stored/catalog/activity.h"
#include "stored/catalog/in_engine.h"
#include "stored/checks/engine_check.h"
#include "stored/checks/trust.h"
#include "stored/feature.h"
#include "stored/live/check.h"
#include "stored/matching/access.h"
#include "stored/matching/at_source.h"
#include "stored/matching/repeatable_reads.h"

extern "C" {
#include <executor/executor.h>
#include <nodes/extensible.h>
#include <storage/lmgr.h>
#include <utils/plancache.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

ExecutorStart_hook_type next_start = nullptr;

// The positions in the node's private list.
enum Part { uses_part, refusals_part, notes_part, query_part, options_part, obstructed_part, direct_part, time_part };

Node* number_node(int64 value) {
    return node_of(makeString(psprintf(INT64_FORMAT, value)));
}

int64 number_at(const List* list, int index) {
    return pg_strtoint64(strVal(list_nth(list, index)));
}

Vec<StoredUse> uses_in(const CustomScan* node) {
    return vec_of<List>(nth<List>(node->custom_private, uses_part)).map([](const List* use) {
        return StoredUse{static_cast<Oid>(number_at(use, 0)), number_at(use, 1), number_at(use, 2)};
    });
}

Vec<StoredRefusal> refusals_in(const CustomScan* node) {
    return vec_of<List>(nth<List>(node->custom_private, refusals_part)).map([](const List* refusal) {
        return StoredRefusal{static_cast<Oid>(number_at(refusal, 0)), strVal(lsecond(refusal)), nth<Expr>(refusal, 2)};
    });
}

Text age_of(TimestampTz loaded_at) {
    if (loaded_at == never_ages)
        return "frozen";
    const Interval age{.time = (GetCurrentTimestamp() - loaded_at) / USECS_PER_SEC * USECS_PER_SEC};
    return concat("age ", DatumGetCString(DirectFunctionCall1(interval_out, IntervalPGetDatum(&age))));
}

void explain_lines(Text label, const Vec<Text>& lines, ExplainState* output) {
    if (output->format != EXPLAIN_FORMAT_TEXT && !lines.empty())
        return ExplainPropertyList(label, list_from(lines), output);
    for (Text line : lines)
        ExplainPropertyText(label, line, output);
}

// COSTS OFF leaves out the age, which changes from run to run.
void explain(CustomScanState* state, List* /*ancestors*/, ExplainState* output) {
    const auto* node = castNode(CustomScan, state->ss.ps.plan);
    Vec<Text> summaries;
    Vec<Text> caches;
    Vec<Text> unused;
    Vec<Oid> shown;
    for (const StoredUse& use : uses_in(node)) {
        const Entry* entry = shown.contains(use.relid) ? nullptr : entry_for(use.relid);
        shown.push(use.relid);
        if (entry != nullptr)
            (entry->is_cache() ? caches : summaries)
                .push(output->costs ? concat(entry->name, " (", entry->is_live ? "live" : age_of(use.loaded_at), ")")
                                    : entry->name);
    }
    for (const StoredRefusal& refusal : refusals_in(node)) {
        const Entry* entry = shown.contains(refusal.relid) ? nullptr : entry_for(refusal.relid);
        shown.push(refusal.relid);
        if (entry != nullptr)
            unused.push(concat(entry->name, ": ", refusal.reason));
    }
    explain_lines("Summary", summaries, output);
    explain_lines("Cache", caches, output);
    explain_lines("Not Used", unused, output);
    if (const List* notes = nth<List>(node->custom_private, notes_part))
        executor::explain_notes(*unpack_notes(notes), output);
}

const CustomExecMethods exec_methods = {
    .CustomName = "Braid Stored Results",
    .BeginCustomScan = [](CustomScanState*, EState*, int) {},
    .ExecCustomScan = [](CustomScanState*) -> TupleTableSlot* { return nullptr; },
    .EndCustomScan = [](CustomScanState*) {},
    .ReScanCustomScan = [](CustomScanState*) {},
    .ExplainCustomScan = explain,
};

const CustomScanMethods node_methods = {"Braid Stored Results", [](CustomScan*) {
                                            CustomScanState* state = makeNode(CustomScanState);
                                            state->methods = &exec_methods;
                                            return node_of(state);
                                        }};

const CustomScan* choice_node(const PlannedStmt* plan) {
    const CustomScan* node = plan->subplans != NIL ? AS(CustomScan, llast(plan->subplans)) : nullptr;
    return node != nullptr && node->methods == &node_methods ? node : nullptr;
}

Text obstacle_to_use(const StoredUse& use, const QueryDesc* query, bool is_run) {
    const Entry* entry = entry_for(use.relid);
    const State* state = read_state(use.relid, query->snapshot);
    if (entry == nullptr || state == nullptr || state->version != use.version)
        return "it has changed since the statement was planned";
    if (!is_fresh(*entry, use.loaded_at))
        return too_old;
    if (const Text obstacle = obstacle_to(*entry, state))
        return obstacle;
    if (!may_be_trusted(current_meaning(*entry), query->plannedstmt))
        return "you do not own all its tables, and another role's view, policy or function may rely on them";
    return is_run && !is_in_engine(use.relid) && !is_readable(*state) ? obstacle_to(*entry, state) : nullptr;
}

StoredChoice refusals_of_uses(const QueryDesc* query, bool is_run) {
    StoredChoice refused;
    if (const CustomScan* node = choice_node(query->plannedstmt))
        for (const StoredUse& use : uses_in(node))
            if (const Text obstacle = obstacle_to_use(use, query, is_run))
                refused.refusals.push({use.relid, obstacle});
    return refused;
}

Vec<Oid> relations_in(const CustomScan* node, Part part) {
    return vec_of<String>(nth<List>(node->custom_private, part)).map([](const String* relid) {
        return atooid(relid->sval);
    });
}

// No invalidation tells that a server is back, or that a transaction which wrote has ended.
void replan_if_obstacle_is_gone(const CustomScan* node, Snapshot snapshot) {
    for (const Oid relid : relations_in(node, obstructed_part)) {
        const Entry* entry = entry_for(relid);
        if (entry != nullptr && ConditionalLockRelationOid(entry->relid, AccessShareLock)) {
            if (obstacle_to(*entry, read_state(entry->relid, snapshot)) == nullptr)
                ResetPlanCache();
            UnlockRelationOid(entry->relid, AccessShareLock);
        }
    }
}

void record_start(const CustomScan* node) {
    for (const StoredUse& use : uses_in(node)) {
        change_activity(use.relid, [](Activity& activity) { ++activity.hits; });
        pin_if_repeatable(use);
    }
    for (const Oid relid : relations_in(node, obstructed_part))
        pass_over_if_repeatable(relid);
    for (const StoredRefusal& refusal : refusals_in(node)) {
        if (same_text(refusal.reason, too_old)) // another session may raise the limit
            pass_over_if_repeatable(refusal.relid);
        if (refusal.missed_rows != nullptr)
            record_miss(refusal.relid, nodeToString(refusal.missed_rows));
    }
}

PlannedStmt* planned_again(const CustomScan* node, const QueryDesc* query, int flags, bool may_use_stored) {
    const int options = intVal(list_nth(node->custom_private, options_part)) |
                        ((flags & EXEC_FLAG_BACKWARD) != 0 ? CURSOR_OPT_SCROLL : 0);
    return planner::plan_rewritten(deep_copy(nth<Query>(node->custom_private, query_part)), query->sourceText, options,
                                   query->params, may_use_stored ? nullptr : alternatives);
}

// A second plan may find another copy, or rows that are still young. The third uses none, so it cannot be refused.
void check_choice(QueryDesc* query, int flags) {
    const bool is_run = (flags & EXEC_FLAG_EXPLAIN_ONLY) == 0;
    const CustomScan* first = choice_node(query->plannedstmt);
    replan_if_obstacle_is_gone(first, query->snapshot);
    for (const bool may_use_stored : {true, false}) {
        const StoredChoice refused = refusals_of_uses(query, is_run);
        if (refused.refusals.empty())
            break;
        query->plannedstmt = planned_again(first, query, flags, may_use_stored);
        if (!may_use_stored)
            attach_choice(query->plannedstmt, refused, NIL, nullptr, 0);
    }
}

void start_as_planned(QueryDesc* query, int flags) {
    (next_start != nullptr ? next_start : standard_ExecutorStart)(query, flags);
}

// The executor is left unstarted if the engine fails.
bool try_to_start_in_engine(const CustomScan* node, const Vec<Oid>& results, QueryDesc* query, int flags) {
    if (!may_start_in_vain(nth<Query>(node->custom_private, query_part))) {
        if (!has_tables_of(results, query->snapshot))
            return false;
        start_as_planned(query, flags);
        return true;
    }
    start_as_planned(query, flags);
    // If a fact was not confirmed, another plan has taken its place, and has been through here.
    if (choice_node(query->plannedstmt) != node || answers_for(results, query))
        return true;
    standard_ExecutorFinish(query);
    standard_ExecutorEnd(query);
    return false;
}

Vec<Oid> results_in_engine(const CustomScan* node) {
    return uses_in(node).map([](const StoredUse& use) { return use.relid; }).where(is_in_engine);
}

void start_with_choice(const CustomScan* node, QueryDesc* query, int flags) {
    const Vec<Oid> in_engine = results_in_engine(node);
    if (in_engine.empty()) {
        record_start(node);
        return start_as_planned(query, flags);
    }
    if (try_to_start_in_engine(node, in_engine, query, flags))
        return record_start(node);
    constexpr Text reason = "the engine did not answer";
    for (const Oid relid : in_engine) {
        refuse_if_pinned(relid, reason);
        pass_over_if_repeatable(relid);
    }
    query->plannedstmt = planned_again(node, query, flags, false);
    const auto refusal = [&](Oid relid) { return StoredRefusal{relid, reason}; };
    attach_choice(query->plannedstmt, {.refusals = in_engine.map(refusal)}, NIL, nullptr, 0);
    start_as_planned(query, flags);
}

void start_checked(QueryDesc* query, int flags);

// In microseconds.
int64 time_without_live_results(const CustomScan* node, const QueryDesc* query, int flags) {
    const CustomScan* other = nullptr;
    live::while_refusing(uses_in(node).map([](const StoredUse& use) {
        return StoredRefusal{use.relid, "it is behind"};
    }),
                         [&] { other = choice_node(planned_again(node, query, flags, true)); });
    return other != nullptr ? number_at(other->custom_private, time_part) : 0;
}

// Where it can, the engine works on the statement while the sources are asked whether that was right.
void start_with_live_results(const CustomScan* node, QueryDesc* query, int flags) {
    PlannedStmt* plan = query->plannedstmt;
    Query* statement = nth<Query>(node->custom_private, query_part);
    live::Check check(uses_in(node), relations_in(node, direct_part), statement, plan);
    const bool goes_ahead = may_start_in_vain(statement) && check.try_to_go_ahead();
    bool is_started = goes_ahead && try_to_start_in_engine(node, results_in_engine(node), query, flags);
    const auto step_back = [&] {
        if (std::exchange(is_started, false)) {
            standard_ExecutorFinish(query);
            standard_ExecutorEnd(query);
        }
        query->plannedstmt = plan;
        check.step_back();
    };
    if (is_started && check.relies_on_first_answer() && !has_answer_from_engine(query))
        step_back();
    if (!check.try_to_finish_by(check.end_of_grace()))
        check.try_to_finish_by(GetCurrentTimestamp() + time_without_live_results(node, query, flags));
    if (goes_ahead && (!is_started || check.has_gone_ahead_in_vain()))
        step_back();
    const Vec<StoredRefusal> refusals = check.conclude();
    if (refusals.empty())
        return is_started ? record_start(node) : start_with_choice(node, query, flags);
    if (is_started)
        step_back();
    live::while_refusing(refusals, [&] {
        query->plannedstmt = planned_again(node, query, flags, true);
        start_checked(query, flags);
    });
}

void start_checked(QueryDesc* query, int flags) {
    if (choice_node(query->plannedstmt) != nullptr)
        check_choice(query, flags);
    const CustomScan* node = choice_node(query->plannedstmt);
    if (node == nullptr || (flags & EXEC_FLAG_EXPLAIN_ONLY) != 0)
        start_as_planned(query, flags);
    else if (uses_in(node).any(live::is_live))
        start_with_live_results(node, query, flags);
    else
        start_with_choice(node, query, flags);
}

void start(QueryDesc* query, int flags) {
    start_checked(query, flags);
    // Or EXPLAIN ANALYZE would call it "never executed".
    if ((flags & EXEC_FLAG_EXPLAIN_ONLY) == 0 && query->instrument_options != 0 &&
        choice_node(query->plannedstmt) != nullptr)
        ExecProcNode(static_cast<PlanState*>(llast(query->estate->es_subplanstates)));
}

} // namespace

void attach_choice(PlannedStmt* plan, const StoredChoice& choice, List* notes, Query* query, int options) {
    plan->relationOids = lappend_oid(plan->relationOids, watched_state_table());
    if (choice.uses.empty() && choice.refusals.empty())
        return;
    List* uses = NIL;
    for (const StoredUse& use : choice.uses)
        uses = lappend(uses, list_of(number_node(use.relid), number_node(use.version), number_node(use.loaded_at)));
    List* refusals = NIL;
    for (const StoredRefusal& refusal : choice.refusals)
        refusals = lappend(
            refusals, list_of(number_node(refusal.relid), makeString(pstrdup(refusal.reason)), refusal.missed_rows));
    CustomScan* node = makeNode(CustomScan);
    node->methods = &node_methods;
    node->custom_private =
        list_of(uses, refusals, notes, uses != NIL ? query : nullptr, makeInteger(options),
                list_from(choice.obstructed.map(number_node)), list_from(choice.direct_tables.map(number_node)),
                number_node(static_cast<int64>(choice.time * 1000)));
    plan->subplans = lappend(plan->subplans, node);

    // An initial plan that sets no parameter is shown, and never run.
    SubPlan* mention = makeNode(SubPlan);
    mention->subLinkType = EXISTS_SUBLINK;
    mention->plan_id = list_length(plan->subplans);
    mention->plan_name = pstrdup("Stored Results");
    plan->planTree->initPlan = lappend(plan->planTree->initPlan, mention);
}

void install_plan_check() {
    RegisterCustomScanMethods(&node_methods);
    next_start = std::exchange(ExecutorStart_hook, start);
}

} // namespace braid::stored
