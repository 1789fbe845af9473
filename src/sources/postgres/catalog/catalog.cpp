#include "sources/postgres/catalog/catalog.h"

#include "pg/arrays.h"
#include "remote/questions.h"
#include "sources/postgres/catalog/facts.h"

namespace braid::schema::postgres {

constinit const SourceCatalog source{
    .describe = describe,
    .statistics = statistics,
    .sample = sample,
    .fact_query = fact_query,
    .describe_target = describe_target,
    .describe_side_effects = describe_side_effects,
};

PendingQuestion open_query(remote::Endpoint endpoint, Text sql, int width, const Vec<Names>& parameters) {
    auto* statement = make<remote::Statement>(remote::text_query(sql, width));
    if (!parameters.empty())
        statement->sql = remote::Sql::with_placeholders(sql);
    statement->is_alone = false; // several may be open, and must agree
    for (const Names& names : parameters)
        statement->parameters.push({TEXTARRAYOID, pg::text_array(names), false});
    return {remote::open(endpoint, *statement), width};
}

pg::TextRow next_answer(const PendingQuestion& query) {
    pg::TextRow row = remote::next_texts(query.stream, query.width);
    if (row.empty())
        remote::close(query.stream);
    return row;
}

} // namespace braid::schema::postgres
