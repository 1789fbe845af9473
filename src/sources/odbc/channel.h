// A connection's thread, and what it shares with the backend. Either may be the last to let go of it.
#pragma once

#include <condition_variable>
#include <deque>

#include "sources/odbc/link.h"
#include "sources/odbc/row_block.h"

namespace braid::odbc {

struct Channel {
    static constexpr size_t most_blocks = 16;

    Channel();
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    // Change the state under the lock, and wake the other side.
    void tell_backend(const std::function<void()>& change);
    void tell_thread(const std::function<void()>& change);

    const int signal; // readable once the thread has told the backend something
    std::mutex mutex;
    std::condition_variable changed;
    std::shared_ptr<Link> link;              // once it is connected
    std::deque<std::shared_ptr<Task>> tasks; // the first is running
    std::deque<RowBlock> blocks;             // of rows, each after its length
    std::string snapshot;
    std::optional<std::vector<TextRow>> rider_answer;
    std::optional<TextRow> probed;      // for the backend to judge
    std::optional<std::string> adapted; // its verdict, unless it stops the task
    std::exception_ptr failure;         // that put the connection beyond use
    bool is_closed = false;
};

// Starts the thread, which connects and then runs tasks until `close_channel`.
void open_channel(const std::shared_ptr<Channel>& channel, const Address& address);
void close_channel(Channel& channel);

// Returns at once; another thread asks the source to stop, until the task has ended.
void stop_task(const std::shared_ptr<Channel>& channel, const std::shared_ptr<Task>& task);

} // namespace braid::odbc
