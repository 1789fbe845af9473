#include "catalog/declaration_text.h"

#include "catalog/columns.h"
#include "catalog/declaration_store.h"
#include "catalog/declaration_syntax.h"
#include "catalog/local_constraints.h"
#include "catalog/options.h"
#include "pg/fixed_settings.h"
#include "pg/subtransaction.h"

extern "C" {
#include <access/relation.h>
#include <access/sysattr.h>
#include <catalog/namespace.h>
#include <catalog/pg_class_d.h>
#include <optimizer/optimizer.h>
#include <parser/parse_clause.h>
#include <parser/parse_collate.h>
#include <parser/parse_oper.h>
#include <parser/parse_relation.h>
#include <utils/ruleutils.h>
#include <utils/syscache.h>
}

namespace braid::catalog {
namespace {

struct DeclarationReader {
    Oid relid;
    Text option;
    Reading reading;
    Meaning& meaning;
};

void name_the_option(void* argument) {
    const auto* reader = static_cast<DeclarationReader*>(argument);
    errposition(0); // it would point into the statement that wraps the option's text
    errcontext("%s of \"%s\"", reader->option, get_rel_name(reader->relid));
}

Vec<AttrNumber> find_columns(Oid relid, const Vec<Text>& names) {
    Vec<AttrNumber> columns;
    for (Text name : names) {
        const AttrNumber column = get_attnum(relid, name);
        if (column <= 0)
            ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
                    errmsg("column \"%s\" of relation \"%s\" does not exist", name, get_rel_name(relid)));
        if (columns.contains(column))
            ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN), errmsg("column \"%s\" appears twice", name));
        columns.push(column);
    }
    return columns;
}

Expr* analyze_condition(Oid relid, Node* syntax, Alias* alias = nullptr) {
    Relation relation = relation_open(relid, AccessShareLock);
    ParseState* state = make_parsestate(nullptr);
    addNSItemToQuery(state, addRangeTableEntryForRelation(state, relation, AccessShareLock, alias, false, true), false,
                     true, true);
    Node* condition = transformWhereClause(state, syntax, EXPR_KIND_CHECK_CONSTRAINT, "the condition");
    assign_expr_collations(state, condition);
    free_parsestate(state);
    relation_close(relation, AccessShareLock);

    if (contain_volatile_functions(condition))
        ereport(ERROR, errcode(ERRCODE_INVALID_OBJECT_DEFINITION), errmsg("the condition calls a volatile function"),
                errhint("Declare the function STABLE if its result cannot change within a statement."));
    for (Var* var : each<Var>(pull_var_clause(condition, 0)))
        if (var->varattno <= 0)
            ereport(ERROR, errcode(ERRCODE_INVALID_COLUMN_REFERENCE),
                    errmsg("the condition may refer only to ordinary columns"));
    return expr_of(condition);
}

// Even parsing can run code, such as a domain's check, so a stored condition is never read with the reader's rights.
template <typename Body> void as_owner(Oid relid, Body body) {
    Oid user = InvalidOid;
    int security = 0;
    GetUserIdAndSecContext(&user, &security);
    SetUserIdAndSecContext(owner_of(relid), security | SECURITY_RESTRICTED_OPERATION);
    pg::with_fixed_settings(body);
    SetUserIdAndSecContext(user, security);
}

template <typename Parse> Expr* read_condition(const DeclarationReader& reader, Parse parse) {
    if (reader.reading == Reading::typed)
        return analyze_condition(reader.relid, parse());
    Expr* condition = nullptr;
    as_owner(reader.relid, [&] { condition = analyze_condition(reader.relid, parse()); });
    return condition;
}

Alias* alias_of(Oid relid, const Vec<Text>& column_names) {
    return makeAlias(get_rel_name(relid),
                     list_from(column_names.map([](Text name) { return makeString(pstrdup(name)); })));
}

Vec<AttrNumber> read_columns(Oid relid, Text text) {
    const KeySyntax key = parse_key(text);
    if (key.condition != nullptr)
        ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("only unique_keys may have a WHERE clause"));
    return find_columns(relid, key.columns);
}

Vec<AttrNumber> primary_key_of(const DeclarationReader& reader, Oid table) {
    Text declared = option_text(stored_options(table), "primary_key");
    Vec<AttrNumber> key = declared != nullptr ? read_columns(table, declared) : local_constraints(table).primary_key;
    if (key.empty() && reader.reading != Reading::stored)
        ereport(ERROR, errcode(ERRCODE_INVALID_FOREIGN_KEY),
                errmsg("referenced relation \"%s\" has no primary key", get_rel_name(table)),
                errhint("Name the referenced columns, or state the key with braid.declare."));
    return key;
}

Oid find_referenced_table(const DeclarationReader& reader, const RangeVar* name) {
    if (reader.reading == Reading::typed)
        return RangeVarGetRelid(name, NoLock, false);
    // Unlike RangeVarGetRelid this needs no privilege on the schema, so all roles get one answer.
    return name->schemaname == nullptr ? InvalidOid
                                       : get_relname_relid(name->relname, get_namespace_oid(name->schemaname, true));
}

void check_foreign_key(Oid relid, const ForeignKey& key) {
    if (key.columns.size() != key.referenced_columns.size())
        ereport(ERROR, errcode(ERRCODE_INVALID_FOREIGN_KEY),
                errmsg("the numbers of referencing and referenced columns differ"));
    if (get_rel_persistence(key.referenced_table) == RELPERSISTENCE_TEMP)
        ereport(ERROR, errcode(ERRCODE_INVALID_FOREIGN_KEY), errmsg("cannot reference a temporary relation"));
    for (int index = 0; index < key.columns.size(); ++index)
        ReleaseSysCache(oper(nullptr, list_of(makeString(pstrdup("="))), get_atttype(relid, key.columns[index]),
                             get_atttype(key.referenced_table, key.referenced_columns[index]), false, -1));
}

void read_foreign_key(const DeclarationReader& reader, Text text) {
    const ForeignKeySyntax syntax = parse_foreign_key(text);
    ForeignKey key{find_columns(reader.relid, syntax.columns), find_referenced_table(reader, syntax.table)};
    if (OidIsValid(key.referenced_table))
        key.referenced_columns = syntax.referenced_columns.empty()
                                     ? primary_key_of(reader, key.referenced_table)
                                     : find_columns(key.referenced_table, syntax.referenced_columns);
    if (key.columns.size() != key.referenced_columns.size() && reader.reading != Reading::typed) {
        reader.meaning.lacks_referenced_table = true;
        return;
    }
    if (reader.reading == Reading::typed)
        check_foreign_key(reader.relid, key);
    reader.meaning.keys.foreign_keys.push(key);
}

void read_item(const DeclarationReader& reader, Text text) {
    Declarations& keys = reader.meaning.keys;
    if (same_text(reader.option, "primary_key")) {
        keys.primary_key = read_columns(reader.relid, text);
    } else if (same_text(reader.option, "required_filter")) {
        keys.required_filter = read_columns(reader.relid, text);
    } else if (same_text(reader.option, "source_indexes")) {
        reader.meaning.indexes.push(read_columns(reader.relid, text));
    } else if (same_text(reader.option, "foreign_keys")) {
        read_foreign_key(reader, text);
    } else if (same_text(reader.option, "unique_keys")) {
        const KeySyntax key = parse_key(text);
        const auto condition = [&] { return parse_key(text).condition; };
        keys.unique_keys.push({find_columns(reader.relid, key.columns),
                               key.condition == nullptr ? nullptr : read_condition(reader, condition)});
    } else {
        reader.meaning.predicate = read_condition(reader, [&] { return parse_condition(text); });
    }
}

Text write_items(const Vec<Text>& items) {
    return items.empty() ? nullptr : join_text(items, "; ");
}

} // namespace

void read_declaration(Oid relid, Text option, Text text, Reading reading, Meaning& meaning) {
    if (text == nullptr)
        return;
    DeclarationReader reader{relid, option, reading, meaning};
    ErrorContextCallback context{error_context_stack, name_the_option, &reader};
    error_context_stack = &context;
    check_declaration_limits(text);
    const bool is_list = is_list_option(option);
    // Without a key queries only get slower. Without a predicate or a required filter they would mean something else.
    const bool may_go = reading == Reading::surviving && (is_list || same_text(option, "primary_key"));
    const Vec<Text> items = is_list ? split_items(text) : Vec<Text>{text};
    for (Text item : items)
        if (may_go)
            pg::attempt([&] { read_item(reader, item); });
        else
            read_item(reader, item);
    error_context_stack = context.previous;
}

Expr* read_source_condition(Oid relid, Text text, const Vec<Text>& column_names) {
    return pg::with_fixed_settings(
        [&] { return analyze_condition(relid, parse_condition(text), alias_of(relid, column_names)); });
}

bool is_respelt_condition(Oid relid, Text text, Text respelt, const Vec<Text>& column_names) {
    const Text date_style = pstrdup(GetConfigOption("datestyle", false, false));
    const Text interval_style = pstrdup(GetConfigOption("intervalstyle", false, false));
    bool is_same = false;
    as_owner(relid, [&] {
        const Expr* first = read_source_condition(relid, text, column_names);
        pg::set_locally("datestyle", date_style);
        pg::set_locally("intervalstyle", interval_style);
        is_same = equal(first, analyze_condition(relid, parse_condition(respelt), alias_of(relid, column_names)));
    });
    return is_same;
}

Text write_condition(Oid relid, const Expr* condition) {
    return pg::with_fixed_settings([&]() -> Text {
        return deparse_expression(node_of(condition), deparse_context_for(get_rel_name(relid), relid), false, false);
    });
}

Text write_declaration(Oid relid, Text option, const Meaning& meaning) {
    const auto key_text = [](Oid table, const Vec<AttrNumber>& columns) {
        return concat("(", column_list(table, columns), ")");
    };
    const Declarations& keys = meaning.keys;
    if (same_text(option, "primary_key"))
        return keys.primary_key.empty() ? nullptr : column_list(relid, keys.primary_key);
    if (same_text(option, "required_filter"))
        return keys.required_filter.empty() ? nullptr : column_list(relid, keys.required_filter);
    if (same_text(option, "source_indexes"))
        return write_items(meaning.indexes.map([&](const Vec<AttrNumber>& index) { return key_text(relid, index); }));
    if (same_text(option, "foreign_keys"))
        return write_items(keys.foreign_keys.map([&](const ForeignKey& key) {
            return concat(key_text(relid, key.columns), " REFERENCES ", qualified_name(key.referenced_table), " ",
                          key_text(key.referenced_table, key.referenced_columns));
        }));
    if (same_text(option, "unique_keys"))
        return write_items(keys.unique_keys.map([&](const UniqueKey& key) {
            Text columns = key_text(relid, key.columns);
            return key.condition == nullptr ? columns
                                            : concat(columns, " WHERE ", write_condition(relid, key.condition));
        }));
    return meaning.predicate == nullptr ? nullptr : write_condition(relid, meaning.predicate);
}

} // namespace braid::catalog
