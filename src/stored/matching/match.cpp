#include "stored/matching/match.h"

#include "catalog/columns.h"
#include "cost/constants.h"
#include "query/expr.h"
#include "stored/matching/same_rows.h"

extern "C" {
#include <access/table.h>
#include <catalog/partition.h>
#include <utils/fmgroids.h>
#include <utils/partcache.h>
}

namespace braid::stored {
namespace {

// A partition holds just those rows of its ancestors that are within its bounds. Null for any other table.
Rel* as_ancestor(const Rel* partition, const Rel* ancestor, Vec<Expr*>& bounds) {
    const Oid relid = partition->op == Op::table && ancestor->op == Op::table ? partition->table->relid : InvalidOid;
    if (!OidIsValid(relid) || !get_rel_relispartition(relid) || !partition->table->with_children ||
        !list_member_oid(get_partition_ancestors(relid), ancestor->table->relid) ||
        partition->origins.any([](int number) { return number <= 0; }))
        return nullptr;
    Rel* whole = edit(partition);
    whole->table = make<Table>(ancestor->table->relid, partition->table->role, true);
    const Expr* bound = over_columns(get_partition_qual_relid(relid), [&](int number) {
        for (const catalog::Column& column : catalog::columns_of(relid)) {
            if (column.number == number && column_at(whole, number) == 0) {
                whole->columns.push(new_column({column.type, column.typmod, column.collation, column.name, relid}));
                whole->origins.push(number);
            }
        }
        return column_at(whole, number);
    });
    // Nothing keeps a source's rows within a hash bound.
    if (any_node(bound, [](Node* node) {
            return IsA(node, FuncExpr) && castNode(FuncExpr, node)->funcid == F_SATISFIES_HASH_PARTITION;
        }))
        return nullptr;
    for (int& number : whole->origins)
        number = get_attnum(ancestor->table->relid, get_attname(relid, static_cast<AttrNumber>(number), false));
    bounds.append(conjuncts(bound));
    return whole;
}

struct Pairing {
    Region block;
    NumberSet covered;
    Vec<int> partners; // for each member of the summary so far, the query's or -1
    Vec<Def> mapping;
    Vec<Expr*> bounds;
};

class Matcher {
public:
    Matcher(const Candidate& candidate, NumberSet joined_again)
        : candidate_(candidate), joined_again_(joined_again), aggregate_(aggregate_of(candidate.definition)),
          own_(block_below(aggregate_->input())) {}

    Vec<Match> run(const Region& block) {
        if (!has_lateral_member(own_) && aggregate_->sets.empty())
            extend({block});
        return matches_;
    }

private:
    bool has_twin(const Rel* member) const {
        return own_.members.any([&](const Member& other) {
            return other.rel != member && other.rel->op == member->op &&
                   (member->table == nullptr || other.rel->table->relid == member->table->relid);
        });
    }

    void extend(const Pairing& pairing) {
        if (pairings_ >= threshold::most_table_pairings)
            return;
        if (pairing.partners.size() == own_.members.size())
            return finish(pairing);
        const Member& member = own_.members[pairing.partners.size()];
        bool is_paired = false;
        for (int index = 0; index < pairing.block.members.size(); ++index) {
            const Member& other = pairing.block.members[index];
            if (pairing.covered.has(index) || joined_again_.has(index) || other.kind != member.kind)
                continue;
            Pairing next = pairing;
            const Rel* whole = as_ancestor(member.rel, other.rel, next.bounds);
            Rel* same = same_rows(whole != nullptr ? whole : member.rel, other.rel, candidate_, next.mapping);
            if (same == nullptr)
                continue;
            next.block.members[index].rel = same;
            next.covered.add(index);
            next.partners.push(index);
            extend(next);
            is_paired = true;
        }
        if (!is_paired || has_twin(member.rel)) {
            Pairing next = pairing;
            next.partners.push(-1);
            extend(next);
        }
    }

    int position_of(const Member& member) const {
        return own_.members.map([](const Member& each) { return each.rel; }).index_of(member.rel);
    }

    // The summary's joins that the query lacks must make no difference.
    bool drop_unpaired(Region& own, const Pairing& pairing) const {
        const auto is_unpaired = [&](const Member& member) { return pairing.partners[position_of(member)] < 0; };
        for (int index = own.members.size() - 1; index >= 0; --index)
            if (is_unpaired(own.members[index]) && drop_if_unread(own, index, {}))
                index = own.members.size();
        return !own.members.any(is_unpaired);
    }

    bool has_same_outer_joins(const Region& own, const Pairing& pairing, const Vec<Expr*>& held) const {
        const Vec<Def> stand_ins = representatives(held);
        return own.members.all([&](const Member& member) {
            const Vec<Expr*> stored = substitute(substitute(member.on, pairing.mapping), stand_ins);
            const Vec<Expr*> queried =
                substitute(pairing.block.members[pairing.partners[position_of(member)]].on, stand_ins);
            return stored.all([&](Expr* term) { return follows_from(queried, term); }) &&
                   queried.all([&](Expr* term) { return follows_from(stored, term); });
        });
    }

    void finish(const Pairing& pairing) {
        ++pairings_;
        Region own = own_;
        if (pairing.covered.empty() || !drop_unpaired(own, pairing))
            return;
        Match match{pairing.block, pairing.covered, substitute(own.conditions + pairing.bounds, pairing.mapping)};
        if (!has_same_outer_joins(own, pairing, match.held))
            return;
        const Vec<catalog::Column> attributes = catalog::columns_of(candidate_.entry->relid);
        for (const Col output : candidate_.definition.columns) {
            const catalog::Column& attribute = attributes[match.columns.size()];
            match.columns.push(new_column(
                {attribute.type, attribute.typmod, attribute.collation, attribute.name, candidate_.entry->relid}));
            Expr* call = definition_of(aggregate_->defs, output);
            Expr* value = substitute(substitute(call != nullptr ? call : var(output), own.defs), pairing.mapping);
            (call != nullptr ? match.calls : match.keys).push({match.columns.back(), fold(value)});
        }
        any_rel(match.block.members[match.covered.first()].rel, [&](const Rel* part) {
            match.role = part->op == Op::table ? part->table->role : InvalidOid;
            return part->op == Op::table;
        });
        matches_.push(match);
    }

    const Candidate& candidate_;
    NumberSet joined_again_;
    const Rel* aggregate_;
    Region own_;
    int pairings_ = 0;
    Vec<Match> matches_;
};

} // namespace

Question Question::about(const Rel* aggregate, const Region& block) {
    Question question{aggregate, block};
    for (const Key& key : aggregate->keys)
        question.keys.push({key.column, substitute(var(key.column), block.defs)});
    for (const Def& def : aggregate->defs)
        question.calls.push({def.column, IsA(def.value, Aggref) ? fold(substitute(def.value, block.defs)) : def.value});
    return question;
}

Cols Match::covered_columns() const {
    Cols all;
    for (const int index : covered)
        all |= outputs(block.members[index].rel);
    return all;
}

Vec<Match> matches_of(const Question& question, const Candidate& candidate, NumberSet joined_again) {
    return aggregate_of(candidate.definition) == nullptr ? Vec<Match>()
                                                         : Matcher(candidate, joined_again).run(question.block);
}

const Rel* aggregate_of(const Subquery& definition) {
    const Rel* top = definition.rel;
    const bool is_plain = top->op == Op::aggregate && Cols::of(definition.columns) == outputs(top);
    return is_plain ? top : nullptr;
}

} // namespace braid::stored
