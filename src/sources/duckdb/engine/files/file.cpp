#include "sources/duckdb/engine/files/file.h"

#include <array>
#include <chrono>
#include <filesystem>
#include <thread>

#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/limits.h"

namespace braid::duckdb::engine::files {
namespace {

// It is relative, and so free of whatever the name of the data directory holds.
const std::string local_folder = std::string(protocol::home_directory) + "/files";

std::string new_name(std::string_view ending) {
    static std::atomic<uint64_t> count = 0;
    return std::to_string(++count) + std::string(ending);
}

bool replace_alias(std::string& text, const File& file) {
    bool is_found = file.if_whole != nullptr && replace_alias(text, *file.if_whole);
    for (size_t at = text.find(file.alias); at != std::string::npos; at = text.find(file.alias, at)) {
        text.replace(at, file.alias.size(), file.entry.path);
        at += file.entry.path.size();
        is_found = true;
    }
    return is_found;
}

class StandInAlias : public Alias {
public:
    StandInAlias(std::unique_ptr<Alias> original, const std::string& path, const StandIn& stand_in)
        : original_(std::move(original)), file_(path, stand_in.size, stand_in.bytes) {}

    void confirm() override { original_->confirm(); }
    bool has_earlier_bytes() const override { return original_->has_earlier_bytes(); }
    std::optional<Failure> failure() const override { return original_->failure(); }

private:
    std::unique_ptr<Alias> original_;
    VirtualFile file_;
};

} // namespace

std::shared_ptr<File> open_file(Store& store, Entry entry) {
    auto file = std::make_shared<File>(
        File{.entry = std::move(entry), .keys = {}, .alias = local_folder + '/' + uncounted_folder});
    file->keys = keys_in(file->entry.path);
    for (size_t index = 0; index < file->keys.size(); ++index)
        file->alias += '/' + folder_for({key_column(index), file->keys[index].value});
    std::filesystem::create_directories(file->alias);
    file->alias += '/' + new_name(".file" + split_file_name(file->entry.name()).compression);
    file->link = store.make_alias(file->entry, file->alias);
    return file;
}

void use_stand_in(const std::shared_ptr<File>& file, const StandInMaker& maker, const Cancelled& is_cancelled) try {
    const std::optional<StandIn> stand_in =
        maker ? maker(file->alias, new_local_path(".copy"), is_cancelled) : std::nullopt;
    if (!stand_in)
        return;
    if (file->shape != nullptr && file->shape->if_whole != nullptr) {
        file->if_whole =
            std::make_shared<File>(File{file->entry, file->keys, file->alias, nullptr, file->shape->if_whole});
        file->times = std::make_unique<std::atomic<Times>>(Times::unknown);
    }
    file->alias = std::filesystem::path(file->alias).replace_filename(new_name(".file"));
    file->link = std::make_unique<StandInAlias>(std::move(file->link), file->alias, *stand_in);
    file->disk_bytes = stand_in->disk_bytes;
} catch (Failure& failure) {
    name_files(failure, std::array{SharedFile(file)});
    throw;
}

std::string key_column(size_t index) {
    return "braid_key_" + std::to_string(index);
}

std::string new_local_path(std::string_view ending) {
    return local_folder + '/' + new_name(ending);
}

// An earlier engine may have left so many that no statement should wait for their removal.
void clear_local_paths() {
    const std::filesystem::path litter = std::filesystem::path(protocol::home_directory) / uncounted_folder;
    std::filesystem::create_directories(litter);
    std::filesystem::create_directories(local_folder);
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    std::filesystem::rename(local_folder, litter / std::to_string(now.count()));
    std::filesystem::create_directories(local_folder);
    std::thread([litter] {
        std::error_code left_for_next_time;
        std::filesystem::remove_all(litter, left_for_next_time);
    }).detach();
}

bool name_files(Failure& failure, std::span<const SharedFile> files) {
    bool is_named = false;
    if ((failure.message + failure.detail).find(local_folder) == std::string::npos)
        return false;
    for (const SharedFile& file : files) {
        const bool is_in_message = replace_alias(failure.message, *file);
        if (!replace_alias(failure.detail, *file) && !is_in_message)
            continue;
        if (!is_in_message && !is_named)
            failure.message = "could not read file " + named(file->entry.path) + ": " + failure.message;
        if (std::optional<Failure> cause = file->link->failure())
            failure = std::move(*cause);
        is_named = true;
    }
    if (is_named)
        reword_csv_failure(failure);
    return is_named;
}

} // namespace braid::duckdb::engine::files
