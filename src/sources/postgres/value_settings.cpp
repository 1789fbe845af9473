#include "sources/postgres/value_settings.h"

#include "catalog/columns.h"
#include "catalog/tables.h"
#include "pg/infinite_intervals.h"
#include "remote/traits.h"

extern "C" {
#include <foreign/foreign.h>
}

namespace braid::libpq {

Vec<pg::Setting> settings_for_values(const remote::Statement& statement,
                                     const Vec<Vec<remote::Parameter>>& parameter_sets, bool (*is_text)(Oid type)) {
    const Vec<Oid> results =
        statement.columns.map([](const remote::ResultColumn& column) { return column.type; }).where(is_text);
    Vec<Oid> sent;
    if (!parameter_sets.empty())
        for (const remote::Parameter& parameter : parameter_sets[0])
            sent.push(parameter.type);
    // An assigned value may have been turned into text already.
    for (const remote::TableUse& use : statement.tables)
        if (use.is_target && sent.contains(CSTRINGOID))
            sent.append(catalog::stored_columns_of(use.relid).map([](const auto& column) { return column.type; }));
    return pg::exact_styles_for(results) + pg::notations_for(results + sent.where(is_text));
}

void require_infinite_intervals(remote::Endpoint endpoint) {
    if (remote::major_version(endpoint, remote::Contact::if_needed) < pg::first_version_with_infinite_intervals)
        ereport(
            ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
            errmsg("server \"%s\" cannot store an infinite interval", GetForeignServer(endpoint.server)->servername),
            errhint("Infinite intervals need PostgreSQL %d or later.", pg::first_version_with_infinite_intervals));
}

} // namespace braid::libpq
