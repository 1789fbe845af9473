#include "stored/live/packing.h"

#include "catalog/tables.h"
#include "stored/catalog/in_engine.h"
#include "stored/catalog/registry.h"
#include "stored/live/hub_transaction.h"
#include "stored/loading/engine_storage.h"
#include "stored/loading/indexes.h"

extern "C" {
#include <utils/timestamp.h>
}

namespace braid::stored::live {
namespace {

using remote::Clock;

// A smaller table is read in a moment anyway.
constexpr int64 fewest_rows = 250'000;
// One removal in so many rows already slows about half the blocks. While changes keep coming, they would at once do so
// again, so then only the order and the space are worth a pass.
constexpr int64 rows_a_removal_when_quiet = 4000, rows_a_removal_when_busy = 10;
constexpr int64 quiet_time = USECS_PER_SEC;
// So that packing takes at most a hundredth of the time.
constexpr int rest_for_each_pass = 100;

sources::PackedRows rows_of(const Target& target, const Branch& branch, const std::vector<int>& key) {
    const HeldRows held(target.cache);
    const Vec<int> outputs = outputs_of_columns(held.forms);
    const auto column_of = [&](AttrNumber number) { return outputs.index_of(number - 1); };
    return {.table = held.target(),
            .branch = branch.number,
            .key = key_columns_of(branch, key, held.forms),
            .has_key = !key.empty(),
            .order = order_of_rows(*entry_for(target.cache)).map(column_of)};
}

bool is_still_at(const Target& target) {
    return pg::call([&] {
        return entry_for(target.cache) != nullptr &&
               same_text(catalog::remote_table(target.cache)->table_name, target.location);
    });
}

} // namespace

void Packer::start_afresh() {
    removals_.clear();
    steps_.clear();
}

bool Packer::is_due(int64 rows, TimestampTz changed_at) const {
    if (!steps_.empty())
        return true;
    if (rows < fewest_rows || Clock::now() < rested_at_)
        return false;
    int64 removals = 0;
    for (const auto& [branch, count] : removals_)
        removals += count;
    const bool is_quiet = changed_at < GetCurrentTimestamp() - quiet_time;
    return removals >= rows / (is_quiet ? rows_a_removal_when_quiet : rows_a_removal_when_busy);
}

void Packer::plan_pass(const Target& target, const Vec<Branch>& branches, const std::vector<std::vector<int>>& keys) {
    const int64 bytes = pg::call([&] { return engine().bytes_of(target.location); });
    for (const auto& [branch, count] : std::exchange(removals_, {})) {
        const sources::PackedRows rows = pg::call([&] { return rows_of(target, branches[branch], keys[branch]); });
        for (sources::Slice& slice : engine().packing->slices_of(target.engine, rows, bytes))
            steps_.push_back({branch, std::move(slice)});
    }
    steps_.emplace_back();
}

void Packer::take_step(const Target& target, const Vec<Branch>& branches, const std::vector<std::vector<int>>& keys) {
    const auto started = Clock::now();
    try {
        in_hub_transaction([&] {
            if (!is_still_at(target))
                return start_afresh();
            if (steps_.empty())
                return plan_pass(target, branches, keys);
            const Step step = std::move(steps_.front());
            steps_.pop_front();
            if (!step.slice)
                return engine().packing->free_blocks();
            const auto rows = pg::call([&] { return rows_of(target, branches[step.branch], keys[step.branch]); });
            engine().packing->move_to_end(target.engine, rows, *step.slice);
        });
    } catch (const pg::Error& error) {
        start_afresh();
        pg::call([&] { ereport(LOG, errmsg("could not pack a live cache: %s", error.message.c_str())); });
    }
    time_of_pass_ += Clock::now() - started;
    if (steps_.empty())
        rest();
}

void Packer::rest() {
    rested_at_ = Clock::now() + rest_for_each_pass * std::exchange(time_of_pass_, {});
}

} // namespace braid::stored::live
