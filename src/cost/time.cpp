#include <algorithm>
#include <cmath>

#include "cost/constants.h"
#include "cost/time.h"

#include "catalog/source_kind.h"
#include "cost/indexes.h"
#include "cost/rows.h"
#include "cost/selectivity.h"
#include "cost/statistics.h"
#include "query/facts.h"
#include "query/relay.h"
#include "query/subquery.h"
#include "remote/traits.h"
#include "writer/writer.h"

namespace braid {
namespace {

Estimate& current_estimate(const Rel* rel) {
    Estimate& estimate = estimate_of(rel);
    if (std::exchange(estimate.epoch, workspace->epoch) != workspace->epoch) {
        estimate.work = {};
        estimate.times = {};
    }
    return estimate;
}

double work_at(const Rel* rel, Site site);

double filter_work(const Rel* rel, Site site) {
    const Rel* input = rel->input();
    double work = work_at(input, site) +
                  rows_of(input) * ms::evaluate * Min(rel->conditions.size(), assumed::conditions_evaluated);
    if (input->op != Op::scan) // only a table has indexes
        return work;
    const Vec<Expr*> own = rel->conditions.where([&](Expr* term) { return !input->bounds.contains(term); });
    for (const Col column : columns_in(own))
        work = std::min(work, search_work(input, column, rel->conditions, site));
    return work;
}

// To look up so many values of the column by an index; infinite if there is none.
double lookup_work(const Rel* rel, Col column, double probes, Site site) {
    if (rel->op == Op::scan)
        return !is_indexed(rel, column, site)
                   ? INFINITY
                   : probes * ms::index_probe +
                         fetch_by_index(rel, column, probes * rows_of(rel) / groups_in(rel, Cols::only(column)));
    if (rel->op != Op::filter && rel->op != Op::project && rel->op != Op::union_all && rel->op != Op::join)
        return INFINITY;
    const Expr* value = definition_of(rel->defs, column);
    const Col source = value != nullptr ? as_relabeled_column(value) : column;
    double work = 0;
    for (const Rel* input : rel->inputs)
        work += rel->op == Op::join && !outputs(input).has(source) ? work_at(input, site)
                                                                   : lookup_work(input, source, probes, site);
    return work;
}

// The largest input streams past hash tables of the others.
double hash_join_work(const Rel* rel) {
    double largest = 0;
    double sum = 0;
    for (const Rel* input : rel->inputs) {
        largest = Max(largest, rows_of(input));
        sum += rows_of(input);
    }
    return (sum - largest) * ms::hash_row + (largest + rows_of(rel) * (rel->inputs.size() - 1)) * ms::probe_row;
}

// How often an input of a join is evaluated.
double repeats_of(const Rel* rel, int index) {
    if (rel->op != Op::join)
        return 1;
    double repeats = 1;
    for (int earlier = 0; earlier < index; ++earlier)
        if (shape_of(rel->inputs[index]).free.meets(outputs(rel->inputs[earlier])))
            repeats = Max(repeats, rows_of(rel->inputs[earlier]));
    return repeats;
}

double sort_work(double rows) {
    return rows * ms::compare_rows * std::log2(rows + 1);
}

// A source takes sent rows for 200 distinct values unless one column is their key. It then expects long hash chains,
// and sorts both sides or probes an index instead.
bool defeats_hashing(const Rel* input) {
    return input->op == Op::sent && input->keys.size() != 1 && rows_of(input) > assumed::most_sent_rows_hashed;
}

double join_work(const Rel* rel, Site site) {
    double work = hash_join_work(rel);
    for (int index = 0; index < rel->inputs.size(); ++index) {
        const Rel* input = rel->inputs[index];
        const bool is_sorted =
            rel->inputs.any([&](const Rel* other) { return other != input && defeats_hashing(other); });
        const double whole =
            work_at(input, site) * repeats_of(rel, index) + (is_sorted ? sort_work(rows_of(input)) : 0);
        double best = whole;
        for (const Expr* condition : rel->conditions + rel->ons[index]) {
            const ColumnPair pair = as_equal_columns(condition).from(outputs(input));
            const int other = pair ? input_with(rel, pair.right) : -1;
            if (other >= 0 && rows_of(rel->inputs[other]) < rows_of(input))
                best = std::min(best, lookup_work(input, pair.left, rows_of(rel->inputs[other]), site) -
                                          rows_of(input) * ms::probe_row * assumed::probes_saved_by_index);
        }
        work += best;
    }
    return Max(work, rows_of(rel) * ms::probe_row);
}

bool sorts_its_input(const Def& aggregate) {
    const Aggref* call = AS(Aggref, aggregate.value);
    return call != nullptr && call->aggorder != NIL;
}

// Of the operator alone.
double operator_work(const Rel* rel) {
    const double rows = rel->inputs.empty() ? rows_of(rel) : rows_of(rel->input());
    switch (rel->op) {
    case Op::scan:
    case Op::local:
        return scan_work(rel);
    case Op::join:
    case Op::full_join:
    case Op::set_operation:
        return hash_join_work(rel);
    case Op::aggregate:
        return rows * ((rel->keys.empty() ? 0 : ms::group_row) + ms::advance_aggregate * rel->defs.size()) *
                   Max(rel->sets.size(), 1) +
               rows_of(rel) * (ms::make_group + ms::advance_aggregate * (rel->defs.size() + rel->keys.size())) +
               (rel->defs.any(sorts_its_input) ? sort_work(rows) : 0);
    case Op::sort:
        if (rel->order.empty())
            return 0;
        if (rows_of(rel) < rows * assumed::top_rows_share)
            return rows * ms::compare_rows * assumed::top_rows_comparisons;
        return sort_work(rows);
    case Op::window:
    case Op::distinct_on:
        return sort_work(rows) + rows * ms::group_row;
    case Op::union_all:
    case Op::barrier:
        return 0;
    default:
        return rows * ms::evaluate * Max(rel->conditions.size() + rel->defs.size(), 1);
    }
}

// Visits each with the number of times that the operator evaluates it.
template <typename Visitor> void each_correlated_subquery(const Rel* rel, Visitor visit) {
    each_expression(rel, [&](const Expr* expr) {
        for (const int id : subqueries_in(expr)) {
            if (stands_alone(subquery_at(id)->rel))
                continue;
            const bool is_last_test = rel->op == Op::filter || rel->op == Op::join;
            visit(subquery_at(id)->rel, rel->inputs.empty() ? 1
                                        : is_last_test      ? Min(rows_of(rel) * assumed::tested_per_result_row,
                                                             rel->op == Op::join ? INFINITY : rows_of(rel->input()))
                                                            : rows_of(rel->input()));
        }
    });
}

// A block whose lowest and highest values lie outside a range is not read.
double share_of_blocks(const Rel* filter) {
    const Rel* scan = filter->input();
    double share = 1;
    for (const Col column : columns_in(filter->conditions) & outputs(scan)) {
        const double correlation = std::abs(column_statistics(scan, column).correlation);
        const Vec<Expr*> searched =
            filter->conditions.where([&](Expr* term) { return searched_column(term, outputs(scan)) == column; });
        if (correlation > assumed::ordered_correlation && !searched.empty())
            share = std::min(share, selectivity(scan, searched) + assumed::rows_per_columnar_block / rows_of(scan));
    }
    return share;
}

// A row that fails an OR has been tested by each of its arms.
double work_of_alternatives(const Rel* filter) {
    const Vec<Expr*> alternatives = filter->conditions.where(is_orclause);
    if (alternatives.empty())
        return 0;
    int tests = 0;
    for (const Expr* term : alternatives)
        each_node(term, [&](Node* node) { tests += IsA(node, OpExpr) ? 1 : 0; });
    const Vec<Expr*> others = filter->conditions.where([](Expr* term) { return !is_orclause(term); });
    return rows_of(filter->input()) * selectivity(filter->input(), others) * tests * ms::evaluate;
}

// It has no indexes, and turns a correlated subquery into a join.
double columnar_work(const Rel* rel, Site site) {
    if (rel->op == Op::scan)
        return ms::open_columnar_table + rows_of(rel) * ms::scan_columnar_row;
    double work = operator_work(rel) * speed::columnar_work;
    for (const Rel* input : rel->inputs)
        work += work_at(input, site);
    if (rel->op == Op::filter && rel->input()->op == Op::scan) {
        work = ms::open_columnar_table + (work - ms::open_columnar_table) * share_of_blocks(rel);
        work += work_of_alternatives(rel) * speed::columnar_work;
    }
    each_correlated_subquery(rel, [&](const Rel* subquery, double repeats) {
        work += work_at(subquery, site) + repeats * ms::hash_row * speed::columnar_work;
    });
    return work;
}

double row_by_row_work(const Rel* rel, Site site) {
    double work = 0;
    if (rel->op == Op::filter) {
        work = filter_work(rel, site);
    } else if (rel->op == Op::join) {
        work = join_work(rel, site);
    } else {
        work = operator_work(rel);
        for (const Rel* input : rel->inputs)
            work += work_at(input, site);
    }
    each_correlated_subquery(rel,
                             [&](const Rel* subquery, double repeats) { work += work_at(subquery, site) * repeats; });
    return work;
}

double work_at(const Rel* rel, Site site) {
    check_stack_depth();
    for (const auto& [known, work] : current_estimate(rel).work)
        if (known == site)
            return work;
    const double work = is_columnar(site) ? columnar_work(rel, site) : row_by_row_work(rel, site);
    current_estimate(rel).work.push({site, work});
    return work;
}

double sending_time(const Rel* rel, Site site, const remote::LinkFigures& link) {
    double time = 0;
    const auto add = [&](const Rel* source, Cols columns, double rows, double per_value) {
        time += ms::start_statement +
                rows * ((per_value + dialect_at(site).value_ms) * columns.size() +
                        (width_of(source, columns) + assumed::value_header_bytes * columns.size()) / link.bytes_per_ms);
    };
    each_rel(rel, [&](const Rel* part) {
        if (part->op == Op::sent)
            add(part, outputs(part), rows_of(part), ms::send_value);
        for (const Expr* condition : part->conditions)
            if (const Subquery* keys = keys_in(condition); keys != nullptr && !keys->only_gates)
                add(keys->rel, Cols::of(keys->columns), groups_in(keys->rel, Cols::of(keys->columns)), ms::send_key);
    });
    return time;
}

double own_time(const Rel* rel, Cols needed);

double hub_time(const Rel* rel, Cols needed) {
    double sum = 0;
    double longest = 0;
    for (int index = 0; index < rel->inputs.size(); ++index) {
        const double time = own_time(rel->inputs[index], needed_of_input(rel, index, needed)) * repeats_of(rel, index);
        sum += time;
        longest = Max(longest, time);
    }
    each_correlated_subquery(rel,
                             [&](const Rel* subquery, double repeats) { sum += own_time(subquery, {}) * repeats; });
    return operator_work(rel) + (rel->op == Op::union_all ? sum - speed::overlap * (sum - longest) : sum);
}

// Without the subqueries that are computed once.
double own_time(const Rel* rel, Cols needed) {
    check_stack_depth();
    for (const auto& [known, time] : current_estimate(rel).times)
        if (known == needed)
            return time;
    double time = INFINITY;
    if (is_remote(rel))
        for (const Site site : sites_of(rel))
            time = std::min(time, fetch_time(rel, needed, site));
    else
        time = hub_time(rel, needed);
    current_estimate(rel).times.push({needed, time});
    return time;
}

// The subqueries whose rows go on to another site, so that the hub does not keep them.
Vec<int> relayed_subqueries(const Rel* root) {
    Vec<int> ids;
    const auto add_those_of = [&](const Rel* plan) {
        if (shape_of(plan).has_relay)
            ids.append(relayed_results(plan).map([](const Rel* result) { return result->id; }));
    };
    add_those_of(root);
    for (const int id : subqueries_below(root))
        add_those_of(subquery_at(id)->rel);
    return ids;
}

} // namespace

bool is_columnar(Site site) {
    return catalog::kind_of(workspace->sites[site].server).is_columnar;
}

bool reads_all_first(const Rel* rel) {
    return rel->op == Op::aggregate || rel->op == Op::distinct_on || (rel->op == Op::sort && !rel->order.empty());
}

double fetch_time(const Rel* rel, Cols needed, Site site) {
    const remote::LinkFigures link = remote::link_to(workspace->sites[site].server);
    const double work = work_at(rel, site);
    const double speed = work < assumed::least_parallel_ms ? 1 : 1 + (link.parallelism - 1) * speed::worker_efficiency;
    const double bytes = width_of(rel, needed) + assumed::value_header_bytes * (needed.size() + 2);
    const double handling = ms::transfer_row + ms::transfer_value * needed.size();
    // The columnar engine is on the hub's machine.
    const double per_row =
        is_columnar(site) ? handling * speed::columnar_transfer : handling + bytes / link.bytes_per_ms;
    const double penalty = link.is_down && sites_of(rel).size() > 1 ? assumed::unreachable_ms : 0;
    return link.round_trip_ms + ms::start_statement + sending_time(rel, site, link) + work / speed +
           rows_of(rel) * per_row + penalty;
}

double hub_work(const Rel* rel) {
    check_stack_depth();
    if (is_remote(rel))
        return 0;
    double work = operator_work(rel);
    for (const Rel* input : rel->inputs)
        work += hub_work(input);
    return work;
}

Vec<Site> ranked_sites(const Rel* rel, Cols needed) {
    if (sites_of(rel).size() == 1)
        return sites_of(rel).list();
    Site named = -1;
    any_rel(rel, [&](const Rel* part) { return part->op == Op::scan && (named = part->table->copies[0].site) >= 0; });
    Vec<std::pair<double, Site>> ranked = sites_of(rel).list().map([&](Site site) {
        const double time = fetch_time(rel, needed, site);
        return std::pair{site == named ? time * threshold::replica_time_share - ms::start_statement : time, site};
    });
    std::sort(ranked.begin(), ranked.end());
    return ranked.map([](const auto& entry) { return entry.second; });
}

double time_of(const Rel* rel, Cols needed) {
    double time = own_time(rel, needed);
    const Vec<int> relayed = relayed_subqueries(rel);
    for (const int id : subqueries_below(rel)) {
        const Subquery* subquery = subquery_at(id);
        time += own_time(subquery->rel, Cols::of(subquery->columns));
        if (subquery->is_shared && !relayed.contains(id))
            time += rows_of(subquery->rel) * ms::store_row;
    }
    return time;
}

} // namespace braid
