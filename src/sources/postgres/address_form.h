// The addresses of PostgreSQL servers that braid.attach takes.
#pragma once

#include "catalog/address.h"

namespace braid::libpq {

extern const catalog::AddressForm address_form;

} // namespace braid::libpq
