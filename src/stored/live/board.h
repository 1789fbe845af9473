// What followers, loads and queries tell each other, in shared memory.
//
// A *follower* is the background worker that reads one source's stream of changes. A *feed* is what one live cache gets
// from one source.
#pragma once

#include "pg/shared_table.h"
#include "remote/remote.h"
#include "sources/change_message.h"

extern "C" {
#include <datatype/timestamp.h>
#include <storage/latch.h>
}

namespace braid::stored::live {

using changes::Position;
using remote::Endpoint;

struct FollowerSlot {
    Oid database;
    Endpoint source;
    char server_name[NAMEDATALEN];
    char removal[384]; // the statements that remove what it makes at the source

    int64 summons; // how often it was found to be needed; it stays if that happened since it last looked
    TimestampTz launched_at;
    int pid;
    Latch* latch;
    bool must_leave;
    bool has_connected; // since the hub started
    bool is_cut_off;    // it has lost the source or failed to reach it, and has not connected since
    bool is_busy;       // with something that no query should wait for

    Position wanted; // by a query that waits
    // The earliest position at which the source was seen with just these commits.
    uint64 commits;
    Position position_of_commits;
};

enum class Stage {
    stopped,    // see its reason
    preparing,  // the source has open transactions that the stream may lack
    collecting, // changes are kept for after the load, which may begin
    adopting,   // the rows are loaded, and the stream has yet to reach the moment of that
    following,
};

struct FeedSlot {
    Oid database;
    Oid cache;
    Endpoint source;
    Stage stage;
    char location[NAMEDATALEN]; // the cache's table in the engine, when the follower last looked
    char reason[512];           // why it is not following
    uint64 collection;          // names one unbroken run of kept changes

    // While it is following:
    uint64 shape;
    uint64 idle_commits; // of a source that has been idle since it was last seen to have this shape; or 0
    Position position;
    TimestampTz current_as_of; // it has all that the source had committed by then
    TimestampTz changed_at;    // no earlier than its last commit in the engine; DT_NOEND during one
    uint64 newest_transaction; // the highest id among those that it shows
    int64 rows;
};

inline constexpr int most_followers = 128, most_feeds = 2048;
inline pg::SharedTable<FollowerSlot, most_followers> followers{"Braid followers"};
inline pg::SharedTable<FeedSlot, most_feeds> feeds{"Braid feeds"};

// To be called while the library is loaded.
void request_board();

// Zeroes if there is none.
FollowerSlot follower_of(Endpoint source);
FeedSlot feed_of(Oid cache, Endpoint source);

// Does nothing if there is none. `change` runs under a lock, so it must be brief and raise no error.
template <typename Change> void change_follower(Endpoint source, Change change) {
    followers.change_each([&](FollowerSlot& slot) {
        if (slot.database == MyDatabaseId && slot.source == source)
            change(slot);
    });
}

void post_feed(const FeedSlot& feed);

// A position that a stream must reach to bring these commits, no later than the one that was seen with them.
// On an idle source, the end of the log may stay unwritten for seconds, and so out of the stream.
Position earliest_position(Endpoint source, uint64 commits, Position seen_at);

// Queries wait for a follower between these two. The sleep ends early after an announcement.
void announce_progress();
void sleep_until_progress(TimestampTz deadline);
void stop_sleeping();

// Names the follower's slot and publication, and its table in the engine. No other hub or database has the same.
Text follower_name(Endpoint source);

} // namespace braid::stored::live
