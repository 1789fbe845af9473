#include "remote/transactions/snapshot_age.h"

#include "remote/connections/pool.h"

namespace braid::remote {

TimestampTz oldest_snapshot_at(Oid server) {
    TimestampTz oldest = DT_NOEND;
    for (const Connection& connection : connections()) {
        const RemoteTransaction& transaction = connection.transaction;
        if (connection.login().server == server && transaction.is_open && transaction.has_one_snapshot())
            oldest = Min(oldest, transaction.began_at);
    }
    return oldest;
}

} // namespace braid::remote
