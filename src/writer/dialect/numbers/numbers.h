// Chooses the SQL for expressions of numbers, at an engine that has Braid's functions for them. The size of a number
// decides only how fast it is computed, and never whether it can be.
#pragma once

#include <optional>

#include "pg/memo_table.h"
#include "query/select.h"
#include "writer/dialect/extent.h"
#include "writer/dialect/numbers/number.h"

namespace braid {

class Numbers {
public:
    // What the printer knows of the place where an expression stands.
    class Surroundings {
    public:
        virtual bool is_sent_value(const Expr* expr) const = 0;
        // Null unless the column is read straight from a table or another leaf.
        virtual const Rel* leaf_of(Col column) const = 0;

    protected:
        ~Surroundings() = default;
    };

    // `root` defines the statement's columns. Without it they are judged by their types.
    Numbers(const Surroundings& surroundings, const Rel* root) : surroundings_(surroundings), root_(root) {}

    // numbers.cpp
    // Of a numeric.
    Number of(const Expr* expr);
    // Of a call that yields no numeric, but takes one or computes with integers. Null for anything else.
    Expr* other_call(const Expr* expr);
    // The same SELECT, in which a key that is grouped by its value alone shows the scale of one of its rows.
    const Select* with_scales_of_keys(const Select* select);

    // columns.cpp
    // The one form in which every subquery of the statement yields the column.
    NumberForm form_of(Col column);
    // Whether the form that of() has given the expression may be only presumed, from a column's sample.
    bool may_rest_on_sample(const Expr* expr) const;

    // comparisons.cpp
    static Expr* comparison(const Number& left, Text op, const Number& right);
    static Expr* unforeseeable(Expr* test);
    static Expr* membership(const Number& left, const Expr* array);

    // narrowness.cpp
    // From now on, a result of narrow operands is taken to be narrow, and a column that is dense or has no scale to be
    // like its sample. The engine fails if it is not, and the statement is then run in its wider form. That is possible
    // only before its first row, so this may do nothing.
    void presume_narrow();
    bool has_presumed() const { return presumptions_ > 0; }

private:
    // numbers.cpp
    Number lowered(const Expr* expr);
    Number of_any_type(const Expr* expr);
    Number of_call(const Expr* expr);
    Number of_subquery(const SubPlan* use);
    Number of_grouped_key(const Expr* key);
    // As it would be in any SELECT of the statement.
    NumberForm form_anywhere(const Expr* expr);

    // columns.cpp
    struct Source {
        const Expr* definition;
        const Rel* leaf;
    };
    struct Column {
        Vec<Source> sources;
        enum { unknown, in_progress, known } state;
        NumberForm form;
    };
    Column& column_at(Col column);
    void find_sources();
    void add_sources(const Rel* rel);
    NumberForm form_at_leaf(const Rel* leaf, Col column);
    Number of_column(const Var* var);

    // arithmetic.cpp
    Number arithmetic(const Number& left, char op, const Number& right);
    Number quotient(const Expr* dividend, const Expr* divisor);
    std::optional<Number> product_for_quotient(const Number& dividend, const Const* divisor);
    std::optional<Number> of_function(const Call& call);

    // choices.cpp
    Number of_case(const CaseExpr* cases);
    Number of_coalesce(const CoalesceExpr* call);
    Number of_extreme(const MinMaxExpr* call);
    Number of_nullif(const OpExpr* call);

    // aggregates.cpp
    Number of_aggregate(const Expr* expr, const Call& call);
    Number passed_through(const Expr* expr);
    Expr* count_in_bitmap(const Expr* expr, Expr* counted);
    Expr* other_aggregate(const Expr* expr, const Call& call);

    // casts.cpp
    Expr* from_numeric(const Expr* expr, const Call& call);

    // narrowness.cpp
    bool may_presume(NumberForm result, NumberForm left, NumberForm right) const;
    bool may_presume_dense(Col column) const;
    bool fails_before_first_row(const Rel* rel);

    const Surroundings& surroundings_;
    const Rel* const root_;
    Memo<Column*> columns_;
    bool has_sources_ = false;
    bool is_anywhere_ = false;
    bool presumes_narrow_ = false;
    bool presumes_sampled_forms_ = false;
    bool has_sampled_form_ = false;
    int presumptions_ = 0;
};

bool is_numeric(const Expr* expr);
// Whether with_scales_of_keys has put it in the place of a key.
bool is_grouped_key(const Expr* expr);

// aggregates.cpp
Expr* continuous_percentile(const Aggref* call);

// casts.cpp
// Of a cast from text to numeric or an integer. Null for anything else.
Expr* from_text(const Expr* expr);

// integers.cpp
Expr* integer_call(const Expr* expr, const Call& call);
Text integer_type_name(Oid type);
Expr* with_overflow_check(const Expr* expr);

} // namespace braid
