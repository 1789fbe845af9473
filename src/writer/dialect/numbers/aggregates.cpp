// Aggregates and window functions of numbers.

#include <cmath>

#include "query/build.h"
#include "query/overflow.h"
#include "writer/dialect/numbers/numbers.h"

extern "C" {
#include <catalog/pg_operator_d.h>
#include <utils/fmgroids.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

// The rows that a call aggregates, over which other aggregates can be written.
class Rows {
public:
    explicit Rows(const Expr* call) : window_(AS(WindowFunc, call)), aggregate_(AS(Aggref, call)) {}

    bool is_distinct() const { return aggregate_ != nullptr && aggregate_->aggdistinct != NIL; }

    // The engine would compute an argument also for the rows that FILTER drops.
    Expr* filtered(Expr* argument) const {
        Expr* filter = window_ != nullptr ? window_->aggfilter : aggregate_->aggfilter;
        return filter != nullptr ? choose(filter, argument) : argument;
    }

    Expr* aggregated(Text name, Vec<Expr*> arguments, bool is_once_each = false) const {
        Text form = concat(name, is_once_each ? "(DISTINCT " : "(", placeholders(0, arguments.size()), ")");
        if (window_ == nullptr)
            return written(form, arguments);
        const bool is_braids = strncmp(name, "braid_", strlen("braid_")) == 0;
        form = psprintf("%s{%c%d}", form, is_braids ? 'W' : 'w', arguments.size());
        arguments.push(expr_of(window_));
        return written(form, arguments);
    }

    Expr* count(const Number& term) const {
        return aggregated("count", {is_distinct() ? as_key(term) : as_bare_argument(term)}, is_distinct());
    }

    // A sum shows the most places that any of its terms does.
    Number sum(const Number& term) const {
        const NumberForm form = form_of_total(term.form);
        if (form.is_wide() && !is_distinct())
            return {form, aggregated("braid_sum", {as_argument(term)})};
        Expr* shown = written("CASE WHEN {0} IS NOT NULL THEN {1} END", {term.value, display_scale(term)});
        Expr* scale = aggregated("max", {shown});
        if (form.is_wide())
            return wide_number("braid_with_scale({0}, {1})", {aggregated("braid_sum", {as_key(term)}, true), scale});
        return {form, aggregated("sum", {term.value}, is_distinct()), scale};
    }

private:
    const WindowFunc* window_;
    const Aggref* aggregate_;
};

struct Spread {
    Text name;
    bool is_of_sample;
    bool is_root;
};

const Spread* spread_named(Text name) {
    static constexpr Spread spreads[] = {{"variance", true, false},   {"var_samp", true, false},
                                         {"var_pop", false, false},   {"stddev", true, true},
                                         {"stddev_samp", true, true}, {"stddev_pop", false, true}};
    for (const Spread& spread : spreads)
        if (same_text(spread.name, name))
            return &spread;
    return nullptr;
}

} // namespace

Number Numbers::of_aggregate(const Expr* expr, const Call& call) {
    const Rows rows(expr);
    const auto is = [&](Text name) { return same_text(call.name, name); };
    const Spread* spread = rows.is_distinct() ? nullptr : spread_named(call.name);
    if (spread == nullptr && !is("sum") && !is("avg") && !is("min") && !is("max"))
        return passed_through(expr);

    const Number term = of_any_type(rows.filtered(call.arguments[0]));
    if (is("sum"))
        return rows.sum(term);
    if (is("avg"))
        return wide_number("braid_quotient({0}, {1})", {as_argument(rows.sum(term)), rows.count(term)});
    if (spread == nullptr) {
        return {term.form, rows.aggregated(call.name, {term.value}),
                rows.aggregated(concat("arg_", call.name), {display_scale(term), term.value})};
    }
    const Number squares = rows.sum(arithmetic(term, '*', term));
    return wide_number("braid_spread({0}, {1}, {2}, {3}, {4})",
                       {rows.count(term), as_argument(rows.sum(term)), as_argument(squares),
                        boolean(spread->is_of_sample), boolean(spread->is_root)});
}

// Such as lag or any_value, which yield one of their arguments. The dialect lists those that it has.
Number Numbers::passed_through(const Expr* expr) {
    const Aggref* aggregate = AS(Aggref, expr);
    const bool is_mode = aggregate != nullptr && aggregate->aggfnoid == F_MODE;
    if (is_mode && exprTypmod(node_of(nth<TargetEntry>(aggregate->args, 0)->expr)) < 0) // 1.0 would differ from 1.00
        return wide_number("{u0}", {expr_of(expr)});
    Expr* call = deep_copy(expr);
    Vec<Expr**> places;
    if (WindowFunc* window = AS(WindowFunc, call)) {
        for (int index = 0; index < list_length(window->args); ++index)
            places.push(reinterpret_cast<Expr**>(&lfirst(list_nth_cell(window->args, index))));
    } else {
        for (TargetEntry* target : each<TargetEntry>(AS(Aggref, call)->args))
            places.push(&target->expr);
    }
    places = places.where([](Expr** place) { return is_numeric(*place); });
    const Vec<Number> arguments = places.map([&](Expr** place) { return of(Rows(expr).filtered(*place)); });
    if (arguments.empty())
        return wide_number("{u0}", {expr_of(expr)});
    NumberForm form{NumberForm::null};
    for (const Number& argument : arguments)
        form = either(form, argument.form);
    if (form.kind != NumberForm::decimal)
        form = {};
    for (int index = 0; index < places.size(); ++index) {
        // A default takes the type of the value before it.
        Expr* value = as_carried(arguments[index], form);
        *places[index] =
            form.is_wide() || places.size() == 1 ? value : cast_to_decimal(value, form.digits(), form.scale);
    }
    if (WindowFunc* window = AS(WindowFunc, call))
        window->aggfilter = nullptr;
    else
        AS(Aggref, call)->aggfilter = nullptr;
    return {form, written("{u0}", {call})};
}

Expr* continuous_percentile(const Aggref* call) {
    if (call->aggfnoid != F_PERCENTILE_CONT_FLOAT8_FLOAT8)
        return nullptr;
    const Const* fraction = AS(Const, linitial(call->aggdirectargs));
    if (fraction == nullptr || fraction->constisnull)
        return nullptr;
    const double share = DatumGetFloat8(fraction->constvalue);
    if (std::isnan(share) || share < 0 || share > 1)
        return nullptr;
    Expr* values = Rows(expr_of(call)).filtered(nth<TargetEntry>(call->args, 0)->expr);
    Expr* is_descending = boolean(nth<SortGroupClause>(call->aggorder, 0)->sortop != Float8LessOperator);
    return written("braid_percentile(list(CAST({0} AS DOUBLE)), {1}, {2})", {values, expr_of(fraction), is_descending});
}

// See rules/unions/count_in_bitmaps.cpp.
Expr* Numbers::count_in_bitmap(const Expr* expr, Expr* counted) {
    const Col column = as_column(counted);
    if (column == 0 || !may_presume_dense(column))
        return nullptr;
    ++presumptions_;
    const Rows rows(expr);
    if (type_of(column).type == DATEOID)
        return rows.aggregated("braid_count_dates", {rows.filtered(counted)});
    return rows.aggregated("braid_count_integers", {written("CAST({0} AS BIGINT)", {rows.filtered(counted)})});
}

Expr* Numbers::other_aggregate(const Expr* expr, const Call& call) {
    const Rows rows(expr);
    if (rows.is_distinct() && same_text(call.name, "count"))
        return count_in_bitmap(expr, call.arguments[0]);
    const Family family = family_of(type_of(call.arguments[0]));
    const bool is_sum = same_text(call.name, "sum");
    if (family == Family::integer && is_sum) {
        Expr* term = rows.filtered(call.arguments[0]);
        // The engine would turn sum(n + 1) into sum(n) + count(n), in which no term overflows.
        if (IsA(term, OpExpr))
            term = written("CAST({0} AS BIGINT)", {term});
        Expr* sum = rows.aggregated("sum", {term}, rows.is_distinct());
        return written("CAST({0} AS BIGINT)", {sum});
    }
    // A sum of reals is rounded to one at each step, so it depends too much on the order of its terms.
    if (family != Family::real && (family != Family::single || is_sum))
        return nullptr;
    Expr* term = written("CAST({0} AS DOUBLE)", {rows.filtered(call.arguments[0])});
    if (const Spread* spread = spread_named(call.name)) {
        const Text name = spread->is_of_sample ? "braid_float_var_samp" : "braid_float_var_pop";
        Expr* variance = rows.aggregated(name, {term}, rows.is_distinct());
        return spread->is_root ? written("sqrt({0})", {variance}) : variance;
    }
    if (!is_sum && !same_text(call.name, "avg"))
        return nullptr;
    if (is_of_one_magnitude(call.arguments[0]))
        return rows.aggregated(call.name, {term}, rows.is_distinct());
    Expr* largest = rows.aggregated("max", {written("abs({0})", {term})});
    return written("braid_float_total({0}, {1})", {rows.aggregated(call.name, {term}, rows.is_distinct()), largest});
}

} // namespace braid
