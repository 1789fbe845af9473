// A first look at summaries, which costs a few instructions for each and reads no definition.
#pragma once

#include "stored/matching/match.h"

namespace braid::stored {

// The summaries that may answer all or part of the question, the smallest first.
Vec<const Entry*> shortlist(const Question& question);

} // namespace braid::stored
