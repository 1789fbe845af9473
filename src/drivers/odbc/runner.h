// Runs tasks on one link: the steps, the check of the columns' types, and the statements, each in the way that keeps
// the driver's memory bounded.
#pragma once

#include "drivers/odbc/transaction.h"

namespace braid::odbc {

class Runner {
public:
    explicit Runner(Link& link) : link_(link), transaction_(link) {}

    // Throws only if the connection is beyond use.
    void run(Task& task);

private:
    // A probe's answer that called for no change to the statement.
    struct Check {
        TextRow answer;
        remote::Clock::time_point time;
        int64 transaction;
    };

    void run_script(Task& task);
    void run_statements(Task& task, bool must_probe);
    bool is_probe_due(const Script& script) const;
    std::string probed_statement(Task& task);
    void read_through_cursor(const std::string& sql, int64 rows);
    void read_plain_scan(const std::string& sql, Task& task);
    void open_own_transaction(Task& task);

    Link& link_;
    Transaction transaction_;
    bool has_own_transaction_ = false;    // for the task at hand
    std::map<std::string, Check> checks_; // by probe and declared types
};

} // namespace braid::odbc
