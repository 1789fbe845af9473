#include "query/facts.h"

#include "catalog/declarations.h"
#include "catalog/zero_dates.h"
#include "query/bounds.h"
#include "query/build.h"
#include "query/originals.h"
#include "query/reliance.h"
#include "query/subquery.h"

extern "C" {
#include <catalog/pg_class_d.h>
#include <catalog/pg_inherits.h>
#include <optimizer/optimizer.h>
}

namespace braid {
namespace {

using catalog::FactKind;

const catalog::Declarations* declared_on(const Rel* rel) {
    static const catalog::Declarations nothing;
    return rel->table == nullptr || catalog::in_maintenance ? &nothing : catalog::declarations(rel->table->relid);
}

bool has_attributes(const Rel* rel, const Expr* expr) {
    return !any_node(expr,
                     [&](Node* node) { return IsA(node, Var) && column_at(rel, castNode(Var, node)->varattno) == 0; });
}

bool is_declared_unique(const Rel* rel, Cols columns, const Vec<Expr*>& known) {
    const catalog::Declarations* declared = declared_on(rel);
    const auto is_covered = [&](const Vec<AttrNumber>& key) {
        return !key.empty() && key.all([&](AttrNumber number) { return columns.has(column_at(rel, number)); });
    };
    const auto applies = [&](const Expr* condition) {
        if (condition == nullptr || !has_attributes(rel, condition))
            return condition == nullptr;
        const Expr* over_rel = over_columns(condition, [&](int number) { return column_at(rel, number); });
        return predicate_implied_by(list_from(conjuncts(over_rel)), list_from(known), false);
    };
    const auto may_use = [&](const catalog::UniqueKey& key) {
        return try_to_rely_on(rel->table, [&](const catalog::Fact& fact) {
            return fact.kind == FactKind::unique && fact.columns == key.columns &&
                   (fact.condition == nullptr) == (key.condition == nullptr);
        });
    };
    if (is_covered(declared->primary_key) && may_use({declared->primary_key}))
        return true;
    if (rel->table != nullptr && rel->table->mixes_ages)
        return false;
    return declared->unique_keys.any([&](const catalog::UniqueKey& key) {
        return is_covered(key.columns) && applies(key.condition) && may_use(key);
    });
}

// The input's column that a projection's output merely renames, or the column itself.
Col source_of(const Rel* projection, Col column) {
    const Expr* value = definition_of(projection->defs, column);
    return value != nullptr ? as_relabeled_column(value) : column;
}

// Like pinned_by, for values that depend on nothing of `all` outside `fixed`.
Cols pinned_given(const Vec<Expr*>& conditions, Cols own, Cols all, Cols fixed) {
    Cols pinned;
    for (const Expr* condition : conditions) {
        const Comparison comparison = as_comparison(condition, own);
        const Col column = comparison.is_equality() ? as_relabeled_column(comparison.left) : 0;
        if (column == 0 || is_volatile(condition) || !(columns_in(comparison.right) & all).within(fixed))
            continue;
        // Under another collation, or across time zones, one value can equal two that the key tells apart.
        const bool is_exact = (comparison.collation == type_of(column).collation ||
                               get_collation_isdeterministic(comparison.collation)) &&
                              (comparison.left_type != TIMESTAMPOID || comparison.right_type != TIMESTAMPTZOID);
        if (is_exact)
            pinned.add(column);
    }
    return pinned;
}

class Uniqueness {
public:
    bool of(const Rel* rel, Cols columns, const Vec<Expr*>& known) {
        check_stack_depth();
        CHECK_FOR_INTERRUPTS();
        switch (rel->op) {
        case Op::table:
        case Op::scan:
        case Op::local:
            return is_declared_unique(rel, columns, known);
        case Op::view:
            return is_declared_unique(rel, columns, known) || of(rel->input(), columns, known);
        case Op::values:
            return rel->row_count <= 1;
        case Op::shared:
        case Op::sent: {
            const Vec<Col> inside =
                (columns & outputs(rel)).list().map([&](Col column) { return origin_of(rel, column); });
            return remembered(subquery_at(rel->id)->rel, Cols::of(inside));
        }
        case Op::filter:
            return of(rel->input(), columns | pinned_by(rel->conditions, outputs(rel)), known + rel->conditions);
        case Op::project:
            return of(rel->input(),
                      Cols::of(columns.list().map([&](Col column) { return source_of(rel, column); })) - Cols::only(0),
                      substitute(known, rel->defs));
        case Op::join:
            return of_join(rel, columns, known);
        case Op::aggregate:
            return rel->sets.empty() &&
                   (columns_of(rel->keys).within(columns) || remembered(rel->input(), columns & columns_of(rel->keys)));
        case Op::distinct_on:
            return columns_of(rel->keys).within(columns) || remembered(rel->input(), columns);
        case Op::set_operation:
            return !rel->keeps_duplicates && columns_of(rel->keys).within(columns);
        case Op::sort:
            if (const Const* count = AS(Const, rel->count());
                count != nullptr && !rel->with_ties && DatumGetInt64(count->constvalue) <= 1)
                return true;
            [[fallthrough]];
        case Op::window:
            return remembered(rel->input(), columns);
        case Op::barrier:
            return of(rel->input(), columns, known);
        case Op::union_all:
            return rel->inputs.all([&](const Rel* branch) { return of(branch, columns, known); }) &&
                   is_split_by(rel->inputs, columns);
        default:
            return false;
        }
    }

private:
    struct Answer {
        const Rel* rel;
        Cols columns;
        bool is_unique;
    };

    // A join asks of a member again whenever more is fixed, which would double the work with each level of nesting.
    bool remembered(const Rel* rel, Cols columns) {
        columns = columns & outputs(rel);
        for (const Answer& answer : answers_)
            if (answer.rel == rel && answer.columns == columns)
                return answer.is_unique;
        answers_.push({rel, columns, of(rel, columns, {})});
        return answers_.back().is_unique;
    }

    // Members whose row follows from `columns` in turn fix all their columns, and so perhaps further members.
    bool of_join(const Rel* rel, Cols columns, const Vec<Expr*>& known) {
        Vec<Member> open = members_of(rel).where(
            [](const Member& member) { return member.kind == JoinKind::inner || member.kind == JoinKind::left; });
        const Vec<Expr*> conditions = known + rel->conditions;
        const Cols all = outputs(rel) | varying_;
        Cols fixed = columns;
        for (int index = 0; index < open.size(); ++index) {
            const Member& member = open[index];
            const Cols own = outputs(member.rel);
            const Cols given = (fixed & own) | pinned_given(conditions + member.on, own, all, fixed);
            if (!(shape_of(member.rel).free & all).within(fixed))
                continue;
            const Cols outer = std::exchange(varying_, all - fixed - own);
            const bool follows = of(member.rel, given, conditions + member.on);
            varying_ = outer;
            if (follows) {
                fixed |= own;
                open.erase(std::exchange(index, -1));
            }
        }
        return open.empty();
    }

    // The columns of enclosing joins that are not fixed yet. To be equal to one of them pins nothing.
    Cols varying_;
    Vec<Answer> answers_;
};

bool is_declared_not_null(const Rel* rel, Col column) {
    if (rel->table == nullptr || catalog::in_maintenance)
        return false;
    const auto number = static_cast<AttrNumber>(origin_of(rel, column));
    const bool is_in_key = declared_on(rel)->primary_key.contains(number);
    const bool has_constraint = rel->op == Op::scan && pg::is_not_null(rel->table->relid, number);
    if (!is_in_key && !has_constraint)
        return false;
    if (catalog::may_have_zero_dates(rel->table->relid, number))
        return false;
    const catalog::ImportedFacts* imported = catalog::imported_facts(rel->table->relid);
    if ((is_in_key && !imported->has_primary_key) ||
        (has_constraint && !imported->not_null_constraints.contains(number)))
        return true;
    return try_to_rely_on(rel->table, [&](const catalog::Fact& fact) {
        return fact.kind == FactKind::not_null && fact.columns[0] == number;
    });
}

bool has_declared_reference(const Rel* rel, const Vec<Col>& columns, Oid target, const Vec<int>& attributes) {
    return declared_on(rel)->foreign_keys.any([&](const catalog::ForeignKey& key) {
        if (key.referenced_table != target || key.columns.size() != columns.size())
            return false;
        for (int index = 0; index < key.columns.size(); ++index) {
            const int position = attributes.index_of(key.referenced_columns[index]);
            if (position < 0 || columns[position] != column_at(rel, key.columns[index]))
                return false;
        }
        return try_to_rely_on(rel->table, [&](const catalog::Fact& fact) {
            return fact.kind == FactKind::reference && fact.columns == key.columns && fact.target == target;
        });
    });
}

bool lacks_nulls(const Rel* rel, Col column) {
    check_stack_depth();
    if (rel->op != Op::full_join &&
        rel->conditions.any([&](Expr* term) { return rejects_nulls(term, Cols::only(column)); }))
        return true;
    switch (rel->op) {
    case Op::scan:
    case Op::local:
        return is_declared_not_null(rel, column);
    case Op::view:
        return is_declared_not_null(rel, column) || lacks_nulls(rel->input(), column);
    case Op::union_all:
        return rel->inputs.all([&](const Rel* branch) { return lacks_nulls(branch, column); });
    case Op::project:
        return outputs(rel->input()).has(source_of(rel, column)) && lacks_nulls(rel->input(), source_of(rel, column));
    case Op::join: {
        const int index = input_with(rel, column);
        return index >= 0 && rel->kinds[index] == JoinKind::inner && lacks_nulls(rel->inputs[index], column);
    }
    case Op::aggregate:
    case Op::filter:
    case Op::sort:
    case Op::window:
    case Op::distinct_on:
    case Op::barrier:
        return rel->sets.empty() && outputs(rel->input()).has(column) && lacks_nulls(rel->input(), column);
    default:
        return false;
    }
}

bool has_reference(const Rel* rel, const Vec<Col>& columns, Oid target, const Vec<int>& attributes);

// Like expanding the table, but gives the query no sites.
bool has_reference_in_partitions(const Rel* table, const Vec<Col>& columns, Oid target, const Vec<int>& attributes) {
    const Oid relid = table->table->relid;
    if (get_rel_relkind(relid) != RELKIND_PARTITIONED_TABLE)
        return false;
    const List* children = find_inheritance_children(relid, AccessShareLock);
    for (int index = 0; index < list_length(children); ++index) {
        const Oid child = list_nth_oid(children, index);
        pg::add_lock(workspace->checks, child, get_rel_relkind(child)); // the plan depends on its declarations
        Rel* partition = edit(table);
        partition->table = make<Table>(child, table->table->role, true);
        partition->origins = table->origins.map([&](int origin) -> int {
            return origin > 0 ? get_attnum(child, get_attname(relid, static_cast<AttrNumber>(origin), false)) : origin;
        });
        if (!has_reference(partition, columns, target, attributes))
            return false;
    }
    return true;
}

bool has_reference(const Rel* rel, const Vec<Col>& columns, Oid target, const Vec<int>& attributes) {
    check_stack_depth();
    if (has_declared_reference(rel, columns, target, attributes))
        return true;
    if (const Rel* original = original_of(rel)) {
        const auto in_original = [&](Col column) { return column_at(original, origin_of(rel, column)); };
        return columns.all([&](Col column) { return rel->columns.contains(column); }) &&
               has_reference(original, columns.map(in_original), target, attributes);
    }
    if (rel->op == Op::table)
        return has_reference_in_partitions(rel, columns, target, attributes);
    const auto holds_in = [&](const Rel* input) {
        const Vec<Col> below =
            rel->op == Op::project ? columns.map([&](Col column) { return source_of(rel, column); }) : columns;
        return Cols::of(below).within(outputs(input)) && has_reference(input, below, target, attributes);
    };
    if (rel->op == Op::recursion)
        return false;
    return rel->op == Op::union_all || rel->op == Op::set_operation ? rel->inputs.all(holds_in)
                                                                    : rel->inputs.any(holds_in);
}

} // namespace

Cols pinned_by(const Vec<Expr*>& conditions, Cols own) {
    return pinned_given(conditions, own, {}, {});
}

Expr* implied_for(Expr* condition, Cols own) {
    if (columns_in(condition).within(own))
        return columns_in(condition).empty() || may_fail(condition) || is_volatile(condition) ? nullptr : condition;
    const BoolExpr* terms = AS(BoolExpr, condition);
    if (terms == nullptr || terms->boolop == NOT_EXPR)
        return nullptr;
    const Vec<Expr*> parts = vec_of<Expr>(terms->args).map([&](Expr* term) { return implied_for(term, own); });
    const Vec<Expr*> known = parts.where([](Expr* part) { return part != nullptr; });
    if (terms->boolop == OR_EXPR)
        return known.size() == parts.size() ? any_of(parts) : nullptr;
    return known.empty() ? nullptr : all_of(known);
}

int input_with(const Rel* rel, Col column) {
    for (int index = 0; index < rel->inputs.size(); ++index)
        if (outputs(rel->inputs[index]).has(column))
            return index;
    return -1;
}

bool is_unique(const Rel* rel, Cols columns, const Vec<Expr*>& known) {
    return is_proven([&] { return Uniqueness().of(rel, columns, known); });
}

bool seems_unique(const Rel* rel, Cols columns) {
    bool answer = false;
    as_estimate([&] { answer = Uniqueness().of(rel, columns, {}); });
    return answer;
}

bool is_never_null(const Rel* rel, Col column) {
    return is_proven([&] { return lacks_nulls(rel, column); });
}

bool references(const Rel* rel, const Vec<Col>& columns, Oid target, const Vec<int>& attributes) {
    return is_proven([&] { return has_reference(rel, columns, target, attributes); });
}

} // namespace braid
