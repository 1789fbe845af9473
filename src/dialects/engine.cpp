#include "dialects/engine.h"

#include "dialects/trino.h"

namespace braid::dialects {
namespace {

constexpr Engine engines[] = {
    {.dialect = &trino,
     .wrapper = catalog::Wrapper::trino,
     .wrapper_name = "braid_trino",
     .address_option = "url",
     .count_nodes = "SELECT count(*) FROM system.runtime.nodes WHERE state = 'active'",
     .folds_names = true,
     .column_type = trino_type,
     .holds = trino_holds},
};

} // namespace

std::span<const Engine> all_engines() {
    return engines;
}

const Engine* engine_of(Oid server) {
    for (const Engine& engine : engines)
        if (catalog::wrapper_of(server) == engine.wrapper)
            return &engine;
    return nullptr;
}

} // namespace braid::dialects
