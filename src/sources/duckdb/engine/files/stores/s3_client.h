// The requests to one bucket, with one key. libcurl signs them. No failure quotes the key.
// A request ends early once its users have cancelled; see s3_users.h.
#pragma once

#include <functional>

#include "sources/duckdb/engine/files/stores/store.h"

namespace braid::duckdb::engine::files {

struct S3Object {
    std::string key; // of a folder: its prefix, with the slash
    uint64_t size = 0;
    std::string etag = {};
    std::string modified = {};
};

struct S3Reply;

class S3Client {
public:
    explicit S3Client(const protocol::Lake& lake);

    // What follows the bucket in the server's path, without slashes at its ends.
    const std::string& prefix() const { return prefix_; }
    const std::string& bucket() const { return bucket_; }

    enum class Depth { one_level, all };
    std::vector<S3Object> list(const std::string& prefix, Depth depth) const;

    // These two throw if the object has been replaced, or may no longer be read.
    std::string read(const S3Object& object, uint64_t offset, uint64_t count) const;
    void confirm(const S3Object& object) const;

    void upload(const std::string& local_path, const std::string& key) const;
    // It clears up after a cancel too, so no cancel ends it.
    void remove(const std::string& key) const;

private:
    struct Request;
    S3Reply perform(const Request& request) const;

    protocol::Lake lake_;
    std::string bucket_, prefix_, region_, bucket_url_;
};

} // namespace braid::duckdb::engine::files
