#include "schema/sync/renames.h"

#include "schema/import/record.h"

namespace braid::syncing {
namespace {

using schema::SourceColumn;
using schema::SourceTable;

// Neighbouring columns that the other table lacks, between two that it has. A name is null at the table's edge.
struct Gap {
    Text before = nullptr;
    Text after = nullptr;
    Vec<const SourceColumn*> columns;
};

Vec<Gap> gaps_in(const SourceTable& table, const SourceTable& other) {
    Vec<Gap> gaps{Gap{}};
    for (const SourceColumn& column : table.columns) {
        if (find_column(other.columns, column.name) == nullptr) {
            gaps.back().columns.push(&column);
            continue;
        }
        gaps.back().after = column.name;
        gaps.push({column.name});
    }
    return gaps;
}

bool has_same_types(const Gap& old, const Gap& now) {
    if (old.columns.size() != now.columns.size())
        return false;
    for (int index = 0; index < old.columns.size(); ++index)
        if (!same_text(old.columns[index]->type.name, schema::type_signature(*now.columns[index])))
            return false;
    return true;
}

// A column is added at the end. So there, only its comment or its place in the primary key shows that one is not new.
const SourceColumn* in_same_place(const SourceColumn& old, const SourceTable& recorded, const SourceTable& source) {
    for (const Gap& was : gaps_in(recorded, source)) {
        if (!was.columns.contains(&old))
            continue;
        for (const Gap& is : gaps_in(source, recorded)) {
            if (!same_text(was.before, is.before) || !same_text(was.after, is.after) || !has_same_types(was, is))
                continue;
            const SourceColumn* now = is.columns[was.columns.index_of(&old)];
            const bool keeps_comment = old.comment != nullptr && same_text(old.comment, now->comment);
            const bool keeps_key =
                schema::has_name(recorded.primary_key, old.name) && schema::has_name(source.primary_key, now->name);
            return was.after != nullptr || keeps_comment || keeps_key ? now : nullptr;
        }
    }
    return nullptr;
}

template <typename Test>
const SourceColumn* new_column(const SourceTable& recorded, const SourceTable& source, Test test) {
    for (const SourceColumn& column : source.columns)
        if (test(column) && find_column(recorded.columns, column.name) == nullptr)
            return &column;
    return nullptr;
}

} // namespace

const SourceColumn* find_column(const Vec<SourceColumn>& columns, Text name) {
    for (const SourceColumn& column : columns)
        if (same_text(column.name, name))
            return &column;
    return nullptr;
}

const SourceColumn* successor(const SourceColumn& old, const SourceTable& recorded, const SourceTable& source) {
    if (const SourceColumn* same = find_column(source.columns, old.name))
        return same;
    // A column's id means something only within the very same table: a restore numbers both anew.
    if (source.columns.any([](const SourceColumn& column) { return column.id != nullptr; })) {
        if (old.id == nullptr || !same_text(recorded.id, source.id))
            return nullptr;
        return new_column(recorded, source, [&](const SourceColumn& now) { return same_text(now.id, old.id); });
    }
    const auto differs_in_case = [&](const SourceColumn& now) { return pg_strcasecmp(now.name, old.name) == 0; };
    if (const SourceColumn* respelled = new_column(recorded, source, differs_in_case))
        return respelled;
    return in_same_place(old, recorded, source);
}

} // namespace braid::syncing
