#include "stored/matching/row_key.h"

#include "catalog/columns.h"
#include "catalog/declarations.h"
#include "query/expr.h"
#include "query/facts.h"
#include "query/reliance.h"
#include "stored/matching/block.h"

extern "C" {
#include <access/transam.h>
}

namespace braid::stored {
namespace {

bool can_identify(const Rel* rows, Col column) {
    const Oid equality = default_key(column).equality;
    return OidIsValid(equality) && equality < FirstNormalObjectId && is_never_null(rows, column);
}

// Empty if not even all the candidates together are unique.
Vec<Col> smallest_key(const Rel* rows, const Vec<Col>& candidates) {
    Vec<Col> key = candidates.where([&](Col column) { return can_identify(rows, column); });
    if (!is_unique(rows, Cols::of(key)))
        return {};
    for (int index = key.size() - 1; index >= 0; --index)
        if (key.size() > 1 && is_unique(rows, Cols::of(key) - Cols::only(key[index])))
            key.erase(index);
    return key;
}

// Whether a new row of a table can push another out of the result, as in each way to ask for the latest order of each
// customer. The two have different ids, so by that key the new one would not replace the old.
bool may_displace_rows(const Rel* root) {
    Vec<Oid> tables;
    Vec<int> shared_results;
    bool reads_twice = false;
    bool ranks = false;
    bool compares = false; // by more than an inner join
    each_rel_and_subquery(root, [&](const Rel* rel) {
        if (rel->op == Op::table) {
            reads_twice |= tables.contains(rel->table->relid);
            tables.push(rel->table->relid);
        } else if (rel->op == Op::shared) {
            reads_twice |= shared_results.contains(rel->id);
            shared_results.push(rel->id);
        }
        ranks |= rel->op == Op::window || rel->op == Op::distinct_on || rel->has_limit();
        compares |= rel->op == Op::aggregate || rel->op == Op::set_operation || rel->op == Op::full_join;
        compares |= rel->kinds.any([](JoinKind kind) { return kind != JoinKind::inner; });
        each_expression(rel, [&](const Expr* expr) { compares |= !subqueries_in(expr).empty(); });
    });
    return ranks || (reads_twice && compares);
}

} // namespace

bool may_hold_rows_twice(Oid relation, const Pieces& pieces) {
    const bool is_from_first_release = pieces.settled != nullptr && pieces.watched == nullptr;
    return is_from_first_release && declared_row_key(relation).empty();
}

Vec<AttrNumber> declared_row_key(Oid relation) {
    // A cache has the columns of its relation in the same order, without the dropped ones.
    const Vec<AttrNumber> numbers =
        catalog::columns_of(relation).map([](const catalog::Column& column) { return column.number; });
    return catalog::declarations(relation)->primary_key.map(
        [&](AttrNumber number) { return static_cast<AttrNumber>(numbers.index_of(number) + 1); });
}

Vec<AttrNumber> row_key(Oid relation, const Subquery& definition, AttrNumber incremental_key) {
    if (Vec<AttrNumber> declared = declared_row_key(relation); !declared.empty())
        return declared;
    if (incremental_key > 0 && may_displace_rows(definition.rel))
        return {};
    const Rel* rows = with_partitions(definition.rel);
    // An update changes the incremental key, so that column identifies a row only where it does so alone.
    const Col changing = incremental_key > 0 ? definition.columns[incremental_key - 1] : 0;
    Vec<Col> key;
    as_estimate([&] { // each refresh compares the rows, and so finds those that share an imported key
        key = smallest_key(rows, definition.columns.where([&](Col column) { return column != changing; }));
        if (key.empty() && changing != 0)
            key = smallest_key(rows, {changing});
    });
    return key.map([&](Col column) { return static_cast<AttrNumber>(definition.columns.index_of(column) + 1); });
}

// A key that no source can be asked about is left to the next refresh.
bool try_to_rely_on_row_key(const Subquery& definition, const Vec<AttrNumber>& key) {
    const Vec<Col> columns = key.map([&](AttrNumber number) { return definition.columns[number - 1]; });
    return is_unique(with_partitions(definition.rel), Cols::of(columns)) || reliances == nullptr ||
           reliances->doubted.empty();
}

} // namespace braid::stored
