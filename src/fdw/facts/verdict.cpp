#include "fdw/facts/verdict.h"

#include "catalog/declaration_text.h"
#include "fdw/import/names.h"
#include "pg/arrays.h"
#include "pg/enums.h"
#include "pg/subtransaction.h"

extern "C" {
#include <executor/executor.h>
#include <foreign/foreign.h>
}

namespace braid::fdw {
namespace {

using catalog::Fact;
using catalog::FactKind;

// The source spells a condition's constants by the session's settings, such as its time zone.
bool is_same_condition(Text imported, Text present, const catalog::RemoteTable& table) {
    if (same_text(imported, present))
        return true;
    if (imported == nullptr || IsInParallelMode())
        return false;
    const Names columns = table.column_names.where([](Text name) { return name != nullptr; });
    bool is_same = false;
    pg::attempt([&] { is_same = catalog::is_respelt_condition(table.relid, imported, present, columns); });
    return is_same;
}

bool has_key(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    const Names columns = inquiry.remote_names(fact.relid, fact.columns);
    const auto implies_it = [&](const SourceKey& key) {
        if (key.columns.empty() || !key.columns.all([&](Text name) { return has_name(columns, name); }))
            return false;
        return key.condition == nullptr || is_same_condition(fact.condition, key.condition, inquiry.table(fact.relid));
    };
    return implies_it({present.primary_key}) || present.unique_keys.any(implies_it);
}

bool has_reference(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    const catalog::RemoteTable& target = inquiry.table(fact.target);
    return present.foreign_keys.any([&](const SourceForeignKey& key) {
        return same_text(key.schema, target.schema_name) && same_text(key.table, target.table_name) &&
               same_names(key.columns, inquiry.remote_names(fact.relid, fact.columns)) &&
               same_names(key.referenced_columns, inquiry.remote_names(fact.target, fact.target_columns));
    });
}

template <typename Test>
const SourceColumn* find_column(const Fact& fact, const Inquiry& inquiry, const SourceTable& present, Test test) {
    const Text name = inquiry.remote_names(fact.relid, fact.columns)[0];
    for (const SourceColumn& column : present.columns)
        if (same_text(column.name, name) && test(column))
            return &column;
    return nullptr;
}

Text description(const Fact& fact) {
    if (fact.kind == FactKind::check)
        return psprintf("constraint \"%s\"", fact.name);
    const Text columns = catalog::column_list(fact.relid, fact.columns);
    if (fact.kind == FactKind::not_null)
        return concat("NOT NULL of column ", columns);
    return concat(fact.kind == FactKind::unique ? "key (" : "foreign key (", columns, ")");
}

Text call_of_sync(const Fact& fact) {
    const Text server = GetForeignServer(catalog::remote_table(fact.relid)->server)->servername;
    return concat("braid.sync_schema(", quote_literal_cstr(server), ")");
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

} // namespace

bool still_holds(const Fact& fact, const Inquiry& inquiry, const SourceTable& present) {
    switch (fact.kind) {
    case FactKind::not_null:
        return find_column(fact, inquiry, present, [](const SourceColumn& column) { return column.not_null; }) !=
               nullptr;
    case FactKind::unique:
        return has_key(fact, inquiry, present);
    case FactKind::reference:
        return has_reference(fact, inquiry, present);
    default:
        return present.checks.any([&](const SourceCheck& check) {
            return same_text(check.name, fact.name) &&
                   is_same_condition(fact.condition, check.condition, inquiry.table(fact.relid));
        });
    }
}

void report_loss(const Fact& fact) {
    ereport(NOTICE,
            errmsg("imported %s of foreign table \"%s\" no longer holds at the source; run %s", description(fact),
                   get_rel_name(fact.relid), call_of_sync(fact)),
            errdetail("The statement was planned again without it."));
}

void require_labels(const Fact& fact, const Expr* label, ParamListInfo parameters, const Inquiry& inquiry,
                    const SourceTable& present) {
    const SourceColumn* column =
        find_column(fact, inquiry, present, [](const SourceColumn& one) { return one.type.enumeration != nullptr; });
    if (column == nullptr)
        return;
    const Names& theirs = column->type.enumeration->labels;
    const Names ours = pg::labels_of(pg::enum_within(get_atttype(fact.relid, fact.columns[0])));
    if (same_names(ours, theirs))
        return;
    const Text subject = psprintf("column \"%s\" of foreign table \"%s\"",
                                  get_attname(fact.relid, fact.columns[0], false), get_rel_name(fact.relid));
    const auto among = [](const Names& labels, const Names& others) {
        return labels.where([&](Text name) { return has_name(others, name); });
    };
    if (label == nullptr && (theirs.empty() || !same_names(among(ours, theirs), among(theirs, ours))))
        ereport(ERROR, errcode(ERRCODE_FDW_INVALID_DATA_TYPE),
                errmsg("the values of %s have another order at the source", subject),
                errhint("Run %s.", call_of_sync(fact)));
    for (Text name : label == nullptr || theirs.empty() ? Names{} : labels_in(label, parameters))
        if (!has_name(theirs, name))
            ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
                    errmsg("%s no longer has the enum label \"%s\" at the source", subject, name),
                    errhint("Run %s.", call_of_sync(fact)));
    ereport(NOTICE, errmsg("the enum labels of %s have changed at the source; run %s", subject, call_of_sync(fact)));
}

} // namespace braid::fdw
