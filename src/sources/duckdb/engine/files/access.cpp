#include "sources/duckdb/engine/files/access.h"

#include <algorithm>

#include "remote/rows/batch.h"
#include "sources/duckdb/engine/files/describe/describe.h"
#include "sources/duckdb/engine/files/formats/json_values.h"
#include "sources/duckdb/engine/files/formats/parquet_values.h"
#include "sources/duckdb/engine/files/measure.h"
#include "sources/duckdb/engine/files/scan.h"
#include "sources/duckdb/engine/files/stores/folder_commit.h"
#include "sources/duckdb/engine/files/text_values.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/files/whole_times.h"

namespace braid::duckdb::engine::files {
namespace {

using protocol::FileTask;

Failure changed(const File& file) {
    return {"40001", "file " + named(file.entry.path) + " has changed while it was read", "",
            "Run the transaction again."};
}

// Lines that are added to a text file, such as a log, harm no reader. A file also grows when it is saved anew.
bool has_changed(Store& store, const File& file) {
    if (!store.has_changed(file.entry, false))
        return false;
    return store.has_changed(file.entry, file.shape->format != Format::parquet) || !file.link->has_earlier_bytes();
}

// DuckDB does not name a file whose pages are damaged, and has no kind of error for that.
bool may_come_from_reader(const Failure& failure) {
    return !is_fatal(failure) && (failure.sqlstate.starts_with("58") || failure.sqlstate == "22000");
}

std::string what_is_read(const Contents& contents) {
    if (contents.files.empty())
        return "";
    return "The statement reads file " + named(contents.files[0]->entry.path) +
           (contents.files.size() > 1 ? " and others." : ".");
}

ptrdiff_t count_of_stand_ins(const Contents& contents) {
    return std::ranges::count_if(contents.files,
                                 [](const SharedFile& file) { return file->shape->stand_in != nullptr; });
}

} // namespace

void set_up(Connection& connection) {
    clear_local_paths();
    undo_unfinished_additions();
    add_text_value_functions(connection);
    add_json_functions(connection);
    add_parquet_functions(connection);
    connection.run("SET GLOBAL parquet_metadata_cache = true");
}

void Access::take(protocol::Step step) {
    using enum protocol::Step;
    if (step == savepoint)
        return savepoints_.push_back(new_rows_ != nullptr ? new_rows_->part_count() : 0);
    if (step != release && step != rollback_to)
        return begin_or_end(step);
    const size_t parts_before = savepoints_.at(savepoints_.size() - 1);
    savepoints_.pop_back();
    if (step == rollback_to && new_rows_ != nullptr)
        new_rows_->keep_first(parts_before);
}

void Access::begin_or_end(protocol::Step step) {
    savepoints_.clear();
    pinned_.clear();
    is_pinning_ = step == protocol::Step::begin;
    is_cancelled_ = false;
    const std::unique_ptr<NewRows> rows = std::move(new_rows_);
    if (rows != nullptr && step == protocol::Step::commit)
        rows->commit(tools_);
}

void Access::before_statement(protocol::Statement& statement) {
    is_cancelled_ = false;
    open_tables_.clear();
    if (statement.files.tables.empty() || statement.files.task == FileTask::add_rows)
        return;
    if (statement.files.task == FileTask::read) {
        statement.sql = with_tables(statement.sql, statement.files.tables);
        return;
    }
    protocol::Input input{.columns = {{protocol::Type::bytea}}, .row_count = 1, .fields = {}};
    remote::append_field(input.fields, answer(statement.files.task, statement.files.tables[0]));
    statement.inputs = {std::move(input)};
    statement.sql = "FROM braid_input(0)";
}

// The hub keeps a transaction that has written open until its own ends, and its later statements are to see new files.
int64_t Access::add_rows(const protocol::Statement& statement) {
    const protocol::FileTable& table = statement.files.tables.at(0);
    pinned_.clear();
    is_pinning_ = false;
    if (new_rows_ == nullptr)
        new_rows_ = std::make_unique<NewRows>();
    connection_.run(new_rows_->add(table, *current_contents(tools_, *open_store(table.lake, is_cancelled_), table)));
    return static_cast<int64_t>(statement.inputs.at(0).row_count);
}

void Access::after_statement() {
    if (const File* file = changed_file())
        throw changed(*file);
    open_tables_.clear();
}

bool Access::may_turn_out_untidy() const {
    const auto is_csv = [](const Group& group) { return group.shape->format == Format::csv; };
    return std::ranges::any_of(open_tables_, [&](const auto& table) {
        const Contents& contents = *table.second.contents;
        return contents.look == Look::at_start && std::ranges::any_of(contents.groups, is_csv);
    });
}

// To look at all of every file beforehand would cost each first query a read of files that it may not even need.
bool Access::try_to_tidy_up(Failure failure) {
    for (auto& [key, table] : open_tables_) {
        if (is_cancelled_ || is_fatal(failure) || !name_files(failure, table.contents->files))
            continue;
        const bool is_about_lines = failure.sqlstate == "22P04" || failure.sqlstate == "54000";
        if (!is_about_lines || table.contents->look == Look::throughout || changed_file() != nullptr)
            return false;
        const SharedContents tidied = looked_at_throughout(tools_, *table.store, table.definition, *table.contents);
        if (is_pinning_)
            pinned_[key] = tidied;
        return count_of_stand_ins(*tidied) > count_of_stand_ins(*table.contents);
    }
    return false;
}

Failure Access::explained(Failure failure) {
    const File* changed_one = is_cancelled_ || is_fatal(failure) ? nullptr : changed_file();
    if (changed_one != nullptr)
        failure = changed(*changed_one);
    bool is_named = changed_one != nullptr;
    for (const auto& [key, table] : open_tables_)
        is_named = name_files(failure, table.contents->files) || is_named;
    if (!is_named && failure.detail.empty() && may_come_from_reader(failure))
        for (const auto& [key, table] : open_tables_)
            add_to_list(failure.detail, what_is_read(*table.contents), " ");
    open_tables_.clear();
    return failure;
}

void Access::interrupt() {
    is_cancelled_ = true;
    connection_.interrupt();
}

const Access::OpenTable& Access::open(const protocol::FileTable& table) {
    const std::string key = contents_key(table);
    if (const auto known = open_tables_.find(key); known != open_tables_.end())
        return known->second;
    OpenTable opened{open_store(table.lake, is_cancelled_), nullptr, table};
    const auto pinned = pinned_.find(key);
    opened.contents = pinned != pinned_.end() ? pinned->second : current_contents(tools_, *opened.store, table);
    if (is_pinning_)
        pinned_[key] = opened.contents;
    if (!opened.contents->files.empty())
        opened.contents->files[0]->link->confirm();
    return open_tables_[key] = std::move(opened);
}

std::string Access::with_tables(std::string_view marked_sql, const std::vector<protocol::FileTable>& tables) {
    const std::vector<std::string_view> pieces = split(marked_sql, protocol::file_table_mark);
    std::string sql(pieces[0]);
    for (size_t index = 1; index < pieces.size(); ++index) {
        const protocol::FileTable& table = tables.at(index - 1);
        const Contents& contents = *open(table).contents;
        const std::vector<SharedFile> own_files = uncommitted_files(table, contents);
        if (!contents.exists && own_files.empty())
            throw missing(table);
        const std::vector<Group> own_groups = grouped(own_files);
        const std::vector<Group> quicker = groups_with_whole_times(tools_, contents, table);
        std::vector<const Group*> groups;
        for (const std::vector<Group>* some : {quicker.empty() ? &contents.groups : &quicker, &own_groups})
            for (const Group& group : *some)
                groups.push_back(&group);
        sql += scan_sql(groups, table);
        sql += pieces[index];
    }
    return sql;
}

std::string Access::answer(FileTask task, const protocol::FileTable& table) {
    if (task == FileTask::list)
        return protocol::encoded(list_tables(*open_store(table.lake, is_cancelled_), table.layout, is_cancelled_));
    const Contents& contents = *open(table).contents;
    if (!contents.exists)
        throw missing(table);
    if (task == FileTask::describe)
        return protocol::encoded(describe(tools_, contents, table));
    return protocol::encoded(measure(tools_, contents, table));
}

const File* Access::changed_file() const {
    for (const auto& [key, table] : open_tables_)
        for (const SharedFile& file : table.contents->files)
            if (has_changed(*table.store, *file))
                return file.get();
    return nullptr;
}

} // namespace braid::duckdb::engine::files
