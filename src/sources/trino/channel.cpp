#include <algorithm>
#include <sys/eventfd.h>
#include <unistd.h>

#include "sources/trino/channel.h"

#include "sources/trino/http.h"

namespace braid::trino {
namespace {

constexpr size_t most_pages = 2;
// Within query.client.timeout, which is five minutes by default. Each heartbeat fetches a page, so they grow rarer.
constexpr std::chrono::seconds first_heartbeat(2), longest_heartbeat(30);

} // namespace

Bell::Bell() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (descriptor_ < 0)
        throw pg::Error(ERRCODE_INSUFFICIENT_RESOURCES, "could not create an event descriptor", strerror(errno));
}

Bell::~Bell() {
    close(descriptor_);
}

void Bell::ring() const {
    eventfd_write(descriptor_, 1);
}

void Bell::silence() const {
    eventfd_t rings = 0;
    eventfd_read(descriptor_, &rings);
}

bool Channel::offer(Page& page) {
    std::unique_lock lock(mutex_);
    patience_ = std::clamp(2 * patience_, first_heartbeat, longest_heartbeat);
    if (!has_room_.wait_for(lock, patience_, [&] { return pages_.size() < most_pages || is_stopped_; }))
        return false;
    patience_ = {};
    if (is_stopped_)
        throw Stopped{};
    pages_.push_back({.rows = std::move(page.rows), .row_ends = std::move(page.row_ends)});
    bell_->ring();
    return true;
}

void Channel::finish(Ending ending) {
    const std::lock_guard lock(mutex_);
    ending_ = std::move(ending);
    bell_->ring();
}

std::optional<Page> Channel::take_page() {
    const std::lock_guard lock(mutex_);
    if (pages_.empty())
        return std::nullopt;
    Page page = std::move(pages_.front());
    pages_.pop_front();
    has_room_.notify_one();
    return page;
}

std::optional<Ending> Channel::take_ending() {
    const std::lock_guard lock(mutex_);
    return pages_.empty() ? std::exchange(ending_, std::nullopt) : std::nullopt;
}

bool Channel::has_news() {
    const std::lock_guard lock(mutex_);
    return !pages_.empty() || ending_;
}

void Channel::stop() {
    const std::lock_guard lock(mutex_);
    is_stopped_ = true;
    pages_.clear();
    has_room_.notify_one();
}

} // namespace braid::trino
