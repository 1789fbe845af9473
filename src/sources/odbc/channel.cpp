#include "sources/odbc/channel.h"

#include <sys/eventfd.h>
#include <thread>
#include <unistd.h>

#include "sources/odbc/runner.h"

extern "C" {
#include <storage/ipc.h>
}

namespace braid::odbc {
namespace {

using namespace std::chrono_literals;

constexpr size_t block_bytes = size_t{64} << 10;
// Most statements that are given up end by themselves sooner than a request to stop them would arrive.
constexpr auto first_interruption = 5ms, next_interruption = 200ms;
constexpr auto longest_pause = 250ms;

std::atomic<int> closing_threads = 0;

// A thread that is inside a driver when the process runs its libraries' destructors could crash it.
void await_closing_threads(int /*code*/, Datum /*argument*/) {
    for (int waits = 0; closing_threads > 0 && waits < 100; ++waits)
        std::this_thread::sleep_for(2ms);
}

// A request to stop may come just before the statement begins.
void keep_interrupting(Channel& channel, const std::shared_ptr<Task>& task) {
    constexpr int most_attempts = 25;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        std::this_thread::sleep_for(attempt == 0 ? first_interruption : next_interruption);
        std::unique_lock lock(channel.mutex);
        const std::shared_ptr<Link> link = channel.link;
        if (channel.tasks.empty() || channel.tasks.back() != task || link == nullptr)
            return;
        lock.unlock();
        try {
            link->interrupt(*task);
        } catch (...) {
            return; // the source cannot be reached, and the session will be dropped
        }
    }
}

void start_interrupting(const std::shared_ptr<Channel>& channel, const std::shared_ptr<Task>& task) {
    remote::start_thread([channel, task] { keep_interrupting(*channel, task); });
}

// Waits until the backend has room. If it takes nothing for long, blocks go to a file until it has caught up.
class Outlet {
public:
    Outlet(Channel& channel, const Task& task) : channel_(channel), task_(task) {}

    void pass_on(RowBlock block) {
        if (file_ != nullptr && (file_->size() >= task_.most_spilled_bytes || !block.move_to(file_)))
            may_spill_ = false;
        channel_.tell_backend([&] { channel_.blocks.push_back(std::move(block)); });
        const auto may_go_on = [&] { return channel_.blocks.size() < Channel::most_blocks || task_.is_cancelled; };
        std::unique_lock lock(channel_.mutex);
        if (!may_spill_)
            channel_.changed.wait(lock, may_go_on);
        else if (file_ == nullptr)
            channel_.changed.wait_for(lock, longest_pause, may_go_on);
        if (may_go_on())
            file_.reset();
        else if (file_ == nullptr)
            file_ = std::make_shared<SpillFile>();
    }

private:
    Channel& channel_;
    const Task& task_;
    bool may_spill_ = task_.most_spilled_bytes > 0;
    std::shared_ptr<SpillFile> file_;
};

void run_task(const std::shared_ptr<Channel>& shared, Runner& runner, const std::shared_ptr<Task>& running) {
    Channel& channel = *shared;
    Task& task = *running;
    Outlet outlet(channel, task);
    std::string block;
    task.stop_source = [&] { start_interrupting(shared, running); };
    task.take_snapshot = [&](std::string name) { channel.tell_backend([&] { channel.snapshot = std::move(name); }); };
    task.take_rider_answer = [&](std::vector<TextRow> rows) {
        channel.tell_backend([&] { channel.rider_answer = std::move(rows); });
    };
    task.adapt = [&](TextRow answer) {
        channel.tell_backend([&] {
            channel.probed = std::move(answer);
            channel.adapted.reset();
        });
        std::unique_lock lock(channel.mutex);
        channel.changed.wait(lock, [&] { return channel.adapted || task.is_cancelled; });
        channel.probed.reset();
        if (!channel.adapted)
            throw pg::Error(ERRCODE_QUERY_CANCELED, "remote statement was stopped");
        return std::move(*channel.adapted);
    };
    task.take_row = [&](std::string_view row) {
        const auto length = static_cast<uint32>(row.size());
        block.append(reinterpret_cast<const char*>(&length), sizeof length).append(row);
        if (block.size() >= block_bytes) {
            outlet.pass_on(RowBlock(std::exchange(block, "")));
            block.reserve(block_bytes + block_bytes / 8);
        }
        return !task.is_cancelled;
    };
    runner.run(task);
    channel.tell_backend([&] {
        if (!block.empty())
            channel.blocks.emplace_back(std::move(block));
        channel.tasks.pop_front();
    });
}

void serve(const std::shared_ptr<Channel>& shared, const Address& address) {
    Channel& channel = *shared;
    try {
        const auto link = std::make_shared<Link>(address);
        link->connect();
        channel.tell_backend([&] { channel.link = link; });
        for (Runner runner(*link);;) {
            std::unique_lock lock(channel.mutex);
            channel.changed.wait(lock, [&] { return channel.is_closed || !channel.tasks.empty(); });
            if (channel.tasks.empty())
                break;
            const std::shared_ptr<Task> task = channel.tasks.front();
            lock.unlock();
            run_task(shared, runner, task);
        }
    } catch (...) {
        channel.tell_backend([&] {
            channel.failure = std::current_exception();
            channel.tasks.clear();
        });
    }
    std::shared_ptr<Link> last; // disconnects here, outside the lock
    const std::lock_guard lock(channel.mutex);
    last.swap(channel.link);
}

} // namespace

Channel::Channel() : signal(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
    if (signal < 0)
        throw pg::Error(ERRCODE_INSUFFICIENT_RESOURCES, "could not create a file descriptor for an ODBC connection");
}

Channel::~Channel() {
    close(signal);
}

void Channel::tell_backend(const std::function<void()>& change) {
    {
        const std::lock_guard lock(mutex);
        change();
    }
    eventfd_write(signal, 1);
}

void Channel::tell_thread(const std::function<void()>& change) {
    {
        const std::lock_guard lock(mutex);
        change();
    }
    changed.notify_all();
}

void open_channel(const std::shared_ptr<Channel>& channel, const Address& address) {
    [[maybe_unused]] static const bool is_registered = pg::call([] {
        on_proc_exit(await_closing_threads, 0);
        return true;
    });
    remote::start_thread([channel, address] {
        serve(channel, address);
        std::unique_lock lock(channel->mutex);
        channel->changed.wait(lock, [&] { return channel->is_closed; });
        --closing_threads;
    });
}

void close_channel(Channel& channel) {
    ++closing_threads;
    channel.tell_thread([&] { channel.is_closed = true; });
}

void stop_task(const std::shared_ptr<Channel>& channel, const std::shared_ptr<Task>& task) {
    if (task->is_cancelled)
        return;
    channel->tell_thread([&] { task->is_cancelled = true; });
    if (task->script != nullptr)
        start_interrupting(channel, task);
}

} // namespace braid::odbc
