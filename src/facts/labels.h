// What a statement does when an enum's labels have changed at the source. They are the hub's type, so a plan cannot
// simply do without them.
#pragma once

#include "sources/inquiry.h"

extern "C" {
#include <nodes/params.h>
}

namespace braid::schema {

struct SourceLabels {
    const catalog::Fact* fact;
    const Expr* compared; // a constant or a parameter of the statement; null if the statement orders the values
    Names labels;         // empty if the column is no longer an enum
};

// A copy of the statement that orders values as the sources do, or null if it may run as it is. Raises an error if it
// names a label that is gone, or needs an order that it cannot be given.
Query* adapted_to_labels(Query* query, const Vec<SourceLabels>& columns, ParamListInfo parameters);

} // namespace braid::schema
