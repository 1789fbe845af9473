#include "executor/replay.h"

#include <algorithm>

#include "pg/nodes.h"

extern "C" {
#include <common/hashfn.h>
#include <executor/executor.h>
#include <optimizer/optimizer.h>
#include <utils/datum.h>
}

namespace braid::executor {
namespace {

constexpr int64 overhead_bytes = 64; // of a pass or a row

} // namespace

Replay* Replay::begin(ScanState* node, const FragmentSet& set, List* arguments) {
    const Vec<Expr*> given = vec_of<Expr>(arguments);
    const Vec<Expr*> changing = given.where(
        [](Expr* argument) { return !IsA(argument, Param) || castNode(Param, argument)->paramkind != PARAM_EXTERN; });
    if (set.writes || changing.empty() || !changing.all([](Expr* argument) { return IsA(argument, Param); }) ||
        set.values.any([](Expr* value) { return contain_volatile_functions(node_of(value)); }))
        return nullptr;
    Replay* replay = make<Replay>();
    replay->node_ = node;
    replay->parameters_ = changing.map([](Expr* argument) -> const Param* { return castNode(Param, argument); });
    replay->bytes_left_ = int64{work_mem} * 1024;
    return replay;
}

// False if one is a subquery that has not run yet, and may never be needed.
bool Replay::serialize_arguments() {
    arguments_.clear();
    for (const Param* parameter : parameters_) {
        const ParamExecData& given = node_->ps.state->es_param_exec_vals[parameter->paramid];
        int16 length = 0;
        bool is_by_value = false;
        get_typlenbyval(parameter->paramtype, &length, &is_by_value);
        if (given.execPlan != nullptr)
            return false;
        const int start = arguments_.size();
        for (Size size = datumEstimateSpace(given.value, given.isnull, is_by_value, length); size > 0; --size)
            arguments_.push(0);
        char* place = &arguments_[start];
        datumSerialize(given.value, given.isnull, is_by_value, length, &place);
    }
    return true;
}

Replay::State Replay::look_up() {
    if (bytes_left_ <= 0 || !serialize_arguments())
        return State::passing;
    const uint64 hash =
        hash_bytes_extended(reinterpret_cast<unsigned char*>(arguments_.begin()), arguments_.size(), 0) | 1;
    bool is_new = false;
    pass_ = passes_.get(hash, [&] {
        is_new = true;
        bytes_left_ -= arguments_.size() + 2 * overhead_bytes;
        return make<Pass>(arguments_);
    });
    position_ = 0;
    if (!std::ranges::equal(pass_->arguments, arguments_))
        return State::passing;
    // A pass that was left before its end will probably be left again.
    return pass_->is_complete ? State::replaying : is_new ? State::recording : State::passing;
}

bool Replay::has_rows() {
    if (state_ == State::undecided) {
        MemoryContext caller = MemoryContextSwitchTo(node_->ps.state->es_query_cxt);
        state_ = look_up();
        MemoryContextSwitchTo(caller);
    }
    return state_ == State::replaying;
}

TupleTableSlot* Replay::next(TupleTableSlot* slot) {
    if (position_ < pass_->rows.size())
        ExecForceStoreMinimalTuple(pass_->rows[position_++], slot, false);
    return slot;
}

void Replay::note(TupleTableSlot* slot) {
    if (state_ != State::recording)
        return;
    pass_->is_complete = TTS_EMPTY(slot);
    if (pass_->is_complete || bytes_left_ <= 0) {
        state_ = State::passing;
        return;
    }
    MemoryContext caller = MemoryContextSwitchTo(node_->ps.state->es_query_cxt);
    pass_->rows.push(ExecCopySlotMinimalTuple(slot));
    MemoryContextSwitchTo(caller);
    bytes_left_ -= pass_->rows.back()->t_len + overhead_bytes;
}

} // namespace braid::executor
