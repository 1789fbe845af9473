"""Tables at MariaDB or MySQL, beside local copies of what fetching them gives."""

from collections.abc import Callable
from typing import Any

from harness import Database

NUMBERS = """CREATE TABLE digit (n int); INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
             CREATE VIEW numbers AS SELECT 1 + a.n + 10 * b.n + 100 * c.n + 1000 * d.n AS n
             FROM digit a, digit b, digit c, digit d;"""


def attach(hub: Database, odbc: Any, script: str) -> None:
    """The source's tables are in the schema f, and what fetching them gives is in the schema copy."""
    odbc.execute(NUMBERS + script)
    hub.execute(f"""CREATE SCHEMA f; CREATE SCHEMA copy;
                    IMPORT FOREIGN SCHEMA {odbc.schema} EXCEPT (t, digit, numbers) FROM SERVER source INTO f""")
    for name in hub.column("SELECT relname FROM pg_class WHERE relnamespace = 'f'::regnamespace"):
        hub.execute(f"ANALYZE f.{name}; CREATE TABLE copy.{name} AS TABLE f.{name}")


def answer(hub: Database, sql: str, is_sent: bool = True) -> list[tuple]:
    rows = hub.rows(sql)
    assert sorted(map(repr, rows)) == sorted(map(repr, hub.rows(sql.replace("f.", "copy.")))), sql
    assert not (is_sent and hub.plan(sql).listed("Kept on Hub")), sql
    return rows


def rows_read(odbc: Any, run: Callable[[], object]) -> int:
    def so_far() -> int:
        return sum(int(count) for _, count in odbc.rows("SHOW GLOBAL STATUS LIKE 'Handler_read%'"))

    before = so_far()
    cost_of_asking = so_far() - before
    run()
    return so_far() - before - 2 * cost_of_asking
