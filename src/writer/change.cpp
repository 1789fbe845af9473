// Writes an UPDATE or DELETE that runs whole at a source, from the SELECT that would yield its rows.

#include "catalog/tables.h"
#include "pg/types.h"
#include "writer/printer.h"
#include "writer/writes.h"

namespace braid {
namespace {

bool only_joins_and_filters(const Select* select) {
    return select->combination == nullptr && !select->is_grouped && select->windows.empty() &&
           select->distinct_on.empty() && select->order.empty() && select->count == nullptr &&
           select->offset == nullptr;
}

} // namespace

// A value that the hub computes is sent without a type where the source's column may have another, such as an enum.
void Printer::assigned_value(const Expr* value) {
    const Oid type = travel_type(type_of(value));
    refuse(emulator().refusal_of_computing_with(value));
    if ((pg::is_portable_type(type) && !type_is_collatable(type)) || reads_rows(value) || is_volatile(value) ||
        !subqueries_in(value).empty())
        return operand(value);
    parameters_.push(expr_of(
        make<CoerceViaIO>(Expr{T_CoerceViaIO}, expr_of(value), Oid{CSTRINGOID}, InvalidOid, COERCE_EXPLICIT_CAST, -1)));
    const Text placeholder = psprintf("$%d", parameters_.size());
    slots_.push({sql_.len, static_cast<int>(strlen(placeholder)), parameters_.size() - 1, nullptr, ""});
    put(placeholder);
}

// As the source stores it, which for a decimal is not how it computes with it.
void Printer::stored_value(const Expr* expr) {
    const bool is_scaled = dialect_.scales_decimals && dialects::family_of(type_of(expr)) == dialects::Family::decimal;
    if (IsA(expr, Const) || is_for_hub(expr))
        return put(psprintf("$%d", parameter_number(expr)));
    const int scale = is_scaled ? extents_.of(expr).scale : 0;
    wrapped(scale > 0 ? concat("({0} / ", power_of_ten(scale), ".0)") : nullptr, expr);
}

// Other sources agree only on a change to one table, which has no alias.
void Printer::plain_change(const Change& change, const From* target) {
    const catalog::RemoteTable* remote = catalog::remote_table(target->leaf->table->relid);
    // A function of an invalid value may warn, and a warning fails a write.
    current_ = with_validity_tests(current_, true);
    for (const Col column : target->columns) {
        const Text name = dialect_.quoted(remote->column_names[origin_of(target->leaf, column) - 1]);
        bind_table_column(target->leaf, remote->relid, column, concat(dialect_.quoted(remote->table_name), ".", name));
    }
    put(change.command == CMD_UPDATE ? "UPDATE " : "DELETE FROM ");
    table(target);
    tables_.back().is_target = true;
    for (int index = 0; index < change.values.size(); ++index) {
        put(index == 0 ? " SET " : ", ", dialect_.quoted(remote->column_names[change.attributes[index] - 1]), " = ");
        stored_value(current_->outputs[index]);
        if (index > 0 && !dialect_.assigns_at_once && reads_rows(current_->outputs[index]))
            refuse("an assignment would see the one before it");
    }
    where_clause(current_, Outputs::plain);
    if (current_->from.size() > 1 || tables_.size() > 1 || !change.returned.empty())
        refuse("the source changes only one table at a time, and returns no rows");
}

void Printer::change(const Change& change) {
    extents_.scope = {change.rows};
    const Select* select = current_ = as_select(change.rows, change.values + change.returned);
    const Vec<const From*> targets = select->from.where([&](const From* item) {
        return item->leaf != nullptr && item->leaf->op == Op::scan && item->leaf->columns.contains(change.target);
    });
    if (!only_joins_and_filters(select) || targets.size() != 1 || select->from.any(has_lateral))
        return refuse("its table is not joined plainly");
    if (!dialect_.is_postgres)
        return plain_change(change, targets[0]);
    const Vec<const From*> others = select->from.where([&](const From* item) { return item != targets[0]; });
    Vec<Text> aliases;
    for (const From* item : targets + others)
        bind(item, aliases);

    int next_alias = 0;
    put(change.command == CMD_UPDATE ? "UPDATE " : "DELETE FROM ");
    from_item(targets[0], aliases, next_alias);
    tables_.back().is_target = true;
    const catalog::RemoteTable* remote = catalog::remote_table(tables_.back().relid);
    for (int index = 0; index < change.values.size(); ++index) {
        put(index == 0 ? " SET " : ", ", quote_identifier(remote->column_names[change.attributes[index] - 1]), " = ");
        assigned_value(select->outputs[index]);
    }
    put(others.empty() ? "" : change.command == CMD_UPDATE ? " FROM " : " USING ");
    each_separated(others, ", ", [&](const From* item) { from_item(item, aliases, next_alias); });
    conditions(" WHERE ", select->where);
    for (int index = change.values.size(); index < select->outputs.size(); ++index) {
        put(index == change.values.size() ? " RETURNING " : ", ");
        expression(select->outputs[index]);
    }
}

RemoteSql write_change(const Change& change, Site site) {
    Printer printer(site, false);
    printer.change(change);
    return finished(printer, change.returned);
}

} // namespace braid
