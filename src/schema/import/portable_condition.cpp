// CHECK (name < 'm') admits 'Z' under one collation and 'a' under another, a function may share only its name with
// the source's, and a hash bound names the source's table.

#include "schema/import/portable_condition.h"

#include "pg/walk.h"

extern "C" {
#include <access/transam.h>
#include <optimizer/optimizer.h>
#include <utils/fmgroids.h>
}

namespace braid::schema {
namespace {

bool is_unportable_function(Oid function, void* node) {
    const Vec<Oid> same_in_any_collation{F_TEXTEQ,        F_TEXTNE,           F_BPCHAREQ,   F_BPCHARNE,
                                         F_TEXTLIKE,      F_TEXTNLIKE,        F_BTRIM_TEXT, F_LENGTH_TEXT,
                                         F_LENGTH_BPCHAR, F_CHAR_LENGTH_TEXT, F_TEXT_BPCHAR};
    return function >= FirstNormalObjectId || function == F_SATISFIES_HASH_PARTITION ||
           (OidIsValid(exprInputCollation(node_of(node))) && !same_in_any_collation.contains(function));
}

bool is_unportable(Node* node) {
    const bool compares_text =
        (IsA(node, MinMaxExpr) && OidIsValid(exprInputCollation(node))) || IsA(node, RowCompareExpr);
    return compares_text || check_functions_in_node(node, is_unportable_function, node);
}

} // namespace

bool is_portable_condition(const Expr* condition) {
    return !contain_mutable_functions(node_of(condition)) && !any_node(condition, is_unportable);
}

} // namespace braid::schema
