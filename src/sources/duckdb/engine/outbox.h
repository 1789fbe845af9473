// Rows on their way to the backend. They are gathered into batches, and can be held back on disk.
#pragma once

#include <fstream>

#include "remote/rows/batch.h"
#include "sources/duckdb/engine/peer.h"

namespace braid::duckdb::engine {

class Outbox {
public:
    explicit Outbox(Peer& peer) : peer_(peer) {}

    // Also sends all that was held back.
    void send(std::span<const remote::ColumnValues> columns, uint32_t row_count);
    void hold_back(std::span<const remote::ColumnValues> columns, uint32_t row_count);

    // One of these ends each request.
    void finish(std::string_view last_message);
    void discard();

private:
    void send_batch(std::string_view next_message = {});
    void send_held();

    Peer& peer_;
    remote::Batch batch_;
    std::optional<std::fstream> held_; // whole messages
};

} // namespace braid::duckdb::engine
