// Sends the small, preserved side of an outer, semi, anti or LATERAL join to the one source that has the other.
//   before: wishes w LEFT JOIN item i ON i.id = w.item_id                -- wishes is on the hub
//   after:  at item's source: (SELECT unnest($1) AS item_id) w LEFT JOIN item i ON i.id = w.item_id
// Requires: the other side is a single statement. Of several branches, each would add the wishes that it cannot match.

#include "rules/joins/sent_rows.h"
#include "writer/writer.h"

namespace braid {
namespace {

Rel* rewrite(const JoinPair& pair) {
    if (!is_remote(pair.other.rel))
        return nullptr;
    const bool ignores_duplicates = false; // a wish that is listed twice gives two rows
    Rel* shared = shared_for_sending(pair.target, pair, ignores_duplicates);
    if (shared == nullptr)
        return nullptr;
    Rel* sent = as_sent(shared, pair.other.rel, {});
    if (sent == nullptr)
        return nullptr;
    Rel* joined = pair.joined(sent, pair.other.rel);
    // Only a statement that stands alone can be planned again, should too many rows turn up.
    return is_remote(joined) && stands_alone(joined) ? joined : nullptr;
}

} // namespace

// as_sent marks the rows.
const Rule<JoinPair> send_outer_rows{RuleName("send_rows"), rewrite, Credit::where_marked};

} // namespace braid
