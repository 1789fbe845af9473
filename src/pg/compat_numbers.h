// How the versions differ in reading numbers.
#pragma once

#include "pg/postgres.h"

namespace braid::pg {

// As in 0x1F and 1_000.
inline constexpr bool reads_prefixes_and_underscores = PG_VERSION_NUM >= 160000;

// To a number or a boolean. Before, that was an error.
inline constexpr bool casts_json_null = PG_VERSION_NUM >= 180000;

} // namespace braid::pg
