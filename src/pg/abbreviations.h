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

// What a source is to be set to, or null. Setting it reads a file, so only a session that has ever left the default
// does.
inline Text abbreviations_to_follow() {
    static bool has_left_default = false;
    has_left_default |= !same_text(abbreviations_in_use(), default_abbreviations);
    return has_left_default && has_shipped_abbreviations() ? abbreviations_in_use() : nullptr;
}

} // namespace braid::pg
