#include "catalog/imported_facts.h"

#include "catalog/relation_cache.h"
#include "catalog/tables.h"

namespace braid::catalog {
namespace {

ImportedFacts load_facts(Oid relid, bool& /*may_keep*/) {
    return is_braid_table(relid) ? read_imported_facts(relid) : ImportedFacts{};
}

ImportedFacts copy_facts(const ImportedFacts& original) {
    ImportedFacts copy = original;
    for (Fact& fact : copy.facts)
        for (Text* text : {&fact.name, &fact.condition})
            *text = *text == nullptr ? nullptr : pstrdup(*text);
    return copy;
}

RelationCache<ImportedFacts, load_facts, copy_facts> cache;

} // namespace

bool is_same_fact(const Fact& left, const Fact& right) {
    return left.kind == right.kind && left.relid == right.relid && left.columns == right.columns &&
           same_text(left.name, right.name) && same_text(left.condition, right.condition) &&
           left.target == right.target && left.target_columns == right.target_columns;
}

const ImportedFacts* imported_facts(Oid relid) {
    return make<ImportedFacts>(cache.get(relid));
}

const Fact* imported_check(Oid relid, Text name) {
    for (const Fact& fact : imported_facts(relid)->facts)
        if (fact.kind == FactKind::check && same_text(fact.name, name))
            return &fact;
    return nullptr;
}

} // namespace braid::catalog
