// Feeds arbitrary bytes to the row decoder, and checks its fast paths against the types' own receive functions.
// The decoder needs a backend, so this is a library whose SQL function starts libFuzzer. tools/fuzz-rows runs it.

#include <cstdlib>

#include "pg/nodes.h"
#include "remote/rows/row_decoder.h"

extern "C" {
#include <port/pg_bswap.h>
#include <utils/datum.h>

int LLVMFuzzerRunDriver(int* count, char*** arguments, int (*test)(const uint8_t* data, size_t size));

PG_MODULE_MAGIC;
}

namespace {

using braid::remote::ResultColumn;
using braid::remote::RowDecoder;

constexpr int32 numeric_typmod(int precision, int scale) {
    return (precision << 16 | (scale & 0x7ff)) + VARHDRSZ;
}

constexpr ResultColumn columns[] = {
    {BOOLOID, -1},
    {INT2OID, -1},
    {INT4OID, -1},
    {INT8OID, -1},
    {FLOAT4OID, -1},
    {FLOAT8OID, -1},
    {DATEOID, -1},
    {TIMESTAMPOID, -1},
    {TIMESTAMPTZOID, 2},
    {NUMERICOID, -1},
    {NUMERICOID, numeric_typmod(7, 2)},
    {NUMERICOID, numeric_typmod(3, 5)},
    {NUMERICOID, numeric_typmod(4, -2)},
    {TEXTOID, -1},
    {VARCHAROID, 3 + VARHDRSZ},
    {BPCHAROID, 3 + VARHDRSZ},
    {UUIDOID, -1},
};

// Nothing here holds a resource, so an error needs no subtransaction.
template <typename Body> bool succeeds(Body body) {
    MemoryContext context = CurrentMemoryContext;
    volatile bool succeeded = true;
    PG_TRY();
    { body(); }
    PG_CATCH();
    {
        MemoryContextSwitchTo(context);
        FlushErrorState();
        succeeded = false;
    }
    PG_END_TRY();
    return succeeded;
}

bool decode(const ResultColumn& column, std::string_view row, Datum& value) {
    bool is_null = false;
    return succeeds([&] { RowDecoder({column}, [](int) { return false; }).decode(row, &value, &is_null); });
}

bool receive(const ResultColumn& column, std::string_view field, Datum& value) {
    StringInfo buffer = makeStringInfo();
    appendBinaryStringInfo(buffer, field.data(), static_cast<int>(field.size()));
    Oid function = InvalidOid, io_parameter = InvalidOid;
    getTypeBinaryInputInfo(column.type, &function, &io_parameter);
    return succeeds([&] { value = OidReceiveFunctionCall(function, buffer, io_parameter, column.typmod); }) &&
           buffer->cursor == buffer->len;
}

void compare(const ResultColumn& column, std::string_view field) {
    Datum decoded = 0, received = 0;
    decode(column, field, decoded); // as a whole row, it is most likely malformed

    StringInfo row = makeStringInfo();
    const uint32 length = pg_hton32(static_cast<uint32>(field.size()));
    appendBinaryStringInfo(row, reinterpret_cast<const char*>(&length), sizeof length);
    appendBinaryStringInfo(row, field.data(), static_cast<int>(field.size()));
    const bool is_decoded = decode(column, {row->data, static_cast<size_t>(row->len)}, decoded);
    const bool is_received = receive(column, field, received);
    const bool may_refuse_to_round = column.type == NUMERICOID && column.typmod >= 0;
    if (is_decoded
            ? !is_received || !datumIsEqual(decoded, received, get_typbyval(column.type), get_typlen(column.type))
            : is_received && !may_refuse_to_round)
        abort();
}

int test_one(const uint8_t* data, size_t size) {
    if (size > 0)
        compare(columns[data[0] % std::size(columns)], {reinterpret_cast<const char*>(data) + 1, size - 1});
    MemoryContextReset(CurrentMemoryContext);
    return 0;
}

} // namespace

// Takes libFuzzer's command line, and ends the process.
BRAID_SQL_FUNCTION(fuzz_rows) {
    braid::Vec<char*> arguments;
    char* rest = text_to_cstring(PG_GETARG_TEXT_PP(0));
    while (char* word = strsep(&rest, " "))
        arguments.push(word);
    int count = arguments.size();
    char** words = arguments.begin();
    MemoryContextSwitchTo(AllocSetContextCreate(CurrentMemoryContext, "fuzzer", ALLOCSET_DEFAULT_SIZES));
    PG_RETURN_INT32(LLVMFuzzerRunDriver(&count, &words, test_one));
}
