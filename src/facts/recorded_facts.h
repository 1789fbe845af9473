// Tells from a table's import record which of its keys and constraints came from the source.
#pragma once

#include "catalog/imported_facts.h"

namespace braid::schema {

catalog::ImportedFacts recorded_facts(Oid relid);

} // namespace braid::schema
