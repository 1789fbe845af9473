// Carries the results of one request from its thread to the backend's. It holds few pages, which bounds the memory.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "remote/driver.h"
#include "sources/trino/page.h"

namespace braid::trino {

struct Ending {
    std::exception_ptr failure;
    std::vector<int64> row_counts;
    remote::Traffic traffic{};
};

// An eventfd.
class Bell {
public:
    Bell();
    Bell(const Bell&) = delete;
    Bell& operator=(const Bell&) = delete;
    ~Bell();

    void ring() const;
    void silence() const;
    int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

class Channel {
public:
    explicit Channel(std::shared_ptr<const Bell> bell) : bell_(std::move(bell)) {}

    // For the request's thread. `offer` is a PageSink, and throws Stopped.
    bool offer(Page& page);
    void finish(Ending ending);
    bool is_stopped() const { return is_stopped_; }

    // For the backend's. The ending comes only after the last page.
    std::optional<Page> take_page();
    std::optional<Ending> take_ending();
    bool has_news();
    void stop();

private:
    std::shared_ptr<const Bell> bell_;
    std::mutex mutex_;
    std::condition_variable has_room_;
    std::chrono::seconds patience_{0}; // of the last wait, if that found no room
    std::deque<Page> pages_;
    std::optional<Ending> ending_;
    std::atomic<bool> is_stopped_ = false;
};

} // namespace braid::trino
