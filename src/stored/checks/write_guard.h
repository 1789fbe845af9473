// Only a load writes to the table of a stored result. Any other write would change the answers of queries.
#pragma once

namespace braid::stored {

void install_write_guard();

} // namespace braid::stored
