// Runs a set of fragments for a plan node, and yields their rows.
#pragma once

#include "executor/deferred_errors.h"
#include "executor/fragment.h"
#include "executor/prelude.h"
#include "pg/compat_planner.h"
#include "remote/transactions/open_queries.h"

extern "C" {
#include <executor/execdesc.h>
#include <lib/binaryheap.h>
#include <nodes/execnodes.h>
#include <utils/sortsupport.h>
}

namespace braid::pg {
struct Error;
}

namespace braid::executor {

void explain_notes(const Notes& notes, ExplainState* output);

class Reader {
public:
    // Lives as long as the node's executor. `arguments` are expressions of the node's plan.
    // `row_type` is that of the slots given to `next`; by default, the node's own.
    static Reader* begin(ScanState* node, const FragmentSet* set, List* arguments, int executor_flags,
                         TupleDesc row_type = nullptr);

    // Fills the first columns of the slot, which the caller has cleared and then stores. False at the end.
    bool next(TupleTableSlot* slot);
    void rescan();
    void end();

    // In reader_explain.cpp. The notes are shown for only the first node of a plan.
    void explain(ExplainState* output, const List* notes);
    void note_origin_of_values(Text name) { origins_of_values_.push_unique(name); }
    PlanState* node() const { return &node_->ps; }

    // In reader_start.cpp. For the start of the reader's own executor, once all its nodes are set up.
    Vec<remote::PlannedRead> planned_reads() const; // all that it may send
    Vec<remote::PlannedRead> likely_reads();        // without other replicas, and what a gate is known to skip
    bool may_read_later() const;
    void keep_tables_in_use();       // until `end`
    bool may_be_overtaken() const;   // by a write, which it would then have to see
    bool needs_keys_at_once() const; // as its cursor could not send them later
    void start_early();              // if it is certain to run, and waits for nothing
    bool try_to_start_now();         // if it is certain to run; outside a cursor, even if subqueries must run first
    void note_cursor() { is_in_cursor_ = true; }        // the error of an early start then waits for the first FETCH
    void stay_idle() { is_started_ = is_idle_ = true; } // as it will not be asked for a row
    // Waits until each fragment at such a server has a row or has ended. Null unless one has failed without a row.
    const pg::Error* await_failure_at(bool (*is_watched)(Oid server));
    // Whether such a fragment has been sent, and has not failed without a row. Waits likewise.
    bool has_answer_from(bool (*is_watched)(Oid server)) const;

    // A read that locks rows sees the newest, so it is refused if another statement has changed its table meanwhile.
    static void note_write(Oid relid);

    static Vec<Reader*> all_of(const EState* state) {
        return all_.where([&](const Reader* reader) { return reader->node_->ps.state == state; });
    }

    // Whether `test` holds for a reader of this executor.
    template <typename Test> static bool any_of(const EState* state, Test test) {
        return all_.any([&](const Reader* reader) { return reader->node_->ps.state == state && test(*reader); });
    }
    bool is_sure_to_run() const { return set_->is_sure_to_run; }
    bool is_started() const { return is_started_; }
    bool reads(Oid server) const;

private:
    struct Run {
        remote::Stream* stream;
        Vec<int> routes; // those not tried yet, the next first
        int route;       // the one in use, or last used
        bool has_answered;
        TupleTableSlot* head;       // when merging: its next row...
        MemoryContext head_context; // ...and that row's values
        int64 executions;
        remote::Traffic traffic;
        Prelude* prelude; // may be null
    };

    struct Value {
        ExprState* state;
        bool is_known;
        NullableDatum result;
    };

    static ParamExternData* fetch_argument(ParamListInfo list, int number, bool speculative, ParamExternData* space);
    static int compare_heads(Datum left, Datum right, void* reader);

    NullableDatum value(int position);
    bool is_true(int position);
    ErrorData* error_of_value(int position, bool has_subqueries);
    bool passes_gate(const Fragment& fragment);
    void fill_parameters(const Route& route, remote::Statement& statement);
    Vec<remote::Stream*> streams_at(bool (*is_watched)(Oid server)) const;
    bool starts_at_once() const;
    void check_not_overtaken(const remote::Statement& statement) const;
    bool keeps_early_errors() const;
    bool may_pass_gate(const Fragment& fragment);
    Text send_fragments(); // returns why the fallback must run instead, or null
    void start();
    void start_ahead();
    void fall_back(Text reason);
    Text run_preludes();
    void check_preludes();
    void start_siblings();
    void open(int fragment);
    void close(Run& run);
    void stop();
    void keep_rows();
    bool read(int fragment, TupleTableSlot* slot);
    bool next_from_any(TupleTableSlot* slot);
    bool advance_head(int fragment);
    bool next_in_order(TupleTableSlot* slot);
    bool next_from_fallback(TupleTableSlot* slot);
    bool next_fresh(TupleTableSlot* slot);
    void explain_fragment(ExplainState* output, int fragment) const;

    MemoryContextCallback forget_;
    ScanState* node_;
    TupleDesc row_type_;
    const FragmentSet* set_;
    Vec<ExprState*> arguments_;
    Vec<Value> values_;
    DeferredErrors deferred_;
    ErrorData* error_of_start_;
    ExprContext* value_context_;
    MemoryContext run_context_; // reset when the values may have changed
    Vec<Run> runs_;
    Vec<int> active_;
    Vec<Oid> overtaken_tables_;
    Vec<Relation> tables_in_use_;
    int current_;
    bool is_started_;
    bool has_read_;
    bool is_alone_;
    bool is_in_cursor_;
    bool is_idle_;
    bool waits_for_other_nodes_;
    bool is_only_explained_;
    bool has_shown_notes_;
    Vec<Text> origins_of_values_; // the CTEs whose keys or rows it sends

    Vec<SortSupportData> sort_keys_;
    binaryheap* heap_;
    bool is_heap_built_;

    QueryDesc* fallback_;
    Text fallback_reason_; // for EXPLAIN, once there has been one

    Tuplestorestate* store_; // the rows so far, where they will be read again
    TupleTableSlot* stored_row_;

    static inline Vec<Reader*> all_; // of every executor in this backend
};

} // namespace braid::executor
