// Confirms a plan's imported facts when it starts, before it yields a row or changes one. If one is gone, or its source
// cannot tell, the statement is planned again without it.
#pragma once

#include "catalog/imported_facts.h"

namespace braid::schema {

// Asks at once, where there is no plan to attach the facts to.
Vec<const catalog::Fact*> unconfirmed_now(const Vec<const catalog::Fact*>& facts, Oid user);

// Call it before any other hook that may replace a plan at its start is installed.
void install_fact_check();

} // namespace braid::schema
