#include "remote/rows/row_queue.h"

#include "pg/guard.h"

extern "C" {
#include <port/pg_bswap.h>
#include <storage/buffile.h>
}

namespace braid::remote {
namespace {

void append_word(std::string& bytes, uint32 word) {
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

// No resource owner holds the file, as a cursor's rows outlive the savepoint under which they were spilled.
BufFile* create_file() {
    MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
    BufFile* file = BufFileCreateTemp(true);
    MemoryContextSwitchTo(caller);
    return file;
}

} // namespace

void append_field(std::string& row, std::string_view bytes) {
    append_word(row, pg_hton32(static_cast<uint32>(bytes.size())));
    row.append(bytes);
}

void append_null(std::string& row) {
    append_word(row, PG_UINT32_MAX);
}

void RowQueue::push(std::string_view row) {
    append_word(incoming_, static_cast<uint32>(row.size()));
    incoming_.append(row);
}

void RowQueue::clear() noexcept {
    at_hand_.clear();
    incoming_.clear();
    spilled_.clear();
    position_ = 0;
    read_from_ = write_at_ = {};
    if (BufFile* file = std::exchange(file_, nullptr)) {
        const uint32 holdoff = InterruptHoldoffCount;
        try {
            pg::call([&] { BufFileClose(file); });
        } catch (...) { // flushing to a full disk; the file goes when the session ends
            InterruptHoldoffCount = holdoff;
        }
    }
}

void RowQueue::seek(FilePosition position) {
    if (BufFileSeek(file_, position.segment, position.offset, SEEK_SET) != 0)
        ereport(ERROR, errcode_for_file_access(), errmsg("could not seek in temporary file of remote rows"));
}

void RowQueue::spill() {
    pg::call([&] {
        if (file_ == nullptr)
            file_ = create_file();
        seek(write_at_);
        BufFileWrite(file_, incoming_.data(), incoming_.size());
        BufFileTell(file_, &write_at_.segment, &write_at_.offset);
    });
    spilled_.push_back(incoming_.size());
    incoming_.clear();
}

bool RowQueue::refill() {
    position_ = 0;
    at_hand_.clear();
    if (spilled_.empty()) {
        at_hand_.swap(incoming_);
        return has_row_at_hand();
    }
    at_hand_.resize(spilled_.front());
    spilled_.pop_front();
    pg::call([&] {
        seek(read_from_);
        if (BufFileRead(file_, at_hand_.data(), at_hand_.size()) != at_hand_.size())
            ereport(ERROR, errcode_for_file_access(), errmsg("could not read temporary file of remote rows"));
        BufFileTell(file_, &read_from_.segment, &read_from_.offset);
    });
    if (spilled_.empty())
        read_from_ = write_at_ = {};
    return true;
}

} // namespace braid::remote
