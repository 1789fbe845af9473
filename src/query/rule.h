// What a rule is, and the one place that runs rules.
#pragma once

#include "query/settings.h"
#include "query/workspace.h"

namespace braid {

// When EXPLAIN lists a rule.
enum class Credit {
    when_applied, // it always pays, so what it returns is used
    where_marked, // it offers an alternative, and marks a node of that with `made_by`: listed if the node is chosen
};

// A rule is given a subject, and returns what may stand for it, or null where it does not apply. It changes no node.
// A subject is the part of the plan that the rule looks at. Each has `original()`, which is that part as a node, and
// `needed`, the columns that are read of it.
template <typename Subject> struct Rule {
    RuleName name;
    Rel* (*rewrite)(const Subject&);
    Credit credit;
};

// The subject of most rules.
struct Subtree {
    Rel* rel;
    Cols needed = outputs(rel);
    Vec<Expr*> above = {}; // conditions that are applied to its rows later, so rows that fail them may be dropped

    const Rel* original() const { return rel; }
};

// Raises an internal error, which shows both plans, if `after` cannot stand for `before`.
void verify_rewrite(RuleName name, const Rel* before, const Rel* after, Cols needed);

// Null if the rule is disabled or does not apply.
template <typename Subject> Rel* run_rule(const Rule<Subject>& rule, const Subject& subject) {
    CHECK_FOR_INTERRUPTS();
    if (!is_enabled(rule.name))
        return nullptr;
    Rel* result = rule.rewrite(subject);
    if (result == nullptr)
        return nullptr;
    if (rule.credit == Credit::when_applied)
        note_fired(rule.name);
    if (settings::verify_plans)
        verify_rewrite(rule.name, subject.original(), result, subject.needed);
    return result;
}

// The rule's result, or else the node as it is.
inline Rel* after_rule(const Rule<Subtree>& rule, const Subtree& subject) {
    Rel* result = run_rule(rule, subject);
    return result != nullptr ? result : subject.rel;
}

} // namespace braid
