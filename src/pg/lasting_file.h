// Temporary files that no resource owner holds, so that they outlive a savepoint or a transaction.
#pragma once

struct BufFile;

namespace braid::pg {

// May be called outside a transaction.
BufFile* create_lasting_file();

// Takes null too, and may be called during an abort.
void close_lasting_file(BufFile* file) noexcept;

} // namespace braid::pg
