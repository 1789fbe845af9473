#include "writer/dialect/join_keys.h"

#include "query/build.h"
#include "query/facts.h"
#include "query/subquery.h"
#include "writer/dialect/extent.h"

namespace braid {
namespace {

bool equates_columns(const Expr* term) {
    const Call call = as_call(term);
    return same_text(call.name, "=") && call.arguments.all([](Expr* side) { return as_relabeled_column(side) != 0; });
}

void add_conditions(const From* from, Vec<Expr*>& terms) {
    if (from->left == nullptr)
        return;
    terms.append(from->on);
    add_conditions(from->left, terms);
    add_conditions(from->right, terms);
}

// Its columns are expressions over a table's, once the source has merged it into the outer SELECT.
bool is_merged(const From* item) {
    if (item->subquery != nullptr)
        return !item->is_lateral && !item->subquery->is_grouped;
    return item->leaf->op == Op::scan;
}

struct Rewriter {
    Vec<Expr*> hidden_keys;
    Vec<Expr*> bare_keys;
    Vec<Expr*> where;

    const From* rewritten(const From* item, bool is_nulled) {
        if (item->left != nullptr) {
            From* join = make<From>(*item);
            join->left = rewritten(item->left, is_nulled);
            join->right = rewritten(item->right, is_nulled || item->type == JOIN_LEFT);
            return join;
        }
        const Cols own = Cols::of(item->columns);
        const auto is_own = [&](const Expr* term) { return (columns_in(term) - own).empty(); };
        const auto joins_it = [&](const Expr* key) { return columns_in(key).meets(own) && !is_own(key); };
        if (!is_merged(item) || !hidden_keys.any(joins_it) || bare_keys.any(joins_it))
            return item;

        const auto moves = [&](const Expr* term) {
            return !is_nulled && is_own(term) && !may_fail(term) && subqueries_in(term).empty();
        };
        Select* stored = make<Select>();
        stored->from = {item};
        stored->where = where.where(moves);
        stored->columns = item->columns;
        stored->outputs = item->columns.map(var);
        stored->offset = bigint(0);
        stored->last = Clause::limit;
        where = where.where([&](const Expr* term) { return !moves(term); });
        return make<From>(nullptr, stored, item->columns);
    }
};

} // namespace

const Select* with_indexable_keys(const Select* select, const dialects::Dialect& dialect) {
    Vec<Expr*> terms;
    terms.append(select->where);
    for (const From* item : select->from)
        add_conditions(item, terms);
    Rewriter rewriter{.where = select->where};
    for (Expr* key : terms.where(equates_columns)) {
        const dialects::Type* type = dialect.type(dialects::family_of(type_of(as_call(key).arguments[0])));
        const bool is_hidden = type != nullptr && type->narrowed != nullptr;
        (is_hidden ? rewriter.hidden_keys : rewriter.bare_keys).push(key);
    }
    if (rewriter.hidden_keys.empty())
        return select;
    Select* changed = make<Select>(*select);
    changed->from = select->from.map([&](const From* item) { return rewriter.rewritten(item, false); });
    changed->where = rewriter.where;
    return changed;
}

} // namespace braid
