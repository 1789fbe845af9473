// The form of a column. A leaf yields it in its own, and every subquery in one that holds all that define it, as the
// branches of a union use the same columns.

#include "query/expr.h"
#include "query/held_columns.h"
#include "query/relay.h"
#include "query/subquery.h"
#include "writer/dialect/numbers/numbers.h"
#include "writer/dialect/numbers/sampled_form.h"

namespace braid {
namespace {

bool is_numeric_column(Col column) {
    return dialects::family_of(type_of(column).type) == dialects::Family::decimal;
}

NumberForm declared_form(Col column, int32 typmod) {
    if (typmod < 0)
        getBaseTypeAndTypmod(type_of(column).type, &typmod);
    return NumberForm::of_typmod(typmod);
}

NumberForm given_form(const Rel* leaf, Col column) {
    return declared_form(column, held_typmod(leaf, column));
}

// The statement does not make its rows, so a number that is no decimal is there as text.
bool is_given(const Rel* leaf) {
    return leaf->op == Op::scan || leaf->op == Op::sent || is_relayed_result(leaf);
}

} // namespace

Numbers::Column& Numbers::column_at(Col column) {
    return *columns_.get(static_cast<uint64>(column), [] { return make<Column>(); });
}

void Numbers::add_sources(const Rel* rel) {
    const auto add = [&](Col column, Source source) {
        if (is_numeric_column(column))
            column_at(column).sources.push(source);
    };
    for (const Def& def : rel->defs)
        add(def.column, {def.value});
    if (rel->op == Op::values) {
        for (int index = 0; index < rel->exprs.size(); ++index)
            add(rel->columns[index % rel->columns.size()], {rel->exprs[index]});
    }
    if (rel->inputs.empty() || rel->op == Op::recursion) {
        for (const Col column : rel->columns)
            add(column, {nullptr, rel});
    }
    if (shape_of(rel).subqueries.empty())
        return;
    each_expression(rel, [&](const Expr* expr) {
        each_node(expr, [&](Node* node) {
            const SubPlan* use = AS(SubPlan, node);
            for (int index = 0; use != nullptr && index < list_length(use->args); ++index)
                if (as_column(nth<Expr>(use->args, index)) != list_nth_int(use->parParam, index))
                    add(list_nth_int(use->parParam, index), {nth<Expr>(use->args, index)});
        });
    });
}

void Numbers::find_sources() {
    if (root_ != nullptr && !std::exchange(has_sources_, true))
        each_rel_and_subquery(root_, [&](const Rel* rel) { add_sources(rel); });
}

NumberForm Numbers::form_at_leaf(const Rel* leaf, Col column) {
    if (presumes_sampled_forms_ && leaf->op == Op::scan && given_form(leaf, column).is_wide()) {
        const NumberForm sampled = sampled_form(leaf, column);
        has_sampled_form_ |= !sampled.is_wide();
        return sampled;
    }
    if (is_given(leaf))
        return given_form(leaf, column);
    if (leaf->op == Op::values) // its rows are sources of their own
        return {NumberForm::null};
    if (leaf->op != Op::shared) // a recursion's values may grow with each round
        return {};
    const Col origin = origin_of(leaf, column);
    return origin == column && is_anywhere_ ? NumberForm{NumberForm::null} : form_of(origin);
}

NumberForm Numbers::form_of(Col column) {
    if (root_ == nullptr)
        return declared_form(column, type_of(column).typmod);
    find_sources();
    Column& known = column_at(column);
    if (known.state != Column::unknown || known.sources.empty())
        return known.form; // wide, until it is worked out
    known.state = Column::in_progress;
    const bool was_anywhere = std::exchange(is_anywhere_, true);
    NumberForm form{NumberForm::null};
    for (const Source& source : known.sources)
        form =
            either(form, source.leaf != nullptr ? form_at_leaf(source.leaf, column) : form_anywhere(source.definition));
    is_anywhere_ = was_anywhere;
    known.form = form;
    known.state = Column::known;
    return form;
}

bool Numbers::may_rest_on_sample(const Expr* expr) const {
    if (!presumes_sampled_forms_ || !has_sampled_form_)
        return false;
    const Col column = as_column(expr);
    const Rel* leaf = column != 0 ? surroundings_.leaf_of(column) : nullptr;
    return leaf == nullptr || !is_given(leaf) || given_form(leaf, column).is_wide();
}

Number Numbers::of_column(const Var* var) {
    const auto column = static_cast<Col>(var->varno);
    const Rel* leaf = is_anywhere_ ? nullptr : surroundings_.leaf_of(column);
    Expr* value = written("{u0}", {expr_of(var)});
    if (leaf == nullptr || leaf->op == Op::values)
        return from_carried(value, form_of(column));
    const NumberForm form = form_at_leaf(leaf, column);
    if (!is_given(leaf) || !given_form(leaf, column).is_wide())
        return from_carried(value, form);
    if (form.is_wide())
        return {.form = {}, .value = written("braid_numeric({0})", {value}), .given = value};
    ++presumptions_;
    return {form, written(psprintf("braid_decimal_%d({0}, %d)", form.scale, form.scale), {value})};
}

} // namespace braid
