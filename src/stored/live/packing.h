// The engine reads a block much more slowly once a single row of it has been removed, and new rows follow the old ones
// in no order. So a feed's rows are now and then *packed*: written again in their order, a slice at a time. That
// changes no answer, and changes go on being applied between the slices. All of this throws.
#pragma once

#include <deque>

#include "sources/packing.h"
#include "stored/live/apply.h"

namespace braid::stored::live {

class Packer {
public:
    void note_removal(int branch) { ++removals_[branch]; }

    // For rows that have just been loaded.
    void start_afresh();

    bool is_due(int64 rows, TimestampTz changed_at) const;

    // In a hub transaction of its own. A failure leaves the rows as they were, and ends the pass.
    void take_step(const Target& target, const Vec<Branch>& branches, const std::vector<std::vector<int>>& keys);

private:
    struct Step {
        int branch;
        std::optional<sources::Slice> slice; // the last step has none, and frees the blocks
    };

    void plan_pass(const Target& target, const Vec<Branch>& branches, const std::vector<std::vector<int>>& keys);
    void rest();

    std::map<int, int64> removals_; // by branch, since the last pass began
    std::deque<Step> steps_;
    remote::Clock::duration time_of_pass_{};
    remote::Clock::time_point rested_at_;
};

} // namespace braid::stored::live
