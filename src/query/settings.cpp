#include "query/settings.h"

#include "pg/nodes.h"

extern "C" {
#include <utils/guc.h>
#include <utils/plancache.h>
#include <utils/varlena.h>
}

namespace braid::settings {
namespace {

char* disabled_rule_names = nullptr;

#ifdef USE_ASSERT_CHECKING
constexpr bool has_assertions = true;
#else
constexpr bool has_assertions = false;
#endif

constexpr config_enum_entry join_strategies[] = {
    {"auto", automatic, false},      {"local", local, false}, {"send_keys", send_keys, false},
    {"send_rows", send_rows, false}, {nullptr, 0, false},
};

int offload_choice = 0;

constexpr config_enum_entry offload_choices[] = {
    {"auto", static_cast<int>(Offload::automatic), false},
    {"always", static_cast<int>(Offload::always), false},
    {"never", static_cast<int>(Offload::never), false},
    {"off", static_cast<int>(Offload::never), true},
    {nullptr, 0, false},
};

RuleSet rules_named(Text name) {
    return pg_strcasecmp(name, "all") == 0 ? all_rules : rule_named(name);
}

// False, with the details for the message, if the list is malformed or a name unknown.
bool parse_rules(Text list, RuleSet& rules) {
    List* names = NIL;
    if (!SplitIdentifierString(pstrdup(list), ',', &names)) {
        GUC_check_errdetail("Expected rule names separated by commas.");
        return false;
    }
    for (Text name : each<char>(names)) {
        if (rules_named(name) == 0) {
            GUC_check_errdetail("There is no rule \"%s\".", name);
            GUC_check_errhint("Use \"all\" or any of: %s.", join_text(names_of(all_rules), ", "));
            return false;
        }
        rules |= rules_named(name);
    }
    return true;
}

bool check_rules(char** value, void** /*extra*/, GucSource /*source*/) {
    RuleSet rules = 0;
    return parse_rules(*value, rules);
}

template <typename Value> void replan_if_changed(Value before, Value after) {
    if (before != after)
        ResetPlanCache();
}

void assign_rules(Text value, void* /*extra*/) {
    RuleSet rules = 0;
    parse_rules(value, rules);
    replan_if_changed(std::exchange(disabled_rules, rules), rules);
}

} // namespace

bool verify_plans = has_assertions;

void define_for_planner() {
    DefineCustomBoolVariable(
        "braid.use_summaries", "Lets queries be answered from summaries.", nullptr, &use_summaries, true, PGC_USERSET,
        0, nullptr, [](bool value, void*) { replan_if_changed(use_summaries, value); }, nullptr);
    DefineCustomBoolVariable(
        "braid.use_caches", "Lets queries read caches in place of their tables.", nullptr, &use_caches, true,
        PGC_USERSET, 0, nullptr, [](bool value, void*) { replan_if_changed(use_caches, value); }, nullptr);
    DefineCustomStringVariable(
        "braid.offload_server", "Names the Trino server that may run joins and aggregates across sources.", nullptr,
        &offload_server, "", PGC_USERSET, 0, nullptr,
        [](Text value, void*) { replan_if_changed(true, same_text(offload_server, value)); }, nullptr);
    DefineCustomEnumVariable(
        "braid.offload", "Sets when work goes to braid.offload_server.", nullptr, &offload_choice, 0, offload_choices,
        PGC_USERSET, 0, nullptr,
        [](int value, void*) {
            replan_if_changed(std::exchange(offload, static_cast<Offload>(value)), static_cast<Offload>(value));
        },
        nullptr);
    DefineCustomStringVariable("braid.disabled_rules", "Lists rewrite rules that the planner must not use.",
                               "\"all\" leaves plain scans.", &disabled_rule_names, "", PGC_USERSET, GUC_LIST_INPUT,
                               check_rules, assign_rules, nullptr);
    DefineCustomBoolVariable("braid.verify_plans", "Checks the plan after each rule.", nullptr, &verify_plans,
                             has_assertions, PGC_SUSET, GUC_NOT_IN_SAMPLE, nullptr, nullptr, nullptr);
    DefineCustomEnumVariable(
        "braid.join_strategy", "Fixes how tables of different sources are joined.", nullptr, &join_strategy, automatic,
        join_strategies, PGC_USERSET, 0, nullptr, [](int value, void*) { replan_if_changed(join_strategy, value); },
        nullptr);
    DefineCustomBoolVariable(
        "braid.ignore_predicates", "Lets a table's owner read and write outside its bounds.", nullptr,
        &ignore_predicates, false, PGC_USERSET, 0, nullptr,
        [](bool value, void*) { replan_if_changed(ignore_predicates, value); }, nullptr);
}

} // namespace braid::settings
