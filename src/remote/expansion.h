// Puts the values of parameters into a statement, for a source that has no arrays or takes no parameters.
// The writer leaves these marks, each of which names parameters by number and may add a scale, as in $1.2:
//
//   $1                         a literal
//   x < $number1.2             a comparison, with the family of x named; see dialects::comparison
//   x IN $list(number1.2)      the same for the elements of an array
//   x < $time1, $old1, $change1  for an instant beside a timestamp, the times of dialects/clock_changes.h
//   $uuids(1 x)                see dialects::uuid_condition
//   $pattern(like exact 1)     see dialects::pattern_literal; the words tell the match
//   $prefix(like exact 1 x)    see dialects::prefix_condition
//   $near(x < date1)           nothing, or AND and a looser test of the bare column x; see dialects::Narrowing
//   $gaps(1 x)                 see dialects::gap_condition
//   $zoned a $else b $end      the second text if the hub's time zone is UTC
//   $shifts, $local_shifts, $offsets  the lists of dialects::ZoneHistory
//   $count1, $skip1            a LIMIT and an OFFSET
//   $rows(1, 2.2)              the rows that arrays make side by side, in the dialect's `rows` form
//   $when1 a $else b $end      one of two texts, by a boolean; for an array, the second if it is empty; for an
//                              instant, the first if the clocks change near it
#pragma once

#include "dialects/literals.h"
#include "dialects/patterns.h"
#include "remote/remote.h"

namespace braid::remote {

// How the marks name a comparand.
Text mark_of(dialects::Comparand comparand, int parameter);
Text mark_of(dialects::Match match, int parameter);

// What goes after the exact test of `column op value`, where the value may be an array; and the mark for it.
Text narrowing(const dialects::Dialect& dialect, dialects::Family family, Text column, Text op, Parameter value);
Text narrowing_mark(dialects::Family family, Text column, Text op, int parameter);

struct Expansion {
    Text sql;
    Vec<TableUse> tables; // with their new offsets, and without those of texts that were left out
};

// Raises an error for a value that the source cannot hold. Quoted text and the tables' own queries are left alone.
Expansion expand(const dialects::Dialect& dialect, const Statement& statement, const Vec<Parameter>& parameters);

// A value as the source stores it, or NULL; raises an error if it cannot hold it. `what` names the column, if any.
Text stored_literal(const dialects::Dialect& dialect, Parameter value, Text what = nullptr, int scale = -1);

} // namespace braid::remote
