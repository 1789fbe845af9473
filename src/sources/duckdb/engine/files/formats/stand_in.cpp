#include "sources/duckdb/engine/files/formats/stand_in.h"

#include <fstream>
#include <unistd.h>

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

class Copy : public ByteSource {
public:
    Copy(std::string original, std::string path) : original_(std::move(original)), path_(std::move(path)) {}
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy() override { unlink(path_.c_str()); }

    // The copy serves only for as long as the original may be read.
    bool read(uint64_t offset, std::span<char> bytes) noexcept override {
        char first = 0;
        return read_part(original_, 0, {&first, 1}) && read_part(path_, offset, bytes);
    }

private:
    std::string original_, path_;
};

} // namespace

StandIn copy_of(const std::string& alias, const std::string& scratch, const std::function<void(std::ostream&)>& write) {
    auto bytes = std::make_shared<Copy>(alias, scratch);
    std::ofstream copy(scratch);
    write(copy);
    if (!copy.flush())
        throw failure_from("IO Error: could not copy file " + named(alias) + ": " + strerror(errno));
    const auto size = static_cast<uint64_t>(copy.tellp());
    return {std::move(bytes), size, size};
}

} // namespace braid::duckdb::engine::files
