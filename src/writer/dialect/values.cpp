// Writes values for a source that is not PostgreSQL, by the tables of its dialect.

#include <algorithm>

#include "dialects/literals.h"
#include "dialects/locales.h"
#include "dialects/nulls.h"
#include "pg/compat_collation.h"
#include "query/build.h"
#include "writer/dialect/printer.h"
#include "writer/dialect/strings.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;
using dialects::orders_by_bytes;
using dialects::When;

namespace {

const Const* as_value(const Expr* expr) {
    const Const* value = AS(Const, expr);
    return value != nullptr && !value->constisnull ? value : nullptr;
}

bool is_at_least(const Expr* expr, int least) {
    const Const* value = as_value(expr);
    return value != nullptr && value->consttype == INT4OID && DatumGetInt32(value->constvalue) >= least;
}

bool is_named(const Call& call, std::initializer_list<Text> names) {
    return Vec<Text>(names).any([&](Text name) { return same_text(name, call.name); });
}

Text range_check(const dialects::Dialect& dialect, Oid integer_type) {
    if (integer_type == INT2OID)
        return dialect.checked[0];
    return integer_type == INT4OID ? dialect.checked[1] : dialect.checked[2];
}

Expr* filter_of(const Expr* call) {
    if (const Aggref* aggregate = AS(Aggref, call))
        return aggregate->aggfilter;
    const WindowFunc* windowed = AS(WindowFunc, call);
    return windowed != nullptr ? windowed->aggfilter : nullptr;
}

bool only_sums(const dialects::Dialect& dialect, const Call& call) {
    const dialects::Type* type =
        same_text(call.name, "sum") ? dialect.type(family_of(type_of(call.arguments[0]))) : nullptr;
    return type != nullptr && type->is_summed;
}

// The result of arithmetic is signed already.
bool may_be_unsigned(const dialects::Dialect& dialect, const Expr* whole, const Expr* operand) {
    if (dialect.signed_operand == nullptr || !(IsA(whole, OpExpr) || IsA(whole, FuncExpr)))
        return false;
    if (family_of(type_of(whole)) != Family::integer || getBaseType(type_of(operand)) != INT8OID)
        return false;
    return !IsA(operand, OpExpr) && !columns_in(operand).empty();
}

} // namespace

void DialectPrinter::refuse_inexact(Text what) {
    refuse(concat("the ", dialect_.name, " dialect has no exact form of ", what));
}

void DialectPrinter::require_comparable(const Expr* expr, Oid collation, bool is_ordered) {
    const Family family = family_of(type_of(expr));
    if (!dialect_.compares(family))
        return refuse_inexact(concat("comparing values of the type ", format_type_be(type_of(expr))));
    if (family == Family::decimal && !computes_all_numbers()) {
        const Extent extent = extents_.of(expr);
        if (!extents_.fits(extent) && (extent.kind != Extent::stored || dialect_.scales_decimals))
            return refuse("a number may have more digits than the source computes with");
    }
    if (family == Family::padded && IsA(expr, Var))
        require_known_padding(expr);
    if (is_ordered && !is_string(expr) && needs_sort_key(expr, collation))
        refuse_inexact(concat("this ordering of the type ", format_type_be(type_of(expr))));
    if (is_string(expr) && OidIsValid(collation) &&
        !(is_ordered ? orders_by_bytes(collation) : get_collation_isdeterministic(collation)))
        refuse(concat("the source has no collation that is known to match \"", get_collation_name(collation), "\""));
}

void DialectPrinter::wrapped(Text form, const Expr* expr) {
    if (form == nullptr)
        return value(expr);
    fill(form, [&](Text /*placeholder*/) { value(expr); });
}

// Where decimals are scaled, the value as one with so many decimal places.
void DialectPrinter::aligned(const Expr* expr, int scale) {
    if (scale > 0 && rounds_by_precision(expr))
        return narrowed_beside(expr, scale);
    const Extent extent = scale > 0 && dialect_.scales_decimals ? extents_.of(expr) : Extent{};
    if (extent.kind == Extent::null || extent.scale == scale)
        return keyed(expr);
    if (!extents_.fits({extent.kind, scale, extent.bound}))
        return refuse("a number may have more digits than the source computes with");
    wrapped(concat("({0} * ", power_of_ten(scale - extent.scale), ")"), expr);
}

// A literal yields to the collation of whatever it meets.
void DialectPrinter::keyed(const Expr* expr) {
    if (try_number_key(expr))
        return;
    const dialects::Type* type = dialect_.type(family_of(type_of(expr)));
    wrapped(type != nullptr && type->key != nullptr && reads_rows(expr) ? type->key : nullptr, expr);
}

// An output of the whole statement, in a form that the hub's input function reads.
void DialectPrinter::result_value(const Expr* expr) {
    if (try_fetched(expr))
        return;
    const Family family = family_of(type_of(expr));
    const dialects::Type* type = dialect_.type(family);
    const StoredColumn* stored = unwrapped_column(expr);
    if (stored != nullptr && !current_->is_grouped) // the hub does what the `seen` form would
        return put(stored->part());
    const int scale = family == Family::decimal && dialect_.scales_decimals ? extents_.of(expr).scale : 0;
    if (scale > 0)
        return wrapped(psprintf("({0} || 'e-%d')", scale), expr);
    wrapped(type != nullptr ? type->result : nullptr, expr);
}

void DialectPrinter::literal(const Const* constant) {
    const Family family = family_of(constant->consttype);
    // A bare NULL may be taken for an integer.
    const bool is_number = family == Family::integer || family == Family::decimal;
    if (constant->constisnull && dialect_.extras != nullptr && dialect_.compares(family) && !is_number)
        return put("CAST(NULL AS ", dialect_.type(family)->name, ")");
    if (constant->constisnull)
        return put(dialects::null_literal(dialect_, family));
    const Extent extent = extents_.of(expr_of(constant));
    const bool is_listed = dialect_.compares(family) || family == Family::boolean;
    const Text text = is_listed && (family != Family::decimal || extents_.fits(extent))
                          ? dialects::literal(dialect_, constant->consttype, constant->constvalue, extent.scale)
                          : nullptr;
    if (text == nullptr)
        return refuse_inexact(concat("this value of the type ", format_type_be(constant->consttype)));
    put(text);
}

bool DialectPrinter::holds(When when, const Call& call) const {
    const Vec<Expr*>& given = call.arguments;
    switch (when) {
    case When::always:
        return true;
    case When::nonzero_divisor:
        return is_never_zero(given[1]);
    case When::in_string:
        return is_at_least(given[1], 1) && is_at_least(given.back(), 0);
    case When::not_negative:
        return is_at_least(given[1], 0);
    case When::pattern:
    case When::ascii_pattern:
        return is_sendable_pattern(given[1]) && GetDatabaseEncoding() == PG_UTF8 &&
               (when == When::pattern || pg::folds_only_ascii(call.collation));
    case When::ascii_case:
        return pg::folds_only_ascii(call.collation);
    case When::ordered: // which of two equal strings is kept shows in their padding
        return (family_of(type_of(given[0])) != Family::padded || dialect_.extras != nullptr) &&
               !needs_sort_key(given[0], call.collation);
    case When::has_sort_key:
        return has_sort_key(given[0], call.collation);
    case When::known_case:
        return dialects::locale_for_letter_case(call.collation) != nullptr;
    case When::plain_pattern:
        return as_value(given[1]) != nullptr &&
               strchr(TextDatumGetCString(as_value(given[1])->constvalue), '\\') == nullptr;
    case When::positive:
        return is_at_least(given.back(), 1);
    case When::short_sum:
        return extents_.is_short(extents_.of(given[0]));
    case When::roomy_sum:
        return extents_.has_at_most(30, extents_.of(given[0]));
    }
    return false;
}

const dialects::Spelling* DialectPrinter::spelling_of(const Call& call) const {
    Family given[lengthof(dialects::Spelling::arguments)] = {};
    if (call.name == nullptr || call.arguments.size() > static_cast<int>(lengthof(given)))
        return nullptr;
    for (int index = 0; index < call.arguments.size(); ++index) {
        given[index] = family_of(type_of(call.arguments[index]));
        if (!dialect_.compares(given[index]) && !only_sums(dialect_, call))
            return nullptr;
    }
    const auto takes = [](Family listed, Family family) {
        return listed == family || (listed == Family::any && family != Family::none);
    };
    for (const dialects::Spelling& spelling : dialect_.spellings)
        if (same_text(spelling.name, call.name) && std::ranges::equal(spelling.arguments, given, takes) &&
            holds(spelling.when, call))
            return &spelling;
    return nullptr;
}

void DialectPrinter::spelled_call(const Expr* expr) {
    if (try_field(expr) || try_in_local_time(expr) || try_ordered_aggregate(expr))
        return;
    Call call = as_call(expr);
    if (try_string_call(expr, call))
        return;
    if (same_text(call.name, "to_char"))
        return formatted(call);
    const Aggref* aggregate = AS(Aggref, expr);
    const WindowFunc* windowed = AS(WindowFunc, expr);
    const bool is_distinct = aggregate != nullptr && aggregate->aggdistinct != NIL;
    Expr* filter = filter_of(expr);
    if (is_distinct)
        require_plain_equality(nth<TargetEntry>(aggregate->args, 0)->expr);
    // Every listed aggregate skips nulls.
    if (same_text(call.name, "count") && !call.arguments.empty() && !is_distinct &&
        !dialect_.compares(family_of(type_of(call.arguments[0]))))
        call.arguments[0] = choose(is_not_null(call.arguments[0]), integer(1));
    if (filter != nullptr)
        call.arguments = {choose(filter, call.arguments.empty() ? integer(1) : call.arguments[0])};

    const dialects::Spelling* spelling = spelling_of(call);
    if (spelling == nullptr || (is_distinct && strstr(spelling->form, "{distinct}") == nullptr) ||
        (windowed != nullptr && strstr(spelling->form, "{over}") == nullptr) ||
        !(dialect_.compares(family_of(type_of(expr))) || only_sums(dialect_, call)))
        return refuse_inexact(call.name != nullptr ? concat("this use of ", call.name) : "this function");
    if (!only_sums(dialect_, call)) {
        for (const Expr* argument : call.arguments)
            require_comparable(argument, call.collation, false);
    }
    const bool has_pattern = spelling->when == When::pattern || spelling->when == When::ascii_pattern;
    // See extremes.h. Without a condition the shortcut is right.
    const bool may_take_shortcut =
        dialect_.opaque != nullptr && is_named(call, {"min", "max"}) && !is_trial_ &&
        !(current_->where.empty() && current_->from.size() == 1 && current_->from[0]->leaf != nullptr);

    const Extent extent = extents_.of(expr);
    const bool is_decimal = family_of(type_of(expr)) == Family::decimal && !computes_all_numbers();
    if (is_decimal && !extents_.fits(extent) &&
        (extent.kind == Extent::unusable || !is_named(call, {"sum", "min", "max"})))
        return refuse("a number may have more digits than the source computes with");
    const int scale = is_decimal && is_named(call, {"+", "-", "%"}) ? extent.scale : 0;
    const bool narrows_operands = rounds_by_precision(expr) && is_named(call, {"+", "-", "*"});
    if (narrows_operands)
        require_room_for(call);
    const bool was_in_having = std::exchange(is_in_having_, is_in_having_ && aggregate == nullptr);
    const auto write = [&](Text /*placeholder*/) {
        fill(spelling->form, [&](Text name) {
            if (*name == 'd')
                put(is_distinct ? "DISTINCT " : "");
            else if (*name == 'o' && windowed != nullptr && !is_trial_)
                window(current_->windows[static_cast<int>(windowed->winref) - 1]);
            else if (*name == 's')
                put(psprintf("%d", extent.scale));
            else if (*name == 'k')
                sortable(call.arguments[name[1] - '0'], call.collation);
            else if (*name == 'l')
                locale(dialects::locale_for_letter_case(call.collation));
            else if (*name == 'r')
                value(call.arguments[name[1] - '0']);
            else if (has_pattern && *name == '1')
                pattern(call.arguments[1], {true, dialects::Folding::none});
            else if (may_take_shortcut && *name == '0')
                fill(dialect_.opaque, [&](Text /*placeholder*/) { keyed(call.arguments[0]); });
            else if (*name != 'o' && may_be_unsigned(dialect_, expr, call.arguments[*name - '0']))
                wrapped(dialect_.signed_operand, call.arguments[*name - '0']);
            else if (narrows_operands)
                narrowed(call.arguments[*name - '0']);
            else if (*name != 'o')
                aligned(call.arguments[*name - '0'], scale);
        });
    };
    const Text check = extents_.may_overflow(expr) ? range_check(dialect_, getBaseType(type_of(expr))) : "{0}";
    if (check == nullptr)
        refuse("the source would not notice if a whole number overflowed");
    else
        fill(check, write);
    is_in_having_ = was_in_having;
}

// CASE and all that is short for one. `conditions` has one item fewer than `results`.
void DialectPrinter::choice(const Expr* whole, const Vec<Expr*>& conditions, const Vec<Expr*>& results) {
    const Family family = family_of(type_of(whole));
    if (family == Family::padded && dialect_.extras == nullptr)
        return refuse_inexact("a choice between padded strings");
    require_comparable(whole, InvalidOid, false);
    const int scale = family == Family::decimal ? extents_.of(whole).scale : 0;
    const Nesting around = nest(Bracket::choice);
    choice_arms(conditions, results, scale);
    nesting_ = around;
}

void DialectPrinter::choice_arms(const Vec<Expr*>& conditions, const Vec<Expr*>& results, int scale) {
    if (conditions.empty()) {
        put(results.size() > 1 ? "COALESCE(" : "(");
        each_separated(results, ", ", [&](const Expr* result) { aligned(result, scale); });
        return put(")");
    }
    put("CASE");
    for (int index = 0; index < conditions.size(); ++index) {
        put(" WHEN ");
        condition(conditions[index]);
        put(" THEN ");
        aligned(results[index], scale);
    }
    if (as_value(results.back()) != nullptr || !IsA(results.back(), Const)) {
        put(" ELSE ");
        aligned(results.back(), scale);
    }
    put(" END");
}

// Most engines give NULL if any argument is null.
void DialectPrinter::extreme(const MinMaxExpr* call) {
    const Vec<Expr*> values = vec_of<Expr>(call->args);
    if (dialect_.extras != nullptr && type_of(expr_of(call)) != NUMERICOID &&
        !needs_sort_key(expr_of(call), call->inputcollid)) {
        put(call->op == IS_GREATEST ? "greatest(" : "least(");
        each_separated(values, ", ", [&](const Expr* one) { sortable(one, call->inputcollid); });
        return put(")");
    }
    if (values.size() != 2)
        return refuse_inexact("GREATEST or LEAST of more than two values");
    Expr* first = nth<Expr>(call->args, 0);
    Expr* second = nth<Expr>(call->args, 1);
    if (!dialect_.compares(family_of(call->minmaxtype)) || getBaseType(type_of(first)) != type_of(first))
        return refuse_inexact("this use of GREATEST or LEAST");
    Expr* test = operate(second, call->op == IS_GREATEST ? ">" : "<", first);
    castNode(OpExpr, test)->inputcollid = call->inputcollid;
    choice(expr_of(call), {test, is_not_null(first)}, {second, first, second});
}

void DialectPrinter::column_value(const Var* var) {
    const TableColumn* of_table = expr_of(var) == loosely_tested_ ? table_column(expr_of(var)) : nullptr;
    if (of_table == nullptr)
        return column(var);
    Sql read = binding_of(var->varno)->sql;
    for (Part& part : read.parts)
        part.is_loosely_tested = true;
    put(read);
}

void DialectPrinter::unwrapped_value(const Expr* expr) {
    if (try_json_call(expr) || try_call_of_numbers(expr) || try_string_cast(expr))
        return;
    if (const CaseExpr* cases = AS(CaseExpr, expr)) {
        const Vec<CaseWhen*> whens = vec_of<CaseWhen>(cases->args);
        choice(expr, whens.map([&](CaseWhen* when) { return test_of(cases, when); }),
               whens.map([](CaseWhen* when) { return when->result; }) + Vec<Expr*>{cases->defresult});
    } else if (const CoalesceExpr* call = AS(CoalesceExpr, expr)) {
        if (!try_in_order(call))
            choice(expr, {}, vec_of<Expr>(call->args));
    } else if (const MinMaxExpr* call = AS(MinMaxExpr, expr)) {
        extreme(call);
    } else if (IsA(expr, NullIfExpr)) {
        OpExpr* test = shallow_copy(reinterpret_cast<const OpExpr*>(expr));
        NodeSetTag(test, T_OpExpr);
        test->opresulttype = BOOLOID;
        choice(expr, {expr_of(test)}, {expr_of(makeNullConst(type_of(expr), -1, 0)), nth<Expr>(test->args, 0)});
    } else if (const RelabelType* relabel = AS(RelabelType, expr)) {
        // Trailing spaces count in text and not in char(n), so only a comparison may pass from one to the other.
        if (family_of(relabel->resulttype) != family_of(type_of(relabel->arg)) ||
            family_of(relabel->resulttype) == Family::none)
            refuse_inexact(concat("a cast to ", format_type_be(relabel->resulttype)));
        value(relabel->arg);
    } else if (const GroupingFunc* call = AS(GroupingFunc, expr); call != nullptr && dialect_.has_grouping_sets) {
        put("GROUPING(");
        each_separated(each<Expr>(call->args), ", ", [&](const Expr* key) { keyed(key); });
        put(")");
    } else if (const SubPlan* use = AS(SubPlan, expr)) {
        spelled_subquery(use);
    } else if (IsA(expr, OpExpr) || IsA(expr, FuncExpr) || IsA(expr, Aggref) || IsA(expr, WindowFunc)) {
        spelled_call(expr);
    } else {
        refuse_inexact(reads_rows(expr) ? "this kind of expression"
                                        : concat("a parameter of the type ", format_type_be(type_of(expr))));
    }
}

// Only of a type of which the source holds every value.
bool DialectPrinter::try_parameter(const Expr* expr) {
    const Family family = family_of(type_of(expr));
    const bool is_any_string = family == Family::text || family == Family::bytes || family == Family::uuid;
    const bool is_bare =
        family == Family::boolean || family == Family::integer || (is_any_string && dialect_.compares(family));
    const bool is_cast = dialect_.extras != nullptr && dialect_.compares(family) && family != Family::decimal &&
                         family != Family::integer; // as it may be NULL
    if (!(is_bare || is_cast) || !is_for_hub(expr))
        return false;
    const Part mark = remote::parameter_mark({parameter_number(expr)});
    if (is_cast)
        put("CAST(", mark, " AS ", dialect_.type(family)->name, ")");
    else
        put(mark);
    return true;
}

void DialectPrinter::value(const Expr* expr) {
    if (!enter(expr))
        return;
    entered_value(expr);
    leave();
}

void DialectPrinter::entered_value(const Expr* expr) {
    if (try_number(expr))
        return;
    if (const Const* constant = AS(Const, expr))
        return literal(constant);
    if (try_parameter(expr))
        return;
    if (is_in_having_ && !dialect_.having_reads_keys &&
        current_->group.any([&](const SelectKey& key) { return equal(key.value, expr); })) {
        is_in_having_ = false;
        wrapped("MIN({0})", expr);
        is_in_having_ = true;
    } else if (const Var* variable = AS(Var, expr)) {
        column_value(variable);
    } else if (!is_condition(expr)) {
        unwrapped_value(expr);
    } else {
        fill(dialect_.has_boolean_values ? "{0}" : "CASE WHEN {0} THEN 1 WHEN NOT {0} THEN 0 END",
             [&](Text /*placeholder*/) { condition(expr); });
    }
}

} // namespace braid
