#include "cost/statistics.h"

#include <optional>

#include "catalog/columns.h"
#include "cost/constants.h"
#include "query/expr.h"
#include "query/facts.h"
#include "query/workspace.h"
#include "remote/traits.h"
#include "writer/writer.h"

extern "C" {
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_statistic.h>
#include <optimizer/optimizer.h>
#include <optimizer/plancat.h>
#include <utils/rel.h>
#include <utils/selfuncs.h>
#include <utils/syscache.h>
}

namespace braid {
namespace {

TableSize measure(const Rel* leaf) {
    Relation relation = table_open(leaf->table->relid, NoLock);
    double rows = relation->rd_rel->reltuples;
    if (RELKIND_HAS_TABLE_AM(relation->rd_rel->relkind)) {
        BlockNumber pages = 0;
        double visible = 0;
        estimate_rel_size(relation, nullptr, &pages, &rows, &visible);
    }
    const double row_bytes =
        assumed::row_header_bytes + assumed::bytes_per_attribute * RelationGetNumberOfAttributes(relation);
    table_close(relation, NoLock);
    if (rows < 0 && leaf->op == Op::scan) {
        const Site site = leaf->table->copies[0].site;
        const bool may_ask = workspace->sites[site].will_be_contacted && leaf->table->copies.size() == 1;
        rows = remote::remote_row_count(endpoint_of(site), leaf->table->relid,
                                        may_ask ? remote::Contact::if_needed : remote::Contact::never);
    }
    rows = rows < 0 ? assumed::rows_of_unknown_table : Max(rows, 1.0);
    return {rows, rows * row_bytes / BLCKSZ};
}

TableSize size_of(const Rel* leaf) {
    if (leaf->table == nullptr) // a trigger's transition table
        return {Max(leaf->entry->enrtuples, 1.0), 1};
    return workspace->table_sizes.get(leaf->table->relid, [&] { return measure(leaf); });
}

HeapTuple find_statistics(const Rel* leaf, int number) {
    if (leaf->table == nullptr)
        return nullptr;
    for (const bool inherited : {leaf->table->with_children, false})
        if (HeapTuple tuple = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(leaf->table->relid),
                                              Int16GetDatum(static_cast<int16>(number)), BoolGetDatum(inherited)))
            return tuple;
    return nullptr;
}

std::optional<double> as_whole_number(Datum value, Oid type) {
    switch (type) {
    case INT2OID:
        return DatumGetInt16(value);
    case INT4OID:
    case DATEOID:
        return DatumGetInt32(value);
    case INT8OID:
        return static_cast<double>(DatumGetInt64(value));
    default:
        return std::nullopt;
    }
}

void widen_by_slot(SampledRange& range, HeapTuple statistics, int kind) {
    AttStatsSlot slot;
    if (!get_attstatsslot(&slot, statistics, kind, InvalidOid, ATTSTATSSLOT_VALUES))
        return;
    for (int index = 0; index < slot.nvalues; ++index)
        if (const std::optional<double> value = as_whole_number(slot.values[index], slot.valuetype))
            range = {Min(range.lowest, *value), Max(range.highest, *value)};
    free_attstatsslot(&slot);
}

Expr* over_attributes(const Expr* condition, const Rel* leaf) {
    return replace_nodes(condition, [&](Node* node) -> Expr* {
        if (const Var* column = AS(Var, node); column != nullptr && leaf->columns.contains(column->varno))
            return expr_of(makeVar(1, static_cast<AttrNumber>(origin_of(leaf, column->varno)), column->vartype,
                                   column->vartypmod, column->varcollid, 0));
        if (!IsA(node, Var) && !IsA(node, SubPlan))
            return nullptr;
        Param* unknown = makeNode(Param);
        unknown->paramkind = PARAM_EXEC;
        unknown->paramtype = exprType(node);
        unknown->paramtypmod = -1;
        return expr_of(unknown);
    });
}

} // namespace

bool is_analyzed(Oid relid) {
    Relation relation = table_open(relid, AccessShareLock);
    const bool has_size = relation->rd_rel->reltuples >= 0;
    table_close(relation, AccessShareLock);
    return has_size;
}

double table_rows(const Rel* leaf) {
    return size_of(leaf).rows;
}

double table_pages(const Rel* leaf) {
    return size_of(leaf).pages;
}

ColumnStatistics column_statistics(const Rel* leaf, Col column) {
    const double rows = table_rows(leaf);
    const ColumnType type = type_of(column);
    HeapTuple tuple = find_statistics(leaf, origin_of(leaf, column));
    if (tuple == nullptr) {
        const double distinct = seems_unique(leaf, Cols::only(column)) ? rows
                                : type.type == BOOLOID                 ? 2
                                                                       : DEFAULT_NUM_DISTINCT;
        return {Min(distinct, rows), 0, 0, get_typavgwidth(type.type, type.typmod), true};
    }
    const auto* stored = reinterpret_cast<Form_pg_statistic>(GETSTRUCT(tuple));
    const double distinct = stored->stadistinct < 0 ? -stored->stadistinct * rows : stored->stadistinct;
    ColumnStatistics statistics{distinct > 0 ? Max(distinct, 1.0) : DEFAULT_NUM_DISTINCT, stored->stanullfrac, 0,
                                stored->stawidth};
    AttStatsSlot slot;
    if (get_attstatsslot(&slot, tuple, STATISTIC_KIND_CORRELATION, InvalidOid, ATTSTATSSLOT_NUMBERS)) {
        statistics.correlation = slot.nnumbers > 0 ? slot.numbers[0] : 0;
        free_attstatsslot(&slot);
    }
    ReleaseSysCache(tuple);
    return statistics;
}

SampledRange sampled_range(const Rel* leaf, Col column) {
    SampledRange range;
    HeapTuple tuple = find_statistics(leaf, origin_of(leaf, column));
    if (tuple == nullptr)
        return range;
    widen_by_slot(range, tuple, STATISTIC_KIND_MCV);
    widen_by_slot(range, tuple, STATISTIC_KIND_HISTOGRAM);
    ReleaseSysCache(tuple);
    return range;
}

double table_selectivity(const Rel* leaf, const Vec<Expr*>& conditions) {
    RangeTblEntry* entry = makeNode(RangeTblEntry);
    entry->rtekind = leaf->table != nullptr ? RTE_RELATION : RTE_VALUES;
    RelOptInfo* rel = makeNode(RelOptInfo);
    rel->reloptkind = RELOPT_BASEREL;
    rel->relid = 1;
    rel->relids = bms_make_singleton(1);
    rel->rtekind = entry->rtekind;
    rel->rows = rel->tuples = table_rows(leaf);
    if (leaf->table != nullptr) {
        entry->relid = leaf->table->relid;
        entry->relkind = get_rel_relkind(entry->relid);
        entry->inh = entry->relkind == RELKIND_PARTITIONED_TABLE;
        // A partition is read with its parent's privileges, and has none of its own.
        pg::read_statistics_as(rel, entry, catalog::owner_of(entry->relid));
        if (!leaf->table->shows_statistics)
            entry->securityQuals = list_of(makeBoolConst(false, false));
    }
    RangeTblEntry* entries[] = {nullptr, entry};
    RelOptInfo* rels[] = {nullptr, rel};
    PlannerInfo root = *workspace->root;
    root.simple_rte_array = entries;
    root.simple_rel_array = rels;
    root.simple_rel_array_size = lengthof(rels);
    List* clauses = list_from(conditions.map([&](Expr* condition) { return over_attributes(condition, leaf); }));
    return clauselist_selectivity(&root, clauses, 1, JOIN_INNER, nullptr);
}

} // namespace braid
