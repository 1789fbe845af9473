#include "stored/live/roster.h"

#include "stored/catalog/activity.h"
#include "stored/live/hub_transaction.h"
#include "stored/live/status.h"

extern "C" {
#include <utils/timestamp.h>
}

namespace braid::stored::live {
namespace {

// Changes are kept only for a load. With none under way, a collection that has grown is begun anew.
constexpr int64 most_bytes_before_load = int64{64} << 20, most_bytes_during_load = int64{16} << 30;

bool has_collected_too_much(const Feed& feed) {
    const bool is_loading = activity_of(feed.slot.cache).loader_pid != 0;
    return feed.backlog.bytes() > (is_loading ? most_bytes_during_load : most_bytes_before_load);
}

// A load reads all the sources, so all must collect.
bool does_another_source_need_load(const Feed& feed) {
    bool needs_load = false;
    feeds.each([&](const FeedSlot& other) {
        needs_load |= other.database == MyDatabaseId && other.cache == feed.slot.cache &&
                      other.stage == Stage::collecting && same_text(other.location, feed.slot.location);
    });
    return needs_load;
}

// As opposed to a fault of the connection.
bool concerns_table(const pg::Error& error) {
    const int category = ERRCODE_TO_CATEGORY(error.sqlstate);
    return category != ERRCODE_CONNECTION_EXCEPTION && category != ERRCODE_OPERATOR_INTERVENTION;
}

} // namespace

bool Roster::read_catalogs() {
    bool has_new_feed = false;
    in_hub_transaction([&] {
        const Vec<const Entry*> caches = pg::call([&] { return caches_fed_by(source_); });
        const auto entry_of = [&](const Feed& feed) {
            return std::ranges::find(caches, feed.slot.cache, &Entry::relid);
        };
        has_lost_feeds_ |= feeds.remove_if([&](const Feed& feed) {
            return entry_of(feed) == caches.end() || feed.fingerprint != (*entry_of(feed))->latest->fingerprint;
        }) > 0;
        for (const Entry* cache : caches) {
            const auto feed =
                std::ranges::find_if(feeds, [&](const Feed& one) { return one.slot.cache == cache->relid; });
            if (feed != feeds.end()) {
                if (!same_text(feed->slot.location, cache->latest->location))
                    take_up_load(*feed, cache->latest->location);
                continue;
            }
            protocol_ = &protocol_of(source_.server);
            engine = {pg::call([&] { return catalog::server_of(cache->relid); }), source_.user};
            feeds.emplace_back(*cache, *pg::call([&] { return &current_meaning(*cache); }), source_);
            has_new_feed = true;
        }
        if (pg::call([&] { return needs_scheduler(source_); }))
            make_appointment(MyDatabaseId, GetCurrentTimestamp());
    });
    return has_new_feed;
}

// A record that cannot be read, as of another version, only costs a load.
bool Roster::is_of_present_shape(const Origin& origin, const Feed& feed) const {
    try {
        return joint_shape(protocol_->read_answer(origin.load), 0, feed.tables.size()) == feed.slot.shape;
    } catch (const pg::Error&) {
        return false;
    }
}

void Roster::take_up_load(Feed& feed, Text location) {
    const std::vector<Origin> all = feed.slot.stage == Stage::collecting ? origins().read() : std::vector<Origin>();
    const auto origin = std::ranges::find(all, location, &Origin::location);
    strlcpy(feed.slot.location, location, sizeof feed.slot.location);
    if (origin != all.end() && origin->collection == feed.slot.collection && is_of_present_shape(*origin, feed))
        return feed.adopt(protocol_->read_answer(origin->load), origin->rows);
    if (feed.is_stopped())
        return feed.post();
    feed.stop("it has been refreshed");
    feed.retry_at = {};
}

changes::Moment Roster::look(changes::Source& source) {
    std::vector<changes::Table> tables;
    for (const Feed& feed : feeds)
        tables.insert(tables.end(), feed.tables.begin(), feed.tables.end());
    changes::Moment moment = source.look(tables);
    // A single look may see a commit just before the source's catalog caches do.
    const bool is_idle = std::exchange(commits_, moment.commits) == moment.commits;
    shapes_.clear();
    size_t first = 0;
    for (Feed& feed : feeds) {
        shapes_.push_back(joint_shape(moment, first, feed.tables.size()));
        first += feed.tables.size();
        const bool has_same_shape = shapes_.back() == feed.slot.shape;
        feed.slot.idle_commits = is_idle && has_same_shape ? moment.commits : 0;
        if (has_same_shape)
            continue;
        if (!feed.is_stopped())
            feed.stop("one of its tables has changed at the source in a way that its log does not show");
        feed.is_described = false;
        feed.retry_at = {};
    }
    return moment;
}

// False if none was due.
bool Roster::describe_due(changes::Source& source) {
    bool was_any_due = false;
    auto shape = shapes_.begin();
    for (auto feed = feeds.begin(); feed != feeds.end(); ++feed, ++shape) {
        if (feed->is_described || remote::Clock::now() < feed->retry_at)
            continue;
        was_any_due = true;
        try {
            in_hub_transaction([&] { feed->describe(source, *shape); });
        } catch (const pg::Error& error) {
            if (!concerns_table(error))
                throw;
            feed->stop(reason_from(error));
        }
    }
    return was_any_due;
}

// Publishing changes the shapes, so a description counts only once that has come to rest.
void Roster::describe(changes::Source& source) {
    while (describe_due(source) || has_lost_feeds_) {
        std::vector<changes::Part> parts;
        for (const Feed& feed : feeds)
            parts.insert(parts.end(), feed.parts.begin(), feed.parts.end());
        try {
            has_lost_feeds_ = source.publish(parts); // the source may take a table out again before the next look
            if (!has_lost_feeds_)
                return;
        } catch (const pg::Error& error) {
            if (!concerns_table(error))
                throw;
            // Such as a lock that was not to be had. The feeds that follow are in the publication, and go on.
            has_lost_feeds_ = true;
            for (Feed& feed : feeds)
                if (feed.is_stopped() && feed.is_described)
                    feed.stop(reason_from(error));
            return;
        }
        look(source);
    }
}

std::set<std::string> Roster::channels() const {
    std::set<std::string> channels;
    for (const Feed& feed : feeds)
        for (const changes::Part& part : feed.parts)
            channels.insert(part.channel);
    return channels;
}

std::optional<Origin> Roster::resumable_origin(const Feed& feed) const {
    const auto origin = std::ranges::find(stored_, feed.slot.location, &Origin::location);
    if (!feed.is_described || origin == stored_.end() || origin->position == 0)
        return std::nullopt;
    return is_of_present_shape(*origin, feed) ? std::optional(*origin) : std::nullopt;
}

std::optional<Position> Roster::stored_position() {
    in_hub_transaction([&] { stored_ = origins().read(); });
    std::optional<Position> latest;
    for (const Feed& feed : feeds)
        if (const std::optional<Origin> origin = resumable_origin(feed))
            latest = std::max(latest.value_or(0), origin->position);
    return latest;
}

void Roster::resume(Position position, const changes::Moment& now) {
    for (Feed& feed : feeds) {
        feed.slot.position = position;
        if (const std::optional<Origin> origin = resumable_origin(feed); origin && origin->position == position)
            feed.follow(origin->rows, now.visibility.first_unseen - 1);
    }
}

void Roster::advance_stages(changes::Source& source) {
    for (Feed& feed : feeds) {
        const Stage stage = feed.slot.stage;
        const bool is_waiting = stage == Stage::preparing || stage == Stage::collecting;
        const bool is_loaded = stage == Stage::adopting || stage == Stage::following;
        if ((stage == Stage::stopped && feed.is_described) || (is_waiting && has_collected_too_much(feed)) ||
            (is_loaded && does_another_source_need_load(feed)))
            feed.prepare(source.writers_of(feed.parts));
        if (feed.slot.stage == Stage::preparing && feed.has_outlasted(source.writers_of(feed.parts))) {
            source.settle_publication();
            feed.collect();
        }
    }
}

void Roster::pack() {
    if (const auto feed = std::ranges::find_if(feeds, &Feed::needs_packing); feed != feeds.end())
        feed->pack(engine);
}

void Roster::stop_all(const std::string& reason) {
    has_lost_feeds_ = true;
    for (Feed& feed : feeds) {
        feed.stop(reason);
        feed.retry_at = {};
    }
}

} // namespace braid::stored::live
