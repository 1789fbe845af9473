#include "pg/shared_table.h"

#include <unistd.h>

#include "pg/shared_memory.h"

extern "C" {
#include <storage/fd.h>
#include <storage/ipc.h>
#include <storage/shmem.h>
}

namespace braid::pg {
namespace {

SharedTableBase* requested = nullptr;

} // namespace

void SharedTableBase::request() {
    static SharedMemoryUser all_tables{request_memory, attach_memory};
    if (requested == nullptr)
        request_shared_memory(all_tables);
    next_ = std::exchange(requested, this);
}

void SharedTableBase::request_memory() {
    for (const SharedTableBase* table = requested; table != nullptr; table = table->next_) {
        RequestAddinShmemSpace(table->bytes_);
        RequestNamedLWLockTranche(table->name_, 1);
    }
}

void SharedTableBase::attach_memory() {
    for (SharedTableBase* table = requested; table != nullptr; table = table->next_) {
        bool found = false;
        table->memory_ = ShmemInitStruct(table->name_, table->bytes_, &found);
        if (!found)
            table->restore();
        table->lock_ = &GetNamedLWLockTranche(table->name_)->lock;
    }
    if (!IsUnderPostmaster)
        on_shmem_exit(save_all, 0);
}

// A file of another size was cut short, or holds the slots of another release.
void SharedTableBase::restore() {
    FILE* file = file_ != nullptr ? AllocateFile(file_, PG_BINARY_R) : nullptr;
    if (file == nullptr || fread(memory_, bytes_, 1, file) != 1 || fgetc(file) != EOF)
        memset(memory_, 0, bytes_);
    if (file != nullptr) {
        FreeFile(file);
        unlink(file_); // or a backup would carry it to another server
    }
}

// After a crash the memory may be damaged.
void SharedTableBase::save_all(int exit_code, Datum) {
    if (exit_code != 0)
        return;
    for (const SharedTableBase* table = requested; table != nullptr; table = table->next_) {
        if (table->file_ == nullptr)
            continue;
        FILE* file = AllocateFile(table->file_, PG_BINARY_W);
        const bool is_written = file != nullptr && fwrite(table->memory_, table->bytes_, 1, file) == 1;
        if (file == nullptr || FreeFile(file) != 0 || !is_written)
            ereport(LOG, errcode_for_file_access(), errmsg("could not write file \"%s\": %m", table->file_));
    }
}

void* SharedTableBase::acquire(LWLockMode mode) {
    if (is_shared())
        LWLockAcquire(lock_, mode);
    else if (memory_ == nullptr)
        memory_ = MemoryContextAllocZero(TopMemoryContext, bytes_);
    return memory_;
}

void SharedTableBase::release() {
    if (is_shared())
        LWLockRelease(lock_);
}

} // namespace braid::pg
