#include "fdw/facts/confirm.h"

#include "executor/reader.h"
#include "executor/relied_facts.h"
#include "fdw/facts/verdict.h"
#include "fdw/import/recorded_facts.h"
#include "fdw/odbc/facts.h"
#include "pg/compat_constraints.h"
#include "query/reliance.h"
#include "remote/riders.h"
#include "remote/traits.h"

extern "C" {
#include <executor/executor.h>
}

namespace braid::fdw {
namespace {

using catalog::Fact;
using catalog::FactKind;
using executor::Reader;
using executor::ReliedFact;

ExecutorStart_hook_type next_start = nullptr;

// What one endpoint is asked.
struct Question {
    remote::Endpoint endpoint;
    Vec<const ReliedFact*> facts;
    Inquiry inquiry;
    FactQuery query;
    remote::Rider* rider; // null if the engine has no such query
    bool is_needless;
};

Question question_for(remote::Endpoint endpoint, const Vec<ReliedFact>& all) {
    Question question{endpoint};
    for (const ReliedFact& relied : all)
        if (relied.endpoint == endpoint)
            question.facts.push(&relied);
    question.inquiry = inquiry_about(question.facts.map([](const ReliedFact* relied) { return &relied->fact; }));
    question.query = fact_query(endpoint, question.inquiry);
    if (question.query.sql != nullptr)
        question.rider = remote::add_rider(endpoint, question.query.sql, question.query.width);
    return question;
}

Vec<Question> questions_for(const Vec<ReliedFact>& facts) {
    Vec<remote::Endpoint> endpoints;
    for (const ReliedFact& relied : facts)
        endpoints.push_unique(relied.endpoint);
    return endpoints.map([&](remote::Endpoint endpoint) { return question_for(endpoint, facts); });
}

// `state` is null if the plan has not started.
void send_unless_needless(Question& question, const EState* state) {
    if (question.rider == nullptr || remote::has_left(question.rider))
        return;
    const Oid server = question.endpoint.server;
    const bool will_be_read =
        Reader::any_of(state, [&](const Reader& reader) { return !reader.is_started() && reader.reads(server); });
    question.is_needless = state != nullptr && !will_be_read &&
                           question.facts.all([](const ReliedFact* relied) { return relied->only_if_read; });
    if (!question.is_needless && !remote::link_to(server).is_down)
        remote::send_by_itself(question.rider, will_be_read);
}

// The inquiry's tables as the source has them now. Empty if it cannot tell.
Vec<SourceTable> answer_to(const Question& question) {
    if (question.rider == nullptr)
        return question.inquiry.tables.map(
            [&](const catalog::RemoteTable* table) { return odbc::with_primary_key(question.endpoint, *table); });
    Vec<pg::TextRow> rows;
    if (!remote::await_answer(question.rider, rows))
        return {};
    return present_tables(question.inquiry, question.query, rows);
}

void add_unconfirmed(const Question& question, ParamListInfo parameters, Vec<const Fact*>& unconfirmed) {
    const Vec<SourceTable> tables = answer_to(question);
    if (tables.empty()) {
        unconfirmed.append(
            question.inquiry.facts.where([](const Fact* fact) { return fact->kind != FactKind::labels; }));
        return;
    }
    for (const ReliedFact* relied : question.facts) {
        const Fact& fact = relied->fact;
        const SourceTable& present = tables[question.inquiry.position_of(fact.relid)];
        if (fact.kind == FactKind::labels) {
            require_labels(fact, relied->label, parameters, question.inquiry, present);
        } else if (!still_holds(fact, question.inquiry, present)) {
            report_loss(fact);
            unconfirmed.push(&fact);
        }
    }
}

void start_as_planned(QueryDesc* query, int flags) {
    (next_start != nullptr ? next_start : standard_ExecutorStart)(query, flags);
}

// Returns the facts that were not confirmed. If there are none, the plan has started.
Vec<const Fact*> start_if_confirmed(QueryDesc* query, int flags, const executor::ReliedFacts& relied) {
    Vec<const Fact*> unconfirmed;
    unconfirmed.reserve(relied.facts.size());
    MemoryContext own = AllocSetContextCreate(CurrentMemoryContext, "Braid facts", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(own);
    Vec<Question> questions = questions_for(relied.facts);
    if (relied.confirms_first) {
        pg::enforce(pg::checks_of(query->plannedstmt)); // before any source is contacted
    } else {
        MemoryContextSwitchTo(caller);
        start_as_planned(query, flags);
        MemoryContextSwitchTo(own);
    }
    for (Question& question : questions)
        send_unless_needless(question, query->estate);
    for (const Question& question : questions)
        if (!question.is_needless)
            add_unconfirmed(question, query->params, unconfirmed);
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(own);

    if (relied.confirms_first && unconfirmed.empty())
        start_as_planned(query, flags);
    if (!relied.confirms_first && !unconfirmed.empty()) {
        standard_ExecutorFinish(query);
        standard_ExecutorEnd(query);
    }
    return unconfirmed;
}

// The new plan goes through all the hooks, as it may use other facts and stored results. The doubts only grow.
void start_without(Vec<const Fact*> unconfirmed, QueryDesc* query, int flags, const executor::ReliedFacts& relied) {
    const int options = relied.options | ((flags & EXEC_FLAG_BACKWARD) != 0 ? CURSOR_OPT_SCROLL : 0);
    const Vec<const Fact*>* const outer = executor::unconfirmed_facts;
    if (outer != nullptr)
        unconfirmed.append(*outer);
    executor::unconfirmed_facts = &unconfirmed;
    PG_TRY();
    {
        check_stack_depth();
        query->plannedstmt =
            executor::plan_without_unconfirmed(deep_copy(relied.query), query->sourceText, options, query->params);
        ExecutorStart(query, flags);
    }
    PG_FINALLY();
    { executor::unconfirmed_facts = outer; }
    PG_END_TRY();
}

void start(QueryDesc* query, int flags) {
    const bool is_run = (flags & EXEC_FLAG_EXPLAIN_ONLY) == 0;
    const executor::ReliedFacts* relied = is_run ? executor::relied_facts(query->plannedstmt) : nullptr;
    if (relied == nullptr)
        return start_as_planned(query, flags);
    if (const Vec<const Fact*> unconfirmed = start_if_confirmed(query, flags, *relied); !unconfirmed.empty())
        start_without(unconfirmed, query, flags, *relied);
}

} // namespace

bool hold_now(remote::Endpoint endpoint, const Vec<const Fact*>& facts) {
    const Vec<ReliedFact> relied = facts.map([&](const Fact* fact) { return ReliedFact{*fact, endpoint}; });
    Vec<const Fact*> unconfirmed;
    for (Question& question : questions_for(relied)) {
        send_unless_needless(question, nullptr);
        add_unconfirmed(question, nullptr, unconfirmed);
    }
    return unconfirmed.empty();
}

void install_fact_check() {
    catalog::read_imported_facts = recorded_facts;
    braid::can_confirm = can_confirm;
    executor::register_relied_facts();
    next_start = std::exchange(ExecutorStart_hook, start);
}

} // namespace braid::fdw
