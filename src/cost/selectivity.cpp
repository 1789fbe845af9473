#include <algorithm>
#include <cmath>

#include "cost/constants.h"
#include "cost/selectivity.h"

#include "cost/rows.h"
#include "cost/statistics.h"
#include "query/facts.h"
#include "query/subquery.h"

namespace braid {
namespace {

// The table whose statistics describe a column, and the column's number there.
struct StatisticsOrigin {
    const Rel* leaf = nullptr;
    Col column;
};

StatisticsOrigin trace(const Rel* rel, Col column) {
    if (rel->op == Op::scan || rel->op == Op::local)
        return {rel, column};
    if (rel->op == Op::shared || rel->op == Op::sent)
        return trace(subquery_at(rel->id)->rel, origin_of(rel, column));
    const Expr* value = definition_of(rel->defs, column);
    const Col source = value == nullptr ? column : rel->op == Op::project ? as_column(value) : 0;
    const int index = input_with(rel, source);
    return index >= 0 && rel->op != Op::union_all ? trace(rel->inputs[index], source) : StatisticsOrigin();
}

double domain_of(const Rel* rel, const Expr* value) {
    const Col column = as_relabeled_column(value);
    return outputs(rel).has(column) ? spread_of(rel, column).domain : groups_in(rel, columns_in(value));
}

bool are_related(const Rel* left, const Expr* left_value, const Rel* right, const Expr* right_value) {
    const Col one = as_relabeled_column(left_value);
    const Col other = as_relabeled_column(right_value);
    return outputs(left).has(one) && outputs(right).has(other) &&
           relatives_of(left, one).meets(relatives_of(right, other));
}

// The conditions that make values of two inputs equal. They are judged together, as they are seldom independent.
class Equijoin {
public:
    Equijoin(const Rel* left, const Rel* right) : left_{left}, right_{right} {}

    bool is_between(const Rel* one, const Rel* other) const {
        return (left_.rel == one && right_.rel == other) || (left_.rel == other && right_.rel == one);
    }

    void add(const Expr* left_value, const Expr* right_value) {
        // Values that were picked to match are not scattered over their domain, so no row must be lost twice.
        const bool is_picked = are_related(left_.rel, left_value, right_.rel, right_value);
        const double domain = is_picked ? Max(groups_in(left_.rel, columns_in(left_value)),
                                              groups_in(right_.rel, columns_in(right_value)))
                                        : Max(domain_of(left_.rel, left_value), domain_of(right_.rel, right_value));
        combinations_ *= domain;
        most_ = Max(most_, domain);
        is_picked_ |= is_picked;
        note_value(left_, left_value, is_picked);
        note_value(right_, right_value, is_picked);
        ++count_;
    }

    void add(const Comparison& equality) {
        if (columns_in(equality.left).meets(outputs(left_.rel)))
            add(equality.left, equality.right);
        else
            add(equality.right, equality.left);
    }

    // Of all pairs of rows.
    double share() const { return present_ / std::min(combinations_, std::max(most_, most_combinations())); }

    // Of the left rows, those with a match.
    double matched_share() const { return Min(1.0, groups_in(right_.rel, right_.columns) * share()); }

private:
    struct Side {
        const Rel* rel;
        Cols columns;
        double population = 1;
    };

    // Where the columns are a key of just one side, the other is taken to refer to it, and so to have no others.
    double most_combinations() const {
        const auto size_of = [&](const Side& side) { return is_picked_ ? rows_of(side.rel) : side.population; };
        const auto is_key = [&](const Side& side) { return count_ > 1 && seems_unique(side.rel, side.columns); };
        if (is_key(left_) == is_key(right_))
            return Max(size_of(left_), size_of(right_));
        return size_of(is_key(left_) ? left_ : right_);
    }

    void note_value(Side& side, const Expr* value, bool is_picked) {
        side.columns |= columns_in(value);
        const Col column = as_relabeled_column(value);
        if (!outputs(side.rel).has(column))
            return;
        const Spread spread = spread_of(side.rel, column);
        side.population = Max(side.population, spread.population);
        present_ *= is_picked ? 1 : 1 - Min(spread.null_fraction, assumed::most_null_share);
    }

    Side left_;
    Side right_;
    int count_ = 0;
    double combinations_ = 1;
    double most_ = 1;
    double present_ = 1;
    bool is_picked_ = false;
};

// Keys that come from one result go together, and so do keys for one column: each after the first counts for less.
double keys_selectivity(const Rel* input, const Vec<Expr*>& conditions) {
    struct Filter {
        double share;
        Cols column;
        const Rel* source;
    };
    Vec<Filter> filters;
    for (const Expr* condition : conditions) {
        const Subquery* keys = keys_in(condition);
        if (keys == nullptr || keys->only_gates)
            continue;
        const Comparison equality = as_comparison(test_on(AS(SubPlan, condition), keys->columns));
        if (!equality)
            continue;
        const double count = groups_in(keys->rel, Cols::of(keys->columns));
        const double domain = are_related(input, equality.left, keys->rel, equality.right)
                                  ? groups_in(input, columns_in(equality.left))
                                  : Max(domain_of(input, equality.left), domain_of(keys->rel, equality.right));
        filters.push({Min(1.0, count / domain), columns_in(condition), keys->rel});
    }
    std::sort(filters.begin(), filters.end(),
              [](const Filter& left, const Filter& right) { return left.share < right.share; });
    double share = 1;
    for (const Filter& filter : filters) {
        double weight = 1;
        for (const Filter* earlier = filters.begin(); earlier != &filter; ++earlier)
            weight *= earlier->column == filter.column   ? 0
                      : earlier->source == filter.source ? assumed::weight_of_related_keys
                                                         : 1;
        share *= std::pow(filter.share, weight);
    }
    return share;
}

double guess(const Rel* input, const Expr* condition) {
    if (is_orclause(condition)) {
        double none = 1;
        for (const Expr* arm : each<Expr>(AS(BoolExpr, condition)->args))
            none *= 1 - selectivity(input, vec_of<Expr>(make_ands_implicit(expr_of(arm))));
        return 1 - none;
    }
    const Comparison comparison = as_comparison(condition, outputs(input));
    if (comparison.is_equality())
        return 1 / groups_in(input, columns_in(comparison.left));
    return as_comparison(condition).is_equality() ? assumed::unknown_equality : assumed::unknown_condition;
}

// The input of a join that supplies all the join's columns in the value, or -1.
int supplier(const Rel* join, const Expr* value, Cols all) {
    const Cols read = columns_in(value) & all;
    const int index = read.empty() ? -1 : input_with(join, read.first());
    return index >= 0 && read.within(outputs(join->inputs[index])) ? index : -1;
}

// Sorts equalities between two inputs into equijoins, and returns the other conditions.
Vec<Expr*> find_equijoins(const Rel* join, const Vec<Expr*>& conditions, Cols all, Vec<Equijoin>& equijoins) {
    Vec<Expr*> others;
    for (Expr* condition : conditions) {
        const Comparison equality = as_comparison(condition);
        const int left = equality.is_equality() ? supplier(join, equality.left, all) : -1;
        const int right = left >= 0 ? supplier(join, equality.right, all) : -1;
        if (right < 0 || left == right) {
            others.push(condition);
            continue;
        }
        const Rel* earlier = join->inputs[Min(left, right)];
        const Rel* later = join->inputs[Max(left, right)];
        int index = 0;
        while (index < equijoins.size() && !equijoins[index].is_between(earlier, later))
            ++index;
        if (index == equijoins.size())
            equijoins.push(Equijoin(earlier, later));
        equijoins[index].add(equality);
    }
    return others;
}

// What a left, semi or anti join multiplies the rows by.
double factor_of(const Rel* join, int index, Cols all) {
    Vec<Equijoin> equijoins;
    const int other_conditions = find_equijoins(join, join->ons[index], all, equijoins).size();
    double matches = rows_of(join->inputs[index]) * std::pow(assumed::unknown_condition, other_conditions);
    double matched = other_conditions > 0 ? 1 - assumed::unknown_condition / 2 : 1;
    for (const Equijoin& equijoin : equijoins) {
        matches *= equijoin.share();
        matched *= equijoin.matched_share();
    }
    matched = Min(matched, matches);
    if (join->kinds[index] == JoinKind::left)
        return matches + 1 - matched;
    return join->kinds[index] == JoinKind::semi ? matched : Max(1 - matched, assumed::least_unmatched_share);
}

} // namespace

double selectivity(const Rel* input, const Vec<Expr*>& conditions) {
    struct OnTable {
        const Rel* leaf;
        Vec<Expr*> conditions;
    };
    Vec<OnTable> tables;
    double share = keys_selectivity(input, conditions);
    for (Expr* condition : conditions) {
        const Cols read = columns_in(condition) & outputs(input);
        // A table's statistics describe the rows within its bounds.
        if (read.empty() || keys_in(condition) != nullptr || input->bounds.contains(condition))
            continue;
        const Rel* leaf = trace(input, read.first()).leaf;
        Vec<Def> renames;
        for (const Col column : read) {
            const StatisticsOrigin origin = trace(input, column);
            leaf = origin.leaf == leaf ? leaf : nullptr;
            if (leaf != nullptr && origin.column != column)
                renames.push({column, var(origin.column)});
        }
        if (leaf == nullptr) {
            share *= guess(input, condition);
            continue;
        }
        if (tables.empty() || tables.back().leaf != leaf)
            tables.push({leaf});
        tables.back().conditions.push(substitute(condition, renames));
    }
    for (const OnTable& table : tables) {
        uint64 key = table.leaf->table != nullptr ? table.leaf->table->relid : 0;
        for (const Expr* condition : table.conditions)
            key = (key ^ reinterpret_cast<uintptr_t>(condition)) * 0x9E3779B97F4A7C15ULL + (key >> 29);
        share *= workspace->selectivities.get(key, [&] { return table_selectivity(table.leaf, table.conditions); });
    }
    return share;
}

double join_rows(const Rel* join) {
    Cols all;
    for (const Rel* input : join->inputs)
        all |= outputs(input);
    Vec<Equijoin> equijoins;
    const Vec<Expr*> others = find_equijoins(join, join->conditions, all, equijoins);
    // In logarithms, as the product of thirty tables is past any double before the conditions bring it back.
    double magnitude = 0;
    if (!others.empty()) {
        Rel* unfiltered = edit(join); // the join's own estimates are what is being worked out
        unfiltered->conditions = {};
        magnitude = std::log(selectivity(unfiltered, others));
    }
    for (const Equijoin& equijoin : equijoins)
        magnitude += std::log(equijoin.share());
    for (int index = 0; index < join->inputs.size(); ++index)
        magnitude += std::log(join->kinds[index] == JoinKind::inner ? rows_of(join->inputs[index])
                                                                    : factor_of(join, index, all));
    return std::exp(magnitude);
}

} // namespace braid
