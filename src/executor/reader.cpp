#include "executor/reader.h"

#include <algorithm>

#include "executor/side_plan.h"
#include "executor/writes.h"
#include "pg/walk.h"
#include "remote/traits.h"
#include "remote/writes.h"

extern "C" {
#include <executor/executor.h>
#include <utils/snapmgr.h>
#include <utils/tuplestore.h>
}

namespace braid::executor {
namespace {

void copy_row(TupleTableSlot* from, TupleTableSlot* to) {
    slot_getallattrs(from);
    const int count = Min(from->tts_tupleDescriptor->natts, to->tts_tupleDescriptor->natts);
    std::copy_n(from->tts_values, count, to->tts_values);
    std::copy_n(from->tts_isnull, count, to->tts_isnull);
}

bool waits_for_other_nodes(const List* arguments) {
    return any_node(arguments, [](Node* node) {
        return IsA(node, SubPlan) || IsA(node, AlternativeSubPlan) ||
               (IsA(node, Param) && castNode(Param, node)->paramkind != PARAM_EXTERN);
    });
}

// A statement and its executor each register the snapshot. More means that this one runs within another.
bool has_snapshot_to_itself(const EState* state) {
    return state->es_snapshot->regd_count <= 2;
}

// Positions among the routes. Those to a server that is known to be down come last.
Vec<int> in_order_of_trial(const Vec<Route>& routes) {
    if (routes.size() == 1)
        return {0};
    Vec<int> up;
    Vec<int> down;
    for (int route = 0; route < routes.size(); ++route) {
        if (remote::link_to(routes[route].endpoint.server).is_down)
            down.push(route);
        else
            up.push(route);
    }
    return up + down;
}

} // namespace

Reader* Reader::begin(ScanState* node, const FragmentSet* set, List* arguments, int executor_flags,
                      TupleDesc row_type) {
    EState* state = node->ps.state;
    Reader* reader = make<Reader>();
    reader->node_ = node;
    reader->row_type_ = row_type != nullptr ? row_type : node->ss_ScanTupleSlot->tts_tupleDescriptor;
    reader->set_ = set;
    reader->is_only_explained_ = (executor_flags & EXEC_FLAG_EXPLAIN_ONLY) != 0;
    reader->is_alone_ = has_snapshot_to_itself(state);
    // An aborted query is never ended, but its memory is freed.
    MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
    all_.push(reader);
    MemoryContextSwitchTo(caller);
    reader->forget_ = {[](void* self) { all_.erase(all_.index_of(static_cast<Reader*>(self))); }, reader};
    MemoryContextRegisterResetCallback(state->es_query_cxt, &reader->forget_);

    for (Expr* argument : each<Expr>(arguments))
        reader->arguments_.push(ExecInitExpr(argument, &node->ps));
    for (const Fragment& fragment : set->fragments)
        reader->runs_.push({.prelude = begin_prelude(fragment)});
    if (reader->is_only_explained_)
        return reader;

    reader->run_context_ = AllocSetContextCreate(state->es_query_cxt, "Braid fragments", ALLOCSET_DEFAULT_SIZES);
    reader->active_.reserve(set->fragments.size() + 1);
    if (!set->values.empty()) {
        reader->value_context_ = CreateExprContext(state);
        ParamListInfo parameters = reader->value_context_->ecxt_param_list_info = makeParamList(0);
        parameters->paramFetch = fetch_argument;
        parameters->paramFetchArg = reader;
        parameters->numParams = list_length(arguments);
    }
    for (int index = 0; index < set->values.size(); ++index)
        reader->values_.push({});
    for (const SortColumn& column : set->order) {
        reader->sort_keys_.push({CurrentMemoryContext, column.collation, false, column.nulls_first,
                                 static_cast<AttrNumber>(column.position)});
        PrepareSortSupportFromOrderingOp(column.ordering, &reader->sort_keys_.back());
    }
    if (!set->order.empty())
        reader->heap_ = binaryheap_allocate(set->fragments.size(), compare_heads, reader);
    for (Run& run : reader->runs_) {
        if (set->order.empty())
            break;
        run.head = ExecInitExtraTupleSlot(state, reader->row_type_, &TTSOpsVirtual);
        run.head_context = AllocSetContextCreate(state->es_query_cxt, "Braid row", ALLOCSET_SMALL_SIZES);
    }
    if (set->is_repeated)
        reader->keep_rows();
    reader->waits_for_other_nodes_ = waits_for_other_nodes(arguments);
    return reader;
}

// An argument is evaluated only if a value that is needed reads it, as it may be a whole subquery.
ParamExternData* Reader::fetch_argument(ParamListInfo list, int number, bool /*speculative*/, ParamExternData* space) {
    auto* reader = static_cast<Reader*>(list->paramFetchArg);
    ExprState* argument = reader->arguments_[number - 1];
    space->value = ExecEvalExpr(argument, reader->node_->ps.ps_ExprContext, &space->isnull);
    space->ptype = exprType(node_of(argument->expr));
    return space;
}

NullableDatum Reader::value(int position) {
    Value& value = values_[position];
    if (const Const* constant = AS(Const, set_->values[position]))
        return {constant->constvalue, constant->constisnull};
    if (value.state == nullptr) {
        MemoryContext caller = MemoryContextSwitchTo(node_->ps.state->es_query_cxt);
        value.state = ExecInitExprWithParams(set_->values[position], nullptr);
        MemoryContextSwitchTo(caller);
    }
    if (!value.is_known)
        value.result.value = ExecEvalExprSwitchContext(value.state, value_context_, &value.result.isnull);
    value.is_known = true;
    return value.result;
}

bool Reader::is_true(int position) {
    const NullableDatum result = value(position);
    return !result.isnull && DatumGetBool(result.value);
}

ErrorData* Reader::error_of_value(int position, bool has_subqueries) {
    if (values_[position].is_known)
        return nullptr;
    List* arguments = NIL;
    each_node(set_->values[position], [&](Node* node) {
        if (const Param* argument = AS(Param, node))
            arguments = lappend(arguments, arguments_[argument->paramid - 1]->expr);
    });
    auto compute = [&] { value(position); };
    const auto call = [](void* context) { (*static_cast<decltype(compute)*>(context))(); };
    return deferrable_error_of({node_->ps.state, arguments, has_subqueries, call, &compute});
}

bool Reader::passes_gate(const Fragment& fragment) {
    if (fragment.gate < 0)
        return true;
    const bool has_failed =
        fragment.second_gate >= 0 && error_of_value(fragment.gate, fragment.gate_has_subqueries) != nullptr;
    return is_true(has_failed ? fragment.second_gate : fragment.gate);
}

void Reader::fill_parameters(const Route& route, remote::Statement& statement) {
    Vec<int> failed;
    for (const Deferrable& deferrable : route.deferrable) {
        if (ErrorData* error = error_of_value(route.parameters[deferrable.parameter], deferrable.has_subqueries)) {
            deferred_.keep(error, deferrable.parameter, statement, remote::dialect_of(route.endpoint));
            failed.push(deferrable.parameter);
        }
    }
    for (int index = 0; index < route.parameters.size(); ++index) {
        const NullableDatum parameter =
            failed.contains(index) ? NullableDatum{0, true} : value(route.parameters[index]);
        statement.parameters[index].value = parameter.value;
        statement.parameters[index].is_null = parameter.isnull;
    }
}

void Reader::open(int fragment) {
    Run& run = runs_[fragment];
    run.route = run.routes[0];
    run.routes.erase(0);
    const Route& route = set_->fragments[fragment].routes[run.route];
    MemoryContext caller = MemoryContextSwitchTo(run_context_);
    auto* statement = make<remote::Statement>(route.statement);
    statement->is_alone &= is_alone_;
    statement->is_part_of_query = true;
    check_not_overtaken(*statement);
    fill_parameters(route, *statement);
    if (run.prelude != nullptr)
        run.prelude->adapt(*statement);
    for (const remote::TableUse& use : statement->tables)
        if (use.is_target)
            before_write(use.relid);
    run.stream =
        set_->writes ? remote::open_write(route.endpoint, *statement) : remote::open(route.endpoint, *statement);
    run.has_answered = false;
    MemoryContextSwitchTo(caller);
}

void Reader::fall_back(Text reason) {
    stop();
    fallback_reason_ = MemoryContextStrdup(node_->ps.state->es_query_cxt, reason);
    MemoryContext caller = MemoryContextSwitchTo(run_context_);
    fallback_ = start_side_plan(set_->fallback, node_->ps.state);
    MemoryContextSwitchTo(caller);
}

Text Reader::run_preludes() {
    for (const int index : active_) {
        Prelude* prelude = runs_[index].prelude;
        if (const Text reason = prelude != nullptr ? prelude->run(node_->ps.state) : nullptr)
            return reason;
    }
    return nullptr;
}

// Until a row has been read, the fallback can still take over.
void Reader::check_preludes() {
    if (fallback_ != nullptr)
        return;
    for (const int index : active_) {
        const Run& run = runs_[index];
        if (const Text reason = run.prelude != nullptr ? run.prelude->check(run.stream) : nullptr)
            return fall_back(reason);
    }
}

Text Reader::send_fragments() {
    is_started_ = true;
    MemoryContext caller = MemoryContextSwitchTo(run_context_);
    for (int index = 0; index < runs_.size(); ++index)
        if (passes_gate(set_->fragments[index]))
            active_.push(index);
    const bool overflows = !active_.empty() && set_->overflow >= 0 && is_true(set_->overflow);
    const Text obstacle = overflows ? "too many rows to send; joined on the hub" : run_preludes();
    if (obstacle == nullptr) {
        for (const int index : active_) {
            runs_[index].routes = in_order_of_trial(set_->fragments[index].routes);
            ++runs_[index].executions;
            open(index);
        }
    }
    MemoryContextSwitchTo(caller);
    return obstacle;
}

void Reader::start() {
    if (const Text obstacle = send_fragments())
        fall_back(obstacle);
}

// Their arguments read only subqueries below the one that this node is part of, so none that is in mid-execution.
void Reader::start_siblings() {
    const Vec<Reader*> siblings = all_.where([&](const Reader* other) {
        return other->node_->ps.state == node_->ps.state && other->set_->group == set_->group &&
               other->set_->is_sure_to_run;
    });
    for (Reader* sibling : siblings)
        if (!sibling->is_started_)
            sibling->start();
}

void Reader::close(Run& run) {
    if (run.stream == nullptr)
        return;
    remote::add_traffic(run.traffic, remote::traffic(run.stream));
    if (!set_->writes)
        return remote::close(std::exchange(run.stream, nullptr));
    // The row count of a statement with RETURNING is that of the rows it has yielded.
    const int64 changed = remote::finish_write(std::exchange(run.stream, nullptr))[0];
    if (EState* state = node_->ps.state; !state->es_plannedstmt->hasReturning)
        state->es_processed += changed;
}

bool Reader::reads(Oid server) const {
    return set_->fragments.any([&](const Fragment& fragment) {
        return fragment.routes.any([&](const Route& route) { return route.endpoint.server == server; });
    });
}

bool Reader::read(int fragment, TupleTableSlot* slot) {
    Run& run = runs_[fragment];
    while (!run.has_answered && !run.routes.empty() && remote::is_unreachable(run.stream)) {
        close(run);
        open(fragment);
    }
    run.has_answered = true;
    if (deferred_.next_row(run.stream, slot->tts_values, slot->tts_isnull))
        return true;
    close(run);
    return false;
}

bool Reader::next_from_any(TupleTableSlot* slot) {
    while (!active_.empty()) {
        if (active_.size() > 1 && !remote::is_ready(runs_[active_[current_]].stream))
            current_ = remote::wait_for_any(active_.map([&](int fragment) { return runs_[fragment].stream; }));
        if (read(active_[current_], slot))
            return true;
        active_.erase(std::exchange(current_, 0));
    }
    return false;
}

// The heap keeps its greatest element first, so the order is reversed.
int Reader::compare_heads(Datum left, Datum right, void* self) {
    auto* reader = static_cast<Reader*>(self);
    const TupleTableSlot* one = reader->runs_[DatumGetInt32(right)].head;
    const TupleTableSlot* other = reader->runs_[DatumGetInt32(left)].head;
    for (SortSupportData& key : reader->sort_keys_) {
        const int column = key.ssup_attno;
        if (const int order = ApplySortComparator(one->tts_values[column], one->tts_isnull[column],
                                                  other->tts_values[column], other->tts_isnull[column], &key))
            return order;
    }
    return 0;
}

bool Reader::advance_head(int fragment) {
    Run& run = runs_[fragment];
    ExecClearTuple(run.head);
    MemoryContextReset(run.head_context);
    MemoryContext caller = MemoryContextSwitchTo(run.head_context);
    const bool found = read(fragment, run.head);
    MemoryContextSwitchTo(caller);
    if (found)
        ExecStoreVirtualTuple(run.head);
    return found;
}

bool Reader::next_in_order(TupleTableSlot* slot) {
    if (!std::exchange(is_heap_built_, true)) {
        for (const int fragment : active_)
            if (advance_head(fragment))
                binaryheap_add_unordered(heap_, Int32GetDatum(fragment));
        binaryheap_build(heap_);
    } else if (!binaryheap_empty(heap_)) {
        if (advance_head(DatumGetInt32(binaryheap_first(heap_))))
            binaryheap_replace_first(heap_, binaryheap_first(heap_));
        else
            binaryheap_remove_first(heap_);
    }
    if (binaryheap_empty(heap_))
        return false;
    copy_row(runs_[DatumGetInt32(binaryheap_first(heap_))].head, slot);
    return true;
}

bool Reader::next_from_fallback(TupleTableSlot* slot) {
    if (active_.empty())
        return false;
    TupleTableSlot* row = next_side_row(fallback_);
    if (row == nullptr) {
        active_.clear();
        return false;
    }
    copy_row(row, slot);
    return true;
}

bool Reader::next_fresh(TupleTableSlot* slot) {
    if (unlikely(!has_read_)) {
        if (error_of_start_ != nullptr)
            ReThrowError(error_of_start_);
        has_read_ = true;
        if (!is_started_)
            start();
        if (set_->is_sure_to_run)
            start_siblings();
        check_preludes();
    }
    if (unlikely(fallback_ != nullptr))
        return next_from_fallback(slot);
    MemoryContext caller = MemoryContextSwitchTo(node_->ps.ps_ExprContext->ecxt_per_tuple_memory);
    const bool found = heap_ != nullptr ? next_in_order(slot) : next_from_any(slot);
    MemoryContextSwitchTo(caller);
    if (unlikely(set_->writes) && found && node_->ps.state->es_plannedstmt->hasReturning)
        ++node_->ps.state->es_processed;
    return found;
}

bool Reader::next(TupleTableSlot* slot) {
    if (store_ == nullptr)
        return next_fresh(slot);
    if (!tuplestore_ateof(store_) && tuplestore_gettupleslot(store_, true, false, stored_row_)) {
        copy_row(stored_row_, slot);
        return true;
    }
    if (!next_fresh(slot))
        return false;
    tuplestore_putvalues(store_, slot->tts_tupleDescriptor, slot->tts_values, slot->tts_isnull);
    return true;
}

void Reader::stop() {
    for (Run& run : runs_)
        close(run);
    for (Run& run : runs_)
        if (run.prelude != nullptr)
            run.prelude->finish();
    if (fallback_ != nullptr)
        end_side_plan(std::exchange(fallback_, nullptr));
}

void Reader::keep_rows() {
    EState* state = node_->ps.state;
    MemoryContext caller = MemoryContextSwitchTo(state->es_query_cxt);
    store_ = tuplestore_begin_heap(false, false, work_mem);
    stored_row_ = ExecInitExtraTupleSlot(state, row_type_, &TTSOpsMinimalTuple);
    MemoryContextSwitchTo(caller);
}

void Reader::rescan() {
    const bool has_same_values = set_->is_read_ahead || node_->ps.chgParam == nullptr;
    if (!is_started_ || (has_same_values && store_ == nullptr && !has_read_))
        return;
    if (has_same_values && store_ != nullptr)
        return tuplestore_rescan(store_);
    stop();
    if (store_ != nullptr) {
        tuplestore_clear(store_);
    } else if (has_same_values) {
        keep_rows(); // what is read twice will be read again
    }
    if (heap_ != nullptr)
        binaryheap_reset(heap_);
    for (Value& value : values_)
        value.is_known = false;
    if (value_context_ != nullptr)
        ResetExprContext(value_context_);
    deferred_ = {};
    error_of_start_ = nullptr;
    MemoryContextReset(run_context_);
    active_.clear();
    current_ = 0;
    is_started_ = is_heap_built_ = is_alone_ = has_read_ = false;
}

void Reader::end() {
    stop();
    if (store_ != nullptr)
        tuplestore_end(std::exchange(store_, nullptr));
    for (Relation table : std::exchange(tables_in_use_, {}))
        RelationClose(table);
    is_started_ = true;
}

} // namespace braid::executor
