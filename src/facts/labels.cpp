#include "facts/labels.h"

#include "facts/verdict.h"
#include "pg/arrays.h"
#include "pg/enums.h"
#include "pg/labels.h"
#include "planner/enum_ranks.h"
#include "schema/import/names.h"

extern "C" {
#include <executor/executor.h>
}

namespace braid::schema {
namespace {

Oid type_of(const SourceLabels& column) {
    return pg::enum_within(get_atttype(column.fact->relid, column.fact->columns[0]));
}

Text name_of(const SourceLabels& column) {
    const Oid relid = column.fact->relid;
    return psprintf("column \"%s\" of foreign table \"%s\"", get_attname(relid, column.fact->columns[0], false),
                    get_rel_name(relid));
}

Names imported_labels(const SourceLabels& column) {
    return pg::texts_in(column.fact->condition);
}

// Sources share the hub's type, so it may have labels that only another has gained.
bool has_changed(const SourceLabels& column) {
    const Names ours = pg::labels_of(type_of(column));
    const bool is_as_imported = same_names(imported_labels(column), column.labels);
    return !same_names(ours, column.labels) && !(is_as_imported && pg::are_within(column.labels, ours));
}

Names among(const Names& labels, const Names& others) {
    return labels.where([&](Text label) { return has_name(others, label); });
}

Names labels_in(const Expr* label, ParamListInfo parameters) {
    ExprContext* context = CreateStandaloneExprContext();
    context->ecxt_param_list_info = parameters;
    bool is_null = false;
    const Datum value = ExecEvalExpr(ExecInitExprWithParams(expr_of(label), parameters), context, &is_null);
    if (is_null)
        return {};
    const Oid type = getBaseType(exprType(node_of(label)));
    Oid output = InvalidOid;
    bool is_varlena = false;
    getTypeOutputInfo(type, &output, &is_varlena);
    const Text text = OidOutputFunctionCall(output, value);
    return type_is_array(type) ? pg::texts_in(text).where([](Text item) { return item != nullptr; }) : Names{text};
}

void require_label(const SourceLabels& column, ParamListInfo parameters) {
    const Names imported = imported_labels(column);
    const bool has_hub_only_gained = pg::are_within(imported, pg::labels_of(type_of(column)));
    const auto is_yet_to_come = [&](Text label) { return has_hub_only_gained && !has_name(imported, label); };
    for (Text label : labels_in(column.compared, parameters))
        if (!has_name(column.labels, label) && !is_yet_to_come(label))
            ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
                    errmsg("%s no longer has the enum label \"%s\" at the source", name_of(column), label),
                    errhint("Run %s.", call_of_sync(*column.fact)));
}

// A label that the source has lost, and a local table may still hold, stays behind the one that it follows on the hub.
Names with_lost_labels(const Names& theirs, const Names& ours) {
    const auto lost_from = [&](int index) {
        Names lost;
        for (; index < ours.size() && !has_name(theirs, ours[index]); ++index)
            lost.push(ours[index]);
        return lost;
    };
    Names all = lost_from(0);
    for (Text label : theirs) {
        all.push(label);
        for (int index = 0; index < ours.size(); ++index)
            if (same_text(ours[index], label))
                all.append(lost_from(index + 1));
    }
    return all;
}

Query* in_order_of(const SourceLabels& column, const Vec<SourceLabels>& all, Query* query) {
    const Oid type = type_of(column);
    const Names ours = pg::labels_of(type);
    const bool is_enum = !column.labels.empty();
    const bool keeps_order = is_enum && same_names(among(ours, column.labels), among(column.labels, ours));
    const Vec<SourceLabels> sharing = all.where([&](const SourceLabels& other) { return type_of(other) == type; });
    const int fullest = pg::fullest_of(sharing.map([](const SourceLabels& one) { return one.labels; }));
    Query* ranked = query;
    if (fullest >= 0 && sharing.all([](const SourceLabels& one) { return !one.labels.empty(); }))
        ranked = planner::with_enum_order(query, type, with_lost_labels(sharing[fullest].labels, ours));
    if (!keeps_order && equal(ranked, query))
        ereport(ERROR, errcode(ERRCODE_FDW_INVALID_DATA_TYPE),
                errmsg("the values of %s have another order at the source", name_of(column)),
                errhint("Run %s.", call_of_sync(*column.fact)));
    return ranked;
}

} // namespace

Query* adapted_to_labels(Query* query, const Vec<SourceLabels>& columns, ParamListInfo parameters) {
    Query* adapted = query;
    Vec<Oid> ordered;
    Vec<const catalog::Fact*> reported;
    for (const SourceLabels& column : columns) {
        if (!has_changed(column))
            continue;
        if (column.compared != nullptr && !column.labels.empty())
            require_label(column, parameters);
        if (column.compared == nullptr && !ordered.contains(type_of(column))) {
            const Query* before = adapted;
            adapted = in_order_of(column, columns, adapted);
            if (!equal(adapted, before)) // otherwise each source sorts in its own order
                ordered.push(type_of(column));
        }
        if (!reported.any([&](const catalog::Fact* fact) { return catalog::is_same_fact(*fact, *column.fact); }))
            ereport(NOTICE, errmsg("the enum labels of %s have changed at the source; run %s", name_of(column),
                                   call_of_sync(*column.fact)));
        reported.push(column.fact);
    }
    return equal(adapted, query) ? nullptr : adapted;
}

} // namespace braid::schema
