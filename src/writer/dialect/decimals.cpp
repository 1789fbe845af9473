// Keeps decimals exact at a source that rounds by declared precision. There a sum has all 38 digits, so
// sum(a) - sum(a * r) would need more, and loses decimal places however small its values are. Each operand is therefore
// cast to the digits that it can really have.

#include <cmath>

#include "writer/dialect/printer.h"

namespace braid {
namespace {

constexpr Text too_wide = "a number may have more digits than the source computes with";

bool has_declared_precision(const Expr* expr) {
    return IsA(expr, Var) && exprTypmod(node_of(expr)) >= 0;
}

int digits_before_point(const Expr* expr, Extent extent) {
    // The bound of numeric(9,2) is 10,000,000, which no value reaches.
    const long double largest = has_declared_precision(expr) ? extent.bound * 0.9L : extent.bound;
    return largest < 1 ? 1 : static_cast<int>(log10l(largest)) + 1;
}

} // namespace

bool DialectPrinter::rounds_by_precision(const Expr* expr) const {
    return dialect_.narrowed != nullptr && dialects::family_of(type_of(expr)) == dialects::Family::decimal;
}

void DialectPrinter::narrowed(const Expr* expr) {
    const Extent extent = extents_.of(expr);
    if (!extents_.fits(extent))
        return refuse(too_wide);
    const int digits = digits_before_point(expr, extent) + extent.scale;
    if (digits > dialect_.digits)
        return refuse(too_wide);
    fill(dialect_.narrowed, [&](Text name) {
        if (*name == '0')
            value(expr);
        else
            put(psprintf("%d", *name == '1' ? digits : extent.scale));
    });
}

// A value that meets one with `scale` decimal places, in a comparison or a CASE. A column stays bare, for its indexes.
void DialectPrinter::narrowed_beside(const Expr* expr, int scale) {
    const Extent extent = extents_.of(expr);
    if (extent.kind == Extent::null || extent.kind == Extent::stored)
        return value(expr);
    if (!extents_.fits(extent) || digits_before_point(expr, extent) + scale > dialect_.digits)
        return refuse(too_wide);
    if (IsA(expr, Const) || has_declared_precision(expr))
        return value(expr);
    narrowed(expr);
}

// The source gives a result one digit more than it can need, and rounds if that passes its limit.
void DialectPrinter::require_room_for(const Call& arithmetic) {
    int digits_of_product = 0;
    int most_before_point = 0;
    int most_scale = 0;
    for (const Expr* operand : arithmetic.arguments) {
        const Extent extent = extents_.of(operand);
        if (!extents_.fits(extent))
            return refuse(too_wide);
        digits_of_product += digits_before_point(operand, extent) + extent.scale;
        most_before_point = Max(most_before_point, digits_before_point(operand, extent));
        most_scale = Max(most_scale, extent.scale);
    }
    const int digits = same_text(arithmetic.name, "*") ? digits_of_product : most_before_point + most_scale;
    if (digits + 1 > dialect_.digits)
        refuse(too_wide);
}

} // namespace braid
