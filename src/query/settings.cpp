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

void assign_rules(Text value, void* /*extra*/) {
    RuleSet rules = 0;
    parse_rules(value, rules);
    replan_if(rules != disabled_rules);
    disabled_rules = rules;
}

} // namespace

bool verify_plans = has_assertions;

void replan_if(bool has_changed) {
    if (has_changed)
        ResetPlanCache();
}

void define_for_planner() {
    DefineCustomStringVariable("braid.disabled_rules", "Lists rewrite rules that the planner must not use.",
                               "\"all\" leaves plain scans.", &disabled_rule_names, "", PGC_USERSET, GUC_LIST_INPUT,
                               check_rules, assign_rules, nullptr);
    DefineCustomBoolVariable("braid.verify_plans", "Checks the plan after each rule.", nullptr, &verify_plans,
                             has_assertions, PGC_SUSET, GUC_NOT_IN_SAMPLE, nullptr, nullptr, nullptr);
    DefineCustomEnumVariable(
        "braid.join_strategy", "Fixes how tables of different sources are joined.", nullptr, &join_strategy, automatic,
        join_strategies, PGC_USERSET, 0, nullptr, [](int value, void*) { replan_if(value != join_strategy); }, nullptr);
    DefineCustomBoolVariable(
        "braid.ignore_predicates", "Lets a table's owner read and write outside its bounds.", nullptr,
        &ignore_predicates, false, PGC_USERSET, 0, nullptr,
        [](bool value, void*) { replan_if(value != ignore_predicates); }, nullptr);
}

} // namespace braid::settings
