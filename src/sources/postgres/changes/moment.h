// The one query that tells how far a source's log has come, and whether anything outside the stream has changed.
#pragma once

#include "sources/changes.h"

namespace braid::libpq {

// The publications that followers make for themselves have names of this form.
inline constexpr const char* follower_pattern = "'^braid_[0-9a-f]+(_[0-9]+){3}$'";

std::string moment_query(const std::string& follower, const std::vector<changes::Table>& tables);
std::string brief_moment_query();
changes::Moment read_moment(std::string_view answer);

} // namespace braid::libpq
