// Blocks of rows on their way from a connection's thread to the backend, in memory or in a temporary file.
//
// While MariaDB or MySQL waits to send, its time limit runs and it holds the locks of MyISAM tables, which the hub's
// own session may be waiting for. So when the hub pauses, as under a cursor, the thread goes on reading into a file.
#pragma once

#include <memory>
#include <string>

namespace braid::odbc {

// Has no name, and so is gone once it is closed.
class SpillFile {
public:
    SpillFile();
    SpillFile(const SpillFile&) = delete;
    SpillFile& operator=(const SpillFile&) = delete;
    ~SpillFile();

    // False if the bytes could not be written.
    bool append(const std::string& bytes);
    std::string read(size_t offset, size_t length) const;
    size_t size() const { return size_; }

private:
    int descriptor_;
    size_t size_ = 0;
};

class RowBlock {
public:
    explicit RowBlock(std::string bytes) : bytes_(std::move(bytes)) {}

    // False if the block stays in memory.
    bool move_to(const std::shared_ptr<SpillFile>& file);
    std::string take() { return file_ != nullptr ? file_->read(offset_, length_) : std::move(bytes_); }

private:
    std::string bytes_;
    std::shared_ptr<SpillFile> file_;
    size_t offset_ = 0;
    size_t length_ = 0;
};

} // namespace braid::odbc
