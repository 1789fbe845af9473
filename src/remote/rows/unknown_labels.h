// Plain SQL cannot raise an error of its own. So a source that must rank an enum's label which the hub lacks is made to
// read a sentence as an integer, and the hub puts the resulting error into words.
#pragma once

#include "pg/guard.h"
#include "pg/text.h"

namespace braid::remote {

// The sentence is these two, around the label.
inline constexpr Text before_unknown_label = "the hub lacks the enum label ";
inline constexpr Text after_unknown_label = " of this source";

// Any other error stays as it is.
pg::Error with_unknown_label_named(pg::Error error);

} // namespace braid::remote
