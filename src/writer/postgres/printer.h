// Writes for a PostgreSQL source, which resolves the hub's own names of functions, operators and types.
#pragma once

#include "writer/postgres/emulations.h"
#include "writer/postgres/functions.h"
#include "writer/printer.h"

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
    PostgresSource source() const { return {endpoint_of(site_), contact()}; }

    // change.cpp
    void change_statement(const Change& change, const From* target) override;
    void assigned_value(const Expr* value);

    // expression.cpp
    bool is_for_hub(const Expr* expr) const;
    bool try_parameter(const Expr* expr);
    Emulator emulator() const;
    bool try_emulation(const Expr* expr);
    void operands(const List* exprs, Text separator = ", ");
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
    void group_key(const SelectKey& key) override;
    void sort_key(const SelectKey& key) override;
    void sort_value(const SelectKey& key) override;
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

    const Expr* key_ = nullptr; // the constant of the condition being written, if that is column = constant
};

} // namespace braid
