#include "remote/questions.h"

#include "remote/connections/per_login.h"
#include "remote/rows/stream.h"

namespace braid::remote {
namespace {

constexpr auto pause_after_failure = std::chrono::seconds(2);

PerLogin<Clock::time_point> silent_until;

pg::TextRow texts_of(const Row& row, int width) {
    pg::TextRow texts;
    for (int column = 0; column < width; ++column)
        texts.push(row.nulls[column] ? nullptr : TextDatumGetCString(row.values[column]));
    return texts;
}

} // namespace

Statement text_query(Text sql, int width, const Vec<Text>& arguments) {
    Statement statement{.sql = arguments.empty() ? sql : Sql::with_placeholders(sql), .is_alone = true};
    for (const Text argument : arguments)
        statement.parameters.push(
            {TEXTOID, argument != nullptr ? CStringGetTextDatum(argument) : 0, argument == nullptr});
    while (statement.columns.size() < width)
        statement.columns.push({TEXTOID, -1, nullptr});
    return statement;
}

Vec<pg::TextRow> ask(Endpoint endpoint, Text sql, int width, const Vec<Text>& arguments) {
    const Vec<Row> rows = fetch_all(endpoint, text_query(sql, width, arguments));
    return rows.map([&](const Row& row) { return texts_of(row, width); });
}

pg::TextRow next_texts(Stream* stream, int width) {
    const Row row{static_cast<Datum*>(palloc(sizeof(Datum) * width)), static_cast<bool*>(palloc(sizeof(bool) * width))};
    return next_row(stream, row.values, row.nulls) ? texts_of(row, width) : pg::TextRow{};
}

std::optional<TextRows> try_to_ask(Endpoint endpoint, Contact contact, Text sql, int width,
                                   std::initializer_list<Text> arguments) {
    if (contact == Contact::never || Clock::now() < silent_until.of(endpoint))
        return std::nullopt;
    if (pg::call([&] { return state_of(endpoint.server).is_down(); }))
        return std::nullopt;
    Vec<Row> rows;
    const bool has_answered =
        pg::call([&] { return try_fetch_all(endpoint, text_query(sql, width, arguments), rows); });
    if (!has_answered) {
        silent_until.of(endpoint) = Clock::now() + pause_after_failure;
        return std::nullopt;
    }
    TextRows texts;
    for (const Row& row : rows) {
        texts.emplace_back();
        for (const Text text : pg::call([&] { return texts_of(row, width); }))
            texts.back().emplace_back(text != nullptr ? text : "");
    }
    return texts;
}

} // namespace braid::remote
