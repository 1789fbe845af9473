// Recognizes comparisons by the operators of a type's default B-tree family.

#include "query/expr.h"

extern "C" {
#include <access/stratnum.h>
#include <access/transam.h>
#include <utils/typcache.h>
}

namespace braid {
namespace {

// The operator's place in the default B-tree family of its left operand's type.
Comparison classify(Oid op, Oid operand_type) {
    Comparison comparison{};
    op_input_types(op, &comparison.left_type, &comparison.right_type);
    comparison.family = lookup_type_cache(operand_type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
    comparison.strategy = OidIsValid(comparison.family) ? get_op_opfamily_strategy(op, comparison.family) : 0;
    return comparison;
}

// A thousand partitions ask about the same few operators, and built-in ones never change.
Comparison classify_cached(Oid op, Oid operand_type) {
    struct Entry {
        Oid op;
        Oid operand_type;
        Comparison comparison;
    };
    static Entry recent[61];
    if (op >= FirstGenbkiObjectId || operand_type >= FirstGenbkiObjectId)
        return classify(op, operand_type);
    Entry& entry = recent[op % lengthof(recent)];
    if (entry.op != op || entry.operand_type != operand_type)
        entry = {op, operand_type, classify(op, operand_type)};
    return entry.comparison;
}

Comparison comparison_by(Oid op, const List* arguments, Oid collation, bool with_any) {
    if (list_length(arguments) != 2)
        return {};
    Comparison comparison = classify_cached(op, type_of(nth<Expr>(arguments, 0)));
    comparison.left = comparison.strategy != 0 ? nth<Expr>(arguments, 0) : nullptr;
    comparison.right = nth<Expr>(arguments, 1);
    comparison.collation = collation;
    comparison.with_any = with_any;
    return comparison;
}

} // namespace

bool Comparison::is_equality() const {
    return left != nullptr && strategy == BTEqualStrategyNumber && !with_any;
}

Comparison as_comparison(const Expr* condition) {
    if (const OpExpr* call = AS(OpExpr, condition))
        return comparison_by(call->opno, call->args, call->inputcollid, false);
    const ScalarArrayOpExpr* call = AS(ScalarArrayOpExpr, condition);
    return call != nullptr && call->useOr ? comparison_by(call->opno, call->args, call->inputcollid, true)
                                          : Comparison();
}

Comparison as_comparison(const Expr* condition, Cols left_columns) {
    Comparison comparison = as_comparison(condition);
    if (!comparison)
        return {};
    if (columns_in(comparison.right).meets(left_columns) && !comparison.with_any) {
        std::swap(comparison.left, comparison.right);
        std::swap(comparison.left_type, comparison.right_type);
        comparison.strategy = BTMaxStrategyNumber + 1 - comparison.strategy;
    }
    const bool is_split =
        columns_in(comparison.left).meets(left_columns) && !columns_in(comparison.right).meets(left_columns);
    return is_split ? comparison : Comparison();
}

ColumnPair as_equal_columns(const Expr* condition) {
    const OpExpr* call = AS(OpExpr, condition);
    if (call == nullptr || list_length(call->args) != 2)
        return {};
    const ColumnPair pair{as_relabeled_column(nth<Expr>(call->args, 0)), as_relabeled_column(nth<Expr>(call->args, 1))};
    if (pair.left == 0 || pair.right == 0 || pair.left == pair.right || !as_comparison(condition).is_equality())
        return {};
    // A conversion through the time zone can make two different values equal to a third.
    const bool is_strict = op_volatile(call->opno) == 'i' &&
                           (!OidIsValid(call->inputcollid) || get_collation_isdeterministic(call->inputcollid));
    return is_strict ? pair : ColumnPair();
}

ColumnPair as_identical_columns(const Expr* condition) {
    const ColumnPair pair = as_equal_columns(condition);
    if (!pair || !has_exact_equality(pair.left) || !has_exact_equality(pair.right))
        return {};
    const ColumnType left = type_of(pair.left);
    const ColumnType right = type_of(pair.right);
    return left.type == right.type && left.typmod == right.typmod && left.collation == right.collation ? pair
                                                                                                       : ColumnPair();
}

} // namespace braid
