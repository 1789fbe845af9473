#include "sources/odbc/column_check.h"

#include <algorithm>
#include <sstream>

#include "catalog/tables.h"
#include "dialects/known.h"
#include "dialects/literals.h"
#include "pg/typmods.h"
#include "sources/odbc/handle.h"
#include "sources/odbc/sql_text.h"
#include "sources/odbc/sqlite/index_ends.h"
#include "sources/postgres/table_check.h"

namespace braid::odbc {
namespace {

using dialects::Family;

void add_to_list(std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

// Puts the probes of sources/postgres/table_check.h side by side, in a form whose values tell the types.
class PostgresCheck : public ColumnCheck {
public:
    explicit PostgresCheck(const remote::Expansion& statement) : sql_(statement.sql, statement.tables) {
        std::string outputs, inputs;
        for (const libpq::TableCheck& table : sql_.tables()) {
            std::string fields;
            for (int field = 0; field < table.typed_fields() + table.collation_fields(); ++field) {
                const std::string name = 'c' + std::to_string(probe.width++);
                add_to_list(fields, name);
                add_to_list(outputs, field < table.typed_fields() ? base_type(name) : is_loose(name));
            }
            add_to_list(inputs, '(' + table.probe() + ") t" + std::to_string(probe.width) + " (" + fields + ')');
        }
        for (const remote::TableUse& use : statement.tables)
            for (const AttrNumber number : use.columns)
                probe.declared += ' ' + std::to_string(pg::call([&] { return get_atttype(use.relid, number); }));
        probe.sql = sql_.tables().empty() ? "" : "SELECT " + outputs + " FROM " + inputs;
        probe.has_row = true;
    }

    std::string adapted(const TextRow& answer) const override {
        const std::string* fields = answer.data();
        const std::string sql = sql_.text([&](const libpq::TableCheck& table) {
            const libpq::Shape shape = table.read_shape([&](int field) { return atooid(fields[field].c_str()); },
                                                        [&](int field) { return fields[field].c_str(); });
            fields += table.typed_fields() + table.collation_fields();
            return table.adapted(shape, {{"loose", true}});
        });
        return sql == sql_.unadapted() ? "" : sql;
    }

private:
    // COALESCE looks through a domain.
    static std::string base_type(const std::string& value) {
        return "pg_catalog.pg_typeof(COALESCE(" + value + ", NULL))::pg_catalog.oid";
    }

    static std::string is_loose(const std::string& collation) {
        return "CASE WHEN " + collation + " <> '\"default\"' THEN (SELECT 'loose' FROM pg_catalog.pg_collation l, " +
               "pg_catalog.parse_ident(" + collation +
               ") n WHERE collname::text COLLATE \"C\" = n[pg_catalog.cardinality(n)] " +
               "AND pg_catalog.to_json(l) ->> 'collisdeterministic' = 'false' LIMIT 1) END";
    }

    libpq::CheckedSql sql_;
};

// The other sources are read through forms that the writer has put around each column, so a conversion goes inside
// those, at every place where the statement names the column.
class DialectCheck : public ColumnCheck {
public:
    std::string adapted(const TextRow& answer) const final {
        judge_rest(std::span(answer).subspan(columns_.size()));
        std::string sql;
        bool is_changed = false;
        for (const Piece& piece : pieces_) {
            const auto column =
                piece.is_column ? std::ranges::find(columns_, piece.text, &Declared::reference) : columns_.end();
            if (column == columns_.end()) {
                sql += piece.text;
                continue;
            }
            const std::string text = converted(*column, answer[column - columns_.begin()], piece);
            is_changed |= text != piece.text;
            sql += text;
        }
        return is_changed ? sql : "";
    }

protected:
    struct Declared {
        Oid relid;
        AttrNumber number;
        Oid type;
        int32 typmod;
        Family family;
        bool is_of_query;
        std::string name;      // at the source
        std::string reference; // as the statement names it
    };

    // A part of the statement, in memory of its own.
    struct Piece {
        std::string text;
        bool is_column;
        bool is_loosely_tested;
    };

    DialectCheck(const dialects::Dialect& dialect, const remote::Expansion& statement) : dialect_(dialect) {
        for (const remote::Part& part : statement.sql.parts)
            pieces_.push_back({part.text, part.kind == remote::Part::Kind::column, part.is_loosely_tested});
    }

    // Adds the table's columns of these families to those that the probe's answer describes, and gives them.
    std::span<const Declared> add_columns(const remote::TableUse& use, std::initializer_list<Family> families) {
        const catalog::RemoteTable* table = pg::call([&] { return catalog::remote_table(use.relid); });
        const size_t before = columns_.size();
        for (const AttrNumber number : use.columns) {
            if (number <= 0)
                continue;
            Oid type = InvalidOid;
            Oid collation = InvalidOid;
            int32 typmod = -1;
            const Family family = pg::call([&] {
                get_atttypetypmodcoll(use.relid, number, &type, &typmod, &collation);
                return dialects::family_of(getBaseTypeAndTypmod(type, &typmod));
            });
            if (!dialect_.compares(family) || std::ranges::count(families, family) == 0)
                continue;
            const Text name = table->column_names[number - 1];
            columns_.push_back({use.relid, number, type, typmod, family, table->query != nullptr, name,
                                std::string(use.alias) + '.' + quoted(name)});
            probe.declared += ' ' + std::to_string(type) + '.' + std::to_string(typmod);
        }
        probe.width = static_cast<int>(columns_.size());
        return std::span(columns_).subspan(before);
    }

    // What to write for the column, at this place, given its type at the source.
    virtual std::string converted(const Declared& column, const std::string& type, const Piece& place) const = 0;

    // Throws unless all is well with what the probe describes after the columns.
    virtual void judge_rest(std::span<const std::string> /*types*/) const {}

    std::string quoted(Text name) const {
        return pg::call([&] { return dialect_.quoted(name); });
    }

    const dialects::Dialect& dialect_;

private:
    std::vector<Declared> columns_;
    std::vector<Piece> pieces_;
};

// SQLite compares by the affinity that a column's type name gives it, and can convert whatever it holds.
class SqliteCheck : public DialectCheck {
public:
    explicit SqliteCheck(const remote::Expansion& statement) : DialectCheck(dialects::sqlite, statement) {
        std::string types, ends;
        for (const remote::TableUse& use : statement.tables) {
            const std::string table = use.sql;
            for (const Declared& column : add_columns(use, {Family::integer, Family::text, Family::padded})) {
                const std::string select = "SELECT t." + quoted(column.name.c_str()) + " FROM " + table + " t";
                add_to_list(types, "braid_declared_type(" + literal(select.c_str()) + ')');
            }
            for (const AttrNumber number : use.tested)
                if (const Text reading = pg::call([&] { return sqlite::reading_of_ends(use.relid, number); }))
                    add_to_list(ends, reading);
        }
        if (!ends.empty())
            add_to_list(types, ends);
        // Reading the catalog makes SQLite notice that another connection has changed it.
        probe.sql = types.empty() ? "" : "SELECT " + types + " FROM (SELECT max(rowid) FROM sqlite_schema)";
        probe.has_row = true;
    }

private:
    static std::string literal(Text text) {
        return pg::call([&] { return dialects::literal(dialects::sqlite, TEXTOID, CStringGetTextDatum(text)); });
    }

    // `type` is a dot and the type's name, or empty for a column that is missing.
    std::string converted(const Declared& column, const std::string& type, const Piece& place) const override {
        const auto has = [&](std::initializer_list<Text> words) {
            return std::ranges::any_of(words, [&](Text word) { return strcasestr(type.c_str(), word) != nullptr; });
        };
        const std::string& value = column.reference;
        const bool is_text = !has({"INT"}) && has({"CHAR", "CLOB", "TEXT"});
        const bool is_real = !has({"INT"}) && has({"REAL", "FLOA", "DOUB"});
        const bool has_affinity = type != "." && (has({"INT"}) || !has({"BLOB", "ANY"}));
        const std::string whole = "CAST(" + value + " AS INTEGER)";
        if (column.family == Family::integer)
            return is_text || is_real || !has_affinity
                       ? "iif(" + whole + " = " + value + ", " + whole + ", " + value + ')'
                       : value;
        // The source's own test for equality stands beside the exact one, and may go on using an index.
        const bool is_loose_test = has_affinity && place.is_loosely_tested;
        return is_text || type.empty() || is_loose_test ? value : "CAST(" + value + " AS TEXT)";
    }
};

// The rest would turn a wrong text into 0 if they were asked to convert it, so there a statement is refused.
class DescribedCheck : public DialectCheck {
public:
    DescribedCheck(const dialects::Dialect& dialect, const remote::Expansion& statement)
        : DialectCheck(dialect, statement) {
        std::string outputs, inputs;
        std::vector<std::string> fractions;
        for (const remote::TableUse& use : statement.tables) {
            const std::string alias = 't' + std::to_string(probe.width);
            const std::span<const Declared> columns =
                add_columns(use, {Family::boolean, Family::integer, Family::decimal, Family::real, Family::date,
                                  Family::timestamp, Family::instant, Family::bytes});
            for (const Declared& column : columns) {
                add_to_list(outputs, described(column, alias + '.' + quoted(column.name.c_str())));
                add_to_list(probe.columns, described(column, column.reference));
                if (may_hide_digits(column, use))
                    rounded_.push_back(column.reference);
                if (may_hide_fraction(column)) {
                    coarse_.push_back(column);
                    fractions.push_back(with_fraction(alias + '.' + quoted(column.name.c_str())));
                }
            }
            if (!columns.empty())
                add_to_list(inputs, std::string(use.sql) + ' ' + alias);
        }
        for (size_t index = 0; index < coarse_.size(); ++index, ++probe.width) {
            add_to_list(outputs, fractions[index]);
            add_to_list(probe.columns, with_fraction(coarse_[index].reference));
        }
        for (const std::string& reference : rounded_)
            probe.declared += ' ' + reference;
        probe.sql = inputs.empty() ? "" : "SELECT " + outputs + " FROM " + inputs + " WHERE 1 = 0";
    }

private:
    // A lookup would otherwise carry each large object twice.
    static std::string described(const Declared& column, const std::string& reference) {
        return column.family == Family::bytes ? "CASE WHEN 1 = 0 THEN " + reference + " END" : reference;
    }

    bool may_hide_fraction(const Declared& column) const {
        const bool is_moment = column.family == Family::timestamp || column.family == Family::instant;
        return dialect_.with_fraction != nullptr && is_moment && column.typmod >= 0;
    }

    std::string with_fraction(const std::string& reference) const {
        return with_argument(dialect_.with_fraction, reference);
    }

    void judge_rest(std::span<const std::string> types) const override {
        for (size_t index = 0; index < coarse_.size(); ++index) {
            int code = 0;
            int scale = 0;
            std::istringstream(types[index]) >> code >> scale;
            if ((code == SQL_DECIMAL || code == SQL_NUMERIC) && scale > coarse_[index].typmod)
                refuse_digits(coarse_[index], coarse_[index].typmod, scale);
        }
    }

    // The writer rounds a view's column to its declared scale, so this is for one that declares none.
    bool may_hide_digits(const Declared& column, const remote::TableUse& use) const {
        if (dialect_.shown_digits == nullptr || column.family != Family::decimal || column.typmod >= 0)
            return false;
        return use.tested.contains(column.number) &&
               pg::call([&] { return catalog::remote_indexes(use.relid).empty(); });
    }

    std::string converted(const Declared& column, const std::string& type, const Piece& /*place*/) const override {
        int code = 0;
        int scale = 0;
        std::istringstream(type) >> code >> scale;
        if (column.family == Family::bytes) // a BIT would be compared and grouped as a number
            return strcasestr(type.c_str(), " bit") != nullptr ? "CAST(" + column.reference + " AS BINARY)"
                                                               : column.reference;
        if (const Text kind = unfit_kind(column.family, code))
            throw libpq::type_mismatch(column.relid, column.number, column.type, kind);
        if (const int kept = declared_scale(column, code); scale > kept)
            return with_fewer_digits(column, kept, scale);
        const bool is_decimal = code == SQL_DECIMAL || code == SQL_NUMERIC;
        if (is_decimal && scale >= dialect_.least_hiding_scale && std::ranges::count(rounded_, column.reference) > 0)
            return pg::call([&] {
                return dialects::filled(dialect_.shown_digits, {column.reference.c_str(), psprintf("%d", scale)});
            });
        // Beside MariaDB's YEAR, 24 would mean 2024.
        return strcasestr(type.c_str(), " year") != nullptr ? '(' + column.reference + " + 0)" : column.reference;
    }

    // The digits after the point that the hub keeps of a value of this remote type.
    int declared_scale(const Declared& column, int code) const {
        const bool is_decimal = code == SQL_DECIMAL || code == SQL_NUMERIC;
        const bool is_moment = column.family == Family::timestamp || column.family == Family::instant;
        if (is_decimal && column.family == Family::integer)
            return 0;
        if (is_decimal && column.family == Family::decimal && column.typmod >= 0)
            return std::max(pg::numeric_scale(column.typmod), 0);
        return is_moment && is_timestamp(code) && column.typmod >= 0 ? column.typmod : PG_INT32_MAX;
    }

    // The hub would round what it fetches, while the source would compare and add the digits that it has.
    // A query's decimals have whatever scale its arithmetic gives them, and are declared to be rounded.
    std::string with_fewer_digits(const Declared& column, int kept, int scale) const {
        if (column.is_of_query && column.family == Family::decimal)
            return "ROUND(" + column.reference + ", " + std::to_string(kept) + ')';
        refuse_digits(column, kept, scale);
    }

    [[noreturn]] static void refuse_digits(const Declared& column, int kept, int scale) {
        throw libpq::type_mismatch(column.relid, column.number, column.type,
                                   std::to_string(scale) + " digits after the point, not " + std::to_string(kept) +
                                       ',');
    }

    static bool is_timestamp(int code) { return code == SQL_TYPE_TIMESTAMP || code == SQL_TIMESTAMP; }

    // Null if the source computes with such a type as PostgreSQL does with the family.
    Text unfit_kind(Family family, int code) const {
        const auto is_among = [&](std::initializer_list<int> codes) { return std::ranges::count(codes, code) > 0; };
        const bool is_number = is_among({SQL_TINYINT, SQL_SMALLINT, SQL_INTEGER, SQL_BIGINT, SQL_DECIMAL, SQL_NUMERIC,
                                         SQL_FLOAT, SQL_REAL, SQL_DOUBLE});
        const bool is_time_of_day = is_among({SQL_TYPE_TIME, SQL_TIME});
        if (family == Family::date && is_timestamp(code) && dialect_.type(family)->read == nullptr)
            return "a timestamp type";
        if (family == Family::date || family == Family::timestamp ||
            family == Family::instant) // ISO text sorts rightly
            return is_number ? "a numeric type" : is_time_of_day ? "a time of day" : nullptr;
        if (is_timestamp(code) || is_time_of_day || is_among({SQL_TYPE_DATE, SQL_DATE}))
            return "a date or time type";
        if (is_among({SQL_CHAR, SQL_VARCHAR, SQL_LONGVARCHAR, SQL_WCHAR, SQL_WVARCHAR, SQL_WLONGVARCHAR}))
            return "a string type";
        const bool is_approximate = is_among({SQL_FLOAT, SQL_REAL, SQL_DOUBLE}) && !dialect_.calls_numbers_floats;
        return is_approximate && (family == Family::integer || family == Family::decimal) ? "a floating-point type"
                                                                                          : nullptr;
    }

    std::vector<Declared> coarse_;     // the timestamps that are declared with so many places of a second
    std::vector<std::string> rounded_; // the references of the columns that may hide digits
};

} // namespace

std::unique_ptr<ColumnCheck> check_columns(const dialects::Dialect& dialect, const remote::Expansion& statement) {
    if (dialect.is_postgres)
        return std::make_unique<PostgresCheck>(statement);
    if (dialect.kin == dialects::Kin::sqlite)
        return std::make_unique<SqliteCheck>(statement);
    return std::make_unique<DescribedCheck>(dialect, statement);
}

} // namespace braid::odbc
