// Reading the catalog of a Trino server.
#pragma once

#include "pg/spi.h"
#include "remote/questions.h"
#include "sources/source_catalog.h"

namespace braid::schema::trino {

Vec<SourceTable> describe(remote::Endpoint endpoint, const Selection& selection);
void statistics(remote::Endpoint endpoint, const Vec<const catalog::RemoteTable*>& tables, StatisticsSink sink,
                void* argument);
Sample sample(remote::Endpoint endpoint, const SampleRequest& request);

inline constexpr SourceCatalog source{describe, statistics, sample};

} // namespace braid::schema::trino
