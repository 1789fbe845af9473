// Pairing the tables of an aggregate query with those of a summary.
#pragma once

#include "stored/matching/access.h"
#include "stored/matching/block.h"

namespace braid::stored {

// An aggregate, with its keys and calls written over the members of its block.
struct Question {
    const Rel* aggregate;
    Region block;
    Vec<Def> keys;
    Vec<Def> calls;

    static Question about(const Rel* aggregate, const Region& block);
};

// The summary in the query's terms: it groups the join of the `covered` members under the conditions `held`.
struct Match {
    Region block; // the query's, whose tables may have gained columns
    NumberSet covered;
    Vec<Expr*> held;
    Vec<Col> columns; // of the summary's table
    Vec<Def> keys;    // some of those columns, and their values
    Vec<Def> calls;   // the others
    Oid role;         // as which the query reads the first covered table

    Cols covered_columns() const;
};

// Every way to pair them, up to a limit. Members in `joined_again` are left to the query, even if the summary has
// them too.
Vec<Match> matches_of(const Question& question, const Candidate& candidate, NumberSet joined_again);

// The aggregate at the top of a summary's definition.
const Rel* aggregate_of(const Subquery& definition);

} // namespace braid::stored
