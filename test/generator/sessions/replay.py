"""Runs steps on the federation and on its twin, side by side, and finds the shortest script that shows a difference."""

import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass

import psycopg

from harness import Database

from ..judge import Answer, Difference, compare, describe, read_answer
from .scripts import Kind, Step, generate_sessions
from .world import Databases, Side, World

Outcome = tuple[str | None, Answer] | psycopg.Error


def outcome(db: Database, sql: str) -> Outcome:
    try:
        cursor = db.execute(sql)
    except psycopg.Error as error:
        return error
    answer = read_answer(cursor)
    return cursor.statusmessage, answer


def is_same_error(right: psycopg.Error, got: psycopg.Error) -> bool:
    """Which of several bad values or broken constraints is met first depends on the plan."""
    right_state, got_state = right.sqlstate or "", got.sqlstate or "crash"
    return right_state == got_state or right_state[:2] == got_state[:2] in ("22", "23")


def differ(right: Outcome, got: Outcome) -> Difference | None:
    if isinstance(got, psycopg.Error):
        return None if isinstance(right, psycopg.Error) and is_same_error(right, got) else describe(got)
    if isinstance(right, psycopg.Error):
        return Difference("no error", f"expected {right.sqlstate}: {right}")
    if difference := compare(right[1], got[1], ()):
        return difference
    return None if right[0] == got[0] else Difference("wrong tag", f"expected {right[0]}, got {got[0]}")


class Replay:
    def __init__(self, world: World, cleanup: ExitStack) -> None:
        self.world, self.cleanup = world, cleanup
        self.sessions: list[Database] = []
        self.fetched: dict[str, tuple[Answer, Answer]] = {}

    def connect(self) -> None:
        def session(side: Side) -> Database:
            return self.cleanup.enter_context(closing(side.admin.another(options="-c statement_timeout=60s")))

        for db in self.sessions:
            db.close()
        self.sessions = [session(self.world.twin), session(self.world.federation)]

    def run(self, step: Step) -> Difference | None:
        if step.kind is Kind.CONNECT:
            self.connect()
            return None
        twin, hub = self.sessions
        if step.kind is Kind.SOURCE:
            twin, hub = self.world.twin.others[step.target], self.world.federation.others[step.target]
            # Once shrunk, a script may migrate a table that its own transaction has locked.
            return differ(*(outcome(db, f"SET lock_timeout = '2s'; {step.sql}") for db in (twin, hub)))
        if step.kind is Kind.BRAID:
            got = outcome(hub, step.sql)
            return describe(got) if isinstance(got, psycopg.Error) else None
        right, got = outcome(twin, step.sql), outcome(hub, step.sql)
        if step.kind is not Kind.EXACT and isinstance(right, psycopg.Error) and (right.sqlstate or "")[:2] == "22":
            return self.follow_failure(right, got)
        if step.kind is Kind.FETCH and not isinstance(right, psycopg.Error) and not isinstance(got, psycopg.Error):
            return self.add_fetched(step, right[1], got[1])
        if step.kind is Kind.FETCH and isinstance(got, psycopg.Error) and not isinstance(right, psycopg.Error):
            # The twin's cursor may have the same bad value still ahead of it.
            return self.follow_failure(outcome(twin, f"FETCH ALL FROM {step.target}"), got)
        return differ(right, got)

    def follow_failure(self, right: Outcome, got: Outcome) -> Difference | None:
        """One plan may meet a bad value that another skips, or meet it later. Both transactions then end."""
        if isinstance(got, psycopg.Error) and (difference := differ(right, got)):
            return difference
        for db in self.sessions:
            db.execute("ROLLBACK")
        return None

    def add_fetched(self, step: Step, right: Answer, got: Answer) -> Difference | None:
        sums = self.fetched.setdefault(step.target, (Answer(right.columns, []), Answer(got.columns, [])))
        for total, answer in zip(sums, (right, got)):
            total.rows.extend(answer.rows)
        if step.sql.startswith("FETCH ALL") or len(right.rows) != len(got.rows):
            return compare(*sums, ())
        return None


@dataclass(frozen=True)
class Failure:
    world: str
    steps: list[Step]
    difference: Difference

    def __str__(self) -> str:
        script = "\n".join(map(str, self.steps))
        return f"## {self.difference.summary}\n{self.world}\n```\n{script}\n```\n{self.difference.detail}\n"


class SessionCampaign:
    def __init__(self, databases: Databases, shrink_seconds: float = 10) -> None:
        self.databases, self.shrink_seconds = databases, shrink_seconds
        self.counts: Counter[str] = Counter()

    def first_failure(self, seed: int, steps: list[Step]) -> Failure | None:
        with ExitStack() as cleanup:
            world = cleanup.enter_context(closing(World(seed, self.databases)))
            replay = Replay(world, cleanup)
            for count, step in enumerate(steps, 1):
                if difference := replay.run(step):
                    if difference.summary == "crash":
                        self.await_recovery(world)
                    return Failure(str(world), steps[:count], difference)
        return None

    def await_recovery(self, world: World) -> None:
        """A crash ends every session, but the others may not have heard yet."""
        with suppress(psycopg.Error):
            world.twin.admin.execute("SELECT pg_sleep(1)")
        self.databases.hub.wait_until_ready()

    def shrink(self, seed: int, failure: Failure) -> Failure:
        """Drops ever shorter runs of steps, but not the first, which connects, nor the last, which fails."""
        deadline = time.monotonic() + self.shrink_seconds
        length = len(failure.steps) // 2
        while length:
            start = 1
            while start < len(failure.steps) - 1 and time.monotonic() < deadline:
                steps = failure.steps[:start] + failure.steps[min(start + length, len(failure.steps) - 1):]
                shorter = self.first_failure(seed, steps)
                if shorter and shorter.difference == failure.difference and shorter.steps[-1] == failure.steps[-1]:
                    failure = shorter
                else:
                    start += length
            length //= 2
        return failure

    def run(self, seed: int, sessions: int) -> Failure | None:
        steps = list(filter(self.databases.variant.allows, generate_sessions(seed, sessions)))
        failure = self.first_failure(seed, steps)
        done = failure.steps if failure else steps
        self.counts.update(sessions=sum(step.kind is Kind.CONNECT for step in done), steps=len(done),
                           different=bool(failure))
        return failure and self.shrink(seed, failure)
