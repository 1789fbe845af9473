#include "remote/expansion.h"

#include <string_view>

#include "dialects/calendar_gaps.h"

extern "C" {
#include <utils/array.h>
#include <utils/timestamp.h>
}

namespace braid::remote {
namespace {

using dialects::Comparand;
using dialects::Family;
using dialects::LocalTime;

struct ComparandMark {
    Text name;
    Family family;
    LocalTime time = LocalTime::by_new_clock;
};

constexpr ComparandMark comparand_marks[] = {
    {"integer", Family::integer},
    {"number", Family::decimal},
    {"float", Family::real},
    {"date", Family::date},
    {"time", Family::timestamp},
    {"old", Family::timestamp, LocalTime::by_old_clock},
    {"change", Family::timestamp, LocalTime::of_change},
    {"instant", Family::instant},
    {"value", Family::none},
};

constexpr Text folding_marks[] = {"exact ", "ascii ", "lower ", "upper "};

bool takes_first_arm(Parameter test) {
    if (test.type == BOOLOID)
        return !test.is_null && DatumGetBool(test.value);
    if (test.type == TIMESTAMPTZOID)
        return !test.is_null && dialects::is_near_clock_change(DatumGetTimestampTz(test.value));
    return test.is_null || ARR_NDIM(DatumGetArrayTypeP(test.value)) > 0;
}

class Expander {
public:
    Expander(const dialects::Dialect& dialect, const Statement& statement, const Vec<Parameter>& parameters)
        : dialect_(dialect), statement_(statement), parameters_(parameters), next_(statement.sql) {
        initStringInfo(&sql_);
    }

    Expansion run() {
        while (*next_ != '\0') {
            if (try_table())
                continue;
            if (*next_ == '\'' || *next_ == dialect_.quote) {
                const Text close = strchr(next_ + 1, *next_);
                copy(close != nullptr ? close + 1 - next_ : static_cast<long>(strlen(next_)));
            } else if (*next_ != '$' || !try_mark()) {
                copy(1);
            }
        }
        return {sql_.data, tables_};
    }

private:
    struct Reference {
        Parameter parameter;
        int scale;
    };

    bool is_writing() const { return !arms_.contains(false); }
    void put(Text text) { appendStringInfoString(&sql_, is_writing() ? text : ""); }
    void copy(long length) {
        appendBinaryStringInfo(&sql_, next_, is_writing() ? static_cast<int>(length) : 0);
        next_ += length;
    }
    bool take(std::string_view word) {
        const bool is_there = strncmp(next_, word.data(), word.size()) == 0;
        next_ += is_there ? word.size() : 0;
        return is_there;
    }

    bool try_table() {
        for (TableUse use : statement_.tables) {
            if (statement_.sql + use.offset != next_ || use.length == 0)
                continue;
            use.offset = sql_.len;
            if (is_writing())
                tables_.push(use);
            copy(use.length);
            return true;
        }
        return false;
    }

    Reference reference() {
        char* end = nullptr;
        const long number = strtol(next_, &end, 10);
        const long scale = *end == '.' && isdigit(static_cast<unsigned char>(end[1])) ? strtol(end + 1, &end, 10) : -1;
        next_ = end;
        if (number < 1 || number > parameters_.size())
            ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER), errmsg("there is no parameter $%ld", number));
        return {parameters_[static_cast<int>(number) - 1], static_cast<int>(scale)};
    }

    bool take_comparand(Comparand& comparand) {
        for (const ComparandMark& mark : comparand_marks) {
            if (!take(mark.name))
                continue;
            comparand = {mark.family, -1, mark.time};
            return true;
        }
        return false;
    }

    dialects::Match take_match() {
        dialects::Match match{take("like "), dialects::Folding::none};
        take("equal ");
        for (size_t folding = 0; folding < lengthof(folding_marks); ++folding)
            if (take(folding_marks[folding]))
                match.folding = static_cast<dialects::Folding>(folding);
        return match;
    }

    // Up to the parenthesis that closes the mark, which is taken too.
    Text take_column() {
        take(" ");
        const Text start = next_;
        for (bool is_quoted = false; *next_ != '\0' && (is_quoted || *next_ != ')'); ++next_)
            is_quoted ^= *next_ == dialect_.quote;
        const Text column = pnstrdup(start, next_ - start);
        take(")");
        return column;
    }

    // Takes back the operator that was just written.
    Text operator_before() {
        const int end = --sql_.len;
        while (sql_.data[sql_.len - 1] != ' ')
            --sql_.len;
        return pnstrdup(sql_.data + sql_.len, end - sql_.len);
    }

    void comparison(Comparand left) {
        const auto [value, scale] = reference();
        left.scale = scale;
        if (is_writing())
            put(value.is_null ? "NULL"
                              : dialects::comparison(dialect_, left, operator_before(), value.type, value.value));
    }

    // Where nothing is left of the array, a comparison that never holds.
    void list() {
        Comparand left{};
        take_comparand(left);
        const auto [array, scale] = reference();
        take(")");
        if (!is_writing())
            return;
        left.scale = scale;
        const Vec<Text> members = array.is_null ? Vec<Text>{"NULL"} : dialects::members(dialect_, left, array.value);
        if (members.empty())
            operator_before();
        put(members.empty() ? dialects::never(dialect_, left) : concat("(", join_text(members, ", "), ")"));
    }

    void uuids() {
        const Parameter sought = reference().parameter;
        const Text column = take_column();
        if (!is_writing())
            return;
        const Text condition =
            sought.is_null ? nullptr : dialects::uuid_condition(dialect_, sought.type, sought.value, column);
        put(condition != nullptr ? condition : "(1 = 1)");
    }

    void gaps() {
        const Parameter earliest = reference().parameter;
        put(dialects::gap_condition(earliest.type, earliest.value, take_column()));
    }

    void numbers(const Vec<int64>& list) {
        put(join_text(list.map([](int64 number) -> Text { return psprintf(INT64_FORMAT, number); }), ","));
    }

    void pattern() {
        const dialects::Match match = take_match();
        const Parameter string = reference().parameter;
        take(")");
        if (!is_writing())
            return;
        put(string.is_null ? "NULL" : dialects::pattern_literal(dialect_, match, TextDatumGetCString(string.value)));
    }

    void prefix() {
        const dialects::Match match = take_match();
        const Parameter string = reference().parameter;
        const Text column = take_column();
        if (!is_writing())
            return;
        const Text condition =
            string.is_null ? nullptr
                           : dialects::prefix_condition(dialect_, match, TextDatumGetCString(string.value), column);
        put(condition != nullptr ? condition : "(1 = 1)");
    }

    // Up to the next space that is not in a quoted name.
    Text take_word() {
        const Text start = next_;
        for (bool is_quoted = false; *next_ != '\0' && (is_quoted || *next_ != ' '); ++next_)
            is_quoted ^= *next_ == dialect_.quote;
        const Text word = pnstrdup(start, next_ - start);
        take(" ");
        return word;
    }

    void near() {
        const Text column = take_word();
        const Text op = take_word();
        Comparand left{};
        take_comparand(left);
        const Parameter value = reference().parameter;
        take(")");
        // The marks have no name for a family that is compared only with itself.
        if (left.family == Family::none)
            left.family =
                dialects::family_of(type_is_array_domain(value.type) ? get_base_element_type(value.type) : value.type);
        if (is_writing())
            put(narrowing(dialect_, left.family, column, op, value));
    }

    void limit(Text clause, int64 if_null) {
        const Parameter value = reference().parameter;
        const int64 number = value.is_null ? if_null : DatumGetInt64(value.value);
        if (number < 0 && is_writing())
            ereport(ERROR,
                    errcode(if_null == 0 ? ERRCODE_INVALID_ROW_COUNT_IN_RESULT_OFFSET_CLAUSE
                                         : ERRCODE_INVALID_ROW_COUNT_IN_LIMIT_CLAUSE),
                    errmsg("%s must not be negative", clause));
        put(number == PG_INT64_MAX ? dialect_.no_limit : psprintf(INT64_FORMAT, number));
    }

    void rows() {
        Vec<Vec<Text>> rows;
        do {
            const auto [array, scale] = reference();
            if (array.is_null || !is_writing())
                continue;
            ArrayType* elements = DatumGetArrayTypeP(array.value);
            ArrayIterator iterator = array_create_iterator(elements, 0, nullptr);
            Parameter value{ARR_ELEMTYPE(elements)};
            for (int row = 0; array_iterate(iterator, &value.value, &value.is_null); ++row) {
                CHECK_FOR_INTERRUPTS();
                if (row == rows.size())
                    rows.push({});
                rows[row].push(stored_literal(dialect_, value, nullptr, scale));
            }
        } while (take(", "));
        take(")");
        const Vec<Text> texts = rows.map([](const Vec<Text>& row) { return concat("(", join_text(row, ", "), ")"); });
        put(rows.empty() ? "" : dialects::filled(dialect_.rows, {join_text(texts, ", ")}));
    }

    bool try_mark() {
        const Text start = next_++;
        Comparand left{};
        if (isdigit(static_cast<unsigned char>(*next_))) {
            const auto [value, scale] = reference();
            put(is_writing() ? stored_literal(dialect_, value, nullptr, scale) : "");
        } else if (take_comparand(left)) {
            comparison(left);
        } else if (take("uuids(")) {
            uuids();
        } else if (take("gaps(")) {
            gaps();
        } else if (take("zoned")) {
            arms_.push(!dialects::is_zone_utc());
        } else if (take("shifts")) {
            numbers(dialects::zone_history(false).shifts);
        } else if (take("local_shifts")) {
            numbers(dialects::zone_history(true).shifts);
        } else if (take("offsets")) {
            numbers(dialects::zone_history(false).offsets);
        } else if (take("pattern(")) {
            pattern();
        } else if (take("prefix(")) {
            prefix();
        } else if (take("list(")) {
            list();
        } else if (take("near(")) {
            near();
        } else if (take("count")) {
            limit("LIMIT", PG_INT64_MAX);
        } else if (take("skip")) {
            limit("OFFSET", 0);
        } else if (take("rows(")) {
            rows();
        } else if (take("when")) {
            arms_.push(takes_first_arm(reference().parameter));
        } else if (!arms_.empty() && take("else")) {
            arms_.back() = !arms_.back();
        } else if (!arms_.empty() && take("end")) {
            arms_.erase(arms_.size() - 1);
        } else {
            next_ = start;
        }
        return next_ != start;
    }

    const dialects::Dialect& dialect_;
    const Statement& statement_;
    const Vec<Parameter>& parameters_;
    Text next_;
    StringInfoData sql_;
    Vec<TableUse> tables_;
    Vec<bool> arms_; // for each open $when, whether the text at hand is the one that it takes
};

} // namespace

Text mark_of(Comparand comparand, int parameter) {
    Text name = "value";
    for (const ComparandMark& mark : comparand_marks)
        if (mark.family == comparand.family && mark.time == comparand.time)
            name = mark.name;
    return comparand.scale >= 0 ? psprintf("%s%d.%d", name, parameter, comparand.scale)
                                : psprintf("%s%d", name, parameter);
}

Text mark_of(dialects::Match match, int parameter) {
    return psprintf("%s %s%d", match.is_like ? "like" : "equal", folding_marks[static_cast<int>(match.folding)],
                    parameter);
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

Text narrowing_mark(Family family, Text column, Text op, int parameter) {
    return concat(" $near(", column, " ", op, " ", mark_of(Comparand{family, -1}, parameter), ")");
}

Expansion expand(const dialects::Dialect& dialect, const Statement& statement, const Vec<Parameter>& parameters) {
    if (parameters.empty() && strstr(statement.sql, "$zoned ") == nullptr)
        return {statement.sql, statement.tables};
    return Expander(dialect, statement, parameters).run();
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
