#include "dialects/write_habits.h"

namespace braid::dialects {
namespace {

constexpr WriteHabits unknown_habits{};

// A key has at most 3072 bytes, and a character takes four.
constexpr Text mysql_prefix = "(64)";

constexpr WriteHabits mariadb_habits{.returns_inserted_rows = true, .string_prefix = mysql_prefix};

constexpr WriteHabits mysql_habits{
    .counter_question = "SELECT column_name FROM information_schema.columns WHERE table_schema = "
                        "COALESCE($1, DATABASE()) AND table_name = $2 AND extra LIKE '%auto_increment%'",
    .counted_value = "NULLIF(LAST_INSERT_ID(), 0)",
    .forget_counted_value = "DO LAST_INSERT_ID(0)",
    .string_prefix = mysql_prefix,
};

// As a default, a lone name is a string, with or without quotes.
constexpr Text sqlite_defaults = R"sql(
    SELECT name, CASE
        WHEN hidden IN (2, 3) THEN NULL
        WHEN dflt_value IS NULL THEN 'NULL'
        WHEN upper(dflt_value) IN ('NULL', 'TRUE', 'FALSE', 'CURRENT_DATE', 'CURRENT_TIME', 'CURRENT_TIMESTAMP')
            THEN dflt_value
        WHEN dflt_value GLOB '"*"' THEN quote(replace(substr(dflt_value, 2, length(dflt_value) - 2), '""', '"'))
        WHEN dflt_value GLOB '[A-Za-z_]*' AND dflt_value NOT GLOB '*[^A-Za-z0-9_]*' THEN quote(dflt_value)
        ELSE '(' || dflt_value || char(10) || ')' END
    FROM pragma_table_xinfo($2, coalesce($1, 'main')))sql";

constexpr WriteHabits sqlite_habits{
    .returns_inserted_rows = true,
    .returns_updated_rows = true,
    .locks_whole_database = true,
    .defaults_question = sqlite_defaults,
};

} // namespace

const WriteHabits& write_habits(const Dialect& dialect) {
    if (&dialect == &mariadb)
        return mariadb_habits;
    if (&dialect == &mysql)
        return mysql_habits;
    return &dialect == &sqlite ? sqlite_habits : unknown_habits;
}

} // namespace braid::dialects
