#include "stored/checks/write_guard.h"

#include "pg/compat_permissions.h"
#include "stored/catalog/registry.h"

extern "C" {
#include <catalog/objectaccess.h>
#include <executor/executor.h>
}

namespace braid::stored {
namespace {

ExecutorCheckPerms_hook_type next_check = nullptr;
object_access_hook_type next_access = nullptr;

// A result that was never loaded here answers nothing, and a restore must be able to fill its table.
void refuse_write(Oid relid) {
    const Entry* entry = is_loading ? nullptr : entry_for(relid);
    if (entry == nullptr || entry->latest == nullptr)
        return;
    ereport(ERROR, errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("cannot change table \"%s\"", get_rel_name(relid)),
            errdetail("It holds the rows of %s \"%s\".", entry->noun(), entry->name),
            errhint("Use braid.refresh, braid.invalidate or braid.drop_stored."));
}

// COPY passes here too.
template <typename... Arguments> bool check_tables(Arguments... arguments) {
    for (const Oid relid : pg::tables_to_change(arguments...))
        refuse_write(relid);
    return next_check == nullptr || next_check(arguments...);
}

void check_access(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
    if (access == OAT_TRUNCATE)
        refuse_write(object);
    if (next_access != nullptr)
        next_access(access, catalog, object, part, argument);
}

} // namespace

void install_write_guard() {
    next_check = ExecutorCheckPerms_hook;
    ExecutorCheckPerms_hook = check_tables;
    next_access = std::exchange(object_access_hook, check_access);
}

} // namespace braid::stored
