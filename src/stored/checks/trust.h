// A role may store what it can only read. It can then forge those rows, or keep them after they are revoked. So such a
// result must not decide what another role's view, policy or function lets it see:
//   CREATE VIEW mine AS SELECT * FROM secret WHERE id IN (SELECT id FROM grants WHERE who = current_user)
#pragma once

#include "stored/catalog/meaning.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace braid::stored {

// For a statement that is about to start.
bool may_be_trusted(const Meaning& meaning, const PlannedStmt* plan);

} // namespace braid::stored
