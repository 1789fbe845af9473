#include "stored/matching/coverage.h"

#include "cost/constants.h"

#include <algorithm>

extern "C" {
#include <utils/array.h>
}

namespace braid::stored {
namespace {

// The operand whose being null is the only thing that can make the comparison null.
Expr* only_nullable_operand(const Expr* condition) {
    const OpExpr* call = AS(OpExpr, condition);
    const ScalarArrayOpExpr* list = AS(ScalarArrayOpExpr, condition);
    const List* operands = call != nullptr ? call->args : list != nullptr ? list->args : NIL;
    if (list_length(operands) != 2 ||
        !(as_comparison(condition) || as_comparison(expr_of(negate_clause(node_of(condition))))))
        return nullptr;
    const int side = list == nullptr && IsA(linitial(operands), Const) ? 0 : 1;
    const Const* value = AS(Const, list_nth(operands, side));
    if (value == nullptr || value->constisnull)
        return nullptr;
    const ArrayType* array = list != nullptr ? DatumGetArrayTypeP(value->constvalue) : nullptr;
    if (array != nullptr && (ARR_HASNULL(array) || ARR_NDIM(array) == 0))
        return nullptr;
    return nth<Expr>(operands, 1 - side);
}

Vec<Expr*> alternatives_in(Expr* condition) {
    if (!is_orclause(condition))
        return {condition};
    Vec<Expr*> all;
    for (Expr* arm : each<Expr>(castNode(BoolExpr, condition)->args))
        all.append(alternatives_in(arm));
    return all;
}

Vec<Expr*> terms_of(Expr* condition) {
    return vec_of<Expr>(make_ands_implicit(condition));
}

// Looks at the newest piece, then at the older ones for each way in which a wanted row can lie outside it.
TimestampTz oldest_among(const Vec<Piece>& pieces, int count, const Vec<Expr*>& known, int& cases_left) {
    check_stack_depth();
    while (count > 0 && excludes(known, pieces[count - 1].condition))
        --count;
    if (count == 0 || cases_left <= 0)
        return invalidated;
    --cases_left;
    const Piece& piece = pieces[count - 1];
    TimestampTz oldest = piece.loaded_at;
    if (is_always_true(piece.condition) ||
        predicate_implied_by(make_ands_implicit(piece.condition), list_from(known), false))
        return oldest;
    for (Expr* outside : alternatives_in(complement(piece.condition)))
        if (oldest != invalidated && !excludes(known, outside))
            oldest = std::min(oldest, oldest_among(pieces, count - 1, known + terms_of(outside), cases_left));
    return oldest;
}

} // namespace

Expr* complement(Expr* condition) {
    if (IsA(condition, Const))
        return boolean(!is_always_true(condition));
    if (is_andclause(condition) || is_orclause(condition)) {
        const Vec<Expr*> parts = vec_of<Expr>(castNode(BoolExpr, condition)->args).map(complement);
        return is_andclause(condition) ? any_of(parts) : all_of(parts);
    }
    Expr* negated = expr_of(negate_clause(node_of(condition)));
    if (IsA(condition, BooleanTest) || (IsA(condition, NullTest) && IsA(negated, NullTest)))
        return negated;
    if (Expr* operand = only_nullable_operand(condition))
        return any_of({negated, expr_of(negate_clause(node_of(is_not_null(operand))))});
    BooleanTest* test = makeNode(BooleanTest);
    test->arg = condition;
    test->booltesttype = IS_NOT_TRUE;
    test->location = -1;
    return expr_of(test);
}

bool excludes(const Vec<Expr*>& known, Expr* condition) {
    return is_never_true(condition) || predicate_refuted_by(make_ands_implicit(condition), list_from(known), true) ||
           predicate_refuted_by(list_from(known), make_ands_implicit(condition), true);
}

Vec<Piece> pieces_over(const Candidate& candidate, const Vec<Col>& columns) {
    return candidate.pieces.list.map([&](const Piece& piece) {
        return Piece{over_columns(piece.condition, [&](int number) { return columns[number - 1]; }), piece.loaded_at};
    });
}

TimestampTz oldest_load(const Vec<Piece>& pieces, const Vec<Expr*>& conditions) {
    int cases_left = threshold::most_coverage_cases;
    const Vec<Expr*> known = conditions.where([](Expr* condition) { return !is_volatile(condition); });
    return oldest_among(pieces, pieces.size(), known, cases_left);
}

Text why_not_fresh(TimestampTz loaded_at) {
    return loaded_at == invalidated ? "some of the wanted rows are invalidated or not loaded" : too_old;
}

} // namespace braid::stored
