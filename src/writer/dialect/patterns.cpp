// Writes LIKE, and the looser tests that stand for lower(column) = value, for a source that is not PostgreSQL.

#include "writer/dialect/prefilters.h"
#include "writer/dialect/printer.h"

namespace braid {
namespace {

// Null unless it is a constant and not null.
Text constant_string(const Expr* expr) {
    const Const* constant = AS(Const, expr);
    return constant != nullptr && !constant->constisnull ? TextDatumGetCString(constant->constvalue) : nullptr;
}

} // namespace

bool DialectPrinter::is_sendable_pattern(const Expr* pattern) const {
    if (const Text string = constant_string(pattern))
        return dialects::is_sendable_pattern(string) &&
               dialects::pattern_literal(dialect_, {true, dialects::Folding::none}, string) != nullptr;
    return is_for_hub(pattern);
}

void DialectPrinter::pattern(const Expr* string, dialects::TextTest match) {
    if (const Text known = constant_string(string))
        return put(dialects::pattern_literal(dialect_, match, known));
    put(remote::pattern_mark(match, parameter_number(string)));
}

// The exact test hides a column from its indexes. This one goes before it, and ends in AND.
void DialectPrinter::seek_prefix(const Expr* subject, const Expr* string, dialects::TextTest match) {
    const TableColumn* column = table_column(subject);
    if (dialect_.starts_with == nullptr || column == nullptr || !column->may_be_indexed || is_in_having_)
        return;
    const Text known = constant_string(string);
    if (known == nullptr)
        return put(remote::prefix_mark(column->stored.sql, match, parameter_number(string)), " AND ");
    if (const Text condition = dialects::prefix_condition(dialect_, match, known, column->stored.sql))
        put(condition, " AND ");
}

void DialectPrinter::like(const OpExpr* call, bool is_filter) {
    if (!is_filter || dialect_.starts_with == nullptr || !is_sendable_pattern(nth<Expr>(call->args, 1)))
        return spelled_call(expr_of(call));
    put("(");
    seek_prefix(nth<Expr>(call->args, 0), nth<Expr>(call->args, 1), {true, dialects::Folding::none});
    spelled_call(expr_of(call));
    put(")");
}

void DialectPrinter::loose_match(const FoldedTest& test) {
    if (constant_string(test.string) == nullptr && !is_for_hub(test.string))
        return refuse_inexact("a comparison that ignores case");
    put("(");
    seek_prefix(test.subject, test.string, test.match);
    fill(dialect_.loose_match, [&](Text name) {
        if (*name == '0')
            keyed(test.subject);
        else
            pattern(test.string, test.match);
    });
    put(")");
}

} // namespace braid
