// The settings under which a source gives the hub's answers.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pg/text_forms.h"

namespace braid::libpq {

using Settings = std::vector<std::pair<std::string, std::string>>;

// Those that most sources have right as they are.
inline constexpr const char* followed_settings[] = {"timezone",
                                                    "datestyle",
                                                    "intervalstyle",
                                                    "extra_float_digits",
                                                    "bytea_output",
                                                    "quote_all_identifiers",
                                                    "standard_conforming_strings",
                                                    "array_nulls",
                                                    "transform_null_equals",
                                                    "jit"};

// The same object for as long as the hub's settings stay the same.
std::shared_ptr<const Settings> current_settings();
std::shared_ptr<const Settings> current_settings_with(const Vec<pg::Setting>& overrides);

// A call that sets a value until the transaction ends.
std::string set_locally(std::string_view name, std::string_view value);

// A string constant that means the same whatever standard_conforming_strings is.
std::string literal(std::string_view text);

} // namespace braid::libpq
