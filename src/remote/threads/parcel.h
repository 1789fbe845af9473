// A batch on its way from a driver's thread to the backend, in memory or in a temporary file.
#pragma once

#include <memory>
#include <string>

#include "remote/rows/batch.h"

namespace braid::remote {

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

class Parcel {
public:
    explicit Parcel(Batch batch) : batch_(std::move(batch)) {}

    // False if the batch stays in memory.
    bool move_to(const std::shared_ptr<SpillFile>& file);
    Batch open();

private:
    Batch batch_;
    std::shared_ptr<SpillFile> file_;
    size_t offset_ = 0;
    size_t length_ = 0;
};

} // namespace braid::remote
