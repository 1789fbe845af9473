// Loads Braid into a backend: defines its settings, registers its kinds of source and features, and installs its hooks.

#include "catalog/declaration_store.h"
#include "executor/start.h"
#include "facts/confirm.h"
#include "offload/feature.h"
#include "pg/settings.h"
#include "planner/hook.h"
#include "query/settings.h"
#include "remote/connections/server_state.h"
#include "remote/transactions/hub_queries.h"
#include "remote/transactions/hub_transaction.h"
#include "remote/transactions/resolver.h"
#include "sources/kinds.h"
#include "stored/feature.h"
#include "writes/feature.h"

extern "C" {
#include <utils/guc.h>
}

#pragma GCC visibility push(default)
extern "C" {
PG_MODULE_MAGIC;

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): PostgreSQL chose the name.
void _PG_init() {
    braid::catalog::register_kinds(braid::sources::kinds);
    braid::settings::define();
    braid::remote::request_shared_state();
    braid::remote::register_resolver_launcher();
    braid::remote::watch_hub_writes();
    braid::remote::watch_hub_queries();
    braid::catalog::register_label_provider();
    braid::settings::define_for_planner();
    braid::executor::install_start_hook();
    braid::schema::install_fact_check();
    braid::planner::install();
    braid::stored::install();
    braid::offload::install();
    braid::planner::add_feature(braid::writes::alternatives);
    braid::planner::add_feature(braid::stored::alternatives);
    braid::planner::add_feature(braid::offload::alternatives);
    braid::writes::install();
    MarkGUCPrefixReserved("braid");
}
}
#pragma GCC visibility pop
