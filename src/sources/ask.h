// Small catalog queries on sources whose result types are not known beforehand.
#pragma once

#include "pg/spi.h"
#include "sources/source_catalog.h"

namespace braid::fdw {

// The first `width` columns of each row, as text. A null parameter is sent as NULL.
Vec<pg::TextRow> ask(remote::Endpoint endpoint, Text sql, int width, const Names& parameters = {});

} // namespace braid::fdw
