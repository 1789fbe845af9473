#include "stored/live/check.h"

#include "pg/walk.h"
#include "remote/questions.h"
#include "remote/rows/stream.h"
#include "remote/transactions/snapshot_age.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/question.h"

extern "C" {
#include <access/transam.h>
#include <access/xact.h>
#include <catalog/pg_proc_d.h>
#include <utils/timestamp.h>
}

namespace braid::stored::live {
namespace {

// A feed that has had no change for so long will hardly have one in the next moment.
constexpr int64 quiet_time = USECS_PER_SEC;
constexpr int64 least_grace = 3000;
// Asking twice costs about what the shapes do.
constexpr double near_round_trip_ms = 1;

// Under one role, it shares the transaction in which the statement reads the source.
Endpoint as_reader(Endpoint source) {
    return has_same_login(source.server, GetUserId(), source.user) ? Endpoint{source.server, GetUserId()} : source;
}

void ask_follower_for(Endpoint source, Position position) {
    Latch* latch = nullptr;
    change_follower(source, [&](FollowerSlot& slot) {
        slot.wanted = Max(slot.wanted, position);
        latch = slot.latch;
    });
    if (latch != nullptr)
        SetLatch(latch);
}

// Such a function's queries share the statement's snapshot, and may read any table.
bool has_stable_function(Node* node, void* /*unused*/) {
    const auto is_stable = [](Oid function, void*) {
        return function >= FirstNormalObjectId && func_volatile(function) == PROVOLATILE_STABLE;
    };
    if (Query* query = AS(Query, node))
        return pg::walk_query(query, has_stable_function, nullptr);
    if (node == nullptr || IsA(node, RangeTblEntry))
        return false;
    return check_functions_in_node(node, is_stable, nullptr) || pg::walk_children(node, has_stable_function, nullptr);
}

// A statement that writes or locks also has plain scans.
Vec<Oid> tables_of_plain_scans(const PlannedStmt* plan, const Vec<StoredUse>& uses) {
    if (plan->commandType == CMD_SELECT && !plan->hasModifyingCTE && plan->rowMarks == NIL)
        return {};
    const Vec<Oid> named =
        vec_of<RangeTblEntry>(plan->rtable).map([](const RangeTblEntry* entry) { return entry->relid; });
    return named.where([&](Oid relid) {
        const auto stands_for_it = [&](const StoredUse& use) {
            return is_live(use) && current_meaning(*entry_for(use.relid)).relations.contains(relid);
        };
        return OidIsValid(relid) && catalog::is_braid_table(relid) &&
               (plan->rowMarks != NIL || !uses.any(stands_for_it));
    });
}

} // namespace

bool is_live(const StoredUse& use) {
    const Entry* result = entry_for(use.relid);
    return result != nullptr && result->is_live;
}

Check::Check(const Vec<StoredUse>& uses, const Vec<Oid>& fragment_tables, Query* statement, const PlannedStmt* plan) {
    Vec<Oid> seen;
    for (const StoredUse& use : uses.where(is_live)) {
        if (!seen.contains(use.relid))
            add_needs(*entry_for(use.relid), use);
        seen.push(use.relid);
    }
    if (needs_.empty())
        return;
    remote::end_served_transactions();
    engine_ = {catalog::server_of(needs_[0].name.cache->relid), GetUserId()};
    engine_snapshot_at_ = remote::oldest_snapshot_at(engine_.server);
    const Vec<Oid> direct_tables = fragment_tables + tables_of_plain_scans(plan, uses);
    reads_only_engine_ = direct_tables.all([&](Oid relid) { return catalog::server_of(relid) == engine_.server; });
    const bool calls_stable_function = plan->invalItems != NIL && has_stable_function(node_of(statement), nullptr);
    for (Question& question : questions_)
        send(question, direct_tables, calls_stable_function);
}

void Check::add_needs(const Entry& result, const StoredUse& use) {
    const int64 max_staleness = is_loading ? 0 : result.max_staleness; // a summary would inherit the age
    if (!result.is_cache() && is_young(result, use.loaded_at))
        return;
    if (result.is_cache())
        engine_results_.push(result.relid);
    for (const FeedName& name : feeds_behind(result)) {
        Need need{result.relid, name, result.is_cache() ? DT_NOEND : use.loaded_at};
        const FeedSlot feed = need.feed();
        need.shape = feed.shape;
        need.idle_commits = feed.idle_commits;
        if (max_staleness == 0 || GetCurrentTimestamp() - feed.current_as_of > max_staleness)
            add_to_question(need);
        needs_.push(need);
    }
}

void Check::add_to_question(Need& need) {
    need.question = questions_.map([](const Question& question) { return question.source; }).index_of(need.name.source);
    if (need.question < 0) {
        need.question = questions_.size();
        questions_.push({need.name.source});
    }
    const Vec<Oid> tables = foreign_tables_at(current_meaning(*need.name.cache), need.name.source.server);
    need.first_table = questions_[need.question].tables.size();
    need.table_count = tables.size();
    questions_[need.question].tables.append(tables);
}

void Check::send(Question& question, const Vec<Oid>& direct_tables, bool calls_stable_function) {
    const Oid server = question.source.server;
    const int index = static_cast<int>(&question - questions_.begin());
    const Vec<Oid> also_read = direct_tables.where([&](Oid relid) {
        return catalog::server_of(relid) == server && catalog::remote_table(relid)->query == nullptr;
    });
    question.shares_snapshot = IsolationUsesXactSnapshot() || calls_stable_function ||
                               remote::oldest_snapshot_at(server) != DT_NOEND ||
                               direct_tables.any([&](Oid relid) { return catalog::server_of(relid) == server; });
    if (IsolationIsSerializable())
        return refuse_all("a serializable transaction must let the source see what it reads", index);
    if (question.shares_snapshot && !IsolationUsesXactSnapshot() && remote::has_written(server))
        return refuse_all("the statement also reads its source, to which this transaction has written", index);
    const Vec<Oid> to_read = question.shares_snapshot ? question.tables + also_read : Vec<Oid>();
    question.snapshot_at = Min(GetCurrentTimestamp(), remote::oldest_snapshot_at(server));
    question.is_brief = !question.shares_snapshot && expects_idle_source(index);
    ask(question, to_read);
}

bool Check::expects_idle_source(int index) const {
    return remote::link_to(questions_[index].source.server).round_trip_ms <= near_round_trip_ms &&
           needs_.all([&](const Need& need) { return need.question != index || need.idle_commits != 0; });
}

void Check::ask(Question& question, const Vec<Oid>& tables_to_read) {
    const remote::Statement statement = question.is_brief
                                            ? brief_question_to(question.source)
                                            : question_about(question.source, question.tables, tables_to_read);
    question.stream = remote::open(as_reader(question.source), *make<remote::Statement>(statement));
}

void Check::refuse_all(Text reason, int question) {
    for (Need& need : needs_)
        if (need.refusal == nullptr && (question < 0 || need.question == question))
            need.refusal = reason;
}

bool Check::try_to_go_ahead() {
    const TimestampTz now = GetCurrentTimestamp();
    const bool is_quiet = needs_.all([&](const Need& need) { return need.feed().changed_at < now - quiet_time; });
    // A snapshot that is shared cannot be given up for a later one.
    if (!is_quiet || IsolationUsesXactSnapshot() || engine_snapshot_at_ != DT_NOEND ||
        questions_.any([](const Question& question) { return question.shares_snapshot; }))
        return false;
    went_ahead_at_ = now;
    if (!relies_on_first_answer())
        take_engine_snapshot();
    return true;
}

// Should one cache stop while another goes on, a snapshot that is taken later would show two moments of their source.
bool Check::needs_engine_snapshot() const {
    const bool must_agree = needs_.any([&](const Need& need) {
        return (need.question >= 0 && questions_[need.question].shares_snapshot) || needs_.any([&](const Need& other) {
            return other.result != need.result && other.name.source.server == need.name.source.server;
        });
    });
    return must_agree && !engine_results_.empty();
}

void Check::take_engine_snapshot() {
    if (!needs_engine_snapshot())
        return;
    const Text table = catalog::remote_table(engine_results_[0])->table_name;
    Vec<remote::Row> none;
    if (!remote::try_fetch_all(engine_, {.sql = concat("SELECT 1 FROM ", table, " LIMIT 0")}, none))
        refuse_all("the engine did not answer");
}

void Check::read_answer(int index) {
    Question& question = questions_[index];
    remote::Stream* stream = std::exchange(question.stream, nullptr);
    const Text answer = remote::has_failed(stream) ? nullptr : remote::next_texts(stream, 1)[0];
    if (answer != nullptr)
        remote::next_texts(stream, 1); // to its end, or closing it would cancel it
    remote::close(stream);
    if (answer == nullptr)
        return refuse_all("its source did not say whether it is current", index);
    if (pg::entry([&] { return try_to_take_answer(index, protocol_of(question.source.server).read_answer(answer)); }))
        return;
    question.is_brief = false;
    ask(question, {});
}

// False if the shapes must be asked for after all.
bool Check::try_to_take_answer(int index, const changes::Moment& moment) {
    Question& question = questions_[index];
    question.first_open = moment.visibility.first_open;
    bool is_known_source = false;
    for (Need& need : needs_) {
        if (need.question != index)
            continue;
        if (question.is_brief && need.idle_commits != moment.commits)
            return false;
        if (question.is_brief || joint_shape(moment, need.first_table, need.table_count) == need.shape)
            is_known_source = true;
        else
            need.refusal = "one of its tables has changed at the source in a way that its log does not show";
    }
    if (is_known_source)
        question.position = earliest_position(question.source, moment.commits, moment.position);
    return true;
}

// Refuses it if waiting would be of no use.
bool Check::is_behind(Need& need) const {
    if (need.refusal != nullptr || need.question < 0)
        return false;
    const FeedSlot feed = need.feed();
    const Position position = questions_[need.question].position;
    if (!is_following(feed, *need.name.cache) || feed.position >= position)
        return false;
    if (follower_of(need.name.source).is_busy) {
        need.refusal = "it is catching up with many changes";
        return false;
    }
    ask_follower_for(need.name.source, position);
    return true;
}

TimestampTz Check::end_of_grace() const {
    double round_trip_ms = 0;
    for (const Question& question : questions_)
        round_trip_ms = Max(round_trip_ms, remote::link_to(question.source.server).round_trip_ms);
    return GetCurrentTimestamp() + least_grace + static_cast<int64>(2000 * round_trip_ms);
}

bool Check::try_to_finish_by(TimestampTz deadline) {
    for (int index = 0; index < questions_.size(); ++index)
        while (questions_[index].stream != nullptr)
            read_answer(index);
    for (;;) {
        bool is_any_behind = false;
        for (Need& need : needs_)
            is_any_behind |= is_behind(need);
        if (!is_any_behind || GetCurrentTimestamp() >= deadline) {
            stop_sleeping();
            return !is_any_behind;
        }
        sleep_until_progress(deadline);
    }
}

bool Check::has_gone_ahead_in_vain() const {
    return needs_.any([&](const Need& need) {
        const FeedSlot feed = need.feed();
        const bool has_arrived = need.question < 0 || feed.position >= questions_[need.question].position;
        return need.refusal != nullptr || !has_arrived || feed.changed_at >= went_ahead_at_;
    });
}

void Check::step_back() {
    went_ahead_at_ = 0;
    remote::give_up_snapshots_at(engine_.server);
}

Text Check::why_not_one_moment(const Need& need) const {
    const FeedSlot feed = need.feed();
    if (!is_following(feed, *need.name.cache) || feed.shape != need.shape)
        return "it has stopped following its source";
    if (feed.changed_at >= need.unchanged_since && need.unchanged_since != DT_NOEND)
        return "its tables have changed since it was computed";
    if (feed.changed_at >= engine_snapshot_at_ && engine_snapshot_at_ != DT_NOEND)
        return "it has changed since this transaction took a snapshot of the engine";
    if (need.question < 0)
        return nullptr;
    const Question& question = questions_[need.question];
    const bool is_all_visible = feed.changed_at < question.snapshot_at ||
                                (feed.changed_at != DT_NOEND && feed.newest_transaction < question.first_open);
    if (question.shares_snapshot && !is_all_visible)
        return "it has changed since this transaction took a snapshot of its source";
    return nullptr;
}

Vec<StoredRefusal> Check::conclude() {
    // This comes before the engine's snapshot, so that the snapshot has what the feed then had.
    for (Need& need : needs_)
        if (need.refusal == nullptr && need.question >= 0 && need.feed().position < questions_[need.question].position)
            need.refusal = "it is behind its source, which is estimated to answer sooner";
    if (went_ahead_at_ == 0 && !needs_.any([](const Need& need) { return need.refusal != nullptr; }))
        take_engine_snapshot();
    Vec<StoredRefusal> refusals;
    for (const Need& need : needs_)
        if (const Text reason = need.refusal != nullptr ? need.refusal : why_not_one_moment(need))
            refusals.push({need.result, reason});
    return refusals;
}

} // namespace braid::stored::live
