// The addresses that braid.attach takes for sources behind ODBC.
#pragma once

#include "catalog/address.h"

namespace braid::odbc {

extern const catalog::AddressForm address_form;

} // namespace braid::odbc
