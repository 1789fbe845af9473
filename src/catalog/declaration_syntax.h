// The grammar of declarations. Each is a piece of PostgreSQL's DDL, so PostgreSQL's parser reads it.
// Nothing here looks up a name.
#pragma once

#include "pg/nodes.h"
#include "pg/text.h"

namespace braid::catalog {

// The parts between semicolons that stand outside quotes and comments, without the empty ones.
Vec<Text> split_items(Text text);

constexpr int longest_declaration = 256 * 1024, deepest_declaration = 500; // in bytes, and in brackets

// Raises an error if the text exceeds those.
void check_declaration_limits(Text text);

struct KeySyntax {
    Vec<Text> columns;
    Node* condition;
};

// a, b   or   (a, b)   or   (a, b) WHERE condition
KeySyntax parse_key(Text text);

struct ForeignKeySyntax {
    Vec<Text> columns;
    RangeVar* table;
    Vec<Text> referenced_columns;
};

// (a, b) REFERENCES table [(x, y)]
ForeignKeySyntax parse_foreign_key(Text text);

Node* parse_condition(Text text);

// name 'value', name 'value'; gives DefElems.
List* parse_option_list(Text text);

} // namespace braid::catalog
