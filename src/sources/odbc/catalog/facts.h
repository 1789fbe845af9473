// Asking the catalogs of engines other than PostgreSQL about a few keys and NOT NULL constraints.
#pragma once

#include "sources/inquiry.h"

namespace braid::schema::odbc {

FactQuery fact_query(remote::Endpoint endpoint, const Inquiry& inquiry);

// For an engine without such a query: the table with its primary key, as ODBC's catalog function reports it.
SourceTable with_primary_key(remote::Endpoint endpoint, const catalog::RemoteTable& table);

} // namespace braid::schema::odbc
