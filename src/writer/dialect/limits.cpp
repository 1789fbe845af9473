// Keeps on the hub an expression that would be too large for a source that is not PostgreSQL.

#include <string_view>

#include "pg/walk.h"
#include "writer/dialect/printer.h"

namespace braid {
namespace {

// About how many entries a parser's stack holds for each construct that it is inside of.
constexpr int of_a_first_operand = 1; // ((a + b) + c)
constexpr int of_an_operand = 3;      // (a + (b + c))
constexpr int of_a_call = 5;
constexpr int of_a_case = 5;

int parenthesis_after(char before) {
    if (before == '(')
        return of_a_first_operand;
    return before == ' ' ? of_an_operand : of_a_call;
}

int64 count_nodes(const Expr* expr) {
    int64 count = 0;
    each_node(expr, [&](Node* /*node*/) { ++count; });
    return count;
}

} // namespace

DialectPrinter::Nesting DialectPrinter::nest(Bracket bracket) {
    const int added = bracket == Bracket::choice ? of_a_case : nesting_.of_a_parenthesis;
    return std::exchange(nesting_, {nesting_.entries + added, of_an_operand});
}

// Adds what the dialect's form has opened before the placeholder, and has not closed.
DialectPrinter::Nesting DialectPrinter::nest_in_form(Text form, Text placeholder) {
    const Nesting around = nesting_;
    if (!is_trial_ || dialect_.most_nesting == PG_INT32_MAX)
        return around;
    Vec<int> open{around.entries};
    std::string_view rest(form, placeholder - strlen("{"));
    while (!rest.empty()) {
        if (rest.starts_with("CASE "))
            open.push(open.back() + of_a_case);
        else if (rest.starts_with('('))
            open.push(open.back() + nesting_.of_a_parenthesis);
        else if (open.size() > 1 && (rest.starts_with(')') || rest.starts_with(" END")))
            open.erase(open.size() - 1);
        nesting_.of_a_parenthesis = parenthesis_after(rest.front());
        rest.remove_prefix(1);
    }
    nesting_.entries = open.back();
    return around;
}

// False if the expression is not to be written. Otherwise `leave` follows.
bool DialectPrinter::enter(const Expr* expr) {
    constexpr int64 parts_between_checks = 1000;
    constexpr int64 most_copies = 30;
    check_stack_depth();
    if (outermost_.depth == 0)
        outermost_ = {expr};
    ++outermost_.parts_written;
    if (outermost_.parts_written % parts_between_checks == 0) {
        CHECK_FOR_INTERRUPTS();
        // A form may repeat its argument, so the text of a + b + c + ... can double with each term.
        if (outermost_.parts_written > most_copies * count_nodes(outermost_.expr))
            refuse("an expression would be too long for the source");
    }
    const BoolExpr* terms = AS(BoolExpr, expr);
    if (terms != nullptr && list_length(terms->args) > dialect_.most_terms)
        refuse("a condition has too many terms for the source");
    if (is_trial_ && nesting_.entries > dialect_.most_nesting)
        refuse("an expression is nested too deeply for the source");
    if (refusal_ != nullptr)
        return false;
    ++outermost_.depth;
    return true;
}

void DialectPrinter::leave() {
    --outermost_.depth;
}

} // namespace braid
