// What Braid does when any query starts: it describes the query to the connections, and starts its first fragments.
#pragma once

namespace braid::executor {

// Called from _PG_init, ahead of Braid's other hooks on the executor's start, which expect the fragments to be sent.
void install_start_hook();

} // namespace braid::executor
