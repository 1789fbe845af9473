#include "sources/duckdb/engine/files/stores/s3.h"

#include <algorithm>
#include <map>
#include <span>

#include "sources/duckdb/engine/files/stores/s3_blocks.h"
#include "sources/duckdb/engine/files/stores/s3_users.h"
#include "sources/duckdb/engine/files/texts.h"
#include "sources/duckdb/engine/log.h"

namespace braid::duckdb::engine::files {
namespace {

using Depth = S3Client::Depth;

Entry file_entry(std::string path, const S3Object& object) {
    return {.path = std::move(path),
            .kind = Entry::Kind::file,
            .size = object.size,
            .identity = object.etag,
            .version = object.etag + object.modified + std::to_string(object.size)};
}

class S3 : public Store {
public:
    S3(const protocol::Lake& lake, const Cancelled& is_cancelled)
        : client_(std::make_shared<S3Client>(lake)), root_(client_->prefix()), user_(lake, is_cancelled) {}

    std::string name() const override { return root_.empty() ? client_->bucket() : root_.substr(root_.rfind('/') + 1); }

    std::vector<Entry> entries_of(const std::string& folder) override {
        if (!is_walked(folder))
            list(folder, Depth::one_level);
        if (folder.empty() && folders_[folder].empty() && !root_.empty())
            return only_file();
        return folders_[folder];
    }

    void expect_walk(const std::string& folder) override {
        if (is_walked(folder))
            return;
        list(folder, Depth::all);
        walked_.push_back(path_below(folder, ""));
    }

    std::unique_ptr<Alias> make_alias(const Entry& file, const std::string& local_path) override {
        return make_s3_alias(client_, {path_below(root_, file.path), file.size, file.identity}, local_path);
    }

    void add(const std::vector<NewFile>& files) override {
        for (size_t index = 0; index < files.size(); ++index) {
            try {
                client_->upload(files[index].local_path, path_below(root_, files[index].path));
            } catch (...) {
                take_back(std::span(files).first(index + 1));
                throw;
            }
        }
    }

private:
    bool is_walked(const std::string& folder) const {
        return std::ranges::any_of(walked_,
                                   [&](const std::string& above) { return (folder + '/').starts_with(above); });
    }

    void list(const std::string& folder, Depth depth) {
        const std::string root_prefix = path_below(root_, "");
        const std::string prefix = root_prefix + path_below(folder, "");
        std::map<std::string, std::vector<Entry>> found{{folder, {}}};
        for (const S3Object& object : client_->list(prefix, depth)) {
            // Two slashes in a row enclose a folder without a name, which at the top belongs to no table.
            if (!object.key.starts_with(prefix) || (folder.empty() && object.key[prefix.size()] == '/'))
                continue;
            std::vector<std::string_view> names = split(std::string_view(object.key).substr(prefix.size()), '/');
            const std::string_view file_name = names.back(); // empty for a folder
            names.pop_back();
            std::string parent = folder;
            for (const std::string_view name : names) {
                std::string child = path_below(parent, name);
                if (found.try_emplace(child).second)
                    found[parent].push_back({child, Entry::Kind::folder});
                parent = std::move(child);
            }
            if (!file_name.empty())
                found[parent].push_back(file_entry(path_below(parent, file_name), object));
        }
        // Some programs mark a folder with an empty object of the same name.
        const auto is_mark = [&](const Entry& entry) {
            return entry.kind == Entry::Kind::file && entry.size == 0 && found.contains(entry.path);
        };
        for (auto& [path, entries] : found) {
            std::erase_if(entries, is_mark);
            if (depth == Depth::all || path == folder)
                folders_[path] = std::move(entries);
        }
    }

    std::vector<Entry> only_file() {
        for (const S3Object& object : client_->list(root_, Depth::one_level)) {
            if (object.key == root_) {
                Entry file = file_entry(name(), object);
                root_.resize(root_.size() - std::min(root_.size(), file.path.size() + 1));
                walked_.emplace_back();
                return folders_[""] = {std::move(file)};
            }
        }
        return {};
    }

    void take_back(std::span<const NewFile> files) const {
        for (const NewFile& file : files) {
            try {
                client_->remove(path_below(root_, file.path));
            } catch (const Failure& failure) {
                log(failure.message + " after a failed commit");
            }
        }
    }

    std::shared_ptr<const S3Client> client_;
    std::string root_;
    S3User user_;
    std::map<std::string, std::vector<Entry>> folders_;
    std::vector<std::string> walked_; // each with a slash at its end, but for the root
};

} // namespace

std::unique_ptr<Store> open_s3(const protocol::Lake& lake, const Cancelled& is_cancelled) {
    return std::make_unique<S3>(lake, is_cancelled);
}

} // namespace braid::duckdb::engine::files
