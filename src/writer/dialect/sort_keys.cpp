// Orders the values that a source would order otherwise than the hub: text under a collation, enums and intervals.
//   ORDER BY name    becomes    ORDER BY braid_sort_key(name, 'i:en-US')

#include "dialects/locales.h"
#include "query/build.h"
#include "writer/dialect/printer.h"
#include "writer/dialect/strings.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

// Evaluated at execution, as a cached plan outlives ALTER TYPE.
Expr* labels_in_order(Oid type) {
    Expr* labels = call(F_ENUM_RANGE_ANYENUM, {expr_of(makeNullConst(type, -1, InvalidOid))});
    castNode(FuncExpr, labels)->funcresulttype = get_array_type(type);
    Const* separator = makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum("\x1f"), false, false);
    return call(F_ARRAY_TO_STRING_ANYARRAY_TEXT, {labels, expr_of(separator)});
}

} // namespace

bool DialectPrinter::needs_sort_key(const Expr* expr, Oid collation) {
    if (is_string(expr))
        return OidIsValid(collation) && !dialects::orders_by_bytes(collation);
    const Family family = family_of(type_of(expr));
    return family == Family::interval || family == Family::label;
}

bool DialectPrinter::has_sort_key(const Expr* expr, Oid collation) const {
    const dialects::Type* type = dialect_.type(family_of(type_of(expr)));
    return type != nullptr && type->sort_key != nullptr && needs_sort_key(expr, collation) &&
           (!is_string(expr) || dialects::locale_for_sort_keys(collation) != nullptr);
}

void DialectPrinter::locale(Text name) {
    put(dialects::literal(dialect_, TEXTOID, CStringGetTextDatum(name)));
}

void DialectPrinter::sortable(const Expr* expr, Oid collation) {
    const bool has_key = has_sort_key(expr, collation);
    require_comparable(expr, collation, !has_key);
    if (!has_key)
        return keyed(expr);
    fill(dialect_.type(family_of(type_of(expr)))->sort_key, [&](Text name) {
        if (*name == '0')
            value(expr);
        else if (is_string(expr))
            locale(dialects::locale_for_sort_keys(collation));
        else
            value(labels_in_order(getBaseType(type_of(expr))));
    });
}

// For a grouping or a list, which no key can stand in for.
void DialectPrinter::require_plain_equality(const Expr* expr) {
    if (family_of(type_of(expr)) == Family::interval)
        refuse_inexact("grouping or looking up intervals");
}

bool DialectPrinter::try_compare_by_keys(const OpExpr* call, Text op) {
    const Expr* sides[] = {nth<Expr>(call->args, 0), nth<Expr>(call->args, 1)};
    const Family family = family_of(type_of(sides[0]));
    const bool is_ordered = !same_text(op, "=") && !same_text(op, "<>");
    if (dialect_.extras == nullptr || (!is_ordered && family != Family::interval) ||
        family != family_of(type_of(sides[1])) || !needs_sort_key(sides[0], call->inputcollid))
        return false;
    if (!is_string(sides[0])) {
        fill(concat("({0} ", op, " {1})"), [&](Text name) { sortable(sides[*name - '0'], InvalidOid); });
        return true;
    }
    const Text collated_by = dialects::locale_for_comparing(call->inputcollid);
    if (collated_by == nullptr)
        return false;
    for (const Expr* side : sides)
        require_comparable(side, call->inputcollid, false);
    fill(concat("(", dialect_.extras->collated_comparison, " ", op, " 0)"), [&](Text name) {
        if (*name == '2')
            locale(collated_by);
        else
            value(sides[*name - '0']);
    });
    return true;
}

} // namespace braid
