#include "stored/live/backlog.h"

#include "pg/guard.h"
#include "pg/lasting_file.h"

extern "C" {
#include <storage/buffile.h>
}

namespace braid::stored::live {
namespace {

constexpr size_t most_bytes_in_memory = size_t{4} << 20;

struct Header {
    size_t old_bytes;
    size_t new_bytes;
    uint32 transaction;
    uint16 branch;
    Change::Kind kind;
};

void replay_bytes(std::string_view bytes, const std::function<void(const Change&)>& visit) {
    while (!bytes.empty()) {
        Header header{};
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&header), sizeof header));
        visit({header.kind, header.branch, header.transaction, bytes.substr(0, header.old_bytes),
               bytes.substr(header.old_bytes, header.new_bytes)});
        bytes.remove_prefix(header.old_bytes + header.new_bytes);
    }
}

} // namespace

void Backlog::add(const Change& change) {
    const Header header{change.old_row.size(), change.new_row.size(), change.transaction, change.branch, change.kind};
    recent_.append(reinterpret_cast<const char*>(&header), sizeof header).append(change.old_row).append(change.new_row);
    bytes_ += static_cast<int64>(sizeof header + header.old_bytes + header.new_bytes);
    if (recent_.size() > most_bytes_in_memory)
        spill();
}

void Backlog::spill() {
    pg::call([&] {
        if (file_ == nullptr)
            file_ = pg::create_lasting_file();
        BufFileWrite(file_, recent_.data(), recent_.size());
    });
    spilled_sizes_.push_back(recent_.size());
    recent_.clear();
}

void Backlog::replay(const std::function<void(const Change&)>& visit) {
    if (file_ != nullptr)
        pg::call([&] { BufFileSeek(file_, 0, 0, SEEK_SET); });
    std::string bytes;
    for (const size_t size : spilled_sizes_) {
        bytes.resize(size);
        if (pg::call([&] { return BufFileRead(file_, bytes.data(), size); }) != size)
            throw pg::Error(ERRCODE_IO_ERROR, "could not read the changes of a live cache from their temporary file");
        replay_bytes(bytes, visit);
    }
    replay_bytes(recent_, visit);
}

void Backlog::clear() noexcept {
    pg::close_lasting_file(std::exchange(file_, nullptr));
    recent_ = {};
    spilled_sizes_.clear();
    bytes_ = 0;
}

} // namespace braid::stored::live
