// Storage that belongs to the hub: that of its own engine. Its tables are made whole, outside any transaction, and the
// hub's catalog says which of them count. Plain code, which needs neither a server nor the extension.
#pragma once

#include "catalog/columns.h"
#include "catalog/held_columns.h"
#include "remote/remote.h"
#include "sources/packing.h"
#include "sources/row_edits.h"

namespace braid::sources {

class RowSink {
public:
    // May allocate in the current memory context.
    virtual void add_row(const Datum* values, const bool* nulls) = 0;
};

class RowFeed {
public:
    // Gives all the rows. It is called again if a value turns out not to fit the form that its column was begun in.
    virtual void feed(RowSink& sink) = 0;
};

struct TableToLoad {
    Text name;
    Vec<catalog::Column> columns; // under the engine's names, which differ in more than case
    Vec<AttrNumber> order;
    Vec<catalog::Held> former; // the forms of the last load, if there was one
    bool leaves_room = false;  // for larger numbers, as rows will be added
};

struct LoadedTable {
    Vec<catalog::Held> forms;
    int64 rows;
};

// A row as its table holds it.
struct HeldRow {
    Vec<Datum> values;
    Vec<bool> nulls;
};

struct OwnStorage {
    // Whether it may have any table. Unlike the others, this does not start the engine.
    bool (*is_in_use)();

    LoadedTable (*load)(const TableToLoad& table, RowFeed& rows);
    Vec<Text> (*table_names)();
    void (*drop)(const Vec<Text>& names);
    int64 (*bytes_of)(Text name);

    // For a table that begins empty: a form for each declared column, the columns that it then really has, and a row
    // in those. A value that does not fit widens its form, and gives false.
    catalog::Held (*first_form)(const catalog::Column& column);
    Vec<remote::ResultColumn> (*real_columns)(const Vec<catalog::Column>& columns, const Vec<catalog::Held>& forms);
    void (*create)(Text name, const Vec<remote::ResultColumn>& real_columns);
    bool (*try_to_hold)(const Vec<catalog::Column>& columns, Vec<catalog::Held>& forms, const Datum* values,
                        const bool* nulls, HeldRow& row);

    const RowEdits* edits;
    const Packing* packing;
};

} // namespace braid::sources
