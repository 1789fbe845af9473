// Lets a source that cannot compare text exactly still find rows by it.
//   hub:    WHERE email = 'a@b.c'
//   source: WHERE email = 'a@b.c', which may also match 'A@B.C ', and the hub tests the rows again
// Likewise where a source folds letters in its own way: lower(email) = $1, upper(email) LIKE $1 and email ILIKE $1.
#pragma once

#include "dialects/patterns.h"
#include "writer/writer.h"

namespace braid {

// `conditions` are those that the hub applies to the rows of `rel`. Gives `rel` itself if none can be sent.
Rel* with_prefilters(Rel* rel, const Vec<Expr*>& conditions, Site site);

// A prefilter is a comparison of text that names no collation, which no other does.
bool is_prefilter(const Expr* left, Oid collation);

// A test of `subject` that ignores case.
struct FoldedTest {
    const Expr* subject = nullptr; // null if the condition is something else
    const Expr* string;
    dialects::TextTest match;

    explicit operator bool() const { return subject != nullptr; }
};

// Only for a prefilter, which names no collation here either.
FoldedTest as_loose_test(const Expr* condition);

} // namespace braid
