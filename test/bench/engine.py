"""The engine's own costs and limits, and what offload to it gains."""

import os
import re
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from harness import Database, run, wait_until
from harness.files import Lake

from .copies import export, hub_on_files
from .lab import BRAID, Lab
from .measure import check, milliseconds, print_table, size, timed
from .retailer import VIEWS, load_retailer

MEMORY_LIMIT_MB = 100
WAYS = {"All rows to the hub": "SET braid.offload = never; SET braid.disabled_rules = aggregate_early",
        "Without offload": "SET braid.offload = never", "By default": ""}
HEAVY = {
    "millions of groups": "SELECT customer_id, item_id, sum(amount) FROM sales GROUP BY 1, 2",
    "a median": "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY amount) FROM sales",
    "a median of distinct values": "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY id) FROM sales",
    "a window": "SELECT max(total) FROM (SELECT sum(amount) OVER (PARTITION BY item_id ORDER BY id) AS total "
                "FROM sales) running",
    "distinct pairs": "SELECT count(*) FROM (SELECT DISTINCT customer_id, item_id FROM sales) pairs",
}


def drained(db: Database, sql: str) -> Callable[[], object]:
    return lambda: db.execute(f"EXPLAIN (ANALYZE, TIMING OFF) {sql}")


def row(name: str, seconds: float, beside: float) -> list[str]:
    return [name, milliseconds(seconds), milliseconds(beside), f"{seconds / beside:.2f}"]


def pgbench_seconds(lab: Lab, db: Database, sql: str, *flags: str) -> float:
    report = run(*lab.hub.client("pgbench", "-n", *flags, "-f-", db.name), input=f"\\set id random(1, 100)\n{sql};\n")
    return 1 / float(re.findall(r"tps = ([\d.]+)", report)[0])


def first_statement_seconds(db: Database, sql: str) -> float:
    with db.another() as session:
        started = time.perf_counter()
        session.execute(sql)
        return time.perf_counter() - started


def end_engine(db: Database) -> None:
    if pid := db.value("SELECT pid FROM braid.engine"):
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not Path(f"/proc/{pid}").exists(), "the engine to end")


def overheads(lab: Lab, files: Database) -> Iterator[list[str]]:
    federation, lookup = lab.engines[BRAID], "SELECT * FROM store WHERE id = :id"
    both = (files, federation)
    yield row("all sales to the hub, beside PostgreSQL sources",
              *(timed(drained(db, "TABLE sales"), 5)[0] for db in both))
    yield row("a lookup in a file, beside a PostgreSQL source",
              *(median(pgbench_seconds(lab, db, lookup, "-t1000") for _ in range(3)) for db in both))
    files.link("trivial", "n int", "braid_engine", query="SELECT 1 AS n")
    yield row("a statement that reads no table, beside that lookup",
              median(pgbench_seconds(lab, files, "SELECT n FROM trivial WHERE n = :id", "-t1000") for _ in range(3)),
              median(pgbench_seconds(lab, federation, lookup, "-t1000") for _ in range(3)))
    first = lookup.replace(":id", "7")
    warm, at_source = (median(first_statement_seconds(db, first) for _ in range(9)) for db in both)
    yield row("a session's first lookup, likewise", warm, at_source)
    end_engine(files)
    yield row("the lookup that starts the engine, beside a later session's",
              first_statement_seconds(files, first), warm)


@contextmanager
def limited_memory(db: Database) -> Iterator[None]:
    def set_limit(value: str) -> None:
        db.execute(f"ALTER SYSTEM SET braid.engine_memory = '{value}'")
        db.execute("SELECT pg_reload_conf()")
        wait_until(lambda: db.value("SHOW braid.engine_memory") == value, "the limit")

    set_limit(f"{MEMORY_LIMIT_MB}MB")
    yield
    set_limit("0")


def many_groups(count: int) -> str:
    return ("SELECT count(*) FROM (SELECT DISTINCT id, channel, amount, sold_on "
            f"FROM (TABLE sales UNION ALL TABLE sales) twice WHERE id <= {count}) d")


def memory(files: Database, sales: int) -> Iterator[list[str]]:
    with limited_memory(files):
        for count in (sales // 10, sales):
            end_engine(files)
            files.execute("TABLE store")
            status = Path(f"/proc/{files.value('SELECT pid FROM braid.engine')}/status")
            before = int(re.findall(r"VmRSS:\s+(\d+)", status.read_text())[0])
            seconds = timed(lambda: files.rows(many_groups(count)))[0]
            peak = int(re.findall(r"VmHWM:\s+(\d+)", status.read_text())[0])
            yield [f"{count:,}", size(1024 * (peak - before)), milliseconds(seconds)]


def run_engine(lab: Lab, sales: int) -> None:
    lake = Lake()
    tables = load_retailer(lab, sales)
    for table in tables:
        export(lab, table, lake)
    files = hub_on_files(lab, tables, lake, VIEWS)
    print_table("The engine on Parquet files, in milliseconds", ["Work", "Engine", "Beside", "Ratio"],
                overheads(lab, files))
    print_table(f"Grouping with braid.engine_memory = {MEMORY_LIMIT_MB}MB",
                ["Groups", "Peak growth of the engine", "Milliseconds"], memory(files, sales))


def run_offload(lab: Lab, sales: int) -> None:
    load_retailer(lab, sales)
    hub = lab.engines[BRAID]

    def measure(name: str, sql: str) -> list[str]:
        seconds, answers = [], {}
        for way, settings in WAYS.items():
            hub.execute(f"RESET ALL; {settings}")
            seconds.append(timed(drained(hub, sql), 4)[0])
            answers[way] = hub.rows(f"SELECT sum(hashtextextended(q::text, 0)) FROM ({sql} OFFSET 0) q")
        check(name, answers)
        place = "the engine" if "braid_engine" in hub.plan(sql).servers else "the hub"
        return [name, *map(milliseconds, seconds), f"{seconds[-2] / seconds[-1]:.2f}×", place]

    print_table("Offload, in milliseconds", ["Query", *WAYS, "Speed-up by offload", "Runs on"],
                (measure(name, sql) for name, sql in HEAVY.items()))
