#include "sources/duckdb/engine/files/describe/describe.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <ranges>
#include <set>

#include "sources/duckdb/engine/files/describe/text_column.h"
#include "sources/duckdb/engine/files/scan.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/files/types.h"
#include "sources/duckdb/engine/lost_failures.h"

namespace braid::duckdb::engine::files {
namespace {

using protocol::Layout;

struct Column {
    std::string name;
    TextColumn texts;
    std::string type = {}; // of its values that are not texts; empty if it has none
    bool is_spare = true;  // in every file

    bool is_unused() const { return is_spare && texts.is_empty(); }
};

bool is_label_of_total(std::string_view text) {
    constexpr std::string_view labels[] = {"total", "totals", "grand_total", "sum", "summe", "gesamt", "totaal"};
    return std::ranges::find(labels, identifier_of(text)) != std::end(labels);
}

// As in files that were joined end to end, where a byte order mark may come before the first name.
bool repeats_header(api::Chunk* chunk, const std::vector<Field>& fields) {
    const auto is_header = [&](api::Index row) {
        for (size_t index = 0; index < fields.size(); ++index) {
            api::Vector* vector = api::data_chunk_get_vector(chunk, index);
            const std::string_view text =
                api::Nulls(vector)[row] ? "" : api::values_of<api::String>(vector)[row].view();
            if (trimmed(text.substr(text.starts_with("\ufeff") ? sizeof "\ufeff" - 1 : 0)) != fields[index].name)
                return false;
        }
        return true;
    };
    return std::ranges::any_of(std::views::iota(api::Index{0}, api::data_chunk_get_size(chunk)), is_header);
}

// DuckDB casts a key without the table's options. In month=01, the zero only makes the folders sort.
std::string key_type(const std::set<std::string>& values) {
    TextColumn texts({});
    bool is_small = true;
    for (std::string_view value : values) {
        if (value.size() == 2 && value[0] == '0')
            value.remove_prefix(1);
        if (value.find_first_not_of("0123456789-") != std::string_view::npos || (value.ends_with('-')))
            return "VARCHAR";
        texts.see(value);
        is_small = is_small && value.size() <= std::numeric_limits<int32_t>::digits10;
    }
    const std::string type = texts.type({});
    return type == "BIGINT" && is_small ? "INTEGER" : type;
}

class Describer {
public:
    Describer(const Tools& tools, const Contents& contents, const protocol::FileTable& table)
        : tools_(tools), contents_(contents), table_(table), layout_(table.layout) {}

    protocol::Description run() {
        for (const Group& group : contents_.groups) {
            if (group.shape->format == Format::parquet)
                add_typed_fields(group);
            else
                add_text_fields(group);
        }
        if (std::ranges::all_of(columns_, &Column::is_unused))
            throw Failure{"55000", contents_.is_one_file ? "file " + named(contents_.files[0]->entry.path) + " is empty"
                                                         : "table " + named(table_.name) + " has no files with rows"};
        add_keys();
        keep_common_findings();
        choose_decimal_separator();
        choose_date_format();
        for (const Column& column : columns_)
            if (!column.is_unused())
                add_to_description(column);
        return std::move(description_);
    }

private:
    Column& column_named(const std::string& name, bool is_spare = false) {
        Column*& known = by_name_[name];
        if (known == nullptr)
            known = &columns_.emplace_back(Column{name, TextColumn(table_.layout)});
        known->is_spare = known->is_spare && is_spare;
        return *known;
    }

    void add_typed_fields(const Group& group) {
        // A file may have a sound footer, and a compression that DuckDB lacks.
        tools_.connection.run("FROM read_parquet(" + in_quotes(group.files[0]->alias) + ") LIMIT 1");
        for (const Field& field : group.shape->fields) {
            Column& column = column_named(field.identifier);
            const bool needs_text = has_nanoseconds(group, field) || has_distant_times(group, field);
            column.type = common_type(column.type, needs_text ? "VARCHAR" : field.type);
        }
        for (const protocol::Remark& remark : group.shape->remarks)
            add_remark(remark);
    }

    bool has_nanoseconds(const Group& group, const Field& field) {
        const std::string is_cut =
            field.type == "TIMESTAMP_NS" ? "epoch_ns(" + field.sql + ") % 1000 <> 0" : field.is_cut;
        if (is_cut.empty() ||
            tools_.connection.ask("SELECT '' FROM " + rows_of(group) + " WHERE " + is_cut + " LIMIT 1").empty())
            return false;
        add_remark({as_text(field.identifier), "It has nanoseconds, which a timestamp cannot hold."});
        return true;
    }

    // Only the first file is asked, as old writers keep no statistics of times. In another such a value is an error.
    bool has_distant_times(const Group& group, const Field& field) {
        if (field.type != "TIMESTAMP")
            return false;
        const std::string distant =
            " WHERE " + field.sql + " < TIMESTAMP '4714-11-24 (BC)' AND isfinite(" + field.sql + ')';
        if (tools_.connection
                .ask("SELECT '' FROM read_parquet(" + in_quotes(group.files[0]->alias) + ')' + distant + " LIMIT 1")
                .empty())
            return false;
        add_remark({as_text(field.identifier), "It has times before the earliest that a timestamp can hold."});
        return true;
    }

    void add_text_fields(const Group& group) {
        std::string outputs;
        std::vector<TextColumn*> read;
        for (const Field& field : group.shape->fields) {
            Column& column = column_named(field.identifier, field.is_spare);
            if (field.has_strings)
                column.texts.rule_out_numbers();
            if (field.type == "JSON") {
                column.type = field.type;
            } else {
                add_to_list(outputs, field.sql);
                read.push_back(&column.texts);
            }
        }
        if (read.empty())
            return;
        const std::string sql = "SELECT " + outputs + " FROM " + rows_of(group);
        try {
            see_rows(sql, group, read);
        } catch (const Failure& failure) {
            if (!is_interrupt(failure) || tools_.is_cancelled)
                throw;
            throw_lost_failure(tools_.connection, sql);
        }
    }

    void see_rows(const std::string& sql, const Group& group, const std::vector<TextColumn*>& read) {
        const Plan plan = tools_.connection.prepare(sql);
        Result result = plan.stream();
        const bool is_csv = group.shape->format == Format::csv;
        while (const api::OwnedChunk chunk = result.next_chunk()) {
            see_chunk(chunk.get(), read, is_csv);
            if (is_csv && repeats_header(chunk.get(), group.shape->fields))
                add_remark({"table " + named(table_.name) + " seems to repeat its header",
                            "The repetition is read like any other row.",
                            "Remove it from the file, or filter it out."});
        }
    }

    void see_chunk(api::Chunk* chunk, const std::vector<TextColumn*>& columns, bool may_end_in_total) {
        const api::Index rows = api::data_chunk_get_size(chunk);
        for (size_t index = 0; index < columns.size(); ++index) {
            api::Vector* vector = api::data_chunk_get_vector(chunk, index);
            const api::Nulls nulls(vector);
            const auto* texts = api::values_of<api::String>(vector);
            for (api::Index row = 0; row < rows; ++row)
                if (!nulls[row])
                    columns[index]->see(texts[row].view());
            if (may_end_in_total && rows > 0 && !nulls[rows - 1] && is_label_of_total(texts[rows - 1].view()))
                add_remark({"table " + named(table_.name) + " seems to have a row of totals",
                            "It is read like any other row.", "Remove it from the file, or filter it out."});
        }
    }

    void add_keys() {
        std::map<std::string, std::set<std::string>> values;
        for (const Group& group : contents_.groups) {
            for (const Group::KeyValues& key : group.keys) {
                column_named(key.identifier);
                std::set<std::string>& known = values[key.identifier];
                for (const auto& [value, file] : key.examples)
                    known.insert(value);
            }
        }
        for (const auto& [name, seen] : values)
            if (Column& column = column_named(name); column.type.empty() && column.texts.is_empty())
                column.type = key_type(seen);
    }

    void keep(std::string Layout::*option, const std::string& value) {
        if ((layout_.*option).empty())
            layout_.*option = description_.layout.*option = value;
    }

    // Where the files differ, each is looked at when it is read.
    void keep_common_findings() {
        for (const auto option : {&Layout::delimiter, &Layout::skip, &Layout::header}) {
            std::set<std::string> found;
            for (const Group& group : contents_.groups)
                if (group.shape->format == Format::csv)
                    found.insert(group.shape->found.*option);
            if (found.size() == 1)
                keep(option, *found.begin());
        }
        if (!description_.layout.skip.empty())
            add_remark({"skipping the lines above the header of table " + named(table_.name), "",
                        "If they are rows, change the table's option skip, and run braid.sync_schema."});
        if (!description_.layout.header.empty())
            add_remark({"table " + named(table_.name) + " seems to have no header", "",
                        "If it has one, change the table's option header, and run braid.sync_schema."});
        const auto headless = std::ranges::find_if(
            contents_.groups, [](const Group& group) { return group.shape->found.header == "false"; });
        if (layout_.header.empty() && headless != contents_.groups.end())
            add_remark({"file " + named(headless->files[0]->entry.path) + " seems to have no header, unlike others",
                        "Its values are read as column_1, column_2 and so on.", "Give it a header."});
    }

    // One column that leaves no doubt decides for the others. Failing that, 1.234 has a decimal point unless semicolons
    // suggest a decimal comma, and 1,234 stays in doubt.
    void choose_decimal_separator() {
        if (!layout_.decimal_separator.empty())
            return;
        std::set<std::string> certain;
        for (const Column& column : columns_)
            if (const std::optional<std::string> separator = column.texts.decimal_separator())
                certain.insert(*separator);
        const std::string separator = certain.size() == 1 ? *certain.begin() : ".";
        const auto needs_stated = [&](const Column& column) { return column.texts.needs_stated(separator); };
        const auto has_semicolons = [](const Group& group) { return group.shape->found.delimiter == ";"; };
        const auto has_commas = [](const Group& group) { return group.shape->found.delimiter.empty(); };
        // Files from two countries: 1,5 in one says nothing about 1.250 in the other.
        if (separator == "," && std::ranges::any_of(contents_.groups, has_semicolons) &&
            std::ranges::any_of(contents_.groups, has_commas))
            return;
        if (certain.size() == 1 && std::ranges::any_of(columns_, needs_stated))
            keep(&Layout::decimal_separator, separator);
        else
            takes_plain_points_ = !certain.empty() || std::ranges::none_of(contents_.groups, has_semicolons);
    }

    void choose_date_format() {
        for (const Column& column : columns_)
            if (const std::optional<std::string> format = column.texts.date_format())
                keep(&Layout::date_format, *format);
    }

    void add_to_description(const Column& column) {
        Layout layout = layout_;
        const auto is_csv = [](const Group& group) { return group.shape->format == Format::csv; };
        if (std::ranges::none_of(contents_.groups, is_csv) || (takes_plain_points_ && !column.texts.needs_stated(".")))
            layout.decimal_separator = ".";
        std::string type = column.type;
        if (!column.texts.is_empty() && type != "JSON")
            type = common_type(type, column.texts.type(layout));
        if (std::optional<protocol::Remark> doubt = type == "VARCHAR" ? column.texts.doubt() : std::nullopt)
            add_remark({as_text(column.name), doubt->detail, doubt->hint});
        description_.columns.push_back({column.name, hub_type_of(type), type.empty()});
    }

    std::string as_text(const std::string& column) const {
        return "column " + named(column) + " of " + named(table_.name) + " is imported as text";
    }

    void add_remark(const protocol::Remark& remark) {
        std::vector<protocol::Remark>& remarks = description_.remarks;
        if (std::ranges::find(remarks, remark.message, &protocol::Remark::message) == remarks.end())
            remarks.push_back(remark);
    }

    const Tools& tools_;
    const Contents& contents_;
    const protocol::FileTable& table_;
    Layout layout_;
    bool takes_plain_points_ = false;
    std::deque<Column> columns_;
    std::map<std::string, Column*> by_name_;
    protocol::Description description_;
};

} // namespace

protocol::Description describe(const Tools& tools, const Contents& contents, const protocol::FileTable& table) {
    return Describer(tools, contents, table).run();
}

} // namespace braid::duckdb::engine::files
