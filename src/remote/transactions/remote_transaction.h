// The hub's record of the transaction on one connection. It runs ahead of the source: steps are noted here first,
// and travel with the next job.
#pragma once

#include <list>

#include "remote/driver.h"

extern "C" {
#include <datatype/timestamp.h>
}

struct SnapshotData;

namespace braid::remote {

struct Job;

// Identifies a hub statement by its snapshot, which stable functions share and volatile ones do not.
class StatementPin {
public:
    StatementPin() = default;
    StatementPin(const StatementPin&) = delete;
    StatementPin& operator=(const StatementPin&) = delete;

    void pin(SnapshotData* snapshot);
    void release(); // before the hub's transaction ends
    SnapshotData* snapshot() const { return snapshot_; }
    bool is_for(const SnapshotData* snapshot) const;
    bool is_running() const;

private:
    SnapshotData* snapshot_ = nullptr;
    CommandId command_ = 0; // the statements that a rule makes of one share a snapshot, which moves on between them
};

// That of the hub statement that runs now; null if there is none.
SnapshotData* current_snapshot();

// A read that saw a state of the source of its own. See rereads.h.
struct LooseRead {
    std::unique_ptr<Work> work;
    std::shared_ptr<Digest> digest;
};

// A hub statement that reads in a remote transaction.
struct Guest {
    StatementPin statement;
    std::string held_snapshot; // empty while the transaction's own will do
    size_t savepoints = 0;     // how many there were when the snapshot was held

    std::shared_ptr<const Job> snapshot_check; // if the transaction's snapshot is older than the statement
    std::vector<LooseRead> loose_reads;
    size_t agreed_reads = 1; // so many of those are known to show one state
};

// In rising order of what would be lost with the transaction.
enum class Stake { none, locks, housekeeping, user_data };

struct RemoteTransaction {
    bool is_open = false;
    bool has_answered = false;
    Stake stake = Stake::none;
    Isolation isolation = Isolation::read_committed;
    TimestampTz began_at = 0; // by the hub's clock, and before the source has heard of it
    std::list<Guest> guests;
    std::shared_ptr<Job> exporter; // the job that exported this transaction's snapshot
    std::shared_ptr<Job> importer; // set if the snapshot is that of another connection
    std::optional<pg::Error> loss; // why the transaction is gone, though the hub's goes on
    std::vector<Step> pending_steps;

    void begin(Isolation level);
    bool has_one_snapshot() const { return isolation != Isolation::read_committed; }

    const Guest* guest_for(const SnapshotData* snapshot) const;
    Guest& admit(SnapshotData* snapshot); // finds or adds
    void hold_snapshot(Guest& guest);
    void dismiss_ended_guests();

    // Writes are dated by the hub's command ids, as its own rows are.
    void note_write();
    bool has_written_before(const SnapshotData* snapshot) const;
    bool has_written_since(const SnapshotData* snapshot) const;

    // Sets a savepoint if the hub has one that does not yet exist at the source.
    void raise_stake(Stake wanted);
    void commit_subtransaction(int level);
    // Whether the source has something to undo.
    bool abort_subtransaction(int level);

    void note_loss(const pg::Error& reason);
    void reset();

private:
    struct Writes {
        CommandId first;
        CommandId last;
    };
    struct Savepoint {
        int level; // the hub's
        Stake stake_before;
        std::optional<Writes> writes_before;
    };
    std::string innermost_name() const { return "braid_" + std::to_string(savepoints_.size()); }

    std::vector<Savepoint> savepoints_;
    std::optional<Writes> writes_;
};

} // namespace braid::remote
