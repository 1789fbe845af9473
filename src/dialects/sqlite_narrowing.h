// Tests of a bare column that SQLite can answer from an index. Each is a dialects::Narrowing: it holds for every
// spelling that sources/odbc/sqlite/values.cpp reads as a matching value. SQLite orders numbers before text, and text
// before blobs.
#pragma once

#include "dialects/dialect.h"

namespace braid::dialects {

Text narrowed_date(Text column, Text op, Oid type, const Vec<Datum>& values);
Text narrowed_timestamp(Text column, Text op, Oid type, const Vec<Datum>& values);
Text narrowed_instant(Text column, Text op, Oid type, const Vec<Datum>& values);
Text narrowed_double(Text column, Text op, Oid type, const Vec<Datum>& values);
Text narrowed_bytes(Text column, Text op, Oid type, const Vec<Datum>& values);
Text narrowed_uuid(Text column, Text op, Oid type, const Vec<Datum>& values);

} // namespace braid::dialects
