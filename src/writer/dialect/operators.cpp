// Which operators a source that is not PostgreSQL can run, and the clauses that it writes in its own way.

#include "query/build.h"
#include "query/facts.h"
#include "writer/dialect/printer.h"
#include "writer/dialect/strings.h"

extern "C" {
#include <utils/fmgroids.h>
#include <utils/typcache.h>
}

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

int count_tables(const Rel* rel) {
    int count = 0;
    each_rel(rel, [&](const Rel* part) { count += part->inputs.empty() ? 1 : 0; });
    return count;
}

// Looks only at a table that no outer join nulls.
bool is_declared_not_null(const Select* select, const Expr* value) {
    const Col column = as_column(value);
    return select != nullptr && select->sets.empty() && select->from.any([&](const From* item) {
        return item->leaf != nullptr && item->columns.contains(column) && is_never_null(item->leaf, column);
    });
}

// The columns that an outer join in `rel` may null, and those that are computed from them.
Cols nulled_columns(const Rel* rel) {
    check_stack_depth();
    Cols nulled;
    for (int index = 0; index < rel->inputs.size(); ++index) {
        const bool is_nulled = rel->op == Op::join && rel->kinds[index] == JoinKind::left;
        nulled |= is_nulled ? outputs(rel->inputs[index]) : nulled_columns(rel->inputs[index]);
    }
    for (const Def& def : rel->defs)
        if (columns_in(def.value).meets(nulled))
            nulled |= Cols::only(def.column);
    return nulled;
}

bool depends_on_input_order(const Def& def) {
    const Aggref* call = AS(Aggref, def.value);
    return call != nullptr && call->aggfnoid == F_STRING_AGG_TEXT_TEXT && call->aggorder == NIL;
}

} // namespace

// A computed column must reach the hub as PostgreSQL would have made it, with its scale or its padding.
void DialectPrinter::check_definition(const Expr* expr, Col column) {
    if (is_free_number(expr))
        return value(expr);
    const Family family = family_of(type_of(expr));
    const Extent extent = extents_.of(expr);
    const ColumnType declared = column != 0 ? type_of(column) : ColumnType{type_of(expr), exprTypmod(node_of(expr))};
    const Extent promised = extents_.of_type(declared.type, declared.typmod);
    value(expr);
    if (extent.kind == Extent::null || column == 0)
        return;
    if (family == Family::padded && declared.typmod < 0 && padding_of(expr) == -1)
        refuse_inexact("a padded string of no fixed length");
    // The hub pads a stored value to its column's scale, which the new column would not have.
    const bool loses_scale =
        extent.kind == Extent::stored && declared.typmod < 0 && columns_in(expr).list().any([](Col read) {
            return type_of(read).type == NUMERICOID && type_of(read).typmod >= 0;
        });
    if (family == Family::decimal && (loses_scale || extent.kind == Extent::mixed || extent.kind == Extent::unusable ||
                                      (declared.typmod >= 0 && extent.kind != promised.kind)))
        refuse("the source would give every number the same count of decimal places");
}

void DialectPrinter::group_key(const SelectKey& key) {
    const dialects::Type* type = dialect_.type(family_of(type_of(key.value)));
    const Oid collation = exprCollation(node_of(key.value));
    const bool is_only_grouped = type != nullptr && type->grouped != nullptr;
    if (!is_only_grouped)
        require_comparable(key.value, collation, false);
    else if (OidIsValid(collation) && !get_collation_isdeterministic(collation))
        refuse_inexact("grouping under a nondeterministic collation");
    else if (dialect_.sorted_characters != PG_INT32_MAX && extents_.of(key.value).bound > dialect_.sorted_characters)
        refuse(psprintf("the source groups by strings of at most %d characters", dialect_.sorted_characters));
    require_plain_equality(key.value);
    if (key.key.equality != lookup_type_cache(type_of(key.value), TYPECACHE_EQ_OPR)->eq_opr)
        refuse("rows are compared by an operator that is not their type's own");
    if (!reads_rows(key.value)) // as a literal, it could be taken for a position
        refuse_inexact("grouping by a parameter");
    if (refusal_ != nullptr || try_number_key(key.value))
        return;
    value(key.value);
    if (is_only_grouped)
        return wrapped(concat(", ", type->grouped), key.value);
    if (type->key == nullptr)
        return;
    put(", ");
    if (extents_.of(key.value).bound > dialect_.sorted_characters && dialect_.digest != nullptr)
        fill(dialect_.digest, [&](Text /*name*/) { keyed(key.value); });
    else
        keyed(key.value);
}

void DialectPrinter::sort_key(const SelectKey& key) {
    const TypeCacheEntry* type = lookup_type_cache(type_of(key.value), TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);
    const Family family = family_of(type_of(key.value));
    const Oid collation = exprCollation(node_of(key.value));
    require_comparable(key.value, collation, !has_sort_key(key.value, collation));
    if (key.key.ordering != type->lt_opr && key.key.ordering != type->gt_opr)
        refuse("rows are ordered by an operator that is not their type's own");
    const bool may_be_long = is_string(key.value) || family == Family::bytes;
    if (may_be_long && dialect_.sorted_characters != PG_INT32_MAX &&
        extents_.of(key.value).bound > dialect_.sorted_characters)
        refuse(psprintf("the source sorts by only the first %d characters", dialect_.sorted_characters));
    if (!reads_rows(key.value))
        return put("(SELECT NULL", dialect_.no_table, ")");

    const bool is_descending = key.key.ordering == type->gt_opr;
    const bool is_natural = dialect_.nulls == dialects::Nulls::lowest && key.key.nulls_first != is_descending;
    const bool is_declared = is_declared_not_null(current_, key.value);
    const bool is_filtered = current_ != nullptr && current_->sets.empty() && as_column(key.value) != 0 &&
                             filters_out_nulls(current_, as_column(key.value));
    const bool places_nulls = !is_natural && !is_declared && !is_filtered;
    if (places_nulls && dialect_.nulls != dialects::Nulls::clause) {
        put("CASE WHEN ");
        condition(is_not_null(key.value));
        put(key.key.nulls_first ? " THEN 1 ELSE 0 END, " : " THEN 0 ELSE 1 END, ");
    }
    const dialects::Type* spelled = dialect_.type(family);
    if ((family == Family::real || family == Family::single) && spelled != nullptr && spelled->sort_key != nullptr)
        wrapped(spelled->sort_key, key.value);
    else
        sortable(key.value, collation);
    put(is_descending ? " DESC" : "");
    if (places_nulls && dialect_.nulls == dialects::Nulls::clause)
        put(key.key.nulls_first ? " NULLS FIRST" : " NULLS LAST");
}

void DialectPrinter::spelled_limit(const Expr* offset, const Expr* count) {
    Text form = dialect_.limit_and_offset;
    if (offset == nullptr)
        form = dialect_.limit;
    else if (count == nullptr)
        form = dialect_.offset;
    if (form == nullptr)
        return refuse_inexact("LIMIT or OFFSET");
    fill(form, [&](Text name) {
        const Expr* number = *name == '0' ? count : offset;
        const Const* constant = AS(Const, number);
        const int64 rows = constant != nullptr && !constant->constisnull ? DatumGetInt64(constant->constvalue) : -1;
        if (rows > dialect_.longest_limit)
            refuse_inexact("so large a LIMIT or OFFSET");
        else if (*name == '0' && Max(rows, 0) < dialect_.shortest_limit)
            refuse_inexact("a LIMIT that may be 0");
        else if (rows >= 0)
            literal(constant);
        else if (constant != nullptr || is_for_hub(number))
            put(*name == '0' ? remote::count_mark(parameter_number(number))
                             : remote::skip_mark(parameter_number(number)));
        else
            refuse_inexact("a LIMIT that reads a table");
    });
}

void DialectPrinter::try_join(const Rel* rel) {
    if (count_tables(rel) > dialect_.most_tables)
        refuse("the source joins fewer tables at once");
    Cols earlier;
    for (const Member& member : members_of(rel)) {
        const bool is_test = member.kind == JoinKind::semi || member.kind == JoinKind::anti;
        if (is_test && !dialect_.has_semi_joins)
            refuse_inexact("EXISTS");
        if (is_test && !dialect_.correlates_nullable_side &&
            (columns_in(member.on) & earlier).meets(nulled_columns(rel)))
            refuse_inexact("EXISTS on a column that a left join may null");
        const bool may_be_lateral =
            is_test || (dialect_.extras != nullptr && (member.kind == JoinKind::inner || member.on.empty()));
        if (shape_of(member.rel).free.meets(earlier) &&
            !(may_be_lateral && can_correlate(member.rel, is_test ? Vec<Col>() : outputs(member.rel).list())))
            refuse_inexact("LATERAL");
        if (member.kind == JoinKind::left)
            try_outer_join_condition(member.on, outputs(member.rel));
        const auto is_full_join = [](const Rel* part) { return part->op == Op::full_join; };
        if (is_test && dialect_.extras != nullptr && any_rel(member.rel, is_full_join))
            refuse_inexact("FULL JOIN in a subquery");
        if (is_test && member.on.any(has_correlated_subquery) && !dialect_.has_correlated_subqueries)
            refuse_inexact("this subquery");
        earlier |= outputs(member.rel);
    }
}

// A constant would be taken for the position of an output.
void DialectPrinter::sort_value(const SelectKey& key) {
    if (!reads_rows(key.value))
        return put("(SELECT NULL", dialect_.no_table, ")");
    keyed(key.value);
}

// The source would give the strings of a column one length.
bool DialectPrinter::can_list(const Rel* values) const {
    const auto is_uniform = [&](Col column) {
        const Family family = family_of(type_of(column).type);
        return dialect_.compares(family) && (type_of(column).typmod >= 0 || family != Family::padded);
    };
    constexpr int most_listed = 1000;
    return dialect_.extras != nullptr && !values->columns.empty() && values->columns.all(is_uniform) &&
           values->exprs.size() <= most_listed && shape_of(values).free.empty() && shape_of(values).subqueries.empty();
}

// Whether the dialect has the operator at all.
Text DialectPrinter::missing_operator(const Rel* rel) const {
    const bool has_full_grammar = dialect_.extras != nullptr;
    switch (rel->op) {
    case Op::full_join:
        return dialect_.has_full_join ? nullptr : "FULL JOIN";
    case Op::union_all:
        return dialect_.has_union && rel->inputs.size() <= dialect_.most_tables ? nullptr : "this UNION";
    case Op::set_operation:
        return dialect_.has_set_operations && (!rel->keeps_duplicates || has_full_grammar) &&
                       rel->keys.all([&](const Key& key) { return has_one_scale(rel, key.column); })
                   ? nullptr
                   : "this INTERSECT or EXCEPT";
    case Op::aggregate:
        if (!dialect_.groups_by_expressions && rel->input()->op == Op::project)
            return "grouping by an expression";
        if (has_order(rel->input()) && rel->defs.any(depends_on_input_order))
            return "an aggregate that sees its input's order";
        return rel->sets.empty() || dialect_.has_grouping_sets ? nullptr : "grouping sets";
    case Op::sort:
        if (rel->has_limit() && rel->order.empty() && dialect_.limit_needs_order)
            return "LIMIT without ORDER BY";
        return rel->with_ties ? "WITH TIES" : nullptr;
    case Op::values:
        return rel->is_empty() || (rel->row_count == 1 && rel->columns.empty()) || can_list(rel) ? nullptr : "VALUES";
    case Op::distinct_on:
        return has_full_grammar && !has_order(rel->input()) ? nullptr : "DISTINCT ON";
    case Op::recursion:
    case Op::work_table:
        return "a recursive query";
    case Op::barrier:
        return has_full_grammar ? nullptr : "a security barrier";
    case Op::shared:
        return has_full_grammar ? nullptr : "a query that is computed once";
    case Op::function:
        return "a function in FROM";
    default:
        return nullptr;
    }
}

void DialectPrinter::try_own_operator(const Rel* rel) {
    if (const Text missing = missing_operator(rel))
        return refuse_inexact(missing);
    if (rel->op == Op::sent)
        return sent_rows(rel, rel->columns);
    if (rel->op == Op::join)
        try_join(rel);
    if (rel->op == Op::window)
        try_window(rel);
    if (rel->op == Op::full_join)
        try_outer_join_condition(rel->conditions, {});
    if (rel->op == Op::values)
        for (const Expr* listed : rel->exprs)
            operand(listed);
    if (rel->op == Op::union_all)
        for (const Col column : outputs(rel))
            require_known_padding(var(column));
    if (rel->has_limit())
        spelled_limit(rel->offset(), rel->count());
    if (rel->op == Op::union_all && !computes_all_numbers())
        for (const Col column : outputs(rel))
            if (family_of(type_of(column).type) == Family::decimal &&
                extents_.of_column(column).kind == Extent::unusable)
                refuse("the source would give every number the same count of decimal places");
    for (const Def& def : rel->defs)
        check_definition(def.value, def.column);
    for (const Expr* term : rel->conditions)
        condition(term);
    for (const Vec<Expr*>& on : rel->ons)
        for (const Expr* term : on)
            condition(term);
}

} // namespace braid
