#include "sources/ask.h"

namespace braid::fdw {

Vec<pg::TextRow> ask(remote::Endpoint endpoint, Text sql, int width, const Names& parameters) {
    remote::Statement statement{.sql = sql, .is_alone = true};
    for (const Text name : parameters)
        statement.parameters.push({TEXTOID, name != nullptr ? CStringGetTextDatum(name) : 0, name == nullptr});
    while (statement.columns.size() < width)
        statement.columns.push({TEXTOID, -1, nullptr});
    return remote::fetch_all(endpoint, statement).map([&](const remote::Row& row) {
        pg::TextRow texts;
        for (int column = 0; column < width; ++column)
            texts.push(row.nulls[column] ? nullptr : TextDatumGetCString(row.values[column]));
        return texts;
    });
}

} // namespace braid::fdw
