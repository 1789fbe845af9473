// What the values in a statement ask of a PostgreSQL source.
#pragma once

#include "pg/text_forms.h"
#include "remote/remote.h"

namespace braid::remote {

// The settings that the statement needs on top of the hub's, for the values that travel as text.
// `is_text` says which types do.
Vec<pg::Setting> settings_for_values(const Statement& statement, const Vec<Vec<Parameter>>& parameter_sets,
                                     bool (*is_text)(Oid type));

// Raises an error for an infinite interval that the source would store as a finite one. `type` is no domain.
void require_storable(Endpoint endpoint, Oid type, Datum value);

} // namespace braid::remote
