#include "planner/relying.h"

#include "catalog/source_kind.h"
#include "catalog/tables.h"
#include "catalog/zero_dates.h"
#include "dialects/fact_queries.h"
#include "executor/relied_facts.h"
#include "pg/compat_constraints.h"
#include "pg/enums.h"
#include "pg/walk.h"
#include "planner/enum_uses.h"
#include "query/partitions.h"
#include "remote/traits.h"

extern "C" {
#include <optimizer/pathnode.h>
#include <optimizer/plancat.h>
#include <parser/parsetree.h>
}

namespace braid::planner {
namespace {

using catalog::FactKind;
using executor::ReliedFact;

get_relation_info_hook_type next_relation_hook = nullptr;

bool has_imported_check(Oid relid) {
    return catalog::imported_facts(relid)->facts.any(
        [](const catalog::Fact& fact) { return fact.kind == FactKind::check; });
}

void on_relation(PlannerInfo* root, Oid relid, bool is_parent, RelOptInfo* rel) {
    if (next_relation_hook != nullptr)
        next_relation_hook(root, relid, is_parent, rel);
    if (!OidIsValid(rel->serverid))
        return;
    for (AttrNumber column = 1; column <= rel->max_attr; ++column)
        if (catalog::may_have_zero_dates(relid, column))
            pg::forget_not_null(rel, column);
    if (catalog::imported_facts(relid)->facts.empty())
        return;
    for (const AttrNumber column : catalog::imported_facts(relid)->not_null_constraints)
        pg::forget_not_null(rel, column);
    if (reliances != nullptr)
        reliances->plain_scans.push({relid, rel});
    else // Braid was loaded while this statement was being planned, too late to plan it twice
        set_config_option("constraint_exclusion", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL, true, 0, false);
}

bool may_be_wrongly_excluded(const PlainScan& scan) {
    const bool tests_for_null = vec_of<RestrictInfo>(scan.rel->baserestrictinfo).any([](const RestrictInfo* condition) {
        return any_node(condition->clause, [](Node* node) { return IsA(node, NullTest); });
    });
    return IS_DUMMY_REL(scan.rel) && (tests_for_null || has_imported_check(scan.relid));
}

bool writes_or_locks_remotely(Node* node, void* /*context*/) {
    if (node == nullptr || IsA(node, RangeTblEntry))
        return false;
    Query* query = AS(Query, node);
    if (query == nullptr)
        return pg::walk_children(node, writes_or_locks_remotely, nullptr);
    if (query->rowMarks != NIL)
        return true;
    if (query->resultRelation != 0 && holds_braid_table(rt_fetch(query->resultRelation, query->rtable)->relid, true))
        return true;
    return pg::walk_query(query, writes_or_locks_remotely, nullptr);
}

// A user's own statement may do anything at its source, so it must not be started in vain.
bool runs_users_sql(const Reliances& found) {
    return found.reads.any([](const TableRead& read) { return catalog::remote_table(read.relid)->query != nullptr; });
}

remote::Endpoint endpoint_for(const catalog::Fact& fact, Oid user) {
    return {catalog::remote_table(fact.relid)->server, user};
}

void add_fact(Vec<ReliedFact>& facts, const ReliedFact& added) {
    for (ReliedFact& known : facts) {
        if (known.endpoint == added.endpoint && catalog::is_same_fact(known.fact, added.fact) &&
            equal(known.label, added.label)) {
            known.only_if_read = known.only_if_read && added.only_if_read;
            return;
        }
    }
    facts.push(added);
}

void add_label_facts(Vec<ReliedFact>& facts, const Vec<TableRead>& reads, Query* query) {
    Vec<ReliedFact> enums;
    for (const TableRead& read : reads)
        for (const catalog::Fact& fact : catalog::imported_facts(read.relid)->facts)
            if (fact.kind == FactKind::labels)
                enums.push({fact, endpoint_for(fact, read.user), true});
    if (enums.empty())
        return;
    for (const EnumUse& use : enum_uses(query)) {
        for (const ReliedFact& column : enums) {
            const Oid type = pg::enum_within(get_atttype(column.fact.relid, column.fact.columns[0]));
            if (use.type == type || use.type == ANYENUMOID)
                add_fact(facts, {column.fact, column.endpoint, true, use.label});
        }
    }
}

Vec<ReliedFact> facts_of(const Reliances& found, Query* query) {
    Vec<ReliedFact> facts;
    for (const Reliance& reliance : found.all) {
        const bool only_if_read = reliance.purpose == FactUse::reads && found.scanned.contains(reliance.subject);
        add_fact(facts, {*reliance.fact, endpoint_for(*reliance.fact, user_of(reliance.table)), only_if_read});
    }
    add_label_facts(facts, found.reads, query);
    return facts;
}

bool is_about_dates(const catalog::Fact& fact) {
    const Vec<Oid> dates{DATEOID, TIMESTAMPOID, TIMESTAMPTZOID};
    return fact.columns.any([&](AttrNumber column) { return dates.contains(get_atttype(fact.relid, column)); });
}

} // namespace

bool can_confirm(Oid user, const catalog::Fact& fact) {
    if (fact.kind == catalog::FactKind::check) // only PostgreSQL's are imported
        return true;
    const remote::Endpoint endpoint{catalog::remote_table(fact.relid)->server, user};
    const dialects::Dialect& dialect = remote::dialect_of(endpoint, remote::Contact::never);
    if (dialect.is_postgres)
        return true;
    const dialects::FactQueries* queries = dialect.fact_queries;
    if (queries == nullptr)
        return false;
    if (fact.kind == catalog::FactKind::reference) // these engines accept rows that break it, if told to
        return false;
    if (!is_about_dates(fact))
        return true;
    if (fact.kind == catalog::FactKind::not_null) // a zero date is read as NULL
        return false;
    return queries->has_one_spelling_of_a_date;
}

Reliances first_reliances(const Query* query) {
    Reliances first{.can_confirm = can_confirm, .confirms_first = writes_or_locks_remotely(node_of(query), nullptr)};
    if (unconfirmed_facts != nullptr)
        first.doubted = *unconfirmed_facts;
    return first;
}

bool may_have_excluded_wrongly(const Reliances& found) {
    return found.plain_scans.any(may_be_wrongly_excluded);
}

Vec<Oid> servers_to_spare(const Reliances& found) {
    if (!found.is_lookup || found.confirms_first)
        return {};
    const auto server_of = [](Oid relid) { return catalog::remote_table(relid)->server; };
    Vec<Oid> servers;
    for (const Reliance& reliance : found.all) {
        const Oid server = server_of(reliance.fact->relid);
        const bool is_read = found.reads.any([&](const TableRead& read) { return server_of(read.relid) == server; });
        if (is_read && catalog::kind_of(server).facts_cost_a_round_trip)
            servers.push_unique(server);
    }
    return servers;
}

void attach_reliances(PlannedStmt* plan, const Reliances& found, Query* original, int options) {
    const Vec<ReliedFact> facts = facts_of(found, original);
    if (!facts.empty())
        executor::attach_relied_facts(plan, {facts, found.confirms_first || runs_users_sql(found), original, options});
}

void install_relation_hook() {
    next_relation_hook = std::exchange(get_relation_info_hook, on_relation);
}

} // namespace braid::planner
