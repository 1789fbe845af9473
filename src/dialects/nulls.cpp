#include "dialects/nulls.h"

namespace braid::dialects {

Text null_literal(const Dialect& dialect, Family family) {
    const Type* type = dialect.type(family);
    if (type == nullptr)
        return "NULL";
    for (const Spelling& spelling : dialect.spellings)
        if ((spelling.arguments[0] == family || spelling.arguments[0] == Family::any) &&
            same_text(spelling.name, "null"))
            return filled(spelling.form, {type->name});
    return "NULL";
}

} // namespace braid::dialects
