// A write is sent without waiting for it, so other jobs can be queued behind it before the hub knows that it failed.
// A source may refuse them all, their savepoints too. So until the hub has rolled the write back, they are
// not sent, and fail with the write's own error.
#pragma once

#include "remote/driver.h"

namespace braid::remote {

class FailedWrite {
public:
    // For each request that has ended.
    void note_outcome(const Request& request);

    // For each request that is about to start. Drops its steps up to the rollback that undoes the write.
    // Without such a rollback it is left with nothing to send, and the result is false.
    bool admits(Request& request);

    void forget() { *this = {}; }

private:
    bool is_undone_by(const Step& step) const;

    std::optional<pg::Error> error_;
    std::vector<std::string> unsent_savepoints_;
};

} // namespace braid::remote
