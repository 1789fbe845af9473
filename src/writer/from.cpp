// Writes what a statement reads from: tables, subqueries, sent rows and their joins.

#include "catalog/tables.h"
#include "pg/types.h"
#include "query/build.h"
#include "query/relay.h"
#include "writer/printer.h"

extern "C" {
#include <funcapi.h>
}

namespace braid {
namespace {

const catalog::RemoteTable* copy_at(const Rel* scan, Site site) {
    for (const Copy& copy : scan->table->copies)
        if (copy.site == site)
            return catalog::remote_table(copy.relid);
    return nullptr;
}

// The sent columns in the order of writing: first those that tell the rows apart.
Vec<Col> sent_order(const From* from) {
    const Cols keys = columns_of(from->leaf->keys);
    return keys.list() + (Cols::of(from->columns) - keys).list();
}

// For the side that a left join nulls. MariaDB and MySQL merge a subquery into its parent, and may then overlook that a
// constant among its outputs has been nulled. They merge none that has a limit.
const From* with_constants_fenced(const From* from) {
    From* fenced = make<From>(*from);
    if (from->left != nullptr) {
        fenced->left = with_constants_fenced(from->left);
        fenced->right = with_constants_fenced(from->right);
    }
    if (from->subquery == nullptr || from->subquery->is_grouped || from->subquery->last >= Clause::limit)
        return fenced;
    Select* select = make<Select>(*from->subquery);
    if (select->outputs.any([](const Expr* output) { return columns_in(output).empty(); }))
        select->count = bigint(PG_INT64_MAX);
    else
        select->from = select->from.map(with_constants_fenced);
    fenced->subquery = select;
    return fenced;
}

} // namespace

Text Printer::column_alias(int index) {
    return psprintf("c%d", index + 1);
}

Text Printer::column_aliases(int count) {
    Vec<Text> names;
    for (int index = 0; index < count; ++index)
        names.push(column_alias(index));
    return count == 0 ? "" : concat("(", join_text(names, ", "), ")");
}

// Names the columns of an item of FROM, as the outputs are written before it.
void Printer::bind(const From* from, Vec<Text>& aliases) {
    if (from->left != nullptr) {
        bind(from->left, aliases);
        return bind(from->right, aliases);
    }
    const Rel* leaf = from->leaf;
    const bool is_table = leaf != nullptr && leaf->op == Op::scan;
    const Text alias = psprintf(is_table ? "r%d" : "s%d", ++aliases_);
    aliases.push(alias);
    const catalog::RemoteTable* remote = is_table ? copy_at(leaf, site_) : nullptr;
    for (const Col column : from->columns) {
        Text name = nullptr;
        if (is_table) {
            const int attribute = origin_of(leaf, column);
            name = attribute < 0 ? type_of(column).name : dialect_.quoted(remote->column_names[attribute - 1]);
            if (!dialect_.is_postgres) {
                bind_table_column(leaf, remote->relid, column, concat(alias, ".", name));
                continue;
            }
            name = pg::is_portable_type(travel_type(type_of(column).type)) ? name : concat(name, "::text");
        } else if (leaf != nullptr && leaf->op == Op::shared) {
            name = column_alias(subquery_at(leaf->id)->columns.index_of(origin_of(leaf, column)));
        } else {
            name = column_alias((leaf == nullptr        ? from->columns
                                 : leaf->op == Op::sent ? sent_order(from)
                                                        : leaf->columns)
                                    .index_of(column));
        }
        bindings_.push({column, concat(alias, ".", name)});
    }
}

void Printer::table(const From* from) {
    const catalog::RemoteTable* remote = copy_at(from->leaf, site_);
    remote::TableUse use{remote->relid, sql_.len};
    if (remote->query != nullptr)
        put("(", remote->query, "\n)"); // the line break ends a trailing comment
    else
        put(from->leaf->relay != nullptr ? concat(dialect_.quoted(from->leaf->relay->catalog), ".") : "",
            dialect_.qualified(remote->schema_name, remote->table_name));
    use.length = sql_.len - use.offset;
    use.columns = from->columns.map([&](Col column) { return static_cast<AttrNumber>(origin_of(from->leaf, column)); });
    tables_.push(use);
}

// The source's planner counts an array's elements, but assumes that few are distinct, and then shuns a hash join.
// DISTINCT ON changes no row here, and tells it better.
void Printer::sent_rows(const From* from) {
    const Rel* rel = from->leaf;
    const Vec<Col> columns = sent_order(from).empty() ? Vec<Col>{rel->columns[0]} : sent_order(from);
    if (!dialect_.is_postgres)
        return spelled_rows(rel, columns);
    put("(SELECT ");
    for (int index = 0; index < rel->keys.size(); ++index)
        appendStringInfo(&sql_, "%s%d%s", index == 0 ? "DISTINCT ON (" : ", ", index + 1,
                         index + 1 == rel->keys.size() ? ") " : "");
    each_separated(columns, ", ", [&](Col column) {
        put("unnest(");
        operand(rel->exprs[rel->columns.index_of(column)]);
        put(") AS ", column_alias(columns.index_of(column)));
    });
    put(")");
}

void Printer::table_function(const Rel* rel) {
    const FuncExpr* call = list_length(rel->entry->functions) == 1 ? AS(FuncExpr, rel->exprs[0]) : nullptr;
    if (call == nullptr || nth<RangeTblFunction>(rel->entry->functions, 0)->funccolnames != NIL)
        return refuse("this kind of function in FROM runs on the hub");
    const Text collation = check_call(call->funcid, call->args, BOOLOID, call->inputcollid);
    for (const Col column : rel->columns)
        if (!pg::is_portable_type(type_of(column).type))
            refuse(concat("the source may not know the type ", format_type_be(type_of(column).type)));
    put(quote_identifier(get_func_name(call->funcid)));
    arguments(call->args, collation, call->funcvariadic);
    put(rel->entry->funcordinality ? " WITH ORDINALITY" : "");
}

void Printer::leaf(const Rel* rel, Text alias) {
    if (rel->op == Op::shared)
        return put(psprintf("w%d ", rel->id), alias);
    if (rel->op == Op::work_table)
        return put(psprintf("t%d ", rel->id), alias);
    if (rel->op == Op::function) {
        table_function(rel);
    } else {
        put("(VALUES (");
        for (int index = 0; index < rel->exprs.size(); ++index) {
            put(index == 0 ? "" : index % rel->columns.size() == 0 ? "), (" : ", ");
            operand(rel->exprs[index]);
        }
        put("))");
    }
    put(" ", alias, column_aliases(rel->columns.size()));
}

void Printer::from_item(const From* from, const Vec<Text>& aliases, int& next_alias) {
    if (from->left != nullptr) {
        put("(");
        from_item(from->left, aliases, next_alias);
        put(from->type == JOIN_LEFT ? " LEFT JOIN " : from->type == JOIN_FULL ? " FULL JOIN " : " JOIN ");
        const bool needs_fence = from->type == JOIN_LEFT && !dialect_.correlates_nullable_side;
        from_item(needs_fence ? with_constants_fenced(from->right) : from->right, aliases, next_alias);
        conditions(" ON ", from->on);
        return put(!from->on.empty() ? ")" : dialect_.is_postgres ? " ON true)" : " ON 1 = 1)");
    }
    const Text alias = aliases[next_alias++];
    // What other sources read from outside is a parameter.
    put(from->is_lateral && dialect_.is_postgres ? "LATERAL " : "");
    if (from->subquery != nullptr) {
        // OFFSET 0 keeps the source from running outer conditions on rows that the subquery hides.
        put(from->is_barrier ? "(SELECT * FROM (" : "(");
        select(from->subquery);
        put(from->is_barrier ? ") b OFFSET 0) " : ") ", alias);
    } else if (from->leaf->op == Op::scan) {
        table(from);
        put(" ", alias);
    } else if (from->leaf->op == Op::sent) {
        sent_rows(from);
        put(" ", alias);
    } else {
        leaf(from->leaf, alias);
    }
}

} // namespace braid
