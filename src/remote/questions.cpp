#include "remote/questions.h"

#include "remote/connections/per_login.h"
#include "remote/rows/stream.h"

namespace braid::remote {
namespace {

constexpr auto pause_after_failure = std::chrono::seconds(2);

PerLogin<Clock::time_point> silent_until;

} // namespace

Statement text_query(Text sql, int width, const Vec<Text>& arguments) {
    Statement statement{.sql = sql, .is_alone = true};
    for (const Text argument : arguments)
        statement.parameters.push(
            {TEXTOID, argument != nullptr ? CStringGetTextDatum(argument) : 0, argument == nullptr});
    while (statement.columns.size() < width)
        statement.columns.push({TEXTOID, -1, nullptr});
    return statement;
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
        for (int index = 0; index < width; ++index)
            texts.back().emplace_back(
                row.nulls[index] ? "" : pg::call([&] { return TextDatumGetCString(row.values[index]); }));
    }
    return texts;
}

} // namespace braid::remote
