// Finds out what a source has stored where its INSERT or UPDATE has no RETURNING: the row is read again by a key, in
// the same transaction.
#pragma once

#include "writer/writes.h"

namespace braid::writes {

class ReadBack {
public:
    ReadBack(remote::Endpoint endpoint, const RowWrite& write) : endpoint_(endpoint), write_(write) {}

    // Whether some row of such a write could be found again. May ask the source.
    bool is_possible();

    // Before the row is written, given the write's parameters. Raises an error if it could not be found again.
    remote::Statement lookup_for(const Vec<remote::Parameter>& parameters);
    // After it has been written. The row has the write's `returned` columns.
    remote::Row fetch(const remote::Statement& lookup) const;

private:
    remote::Statement updated_row(const Vec<remote::Parameter>& parameters) const;
    remote::Statement inserted_row(const Vec<remote::Parameter>& parameters);
    Vec<Vec<AttrNumber>> sent_keys() const;
    Text counter();
    AttrNumber counter_attribute();
    [[noreturn]] void refuse(Text detail) const;

    remote::Endpoint endpoint_;
    RowWrite write_;
    MemoryContext context_ = CurrentMemoryContext;
    bool has_asked_ = false;
    Text counter_ = nullptr;
};

} // namespace braid::writes
