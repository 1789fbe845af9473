#include "sources/duckdb/engine/files/listing.h"

#include <algorithm>
#include <fnmatch.h>
#include <map>
#include <set>

#include "sources/duckdb/engine/files/names.h"
#include "sources/duckdb/engine/files/texts.h"

namespace braid::duckdb::engine::files {
namespace {

using Kind = Entry::Kind;

constexpr size_t most_files = 200'000;
constexpr int deepest_folder = 32;
constexpr std::string_view any_folders = "**";

// Follows a pattern down a path, one name at a time. Its state is the parts that the next name may match.
class Pattern {
public:
    using State = std::set<size_t>;

    explicit Pattern(std::string_view text) {
        for (const std::string_view part : split(text, '/'))
            if (!part.empty() && part != ".")
                parts_.emplace_back(part);
    }

    State start() const { return with_skips({0}); }

    State after(const State& state, std::string_view name) const {
        State next;
        for (const size_t index : state) {
            if (index == parts_.size() || parts_[index] == any_folders) // a folder that matches brings all its files
                next.insert(index);
            else if (parts_[index] == name || fnmatch(parts_[index].c_str(), std::string(name).c_str(), 0) == 0)
                next.insert(index + 1);
        }
        return with_skips(std::move(next));
    }

    bool is_matched(const State& state) const { return state.contains(parts_.size()); }

    // Whether the pattern asks for a file by more than its folder, as *.txt does.
    bool names_files(const State& state) const { return !is_matched(state) && !parts_.back().ends_with('*'); }

private:
    State with_skips(State state) const {
        for (const size_t index : state)
            if (index < parts_.size() && parts_[index] == any_folders)
                state.insert(index + 1);
        return state;
    }

    std::vector<std::string> parts_;
};

// Hive and Impala write Parquet without an extension, and call their files 000000_0 and the like.
// A file that holds rows and cannot be read counts too, as its table would be incomplete without it.
bool holds_rows(std::string_view name, const protocol::Layout& layout) {
    const FileName parts = split_file_name(name);
    const bool is_numbered = parts.stem.find_first_of("0123456789") != std::string_view::npos;
    return !layout.format.empty() || format_named(parts.extension) != Format::unknown ||
           is_unreadable_format(parts.extension) || (parts.extension.empty() && is_numbered && !parts.is_archive());
}

Failure leads_outside(const Entry& link) {
    return {"42501", "cannot follow link " + named(link.path), "It leads out of the server's path.",
            "Remove the link, or create a server for the folder that it leads to."};
}

// Such a table's folder also holds files whose rows have been deleted.
void refuse_managed_table(Store& store, const std::string& folder, const std::vector<Entry>& entries) {
    const auto is_iceberg_metadata = [](const Entry& entry) {
        return entry.path.find(".metadata.json") != std::string::npos || entry.name() == "version-hint.text";
    };
    for (const Entry& entry : entries) {
        const char* format = nullptr;
        if (entry.name() == "_delta_log")
            format = "a Delta Lake";
        else if (entry.name() == ".hoodie")
            format = "a Hudi";
        else if (entry.name() == "metadata" && entry.kind == Kind::folder &&
                 std::ranges::any_of(store.entries_of(entry.path), is_iceberg_metadata))
            format = "an Iceberg";
        if (format != nullptr)
            throw Failure{"0A000",
                          "cannot read folder " + named(folder.empty() ? store.name() : folder) + ", which holds " +
                              format + " table",
                          "Its files may hold rows that have been deleted.", "Read it through Trino."};
    }
}

std::vector<Entry> visible_entries(Store& store, const std::string& folder) {
    std::vector<Entry> entries = store.entries_of(folder);
    refuse_managed_table(store, folder, entries);
    std::erase_if(entries, [](const Entry& entry) { return is_litter(entry.name(), entry.kind == Kind::folder); });
    return entries;
}

bool is_key_folder(const Entry& entry) {
    return entry.kind == Kind::folder && key_of(entry.name()).has_value();
}

std::string_view stem_of(const Entry& entry) {
    return entry.kind == Kind::folder ? entry.name() : split_file_name(entry.name()).stem;
}

// The entries that a table's name fits best.
std::vector<Entry> entries_named(const std::vector<Entry>& entries, std::string_view name,
                                 const protocol::Layout& layout) {
    const std::string identifier = identifier_of(name);
    const auto fits = [&](const Entry& entry, int looseness) {
        if (looseness == 0)
            return entry.name() == name;
        if (entry.kind == Kind::file && !holds_rows(entry.name(), layout))
            return false;
        if (looseness == 1)
            return stem_of(entry) == name;
        return !identifier.empty() && identifier_of(looseness == 2 ? stem_of(entry) : entry.name()) == identifier;
    };
    std::vector<Entry> found;
    for (int looseness = 0; looseness <= 3 && found.empty(); ++looseness)
        std::ranges::copy_if(entries, std::back_inserter(found),
                             [&](const Entry& entry) { return fits(entry, looseness); });
    return found;
}

class Walk {
public:
    Walk(Store& store, const protocol::Layout& layout, const Cancelled& is_cancelled)
        : store_(store), layout_(layout), is_cancelled_(is_cancelled) {}

    Listing by_pattern(std::string_view text) {
        add_folder("", Pattern(text));
        return finish();
    }

    Listing by_name(std::string_view name) {
        Entry place{"", Kind::folder};
        for (const std::string_view part : split(name, '/')) {
            const std::vector<Entry> entries =
                place.kind == Kind::folder ? visible_entries(store_, place.path) : std::vector<Entry>{};
            const std::vector<Entry> found = entries_named(entries, part, layout_);
            if (found.empty())
                return place.path.empty() ? lake_itself(name, entries) : Listing{.exists = false};
            if (found.size() > 1)
                throw Failure{"42P09", "table name " + named(name) + " is ambiguous",
                              "It fits both " + named(found[0].path) + " and " + named(found[1].path) + ".",
                              "Set the option table_name to the full name of one of them."};
            place = found[0];
            if (place.kind == Kind::link_to_outside)
                throw leads_outside(place);
        }
        listing_.is_one_file = place.kind == Kind::file;
        if (listing_.is_one_file) {
            add_file(place);
        } else {
            listing_.folder = place.path;
            add_folder(place.path, Pattern(any_folders));
        }
        return finish();
    }

private:
    // A lake that has key=value folders at its top is a table itself.
    Listing lake_itself(std::string_view name, const std::vector<Entry>& entries) {
        if (identifier_of(name) != identifier_of(store_.name()) || std::ranges::none_of(entries, is_key_folder))
            return {.exists = false};
        store_.expect_walk("");
        return by_pattern("*=*/**");
    }

    void add_folder(const std::string& folder, const Pattern& pattern) {
        add_folder(folder, pattern, pattern.start(), 0);
    }

    void add_folder(const std::string& folder, const Pattern& pattern, const Pattern::State& state, int depth) {
        if (depth > deepest_folder)
            throw Failure{"54000", "folder " + named(folder) + " lies too deep",
                          "A table's folders may be nested " + std::to_string(deepest_folder) + " deep.",
                          "Look for a link that leads to a folder above itself."};
        if (pattern.is_matched(state))
            store_.expect_walk(folder);
        for (Entry& entry : visible_entries(store_, folder)) {
            check(is_cancelled_);
            const Pattern::State next = pattern.after(state, entry.name());
            if (next.empty())
                continue;
            if (entry.kind == Kind::link_to_outside)
                throw leads_outside(entry);
            if (entry.kind == Kind::folder)
                add_folder(entry.path, pattern, next, depth + 1);
            else if (pattern.is_matched(next) && (pattern.names_files(state) || holds_rows(entry.name(), layout_)))
                add_file(std::move(entry));
        }
    }

    // An empty file is one that is about to be written, or Spark's way to say that there are no rows.
    void add_file(Entry file) {
        if (!store_.examine(file) || (file.size == 0 && !listing_.is_one_file))
            return;
        if (listing_.files.size() == most_files)
            throw Failure{"54000", "table has too many files",
                          "A table may have " + std::to_string(most_files) + " files.",
                          "Merge small files, or divide them among several tables with the option files."};
        listing_.files.push_back(std::move(file));
    }

    Listing finish() {
        std::ranges::sort(listing_.files, {}, &Entry::path);
        return std::move(listing_);
    }

    Store& store_;
    const protocol::Layout& layout_;
    const Cancelled& is_cancelled_;
    Listing listing_;
};

// The shortest name that leads to this entry and to no other.
std::string table_name(const Entry& entry, const std::map<std::string, int>& uses) {
    for (const std::string& name : {identifier_of(stem_of(entry)), identifier_of(entry.name())})
        if (!name.empty() && uses.at(name) == 1)
            return name;
    return std::string(entry.name());
}

} // namespace

Listing list_files(Store& store, const protocol::FileTable& table, const Cancelled& is_cancelled) {
    Walk walk(store, table.layout, is_cancelled);
    return table.pattern.empty() ? walk.by_name(table.name) : walk.by_pattern(table.pattern);
}

protocol::TableNames list_tables(Store& store, const protocol::Layout& layout, const Cancelled& is_cancelled) {
    protocol::TableNames tables;
    std::vector<Entry> entries = visible_entries(store, "");
    if (std::erase_if(entries, is_key_folder) > 0)
        tables.names.push_back(identifier_of(store.name()));
    std::ranges::sort(entries, {}, &Entry::path);
    std::string others;
    std::erase_if(entries, [&](const Entry& entry) {
        const bool is_other = entry.kind == Kind::file && !holds_rows(entry.name(), layout);
        if (constexpr size_t longest_list = 200; is_other && others.size() < longest_list)
            add_to_list(others, named(entry.path));
        return is_other;
    });
    if (!others.empty())
        tables.remarks.push_back({"skipping files of other formats, such as " + others, "",
                                  "Braid reads Parquet, CSV, TSV and JSON Lines. For a file with another extension, "
                                  "create a foreign table with the options files and format."});
    std::map<std::string, int> uses;
    for (const Entry& entry : entries)
        for (const std::string& name : std::set{identifier_of(stem_of(entry)), identifier_of(entry.name())})
            ++uses[name];
    for (const Entry& entry : entries) {
        check(is_cancelled);
        tables.names.push_back(table_name(entry, uses));
    }
    return tables;
}

bool matches(std::string_view pattern_text, std::string_view path) {
    const Pattern pattern(pattern_text);
    Pattern::State state = pattern.start();
    for (const std::string_view name : split(path, '/'))
        state = pattern.after(state, name);
    return pattern.is_matched(state);
}

} // namespace braid::duckdb::engine::files
