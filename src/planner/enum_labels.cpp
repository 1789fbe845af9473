#include "planner/enum_labels.h"

#include "pg/enums.h"
#include "query/build.h"
#include "writer/writer.h"

extern "C" {
#include <catalog/pg_collation_d.h>
#include <catalog/pg_operator_d.h>
#include <utils/array.h>
#include <utils/fmgroids.h>
}

namespace braid::planner {
namespace {

// Null unless it is a constant or a parameter.
Expr* label_of_value(Expr* value) {
    if (IsA(value, Param))
        return type_is_enum(type_of(value)) ? pg::through_text(value, TEXTOID) : nullptr;
    const Const* constant = AS(Const, value);
    if (constant == nullptr || constant->constisnull)
        return nullptr;
    const Datum label = CStringGetTextDatum(DatumGetCString(DirectFunctionCall1(enum_out, constant->constvalue)));
    return expr_of(makeConst(TEXTOID, -1, DEFAULT_COLLATION_OID, -1, label, false, false));
}

class Relabeling {
public:
    explicit Relabeling(Col column)
        : column_(column), label_(new_column({TEXTOID, -1, DEFAULT_COLLATION_OID, type_of(column).name})) {}

    // Yields the label wherever the node yields the column. Null if the hub needs the value itself.
    Rel* rewrite(Rel* rel) const {
        check_stack_depth();
        if (is_remote(rel))
            return of_fragment(rel);
        const Vec<Rel*> inputs = rel->inputs.map([&](Rel* input) { return rewrite(input); });
        if (inputs.contains(nullptr))
            return nullptr;
        Rel* result = with_inputs(rel, inputs);
        if (shape_of(rel).reads.has(column_))
            result = reading_label(result);
        if (shape_of(result).reads.has(column_))
            return nullptr;
        if (!outputs(rel).has(column_) || outputs(result).has(label_))
            return result;
        const bool is_origin = rel->inputs.empty() || definition_of(rel->defs, column_) != nullptr;
        return is_origin ? with_label(result) : nullptr;
    }

private:
    Rel* with_label(Rel* rel) const { return project(rel, {{label_, pg::through_text(var(column_), TEXTOID)}}); }

    Rel* of_fragment(Rel* rel) const {
        if (shape_of(rel).free.has(column_))
            return nullptr;
        if (!outputs(rel).has(column_))
            return rel;
        Rel* labeled = with_label(rel);
        return is_remote(labeled) ? labeled : nullptr;
    }

    Expr* reading_label(Expr* expr) const {
        return replace_nodes(expr, [&](Node* node) { return use_of_label(node); });
    }

    Rel* reading_label(const Rel* rel) const {
        Rel* result = map_expressions(rel, [&](Expr* expr) { return reading_label(expr); });
        const bool groups = rel->op == Op::aggregate || rel->op == Op::window || rel->op == Op::distinct_on;
        if (groups && rel->sets.empty())
            result->keys =
                rel->keys.map([&](const Key& key) { return key.column == column_ ? default_key(label_) : key; });
        return result;
    }

    bool is_column(const void* value) const { return value != nullptr && as_column(expr_of(value)) == column_; }

    // Null unless the node reads the column, and would do the same with its label.
    Expr* use_of_label(Node* node) const {
        if (const CoerceViaIO* cast = AS(CoerceViaIO, node); cast != nullptr && is_column(cast->arg))
            return cast->resulttype == TEXTOID ? var(label_) : with_label_as_argument(node);
        if (const NullTest* test = AS(NullTest, node); test != nullptr && is_column(test->arg))
            return with_label_as_argument(node);
        if (const OpExpr* comparison = AS(OpExpr, node))
            return compared(comparison);
        if (const ScalarArrayOpExpr* membership = AS(ScalarArrayOpExpr, node))
            return listed(membership);
        if (const CaseExpr* choice = AS(CaseExpr, node); choice != nullptr && is_column(choice->arg))
            return chosen(choice);
        if (const Aggref* aggregate = AS(Aggref, node); aggregate != nullptr && aggregate->aggfnoid == F_COUNT_ANY)
            return counted(aggregate);
        return nullptr;
    }

    Expr* with_label_as_argument(Node* node) const {
        return with_children(node, [&](Node*) { return var(label_); });
    }

    Expr* compared(Oid op, Expr* value) const {
        if (get_opcode(op) != F_ENUM_EQ && get_opcode(op) != F_ENUM_NE)
            return nullptr;
        Expr* label = label_of_value(value);
        if (label == nullptr)
            return nullptr;
        const Oid over_text = get_opcode(op) == F_ENUM_EQ ? TextEqualOperator : get_negator(TextEqualOperator);
        return make_opclause(over_text, BOOLOID, false, var(label_), label, InvalidOid, C_COLLATION_OID);
    }

    Expr* compared(const OpExpr* comparison) const {
        if (is_column(linitial(comparison->args)))
            return compared(comparison->opno, expr_of(llast(comparison->args)));
        if (is_column(llast(comparison->args)))
            return compared(comparison->opno, expr_of(linitial(comparison->args)));
        return nullptr;
    }

    Expr* listed(const ScalarArrayOpExpr* membership) const {
        const Const* list = AS(Const, lsecond(membership->args));
        if (!is_column(linitial(membership->args)) || list == nullptr || list->constisnull)
            return nullptr;
        ArrayIterator elements = array_create_iterator(DatumGetArrayTypeP(list->constvalue), 0, nullptr);
        Vec<Expr*> terms;
        for (NullableDatum item{}; array_iterate(elements, &item.value, &item.isnull);) {
            Const* value = makeConst(type_of(column_).type, -1, InvalidOid, sizeof(Oid), item.value, item.isnull, true);
            terms.push(compared(membership->opno, expr_of(value)));
        }
        if (terms.empty() || terms.contains(nullptr))
            return nullptr;
        return membership->useOr ? any_of(terms) : all_of(terms);
    }

    Expr* chosen(const CaseExpr* choice) const {
        CaseExpr* copy = deep_copy(choice);
        copy->arg = nullptr;
        for (CaseWhen* arm : each<CaseWhen>(copy->args)) {
            const OpExpr* test = AS(OpExpr, arm->expr);
            arm->expr = test != nullptr ? compared(test->opno, expr_of(llast(test->args))) : nullptr;
            if (arm->expr == nullptr)
                return nullptr;
        }
        return reading_label(expr_of(copy));
    }

    Expr* counted(const Aggref* count) const {
        if (!is_column(nth<TargetEntry>(count->args, 0)->expr) || count->aggorder != NIL)
            return nullptr;
        Aggref* copy = deep_copy(count);
        nth<TargetEntry>(copy->args, 0)->expr = var(label_);
        copy->aggargtypes = lappend_oid(NIL, TEXTOID);
        copy->inputcollid = DEFAULT_COLLATION_OID;
        copy->aggfilter = reading_label(copy->aggfilter);
        for (SortGroupClause* clause : each<SortGroupClause>(copy->aggdistinct)) {
            clause->eqop = TextEqualOperator;
            clause->sortop = TextLessOperator;
        }
        return expr_of(copy);
    }

    Col column_;
    Col label_;
};

struct Crossing {
    Cols fetched;
    Cols read_on_hub;
};

void find_crossing(const Rel* rel, Crossing& found) {
    check_stack_depth();
    if (is_remote(rel)) {
        found.fetched |= outputs(rel);
        return;
    }
    found.read_on_hub |= shape_of(rel).reads;
    for (const Rel* input : rel->inputs)
        find_crossing(input, found);
}

} // namespace

Rel* with_labels_for_enums(Rel* plan, Cols needed) {
    Crossing crossing;
    find_crossing(plan, crossing);
    for (const Col column : (crossing.fetched & crossing.read_on_hub) - needed) {
        if (!type_is_enum(type_of(column).type))
            continue;
        if (Rel* relabeled = Relabeling(column).rewrite(plan))
            plan = relabeled;
    }
    return plan;
}

} // namespace braid::planner
