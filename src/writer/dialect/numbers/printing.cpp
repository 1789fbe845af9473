// Where the printer meets a number, at an engine that has Braid's functions for them.

#include "query/build.h"
#include "writer/dialect/printer.h"

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

// The same frame, if it is the whole partition, in words that the engine does not take for that. Its shortcut for such
// a frame hands an aggregate one state where that expects one for each row.
const Rel* without_shortcut(const Rel* window) {
    constexpr int64 more_than_all_rows = PG_INT64_MAX / 2;
    const int options = window->frame != nullptr ? window->frame->frameOptions : FRAMEOPTION_DEFAULTS;
    const bool are_all_peers = window->order.empty() && (options & FRAMEOPTION_ROWS) == 0;
    const auto reaches_edge = [&](int unbounded, int current_row) {
        return (options & unbounded) != 0 || (are_all_peers && (options & current_row) != 0);
    };
    if ((options & FRAMEOPTION_EXCLUSION) != 0 ||
        !reaches_edge(FRAMEOPTION_START_UNBOUNDED_PRECEDING, FRAMEOPTION_START_CURRENT_ROW) ||
        !reaches_edge(FRAMEOPTION_END_UNBOUNDED_FOLLOWING, FRAMEOPTION_END_CURRENT_ROW))
        return window;
    Rel* changed = edit(window);
    changed->frame = makeNode(WindowClause);
    changed->frame->frameOptions = FRAMEOPTION_NONDEFAULT | FRAMEOPTION_ROWS | FRAMEOPTION_BETWEEN |
                                   FRAMEOPTION_START_OFFSET_PRECEDING | FRAMEOPTION_END_UNBOUNDED_FOLLOWING;
    changed->exprs = {bigint(more_than_all_rows), nullptr};
    return changed;
}

bool is_float(const Expr* expr) {
    return family_of(type_of(expr)) == Family::real || family_of(type_of(expr)) == Family::single;
}

} // namespace

const Rel* DialectPrinter::leaf_of(Col column) const {
    const Binding* binding = binding_of(column);
    return binding != nullptr ? binding->leaf : nullptr;
}

bool DialectPrinter::is_free_number(const Expr* expr) const {
    return computes_all_numbers() && is_numeric(expr) && (written_form(expr) == nullptr || is_grouped_key(expr));
}

void DialectPrinter::window_of(const WindowFunc* call, bool is_of_braids_aggregate) {
    if (is_trial_)
        return;
    SelectWindow over = current_->windows[static_cast<int>(call->winref) - 1];
    if (is_of_braids_aggregate)
        over.rel = without_shortcut(over.rel);
    window(over);
}

void DialectPrinter::written_value(const Expr* expr) {
    Printer::fill(written_form(expr), [&](Text name) {
        const bool has_letter = isalpha(static_cast<unsigned char>(*name)) != 0;
        const Expr* argument =
            written_argument(expr, static_cast<int>(strtol(name + (has_letter ? 1 : 0), nullptr, 10)));
        if (*name == 'w' || *name == 'W')
            window_of(AS(WindowFunc, argument), *name == 'W');
        else if (*name == 'u' && IsA(argument, Var))
            column_value(AS(Var, argument));
        else if (*name == 'u')
            unwrapped_value(argument);
        else if (written_form(argument) != nullptr &&
                 !is_grouped_key(argument)) // not counted, as the query has no such part
            written_value(argument);
        else if (*name == 'c')
            condition(argument);
        else
            value(argument);
    });
}

// Without the display scale, unless it is wide.
bool DialectPrinter::try_number(const Expr* expr) {
    if (is_free_number(expr))
        expr = numbers_.of(expr).value;
    if (written_form(expr) == nullptr)
        return false;
    written_value(expr);
    return true;
}

bool DialectPrinter::try_call_of_numbers(const Expr* expr) {
    const Expr* call = computes_all_numbers() && !is_numeric(expr) ? numbers_.other_call(expr) : nullptr;
    if (call != nullptr)
        written_value(call);
    return call != nullptr;
}

bool DialectPrinter::try_number_key(const Expr* expr) {
    if (!is_free_number(expr))
        return false;
    value(as_key(numbers_.of(expr)));
    return true;
}

bool DialectPrinter::has_one_scale(const Rel* rel, Col column) const {
    if (family_of(type_of(column).type) != Family::decimal || type_of(column).typmod >= 0)
        return true;
    return computes_all_numbers() && Numbers(*this, rel).form_of(column).kind == NumberForm::decimal;
}

void DialectPrinter::listed_value(const Expr* expr, Col column) {
    value(is_free_number(expr) ? as_carried(numbers_.of(expr), numbers_.form_of(column)) : expr);
}

void DialectPrinter::output_at(const Select* select, int index, Outputs outputs) {
    const Expr* expr = select->outputs[index];
    if (!is_free_number(expr))
        return output(expr, outputs);
    const Number number = numbers_.of(expr);
    if (outputs == Outputs::result)
        value(as_result(number));
    else if (outputs == Outputs::stored) // the column's type reads it
        value(written("braid_text({0})", {as_argument(number)}));
    else
        value(as_carried(number, numbers_.form_of(select->columns[index])));
}

// False where the general way is right, which places a value from the hub among the decimals.
bool DialectPrinter::try_compare_numbers(const Expr* left, Text op, const Expr* right) {
    if (!computes_all_numbers())
        return false;
    if (is_float(left) && family_of(type_of(left)) != family_of(type_of(right))) {
        value(written(concat("(CAST({0} AS DOUBLE) ", op, " CAST({1} AS DOUBLE))"), {expr_of(left), expr_of(right)}));
        return true;
    }
    if (!is_numeric(left))
        return false;
    const Number number = numbers_.of(left);
    const bool is_with_value = !number.form.is_wide() && (IsA(right, Const) || is_for_hub(right));
    if (is_with_value && !numbers_.may_rest_on_sample(left))
        return false;
    Expr* test = Numbers::comparison(number, op, numbers_.of(right));
    const Expr* bounded = !reads_rows(right) ? left : !reads_rows(left) ? right : nullptr;
    value(bounded != nullptr && numbers_.may_rest_on_sample(bounded) ? Numbers::unforeseeable(test) : test);
    return true;
}

bool DialectPrinter::try_number_in_list(const Expr* left, const Expr* array) {
    if (!computes_all_numbers() || !is_numeric(left))
        return false;
    const Number number = numbers_.of(left);
    if (number.form.is_wide())
        value(Numbers::membership(number, array));
    return number.form.is_wide();
}

// `op` is IN, or an operator with ANY or ALL.
bool DialectPrinter::try_number_among(const Expr* left, Text op, const Subquery& subquery) {
    if (!computes_all_numbers() || !is_numeric(left))
        return false;
    const Col column = subquery.columns[0];
    Expr* carried = written("{u0}", {var(column)});
    const Number right = from_carried(carried, numbers_.form_of(column));
    const Vec<Expr*> sides = as_comparable({numbers_.of(left), right});
    const Select* body = is_trial_ ? nullptr : as_select(subquery.rel, subquery.columns);
    if (body != nullptr && sides[1] != carried)
        body = make<Select>(Select{.from = {make<From>(nullptr, body, subquery.columns)}, .outputs = {sides[1]}});
    put("(");
    value(sides[0]);
    put(op);
    subquery_body(body);
    put(")");
    return true;
}

} // namespace braid
