// What a document means as a jsonb, in which the last of equal keys counts, and keys and numbers have one form.
#pragma once

#include "sources/duckdb/engine/json/document.h"

namespace braid::duckdb::engine {

bool is_string(const Json& value, std::string_view characters);

// Both are null if there is none. A negative index counts from the end.
const Json* member_of(const Json& object, std::string_view key);
const Json* element_of(const Json& array, int64_t index);

template <typename Test> bool any_element(const Json& array, Test test) {
    for (const Json* element = array.first_child(); element != array.end(); element = element->end())
        if (test(*element))
            return true;
    return false;
}

int32_t count_elements(const Json& array);

// The operators = and @>.
bool are_equal(const Json& left, const Json& right);
bool contains(const Json& whole, const Json& part);

// As PostgreSQL prints a jsonb.
std::string printed(const Json& value);

} // namespace braid::duckdb::engine
