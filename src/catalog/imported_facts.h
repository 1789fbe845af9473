// What an import learned about a table's rows. The user never promised it, and the source may take it back at any time,
// so a plan that needs such a fact must have it confirmed (see query/reliance.h).
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::catalog {

enum class FactKind { not_null, unique, reference, check, labels };

// A primary key is a `unique` fact, and a `not_null` fact for each of its columns.
struct Fact {
    FactKind kind;
    Oid relid;
    Vec<AttrNumber> columns; // none for a check
    Text name;               // of a check, on the hub and at the source
    Text condition;          // of a check or a partial key, as the source wrote it; or an array of the labels
    Oid target;              // of a reference
    Vec<AttrNumber> target_columns;
};

bool is_same_fact(const Fact& left, const Fact& right);

struct ImportedFacts {
    Vec<Fact> facts;
    bool has_primary_key;                 // the table's primary_key is the imported one
    Vec<AttrNumber> not_null_constraints; // the columns whose NOT NULL on the hub is the imported one
    Vec<AttrNumber> generated_columns;    // those whose generation expression is the imported one
};

// Takes any relation. Never null, and in the current memory context.
const ImportedFacts* imported_facts(Oid relid);

// Null if the user wrote the table's CHECK of this name.
const Fact* imported_check(Oid relid, Text name);

// Set by the code that imports, which keeps the record.
inline ImportedFacts (*read_imported_facts)(Oid relid) = nullptr;

} // namespace braid::catalog
