"""What Braid costs: planning time, memory for a scan, and the slowing of queries that never use it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from harness import Database, run

from .lab import BRAID, LOCAL, SERVERS, Lab, Table
from .matrix import partition_readings
from .measure import milliseconds, print_table, size, timed
from .retailer import load_retailer, numbered


def run_planning(lab: Lab, sales: int) -> None:
    def planning_seconds(db: Database, sql: str) -> float:
        runs = [db.value(f"EXPLAIN (SUMMARY, FORMAT JSON) {sql}")[0]["Planning Time"] for _ in range(7)]
        return float(median(runs)) / 1000

    def compare(name: str, sql: str) -> list[str]:
        braid, local = (planning_seconds(lab.engines[engine], sql) for engine in (BRAID, LOCAL))
        return [name, milliseconds(braid), milliseconds(local), f"{braid / local:.2f}"]

    def join_all(match: Callable[[int], str]) -> str:
        total = " + ".join(f"t{n}.value" for n in range(1, 30))
        joins = " ".join(f"JOIN t{n} ON t{n}.id = {match(n)}" for n in range(1, 30))
        return f"SELECT t0.value, sum({total}) FROM t0 {joins} GROUP BY 1"

    lab.load(*(Table(f"t{n}", "id int NOT NULL, next int, value int", numbered(1000, "n", "n", "n % 10"),
                     (SERVERS[n % 3],), key="id") for n in range(30)))
    partition_readings(lab, "readings", 1000, ["edw"])
    queries = {
        "chain of 30 tables": join_all(lambda n: f"t{n - 1}.next"),
        "star of 30 tables": join_all(lambda n: f"t0.next + {n}"),
        "aggregate of 1,000 partitions": "SELECT value, count(*) FROM readings GROUP BY 1",
        "one of 1,000 partitions": "SELECT sum(value) FROM readings WHERE part = 500",
    }
    print_table("Planning, in milliseconds", ["Query", BRAID, LOCAL, "Ratio"],
                (compare(name, sql) for name, sql in queries.items()))


def run_direct(lab: Lab, sales: int) -> None:
    load_retailer(lab, sales)
    hub, crm, lake = lab.engines[BRAID], lab.sources["crm"], lab.sources["lake"]

    def lookup_seconds(db: Database) -> float:
        report = run(*lab.hub.client("pgbench", "-p", db.port, "-n", "-Mprepared", "-t5000", "-f-", db.name),
                     input="\\set id random(1, 20000)\nSELECT * FROM customer WHERE id = :id;\n")
        return 1 / float(re.findall(r"tps = ([\d.]+)", report)[0])

    def row(name: str, braid: float, direct: float) -> list[str]:
        return [name, milliseconds(braid), milliseconds(direct), f"{braid / direct:.2f}"]

    scan = "SELECT * FROM sales WHERE sold_on < '2026-01-01'"
    copy = lab.hub.client("psql", "-p", lake.port, "-Xo/dev/null", "-c", f"COPY ({scan}) TO STDOUT (FORMAT binary)",
                          lake.name)
    print_table("Beside asking the source directly, in milliseconds", ["Work", BRAID, "Direct", "Ratio"], [
        row("a prepared lookup", *(median(lookup_seconds(db) for _ in range(3)) for db in (hub, crm))),
        row("a scan of the lake, beside a binary COPY",
            timed(lambda: hub.execute(f"EXPLAIN (ANALYZE, TIMING OFF) {scan}"), 5)[0],
            timed(lambda: run(*copy), 5)[0])])


def run_memory(lab: Lab, sales: int) -> None:
    def status(pid: int, field: str) -> int:
        return 1024 * int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0])

    def rows() -> Iterator[list[str]]:
        for name, condition in ((f"{sales // 10:,} sales", f"id <= {sales // 10}"), (f"{sales:,} sales", "true")):
            with lab.engines[BRAID].another() as db:
                db.execute("SET work_mem = '4MB'; SELECT * FROM sales WHERE id = 1")
                before = status(db.info.backend_pid, "VmRSS")
                db.execute(f"EXPLAIN (ANALYZE, TIMING OFF) SELECT * FROM sales WHERE {condition}")
                yield [name, size(status(db.info.backend_pid, "VmHWM") - before)]

    load_retailer(lab, sales)
    print_table("Memory of a scan, with work_mem = 4MB", ["Scan", "Peak growth of the backend"], rows())


def run_preload(lab: Lab, sales: int) -> None:
    servers = {"without Braid": lab.start("plain"),
               "preloaded": lab.start("loaded", shared_preload_libraries="braid_fdw")}
    rates: dict[str, list[float]] = {name: [] for name in servers}
    servers["preloaded"].psql("postgres", "-c", "CREATE EXTENSION braid_fdw")
    for server in servers.values():
        run(*server.client("pgbench", "-i", "postgres"))
    # Short runs in turn, so that a busy moment hits both.
    for _ in range(9):
        for name, server in servers.items():
            report = run(*server.client("pgbench", "-nS", f"-t{max(sales // 300, 2000)}", "postgres"))
            rates[name].append(float(re.findall(r"tps = ([\d.]+)", report)[0]))
    plain, loaded = (median(measured) for measured in rates.values())
    print_table("pgbench -S on local tables, in transactions a second", ["Clients", *rates, "Change"],
                [[1, f"{plain:,.0f}", f"{loaded:,.0f}", f"{loaded / plain - 1:+.1%}"]])
