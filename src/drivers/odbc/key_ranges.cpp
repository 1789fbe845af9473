// The ends of each range stay in variables of the remote session. So the source compares them as it compares its own
// values, whatever their types and collations, and every row falls into one range even where keys repeat.

#include "drivers/odbc/key_ranges.h"

#include <algorithm>

namespace braid::odbc {
namespace {

constexpr int64 first_rows = 1000, range_bytes = int64{4} << 20, most_growth = 8;

// The leading columns of the first index that has any which are ordered, whole and never null. The primary key is
// first.
TextRow key_of(Link& link, const std::string& table) {
    enum { position = 3, name, direction, prefix = 7, is_nullable = 9, method, width };
    TextRow key;
    for (const TextRow& part : link.ask("SHOW KEYS FROM " + table, width)) {
        const bool is_usable = !part[name].empty() && part[direction] == "A" && part[prefix].empty() &&
                               part[is_nullable] != "YES" && part[method] == "BTREE";
        if (!is_usable || part[position] != std::to_string(key.size() + 1)) {
            if (key.empty())
                continue;
            break;
        }
        key.push_back(part[name]);
    }
    return key;
}

std::string as_column(const std::string& name) {
    std::string column = "r1.`";
    for (const char character : name)
        column.append(character == '`' ? 2 : 1, character);
    return column + '`';
}

// Ranges take turns in using two sets of variables.
TextRow bound_of(const TextRow& key, int range) {
    TextRow variables;
    for (size_t index = 0; index < key.size(); ++index)
        variables.push_back("@braid_" + std::to_string(range % 2) + '_' + std::to_string(index));
    return variables;
}

std::string listed(const TextRow& items) {
    std::string list;
    for (const std::string& item : items)
        list.append(list.empty() ? "" : ", ").append(item);
    return list;
}

// Written out, as a comparison of rows would use no index.
std::string compared(const TextRow& key, const TextRow& bound, bool is_after) {
    std::string test = "(";
    for (size_t index = 0; index + 1 < key.size(); ++index)
        test.append(key[index] + (is_after ? " > " : " < ") + bound[index] + " OR ")
            .append(key[index] + " = " + bound[index] + " AND (");
    return test + key.back() + (is_after ? " > " : " <= ") + bound.back() + std::string(key.size(), ')');
}

} // namespace

void read_in_key_ranges(Link& link, const std::string& sql, const PlainScan& scan) {
    TextRow key = key_of(link, sql.substr(scan.table_offset, scan.table_length));
    if (key.empty())
        key = scan.declared_key;
    std::ranges::transform(key, key.begin(), as_column);
    if (key.empty()) {
        link.execute(sql);
        return;
    }
    const std::string whole = sql + (scan.has_conditions ? "" : " WHERE TRUE");
    std::string rest = whole;
    for (int64 range = 0, rows = std::min(first_rows, scan.rows_at_once);; ++range) {
        const TextRow end = bound_of(key, static_cast<int>(range % 2));
        const bool has_end =
            link.execute("SELECT " + listed(key) + " INTO " + listed(end) + " FROM " + rest.substr(scan.table_offset) +
                         " ORDER BY " + listed(key) + " LIMIT 1 OFFSET " + std::to_string(rows - 1)) > 0;
        const int64 bytes_before = link.traffic.bytes_received;
        link.execute(has_end ? rest + " AND " + compared(key, end, false) : rest);
        if (!has_end)
            return;
        const int64 bytes = link.traffic.bytes_received - bytes_before;
        rows = std::clamp(rows * range_bytes / std::max(bytes, int64{1}), int64{1},
                          std::min(rows * most_growth, scan.rows_at_once));
        rest = whole + " AND " + compared(key, end, true);
    }
}

} // namespace braid::odbc
