#include "schema/analyze/restriction.h"

#include <algorithm>

#include "schema/analyze/statistics_store.h"

extern "C" {
#include <executor/executor.h>
}

namespace braid::schema {
namespace {

double share_passing(Relation relation, Expr* condition, const catalog::Column& column,
                     const ColumnStatistics& source) {
    const Vec<Datum> common = typed_values(column, source.common_values);
    const Vec<Datum> bounds = typed_values(column, source.histogram);
    if (common.size() != source.common_frequencies.size() || (common.empty() && bounds.empty()))
        return -1;
    RowTest test(relation, condition);
    double all = 0;
    double passing = 0;
    const auto count = [&](Datum value, bool is_null, double share) {
        ExecStoreAllNullTuple(test.slot);
        test.slot->tts_values[column.number - 1] = value;
        test.slot->tts_isnull[column.number - 1] = is_null;
        all += share;
        passing += test.passes() ? share : 0;
    };
    count(Datum{}, true, source.null_fraction);
    for (int index = 0; index < common.size(); ++index)
        count(common[index], false, source.common_frequencies[index]);
    const double rest = std::max(1 - all, 0.0);
    for (const Datum bound : bounds)
        count(bound, false, rest / bounds.size());
    test.finish();
    return all > 0 ? passing / all : -1;
}

double share_passing(Relation relation, Expr* condition, const TableStatistics& statistics) {
    const Vec<AttrNumber> numbers = catalog::columns_read(condition, RelationGetRelid(relation), 1);
    const catalog::RemoteTable* table = catalog::remote_table(RelationGetRelid(relation));
    for (const catalog::Column& column : catalog::columns_of(table->relid))
        for (const ColumnStatistics& source : statistics.columns)
            if (numbers == Vec{column.number} && same_text(source.name, table->column_names[column.number - 1]))
                return share_passing(relation, condition, column, source);
    return -1;
}

} // namespace

RowTest::RowTest(Relation relation, Expr* condition)
    : slot(MakeSingleTupleTableSlot(RelationGetDescr(relation), &TTSOpsVirtual)), state_(CreateExecutorState()),
      condition_(ExecPrepareQual(make_ands_implicit(condition), state_)) {}

bool RowTest::passes() {
    ExprContext* context = GetPerTupleExprContext(state_);
    context->ecxt_scantuple = slot;
    return ExecQualAndReset(condition_, context);
}

void RowTest::finish() {
    ExecDropSingleTupleTableSlot(slot);
    FreeExecutorState(state_);
}

double share_held(Relation relation, const TableStatistics& statistics) {
    double least = 1;
    for (Expr* condition : each<Expr>(make_ands_implicit(catalog::bounds_of(relation))))
        least = std::min(least, share_passing(relation, condition, statistics));
    return least;
}

} // namespace braid::schema
