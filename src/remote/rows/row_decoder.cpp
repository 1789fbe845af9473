// Common types are read in place. Each fast path accepts only what it can prove valid, and leaves everything else to
// the type's own receive function, which also words the errors.

#include "remote/rows/row_decoder.h"

#include <algorithm>
#include <bit>

#include "dialects/literals.h"
#include "pg/encoding.h"
#include "pg/strings.h"
#include "pg/text_forms.h"
#include "pg/types.h"
#include "pg/typmods.h"
#include "remote/rows/plain_text.h"

extern "C" {
#include <access/transam.h>
#include <port/pg_bswap.h>
#include <tsearch/ts_type.h>
#include <utils/date.h>
#include <utils/numeric.h>
#include <utils/timestamp.h>
}

namespace braid::remote {
namespace {

template <typename Word> Word native(const char* bytes) {
    Word word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

template <typename Word> Word big_endian(const char* bytes) {
    const auto word = native<Word>(bytes);
    if constexpr (sizeof word == 2)
        return static_cast<Word>(pg_ntoh16(word));
    else if constexpr (sizeof word == 4)
        return static_cast<Word>(pg_ntoh32(word));
    else
        return static_cast<Word>(pg_ntoh64(word));
}

[[noreturn]] void refuse_row() {
    ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION), errmsg("source sent a malformed row"));
}

inline std::string_view take_bytes(std::string_view& rest, size_t count) {
    if (count > rest.size())
        refuse_row();
    const std::string_view bytes(rest.data(), count);
    rest.remove_prefix(count);
    return bytes;
}

void verify_text(std::string_view bytes) {
    bool is_plain = bytes.size() <= 32; // longer text is faster in PostgreSQL's vectorized check
    for (size_t index = 0; is_plain && index < bytes.size(); ++index)
        is_plain = static_cast<signed char>(bytes[index]) > 0;
    if (!is_plain)
        pg_verify_mbstr(GetDatabaseEncoding(), bytes.data(), static_cast<int>(bytes.size()), false);
}

bool fits_length(const ResultColumn& column, std::string_view bytes) {
    const int limit = pg::declared_length(column.typmod);
    const int size = static_cast<int>(bytes.size());
    if (limit < 0)
        return true;
    if (column.type == BPCHAROID)
        return pg_mbstrlen_with_len(bytes.data(), size) == limit;
    return size <= limit;
}

// Builds the short form in which PostgreSQL stores most numerics. pg_upgrade keeps it the same in every version.
// Null if the value needs the long form, normalizing, or rounding to the typmod.
void* short_numeric(std::string_view bytes, int32 typmod) {
    constexpr size_t header_bytes = 8;
    constexpr int negative = 0x4000, max_scale = 63, max_weight = 63, digit_width = 4;
    constexpr int powers[] = {1, 10, 100, 1000, 10000};
    if (bytes.size() < header_bytes)
        return nullptr;
    const int count = big_endian<uint16>(bytes.data()), weight = big_endian<int16>(bytes.data() + 2);
    const int sign = big_endian<uint16>(bytes.data() + 4), scale = big_endian<uint16>(bytes.data() + 6);
    if (bytes.size() != header_bytes + sizeof(int16) * count || (sign & ~negative) != 0 || scale > max_scale ||
        abs(weight) > max_weight)
        return nullptr;
    const auto digit = [&](int index) { return big_endian<uint16>(&bytes[header_bytes + sizeof(int16) * index]); };

    int whole_digits = 0;
    if (count > 0) {
        const int hidden_digits = (count - weight - 1) * digit_width - scale;
        if (digit(0) == 0 || digit(count - 1) == 0 || hidden_digits >= digit_width ||
            (hidden_digits > 0 && digit(count - 1) % powers[hidden_digits] != 0))
            return nullptr;
        whole_digits = weight * digit_width + 1 + (digit(0) >= 10) + (digit(0) >= 100) + (digit(0) >= 1000);
    } else if (sign != 0 || weight != 0) {
        return nullptr;
    }
    if (typmod >= 0 && (scale != pg::numeric_scale(typmod) || whole_digits > pg::numeric_precision(typmod) - scale))
        return nullptr;

    const size_t size = VARHDRSZ + sizeof(uint16) * (1 + count);
    void* value = palloc(size);
    SET_VARSIZE(value, size);
    auto* words = reinterpret_cast<uint16*>(VARDATA(value));
    words[0] = 0x8000 | (sign != 0 ? 0x2000 : 0) | (scale << 7) | (weight & 0x7f);
    for (int index = 0; index < count; ++index) {
        words[1 + index] = digit(index);
        if (words[1 + index] >= powers[digit_width])
            return nullptr;
    }
    return value;
}

std::optional<Datum> from_plain_text(const ResultColumn& column, std::string_view text) {
    if (const auto date = column.type == DATEOID ? plain_text::date(text) : std::nullopt)
        return DateADTGetDatum(*date);
    if (column.type == TIMESTAMPOID && (column.typmod < 0 || column.typmod == 6))
        if (const auto time = plain_text::timestamp(text))
            return TimestampGetDatum(*time);
    plain_text::NumericBuffer buffer;
    void* number =
        column.type == NUMERICOID ? short_numeric(plain_text::numeric(text, buffer), column.typmod) : nullptr;
    return number != nullptr ? std::optional(PointerGetDatum(number)) : std::nullopt;
}

struct Rounding {
    Oid type;
    PGFunction round;
    PGFunction is_equal;
};

constexpr Rounding roundings[] = {
    {NUMERICOID, numeric, numeric_eq},
    {TIMESTAMPOID, timestamp_scale, timestamp_eq},
    {TIMESTAMPTZOID, timestamptz_scale, timestamp_eq},
    {TIMEOID, time_scale, time_eq},
    {TIMETZOID, timetz_scale, timetz_eq},
    {INTERVALOID, interval_scale, interval_eq},
};

// Null if the column's type modifier rounds nothing.
const Rounding* rounding_of(const ResultColumn& column) {
    if (column.typmod < 0)
        return nullptr;
    for (const Rounding& rounding : roundings)
        if (rounding.type == column.type)
            return &rounding;
    return nullptr;
}

// A value rounded here would differ from the one that the source filters and sums.
Datum with_exact_typmod(Datum value, const Rounding& rounding, int32 typmod) {
    const Datum fitted = DirectFunctionCall2(rounding.round, value, Int32GetDatum(typmod));
    if (!DatumGetBool(DirectFunctionCall2(rounding.is_equal, value, fitted)))
        ereport(ERROR, errcode(ERRCODE_FDW_INVALID_DATA_TYPE),
                errmsg("remote value has more decimal places than type %s holds",
                       format_type_with_typemod(rounding.type, typmod)),
                errhint("Declare the column with the type that it has at the source."));
    return fitted;
}

// PostgreSQL writes its binary form, but cannot read it.
Datum empty_tsquery() {
    void* query = palloc0(HDRSIZETQ);
    SET_VARSIZE(query, HDRSIZETQ);
    return PointerGetDatum(query);
}

} // namespace

void RowDecoder::add_field(const ResultColumn& column, bool is_text) {
    const auto binary_form = [&] {
        switch (column.type) {
        case BOOLOID:
            return Form::boolean;
        case INT2OID:
            return Form::two_bytes;
        case INT4OID:
        case FLOAT4OID:
            return Form::four_bytes;
        case INT8OID:
        case FLOAT8OID:
            return Form::eight_bytes;
        case DATEOID:
            return Form::date;
        case TIMESTAMPOID:
        case TIMESTAMPTZOID:
            return Form::timestamp;
        case NUMERICOID:
            return Form::numeric;
        default:
            return pg::is_portable_type(column.type) ? Form::binary : Form::text;
        }
    };
    const bool is_string = pg::is_string(column.type);
    fields_.push({column, is_string ? Form::string : is_text ? Form::text : binary_form(), InvalidOid, nullptr});
    columns_.push({});
}

Datum RowDecoder::call_type_function(Field& field, std::string_view bytes) {
    const bool is_text = field.form == Form::text || field.form == Form::string;
    if (field.function == nullptr) {
        Oid function = InvalidOid;
        (is_text ? getTypeInputInfo : getTypeBinaryInputInfo)(field.column.type, &function, &field.io_parameter);
        auto* info = static_cast<FmgrInfo*>(MemoryContextAlloc(context_, sizeof(FmgrInfo)));
        fmgr_info_cxt(function, info, context_);
        field.function = info;
    }
    // Both kinds of function want a terminated copy, and some write to it.
    StringInfoData copy{static_cast<char*>(palloc(bytes.size() + 1)), static_cast<int>(bytes.size()),
                        static_cast<int>(bytes.size()) + 1, 0};
    copy.data[bytes.copy(copy.data, bytes.size())] = '\0';

    const Rounding* rounding = rounding_of(field.column);
    const int32 typmod = rounding != nullptr ? -1 : field.column.typmod;
    Datum value = 0;
    text_ = bytes;
    if (is_text) {
        verify_text(bytes);
        value = pg::read_stored_value(field.function, copy.data, field.io_parameter, typmod);
    } else {
        pg::without_client_encoding(
            [&] { value = ReceiveFunctionCall(field.function, &copy, field.io_parameter, typmod); });
        if (copy.cursor != copy.len)
            refuse_row();
    }
    unfitted_ = value;
    return rounding != nullptr ? with_exact_typmod(value, *rounding, field.column.typmod) : value;
}

// A call for each field would add a third to the time of a row of integers.
pg_attribute_always_inline Datum RowDecoder::decode_field(Field& field, std::string_view bytes) {
    switch (field.form) {
    case Form::boolean:
        if (bytes.size() == 1)
            return BoolGetDatum(bytes[0] != 0);
        break;
    case Form::two_bytes:
        if (bytes.size() == sizeof(int16))
            return Int16GetDatum(big_endian<int16>(bytes.data()));
        break;
    case Form::four_bytes:
        if (bytes.size() == sizeof(int32))
            return Int32GetDatum(big_endian<int32>(bytes.data()));
        break;
    case Form::eight_bytes:
        if (bytes.size() == sizeof(int64))
            return Int64GetDatum(big_endian<int64>(bytes.data()));
        break;
    case Form::date:
        if (bytes.size() == sizeof(DateADT))
            if (const auto date = big_endian<DateADT>(bytes.data()); IS_VALID_DATE(date))
                return DateADTGetDatum(date);
        break;
    case Form::timestamp:
        if (bytes.size() == sizeof(Timestamp) && (field.column.typmod < 0 || field.column.typmod == 6))
            if (const auto time = big_endian<Timestamp>(bytes.data()); IS_VALID_TIMESTAMP(time))
                return TimestampGetDatum(time);
        break;
    case Form::numeric:
        if (void* value = short_numeric(bytes, field.column.typmod))
            return PointerGetDatum(value);
        break;
    case Form::string:
        text_ = bytes;
        verify_text(bytes);
        if (fits_length(field.column, bytes))
            return PointerGetDatum(cstring_to_text_with_len(bytes.data(), static_cast<int>(bytes.size())));
        break;
    case Form::text:
        if (const std::optional<Datum> value = from_plain_text(field.column, bytes))
            return *value;
        break;
    case Form::binary:
        if (field.column.type == TSQUERYOID && bytes == std::string_view("\0\0\0", sizeof(int32)))
            return empty_tsquery();
        break;
    }
    return call_type_function(field, bytes);
}

void RowDecoder::explain_value() const {
    constexpr int most_shown = 60;
    const Field& field = fields_[current_];
    std::string_view value = text_;
    if (field.form != Form::text && field.form != Form::string) {
        if (rounding_of(field.column) == nullptr)
            return;
        value = dialects::text_of(field.column.type, unfitted_);
    }
    const int valid = pg_encoding_verifymbstr(GetDatabaseEncoding(), value.data(), static_cast<int>(value.size()));
    const int shown = pg_mbcharcliplen(value.data(), valid, most_shown);
    errdetail("Server \"%s\" holds the value \"%s%s\" in %s.", server_, pnstrdup(value.data(), shown),
              shown < std::ssize(value) ? "..." : "", field.column.name != nullptr ? field.column.name : "its result");
    errhint("Correct the value at the source, or use ALTER FOREIGN TABLE to give the column a type that holds it.");
}

void RowDecoder::describe_position(void* decoder) {
    const auto& self = *static_cast<RowDecoder*>(decoder);
    const bool is_about_value =
        geterrcode() == ERRCODE_FDW_INVALID_DATA_TYPE || (ERRCODE_TO_CATEGORY(geterrcode()) == ERRCODE_DATA_EXCEPTION &&
                                                          geterrcode() != ERRCODE_INVALID_BINARY_REPRESENTATION);
    if (self.explains_values_ && is_about_value)
        self.explain_value();
    if (self.fields_[self.current_].column.type >= FirstNormalObjectId &&
        geterrcode() == ERRCODE_INVALID_TEXT_REPRESENTATION)
        errhint("If the type has changed at the source, run braid.sync_schema.");
    const Text name = self.fields_[self.current_].column.name;
    errcontext("%s, read from server \"%s\"", name != nullptr ? name : "a value", self.server_);
}

// What needs a closer look goes the way of a field.
inline Datum RowDecoder::decode_fixed(Field& field, std::string_view bytes) {
    if (field.form == Form::four_bytes && bytes.size() == sizeof(int32))
        return Int32GetDatum(native<int32>(bytes.data()));
    if (field.form == Form::eight_bytes && bytes.size() == sizeof(int64))
        return Int64GetDatum(native<int64>(bytes.data()));
    if (field.form == Form::date && bytes.size() == sizeof(DateADT) && IS_VALID_DATE(native<DateADT>(bytes.data())))
        return DateADTGetDatum(native<DateADT>(bytes.data()));
    char in_field_order[sizeof(int64)];
    if (bytes.size() > sizeof in_field_order)
        refuse_row();
    if constexpr (std::endian::native == std::endian::little)
        std::ranges::reverse_copy(bytes, in_field_order);
    else
        std::ranges::copy(bytes, in_field_order);
    return decode_field(field, {in_field_order, bytes.size()});
}

pg_attribute_always_inline Datum RowDecoder::take_field(Field& field, std::string_view& fields, bool& is_null) {
    const auto length = big_endian<int32>(take_bytes(fields, sizeof(int32)).data());
    is_null = length == -1;
    return is_null ? 0 : decode_field(field, take_bytes(fields, static_cast<size_t>(length)));
}

inline Datum RowDecoder::take_fixed(Field& field, ColumnValues& column, bool& is_null) {
    is_null = take_bytes(column.nulls, 1)[0] != 0;
    const std::string_view bytes = take_bytes(column.values, column.width);
    return is_null ? 0 : decode_fixed(field, bytes);
}

template <typename Take> pg_attribute_always_inline void RowDecoder::fill_row(Datum* values, Take take) {
    ErrorContextCallback position{error_context_stack, describe_position, this};
    error_context_stack = &position;
    for (int index = 0; index < fields_.size(); ++index) {
        current_ = index;
        values[index] = take(index);
    }
    error_context_stack = position.previous;
}

void RowDecoder::decode(std::string_view row, Datum* values, bool* nulls) {
    fill_row(values, [&](int index) { return take_field(fields_[index], row, nulls[index]); });
}

void RowDecoder::decode_from_columns(BatchReader& reader, Datum* values, bool* nulls) {
    reader.next_in_columns({columns_.begin(), columns_.end()});
    fill_row(values, [&](int index) {
        ColumnValues& column = columns_[index];
        return column.width > 0 ? take_fixed(fields_[index], column, nulls[index])
                                : take_field(fields_[index], column.values, nulls[index]);
    });
}

} // namespace braid::remote
