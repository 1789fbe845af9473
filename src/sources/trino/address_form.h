// The addresses of Trino servers that braid.attach takes.
#pragma once

#include "catalog/address.h"

namespace braid::trino {

extern const catalog::AddressForm address_form;

} // namespace braid::trino
