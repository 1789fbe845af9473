// Makes an aggregate of DuckDB from a C++ class that holds one group's state.
#pragma once

#include "sources/duckdb/engine/functions/by_row.h"

namespace braid::duckdb::engine {

// A state takes the values that are not NULL, and merges with another. Its result is asked for only if it has a value.
// Only the first parameter may be NULL.
// DuckDB moves a state by copying its bytes, so it must not point into itself, as a short std::string does.
template <typename State, typename... Parameters> class Aggregate {
public:
    static void add(Connection& connection, const char* name) {
        const api::Owned<api::Aggregate, api::destroy_aggregate_function> function(api::create_aggregate_function());
        const api::OwnedType result(api::create_logical_type(type_id<Total>));
        api::aggregate_function_set_name(function.get(), name);
        for (const api::TypeId type : {argument_type_id<Parameters>...})
            api::aggregate_function_add_parameter(function.get(), api::OwnedType(api::create_logical_type(type)).get());
        api::aggregate_function_set_return_type(function.get(), result.get());
        api::aggregate_function_set_functions(function.get(), size, start, update, combine, finish);
        api::aggregate_function_set_destructor(function.get(), destroy);
        if (api::register_aggregate_function(connection.get(), function.get()) != 0)
            throw std::runtime_error(std::string("could not add the aggregate ") + name + " to DuckDB");
    }

private:
    using Total = decltype(State().result());

    struct Group {
        State state;
        int64_t values = 0;
    };

    static Group& group(void* address) { return *static_cast<Group*>(address); }

    template <typename Work> static void guarded(api::CallInfo* info, Work work) {
        try {
            work();
        } catch (...) {
            api::aggregate_function_set_error(info, as_message(current_failure()).c_str());
        }
    }

    static api::Index size(api::CallInfo* /*info*/) { return sizeof(Group); }
    static void start(api::CallInfo* /*info*/, void* address) { new (address) Group(); }

    template <size_t... indexes>
    static void take_rows(api::Chunk* chunk, void** groups, std::index_sequence<indexes...>) {
        std::tuple<ArgumentReader<Parameters>...> arguments(api::data_chunk_get_vector(chunk, indexes)...);
        const api::Nulls nulls(api::data_chunk_get_vector(chunk, 0));
        const api::Index rows = api::data_chunk_get_size(chunk);
        for (api::Index row = 0; row < rows; ++row) {
            if (nulls[row])
                continue;
            group(groups[row]).state.take(std::get<indexes>(arguments)[row]...);
            ++group(groups[row]).values;
        }
    }

    static void update(api::CallInfo* info, api::Chunk* chunk, void** groups) {
        guarded(info, [&] { take_rows(chunk, groups, std::index_sequence_for<Parameters...>()); });
    }

    static void combine(api::CallInfo* info, void** sources, void** targets, api::Index count) {
        guarded(info, [&] {
            for (api::Index index = 0; index < count; ++index) {
                const Group& source = group(sources[index]);
                Group& target = group(targets[index]);
                if (target.values == 0)
                    target.state = source.state;
                else if (source.values > 0)
                    target.state.merge(source.state);
                target.values += source.values;
            }
        });
    }

    static void finish(api::CallInfo* info, void** groups, api::Vector* result, api::Index count, api::Index offset) {
        guarded(info, [&] {
            ResultColumn<Total> results(result);
            for (api::Index index = 0; index < count; ++index) {
                if (group(groups[index]).values < State::fewest_values)
                    api::set_null(result, offset + index);
                else
                    results.set(offset + index, group(groups[index]).state.result());
            }
        });
    }

    static void destroy(void** groups, api::Index count) {
        for (api::Index index = 0; index < count; ++index)
            group(groups[index]).~Group();
    }
};

} // namespace braid::duckdb::engine
