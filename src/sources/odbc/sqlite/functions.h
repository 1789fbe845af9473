// The SQL functions that Braid adds to its connections to SQLite, which runs inside the hub's process.
// Scans and pushed operations all read a column through these, so they cannot disagree about a value.
// `type`, `table` and `column` are the hub's names, and each function fails for a value that the type cannot hold.
//
//   braid_read(value, type, table, column)     the value in the one form that SQLite compares as PostgreSQL does
//   braid_check(value, type, table, column)    true if the value is in that form as it is
//   braid_double(text)                         a literal, since SQLite's own parser misreads a few
//   braid_declared_type(select)                of its first column: a dot and the name, or NULL if it is in error
#pragma once

#include <optional>

#include "pg/guard.h"

namespace braid::odbc::sqlite {

// The statement that adds the functions to a connection.
std::string loading_statement();

// Whether the calling thread's write has just failed because another session wrote after its transaction began to read.
// The driver reports that as a lock, but no wait can end it.
bool has_outdated_snapshot();

// ODBC passes on only an error's text. This gives the whole error, if one of the functions has just failed on the
// calling thread.
std::optional<pg::Error> take_error(const std::string& server);

} // namespace braid::odbc::sqlite
