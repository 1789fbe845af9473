#include "remote/transactions/failed_write.h"

#include <algorithm>

namespace braid::remote {

void FailedWrite::note_outcome(const Request& request) {
    if (!error_ && request.scope == Request::exposed && request.work && request.error)
        error_ = request.error;
}

// A commit is passed on too: the source answers it by rolling back, which fails it.
bool FailedWrite::is_undone_by(const Step& step) const {
    if (step.kind == Step::rollback_to)
        return std::ranges::count(unsent_savepoints_, step.name) == 0;
    return step.kind == Step::rollback || step.kind == Step::commit || step.kind == Step::prepare;
}

bool FailedWrite::admits(Request& request) {
    while (error_ && !request.steps.empty()) {
        const Step& step = request.steps.front();
        if (is_undone_by(step)) {
            forget();
            break;
        }
        if (step.kind == Step::savepoint)
            unsent_savepoints_.push_back(step.name);
        else
            std::erase(unsent_savepoints_, step.name);
        request.steps.erase(request.steps.begin());
    }
    if (error_ && request.work)
        request.fail(*error_);
    return !error_;
}

} // namespace braid::remote
