#include "writer/dialect_prefilters.h"

#include "query/build.h"

extern "C" {
#include <utils/array.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

// Any other string could change on its way: some sources take the empty one for NULL, or lack a character.
bool is_plain_string(Datum value) {
    const Text string = TextDatumGetCString(value);
    for (Text next = string; *next != '\0'; ++next)
        if (*next < ' ' || *next > '~' || *next == '\\')
            return false;
    return *string != '\0';
}

bool holds_plain_strings(const Const* constant, int most) {
    if (constant == nullptr || constant->constisnull)
        return false;
    if (!type_is_array(constant->consttype))
        return is_plain_string(constant->constvalue);
    ArrayIterator iterator = array_create_iterator(DatumGetArrayTypeP(constant->constvalue), 0, nullptr);
    Datum value = 0;
    for (bool is_null = false; array_iterate(iterator, &value, &is_null);)
        if (is_null || --most < 0 || !is_plain_string(value))
            return false;
    return true;
}

// A column without a limit may be a large object at the source, where comparing it is an error.
bool is_short_column(const Expr* expr) {
    const Col column = as_relabeled_column(expr);
    return column != 0 && type_of(column).type == VARCHAROID && type_of(column).typmod >= 0;
}

// Null unless the condition is `column = 'string'` or `column IN ('string', ...)`.
template <typename Call> Expr* as_prefilter(const Call* call, const dialects::Dialect& dialect) {
    if (call == nullptr || get_opcode(call->opno) != F_TEXTEQ || !OidIsValid(call->inputcollid) ||
        !get_collation_isdeterministic(call->inputcollid))
        return nullptr;
    const int side = IsA(nth<Expr>(call->args, 0), Const) ? 1 : 0;
    if (!is_short_column(nth<Expr>(call->args, side)) ||
        !holds_plain_strings(AS(Const, nth<Expr>(call->args, 1 - side)), dialect.most_values))
        return nullptr;
    Call* loose = shallow_copy(call);
    loose->inputcollid = InvalidOid;
    return expr_of(loose);
}

} // namespace

Rel* with_prefilters(Rel* rel, const Vec<Expr*>& conditions, Site site) {
    const dialects::Dialect& dialect = dialect_at(site);
    if (dialect.is_postgres || dialect.compares(dialects::Family::text))
        return rel;
    Vec<Expr*> prefilters;
    for (const Expr* condition : conditions) {
        const ScalarArrayOpExpr* list = AS(ScalarArrayOpExpr, condition);
        Expr* loose =
            list != nullptr && list->useOr ? as_prefilter(list, dialect) : as_prefilter(AS(OpExpr, condition), dialect);
        if (loose != nullptr && (columns_in(loose) - outputs(rel)).empty())
            prefilters.push(loose);
    }
    Rel* narrowed = prefilters.empty() ? rel : filter(rel, prefilters);
    return narrowed != rel && refusal_of(narrowed, site) == nullptr ? narrowed : rel;
}

bool is_prefilter(const Expr* left, Oid collation) {
    return !OidIsValid(collation) && type_of(left) == TEXTOID;
}

} // namespace braid
