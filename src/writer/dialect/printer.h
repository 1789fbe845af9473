// Writes for a source that is not PostgreSQL, by the tables of its dialect. What those do not list is refused.
#pragma once

#include "dialects/extras.h"
#include "dialects/literals.h"
#include "dialects/patterns.h"
#include "writer/dialect/extent.h"
#include "writer/dialect/numbers/numbers.h"
#include "writer/dialect/stored_column.h"
#include "writer/printer.h"

namespace braid {

struct FoldedTest;

// What is known of a column that the statement reads from a table, and not from a subquery.
struct TableColumn {
    bool is_wrapped; // it is read through its type's `seen` form
    bool may_be_indexed;
    StoredColumn stored;
};

class DialectPrinter final : public Printer, Numbers::Surroundings {
public:
    DialectPrinter(Site site, Printing printing, const Rel* scope);

    void expression(const Expr* expr) override { value(expr); }
    void presume_narrow_numbers() override { numbers_.presume_narrow(); }
    bool has_presumed() const override { return numbers_.has_presumed(); }

private:
    // clauses.cpp
    const Select* prepared(const Select* select) const override;
    void output(const Expr* expr, Outputs outputs) override;
    void conditions(const Vec<Expr*>& terms) override;
    void having_clause(const Select* select) override;
    void limit_clause(const Select* select) override;
    void sort_value(const SelectKey& key) override;
    void table_function(const Rel* rel) override;
    int32 result_typmod(Col column) const override;
    bool knows_type(Oid type) const override;

    // change.cpp
    void change_statement(const Change& change, const From* target) override;
    void assigned_value(const Expr* expr) override;

    // limits.cpp
    // The outermost expression that is being written.
    struct Outermost {
        const Expr* expr = nullptr;
        int depth = 0;
        int64 parts_written = 0;
    };
    // What the source's parser has open where the next expression begins.
    struct Nesting {
        int entries = 0;          // on its stack
        int of_a_parenthesis = 1; // what one would add here
    };
    enum class Bracket { parenthesis, choice };
    // Each gives the nesting to restore afterwards.
    Nesting nest(Bracket bracket);
    Nesting nest_in_form(Text form, Text placeholder);
    template <typename Placeholder> void fill(Text form, Placeholder placeholder) {
        Printer::fill(form, [&](Text name) {
            if (const std::optional<Part> mark = remote::mark_in_form(name))
                return put(*mark);
            const Nesting around = nest_in_form(form, name);
            placeholder(name);
            nesting_ = around;
        });
    }
    bool enter(const Expr* expr);
    void leave();

    // values.cpp
    void refuse_inexact(Text what);
    void require_comparable(const Expr* expr, Oid collation, bool is_ordered);
    void value(const Expr* expr);
    void entered_value(const Expr* expr);
    void column_value(const Var* var);
    void unwrapped_value(const Expr* expr);
    void wrapped(Text form, const Expr* expr);
    void keyed(const Expr* expr);
    void aligned(const Expr* expr, int scale);
    void result_value(const Expr* expr);
    void literal(const Const* constant);
    bool try_parameter(const Expr* expr);
    bool holds(dialects::When when, const Call& call) const;
    const dialects::Spelling* spelling_of(const Call& call) const;
    void spelled_call(const Expr* expr);
    void choice_arms(const Vec<Expr*>& conditions, const Vec<Expr*>& results, int scale);
    void choice(const Expr* whole, const Vec<Expr*>& conditions, const Vec<Expr*>& results);
    void extreme(const MinMaxExpr* call);

    // decimals.cpp
    bool rounds_by_precision(const Expr* expr) const;
    void narrowed(const Expr* expr);
    void narrowed_beside(const Expr* expr, int scale);
    void require_room_for(const Call& arithmetic);

    // numbers/printing.cpp
    bool computes_all_numbers() const { return dialect_.extras != nullptr; }
    bool is_sent_value(const Expr* expr) const override { return is_for_hub(expr); }
    const Rel* leaf_of(Col column) const override;
    // A numeric whose SQL is yet to be chosen.
    bool is_free_number(const Expr* expr) const;
    void window_of(const WindowFunc* call, bool is_of_braids_aggregate);
    void written_value(const Expr* expr);
    bool try_number(const Expr* expr);
    bool try_call_of_numbers(const Expr* expr);
    bool try_number_key(const Expr* expr);
    // True of a column that is no numeric. Only such numerics are equal in the form in which they are carried.
    bool has_one_scale(const Rel* rel, Col column) const;
    void listed_value(const Expr* expr, Col column) override;
    void output_at(const Select* select, int index, Outputs outputs) override;
    bool try_compare_numbers(const Expr* left, Text op, const Expr* right);
    bool try_number_in_list(const Expr* left, const Expr* array);
    bool try_number_among(const Expr* left, Text op, const Subquery& subquery);

    // checks.cpp
    const StoredColumn* stored_as(Col column) const;
    bool try_fetched(const Expr* expr);
    Vec<Sql> checks_of(Cols columns) const;
    void note_tested(Cols columns);
    void check_tested(const Expr* term, Cols& checked);
    void where_clause(const Select* select, Outputs outputs) override;
    Sql narrowing(const Expr* left, Text op, const Expr* right);

    // conditions.cpp
    static bool is_condition(const Expr* expr);
    // A filter only keeps or drops rows, so there it is all the same whether a condition is false or null.
    void condition(const Expr* expr, bool is_filter = false);
    void entered_condition(const Expr* expr, bool is_filter);
    void null_test(const NullTest* test, bool is_filter);
    bool try_distinct_test(const OpExpr* test);

    // subqueries.cpp
    bool is_for_hub(const Expr* expr) const;
    bool can_correlate(const Rel* rel, const Vec<Col>& columns) const;
    void spelled_subquery(const SubPlan* use, bool is_filter = false);
    void subquery_body(const Select* body);
    bool try_exists_as_in(const Subquery& subquery);
    void compare_with_subquery(const SubPlan* use, const Subquery& subquery);
    void try_outer_join_condition(const Vec<Expr*>& on, Cols nullable);

    // evaluation_order.cpp
    void conditions_in_order(const Vec<Expr*>& terms);
    bool try_in_order(const BoolExpr* terms, bool is_filter);
    bool try_in_order(const CoalesceExpr* call);

    // sort_keys.cpp
    static bool needs_sort_key(const Expr* expr, Oid collation);
    bool has_sort_key(const Expr* expr, Oid collation) const;
    void sortable(const Expr* expr, Oid collation);
    void require_plain_equality(const Expr* expr);
    bool try_compare_by_keys(const OpExpr* call, Text op);
    void locale(Text name);

    // padding.cpp
    int padding_of(const Expr* expr) const;
    void require_known_padding(const Expr* expr);
    Expr* as_padded_text(Expr* expr);

    // strings.cpp
    bool try_string_call(const Expr* expr, Call& call);
    bool try_string_cast(const Expr* expr);
    void concatenation(const Call& call);
    bool try_regex(const Call& call);

    // json.cpp
    bool try_json_call(const Expr* expr);

    // fields.cpp
    bool try_field(const Expr* expr);

    // ordered_aggregates.cpp
    bool try_ordered_aggregate(const Expr* expr);
    void aggregate_order(const Aggref* call);

    // windows.cpp
    static bool has_order(const Rel* rel);
    void try_window(const Rel* rel);
    void frame_offset(const Rel* window, const Expr* offset) override;

    // comparisons.cpp
    dialects::Comparand comparand(const Expr* expr) const;
    void tested(const Expr* left, const Sql& rest, bool is_filter);
    void loosely_tested(const Expr* expr);
    void seeking(const Expr* left, const Sql& rest, const Expr* sought, bool is_filter);
    void compare_with_value(const Expr* left, Text op, const Expr* right, bool is_filter, dialects::LocalTime time);
    void compare_with_instant(const Expr* left, Text op, const Expr* right, bool is_filter);
    void compare_columns(const Expr* left, Text op, const Expr* right, bool is_filter);
    void comparison(const OpExpr* call, bool is_filter);
    void membership(const ScalarArrayOpExpr* call, bool is_filter);
    void in_list(const Expr* left, const Expr* array, bool is_filter);
    void key_list(const Subquery* keys, const Expr* test);

    // columns.cpp
    static bool filters_out_nulls(const Select* select, Col column);
    const Select* with_validity_tests(const Select* select, bool come_first) const;
    Binding table_binding(const Rel* scan, const catalog::RemoteTable& table, Col column, Text alias) const override;
    const TableColumn* table_column(const Expr* expr) const;
    const StoredColumn* unwrapped_column(const Expr* expr) const;
    bool may_test_hidden_digits(const Expr* term) const;

    // patterns.cpp
    bool is_sendable_pattern(const Expr* pattern) const;
    void pattern(const Expr* string, dialects::TextTest match);
    void seek_prefix(const Expr* subject, const Expr* string, dialects::TextTest match);
    void like(const OpExpr* call, bool is_filter);
    void loose_match(const FoldedTest& test);

    // formats.cpp
    void formatted(const Call& call);

    // zones.cpp
    bool try_in_local_time(const Expr* expr);
    bool try_at_time_zone(const FuncExpr* function);

    // operators.cpp
    void try_own_operator(const Rel* rel) override;
    void try_join(const Rel* rel);
    Text missing_operator(const Rel* rel) const;
    bool can_list(const Rel* values) const;
    void check_definition(const Expr* expr, Col column);
    void group_key(const SelectKey& key) override;
    void sort_key(const SelectKey& key) override;
    void spelled_limit(const Expr* offset, const Expr* count);

    // sent_rows.cpp
    void sent_rows(const Rel* rel, const Vec<Col>& columns) override;
    void rows_from_input(const Vec<Col>& columns, const Vec<remote::ParameterUse>& arrays);

    Extents extents_;
    mutable Numbers numbers_;
    Outermost outermost_;
    Nesting nesting_;
    const Expr* loosely_tested_ = nullptr;
    bool keeps_subqueries_ = false; // in the trial that decides whether the hub evaluates them
    bool is_in_where_ = false;
};

} // namespace braid
