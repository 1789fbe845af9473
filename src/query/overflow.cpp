#include "query/overflow.h"

#include <cmath>

#include "query/build.h"

extern "C" {
#include <access/transam.h>
#include <catalog/pg_aggregate_d.h>
#include <utils/fmgroids.h>
}

namespace braid {
namespace {

struct FloatType {
    Oid type, absolute_value;
    int huge_exponent, scale_exponent;

    Expr* constant(double value) const {
        const Datum datum = type == FLOAT4OID ? Float4GetDatum(static_cast<float>(value)) : Float8GetDatum(value);
        return expr_of(makeConst(type, -1, InvalidOid, get_typlen(type), datum, false, get_typbyval(type)));
    }
};

constexpr FloatType single{FLOAT4OID, F_ABS_FLOAT4, 64, -64}, twofold{FLOAT8OID, F_ABS_FLOAT8, 300, -600};

// A numeric that is too long for that makes the cast itself one that may fail.
bool is_cast_from_narrower(const Expr* value) {
    const FuncExpr* cast = AS(FuncExpr, value);
    return cast != nullptr && Vec<Oid>{F_FLOAT8_INT2,    F_FLOAT8_INT4, F_FLOAT8_INT8, F_FLOAT8_FLOAT4,
                                       F_FLOAT8_NUMERIC, F_FLOAT4_INT2, F_FLOAT4_INT4}
                                  .contains(cast->funcid);
}

bool may_be_huge(const Expr* value, Oid total_type) {
    return getBaseType(type_of(value)) == total_type && !is_cast_from_narrower(value) && !is_of_one_magnitude(value);
}

// Null unless the value is one of its two magnitudes.
Expr* whole_float_of(const Expr* value) {
    const CaseExpr* choice = AS(CaseExpr, value);
    const OpExpr* comparison = choice != nullptr ? AS(OpExpr, nth<CaseWhen>(choice->args, 0)->expr) : nullptr;
    const FuncExpr* size = comparison != nullptr ? AS(FuncExpr, linitial(comparison->args)) : nullptr;
    if (size == nullptr || (size->funcid != single.absolute_value && size->funcid != twofold.absolute_value))
        return nullptr;
    Expr* whole = nth<Expr>(size->args, 0);
    const auto is_value = [&](const Magnitude& magnitude) { return equal(magnitude.value, value); };
    return magnitudes_of(whole).any(is_value) ? whole : nullptr;
}

} // namespace

bool has_float_total(const Aggref* call) {
    return call->aggtype == FLOAT4OID || call->aggtype == FLOAT8OID;
}

bool may_overflow(const Aggref* call) {
    if (call->aggfnoid >= FirstGenbkiObjectId || call->aggkind != AGGKIND_NORMAL)
        return false;
    const Text name = get_func_name(call->aggfnoid);
    if (same_text(name, "min") || same_text(name, "max") || same_text(name, "any_value"))
        return false;
    if (!has_float_total(call))
        return call->aggtype == INTERVALOID || call->aggtype == MONEYOID;
    return vec_of<TargetEntry>(call->args).any([&](const TargetEntry* argument) {
        return may_be_huge(argument->expr, call->aggtype);
    });
}

Expr* Magnitude::scaled_up(Expr* total) const {
    return scale != nullptr ? operate(total, "/", scale) : total;
}

// NaN is larger than any number. Unlike a FILTER, a CASE also keeps a tiny constant from being scaled down to zero.
Vec<Magnitude> magnitudes_of(Expr* value) {
    const FloatType& type = type_of(value) == FLOAT4OID ? single : twofold;
    if (!may_be_huge(value, type.type))
        return {{value}};
    Expr* size = call(type.absolute_value, {value});
    Expr* limit = type.constant(std::ldexp(1, type.huge_exponent));
    Expr* scale = type.constant(std::ldexp(1, type.scale_exponent));
    const Magnitude ordinary{choose(operate(size, "<=", limit), value)};
    const Magnitude huge{choose(operate(size, ">", limit), operate(value, "*", scale)), scale};
    return {ordinary, huge};
}

bool is_of_one_magnitude(const Expr* value) {
    return whole_float_of(value) != nullptr;
}

Expr* without_magnitudes(const Expr* expr) {
    return replace_nodes(expr, [](Node* node) { return whole_float_of(expr_of(node)); });
}

} // namespace braid
