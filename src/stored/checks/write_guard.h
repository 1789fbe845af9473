// Only a load writes to the table of a stored result. Any other write would change the answers of queries.
#pragma once

namespace braid::executor {

void install_stored_guard();

} // namespace braid::executor
