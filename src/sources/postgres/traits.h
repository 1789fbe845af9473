// What a PostgreSQL source tells of how it computes, through whichever driver it is reached.
#pragma once

#include "remote/driver.h"

namespace braid::libpq {

// For a server of another dialect they give the cautious answers.
const remote::Traits& traits();

// Takes the source's server_version_num, and throws if that is too old. If the session has planned for another
// version, or without knowing it, its plans are made again.
void note_version(Oid server, const std::string& server_name, int version_number);

} // namespace braid::libpq
