// Writes the rows that the hub sends to a source that is not PostgreSQL.

#include "dialects/nulls.h"
#include "pg/typmods.h"
#include "writer/dialect/printer.h"

namespace braid {

using dialects::Family;
using dialects::family_of;

// An input's numbers have as many digits as possible, and would be slow to compute with.
void DialectPrinter::rows_from_input(const Vec<Col>& columns, const Vec<remote::ParameterUse>& arrays) {
    put("(SELECT ");
    each_separated(columns, ", ", [&](Col column) {
        const Text alias = column_alias(columns.index_of(column));
        const int32 typmod = type_of(column).typmod;
        if (type_of(column).type == NUMERICOID)
            put(psprintf("CAST(%s AS DECIMAL(%d,%d)) AS ", alias, pg::numeric_precision(typmod),
                         pg::numeric_scale(typmod)));
        put(alias);
    });
    put(" FROM ", remote::rows_mark(arrays), ")");
}

void DialectPrinter::sent_rows(const Rel* rel, const Vec<Col>& columns) {
    const bool is_input = dialect_.extras != nullptr; // which carries any other type as text
    Vec<remote::ParameterUse> arrays;
    for (const Col column : columns) {
        const ColumnType declared = type_of(column);
        const Extent extent = extents_.of_type(declared.type, declared.typmod);
        const Family family = family_of(declared.type);
        const bool needs_modifier = family == Family::padded || (is_input && family == Family::decimal);
        const bool is_held = is_input || (dialect_.rows != nullptr && dialect_.compares(family));
        if (!is_held || !extents_.fits({extent.kind, extent.scale, 0}) || (needs_modifier && declared.typmod < 0))
            refuse_inexact(concat("sending values of the type ", format_type_be(declared.type)));
        const int number = parameter_number(rel->exprs[rel->columns.index_of(column)]);
        arrays.push({number, family == Family::decimal ? extent.scale : -1});
    }
    if (is_input)
        return rows_from_input(columns, arrays);
    // An empty SELECT names the columns, and the rows follow it.
    put("(SELECT ");
    each_separated(columns, ", ", [&](Col column) {
        const Text null = dialects::null_literal(dialect_, family_of(type_of(column).type));
        put(null, " AS ", column_alias(columns.index_of(column)));
    });
    put(dialect_.no_table, " WHERE 1 = 0", remote::rows_mark(arrays), ")");
}

} // namespace braid
