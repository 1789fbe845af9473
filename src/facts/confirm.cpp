#include "facts/confirm.h"

#include "executor/reader.h"
#include "executor/relied_facts.h"
#include "executor/start.h"
#include "facts/labels.h"
#include "facts/recorded_facts.h"
#include "facts/verdict.h"
#include "planner/hook.h"
#include "planner/relying.h"
#include "remote/rows/riders.h"
#include "remote/traits.h"
#include "sources/inquiry.h"

extern "C" {
#include <executor/executor.h>
}

namespace braid::schema {
namespace {

using catalog::Fact;
using catalog::FactKind;
using executor::Reader;
using executor::ReliedFact;

ExecutorStart_hook_type next_start = nullptr;

// What one endpoint is asked.
struct ServerCheck {
    remote::Endpoint endpoint;
    Vec<const ReliedFact*> facts;
    Inquiry inquiry;
    FactQuery query;
    remote::Rider* rider; // null if the engine has no such query
    bool is_needless;
};

struct Findings {
    Vec<const Fact*> unconfirmed;
    Vec<SourceLabels> enums;
};

ServerCheck question_for(remote::Endpoint endpoint, const Vec<ReliedFact>& all) {
    ServerCheck question{endpoint};
    for (const ReliedFact& relied : all)
        if (relied.endpoint == endpoint)
            question.facts.push(&relied);
    question.inquiry = inquiry_about(question.facts.map([](const ReliedFact* relied) { return &relied->fact; }));
    question.query = fact_query(endpoint, question.inquiry);
    if (question.query.sql != nullptr)
        question.rider = remote::add_rider(endpoint, question.query.sql, question.query.width);
    return question;
}

Vec<ServerCheck> questions_for(const Vec<ReliedFact>& facts) {
    Vec<remote::Endpoint> endpoints;
    for (const ReliedFact& relied : facts)
        endpoints.push_unique(relied.endpoint);
    return endpoints.map([&](remote::Endpoint endpoint) { return question_for(endpoint, facts); });
}

bool writes_or_locks(const PlannedStmt* plan) {
    return plan->commandType != CMD_SELECT || plan->hasModifyingCTE || plan->rowMarks != NIL;
}

bool is_yet_to_contact(Reader* reader, Oid server) {
    if (reader->is_started())
        return false;
    return reader->likely_reads().any([&](const remote::PlannedRead& read) { return read.endpoint.server == server; });
}

void send_if_left_behind(ServerCheck& question, const EState* state) {
    if (question.rider == nullptr || remote::has_left(question.rider))
        return;
    const Oid server = question.endpoint.server;
    if (Reader::all_of(state).any([&](Reader* reader) { return is_yet_to_contact(reader, server); })) {
        const bool writes = executor::confirms_first(state->es_plannedstmt) && writes_or_locks(state->es_plannedstmt);
        return remote::send_by_itself(question.rider, writes ? remote::Followers::writes : remote::Followers::reads);
    }
    question.is_needless = question.facts.all([](const ReliedFact* relied) { return relied->only_if_read; });
    if (question.is_needless)
        return;
    // A plan without the facts may get by with a replica or a stored result, sooner than an attempt to connect fails.
    if (!remote::link_to(server).is_down)
        remote::send_by_itself(question.rider, remote::Followers::none);
}

// The inquiry's tables as the source has them now. Empty if it cannot tell.
Vec<SourceTable> answer_to(const ServerCheck& question) {
    if (question.rider == nullptr)
        return with_primary_keys(question.endpoint, question.inquiry);
    Vec<pg::TextRow> rows;
    if (!remote::await_answer(question.rider, rows))
        return {};
    return present_tables(question.inquiry, question.query, rows);
}

void add_findings(const ServerCheck& question, Findings& findings) {
    const Vec<SourceTable> tables = answer_to(question);
    if (tables.empty()) {
        findings.unconfirmed.append(
            question.inquiry.facts.where([](const Fact* fact) { return fact->kind != FactKind::labels; }));
        return;
    }
    for (const ReliedFact* relied : question.facts) {
        const Fact& fact = relied->fact;
        const SourceTable& present = tables[question.inquiry.position_of(fact.relid)];
        if (fact.kind == FactKind::labels) {
            findings.enums.push({&fact, relied->label, present_labels(fact, question.inquiry, present)});
        } else if (!still_holds(fact, question.inquiry, present)) {
            report_loss(fact);
            findings.unconfirmed.push(&fact);
        }
    }
}

Findings findings_from(const Vec<ServerCheck>& questions) {
    Findings findings;
    for (const ServerCheck& question : questions)
        if (!question.is_needless)
            add_findings(question, findings);
    return findings;
}

void start_as_planned(QueryDesc* query, int flags) {
    (next_start != nullptr ? next_start : standard_ExecutorStart)(query, flags);
}

int with_scrolling(int options, int flags) {
    return (flags & EXEC_FLAG_BACKWARD) != 0 ? options | CURSOR_OPT_SCROLL : options;
}

// The new plan goes through all the hooks, as it may use other facts and stored results. The doubts only grow.
void start_again(QueryDesc* query, int flags, Query* statement, int options, Vec<const Fact*> unconfirmed) {
    check_stack_depth();
    query->estate->es_auxmodifytables = NIL; // finishing would run the writes in WITH
    standard_ExecutorFinish(query);
    standard_ExecutorEnd(query);
    const Vec<const Fact*>* const outer = planner::unconfirmed_facts;
    if (outer != nullptr)
        unconfirmed.append(*outer);
    planner::unconfirmed_facts = &unconfirmed;
    PG_TRY();
    {
        query->plannedstmt =
            planner::plan_query(deep_copy(statement), query->sourceText, with_scrolling(options, flags), query->params);
        ExecutorStart(query, flags);
    }
    PG_FINALLY();
    { planner::unconfirmed_facts = outer; }
    PG_END_TRY();
}

void start_confirmed(QueryDesc* query, int flags) {
    MemoryContext own = AllocSetContextCreate(CurrentMemoryContext, "Braid facts", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(own);
    const executor::ReliedFacts relied = executor::relied_facts(query->plannedstmt);
    Vec<ServerCheck> questions = questions_for(relied.facts);
    MemoryContextSwitchTo(caller);
    start_as_planned(query, flags);

    MemoryContextSwitchTo(own);
    for (ServerCheck& question : questions)
        send_if_left_behind(question, query->estate);
    const Findings findings = findings_from(questions);
    Query* adapted = adapted_to_labels(relied.query, findings.enums, query->params);
    MemoryContextSwitchTo(caller);
    if (adapted != nullptr || !findings.unconfirmed.empty())
        start_again(query, flags, adapted != nullptr ? adapted : relied.query, relied.options, findings.unconfirmed);
    else if (relied.confirms_first)
        executor::start_reading(query, flags);
    MemoryContextDelete(own);
}

void start(QueryDesc* query, int flags) {
    if ((flags & EXEC_FLAG_EXPLAIN_ONLY) == 0 && executor::relies_on_facts(query->plannedstmt))
        start_confirmed(query, flags);
    else
        start_as_planned(query, flags);
}

} // namespace

Vec<const Fact*> unconfirmed_now(const Vec<const Fact*>& facts, Oid user) {
    const Vec<ReliedFact> relied = facts.map([&](const Fact* fact) {
        return ReliedFact{*fact, {catalog::remote_table(fact->relid)->server, user}};
    });
    const Vec<ServerCheck> questions = questions_for(relied);
    for (const ServerCheck& question : questions)
        if (question.rider != nullptr)
            remote::send_by_itself(question.rider, remote::Followers::none);
    return findings_from(questions).unconfirmed;
}

void install_fact_check() {
    catalog::read_imported_facts = recorded_facts;
    executor::register_relied_facts();
    next_start = std::exchange(ExecutorStart_hook, start);
}

} // namespace braid::schema
