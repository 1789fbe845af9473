#include "sources/postgres/catalog/catalog.h"

#include "pg/arrays.h"
#include "sources/postgres/catalog/facts.h"

namespace braid::fdw::postgres {

constinit const SourceCatalog source{
    .describe = describe,
    .statistics = statistics,
    .sample = sample,
    .fact_query = fact_query,
    .describe_target = describe_target,
};

Question ask(remote::Endpoint endpoint, Text sql, int width, const Vec<Names>& parameters) {
    auto* statement = make<remote::Statement>(sql);
    for (const Names& names : parameters)
        statement->parameters.push({TEXTARRAYOID, pg::text_array(names), false});
    for (int column = 0; column < width; ++column)
        statement->columns.push({TEXTOID, -1, nullptr});
    return {remote::open(endpoint, *statement), width};
}

pg::TextRow next_answer(const Question& question) {
    auto* values = static_cast<Datum*>(palloc(sizeof(Datum) * question.width));
    auto* nulls = static_cast<bool*>(palloc(sizeof(bool) * question.width));
    pg::TextRow row;
    if (!remote::next_row(question.stream, values, nulls))
        remote::close(question.stream);
    else
        for (int column = 0; column < question.width; ++column)
            row.push(nulls[column] ? nullptr : TextDatumGetCString(values[column]));
    return row;
}

} // namespace braid::fdw::postgres
