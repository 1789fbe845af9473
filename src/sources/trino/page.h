// Reads one reply of Trino's client protocol. Nothing here calls PostgreSQL, so any thread may.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "pg/guard.h"

namespace braid::trino {

// A result column as the hub wants it.
struct Field {
    Oid type;
    bool is_array = false;
    std::string name = {}; // for messages

    // Otherwise it has PostgreSQL's binary form.
    bool is_text() const;
};

struct RemoteColumn {
    std::string name;
    std::string type; // as in SQL: decimal(9,2)
};

using Shape = std::vector<RemoteColumn>;

struct Page {
    std::string next_uri; // empty on the last page
    Shape columns;        // empty until Trino knows them
    std::optional<pg::Error> error;
    std::optional<int64> update_count;
    std::string rows; // as in remote/rows/batch.h, one after another
    std::vector<size_t> row_ends;
};

struct Coordinator {
    bool is_starting = false;
    int release = 0; // 0 if it names none
};

class PageParser {
public:
    PageParser();
    ~PageParser();

    // Throws if the reply is malformed. A value that does not suit its field becomes the page's error.
    Page parse(std::string& reply, const std::vector<Field>& fields);

    // Reads the reply to /v1/info. What a gateway leaves out keeps its default.
    Coordinator parse_coordinator(std::string& reply);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace braid::trino
