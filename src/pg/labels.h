// Lists of an enum's labels, each in its own order.
#pragma once

#include <algorithm>

#include "pg/text.h"

namespace braid::pg {

// Whether `whole` has all the labels of `part`, in the same order.
inline bool are_within(const Vec<Text>& part, const Vec<Text>& whole) {
    int found = 0;
    for (Text label : whole)
        found += found < part.size() && same_text(label, part[found]) ? 1 : 0;
    return found == part.size();
}

// The position of the first list that all others are within, or -1.
inline int fullest_of(const Vec<Vec<Text>>& lists) {
    const Vec<Text>* longest = std::ranges::max_element(lists, {}, &Vec<Text>::size);
    const bool has_all = !lists.empty() && lists.all([&](const Vec<Text>& one) { return are_within(one, *longest); });
    return has_all ? static_cast<int>(longest - lists.begin()) : -1;
}

} // namespace braid::pg
