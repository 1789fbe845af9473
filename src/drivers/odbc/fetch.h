// Reads the rows of a result.
#pragma once

#include "drivers/odbc/handle.h"
#include "drivers/odbc/script.h"

namespace braid::odbc {

struct Description {
    SQLSMALLINT type;
    SQLULEN size; // in characters or digits
};

Description describe_column(const Handle& statement, int index);

// Returns the number of rows read. With `trusts_descriptions`, values have the types and lengths that the driver
// states.
int64 fetch_rows(const Handle& statement, const Script& script, bool trusts_descriptions, const RowSink& sink);

// The first columns of a small result.
std::vector<TextRow> fetch_texts(const Handle& statement, int width);

} // namespace braid::odbc
