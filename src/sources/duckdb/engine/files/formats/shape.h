// What a file's columns are, and how DuckDB is to read it.
#pragma once

#include <span>

#include "sources/duckdb/engine/connection.h"
#include "sources/duckdb/engine/files/formats/stand_in.h"
#include "sources/duckdb/engine/files/names.h"

namespace braid::duckdb::engine::files {

struct Field {
    std::string name;         // as in the file
    std::string identifier;   // as an import names it
    std::string type;         // DuckDB's
    std::string sql;          // yields its value
    bool has_strings = false; // JSON has some of its values in quotes
    bool is_spare = false;    // in CSV, it has no name, and no value in the first lines
    std::string as_json = {}; // in JSON, yields the value as it is written
    // For a time that may be finer than its type: a condition, and the SQL for a text with all its digits.
    std::string is_cut = {}, exact_text = {};
    bool operator==(const Field&) const = default;
};

struct Shape {
    Format format;
    std::vector<Field> fields = {};
    std::string reader = {};     // a table function
    std::string arguments = {};  // that follow its list of files, each after a comma
    std::string derived = {};    // a further column, which the fields are made from
    std::string condition = {};  // on its rows, if not all are wanted
    protocol::Layout found = {}; // where the file differs from the plainest of its format
    std::vector<protocol::Remark> remarks = {};
    StandInMaker stand_in = {};                      // if all this is about a stand-in, and not the file itself
    std::shared_ptr<const Shape> if_whole = nullptr; // a quicker one, for a file in which no field is cut

    bool operator==(const Shape& other) const {
        return std::tie(format, fields, arguments, condition, found) ==
               std::tie(other.format, other.fields, other.arguments, other.condition, other.found);
    }
};

using SharedShape = std::shared_ptr<const Shape>;

inline constexpr size_t most_columns = 1600; // as many as a table of PostgreSQL's can have

// A file's lowest and highest values leave out NaN, which PostgreSQL takes for the highest of all.
inline constexpr std::string_view parquet_arguments = ", can_have_nan = true";

// The column that a reader adds for the alias of each row's file.
inline constexpr std::string_view file_column = "braid_file";

// Gives each field an identifier that no other has. Refuses too many fields.
void name_fields(std::vector<Field>& fields, const std::string& alias);

std::string list_of(std::span<const std::string> aliases);

// How much of a CSV file is read to tell whether it is tidy.
enum class Look { at_start, throughout };

// These give a shape for each file. A failure names the file by its alias.
std::vector<SharedShape> parquet_shapes(Connection& connection, std::span<const std::string> aliases);
std::vector<SharedShape> json_shapes(Connection& connection, std::span<const std::string> aliases);
std::vector<SharedShape> csv_shapes(Connection& connection, std::span<const std::string> aliases,
                                    const protocol::Layout& given, Look look, const Cancelled& is_cancelled);

// DuckDB reads JSON only in UTF-8, and takes no array that follows a byte order mark.
std::optional<StandIn> plain_json(const std::string& alias, const std::string& scratch, const Cancelled& is_cancelled);

// Gives a failure of DuckDB's CSV reader a hint about Braid's options.
void reword_csv_failure(Failure& failure);

} // namespace braid::duckdb::engine::files
