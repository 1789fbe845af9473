// Writes comparisons for a source that is not PostgreSQL. Its parameters become the marks of remote/marks.h.
//
// The exact form of a column hides it from its indexes. So a test of the column as it is stored comes first, which may
// let more rows pass, but never fewer.

#include "query/build.h"
#include "remote/expansion.h"
#include "writer/dialect/prefilters.h"
#include "writer/dialect/printer.h"

extern "C" {
#include <access/transam.h>
#include <utils/array.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;
using dialects::LocalTime;

namespace {

constexpr uint32 most_bytes_of_literals = 4000; // of an array that could be an input instead

// Whether a value from the hub can be placed among those of the source. A timestamp has no one place among instants.
bool is_placeable(Family value, Family among) {
    return value == among || (among == Family::date && (value == Family::timestamp || value == Family::instant)) ||
           (among == Family::timestamp && value == Family::date) || (among == Family::real && value == Family::single);
}

// The parser may have cast text to char(n), or varchar to text.
const Expr* bare(const Expr* expr) {
    while (const RelabelType* relabel = AS(RelabelType, expr))
        expr = relabel->arg;
    return expr;
}

bool is_moment(Family family) {
    return family == Family::date || family == Family::timestamp || family == Family::instant;
}

// Then the value has its place only at execution: a cached plan outlives the time zone.
bool depends_on_time_zone(Family value, Family among) {
    return is_moment(value) && is_moment(among) && (value == Family::instant) != (among == Family::instant);
}

} // namespace

dialects::Comparand DialectPrinter::comparand(const Expr* expr) const {
    const Family family = family_of(type_of(expr));
    if (family == Family::decimal && computes_all_numbers())
        return {family, numbers_.of(expr).form.scale};
    const Extent extent = extents_.of(expr);
    return {family, family == Family::integer       ? 0
                    : family != Family::decimal     ? -1
                    : extent.kind == Extent::stored ? dialect_.most_scale
                                                    : extent.scale};
}

// `left` and then `rest`, which is an operator and a value.
void DialectPrinter::tested(const Expr* left, const Sql& rest, bool is_filter) {
    const StoredColumn* stored = unwrapped_column(left);
    put("(");
    if (is_filter && stored != nullptr && dialect_.type(family_of(type_of(left)))->valid != nullptr)
        put(stored->part(), " ", rest, " AND ");
    keyed(left);
    put(" ", rest, ")");
}

// The left side of the source's own test for equality, which stands beside the exact one.
void DialectPrinter::loosely_tested(const Expr* expr) {
    const Expr* outer = std::exchange(loosely_tested_, bare(expr));
    value(expr);
    loosely_tested_ = outer;
}

// The same for a test of equality with `sought`, which is a value or an array.
void DialectPrinter::seeking(const Expr* left, const Sql& rest, const Expr* sought, bool is_filter) {
    const dialects::Type* type = dialect_.type(family_of(type_of(left)));
    const StoredColumn* stored = unwrapped_column(left);
    const bool is_plain_column = IsA(bare(left), Var) && stored == nullptr;
    const bool may_be_rounded = type->rounds_keys && comparand(left).scale != 0;
    if (is_plain_column && (type->key != nullptr || may_be_rounded)) {
        // Beside a lone equality of doubles, MariaDB puts the value in the column's place in the second test.
        const bool is_repeated = may_be_rounded && type->family == Family::real;
        fill(is_repeated ? "(({0} {1} OR {0} {1}) AND " : "({0} {1} AND ", [&](Text name) {
            if (*name == '0')
                loosely_tested(left);
            else
                put(rest);
        });
        wrapped(may_be_rounded ? dialect_.opaque : type->key, left);
        put(" ", rest, ")");
    } else if (is_filter && stored != nullptr && type->family == Family::uuid) {
        put("(", remote::uuids_mark(stored->sql, parameter_number(sought)), " AND ");
        tested(left, rest, is_filter);
        put(")");
    } else {
        tested(left, rest, is_filter);
    }
}

void DialectPrinter::compare_with_value(const Expr* left, Text op, const Expr* right, bool is_filter, LocalTime time) {
    dialects::Comparand among = comparand(left);
    among.time = time;
    const Const* constant = AS(Const, right);
    const bool waits_for_value = constant == nullptr || depends_on_time_zone(family_of(type_of(right)), among.family);
    Sql rest;
    if (waits_for_value)
        rest = remote::comparison_mark(op, among, parameter_number(right));
    else
        rest =
            remote::comparison(dialect_, op, among, {constant->consttype, constant->constvalue, constant->constisnull});
    Sql looser;
    if (is_filter && time != LocalTime::of_change)
        looser = narrowing(left, op, right);
    put(looser.empty() ? "" : "(");
    if (same_text(op, "="))
        seeking(left, rest, right, is_filter);
    else
        tested(left, rest, is_filter);
    put(looser, looser.empty() ? "" : ")");
}

// `left` is a timestamp. See dialects/clock_changes.h.
void DialectPrinter::compare_with_instant(const Expr* left, Text op, const Expr* right, bool is_filter) {
    const auto arm = [&](Text side, LocalTime time) {
        put("(");
        compare_with_value(left, side, right, is_filter, LocalTime::of_change);
        put(" AND ");
        compare_with_value(left, op, right, is_filter, time);
        put(")");
    };
    put(remote::when_mark(parameter_number(right)), " (");
    arm("<", LocalTime::by_old_clock);
    put(" OR ");
    arm(">=", LocalTime::by_new_clock);
    put(") ", remote::else_mark(), " ");
    compare_with_value(left, op, right, is_filter, LocalTime::by_new_clock);
    put(" ", remote::end_mark());
}

void DialectPrinter::compare_columns(const Expr* left, Text op, const Expr* right, bool is_filter) {
    const Family family = family_of(type_of(left));
    const Family other = family_of(type_of(right));
    if (family != other && is_placeable(family, other) && is_placeable(other, family)) {
        left = cast(expr_of(left), TIMESTAMPOID);
        right = cast(expr_of(right), TIMESTAMPOID);
    } else if (family != other && is_moment(family) && is_moment(other) && dialect_.extras != nullptr) {
        left = cast(expr_of(left), TIMESTAMPTZOID);
        right = cast(expr_of(right), TIMESTAMPTZOID);
    } else if (family != other) {
        return refuse_inexact(
            concat("comparing ", format_type_be(type_of(left)), " with ", format_type_be(type_of(right))));
    } else if (family == Family::uuid && dialect_.extras == nullptr) { // no index would serve all their spellings
        return refuse_inexact("comparing two columns of the type uuid");
    }
    const bool is_join = same_text(op, "=") && IsA(bare(left), Var) && IsA(bare(right), Var);
    const bool is_hidden = is_filter && (unwrapped_column(left) != nullptr || unwrapped_column(right) != nullptr);
    Text form = is_join ? dialect_.type(family)->join : nullptr;
    if (form == nullptr)
        form = is_hidden ? concat("({s0} ", op, " {s1} AND {0} ", op, " {1})") : concat("({0} ", op, " {1})");
    const int scale = Max(comparand(left).scale, comparand(right).scale);
    fill(form, [&](Text name) {
        const bool has_letter = *name == 'r' || *name == 's';
        const Expr* side = name[has_letter ? 1 : 0] == '0' ? left : right;
        if (*name == 's' && unwrapped_column(side) != nullptr)
            put(unwrapped_column(side)->part());
        else if (*name == 'r' && side == left)
            loosely_tested(side);
        else if (has_letter)
            value(side);
        else
            aligned(side, scale);
    });
}

void DialectPrinter::comparison(const OpExpr* call, bool is_filter) {
    Text op = get_opname(call->opno);
    const Expr* left = nth<Expr>(call->args, 0);
    const Expr* right = nth<Expr>(call->args, 1);
    const bool is_ordered = !same_text(op, "=") && !same_text(op, "<>");
    if (same_text(op, "="))
        tests_equality_ = true;
    if (try_compare_by_keys(call, op))
        return;
    if (!reads_rows(left) && reads_rows(right)) {
        std::swap(left, right);
        op = !is_ordered ? op : concat(op[0] == '<' ? ">" : "<", op + 1);
    }
    if (try_compare_numbers(left, op, right))
        return;
    if (computes_all_numbers() && !reads_rows(right))
        left = with_overflow_check(left);
    if (!is_prefilter(left, call->inputcollid))
        require_comparable(left, call->inputcollid, is_ordered);
    if (refusal_ != nullptr)
        return;

    const Family family = family_of(type_of(left));
    const Family other = family_of(type_of(right));
    const bool is_value = IsA(right, Const) || is_for_hub(right);
    if (is_value && family == Family::timestamp && other == Family::instant)
        return compare_with_instant(left, op, right, is_filter);
    if (is_value && (is_placeable(other, family) || depends_on_time_zone(other, family)))
        return compare_with_value(left, op, right, is_filter, LocalTime::by_new_clock);
    require_comparable(right, call->inputcollid, is_ordered);
    if (refusal_ == nullptr)
        compare_columns(left, op, right, is_filter);
}

void DialectPrinter::membership(const ScalarArrayOpExpr* call, bool is_filter) {
    const Expr* left = nth<Expr>(call->args, 0);
    const Expr* array = nth<Expr>(call->args, 1);
    if (call->opno >= FirstGenbkiObjectId || !same_text(get_opname(call->opno), call->useOr ? "=" : "<>"))
        return refuse_inexact("this comparison with an array");
    if (!is_prefilter(left, call->inputcollid))
        require_comparable(left, call->inputcollid, false);
    require_plain_equality(left);
    const Const* constant = AS(Const, array);
    const Family family = family_of(get_base_element_type(type_of(array)));
    if (!is_placeable(family, family_of(type_of(left))) || (constant == nullptr && !is_for_hub(array)))
        refuse_inexact("this comparison with an array");
    if (refusal_ != nullptr)
        return;

    if (!call->useOr) {
        put("(NOT ");
        in_list(left, array, false);
        return put(")");
    }
    const Sql looser = is_filter ? narrowing(left, "=", array) : Sql();
    put(looser.empty() ? "" : "(");
    in_list(left, array, is_filter);
    put(looser, looser.empty() ? "" : ")");
}

void DialectPrinter::in_list(const Expr* left, const Expr* array, bool is_filter) {
    if (try_number_in_list(left, array))
        return;
    if (computes_all_numbers())
        left = with_overflow_check(left);
    const Const* constant = AS(Const, array);
    // An instant has its place only at execution, as a cached plan outlives the time zone.
    const bool holds_instants = family_of(get_base_element_type(type_of(array))) == Family::instant;
    const bool may_be_input = dialect_.extras != nullptr && is_in_where_;
    const bool is_long = may_be_input && constant != nullptr && !constant->constisnull &&
                         VARSIZE(DatumGetArrayTypeP(constant->constvalue)) > most_bytes_of_literals;
    if (constant == nullptr || constant->constisnull || holds_instants || is_long) {
        const int number = parameter_number(array);
        const auto mark = may_be_input ? remote::keys_mark : remote::list_mark;
        put(remote::when_mark(number), " ");
        seeking(left, mark(comparand(left), number), array, is_filter);
        return put(" ", remote::else_mark(), " (1 = 0) ", remote::end_mark());
    }
    if (ARR_NDIM(DatumGetArrayTypeP(constant->constvalue)) == 0) // false even for NULL
        return put("(1 = 0)");
    const Vec<Text> members = dialects::members(dialect_, comparand(left), constant->constvalue);
    if (members.size() > dialect_.most_values)
        refuse("a list is too long for the source");
    seeking(left, dialects::membership(dialect_, comparand(left), members), array, is_filter);
}

// Only tried: keys become an array before they are written.
void DialectPrinter::key_list(const Subquery* keys, const Expr* test) {
    const OpExpr* call = AS(OpExpr, test);
    if (call == nullptr ||
        !is_placeable(family_of(type_of(keys->columns[0]).type), family_of(type_of(nth<Expr>(call->args, 0)))))
        return refuse_inexact("a comparison with these keys");
    require_comparable(nth<Expr>(call->args, 0), call->inputcollid, false);
    require_plain_equality(nth<Expr>(call->args, 0));
    keyed(nth<Expr>(call->args, 0));
}

} // namespace braid
