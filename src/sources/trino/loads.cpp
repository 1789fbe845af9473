#include <algorithm>

#include "sources/trino/loads.h"

#include "dialects/trino.h"
#include "sources/trino/tables.h"
#include "sources/trino/threads.h"

extern "C" {
#include <utils/json.h>
}

namespace braid::trino {
namespace {

using namespace std::chrono_literals;

constexpr remote::Clock::duration pauses_between_drops[] = {1s, 4s, 15s, 60s};

std::atomic<int> tables_being_dropped = 0;

template <typename Print> std::string listed(const Shape& columns, Print print) {
    std::string list;
    for (const RemoteColumn& column : columns)
        list += (list.empty() ? "" : ", ") + print(column);
    return list;
}

// A cast would cut a string to fit, where INSERT refuses it.
std::string carrying_type(const std::string& type) {
    return base_of(type) == "varchar" || base_of(type) == "char" ? "varchar" : type;
}

std::string from_text(const RemoteColumn& column) {
    const std::string base = base_of(column.type);
    if (base == "varbinary")
        return "from_hex(" + column.name + ')';
    const bool is_json = base == "json" || base == "array" || base == "map" || base == "row";
    return "CAST(" + (is_json ? "json_parse(" + column.name + ')' : column.name) + " AS " + column.type + ')';
}

// False if the coordinator did not answer, so that another attempt may succeed.
bool try_to_drop(const Target& target, const std::string& table, remote::Clock::duration delay) noexcept {
    try {
        Client client(target);
        pause(delay, client.must_stop);
        client.run("DROP TABLE IF EXISTS " + table);
        return true;
    } catch (const remote::Unreachable&) {
        return false;
    } catch (const Lost&) {
        return false;
    } catch (...) {
        return true;
    }
}

// What is left when this gives up, or the process ends, goes with the next sweep: see scratch.h.
void drop(const Target& target, const std::string& table) {
    bool is_done = try_to_drop(target, table, 0s);
    --tables_being_dropped;
    for (const auto delay : pauses_between_drops)
        is_done = is_done || try_to_drop(target, table, delay);
}

} // namespace

RowEncoder::RowEncoder(const Vec<remote::ResultColumn>& columns) {
    for (const remote::ResultColumn& column : columns)
        types_.push_back(pg::call([&] { return getBaseType(column.type); }));
}

void RowEncoder::add_row(const Datum* values, const bool* nulls) {
    const Text json = pg::call([&] {
        StringInfo text = makeStringInfo();
        for (size_t index = 0; index < types_.size(); ++index) {
            appendStringInfoChar(text, index == 0 ? '[' : ',');
            if (nulls[index])
                appendStringInfoString(text, "null");
            else
                escape_json(text, dialects::trino_text(types_[index], values[index]));
        }
        appendStringInfoChar(text, ']');
        return text->data;
    });
    const std::string row = in_quotes(to_utf8(json), '\'');
    if (chunks_.empty() || chunks_.back().size() + row.size() > chunk_bytes)
        chunks_.emplace_back();
    chunks_.back().append(chunks_.back().empty() ? "" : ",").append(row, 1, row.size() - 2);
    pending_bytes_ += row.size();
}

Chunks RowEncoder::take() {
    pending_bytes_ = 0;
    return std::exchange(chunks_, {});
}

std::string select_rows(const std::string& chunk, const Shape& columns) {
    return "SELECT " + listed(columns, [](const RemoteColumn& one) { return from_text(one) + " AS " + one.name; }) +
           " FROM UNNEST(CAST(JSON '[" + chunk + "]' AS array(row(" +
           listed(columns, [](const RemoteColumn&) { return std::string("varchar"); }) + ")))) t(" +
           listed(columns, [](const RemoteColumn& one) { return one.name; }) + ')';
}

Shape shape_of(Client& client, const std::string& table) {
    return client.run("SELECT * FROM " + table + " t LIMIT 0").columns;
}

ScratchTable::~ScratchTable() {
    if (!may_exist_ || is_exiting())
        return;
    ++tables_being_dropped;
    try {
        run_in_background([target = target_, name = name_] { drop(target, name); });
    } catch (...) {
        --tables_being_dropped;
    }
}

bool ScratchTable::are_being_dropped() {
    return tables_being_dropped > 0;
}

int64 ScratchTable::add(Client& client, const Shape& columns, const Chunks& chunks) {
    if (!std::exchange(may_exist_, true)) {
        // Were it cancelled, the table could still appear after it had been dropped.
        const StopTest must_stop = std::exchange(client.must_stop, [] { return false; });
        client.run("CREATE TABLE " + name_ + " (" +
                   listed(columns, [](const RemoteColumn& one) { return one.name + ' ' + one.type; }) + ')');
        client.must_stop = must_stop;
    }
    int64 rows = 0;
    for (const std::string& chunk : chunks)
        rows += client.run("INSERT INTO " + name_ + ' ' + select_rows(chunk, columns)).update_count;
    return rows;
}

std::string HeldRows::Held::rows() const {
    return (stage ? "SELECT * FROM " + stage->name() + " UNION ALL " : "") + select_rows(chunk, columns);
}

void HeldRows::add(Client& client, const std::string& table, const std::vector<Field>& columns, const Chunks& chunks,
                   const std::shared_ptr<ScratchTable>& spare) {
    auto held = std::ranges::find_if(tables_, [&](const Held& other) {
        return other.table == table &&
               std::ranges::equal(other.columns, columns, {}, &RemoteColumn::name, &Field::name);
    });
    if (held == tables_.end()) {
        Held fresh{table, shape_of(client, table)};
        for (const auto& [type, is_array, name] : columns) {
            const std::string label = std::string("column ").append(name).append(" of table ").append(table);
            const RemoteColumn* column = find_column(fresh.shape, name);
            if (column == nullptr)
                throw pg::Error(ERRCODE_UNDEFINED_COLUMN, label + " does not exist at the source");
            if (is_array && base_of(column->type) != "array")
                throw pg::Error(ERRCODE_FDW_INVALID_DATA_TYPE, "cannot store an array in " + label,
                                "It has the type " + column->type + " at the source.");
            fresh.columns.push_back({name, carrying_type(column->type)});
        }
        held = tables_.insert(tables_.end(), std::move(fresh));
    }
    // Half of a statement is left for a query that reads the rows.
    for (const std::string& chunk : chunks) {
        if (!held->stage && held->chunk.size() + chunk.size() < chunk_bytes / 2) {
            held->chunk += (held->chunk.empty() ? "" : ",") + chunk;
        } else {
            held->stage = held->stage ? held->stage : spare;
            held->stage->add(client, held->columns, {chunk});
        }
    }
}

bool HeldRows::has(const std::string& table) const {
    return std::ranges::find(tables_, table, &Held::table) != tables_.end();
}

std::string HeldRows::with_held_rows(const std::string& table) const {
    std::string sql = "(SELECT * FROM " + table;
    for (const Held& held : tables_) {
        if (held.table != table)
            continue;
        sql += " UNION ALL SELECT " + listed(held.shape, [&](const RemoteColumn& column) {
                   const std::string name = in_quotes(column.name, '"');
                   const bool has_values = std::ranges::any_of(held.columns, [&](const RemoteColumn& given) {
                       return find_column(held.shape, given.name) == &column;
                   });
                   return "CAST(" + (has_values ? name : "NULL") + " AS " + column.type + ')';
               });
        sql += " FROM (" + held.rows() + ") t";
    }
    return sql + ')';
}

void HeldRows::insert_all(Client& client) {
    for (const Held& held : std::exchange(tables_, {}))
        client.run("INSERT INTO " + held.table + " (" +
                   listed(held.columns, [](const RemoteColumn& one) { return one.name; }) + ") " + held.rows());
}

} // namespace braid::trino
