#include "writes/rows/read_back.h"

#include "catalog/declarations.h"
#include "catalog/tables.h"
#include "dialects/write_habits.h"
#include "remote/questions.h"
#include "remote/traits.h"

namespace braid::writes {

void ReadBack::refuse(Text detail) const {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("source of foreign table \"%s\" cannot report the row that it stores", get_rel_name(write_.relid)),
            errdetail("%s", detail),
            errhint("Give a value that the source stores as it is for each column of the table's primary_key, or leave "
                    "out RETURNING."));
}

// The source's name for the column whose values it counts out, or null.
Text ReadBack::counter() {
    const Text question = dialects::write_habits(remote::dialect_of(endpoint_)).counter_question;
    if (question == nullptr || has_asked_)
        return counter_;
    has_asked_ = true;
    const catalog::RemoteTable* table = catalog::remote_table(write_.relid);
    for (const pg::TextRow& row : remote::ask(endpoint_, question, 1, {table->schema_name, table->table_name}))
        counter_ = MemoryContextStrdup(context_, row[0]);
    return counter_;
}

// Invalid if the write does not send that column.
AttrNumber ReadBack::counter_attribute() {
    const Text name = counter();
    for (const AttrNumber number : write_.columns)
        if (name != nullptr && pg_strcasecmp(catalog::remote_table(write_.relid)->column_names[number - 1], name) == 0)
            return number;
    return InvalidAttrNumber;
}

Vec<Vec<AttrNumber>> ReadBack::sent_keys() const {
    const catalog::Declarations* declared = catalog::declarations(write_.relid);
    Vec<Vec<AttrNumber>> keys{declared->primary_key};
    for (const catalog::UniqueKey& key : declared->unique_keys)
        if (key.condition == nullptr)
            keys.push(key.columns);
    return keys.where([&](const Vec<AttrNumber>& key) {
        return !key.empty() && key.all([&](AttrNumber number) { return write_.columns.contains(number); });
    });
}

bool ReadBack::is_possible() {
    if (write_.command == CMD_UPDATE)
        return !write_.identity.any([&](AttrNumber number) { return write_.recomputed.contains(number); });
    return !sent_keys().empty() || counter() != nullptr;
}

remote::Statement ReadBack::updated_row(const Vec<remote::Parameter>& parameters) const {
    const Vec<AttrNumber> parameter_columns = write_.columns + write_.identity + write_.guards;
    RowWrite row = write_;
    row.guards = write_.guards.where([&](AttrNumber number) { return !write_.recomputed.contains(number); });
    remote::Statement lookup = write_read_back(row, nullptr);
    // A column's new value comes before its old one.
    lookup.parameters = (row.identity + row.guards).map([&](AttrNumber number) {
        return parameters[parameter_columns.index_of(number)];
    });
    return lookup;
}

remote::Statement ReadBack::inserted_row(const Vec<remote::Parameter>& parameters) {
    const auto value_of = [&](AttrNumber number) { return parameters[write_.columns.index_of(number)]; };
    const auto is_given = [&](AttrNumber number) { return number != InvalidAttrNumber && !value_of(number).is_null; };
    Vec<Vec<AttrNumber>> keys = sent_keys().where([&](const Vec<AttrNumber>& key) { return key.all(is_given); });
    if (keys.empty() && is_given(counter_attribute()))
        keys.push({counter_attribute()});
    RowWrite row = write_;
    if (!keys.empty()) {
        row.identity = keys[0];
        remote::Statement lookup = write_read_back(row, nullptr);
        lookup.parameters = row.identity.map(value_of);
        return lookup;
    }
    if (counter() == nullptr)
        refuse("It has no RETURNING, and the row has no key by which to read it again.");
    // If a trigger supplies the number, the session's latest one would lead to an earlier row.
    remote::execute(endpoint_, {.sql = dialects::write_habits(remote::dialect_of(endpoint_)).forget_counted_value});
    return write_read_back(row, counter());
}

remote::Statement ReadBack::lookup_for(const Vec<remote::Parameter>& parameters) {
    if (write_.command == CMD_INSERT)
        return inserted_row(parameters);
    if (!is_possible())
        refuse("It has no RETURNING, and computes the row's new key itself.");
    return updated_row(parameters);
}

remote::Row ReadBack::fetch(const remote::Statement& lookup) const {
    const Vec<remote::Row> rows = remote::fetch_all(endpoint_, lookup);
    if (rows.size() != 1)
        refuse(rows.empty() ? "It has stored the row under another key than the statement gave."
                            : "The row's key matches several rows there.");
    return rows[0];
}

} // namespace braid::writes
