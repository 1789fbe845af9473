#include "executor/writes.h"

#include "catalog/tables.h"
#include "catalog/written_tables.h"
#include "executor/reader.h"

namespace braid::executor {

void before_write(Oid relid) {
    Reader::note_write(relid);
    catalog::note_written(relid);
}

// What has no index may be a view of the other.
bool may_change(Oid written, Oid read) {
    if (!catalog::is_braid_table(written))
        return false;
    const catalog::RemoteTable* target = catalog::remote_table(written);
    const catalog::RemoteTable* table = catalog::remote_table(read);
    return target->server == table->server &&
           (catalog::remote_indexes(read).empty() || same_text(target->table_name, table->table_name));
}

} // namespace braid::executor
