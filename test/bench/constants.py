"""Measures the times in src/cost/constants.h, each as the difference between two statements."""

import math
import re

from harness import ROOT, Database

from .lab import BRAID, LOCAL, Lab, Table
from .measure import print_table, timed
from .retailer import numbered, pick

KEYS = 10_000


def constants_in_use() -> dict[str, float]:
    header = (ROOT / "src/cost/constants.h").read_text()
    return {name: float(value) for name, value in re.findall(r"constexpr double (\w+) = ([\d.]+);", header)}


def time_of(db: Database, sql: str, *settings: str) -> float:
    """In milliseconds. The rows are made but not returned."""
    db.execute("; ".join(f"SET {setting}" for setting in ("max_parallel_workers_per_gather = 0", *settings)))
    seconds, _ = timed(lambda: db.execute(f"{sql} OFFSET 1000000000"))
    db.execute("RESET ALL")
    return seconds * 1000


def work_of_one_server(db: Database, rows: int) -> dict[str, float]:
    def beyond_scan(sql: str, *settings: str) -> float:
        return (time_of(db, sql, *settings) - scan) / rows

    def by_index(column: str) -> float:
        return time_of(db, f"SELECT amount FROM narrow WHERE {column} <= {rows // 10}", "enable_seqscan = off",
                       "enable_bitmapscan = off") / (rows // 10)

    narrow, wide = (db.value(f"SELECT relpages FROM pg_class WHERE relname = '{name}'") for name in ("narrow", "wide"))
    scan = time_of(db, "SELECT id FROM narrow")
    page = (time_of(db, "SELECT id FROM wide") - scan) / (wide - narrow)
    hashed = ("enable_mergejoin = off", "enable_nestloop = off", "enable_indexonlyscan = off", "work_mem = '1GB'")
    probe = beyond_scan("SELECT FROM narrow JOIN generate_series(1, 100) n ON n = few", *hashed)
    few_groups = beyond_scan("SELECT few FROM narrow GROUP BY 1")
    keys = f"SELECT FROM generate_series(1, {KEYS}) n"
    return {
        "scan_row": (scan - page * narrow) / rows,
        "scan_page": page,
        "evaluate": beyond_scan("SELECT id FROM narrow WHERE amount <> -1"),
        "index_probe": (time_of(db, f"{keys} WHERE (SELECT amount FROM narrow WHERE id = -n) IS NULL")
                        - time_of(db, keys)) / KEYS,
        "fetch_ordered_row": by_index("id"),
        "fetch_scattered_row": by_index("scattered"),
        "hash_row": beyond_scan("SELECT FROM narrow a JOIN narrow b ON b.id = -a.id", *hashed)
        - scan / rows - probe,
        "probe_row": probe,
        "group_row": few_groups,
        "advance_aggregate": beyond_scan("SELECT sum(amount::bigint) FROM narrow"),
        "make_group": beyond_scan("SELECT id + 0 FROM narrow GROUP BY 1", "enable_sort = off", "work_mem = '1GB'")
        - few_groups,
        "compare_rows": beyond_scan("SELECT id FROM narrow ORDER BY scattered + 0") / math.log2(rows),
        "store_row": beyond_scan("WITH kept AS MATERIALIZED (SELECT id FROM narrow) SELECT id FROM kept"),
    }


def work_between_servers(lab: Lab, rows: int) -> dict[str, float]:
    hub, local = lab.engines[BRAID], lab.engines[LOCAL]

    def beyond_local(sql: str, *settings: str) -> float:
        return time_of(hub, sql, *settings) - time_of(local, sql)

    def fetching(columns: str) -> float:
        return beyond_local(f"SELECT {columns} FROM narrow WHERE random() < 2") / rows

    lab.everywhere(f"CREATE TABLE IF NOT EXISTS absent AS SELECT -n AS id FROM generate_series(1, {KEYS}) n; "
                   "ANALYZE absent")
    value = (fetching("id, scattered, few, amount") - fetching("id")) / 3
    joined = "SELECT amount FROM narrow JOIN absent USING (id)"
    total = "SELECT sum(amount) FROM {}"
    serial = time_of(local, total.format("narrow"))
    parallel = time_of(local, total.format("narrow"), "max_parallel_workers_per_gather = 2")
    shorter, longer = sorted(time_of(hub, total.format(name)) for name in ("narrow", "wide"))
    both = time_of(hub, f"SELECT ({total.format('narrow')}), ({total.format('wide')})")
    return {
        "transfer_row": fetching("id") - value,
        "transfer_value": value,
        "send_value": time_of(hub, joined, "braid.join_strategy = send_rows") / KEYS,
        "send_key": time_of(hub, joined, "braid.join_strategy = send_keys") / KEYS,
        "start_statement": beyond_local("SELECT amount FROM narrow WHERE id = 7"),
        "worker_efficiency": (serial / parallel - 1) / 2,
        "overlap": (shorter + longer - both) / shorter,
    }


def run_constants(lab: Lab, sales: int) -> None:
    rows = sales // 3
    columns = "id int NOT NULL, scattered int, few int, amount int"
    values = ("n", pick(1, rows), "n % 100", pick(2, 99))
    lab.load(Table("narrow", columns, numbered(rows, *values), ("edw",), key="id", indexes=("scattered",)),
             Table("wide", f"{columns}, filler text", numbered(rows, *values, "repeat('x', 200)"), ("lake",)))
    measured = work_of_one_server(lab.engines[LOCAL], rows) | work_between_servers(lab, rows)
    used = constants_in_use()
    print_table(f"The cost model's constants on {rows:,} rows, in milliseconds or as shares",
                ["Constant", "In use", "Measured", "In use ÷ measured"],
                ([name, f"{used[name]:.5f}", f"{value:.5f}", f"{used[name] / value:.1f}" if value > 0 else ""]
                 for name, value in measured.items()))
