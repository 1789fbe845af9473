// What running PostgreSQL's built-in functions on awkward values has shown: in which versions each changed its
// answers, and what besides its arguments it depends on. test/survey/ does that, and writes survey.inc.
#pragma once

#include "pg/nodes.h"

namespace braid::survey {

// What the source must share with the hub.
enum Need : uint8 {
    encoding = 1,
    collation = 2,       // of the call
    database_locale = 4, // whatever COLLATE says
    abbreviations = 8,   // of time zones
    own_settings = 16,   // those that a source does not take over, such as lc_time
};

struct Verdict {
    bool is_listed;
    uint32 changes; // bit 17 is set if versions 16 and 17 disagree, or one of them lacks the function
    uint8 needs;

    // Whether a source of this major version agrees with the hub. 0 stands for any.
    bool agrees_with(int source_version) const;
};

// Counts in what the arguments that are constants rule out. `element` is the type that a polymorphic function is used
// for, without the array or range around it.
Verdict verdict_on(Oid function, Oid element, const List* arguments);

} // namespace braid::survey
