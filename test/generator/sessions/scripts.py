"""Strings statements together into sessions: transactions, savepoints, cursors, roles and changes at the sources."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from ..choices import Choices
from .statements import ADDITIONS, ARGUMENTS, FAILING_QUERIES, MIGRATIONS, PREPARABLE, WRITES, Statements

SETTINGS = ["timezone = 'Asia/Tokyo'", "timezone = 'Europe/Berlin'", "datestyle = 'SQL, DMY'", "work_mem = '64kB'",
            "intervalstyle = iso_8601", "timezone_abbreviations = 'India'", "enable_hashjoin = off",
            "plan_cache_mode = force_generic_plan", "plan_cache_mode = force_generic_plan",
            "braid.join_strategy = send_keys", "braid.join_strategy = send_rows", "braid.join_strategy = local"]


class Kind(Enum):
    CONNECT = auto()  # a new session begins
    EXACT = auto()  # gives the same rows and tag, or the same SQLSTATE
    READ = auto()  # likewise, but need not meet a bad value that the twin's plan met
    FETCH = auto()  # a cursor's rows may come in any order, so they are compared once all are there
    SOURCE = auto()  # another user runs it at a source
    BRAID = auto()  # the twin has nothing like it


@dataclass(frozen=True)
class Step:
    kind: Kind
    sql: str = ""
    target: str = ""  # the cursor or the source

    def __str__(self) -> str:
        if self.kind is Kind.CONNECT:
            return "\\connect"
        return f"-- at {self.target}: {self.sql};" if self.kind is Kind.SOURCE else f"{self.sql};"


class Script:
    """The sessions of one world, one after another."""

    def __init__(self, choose: Choices) -> None:
        self.choose, self.statements = choose, Statements(choose)
        self.steps: list[Step] = []
        self.prepared: list[str] = []
        self.cursors: list[str] = []
        self.names = 0

    def say(self, sql: str, kind: Kind = Kind.EXACT, target: str = "") -> None:
        self.steps.append(Step(kind, sql, target))

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def act(self, times: int, *options: tuple[float, Callable[[], None]]) -> None:
        for _ in range(times):
            self.choose.weighted(*options)()

    def add_session(self) -> None:
        self.say("", Kind.CONNECT)
        self.prepared = []
        for setting in self.choose.several("setting", lambda: self.choose.pick(SETTINGS), 0.6):
            self.say(f"SET {setting}")
        self.act(self.choose.pick(range(3, 8)), (3, self.read), (1.5, self.write), (2, self.execute),
                 (3, self.transaction), (0.8, self.migrate), (0.6, self.change_role), (0.1, self.sync))

    def read(self) -> None:
        self.say(self.statements.read(), Kind.READ)

    def write(self) -> None:
        self.say(self.statements.fill(self.choose.pick(WRITES)))

    def execute(self) -> None:
        if not self.prepared or self.choose.chance(0.25):
            self.prepared.append(self.new_name("p"))
            self.say(f"PREPARE {self.prepared[-1]} (text) AS {self.statements.fill(self.choose.pick(PREPARABLE))}")
        self.say(f"EXECUTE {self.choose.pick(self.prepared)} ({self.choose.pick(ARGUMENTS)})")

    def change_role(self) -> None:
        self.say(self.choose.pick(["SET ROLE clerk", "RESET ROLE"]))

    def sync(self) -> None:
        self.say("RESET ROLE")
        self.say("SELECT braid.sync_schema('shop'), braid.sync_schema('stock')", Kind.BRAID)

    def at_source(self, changes: list[tuple[str, str]]) -> None:
        source, template = self.choose.pick(changes)
        self.say(self.statements.fill(template), Kind.SOURCE, source)

    def migrate(self) -> None:
        self.at_source(MIGRATIONS)

    def transaction(self) -> None:
        # Under REPEATABLE READ a source's snapshot dates from the first contact, so nobody else writes meanwhile.
        is_repeatable = self.choose.chance(0.25)
        self.say("BEGIN" + " ISOLATION LEVEL REPEATABLE READ" * is_repeatable)
        self.act(self.choose.pick(range(2, 9)), (1.5, self.read), (3, self.guarded_write), (1, self.execute),
                 (2.5, self.declare), (1.5, self.fetch_some), (1.2, self.undone), (0.5, self.failed_cursor),
                 (0 if is_repeatable else 0.5, lambda: self.at_source(ADDITIONS)))
        for cursor in self.cursors:
            self.say(f"FETCH ALL FROM {cursor}", Kind.FETCH, cursor)
        self.cursors = []
        self.say(self.choose.weighted((3, "COMMIT"), (1, "ROLLBACK")))

    def declare(self) -> None:
        self.cursors.append(self.new_name("c"))
        hold = self.choose.pick(["", "", "", "WITH HOLD "])
        self.say(f"DECLARE {self.cursors[-1]} CURSOR {hold}FOR {self.statements.read()}", Kind.READ)

    def fetch_some(self) -> None:
        if self.cursors:
            cursor = self.choose.pick(self.cursors)
            self.say(f"FETCH {self.choose.pick([1, 3, 20])} FROM {cursor}", Kind.FETCH, cursor)

    def guarded_write(self) -> None:
        """As psql's ON_ERROR_ROLLBACK does: a failed RELEASE is followed by a rollback that succeeds."""
        if self.choose.chance(0.5):
            self.write()
            return
        self.say("SAVEPOINT attempt")
        self.write()
        self.say("RELEASE attempt; SAVEPOINT attempt")
        self.say("ROLLBACK TO attempt")

    def undone(self) -> None:
        name = self.new_name("s")
        self.say(f"SAVEPOINT {name}")
        self.act(self.choose.pick([1, 2, 3]), (3, self.write), (1, self.read), (1, self.fetch_some),
                 (1, lambda: self.say(self.choose.pick(FAILING_QUERIES))))
        self.say(f"ROLLBACK TO {name}")

    def failed_cursor(self) -> None:
        cursor = self.new_name("c")
        self.say(f"DECLARE {cursor} CURSOR FOR {self.choose.pick(FAILING_QUERIES)}")
        self.say("SAVEPOINT fetching")
        self.say(f"FETCH ALL FROM {cursor}")
        self.say("ROLLBACK TO fetching")


def generate_sessions(seed: int, count: int) -> list[Step]:
    script = Script(Choices(f"sessions {seed}"))
    for _ in range(count):
        script.add_session()
    return script.steps
