#include "sources/duckdb/engine/files/whole_times.h"

#include <algorithm>
#include <chrono>

#include "sources/duckdb/engine/errors.h"
#include "sources/duckdb/engine/files/scan.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr std::chrono::milliseconds time_for_looking{100};

bool would_gain(const Group& group, const protocol::FileTable& table) {
    const auto is_used_time = [&](const protocol::FileColumn& column) {
        const Field* field = column.is_used ? find_field(*group.shape, column.name, table.columns) : nullptr;
        return field != nullptr && !field->is_cut.empty();
    };
    return group.shape->if_whole != nullptr && std::ranges::any_of(table.columns, is_used_time);
}

Times times_in(const Tools& tools, const File& file) try {
    std::string is_cut;
    for (const Field& field : file.shape->fields)
        if (!field.is_cut.empty())
            add_to_list(is_cut, field.is_cut, " OR ");
    const std::string rows = "read_parquet(" + in_quotes(file.alias) + ", hive_partitioning = false)";
    const bool is_whole = tools.connection.ask("SELECT '' FROM " + rows + " WHERE " + is_cut + " LIMIT 1").empty();
    return is_whole ? Times::whole : Times::may_be_finer;
} catch (const Failure& failure) {
    check(tools.is_cancelled);
    if (is_fatal(failure))
        throw;
    return Times::may_be_finer; // the statement may not need this file
}

} // namespace

std::vector<Group> groups_with_whole_times(const Tools& tools, const Contents& contents,
                                           const protocol::FileTable& table) {
    if (std::ranges::none_of(contents.groups, [&](const Group& group) { return would_gain(group, table); }))
        return {};
    const auto deadline = std::chrono::steady_clock::now() + time_for_looking;
    std::vector<SharedFile> files;
    for (const SharedFile& file : contents.files) {
        check(tools.is_cancelled);
        std::atomic<Times>* times = file->times.get();
        if (times != nullptr && *times == Times::unknown && std::chrono::steady_clock::now() < deadline)
            *times = times_in(tools, *file);
        files.push_back(times != nullptr && *times == Times::whole ? file->if_whole : file);
    }
    return grouped(files);
}

} // namespace braid::duckdb::engine::files
