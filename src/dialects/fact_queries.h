// How engines other than PostgreSQL are asked for a table's keys and NOT NULL constraints.
#pragma once

#include "pg/text.h"

namespace braid::dialects {

// Each query is a printf format of a table's position, schema and name. It yields the position, a key's name or else an
// empty string, and a column.
struct FactQueries {
    Text default_schema;
    Text not_null;
    Text keys;
    bool has_one_spelling_of_a_date;
};

} // namespace braid::dialects
