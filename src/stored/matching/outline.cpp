#include "stored/matching/outline.h"

#include <algorithm>

#include "cost/constants.h"
#include "cost/rows.h"
#include "cost/statistics.h"
#include "query/expr.h"
#include "rules/normalize/normalize.h"
#include "stored/matching/digest.h"
#include "stored/rules/rules.h"

extern "C" {
#include <access/transam.h>
#include <catalog/partition.h>
}

namespace braid::stored {
namespace {

constexpr uint64 all_columns = ~uint64{0};

uint64 bit_of(int number) {
    return uint64{1} << (number & 63);
}

uint64 bits_of(const Rel* table, Cols columns) {
    uint64 bits = 0;
    for (const Col column : columns& outputs(table))
        bits |= bit_of(origin_of(table, column));
    return bits;
}

bool is_extreme(const Expr* call) {
    const Text name = IsA(call, Aggref) ? get_func_name(AS(Aggref, call)->aggfnoid) : nullptr;
    return same_text(name, "min") || same_text(name, "max");
}

// Null unless the aggregate takes the result of an operator or a function.
const Expr* computed_argument(const Expr* call) {
    const Aggref* total = AS(Aggref, call);
    const Expr* argument = total != nullptr && total->args != NIL ? nth<TargetEntry>(total->args, 0)->expr : nullptr;
    return argument != nullptr && (IsA(argument, OpExpr) || IsA(argument, FuncExpr)) ? argument : nullptr;
}

// What is read of the members other than to join them.
struct Reads {
    Cols grouped;
    Cols filtered;
    Cols totals;
    Cols extremes;
    Vec<ColumnPair> joins;

    explicit Reads(const Question& question) {
        for (const Def& key : question.keys)
            grouped |= columns_in(key.value);
        for (const Def& call : question.calls)
            if (IsA(call.value, Aggref))
                (is_extreme(call.value) ? extremes : totals) |= columns_in(call.value);
        Vec<Expr*> conditions = question.block.conditions;
        for (const Member& member : question.block.members)
            conditions.append(member.on.where([](const Expr* term) { return bool(as_equal_columns(term)); }));
        for (const Expr* condition : conditions) {
            if (const ColumnPair pair = as_equal_columns(condition))
                joins.append(Vec<ColumnPair>{pair, {pair.right, pair.left}});
            else if (!IsA(condition, NullTest))
                filtered |= columns_in(condition);
        }
    }

    // With the columns whose joins lead to them.
    Cols reaching(Cols columns) const {
        for (int round = 0; round < joins.size() / 2; ++round)
            for (const ColumnPair& pair : joins)
                columns |= columns.has(pair.right) ? Cols::only(pair.left) : Cols();
        return columns;
    }
};

// What a summary must give of one table of the query.
struct Demand {
    const Rel* table;
    Outline columns;
    Vec<std::pair<Vec<Oid>, uint64>> joins;     // other tables that are read, and the column that leads to them
    Vec<std::pair<uint64, uint64>> expressions; // that are aggregated: their columns and their signature
    Vec<Range> ranges;
    uint64 filtered;

    uint64 lacking_in(const State& state) const {
        const Outline& held = state.outline;
        uint64 keys = columns.keys;
        for (const auto& [others, bits] : joins)
            keys |= others.any([&](Oid other) { return state.tables.contains(other); }) ? 0 : bits;
        for (const auto& [bits, signature] : expressions)
            keys |= (signature & ~held.signatures) != 0 ? bits : 0;
        uint64 lacking = (keys | (columns.totals & ~held.totals) | (columns.extremes & ~held.extremes)) & ~held.keys;
        for (const Range& wanted : ranges)
            for (const Range& kept : held.ranges)
                if (kept.column == wanted.column && (kept.lowest < wanted.lowest || kept.highest > wanted.highest))
                    lacking |= held.fixed & bit_of(kept.column);
        return lacking;
    }

    bool wants_other_rows_than(const Outline& held) const {
        return (held.narrowing & ~filtered) != 0 || ranges.any([&](const Range& wanted) {
            return std::ranges::any_of(held.ranges, [&](const Range& kept) {
                return kept.column == wanted.column && (kept.highest < wanted.lowest || kept.lowest > wanted.highest);
            });
        });
    }
};

// The member on the right of the pair, and all that are joined to it other than through the one on the left.
Vec<const Rel*> joined_through(ColumnPair first, const Region& block, const Reads& reads) {
    Vec<const Rel*> members;
    Vec<Col> open{first.right};
    for (int next = 0; next < open.size(); ++next) {
        const int index = block.member_with(open[next]);
        const Rel* member = index >= 0 ? block.members[index].rel : nullptr;
        if (member == nullptr || outputs(member).has(first.left) || members.contains(member))
            continue;
        members.push(member);
        for (const ColumnPair& pair : reads.joins)
            if (outputs(member).has(pair.left))
                open.push(pair.right);
    }
    return members;
}

Demand demand_on(const Rel* table, const Question& question, const Reads& reads) {
    // count(x) is count(*) where x is never null.
    Cols totals;
    for (const Def& call : question.calls)
        if (const Aggref* total = AS(Aggref, call.value);
            total != nullptr && !is_extreme(call.value) &&
            (total->aggdistinct != NIL || !same_text(get_func_name(total->aggfnoid), "count")))
            totals |= columns_in(call.value);
    Demand demand{table,
                  {table->table->relid, bits_of(table, reads.grouped | reads.filtered), bits_of(table, totals),
                   bits_of(table, reads.extremes)}};
    demand.filtered = bits_of(table, reads.reaching(reads.filtered));
    demand.ranges = ranges_in(question.block.conditions, table);
    for (const Def& call : question.calls)
        if (const Expr* argument = computed_argument(call.value))
            demand.expressions.push({bits_of(table, columns_in(argument)), signature_of(argument)});
    for (const ColumnPair& pair : reads.joins) {
        const Vec<const Rel*> others =
            outputs(table).has(pair.left) ? joined_through(pair, question.block, reads) : Vec<const Rel*>();
        const Cols read = (reads.grouped | reads.filtered | reads.totals | reads.extremes) - Cols::only(pair.right);
        if (others.all([](const Rel* other) { return other->op == Op::table; }) &&
            others.any([&](const Rel* other) { return outputs(other).meets(read); }))
            demand.joins.push({others.map([](const Rel* other) { return other->table->relid; }),
                               bits_of(table, Cols::only(pair.left))});
    }
    return demand;
}

void note_lack(const Entry& entry, const Rel* table, uint64 lacking) {
    if (!wants_refusals())
        return;
    for (const Col column : table->columns)
        if ((bits_of(table, Cols::only(column)) & lacking) != 0)
            return note_refusal(entry, concat("it does not hold what the query needs of ", type_of(column).name));
}

bool leaves_few_rows(Region block) {
    const auto estimated = [](const Region& region) {
        return push_conditions(push_conditions(region.assemble(), Stage::declared), Stage::dissolved);
    };
    const Rel* filtered = estimated(block);
    block.conditions = block.conditions.where([](const Expr* term) { return bool(as_equal_columns(term)); });
    const Rel* whole = estimated(block);
    const bool is_guess =
        any_rel(whole, [](const Rel* part) { return part->op == Op::scan && !is_analyzed(part->table->relid); });
    return !is_guess && rows_of(filtered) < rows_of(whole) * threshold::least_share_as_summary_part;
}

Outline outline_of(const Question& question, const Rel* anchor) {
    const Reads reads(question);
    const auto bits = [&](Cols columns) { return bits_of(anchor, reads.reaching(columns)); };
    Cols tested = reads.filtered;
    for (const Expr* condition : question.block.conditions)
        tested |= IsA(condition, NullTest) ? columns_in(condition) : Cols();
    Outline outline{anchor->table->relid, bits(reads.grouped | tested), bits(reads.totals), bits(reads.extremes),
                    bits(tested) & ~bits(reads.grouped)};
    outline.narrowing = !reads.filtered.empty() && leaves_few_rows(question.block) ? bits(reads.filtered) : 0;
    for (const Def& call : question.calls)
        outline.signatures |= signatures_in(call.value);
    const Vec<Range> ranges = ranges_in(question.block.conditions, anchor);
    std::copy_n(ranges.begin(), Min(ranges.size(), static_cast<int>(lengthof(outline.ranges))), outline.ranges);
    return outline;
}

} // namespace

Vec<const Entry*> shortlist(const Question& question) {
    Vec<Oid> tables;
    for (const Member& member : question.block.members)
        each_rel(member.rel, [&](const Rel* part) {
            if (part->op == Op::table)
                tables.push(part->table->relid);
        });
    const Reads reads(question);
    Vec<Demand> demands;
    const auto demand_for = [&](Oid anchor) -> const Demand* {
        for (const Demand& demand : demands)
            if (demand.columns.anchor == anchor)
                return &demand;
        // Of a table that is read twice, or within a view, nothing is demanded here.
        demands.push({.columns = {anchor}, .filtered = all_columns});
        for (const Member& member : question.block.members)
            if (member.rel->op == Op::table && member.rel->table->relid == anchor &&
                tables.where([&](Oid relid) { return relid == anchor; }).size() == 1)
                demands.back() = demand_on(member.rel, question, reads);
        return &demands.back();
    };

    Vec<const Entry*> entries;
    for (const Entry& entry : all_entries()) {
        const State* state = entry.latest;
        if (entry.is_cache() || state == nullptr)
            continue;
        if (tables.contains(state->outline.anchor)) {
            const Demand* demand = demand_for(state->outline.anchor);
            if (const uint64 lacking = demand->lacking_in(*state))
                note_lack(entry, demand->table, lacking);
            else if (!demand->wants_other_rows_than(state->outline))
                entries.push(&entry);
            else if (wants_refusals())
                note_refusal(entry, "it leaves out rows that the query wants");
        } else if (state->ancestors.any([&](Oid ancestor) { return tables.contains(ancestor); })) {
            entries.push(&entry);
        }
    }
    return preferred_first(entries);
}

void outline_summary(const Subquery& definition, State& state) {
    begin_choice({});
    state.outline = {InvalidOid, all_columns, all_columns, all_columns};
    state.tables = state.ancestors = {};
    const Rel* aggregate = aggregate_of(definition);
    if (aggregate == nullptr)
        return;
    const Question question = Question::about(aggregate, block_below(aggregate->input()));
    for (const Member& member : question.block.members)
        if (member.rel->op == Op::table)
            state.tables.push(member.rel->table->relid);
    Region core = question.block;
    if (!has_lateral_member(core))
        drop_unread_members(core, {});
    const Rel* anchor = nullptr;
    any_rel(core.assemble(),
            [&](const Rel* part) { return (anchor = part->op == Op::table ? part : nullptr) != nullptr; });
    if (anchor == nullptr)
        return;
    state.outline.anchor = anchor->table->relid;
    const List* ancestors = get_partition_ancestors(state.outline.anchor);
    for (int index = 0; index < list_length(ancestors); ++index)
        state.ancestors.push(list_nth_oid(ancestors, index));
    if (anchor == core.members[0].rel)
        state.outline = outline_of(question, anchor);
}

} // namespace braid::stored
