#include "sources/duckdb/engine/files/stores/virtual_files.h"

#include <atomic>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <system_error>

#include "sources/duckdb/descriptor.h"

namespace braid::duckdb::engine::files {
namespace {

std::atomic<bool> has_any = false; // until then, a read costs nothing more
std::shared_mutex mutex;
std::map<std::pair<uint64_t, uint64_t>, std::shared_ptr<ByteSource>> sources; // by device and inode

struct Opened {
    std::shared_ptr<ByteSource> source; // null for any other file
    uint64_t size = 0;
};

Opened opened_as(int descriptor) {
    struct stat status {};
    if (!has_any || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return {};
    const std::shared_lock lock(mutex);
    const auto found = sources.find({status.st_dev, status.st_ino});
    return found != sources.end() ? Opened{found->second, static_cast<uint64_t>(status.st_size)} : Opened{};
}

ssize_t read_at(const Opened& file, void* buffer, size_t count, uint64_t offset) {
    count = std::min(count, file.size - std::min(offset, file.size));
    if (file.source->read(offset, {static_cast<char*>(buffer), count}))
        return static_cast<ssize_t>(count);
    errno = EIO;
    return -1;
}

} // namespace

VirtualFile::VirtualFile(std::string path, uint64_t size, std::shared_ptr<ByteSource> source) : path_(std::move(path)) {
    const Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    struct stat status {};
    if (!file.is_open() || ftruncate(file.number(), static_cast<off_t>(size)) != 0 ||
        fstat(file.number(), &status) != 0)
        throw std::system_error(errno, std::generic_category(), "could not create " + path_);
    identity_ = {status.st_dev, status.st_ino};
    const std::unique_lock lock(mutex);
    sources[identity_] = std::move(source);
    has_any = true;
}

VirtualFile::~VirtualFile() {
    std::unique_lock lock(mutex);
    const auto removed = sources.extract(identity_);
    lock.unlock();
    unlink(path_.c_str());
}

// The Makefile exports these, so that DuckDB's library finds them before the C library's.
#pragma GCC visibility push(default)
ssize_t virtual_read(int descriptor, void* buffer, size_t count) asm("read");
ssize_t virtual_pread(int descriptor, void* buffer, size_t count, off_t offset) asm("pread");
ssize_t virtual_pread64(int descriptor, void* buffer, size_t count, off_t offset) asm("pread64");
#pragma GCC visibility pop

ssize_t virtual_read(int descriptor, void* buffer, size_t count) {
    const Opened file = opened_as(descriptor);
    if (file.source == nullptr)
        return syscall(SYS_read, descriptor, buffer, count);
    const ssize_t done = read_at(file, buffer, count, lseek(descriptor, 0, SEEK_CUR));
    if (done > 0)
        lseek(descriptor, done, SEEK_CUR);
    return done;
}

ssize_t virtual_pread(int descriptor, void* buffer, size_t count, off_t offset) {
    const Opened file = opened_as(descriptor);
    if (file.source == nullptr)
        return syscall(SYS_pread64, descriptor, buffer, count, offset);
    return read_at(file, buffer, count, offset);
}

ssize_t virtual_pread64(int descriptor, void* buffer, size_t count, off_t offset) {
    return virtual_pread(descriptor, buffer, count, offset);
}

bool read_part(const std::string& path, uint64_t offset, std::span<char> bytes) noexcept {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return file.is_open() &&
           virtual_pread(file.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

} // namespace braid::duckdb::engine::files
