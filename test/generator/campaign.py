"""Runs many cases in many worlds, and reports each kind of failure once, shrunk."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import psycopg

from harness import Postgres

from .cases import Case, generate_case
from .choices import Choices, Tree, shrink
from .judge import Difference, Judge, describe
from .world import Sources, World


@dataclass(frozen=True)
class Failure:
    world: str
    case: Case
    difference: Difference
    culprits: tuple[str, ...]  # the rules without any one of which the answer is right

    def __str__(self) -> str:
        return (f"## {self.difference.summary}\n{self.world}\n```\n{self.case}```\n{self.difference.detail}\n"
                f"right without any one of: {', '.join(self.culprits) or '(no rule)'}\n")


class Campaign:
    """`generate` makes the cases. `furnish` may add to each new world, for instance summaries."""

    def __init__(self, hub: Postgres, sources: Sources, generate: Callable[[Choices], Case] = generate_case,
                 furnish: Callable[[World], None] = lambda _: None, shrink_seconds: float = 10,
                 report: Callable[[Failure], None] = print) -> None:
        self.server, self.sources, self.generate, self.furnish = hub, sources, generate, furnish
        self.shrink_seconds, self.report = shrink_seconds, report
        with hub.create_database() as db:
            db.execute("CREATE EXTENSION braid_fdw")
            self.judge = Judge(hub, db.name)
        self.counts: Counter[str] = Counter()
        self.rules: Counter[str] = Counter()
        self.failures: list[Failure] = []

    def close(self) -> None:
        self.judge.close()
        self.sources.close()

    def enter(self, seed: int) -> World:
        self.judge.close()
        with self.server.connect(self.judge.dbname) as db:
            world = World(seed, db, self.sources)
            self.furnish(world)
        return world

    def run(self, worlds: Iterable[int], cases_each: int, go_on: Callable[[], bool] = lambda: True) -> None:
        for seed in worlds:
            world = self.enter(seed)
            for number in range(cases_each):
                if not go_on():
                    return
                self.try_case(world, Choices(f"case {seed} {number}"))

    def examine(self, case: Case) -> Difference | None:
        return self.judge.difference(case, self.judge.reference(case))

    def try_case(self, world: World, choose: Choices) -> None:
        case = self.generate(choose)
        right = self.judge.reference(case)
        if not right:
            self.counts["unusable"] += 1
            return
        self.counts["compared"] += 1
        self.counts["with rows"] += bool(right[0].rows)
        if difference := self.judge.difference(case, right):
            self.counts["different"] += 1
            self.investigate(world, choose.made, difference)
            return
        self.count_rules(world, case)

    def count_rules(self, world: World, case: Case) -> None:
        try:
            rules = set(self.judge.rules(case))
            self.rules.update(rules)
            self.counts.update(["with stored results"] if rules & {"use_summaries", "use_caches"} else [])
        except psycopg.Error as error:
            self.record(Failure(str(world), case, replace(describe(error), summary="EXPLAIN fails"), ()))

    def investigate(self, world: World, choices: Tree, difference: Difference) -> None:
        if difference.summary.startswith("error") and any(known.difference == difference for known in self.failures):
            return
        case = shrink(choices, self.generate, lambda smaller: self.examine(smaller) == difference, self.shrink_seconds)
        rules: list[str] = []
        with suppress(psycopg.Error):
            rules = self.judge.rules(case)
        culprits = tuple(rule for rule in sorted(set(rules))
                         if not self.examine(replace(case, settings=case.settings | {"braid.disabled_rules": rule})))
        self.record(Failure(str(world), case, self.examine(case) or difference, culprits))

    def record(self, failure: Failure) -> None:
        if all(known.case != failure.case for known in self.failures):
            self.failures.append(failure)
            self.report(failure)

    def summary(self) -> str:
        return "\n".join(", ".join(f"{name} {count}" for name, count in counter.most_common())
                         for counter in (self.counts, self.rules))
