#include "remote/rows/unknown_labels.h"

namespace braid::remote {

pg::Error with_unknown_label_named(pg::Error error) {
    const size_t opening = error.message.find(before_unknown_label);
    const size_t end = error.message.rfind(after_unknown_label);
    if (error.sqlstate != ERRCODE_INVALID_TEXT_REPRESENTATION || opening == std::string::npos ||
        end == std::string::npos)
        return error;
    const size_t start = opening + strlen(before_unknown_label);
    error.original = nullptr;
    error.message = "cannot order the enum label \"" + error.message.substr(start, end - start) + "\"";
    error.detail = "The source has a value with this label, but the hub's type does not.";
    error.hint = "Run braid.sync_schema, or add the label with ALTER TYPE.";
    return error;
}

} // namespace braid::remote
