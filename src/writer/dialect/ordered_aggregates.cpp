// Writes string_agg(), mode(), percentile_disc(), and the min() and max() of text that has no sort key, for an engine
// that has dialects::Extras.

#include "dialects/locales.h"
#include "query/build.h"
#include "writer/dialect/printer.h"

extern "C" {
#include <optimizer/optimizer.h>
#include <utils/fmgroids.h>
#include <utils/typcache.h>
}

namespace braid {
namespace {

const Const* as_value(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    return constant != nullptr && !constant->constisnull ? constant : nullptr;
}

// Any other is an error, or NULL.
bool is_fraction(const Expr* expr) {
    const Const* constant = as_value(expr);
    return constant != nullptr && DatumGetFloat8(constant->constvalue) >= 0 &&
           DatumGetFloat8(constant->constvalue) <= 1;
}

bool is_ascending(const Aggref* call, const Expr* value) {
    return nth<SortGroupClause>(call->aggorder, 0)->sortop ==
           lookup_type_cache(type_of(value), TYPECACHE_LT_OPR)->lt_opr;
}

} // namespace

// DISTINCT alone gives an order too, as PostgreSQL sorts the values to drop the duplicates.
void DialectPrinter::aggregate_order(const Aggref* call) {
    Text before = " ORDER BY ";
    const Select* const around = std::exchange(current_, nullptr); // whose filters say nothing of these NULLs
    for (SortGroupClause* clause : each<SortGroupClause>(call->aggorder != NIL ? call->aggorder : call->aggdistinct)) {
        Expr* sorted = expr_of(get_sortgroupclause_expr(clause, call->args));
        if (!reads_rows(sorted))
            continue;
        put(std::exchange(before, ", "));
        sort_key({sorted, {0, clause->eqop, clause->sortop, clause->nulls_first}});
    }
    current_ = around;
}

bool DialectPrinter::try_ordered_aggregate(const Expr* expr) {
    const Aggref* call = AS(Aggref, expr);
    if (dialect_.extras == nullptr || call == nullptr || call->args == NIL)
        return false;
    Expr* argument = nth<TargetEntry>(call->args, 0)->expr;
    const dialects::Family family = dialects::family_of(type_of(argument));
    if (family == dialects::Family::decimal && written_form(argument) == nullptr)
        return false;
    const Oid collation = exprCollation(node_of(argument));
    const bool is_distinct = call->aggdistinct != NIL;
    // Each skips NULLs. A key of the order would be computed also for the rows that FILTER leaves out.
    const Expr* filtered = call->aggfilter != nullptr ? choose(call->aggfilter, argument) : argument;
    if (call->aggfilter != nullptr && (is_distinct || may_fail(expr_of(call->args))))
        return false;

    const bool is_least = call->aggfnoid == F_MIN_TEXT || call->aggfnoid == F_MIN_BPCHAR;
    if (is_least || call->aggfnoid == F_MAX_TEXT || call->aggfnoid == F_MAX_BPCHAR) {
        const Oid by = call->inputcollid;
        if (call->aggorder != NIL || !needs_sort_key(argument, by) || has_sort_key(argument, by) ||
            dialects::locale_for_comparing(by) == nullptr)
            return false;
        require_comparable(argument, by, false);
        wrapped(is_least ? "braid_min({0}, " : "braid_max({0}, ", filtered);
        locale(dialects::locale_for_comparing(by));
        put(")");
        return true;
    }
    if (call->aggfnoid == F_STRING_AGG_TEXT_TEXT) {
        const Const* separator = as_value(nth<TargetEntry>(call->args, 1)->expr);
        if (separator == nullptr || (is_distinct && (needs_sort_key(argument, collation) || !reads_rows(argument))))
            return false;
        put(is_distinct ? "string_agg(DISTINCT " : "string_agg(");
        value(filtered);
        put(", ");
        literal(separator);
        aggregate_order(call);
        put(")");
        return true;
    }
    if (call->aggfnoid == F_MODE) { // of the most frequent values, the first in that order
        require_plain_equality(argument);
        wrapped("mode({0}", filtered);
        aggregate_order(call);
        put(")");
        return true;
    }
    if (call->aggfnoid != F_PERCENTILE_DISC_FLOAT8_ANYELEMENT)
        return false;
    const Expr* fraction = nth<Expr>(call->aggdirectargs, 0);
    if (!is_fraction(fraction) || !is_ascending(call, argument))
        return false;
    require_comparable(argument, collation, true);
    fill(dialect_.extras->discrete_percentile, [&](Text name) {
        if (*name == '0')
            value(filtered);
        else
            put(dialects::literal(dialect_, FLOAT8OID, as_value(fraction)->constvalue));
    });
    return true;
}

} // namespace braid
