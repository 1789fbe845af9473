#include "executor/scan.h"

#include "executor/reader.h"
#include "executor/replay.h"

extern "C" {
#include <executor/executor.h>
}

namespace braid::executor {
namespace {

struct BraidScanState {
    CustomScanState node;
    Reader* reader;
    Replay* replay; // may be null
};

Reader*& reader_of(void* node) {
    return static_cast<BraidScanState*>(node)->reader;
}

Replay*& replay_of(void* node) {
    return static_cast<BraidScanState*>(node)->replay;
}

const CustomScan* plan_of(const CustomScanState* node) {
    return castNode(CustomScan, node->ss.ps.plan);
}

void begin(CustomScanState* node, EState* /*state*/, int flags) {
    const CustomScan* plan = plan_of(node);
    const FragmentSet* set = unpack_fragments(nth<List>(plan->custom_private, 0));
    reader_of(node) = Reader::begin(&node->ss, set, plan->custom_exprs, flags);
    replay_of(node) = Replay::begin(&node->ss, *set, plan->custom_exprs);
}

TupleTableSlot* next_row(ScanState* node) {
    TupleTableSlot* slot = ExecClearTuple(node->ss_ScanTupleSlot);
    Replay* replay = replay_of(node);
    if (replay != nullptr && replay->has_rows())
        return replay->next(slot);
    if (reader_of(node)->next(slot))
        ExecStoreVirtualTuple(slot);
    if (replay != nullptr)
        replay->note(slot);
    return slot;
}

void rescan(CustomScanState* node) {
    reader_of(node)->rescan();
    if (replay_of(node) != nullptr)
        replay_of(node)->rescan();
}

const CustomExecMethods exec_methods = {
    .CustomName = "Braid",
    .BeginCustomScan = begin,
    .ExecCustomScan =
        [](CustomScanState* node) {
            return ExecScan(&node->ss, next_row, [](ScanState*, TupleTableSlot*) { return true; });
        },
    .EndCustomScan = [](CustomScanState* node) { reader_of(node)->end(); },
    .ReScanCustomScan = rescan,
    .ExplainCustomScan =
        [](CustomScanState* node, List*, ExplainState* output) {
            reader_of(node)->explain(output, nth<List>(plan_of(node)->custom_private, 1));
        },
};

Node* create_state(CustomScan* /*plan*/) {
    auto* state = make<BraidScanState>();
    NodeSetTag(state, T_CustomScanState);
    state->node.methods = &exec_methods;
    return node_of(state);
}

} // namespace

const CustomScanMethods scan_methods = {"Braid", create_state};

} // namespace braid::executor
