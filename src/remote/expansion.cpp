#include "remote/expansion.h"

#include "dialects/calendar_gaps.h"
#include "dialects/extras.h"
#include "dialects/nulls.h"

extern "C" {
#include <utils/array.h>
#include <utils/timestamp.h>
}

namespace braid::remote {
namespace {

using dialects::Family;
using Kind = Part::Kind;

constexpr Text always_true = "(1 = 1)";

bool takes_first_arm(Parameter test) {
    if (test.type == BOOLOID)
        return !test.is_null && DatumGetBool(test.value);
    if (test.type == TIMESTAMPTZOID)
        return !test.is_null && dialects::is_near_clock_change(DatumGetTimestampTz(test.value));
    return test.is_null || ARR_NDIM(DatumGetArrayTypeP(test.value)) > 0;
}

// Where nothing is left of the array, a comparison that never holds.
Text list(const dialects::Dialect& dialect, dialects::Comparand comparand, Parameter array) {
    if (array.is_null)
        return "IN (NULL)";
    return dialects::membership(dialect, comparand, dialects::members(dialect, comparand, array.value));
}

Text uuids(const dialects::Dialect& dialect, Text column, Parameter sought) {
    if (sought.is_null)
        return always_true;
    const Text condition = dialects::uuid_condition(dialect, sought.type, sought.value, column);
    return condition != nullptr ? condition : always_true;
}

Text pattern(const dialects::Dialect& dialect, dialects::TextTest match, Parameter string) {
    return string.is_null ? "NULL" : dialects::pattern_literal(dialect, match, TextDatumGetCString(string.value));
}

Text prefix(const dialects::Dialect& dialect, Text column, dialects::TextTest match, Parameter string) {
    if (string.is_null)
        return always_true;
    const Text condition = dialects::prefix_condition(dialect, match, TextDatumGetCString(string.value), column);
    return condition != nullptr ? condition : always_true;
}

Text listed(const Vec<int64>& numbers) {
    return join_text(numbers.map([](int64 number) -> Text { return psprintf(INT64_FORMAT, number); }), ",");
}

Text row_count(const dialects::Dialect& dialect, int64 rows) {
    return rows == PG_INT64_MAX ? dialect.no_limit : psprintf(INT64_FORMAT, rows);
}

Text count(const dialects::Dialect& dialect, Parameter value) {
    const int64 rows = value.is_null ? PG_INT64_MAX : DatumGetInt64(value.value);
    if (rows < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_ROW_COUNT_IN_LIMIT_CLAUSE), errmsg("LIMIT must not be negative"));
    return row_count(dialect, rows);
}

Text skip(const dialects::Dialect& dialect, Parameter value) {
    const int64 rows = value.is_null ? 0 : DatumGetInt64(value.value);
    if (rows < 0)
        ereport(ERROR, errcode(ERRCODE_INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE),
                errmsg("OFFSET must not be negative"));
    return row_count(dialect, rows);
}

Parameter value_of(ParameterUse use, const Vec<Parameter>& parameters) {
    if (use.number < 1 || use.number > parameters.size())
        ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER), errmsg("there is no parameter $%d", use.number));
    return parameters[use.number - 1];
}

Text rows(const dialects::Dialect& dialect, const Vec<ParameterUse>& arrays, const Vec<Parameter>& parameters) {
    Vec<Vec<Text>> literals;
    for (const ParameterUse use : arrays) {
        const Parameter array = value_of(use, parameters);
        if (array.is_null)
            continue;
        ArrayType* elements = DatumGetArrayTypeP(array.value);
        ArrayIterator iterator = array_create_iterator(elements, 0, nullptr);
        Parameter value{ARR_ELEMTYPE(elements)};
        for (int row = 0; array_iterate(iterator, &value.value, &value.is_null); ++row) {
            CHECK_FOR_INTERRUPTS();
            if (row == literals.size())
                literals.push({});
            literals[row].push(stored_literal(dialect, value, nullptr, use.scale));
        }
    }
    if (literals.empty())
        return "";
    const Vec<Text> texts = literals.map([](const Vec<Text>& row) { return concat("(", join_text(row, ", "), ")"); });
    return dialects::filled(dialect.rows, {join_text(texts, ", ")});
}

// Gives the table that has these columns.
Text add_input(const dialects::Dialect& dialect, const Vec<InputColumn>& columns, Expansion& expansion) {
    expansion.inputs.push(columns);
    return dialects::filled(dialect.extras->input, {psprintf("%d", expansion.inputs.size() - 1)});
}

// A few literals let a scan skip more than their range does.
Text keys(const dialects::Dialect& dialect, dialects::Comparand comparand, Parameter array, Expansion& expansion) {
    constexpr int most_literals = 50;
    if (array.is_null || comparand.scale == dialect.most_scale) // no one scale may suit all of those
        return list(dialect, comparand, array);
    const dialects::Elements elements = dialects::matchable_elements(dialect, comparand, array.value);
    if (elements.values.size() <= most_literals)
        return list(dialect, comparand, array);
    return concat("IN (SELECT c1 FROM ", add_input(dialect, {{elements, comparand.scale}}, expansion), ")");
}

Text rows_as_input(const dialects::Dialect& dialect, const Vec<ParameterUse>& arrays, const Vec<Parameter>& parameters,
                   Expansion& expansion) {
    const auto column_for = [&](ParameterUse use) -> InputColumn {
        const Parameter array = value_of(use, parameters);
        if (array.is_null)
            return {{get_base_element_type(array.type)}, use.scale};
        return {dialects::elements_of(array.value), use.scale};
    };
    return add_input(dialect, arrays.map(column_for), expansion);
}

void add_expanded(SqlBuilder& sql, const Part& part, const dialects::Dialect& dialect, const Vec<Parameter>& parameters,
                  Expansion& expansion) {
    const auto value = [&] { return value_of(part.parameter, parameters); };
    switch (part.kind) {
    case Kind::parameter:
        if (value().is_null)
            return sql.add(dialects::null_literal(dialect, dialects::family_of(value().type)));
        return sql.add(stored_literal(dialect, value(), nullptr, part.parameter.scale));
    case Kind::comparison:
        return sql.add(comparison(dialect, part.op, part.comparand, value()));
    case Kind::list:
        return sql.add(list(dialect, part.comparand, value()));
    case Kind::keys:
        return sql.add(keys(dialect, part.comparand, value(), expansion));
    case Kind::uuids:
        return sql.add(uuids(dialect, part.stored_column, value()));
    case Kind::pattern:
        return sql.add(pattern(dialect, part.match, value()));
    case Kind::prefix:
        return sql.add(prefix(dialect, part.stored_column, part.match, value()));
    case Kind::narrowing:
        return sql.add(narrowing(dialect, part.comparand.family, part.stored_column, part.op, value()));
    case Kind::gaps:
        return sql.add(dialects::gap_condition(value().type, value().value, part.stored_column));
    case Kind::shifts:
        return sql.add(listed(dialects::zone_history(false).shifts));
    case Kind::local_shifts:
        return sql.add(listed(dialects::zone_history(true).shifts));
    case Kind::offsets:
        return sql.add(listed(dialects::zone_history(false).offsets));
    case Kind::zone:
        return sql.add(concat("'", dialects::zone_rules(part.value), "'"));
    case Kind::count:
        return sql.add(count(dialect, value()));
    case Kind::skip:
        return sql.add(skip(dialect, value()));
    case Kind::rows:
        if (dialect.extras != nullptr)
            return sql.add(rows_as_input(dialect, part.arrays, parameters, expansion));
        return sql.add(rows(dialect, part.arrays, parameters));
    default:
        return sql.add(part);
    }
}

} // namespace

Expansion expand(const dialects::Dialect& dialect, const Statement& statement, const Vec<Parameter>& parameters) {
    if (parameters.empty() && statement.sql.count(Kind::when_zoned) == 0 && statement.sql.count(Kind::zone) == 0)
        return {statement.sql, statement.tables};
    SqlBuilder sql;
    Expansion expansion;
    int next_table = 0;
    Vec<bool> arms; // for each open `when`, whether the arm at hand is the one that it takes
    for (const Part& part : statement.sql.parts) {
        if (part.kind == Kind::when) {
            arms.push(takes_first_arm(value_of(part.parameter, parameters)));
        } else if (part.kind == Kind::when_zoned) {
            arms.push(!dialects::is_zone_utc());
        } else if (part.kind == Kind::otherwise) {
            arms.back() = !arms.back();
        } else if (part.kind == Kind::end_when) {
            arms.erase(arms.size() - 1);
        } else if (!arms.contains(false)) {
            add_expanded(sql, part, dialect, parameters, expansion);
            if (part.kind == Kind::table)
                expansion.tables.push(statement.tables[next_table]);
        }
        if (part.kind == Kind::table)
            ++next_table;
    }
    expansion.sql = sql.finish();
    return expansion;
}

Sql comparison(const dialects::Dialect& dialect, Text op, dialects::Comparand comparand, Parameter value) {
    if (value.is_null)
        return concat(op, " NULL");
    const dialects::Test test = dialects::comparison(dialect, comparand, op, value.type, value.value);
    const bool is_number = comparand.family == Family::integer || comparand.family == Family::decimal;
    if (!is_number || !same_text(test.op, "="))
        return concat(test.op, " ", test.literal);
    return joined("= ", Part{.kind = Kind::key, .text = test.literal, .value = test.literal, .cast = ""});
}

// Beside a NULL the exact test is unknown for rows that the looser one would make false, which NOT would tell.
Text narrowing(const dialects::Dialect& dialect, Family family, Text column, Text op, Parameter value) {
    if (value.is_null)
        return "";
    Oid type = value.type;
    Vec<Datum> values;
    if (type_is_array_domain(type)) {
        ArrayType* array = DatumGetArrayTypeP(value.value);
        if (array_contains_nulls(array))
            return "";
        type = ARR_ELEMTYPE(array);
        ArrayIterator iterator = array_create_iterator(array, 0, nullptr);
        while (array_iterate(iterator, &value.value, &value.is_null))
            values.push(value.value);
    } else {
        values.push(value.value);
    }
    const Text test = values.empty() ? nullptr : dialect.type(family)->narrowed(column, op, getBaseType(type), values);
    return test != nullptr ? concat(" AND ", test) : "";
}

Text stored_literal(const dialects::Dialect& dialect, Parameter value, Text what, int scale) {
    const Text text = value.is_null ? "NULL" : dialects::literal(dialect, value.type, value.value, scale);
    if (text == nullptr)
        ereport(ERROR, errcode(ERRCODE_FDW_INVALID_DATA_TYPE),
                errmsg("source cannot hold the %s value \"%.100s\"", format_type_be(value.type),
                       dialects::text_of(value.type, value.value)),
                what != nullptr ? errdetail("The value is for %s.", what) : 0);
    return text;
}

} // namespace braid::remote
