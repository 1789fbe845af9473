#include "sources/odbc/row_locks.h"

#include <set>

#include "sources/odbc/sql_text.h"

namespace braid::odbc {
namespace {

using TableName = std::pair<std::string, std::string>; // the schema, empty for the default one, and the table

// Unlike a quoted string, this needs no escapes. Catalog tables look a constant name up, and scan for anything else.
std::string constant(const std::string& name) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string hex = "_utf8mb4 X'";
    for (const unsigned char byte : name)
        hex.append({digits[byte / 16], digits[byte % 16]});
    return hex + '\'';
}

std::string is_named(const TableName& table) {
    return " WHERE table_schema = " + (table.first.empty() ? "DATABASE()" : constant(table.first)) +
           " AND table_name = " + constant(table.second);
}

// The source keeps a view's definition with each table as `schema`.`table`. Pairs that name no table find none.
std::vector<TableName> names_in(std::string_view definition) {
    std::vector<TableName> names;
    std::string previous;
    size_t previous_end = 0;
    for (size_t position = 0; (position = definition.find('`', position)) != std::string_view::npos;) {
        const size_t end = skip_token(definition, position, '`');
        std::string name(definition.substr(position + 1, end - position - 2));
        const bool follows_dot = position == previous_end + 1 && definition[previous_end] == '.';
        if (follows_dot && !previous.empty())
            names.emplace_back(previous, name);
        previous = follows_dot ? "" : std::move(name);
        position = previous_end = end;
    }
    return names;
}

void require_locks_of(Link& link, const LockedTable& wanted, const TableName& table, std::set<TableName>& seen) {
    enum { engine, has_transactions, width };
    if (!seen.insert(table).second)
        return;
    const std::string question = "SELECT t.engine, (SELECT e.transactions FROM information_schema.engines e "
                                 "WHERE e.engine = t.engine) FROM information_schema.tables t";
    for (const TextRow& found : link.ask(question + is_named(table), width)) {
        if (found[has_transactions] == "NO")
            throw pg::Error(
                ERRCODE_FEATURE_NOT_SUPPORTED, "cannot lock rows of foreign table \"" + wanted.label + '"',
                "The table \"" + table.second + "\" has the storage engine " + found[engine] +
                    ", which has no row locks. A change that another session makes meanwhile would be lost.",
                "Convert the table to InnoDB, or write an UPDATE or DELETE that the source can run whole.");
        if (!found[engine].empty())
            continue;
        for (const TextRow& view :
             link.ask("SELECT view_definition FROM information_schema.views" + is_named(table), 1))
            for (const TableName& read : names_in(view[0]))
                require_locks_of(link, wanted, read, seen);
    }
}

} // namespace

void require_row_locks(Link& link, const LockedTable& table) {
    std::set<TableName> seen;
    require_locks_of(link, table, {table.schema, table.name}, seen);
}

} // namespace braid::odbc
