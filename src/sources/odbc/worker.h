// A connection's thread, and what it shares with the backend. Either may be the last to let go of it.
#pragma once

#include "remote/threads/channel.h"
#include "sources/odbc/link.h"

namespace braid::odbc {

struct Worker {
    static constexpr size_t most_batches = 16;

    remote::Channel channel{most_batches};   // whose lock guards the rest
    std::shared_ptr<Link> link;              // once it is connected
    std::deque<std::shared_ptr<Task>> tasks; // the first is running
    std::string snapshot;
    std::optional<std::vector<TextRow>> rider_answer;
    std::optional<TextRow> probed;      // for the backend to judge
    std::optional<std::string> adapted; // its verdict, unless it stops the task
    std::exception_ptr failure;         // that put the connection beyond use
    bool is_closed = false;
};

// Starts the thread, which connects and then runs tasks until `close_worker`.
void start_worker(const std::shared_ptr<Worker>& worker, const Address& address);
void close_worker(Worker& worker);

// Returns at once; another thread asks the source to stop, until the task has ended.
void stop_task(const std::shared_ptr<Worker>& worker, const std::shared_ptr<Task>& task);

} // namespace braid::odbc
