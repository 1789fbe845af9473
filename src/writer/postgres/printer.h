// Writes for a PostgreSQL source, which resolves the hub's own names of functions, operators and types.
#pragma once

#include "writer/postgres/emulations.h"
#include "writer/postgres/functions.h"
#include "writer/printer.h"

extern "C" {
#include <catalog/pg_collation_d.h>
}

namespace braid {

class PostgresPrinter final : public Printer {
public:
    PostgresPrinter(Site site, Printing printing);

    void expression(const Expr* expr) override;

private:
    // clauses.cpp
    const Select* prepared(const Select* select) const override;
    Binding table_binding(const Rel* scan, const catalog::RemoteTable& table, Col column, Text alias) const override;
    void output(const Expr* expr, Outputs outputs) override;
    void conditions(const Vec<Expr*>& terms) override;
    void where_clause(const Select* select, Outputs outputs) override;
    void having_clause(const Select* select) override;
    void limit_clause(const Select* select) override;
    void sent_rows(const Rel* rel, const Vec<Col>& columns) override;
    void table_function(const Rel* rel) override;
    void try_own_operator(const Rel* rel) override;
    void try_frame(const Rel* window);
    remote::Contact contact() const;
    remote::Contact eager_contact() const;
    PostgresSource source() const { return {endpoint_of(site_), contact(), eager_contact()}; }
    bool knows_type(Oid type) const override;
    Text native_type(Oid type) const;

    // change.cpp
    void change_statement(const Change& change, const From* target) override;
    void assigned_value(const Expr* value) override;

    // expression.cpp
    bool is_for_hub(const Expr* expr) const;
    bool try_parameter(const Expr* expr);
    Emulator emulator() const;
    bool try_emulation(const Expr* expr);
    void operands(const List* exprs, Text separator = ", ");
    void typed_column(const Var* var);
    void constant(const Const* value);
    void null_test(const NullTest* test);
    void field(const FieldSelect* selection);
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
    void group_key(const SelectKey& key) override;
    void sort_key(const SelectKey& key) override;
    void sort_value(const SelectKey& key) override;
    Text collation_for(Oid hub_collation);
    Text collation_of_call(Oid function, const List* arguments, Oid hub_collation);
    Text function_name(Oid function) const;
    Text operator_name(Oid op);
    Text check_call(Oid function, const List* arguments, Oid result_type, Oid hub_collation);
    void argument(const Expr* expr, Text collation, bool even_if_constant);
    void arguments(const List* exprs, Text collation, bool is_variadic = false);
    void end_call(const Expr* call, Text collation);
    void function_call(const FuncExpr* call);
    void spelled_out(const OpExpr* call);
    void operator_call(const OpExpr* call);
    void array_comparison(const ScalarArrayOpExpr* call);
    void row_comparison(const RowCompareExpr* call);
    void filter_clause(const Expr* condition);
    void aggregate(const Aggref* call);
    void window_call(const WindowFunc* call);

    // enums.cpp
    void enum_labels(Oid type);
    void enum_label(const Expr* value);
    void enum_rank(const Expr* value);
    void enum_sort_value(const Expr* value);
    bool try_enum_widening(const CoerceViaIO* cast);
    bool try_enum_search(const Expr* condition);
    bool try_enum_comparison(Oid function, const List* arguments, Text op);
    bool try_enum_extreme(const Aggref* call);

    // narrowing.cpp
    bool has_narrowing(const Expr* condition) const;
    void narrowing(const Expr* condition);
    void prefilter(const Expr* condition);

    // text_search.cpp
    Text refusal_of_configuration(Oid oid, Oid function) const;
    bool try_text_search(const FuncExpr* call);
    bool try_search_by_lasting_stems(const Expr* search);
    void search_by_any_stems(const Expr* search);

    bool ignores_changed_stems_ = false;
    bool may_use_index_ = false; // what is being written is a condition, or the first key of a sort with a limit
    const Expr* key_ = nullptr;  // the constant of the condition being written, if that is column = constant
};

inline Expr* text_constant(Text text) {
    return expr_of(makeConst(TEXTOID, -1, DEFAULT_COLLATION_OID, -1, CStringGetTextDatum(text), false, false));
}

// For a match or a rank of to_tsvector's result: whether its query has an English stem that changed between versions.
// Null for anything else.
Expr* asks_for_changed_stem(const Expr* search);

} // namespace braid
