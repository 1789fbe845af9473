#include "sources/odbc/worker.h"

#include <thread>
#include <unistd.h>

#include "sources/odbc/runner.h"

extern "C" {
#include <storage/ipc.h>
}

namespace braid::odbc {
namespace {

using namespace std::chrono_literals;
using Lock = remote::Channel::Lock;

constexpr size_t batch_bytes = size_t{64} << 10;
// Most statements that are given up end by themselves sooner than a request to stop them would arrive.
constexpr auto first_interruption = 5ms, next_interruption = 200ms;
constexpr auto longest_pause = 250ms;

std::atomic<int> closing_threads = 0;

int exit_code = 0;

void exit_at_once() {
    fflush(nullptr);
    _exit(exit_code);
}

// The threads get a moment to disconnect. One may be inside its driver for longer, or in a library's destructors for
// thread-local data, and would crash the process if the libraries' exit handlers ran. Ours is the latest, and so runs
// first, once PostgreSQL has finished all its own work.
void await_closing_threads(int code, Datum /*argument*/) {
    for (int waits = 0; closing_threads > 0 && waits < 100; ++waits)
        std::this_thread::sleep_for(2ms);
    if (code < 0) // something has called exit() directly
        return;
    exit_code = code;
    atexit(exit_at_once);
}

// A request to stop may come just before the statement begins.
void keep_interrupting(Worker& worker, const std::shared_ptr<Task>& task) {
    constexpr int most_attempts = 25;
    for (int attempt = 0; attempt < most_attempts; ++attempt) {
        std::this_thread::sleep_for(attempt == 0 ? first_interruption : next_interruption);
        Lock lock = worker.channel.lock();
        const std::shared_ptr<Link> link = worker.link;
        if (worker.tasks.empty() || worker.tasks.back() != task || link == nullptr)
            return;
        lock.unlock();
        try {
            link->interrupt(*task);
        } catch (...) {
            return; // the source cannot be reached, and the session will be dropped
        }
    }
}

void start_interrupting(const std::shared_ptr<Worker>& worker, const std::shared_ptr<Task>& task) {
    remote::start_thread([worker, task] { keep_interrupting(*worker, task); });
}

// Waits until the backend has room. If it takes nothing for long, batches go to a file until it has caught up.
// While MariaDB or MySQL waits to send, its time limit runs and it holds the locks of MyISAM tables, which the hub's
// own session may be waiting for.
class Outlet {
public:
    Outlet(remote::Channel& channel, const Task& task) : channel_(channel), task_(task) {}

    void pass_on(remote::Parcel parcel) {
        if (file_ != nullptr && may_spill_)
            may_spill_ = file_->size() < task_.most_spilled_bytes && parcel.move_to(file_);
        channel_.tell_backend([&] { channel_.add(std::move(parcel)); });
        const auto may_go_on = [&] { return channel_.has_room() || task_.is_cancelled; };
        Lock lock = channel_.lock();
        if (!may_spill_)
            channel_.wait(lock, may_go_on);
        else if (file_ == nullptr)
            channel_.wait_for(lock, longest_pause, may_go_on);
        if (may_go_on())
            file_.reset();
        else if (file_ == nullptr)
            file_ = std::make_shared<remote::SpillFile>();
    }

private:
    remote::Channel& channel_;
    const Task& task_;
    bool may_spill_ = task_.most_spilled_bytes > 0;
    std::shared_ptr<remote::SpillFile> file_;
};

void run_task(const std::shared_ptr<Worker>& shared, Runner& runner, const std::shared_ptr<Task>& running) {
    Worker& worker = *shared;
    Task& task = *running;
    Outlet outlet(worker.channel, task);
    task.stop_source = [&] { start_interrupting(shared, running); };
    task.take_snapshot = [&](std::string name) {
        worker.channel.tell_backend([&] { worker.snapshot = std::move(name); });
    };
    task.take_rider_answer = [&](std::vector<TextRow> rows) {
        worker.channel.tell_backend([&] { worker.rider_answer = std::move(rows); });
    };
    task.adapt = [&](TextRow answer) {
        worker.channel.tell_backend([&] {
            worker.probed = std::move(answer);
            worker.adapted.reset();
        });
        Lock lock = worker.channel.lock();
        worker.channel.wait(lock, [&] { return worker.adapted || task.is_cancelled; });
        worker.probed.reset();
        if (!worker.adapted)
            throw pg::Error(ERRCODE_QUERY_CANCELED, "remote statement was stopped");
        return std::move(*worker.adapted);
    };
    task.pass_on_rows = [&] {
        if (task.batch.bytes.size() >= batch_bytes) {
            outlet.pass_on(remote::Parcel(std::exchange(task.batch, {})));
            task.batch.bytes.reserve(batch_bytes + batch_bytes / 8);
        }
        return !task.is_cancelled;
    };
    runner.run(task);
    worker.channel.tell_backend([&] {
        if (task.batch.rows > 0)
            worker.channel.add(remote::Parcel(std::move(task.batch)));
        worker.tasks.pop_front();
    });
}

void serve(const std::shared_ptr<Worker>& shared, const Address& address) {
    Worker& worker = *shared;
    try {
        const auto link = std::make_shared<Link>(address);
        link->connect();
        worker.channel.tell_backend([&] { worker.link = link; });
        Runner runner(*link);
        for (;;) {
            Lock lock = worker.channel.lock();
            worker.channel.wait(lock, [&] { return worker.is_closed || !worker.tasks.empty(); });
            if (worker.tasks.empty())
                break;
            const std::shared_ptr<Task> task = worker.tasks.front();
            lock.unlock();
            run_task(shared, runner, task);
        }
    } catch (...) {
        worker.channel.tell_backend([&] {
            worker.failure = std::current_exception();
            worker.tasks.clear();
        });
    }
    std::shared_ptr<Link> last; // disconnects here, outside the lock
    const Lock lock = worker.channel.lock();
    last.swap(worker.link);
}

} // namespace

void start_worker(const std::shared_ptr<Worker>& worker, const Address& address) {
    [[maybe_unused]] static const bool is_registered = pg::call([] {
        on_proc_exit(await_closing_threads, 0);
        return true;
    });
    remote::start_thread([worker, address] {
        serve(worker, address);
        Lock lock = worker->channel.lock();
        worker->channel.wait(lock, [&] { return worker->is_closed; });
        --closing_threads;
    });
}

void close_worker(Worker& worker) {
    ++closing_threads;
    worker.channel.tell_thread([&] { worker.is_closed = true; });
}

void stop_task(const std::shared_ptr<Worker>& worker, const std::shared_ptr<Task>& task) {
    if (task->is_cancelled)
        return;
    worker->channel.tell_thread([&] { task->is_cancelled = true; });
    if (task->script != nullptr)
        start_interrupting(worker, task);
}

} // namespace braid::odbc
