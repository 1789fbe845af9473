#include "planner/fragment_set.h"

#include <algorithm>
#include <cmath>

#include "catalog/columns.h"
#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/time.h"
#include "dialects/extras.h"
#include "planner/gates.h"
#include "query/build.h"
#include "query/facts.h"
#include "query/may_fail.h"
#include "query/reliance.h"
#include "query/subquery.h"
#include "query/workspace.h"
#include "remote/traits.h"
#include "rules/joins/key_filters.h"
#include "rules/joins/sent_rows.h"
#include "rules/normalize/normalize.h"
#include "writer/guarded_values.h"
#include "writer/writer.h"

extern "C" {
#include <foreign/foreign.h>
}
#include "writer/dialect/prefilters.h"

namespace braid::planner {
namespace {

void note_replicas(const Rel* branch, Site site, Notes& notes) {
    each_rel(branch, [&](const Rel* rel) {
        if (rel->op != Op::scan || rel->table->copies.size() < 2)
            return;
        const Oid chosen = rel->table->copies.where([&](const Copy& copy) { return copy.site == site; })[0].relid;
        const Text note = psprintf("%s on %s for %s", catalog::visible_name(chosen),
                                   GetForeignServer(workspace->sites[site].server)->servername,
                                   catalog::visible_name(rel->table->relid));
        if (!notes.replicas.any([&](Text seen) { return same_text(seen, note); }))
            notes.replicas.push(note);
        if (chosen != rel->table->relid)
            note_fired(choose_replicas.name);
    });
}

void note_lost_indexes(const Vec<Col>& recollated, Notes& notes) {
    constexpr Text label = "Indexes Lost";
    for (const Col column : recollated) {
        const Text name = column_label(type_of(column).name, type_of(column).table);
        Remark* known =
            std::ranges::find_if(notes.remarks, [&](const Remark& one) { return same_text(one.label, label); });
        if (known == notes.remarks.end())
            notes.remarks.push({label, concat("those on ", name, ", as the source has another collation")});
        else if (strstr(known->text, name) == nullptr)
            known->text = concat(known->text, "; likewise on ", name);
    }
}

// Only then does one plan at the source suit every key, and planning it each time cost more than running it.
bool is_lookup(const Rel* branch) {
    return !any_rel(branch, [](const Rel* rel) {
        return rel->op == Op::filter && rel->input()->op == Op::scan && rows_of(rel) > threshold::most_rows_of_a_lookup;
    });
}

// Whether every table is narrowed to a few rows, by a filter or a join.
bool reads_few_rows(const Rel* rel) {
    if (rel->op == Op::scan)
        return false;
    const bool narrows = rel->op == Op::filter || rel->op == Op::join;
    if (narrows && rows_of(rel) > threshold::most_rows_of_a_lookup)
        return false;
    return rel->inputs.all([&](const Rel* input) { return input->op == Op::scan ? narrows : reads_few_rows(input); });
}

// A replica that planning has not contacted is not known to order text as the hub does, for one. If that leaves a
// statement on replicated tables with one site, another is asked, or a cached plan could never fail over.
Vec<Site> with_a_way_out(const Rel* branch, const Vec<Site>& ranked) {
    if (ranked.size() > 1 || !workspace->sites[ranked[0]].will_be_contacted)
        return ranked;
    Vec<Site> others;
    for (Site site = 0; site < workspace->sites.size(); ++site)
        if (!workspace->sites[site].will_be_contacted &&
            !any_rel(branch, [&](const Rel* rel) { return rel->op == Op::scan && !sites_of(rel).has(site); }))
            others.push(site);
    for (const Site site : others) {
        if (remote::link_to(workspace->sites[site].server).is_down)
            continue;
        allow_contact(site);
        if (runs_at(branch, site))
            return {ranked[0], site};
    }
    return ranked;
}

// An engine chooses how to group before it knows how many rows will come.
remote::Sql with_size_of_grouping(const remote::Sql& sql, const Rel* branch, const dialects::Dialect& dialect) {
    if (dialect.extras == nullptr)
        return sql;
    double rows = 0;
    each_rel_and_subquery(branch, [&](const Rel* rel) {
        if (rel->op == Op::aggregate && !rel->keys.empty())
            rows = Max(rows, rows_of(rel->input()));
    });
    if (rows < threshold::least_rows_in_large_grouping)
        return sql;
    return remote::joined(dialects::filled(dialect.extras->large_grouping, {psprintf("%.0f", std::log2(rows))}), sql);
}

} // namespace

bool is_plain_scan(const Rel* whole) {
    return shape_of(whole).subqueries.empty() && !any_rel(whole, [](const Rel* rel) {
               return rel->op != Op::scan && rel->op != Op::filter && rel->op != Op::project;
           });
}

int FragmentSetBuilder::add_value(Expr* value) {
    Expr* own = replace_nodes(value, [&](Node* node) -> Expr* {
        if (!IsA(node, Var) && !IsA(node, Param) && !IsA(node, SubPlan))
            return nullptr;
        if (!contains_equal(arguments, expr_of(node)))
            arguments.push(expr_of(node));
        Param* argument = makeNode(Param);
        *argument = {{T_Param}, PARAM_EXTERN, 1, exprType(node), exprTypmod(node), exprCollation(node), -1};
        while (!equal(arguments[argument->paramid - 1], node))
            ++argument->paramid;
        return expr_of(argument);
    });
    fix_opfuncids(node_of(own));
    // Among thousands of gates, only a repeat of a recent value is worth looking for.
    constexpr int most_compared = 64;
    for (int index = Max(set->values.size() - most_compared, 0); index < set->values.size(); ++index)
        if (equal(set->values[index], own))
            return index;
    set->values.push(own);
    return set->values.size() - 1;
}

Route FragmentSetBuilder::route_for(const RemoteSql& written, const Rel* branch, Site site) {
    Route route{endpoint_of(site), written.statement};
    const Vec<Oid> tables = route.statement.tables.map([](const remote::TableUse& use) { return use.relid; });
    note_statement(branch, site, tables, count_reliances() > 0 && reads_few_rows(branch));
    route.statement.sql = with_size_of_grouping(route.statement.sql, branch, dialect_at(site));
    route.statement.expected_rows = rows_of(branch);
    if (route.statement.sql.count(remote::Part::Kind::key) > 0)
        route.statement.needs_own_plan = !is_lookup(branch);
    for (Expr* parameter : written.parameters) {
        if (has_deferrable_error(parameter, site))
            route.deferrable.push({route.parameters.size(), !subqueries_in(parameter).empty()});
        route.statement.parameters.push({travel_type(type_of(parameter))});
        route.parameters.push(add_value(parameter));
    }
    if (!route.deferrable.empty())
        each_rel_and_subquery(branch, [&](const Rel* rel) {
            each_expression(rel,
                            [&](Expr* expr) { set->guards_values |= !guarded_values_that_may_fail(expr).empty(); });
        });
    return route;
}

Fragment FragmentSetBuilder::gated_fragment(Expr* gate, Rel* branch, Site site) {
    if (gate == nullptr)
        return {};
    Fragment fragment{.gate = add_value(gate)};
    if (has_deferrable_error(gate, site)) {
        Expr* own = own_gate(branch, site);
        fragment.second_gate = add_value(own != nullptr ? own : boolean(true));
        fragment.gate_has_subqueries = !subqueries_in(gate).empty();
    }
    return fragment;
}

Text FragmentSetBuilder::add(Rel* branch, const Vec<Expr*>& above, Notes& notes) {
    const Vec<Site> sites = with_a_way_out(branch, ranked_sites(branch, Cols::of(columns_)));
    note_replicas(branch, sites[0], notes);
    Rel* statement = after_rule(replace_joins_by_keys, {branch, Cols::of(columns_)});
    Gated gated = with_gate(statement, sites[0]);
    if (sites.size() == 1 && dialect_at(sites[0]).is_postgres &&
        any_rel(branch, [](const Rel* rel) { return rel->has_limit(); }))
        gated.rel = with_sent_keys(gated.rel);
    Expr* gate = above.empty() ? gated.gate : with_gate(restricted(statement, above), sites[0]).gate;
    if (gate != nullptr && gated.gate != nullptr && !equal(gate, gated.gate))
        gate = all_of({gate, gated.gate});
    gate = gate != nullptr ? gate : gated.gate;

    Fragment fragment = gated_fragment(gate, branch, sites[0]);
    for (const Site site : sites) {
        const RemoteSql written = write_sql(with_prefilters(gated.rel, above, site), columns_, site);
        if (written.refusal != nullptr && site == sites[0])
            return written.refusal;
        if (written.refusal != nullptr) // such a replica is merely no way out
            continue;
        if (site == sites[0])
            note_lost_indexes(written.recollated, notes);
        fragment.routes.push(route_for(written, branch, site));
        fragment.routes.back().statement.is_plain_scan = is_plain_scan(gated.rel);
    }
    set->fragments.push(std::move(fragment));
    return nullptr;
}

} // namespace braid::planner
