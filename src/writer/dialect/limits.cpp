// Keeps on the hub an expression that would be too large for a source that is not PostgreSQL.

#include "pg/walk.h"
#include "writer/dialect/printer.h"

namespace braid {
namespace {

int64 count_nodes(const Expr* expr) {
    int64 count = 0;
    any_node(expr, [&](Node* /*node*/) { return ++count < 0; });
    return count;
}

// About how many entries a parser's stack holds at the deepest place of this SQL.
int nesting_of(Text sql, char quote) {
    constexpr int of_a_call = 5, of_an_operand = 3, of_a_case = 5;
    Vec<int> open{0};
    int deepest = 0;
    for (Text next = sql; *next != '\0'; ++next) {
        if (*next == '\'' || *next == quote)
            next = strchr(next + 1, *next) != nullptr ? strchr(next + 1, *next) : next;
        else if (strncmp(next, "CASE ", strlen("CASE ")) == 0)
            open.push(open.back() + of_a_case);
        else if (*next == '(')
            open.push(open.back() + (next == sql || next[-1] == '(' ? 1 : next[-1] == ' ' ? of_an_operand : of_a_call));
        else if ((*next == ')' || strncmp(next, " END", strlen(" END")) == 0) && open.size() > 1)
            open.erase(open.size() - 1);
        deepest = Max(deepest, open.back());
    }
    return deepest;
}

} // namespace

// A form may repeat its argument, so the text of a + b + c + ... can double with each term.
bool DialectPrinter::enter(const Expr* expr) {
    constexpr int64 parts_between_checks = 1000, most_copies = 30;
    check_stack_depth();
    if (outermost_.depth == 0)
        outermost_ = {expr, sql_.len};
    if (++outermost_.parts_written % parts_between_checks == 0) {
        CHECK_FOR_INTERRUPTS();
        if (outermost_.parts_written > most_copies * count_nodes(outermost_.expr))
            refuse("an expression would be too long for the source");
    }
    if (const BoolExpr* terms = AS(BoolExpr, expr); terms != nullptr && list_length(terms->args) > dialect_.most_terms)
        refuse("a condition has too many terms for the source");
    outermost_.depth += refusal_ == nullptr ? 1 : 0;
    return refusal_ == nullptr;
}

void DialectPrinter::leave() {
    if (--outermost_.depth == 0 && is_trial_ && dialect_.most_nesting != PG_INT32_MAX &&
        nesting_of(sql_.data + outermost_.offset, dialect_.quote) > dialect_.most_nesting)
        refuse("an expression is nested too deeply for the source");
}

} // namespace braid
