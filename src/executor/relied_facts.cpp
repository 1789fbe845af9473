#include "executor/relied_facts.h"

extern "C" {
#include <nodes/extensible.h>
}

namespace braid::executor {
namespace {

constexpr Text node_name = "Braid Imported Facts";

// The positions in the node's private list, in the list of one fact, and among that fact's numbers.
enum Part { facts_part, confirms_first_part, query_part, options_part };
enum FactPart { numbers_part, columns_part, target_columns_part, name_part, condition_part, label_part };
enum Number { kind_number, relid_number, target_number, server_number, user_number, only_if_read_number };

const CustomExecMethods exec_methods = {
    .CustomName = node_name,
    .BeginCustomScan = [](CustomScanState*, EState*, int) {},
    .ExecCustomScan = [](CustomScanState*) -> TupleTableSlot* { return nullptr; },
    .EndCustomScan = [](CustomScanState*) {},
    .ReScanCustomScan = [](CustomScanState*) {},
};

Node* create_state(CustomScan* /*plan*/) {
    CustomScanState* state = makeNode(CustomScanState);
    state->methods = &exec_methods;
    return node_of(state);
}

const CustomScanMethods node_methods = {node_name, create_state};

template <typename T> List* pack_numbers(const Vec<T>& numbers) {
    List* packed = NIL;
    for (const T number : numbers)
        packed = lappend_oid(packed, static_cast<Oid>(number));
    return packed;
}

template <typename T> Vec<T> numbers_at(const List* packed, FactPart part) {
    const List* list = nth<List>(packed, part);
    Vec<T> numbers;
    for (int index = 0; index < list_length(list); ++index)
        numbers.push(static_cast<T>(list_nth_oid(list, index)));
    return numbers;
}

String* pack_text(Text text) {
    return text == nullptr ? nullptr : makeString(pstrdup(text));
}

Text text_at(const List* packed, FactPart part) {
    return list_nth(packed, part) == nullptr ? nullptr : strVal(list_nth(packed, part));
}

List* pack_fact(const ReliedFact& relied) {
    const catalog::Fact& fact = relied.fact;
    const Vec<Oid> numbers{static_cast<Oid>(fact.kind), fact.relid,           fact.target,
                           relied.endpoint.server,      relied.endpoint.user, relied.only_if_read ? 1U : 0U};
    return list_of(pack_numbers(numbers), pack_numbers(fact.columns), pack_numbers(fact.target_columns),
                   pack_text(fact.name), pack_text(fact.condition), relied.label);
}

ReliedFact unpack_fact(const List* packed) {
    const Vec<Oid> numbers = numbers_at<Oid>(packed, numbers_part);
    return {.fact = {.kind = static_cast<catalog::FactKind>(numbers[kind_number]),
                     .relid = numbers[relid_number],
                     .columns = numbers_at<AttrNumber>(packed, columns_part),
                     .name = text_at(packed, name_part),
                     .condition = text_at(packed, condition_part),
                     .target = numbers[target_number],
                     .target_columns = numbers_at<AttrNumber>(packed, target_columns_part)},
            .endpoint = {numbers[server_number], numbers[user_number]},
            .only_if_read = numbers[only_if_read_number] != 0,
            .label = nth<Expr>(packed, label_part)};
}

const CustomScan* facts_node(const PlannedStmt* plan) {
    for (const Plan* subplan : each<Plan>(plan->subplans))
        if (const CustomScan* node = AS(CustomScan, subplan); node != nullptr && node->methods == &node_methods)
            return node;
    return nullptr;
}

} // namespace

void attach_relied_facts(PlannedStmt* plan, const ReliedFacts& relied) {
    CustomScan* node = makeNode(CustomScan);
    node->methods = &node_methods;
    node->custom_private = list_of(list_from(relied.facts.map(pack_fact)), makeBoolean(relied.confirms_first),
                                   relied.query, makeInteger(relied.options));
    plan->subplans = lappend(plan->subplans, node);
}

bool relies_on_facts(const PlannedStmt* plan) {
    return facts_node(plan) != nullptr;
}

bool confirms_first(const PlannedStmt* plan) {
    const CustomScan* node = facts_node(plan);
    return node != nullptr && boolVal(list_nth(node->custom_private, confirms_first_part));
}

ReliedFacts relied_facts(const PlannedStmt* plan) {
    const List* parts = facts_node(plan)->custom_private;
    return {vec_of<List>(nth<List>(parts, facts_part)).map(unpack_fact), confirms_first(plan),
            nth<Query>(parts, query_part), intVal(list_nth(parts, options_part))};
}

void register_relied_facts() {
    RegisterCustomScanMethods(&node_methods);
}

} // namespace braid::executor
