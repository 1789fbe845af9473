"""Runs a case on the federation and on the local twins, and says how the outcomes differ."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

import psycopg
from psycopg.pq.abc import PGresult

from harness import Database, Postgres

from .cases import Case

TextRow = tuple[str | None, ...]
Column = tuple[bytes | None, int, int]  # its name, type and modifier
MOST_ROWS = 20000
# Under these the twins are joined and grouped another way, which shows up answers that depend on the plan.
OTHER_PLANS = {"enable_hashjoin": "off", "enable_hashagg": "off"}


@dataclass(frozen=True)
class Answer:
    columns: list[Column]
    rows: list[TextRow]


@dataclass(frozen=True)
class Difference:
    """Two differences with the same `summary` are taken for the same fault."""
    summary: str
    detail: str = field(default="", compare=False)


def columns_of(result: PGresult, with_modifiers: bool = True) -> list[Column]:
    return [(result.fname(column), result.ftype(column), result.fmod(column) * with_modifiers)
            for column in range(result.nfields)]


def read_answer(cursor: psycopg.Cursor, with_modifiers: bool = True) -> Answer:
    """As the server printed it, so that scales and time zones count."""
    while cursor.nextset():
        pass
    result = cursor.pgresult
    assert result
    columns = range(result.nfields)
    cells = ([result.get_value(row, column) for column in columns] for row in range(min(result.ntuples, MOST_ROWS)))
    rows = [tuple(None if cell is None else cell.decode() for cell in row) for row in cells]
    return Answer(columns_of(result, with_modifiers), rows)


def compare(right: Answer, got: Answer, ordered_by: tuple[int, ...]) -> Difference | None:
    if right.columns != got.columns:
        return Difference("wrong columns", f"expected {right.columns}\ngot      {got.columns}")
    missing, extra = Counter(right.rows) - Counter(got.rows), Counter(got.rows) - Counter(right.rows)
    if missing or extra:
        return Difference("wrong rows", f"expected {len(right.rows)} rows, got {len(got.rows)}\n"
                                        f"missing {list(missing.elements())[:5]}\nextra   {list(extra.elements())[:5]}")
    right_keys, got_keys = ([[row[key] for key in ordered_by] for row in answer.rows] for answer in (right, got))
    if right_keys != got_keys:
        return Difference("wrong order", f"expected {right_keys[:8]}\ngot      {got_keys[:8]}")
    return None


def has_fixed_modifiers(case: Case) -> bool:
    """The type modifiers that PostgreSQL 18 reports for these operations depend on its plan."""
    return not re.search("INTERSECT|EXCEPT|UNION (?!ALL)", case.sql)


def describe(error: psycopg.Error) -> Difference:
    if not error.sqlstate:
        return Difference("crash")
    message = re.sub(r'"[^"]*"|\b\w*\d+\b', "_", error.diag.message_primary or "")
    return Difference(f"error {error.sqlstate}: {message}",
                      f"{error}\nraised at {error.diag.source_file}:{error.diag.source_line}")


class Judge:
    def __init__(self, server: Postgres, dbname: str) -> None:
        self.server, self.dbname = server, dbname
        self.sessions: dict[str, Database] = {}

    def close(self) -> None:
        for session in self.sessions.values():
            session.close()
        self.sessions.clear()

    def session(self, schema: str) -> Database:
        if schema not in self.sessions:
            timeout = "20s" if schema == "public" else "500ms"
            self.sessions[schema] = self.server.connect(
                self.dbname, options=f"-c search_path={schema} -c statement_timeout={timeout}")
        return self.sessions[schema]

    def prepared(self, case: Case, schema: str) -> Database:
        db = self.session(schema)
        db.execute("; ".join(["RESET ALL; DEALLOCATE ALL", *case.preparations()]))
        return db

    def recover(self) -> None:
        """A crash ends every session, but the others may not have heard yet."""
        for session in self.sessions.values():
            with suppress(psycopg.Error):
                session.execute("SELECT pg_sleep(0.3)")
        self.close()
        self.server.wait_until_ready()

    def ask(self, case: Case, schema: str) -> list[Answer] | psycopg.Error:
        try:
            db = self.prepared(case, schema)
            return [read_answer(db.execute(question), has_fixed_modifiers(case)) for question in case.questions()]
        except psycopg.Error as error:
            if not error.sqlstate:
                self.recover()
            return error

    def rules(self, case: Case) -> list[str]:
        try:
            return self.prepared(case, "public").plan(case.explainable()[0]).rules
        except psycopg.Error as error:
            if not error.sqlstate:
                self.recover()
            raise

    def reference(self, case: Case) -> list[Answer] | None:
        """None if the case is of no use: invalid, slow or huge."""
        right = self.ask(case, "local")
        return None if isinstance(right, psycopg.Error) or any(len(a.rows) == MOST_ROWS for a in right) else right

    def declared_columns(self, case: Case) -> list[Column]:
        """As Describe reports them. A plan that keeps only one arm of a UNION ALL reports that arm's modifiers."""
        connection = self.prepared(case, "local").pgconn
        if not case.parameters:
            connection.prepare(b"q", case.sql.encode())
        return columns_of(connection.describe_prepared(b"q"))

    def difference(self, case: Case, right: list[Answer] | None) -> Difference | None:
        def first(got: list[Answer] | psycopg.Error) -> Difference | None:
            if isinstance(got, psycopg.Error):
                return describe(got)
            return next(filter(None, (compare(*pair, case.ordered_by) for pair in zip(right or [], got))), None)

        found = first(self.ask(case, "public")) if right else None
        if right and found == Difference("wrong columns") and has_fixed_modifiers(case):
            declared = self.declared_columns(case)
            as_declared = [replace(answer, columns=declared) for answer in right]
            if as_declared != right:
                return self.difference(case, as_declared)
        if found and found.summary.startswith("wrong"):
            twins = self.ask(case, "mirror"), self.ask(replace(case, settings=case.settings | OTHER_PLANS), "local")
            if any(map(first, twins)):
                return None
        return found
