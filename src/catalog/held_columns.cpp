#include "catalog/held_columns.h"

#include "catalog/columns.h"
#include "catalog/options.h"
#include "catalog/pins.h"
#include "catalog/relation_cache.h"

namespace braid::catalog {
namespace {

constexpr Text option_name = "held_as";
constexpr Text form_names[] = {"plain", "decimal", "scaled", "signed_zero", "sealed"};
constexpr Text name_format = "stored_%u_%u_%08x%08x";

// As in "plain" or "decimal(9,2)". The table's owner can have written anything.
Held parse_form(Text text) {
    Held held;
    const size_t length = strcspn(text, "(");
    for (size_t form = 0; form < lengthof(form_names); ++form)
        if (same_text(pnstrdup(text, length), form_names[form]))
            held.form = static_cast<Held::Form>(form);
    sscanf(text + length, "(%2d,%2d)", &held.digits, &held.scale);
    return {held.form, Max(held.digits, 1), Max(held.scale, 0)};
}

bool suits(const Held& held, Oid type) {
    if (held.form == Held::signed_zero)
        return type == FLOAT4OID || type == FLOAT8OID;
    return type == NUMERICOID || held.form == Held::plain || held.form == Held::sealed;
}

Vec<Held> load_forms(Oid relid, bool& may_keep) {
    char* rest = pstrdup(option_text(visible_options(relid, may_keep), option_name, ""));
    Vec<Held> forms;
    while (const Text word = strtok_r(rest, " ", &rest))
        forms.push(parse_form(word));
    const Vec<Column> columns = forms.empty() ? Vec<Column>() : columns_of(relid);
    const bool are_of_columns = columns.size() == forms.size() && columns.all([&](const Column& column) {
        return column.number <= forms.size() && suits(forms[column.number - 1], getBaseType(column.type));
    });
    return are_of_columns ? forms : Vec<Held>();
}

Vec<Held> copy_forms(const Vec<Held>& forms) {
    return forms;
}

RelationCache<Vec<Held>, load_forms, copy_forms> form_cache;

} // namespace

Vec<Held> held_columns(Oid relid) {
    return form_cache.get(relid);
}

List* with_held_columns(List* options, const Vec<Held>& columns) {
    const Vec<Text> words = columns.map([](const Held& held) -> Text {
        const bool has_digits = held.form == Held::decimal || held.form == Held::scaled;
        return has_digits ? psprintf("%s(%d,%d)", form_names[held.form], held.digits, held.scale)
                          : form_names[held.form];
    });
    return with_option(options, option_name, words.empty() ? nullptr : join_text(words, " "));
}

Text hidden_column_name(Text column, const Held& held) {
    return held.form == Held::sealed ? column : concat(column, " (extra)");
}

Text new_held_name(Oid relid) {
    uint32 random[2];
    if (!pg_strong_random(random, sizeof random))
        ereport(ERROR, errcode(ERRCODE_SYSTEM_ERROR), errmsg("could not generate random values"));
    return psprintf(name_format, MyDatabaseId, relid, random[0], random[1]);
}

std::optional<TableHolder> holder_of(Text name) {
    TableHolder holder{};
    uint32 random[2] = {};
    sscanf(name, name_format, &holder.database, &holder.relid, &random[0], &random[1]);
    if (!same_text(name, psprintf(name_format, holder.database, holder.relid, random[0], random[1])))
        return std::nullopt;
    return holder;
}

} // namespace braid::catalog
