// The rows that a driver has received and the hub has not yet read. What outgrows memory goes to a temporary file.
#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>

struct BufFile;

namespace braid::remote {

// A row is its fields one after another, as in binary COPY: a big-endian 32-bit length, -1 for NULL, then the bytes.
// These two touch nothing of PostgreSQL, so a driver's thread may build rows.
void append_field(std::string& row, std::string_view bytes);
void append_null(std::string& row);

class RowQueue {
public:
    RowQueue() = default;
    RowQueue(const RowQueue&) = delete;
    RowQueue& operator=(const RowQueue&) = delete;
    ~RowQueue() { clear(); }

    void push(std::string_view row);
    bool empty() const { return !has_row_at_hand() && spilled_.empty() && incoming_.empty(); }
    bool is_full() const { return incoming_.size() >= block_bytes; }
    void clear() noexcept;

    // Makes room in a full queue.
    void spill();

    // Brings the next block of rows to hand; false if there is none.
    bool refill();
    bool has_row_at_hand() const { return position_ < at_hand_.size(); }

    // Valid until the next refill.
    std::string_view pop() {
        uint32_t length = 0;
        std::char_traits<char>::copy(reinterpret_cast<char*>(&length), at_hand_.data() + position_, sizeof length);
        const std::string_view row(at_hand_.data() + position_ + sizeof length, length);
        position_ += sizeof length + length;
        return row;
    }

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
    size_t position_ = 0;
    BufFile* file_ = nullptr;
    std::list<size_t> spilled_; // the size of each block
    FilePosition read_from_, write_at_;
    std::string incoming_;
};

} // namespace braid::remote
