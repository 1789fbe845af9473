// Follows the hub's steps of transaction control on one link. Every function throws a Failure if the source refuses.
#pragma once

#include "sources/odbc/table_locks.h"

namespace braid::odbc {

class Transaction {
public:
    explicit Transaction(Link& link) : link_(link) {}

    void run_steps(Task& task);
    void step(const remote::Step& step, Task& task);

    // Sends PostgreSQL the hub's settings, unless it has them.
    void apply_settings(const std::string& settings);

    // For a cursor: the source's timeouts do not count the time in which the open transaction is idle.
    void allow_pauses();

    // MariaDB commits before and after DDL, and would then commit each later statement on its own.
    void begin_again(Task& task);

    bool is_open() const { return link_.is_in_transaction; }
    int64 number() const { return number_; } // changes whenever locks may have been given up

private:
    void begin(const remote::Step& step);
    void lock_tables(const remote::Step& step, Task& task);
    void commit(Task& task);
    void end(bool commits);
    std::string mark_of_idle_source();
    void import_snapshot(const std::string& name, Task& task);

    Link& link_;
    std::vector<remote::Step> open_steps_; // the begin, and the savepoints
    std::string settings_;
    TableLocks locks_{link_};
    int64 number_ = 0;
    int64 may_pause_in_ = -1; // the number under which the timeouts were lifted
    bool must_restore_timeouts_ = false;
    bool is_read_only_ = false;
};

} // namespace braid::odbc
