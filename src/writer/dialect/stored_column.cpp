#include "writer/dialect/stored_column.h"

#include "dialects/literals.h"
#include "writer/dialect/extent.h"

namespace braid {

StoredColumn stored_column(Text sql, Oid relid, AttrNumber number) {
    StoredColumn column{sql, relid, number};
    Oid collation = InvalidOid;
    get_atttypetypmodcoll(relid, number, &column.type, &column.typmod, &collation);
    column.type = getBaseTypeAndTypmod(column.type, &column.typmod);
    return column;
}

remote::Sql in_form(const dialects::Dialect& dialect, Text form, const StoredColumn& column) {
    const auto name_for = [&](Text placeholder, auto name) -> Text {
        if (strstr(form, placeholder) == nullptr)
            return "";
        return dialects::literal(dialect, TEXTOID, CStringGetTextDatum(name()));
    };
    return remote::filled(form, {column.part(), psprintf("%d", column.typmod),
                                 name_for("{2}", [&] { return format_type_with_typemod(column.type, column.typmod); }),
                                 name_for("{3}", [&] { return get_rel_name(column.relid); }),
                                 name_for("{4}", [&] { return get_attname(column.relid, column.number, false); })});
}

remote::Sql as_read(const dialects::Dialect& dialect, const StoredColumn& column) {
    const dialects::Type* listed = dialect.type(dialects::family_of(column.type));
    if (listed == nullptr || listed->read == nullptr)
        return column.part();
    if (Extents(dialect).of_type(column.type, column.typmod).kind == Extent::stored)
        return column.part();
    return in_form(dialect, listed->read, column);
}

bool is_stored_as_read(const dialects::Dialect& dialect, Oid type) {
    const dialects::Type* listed = dialect.type(dialects::family_of(type));
    return listed == nullptr || listed->is_compared || listed->read == nullptr;
}

} // namespace braid
