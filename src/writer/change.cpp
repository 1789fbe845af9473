// Writes an UPDATE or DELETE that runs whole at a source, from the SELECT that would yield its rows.

#include "writer/printers.h"
#include "writer/writes.h"

namespace braid {
namespace {

bool only_joins_and_filters(const Select* select) {
    return select->combination == nullptr && !select->is_grouped && select->windows.empty() &&
           select->distinct_on.empty() && select->order.empty() && select->count == nullptr &&
           select->offset == nullptr;
}

} // namespace

void Printer::change(const Change& change) {
    const Select* select = as_select(change.rows, change.values + change.returned);
    const Vec<const From*> targets = select->from.where([&](const From* item) {
        return item->leaf != nullptr && item->leaf->op == Op::scan && item->leaf->columns.contains(change.target);
    });
    if (!only_joins_and_filters(select) || targets.size() != 1 || select->from.any(has_lateral))
        return refuse("its table is not joined plainly");
    current_ = select;
    change_statement(change, targets[0]);
}

RemoteSql write_change(const Change& change, Site site) {
    return with_printer(site, Printing::statement, change.rows, [&](Printer& printer) {
        printer.change(change);
        return printer.result(change.returned);
    });
}

} // namespace braid
