// What an import brought, kept with the foreign table. braid.sync_schema compares it with the source, and so can tell
// the source's changes from the user's own.
#pragma once

#include "sources/source_catalog.h"

namespace braid::schema {

struct ImportSettings {
    bool collations = true;
    bool defaults = false;
    bool generated = true;
    bool not_null = true;
    bool keys = true;
    bool checks = true;
    bool comments = true;
    bool statistics = true;
    bool booleans = false;    // for integers that may stand for them
    bool whole_schema = true; // so the source's new tables are wanted too
    Names excepted;
    bool whole_source = false; // and its new schemas
};

// Reads the options of IMPORT FOREIGN SCHEMA.
ImportSettings import_settings(List* options);

struct ImportRecord {
    ImportSettings settings;
    SourceTable table; // only the keys and checks that the hub took; of a column's type, only its signature as name
};

// Changes whenever the source's type, collation or enum labels do.
Text type_signature(const SourceColumn& column);

SourceColumn as_recorded(const SourceColumn& column);

// Those of its enum at the source, as the text of an array. Null if it had another type.
Text recorded_labels(const SourceColumn& recorded);

// Null for a table that was not imported.
ImportRecord* import_record(Oid relid);

void store_import_record(Oid relid, const ImportRecord& record);

// Whether the record holds all that the source has now, and no more.
bool is_up_to_date(const ImportRecord& record, const SourceTable& source);

} // namespace braid::schema
