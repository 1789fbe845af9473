// Names on the hub for the source's objects, and finding tables by the source's names.
#pragma once

#include <algorithm>

#include "sources/source_catalog.h"

extern "C" {
#include <mb/pg_wchar.h>
}

namespace braid::schema {

inline bool same_names(const Names& left, const Names& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), same_text);
}

// The name, cut to PostgreSQL's limit; if that is taken, the first free one of name_2, name_3 and so on.
template <typename IsTaken> Text free_name(Text name, IsTaken is_taken) {
    for (int number = 1;; ++number) {
        Text suffix = number == 1 ? "" : psprintf("_%d", number);
        const int room = NAMEDATALEN - 1 - static_cast<int>(strlen(suffix));
        Text candidate = concat(pnstrdup(name, pg_mbcliplen(name, static_cast<int>(strlen(name)), room)), suffix);
        if (!is_taken(candidate))
            return candidate;
    }
}

// Values by the schema and name of a remote table. Of several with one name, the first added is found.
template <typename T> class ByRemoteName {
public:
    void add(Text schema, Text name, T value) {
        entries_.push({schema == nullptr ? "" : schema, name, entries_.size(), value});
        is_sorted_ = false;
    }

    // T{} if there is none.
    T find(Text schema, Text name) {
        if (!is_sorted_)
            std::sort(entries_.begin(), entries_.end());
        is_sorted_ = true;
        const Entry key{schema == nullptr ? "" : schema, name, -1};
        const Entry* found = std::lower_bound(entries_.begin(), entries_.end(), key);
        return found != entries_.end() && found->compare(key) == 0 ? found->value : T{};
    }

private:
    struct Entry {
        Text schema;
        Text name;
        int order;
        T value;
        int compare(const Entry& other) const {
            const int by_name = strcmp(name, other.name);
            return by_name != 0 ? by_name : strcmp(schema, other.schema);
        }
        bool operator<(const Entry& other) const {
            return std::pair(compare(other), order) < std::pair(0, other.order);
        }
    };

    Vec<Entry> entries_;
    bool is_sorted_ = true;
};

} // namespace braid::schema
