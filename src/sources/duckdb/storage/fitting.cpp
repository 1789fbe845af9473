#include "sources/duckdb/storage/fitting.h"

#include <cmath>

#include "dialects/duckdb.h"
#include "pg/infinite_intervals.h"
#include "pg/sealed.h"
#include "pg/strings.h"
#include "pg/text_forms.h"
#include "pg/types.h"
#include "pg/typmods.h"
#include "sources/duckdb/values.h"

extern "C" {
#include <catalog/namespace.h>
#include <mb/pg_wchar.h>
#include <utils/fmgrprotos.h>
#include <utils/timestamp.h>
}

namespace braid::duckdb {
namespace {

using catalog::Held;

// DuckDB counts from 1970, so its last timestamp comes 30 years before PostgreSQL's.
bool is_early_enough(Datum value) {
    constexpr int64 latest = PG_INT64_MAX - (POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE + 1) * USECS_PER_DAY;
    return DatumGetTimestamp(value) < latest || TIMESTAMP_IS_NOEND(DatumGetTimestamp(value));
}

bool is_finite_interval(Datum value) {
    return !pg::has_infinite_interval(INTERVALOID, value);
}

bool has_utf8_form(Datum value) {
    const std::string_view text = bytes_of(value);
    const int length = static_cast<int>(text.size());
    if (GetDatabaseEncoding() == PG_UTF8)
        return true;
    if (GetDatabaseEncoding() == PG_SQL_ASCII)
        return pg_encoding_verifymbstr(PG_UTF8, text.data(), length) == length;
    const int room = length * MAX_CONVERSION_GROWTH + 1;
    auto* given = reinterpret_cast<unsigned char*>(const_cast<char*>(text.data()));
    const Oid conversion = FindDefaultConversionProc(GetDatabaseEncoding(), PG_UTF8);
    return pg_do_encoding_conversion_buf(conversion, GetDatabaseEncoding(), PG_UTF8, given, length,
                                         static_cast<unsigned char*>(palloc(room)), room, true) == length;
}

// Trailing spaces are not stored, and only a declared length brings them back.
bool is_unpadded(Datum value) {
    return !bytes_of(value).ends_with(' ') && has_utf8_form(value);
}

int scale_of(Datum number) {
    return DatumGetInt32(DirectFunctionCall1(numeric_scale, number));
}

bool has_digits_of(Datum number, const Held& held) {
    if (!is_finite_numeric(number) || scale_of(number) > held.scale)
        return false;
    if (held.form == Held::decimal && scale_of(number) != held.scale)
        return false;
    const Text text = DatumGetCString(DirectFunctionCall1(numeric_out, number));
    return static_cast<int>(strcspn(text + strspn(text, "-0"), ".")) <= held.digits - held.scale;
}

bool fits(BaseType base, const Held& held, Datum value) {
    if (held.form == Held::decimal || held.form == Held::scaled)
        return has_digits_of(value, held);
    if (held.form != Held::plain)
        return true;
    const FitTest test = fit_test_for(base);
    return (test == nullptr || test(value)) && !is_negative_zero(base.type, value);
}

// For a numeric without a scale: the first is a 64-bit integer, and the second has room for a quotient's places.
constexpr Held short_numbers{Held::scaled, 18, 6}, long_numbers{Held::scaled, 38, 20};

Held wider(BaseType base, const Held& held) {
    if (base.type == FLOAT4OID || base.type == FLOAT8OID)
        return {Held::signed_zero};
    return held.form == Held::scaled && held.digits < long_numbers.digits ? long_numbers : Held{Held::sealed};
}

Datum first_value(BaseType base, const Held& held, Datum value) {
    if (held.form == Held::sealed)
        return pg::sealed(base.type, value);
    if (base.type == BPCHAROID)
        return DirectFunctionCall1(rtrim1, value);
    return is_negative_zero(base.type, value) ? Datum{0} : value;
}

Datum second_value(BaseType base, const Held& held, Datum value) {
    return Int32GetDatum(held.form == Held::scaled ? scale_of(value) : is_negative_zero(base.type, value) ? 1 : 0);
}

} // namespace

bool is_negative_zero(Oid type, Datum value) {
    if (type != FLOAT4OID && type != FLOAT8OID)
        return false;
    const double number = type == FLOAT4OID ? DatumGetFloat4(value) : DatumGetFloat8(value);
    return number == 0 && std::signbit(number);
}

BaseType base_type_of(const catalog::Column& column) {
    BaseType base{column.type, column.typmod};
    base.type = getBaseTypeAndTypmod(column.type, &base.typmod);
    return base;
}

bool may_be_held_plainly(BaseType base) {
    if (pg::is_string(base.type) || result_type(base.type) != protocol::Type::text)
        return true;
    return GetDatabaseEncoding() == PG_UTF8 && !pg::is_printed_by_session(base.type);
}

FitTest fit_test_for(BaseType base) {
    if (base.type == NUMERICOID)
        return is_finite_numeric;
    if (base.type == TIMESTAMPOID || base.type == TIMESTAMPTZOID)
        return is_early_enough;
    if (base.type == INTERVALOID)
        return is_finite_interval;
    if (base.type == BPCHAROID && base.typmod < 0)
        return is_unpadded;
    return pg::is_string(base.type) && GetDatabaseEncoding() != PG_UTF8 ? has_utf8_form : nullptr;
}

Held first_form(const catalog::Column& column) {
    const BaseType base = base_type_of(column);
    if (base.type != NUMERICOID)
        return {may_be_held_plainly(base) ? Held::plain : Held::sealed};
    if (!dialects::is_duckdb_decimal(base.typmod))
        return short_numbers;
    return {Held::decimal, pg::numeric_precision(base.typmod), pg::numeric_scale(base.typmod)};
}

Vec<remote::ResultColumn> real_columns(const Vec<catalog::Column>& columns, const Vec<Held>& forms) {
    Vec<remote::ResultColumn> real;
    for (int index = 0; index < columns.size(); ++index) {
        const catalog::Column& column = columns[index];
        const Held& held = forms[index];
        if (held.form == Held::sealed)
            real.push({BYTEAOID, -1, column.name});
        else if (held.form == Held::decimal || held.form == Held::scaled)
            real.push({NUMERICOID, pg::numeric_typmod(held.digits, held.scale), column.name});
        else
            real.push({column.type, column.typmod, column.name});
        if (held.has_second_column())
            real.push({INT4OID, -1, catalog::hidden_column_name(column.name, held)});
    }
    return real;
}

bool try_to_hold(const Vec<catalog::Column>& columns, Vec<Held>& forms, const Datum* values, const bool* nulls,
                 sources::HeldRow& row) {
    row = {};
    bool has_widened = false;
    for (int index = 0; index < columns.size(); ++index) {
        const BaseType base = base_type_of(columns[index]);
        const Held held = forms[index];
        while (!nulls[index] && !fits(base, forms[index], values[index])) {
            forms[index] = wider(base, forms[index]);
            has_widened = true;
        }
        if (has_widened)
            continue;
        row.values.push(nulls[index] ? 0 : first_value(base, held, values[index]));
        row.nulls.push(nulls[index]);
        if (held.has_second_column()) {
            row.values.push(nulls[index] ? 0 : second_value(base, held, values[index]));
            row.nulls.push(nulls[index]);
        }
    }
    return !has_widened;
}

} // namespace braid::duckdb
