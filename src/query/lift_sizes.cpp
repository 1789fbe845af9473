// Keeps expressions from growing without bound as subqueries are flattened.

#include "query/build.h"
#include "query/lift_scope.h"

namespace braid::lifting {
namespace {

constexpr int most_inlined_size = 5000;

int& size_of(Col column, const Scope& scope) {
    while (scope.whole->sizes.size() <= column)
        scope.whole->sizes.push(1);
    return scope.whole->sizes[column];
}

} // namespace

void note_sizes(const Vec<Def>& defs, const Scope& scope) {
    for (const Def& def : defs) {
        int size = 0;
        any_node(def.value, [&](Node* node) {
            size += IsA(node, Var) ? size_of(castNode(Var, node)->varno, scope) : 1;
            return size > most_inlined_size;
        });
        const int of_other_branches = size_of(def.column, scope);
        size_of(def.column, scope) = Max(size, of_other_branches);
    }
}

// Subqueries that each name the last one's output twice would double it at every level as they are flattened.
// OFFSET 0 stops that, in Braid and in the planners after it.
void fence_if_large(Subquery& subquery, const Scope& scope) {
    if (scope.parent == nullptr ||
        subquery.columns.all([&](Col column) { return size_of(column, scope) <= most_inlined_size; }))
        return;
    subquery.rel = sort(subquery.rel, {}, bigint(0));
    for (const Col column : subquery.columns)
        size_of(column, scope) = 1;
}

} // namespace braid::lifting
