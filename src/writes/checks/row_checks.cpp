#include "writes/checks/row_checks.h"

#include <algorithm>

#include "query/partitions.h"
#include "query/workspace.h"
#include "schema/restriction.h"
#include "writes/checks/refusals.h"
#include "writes/checks/source_not_null.h"

extern "C" {
#include <executor/executor.h>
#include <optimizer/optimizer.h>
#include <utils/rel.h>
}

namespace braid::fdw {
namespace {

bool reads_any(const catalog::RowConstraint& constraint, const Vec<AttrNumber>& columns) {
    return constraint.columns.any([&](AttrNumber number) { return columns.contains(number); });
}

// Null for NOT NULL on a stored column, which needs no expression.
ExprState* test_for(const catalog::RowConstraint& constraint, EState* state) {
    const bool is_plain = constraint.is_not_null && IsA(AS(NullTest, constraint.condition)->arg, Var);
    return is_plain ? nullptr : ExecPrepareCheck(list_of(constraint.condition), state);
}

} // namespace

RowChecks::RowChecks(Relation relation, EState* state, CmdType command, const Vec<AttrNumber>& changed)
    : relid_(RelationGetRelid(relation)), context_(CreateExprContext(state)),
      returned_(MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(relation)), &TTSOpsVirtual)) {
    if (command == CMD_DELETE || ignores_bounds(relation))
        return;
    for (const catalog::RowConstraint& constraint : catalog::declared_constraints(relid_))
        if (command == CMD_INSERT || reads_any(constraint, changed))
            checks_.push({constraint, test_for(constraint, state)});
    if (Expr* bounds = restriction_of(relation)) {
        // A boundary that a stable function reads from a table is read once.
        bounds = expr_of(estimate_expression_value(new_workspace(nullptr)->root, node_of(bounds)));
        checks_.push({{.columns = restricted_columns(relation)}, ExecPrepareQual(make_ands_implicit(bounds), state)});
    }
}

void RowChecks::leave_to_source(const Vec<AttrNumber>& columns) {
    for (Check& check : checks_)
        check.waits = reads_any(check.constraint, columns);
}

void RowChecks::trust_not_null_of(remote::Endpoint endpoint) {
    for (Check& check : checks_)
        if (check.waits && check.constraint.is_not_null && check.test == nullptr)
            check.is_at_source = is_not_null_at_source(endpoint, relid_, check.constraint.columns[0]);
}

Vec<AttrNumber> RowChecks::awaited_columns() const {
    Vec<AttrNumber> columns;
    for (const Check& check : checks_)
        if (check.waits && !check.is_at_source)
            for (const AttrNumber number : check.constraint.columns)
                columns.push_unique(number);
    return columns;
}

void RowChecks::enforce(const Check& check, TupleTableSlot* row) const {
    if (check.test == nullptr) {
        if (check.constraint.is_not_null && slot_attisnull(row, check.constraint.columns[0]))
            writes::refuse_values(relid_, true, check.constraint.name);
        return;
    }
    ResetExprContext(context_);
    context_->ecxt_scantuple = row;
    const bool is_bound = check.constraint.name == nullptr;
    if (is_bound && !ExecQual(check.test, context_))
        writes::refuse_row(relid_);
    if (!is_bound && !ExecCheck(check.test, context_))
        writes::refuse_values(relid_, check.constraint.is_not_null, check.constraint.name);
}

void RowChecks::check_before_sending(TupleTableSlot* row) const {
    for (const Check& check : checks_)
        if (!check.waits)
            enforce(check, row);
}

// A trigger at the source may have changed any column, so each check that can be made is.
void RowChecks::check_returned(const Vec<AttrNumber>& columns, remote::Row row) const {
    store_columns(returned_, columns, row)->tts_tableOid = relid_;
    for (const Check& check : checks_)
        if (check.constraint.columns.all([&](AttrNumber number) { return columns.contains(number); }))
            enforce(check, returned_);
}

TupleTableSlot* store_columns(TupleTableSlot* slot, const Vec<AttrNumber>& columns, remote::Row row) {
    ExecClearTuple(slot);
    std::fill_n(slot->tts_isnull, slot->tts_tupleDescriptor->natts, true);
    for (int index = 0; index < columns.size(); ++index) {
        slot->tts_values[columns[index] - 1] = row.values[index];
        slot->tts_isnull[columns[index] - 1] = row.nulls[index];
    }
    return ExecStoreVirtualTuple(slot);
}

} // namespace braid::fdw
