// Asking a source for its moment through the session's own connections.
#pragma once

#include "stored/live/branches.h"

namespace braid::stored::live {

// With `tables_to_read`, it is the first read of the active snapshot's transaction at the source. Those tables are
// locked before that takes its snapshot, which would show a table that is then rewritten as empty.
remote::Statement question_about(remote::Endpoint source, const Vec<Oid>& tables, const Vec<Oid>& tables_to_read);

// One that leaves out the shapes, and takes a fraction of the time.
remote::Statement brief_question_to(remote::Endpoint source);

// The table as a statement names it.
remote::TableUse use_of(Oid table);

} // namespace braid::stored::live
