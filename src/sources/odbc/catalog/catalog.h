// Reading the catalog of a source behind ODBC, which each family of engines keeps in its own way.
#pragma once

#include "dialects/dialect.h"
#include "pg/spi.h"
#include "remote/questions.h"
#include "sources/source_catalog.h"

namespace braid::schema::odbc {

extern const SourceCatalog source;

struct CatalogReader {
    // The default one first. The source may have others, which are only imported by name.
    Names (*schemas)(remote::Endpoint, bool with_system);
    // `only`, unless it is empty, names the tables that are wanted. Others may come too.
    Vec<SourceTable> (*tables)(remote::Endpoint, Text schema, const Names& only);
    TableStatistics (*statistics)(remote::Endpoint, const catalog::RemoteTable&);
    Text random; // a number from 0 to 1 for each row; null if there is none
};

extern const CatalogReader mariadb, sqlite, generic;

// Null if there is none.
SourceTable* table_named(Vec<SourceTable>& tables, Text name);
// The last of the tables, which is added unless it has this name.
SourceTable& last_table(Vec<SourceTable>& tables, Text schema, Text name);
const SourceColumn* column_named(const SourceTable& table, Text name);

// Calls `visit` with each run of rows that agree in their first `width` columns.
template <typename Visit> void each_run(const Vec<pg::TextRow>& rows, int width, Visit visit) {
    Vec<pg::TextRow> run;
    for (int index = 0; index < rows.size(); ++index) {
        run.push(rows[index]);
        bool goes_on = index + 1 < rows.size();
        for (int column = 0; goes_on && column < width; ++column)
            goes_on = same_text(rows[index][column], rows[index + 1][column]);
        if (!goes_on) {
            visit(run);
            run.clear();
        }
    }
}

inline Text unless_empty(Text text) {
    return same_text(text, "") ? nullptr : text;
}

inline Names column_of(const Vec<pg::TextRow>& rows, int column) {
    return rows.map([&](const pg::TextRow& row) { return row[column]; });
}

// A zero date is read as NULL, so such a column's NOT NULL does not hold on the hub.
bool may_hold_zero_date(Text hub_type);

// Whether values that the source tells apart stay apart on the hub, and those it finds equal stay equal.
bool keeps_difference(const SourceColumn* column);
bool keeps_equality(const SourceColumn* column);

} // namespace braid::schema::odbc
