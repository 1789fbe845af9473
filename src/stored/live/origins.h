// For each follower, a table in the engine says where in the source's history its feeds' rows stand. It changes in the
// same transaction as the rows, so no change is applied twice or never. All of this throws, and needs a hub
// transaction.
#pragma once

#include "sources/changes.h"

namespace braid::stored::live {

struct Origin {
    std::string location;       // of the cache's rows
    uint64 collection;          // the changes that were kept during their load
    std::string load;           // the source's moment at that load, as it told it
    changes::Position position; // up to which changes have been applied; 0 before the first time
    int64 rows;
};

class Origins {
public:
    Origins(remote::Endpoint engine, remote::Endpoint source);

    std::vector<Origin> read() const;

    // In place of the cache's earlier ones.
    void add(Oid cache, const Origin& origin) const;

    // Stores the position and the rows of each. Throws if one is missing.
    void advance(const std::vector<Origin>& origins, changes::Position position) const;

private:
    void create() const;
    int64 execute(const std::string& sql) const;

    remote::Endpoint engine_;
    std::string table_;
};

// The table stays until the follower has left its source, so it also tells of a departure that a restart cut short.
// These two do not throw.
void drop_origins(remote::Endpoint source);

struct OriginsOwner {
    Oid database;
    remote::Endpoint source;
};

// Nothing if this table of the engine is not such a one.
std::optional<OriginsOwner> owner_of_origins(Text table);

} // namespace braid::stored::live
