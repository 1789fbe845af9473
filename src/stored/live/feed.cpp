#include "stored/live/feed.h"

#include "stored/catalog/activity.h"

extern "C" {
#include <common/pg_prng.h>
#include <mb/pg_wchar.h>
#include <utils/timestamp.h>
}

namespace braid::stored::live {
namespace {

using namespace std::chrono_literals;
using changes::Field;
using changes::Message;

// The net effect of so many bytes of changes is written at a time. Each write may scan the table once.
constexpr size_t most_bytes_at_once = size_t{32} << 20;
constexpr int changes_between_calls = 1024;
constexpr remote::Clock::duration retry_delay = 2s;

Change::Kind kind_of(const Message& message) {
    switch (message.kind) {
    case Message::Kind::insert:
        return Change::Kind::insert;
    case Message::Kind::update:
        return Change::Kind::update;
    case Message::Kind::remove:
        return Change::Kind::remove;
    default:
        return Change::Kind::gap;
    }
}

} // namespace

Feed::Feed(const Entry& cache, const Meaning& meaning, Endpoint source)
    : slot{MyDatabaseId, cache.relid, source}, fingerprint(meaning.fingerprint),
      memory_(
          pg::call([] { return AllocSetContextCreate(CurTransactionContext, "Braid feed", ALLOCSET_SMALL_SIZES); })),
      owner_(meaning.owner) {
    strlcpy(slot.location, cache.latest->location, sizeof slot.location);
    MemoryContext caller = MemoryContextSwitchTo(memory_);
    pg::call([&] {
        relids_ = foreign_tables_at(meaning, source.server);
        branches_ = branches_of(cache, meaning).where([&](const Branch& branch) { return branch.source == source; });
    });
    MemoryContextSwitchTo(caller);
    tables = source_tables(relids_, branches_);
    for (const Branch& branch : branches_) {
        const catalog::RemoteTable* table = pg::call([&] { return catalog::remote_table(branch.table); });
        std::vector<std::string>& names = input_names_.emplace_back();
        for (const catalog::Column& input : branch.inputs)
            names.emplace_back(table->column_names[input.number - 1]);
    }
    MemoryContextSetParent(memory_, TopMemoryContext);
    set_stage(Stage::stopped, "its source has yet to be looked at");
}

Feed::~Feed() {
    feeds.erase([&](const FeedSlot& other) {
        return other.database == MyDatabaseId && other.cache == slot.cache && other.source == slot.source;
    });
    MemoryContextDelete(memory_);
}

void Feed::set_stage(Stage stage, const std::string& reason) {
    slot.stage = stage;
    if (stage != Stage::following)
        slot.current_as_of = 0;
    const int length = pg_mbcliplen(reason.c_str(), static_cast<int>(reason.size()), sizeof slot.reason - 1);
    strlcpy(slot.reason, reason.c_str(), length + 1);
    post();
    announce_progress();
}

void Feed::describe(changes::Source& source, uint64 shape) {
    slot.shape = shape;
    std::vector<changes::Description> descriptions;
    parts.clear();
    is_described = false;
    descriptions.reserve(tables.size());
    for (const changes::Table& table : tables)
        descriptions.push_back(source.describe(table));
    keys_.clear();
    routes_.clear();
    for (const Branch& branch : branches_) {
        const changes::Description& description = descriptions[table_of(branch)];
        for (const changes::Part& part : description.parts)
            routes_[part.id].push_back({static_cast<uint16>(keys_.size())});
        keys_.push_back(key_of(branch, description));
    }
    for (const changes::Description& description : descriptions)
        parts.insert(parts.end(), description.parts.begin(), description.parts.end());
    is_described = true;
}

void Feed::stop(const std::string& reason) {
    backlog.clear();
    load.reset();
    is_described = false;
    retry_at = remote::Clock::now() + retry_delay;
    set_stage(Stage::stopped, reason);
}

void Feed::prepare(std::set<std::string> open_writers) {
    backlog.clear();
    load.reset();
    awaited_writers_ = std::move(open_writers);
    set_stage(Stage::preparing, "its load waits for transactions that have written to its tables at the source");
}

bool Feed::has_outlasted(const std::set<std::string>& open_writers) const {
    return std::ranges::none_of(awaited_writers_, [&](const std::string& one) { return open_writers.contains(one); });
}

void Feed::collect() {
    slot.collection = pg_prng_uint64(&pg_global_prng_state);
    set_stage(Stage::collecting, "it is being loaded");
    make_appointment(MyDatabaseId, GetCurrentTimestamp());
}

void Feed::adopt(const changes::Moment& moment, int64 rows) {
    load = moment;
    packer_.start_afresh();
    slot.rows = rows;
    slot.newest_transaction = moment.visibility.first_unseen - 1;
    set_stage(Stage::adopting, "it is catching up with the changes made during its load");
}

void Feed::follow(int64 rows, uint64 newest_transaction) {
    slot.rows = rows;
    slot.newest_transaction = newest_transaction;
    slot.changed_at = GetCurrentTimestamp();
    load.reset();
    set_stage(Stage::following, "");
}

bool Feed::can_apply(Position received) const {
    return slot.stage == Stage::following || (slot.stage == Stage::adopting && received >= load->position);
}

void Feed::follow_layout(Route& route, const Layout& layout) const {
    const std::vector<int>& key = keys_[route.branch];
    route.layout_version = layout.version;
    route.positions.clear();
    route.is_whole = true;
    for (const std::string& name : input_names_[route.branch]) {
        const auto column = std::ranges::find(layout.columns, name, &std::pair<std::string, bool>::first);
        const bool must_identify = key.empty() || std::ranges::count(key, std::ssize(route.positions)) > 0;
        route.is_whole = route.is_whole && column != layout.columns.end() && (column->second || !must_identify);
        route.positions.push_back(static_cast<int>(column - layout.columns.begin()));
    }
}

void Feed::receive(const Message& message, uint32 table, const Layout& layout, uint32 transaction) {
    const auto found = is_stopped() ? routes_.end() : routes_.find(table);
    if (found == routes_.end())
        return;
    const auto is_of_layout = [&](const Fields& row) { return row.empty() || row.size() == layout.columns.size(); };
    for (Route& route : found->second) {
        if (route.layout_version != layout.version)
            follow_layout(route, layout);
        if (!route.is_whole || !is_of_layout(message.old_row) || !is_of_layout(message.new_row)) {
            backlog.add({Change::Kind::gap, route.branch, transaction});
            continue;
        }
        old_row_.clear();
        new_row_.clear();
        for (const int position : route.positions) {
            // An old row has a null in place of each column that does not identify it.
            if (!message.old_row.empty())
                append_field(old_row_,
                             layout.columns[position].second ? message.old_row[position] : Field{Field::Kind::omitted});
            if (!message.new_row.empty())
                append_field(new_row_, message.new_row[position]);
        }
        backlog.add({kind_of(message), route.branch, transaction, old_row_, new_row_});
    }
}

int64 Feed::apply_backlog(Endpoint engine, const std::function<void()>& meanwhile) {
    std::vector<NetEffect> effects(keys_.begin(), keys_.end());
    int64 rows = slot.rows;
    size_t bytes = 0;
    const auto write = [&] {
        for (int index = 0; index < branches_.size(); ++index) {
            if (!effects[index].empty())
                rows += apply({engine, slot.cache, slot.location}, branches_[index], keys_[index], effects[index]);
            effects[index].clear();
        }
        bytes = 0;
    };
    int64 count = 0;
    const auto add = [&](const Change& change) {
        if (++count % changes_between_calls == 0)
            meanwhile();
        if (load && load->visibility.shows(load->visibility.widened(change.transaction)))
            return;
        if (change.kind == Change::Kind::gap)
            throw Misfit{"one of its tables was truncated or altered at the source"};
        if (change.kind != Change::Kind::insert)
            packer_.note_removal(change.branch);
        bytes += effects[change.branch].add(change);
        if (bytes > most_bytes_at_once)
            write();
    };
    // Its view may call the owner's functions.
    as_role(owner_, [&] {
        backlog.replay(add);
        write();
    });
    return rows;
}

void Feed::note_applied(int64 rows, uint64 newest_transaction) {
    backlog.clear();
    follow(rows, std::max(slot.newest_transaction, newest_transaction));
}

std::string reason_from(const pg::Error& error) {
    std::string reason = error.message;
    if (!error.detail.empty())
        reason += ": " + error.detail;
    if (!error.hint.empty())
        reason += (error.detail.empty() ? ". " : " ") + error.hint;
    return reason;
}

} // namespace braid::stored::live
