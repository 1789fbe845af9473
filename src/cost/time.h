// Estimates of elapsed time, in milliseconds: round trips, bytes, the sources' work and the hub's.
#pragma once

#include "query/rel.h"

namespace braid {

// It reads only the columns that it needs, and has no indexes.
bool is_columnar(Site site);

// Whether the operator yields no row before it has read all its input.
bool reads_all_first(const Rel* rel);

// To yield these columns on the hub, with every subquery that the node depends on counted once.
double time_of(const Rel* rel, Cols needed);

// To run a remote node at one site and fetch these columns.
double fetch_time(const Rel* rel, Cols needed, Site site);

// The part of time_of in which the hub itself joins, groups, sorts and computes.
double hub_work(const Rel* rel);

// The sites that can run a remote node, the quickest first. Those known to be unreachable come last.
Vec<Site> ranked_sites(const Rel* rel, Cols needed);

inline Rel* quicker(Rel* usual, Rel* alternative, Cols needed) {
    return alternative != nullptr && time_of(alternative, needed) < time_of(usual, needed) ? alternative : usual;
}

} // namespace braid
