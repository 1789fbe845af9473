"""Every reading feature, at three sizes, through every interface and driver."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import geometric_mean

from harness import Database, trino
from harness.odbc import PostgresSource

from .features import RULES, TRANSFERS
from .interfaces import INTERFACES
from .lab import BRAID, LOCAL, POSTGRES_FDW, Lab
from .measure import Gap, check, milliseconds, print_table, timed
from .reports import start_trino
from .retailer import load_retailer, sales_table

ODBC, TRINO = "braid_odbc", "braid_trino"
SECONDS_A_CELL = 0.25


def connect_drivers(lab: Lab, running: ExitStack) -> dict[str, Database]:
    """The same sources through psqlODBC, and the lake through Trino."""
    drivers = {ODBC: lab.mirror(ODBC, lambda db, name: PostgresSource(lab.sources[name]).add_to(db, name))}
    if trino.is_installed():
        engine = start_trino(lab, [], {}, running)
        drivers[TRINO] = lab.mirror(TRINO, lambda db, name: engine.add_server(db, name, catalog=name)
                                    if name == "lake" else db.add_server(name, lab.sources[name]))
    return drivers


def time_engines(lab: Lab, name: str, sql: str, interface: str, engines: dict[str, Database]) -> dict[str, float]:
    results = {engine: timed(INTERFACES[interface](lab, db, sql), SECONDS_A_CELL) for engine, db in engines.items()}
    check(name, {engine: answer() for engine, (_, answer) in results.items()})
    return {engine: seconds for engine, (seconds, _) in results.items()}


def run_grid(lab: Lab, sales: int, only: str) -> list[Gap]:
    """The largest size is asked as a simple statement only, as its time does not depend on the interface."""
    load_retailer(lab, sales)
    lab.load(sales_table("ten_sales", 10), sales_table("some_sales", sales // 10))
    sizes = {"ten_sales": 10, "some_sales": sales // 10, "sales": sales}
    features = {name: sql for name, sql in (TRANSFERS | RULES).items() if re.search(only, name)}
    times: dict[tuple[str, str, str], dict[str, float]] = {}
    gaps: list[Gap] = []

    def rows(table: str, drivers: dict[str, Database]) -> Iterator[list[str]]:
        for feature, sql in features.items():
            row = []
            for interface in ["simple"] if table == "sales" else INTERFACES:
                name = f"{feature}, {sizes[table]:,} rows, {interface}"
                engines = (drivers if interface == "simple" else {}) | lab.engines
                cell = time_engines(lab, name, sql.format(sales=table), interface, engines)
                times[feature, table, interface] = cell
                gaps.append(Gap(name, cell[BRAID], cell[POSTGRES_FDW]))
                row.append(f"{gaps[-1].speed_up:.2f}×")
            plain = times[feature, table, "simple"]
            yield [feature, *(milliseconds(plain[engine]) for engine in (*lab.engines, *drivers)), *row]

    with ExitStack() as running:
        drivers = connect_drivers(lab, running)
        for table, count in sizes.items():
            print_table(f"{count:,} sales: milliseconds as a simple statement, then the speed-up over postgres_fdw",
                        ["Feature", *lab.engines, *drivers, *(["simple"] if table == "sales" else INTERFACES)],
                        rows(table, drivers))

    largest = {feature: times[feature, "sales", "simple"] for feature in features}
    if reporting := [cell for feature, cell in largest.items() if feature in RULES]:
        for peer in (POSTGRES_FDW, LOCAL):
            mean = geometric_mean(cell[peer] / cell[BRAID] for cell in reporting)
            print(f"\nOn {sales:,} sales, the rules' queries are {mean:.1f} times as fast as on {peer}.")
    growth, feature = max((cell[BRAID] / times[feature, "some_sales", "simple"][BRAID], feature)
                          for feature, cell in largest.items())
    print(f"\nTen times the sales take at most {growth:.1f} times as long ({feature}).")
    return gaps
