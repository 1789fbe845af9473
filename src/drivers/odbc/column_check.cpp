#include "drivers/odbc/column_check.h"

#include <algorithm>

#include "dialects/literals.h"
#include "drivers/odbc/handle.h"
#include "drivers/odbc/sql_text.h"
#include "remote/table_check.h"

namespace braid::odbc {
namespace {

using dialects::Family;

void add_to_list(std::string& list, const std::string& item) {
    list.append(list.empty() ? "" : ", ").append(item);
}

// Puts the probes of remote/table_check.h side by side, in a form whose values tell the types.
class PostgresCheck : public ColumnCheck {
public:
    explicit PostgresCheck(const remote::Expansion& statement) : sql_(statement.sql) {
        for (const remote::TableUse& use : statement.tables)
            tables_.emplace_back(use, sql_);
        std::erase_if(tables_, [](const remote::TableCheck& table) { return table.probe().empty(); });
        std::ranges::sort(tables_, std::greater(), &remote::TableCheck::offset);
        std::string outputs, inputs;
        for (const remote::TableCheck& table : tables_) {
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
        probe.sql = tables_.empty() ? "" : "SELECT " + outputs + " FROM " + inputs;
        probe.has_row = true;
    }

    std::string adapted(const TextRow& answer) const override {
        std::string sql = sql_;
        const std::string* fields = answer.data();
        for (const remote::TableCheck& table : tables_) {
            const remote::Shape shape = table.read_shape([&](int field) { return atooid(fields[field].c_str()); },
                                                         [&](int field) { return fields[field].c_str(); });
            table.adapt(sql, shape, {{"loose", true}});
            fields += table.typed_fields() + table.collation_fields();
        }
        return sql == sql_ ? "" : sql;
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

    std::string sql_;
    std::vector<remote::TableCheck> tables_; // from the last to the first, as replacing one moves those after it
};

// A column of a family that the dialect compares.
struct Declared {
    Oid relid;
    AttrNumber number;
    Oid type;
    Family family;
    Text name; // at the source
};

Vec<Declared> compared_columns(const dialects::Dialect& dialect, const remote::TableUse& use,
                               std::initializer_list<Family> families) {
    const catalog::RemoteTable* table = catalog::remote_table(use.relid);
    Vec<Declared> found;
    for (const AttrNumber number : use.columns) {
        const Oid type = get_atttype(use.relid, number);
        const Family family = dialects::family_of(type);
        if (number > 0 && dialect.compares(family) && std::ranges::count(families, family) > 0)
            found.push({use.relid, number, type, family, table->column_names[number - 1]});
    }
    return found;
}

// SQLite compares by the affinity that a column's type name gives it, and can convert whatever it holds.
class SqliteCheck : public ColumnCheck {
public:
    explicit SqliteCheck(const remote::Expansion& statement) : sql_(statement.sql) {
        std::string outputs, inputs;
        for (const remote::TableUse& use : statement.tables) {
            const catalog::RemoteTable* table = pg::call([&] { return catalog::remote_table(use.relid); });
            if (table->query != nullptr) {
                queries_.emplace_back(use.offset, use.offset + use.length);
                continue;
            }
            const Vec<Declared> declared = pg::call([&] {
                return compared_columns(dialects::sqlite, use, {Family::integer, Family::text, Family::padded});
            });
            std::string fields;
            for (const Declared& column : declared) {
                const std::string name = 'c' + std::to_string(probe.width++);
                add_to_list(fields, std::string("max(CASE WHEN name = ") + literal(column.name) +
                                        " COLLATE NOCASE THEN '.' || upper(type) END) " + name);
                add_to_list(outputs, name);
                columns_.push_back({qualifier_of(use, *table) + '.' + quoted(column.name), column.family});
                probe.declared += column.family == Family::integer ? 'i' : 't';
            }
            if (!declared.empty())
                add_to_list(inputs, "(SELECT " + fields + " FROM pragma_table_xinfo(" + literal(table->table_name) +
                                        (table->schema_name != nullptr ? ", " + literal(table->schema_name) : "") +
                                        "))");
        }
        probe.sql = columns_.empty() ? "" : "SELECT " + outputs + " FROM " + inputs;
        probe.has_row = true;
    }

    std::string adapted(const TextRow& answer) const override {
        std::string sql;
        for (size_t position = 0; position < sql_.size();) {
            const auto column = std::ranges::find_if(columns_, [&](const Reference& one) {
                return sql_.compare(position, one.text.size(), one.text) == 0 &&
                       sql_[position + one.text.size()] != '"';
            });
            const auto query = std::ranges::find(queries_, position, &std::pair<size_t, size_t>::first);
            const size_t end = query != queries_.end()    ? query->second
                               : column != columns_.end() ? position + column->text.size()
                                                          : skip_token(sql_, position, '"');
            sql += query == queries_.end() && column != columns_.end()
                       ? converted(*column, answer[column - columns_.begin()], std::string_view(sql_).substr(end))
                       : sql_.substr(position, end - position);
            position = end;
        }
        return sql == sql_ ? "" : sql;
    }

private:
    struct Reference {
        std::string text; // as the statement names the column
        Family family;
    };

    static std::string literal(Text text) {
        return pg::call([&] { return dialects::literal(dialects::sqlite, TEXTOID, CStringGetTextDatum(text)); });
    }
    static std::string quoted(Text name) {
        return pg::call([&] { return dialects::sqlite.quoted(name); });
    }

    // The alias that follows the table. The target of a write has none.
    std::string qualifier_of(const remote::TableUse& use, const catalog::RemoteTable& table) const {
        const size_t alias = use.offset + use.length + 1;
        return use.is_target ? quoted(table.table_name) : sql_.substr(alias, sql_.find_first_of(" ,)", alias) - alias);
    }

    // `type` is a dot and the type's name, or empty for a column that the catalog does not list, such as rowid.
    static std::string converted(const Reference& column, const std::string& type, std::string_view rest) {
        const auto has = [&](std::initializer_list<Text> words) {
            return std::ranges::any_of(words, [&](Text word) { return type.find(word) != std::string::npos; });
        };
        const std::string& value = column.text;
        const bool is_text = !has({"INT"}) && has({"CHAR", "CLOB", "TEXT"});
        if (column.family == Family::integer)
            return is_text || (!has({"INT"}) && has({"REAL", "FLOA", "DOUB"}))
                       ? "CASE WHEN CAST(" + value + " AS INTEGER) = " + value + " THEN CAST(" + value +
                             " AS INTEGER) ELSE " + value + " END"
                       : value;
        // The source's own test for equality stands beside the exact one, and may go on using an index.
        const bool has_affinity = type != "." && !has({"BLOB", "ANY"});
        const bool is_loose_test = has_affinity && (rest.starts_with(" = ") || rest.starts_with(" IN "));
        return is_text || type.empty() || is_loose_test ? value : "CAST(" + value + " AS TEXT)";
    }

    std::string sql_;
    std::vector<Reference> columns_;
    std::vector<std::pair<size_t, size_t>> queries_; // where the users' own SQL begins and ends
};

// Other sources turn a wrong text into 0 when they are asked to convert it, so a statement is only ever refused.
class DescribedCheck : public ColumnCheck {
public:
    DescribedCheck(const dialects::Dialect& dialect, const remote::Expansion& statement) : dialect_(dialect) {
        std::string outputs, inputs;
        for (const remote::TableUse& use : statement.tables) {
            const std::string alias = 't' + std::to_string(columns_.size());
            const Vec<Declared> declared = pg::call([&] {
                return compared_columns(
                    dialect, use, {Family::boolean, Family::integer, Family::decimal, Family::real, Family::date});
            });
            for (const Declared& column : declared) {
                add_to_list(outputs, alias + '.' + pg::call([&] { return dialect.quoted(column.name); }));
                probe.declared += std::to_string(column.type) + ' ';
                columns_.push_back(column);
            }
            if (!declared.empty())
                add_to_list(inputs, std::string(statement.sql + use.offset, use.length) + ' ' + alias);
        }
        probe.sql = columns_.empty() ? "" : "SELECT " + outputs + " FROM " + inputs + " WHERE 1 = 0";
        probe.width = static_cast<int>(columns_.size());
    }

    std::string adapted(const TextRow& answer) const override {
        for (size_t index = 0; index < columns_.size(); ++index) {
            const Declared& column = columns_[index];
            if (const Text kind = unfit_kind(column.family, std::stoi(answer[index])))
                throw remote::type_mismatch(column.relid, column.number, column.type, kind);
        }
        return "";
    }

private:
    // Null if the source computes with such a type as PostgreSQL does with the family.
    Text unfit_kind(Family family, int code) const {
        const auto is_among = [&](std::initializer_list<int> codes) { return std::ranges::count(codes, code) > 0; };
        if (family == Family::date) // as ISO text, dates sort rightly
            return is_among({SQL_TYPE_TIMESTAMP, SQL_TIMESTAMP}) && dialect_.type(family)->read == nullptr
                       ? "a timestamp type"
                       : nullptr;
        if (is_among({SQL_CHAR, SQL_VARCHAR, SQL_LONGVARCHAR, SQL_WCHAR, SQL_WVARCHAR, SQL_WLONGVARCHAR}))
            return "a string type";
        // Oracle's driver says so of every NUMBER without a precision.
        const bool is_approximate = is_among({SQL_FLOAT, SQL_REAL, SQL_DOUBLE}) && &dialect_ != &dialects::oracle;
        return is_approximate && (family == Family::integer || family == Family::decimal) ? "a floating-point type"
                                                                                          : nullptr;
    }

    const dialects::Dialect& dialect_;
    std::vector<Declared> columns_; // their names are not read again
};

} // namespace

std::unique_ptr<ColumnCheck> check_columns(const dialects::Dialect& dialect, const remote::Expansion& statement) {
    if (dialect.is_postgres)
        return std::make_unique<PostgresCheck>(statement);
    if (&dialect == &dialects::sqlite)
        return std::make_unique<SqliteCheck>(statement);
    return std::make_unique<DescribedCheck>(dialect, statement);
}

} // namespace braid::odbc
