// How an aggregate is computed in two steps: partial results near the data, and their merge.
// The partial results are plain SQL aggregates, so that any source can compute them.
#pragma once

#include "query/overflow.h"
#include "query/rel.h"

namespace braid {

// The operator in whose order the aggregate yields the first value, as min does; or InvalidOid.
Oid order_of_extreme(const Aggref* call);

class Split {
public:
    // `count_may_be_null`: an outer join above the partial step adds rows that have no partial results.
    explicit Split(bool count_may_be_null) : count_may_be_null_(count_may_be_null) {}

    static bool can_merge(const Aggref* call);
    // Whether it can also count in the rows that an outer join adds.
    static bool can_merge_added_rows(const Aggref* call);
    static bool ignores_duplicates(const Aggref* call);

    // The aggregate's value over the columns of `merges`, where its arguments are read in the partial step.
    //   avg(x)  =  sum(sum(x)) / sum(count(x))
    // Only those partial results count that meet `condition`, which is tested after the partial step.
    Expr* merged(const Aggref* call, Expr* condition = nullptr);

    // Likewise where they are read after it, so that each row stands for as many as were counted. Null if impossible.
    //   sum(d.x)  =  sum(d.x * count(*))
    Expr* weighted(const Aggref* call);

    // Like `merged`, for corr, the covariances and the regr_ aggregates. A row that an outer join adds must give no
    // pair.
    static bool is_regression(const Aggref* call);
    Expr* merged_regression(const Aggref* call);

    // Like `merged`, for an array_agg with ORDER BY, of whose result only the first element is right.
    static bool can_merge_first(const Aggref* call);
    Expr* merged_first(const Aggref* call);

    // Like `weighted`, for a percentile or the mode.
    static bool can_use_counts(const Aggref* call);
    Expr* from_counts(const Aggref* call);

    // A result of `merged` or `merged_regression` over the columns of `partials`, for a group that has only one part.
    Expr* of_only_part(Expr* result) const;

    // The column of the partial count(*).
    Col row_count();

    // For partial results that may never be merged: no partial total of floats then overflows.
    bool splits_magnitudes = false;

    Vec<Def> partials;
    Vec<Def> picks; // computed from the partial results, before those travel
    Vec<Def> merges;

private:
    Expr* weight();
    Expr* partial_of(const Aggref* simple);
    Expr* total_of(Expr* simple, bool is_weighted);
    Vec<Magnitude> magnitudes(Expr* value) const;
    Expr* merged_sum(Expr* value, Expr* filter);
    Expr* compose(const Aggref* call, bool is_weighted);
    Expr* merged_moments(const Magnitude& magnitude, Expr* filter);
    Expr* float_variance(const Aggref* call, Text name);
    Expr* merged_paired_moments(const Aggref* call, const Magnitude& y, const Magnitude& x);

    bool count_may_be_null_;
    Expr* merge_condition_ = nullptr;
};

} // namespace braid
