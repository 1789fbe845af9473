// Sources that are reached through unixODBC.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"
#include "remote/driver.h"

namespace braid::odbc {

remote::Driver& driver();

// Raises an error for a server's options that do not go together, or that name what only a superuser may.
void validate_server(List* options);

// Raises an error unless the driver that the server's options name can be told each of these keywords.
void require_known_keywords(List* options, Text keywords);

// As a statement's SQL, these call ODBC's catalog functions. The text parameters are a schema and a table, which
// list_tables ignores and list_columns takes for patterns.
inline constexpr Text list_tables = "SQLTables", list_columns = "SQLColumns", list_primary_key = "SQLPrimaryKeys",
                      list_indexes = "SQLStatistics";

} // namespace braid::odbc
