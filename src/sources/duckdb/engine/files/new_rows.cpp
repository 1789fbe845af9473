#include "sources/duckdb/engine/files/new_rows.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <set>

#include "sources/duckdb/engine/files/commits.h"
#include "sources/duckdb/engine/files/scan.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/files/types.h"

namespace braid::duckdb::engine::files {
namespace {

namespace fs = std::filesystem;

// A file or folder of the engine's own.
class Scratch : public Alias {
public:
    explicit Scratch(std::string path) : path_(std::move(path)) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() override {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

private:
    std::string path_;
};

struct Uncommitted {
    std::string place;
    uint32_t command;
    SharedFile file;
};

std::mutex mutex;
std::multimap<int64_t, Uncommitted> by_backend;

// The same for two foreign tables on the same files.
std::string place_of(const protocol::FileTable& table, const Contents& contents) {
    return protocol::encoded(protocol::FileTable{.lake = {.path = table.lake.path, .endpoint = table.lake.endpoint},
                                                 .name = contents.exists ? contents.folder : table.name,
                                                 .pattern = table.pattern});
}

const Field& key_field(const Shape& shape, const std::string& key) {
    const Field* field = find_field(shape, key);
    if (field == nullptr)
        throw Failure{"42703", "cannot add rows without the column " + named(key),
                      "It decides which folder a row goes to.", "Add it to the foreign table."};
    return *field;
}

// DuckDB's dictionaries take 0 and -0 for one value.
constexpr std::string_view no_dictionaries = ", DICTIONARY_SIZE_LIMIT 0";

std::string is_negative_zero(const std::string& value) {
    return value + " = 0 AND signbit(" + value + ')';
}

bool has_negative_zero(Connection& connection, const File& part) {
    std::string conditions;
    for (const Field& field : part.shape->fields) {
        if (is_float(field.type))
            add_to_list(conditions, is_negative_zero(field.sql), " OR ");
        else if (field.type == "FLOAT[]" || field.type == "DOUBLE[]")
            add_to_list(conditions, "len(list_filter(" + field.sql + ", lambda e: " + is_negative_zero("e") + ")) > 0",
                        " OR ");
    }
    return !conditions.empty() &&
           !connection
                .ask("SELECT '' FROM read_parquet(" + in_quotes(part.alias) + ") WHERE " + conditions + " LIMIT 1")
                .empty();
}

// DuckDB divides the rows by marked keys, as it would take the text NULL for a null.
std::string merging_sql(const std::vector<SharedFile>& parts, const std::vector<std::string>& keys,
                        const std::string& path, std::string_view more_options) {
    std::string aliases, marked_keys, key_columns, key_fields;
    for (const SharedFile& part : parts)
        add_to_list(aliases, in_quotes(part->alias));
    for (size_t index = 0; index < keys.size(); ++index) {
        const std::string& field = key_field(*parts[0]->shape, keys[index]).sql;
        marked_keys += ", coalesce('v' || CAST(" + field + " AS VARCHAR), 'n') AS " + key_column(index);
        add_to_list(key_columns, key_column(index));
        add_to_list(key_fields, field);
    }
    const std::string rows = " FROM read_parquet([" + aliases + "], union_by_name = true)";
    const std::string options = " (FORMAT parquet" + std::string(more_options);
    if (keys.empty())
        return "COPY (" + rows + ") TO " + in_quotes(path + "/rows.parquet") + options + ')';
    return "COPY (SELECT * EXCLUDE (" + key_fields + ')' + marked_keys + rows + ") TO " + in_quotes(path) + options +
           ", PARTITION_BY (" + key_columns + "))";
}

void merge(Connection& connection, const std::string& sql) {
    try {
        connection.run(sql);
    } catch (const Failure& failure) {
        if (failure.message.find(strerror(ENAMETOOLONG)) == std::string::npos)
            throw;
        throw Failure{"54000", "a value is too long for the name of a key=value folder", "",
                      "Divide the table by a column with shorter values."};
    }
}

std::vector<Key> unmarked_keys(const std::string& local_path, const std::vector<std::string>& names) {
    std::vector<Key> keys = keys_in(local_path);
    for (size_t index = 0; index < keys.size(); ++index) {
        const std::string marked = keys[index].value.value_or("n");
        keys[index] = {names.at(index), marked == "n" ? std::nullopt : std::optional(marked.substr(1))};
    }
    return keys;
}

} // namespace

NewRows::~NewRows() {
    keep_first(0);
}

std::string NewRows::add(const protocol::FileTable& table, const Contents& contents) {
    const std::string place = place_of(table, contents);
    const auto known = targets_.find(place);
    const Destination destination = known != targets_.end() ? known->second.destination : Destination(table, contents);
    Shape shape{.format = Format::parquet,
                .fields = written_fields(table, contents),
                .reader = "read_parquet",
                .arguments = std::string(parquet_arguments)};
    std::string outputs;
    for (Field& field : shape.fields) {
        const std::string name = in_quotes(field.name, '"');
        add_to_list(outputs, std::exchange(field.sql, name) + " AS " + name);
    }
    for (const std::string& key : destination.keys())
        key_field(shape, key);
    if (shape.fields.size() <= destination.keys().size())
        throw Failure{"0A000", "cannot add rows to table " + named(table.name),
                      "A Parquet file needs a column that is not a key of its folder."};
    Target& target = targets_.try_emplace(place, Target{table, destination}).first->second;
    places_.push_back(place);
    const std::string path = new_local_path(".parquet");
    target.parts.push_back(std::make_shared<File>(File{.entry = {"new rows", Entry::Kind::file},
                                                       .keys = {},
                                                       .alias = path,
                                                       .link = std::make_unique<Scratch>(path),
                                                       .shape = std::make_shared<Shape>(std::move(shape))}));
    backend_ = table.backend;
    const std::lock_guard lock(mutex);
    by_backend.insert({backend_, {place, table.command, target.parts.back()}});
    return "COPY (SELECT " + outputs + " FROM braid_input(0)) TO " + in_quotes(path) + " (FORMAT parquet" +
           std::string(no_dictionaries) + ')';
}

void NewRows::keep_first(size_t parts) {
    std::set<SharedFile> dropped;
    for (; places_.size() > parts; places_.pop_back()) {
        std::vector<SharedFile>& of_place = targets_.at(places_.back()).parts;
        dropped.insert(of_place.back());
        of_place.pop_back();
        if (of_place.empty())
            targets_.erase(places_.back());
    }
    const std::lock_guard lock(mutex);
    auto [entry, end] = by_backend.equal_range(backend_);
    while (entry != end && !dropped.empty())
        entry = dropped.erase(entry->second.file) > 0 ? by_backend.erase(entry) : std::next(entry);
}

// A connection belongs to one server, so all its tables have one store.
void NewRows::commit(const Tools& tools) {
    const std::string folder = new_local_path("");
    const Scratch scratch(folder);
    Commit commit;
    std::vector<NewFile> files;
    for (const auto& [place, target] : targets_) {
        const std::string merged = folder + '/' + std::to_string(files.size());
        const std::vector<std::string>& keys = target.destination.keys();
        fs::create_directories(merged);
        const bool needs_signs = std::ranges::any_of(
            target.parts, [&](const SharedFile& part) { return has_negative_zero(tools.connection, *part); });
        merge(tools.connection, merging_sql(target.parts, keys, merged, needs_signs ? no_dictionaries : ""));
        for (const fs::directory_entry& made : fs::recursive_directory_iterator(merged))
            if (made.is_regular_file())
                files.push_back({made.path(), target.destination.path_of(unmarked_keys(made.path(), keys),
                                                                         commit.next_file_name())});
    }
    if (!files.empty())
        open_store(targets_.begin()->second.table.lake, tools.is_cancelled)->add(files);
}

std::vector<SharedFile> uncommitted_files(const protocol::FileTable& table, const Contents& contents) {
    std::vector<SharedFile> files;
    const std::lock_guard lock(mutex);
    for (auto [entry, end] = by_backend.equal_range(table.backend); entry != end; ++entry)
        if (entry->second.command < table.command && entry->second.place == place_of(table, contents))
            files.push_back(entry->second.file);
    return files;
}

} // namespace braid::duckdb::engine::files
