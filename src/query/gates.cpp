#include <cstdlib>

#include "query/gates.h"

#include "query/build.h"

extern "C" {
#include <access/stratnum.h>
#include <utils/array.h>
#include <utils/date.h>
#include <utils/fmgroids.h>
#include <utils/timestamp.h>
}

namespace braid {
namespace {

// As many values of a list bound as PostgreSQL's own prover looks at.
constexpr int most_listed_values = 100;

bool is_calendar_wide(const Expr* unit) {
    const Const* constant = AS(Const, unit);
    if (constant == nullptr || constant->constisnull)
        return false;
    const Text name = TextDatumGetCString(constant->constvalue);
    return Vec<Text>{"year", "isoyear", "epoch", "decade", "century", "millennium"}.any(
        [&](Text unit) { return pg_strcasecmp(unit, name) == 0; });
}

// The argument in which the function never decreases, or null.
const Expr* monotonic_argument(Oid function, const List* arguments) {
    const auto argument = [&](int index) { return nth<Expr>(arguments, index); };
    switch (function) {
    case F_DATE_TIMESTAMP:
    case F_DATE_TIMESTAMPTZ:
    case F_TIMESTAMP_DATE:
    case F_TIMESTAMP_TIMESTAMPTZ:
    case F_TIMESTAMPTZ_DATE:
    case F_TIMESTAMPTZ_TIMESTAMP:
    case F_INT4_INT2:
    case F_INT8_INT2:
    case F_INT8_INT4:
    case F_NUMERIC_INT4:
    case F_NUMERIC_INT8:
    case F_INT4_NUMERIC:
    case F_INT8_NUMERIC:
    case F_INT4_FLOAT8:
    case F_FLOAT8_NUMERIC:
    case F_FLOOR_NUMERIC:
        return argument(0);
    case F_DATE_TRUNC_TEXT_TIMESTAMP:
    case F_DATE_TRUNC_TEXT_TIMESTAMPTZ:
        return IsA(argument(0), Const) ? argument(1) : nullptr;
    case F_EXTRACT_TEXT_DATE:
    case F_EXTRACT_TEXT_TIMESTAMP:
    case F_EXTRACT_TEXT_TIMESTAMPTZ:
    case F_DATE_PART_TEXT_TIMESTAMP:
    case F_DATE_PART_TEXT_TIMESTAMPTZ:
        return is_calendar_wide(argument(0)) ? argument(1) : nullptr;
    case F_DATE_PLI:
    case F_DATE_MII:
        return IsA(argument(1), Const) ? argument(0) : nullptr;
    case F_INT4DIV: {
        const Const* divisor = AS(Const, argument(1));
        return divisor != nullptr && DatumGetInt32(divisor->constvalue) > 0 ? argument(0) : nullptr;
    }
    default:
        return nullptr;
    }
}

bool never_decreases_with(const Expr* value, const Expr* key) {
    if (value == nullptr || equal(value, key))
        return value != nullptr;
    if (const FuncExpr* call = AS(FuncExpr, value))
        return never_decreases_with(monotonic_argument(call->funcid, call->args), key);
    const OpExpr* call = AS(OpExpr, value);
    return call != nullptr && never_decreases_with(monotonic_argument(get_opcode(call->opno), call->args), key);
}

Expr* with_value(const Expr* expr, const Expr* key, Expr* value) {
    return replace_nodes(expr, [&](Node* node) { return equal(node, key) ? value : nullptr; });
}

Expr* interval_of(int64 microseconds) {
    return expr_of(makeConst(INTERVALOID, -1, InvalidOid, sizeof(Interval),
                             PointerGetDatum(make<Interval>(microseconds)), false, false));
}

// Whether functions can be applied to the value and its neighbours without an overflow.
bool is_moderate(const Expr* value) {
    const Const* constant = AS(Const, value);
    if (constant == nullptr)
        return true;
    constexpr int64 days = 365LL * 4000;
    switch (constant->consttype) {
    case DATEOID:
        return std::abs(int64{DatumGetDateADT(constant->constvalue)}) < days;
    case TIMESTAMPOID:
    case TIMESTAMPTZOID:
        return DatumGetTimestamp(constant->constvalue) > -days * USECS_PER_DAY &&
               DatumGetTimestamp(constant->constvalue) < days * USECS_PER_DAY;
    case INT4OID:
        return std::abs(int64{DatumGetInt32(constant->constvalue)}) < PG_INT32_MAX;
    default:
        return constant->consttype == INT2OID;
    }
}

// The value next to a bound that excludes its own value: x < '2026-01-01' is x <= '2025-12-31'.
Expr* neighbour(Expr* value, bool below) {
    const Oid type = type_of(value);
    if (type == TIMESTAMPOID || type == TIMESTAMPTZOID)
        return operate(value, below ? "-" : "+", interval_of(1));
    return type == DATEOID || type == INT4OID ? operate(value, below ? "-" : "+", integer(1)) : value;
}

// Local time runs backwards when the clocks are set back, so near a change nothing is monotonic.
Expr* is_near_clock_change(Expr* moment) {
    const auto offset_at = [&](Text sign) {
        Expr* unit = expr_of(makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum("timezone"), false, false));
        return call(F_DATE_PART_TEXT_TIMESTAMPTZ,
                    {unit, operate(cast(moment, TIMESTAMPTZOID), sign, interval_of(USECS_PER_DAY))});
    };
    return operate(offset_at("-"), "<>", offset_at("+"));
}

bool is_upper(int strategy) {
    return strategy <= BTEqualStrategyNumber;
}

bool is_lower(int strategy) {
    return strategy >= BTEqualStrategyNumber;
}

bool is_strict(int strategy) {
    return strategy == BTLessStrategyNumber || strategy == BTGreaterStrategyNumber;
}

// Whether the bound's extreme value, on the side that the condition faces, satisfies the condition.
Expr* reaches(const Comparison& bound, const Comparison& condition, bool bound_is_upper) {
    Comparison test = condition;
    bool strict = is_strict(condition.strategy);
    Expr* exception = boolean(false);
    if (equal(condition.left, bound.left)) {
        if (bound.family != condition.family || bound.collation != condition.collation)
            return boolean(true);
        test.left = bound.right;
        test.left_type = bound.right_type;
        strict |= is_strict(bound.strategy);
    } else {
        if (!never_decreases_with(condition.left, bound.left) || type_of(bound.right) != type_of(bound.left) ||
            !is_moderate(bound.right))
            return boolean(true);
        test.left = with_value(condition.left, bound.left,
                               is_strict(bound.strategy) ? neighbour(bound.right, bound_is_upper) : bound.right);
        if (type_of(bound.left) != DATEOID && any_node(condition.left, [](Node* node) {
                return IsA(node, FuncExpr) && func_volatile(castNode(FuncExpr, node)->funcid) != 'i';
            }))
            exception = is_near_clock_change(bound.right);
    }
    test.strategy = bound_is_upper ? (strict ? BTGreaterStrategyNumber : BTGreaterEqualStrategyNumber)
                                   : (strict ? BTLessStrategyNumber : BTLessEqualStrategyNumber);
    Expr* gate = compare(test);
    return gate != nullptr ? any_of({gate, exception}) : boolean(true);
}

Vec<Expr*> listed_values(const Expr* array) {
    const Const* constant = AS(Const, array);
    if (constant == nullptr || constant->constisnull)
        return {};
    ArrayType* values = DatumGetArrayTypeP(constant->constvalue);
    if (ArrayGetNItems(ARR_NDIM(values), ARR_DIMS(values)) > most_listed_values)
        return {};
    int16 length = 0;
    bool by_value = false;
    get_typlenbyval(ARR_ELEMTYPE(values), &length, &by_value);
    Vec<Expr*> listed;
    Datum value = 0;
    bool is_null = false;
    for (ArrayIterator items = array_create_iterator(values, 0, nullptr); array_iterate(items, &value, &is_null);)
        listed.push(
            expr_of(makeConst(ARR_ELEMTYPE(values), -1, constant->constcollid, length, value, is_null, by_value)));
    return listed;
}

Expr* overlap(const Comparison& bound, const Comparison& condition) {
    if (bound.with_any) {
        const Vec<Expr*> gates = listed_values(bound.right).map([&](Expr* value) {
            Comparison one = bound;
            one.right = value;
            one.with_any = false;
            return overlap(one, condition);
        });
        return gates.empty() ? boolean(true) : any_of(gates);
    }
    if (bound.is_equality() && equal(bound.left, condition.left) && bound.family == condition.family &&
        bound.collation == condition.collation) {
        Comparison test = condition;
        test.left = bound.right;
        test.left_type = bound.right_type;
        Expr* gate = compare(test);
        return gate != nullptr ? gate : boolean(true);
    }
    Vec<Expr*> gates;
    if (is_upper(bound.strategy) && is_lower(condition.strategy))
        gates.push(reaches(bound, condition, true));
    if (is_lower(bound.strategy) && is_upper(condition.strategy))
        gates.push(reaches(bound, condition, false));
    return all_of(gates);
}

bool requires_null(const Expr* condition, const Expr* other) {
    const NullTest* test = AS(NullTest, condition);
    return test != nullptr && test->nulltesttype == IS_NULL && !test->argisrow && as_column(test->arg) != 0 &&
           rejects_nulls(other, columns_in(test->arg));
}

Expr* overlap(const Expr* bound, const Expr* condition, Cols columns) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (!columns_in(condition).meets(columns_in(bound)))
        return boolean(true);
    if (const CaseExpr* choice = AS(CaseExpr, condition);
        choice != nullptr && choice->arg == nullptr && list_length(choice->args) == 1) {
        const auto* when = nth<CaseWhen>(choice->args, 0);
        if (!columns_in(when->expr).meets(columns))
            return choose(when->expr, overlap(bound, when->result, columns),
                          overlap(bound, choice->defresult, columns));
    }
    // Alternatives come first, as each must then satisfy all the terms of the other side at once.
    for (const BoolExprType type : {OR_EXPR, AND_EXPR}) {
        for (const Expr* side : {condition, bound}) {
            const BoolExpr* terms = AS(BoolExpr, side);
            if (terms == nullptr || terms->boolop != type || list_length(terms->args) > most_listed_values)
                continue;
            const Vec<Expr*> gates = vec_of<Expr>(terms->args).map([&](Expr* term) {
                return side == bound ? overlap(term, condition, columns) : overlap(bound, term, columns);
            });
            return type == OR_EXPR ? any_of(gates) : all_of(gates);
        }
    }
    if (requires_null(bound, condition) || requires_null(condition, bound))
        return boolean(false);

    const Comparison wanted = as_comparison(condition, columns);
    if (const HashBound hash = as_hash_bound(bound); hash.modulus != 0) {
        const bool is_lookup = wanted.is_equality() && as_relabeled_column(wanted.left) == hash.column &&
                               type_of(wanted.right) == type_of(wanted.left) &&
                               wanted.collation == type_of(hash.column).collation;
        return is_lookup ? substitute(expr_of(bound), {{hash.column, labeled_as(hash.column, wanted.right)}})
                         : boolean(true);
    }
    const Comparison given = as_comparison(bound, columns);
    return given && wanted ? overlap(given, wanted) : boolean(true);
}

} // namespace

HashBound as_hash_bound(const Expr* bound) {
    const FuncExpr* call = AS(FuncExpr, bound);
    if (call == nullptr || call->funcid != F_SATISFIES_HASH_PARTITION || list_length(call->args) != 4)
        return {};
    const Const* modulus = AS(Const, list_nth(call->args, 1));
    const Const* remainder = AS(Const, list_nth(call->args, 2));
    const Col column = as_column(nth<Expr>(call->args, 3));
    if (modulus == nullptr || remainder == nullptr || column == 0)
        return {};
    return {DatumGetInt32(modulus->constvalue), DatumGetInt32(remainder->constvalue), column};
}

Expr* gate_for(const Vec<Expr*>& bounds, const Vec<Expr*>& conditions, Cols columns) {
    const Vec<Expr*> relevant = conditions.where([&](Expr* condition) {
        return !is_volatile(condition) && columns_in(condition).meets(columns_in(bounds) & columns);
    });
    Vec<Expr*> gates;
    for (const Expr* bound : bounds) {
        const Vec<Expr*> others = relevant.where([&](Expr* condition) { return !equal(condition, bound); });
        if (!others.empty() && !is_volatile(bound))
            gates.push(overlap(bound, all_of(others), columns));
    }
    return fold(all_of(gates));
}

} // namespace braid
