// Feeds arbitrary bytes to the parser of Trino's replies. tools/fuzz-pages builds and runs it.

#include <arpa/inet.h>
#include <cstdlib>

#include "sources/trino/page.h"

namespace {

using namespace braid::trino;

constexpr Oid types[] = {BOOLOID,  INT2OID, INT4OID,      INT8OID,    FLOAT4OID, FLOAT8OID,
                         BYTEAOID, DATEOID, TIMESTAMPOID, NUMERICOID, TEXTOID,   TEXTARRAYOID};

// The backend trusts each row to hold exactly one well-formed field for each column.
void check_rows(const braid::trino::Page& page, size_t width) {
    size_t position = 0;
    for (const size_t end : page.row_ends) {
        for (size_t field = 0; field < width; ++field) {
            uint32 length = 0;
            if (position + sizeof length > end)
                abort();
            position += page.rows.copy(reinterpret_cast<char*>(&length), sizeof length, position);
            position += length == PG_UINT32_MAX ? 0 : ntohl(length);
        }
        if (position != end || end > page.rows.size())
            abort();
    }
}

void parse(std::string reply, const std::vector<Field>& fields) {
    static PageParser parser;
    try {
        check_rows(parser.parse(reply, fields), fields.size());
    } catch (const braid::pg::Error& error) {
        if (error.sqlstate != ERRCODE_PROTOCOL_VIOLATION)
            abort();
    }
}

} // namespace

// The first byte chooses two column types. The rest is tried as a reply, and as a row within one.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    if (size == 0)
        return 0;
    std::vector<Field> fields;
    for (const size_t choice : {bytes[0] % std::size(types), bytes[0] / std::size(types) % std::size(types)})
        fields.push_back({types[choice], types[choice] == TEXTARRAYOID});
    const std::string text(bytes + 1, bytes + size);
    parse(text, fields);
    parse(R"({"id":"q","data":[[)" + text + ",null]]}", fields);
    return 0;
}
