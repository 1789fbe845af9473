#include "sources/duckdb/engine/functions/functions.h"

namespace braid::duckdb::engine {
namespace {

void call_scalar(api::CallInfo* info, api::Chunk* arguments, api::Vector* result) {
    const auto compute = reinterpret_cast<void (*)(const Call&)>(api::scalar_function_get_extra_info(info));
    try {
        compute({arguments, result, api::data_chunk_get_size(arguments)});
    } catch (...) {
        api::scalar_function_set_error(info, as_message(current_failure()).c_str());
    }
}

} // namespace

void add_functions(Connection& connection) {
    add_input_function(connection);
    add_calendar_functions(connection);
    add_locale_functions(connection);
    add_string_functions(connection);
    add_json_functions(connection);
    add_subquery_functions(connection);
    add_numeric_functions(connection);
    add_arithmetic_functions(connection);
    add_number_aggregates(connection);
    add_distinct_counts(connection);
    add_number_input_function(connection);
    add_scratch_function(connection);
    add_status_function(connection);
}

void add_scalar_function(Connection& connection, const ScalarFunction& function) {
    const api::Owned<api::Scalar, api::destroy_scalar_function> scalar(api::create_scalar_function());
    api::scalar_function_set_name(scalar.get(), function.name);
    for (const api::TypeId type : function.arguments)
        api::scalar_function_add_parameter(scalar.get(), api::OwnedType(api::create_logical_type(type)).get());
    const api::OwnedType result(function.result == api::TypeId::decimal
                                    ? api::create_decimal_type(narrow_digits, function.result_scale)
                                    : api::create_logical_type(function.result));
    api::scalar_function_set_return_type(scalar.get(), result.get());
    if (function.is_volatile)
        api::scalar_function_set_volatile(scalar.get());
    api::scalar_function_set_extra_info(scalar.get(), reinterpret_cast<void*>(function.compute), nullptr);
    api::scalar_function_set_function(scalar.get(), call_scalar);
    if (api::register_scalar_function(connection.get(), scalar.get()) != 0)
        throw std::runtime_error(std::string("could not add the function ") + function.name + " to DuckDB");
}

} // namespace braid::duckdb::engine
