#include "sources/duckdb/engine/files/contents.h"

#include <algorithm>
#include <mutex>

#include "sources/duckdb/engine/files/commits.h"
#include "sources/duckdb/engine/files/formats/compressed.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine::files {
namespace {

constexpr size_t most_remembered_files = 500'000;

// Forgets the tables that were read longest ago, also when stand-ins take over a quarter of the engine's disk.
class Memory {
public:
    SharedContents find(const std::string& key) {
        const std::lock_guard lock(mutex_);
        const auto found = tables_.find(key);
        if (found == tables_.end())
            return nullptr;
        found->second.last_use = ++clock_;
        return found->second.contents;
    }

    void keep(const std::string& key, const SharedContents& contents) {
        constexpr uint64_t kilobyte = 1024;
        const uint64_t room = current_limits().disk_kb * kilobyte / 4;
        std::vector<SharedContents> forgotten; // their aliases are removed once the lock is free
        const std::lock_guard lock(mutex_);
        if (const auto earlier = tables_.find(key); earlier != tables_.end())
            forgotten.push_back(take(earlier));
        tables_[key] = {contents, ++clock_};
        files_ += weight_of(*contents);
        disk_bytes_ += disk_bytes_of(*contents);
        while (files_ > most_remembered_files || (disk_bytes_ > room && tables_.size() > 1))
            forgotten.push_back(
                take(std::ranges::min_element(tables_, {}, [](const auto& table) { return table.second.last_use; })));
    }

private:
    struct Remembered {
        SharedContents contents;
        uint64_t last_use;
    };

    static size_t weight_of(const Contents& contents) {
        constexpr size_t of_a_table = 50;
        return of_a_table + contents.files.size();
    }

    static uint64_t disk_bytes_of(const Contents& contents) {
        uint64_t bytes = 0;
        for (const SharedFile& file : contents.files)
            bytes += file->disk_bytes;
        return bytes;
    }

    SharedContents take(std::map<std::string, Remembered>::iterator table) {
        SharedContents contents = std::move(table->second.contents);
        files_ -= weight_of(*contents);
        disk_bytes_ -= disk_bytes_of(*contents);
        tables_.erase(table);
        return contents;
    }

    std::mutex mutex_;
    std::map<std::string, Remembered> tables_;
    uint64_t clock_ = 0;
    size_t files_ = 0;
    uint64_t disk_bytes_ = 0;
};

Memory memory;

Listing committed_files(const Tools& tools, Store& store, const protocol::FileTable& table) {
    const CommitWatch commits;
    Listing listing = list_files(store, table, tools.is_cancelled);
    std::erase_if(listing.files, [&](const Entry& file) { return commits.hides(file.name()); });
    return listing;
}

bool is_current(const File& file, const Entry& entry) {
    return file.entry.is_settled && file.entry.version == entry.version && file.entry.path == entry.path;
}

bool is_current(const Contents& contents, const Listing& listing) {
    const auto is_same = [](const SharedFile& file, const Entry& entry) { return is_current(*file, entry); };
    return contents.exists == listing.exists && contents.folder == listing.folder &&
           contents.is_one_file == listing.is_one_file && std::ranges::equal(contents.files, listing.files, is_same);
}

SharedFile known_file(const SharedContents& earlier, const Entry& entry) {
    if (earlier == nullptr)
        return nullptr;
    const auto path_of = [](const SharedFile& file) -> const std::string& { return file->entry.path; };
    const auto found = std::ranges::lower_bound(earlier->files, entry.path, {}, path_of);
    return found != earlier->files.end() && is_current(**found, entry) ? *found : nullptr;
}

Format format_of(const File& file, const protocol::Layout& layout) {
    const FileName name = split_file_name(file.entry.name());
    const std::string& format_name = layout.format.empty() ? name.extension : layout.format;
    const Format format = format_name.empty() ? Format::parquet : format_named(format_name);
    if (name.is_archive() || (format != Format::parquet && !is_readable_compression(name.compression)))
        throw Failure{"0A000", "cannot unpack file " + named(file.entry.path), "",
                      "Unpack it, compress it with gzip or zstd instead, or move it away."};
    if (is_unreadable_format(format_name))
        throw Failure{"0A000", "cannot read the format of file " + named(file.entry.path), "",
                      "Convert it to Parquet, move it away, or leave it out with the option files."};
    if (format == Format::unknown)
        throw Failure{"0A000", "cannot tell the format of file " + named(file.entry.path), "",
                      "Set the option format to parquet, csv, tsv or jsonl."};
    return format;
}

std::vector<SharedShape> shapes_of(const Tools& tools, Format format, std::span<const std::string> aliases,
                                   const protocol::Layout& layout, Look look) {
    if (format == Format::csv)
        return csv_shapes(tools.connection, aliases, layout, look, tools.is_cancelled);
    if (format == Format::json)
        return json_shapes(tools.connection, aliases);
    return parquet_shapes(tools.connection, aliases);
}

// DuckDB does not always say which file it could not read. Halving finds it.
void inspect(const Tools& tools, Format format, std::span<const std::shared_ptr<File>> files,
             const protocol::Layout& layout, Look look) {
    std::vector<std::string> aliases;
    for (const auto& file : files)
        aliases.push_back(file->alias);
    try {
        const std::vector<SharedShape> shapes = shapes_of(tools, format, aliases, layout, look);
        for (size_t index = 0; index < files.size(); ++index)
            files[index]->shape = shapes[index];
    } catch (Failure& failure) {
        check(tools.is_cancelled);
        if (is_fatal(failure) || name_files(failure, std::vector<SharedFile>(files.begin(), files.end())))
            throw;
        if (files.size() == 1) {
            failure.message = "could not read file " + named(files[0]->entry.path) + ": " + failure.message;
            reword_csv_failure(failure);
            throw;
        }
        inspect(tools, format, files.first(files.size() / 2), layout, look);
        inspect(tools, format, files.subspan(files.size() / 2), layout, look);
    }
}

bool belongs_to(const File& file, const Group& group) {
    return (file.shape == group.shape || *file.shape == *group.shape) &&
           std::ranges::equal(file.keys, group.keys, {}, &Key::name, &Group::KeyValues::name);
}

using NewFiles = std::map<Format, std::vector<std::shared_ptr<File>>>;

// `new_files` are those of the contents that have no shape yet.
SharedContents completed(const Tools& tools, const protocol::FileTable& table, Contents contents,
                         const NewFiles& new_files) {
    for (const auto& [format, files] : new_files) {
        inspect(tools, format, files, table.layout, contents.look);
        for (const std::shared_ptr<File>& file : files)
            use_stand_in(file, file->shape->stand_in, tools.is_cancelled);
    }
    contents.groups = grouped(contents.files);
    const auto shared = std::make_shared<const Contents>(std::move(contents));
    memory.keep(contents_key(table), shared);
    return shared;
}

} // namespace

std::string contents_key(const protocol::FileTable& table) {
    return protocol::encoded(
        protocol::FileTable{.lake = table.lake, .name = table.name, .pattern = table.pattern, .layout = table.layout});
}

SharedContents current_contents(const Tools& tools, Store& store, const protocol::FileTable& table) {
    Listing listing = committed_files(tools, store, table);
    SharedContents earlier = memory.find(contents_key(table));
    if (earlier != nullptr && is_current(*earlier, listing))
        return earlier;
    Contents contents{{}, {}, listing.folder, listing.is_one_file, listing.exists};
    if (earlier != nullptr)
        contents.look = earlier->look;
    NewFiles new_files;
    for (Entry& entry : listing.files) {
        check(tools.is_cancelled);
        SharedFile file = known_file(earlier, entry);
        if (file == nullptr) {
            const std::shared_ptr<File> opened = open_file(store, std::move(entry));
            const Format format = format_of(*opened, table.layout);
            if (format != Format::parquet) // whose name tells how its pages are compressed
                require_whole_if_compressed(*opened, tools.is_cancelled);
            if (format == Format::json)
                use_stand_in(opened, plain_json, tools.is_cancelled);
            new_files[format].push_back(opened);
            file = opened;
        }
        contents.files.push_back(std::move(file));
    }
    return completed(tools, table, std::move(contents), new_files);
}

SharedContents looked_at_throughout(const Tools& tools, Store& store, const protocol::FileTable& table,
                                    const Contents& earlier) {
    Contents contents = earlier;
    contents.look = Look::throughout;
    NewFiles new_files;
    for (SharedFile& file : contents.files)
        if (file->shape->format == Format::csv && !file->shape->stand_in)
            file = new_files[Format::csv].emplace_back(open_file(store, file->entry));
    return completed(tools, table, std::move(contents), new_files);
}

std::vector<Group> grouped(std::span<const SharedFile> files) {
    std::vector<Group> groups;
    for (const SharedFile& file : files) {
        auto group = std::ranges::find_if(groups, [&](const Group& known) { return belongs_to(*file, known); });
        if (group == groups.end()) {
            group = groups.insert(groups.end(), {file->shape, {}});
            for (const Key& key : file->keys)
                group->keys.push_back({key.name, identifier_of(key.name), {}});
        }
        group->files.push_back(file.get());
        add_to_list(group->aliases, file->alias, " ");
        for (size_t index = 0; index < file->keys.size(); ++index)
            if (const std::optional<std::string>& value = file->keys[index].value)
                group->keys[index].examples.emplace(*value, file.get());
    }
    // DuckDB parses one long text sooner than a list of thousands. An alias has no spaces.
    for (Group& group : groups)
        group.aliases =
            group.files.size() == 1 ? in_quotes(group.aliases) : "string_split(" + in_quotes(group.aliases) + ", ' ')";
    return groups;
}

Failure missing(const protocol::FileTable& table) {
    return {"58P01", "the lake has no file or folder for table " + named(table.name), "",
            "Name it with the option table_name or files, or run braid.sync_schema."};
}

} // namespace braid::duckdb::engine::files
