"""Braid beside DuckDB with many files, many clients, a cold start, too little memory, and no cache at all."""

import itertools
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

from harness import Database, run
from harness.database import literal
from harness.files import DuckDB, Lake, duckdb, shared_duckdb

from .copies import DUCKDB, DUCKDB_PARQUET, FILES, PlainCopy
from .engine import HEAVY, MEMORY_LIMIT_MB, end_engine, first_statement_seconds, limited_memory, many_groups
from .lab import BRAID, LOCAL, Lab
from .measure import Gap, check, timed
from .retailer import REPORTS

SMALL_FILES, CLIENTS, REPORTS_A_CLIENT, COLD_STARTS = 10_000, 32, 2, 3
LOOKUP = "SELECT * FROM store WHERE id = {}"
FIRST_STATEMENT = """
import sys, timeit
from harness.files import duckdb
print(timeit.timeit(lambda: duckdb(sys.argv[1]), number=1))"""


def lookups(files: Database, copy: PlainCopy) -> Gap:
    """Each asks for another key, so that no plan can be used again."""
    keys = itertools.cycle(range(1, 101))
    copy.use(DUCKDB_PARQUET)
    return Gap(f"{FILES}: a lookup", timed(lambda: files.execute(LOOKUP.format(next(keys))))[0],
               timed(lambda: duckdb(LOOKUP.format(next(keys))))[0])


def small_files(files: Database, lake: Lake) -> Gap:
    name = f"{FILES}: {SMALL_FILES:,} small files"
    one = lake.parquet("parts/0.parquet", "SELECT range AS n FROM range(100)").read_bytes()
    for number in range(1, SMALL_FILES):
        lake.write(f"parts/{number}.parquet", one)
    files.link("parts", "n bigint", "lake")
    total, paths = "SELECT sum(n) FROM {}", literal(lake.path / "parts/*.parquet")
    check(name, {FILES: files.value(total.format("parts")), "arithmetic": SMALL_FILES * sum(range(100))})
    duckdb(total.format(paths))
    return Gap(name, timed(lambda: files.execute(total.format("parts")), 2)[0],
               timed(lambda: duckdb(total.format(paths)), 2)[0])


def seconds_a_report(clients: Sequence[Callable[[str], object]]) -> float:
    def ask(client: Callable[[str], object]) -> None:
        for _ in range(REPORTS_A_CLIENT):
            client(REPORTS["star join"])

    with ThreadPoolExecutor(len(clients)) as threads:
        return timed(lambda: list(threads.map(ask, clients)), 3)[0] / (len(clients) * REPORTS_A_CLIENT)


def crowd(name: str, hub: Database, copy: PlainCopy) -> Gap:
    with ExitStack() as stack:
        sessions = [stack.enter_context(hub.another()) for _ in range(CLIENTS)]
        peers = [stack.enter_context(closing(DuckDB(shared_duckdb()))) for _ in range(CLIENTS)]
        for peer in peers:
            copy.use(DUCKDB_PARQUET if name == FILES else DUCKDB, peer)
        seconds = seconds_a_report([session.execute for session in sessions])
        peer_seconds = seconds_a_report([peer.run for peer in peers])
    return Gap(f"{name}: a report's share of {CLIENTS} clients' time", seconds, peer_seconds)


def little_memory(files: Database, copy: PlainCopy, sales: int) -> Gap:
    """DuckDB gets the share of the limit that the engine gives to it."""
    name, sql = f"{FILES}: more groups than fit {MEMORY_LIMIT_MB} MB", many_groups(sales)
    with limited_memory(files):
        seconds, answer = timed(partial(files.value, sql), 2)
    check(name, {FILES: answer, "arithmetic": sales})
    duckdb(f"SET temp_directory = {literal(Lake().path)}; SET memory_limit = '{MEMORY_LIMIT_MB * 3 // 4}MiB'")
    peer = timed(copy.work(DUCKDB_PARQUET, sql), 2)[0]
    duckdb("RESET memory_limit")
    return Gap(name, seconds, peer)


def offload(lab: Lab, copy: PlainCopy) -> Gap:
    name, sql = "Braid, offload: a window, over rows that Braid must first fetch", HEAVY["a window"]
    seconds, answer = timed(partial(lab.engines[BRAID].rows, sql), 2)
    check(name, {BRAID: answer, LOCAL: lab.engines[LOCAL].rows(sql)})
    return Gap(name, seconds, timed(copy.work(DUCKDB, sql), 2)[0])


def cold_start(files: Database, lake: Lake) -> Gap:
    """Both load DuckDB's library into a new process. Only the engine also opens its storage, with all the caches."""
    def engine_seconds() -> float:
        end_engine(files)
        return first_statement_seconds(files, LOOKUP.format(7))

    def peer_seconds() -> float:
        sql = LOOKUP.format(7).replace("store", literal(lake.path / "store.parquet"))
        return float(run(sys.executable, "-c", FIRST_STATEMENT, sql))

    return Gap(f"{FILES}: a lookup from a cold start", median(engine_seconds() for _ in range(COLD_STARTS)),
               median(peer_seconds() for _ in range(COLD_STARTS)))


def under_strain(lab: Lab, copy: PlainCopy, hubs: dict[str, Database], sales: int) -> Iterator[Gap]:
    yield lookups(hubs[FILES], copy)
    yield small_files(hubs[FILES], copy.lake)
    for name, hub in hubs.items():
        yield crowd(name, hub, copy)
    yield offload(lab, copy)
    yield little_memory(hubs[FILES], copy, sales)
    yield cold_start(hubs[FILES], copy.lake)
