#include "remote/threads/parcel.h"

#include <fcntl.h>
#include <unistd.h>

#include "pg/guard.h"

namespace braid::remote {

// A backend runs in the data directory.
SpillFile::SpillFile() : descriptor_(open("base", O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR)) {}

SpillFile::~SpillFile() {
    if (descriptor_ >= 0)
        close(descriptor_);
}

bool SpillFile::append(const std::string& bytes) {
    if (pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(size_)) != std::ssize(bytes))
        return false;
    size_ += bytes.size();
    return true;
}

std::string SpillFile::read(size_t offset, size_t length) const {
    std::string bytes(length, '\0');
    if (pread(descriptor_, bytes.data(), length, static_cast<off_t>(offset)) != std::ssize(bytes))
        throw pg::Error(ERRCODE_IO_ERROR, "could not read remote rows from a temporary file");
    return bytes;
}

bool Parcel::move_to(const std::shared_ptr<SpillFile>& file) {
    offset_ = file->size();
    length_ = batch_.bytes.size();
    if (!file->append(batch_.bytes))
        return false;
    file_ = file;
    std::string().swap(batch_.bytes);
    return true;
}

Batch Parcel::open() {
    if (file_ != nullptr)
        batch_.bytes = file_->read(offset_, length_);
    return std::move(batch_);
}

} // namespace braid::remote
