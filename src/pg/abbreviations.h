// The setting timezone_abbreviations, which names a file of the installation.
#pragma once

#include "pg/text.h"

extern "C" {
#include <utils/guc.h>
}

namespace braid::pg {

inline constexpr Text default_abbreviations = "Default";

inline Text abbreviations_in_use() {
    return GetConfigOption("timezone_abbreviations", false, false);
}

// Whether the session uses one of the files that every installation has.
inline bool has_shipped_abbreviations() {
    const Text name = abbreviations_in_use();
    return same_text(name, default_abbreviations) || same_text(name, "Australia") || same_text(name, "India");
}

} // namespace braid::pg
