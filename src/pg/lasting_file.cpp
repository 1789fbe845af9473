#include "pg/lasting_file.h"

#include "pg/guard.h"

extern "C" {
#include <storage/buffile.h>
}

namespace braid::pg {

BufFile* create_lasting_file() {
    MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);
    BufFile* file = BufFileCreateTemp(true);
    MemoryContextSwitchTo(caller);
    return file;
}

void close_lasting_file(BufFile* file) noexcept {
    if (file == nullptr)
        return;
    const uint32 holdoff = InterruptHoldoffCount; // which an error resets
    try {
        call([&] { BufFileClose(file); });
    } catch (...) {
        // Closing writes what is buffered, which a full disk refuses. The file then goes with the process.
        InterruptHoldoffCount = holdoff;
    }
}

} // namespace braid::pg
