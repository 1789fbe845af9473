// Small queries whose answers are texts.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pg/spi.h"
#include "remote/traits.h"

namespace braid::remote {

// A query that stands alone and yields `width` columns of text. A null argument is sent as NULL.
Statement text_query(Text sql, int width, const Vec<Text>& arguments = {});

// Runs such a query to its end.
Vec<pg::TextRow> ask(Endpoint endpoint, Text sql, int width, const Vec<Text>& arguments = {});

// The next row of such a query that was opened as a stream. Empty at the end.
pg::TextRow next_texts(Stream* stream, int width);

using TextRows = std::vector<std::vector<std::string>>; // with empty texts for NULL

// For what the planner can do without. Nothing if the source may not be asked or fails to answer. After a failure it is
// left alone for a moment, so that one plan does not wait again for each question. Throws.
std::optional<TextRows> try_to_ask(Endpoint endpoint, Contact contact, Text sql, int width,
                                   std::initializer_list<Text> arguments = {});

} // namespace braid::remote
