#include "stored/loading/refresh.h"

#include "catalog/tables.h"
#include "facts/confirm.h"
#include "pg/fixed_settings.h"
#include "pg/subtransaction.h"
#include "planner/relying.h"
#include "query/lift.h"
#include "query/settings.h"
#include "remote/transactions/snapshot_age.h"
#include "remote/writes.h"
#include "rules/normalize/normalize.h"
#include "stored/catalog/activity.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/branches.h"
#include "stored/loading/conditions.h"
#include "stored/loading/increment.h"
#include "stored/loading/indexes.h"
#include "stored/loading/source_types.h"
#include "stored/loading/storage.h"
#include "stored/loading/summary_query.h"
#include "stored/loading/sweep.h"
#include "stored/matching/at_source.h"
#include "stored/matching/coverage.h"
#include "stored/matching/repeatable_reads.h"
#include "stored/matching/row_key.h"
#include "stored/matching/view_order.h"
#include "stored/rules/rules.h"

extern "C" {
#include <access/xact.h>
#include <catalog/pg_class_d.h>
#include <mb/pg_wchar.h>
#include <parser/parsetree.h>
#include <utils/inval.h>
#include <utils/snapmgr.h>
#include <utils/timestamp.h>
}

namespace braid::stored {
namespace {

// Each costs every query on the result a proof. Forgetting the oldest only sends some queries to the sources.
constexpr int most_pieces = 200;

Expr* simplified(Expr* condition) {
    return expr_of(eval_const_expressions(nullptr, node_of(condition)));
}

Expr* both(Expr* left, Expr* right) {
    return simplified(all_of({left, right}));
}

void add_piece(Vec<Piece>& pieces, const Piece& piece) {
    if (is_never_true(piece.condition))
        return;
    pieces = pieces.where([&](const Piece& older) {
        return !predicate_implied_by(make_ands_implicit(piece.condition), list_of(older.condition), false);
    });
    pieces.push(piece);
    if (pieces.size() > most_pieces)
        pieces.erase(0);
}

bool has_columns(Oid relid, const Vec<catalog::Column>& wanted) {
    const Vec<catalog::Column> present = catalog::columns_of(relid);
    return present.size() == wanted.size() && wanted.all([&](const catalog::Column& column) {
        const catalog::Column& own = present[column.number - 1];
        return own.number == column.number && same_text(own.name, column.name) && own.type == column.type &&
               own.typmod == column.typmod && own.collation == column.collation;
    }) && get_attname(relid, static_cast<AttrNumber>(wanted.size() + 1), true) == nullptr;
}

// The latest state. Under an older snapshot this transaction would not see all the rows that it must replace.
State* state_to_change(const Definition& definition) {
    State* latest = read_state(definition.relid);
    const State* visible =
        IsolationUsesXactSnapshot() ? read_state(definition.relid, GetTransactionSnapshot()) : latest;
    if (latest != nullptr && (visible == nullptr || visible->version != latest->version))
        ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
                errmsg("could not serialize access due to a concurrent change of %s \"%s\"", definition.noun(),
                       definition.name));
    forget_reads_of(definition.relid);
    return latest;
}

// `read` gets the definition as operators, unless they cannot express it.
template <typename Read> void with_operators(const Meaning& meaning, Read read) {
    with_workspace(new_workspace(nullptr), [&] {
        begin_choice({});
        const Lifted definition = lift(meaning.query);
        if (definition.refusal == nullptr)
            read(definition);
    });
}

Oid relation_of(const Definition& cache) {
    return pg::with_fixed_settings([&] { return cached_relation(parse_select(cache.query)); });
}

// 0 if there is none, or it has been dropped.
AttrNumber incremental_column(const Definition& definition) {
    return definition.incremental_key != nullptr ? get_attnum(definition.relid, definition.incremental_key) : 0;
}

Vec<AttrNumber> key_of(const Definition& cache, const Meaning& meaning) {
    const Oid relation = relation_of(cache);
    Vec<AttrNumber> key = declared_row_key(relation);
    if (key.empty())
        with_operators(meaning, [&](const Subquery& definition) {
            key = row_key(relation, definition, incremental_column(cache));
        });
    return key;
}

// Rows that now share such a key must not replace each other.
bool has_lost_imported_key(const Meaning& meaning) {
    return meaning.logins.any([&](const MappedRole& login) {
        Vec<const catalog::Fact*> keys;
        for (const Oid relid : meaning.relations.where(catalog::is_braid_table)) {
            if (catalog::remote_table(relid)->server != login.server)
                continue;
            for (const catalog::Fact& fact : catalog::imported_facts(relid)->facts)
                if (fact.kind == catalog::FactKind::unique && planner::can_confirm(login.role, fact))
                    keys.push(&fact);
        }
        return !keys.empty() && !schema::unconfirmed_now(keys, login.role).empty();
    });
}

class Refresh {
public:
    Refresh(Definition& definition, Oid owner) : definition_(definition), meaning_(meaning_of(definition, owner)) {}

    void run(Selection matching, bool is_atomic) {
        started_at_ = time_of_sources();
        is_atomic_ = is_atomic;
        follow_columns();
        read_old_state();
        if (definition_.is_cache())
            key_ = key_of(definition_, meaning_);
        if (!key_.empty() && has_lost_imported_key(meaning_))
            key_ = {};
        if (Expr* chosen = chosen_rows(matching))
            load_some(chosen);
        else if (can_load_increment())
            load_increment();
        else
            load_all();
        write_new_state();
    }

private:
    // The transaction may have taken a source's snapshot before now.
    TimestampTz time_of_sources() const {
        if (IsolationUsesXactSnapshot())
            return GetCurrentTransactionStartTimestamp();
        TimestampTz time = GetCurrentTimestamp();
        for (const Oid server : meaning_.servers)
            time = std::min(time, remote::oldest_snapshot_at(server));
        return time;
    }

    // Null: all rows.
    Expr* chosen_rows(Selection matching) const {
        if (definition_.is_live)
            return nullptr;
        if (matching.sql == nullptr)
            return is_continued_ ? matching.condition : nullptr;
        Expr* chosen = pinned(read_condition(definition_.relid, matching.sql));
        return is_continued_ || definition_.kind == Kind::partial_cache ? chosen : nullptr;
    }

    void load_some(Expr* chosen) {
        Expr* frozen = frozen_rows();
        replace(is_continued_ ? chosen : boolean(true), chosen);
        note_loaded({chosen}, frozen);
    }

    void load_all() {
        const Vec<Expr*> parts = all_parts();
        Expr* frozen = frozen_rows();
        replace(boolean(true), any_of(parts));
        pieces_ = {};
        if (is_incremental()) {
            pieces_.settled = settled_rows(definition_);
            pieces_.watched = rows_to_watch(definition_, pieces_.settled);
        }
        state_.refreshed_at = started_at_;
        note_loaded(parts, frozen);
    }

    bool is_incremental() const { return incremental_column(definition_) > 0 && !key_.empty(); }

    // An increment misses some changes, so it makes no row younger. All rows are read again before they grow too old.
    bool can_load_increment() const {
        const auto is_aging = [&](const Piece& piece) {
            return !TIMESTAMP_NOT_FINITE(piece.loaded_at) &&
                   started_at_ - piece.loaded_at > definition_.max_staleness / 2;
        };
        const auto is_wholly_invalid = [](const Piece& piece) {
            return piece.loaded_at == invalidated && is_always_true(piece.condition);
        };
        if (!is_incremental() || pieces_.settled == nullptr || pieces_.watched == nullptr)
            return false;
        return !pieces_.list.any(is_aging) && !pieces_.list.any(is_wholly_invalid);
    }

    void load_increment() {
        const Vec<Expr*> invalid = conditions_of([](const Piece& piece) { return piece.loaded_at == invalidated; });
        Expr* frozen = frozen_rows();
        Expr* confirmed = confirmed_rows(definition_, key_, pieces_.settled, both(pieces_.watched, unfrozen_rows()));
        Expr* rows = any_of(Vec<Expr*>{complement(confirmed)} + invalid);
        replace(rows, rows);
        pieces_.settled = settled_rows(definition_);
        state_.refreshed_at = started_at_;
        note_loaded(invalid, frozen);
    }

    void replace(Expr* old_rows, Expr* new_rows) {
        Expr* unfrozen = unfrozen_rows();
        const Replacement replacement{.old_rows = both(old_rows, unfrozen),
                                      .new_rows = both(new_rows, unfrozen),
                                      .key = key_,
                                      .is_atomic = is_atomic_,
                                      .is_first = state_.version == 0,
                                      .reads_own_writes = has_changed_rows(meaning_) ||
                                                          meaning_.servers.any(remote::has_written_user_data)};
        replace_rows(definition_, replacement, state_);
    }

    void note_loaded(const Vec<Expr*>& parts, Expr* frozen) {
        for (Expr* part : parts)
            add_piece(pieces_.list, {part, started_at_});
        for (Expr* part : parts)
            add_piece(pieces_.list, {both(part, frozen), never_ages});
    }

    Expr* pinned(Expr* condition) const { return pinned_condition(definition_, meaning_.query, condition); }

    // After DDL on what it reads, the result may need other columns.
    void follow_columns() {
        const Place place = place_of(definition_.relid);
        const Vec<catalog::Column> columns =
            live::with_own_columns(definition_, columns_for(meaning_.query, place.server));
        if (has_columns(definition_.relid, columns))
            return;
        drop_storage(definition_.relid);
        create_storage(definition_, columns, place);
        meaning_ = meaning_of(definition_, meaning_.owner);
    }

    void read_old_state() {
        const State* old = state_to_change(definition_);
        state_ = old != nullptr ? *old : State{.relid = definition_.relid, .location = "", .replaced = ""};
        context_ = context_of(meaning_);
        is_continued_ =
            same_text(state_.fingerprint, meaning_.fingerprint) && is_same_context(meaning_, state_.context, context_);
        is_continued_ = is_continued_ && !may_be_newer_than_snapshot(state_) && is_readable(state_);
        if (is_continued_)
            pieces_ = unpack_pieces(state_.pieces);
    }

    // A partial cache reads again what it was asked to hold.
    Vec<Expr*> all_parts() const {
        if (definition_.kind != Kind::partial_cache)
            return {boolean(true)};
        return conditions_of([](const Piece& piece) { return piece.loaded_at != invalidated; });
    }

    template <typename Test> Vec<Expr*> conditions_of(Test test) const {
        return pieces_.list.where(test).map([](const Piece& piece) { return piece.condition; });
    }

    Expr* unfrozen_rows() const {
        return complement(rows_where(pieces_.list, [](const Piece& piece) { return piece.loaded_at == never_ages; }));
    }

    Expr* frozen_rows() const {
        if (definition_.frozen == nullptr)
            return boolean(false);
        return pinned(pg::with_fixed_settings([&] { return read_condition(definition_.relid, definition_.frozen); }));
    }

    void write_new_state() {
        // A boundary may have moved during the load.
        state_.context = same_text(context_, context_of(meaning_)) ? context_ : "changed";
        if (may_follow_settings_at_source(meaning_))
            state_.context = with_settings_of_sources(state_.context);
        state_.fingerprint = meaning_.fingerprint;
        state_.pieces = pack_pieces(pieces_);
        if (state_.refreshed_at == 0)
            state_.refreshed_at = GetCurrentTimestamp();
        if (definition_.is_cache())
            state_.outline = {
                .anchor = relation_of(definition_),
                .indexed = is_in_engine(definition_.relid) ? indexed_columns(definition_, meaning_.relations) : 0};
        else
            with_workspace(new_workspace(nullptr), [&] { outline_summary(lift(meaning_.query), state_); });
        if (state_.version == 0) // a restored result's schedule begins here
            wake_scheduler_for(definition_);
        write_state(state_);
        // Plans that were made without it are to be made again.
        for (const Oid relid : meaning_.relations)
            CacheInvalidateRelcacheByRelid(relid);
    }

    Definition& definition_;
    Meaning meaning_;
    State state_{};
    Pieces pieces_{};
    Vec<AttrNumber> key_;
    Text context_ = nullptr;
    TimestampTz started_at_ = 0;
    bool is_atomic_ = true;
    bool is_continued_ = false; // the old rows are there, and mean what they meant
};

} // namespace

void check_cache(const Definition& cache, const Meaning& meaning) {
    const Text relation = get_rel_name(relation_of(cache));
    if (cache.incremental_key != nullptr && key_of(cache, meaning).empty())
        ereport(
            ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("cannot refresh cache \"%s\" incrementally", cache.name),
            errdetail("No key of \"%s\" is known, so an updated row could not replace its cached version.", relation),
            errhint("Declare its primary_key with braid.declare, or leave out incremental_key."));
    with_operators(meaning, [&](const Subquery& definition) {
        if (!can_restore_order(definition.rel, definition.columns))
            ereport(WARNING, errmsg("cache \"%s\" will not be used", cache.name),
                    errdetail("View \"%s\" is ordered by something that is not among its columns.", relation),
                    errhint("Add that to the view's columns, or move ORDER BY to the queries."));
    });
}

void record_failure(Oid relid, Text message) {
    const int length = pg_mbcliplen(message, static_cast<int>(strlen(message)), sizeof(Activity::last_error) - 1);
    const TimestampTz now = GetCurrentTimestamp();
    change_activity(relid, [&](Activity& activity) {
        strlcpy(activity.last_error, message, length + 1);
        activity.failed_at = now;
        ++activity.failures_in_a_row;
    });
}

void refresh(Definition definition, Selection matching, bool is_atomic) {
    const Oid relid = definition.relid;
    const Oid owner = catalog::owner_of(relid);
    const Text name = get_rel_name(relid);
    const TimestampTz now = GetCurrentTimestamp();
    change_activity(relid, [&](Activity& activity) {
        activity.loader_pid = MyProcPid;
        activity.owner = owner;
        strlcpy(activity.name, name, sizeof activity.name);
        activity.load_started_at = now;
        activity.rows_loaded = 0;
        strlcpy(activity.phase, "preparing", sizeof activity.phase);
    });
    if (is_in_engine(relid))
        pg::attempt(sweep_engine); // makes room. If the engine fails, the load says so
    const bool was_loading = std::exchange(is_loading, true);
    is_loading_live_summary = definition.is_live && !definition.is_cache();
    are_required_filters_waived = true;
    remote::reads_newest_own_tables = true;
    ErrorData* error = pg::attempt(
        [&] {
            as_role(owner, [&] {
                pg::set_locally("row_security", "off");
                pg::set_locally("braid.ignore_predicates", "off");
                if (is_in_engine(relid) && settings::rewrites_nothing()) // a plain scan could not read the old rows
                    pg::set_locally("braid.disabled_rules", "");
                if (is_loading_live_summary) // a replica may be behind the table that is followed
                    pg::set_locally("braid.disabled_rules", "choose_replicas");
                Refresh(definition, owner).run(matching, is_atomic);
            });
        },
        pg::OnSuccess::keep, pg::OnCancel::return_it);
    is_loading = was_loading;
    is_loading_live_summary = false;
    are_required_filters_waived = was_loading;
    remote::reads_newest_own_tables = was_loading;
    change_activity(relid, [](Activity& activity) { activity.loader_pid = 0; });
    if (error != nullptr) {
        record_failure(relid, error->message);
        ReThrowError(error);
    }
    change_activity(relid, [](Activity& activity) {
        activity.failures_in_a_row = 0;
        activity.last_error[0] = '\0';
    });
}

void invalidate(const Definition& definition, Text matching) {
    State* state = state_to_change(definition);
    if (state == nullptr)
        return;
    Pieces pieces{.list = {{boolean(true), invalidated}}};
    if (matching != nullptr) {
        const Meaning meaning = meaning_of(definition, catalog::owner_of(definition.relid));
        if (same_text(meaning.fingerprint, state->fingerprint)) {
            pieces = unpack_pieces(state->pieces);
            as_role(meaning.owner, [&] {
                Expr* rows = pinned_condition(definition, meaning.query, read_condition(definition.relid, matching));
                add_piece(pieces.list, {rows, invalidated});
            });
        }
    }
    state->pieces = pack_pieces(pieces);
    write_state(*state);
}

} // namespace braid::stored
