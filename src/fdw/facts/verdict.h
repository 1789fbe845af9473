// Compares an imported fact with what the source has now.
#pragma once

#include "fdw/facts/inquiry.h"

extern "C" {
#include <nodes/params.h>
}

namespace braid::fdw {

// `present` is the fact's table. Not for an enum's labels.
bool still_holds(const catalog::Fact& fact, const Inquiry& inquiry, const SourceTable& present);

void report_loss(const catalog::Fact& fact);

// No plan can do without an enum's labels, as they are the hub's type. So this raises an error if the source lacks the
// label that `label` stands for, or, given null, if it has another order.
void require_labels(const catalog::Fact& fact, const Expr* label, ParamListInfo parameters, const Inquiry& inquiry,
                    const SourceTable& present);

} // namespace braid::fdw
