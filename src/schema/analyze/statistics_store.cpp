#include "schema/analyze/statistics_store.h"

#include <algorithm>
#include <cmath>

#include "catalog/declaration_store.h"
#include "catalog/declaration_text.h"
#include "catalog/options.h"
#include "catalog/system_scan.h"
#include "pg/compat_analyze.h"
#include "pg/subtransaction.h"

extern "C" {
#include <catalog/indexing.h>
#include <optimizer/plancat.h>
#include <utils/array.h>
#include <utils/inval.h>
#include <utils/sortsupport.h>
#include <utils/syscache.h>
#include <utils/typcache.h>
}

namespace braid::schema {
namespace {

VacAttrStats* empty_statistics(const catalog::Column& column) {
    auto* stats = make<VacAttrStats>();
    stats->attrtypid = column.type;
    stats->attrtypmod = column.typmod;
    stats->attrcollid = column.collation;
    stats->tupattnum = column.number;
    stats->anl_context = CurrentMemoryContext;
    for (int slot = 0; slot < STATISTIC_NUM_SLOTS; ++slot) {
        stats->statypid[slot] = column.type;
        get_typlenbyvalalign(column.type, &stats->statyplen[slot], &stats->statypbyval[slot],
                             &stats->statypalign[slot]);
    }
    return stats;
}

void write_statistics(Oid relid, const VacAttrStats& stats) {
    Datum values[Natts_pg_statistic] = {};
    bool nulls[Natts_pg_statistic] = {};
    const auto set = [&](int column, Datum value) { values[column - 1] = value; };
    const auto set_array = [&](int column, ArrayType* array) {
        set(column, PointerGetDatum(array));
        nulls[column - 1] = ARR_NDIM(array) == 0;
    };
    set(Anum_pg_statistic_starelid, ObjectIdGetDatum(relid));
    set(Anum_pg_statistic_staattnum, Int16GetDatum(static_cast<int16>(stats.tupattnum)));
    set(Anum_pg_statistic_stanullfrac, Float4GetDatum(stats.stanullfrac));
    set(Anum_pg_statistic_stawidth, Int32GetDatum(stats.stawidth));
    set(Anum_pg_statistic_stadistinct, Float4GetDatum(stats.stadistinct));
    for (int slot = 0; slot < STATISTIC_NUM_SLOTS; ++slot) {
        set(Anum_pg_statistic_stakind1 + slot, Int16GetDatum(stats.stakind[slot]));
        set(Anum_pg_statistic_staop1 + slot, ObjectIdGetDatum(stats.staop[slot]));
        set(Anum_pg_statistic_stacoll1 + slot, ObjectIdGetDatum(stats.stacoll[slot]));
        Vec<Datum> numbers;
        for (int index = 0; index < stats.numnumbers[slot]; ++index)
            numbers.push(Float4GetDatum(stats.stanumbers[slot][index]));
        set_array(Anum_pg_statistic_stanumbers1 + slot,
                  construct_array(numbers.begin(), numbers.size(), FLOAT4OID, sizeof(float4), true, TYPALIGN_INT));
        set_array(Anum_pg_statistic_stavalues1 + slot,
                  construct_array(stats.stavalues[slot], stats.numvalues[slot], stats.statypid[slot],
                                  stats.statyplen[slot], stats.statypbyval[slot], stats.statypalign[slot]));
    }
    Relation catalog = table_open(StatisticRelationId, RowExclusiveLock);
    HeapTuple tuple = heap_form_tuple(RelationGetDescr(catalog), values, nulls);
    if (HeapTuple old = SearchSysCacheCopy3(STATRELATTINH, ObjectIdGetDatum(relid),
                                            values[Anum_pg_statistic_staattnum - 1], BoolGetDatum(false)))
        CatalogTupleUpdate(catalog, &old->t_self, tuple);
    else
        CatalogTupleInsert(catalog, tuple);
    table_close(catalog, RowExclusiveLock);
}

void add_slot(VacAttrStats& stats, int16 kind, Oid comparison, Vec<Datum> values, const Vec<double>& numbers) {
    const auto slot = std::find(stats.stakind, stats.stakind + STATISTIC_NUM_SLOTS, 0) - stats.stakind;
    stats.stakind[slot] = kind;
    stats.staop[slot] = comparison;
    stats.stacoll[slot] = stats.attrcollid;
    stats.numvalues[slot] = values.size();
    stats.stavalues[slot] = values.begin();
    stats.numnumbers[slot] = numbers.size();
    stats.stanumbers[slot] = numbers.map([](double number) { return static_cast<float4>(number); }).begin();
}

// The source may use another collation.
Vec<Datum> in_hub_order(Vec<Datum> values, Oid less_than, Oid collation) {
    SortSupportData order{.ssup_cxt = CurrentMemoryContext, .ssup_collation = collation};
    PrepareSortSupportFromOrderingOp(less_than, &order);
    qsort_arg(
        values.begin(), values.size(), sizeof(Datum),
        [](const void* left, const void* right, void* support) {
            return ApplySortComparator(*static_cast<const Datum*>(left), false, *static_cast<const Datum*>(right),
                                       false, static_cast<SortSupport>(support));
        },
        &order);
    return values;
}

void store_column(Oid relid, const catalog::Column& column, const ColumnStatistics& source) {
    VacAttrStats& stats = *empty_statistics(column);
    stats.stanullfrac = static_cast<float4>(std::clamp(source.null_fraction, 0.0, 1.0));
    stats.stawidth = source.width > 0 ? source.width : get_typavgwidth(column.type, column.typmod);
    stats.stadistinct = static_cast<float4>(std::max(source.distinct, -1.0));
    const TypeCacheEntry* type = lookup_type_cache(column.type, TYPECACHE_EQ_OPR | TYPECACHE_LT_OPR);
    if (const Vec<Datum> common = typed_values(column, source.common_values);
        OidIsValid(type->eq_opr) && !common.empty() && common.size() == source.common_frequencies.size())
        add_slot(stats, STATISTIC_KIND_MCV, type->eq_opr, common, source.common_frequencies);
    if (const Vec<Datum> bounds = typed_values(column, source.histogram); OidIsValid(type->lt_opr) && bounds.size() > 1)
        add_slot(stats, STATISTIC_KIND_HISTOGRAM, type->lt_opr, in_hub_order(bounds, type->lt_opr, column.collation),
                 {});
    if (OidIsValid(type->lt_opr) && source.correlation != 0)
        add_slot(stats, STATISTIC_KIND_CORRELATION, type->lt_opr, {}, {source.correlation});
    write_statistics(relid, stats);
}

} // namespace

AttrNumber column_reading(const catalog::RemoteTable& table, Text remote_name) {
    for (int index = 0; index < table.column_names.size(); ++index)
        if (same_text(table.column_names[index], remote_name))
            return static_cast<AttrNumber>(index + 1);
    return InvalidAttrNumber;
}

Vec<Datum> typed_values(const catalog::Column& column, const Vec<Text>& values) {
    Oid function = InvalidOid;
    Oid parameter = InvalidOid;
    FmgrInfo input;
    getTypeInputInfo(getBaseType(column.type), &function, &parameter);
    fmgr_info(function, &input);
    Vec<Datum> typed;
    int next = 0;
    const auto read_the_rest = [&] {
        for (; next < values.size(); ++next)
            if (Text value = values[next])
                typed.push(InputFunctionCall(&input, const_cast<char*>(value), parameter, -1));
    };
    while (next < values.size() && pg::attempt(read_the_rest) != nullptr)
        ++next; // past the value that failed
    return typed;
}

void store_column_statistics(const catalog::RemoteTable& table, const TableStatistics& statistics) {
    for (const catalog::Column& column : catalog::columns_of(table.relid))
        for (const ColumnStatistics& source : statistics.columns)
            if (same_text(source.name, table.column_names[column.number - 1])) {
                store_column(table.relid, column, source);
                break;
            }
    CommandCounterIncrement();
}

void store_sample_statistics(Relation relation, HeapTuple* rows, int count, double total_rows) {
    const auto fetch = [](VacAttrStats* stats, int row, bool* is_null) {
        return heap_getattr(stats->rows[row], stats->tupattnum, stats->tupDesc, is_null);
    };
    for (const catalog::Column& column : catalog::columns_of(RelationGetRelid(relation))) {
        VacAttrStats* stats = empty_statistics(column);
        stats->attrtype =
            reinterpret_cast<Form_pg_type>(GETSTRUCT(SearchSysCacheCopy1(TYPEOID, ObjectIdGetDatum(column.type))));
        stats->rows = rows;
        stats->tupDesc = RelationGetDescr(relation);
        pg::use_default_target(stats);
        if (count > 0 && std_typanalyze(stats))
            stats->compute_stats(stats, fetch, count, total_rows);
        if (stats->stats_valid)
            write_statistics(RelationGetRelid(relation), *stats);
    }
    CommandCounterIncrement();
}

void store_size(Oid relid, double rows, BlockNumber pages) {
    Relation catalog = table_open(RelationRelationId, RowExclusiveLock);
    HeapTuple tuple = SearchSysCacheCopy1(RELOID, ObjectIdGetDatum(relid));
    auto* form = reinterpret_cast<Form_pg_class>(GETSTRUCT(tuple));
    form->reltuples = static_cast<float4>(rows);
    form->relpages = static_cast<int32>(pages);
    CatalogTupleUpdate(catalog, &tuple->t_self, tuple);
    table_close(catalog, RowExclusiveLock);
    CommandCounterIncrement();
}

void store_indexes(const catalog::RemoteTable& table, const TableStatistics& statistics) {
    catalog::Meaning meaning{};
    for (const Names& index : statistics.indexes) {
        Vec<AttrNumber> columns;
        for (Text name : index) {
            const AttrNumber column = column_reading(table, name);
            if (column == InvalidAttrNumber)
                break;
            columns.push_unique(column);
        }
        if (!columns.empty())
            meaning.indexes.push_unique(columns);
    }
    List* options = catalog::stored_options(table.relid);
    Text indexes = catalog::write_declaration(table.relid, "source_indexes", meaning);
    if (!same_text(indexes, catalog::option_text(options, "source_indexes")))
        catalog::store_options(table.relid, catalog::with_option(options, "source_indexes", indexes));
}

BlockNumber pages_of(Oid relid, const TableStatistics& statistics) {
    constexpr double assumed_rows = 10000;
    const double row_bytes = get_relation_data_width(relid, nullptr) + MAXALIGN(SizeofHeapTupleHeader);
    const double pages = statistics.pages >= 0
                             ? statistics.pages
                             : (statistics.rows >= 0 ? statistics.rows : assumed_rows) * row_bytes / BLCKSZ;
    return static_cast<BlockNumber>(std::clamp<double>(std::ceil(pages), 1, PG_INT32_MAX));
}

} // namespace braid::schema
