// What the event triggers do for stored results.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::stored {

// Around a statement that changes names, so that definitions keep their meaning.
void remember_definitions(const Node* statement, const Vec<Text>& old_names);
void rewrite_definitions(const Node* statement);

// Forgets the results whose tables are gone.
void after_drop();

// Labels of a provider that is gone would make the database's dumps fail to restore.
void before_extension_is_dropped();

} // namespace braid::stored
