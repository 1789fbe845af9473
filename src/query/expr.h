// Reading and changing expressions. They are PostgreSQL's own nodes, and are never changed in place.
#pragma once

#include "pg/walk.h"
#include "query/columns.h"

namespace braid {

inline Oid type_of(const Expr* expr) {
    return exprType(node_of(expr));
}

// The column that the expression is, or 0.
Col as_column(const Expr* expr);
// Likewise, looking through conversions that change no bit, as from varchar to text.
Col as_relabeled_column(const Expr* expr);

Cols columns_in(const Expr* expr);
Cols columns_in(const Vec<Expr*>& exprs);
NumberSet subqueries_in(const Expr* expr);
bool is_volatile(const Expr* expr);
// Whether its value follows from its columns alone, without parameters, subqueries, the clock or settings.
bool is_fixed(const Expr* expr);
bool has_correlated_subquery(const Expr* expr);

// Whether some input makes it raise an error. If so, it must not be evaluated for rows that the query would skip.
bool may_fail(const Expr* expr);

// Whether copies of it may stand for its column: they agree with each other and are cheap.
bool is_inlinable(const Expr* expr);

// Whether it is null, or as a condition not true, when all these columns are null.
bool rejects_nulls(const Expr* condition, Cols columns);
bool is_null_without(const Expr* expr, Cols columns);

// Whether equal values cannot be told apart, unlike 1.0 and 1.00, or 'a' and 'A' under some collations.
bool has_exact_equality(Col column);

bool is_always_true(const Expr* condition);
bool is_never_true(const Expr* condition);
bool contains_equal(const Vec<Expr*>& exprs, const Expr* expr);

Expr* substitute(Expr* expr, const Vec<Def>& defs);
Vec<Expr*> substitute(const Vec<Expr*>& exprs, const Vec<Def>& defs);

// Evaluates what is immutable, and inlines SQL functions.
Expr* fold(const Expr* expr);

// The folded condition as a list of terms that must all be true.
Vec<Expr*> conjuncts(const Expr* condition);
Vec<Expr*> conjuncts(const Vec<Expr*>& conditions);

// Rewrites an expression over the Vars of one table. `column_for` maps attribute numbers.
template <typename Mapping> Expr* over_columns(const Expr* expr, Mapping column_for) {
    return replace_nodes(expr, [&](Node* node) {
        const Var* attribute = AS(Var, node);
        return attribute != nullptr ? var(column_for(attribute->varattno)) : nullptr;
    });
}

// `left` compared with `right`, or with any element of it, by an operator of its type's default B-tree family.
struct Comparison {
    Expr* left = nullptr; // null if the condition is something else
    Expr* right;
    int strategy;
    Oid family;
    Oid left_type; // as the operator declares them
    Oid right_type;
    Oid collation;
    bool with_any;

    explicit operator bool() const { return left != nullptr; }
    bool is_equality() const;
};

Comparison as_comparison(const Expr* condition);
// Turned so that the left side reads some of these columns and the right side none.
Comparison as_comparison(const Expr* condition, Cols left_columns);

// Two columns that a condition makes equal in the sense of their types' default equality.
struct ColumnPair {
    Col left = 0;
    Col right = 0;
    explicit operator bool() const { return left != 0; }
    ColumnPair reversed() const { return {right, left}; }
    // Turned so that the left column is one of these; none if neither is.
    ColumnPair from(Cols columns) const {
        return columns.has(right) ? reversed() : columns.has(left) ? *this : ColumnPair();
    }
};

ColumnPair as_equal_columns(const Expr* condition);
// Only if either column can stand for the other in any expression.
ColumnPair as_identical_columns(const Expr* condition);

} // namespace braid
