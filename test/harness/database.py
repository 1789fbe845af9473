"""A connection with short ways to ask, and to point a hub at its sources."""

from typing import Any

import psycopg
from psycopg.pq import DiagnosticField
from psycopg.pq.abc import PGresult

from .machine import HOST, wait_until
from .plan import Plan

Row = tuple[Any, ...]
# What Braid assumes of a local network. Undeclared, it is measured, and on a busy machine plans would change with it.
LOCAL_LATENCY_MS = 0.2


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def options(**values: object) -> str:
    """An OPTIONS clause. Values that are None are left out."""
    given = [f"{name} {literal(value)}" for name, value in values.items() if value is not None]
    return f"OPTIONS ({', '.join(given)})" if given else ""


class Database(psycopg.Connection[Row]):
    """In autocommit mode, and prepares nothing unless asked to. `notices` collects the server's messages."""

    port: int
    name: str
    notices: list[str]

    @classmethod
    def open(cls, port: int, dbname: str, **arguments: Any) -> "Database":
        defaults: dict[str, Any] = {"host": HOST, "user": "postgres", "autocommit": True, "prepare_threshold": None}
        db: Any = cls.connect(port=port, dbname=dbname, **defaults | arguments)
        notices: list[str] = []
        db.port, db.name, db.notices = port, dbname, notices
        db.add_notice_handler(lambda notice: notices.append(notice.message_primary))
        return db

    def __enter__(self) -> "Database":
        return self

    def another(self, **arguments: Any) -> "Database":
        """A second session in the same database."""
        return self.open(self.port, self.name, **arguments)

    def rows(self, sql: str, parameters: Any = None) -> list[Row]:
        return self.execute(sql, parameters).fetchall()

    def column(self, sql: str, parameters: Any = None) -> list[Any]:
        return [value for (value,) in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Any = None) -> Any:
        (value,) = self.column(sql, parameters)
        return value

    def error(self, sql: str, sqlstate: str = "") -> psycopg.Error:
        """Runs a statement that must fail and leave the session alive."""
        try:
            self.execute(sql)
        except psycopg.Error as error:
            assert not self.broken, f"the session ended: {error}"
            assert sqlstate in ("", error.sqlstate), f"failed with {error.sqlstate}, not {sqlstate}: {error}"
            return error
        raise AssertionError(f"no error from: {sql}")

    def start(self, sql: str) -> None:
        """Sends a statement without waiting for it. The server may not have begun it when this returns."""
        self.pgconn.send_query(sql.encode())

    def has_finished(self) -> bool:
        self.pgconn.consume_input()
        return not self.pgconn.is_busy()

    def finish(self) -> PGresult:
        """The result of the statement that start() sent."""
        results: list[PGresult] = []
        while True:
            # No signal interrupts a wait inside libpq, so it is asked only for what has arrived.
            wait_until(self.has_finished, "the statement to end")
            result = self.pgconn.get_result()
            if result is None:
                return results[-1]
            results.append(result)

    def finish_with_error(self, sqlstate: str) -> None:
        """The statement that start() sent must fail, and leave the session alive."""
        result = self.finish()
        assert result.error_field(DiagnosticField.SQLSTATE) == sqlstate.encode(), result.error_message
        assert not self.broken, result.error_message

    def plan(self, sql: str, analyze: bool = False) -> Plan:
        return Plan(self.value(f"EXPLAIN (VERBOSE, FORMAT JSON, ANALYZE {analyze}) {sql}")[0])

    def add_server(self, name: str, source: "Database", wrapper: str = "braid_postgres",
                   mapping: dict[str, object] | None = None, **settings: object) -> None:
        """Creates a foreign server and the caller's user mapping. `port=proxy.port` routes it through a proxy."""
        address: dict[str, object] = {"host": HOST, "port": source.port, "dbname": source.name}
        self.execute(f"CREATE SERVER {name} FOREIGN DATA WRAPPER {wrapper} {options(**address | settings)}")
        self.execute(f"CREATE USER MAPPING FOR CURRENT_USER SERVER {name} {options(**mapping or {'user': 'postgres'})}")

    def link(self, name: str, columns: str, server: str = "source", **settings: object) -> None:
        self.execute(f"CREATE FOREIGN TABLE {name} ({columns}) SERVER {server} {options(**settings)}")
