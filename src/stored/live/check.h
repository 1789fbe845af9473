// Confirms, when a statement starts, that the live results which it reads are as current as they promise.
//
// Each source is asked one question, all at once: how far its log has come, and what shape the tables have. A feed
// that has reached that position, under that shape, has every commit that was made before the statement began. A near
// source that seems idle is asked for the shapes only if it turns out to have had a commit.
#pragma once

#include "sources/changes.h"
#include "stored/live/status.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace braid::stored::live {

bool is_live(const StoredUse& use);

// Runs `body` while no plan may use these results.
template <typename Body> void while_refusing(Vec<StoredRefusal> refusals, Body body) {
    const Vec<StoredRefusal>* const outer = refused;
    if (outer != nullptr)
        refusals.append(*outer);
    refused = &refusals;
    PG_TRY();
    { body(); }
    PG_FINALLY();
    { refused = outer; }
    PG_END_TRY();
}

class Check {
public:
    // Sends the questions. `fragment_tables` are the foreign tables that the plan's fragments read.
    Check(const Vec<StoredUse>& uses, const Vec<Oid>& fragment_tables, Query* statement, const PlannedStmt* plan);

    // If the engine may start on the statement now, as that will most likely not be in vain, prepares for it.
    bool try_to_go_ahead();
    // Whether it was then left to the statement to take the engine's snapshot, which it must do before this finishes.
    bool relies_on_first_answer() const { return reads_only_engine_ && needs_engine_snapshot(); }

    // False if some feed is still behind at the deadline.
    bool try_to_finish_by(TimestampTz deadline);

    // By when a feed that is only a moment behind has caught up.
    TimestampTz end_of_grace() const;

    // After finishing: whether what the engine began ahead may lack a change.
    bool has_gone_ahead_in_vain() const;
    // Once that work has been ended.
    void step_back();

    // Just before the statement runs, or once it has gone ahead with success. Empty if all may be read.
    Vec<StoredRefusal> conclude();

private:
    struct Need {
        Oid result;
        FeedName name;
        TimestampTz unchanged_since; // DT_NOEND if the feed may have changed at any time
        int question = -1;           // -1 if it is known to be young enough
        int first_table = 0;
        int table_count = 0;
        uint64 shape = 0;
        uint64 idle_commits = 0;
        Text refusal = nullptr;

        FeedSlot feed() const { return feed_of(name.cache->relid, name.source); }
    };

    struct Question {
        Endpoint source;
        Vec<Oid> tables;
        bool shares_snapshot = false; // with other reads of the source, which the feeds must then agree with
        bool is_brief = false;
        remote::Stream* stream = nullptr;
        Position position = 0;
        uint64 first_open = 0;
        TimestampTz snapshot_at = 0;
    };

    void add_needs(const Entry& result, const StoredUse& use);
    void add_to_question(Need& need);
    void send(Question& question, const Vec<Oid>& direct_tables, bool calls_stable_function);
    bool expects_idle_source(int index) const;
    void ask(Question& question, const Vec<Oid>& tables_to_read);
    void read_answer(int index);
    bool try_to_take_answer(int index, const changes::Moment& moment);
    bool is_behind(Need& need) const;
    void refuse_all(Text reason, int question = -1);
    bool needs_engine_snapshot() const;
    void take_engine_snapshot();
    Text why_not_one_moment(const Need& need) const;

    Vec<Need> needs_;
    Vec<Question> questions_;
    Vec<Oid> engine_results_;
    Endpoint engine_{};
    TimestampTz engine_snapshot_at_ = DT_NOEND; // one that the statement may have to share
    TimestampTz went_ahead_at_ = 0;
    bool reads_only_engine_ = false;
};

} // namespace braid::stored::live
