// Files whose bytes are somewhere else.
//
// DuckDB's C interface cannot add a file system, and its extension for S3 is a download that many hubs cannot make. So
// DuckDB is given an empty file of the right size, and this program answers its calls of read and pread for that file.
// DuckDB thereby fetches only the parts that it needs, as it would through its extension.
#pragma once

#include <memory>
#include <span>
#include <string>

namespace braid::duckdb::engine::files {

class ByteSource {
public:
    virtual ~ByteSource() = default;
    // On any thread. Fills all of `bytes`, which end within the file. False if that failed.
    virtual bool read(uint64_t offset, std::span<char> bytes) noexcept = 0;
};

// Of any file, also a virtual one. False unless it has filled all of `bytes`.
bool read_part(const std::string& path, uint64_t offset, std::span<char> bytes) noexcept;

class VirtualFile {
public:
    VirtualFile(std::string path, uint64_t size, std::shared_ptr<ByteSource> source);
    VirtualFile(const VirtualFile&) = delete;
    VirtualFile& operator=(const VirtualFile&) = delete;
    ~VirtualFile();

private:
    std::string path_;
    std::pair<uint64_t, uint64_t> identity_;
};

} // namespace braid::duckdb::engine::files
