// From libpq's results to a request's rows.
#pragma once

#include "sources/postgres/pg_connection.h"
#include "sources/postgres/work.h"

namespace braid::libpq {

// What the result of the table's probe says.
Shape shape_in(const PGresult* result, const TableCheck& table);

// Why the hub could not decode this result's rows, if it could not.
std::optional<pg::Error> mismatch_of(const PGresult* result, const Work& work);
std::optional<pg::Error> mismatch_of(Oid type, size_t index, const Work& work);

// Adds its rows and, if it is its command's last, the number of rows changed. `fields` is scratch space.
void add_result(const PGresult* result, remote::Request& request, std::string& fields);

enum class CopyProgress { none, some, ended };

// Adds the rows of a binary COPY that have arrived, while the request wants them. `messages` counts across calls.
CopyProgress receive_copy_rows(const PgConnection& connection, remote::Request& request, size_t& messages);

} // namespace braid::libpq
