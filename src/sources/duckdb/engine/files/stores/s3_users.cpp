#include "sources/duckdb/engine/files/stores/s3_users.h"

#include <mutex>

namespace braid::duckdb::engine::files {
namespace {

std::mutex mutex;
std::vector<const S3User*> users;

} // namespace

S3User::S3User(const protocol::Lake& lake, const Cancelled& is_cancelled)
    : lake_(protocol::encoded(lake)), is_cancelled_(is_cancelled) {
    const std::lock_guard lock(mutex);
    users.push_back(this);
}

S3User::~S3User() {
    const std::lock_guard lock(mutex);
    std::erase(users, this);
}

bool S3User::have_all_cancelled(const protocol::Lake& lake) {
    const std::string wanted = protocol::encoded(lake);
    const std::lock_guard lock(mutex);
    bool is_any_waiting = false;
    for (const S3User* user : users) {
        if (user->session_ == std::this_thread::get_id()) // a session's thread works for no other
            return user->is_cancelled_;
        is_any_waiting = is_any_waiting || (user->lake_ == wanted && !user->is_cancelled_);
    }
    return !is_any_waiting;
}

} // namespace braid::duckdb::engine::files
