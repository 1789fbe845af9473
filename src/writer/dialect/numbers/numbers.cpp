#include "writer/dialect/numbers/numbers.h"

#include "query/build.h"
#include "query/subquery.h"

extern "C" {
#include <utils/fmgroids.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

// Stands around a key of the GROUP BY clause, in the clauses after it.
constexpr Text grouped_key = "{grouped}";

// The dialect's own spelling gives a decimal with as many places as PostgreSQL shows.
NumberForm form_of_field(const Expr* call) {
    constexpr int digits_of_an_epoch = 17, digits_of_a_field = 10, places_of_microseconds = 6,
                  places_of_milliseconds = 3;
    const Const* field = AS(Const, nth<Expr>(AS(FuncExpr, call)->args, 0));
    if (field == nullptr || field->constisnull)
        return {};
    const Text name = TextDatumGetCString(field->constvalue);
    const bool is_of_date = family_of(type_of(nth<Expr>(AS(FuncExpr, call)->args, 1))) == Family::date;
    int scale = 0;
    if (pg_strcasecmp(name, "second") == 0 || (pg_strcasecmp(name, "epoch") == 0 && !is_of_date))
        scale = places_of_microseconds;
    else if (pg_strcasecmp(name, "milliseconds") == 0)
        scale = places_of_milliseconds;
    const int digits = pg_strcasecmp(name, "epoch") == 0 ? digits_of_an_epoch : digits_of_a_field;
    return NumberForm::of_decimals(units_of_power(digits + scale) - 1, scale);
}

// The fields that repeat are NULL for an infinite date.
bool may_be_infinite(const FuncExpr* extract) {
    const Const* field = AS(Const, nth<Expr>(extract->args, 0));
    if (field == nullptr || field->constisnull)
        return false;
    const Text name = TextDatumGetCString(field->constvalue);
    return Vec<Text>{"year", "isoyear", "epoch"}.any([&](Text endless) { return pg_strcasecmp(name, endless) == 0; });
}

Number finite_or_not(const FuncExpr* extract, Expr* if_finite) {
    FuncExpr* as_double = shallow_copy(extract);
    as_double->funcresulttype = FLOAT8OID;
    return wide_number("braid_numeric(CASE WHEN isfinite({0}) THEN CAST({1} AS VARCHAR) "
                       "WHEN {0} > 0 THEN 'Infinity' WHEN {0} < 0 THEN '-Infinity' END)",
                       {expr_of(as_double), if_finite});
}

bool is_integer_as_numeric(const Expr* expr) {
    const FuncExpr* call = AS(FuncExpr, expr);
    return call != nullptr && list_length(call->args) == 1 &&
           family_of(type_of(nth<Expr>(call->args, 0))) == Family::integer && same_text(as_call(expr).name, "numeric");
}

// How a cache gives back numbers of different scales; see query/held_columns.h. It rounds nothing away.
bool is_value_with_scale(const Expr* expr) {
    const FuncExpr* call = AS(FuncExpr, expr);
    return call != nullptr && call->funcid == F_ROUND_NUMERIC_INT4 && call->funcformat == COERCE_SQL_SYNTAX;
}

// How a cache gives back a column with numbers that no decimal holds.
bool is_unsealed(const Expr* expr) {
    const FuncExpr* call = AS(FuncExpr, expr);
    return call != nullptr && list_length(call->args) == 2 && type_of(nth<Expr>(call->args, 0)) == BYTEAOID &&
           call->funcid == own_function("unseal", {BYTEAOID, ANYELEMENTOID});
}

Units largest_integer(Oid type) {
    return Units{1} << (get_typlen(type) * BITS_PER_BYTE - 1);
}

} // namespace

bool is_numeric(const Expr* expr) {
    return family_of(type_of(expr)) == Family::decimal;
}

bool is_grouped_key(const Expr* expr) {
    return written_form(expr) == grouped_key;
}

Number Numbers::of(const Expr* expr) {
    check_stack_depth();
    CHECK_FOR_INTERRUPTS();
    if (is_integer_as_numeric(expr))
        return of_any_type(nth<Expr>(AS(FuncExpr, expr)->args, 0));
    const bool is_judged_alike = !is_anywhere_ || (IsA(expr, SubPlan) && AS(SubPlan, expr)->args == NIL);
    if (is_judged_alike && surroundings_.is_sent_value(expr)) // nothing is known of its scale
        return wide_number("braid_numeric({0})", {cast(expr_of(expr), TEXTOID)});
    return lowered(expr);
}

Number Numbers::lowered(const Expr* expr) {
    if (is_grouped_key(expr))
        return of_grouped_key(written_argument(expr, 0));
    switch (nodeTag(expr)) {
    case T_Const:
        return number_of(AS(Const, expr));
    case T_Var:
        return of_column(AS(Var, expr));
    case T_RelabelType:
        return of(AS(RelabelType, expr)->arg);
    case T_CaseExpr:
        return of_case(AS(CaseExpr, expr));
    case T_CoalesceExpr:
        return of_coalesce(AS(CoalesceExpr, expr));
    case T_MinMaxExpr:
        return of_extreme(AS(MinMaxExpr, expr));
    case T_NullIfExpr:
        return of_nullif(reinterpret_cast<const OpExpr*>(expr));
    case T_SubPlan:
        return of_subquery(AS(SubPlan, expr));
    default:
        return of_call(expr);
    }
}

// A numeric or an integer.
Number Numbers::of_any_type(const Expr* expr) {
    if (is_numeric(expr))
        return of(expr);
    if (const Const* constant = AS(Const, expr))
        return number_of(constant);
    return {NumberForm::of_decimals(largest_integer(type_of(expr)), 0), written("{0}", {with_overflow_check(expr)})};
}

Number Numbers::of_call(const Expr* expr) {
    const Call call = as_call(expr);
    if (IsA(expr, Aggref) || IsA(expr, WindowFunc))
        return of_aggregate(expr, call);
    if (is_value_with_scale(expr)) {
        const Number number = of(call.arguments[0]);
        Expr* scale = written("CAST({0} AS INTEGER)", {call.arguments[1]});
        if (number.form.kind == NumberForm::decimal)
            return {number.form.showing(0, number.form.scale), number.value, scale};
    }
    if (Expr* read = from_text(expr))
        return {{}, read};
    if (is_unsealed(expr)) // the bytes are its text
        return wide_number("braid_numeric(decode({0}))", {call.arguments[0]});
    Expr* listed = written("{u0}", {expr_of(expr)});
    if (call.name != nullptr && strncmp(call.name, "extract", strlen("extract")) == 0) {
        if (!may_be_infinite(AS(FuncExpr, expr)))
            return {form_of_field(expr), listed};
        if (!presumes_narrow_)
            return finite_or_not(AS(FuncExpr, expr), listed);
        ++presumptions_;
        return {form_of_field(expr), listed};
    }
    if (const std::optional<Number> number = of_function(call))
        return *number;
    return wide_number("braid_numeric({0})", {listed}); // which the printer refuses, unless the dialect lists it
}

// The two parts of a scaled number would each run the subquery.
Number Numbers::of_subquery(const SubPlan* use) {
    const NumberForm form = form_of(subquery_at(use->plan_id)->columns[0]);
    Expr* value = written("{u0}", {expr_of(use)});
    if (form.kind != NumberForm::scaled)
        return {form, value};
    return wide_number("(SELECT braid_with_scale(n.v, n.s) FROM (SELECT {0} AS n))", {value});
}

Number Numbers::of_grouped_key(const Expr* key) {
    Number number = of(key);
    Expr* scale = written("any_value({0})", {display_scale(number)});
    if (number.form.is_wide())
        return wide_number("braid_with_scale({0}, {1})", {as_key(number), scale});
    number.scale = scale;
    return number;
}

NumberForm Numbers::form_anywhere(const Expr* expr) {
    const bool was_anywhere = std::exchange(is_anywhere_, true);
    const int presumptions = presumptions_;
    const NumberForm form = of(expr).form;
    is_anywhere_ = was_anywhere;
    presumptions_ = presumptions;
    return form;
}

Expr* Numbers::other_call(const Expr* expr) {
    if (Expr* read = from_text(expr))
        return read;
    const CoerceViaIO* conversion = AS(CoerceViaIO, expr);
    if (conversion != nullptr && is_numeric(conversion->arg) && family_of(conversion->resulttype) == Family::text)
        return written("braid_text({0})", {as_argument(of(conversion->arg))});
    const Call call = as_call(expr);
    if (const Aggref* aggregate = AS(Aggref, expr); aggregate != nullptr && aggregate->aggorder != NIL)
        return continuous_percentile(aggregate);
    if (call.name == nullptr || call.arguments.empty())
        return nullptr;
    if (IsA(expr, Aggref) || IsA(expr, WindowFunc))
        return other_aggregate(expr, call);
    return is_numeric(call.arguments[0]) ? from_numeric(expr, call) : integer_call(expr, call);
}

const Select* Numbers::with_scales_of_keys(const Select* select) {
    const Vec<Expr*> keys = select->group.map([](const SelectKey& key) { return key.value; });
    const Vec<Expr*> varying =
        keys.where([&](const Expr* key) { return is_numeric(key) && form_anywhere(key).kind >= NumberForm::scaled; });
    if (varying.empty())
        return select;
    const auto marked = [&](Expr* expr) {
        return replace_nodes(expr, [&](Node* node) -> Expr* {
            if (contains_equal(varying, expr_of(node)))
                return written(grouped_key, {expr_of(node)});
            const bool is_whole = IsA(node, Aggref) || IsA(node, GroupingFunc) || contains_equal(keys, expr_of(node));
            return is_whole ? expr_of(node) : nullptr;
        });
    };
    const auto marked_key = [&](const SelectKey& key) { return SelectKey{marked(key.value), key.key}; };
    Select* changed = make<Select>(*select);
    changed->outputs = select->outputs.map(marked);
    changed->having = select->having.map(marked);
    changed->order = select->order.map(marked_key);
    changed->distinct_on = select->distinct_on.map(marked_key);
    changed->windows = select->windows.map([&](const SelectWindow& window) {
        return SelectWindow{window.rel, window.partition.map(marked_key), window.order.map(marked_key)};
    });
    return changed;
}

} // namespace braid
