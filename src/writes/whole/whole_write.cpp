// The write is lifted as the SELECT that yields its new values and what it returns. If one source can run that, it
// can run the write. A partitioned target gets one statement for each partition that is left after pruning.

#include "writes/whole/whole_write.h"
#include "cost/constants.h"

#include <optional>

#include "catalog/columns.h"
#include "catalog/declarations.h"
#include "catalog/tables.h"
#include "pg/compat_tables.h"
#include "pg/compat_writes.h"
#include "planner/fragment_set.h"
#include "planner/gates.h"
#include "planner/lower.h"
#include "query/build.h"
#include "query/lift.h"
#include "query/lone_table.h"
#include "query/partitions.h"
#include "rules/normalize/normalize.h"
#include "writer/writes.h"
#include "writes/checks/row_constraints.h"
#include "writes/checks/write_checks.h"

extern "C" {
#include <access/table.h>
#include <parser/parsetree.h>
#include <utils/rel.h>
}

namespace braid::planner {
namespace {

// Whether the hub has work to do for each row or statement.
bool has_triggers_or_generated_columns(Oid relid) {
    Relation relation = table_open(relid, RowExclusiveLock);
    const TupleConstr* constraints = RelationGetDescr(relation)->constr;
    const bool found = relation->trigdesc != nullptr || (constraints != nullptr && constraints->has_generated_stored);
    table_close(relation, NoLock);
    return found;
}

bool takes_whole_writes(Oid relid) {
    return catalog::is_braid_table(relid) && write_abilities(catalog::remote_table(relid)->server).runs_whole_writes &&
           allows_writes(relid) && !has_triggers_or_generated_columns(relid);
}

bool is_candidate(const Query* query) {
    if (query->commandType == CMD_SELECT || query->commandType == CMD_MERGE || query->withCheckOptions != NIL ||
        query->override == OVERRIDING_USER_VALUE ||
        (query->onConflict != nullptr &&
         (query->onConflict->action != ONCONFLICT_NOTHING || query->onConflict->arbiterElems != NIL ||
          OidIsValid(query->onConflict->constraint))))
        return false;
    const RangeTblEntry* target = rt_fetch(query->resultRelation, query->rtable);
    if (query->commandType == CMD_INSERT) {
        const auto is_query = [](const RangeTblEntry* entry) { return entry->rtekind == RTE_SUBQUERY; };
        if (!vec_of<RangeTblEntry>(query->rtable).any(is_query) || !takes_whole_writes(target->relid))
            return false;
    } else if (!holds_braid_table(target->relid, target->inh) || has_triggers_or_generated_columns(target->relid)) {
        return false;
    }
    const auto assigns_part = [](Node* node) {
        return IsA(node, FieldStore) || (IsA(node, SubscriptingRef) && AS(SubscriptingRef, node)->refassgnexpr);
    };
    const auto needs_hub_row = [](Node* node) {
        return IsA(node, SubLink) || pg::names_old_or_new(node) || (IsA(node, Var) && AS(Var, node)->varattno <= 0);
    };
    return !any_node(query->targetList, assigns_part) && !any_node(query->returningList, needs_hub_row);
}

// A scan that is written to, and the statement's rows with that scan as their target.
struct Branch {
    Rel* scan;
    Rel* rows;
};

// `UPDATE sales SET ... WHERE id = 7` would be a write at every partition's server, though one has the row. Finding
// the rows first writes only there, so the transaction needs no two-phase commit.
bool spares_two_phase_commit(const FragmentSet& set, const Vec<Branch>& branches) {
    Vec<Oid> servers;
    for (const Fragment& fragment : set.fragments) {
        if (fragment.routes[0].statement.expected_rows > threshold::most_rows_found_before_writing)
            return false;
        if (fragment.gate < 0)
            servers.push_unique(fragment.routes[0].endpoint.server);
    }
    return servers.size() > 1 && branches.all([](const Branch& branch) {
        const Oid relid = branch.scan->table->relid; // a view without a key cannot be changed row by row
        return !catalog::declarations(relid)->primary_key.empty() || !catalog::remote_indexes(relid).empty();
    });
}

class WholeWrite;

// A write, and the rows that it would hand to the foreign-data callbacks.
struct LiftedWrite {
    WholeWrite& write;
    const Subquery& rows;
    Cols needed = {};

    const Rel* original() const { return rows.rel; }
};

Rel* rewrite(const LiftedWrite& subject);

const Rule<LiftedWrite> send_whole_writes{RuleName("send_whole_writes"), rewrite, Credit::when_applied};

class WholeWrite {
public:
    explicit WholeWrite(Query* query)
        : query_(query), entry_(rt_fetch(query->resultRelation, query->rtable)),
          is_insert_(query->commandType == CMD_INSERT) {}

    void plan(HubQuery& result, Vec<FragmentSet*>& sets) {
        Query* select = as_query();
        if (select == nullptr)
            return;
        const Lifted lifted = lift(select);
        if (lifted.refusal != nullptr)
            return;
        pg::enforce(workspace->checks); // before any source is contacted
        Rel* written = run_rule(send_whole_writes, {*this, lifted});
        if (written == nullptr)
            return;
        const Subquery outputs = returning(written);
        const HubShare share = cut(outputs, false, result.notes);
        if (share.refusal != nullptr)
            return;
        result.query = lower(share.rel, outputs.columns, sets);
        name_outputs(result.query);
    }

    // The statements that do the write, under the checks of what they return. Null if the hub must see each row.
    Rel* as_fragments(const Subquery& lifted) {
        const Vec<Branch> branches = is_insert_ ? insert_branch(lifted) : change_branches(lifted);
        if (branches.empty())
            return nullptr;
        const std::optional<Vec<Expr*>> checks = row_checks(branches);
        if (!checks)
            return nullptr;
        FragmentSetBuilder builder(returned_);
        for (const Branch& branch : branches)
            if (!try_to_add_fragment(branch, builder))
                return nullptr;
        if (spares_two_phase_commit(*builder.set, branches))
            return nullptr;

        builder.set->writes = true;
        builder.set->rows = 1;
        builder.set->distinct_values = returned_.map([](Col) { return 1.0; });
        Rel* written = new_rel(Op::fragments);
        written->fragments = builder.set;
        written->columns = returned_;
        written->exprs = builder.arguments;
        return filter(written, *checks);
    }

private:
    // Yields the new values; for an UPDATE or DELETE also what RETURNING reads, and a column that marks the target.
    // Null if the write has no such form.
    Query* as_query() {
        Vec<Expr*> outputs;
        for (const TargetEntry* target : each<TargetEntry>(query_->targetList)) {
            outputs.push(target->expr);
            assigned_.push(target->resno);
            if (target->resjunk)
                return nullptr;
        }
        each_node(query_->returningList, [&](Node* node) {
            if (IsA(node, Var) && !contains_equal(returned_vars_, expr_of(node)))
                returned_vars_.push(expr_of(node));
        });
        const Vec<catalog::Column> columns = catalog::stored_columns_of(entry_->relid);
        if (columns.empty() || (is_insert_ && outputs.empty()))
            return nullptr;
        if (!is_insert_)
            outputs = Vec<Expr*>{target_var(columns[0])} + returned_vars_ + outputs;
        checked_count_ = is_insert_ ? 0 : add_checked_columns(outputs);

        Query* select = shallow_copy(query_);
        select->commandType = CMD_SELECT;
        select->targetList = NIL;
        for (Expr* output : outputs)
            select->targetList = lappend(
                select->targetList,
                makeTargetEntry(output, static_cast<AttrNumber>(list_length(select->targetList) + 1), nullptr, false));
        return select;
    }

    // Naming a column gives the scans a number for it. Returns how many were added.
    int add_checked_columns(Vec<Expr*>& outputs) const {
        Vec<AttrNumber> checked = assigned_;
        for (const catalog::RowConstraint& constraint : catalog::declared_constraints(entry_->relid))
            checked.append(constraint.columns);
        const Vec<catalog::Column> named = catalog::columns_of(entry_->relid).where([&](const catalog::Column& column) {
            return checked.contains(column.number);
        });
        outputs.append(named.map([&](const catalog::Column& column) { return target_var(column); }));
        return named.size();
    }

    Expr* target_var(const catalog::Column& column) const {
        return expr_of(makeVar(query_->resultRelation, column.number, column.type, column.typmod, column.collation, 0));
    }

    Vec<Branch> insert_branch(const Subquery& lifted) {
        values_ = lifted.columns;
        Rel* rows = normalized(lifted.rel, Cols::of(values_));
        Rel* scan = lone_scan(entry_->relid, pg::checked_role(query_, entry_));
        returned_ = returned_vars_.map([&](Expr* read) { return column_at(scan, AS(Var, read)->varattno); });
        if (!shape_of(rows).has_scan)
            return {};
        allow_contact(scan->table->copies[0].site);
        return {{scan, rows}};
    }

    // Nothing is trimmed: a rule that drops a join by its keys could drop the target.
    Vec<Branch> change_branches(const Subquery& lifted) {
        marker_ = lifted.columns[0];
        for (int index = 1; index < lifted.columns.size() - checked_count_; ++index)
            (index <= returned_vars_.size() ? returned_ : values_).push(lifted.columns[index]);
        Rel* rows = push_conditions(lifted.rel, Stage::declared);
        check_required_filters(rows);
        if (!is_one_plain_table(rows))
            rows = push_conditions(rows, Stage::dissolved);
        allow_contact_with_needed_sites(rows);

        Vec<const Rel*> targets;
        bool reads_others = !shape_of(rows).subqueries.empty();
        each_rel(rows, [&](const Rel* rel) {
            if (rel->table != nullptr && rel->inputs.empty() && rel->columns.contains(marker_))
                targets.push(rel);
            else
                reads_others |= rel->op == Op::scan;
        });
        // A later partition's statement would read what an earlier one has changed.
        if (targets.empty() || (targets.size() > 1 && reads_others) ||
            !targets.all([](const Rel* rel) { return rel->op == Op::scan && takes_whole_writes(rel->table->relid); }))
            return {};
        return targets.map([&](const Rel* target) {
            Rel* scan = without_replicas(target);
            return Branch{scan, with_only(rows, target, scan)};
        });
    }

    static Rel* with_only(Rel* rel, const Rel* target, Rel* scan) {
        if (rel == target)
            return scan;
        for (Rel* branch : rel->op == Op::union_all ? rel->inputs : Vec<Rel*>())
            if (any_rel(branch, [&](const Rel* part) { return part == target; }))
                return with_only(branch, target, scan);
        return map_inputs(rel, [&](Rel* input) { return with_only(input, target, scan); });
    }

    // Partitions number their columns as they please.
    Vec<AttrNumber> assigned_in(const Rel* scan) const {
        return assigned_.map([&](AttrNumber number) {
            return get_attnum(scan->table->relid, get_attname(entry_->relid, number, false));
        });
    }

    // The source returns the columns that the checks read, and the hub fails the statement if a row breaks one.
    // The hub cannot tell which partition a row is from, so all must have the same checks.
    std::optional<Vec<Expr*>> row_checks(const Vec<Branch>& branches) {
        if (query_->commandType == CMD_DELETE)
            return Vec<Expr*>();
        const Oid named = branches.size() == 1 ? branches[0].scan->table->relid : entry_->relid;
        const auto checks_of = [&](const Branch& branch) {
            return checks_of_write({branch.scan, branch.rows, assigned_in(branch.scan), values_, is_insert_}, named);
        };
        const std::optional<Vec<Expr*>> checks = checks_of(branches[0]);
        if (!checks)
            return std::nullopt;
        for (int index = 1; index < branches.size(); ++index) {
            const std::optional<Vec<Expr*>> own = checks_of(branches[index]);
            if (!own || !equal(list_from(*own), list_from(*checks)))
                return std::nullopt;
        }
        for (const Col column : columns_in(*checks))
            returned_.push_unique(column);
        return checks;
    }

    RemoteSql write_statement(const Branch& branch, const Rel* rows, Site site) const {
        if (!is_insert_)
            return write_change({query_->commandType, rows, marker_, assigned_in(branch.scan), values_, returned_},
                                site);
        const RowWrite write{
            .command = CMD_INSERT,
            .relid = entry_->relid,
            .columns = assigned_,
            .returned = returned_.map([&](Col read) { return static_cast<AttrNumber>(origin_of(branch.scan, read)); }),
            .ignores_conflicts = query_->onConflict != nullptr,
            .overrides_identity = query_->override == OVERRIDING_SYSTEM_VALUE};
        return write_insert(write, rows, values_, site);
    }

    bool try_to_add_fragment(const Branch& branch, FragmentSetBuilder& builder) const {
        const Site site = branch.scan->table->copies[0].site;
        if (!runs_at(branch.rows, site))
            return false;
        const Gated gated = with_gate(branch.rows, site);
        const RemoteSql written = write_statement(branch, gated.rel, site);
        if (written.refusal != nullptr)
            return false;
        Fragment fragment = builder.gated_fragment(gated.gate, branch.rows, site);
        fragment.routes = {builder.route_for(written, branch.rows, site)};
        builder.set->fragments.push(fragment);
        return true;
    }

    Subquery returning(Rel* written) const {
        Vec<Def> defs;
        for (const TargetEntry* target : each<TargetEntry>(query_->returningList)) {
            Expr* value = replace_nodes(target->expr, [&](Node* node) -> Expr* {
                for (int index = 0; IsA(node, Var) && index < returned_vars_.size(); ++index)
                    if (equal(returned_vars_[index], node))
                        return var(returned_[index]);
                return nullptr;
            });
            defs.push({new_column_for(value), value});
        }
        return {project(written, defs), defs.map([](const Def& def) { return def.column; })};
    }

    void name_outputs(Query* lowered) const {
        Query* named = shallow_copy(query_);
        named->targetList = query_->returningList;
        name_outputs_after(named, lowered);
    }

    Query* query_;
    RangeTblEntry* entry_;
    bool is_insert_;
    Vec<AttrNumber> assigned_; // of the table that the statement names
    Vec<Col> values_;
    Col marker_ = 0;
    int checked_count_ = 0; // of the last outputs, which only name columns for the checks
    Vec<Expr*> returned_vars_;
    Vec<Col> returned_; // one for each of those Vars, then those that the checks read
};

Rel* rewrite(const LiftedWrite& subject) {
    return subject.write.as_fragments(subject.rows);
}

} // namespace

HubQuery optimize_write(Query* query, ParamListInfo parameters, Vec<FragmentSet*>& sets) {
    HubQuery result{};
    if (!is_enabled(send_whole_writes.name) || !is_candidate(query))
        return result;
    with_workspace(new_workspace(parameters), [&] {
        result.workspace = workspace;
        Query* write = shallow_copy(query);
        const Oid target = rt_fetch(query->resultRelation, query->rtable)->relid;
        write->returningList =
            AS(List, pg::without_virtual_columns(query->returningList, target, query->resultRelation));
        WholeWrite(write).plan(result, sets);
    });
    return result;
}

} // namespace braid::planner
