// Locks a statement's tables at PostgreSQL before its snapshot is taken, as sources/postgres/table_locks.h explains.
#pragma once

#include <set>

#include "sources/odbc/link.h"

namespace braid::odbc {

class TableLocks {
public:
    explicit TableLocks(Link& link) : link_(link) {}

    // False if the transaction must begin again, as a table is newer than its snapshot. A wait that is cut short
    // becomes the task's error. Throws a Failure if the link is lost.
    bool take(const remote::Step& step, Task& task, bool is_snapshot_new);

private:
    std::string attempt(const std::string& sql, Task& task);
    bool lock_by_name(const std::string& names, Task& task);

    Link& link_;
    std::set<std::string> unlockable_; // by LOCK TABLE
};

} // namespace braid::odbc
