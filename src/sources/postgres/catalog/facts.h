// Asking PostgreSQL's catalog about a few facts. The statement runs with many lookups, so it reads only by index.
#pragma once

#include "sources/inquiry.h"

namespace braid::schema::postgres {

FactQuery fact_query(remote::Endpoint endpoint, const Inquiry& inquiry);

} // namespace braid::schema::postgres
