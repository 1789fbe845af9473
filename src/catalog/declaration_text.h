// Between a declaration's text and its meaning.
//
// What a user types is read once, under that session's settings, and stored in a canonical form: every name outside
// pg_catalog qualified, every constant typed. That form is read under fixed settings, so it means the same to all.
#pragma once

#include "catalog/declarations.h"
#include "pg/text.h"

namespace braid::catalog {

// The options that name columns or other objects. A foreign key may refer to the primary key, so that comes first.
inline constexpr Text declaration_options[] = {"primary_key",     "unique_keys",         "foreign_keys",
                                               "required_filter", "partition_predicate", "source_indexes"};

// Those that any table or view may have, in the order of braid.declare's arguments.
inline constexpr Text declarable_options[] = {"primary_key", "unique_keys", "foreign_keys", "required_filter"};

// Whether the option holds several items, between semicolons.
inline bool is_list_option(Text option) {
    return same_text(option, "unique_keys") || same_text(option, "foreign_keys") || same_text(option, "source_indexes");
}

// What all those options say.
struct Meaning {
    Declarations keys;
    Expr* predicate;
    Vec<Vec<AttrNumber>> indexes;
    bool lacks_referenced_table; // as in the middle of a restore; that foreign key is left out
};

enum class Reading {
    typed,     // as the current user, under the session's settings
    stored,    // as the relation's owner, under fixed settings
    surviving, // like stored, but leaves out keys and indexes that name something that is gone
};

// Adds to `meaning` what one option says. Null text says nothing.
void read_declaration(Oid relid, Text option, Text text, Reading reading, Meaning& meaning);

// The canonical text of one option; null if it would be empty.
Text write_declaration(Oid relid, Text option, const Meaning& meaning);

// A condition that calls the relation's columns, without the dropped ones, by other names.
Expr* read_source_condition(Oid relid, Text text, const Vec<Text>& column_names);

// Whether two such conditions are the same, though the second is spelt as the session's settings have it.
bool is_respelt_condition(Oid relid, Text text, Text respelt, const Vec<Text>& column_names);

// An expression over Vars of varno 1, in the canonical form.
Text write_condition(Oid relid, const Expr* condition);

} // namespace braid::catalog
