#include "stored/matching/over_keys.h"

#include "query/build.h"

extern "C" {
#include <access/stratnum.h>
#include <access/transam.h>
#include <utils/date.h>
#include <utils/fmgroids.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

// A group of 1.0 and 1.00 has one of them as its key, so only a comparison can stand on it. But a part of a date
// always has the same scale.
bool tells_values_apart(const Def& key) {
    const FuncExpr* call = AS(FuncExpr, key.value);
    const bool is_date_part =
        call != nullptr && call->funcid < FirstNormalObjectId &&
        (same_text(get_func_name(call->funcid), "extract") || same_text(get_func_name(call->funcid), "date_part")) &&
        IsA(linitial(call->args), Const);
    return is_date_part || has_exact_equality(key.column);
}

// Whether the expression reads only this column, and never falls as the column rises.
bool rises_with(const Expr* expr, Col column) {
    const FuncExpr* call = AS(FuncExpr, expr);
    if (call == nullptr)
        return as_column(expr) == column;
    const Const* unit = call->args != NIL ? AS(Const, linitial(call->args)) : nullptr;
    switch (call->funcid) {
    case F_EXTRACT_TEXT_DATE:
    case F_EXTRACT_TEXT_TIMESTAMP:
    case F_DATE_PART_TEXT_TIMESTAMP:
        if (unit == nullptr || unit->constisnull || pg_strcasecmp(TextDatumGetCString(unit->constvalue), "year") != 0)
            return false;
        [[fallthrough]];
    case F_DATE_TRUNC_TEXT_TIMESTAMP:
    case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
        return unit != nullptr && rises_with(nth<Expr>(call->args, 1), column);
    case F_TIMESTAMP_DATE:
    case F_TIMESTAMPTZ_DATE:
    case F_DATE_TIMESTAMP:
    case F_DATE_TIMESTAMPTZ:
    case F_INT4_NUMERIC:
        return rises_with(nth<Expr>(call->args, 0), column);
    default:
        return false;
    }
}

// The date or timestamp so many steps later. Null outside the years 1000 to 3000, so that no conversion can fail.
Expr* stepped(const Const* value, int steps) {
    constexpr int64 most_days = 365000;
    const bool is_date = value->consttype == DATEOID;
    const int64 at = is_date ? DatumGetDateADT(value->constvalue) : DatumGetTimestamp(value->constvalue);
    const int64 limit = is_date ? most_days : most_days * USECS_PER_DAY;
    if (value->constisnull || at < -limit || at > limit)
        return nullptr;
    Const* other = shallow_copy(value);
    other->constvalue = is_date ? DateADTGetDatum(static_cast<DateADT>(at + steps)) : TimestampGetDatum(at + steps);
    return expr_of(other);
}

} // namespace

OverKeys::OverKeys(const Match& match) : covered_(match.covered_columns()), stand_ins_(representatives(match.held)) {
    for (const Def& key : match.keys)
        if (columns_in(key.value).meets(covered_))
            keys_.push({key.column, canonical(key.value)});
}

Col OverKeys::key_for(const Expr* expr) const {
    for (const Def& key : keys_)
        if (equal(key.value, expr))
            return key.column;
    return 0;
}

// sold_on >= '2026-03-01' is a condition on the month, as the day before falls in an earlier one.
Expr* OverKeys::replace_range(const Expr* condition) const {
    const Comparison range = as_comparison(condition, covered_);
    const Col column = range && !range.with_any && !range.is_equality() ? as_column(range.left) : 0;
    const Oid type = column != 0 ? type_of(column).type : InvalidOid;
    const Const* bound = type == DATEOID || type == TIMESTAMPOID ? AS(Const, range.right) : nullptr;
    if (bound == nullptr || bound->consttype != type || key_for(range.left) != 0 || stepped(bound, 0) == nullptr)
        return nullptr;
    const int first = range.strategy == BTLessStrategyNumber || range.strategy == BTGreaterEqualStrategyNumber ? 0 : 1;
    for (const Def& key : keys_) {
        if (!rises_with(key.value, column))
            continue;
        const auto key_at = [&](int steps) {
            return evaluate(substitute(key.value, {{column, stepped(bound, steps)}}));
        };
        Const* from = key_at(first);
        if (!equal(key_at(first - 1), from))
            return operate(var(key.column), range.strategy < BTEqualStrategyNumber ? "<" : ">=", expr_of(from));
    }
    return nullptr;
}

Expr* OverKeys::replace(Node* node) {
    if (IsA(node, List) || IsA(node, Const))
        return nullptr;
    if (const Col key = key_for(expr_of(node)); key != 0 && tells_values_apart({key, expr_of(node)}))
        return var(key);
    if (const Col column = as_column(expr_of(node)); covered_.has(column) && missing == 0)
        missing = column;
    if (Expr* range = replace_range(expr_of(node)))
        return range;
    const Comparison comparison = as_comparison(expr_of(node));
    if (!comparison && !IsA(node, NullTest))
        return nullptr;
    const auto operand = [&](Node* child) {
        const Col key = key_for(expr_of(child));
        const bool keeps_groups = key != 0 && (comparison ? comparison.collation == type_of(key).collation &&
                                                                !type_is_array(type_of(key).type)
                                                          : !type_is_rowtype(type_of(key).type));
        return keeps_groups ? var(key) : replace_nodes(child, [&](Node* part) { return replace(part); });
    };
    return with_children(
        node, [&](Node* child) { return IsA(child, List) ? with_children(child, operand) : operand(child); });
}

Expr* OverKeys::rewrite(Expr* expr, bool is_only_compared) {
    if (!columns_in(expr).meets(covered_))
        return is_volatile(expr) ? nullptr : expr;
    Expr* value = canonical(expr);
    if (const Col key = key_for(value); key != 0 && is_only_compared)
        return var(key);
    missing = 0;
    Expr* result = replace_nodes(value, [&](Node* node) { return replace(node); });
    return missing == 0 && !is_volatile(expr) ? result : nullptr;
}

} // namespace braid::stored
