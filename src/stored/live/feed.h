// What one live cache gets from one source, as its follower keeps it. All of this throws.
#pragma once

#include "stored/catalog/registry.h"
#include "stored/live/apply.h"
#include "stored/live/board.h"
#include "stored/live/origins.h"
#include "stored/live/packing.h"

namespace braid::stored::live {

class Feed {
public:
    // Needs a hub transaction.
    Feed(const Entry& cache, const Meaning& meaning, Endpoint source);
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    ~Feed();

    // Asks the source what the tables are like, which they were when they had this shape. Throws if they cannot
    // be followed. Needs a hub transaction.
    void describe(changes::Source& source, uint64 shape);

    // The stages, in their order. Each of the first two discards the changes that were kept.
    void stop(const std::string& reason);
    void prepare(std::set<std::string> open_writers);
    // True once none of those is among these.
    bool has_outlasted(const std::set<std::string>& open_writers) const;
    void collect();
    void adopt(const changes::Moment& load, int64 rows);
    void follow(int64 rows, uint64 newest_transaction);

    // Keeps the change if it is to one of its tables. `layout` is that table's.
    struct Layout {
        uint64 version;
        std::vector<std::pair<std::string, bool>> columns; // with whether each identifies a row
    };
    void receive(const changes::Message& message, uint32 table, const Layout& layout, uint32 transaction);

    // Writes what it has kept, in the hub's transaction, and returns its rows then. `note_applied` follows the commit.
    int64 apply_backlog(Endpoint engine, const std::function<void()>& meanwhile);
    void note_applied(int64 rows, uint64 newest_transaction);

    bool needs_packing() const { return slot.stage == Stage::following && packer_.is_due(slot.rows, slot.changed_at); }
    void pack(Endpoint engine) { packer_.take_step({engine, slot.cache, slot.location}, branches_, keys_); }

    bool is_stopped() const { return slot.stage == Stage::stopped; }
    // Whether the stream, once it has come this far, has brought all that its next commit needs.
    bool can_apply(Position received) const;
    void explain(const std::string& reason) { set_stage(slot.stage, reason); }
    void post() const { post_feed(slot); }

    FeedSlot slot{};
    std::string fingerprint;
    bool is_described = false; // since its shape last changed
    std::vector<changes::Table> tables;
    std::vector<changes::Part> parts; // empty if it cannot be followed
    Backlog backlog;
    std::optional<changes::Moment> load; // while it is adopted
    remote::Clock::time_point retry_at;

private:
    struct Route {
        uint16 branch;
        uint64 layout_version = 0;
        std::vector<int> positions = {}; // of the branch's inputs in the stream's rows
        bool is_whole = false;           // those rows have all that is needed
    };

    size_t table_of(const Branch& branch) const { return relids_.index_of(branch.table); }
    void follow_layout(Route& route, const Layout& layout) const;
    void set_stage(Stage stage, const std::string& reason);

    MemoryContext memory_;
    Oid owner_;
    Vec<Oid> relids_;
    Vec<Branch> branches_;
    std::vector<std::vector<std::string>> input_names_; // by branch, as the source has them
    std::vector<std::vector<int>> keys_;
    std::unordered_map<uint32, std::vector<Route>> routes_;
    std::set<std::string> awaited_writers_;
    Packer packer_;
    std::string old_row_, new_row_;
};

// One line for braid.stored.
std::string reason_from(const pg::Error& error);

} // namespace braid::stored::live
