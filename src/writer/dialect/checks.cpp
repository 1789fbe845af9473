// For a source whose columns may hold anything: a value that a scan would refuse also fails what is computed there.
//
// A column is either read through a form, which hides it from its indexes, or stands bare and has a check beside it:
//   WHERE day >= '2026-01-31'    becomes    WHERE read(day) >= '2026-01-31' AND <a looser test of the bare column>
//   WHERE quantity > 100         becomes    WHERE check(quantity) AND quantity > 100

#include "query/build.h"
#include "remote/expansion.h"
#include "writer/dialect/printer.h"

namespace braid {

using dialects::Family;
using dialects::family_of;

namespace {

// SQLite puts the 100000 of `n = 100000` into the other conditions on n, also those of a subquery. There it must not
// fail a smallint's check.
StoredColumn without_limits(StoredColumn column) {
    column.type = family_of(column.type) == Family::integer ? INT8OID : TEXTOID;
    column.typmod = -1;
    return column;
}

Vec<Expr*> join_conditions(const From* from) {
    if (from->left == nullptr)
        return {};
    return join_conditions(from->left) + join_conditions(from->right) + from->on;
}

bool may_equate(const Expr* term) {
    return any_node(term, [](Node* node) {
        const OpExpr* call = AS(OpExpr, node);
        return IsA(node, SubPlan) || IsA(node, ScalarArrayOpExpr) ||
               (call != nullptr && same_text(get_opname(call->opno), "="));
    });
}

Cols equated_columns(const Select* select) {
    Cols equated = columns_in(select->where.where(may_equate));
    for (const From* item : select->from)
        equated |= columns_in(join_conditions(item).where(may_equate));
    return equated;
}

// All that the clauses after WHERE read. A column that is only fetched is judged as it is.
Cols computed_columns(const Select* select, bool is_fetched) {
    Vec<SelectKey> keys = select->group + select->order;
    for (const SelectWindow& window : select->windows)
        keys.append(window.partition + window.order);
    Cols computed;
    for (const SelectKey& key : keys)
        computed |= columns_in(key.value);
    for (const Expr* term : select->having)
        computed |= columns_in(term);
    for (const Expr* output : select->outputs)
        if (!is_fetched || !IsA(output, Var))
            computed |= columns_in(output);
    return computed;
}

} // namespace

const StoredColumn* DialectPrinter::stored_as(Col column) const {
    const TableColumn* binding = column != 0 ? table_column(var(column)) : nullptr;
    return binding != nullptr ? &binding->stored : nullptr;
}

bool DialectPrinter::try_fetched(const Expr* expr) {
    const StoredColumn* stored = stored_as(as_column(expr));
    const dialects::Type* type = stored != nullptr ? dialect_.type(family_of(stored->type)) : nullptr;
    if (type == nullptr || type->fetched == nullptr)
        return false;
    put(in_form(dialect_, type->fetched, *stored));
    return true;
}

Vec<Sql> DialectPrinter::checks_of(Cols columns) const {
    const Cols limited = current_ != nullptr && current_ == topmost_ ? columns - equated_columns(current_) : Cols();
    Vec<Sql> checks;
    for (const Col column : columns) {
        const StoredColumn* stored = stored_as(column);
        const dialects::Type* type = stored != nullptr ? dialect_.type(family_of(stored->type)) : nullptr;
        if (type != nullptr && type->check != nullptr)
            checks.push(in_form(dialect_, type->check, limited.has(column) ? *stored : without_limits(*stored)));
    }
    return checks;
}

// Before the condition, so that it cannot drop a row for a value that a scan would refuse.
void DialectPrinter::check_tested(const Expr* term, Cols& checked) {
    const Cols fresh = columns_in(term) - checked;
    checked |= fresh;
    for (const Sql& check : checks_of(fresh))
        put(check, " AND ");
    note_tested(fresh);
}

void DialectPrinter::note_tested(Cols columns) {
    for (const Col column : columns)
        if (const StoredColumn* stored = stored_as(column))
            for (remote::TableUse& use : tables_)
                if (use.relid == stored->relid)
                    use.tested.push_unique(stored->number);
}

void DialectPrinter::where_clause(const Select* select, Outputs outputs) {
    Cols unchecked = computed_columns(select, outputs == Outputs::result);
    if (dialect_.shown_digits != nullptr) // a grouping or a sort would see hidden digits, as a condition does
        note_tested(unchecked);
    for (const Expr* term : select->where)
        unchecked = unchecked - columns_in(term);
    for (const From* item : select->from)
        unchecked = unchecked - columns_in(join_conditions(item));
    const Vec<Sql> checks = checks_of(unchecked);
    if (select->where.empty() && checks.empty())
        return;
    begin_where();
    conditions(select->where);
    if (!select->where.empty() && !checks.empty())
        put(" AND ");
    each_separated(checks, " AND ", [&](const Sql& check) { put(check); });
}

// What to add to `left op right`, where the hub gives `right`, which may be an array.
Sql DialectPrinter::narrowing(const Expr* left, Text op, const Expr* right) {
    const StoredColumn* stored = stored_as(as_column(left));
    const Family family = family_of(type_of(left));
    if (stored == nullptr || dialect_.type(family)->narrowed == nullptr || same_text(op, "<>"))
        return {};
    if (const Const* constant = AS(Const, right))
        return remote::narrowing(dialect_, family, stored->sql, op,
                                 {constant->consttype, constant->constvalue, constant->constisnull});
    return remote::narrowing_mark(family, stored->sql, op, parameter_number(right));
}

} // namespace braid
