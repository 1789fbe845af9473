#include "sources/duckdb/engine/outbox.h"

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/files/file.h"

namespace braid::duckdb::engine {
namespace {

// Smaller batches wait for more rows, or for the message that ends the request.
constexpr size_t batch_bytes = size_t{64} * 1024;

std::string header_of(const remote::Batch& batch) {
    const protocol::Header header{protocol::Kind::rows, static_cast<uint32_t>(batch.rows), batch.bytes.size()};
    return {reinterpret_cast<const char*>(&header), sizeof header};
}

} // namespace

void Outbox::send(std::span<const remote::ColumnValues> columns, uint32_t row_count) {
    if (held_)
        send_held();
    batch_.add_columns(columns, row_count);
    if (batch_.bytes.size() >= batch_bytes)
        send_batch();
}

void Outbox::hold_back(std::span<const remote::ColumnValues> columns, uint32_t row_count) {
    if (row_count == 0)
        return;
    if (!held_) {
        const std::string path = files::new_local_path(".rows");
        held_.emplace(path, std::ios::in | std::ios::out | std::ios::trunc);
        unlink(path.c_str());
    }
    remote::Batch batch;
    batch.add_columns(columns, row_count);
    if (!(*held_ << header_of(batch) << batch.bytes << std::flush))
        throw failure_from(std::string("IO Error: could not keep rows on disk: ") + strerror(errno));
}

void Outbox::finish(std::string_view last_message) {
    held_.reset(); // of a statement that was stopped
    send_batch(last_message);
}

void Outbox::discard() {
    held_.reset();
    batch_ = {};
}

void Outbox::send_batch(std::string_view next_message) {
    if (batch_.rows == 0)
        return peer_.send(next_message);
    const std::string header = header_of(batch_);
    batch_.bytes += next_message;
    peer_.send(header, batch_.bytes);
    batch_.bytes.clear();
    batch_.rows = 0;
}

void Outbox::send_held() {
    send_batch();
    std::fstream held = *std::exchange(held_, std::nullopt);
    std::string part(batch_bytes, '\0');
    held.seekg(0);
    while (held.read(part.data(), std::ssize(part)) || held.gcount() > 0)
        peer_.send(std::string_view(part).substr(0, held.gcount()));
    if (!held.eof())
        throw PeerGone(); // half a message was sent, so the connection can only end
}

} // namespace braid::duckdb::engine
