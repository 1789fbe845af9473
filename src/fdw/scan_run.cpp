// Runs a plain scan. The fragment yields only the columns that are read, and the plan expects the table's row.

#include <algorithm>

#include "executor/reader.h"
#include "fdw/scan.h"
#include "writes/rows/identity.h"

extern "C" {
#include <access/htup_details.h>
#include <executor/executor.h>
}

namespace braid::fdw {
namespace {

struct RunningScan {
    executor::Reader* reader;
    const List* attributes; // of the table, for each of the fragment's columns
    TupleTableSlot* fetched;
};

RunningScan& scan_of(const ForeignScanState* node) {
    return *static_cast<RunningScan*>(node->fdw_state);
}

const ForeignScan* plan_of(const ForeignScanState* node) {
    return castNode(ForeignScan, node->ss.ps.plan);
}

TupleDesc fetched_type(TupleDesc table, const List* attributes) {
    TupleDesc type = CreateTemplateTupleDesc(list_length(attributes));
    for (int index = 0; index < type->natts; ++index) {
        const auto position = static_cast<AttrNumber>(index + 1);
        const auto attribute = static_cast<AttrNumber>(list_nth_int(attributes, index));
        if (attribute > 0)
            TupleDescCopyEntry(type, position, table, attribute);
        else
            TupleDescInitEntry(type, position, nullptr, attribute == writes::source_table_attribute ? OIDOID : TIDOID,
                               -1, 0);
    }
    return type;
}

void begin(ForeignScanState* node, int flags) {
    const ForeignScan* plan = plan_of(node);
    FragmentSet* set = unpack_fragments(nth<List>(plan->fdw_private, scan_fragments));
    set->is_repeated |= (flags & EXEC_FLAG_REWIND) != 0;
    set->is_sure_to_run &= node->ss.ps.state->es_epq_active == nullptr; // a recheck is handed its row
    const List* attributes = nth<List>(plan->fdw_private, scan_attributes);
    TupleDesc type = fetched_type(node->ss.ss_ScanTupleSlot->tts_tupleDescriptor, attributes);
    node->fdw_state = make<RunningScan>(executor::Reader::begin(&node->ss, set, plan->fdw_exprs, flags, type),
                                        attributes, ExecInitExtraTupleSlot(node->ss.ps.state, type, &TTSOpsVirtual));
}

// System columns are read from a tuple's header.
TupleTableSlot* store_with_header(TupleTableSlot* slot, const RunningScan& scan) {
    HeapTuple tuple = heap_form_tuple(slot->tts_tupleDescriptor, slot->tts_values, slot->tts_isnull);
    tuple->t_data->t_choice.t_heap = {};
    for (int position = 0; position < list_length(scan.attributes); ++position) {
        const int attribute = list_nth_int(scan.attributes, position);
        const Datum value = scan.fetched->tts_values[position];
        if (attribute == SelfItemPointerAttributeNumber)
            tuple->t_self = tuple->t_data->t_ctid = *reinterpret_cast<ItemPointer>(DatumGetPointer(value));
        else if (attribute == writes::source_table_attribute)
            tuple->t_data->t_choice.t_heap.t_field3.t_cid = DatumGetObjectId(value);
    }
    return ExecStoreHeapTuple(tuple, slot, false);
}

TupleTableSlot* next_row(ForeignScanState* node) {
    const RunningScan& scan = scan_of(node);
    TupleTableSlot* slot = ExecClearTuple(node->ss.ss_ScanTupleSlot);
    if (!scan.reader->next(scan.fetched))
        return slot;
    std::fill_n(slot->tts_isnull, slot->tts_tupleDescriptor->natts, true);
    for (int position = 0; position < list_length(scan.attributes); ++position) {
        if (const int attribute = list_nth_int(scan.attributes, position); attribute > 0) {
            slot->tts_values[attribute - 1] = scan.fetched->tts_values[position];
            slot->tts_isnull[attribute - 1] = scan.fetched->tts_isnull[position];
        }
    }
    return plan_of(node)->fsSystemCol ? store_with_header(slot, scan) : ExecStoreVirtualTuple(slot);
}

void rescan(ForeignScanState* node) {
    scan_of(node).reader->rescan();
}

void explain(ForeignScanState* node, ExplainState* output) {
    const List* fields = plan_of(node)->fdw_private;
    ExplainPropertyText("Not Rewritten", strVal(list_nth(fields, scan_reason)), output);
    scan_of(node).reader->explain(output, nth<List>(fields, scan_notes));
}

} // namespace

void add_scan_execution(FdwRoutine* routine) {
    routine->BeginForeignScan = begin;
    routine->IterateForeignScan = next_row;
    routine->ReScanForeignScan = rescan;
    routine->EndForeignScan = [](ForeignScanState* node) { scan_of(node).reader->end(); };
    routine->ExplainForeignScan = explain;
}

} // namespace braid::fdw
