// By their types, two numeric(15,2) give a product of 30 digits, which takes several times as long as one of 18. Real
// prices are far smaller, and the engine checks each product anyway. So a statement is first run as if they all fit.

#include "query/expr.h"
#include "query/subquery.h"
#include "writer/dialect/numbers/numbers.h"

namespace braid {
namespace {

bool reads_all_input_first(const Rel* rel) {
    return rel->op == Op::aggregate || (rel->op == Op::sort && !rel->order.empty());
}

bool reads_all_tables_first(const Rel* rel) {
    for (; !reads_all_input_first(rel); rel = rel->input()) {
        bool has_subquery = false;
        each_expression(rel, [&](const Expr* expr) { has_subquery |= !subqueries_in(expr).empty(); });
        if (has_subquery || rel->inputs.size() != 1)
            return false;
    }
    return true;
}

} // namespace

void Numbers::presume_narrow() {
    presumes_narrow_ = true;
    presumes_sampled_forms_ = root_ != nullptr && reads_all_tables_first(root_);
    presumes_narrow_ = root_ != nullptr && fails_before_first_row(root_);
    presumptions_ = 0;
    if (presumes_narrow_)
        return;
    presumes_sampled_forms_ = false;
    columns_ = {};
    has_sources_ = false;
}

bool Numbers::may_presume(NumberForm result, NumberForm left, NumberForm right) const {
    constexpr int most_scale = 10; // with more, everyday amounts would not fit
    return presumes_narrow_ && result.digits() > narrow_digits && result.scale <= most_scale &&
           left.digits() <= narrow_digits && right.digits() <= narrow_digits;
}

bool Numbers::may_presume_dense(Col column) const {
    bool is_dense = false;
    if (presumes_narrow_)
        each_rel_and_subquery(root_, [&](const Rel* rel) { is_dense |= rel->dense_columns.has(column); });
    return is_dense;
}

// An aggregate, a sort or a CTE reads all of its input first. Nothing above them may be presumed.
bool Numbers::fails_before_first_row(const Rel* rel) {
    check_stack_depth();
    if (reads_all_input_first(rel))
        return true;
    if (rel->op == Op::union_all || rel->op == Op::set_operation) // one branch may yield before the next begins
        return false;
    bool may_fail_late = false;
    is_anywhere_ = true;
    each_expression(rel, [&](const Expr* expr) {
        each_node(expr, [&](Node* node) {
            if ((IsA(node, OpExpr) || IsA(node, FuncExpr) || IsA(node, WindowFunc)) && is_numeric(expr_of(node)))
                of(expr_of(node));
        });
        may_fail_late |= has_presumed() || has_correlated_subquery(expr);
    });
    is_anywhere_ = false;
    return !may_fail_late && rel->inputs.all([&](const Rel* input) { return fails_before_first_row(input); });
}

} // namespace braid
