// The statements that are using a lake on S3. DuckDB's threads fetch blocks without saying for which statement, so this
// is how a request learns that nobody waits for it any more.
#pragma once

#include <thread>

#include "sources/duckdb/engine/files/stores/store.h"

namespace braid::duckdb::engine::files {

// Made on the thread of its statement's session.
class S3User {
public:
    S3User(const protocol::Lake& lake, const Cancelled& is_cancelled);
    S3User(const S3User&) = delete;
    S3User& operator=(const S3User&) = delete;
    ~S3User();

    // Whether every statement for which this thread may be working is cancelled.
    static bool have_all_cancelled(const protocol::Lake& lake);

private:
    std::string lake_;
    const Cancelled& is_cancelled_;
    std::thread::id session_ = std::this_thread::get_id();
};

} // namespace braid::duckdb::engine::files
