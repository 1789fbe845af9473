#include "commands/stored/refresh.h"

#include "catalog/declaration_text.h"
#include "catalog/declarations.h"
#include "catalog/stored/activity.h"
#include "commands/stored/conditions.h"
#include "commands/stored/source_types.h"
#include "commands/stored/storage.h"
#include "commands/stored/summary_query.h"
#include "pg/fixed_settings.h"
#include "pg/spi.h"
#include "pg/subtransaction.h"
#include "query/lift.h"
#include "rules/stored/at_source.h"
#include "rules/stored/coverage.h"
#include "rules/stored/stored.h"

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
    return latest;
}

class Refresh {
public:
    Refresh(Definition& definition, Oid owner) : definition_(definition), meaning_(meaning_of(definition, owner)) {}

    void run(Selection matching, bool is_atomic) {
        // A transaction that keeps its snapshot may have taken the sources' when it began.
        const TimestampTz started_at =
            IsolationUsesXactSnapshot() ? GetCurrentTransactionStartTimestamp() : GetCurrentTimestamp();
        follow_columns();
        read_old_state();
        Expr* chosen = matching.sql != nullptr ? pinned(read_condition(definition_.relid, matching.sql))
                       : is_continued_         ? matching.condition
                                               : nullptr;
        if (!is_continued_ && definition_.kind != Kind::partial_cache)
            chosen = nullptr;
        const Vec<Expr*> parts = chosen != nullptr ? Vec<Expr*>{chosen} : all_parts();
        Replacement replacement{chosen != nullptr && is_continued_ ? chosen : boolean(true), any_of(parts), cache_key(),
                                is_atomic, state_.version == 0};
        Expr* may_change =
            both(complement(rows_where(pieces_.list, [](const Piece& piece) { return piece.loaded_at == never_ages; })),
                 chosen == nullptr ? unsettled_rows() : boolean(true));
        replacement.old_rows = both(replacement.old_rows, may_change);
        replacement.new_rows = both(replacement.new_rows, may_change);
        Expr* frozen = frozen_rows();

        replace_rows(definition_, replacement, state_);

        if (chosen == nullptr) {
            pieces_ = {.settled = settled_rows()};
            state_.refreshed_at = started_at;
        }
        for (Expr* part : parts)
            add_piece(pieces_.list, {part, started_at});
        for (Expr* part : parts)
            add_piece(pieces_.list, {both(part, frozen), never_ages});
        write_new_state();
    }

private:
    Expr* pinned(Expr* condition) const { return pinned_condition(definition_, meaning_.query, condition); }

    // After DDL on what it reads, the result may need other columns.
    void follow_columns() {
        const Place place = place_of(definition_.relid);
        const Vec<catalog::Column> columns = columns_for(meaning_.query, place.server);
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
        is_continued_ = same_text(state_.fingerprint, meaning_.fingerprint) && same_text(state_.context, context_);
        is_continued_ = is_continued_ && is_readable(state_);
        if (is_continued_)
            pieces_ = unpack_pieces(state_.pieces);
    }

    // A partial cache reads again what it was asked to hold.
    Vec<Expr*> all_parts() const {
        if (definition_.kind != Kind::partial_cache)
            return {boolean(true)};
        return pieces_.list.where([](const Piece& piece) { return piece.loaded_at != invalidated; })
            .map([](const Piece& piece) { return piece.condition; });
    }

    Expr* unsettled_rows() const {
        if (pieces_.settled == nullptr)
            return boolean(true);
        Expr* valid = rows_where(pieces_.list, [](const Piece& piece) { return piece.loaded_at != invalidated; });
        return complement(both(pieces_.settled, valid));
    }

    Expr* frozen_rows() const {
        if (definition_.frozen == nullptr)
            return boolean(false);
        return pinned(pg::with_fixed_settings([&] { return read_condition(definition_.relid, definition_.frozen); }));
    }

    // Rows with the highest key are read again, as more with the same key may follow.
    Expr* settled_rows() const {
        if (definition_.incremental_key == nullptr || get_attnum(definition_.relid, definition_.incremental_key) <= 0)
            return nullptr;
        const Text key = quote_identifier(definition_.incremental_key);
        return pg::with_fixed_settings([&] {
            const Vec<pg::TextRow> highest =
                pg::run_sql(concat("SELECT ", key, " FROM ", catalog::qualified_name(definition_.relid), " WHERE ", key,
                                   " IS NOT NULL ORDER BY 1 DESC LIMIT 1"));
            return highest.empty() ? nullptr
                                   : pinned(read_condition(definition_.relid,
                                                           concat(key, " < ", quote_literal_cstr(highest[0][0]))));
        });
    }

    Oid cached_relation() const {
        return pg::with_fixed_settings([&] { return stored::cached_relation(parse_select(definition_.query)); });
    }

    Vec<AttrNumber> cache_key() const {
        if (!definition_.is_cache())
            return {};
        const Oid original = cached_relation();
        return catalog::declarations(original)->primary_key.map(
            [&](AttrNumber number) { return get_attnum(definition_.relid, get_attname(original, number, false)); });
    }

    void write_new_state() {
        // A boundary may have moved during the load.
        state_.context = same_text(context_, context_of(meaning_)) ? context_ : "changed";
        state_.fingerprint = meaning_.fingerprint;
        state_.pieces = pack_pieces(pieces_);
        if (state_.refreshed_at == 0)
            state_.refreshed_at = GetCurrentTimestamp();
        if (definition_.is_cache())
            state_.outline = {cached_relation()};
        else
            with_workspace(new_workspace(nullptr), [&] { outline_summary(lift(meaning_.query), state_); });
        write_state(state_);
        // Plans that were made without it are to be made again.
        for (const Oid relid : meaning_.relations)
            CacheInvalidateRelcacheByRelid(relid);
    }

    Definition& definition_;
    Meaning meaning_;
    State state_{};
    Pieces pieces_{};
    Text context_ = nullptr;
    bool is_continued_ = false; // the old rows are there, and mean what they meant
};

} // namespace

Definition lock_result(Oid relid) {
    lock_changes(relid);
    const Entry* entry = entry_for(relid);
    if (entry == nullptr || !OidIsValid(catalog::owner_of(relid)))
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("the stored result was dropped meanwhile"));
    return *entry;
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
    const bool was_loading = std::exchange(is_loading, true);
    ErrorData* error = pg::attempt(
        [&] {
            as_role(owner, [&] {
                pg::set_locally("row_security", "off");
                pg::set_locally("braid.ignore_predicates", "off");
                Refresh(definition, owner).run(matching, is_atomic);
            });
        },
        pg::OnSuccess::keep, pg::OnCancel::return_it);
    is_loading = was_loading;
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
