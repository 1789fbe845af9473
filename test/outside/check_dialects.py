"""Has sqlglot parse what Braid writes for the engines that no test can start, and Spark run what it writes for Spark.

usage: tools/python test/outside/check_dialects.py PREFIX, where PREFIX is a conda environment with sqlglot and pyspark
"""

import json
import os
import sys
from collections import Counter
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import psycopg

from harness import Database, Postgres, run
from reports_for_dialects import COLUMNS, DIALECTS, REPORTS, ROWS, declare

# sqlglot knows no Vertica, whose syntax is PostgreSQL's.
PARSERS = {"sqlserver": "tsql", "oracle": "oracle", "vertica": "postgres", "teradata": "teradata", "spark": "spark"}
VALUES = [
    *(f"extract({field} FROM {column})" for column in ("day", "sold")
      for field in ("year", "quarter", "month", "week", "day", "doy", "dow")),
    "extract(hour FROM sold)", "extract(minute FROM sold)", "sold::date", "day::timestamp", "day - sold::date",
    *(f"date_trunc('{field}', sold)" for field in ("year", "quarter", "month", "week", "day")),
    "quantity - 1", "quantity::bigint * quantity", "quantity * 2", "quantity / -2", "quantity % -3", "abs(quantity)",
    "quantity::smallint", "id / nullif(quantity, 0)", "price * price", "rate * rate * rate * rate * rate", "-price",
    "price - rate", "coalesce(rate, 0.0000)", "quantity * 0.5",
]
QUERIES = [
    *REPORTS,
    *(f"SELECT {value}, count(*) FROM t GROUP BY 1" for value in VALUES),
    "SELECT id FROM t ORDER BY price DESC, id LIMIT 2",
    "SELECT id FROM t WHERE price < 0.001 OR day > '9999-12-31' OR sold IN ('2024-12-30', '1969-12-31 23:59:59.5')",
    "SELECT a.id, b.id FROM t a FULL JOIN t b ON b.quantity = a.id",
    "SELECT day, sum(rate) FROM t GROUP BY 1 HAVING sum(rate * rate) < sum(rate) AND max(id) > 1",
]


def ask(prefix: Path, request: dict[str, Any]) -> Any:
    environment = os.environ | {"JAVA_HOME": str(prefix / "lib/jvm"), "PYSPARK_PYTHON": str(prefix / "bin/python")}
    script = Path(__file__).with_name("run_outside.py")
    return json.loads(run(prefix / "bin/python", script, input=json.dumps(request), env=environment).splitlines()[-1])


def texts(db: Database, sql: str) -> list[list[str | None]] | None:
    """None if it fails."""
    try:
        return [[None if value is None else str(value) for value in row] for row in db.rows(sql)]
    except psycopg.DataError:
        return None


def as_multiset(rows: list[list[str | None]] | None) -> Counter[tuple[object, ...]] | None:
    def value(text: str | None) -> object:
        try:
            return text and Decimal(text)
        except InvalidOperation:
            return text

    return None if rows is None else Counter(tuple(map(value, row)) for row in rows)


def main() -> int:
    prefix, faults = Path(sys.argv[1]), []
    with Postgres("hub", shared_preload_libraries="braid_fdw") as server:
        hub, local = server.create_database(), server.create_database()
        hub.execute("CREATE EXTENSION braid_fdw")
        local.execute(f"CREATE TABLE t ({COLUMNS}); INSERT INTO t VALUES {ROWS}")
        for dialect in DIALECTS:
            declare(hub, dialect)
            sent = [sql for query in QUERIES for sql in hub.plan(query).remote_sql]
            faults += ask(prefix, {"parse": sent, "dialect": PARSERS[dialect]})
            print(f"{dialect}: {len(sent)} statements parsed")
        declare(hub, "spark")
        whole = [query for query in QUERIES if hub.column(f"EXPLAIN {query}")[0].startswith("Custom Scan")]
        sent = [hub.plan(query).remote_sql[0] for query in whole]
        for mode, answers in ask(prefix, {"run": sent, "rows": texts(local, "TABLE t")}).items():
            for query, sql, got in zip(whole, sent, answers):
                right = texts(local, query)
                if as_multiset(got) != as_multiset(right):
                    faults.append(f"{mode}: {query}\n{sql}\nexpected {right}\ngot      {got}")
            print(f"{mode}: {len(whole)} of {len(QUERIES)} queries sent whole and compared")
    print(*faults, f"{len(faults)} faults", sep="\n")
    return int(bool(faults))


sys.exit(main())
