#include "remote/transactions/remote_transaction.h"

#include <algorithm>
#include <map>

extern "C" {
#include <access/xact.h>
#include <utils/resowner.h>
#include <utils/snapmgr.h>
#include <utils/timestamp.h>
}

namespace braid::remote {

namespace {

std::map<Snapshot, uint32> pins; // one registration serves all the pins on a snapshot

} // namespace

Snapshot current_snapshot() {
    return ActiveSnapshotSet() ? GetActiveSnapshot() : nullptr;
}

// Registering the snapshot keeps its address from being used again.
void StatementPin::pin(Snapshot snapshot) {
    release();
    if (snapshot == nullptr)
        return;
    snapshot_ = snapshot;
    command_ = snapshot->curcid;
    ++pins[snapshot_];
    if (pins[snapshot_] == 1)
        pg::call([&] { RegisterSnapshotOnOwner(snapshot_, TopTransactionResourceOwner); });
}

void StatementPin::release() {
    Snapshot snapshot = std::exchange(snapshot_, nullptr);
    if (snapshot == nullptr)
        return;
    --pins[snapshot];
    if (pins[snapshot] > 0)
        return;
    pins.erase(snapshot);
    pg::call([&] { UnregisterSnapshotFromOwner(snapshot, TopTransactionResourceOwner); });
}

bool StatementPin::is_for(const SnapshotData* snapshot) const {
    return snapshot != nullptr && snapshot == snapshot_ && snapshot->curcid == command_;
}

bool StatementPin::is_running() const {
    return snapshot_ != nullptr && (snapshot_->active_count > 0 || snapshot_->regd_count > 1);
}

void RemoteTransaction::begin(Isolation level) {
    pending_steps.push_back({.kind = Step::begin, .isolation = level});
    isolation = level;
    began_at = GetCurrentTimestamp();
    is_open = true;
}

const Guest* RemoteTransaction::guest_for(const SnapshotData* snapshot) const {
    const auto found = std::ranges::find_if(guests, [&](const Guest& one) { return one.statement.is_for(snapshot); });
    return found == guests.end() ? nullptr : &*found;
}

Guest& RemoteTransaction::admit(Snapshot snapshot) {
    for (Guest& guest : guests)
        if (guest.statement.is_for(snapshot))
            return guest;
    guests.emplace_back().statement.pin(snapshot);
    return guests.back();
}

// Names are used again, so that the source can keep the statements that have them.
void RemoteTransaction::hold_snapshot(Guest& guest) {
    for (int number = 1; guest.held_snapshot.empty(); ++number) {
        const std::string name = "braid_snapshot_" + std::to_string(number);
        if (std::ranges::count(guests, name, &Guest::held_snapshot) == 0)
            guest.held_snapshot = name;
    }
    guest.savepoints = savepoints_.size();
    pending_steps.push_back({Step::hold_snapshot, guest.held_snapshot});
}

void RemoteTransaction::dismiss_ended_guests() {
    for (Guest& guest : guests) {
        if (guest.statement.is_running())
            continue;
        if (!guest.held_snapshot.empty())
            pending_steps.push_back({Step::release_snapshot, guest.held_snapshot});
        guest.statement.release();
    }
    guests.remove_if([](const Guest& guest) { return guest.statement.snapshot() == nullptr; });
}

// Using the command id makes the hub's next command take a higher one.
void RemoteTransaction::note_write() {
    const CommandId command = pg::call([] { return GetCurrentCommandId(true); });
    writes_ = {writes_ ? writes_->first : command, command};
}

bool RemoteTransaction::has_written_before(const SnapshotData* snapshot) const {
    return writes_ && writes_->first < snapshot->curcid;
}

bool RemoteTransaction::has_written_since(const SnapshotData* snapshot) const {
    return writes_ && writes_->last >= snapshot->curcid;
}

void RemoteTransaction::raise_stake(Stake wanted) {
    const int level = GetCurrentTransactionNestLevel();
    if (level > (savepoints_.empty() ? 1 : savepoints_.back().level)) {
        savepoints_.push_back({level, stake, writes_});
        pending_steps.push_back({Step::savepoint, innermost_name()});
    }
    stake = std::max(stake, wanted);
}

void RemoteTransaction::commit_subtransaction(int level) {
    if (savepoints_.empty() || savepoints_.back().level != level)
        return;
    const int outer_level = savepoints_.size() == 1 ? 1 : savepoints_[savepoints_.size() - 2].level;
    if (outer_level < level - 1) {
        savepoints_.back().level = level - 1; // the parent has written nothing else, so it takes this one over
        return;
    }
    pending_steps.push_back({Step::release, innermost_name()});
    savepoints_.pop_back();
    for (Guest& guest : guests)
        guest.savepoints = std::min(guest.savepoints, savepoints_.size());
}

bool RemoteTransaction::abort_subtransaction(int level) {
    if (savepoints_.empty() || savepoints_.back().level != level)
        return false;
    pending_steps.push_back({Step::rollback_to, innermost_name()});
    stake = savepoints_.back().stake_before;
    writes_ = savepoints_.back().writes_before;
    savepoints_.pop_back();
    for (Guest& guest : guests)
        if (guest.savepoints > savepoints_.size())
            guest.held_snapshot.clear();
    return true;
}

void RemoteTransaction::note_loss(const pg::Error& reason) {
    pending_steps.clear();
    if (is_open && !loss)
        loss = reason;
}

void RemoteTransaction::reset() {
    is_open = has_answered = false;
    stake = Stake::none;
    exporter.reset();
    importer.reset();
    loss.reset();
    pending_steps.clear();
    savepoints_.clear();
    writes_.reset();
    for (Guest& guest : guests)
        guest.statement.release();
    guests.clear();
}

} // namespace braid::remote
