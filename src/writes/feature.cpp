#include "writes/feature.h"

#include "writes/defaults/source_defaults.h"
#include "writes/rows/statement.h"
#include "writes/rows/write_plan.h"
#include "writes/view_filters.h"
#include "writes/whole/whole_write.h"

extern "C" {
#include <catalog/pg_class_d.h>
#include <parser/parsetree.h>
}

namespace braid::writes {
namespace {

// Those in WITH, which PostgreSQL plans in their order, and then the statement itself.
Vec<const Query*> writes_in(const Query* statement) {
    Vec<const Query*> parts;
    for (const CommonTableExpr* cte : each<CommonTableExpr>(statement->cteList))
        parts.push(castNode(Query, cte->ctequery));
    parts.push(statement);
    return parts.where([](const Query* part) { return part->commandType != CMD_SELECT; });
}

// No callback of a foreign partition is called while an INSERT into its parent is planned.
void describe_routed_inserts(const Vec<const Query*>& writes, const Vec<ModifyTable*>& nodes) {
    for (int index = 0; index < nodes.size(); ++index) {
        const Query* write = writes[index];
        const char kind = rt_fetch(write->resultRelation, write->rtable)->relkind;
        if (write->commandType == CMD_INSERT && kind == RELKIND_PARTITIONED_TABLE)
            linitial(nodes[index]->fdwPrivLists) = pack(plan_of_insert(write));
    }
}

// In the order of writes_in. A write that runs whole has none.
Vec<ModifyTable*> write_nodes_of(const PlannedStmt* plan) {
    Vec<ModifyTable*> nodes;
    for (const Plan* part : vec_of<Plan>(plan->subplans) + Vec{plan->planTree})
        if (ModifyTable* node = AS(ModifyTable, part))
            nodes.push(node);
    return nodes;
}

class WriteAlternatives final : public planner::Alternatives {
public:
    explicit WriteAlternatives(bool may_offer) : may_offer_(may_offer) {}

    void prepare(Query* statement) override {
        writes_ = writes_in(statement);
        mark_source_defaults(statement);
    }

    planner::HubQuery replace(Query* statement, ParamListInfo parameters, Vec<FragmentSet*>& sets) override {
        check_filters_of_views(statement, parameters);
        return may_offer_ ? plan_whole_write(statement, parameters, sets) : planner::HubQuery{};
    }

    void finish(const planner::FinishedPlan& finished) override {
        const Vec<ModifyTable*> nodes = write_nodes_of(finished.plan);
        describe_routed_inserts(writes_, nodes);
        for (ModifyTable* node : nodes)
            finish_marked_write(node);
    }

private:
    bool may_offer_;
    Vec<const Query*> writes_;
};

} // namespace

void install() {
    install_statement_hooks();
}

planner::Alternatives* alternatives(bool is_barred) {
    return make<WriteAlternatives>(!is_barred);
}

} // namespace braid::writes
