#include "executor/prelude.h"

namespace braid::executor {
namespace {

Vec<PreludeKind> kinds;

} // namespace

void register_prelude(const PreludeKind& kind) {
    MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
    kinds.push(kind);
    MemoryContextSwitchTo(caller);
}

Prelude* begin_prelude(const Fragment& fragment) {
    if (fragment.prelude.kind == nullptr)
        return nullptr;
    for (const PreludeKind& kind : kinds)
        if (same_text(kind.name, fragment.prelude.kind))
            return kind.begin(fragment);
    elog(ERROR, "unknown kind of prelude: %s", fragment.prelude.kind);
}

} // namespace braid::executor
