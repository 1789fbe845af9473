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

// No callback of a foreign partition is called while an INSERT into its parent is planned.
void describe_routed_insert(const Query* query, const PlannedStmt* plan) {
    const ModifyTable* insert = query->commandType == CMD_INSERT ? AS(ModifyTable, plan->planTree) : nullptr;
    if (insert != nullptr && rt_fetch(query->resultRelation, query->rtable)->relkind == RELKIND_PARTITIONED_TABLE)
        linitial(insert->fdwPrivLists) = pack(plan_of_insert(query));
}

class WriteAlternatives final : public planner::Alternatives {
public:
    explicit WriteAlternatives(bool may_offer) : may_offer_(may_offer) {}

    void prepare(Query* statement) override {
        statement_ = statement;
        mark_source_defaults(statement);
    }

    planner::HubQuery replace(Query* statement, ParamListInfo parameters, Vec<FragmentSet*>& sets) override {
        check_filters_of_views(statement, parameters);
        return may_offer_ ? plan_whole_write(statement, parameters, sets) : planner::HubQuery{};
    }

    void finish(const planner::FinishedPlan& finished) override {
        describe_routed_insert(statement_, finished.plan);
        shield_junk_of_inserts(finished.plan);
    }

private:
    bool may_offer_;
    const Query* statement_ = nullptr;
};

} // namespace

void install() {
    install_statement_hooks();
}

planner::Alternatives* alternatives(bool is_barred) {
    return make<WriteAlternatives>(!is_barred);
}

} // namespace braid::writes
