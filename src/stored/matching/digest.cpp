#include "stored/matching/digest.h"

#include <algorithm>
#include <cmath>

#include "pg/types.h"
#include "query/expr.h"

extern "C" {
#include <access/stratnum.h>
#include <access/transam.h>
#include <common/hashfn.h>
#include <utils/date.h>
#include <utils/datum.h>
#include <utils/fmgrprotos.h>
}

namespace braid::stored {
namespace {

uint32 hash_of(const Const* value) {
    return value->constisnull ? 0 : datum_image_hash(value->constvalue, value->constbyval, value->constlen);
}

uint32 hash_of(const Node* node) {
    if (const Const* value = AS(Const, node))
        return hash_of(value);
    if (const FuncExpr* call = AS(FuncExpr, node))
        return call->funcid;
    const OpExpr* call = AS(OpExpr, node);
    return call != nullptr ? call->opno : static_cast<uint32>(nodeTag(node));
}

// A number that never falls as the value rises; NaN if there is none. Integers and numerics share one scale.
double position_of(const Const* value) {
    switch (value->consttype) {
    case INT2OID:
        return DatumGetInt16(value->constvalue);
    case INT4OID:
    case DATEOID:
        return DatumGetInt32(value->constvalue);
    case INT8OID:
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
        return static_cast<double>(DatumGetInt64(value->constvalue));
    case NUMERICOID:
        return DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, value->constvalue));
    default:
        return NAN;
    }
}

// Text has no such number, but its hash tells that two values differ.
double position_in(const Comparison& comparison) {
    const Const* value = AS(Const, comparison.right);
    if (value == nullptr || value->constisnull || comparison.with_any || comparison.family >= FirstNormalObjectId)
        return NAN;
    if (comparison.left_type == TEXTOID && comparison.right_type == TEXTOID)
        return comparison.strategy == BTEqualStrategyNumber && OidIsValid(comparison.collation) &&
                       get_collation_isdeterministic(comparison.collation)
                   ? static_cast<double>(hash_of(value))
                   : NAN;
    const bool has_one_scale = comparison.left_type == comparison.right_type ||
                               (pg::is_integer(comparison.left_type) && pg::is_integer(comparison.right_type));
    return has_one_scale ? position_of(value) : NAN;
}

} // namespace

uint64 signature_of(const Expr* expr) {
    uint32 hash = 0;
    each_node(expr, [&](Node* node) { hash = murmurhash32(hash_combine(hash, hash_of(node))); });
    return uint64{1} << (hash & 63) | uint64{1} << (hash >> 6 & 63) | uint64{1} << (hash >> 12 & 63);
}

uint64 signatures_in(const Expr* expr) {
    uint64 all = 0;
    each_node(expr, [&](Node* node) {
        if (IsA(node, OpExpr) || IsA(node, FuncExpr))
            all |= signature_of(expr_of(node));
    });
    return all;
}

Vec<Range> ranges_in(const Vec<Expr*>& conditions, const Rel* table) {
    Vec<Range> ranges;
    for (const Expr* condition : conditions) {
        const Comparison comparison =
            as_equal_columns(condition) ? Comparison() : as_comparison(condition, outputs(table));
        const Col column = comparison ? as_relabeled_column(comparison.left) : 0;
        const double position = column != 0 ? position_in(comparison) : NAN;
        if (std::isnan(position) || comparison.strategy > BTGreaterStrategyNumber)
            continue;
        const int number = origin_of(table, column);
        if (std::ranges::find(ranges, number, &Range::column) == ranges.end())
            ranges.push({number, -INFINITY, INFINITY});
        Range& range = *std::ranges::find(ranges, number, &Range::column);
        if (comparison.strategy >= BTEqualStrategyNumber)
            range.lowest = std::max(range.lowest, position);
        if (comparison.strategy <= BTEqualStrategyNumber)
            range.highest = std::min(range.highest, position);
    }
    return ranges;
}

} // namespace braid::stored
