#include <bit>

#include "executor/fragment.h"

namespace braid {
namespace {

// Each structure lists its fields once, for both directions.
template <typename Archive> void fields(Archive& archive, remote::Parameter& parameter) {
    archive(parameter.type);
}

template <typename Archive> void fields(Archive& archive, remote::ResultColumn& column) {
    archive(column.type, column.typmod, column.name);
}

template <typename Archive> void fields(Archive& archive, remote::TableUse& use) {
    archive(use.relid, use.sql, use.columns, use.alias, use.is_subquery, use.is_target, use.tested);
}

template <typename Archive> void fields(Archive& archive, remote::ParameterUse& use) {
    archive(use.number, use.scale);
}

template <typename Archive> void fields(Archive& archive, remote::Part& part) {
    archive(part.kind, part.text);
    if (part.kind == remote::Part::Kind::text) // most parts are, and have nothing else
        return;
    archive(part.value, part.cast, part.is_loosely_tested, part.parameter, part.arrays, part.op, part.stored_column);
    archive(part.comparand.family, part.comparand.scale, part.comparand.time, part.match.is_like, part.match.folding);
}

template <typename Archive> void fields(Archive& archive, Deferrable& deferrable) {
    archive(deferrable.parameter, deferrable.has_subqueries);
}

template <typename Archive> void fields(Archive& archive, Route& route) {
    remote::Statement& statement = route.statement;
    archive(route.endpoint.server, route.endpoint.user, route.parameters, route.deferrable);
    archive(statement.sql.parts, statement.parameters, statement.columns, statement.tables, statement.expected_rows);
    archive(statement.may_be_abandoned, statement.is_alone, statement.locks_rows, statement.is_verbatim,
            statement.is_plain_scan);
    archive(statement.tests_equality, statement.needs_own_plan, statement.picks);
}

template <typename Archive> void fields(Archive& archive, PreludePlan& prelude) {
    archive(prelude.kind, prelude.details, prelude.inputs);
}

template <typename Archive> void fields(Archive& archive, Fragment& fragment) {
    archive(fragment.routes, fragment.gate, fragment.prelude);
    archive(fragment.second_gate, fragment.gate_has_subqueries);
}

template <typename Archive> void fields(Archive& archive, SortColumn& column) {
    archive(column.position, column.ordering, column.collation, column.nulls_first);
}

template <typename Archive> void fields(Archive& archive, FragmentSet& set) {
    archive(set.fragments, set.values, set.order, set.overflow, set.fallback);
    archive(set.group, set.is_sure_to_run, set.is_read_ahead, set.is_repeated, set.writes, set.rows,
            set.distinct_values);
}

template <typename Archive> void fields(Archive& archive, Remark& remark) {
    archive(remark.label, remark.text);
}

template <typename Archive> void fields(Archive& archive, Notes& notes) {
    archive(notes.rules, notes.pruned, notes.replicas, notes.kept_on_hub, notes.remarks);
}

// Numbers go into one list of integers, and everything else into a list of nodes.
struct Packer {
    List* numbers = NIL;
    List* nodes = NIL;

    template <typename... Field> void operator()(Field&... field) { (add(field), ...); }
    template <typename Item> void add(Vec<Item>& items) {
        numbers = lappend_int(numbers, items.size());
        for (Item& item : items)
            add(item);
    }
    template <typename Field> void add(Field& field) {
        if constexpr (std::is_same_v<Field, Text>)
            nodes = lappend(nodes, field != nullptr ? makeString(const_cast<char*>(field)) : nullptr);
        else if constexpr (std::is_pointer_v<Field>)
            nodes = lappend(nodes, field);
        else if constexpr (std::is_floating_point_v<Field>)
            numbers = lappend_int(numbers, std::bit_cast<int>(static_cast<float>(field)));
        else if constexpr (std::is_integral_v<Field> || std::is_enum_v<Field>)
            numbers = lappend_int(numbers, static_cast<int>(field));
        else
            fields(*this, field);
    }
};

struct Unpacker {
    const List* numbers;
    const List* nodes;
    int next_number = 0;
    int next_node = 0;

    template <typename... Field> void operator()(Field&... field) { (take(field), ...); }
    template <typename Item> void take(Vec<Item>& items) {
        for (int count = list_nth_int(numbers, next_number++); count > 0; --count) {
            items.push({});
            take(items.back());
        }
    }
    template <typename Field> void take(Field& field) {
        if constexpr (std::is_same_v<Field, Text>) {
            void* text = list_nth(nodes, next_node++);
            field = text != nullptr ? strVal(text) : nullptr;
        } else if constexpr (std::is_pointer_v<Field>) {
            field = static_cast<Field>(list_nth(nodes, next_node++));
        } else if constexpr (std::is_floating_point_v<Field>) {
            field = std::bit_cast<float>(list_nth_int(numbers, next_number++));
        } else if constexpr (std::is_integral_v<Field> || std::is_enum_v<Field>) {
            field = static_cast<Field>(list_nth_int(numbers, next_number++));
        } else {
            fields(*this, field);
        }
    }
};

template <typename Structure> List* packed(const Structure& structure) {
    Packer packer;
    fields(packer, const_cast<Structure&>(structure));
    return list_of(packer.numbers, packer.nodes);
}

template <typename Structure> Structure* unpacked(const List* list) {
    Unpacker unpacker{nth<List>(list, 0), nth<List>(list, 1)};
    Structure* structure = make<Structure>();
    fields(unpacker, *structure);
    return structure;
}

} // namespace

List* pack(const FragmentSet& set) {
    return packed(set);
}

FragmentSet* unpack_fragments(const List* list) {
    return unpacked<FragmentSet>(list);
}

List* pack(const Notes& notes) {
    return packed(notes);
}

Notes* unpack_notes(const List* list) {
    return unpacked<Notes>(list);
}

} // namespace braid
