// Runs tasks on one link: the steps, the check of the columns' types, and the statements, each in the way that keeps
// the driver's memory bounded.
#pragma once

#include "sources/odbc/transaction.h"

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
        int64 transaction;
    };

    enum class Probing { none, first, along }; // along: in the statement's own round trip

    void run_script(Task& task);
    void run_statements(Task& task, Probing probing);
    Probing probing_for(const Task& task) const;
    TextRow probe_answer(const Probe& probe);
    std::string judged(Task& task, const TextRow& answer);
    bool try_lookup(Task& task, Probing probing, std::string& adapted);
    bool try_postgres_lookup(const Script& script);
    void read_from_postgres(const std::string& sql, Task& task);
    void require_locks(const Script& script);
    void open_own_transaction(Task& task);

    Link& link_;
    Transaction transaction_;
    bool has_own_transaction_ = false;      // for the task at hand
    std::map<std::string, Check> checks_;   // by probe and declared types
    std::map<std::string, int64> lockable_; // the transaction in which each table was found to have row locks
};

} // namespace braid::odbc
