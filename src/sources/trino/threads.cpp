#include <atomic>
#include <curl/curl.h>
#include <thread>

#include "sources/trino/threads.h"

extern "C" {
#include <storage/ipc.h>
}

namespace braid::trino {
namespace {

using namespace std::chrono_literals;

std::atomic<int> running = 0;
std::atomic<bool> exiting = false;

void await_threads(remote::Clock::duration patience) {
    for (const auto deadline = remote::Clock::now() + patience; running > 0 && remote::Clock::now() < deadline;)
        std::this_thread::sleep_for(2ms);
}

// They first get time to cancel their queries and drop their tables.
void stop_threads(int, Datum) {
    await_threads(2s);
    exiting = true;
    await_threads(5s);
}

} // namespace

void prepare_for_threads() {
    [[maybe_unused]] static const bool is_prepared = pg::call([] {
        curl_global_init(CURL_GLOBAL_DEFAULT);
        on_proc_exit(stop_threads, 0);
        return true;
    });
}

void run_in_background(std::function<void()> body) {
    auto count = std::shared_ptr<std::atomic<int>>(&running, [](auto* threads) { --*threads; });
    ++running;
    remote::start_thread([count = std::move(count), body = std::move(body)]() mutable {
        std::exchange(body, nullptr)(); // what it holds is freed while the thread still counts
    });
}

bool is_exiting() {
    return exiting;
}

} // namespace braid::trino
