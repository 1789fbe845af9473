// What libpq is told about a connection.
#pragma once

#include <map>

#include "remote/driver.h"

namespace braid::libpq {

using Keywords = std::map<std::string, std::string>;

Keywords keywords_for(const remote::Login& login);

// The items of a keyword that has one for each host, and back.
std::vector<std::string> split_list(const std::string& list);
std::string join_list(const std::vector<std::string>& items);

} // namespace braid::libpq
