// Declares the kinds of source that kinds.inc lists.
#pragma once

#include "catalog/source_kind.h"

#define KIND(name)                                                                                                     \
    namespace braid::name {                                                                                            \
    extern const catalog::SourceKind kind;                                                                             \
    }
#include "sources/kinds.inc"
#undef KIND

namespace braid::sources {

inline constexpr const catalog::SourceKind* kinds[] = {
#define KIND(name) &name::kind,
#include "sources/kinds.inc"
#undef KIND
};

} // namespace braid::sources
