#include "remote/rows/row_queue.h"

#include "pg/guard.h"
#include "pg/lasting_file.h"

extern "C" {
#include <storage/buffile.h>
}

namespace braid::remote {

void RowQueue::clear() noexcept {
    at_hand_.clear();
    incoming_.bytes.clear();
    spilled_.clear();
    reader_ = {};
    read_from_ = write_at_ = {};
    pg::close_lasting_file(std::exchange(file_, nullptr));
}

void RowQueue::seek(FilePosition position) {
    if (BufFileSeek(file_, position.segment, position.offset, SEEK_SET) != 0)
        ereport(ERROR, errcode_for_file_access(), errmsg("could not seek in temporary file of remote rows"));
}

void RowQueue::spill() {
    pg::call([&] {
        if (file_ == nullptr)
            file_ = pg::create_lasting_file(); // a cursor's rows outlive the savepoint of their spill
        seek(write_at_);
        BufFileWrite(file_, incoming_.bytes.data(), incoming_.bytes.size());
        BufFileTell(file_, &write_at_.segment, &write_at_.offset);
    });
    spilled_.push_back(incoming_.bytes.size());
    incoming_.bytes.clear();
}

bool RowQueue::refill() {
    reader_ = {};
    at_hand_.clear();
    if (spilled_.empty()) {
        at_hand_.swap(incoming_.bytes);
        reader_ = BatchReader(at_hand_);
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
    reader_ = BatchReader(at_hand_);
    return true;
}

} // namespace braid::remote
