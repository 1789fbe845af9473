// Compares an imported fact with what the source has now.
#pragma once

#include "sources/inquiry.h"

namespace braid::schema {

// `present` is the fact's table. Not for an enum's labels.
bool still_holds(const catalog::Fact& fact, const Inquiry& inquiry, const SourceTable& present);

void report_loss(const catalog::Fact& fact);

// For messages: the call that brings the fact's table up to date.
Text call_of_sync(const catalog::Fact& fact);

Names present_labels(const catalog::Fact& fact, const Inquiry& inquiry, const SourceTable& present);

} // namespace braid::schema
