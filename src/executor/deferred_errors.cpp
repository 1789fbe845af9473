#include "executor/deferred_errors.h"

#include "pg/compat_writes.h"
#include "pg/registry.h"
#include "pg/subtransaction.h"
#include "pg/walk.h"

namespace braid::executor {
namespace {

// A subquery that PostgreSQL will run when its value is first read.
struct PendingSubquery {
    ParamExecData* value;
    SubPlanState* plan;
};

// A plan that an error has stopped half way. It would skip a row if it went on, so it fails again instead.
struct BrokenPlan {
    const PlanState* plan;
    ErrorData* error;
};

Vec<PendingSubquery> pending_subqueries(const Evaluation& evaluation) {
    Vec<PendingSubquery> pending;
    each_node(evaluation.arguments, [&](Node* node) {
        const Param* parameter = AS(Param, node);
        if (parameter == nullptr || parameter->paramkind != PARAM_EXEC)
            return;
        ParamExecData* value = &evaluation.state->es_param_exec_vals[parameter->paramid];
        if (value->execPlan != nullptr)
            pending.push({value, static_cast<SubPlanState*>(value->execPlan)});
    });
    return pending;
}

TupleTableSlot* fail_again(PlanState* plan) {
    for (const BrokenPlan* broken : pg::Registry<BrokenPlan>::all())
        if (broken->plan == plan)
            ReThrowError(broken->error);
    elog(ERROR, "Braid lost the error of a subquery");
}

// As opposed to a failure of a server, of its resources or of the transaction.
bool depends_on_data(const ErrorData* error) {
    const Vec<int> others{ERRCODE_CONNECTION_EXCEPTION,  ERRCODE_TRANSACTION_ROLLBACK, ERRCODE_INSUFFICIENT_RESOURCES,
                          ERRCODE_OPERATOR_INTERVENTION, ERRCODE_SYSTEM_ERROR,         ERRCODE_INTERNAL_ERROR};
    return !others.contains(ERRCODE_TO_CATEGORY(error->sqlerrcode));
}

// A subquery's plan keeps its buffers and files until the executor ends, so they must not be the subtransaction's.
ErrorData* error_of(const Evaluation& evaluation, const Vec<PendingSubquery>& pending) {
    ResourceOwner executors_owner = CurrentResourceOwner;
    const ScanDirection direction = evaluation.state->es_direction;
    MemoryContext caller =
        MemoryContextSwitchTo(pending.empty() ? CurrentMemoryContext : evaluation.state->es_query_cxt);
    ErrorData* error = pg::attempt([&] {
        if (!pending.empty())
            CurrentResourceOwner = executors_owner;
        evaluation.compute(evaluation.context);
    });
    evaluation.state->es_direction = direction;
    if (error != nullptr) {
        for (const PendingSubquery& subquery : pending) {
            subquery.value->execPlan = subquery.plan; // its first row may have been taken for its value
            mark_broken(subquery.plan->planstate, error);
        }
    }
    MemoryContextSwitchTo(caller);
    return error;
}

Text marker_of(int error) {
    return psprintf("braid deferred error %d;", error);
}

// The clock makes it volatile, so that the source evaluates it for a row, and never ahead of one.
void make_parameter_fail(remote::Statement& statement, int parameter, Text marker) {
    const Text failure = concat("pg_catalog.concat('", marker, "', pg_catalog.clock_timestamp())::boolean");
    remote::Sql sql;
    for (const remote::Part& part : statement.sql.parts) {
        if (part.kind == remote::Part::Kind::parameter && part.parameter.number == parameter + 1)
            sql.append(remote::joined("(CASE WHEN ", failure, " THEN ", part, " END)"));
        else
            sql.append(part);
    }
    statement.sql = sql;
}

bool needs_value_of(const remote::Part& part, int number) {
    const auto is_it = [&](const remote::ParameterUse& use) { return use.number == number; };
    return is_it(part.parameter) || part.arrays.any(is_it);
}

// Another engine is given an overflow to compute. False if the value decides more than what stands in its place.
bool try_to_make_parameter_overflow(remote::Statement& statement, int parameter, const dialects::Dialect& dialect) {
    using Kind = remote::Part::Kind;
    // In a subquery, as a condition on a constant may be tested before any row is read.
    const remote::Sql beyond_smallint = concat("(SELECT 99999", dialect.no_table, ")");
    const remote::Sql failure = remote::filled(dialect.checked[0], {beyond_smallint});
    remote::Sql sql;
    for (const remote::Part& part : statement.sql.parts) {
        if (!needs_value_of(part, parameter + 1))
            sql.append(part);
        else if (part.kind == Kind::parameter)
            sql.append(failure);
        else if (part.kind == Kind::comparison)
            sql.append(remote::joined(part.op, " ", failure));
        else if (part.kind != Kind::narrowing) // which only helps an index, and is left out
            return false;
    }
    statement.sql = sql;
    return true;
}

} // namespace

void mark_broken(PlanState* plan, ErrorData* error) {
    plan->ExecProcNode = fail_again;
    pg::Registry<BrokenPlan>::add(make<BrokenPlan>(plan, error), plan->state->es_query_cxt);
    pg::any_plan_node(plan, [](const PlanState* node) {
        if (node->instrument != nullptr) // EXPLAIN ANALYZE would find its clock running
            INSTR_TIME_SET_ZERO(node->instrument->starttime);
        // Other nodes may read the same CTE. It gets the error of the plan that is being marked.
        const CteScanState* reader = AS(CteScanState, node);
        if (reader != nullptr && !reader->leader->eof_cte && reader->cteplanstate->ExecProcNode != fail_again)
            mark_broken(reader->cteplanstate, pg::Registry<BrokenPlan>::all().back()->error);
        return false;
    });
}

ErrorData* deferrable_error_of(const Evaluation& evaluation) {
    const Vec<PendingSubquery> pending = pending_subqueries(evaluation);
    // PostgreSQL may have put subqueries among the arguments that the planner has not vouched for.
    const bool has_unknown_subquery = (!pending.empty() && !evaluation.has_subqueries) ||
                                      any_node(evaluation.arguments, [](Node* node) { return IsA(node, SubPlan); });
    if (has_unknown_subquery || IsInParallelMode()) {
        evaluation.compute(evaluation.context);
        return nullptr;
    }
    ErrorData* error = error_of(evaluation, pending);
    if (error != nullptr && !depends_on_data(error))
        ReThrowError(error);
    return error;
}

void DeferredErrors::keep(ErrorData* error, int parameter, remote::Statement& statement,
                          const dialects::Dialect& dialect) {
    if (dialect.is_postgres)
        make_parameter_fail(statement, parameter, marker_of(errors_.size()));
    else if (try_to_make_parameter_overflow(statement, parameter, dialect))
        unmarked_ = error;
    else
        ReThrowError(error);
    errors_.push(error);
}

bool DeferredErrors::next_row_or_kept_error(remote::Stream* stream, Datum* values, bool* nulls) const {
    MemoryContext caller = CurrentMemoryContext;
    volatile bool has_row = false;
    PG_TRY();
    { has_row = remote::next_row(stream, values, nulls); }
    PG_CATCH();
    {
        MemoryContextSwitchTo(caller);
        const ErrorData* failure = CopyErrorData();
        for (int index = 0; index < errors_.size(); ++index) {
            if (strstr(failure->message, marker_of(index)) == nullptr)
                continue;
            FlushErrorState();
            ReThrowError(errors_[index]);
        }
        if (unmarked_ != nullptr && depends_on_data(failure)) {
            FlushErrorState();
            ReThrowError(unmarked_);
        }
        PG_RE_THROW();
    }
    PG_END_TRY();
    return has_row;
}

} // namespace braid::executor
