#pragma once

#include "sources/packing.h"

namespace braid::duckdb {

extern const sources::Packing packing;

} // namespace braid::duckdb
