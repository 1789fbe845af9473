// Tells whoever sets up a source what a hub that has not preloaded Braid goes without.
#pragma once

#include "remote/connections/server_state.h"

namespace braid {

inline void advise_preloading() {
    if (!remote::is_state_shared())
        ereport(NOTICE, errmsg("braid_fdw is not preloaded"),
                errdetail("The first query of each session will send no joins or aggregates to the sources, and no "
                          "background worker will run after a restart."),
                errhint("Add braid_fdw to shared_preload_libraries, and restart the hub."));
}

} // namespace braid
