"""The retailer's reports, on every engine."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean

from harness import trino

from .chart import draw_chart
from .lab import BRAID, LOCAL, Lab, Table
from .measure import check, milliseconds, print_table, timed
from .retailer import REPORTS, VIEWS, load_retailer

TRINO_FLAGS = ("-Xmx6G", "-XX:+UseG1GC", "-Djdk.attach.allowAttachSelf=true")


def start_trino(lab: Lab, tables: list[Table], views: dict[str, str], running: ExitStack) -> trino.Trino:
    """One node, with views over its PostgreSQL connector."""
    engine = running.enter_context(trino.Trino(java_flags=TRINO_FLAGS))
    for name, source in lab.sources.items():
        engine.add_catalog(name, source)
    for table in tables:
        branches = (f"SELECT * FROM {server}.public.{table.name} WHERE {table.share(server)}"
                    for server in (table.servers if table.split else table.servers[:1]))
        engine.rows(f"CREATE VIEW {table.name} AS {' UNION ALL '.join(branches)}")
    for name, definition in views.items():
        engine.rows(f"CREATE VIEW {name} AS {definition}")
    return engine


def run_reports(lab: Lab, sales: int, chart: Path | None) -> None:
    tables = load_retailer(lab, sales)
    engines: dict[str, Callable[[str], list]] = {name: db.rows for name, db in lab.engines.items()}
    times: dict[str, dict[str, float]] = {}

    def rows() -> Iterator[list[str]]:
        for name, sql in REPORTS.items():
            if "Trino" in engines:  # its first run of a query compiles it, and is often slow enough to be the only one
                engines["Trino"](sql)
            results = {engine: timed(lambda: ask(sql)) for engine, ask in engines.items()}
            check(name, {engine: answer for engine, (_, answer) in results.items()})
            times[name] = {engine: seconds for engine, (seconds, _) in results.items()}
            yield [name, *map(milliseconds, times[name].values())]
        ratios = (geometric_mean(row[engine] / row[BRAID] for row in times.values()) for engine in engines)
        yield ["**Relative to Braid (geometric mean)**", *(f"**{ratio:.1f}×**" for ratio in ratios)]

    title = f"Reports on {sales:,} sales, in milliseconds"
    with ExitStack() as running:
        if trino.is_installed():
            engines["Trino"] = start_trino(lab, tables, VIEWS, running).rows
            engines[LOCAL] = engines.pop(LOCAL)  # the last one gives the right answer
        print_table(title, ["Report", *engines], rows())
    if chart:
        chart.write_text(draw_chart(f"{title} (shorter is better)", times))
