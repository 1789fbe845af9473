// The rows that a driver has received and the hub has not yet read. What outgrows memory goes to a temporary file.
#pragma once

#include <list>
#include <string>
#include <string_view>

#include "remote/rows/batch.h"

struct BufFile;

namespace braid::remote {

class RowQueue {
public:
    RowQueue() = default;
    RowQueue(const RowQueue&) = delete;
    RowQueue& operator=(const RowQueue&) = delete;
    ~RowQueue() { clear(); }

    void push(std::string_view row) { incoming_.add_row(row); }
    void push(const Batch& batch) { incoming_.bytes += batch.bytes; }
    bool empty() const { return !has_row_at_hand() && spilled_.empty() && incoming_.bytes.empty(); }
    bool is_full() const { return incoming_.bytes.size() >= block_bytes; }
    void clear() noexcept;

    // Makes room in a full queue.
    void spill();

    // Brings the next block of rows to hand; false if there is none.
    bool refill();
    bool has_row_at_hand() const { return reader_.has_row(); }

    // What it gives is valid until the next refill.
    BatchReader& reader() { return reader_; }

private:
    // Small enough to stay in the processor's cache; the socket's own buffers keep the source busy meanwhile.
    static constexpr size_t block_bytes = size_t{128} * 1024;

    struct FilePosition {
        int segment = 0;
        off_t offset = 0;
    };
    void seek(FilePosition position);

    // Oldest first: the block being read, the blocks in the file, the block being filled.
    std::string at_hand_;
    BatchReader reader_;
    BufFile* file_ = nullptr;
    std::list<size_t> spilled_; // the size of each block
    FilePosition read_from_, write_at_;
    Batch incoming_;
};

} // namespace braid::remote
