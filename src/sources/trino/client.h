// Trino's client protocol. These calls block, so they belong in a thread.
#pragma once

#include "sources/trino/http.h"
#include "sources/trino/page.h"

namespace braid::trino {

// The coordinator stopped answering after it had started the statement, so the outcome is unknown.
struct Lost : pg::Error {
    explicit Lost(pg::Error error) : pg::Error(std::move(error)) {}
};

// Takes the page's rows. Returns false if, after waiting some seconds, it still has no room for them.
using PageSink = std::function<bool(Page&)>;

struct Outcome {
    Shape columns;
    int64 update_count = 0;
};

class Client {
public:
    explicit Client(const Target& target) : target_(target), http_(target) {}

    // Throws remote::Unreachable unless a coordinator is ready.
    void greet();

    // Cancels the statement if it ends in any way but by itself. Throws Trino's errors, and Stopped.
    Outcome run(const std::string& sql, const std::vector<Field>& fields = {}, const PageSink& sink = nullptr);

    const Target& target() const { return target_; }

    StopTest must_stop = [] { return false; };
    remote::Traffic traffic{}; // a statement counts as one round trip, which makes that the engine's start-up time

private:
    Reply insist(const char* method, const std::string& path, const std::string& body,
                 remote::Clock::duration patience);
    std::string open(const char* method, const std::string& path, const std::string& body);
    std::string fetch(const std::string& path);
    void cancel(const std::string& path) noexcept;

    Target target_;
    Http http_;
    PageParser parser_;
};

// Throws Stopped as soon as it should.
void pause(remote::Clock::duration length, const StopTest& must_stop);

} // namespace braid::trino
