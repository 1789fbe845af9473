#include <cmath>

#include "cost/constants.h"
#include "cost/rows.h"

#include "cost/selectivity.h"
#include "cost/statistics.h"
#include "query/bounds.h"
#include "query/facts.h"
#include "query/subquery.h"

extern "C" {
#include <optimizer/clauses.h>
#include <optimizer/optimizer.h>
#include <utils/fmgroids.h>
#include <utils/timestamp.h>
}

namespace braid {
namespace {

template <typename Key, typename Value, typename Compute>
Value remembered(Vec<std::pair<Key, Value>>& known, Key key, Compute compute) {
    for (const auto& [seen, value] : known)
        if (seen == key)
            return value;
    const Value value = compute();
    known.push({key, value});
    return value;
}

bool is_table(const Rel* rel) {
    return rel->op == Op::scan || rel->op == Op::local;
}

Cols inside(const Rel* reader, Cols columns) {
    return Cols::of(columns.list().map([&](Col column) { return origin_of(reader, column); }));
}

double constant_or(const Expr* expr, double otherwise) {
    const Const* constant = AS(Const, expr);
    return constant != nullptr ? static_cast<double>(DatumGetInt64(constant->constvalue)) : otherwise;
}

double aggregate_rows(const Rel* rel) {
    if (rel->sets.empty())
        return groups_in(rel->input(), columns_of(rel->keys));
    double rows = 0;
    for (const Cols set : rel->sets)
        rows += groups_in(rel->input(), set);
    return rows;
}

// Of generate_series over timestamps, which PostgreSQL estimates only from version 18 on; else 0.
double periods_in(const Expr* expr) {
    const FuncExpr* call = AS(FuncExpr, expr);
    const Vec<Oid> series{F_GENERATE_SERIES_TIMESTAMP_TIMESTAMP_INTERVAL,
                          F_GENERATE_SERIES_TIMESTAMPTZ_TIMESTAMPTZ_INTERVAL};
    if (call == nullptr || !series.contains(call->funcid))
        return 0;
    const Vec<Const*> arguments = vec_of<Node>(call->args).map([](Node* argument) {
        return AS(Const, estimate_expression_value(workspace->root, argument));
    });
    if (arguments.any([](const Const* argument) { return argument == nullptr || argument->constisnull; }))
        return 0;
    const auto moment = [&](int index) { return static_cast<double>(DatumGetTimestamp(arguments[index]->constvalue)); };
    const Interval* step = DatumGetIntervalP(arguments[2]->constvalue);
    const double days = static_cast<double>(step->month) * DAYS_PER_MONTH + step->day;
    const double microseconds = days * USECS_PER_DAY + static_cast<double>(step->time);
    return microseconds != 0 ? std::floor((moment(1) - moment(0)) / microseconds) + 1 : 0;
}

// A function's estimator may look its arguments up among the planner's relations, where Braid's columns are not.
double rows_of_call(const Expr* call) {
    Expr* opaque = replace_nodes(call, [](Node* node) -> Param* {
        if (!IsA(node, Var) && !IsA(node, SubPlan))
            return nullptr;
        return make<Param>(Expr{T_Param}, PARAM_EXEC, 0, exprType(node), exprTypmod(node), exprCollation(node), -1);
    });
    const double periods = periods_in(opaque);
    return periods > 0 ? periods : expression_returns_set_rows(workspace->root, node_of(opaque));
}

// The functions of one select list yield their rows side by side.
double rows_per_row(const Rel* expand) {
    double most = 1;
    each_expression(expand, [&](const Expr* value) {
        each_node(value, [&](Node* node) {
            if (IsA(node, FuncExpr) && castNode(FuncExpr, node)->funcretset)
                most = Max(most, rows_of_call(expr_of(node)));
        });
    });
    return most;
}

double work_out_rows(const Rel* rel) {
    check_stack_depth();
    switch (rel->op) {
    case Op::table:
    case Op::scan:
    case Op::local:
        return table_rows(rel);
    case Op::function:
        return rows_of_call(rel->exprs[0]);
    case Op::values:
        return rel->row_count;
    case Op::shared:
    case Op::sent:
        return rows_of(subquery_at(rel->id)->rel);
    case Op::work_table:
    case Op::fragments:
        return assumed::rounds_of_recursion;
    case Op::filter:
        return seems_unique(rel, {}) ? 1 : rows_of(rel->input()) * selectivity(rel->input(), rel->conditions);
    case Op::expand:
        return rows_of(rel->input()) * rows_per_row(rel);
    case Op::join:
        return join_rows(rel);
    case Op::full_join:
        return rows_of(rel->inputs[0]) + rows_of(rel->inputs[1]);
    case Op::aggregate:
    case Op::distinct_on:
        return aggregate_rows(rel);
    case Op::sort:
        return Min(rows_of(rel->input()),
                   constant_or(rel->count(), rel->count() != nullptr ? assumed::rows_of_unknown_limit : INFINITY));
    case Op::set_operation:
        return rel->operation == SETOP_INTERSECT ? Min(rows_of(rel->inputs[0]), rows_of(rel->inputs[1]))
                                                 : rows_of(rel->input());
    case Op::recursion:
        return rows_of(rel->inputs[0]) + assumed::rounds_of_recursion * rows_of(rel->inputs[1]);
    default:
        double rows = 0;
        for (const Rel* input : rel->inputs)
            rows += rows_of(input);
        return rows;
    }
}

// Of `groups` spread evenly over `rows`, those that a random `kept` of the rows still have.
double surviving(double groups, double rows, double kept) {
    return kept >= rows ? groups : groups * -std::expm1(rows / groups * std::log1p(-kept / rows));
}

// Columns of one table are seldom independent, so each further one counts for less.
double table_groups(const Rel* leaf, Cols columns) {
    double product = 1;
    double largest = 1;
    for (const Col column : columns) {
        const double distinct = column_statistics(leaf, column).distinct;
        product *= distinct;
        largest = Max(largest, distinct);
    }
    const bool is_guess = columns.list().any([&](Col column) { return column_statistics(leaf, column).is_guess; });
    const double rows = is_guess ? Max(table_rows(leaf) / assumed::rows_per_unknown_group, 1.0) : table_rows(leaf);
    return Max(largest, product * -std::expm1(-rows / product) *
                            (product < rows && columns.size() > 1 ? assumed::combinations_present : 1));
}

// A field, an hstore's value, the top of a path or a place's cell in a grid.
bool takes_part_of_added_type(Node* node) {
    const List* arguments = IsA(node, FuncExpr) ? castNode(FuncExpr, node)->args
                            : IsA(node, OpExpr) ? castNode(OpExpr, node)->args
                                                : NIL;
    if (list_length(arguments) < 2)
        return IsA(node, FieldSelect);
    const Oid type = type_of(nth<Expr>(arguments, 0));
    return type >= FirstNormalObjectId && get_typtype(type) == TYPTYPE_BASE;
}

// The most values that an expression has, given that its columns have `inputs` combinations.
double values_of(const Expr* value, const Rel* input, double inputs) {
    if (type_of(value) == BOOLOID)
        return Min(inputs, 2);
    if (const CaseExpr* choice = AS(CaseExpr, value);
        choice != nullptr && IsA(nth<CaseWhen>(choice->args, 0)->result, Const))
        return Min(inputs, list_length(choice->args) + 1);
    if (const CaseExpr* choice = AS(CaseExpr, value);
        choice != nullptr && list_length(choice->args) == 1 && IsA(choice->defresult, Const))
        return Min(inputs, groups_in(input, columns_in(nth<CaseWhen>(choice->args, 0)->result)) + 1);
    if (any_node(value, takes_part_of_added_type))
        return std::sqrt(inputs);
    const bool coarsens = any_node(value, [](Node* node) {
        const Oid function = IsA(node, FuncExpr) ? castNode(FuncExpr, node)->funcid
                             : IsA(node, OpExpr) ? get_opcode(castNode(OpExpr, node)->opno)
                                                 : InvalidOid;
        const Text name = OidIsValid(function) ? get_func_name(function) : "";
        return Vec<Text>{"date_trunc", "extract",  "date_part", "to_char",      "date",    "int4mod", "int8mod",
                         "int4div",    "int84div", "floor",     "width_bucket", "left",    "substr",  "substring",
                         "round",      "trunc",    "ceil",      "split_part",   "date_bin"}
            .any([&](Text known) { return same_text(known, name); });
    });
    return coarsens ? std::sqrt(inputs) : inputs;
}

double projection_groups(const Rel* rel, Cols columns) {
    const Rel* input = rel->input();
    Cols plain = columns - columns_of(rel->defs);
    Cols all_read = plain;
    Vec<std::pair<Cols, double>> coarsened;
    for (const Def& def : rel->defs) {
        const Cols read = columns_in(def.value) & outputs(input);
        if (!columns.has(def.column))
            continue;
        if (rel->op != Op::project)
            return rows_of(rel);
        all_read |= read;
        const double inputs = groups_in(input, read);
        const double values = values_of(def.value, input, inputs);
        // The year and the month of one date are hardly more than its months.
        const bool is_further_part = coarsened.any([&](const auto& earlier) { return earlier.first == read; });
        if (values == inputs)
            plain |= read;
        else
            coarsened.push({read, is_further_part ? Min(values, 2.0) : values});
    }
    double groups = groups_in(input, plain);
    for (const auto& [read, values] : coarsened)
        groups *= values;
    return Min(groups, groups_in(input, all_read));
}

double filter_groups(const Rel* rel, Cols columns) {
    const Rel* input = rel->input();
    const Cols varying = columns - pinned_by(rel->conditions, outputs(rel));
    const double share = selectivity(
        input, rel->conditions.where([&](Expr* term) { return (columns_in(term) & outputs(rel)).within(varying); }));
    return surviving(Max(groups_in(input, varying) * share, 1.0), Max(rows_of(input) * share, 1.0), rows_of(rel));
}

// A column that is equal to another has no more values than that one.
double join_groups(const Rel* rel, Cols columns) {
    if (rel->op == Op::join && seems_unique(rel, columns))
        return rows_of(rel);
    double product = 1;
    for (int index = 0; index < rel->inputs.size(); ++index) {
        const Rel* input = rel->inputs[index];
        const Cols own = columns & outputs(input);
        double groups = groups_in(input, own);
        if (own.empty()) {
            product *= groups;
            continue;
        }
        for (const Expr* condition : rel->conditions) {
            const ColumnPair pair = as_equal_columns(condition).from(own);
            const int other = pair ? input_with(rel, pair.right) : -1;
            if (other >= 0)
                groups = Min(groups, groups_in(rel->inputs[other], Cols::only(pair.right)) *
                                         groups_in(input, own - Cols::only(pair.left)));
        }
        product *= groups;
    }
    if (product <= 1)
        return product;
    return product * -std::expm1(-Max(rows_of(rel), 1.0) / product);
}

// Branches share the values that recur often, like stores, and not those that hardly recur, like order numbers.
double combined_distinct(double largest, double sum, double rows) {
    return largest + (sum - largest) * Min(1.0, assumed::rows_per_recurring_value * sum / rows);
}

double union_groups(const Rel* rel, Cols columns) {
    double largest = 0;
    double sum = 0;
    for (const Rel* branch : rel->inputs) {
        largest = Max(largest, groups_in(branch, columns));
        sum += groups_in(branch, columns);
    }
    return columns.list().any([&](Col column) { return has_bound(rel->input(), column); })
               ? sum
               : combined_distinct(largest, sum, rows_of(rel));
}

double work_out_groups(const Rel* rel, Cols columns) {
    check_stack_depth();
    switch (rel->op) {
    case Op::scan:
    case Op::local:
        return table_groups(rel, columns);
    case Op::shared:
    case Op::sent:
        return groups_in(subquery_at(rel->id)->rel, inside(rel, columns));
    case Op::filter:
        return filter_groups(rel, columns);
    case Op::project:
    case Op::expand:
    case Op::window:
        return projection_groups(rel, columns);
    case Op::join:
    case Op::full_join:
        return join_groups(rel, columns);
    case Op::union_all:
        return union_groups(rel, columns);
    default:
        return !rel->inputs.empty() && !columns.meets(columns_of(rel->defs)) ? groups_in(rel->input(), columns)
                                                                             : rows_of(rel);
    }
}

Spread filter_spread(const Rel* rel, Col column) {
    const Rel* input = rel->input();
    Spread spread = spread_of(input, column);
    if (rel->conditions.all([&](Expr* term) { return input->bounds.contains(term); }))
        return spread;
    const auto is_ordered = [&](Col any) {
        return is_table(input) && outputs(input).has(any) &&
               std::fabs(column_statistics(input, any).correlation) > assumed::ordered_correlation;
    };
    const Cols rising =
        is_ordered(column) ? Cols::of(shape_of(rel).reads.list().where(is_ordered)) : Cols::only(column);
    Vec<Expr*> narrowing;
    for (Expr* condition : rel->conditions.where([&](Expr* term) { return !input->bounds.contains(term); })) {
        if (const Subquery* keys = keys_in(condition)) {
            const Col filtered = as_relabeled_column(as_comparison(expr_of(AS(SubPlan, condition)->testexpr)).left);
            if (filtered == column && !keys->only_gates)
                spread.relatives |= relatives_of(keys->rel, keys->columns[0]);
            else if (rising.has(filtered) && !keys->only_gates)
                spread.domain *=
                    Min(1.0, spread_of(keys->rel, keys->columns[0]).domain / spread_of(input, filtered).domain);
        } else if (Expr* part = implied_for(condition, rising | shape_of(rel).free);
                   part != nullptr && (as_comparison(part) || IsA(part, BoolExpr))) {
            narrowing.push(part);
        }
    }
    spread.domain = Max(spread.domain * selectivity(input, narrowing), 1.0);
    return spread;
}

Spread join_spread(const Rel* rel, Col column) {
    Spread spread = spread_of(rel->inputs[input_with(rel, column)], column);
    Vec<Expr*> binding = rel->conditions;
    for (int index = 1; index < rel->inputs.size(); ++index)
        if (rel->kinds[index] == JoinKind::semi)
            binding.append(rel->ons[index]);
    for (const Expr* condition : binding) {
        if (!columns_in(condition).has(column))
            continue;
        const ColumnPair pair = as_equal_columns(condition);
        if (!pair)
            continue;
        const Col other = pair.left == column ? pair.right : pair.left;
        const int position = input_with(rel, other);
        if (position >= 0)
            spread.relatives |= relatives_of(rel->inputs[position], other);
    }
    return spread;
}

Spread union_spread(const Rel* rel, Col column) {
    Spread spread = spread_of(rel->input(), column);
    double sum = 0;
    double largest = 0;
    spread.population = 0;
    for (const Rel* branch : rel->inputs) {
        const Spread part = spread_of(branch, column);
        sum += part.domain;
        largest = Max(largest, part.domain);
        spread.population += part.population;
    }
    spread.domain = has_bound(rel->input(), column) ? sum : combined_distinct(largest, sum, spread.population);
    return spread;
}

Spread work_out_spread(const Rel* rel, Col column) {
    check_stack_depth();
    if (is_table(rel)) {
        const ColumnStatistics statistics = column_statistics(rel, column);
        return {statistics.distinct, table_rows(rel), statistics.null_fraction, static_cast<double>(statistics.width)};
    }
    if (rel->op == Op::shared || rel->op == Op::sent)
        return spread_of(subquery_at(rel->id)->rel, origin_of(rel, column));
    if (rel->op == Op::filter)
        return filter_spread(rel, column);
    if (rel->op == Op::union_all)
        return union_spread(rel, column);
    if (rel->op == Op::join)
        return join_spread(rel, column);
    const Expr* value = definition_of(rel->defs, column);
    const Col source = value == nullptr ? column : rel->op == Op::project ? as_relabeled_column(value) : 0;
    if (const int index = input_with(rel, source); index >= 0)
        return spread_of(rel->inputs[index], source);
    const ColumnType type = type_of(column);
    const double width = type.type == NUMERICOID
                             ? assumed::computed_numeric_bytes
                             : Min(get_typavgwidth(type.type, type.typmod), assumed::most_computed_bytes);
    return {groups_in(rel, Cols::only(column)), rows_of(rel), 0, width};
}

} // namespace

Estimate& estimate_of(const Rel* rel) {
    if (rel->estimate == nullptr)
        rel->estimate = make<Estimate>();
    return *rel->estimate;
}

double rows_of(const Rel* rel) {
    if (estimate_of(rel).rows < 0) {
        const double rows = work_out_rows(rel);
        estimate_of(rel).rows = rows >= 1 ? Min(rows, assumed::most_rows) : 1;
    }
    return estimate_of(rel).rows;
}

double groups_in(const Rel* rel, Cols columns) {
    const Cols own = columns & outputs(rel);
    if (own.empty())
        return 1;
    return remembered(estimate_of(rel).groups, own, [&] {
        const double groups = work_out_groups(rel, own);
        return groups >= 1 ? Min(groups, rows_of(rel)) : 1;
    });
}

Spread spread_of(const Rel* rel, Col column) {
    return remembered(estimate_of(rel).spreads, column, [&] { return work_out_spread(rel, column); });
}

Cols relatives_of(const Rel* rel, Col column) {
    return spread_of(rel, column).relatives | Cols::only(column);
}

double width_of(const Rel* rel, Cols columns) {
    double width = 0;
    for (const Col column : columns& outputs(rel))
        width += spread_of(rel, column).width;
    return width;
}

} // namespace braid
