// Reading the catalog of a PostgreSQL source, version 12 or later.
#pragma once

#include "pg/spi.h"
#include "sources/source_catalog.h"

namespace braid::schema::postgres {

Vec<SourceTable> describe(remote::Endpoint endpoint, const Selection& selection);
void statistics(remote::Endpoint endpoint, const Vec<const catalog::RemoteTable*>& tables, StatisticsSink sink,
                void* argument);
Sample sample(remote::Endpoint endpoint, const SampleRequest& request);
TargetFacts describe_target(remote::Endpoint endpoint, Oid relid);
SideEffects describe_side_effects(remote::Endpoint endpoint, Oid relid, CmdType command);

extern const SourceCatalog source;

// A query whose columns are all text, and whose parameters are all text[].
struct PendingQuestion {
    remote::Stream* stream;
    int width;
};

PendingQuestion open_query(remote::Endpoint endpoint, Text sql, int width, const Vec<Names>& parameters = {});

// Empty at the end, which closes the stream.
pg::TextRow next_answer(const PendingQuestion& query);

} // namespace braid::schema::postgres
