// A source refuses to update a published table that has no key. The follower takes such a table out of its publication
// when it next looks; event triggers do so within the very statement that drops the key, even while the hub is
// down.
#pragma once

#include <string>

namespace braid::libpq {

// FROM and WHERE, for the tables `c` in the publication that this expression names.
std::string members_of(const std::string& publication);

// A query for the name of one of those whose updates would fail, or NULL.
std::string harmful_member_of(const std::string& publication);

// A statement that fails if the follower's publication has such a table.
std::string check_of_members(const std::string& follower);

// Statements. Only a superuser may make the guard, which has a schema of the follower's name.
std::string guard_creation(const std::string& follower);
std::string guard_removal(const std::string& follower);

} // namespace braid::libpq
