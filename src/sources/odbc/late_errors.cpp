#include "sources/odbc/late_errors.h"

#include "sources/odbc/fetch.h"

namespace braid::odbc {
namespace {

constexpr std::string_view mark = "braid_end_mark";

constexpr Text latest_error =
    "GET DIAGNOSTICS @braid_count = NUMBER; GET DIAGNOSTICS CONDITION @braid_count "
    "@braid_state = RETURNED_SQLSTATE, @braid_number = MYSQL_ERRNO, @braid_message = MESSAGE_TEXT; "
    "SELECT @braid_state, @braid_number, @braid_message";

} // namespace

// A user's statement may end in a semicolon or a comment.
std::string with_end_mark(std::string sql) {
    sql.erase(sql.find_last_not_of("; \t\r\n") + 1);
    return sql.append("\n; SELECT 1 AS ").append(mark);
}

bool is_end_mark(const Handle& statement) {
    return result_width(statement) == 1 && column_text(statement, 0, SQL_DESC_NAME) == mark;
}

void require_end_mark(const Handle& statement) {
    bool has_ended = is_end_mark(statement);
    while (statement.check(SQLMoreResults(statement.get())))
        has_ended = is_end_mark(statement);
    if (has_ended)
        return;
    SQLFreeStmt(statement.get(), SQL_CLOSE);
    statement.check(SQLExecDirect(statement.get(), as_sql(latest_error), SQL_NTS));
    find_rows(statement);
    const TextRow error = fetch_texts(statement, 3).at(0);
    if (error[1].empty())
        throw Failure{"HY000", 0,
                      "the source ended its result early"}; // NOLINT(misc-throw-by-value-catch-by-reference)
    throw Failure{error[0], std::stoi(error[1]), error[2]}; // NOLINT(misc-throw-by-value-catch-by-reference)
}

} // namespace braid::odbc
