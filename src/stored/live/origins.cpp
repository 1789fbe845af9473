#include "stored/live/origins.h"

#include "remote/questions.h"
#include "stored/catalog/in_engine.h"
#include "stored/live/board.h"

namespace braid::stored::live {

// Nothing that is written into these statements comes from a user, or has a quote in it.

Origins::Origins(remote::Endpoint engine, remote::Endpoint source)
    : engine_(engine), table_(pg::call([&] { return follower_name(source); })) {}

int64 Origins::execute(const std::string& sql) const {
    return pg::call([&] { return remote::execute(engine_, {.sql = sql.c_str()}, remote::Purpose::housekeeping); });
}

void Origins::create() const {
    execute(
        "CREATE TABLE IF NOT EXISTS " + table_ +
        " (cache BIGINT, location VARCHAR, collection VARCHAR, loaded VARCHAR, reached VARCHAR, row_count VARCHAR)");
}

std::vector<Origin> Origins::read() const {
    create();
    const std::string sql = "SELECT location, collection, loaded, reached, row_count FROM " + table_;
    std::vector<Origin> origins;
    for (const pg::TextRow& row : pg::call([&] { return remote::ask(engine_, sql.c_str(), 5); }))
        origins.push_back({row[0], std::stoull(row[1]), row[2], std::stoull(row[3]), std::stoll(row[4])});
    return origins;
}

void Origins::add(Oid cache, const Origin& origin) const {
    if (origin.load.find_first_not_of("0123456789-:, ") != std::string::npos)
        throw pg::Error(ERRCODE_PROTOCOL_VIOLATION, "source gave a malformed account of its log");
    create();
    execute("DELETE FROM " + table_ + " WHERE cache = " + std::to_string(cache));
    execute("INSERT INTO " + table_ + " VALUES (" + std::to_string(cache) + ", '" + origin.location + "', '" +
            std::to_string(origin.collection) + "', '" + origin.load + "', '0', '" + std::to_string(origin.rows) +
            "')");
}

void Origins::advance(const std::vector<Origin>& origins, changes::Position position) const {
    if (origins.empty())
        return;
    std::string counts;
    std::string locations = "''";
    for (const Origin& origin : origins) {
        counts += " WHEN '" + origin.location + "' THEN '" + std::to_string(origin.rows) + '\'';
        locations += ", '" + origin.location + '\'';
    }
    const int64 updated =
        execute("UPDATE " + table_ + " SET reached = '" + std::to_string(position) + "', row_count = CASE location" +
                counts + " END WHERE location IN (" + locations + ')');
    if (updated != std::ssize(origins))
        throw pg::Error(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE, "the engine no longer has a live cache's position");
}

void drop_origins(remote::Endpoint source) {
    if (engine().is_in_use())
        engine().drop({follower_name(source)});
}

std::optional<OriginsOwner> owner_of_origins(Text table) {
    OriginsOwner owner{};
    int length = 0;
    const int count =
        sscanf(table, "braid_%*x_%u_%u_%u%n", &owner.database, &owner.source.server, &owner.source.user, &length);
    return count == 3 && table[length] == '\0' ? std::optional(owner) : std::nullopt;
}

} // namespace braid::stored::live
