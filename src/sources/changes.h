// What a kind of source must offer so that its tables can be followed, change by change.
// All of this runs between the guards of pg/guard.h, and throws. Every wait can be cancelled.
#pragma once

#include <algorithm>

#include "remote/driver.h"
#include "sources/change_message.h"

namespace braid::changes {

// The transactions that a statement at the source sees.
struct Visibility {
    uint64 first_open = 0; // all before it have ended
    uint64 first_unseen = 0;
    std::vector<uint64> open; // between the two, in order

    bool shows(uint64 transaction) const {
        return transaction < first_unseen && !std::ranges::binary_search(open, transaction);
    }

    // The whole id of a transaction of about that time.
    uint64 widened(uint32 low_half) const {
        return first_unseen + static_cast<int32>(low_half - static_cast<uint32>(first_unseen));
    }
};

// The source as one statement saw it.
struct Moment {
    Visibility visibility;
    uint64 commits = 0;    // a digest that changes with every commit, and with the server or login
    Position position = 0; // a stream that has come this far has brought every transaction that is visible
    // For each table that was asked about, a digest of all that can change its rows, or hide them, outside the stream.
    std::vector<uint64> shapes;
};

struct Column {
    std::string name;
    Oid type;       // on the hub, without domains
    bool is_needed; // its values must be in the stream
};

struct Table {
    std::string schema;
    std::string name;
    std::vector<Column> columns;
};

// A table that holds rows of another: that one itself, or a partition or child of it.
struct Part {
    uint32 id; // in the stream
    std::string name;
    std::string channel; // what must be subscribed to for its changes
};

struct Description {
    std::vector<Part> parts;
    std::vector<std::string> key; // unique throughout the table, and in every old row; or empty
    bool has_whole_old_rows;
};

// One follower's connections to a source. They are opened when they are first needed.
class Source {
public:
    virtual ~Source() = default;

    // The errors of these two say what would allow it. The second needs a hub transaction.
    virtual void require_stream() = 0;
    virtual Description describe(const Table& table) = 0;

    virtual Moment look(const std::vector<Table>& tables) = 0;

    // Has the source send the changes of just these parts. True if that changed anything.
    virtual bool publish(const std::vector<Part>& parts) = 0;

    // The open transactions that have written to the parts. One that began before `publish` is not wholly in the
    // stream.
    virtual std::set<std::string> writers_of(const std::vector<Part>& parts) = 0;
    // To be called once those have ended.
    virtual void settle_publication() = 0;

    // Continues from `stored` if the source still has all that followed it, and else from now. Returns where it starts.
    // `meanwhile` is called now and then if that takes long.
    virtual Position subscribe(const std::set<std::string>& channels, std::optional<Position> stored,
                               const std::function<void()>& meanwhile) = 0;

    // Null if nothing has arrived. The message lasts until the next call.
    virtual const Message* receive() = 0;
    // Until something arrives or the latch is set.
    virtual void await_stream(remote::Clock::duration at_most) = 0;
    // Lets the source discard its log up to there. Without a call now and then, it gives the stream up.
    virtual void confirm(Position position) = 0;
    // The stream has only what the source has written to disk, so this makes it write that far.
    virtual void hasten(Position position) = 0;

    // To be called often. Stops publishing what would make the source's writes fail, and throws if the source has to
    // keep too much of its log.
    virtual void protect() = 0;

    // Removes all that was made at the source.
    virtual void leave() = 0;
    virtual void disconnect() = 0;
};

// `follower` is a plain identifier, which names what is made at the source.
struct Protocol {
    // Needs a hub transaction, which the result does not.
    std::unique_ptr<Source> (*open)(const remote::Login& login, Oid user, const std::string& follower);

    // Source::look, for any connection: a query that yields one text, and what that text says.
    std::string (*question)(const std::string& follower, const std::vector<Table>& tables);
    std::string (*brief_question)(); // without the shapes, which stay the same while the commits do
    Moment (*read_answer)(std::string_view answer);

    // What an administrator can run there in place of Source::leave.
    std::string (*removal)(const std::string& follower);
};

} // namespace braid::changes
