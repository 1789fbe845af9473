#include "writes/checks/row_checks.h"

#include <algorithm>

#include "query/workspace.h"
#include "writes/checks/refusals.h"
#include "writes/checks/source_not_null.h"

extern "C" {
#include <executor/executor.h>
#include <optimizer/optimizer.h>
#include <utils/rel.h>
}

namespace braid::writes {
namespace {

// Null for NOT NULL on a stored column, which needs no expression.
ExprState* test_for(const RowConstraint& constraint, EState* state) {
    if (constraint.is_plain_not_null())
        return nullptr;
    Node* condition = node_of(constraint.condition);
    if (constraint.kind == RowConstraint::bounds) // a boundary that a stable function reads from a table is read once
        condition = estimate_expression_value(new_workspace(nullptr)->root, condition);
    return ExecPrepareCheck(list_of(condition), state);
}

} // namespace

RowChecks::RowChecks(Relation relation, EState* state, CmdType command, const Vec<AttrNumber>& changed)
    : relid_(RelationGetRelid(relation)), context_(CreateExprContext(state)),
      returned_(MakeSingleTupleTableSlot(CreateTupleDescCopy(RelationGetDescr(relation)), &TTSOpsVirtual)) {
    if (command == CMD_DELETE)
        return;
    for (const RowConstraint& constraint : enforced_constraints(relid_))
        if (command == CMD_INSERT || constraint.kind == RowConstraint::bounds || constraint.reads_any(changed))
            checks_.push({constraint, test_for(constraint, state)});
}

void RowChecks::leave_to_source(const Vec<AttrNumber>& columns) {
    for (Check& check : checks_)
        check.waits = check.constraint.reads_any(columns);
}

void RowChecks::trust_not_null_of(remote::Endpoint endpoint) {
    for (Check& check : checks_)
        if (check.waits && check.constraint.is_plain_not_null())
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
    if (!holds(check, row))
        refuse_row(relid_, check.constraint);
}

bool RowChecks::holds(const Check& check, TupleTableSlot* row) const {
    if (check.test == nullptr)
        return !slot_attisnull(row, check.constraint.columns[0]);
    ResetExprContext(context_);
    context_->ecxt_scantuple = row;
    return ExecCheck(check.test, context_);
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

} // namespace braid::writes
