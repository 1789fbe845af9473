#include "stored/live/question.h"

#include "remote/questions.h"
#include "stored/live/board.h"

namespace braid::stored::live {
namespace {

template <typename Write> remote::Statement question_from(Write write) {
    const Text sql = pg::entry([&] {
        const std::string text = write();
        return pg::call([&] { return pstrdup(text.c_str()); });
    });
    remote::Statement question = remote::text_query(sql, 1);
    question.leads_reads = true;
    question.may_be_abandoned = true;
    return question;
}

} // namespace

remote::Statement brief_question_to(remote::Endpoint source) {
    return question_from([&] { return protocol_of(source.server).brief_question(); });
}

remote::Statement question_about(remote::Endpoint source, const Vec<Oid>& tables, const Vec<Oid>& tables_to_read) {
    const Text name = follower_name(source);
    remote::Statement question =
        question_from([&] { return protocol_of(source.server).question(name, source_tables(tables)); });
    question.is_alone = tables_to_read.empty();
    question.tables = tables_to_read.map(use_of);
    return question;
}

remote::TableUse use_of(Oid table) {
    const catalog::RemoteTable* remote = catalog::remote_table(table);
    return {.relid = table, .sql = quote_qualified_identifier(remote->schema_name, remote->table_name), .alias = "r1"};
}

} // namespace braid::stored::live
