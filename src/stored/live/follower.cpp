// The background worker of one source. It stays for as long as a live cache needs it, whatever goes wrong, and then
// removes what it has made there.

#include <array>

#include "remote/connections/login.h"
#include "remote/connections/workers.h"
#include "stored/live/hub_transaction.h"
#include "stored/live/relay.h"

extern "C" {
#include <pgstat.h>
#include <storage/ipc.h>
#include <storage/proc.h>
#include <utils/guc.h>
}

namespace braid::stored::live {
namespace {

using namespace std::chrono_literals;
using remote::Clock;

// How often the source and the hub's catalogs are looked at while no query asks.
constexpr Clock::duration round_interval = 250ms;
constexpr long shortest_pause_ms = 100, longest_pause_ms = 2000;
constexpr Clock::duration patience_with_removal = 10min;

// Thrown when the stream must be opened anew, through no fault.
struct Restart {};

// Another user could neither change nor drop the publication.
bool is_same_account(const remote::Login& left, const remote::Login& right) {
    return std::ranges::all_of(std::array{"host", "hostaddr", "port", "dbname", "service", "user"},
                               [&](Text name) { return same_text(left.option(name), right.option(name)); });
}

class Follower {
public:
    Follower(Endpoint endpoint, MemoryContext round_memory)
        : endpoint_(endpoint), roster_(endpoint), round_memory_(round_memory) {}

    void run() {
        for (long pause_ms = shortest_pause_ms;; pause_ms = std::min(2 * pause_ms, longest_pause_ms)) {
            const auto started = Clock::now();
            try {
                if (!serve() && try_to_retire())
                    return;
            } catch (const Restart&) {
                start_over("its stream is being opened again");
                continue;
            } catch (...) {
                report(pg::current_error());
                if (roster_.feeds.empty() && Clock::now() > needed_at_ + patience_with_removal && give_up())
                    return;
            }
            if (Clock::now() - started > std::chrono::milliseconds(longest_pause_ms))
                pause_ms = shortest_pause_ms;
            pg::call([&] { remote::pause_for(pause_ms); });
        }
    }

private:
    // False if it is not needed.
    bool is_needed() {
        MemoryContextReset(round_memory_);
        MemoryContextSwitchTo(round_memory_);
        const FollowerSlot own = follower_of(endpoint_);
        summons_ = own.summons;
        if (own.must_leave)
            roster_.feeds.clear();
        else if (roster_.read_catalogs() && is_streaming_ && remote::is_outdated(*login_))
            throw Restart();
        if (!roster_.feeds.empty())
            needed_at_ = Clock::now();
        return !roster_.feeds.empty();
    }

    // Returns once it is not needed, or true if no table can be followed for now.
    bool serve() {
        if (!is_needed())
            return false;
        take_current_login();
        require_stream();
        set_connected(true);
        source_->protect();
        roster_.look(*source_);
        roster_.describe(*source_);
        const std::set<std::string> channels = roster_.channels();
        if (channels.empty()) {
            source_->leave();
            for (Feed& feed : roster_.feeds)
                feed.is_described = false;
            return true;
        }
        const Position start = subscribe(channels);
        roster_.resume(start, roster_.look(*source_));
        Relay relay(endpoint_, *source_, roster_, start);
        while (is_needed()) {
            source_->protect();
            relay.catch_up();
            roster_.describe(*source_);
            const std::set<std::string> needed = roster_.channels();
            if (needed.empty() || !std::ranges::includes(channels, needed))
                throw Restart();
            roster_.advance_stages(*source_);
            roster_.pack();
            last_problem_.clear();
            relay.run_until(Clock::now() + round_interval);
            pg::call([] { remote::pause_for(0); }); // reads the configuration, if that is asked for
        }
        return false;
    }

    // The publication outlasts the stream, and can still make the source's writes fail.
    void require_stream() {
        try {
            source_->require_stream();
        } catch (const pg::Error&) {
            source_->protect();
            throw;
        }
    }

    Position subscribe(const std::set<std::string>& channels) {
        const Position start = source_->subscribe(channels, roster_.stored_position(), [&] {
            source_->protect();
            for (Feed& feed : roster_.feeds)
                if (feed.is_described)
                    feed.explain("its replication slot waits for the open transactions at the source");
            if (!is_needed())
                throw Restart();
        });
        is_streaming_ = true;
        return start;
    }

    void take_current_login() {
        std::shared_ptr<const remote::Login> login;
        std::unique_ptr<changes::Source> source;
        in_hub_transaction([&] {
            login = remote::login_for(endpoint_);
            const Text name = pg::call([&] { return follower_name(endpoint_); });
            if (login != login_)
                source = protocol_of(endpoint_.server).open(*login, endpoint_.user, name);
        });
        if (source == nullptr)
            return;
        const std::unique_ptr<changes::Source> former = std::exchange(source_, std::move(source));
        const std::shared_ptr<const remote::Login> former_login = std::exchange(login_, login);
        if (former == nullptr || is_same_account(*former_login, *login))
            return;
        try {
            former->leave();
        } catch (const pg::Error& error) {
            warn_of_remains("It was reached under its earlier options, with this result: " + reason_from(error));
        }
    }

    void start_over(const std::string& reason) {
        if (source_ != nullptr)
            source_->disconnect();
        is_streaming_ = false;
        set_connected(false);
        roster_.stop_all(reason);
    }

    void report(const pg::Error& error) {
        const std::string problem = reason_from(error);
        change_follower(endpoint_, [](FollowerSlot& slot) { slot.is_cut_off = true; });
        start_over(problem);
        if (std::exchange(last_problem_, problem) != problem)
            pg::call([&] { ereport(LOG, errmsg("live caches have lost their source: %s", problem.c_str())); });
    }

    // Its positions and waits belong to one history of the source.
    void set_connected(bool is_connected) const {
        change_follower(endpoint_, [&](FollowerSlot& slot) {
            slot.has_connected |= is_connected;
            slot.is_cut_off &= !is_connected;
            slot.is_busy = false;
            slot.wanted = slot.commits = 0;
        });
    }

    // False if it has been summoned again meanwhile.
    bool try_to_retire() {
        if (source_ == nullptr)
            take_current_login();
        is_streaming_ = false;
        source_->leave();
        return give_up_slot();
    }

    void warn_of_remains(const std::string& detail) const {
        const FollowerSlot own = follower_of(endpoint_);
        pg::call([&] {
            ereport(WARNING,
                    errmsg("could not remove a replication slot and a publication from server \"%s\"", own.server_name),
                    errdetail("%s", detail.c_str()), errhint("Run there: %s", own.removal));
        });
    }

    bool give_up() {
        warn_of_remains("The last attempt had this result: " + last_problem_);
        return give_up_slot();
    }

    bool give_up_slot() const {
        in_hub_transaction([&] { pg::call([&] { drop_origins(endpoint_); }); });
        followers.erase([&](const FollowerSlot& slot) {
            return slot.pid == MyProcPid && (slot.summons == summons_ || slot.must_leave);
        });
        return follower_of(endpoint_).pid != MyProcPid;
    }

    Endpoint endpoint_;
    Roster roster_;
    MemoryContext round_memory_;
    std::shared_ptr<const remote::Login> login_;
    std::unique_ptr<changes::Source> source_; // outlives its server, so that it can clear up after that is dropped
    bool is_streaming_ = false;
    int64 summons_ = 0;
    Clock::time_point needed_at_ = Clock::now();
    std::string last_problem_;
};

void step_down(int, Datum) {
    LWLockReleaseAll();
    Endpoint source{};
    followers.each([&](const FollowerSlot& slot) {
        if (slot.pid == MyProcPid)
            source = slot.source;
    });
    feeds.erase([&](const FeedSlot& slot) { return slot.database == MyDatabaseId && slot.source == source; });
    change_follower(source, [](FollowerSlot& slot) {
        slot.pid = 0;
        slot.latch = nullptr;
        slot.is_cut_off = true;
    });
    announce_progress();
}

// False if another worker has the place, or nobody is wanted there.
bool try_to_take_place(Endpoint source) {
    before_shmem_exit(step_down, 0);
    change_follower(source, [](FollowerSlot& slot) {
        if (slot.pid != 0)
            return;
        slot.pid = MyProcPid;
        slot.latch = &MyProc->procLatch;
    });
    return follower_of(source).pid == MyProcPid;
}

} // namespace

#pragma GCC visibility push(default)

extern "C" void braid_follower_main(Datum database) {
    Endpoint source{};
    memcpy(&source, MyBgworkerEntry->bgw_extra, sizeof source);
    remote::become_worker(DatumGetObjectId(database));
    if (!try_to_take_place(source))
        return;
    SetConfigOption("default_transaction_isolation", "read committed", PGC_SUSET, PGC_S_OVERRIDE);
    pgstat_report_activity(STATE_RUNNING, psprintf("following server \"%s\"", follower_of(source).server_name));
    MemoryContext memory = AllocSetContextCreate(TopMemoryContext, "Braid follower", ALLOCSET_DEFAULT_SIZES);
    pg::entry([&] { Follower(source, memory).run(); });
}

#pragma GCC visibility pop

} // namespace braid::stored::live
