#include "schema/combine/union_view.h"

#include "pg/enums.h"
#include "pg/labels.h"
#include "pg/walk.h"
#include "schema/views/dependents.h"

extern "C" {
#include <common/hashfn.h>
#include <parser/parse_coerce.h>
#include <parser/parsetree.h>
#include <utils/ruleutils.h>
#include <utils/syscache.h>
}

namespace braid::combining {
namespace {

struct ValueType {
    Oid type;
    int32 typmod;
    Oid collation;
    bool operator==(const ValueType&) const = default;
};

ValueType type_of_column(Oid relid, AttrNumber number) {
    ValueType type{};
    get_atttypetypmodcoll(relid, number, &type.type, &type.typmod, &type.collation);
    return type;
}

// A shard that was attached in the middle of a migration has an enum of its own. As text, it would lose its order.
Oid fullest_enum(const Vec<ValueType>& types) {
    const Vec<Oid> bases = types.map([](const ValueType& one) { return getBaseType(one.type); });
    const bool are_arrays = bases.all([](Oid type) { return type_is_array(type); });
    const Vec<Oid> enums = are_arrays ? bases.map(get_element_type) : bases;
    if (!enums.all(type_is_enum))
        return InvalidOid;
    const int position = pg::fullest_of(enums.map(pg::labels_of));
    return position >= 0 ? bases[position] : InvalidOid;
}

// As UNION would choose, or text where that would fail.
Oid common_base_type(const Vec<ValueType>& types) {
    if (const Oid fullest = fullest_enum(types); OidIsValid(fullest))
        return fullest;
    List* values =
        list_from(types.map([](const ValueType& one) { return makeNullConst(getBaseType(one.type), -1, InvalidOid); }));
    const Oid common = select_common_type(nullptr, values, nullptr, nullptr);
    return OidIsValid(common) && verify_common_type(common, values) ? common : TEXTOID;
}

ValueType common_type(const UnionView& view, const UnionColumn& column) {
    Vec<ValueType> types;
    for (int index = 0; index < view.branches.size(); ++index)
        if (column.sources[index] != 0)
            types.push_unique(type_of_column(view.branches[index].relid, column.sources[index]));
    // A domain may not allow the NULL of a shard that lacks the column.
    const bool has_null_domain = column.sources.contains(0) && getBaseType(types[0].type) != types[0].type;
    if (types.size() == 1 && !has_null_domain)
        return types[0];
    const Oid type = common_base_type(types);
    const bool keeps_collation = type_is_collatable(type) && OidIsValid(types[0].collation);
    return {type, -1, keeps_collation ? types[0].collation : get_typcollation(type)};
}

Text value_sql(Oid relid, AttrNumber source, const ValueType& wanted) {
    const Text value = source != 0 ? concat("t.", quote_identifier(get_attname(relid, source, false))) : "NULL";
    const ValueType held = source != 0 ? type_of_column(relid, source) : ValueType{};
    if (held == wanted)
        return value;
    // Enums have no cast to each other.
    const Text label_cast = source != 0 && OidIsValid(pg::enum_within(wanted.type)) ? "::text" : "";
    const Text converted = concat(value, label_cast, "::", format_type_with_typemod(wanted.type, wanted.typmod));
    const Oid collation = OidIsValid(held.collation) ? held.collation : get_typcollation(wanted.type);
    const bool needs_collation = OidIsValid(wanted.collation) && collation != wanted.collation;
    return needs_collation ? concat(converted, " COLLATE ", generate_collation_name(wanted.collation)) : converted;
}

// In nested halves, as a chain of a thousand branches would be as deep.
Text union_of(const Vec<Text>& selects, int first, int count) {
    if (count == 1)
        return selects[first];
    return concat("(", union_of(selects, first, count / 2), " UNION ALL ",
                  union_of(selects, first + count / 2, count - count / 2), ")");
}

bool has_column(Oid relid, AttrNumber number) {
    HeapTuple tuple = SearchSysCacheCopyAttNum(relid, number);
    return tuple != nullptr;
}

// With a null shard unless the SELECT is one that union_query wrote, on a table that still exists.
Branch branch_of(const Query* select, int column_count) {
    const List* from = select->jointree->fromlist;
    const RangeTblRef* only = list_length(from) == 1 ? AS(RangeTblRef, linitial(from)) : nullptr;
    if (only == nullptr || list_length(select->targetList) != column_count)
        return {};
    const Const* tag = AS(Const, nth<TargetEntry>(select->targetList, 0)->expr);
    const Oid relid = rt_fetch(only->rtindex, select->rtable)->relid;
    if (tag == nullptr || tag->consttype != TEXTOID || tag->constisnull || !catalog::has_rows(relid))
        return {};
    return {TextDatumGetCString(tag->constvalue), relid};
}

AttrNumber source_of(const TargetEntry* output, Oid relid) {
    AttrNumber source = 0;
    each_node(output->expr, [&](Node* node) {
        if (const Var* column = AS(Var, node); column != nullptr && column->varattno > 0)
            source = column->varattno;
    });
    return source != 0 && has_column(relid, source) ? source : AttrNumber{0};
}

// The column that other branches call by this name, or that has it in the view, and that this branch has yet to fill.
UnionColumn* column_awaiting(UnionView& view, int branch, Text name) {
    for (UnionColumn& column : view.columns) {
        if (column.sources[branch] != 0)
            continue;
        if (same_text(column.name, name))
            return &column;
    }
    for (UnionColumn& column : view.columns)
        for (int other = 0; column.sources[branch] == 0 && other < view.branches.size(); ++other)
            if (column.sources[other] != 0 &&
                same_text(get_attname(view.branches[other].relid, column.sources[other], false), name))
                return &column;
    return nullptr;
}

} // namespace

UnionView read_union(Oid view) {
    const Vec<catalog::Column> columns = catalog::columns_of(view);
    const Query* query = schema::query_of_view(view);
    Vec<const Query*> selects{query};
    for (const RangeTblEntry* entry : each<RangeTblEntry>(query->rtable))
        if (entry->rtekind == RTE_SUBQUERY)
            selects.push(entry->subquery);
    UnionView result;
    for (int index = 1; index < columns.size(); ++index)
        result.columns.push({columns[index].name});
    for (const Query* select : selects) {
        const Branch branch = columns.empty() ? Branch{} : branch_of(select, columns.size());
        if (branch.shard == nullptr)
            continue;
        result.branches.push(branch);
        for (int index = 0; index < result.columns.size(); ++index)
            result.columns[index].sources.push(
                source_of(nth<TargetEntry>(select->targetList, index + 1), branch.relid));
    }
    return result;
}

UnionView with_shards(const UnionView& view, const Combination& combination, Shards& shards, Text name) {
    UnionView result;
    for (const UnionColumn& column : view.columns)
        result.columns.push({column.name});
    for (Text shard : combination.shards) {
        const Branch* old =
            std::ranges::find_if(view.branches, [&](const Branch& branch) { return same_text(branch.shard, shard); });
        const bool is_new = old == view.branches.end();
        const Oid relid = is_new ? shards.table(shard, name) : old->relid;
        if (!OidIsValid(relid))
            continue;
        result.branches.push({shard, relid});
        const auto position = static_cast<int>(old - view.branches.begin());
        for (int index = 0; index < view.columns.size(); ++index)
            result.columns[index].sources.push(is_new ? AttrNumber{0} : view.columns[index].sources[position]);
    }
    return result;
}

UnionView with_current_columns(UnionView view, Text tag) {
    const auto is_taken = [&](Text name) {
        return same_text(name, tag) ||
               view.columns.any([&](const UnionColumn& column) { return same_text(column.name, name); });
    };
    for (int branch = 0; branch < view.branches.size(); ++branch) {
        for (const catalog::Column& own : catalog::columns_of(view.branches[branch].relid)) {
            if (view.columns.any([&](const UnionColumn& column) { return column.sources[branch] == own.number; }))
                continue;
            UnionColumn* column = column_awaiting(view, branch, own.name);
            if (column == nullptr) {
                view.columns.push({schema::free_name(own.name, is_taken),
                                   view.branches.map([](const Branch&) { return AttrNumber{0}; })});
                column = &view.columns.back();
            }
            column->sources[branch] = own.number;
        }
    }
    view.columns = view.columns.where(
        [](const UnionColumn& column) { return column.sources.any([](AttrNumber source) { return source != 0; }); });
    return view;
}

Text agreed_name(const UnionView& view, const UnionColumn& column) {
    Text agreed = nullptr;
    for (int index = 0; index < view.branches.size(); ++index) {
        if (column.sources[index] == 0)
            continue;
        const Text name = get_attname(view.branches[index].relid, column.sources[index], false);
        if (agreed != nullptr && !same_text(agreed, name))
            return nullptr;
        agreed = name;
    }
    return agreed;
}

Text union_query(const UnionView& view, Text tag) {
    const Vec<ValueType> types = view.columns.map([&](const UnionColumn& column) { return common_type(view, column); });
    Vec<Text> selects;
    for (const Branch& branch : view.branches) {
        Vec<Text> outputs{concat(quote_literal_cstr(branch.shard), "::text AS ", quote_identifier(tag))};
        for (int index = 0; index < view.columns.size(); ++index) {
            const UnionColumn& column = view.columns[index];
            const Text value = value_sql(branch.relid, column.sources[selects.size()], types[index]);
            outputs.push(concat(value, " AS ", quote_identifier(column.name)));
        }
        selects.push(
            concat("SELECT ", join_text(outputs, ", "), " FROM ", catalog::qualified_name(branch.relid), " t"));
    }
    return union_of(selects, 0, selects.size());
}

Text union_digest(const UnionView& view, Text tag) {
    Vec<Text> parts{union_query(view, tag)};
    for (const UnionColumn& column : view.columns) {
        const ValueType type = common_type(view, column);
        parts.push(format_type_with_typemod(type.type, type.typmod));
        parts.push(OidIsValid(type.collation) ? generate_collation_name(type.collation) : "");
    }
    const Text all = join_text(parts, "\n");
    return psprintf(UINT64_FORMAT,
                    hash_bytes_extended(reinterpret_cast<const unsigned char*>(all), static_cast<int>(strlen(all)), 0));
}

bool has_same_columns(Oid relid, const UnionView& view) {
    const Vec<catalog::Column> columns = catalog::columns_of(relid);
    if (columns.size() != view.columns.size() + 1)
        return false;
    for (int index = 0; index < view.columns.size(); ++index) {
        const catalog::Column& column = columns[index + 1];
        if (!same_text(column.name, view.columns[index].name) ||
            common_type(view, view.columns[index]) != ValueType{column.type, column.typmod, column.collation})
            return false;
    }
    return true;
}

} // namespace braid::combining
