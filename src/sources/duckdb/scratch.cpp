#include "sources/duckdb/scratch.h"

#include <unistd.h>

#include "dialects/duckdb.h"
#include "pg/strings.h"
#include "pg/types.h"
#include "pg/typmods.h"
#include "sources/duckdb/settings.h"
#include "sources/duckdb/storage/fitting.h"
#include "sources/duckdb/values.h"

extern "C" {
#include <storage/fd.h>
#include <utils/fmgrprotos.h>
#include <utils/wait_event.h>
}

namespace braid::duckdb {
namespace {

bool is_installed() {
    return pg::entry([] { return access(configured_library().c_str(), R_OK) == 0; });
}

bool has_type(Oid type, int32 /*typmod*/) {
    return pg::is_string(type) || (pg::base_type(type) == type && result_type(type) != protocol::Type::text);
}

bool holds(Oid type, int32 typmod, Datum value) {
    if (type == NUMERICOID && !dialects::is_duckdb_decimal(typmod)) // it travels as text
        return true;
    const FitTest fits = fit_test_for({type, typmod});
    if ((fits != nullptr && !fits(value)) || is_negative_zero(type, value))
        return false;
    return type != NUMERICOID || DatumGetInt32(DirectFunctionCall1(numeric_scale, value)) == pg::numeric_scale(typmod);
}

class ScratchLoader : public remote::Loader {
public:
    // The file belongs to no transaction, as this object closes it.
    explicit ScratchLoader(const remote::LoadTarget& target)
        : rows_(target.columns), file_(pg::call([] { return OpenTemporaryFile(true); })) {}
    ScratchLoader(const ScratchLoader&) = delete;
    ScratchLoader& operator=(const ScratchLoader&) = delete;
    ~ScratchLoader() override { FileClose(file_); }

    void add_row(const Datum* values, const bool* nulls) override { rows_.add_row(values, nulls); }
    size_t pending_bytes() const override { return rows_.pending_bytes(); }
    Text scratch_table() const override { return concat("braid_scratch('", FilePathName(file_), "')"); }

    std::unique_ptr<remote::Work> take_part() override {
        const protocol::Input part = rows_.take();
        std::string bytes = protocol::message(protocol::Kind::rows, part, static_cast<uint32_t>(part.row_count));
        pg::call([&] { append(bytes.data(), static_cast<int>(bytes.size())); });
        return nullptr;
    }

private:
    void append(char* bytes, int size) {
        if (FileWrite(file_, bytes, size, size_, WAIT_EVENT_BUFFILE_WRITE) != size)
            ereport(ERROR, errcode(ERRCODE_DISK_FULL),
                    errmsg("could not write to file \"%s\": %m", FilePathName(file_)));
        size_ += size;
    }

    InputWriter rows_;
    File file_;
    off_t size_ = 0;
};

} // namespace

constinit const dialects::Engine offload_abilities{
    .dialect = &dialects::duckdb,
    .is_embedded = true,
    .is_installed = is_installed,
    .has_type = has_type,
    .holds = holds,
};

std::unique_ptr<remote::Loader> make_scratch_loader(const remote::LoadTarget& target) {
    return std::make_unique<ScratchLoader>(target);
}

} // namespace braid::duckdb
