// The state of writing one statement, shared by the parts of the writer.
#pragma once

#include "dialects/literals.h"
#include "dialects/patterns.h"
#include "query/select.h"
#include "query/subquery.h"
#include "remote/traits.h"
#include "writer/emulations.h"
#include "writer/extent.h"
#include "writer/functions.h"
#include "writer/stored_column.h"
#include "writer/writer.h"

namespace braid {

struct Change;
struct FoldedTest;

class Printer {
public:
    // A trial only finds out whether there is a refusal. It takes every column for one that the source has.
    Printer(Site site, bool is_trial);

    void expression(const Expr* expr);
    // Where the source wants a condition; some have no boolean values.
    void test(const Expr* expr);
    void statement(const Rel* rel, const Vec<Col>& columns);
    void change(const Change& change);
    // The operator's own keys and expressions.
    void try_operator(const Rel* rel);

    Text refusal() const { return refusal_; }
    // The same, for a printer that is not used again. Trials are many, so their buffers are given back.
    Text end_trial() const {
        pfree(sql_.data);
        return refusal_;
    }
    RemoteSql result() const;
    // The type modifier under which the hub reads an output of the statement.
    int32 result_typmod(Col column) const;

private:
    struct Binding {
        Col column;
        Text text;
        // The rest is for a table's column at a source that is not PostgreSQL.
        Text stored = nullptr;   // the column itself
        bool is_wrapped = false; // `text` is its type's `seen` form
        bool may_be_indexed = false;
        StoredColumn origin = {};
    };

    // What becomes of a SELECT's outputs.
    enum class Outputs { plain, keyed, result };

    template <typename Placeholder> void fill(Text form, Placeholder placeholder) {
        dialects::each_part(
            form, [&](Text text, int length) { appendBinaryStringInfo(&sql_, text, length); }, placeholder);
    }
    template <typename... Parts> void put(Parts... parts) { (appendStringInfoString(&sql_, parts), ...); }
    template <typename Range, typename Print> void each_separated(const Range& items, Text separator, Print print) {
        Text before = "";
        for (const auto& item : items) {
            put(std::exchange(before, separator));
            print(item);
        }
    }
    void refuse(Text reason);
    remote::Contact contact() const;
    PostgresSource source() const { return {endpoint_of(site_), contact()}; }

    // expression.cpp
    bool is_for_hub(const Expr* expr) const;
    int parameter_number(const Expr* expr);
    bool try_parameter(const Expr* expr);
    Emulator emulator() const;
    bool try_emulation(const Expr* expr);
    static Expr* test_of(const CaseExpr* choice, const CaseWhen* when);
    bool reads_rows(const Expr* expr) const;
    Text bound_text(Col column) const;
    void operand(const Expr* expr);
    void operands(const List* exprs, Text separator = ", ");
    void column(const Var* var);
    void constant(const Const* value);
    void type_cast(const Expr* value, Oid type, int32 typmod);
    void relabeled(const RelabelType* relabel);
    void array_cast(const ArrayCoerceExpr* coercion);
    void case_expression(const CaseExpr* choice);
    void subscripts(const SubscriptingRef* reference);
    void subquery(const SubPlan* use);
    void other_expression(const Expr* expr);
    void compound(const Expr* expr);
    Text refusal_of_parts(const Expr* expr) const;

    // calls.cpp
    Text collation_for(Oid hub_collation);
    Text check_call(Oid function, const List* arguments, Oid result_type, Oid hub_collation);
    void argument(const Expr* expr, Text collation, bool even_if_constant);
    void arguments(const List* exprs, Text collation, bool is_variadic = false);
    void end_call(const Expr* call, Text collation);
    void function_call(const FuncExpr* call);
    bool try_enum_comparison(Oid function, const List* arguments, Text op);
    void operator_call(const OpExpr* call);
    void array_comparison(const ScalarArrayOpExpr* call);
    void row_comparison(const RowCompareExpr* call);
    void aggregate(const Aggref* call);
    void window_call(const WindowFunc* call);
    void window(const SelectWindow& window);
    void group_key(const SelectKey& key);
    void sort_value(const SelectKey& key);
    void sort_key(const SelectKey& key);

    // change.cpp
    void assigned_value(const Expr* value);
    void stored_value(const Expr* expr);
    void plain_change(const Change& change, const From* target);

    // statement.cpp
    void select(const Select* select, Outputs outputs = Outputs::plain);
    void output(const Expr* expr, Outputs outputs);
    void combination(const Select* select, Outputs outputs);
    void limits(const Select* select);
    void clauses(const Select* select, Outputs outputs);
    void conditions(Text keyword, const Vec<Expr*>& terms);

    // from.cpp
    static Text column_alias(int index);
    static Text column_aliases(int count);
    void bind(const From* from, Vec<Text>& aliases);
    void from_item(const From* from, const Vec<Text>& aliases, int& next_alias);
    void table(const From* from);
    void leaf(const Rel* rel, Text alias);
    void sent_rows(const From* from);
    void table_function(const Rel* rel);

    // dialect_limits.cpp; this and all that follow serve sources that are not PostgreSQL
    // The outermost expression that is being written.
    struct Outermost {
        const Expr* expr = nullptr;
        int offset = 0;
        int depth = 0;
        int64 parts_written = 0;
    };
    bool enter(const Expr* expr);
    void leave();

    // dialect_values.cpp
    void refuse_inexact(Text what);
    void require_comparable(const Expr* expr, Oid collation, bool is_ordered);
    void value(const Expr* expr);
    void entered_value(const Expr* expr);
    void unwrapped_value(const Expr* expr);
    void wrapped(Text form, const Expr* expr);
    void keyed(const Expr* expr);
    void aligned(const Expr* expr, int scale);
    void result_value(const Expr* expr);
    void literal(const Const* constant);
    bool holds(dialects::When when, const Call& call) const;
    const dialects::Spelling* spelling_of(const Call& call) const;
    void spelled_call(const Expr* expr);
    void choice(const Expr* whole, const Vec<Expr*>& conditions, const Vec<Expr*>& results);
    void extreme(const MinMaxExpr* call);

    // dialect_decimals.cpp
    bool rounds_by_precision(const Expr* expr) const;
    void narrowed(const Expr* expr);
    void narrowed_beside(const Expr* expr, int scale);
    void require_room_for(const Call& arithmetic);

    // dialect_checks.cpp
    const StoredColumn* stored_as(Col column) const;
    bool try_fetched(const Expr* expr);
    Vec<Text> checks_of(Cols columns, bool has_limits) const;
    void check_tested(const Expr* term, Cols& checked);
    void where_clause(const Select* select, Outputs outputs);
    Text narrowing(const Expr* left, Text op, const Expr* right);

    // dialect_conditions.cpp
    static bool is_condition(const Expr* expr);
    // A filter only keeps or drops rows, so there it is all the same whether a condition is false or null.
    void condition(const Expr* expr, bool is_filter = false);
    void entered_condition(const Expr* expr, bool is_filter);
    void null_test(const NullTest* test, bool is_filter);
    void spelled_subquery(const SubPlan* use);

    // dialect_comparisons.cpp
    dialects::Comparand comparand(const Expr* expr) const;
    void tested(const Expr* left, Text rest, bool is_filter);
    void seeking(const Expr* left, Text rest, const Expr* sought, bool is_filter);
    void compare_with_value(const Expr* left, Text op, const Expr* right, bool is_filter, dialects::LocalTime time);
    void compare_with_instant(const Expr* left, Text op, const Expr* right, bool is_filter);
    void compare_columns(const Expr* left, Text op, const Expr* right, bool is_filter);
    void comparison(const OpExpr* call, bool is_filter);
    void membership(const ScalarArrayOpExpr* call, bool is_filter);
    void key_list(const Subquery* keys, const Expr* test);

    // dialect_columns.cpp
    static bool filters_out_nulls(const Select* select, Col column);
    const Select* with_validity_tests(const Select* select, bool come_first) const;
    void bind_table_column(const Rel* scan, Oid relid, Col column, Text stored);
    const Binding* table_column(const Expr* expr) const;
    Text unwrapped_column(const Expr* expr) const;

    // dialect_patterns.cpp
    bool is_sendable_pattern(const Expr* pattern) const;
    void pattern(const Expr* string, dialects::Match match);
    void seek_prefix(const Expr* subject, const Expr* string, dialects::Match match);
    void like(const OpExpr* call, bool is_filter);
    void loose_match(const FoldedTest& test);

    // dialect_formats.cpp
    void formatted(const Call& call);

    // dialect_operators.cpp
    void try_in_dialect(const Rel* rel);
    void try_join(const Rel* rel);
    void try_window(const Rel* rel);
    Text missing_operator(const Rel* rel) const;
    bool can_correlate(const Rel* rel, const Vec<Col>& columns) const;
    void check_definition(const Expr* expr, Col column);
    void spelled_group_key(const SelectKey& key);
    void spelled_sort_key(const SelectKey& key);
    void spelled_limit(const Expr* offset, const Expr* count);
    void spelled_rows(const Rel* rel, const Vec<Col>& columns);

    Site site_;
    const dialects::Dialect& dialect_;
    Extents extents_;
    Outermost outermost_;
    bool is_in_having_ = false;
    bool is_trial_;
    StringInfoData sql_;
    Text refusal_ = nullptr;
    Vec<Binding> bindings_;
    Vec<Expr*> parameters_;
    Vec<remote::TableUse> tables_;
    Vec<remote::Slot> slots_;
    const Expr* key_ = nullptr; // the constant of the condition being written, if that is column = constant
    const Select* current_ = nullptr;
    int aliases_ = 0;
    bool is_named_ = false; // even the outermost SELECT names its outputs
};

// The statement that has been printed, which yields these columns.
RemoteSql finished(const Printer& printer, const Vec<Col>& columns);

} // namespace braid
