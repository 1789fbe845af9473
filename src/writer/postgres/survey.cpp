#include "writer/postgres/survey.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "pg/text.h"
#include "remote/traits.h"

extern "C" {
#include <utils/fmgrprotos.h>
#include <utils/timestamp.h>
}

namespace braid::survey {
namespace {

constexpr int newest_version = 18;

// Many functions differ only on special inputs. A guard says which constant arguments rule those out.
struct Guard {
    enum Kind : uint8 { always, ordinary, region, word } kind;
    uint8 positions; // a bit for each argument that it speaks of
    Text spelling;   // of a word
};

constexpr uint32 in(auto... numbers) {
    return (0U | ... | (1U << numbers));
}

constexpr Guard always{Guard::always};

// Numbers and intervals of everyday size.
constexpr Guard ordinary(auto... positions) {
    return {Guard::ordinary, static_cast<uint8>(in(positions...))};
}

// A time zone that is named in full.
constexpr Guard region(int position) {
    return {Guard::region, static_cast<uint8>(in(position))};
}

// A unit, or one of the patterns in a format.
constexpr Guard word(int position, Text spelling) {
    return {Guard::word, static_cast<uint8>(in(position)), spelling};
}

// A unit, beside a time zone that is named in full.
constexpr Guard word(int position, int zone_position, Text spelling) {
    return {Guard::word, static_cast<uint8>(in(position, zone_position)), spelling};
}

struct Row {
    Oid function;
    Oid element;
    Guard guard;
    uint32 changes;
    int needs;
};

// Sorted by function. The rows of one element are together.
constexpr Row all_rows[] = {
#include "writer/postgres/survey.inc"
};

using Rows = std::span<const Row>;

Rows rows_of(Oid function, Oid element) {
    const Row* start = std::ranges::lower_bound(all_rows, function, {}, &Row::function);
    const Row* stop = std::find_if(start, std::end(all_rows), [&](const Row& row) { return row.function != function; });
    const auto is_for_element = [&](const Row& row) { return row.element == element; };
    const Row* first = std::find_if(start, stop, is_for_element);
    return {first, std::find_if_not(first, stop, is_for_element)};
}

// The survey tries a polymorphic function on a few types, one of each kind.
Oid stand_in_for(Oid element) {
    if (element == JSONOID)
        return JSONBOID;
    return type_is_collatable(element) ? TEXTOID : INT4OID;
}

// The limits are the largest values in ORDINARY of test/survey/values.py.
bool is_ordinary(const Const* value) {
    constexpr int64 most_integer = 1000, most_months = 12'000, most_days = 100'000, most_hours = 100'000;
    constexpr double most_number = 1e9, least_number = 1e-4;
    const auto is_within = [](int64 number, int64 most) { return number >= -most && number <= most; };
    const auto is_moderate = [](double number) {
        return number == 0 || (std::abs(number) >= least_number && std::abs(number) <= most_number);
    };
    const Datum datum = value->constvalue;
    switch (getBaseType(value->consttype)) {
    case INT2OID:
        return is_within(DatumGetInt16(datum), most_integer);
    case INT4OID:
        return is_within(DatumGetInt32(datum), most_integer);
    case INT8OID:
        return is_within(DatumGetInt64(datum), most_integer);
    case FLOAT4OID:
        return is_moderate(DatumGetFloat4(datum));
    case FLOAT8OID:
        return is_moderate(DatumGetFloat8(datum));
    case NUMERICOID:
        return is_moderate(DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, datum)));
    case INTERVALOID: {
        const Interval* span = DatumGetIntervalP(datum);
        return is_within(span->month, most_months) && is_within(span->day, most_days) &&
               is_within(span->time, most_hours * USECS_PER_HOUR);
    }
    default:
        return false;
    }
}

// Empty if one of the guard's arguments is not a constant, or is null.
Vec<const Const*> constants_for(const Guard& guard, const List* arguments) {
    Vec<const Const*> constants;
    for (int position = 0; (guard.positions >> position) != 0; ++position) {
        if ((guard.positions & in(position)) == 0)
            continue;
        const Const* value = position < list_length(arguments) ? AS(Const, list_nth(arguments, position)) : nullptr;
        if (value == nullptr || value->constisnull)
            return {};
        constants.push(value);
    }
    return constants;
}

bool is_region(const Const* value) {
    const Text zone = TextDatumGetCString(value->constvalue);
    return pg_strcasecmp(zone, "UTC") == 0 || strchr(zone, '/') != nullptr;
}

bool holds(const Guard& guard, const List* arguments) {
    if (guard.kind == Guard::always)
        return true;
    const Vec<const Const*> constants = constants_for(guard, arguments);
    if (constants.empty() || guard.kind == Guard::word)
        return false;
    if (guard.kind == Guard::region)
        return is_region(constants[0]);
    return constants.all(is_ordinary);
}

const Row* longest_word_at(Text text, Rows rows) {
    const Row* longest = nullptr;
    for (const Row& row : rows) {
        const Text spelling = row.guard.spelling;
        if (spelling == nullptr || pg_strncasecmp(text, spelling, strlen(spelling)) != 0)
            continue;
        if (longest == nullptr || strlen(spelling) > strlen(longest->guard.spelling))
            longest = &row;
    }
    return longest;
}

// What all the words in a unit or format come to. Punctuation and quoted text stand for themselves.
Verdict verdict_on_words(Rows rows, const List* arguments) {
    const auto first = std::ranges::find(rows, Guard::word, [](const Row& row) { return row.guard.kind; });
    const Vec<const Const*> constants =
        first != rows.end() ? constants_for(first->guard, arguments) : Vec<const Const*>();
    if (constants.empty() || (constants.size() > 1 && !is_region(constants[1])))
        return {};
    Verdict verdict{};
    for (Text rest = TextDatumGetCString(constants[0]->constvalue); *rest != '\0';) {
        if (const Row* row = longest_word_at(rest, rows)) {
            verdict = {true, verdict.changes | row->changes, static_cast<uint8>(verdict.needs | row->needs)};
            rest += strlen(row->guard.spelling);
        } else if (strchr(" -/:.,_", *rest) != nullptr) {
            ++rest;
        } else if (*rest == '"' && rest[1 + strcspn(rest + 1, "\"\\")] == '"') {
            rest = strchr(rest + 1, '"') + 1;
        } else {
            return {};
        }
    }
    return verdict;
}

// Each verdict that applies is true of the call, so only what all of them have found can affect it.
Verdict narrowed(const Verdict& one, const Verdict& other) {
    if (!one.is_listed || !other.is_listed)
        return one.is_listed ? one : other;
    return {true, one.changes & other.changes, static_cast<uint8>(one.needs & other.needs)};
}

} // namespace

// Of a version that the survey has not seen, the most that can be expected is what has never changed.
bool Verdict::agrees_with(int source_version) const {
    if (source_version < remote::oldest_source_version || source_version > newest_version)
        return changes == 0;
    for (int version = Min(source_version, PG_MAJORVERSION_NUM); version < Max(source_version, PG_MAJORVERSION_NUM);)
        if ((changes & in(++version)) != 0)
            return false;
    return true;
}

Verdict verdict_on(Oid function, Oid element, const List* arguments) {
    Rows rows = rows_of(function, element);
    if (rows.empty() && OidIsValid(element))
        rows = rows_of(function, stand_in_for(element));
    Verdict verdict = verdict_on_words(rows, arguments);
    for (const Row& row : rows)
        if (holds(row.guard, arguments))
            verdict = narrowed(verdict, {true, row.changes, static_cast<uint8>(row.needs)});
    return verdict;
}

} // namespace braid::survey
