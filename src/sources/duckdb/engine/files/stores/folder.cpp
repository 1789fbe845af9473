#include "sources/duckdb/engine/files/stores/folder.h"

#include <chrono>
#include <dirent.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>

#include "sources/duckdb/engine/files/names.h"
#include "sources/duckdb/engine/files/stores/folder_commit.h"
#include "sources/duckdb/engine/files/stores/virtual_files.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// How coarse the times of a file system can be: a tick of the kernel's clock, or two seconds where it keeps no
// fraction.
constexpr std::chrono::nanoseconds fine_tick = 20ms, coarse_tick = 2s;

Failure cannot_read(const std::string& what, int error) {
    const std::string message = "could not read " + what + ": " + strerror(error);
    if (error == EACCES)
        return {"42501", message, "", "The hub's operating-system user must be able to read it."};
    return {error == ENOENT ? "58P01" : "58030", message};
}

std::string bytes_of(std::initializer_list<int64_t> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(int64_t)};
}

bool is_settled(const timespec& changed) {
    const auto moment = std::chrono::seconds(changed.tv_sec) + std::chrono::nanoseconds(changed.tv_nsec);
    const auto age = std::chrono::system_clock::now().time_since_epoch() - moment;
    return std::chrono::abs(age) > (changed.tv_nsec != 0 ? fine_tick : coarse_tick);
}

class Link : public Alias {
public:
    Link(const std::string& target, std::string path, uint64_t sampled_size)
        : path_(std::move(path)), sampled_size_(sampled_size) {
        fs::create_symlink(target, path_);
        sample_ = sample();
    }
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link() override { unlink(path_.c_str()); }

    bool has_earlier_bytes() const override { return sample() == sample_; }

private:
    // Of both ends.
    size_t sample() const {
        constexpr uint64_t most_bytes = 4096;
        const size_t count = std::min(sampled_size_, most_bytes);
        std::string first(count, '\0'), last(count, '\0');
        const bool is_read = count > 0 && read_part(path_, 0, first) && read_part(path_, sampled_size_ - count, last);
        return is_read ? std::hash<std::string>()(first + last) : 0;
    }

    std::string path_;
    uint64_t sampled_size_;
    size_t sample_ = 0;
};

class Folder : public Store {
public:
    explicit Folder(const std::string& path) : root_(path.substr(0, path.find_last_not_of('/') + 1)) {
        struct stat status {};
        if (stat(path.c_str(), &status) != 0)
            throw cannot_read(named(path), errno);
        if (!S_ISDIR(status.st_mode)) {
            only_file_ = name();
            root_.resize(root_.rfind('/'));
        }
    }

    std::string name() const override { return root_.substr(root_.rfind('/') + 1); }

    std::vector<Entry> entries_of(const std::string& folder) override {
        if (!only_file_.empty())
            return {{only_file_, Entry::Kind::file}};
        const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(full_path(folder).c_str()), closedir);
        if (directory == nullptr && errno == ENOENT)
            return {};
        if (directory == nullptr)
            throw cannot_read("folder " + named(folder.empty() ? root_ : folder), errno);
        std::vector<Entry> entries;
        while (const dirent* found = readdir(directory.get())) {
            const std::string_view name = found->d_name;
            if (name == "." || name == "..")
                continue;
            std::string path = path_below(folder, name);
            if (const std::optional<Entry::Kind> kind = kind_of(path, found->d_type))
                entries.push_back({std::move(path), *kind});
        }
        return entries;
    }

    bool examine(Entry& file) override {
        struct stat status {};
        if (stat(full_path(file.path).c_str(), &status) != 0) {
            if (errno == ENOENT)
                return false;
            throw cannot_read("file " + named(file.path), errno);
        }
        file.size = status.st_size;
        file.identity = bytes_of({static_cast<int64_t>(status.st_dev), static_cast<int64_t>(status.st_ino)});
        // Unlike the time of the last write, that of the last change cannot be set back.
        file.version = file.identity + bytes_of({status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec});
        file.is_settled = is_settled(status.st_ctim);
        return true;
    }

    bool has_changed(const Entry& file, bool may_grow) override {
        Entry now{file.path, file.kind};
        if (!examine(now))
            return true;
        const bool has_grown = now.identity == file.identity && now.size > file.size;
        return now.version != file.version && !(may_grow && has_grown);
    }

    std::unique_ptr<Alias> make_alias(const Entry& file, const std::string& local_path) override {
        if (access(full_path(file.path).c_str(), R_OK) != 0)
            throw cannot_read("file " + named(file.path), errno);
        const bool may_grow = format_named(split_file_name(file.name()).extension) != Format::parquet;
        return std::make_unique<Link>(full_path(file.path), local_path, may_grow ? file.size : 0);
    }

    void add(const std::vector<NewFile>& files) override {
        if (!only_file_.empty())
            throw Failure{"0A000", "cannot add a file to a server whose path is one file"};
        std::vector<NewFile> placed;
        for (const NewFile& file : files) {
            const fs::path target = full_path(file.path);
            if (!is_inside(fs::weakly_canonical(target.parent_path())))
                throw Failure{"42501", "cannot write file " + named(file.path),
                              "A link leads out of the server's path."};
            placed.push_back({file.local_path, target});
        }
        add_to_folders(placed);
    }

private:
    std::string full_path(const std::string& path) const { return root_ + '/' + path; }

    bool is_inside(const fs::path& real_path) const {
        return (real_path / "").native().starts_with((fs::canonical(full_path("")) / "").native());
    }

    // Nothing for a pipe, a device or a link that leads nowhere.
    std::optional<Entry::Kind> kind_of(const std::string& path, int type) const {
        if (type == DT_LNK || type == DT_UNKNOWN) {
            std::error_code error;
            const fs::path target = fs::canonical(full_path(path), error);
            if (error)
                return std::nullopt;
            if (!is_inside(target))
                return Entry::Kind::link_to_outside;
            type = fs::is_directory(target) ? DT_DIR : fs::is_regular_file(target) ? DT_REG : DT_UNKNOWN;
        }
        if (type == DT_DIR)
            return Entry::Kind::folder;
        return type == DT_REG ? std::optional(Entry::Kind::file) : std::nullopt;
    }

    std::string root_; // without a slash at the end
    std::string only_file_;
};

} // namespace

std::unique_ptr<Store> open_folder(const std::string& path) {
    return std::make_unique<Folder>(path);
}

} // namespace braid::duckdb::engine::files
