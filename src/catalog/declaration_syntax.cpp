#include "catalog/declaration_syntax.h"

extern "C" {
#include <common/keywords.h>
#include <parser/parser.h>
#include <parser/scanner.h>
}

namespace braid::catalog {
namespace {

[[noreturn]] void refuse(Text text, Text example) {
    ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("malformed declaration \"%s\"", text),
            errhint("Write it like this: %s.", example));
}

// Null if the text ends the statement and begins another. A line break ends any comment that the text ends with.
Node* parse_within(Text before, Text text, Text after) {
    List* statements = raw_parser(concat(before, text, "\n", after), RAW_PARSE_DEFAULT);
    return list_length(statements) == 1 ? nth<RawStmt>(statements, 0)->stmt : nullptr;
}

Constraint* parse_constraint(Text before, Text text, Text after) {
    auto* statement = AS(AlterTableStmt, parse_within(concat("ALTER TABLE t ADD ", before), text, after));
    if (statement == nullptr || list_length(statement->cmds) != 1)
        return nullptr;
    return AS(Constraint, nth<AlterTableCmd>(statement->cmds, 0)->def);
}

Vec<Text> names_in(List* strings) {
    return vec_of<String>(strings).map([](String* name) -> Text { return name->sval; });
}

// Calls visit(token, position), at last with the token 0.
template <typename Visitor> void each_token(Text text, Visitor visit) {
    core_yy_extra_type state;
    core_yyscan_t scanner = scanner_init(text, &state, &ScanKeywords, ScanKeywordTokens);
    for (int token = -1; token != 0;) {
        core_YYSTYPE value;
        YYLTYPE position = 0;
        token = core_yylex(&value, &position, scanner);
        visit(token, position);
    }
    scanner_finish(scanner);
}

} // namespace

Vec<Text> split_items(Text text) {
    Vec<Text> items;
    int start = -1;
    each_token(text, [&](int token, int position) {
        if (token != 0 && token != ';') {
            start = start < 0 ? position : start;
        } else if (start >= 0) {
            items.push(token == 0 ? text + start : pnstrdup(text + start, position - start));
            start = -1;
        }
    });
    return items;
}

void check_declaration_limits(Text text) {
    constexpr Text hint = "Put a long condition into a function. The limit also holds for the form in which a "
                          "declaration is stored, with all its brackets and casts.";
    if (strlen(text) > longest_declaration)
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("declaration is longer than %d bytes", longest_declaration), errhint("%s", hint));
    int depth = 0;
    each_token(text, [&](int token, int /*position*/) {
        depth += token == '(' || token == '[' ? 1 : token == ')' || token == ']' ? -1 : 0;
        if (depth > deepest_declaration)
            ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
                    errmsg("declaration is nested more than %d levels deep", deepest_declaration), errhint("%s", hint));
    });
}

KeySyntax parse_key(Text text) {
    constexpr Text example = "(a, b)";
    const Vec<Text> items = split_items(text);
    if (items.size() != 1)
        refuse(text, example);
    const bool is_bare = items[0][0] != '(';
    auto* index = AS(
        IndexStmt, parse_within(is_bare ? "CREATE INDEX ON t (" : "CREATE INDEX ON t ", items[0], is_bare ? ")" : ""));
    if (index == nullptr || index->indexIncludingParams != NIL || index->options != NIL || index->tableSpace != nullptr)
        refuse(text, example);
    KeySyntax key{.condition = index->whereClause};
    for (IndexElem* element : each<IndexElem>(index->indexParams)) {
        if (element->name == nullptr || element->collation != NIL || element->opclass != NIL)
            refuse(text, example);
        key.columns.push(element->name);
    }
    return key;
}

ForeignKeySyntax parse_foreign_key(Text text) {
    Constraint* key = text[0] == '(' ? parse_constraint("FOREIGN KEY ", text, "") : nullptr;
    if (key == nullptr || key->deferrable || key->skip_validation)
        refuse(text, "(a, b) REFERENCES schema.table (x, y)");
    return {names_in(key->fk_attrs), key->pktable, names_in(key->pk_attrs)};
}

Node* parse_condition(Text text) {
    const Vec<Text> items = split_items(text);
    Constraint* check = items.size() == 1 ? parse_constraint("CHECK (", items[0], ")") : nullptr;
    if (check == nullptr)
        refuse(text, "sold_on >= DATE '2026-01-01'");
    return check->raw_expr;
}

List* parse_option_list(Text text) {
    auto* statement = AS(CreateFdwStmt, parse_within("CREATE FOREIGN DATA WRAPPER w OPTIONS (", text, ")"));
    if (statement == nullptr)
        refuse(text, "primary_key 'a, b'");
    return statement->options;
}

} // namespace braid::catalog
