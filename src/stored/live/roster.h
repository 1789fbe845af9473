// The feeds of one source, and how each gets from the catalogs to following. All of this throws.
#pragma once

#include <list>

#include "stored/live/feed.h"

namespace braid::stored::live {

class Roster {
public:
    explicit Roster(Endpoint source) : source_(source) {}

    // Follows the hub's catalogs: adds and removes feeds, and takes up loads. True if a feed is new.
    bool read_catalogs();

    // Asks the source for the shapes of all the tables, and stops each feed whose shape has changed.
    changes::Moment look(changes::Source& source);

    // Describes the stopped feeds that are due, and keeps the publication to what can be followed.
    void describe(changes::Source& source);
    std::set<std::string> channels() const;

    // The position from which the most feeds could go on without a load, and having them do so.
    std::optional<Position> stored_position();
    void resume(Position position, const changes::Moment& now);

    // Takes feeds from stopped to collecting, and back where a load is needed anew. The stream is between transactions.
    void advance_stages(changes::Source& source);

    // Takes one step for a feed whose rows are due to be packed.
    void pack();

    void stop_all(const std::string& reason);
    Origins origins() const { return {engine, source_}; }

    std::list<Feed> feeds;
    Endpoint engine{};

private:
    bool is_of_present_shape(const Origin& origin, const Feed& feed) const;
    void take_up_load(Feed& feed, Text location);
    bool describe_due(changes::Source& source);
    std::optional<Origin> resumable_origin(const Feed& feed) const;

    Endpoint source_;
    const changes::Protocol* protocol_ = nullptr;
    std::vector<uint64> shapes_; // of the feeds, at the last look
    uint64 commits_ = 0;         // likewise
    std::vector<Origin> stored_;
    bool has_lost_feeds_ = true; // since the publication was last put right
};

} // namespace braid::stored::live
