// Reads the rows of a result.
#pragma once

#include "sources/odbc/handle.h"
#include "sources/odbc/mariadb_client.h"
#include "sources/odbc/script.h"

namespace braid::odbc {

struct Description {
    SQLSMALLINT type;
    SQLULEN size;      // in characters or digits
    SQLSMALLINT scale; // digits after the point
};

Description describe_column(const Handle& statement, int index);
std::string column_text(const Handle& statement, int index, SQLUSMALLINT field);
int result_width(const Handle& statement);
int64 row_count(const Handle& statement);

// Of each of the result's last columns: its type's code, its scale and its type's name, with spaces between.
TextRow describe_last_columns(const Handle& statement, int count);

// Moves on to the first result that has columns, as a procedure may report counts before its rows.
bool find_rows(const Handle& statement);

// Adds to the task's batch, and returns the number of rows read. With `trusts_descriptions`, values have the types and
// lengths that the driver states.
int64 fetch_rows(const Handle& statement, Task& task, bool trusts_descriptions);

// Likewise, of a result that has `width` columns.
int64 fetch_rows(MariaClient& client, size_t width, Task& task);

// The first columns of a small result.
std::vector<TextRow> fetch_texts(const Handle& statement, int width);

} // namespace braid::odbc
