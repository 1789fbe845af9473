"""Live caches: how fast changes are applied, and what writers, a day of updates and distance do to reports."""

import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import geometric_mean
from typing import Any

from harness import Database, wait_until

from .lab import BRAID, LOCAL, Lab
from .measure import check, milliseconds, print_table, timed
from .retailer import REPORTS, load_retailer

FOLLOWABLE: dict[str, Any] = {"wal_level": "logical", "max_wal_senders": 10, "max_slot_wal_keep_size": "8GB"}
TOTAL = "SELECT sum(quantity) FROM sales"
# A day changes this share of the sales, in so many transactions.
DAY_SHARE, DAY_TRANSACTIONS = 0.05, 200
SECONDS_TO_PACK_A_SALE = 1e-6


def wait_for_caches(hub: Database) -> None:
    wait_until(lambda: hub.value("SELECT bool_and(fresh) FROM braid.stored"), "the live caches", 600)


def accelerate(lab: Lab, target: str) -> None:
    lab.sources["crm"].execute("ALTER TABLE customer_address REPLICA IDENTITY FULL")
    skipped = lab.engines[BRAID].rows("SELECT * FROM braid.accelerate(%s) WHERE outcome = 'skipped'", [target])
    assert not skipped, skipped
    wait_for_caches(lab.engines[BRAID])


def is_answered_by_cache(hub: Database, sql: str) -> bool:
    return bool(hub.plan(sql, analyze=True).listed("Cache"))


def report_times(hub: Database, use_caches: bool = True) -> list[float]:
    hub.execute(f"SET braid.use_caches = {use_caches}")
    times = [timed(lambda: hub.rows(sql))[0] for sql in REPORTS.values()]
    hub.execute("RESET braid.use_caches")
    return times


def ratio(times: list[float], others: list[float]) -> str:
    return f"{geometric_mean(one / other for one, other in zip(times, others)):.2f}×"


def first_recent_sale(lab: Lab) -> int:
    return int(lab.sources["edw"].value("SELECT min(id) FROM sales"))


def rows_applied_a_second(lab: Lab, sales: int) -> float:
    """From the source's commit until the cache has it."""
    hub, first = lab.engines[BRAID], first_recent_sale(lab)
    change = f"UPDATE sales SET quantity = quantity + 1 WHERE id BETWEEN {first} AND {min(first + 200_000, sales)}"
    lab.engines[LOCAL].execute(change)
    rows = lab.sources["edw"].execute(change).rowcount
    committed_at, started = hub.value("SELECT clock_timestamp()"), time.perf_counter()
    wait_until(lambda: hub.value("SELECT clock_timestamp() - braid.stored_lag('braid_stored.sales_live') > %s",
                                 [committed_at]), "the changes", 600)
    return rows / (time.perf_counter() - started)


@contextmanager
def writers(lab: Lab, sales: int, rate: int) -> Iterator[None]:
    """Their updates change no value, so the answers can still be checked."""
    first, stopping = first_recent_sale(lab), threading.Event()

    def write() -> None:
        choice, due_at = random.Random(1), time.monotonic()
        with lab.sources["edw"].another() as db:
            while not stopping.wait(max(due_at - time.monotonic(), 0)):
                db.execute("UPDATE sales SET quantity = quantity WHERE id = %s", [choice.randint(first, sales)])
                due_at += 1 / rate

    with ThreadPoolExecutor() as threads:
        writer = threads.submit(write)
        try:
            yield
        finally:
            stopping.set()
        writer.result()


def live_through_a_day(lab: Lab, sales: int) -> None:
    choice = random.Random(1)
    for _ in range(DAY_TRANSACTIONS):
        ids = choice.sample(range(1, sales + 1), int(sales * DAY_SHARE / DAY_TRANSACTIONS))
        for db in (lab.sources["edw"], lab.sources["lake"], lab.engines[LOCAL]):
            db.execute("UPDATE sales SET quantity = quantity %% 20 + 1 WHERE id = ANY (%s::bigint[])", [ids])
        lab.engines[BRAID].execute(TOTAL)  # so that each is applied by itself


def round_trips_of_check(lab: Lab) -> float:
    hub, sql = lab.engines[BRAID], "SELECT count(*) FROM sales, store"
    near = timed(lambda: hub.rows(sql))[0]
    with lab.network(latency_ms=20):
        wait_for_caches(hub)
        wait_until(lambda: len(hub.plan(sql, analyze=True).listed("Cache")) == 2, "the caches to answer")
        round_trip = timed(lambda: hub.rows("SELECT ctid FROM store WHERE id = 1"))[0]
        return (timed(lambda: hub.rows(sql))[0] - near) / round_trip


def measures(lab: Lab, sales: int) -> Iterator[list[str]]:
    hub = lab.engines[BRAID]
    fresh = report_times(hub)
    yield ["Reports after a load, geometric mean in ms", milliseconds(geometric_mean(fresh)), ""]
    hub.execute("SELECT braid.alter_stored(name, max_staleness => '1 hour') FROM braid.stored")
    unchecked = report_times(hub)
    hub.execute("SELECT braid.alter_stored(name, max_staleness => '0') FROM braid.stored")
    yield ["Their time, relative to that without the check", ratio(fresh, unchecked), "at most 1.10×"]
    live_through_a_day(lab, sales)
    time.sleep(SECONDS_TO_PACK_A_SALE * sales + 2)
    yield [f"Their time after {DAY_SHARE:.0%} of the sales have changed", ratio(report_times(hub), fresh),
           "at most 1.25×"]
    with writers(lab, sales, 1000):
        speed_up = ratio(report_times(hub, use_caches=False), report_times(hub))
    yield ["Their speed-up under 1,000 transactions a second", speed_up, "at least 5×"]
    yield ["Changed rows applied a second", f"{rows_applied_a_second(lab, sales):,.0f}", "at least 20,000"]
    for name, sql in {**REPORTS, "total": TOTAL}.items():
        check(name, {engine: lab.engines[engine].rows(sql) for engine in (BRAID, LOCAL)})
    yield ["Round trips that the check adds on a 20 ms link", f"{round_trips_of_check(lab):.2f}", "1"]


def run_live(_: Lab, sales: int) -> None:
    """On servers of its own, as the others' log has too little for logical replication."""
    with Lab(**FOLLOWABLE) as lab:
        load_retailer(lab, sales)
        accelerate(lab, "public")
        print_table(f"Live caches of {sales:,} sales", ["Measure", "Result", "Target"], measures(lab, sales))
