// PostgreSQL's COPY format, in both directions.
#pragma once

#include "sources/postgres/work.h"

namespace braid::libpq {

// The fields of the row in one message of a binary COPY, or nothing if it holds only the header or the trailer.
std::optional<std::string_view> row_of_copy_message(std::string_view message, bool is_first);

// A part of a load in COPY's text format, which the source reads whatever its columns' types are.
std::string copy_data_as_text(const Work& work);

std::unique_ptr<remote::Loader> make_loader(const remote::LoadTarget& target);

} // namespace braid::libpq
