"""The figures of docs/scaling.md. Run it as: tools/python -m bench.scaling [scan] [plans]"""

import re
import statistics
import sys
import time
import urllib.request
from collections.abc import Callable

from harness import Database, Postgres
from harness.trino import TrinoClient, any_trino

# With the optimizing compiler, as a slow Trino would hide Braid's share.
JAVA_FLAGS = ("-Xmx4G", "-Djdk.attach.allowAttachSelf=true")
SALES = "sold_on date NOT NULL, customer_id int NOT NULL, amount numeric(9,2)"
CURRENT_ROWS, EARLIER_ROWS = 290e6, 3e9
SINCE = "FROM sales s JOIN customer c ON c.id = s.customer_id WHERE s.sold_on >= '2025-01-01'"
QUERIES = {"by customer": f"SELECT c.id, c.name, sum(s.amount) {SINCE} GROUP BY c.id, c.name",
           "by country": f"SELECT c.country, sum(s.amount) {SINCE} GROUP BY c.country"}


def discard_pages(trino: TrinoClient, sql: str) -> None:
    page = urllib.request.urlopen(urllib.request.Request(f"{trino.url}/v1/statement", sql.encode(),
                                                         {"X-Trino-User": "bench", "X-Trino-Catalog": "memory"})).read()
    while following := re.search(rb'"nextUri":"(.*?)"', page[:1000]):
        page = urllib.request.urlopen(following[1].decode()).read()
    assert b'"FINISHED"' in page


def measure_scan(hub: Database, trino: TrinoClient) -> None:
    trino.rows("CREATE TABLE IF NOT EXISTS scanned AS SELECT orderkey, custkey, CAST(totalprice AS decimal(9,2)) "
               "price, orderdate, clerk FROM tpch.sf1.orders WHERE orderkey <= 4000000")
    trino.add_server(hub, "memory")
    hub.execute('IMPORT FOREIGN SCHEMA "default" LIMIT TO (scanned) FROM SERVER memory INTO public')
    sql = hub.plan("TABLE scanned").remote_sql[0]
    ways: dict[str, Callable[[], object]] = {
        "pages alone": lambda: discard_pages(trino, sql),
        "Braid": lambda: hub.execute("EXPLAIN (ANALYZE, TIMING OFF) TABLE scanned")}
    seconds: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(6):
        for name, run in ways.items():
            started = time.monotonic()
            run()
            seconds[name].append(time.monotonic() - started)
    alone, braid = (statistics.median(times[1:]) for times in seconds.values())
    print(f"1,000,000 rows: pages alone {alone:.2f} s, Braid {braid:.2f} s, ratio {braid / alone:.2f}")


def declare_retailer(hub: Database, source: Database, trino: TrinoClient) -> None:
    """The tables are samples, whose statistics `scale` then raises."""
    rows = ("SELECT DATE '{}' + n % {} AS sold_on, (n * 7919 % 20000)::int AS customer_id, "
            "(n % 9999 / 10.0)::numeric(9,2) AS amount FROM generate_series(1, 30000) n")
    source.execute(f"""CREATE TABLE current AS {rows.format('2026-01-01', 365)};
                       CREATE TABLE earlier AS {rows.format('2016-01-01', 3653)};
                       CREATE TABLE customer AS SELECT n AS id, 'Customer ' || n + 1000000 AS name,
                           'Country ' || n % 50 AS country FROM generate_series(0, 19999) n; ANALYZE""")
    catalog = f"source_{source.port}_{time.time_ns()}"
    trino.add_catalog(catalog, source)
    for name in ("edw", "crm"):
        hub.add_server(name, source, offload_catalog=catalog, parallelism=8)
    trino.add_server(hub, "lake", catalog=catalog, parallelism=256, latency_ms=200)
    hub.link("customer", "id int, name text, country text", "crm", primary_key="id")
    hub.execute(f"""
        CREATE TABLE sales ({SALES}) PARTITION BY RANGE (sold_on);
        CREATE FOREIGN TABLE current PARTITION OF sales FOR VALUES FROM ('2026-01-01') TO (MAXVALUE) SERVER edw;
        CREATE FOREIGN TABLE earlier PARTITION OF sales FOR VALUES FROM (MINVALUE) TO ('2026-01-01') SERVER lake;
        ANALYZE sales, customer""")


def scale(hub: Database, customers: int) -> None:
    for table, rows in (("current", CURRENT_ROWS), ("earlier", EARLIER_ROWS), ("customer", customers)):
        hub.execute(f"UPDATE pg_class SET reltuples = {rows}, relpages = {rows} / 100 WHERE oid = '{table}'::regclass")
    for column, values in ((1, "CASE starelid WHEN 'current'::regclass THEN 365 ELSE 3653 END"), (2, customers)):
        hub.execute(f"""UPDATE pg_statistic SET stadistinct = {values}, stakind1 = CASE stakind1 WHEN 1 THEN 0 ELSE
                        stakind1 END WHERE starelid::regclass::text IN ('current', 'earlier')
                        AND staattnum = {column}""")
    hub.execute("UPDATE pg_statistic SET stakind1 = 0, stakind2 = 0 "
                "WHERE staattnum = 2 AND starelid::regclass::text IN ('current', 'earlier')")
    hub.execute("UPDATE pg_statistic SET stakind1 = 0 WHERE staattnum = 1 AND starelid = 'customer'::regclass")


def print_plans(hub: Database, source: Database, trino: TrinoClient) -> None:
    declare_retailer(hub, source, trino)
    for customers in (2_000_000, 10_000_000):
        scale(hub, customers)
        for name, query in QUERIES.items():
            for mode in ("never", "auto"):
                hub.execute(f"SET braid.offload_server = lake; SET braid.offload = {mode}")
                print(f"\n{customers:,} customers, {name}, braid.offload = {mode}")
                print("\n".join(line for line in hub.column(f"EXPLAIN VERBOSE {query}") if "Output:" not in line))


def main() -> None:
    parts = sys.argv[1:] or ["scan", "plans"]
    with Postgres("hub", shared_preload_libraries="braid_fdw") as server, any_trino(JAVA_FLAGS) as trino:
        hub = server.create_database()
        hub.execute("CREATE EXTENSION braid_fdw")
        if "scan" in parts:
            measure_scan(hub, trino)
        if "plans" in parts:
            print_plans(hub, server.create_database(), trino)


if __name__ == "__main__":
    main()
