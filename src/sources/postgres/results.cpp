#include "sources/postgres/results.h"

#include "pg/strings.h"
#include "sources/postgres/copy.h"

namespace braid::libpq {
namespace {

// In binary, these all send their plain text.
bool is_sent_as_text(Oid type) {
    return pg::is_string(type) || type == NAMEOID;
}

} // namespace

Shape shape_in(const PGresult* result, const TableCheck& table) {
    return table.read_shape([&](int field) { return PQftype(result, field); },
                            [&](int field) { return PQgetvalue(result, 0, field); });
}

std::optional<pg::Error> mismatch_of(Oid type, size_t index, const Work& work) {
    if (index >= work.columns.size())
        return std::nullopt;
    const ExpectedColumn& column = work.columns[index];
    if (type == column.type || (is_sent_as_text(type) && is_sent_as_text(column.type)))
        return std::nullopt;
    const std::string name = column.name.empty() ? "result column " + std::to_string(index + 1) : column.name;
    return pg::Error(ERRCODE_FDW_INVALID_DATA_TYPE, name + " has another type at the source",
                     "The hub expects " + remote_type_name(column.type) + ", but gets " + remote_type_name(type) + ".");
}

std::optional<pg::Error> mismatch_of(const PGresult* result, const Work& work) {
    const int expected = static_cast<int>(work.columns.size()), received = PQnfields(result);
    if (received < expected || (work.is_verbatim && expected > 0 && received > expected))
        return pg::Error(ERRCODE_DATATYPE_MISMATCH, "remote query returns " + std::to_string(received) +
                                                        " columns, not " + std::to_string(expected));
    if (work.is_verbatim)
        return std::nullopt;
    for (int index = 0; index < expected; ++index)
        if (std::optional<pg::Error> mismatch = mismatch_of(PQftype(result, index), index, work))
            return mismatch;
    return std::nullopt;
}

void add_result(const PGresult* result, remote::Request& request, std::string& fields) {
    for (int row = 0, rows = PQntuples(result), width = PQnfields(result); row < rows; ++row) {
        fields.clear();
        for (int field = 0; field < width; ++field)
            if (PQgetisnull(result, row, field) != 0)
                remote::append_null(fields);
            else
                remote::append_field(
                    fields, {PQgetvalue(result, row, field), static_cast<size_t>(PQgetlength(result, row, field))});
        request.add_row(fields);
    }
    // Where rows come in chunks, the command's tag is on the last chunk and not on the result that ends them.
    if (*PQcmdStatus(const_cast<PGresult*>(result)) != '\0')
        request.row_counts.push_back(strtoll(PQcmdTuples(const_cast<PGresult*>(result)), nullptr, 10));
}

CopyProgress receive_copy_rows(const PgConnection& connection, remote::Request& request, size_t& messages) {
    CopyProgress progress = CopyProgress::none;
    while (request.wants_rows()) {
        char* data = nullptr;
        const int size = PQgetCopyData(connection.get(), &data, 1);
        const std::unique_ptr<char, decltype(&PQfreemem)> owner(data, PQfreemem);
        if (size == 0)
            break;
        if (size == -1)
            return CopyProgress::ended;
        if (size < 0)
            throw connection.loss();
        const bool is_first = messages == 0;
        ++messages;
        if (const auto row = row_of_copy_message({data, static_cast<size_t>(size)}, is_first))
            request.add_row(*row);
        progress = CopyProgress::some;
    }
    return progress;
}

} // namespace braid::libpq
