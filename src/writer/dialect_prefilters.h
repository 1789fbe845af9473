// Lets a source that cannot compare text exactly still find rows by it.
//   hub:    WHERE email = 'a@b.c'
//   source: WHERE email = 'a@b.c', which may also match 'A@B.C ', and the hub tests the rows again
#pragma once

#include "writer/writer.h"

namespace braid {

// `conditions` are those that the hub applies to the rows of `rel`. Gives `rel` itself if none can be sent.
Rel* with_prefilters(Rel* rel, const Vec<Expr*>& conditions, Site site);

// A prefilter is a comparison of text that names no collation, which no other does.
bool is_prefilter(const Expr* left, Oid collation);

} // namespace braid
