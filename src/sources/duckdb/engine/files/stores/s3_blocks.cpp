#include "sources/duckdb/engine/files/stores/s3_blocks.h"

#include <chrono>
#include <deque>
#include <fstream>
#include <map>
#include <mutex>
#include <unistd.h>

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/files/stores/virtual_files.h"
#include "sources/duckdb/engine/limits.h"
#include "sources/duckdb/engine/lost_failures.h"

namespace braid::duckdb::engine::files {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr uint64_t block_bytes = uint64_t{1} << 20;
constexpr int64_t kilobyte = 1024, most_kept_bytes = int64_t{16} << 30;
// For so long after S3 has let the key read an object, its blocks are used without asking again.
constexpr Clock::duration trust = 10s;

class Block {
public:
    Block(std::string path, const std::string& bytes) : path_(std::move(path)), size_(std::ssize(bytes)) {
        std::ofstream(path_).write(bytes.data(), size_);
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { unlink(path_.c_str()); }

    int64_t size() const { return size_; }

    // False if the disk had no room for it.
    bool read(uint64_t offset, std::span<char> bytes) const { return read_part(path_, offset, bytes); }

private:
    std::string path_;
    int64_t size_;
};

// The oldest go when all take more than a quarter of the engine's disk.
void keep(std::shared_ptr<const Block> block) {
    static std::mutex mutex;
    static std::deque<std::shared_ptr<const Block>> blocks;
    static int64_t bytes = 0;
    const int64_t room = std::min(current_limits().disk_kb * kilobyte / 4, most_kept_bytes);
    const std::lock_guard lock(mutex);
    bytes += block->size();
    blocks.push_back(std::move(block));
    while (bytes > room) {
        bytes -= blocks.front()->size();
        blocks.pop_front();
    }
}

class Blocks : public ByteSource {
public:
    Blocks(std::shared_ptr<const S3Client> client, S3Object object, std::string path)
        : client_(std::move(client)), object_(std::move(object)), path_(std::move(path)) {}

    bool read(uint64_t offset, std::span<char> bytes) noexcept override {
        try {
            while (!bytes.empty()) {
                const size_t count = std::min(bytes.size(), block_bytes - offset % block_bytes);
                read_in_block(offset / block_bytes, offset % block_bytes, bytes.first(count));
                bytes = bytes.subspan(count);
                offset += count;
            }
            return true;
        } catch (...) {
            const std::lock_guard lock(mutex_);
            if (const Failure failure = current_failure(); !is_interrupt(failure)) // later statements read it too
                failure_ = failure;
            return false;
        }
    }

    void confirm() {
        client_->confirm(object_);
        note_success();
    }

    std::optional<Failure> failure() {
        const std::lock_guard lock(mutex_);
        return failure_;
    }

private:
    void read_in_block(uint64_t number, uint64_t offset, std::span<char> bytes) {
        if (const std::shared_ptr<const Block> block = kept(number); block != nullptr && block->read(offset, bytes)) {
            if (Clock::now() - confirmed_at_.load() > trust)
                confirm();
            return;
        }
        const uint64_t start = number * block_bytes;
        const std::string fetched = client_->read(object_, start, std::min(block_bytes, object_.size - start));
        note_success();
        fetched.copy(bytes.data(), bytes.size(), offset);
        const auto block = std::make_shared<const Block>(path_ + '.' + std::to_string(++fetches_), fetched);
        keep(block);
        const std::lock_guard lock(mutex_);
        blocks_[number] = block;
    }

    std::shared_ptr<const Block> kept(uint64_t number) {
        const std::lock_guard lock(mutex_);
        return blocks_[number].lock();
    }

    void note_success() {
        confirmed_at_ = Clock::now();
        const std::lock_guard lock(mutex_);
        failure_.reset();
    }

    const std::shared_ptr<const S3Client> client_;
    const S3Object object_;
    const std::string path_;
    std::atomic<Clock::time_point> confirmed_at_;
    std::atomic<uint64_t> fetches_ = 0;

    std::mutex mutex_;
    std::map<uint64_t, std::weak_ptr<const Block>> blocks_;
    std::optional<Failure> failure_;
};

class S3Alias : public Alias {
public:
    S3Alias(const std::shared_ptr<Blocks>& blocks, const std::string& path, uint64_t size)
        : blocks_(blocks), file_(path, size, blocks) {}

    void confirm() override { blocks_->confirm(); }
    std::optional<Failure> failure() const override { return blocks_->failure(); }

private:
    std::shared_ptr<Blocks> blocks_;
    VirtualFile file_;
};

} // namespace

std::unique_ptr<Alias> make_s3_alias(std::shared_ptr<const S3Client> client, S3Object object,
                                     const std::string& local_path) {
    const uint64_t size = object.size;
    return std::make_unique<S3Alias>(std::make_shared<Blocks>(std::move(client), std::move(object), local_path),
                                     local_path, size);
}

} // namespace braid::duckdb::engine::files
