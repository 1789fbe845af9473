"""Files, columnar caches and live caches beside DuckDB: at three sizes, through every interface, on awkward data."""

import re
from collections.abc import Iterator
from statistics import geometric_mean

from .copies import COLUMNAR, DUCKDB, DUCKDB_PARQUET, FILES, LIVE, PlainCopy, add_views, hub_on_files, hub_with_caches
from .interfaces import INTERFACES
from .lab import LOCAL, Lab, Table
from .live import FOLLOWABLE
from .measure import Gap, check, milliseconds, print_table, print_worst, timed
from .retailer import DIMENSIONS, REPORTS, VIEWS, numbered, pick, sales_table
from .strain import under_strain

SECONDS_A_CELL = 0.25
PEERS = {FILES: DUCKDB_PARQUET, COLUMNAR: DUCKDB, LIVE: DUCKDB}
THROUGH_INTERFACES = ("one month", "by country", "by customer")
EN_US = "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
AWKWARD = {
    "numeric without a scale": "SELECT kind, sum(price), avg(price) FROM unscaled WHERE price > 10 GROUP BY kind",
    "numeric without a scale, multiplied": "SELECT kind, sum(price * (1 - price)) FROM unscaled GROUP BY kind",
    "wide rows": "SELECT c1, sum(c50), max(c99) FROM wide WHERE c2 > 3 GROUP BY c1",
    "long text": "SELECT kind, count(*), sum(length(body)) FROM notes WHERE body LIKE '%abc%' GROUP BY kind",
    "long text, in any case": "SELECT count(*) FROM notes WHERE body ILIKE '%ABC%'",
    "jsonb": "SELECT details ->> 'kind', count(*) FROM events GROUP BY 1",
    "jsonb, as numbers": "SELECT sum((details -> 'n')::bigint), max((details ->> 'kind')::int) FROM events",
}
# DuckDB compares bytes, unless a collation stands in the place of the braces.
ON_TEXT = {
    "en_US: grouping by text": REPORTS["by country"],
    "en_US: a range of text": "SELECT count(*) FROM sales WHERE channel {} < 'phone'",
    "en_US: the first names": "SELECT c.name, sum(amount) FROM sales JOIN customer c ON c.id = customer_id "
                              "GROUP BY 1 ORDER BY c.name {} LIMIT 10",
    "en_US: a search in any case": "SELECT count(*) FROM notes WHERE body ILIKE '%ABC%'",
}


def awkward_tables(rows: int) -> list[Table]:
    wide = ", ".join(f"c{column} int" for column in range(1, 100))
    return [
        Table("unscaled", "id int, kind int, price numeric",
              numbered(rows, "n", pick(1, 10), f"trim_scale(({pick(2, 99999)} / 100.0)::numeric(9,2))"), key="id"),
        Table("wide", f"id int, {wide}", numbered(rows // 3, "n", *(f"n % {k + 9}" for k in range(1, 100))), key="id"),
        Table("notes", "id int, kind int, body text",
              numbered(rows // 10, "n", pick(1, 10), "repeat(md5(n::text), 40)"), key="id"),
        Table("events", "id int, details jsonb", numbered(rows, "n", "jsonb_build_object('kind', n % 9, 'n', n)"),
              key="id")]


def on_table(sql: str, table: str) -> str:
    return re.sub(r"\bsales(?=_wide\b|\b)", table, sql)


class Contest:
    def __init__(self, lab: Lab, sales: int) -> None:
        self.lab, self.sales = lab, sales
        self.sizes = {"ten_sales": 10, "some_sales": sales // 10, "sales": sales}
        views = {on_table(name, table): on_table(sql, table) for name, sql in VIEWS.items() for table in self.sizes}
        lab.load(*DIMENSIONS, *(sales_table(*size) for size in self.sizes.items()), *awkward_tables(sales // 10))
        add_views(lab.engines[LOCAL], views)
        self.copy = PlainCopy(lab, views)
        self.hubs = {FILES: hub_on_files(lab, list(lab.loaded.values()), self.copy.lake, views),
                     COLUMNAR: hub_with_caches(lab, "columnar", views, is_live=False),
                     LIVE: hub_with_caches(lab, "live", views, is_live=True)}
        self.en_us = hub_with_caches(lab, "en_us", views, is_live=False, clauses=EN_US)
        self.gaps: list[Gap] = []

    def measure(self, name: str, sql: str, interface: str) -> list[Gap]:
        ask = INTERFACES[interface]
        peers = {peer: timed(self.copy.work(peer, sql, interface), SECONDS_A_CELL)[0]
                 for peer in (DUCKDB_PARQUET, DUCKDB)}
        results = {hub: timed(ask(self.lab, db, sql), SECONDS_A_CELL) for hub, db in self.hubs.items()}
        answers = {hub: answer() for hub, (_, answer) in results.items()}
        if name.startswith("numeric"):  # the file has one scale
            del answers[FILES]
        check(name, answers | {LOCAL: ask(self.lab, self.lab.engines[LOCAL], sql)()()})
        gaps = [Gap(f"{hub}: {name}", seconds, peers[PEERS[hub]]) for hub, (seconds, _) in results.items()]
        self.gaps += gaps
        return gaps

    def row(self, title: str, queries: dict[str, str], interface: str = "simple") -> list[str]:
        cells = [self.measure(name if name == title else f"{name}, {title}", sql, interface)
                 for name, sql in queries.items()]
        return [title, *(f"{geometric_mean(gap.speed_up for gap in column):.2f}×" for column in zip(*cells))]

    def rows(self) -> Iterator[list[str]]:
        for table, count in self.sizes.items():
            yield self.row(f"{count:,} sales", {name: on_table(sql, table) for name, sql in REPORTS.items()})
        for interface in INTERFACES:
            yield self.row(interface, {name: on_table(REPORTS[name], "some_sales") for name in THROUGH_INTERFACES},
                           interface)
        for name, sql in AWKWARD.items():
            yield self.row(name, {name: sql})

    def row_on_text(self, name: str, form: str) -> list[str]:
        hub, sql = self.en_us, form.format("")
        seconds, answer = timed(lambda: hub.rows(sql), SECONDS_A_CELL)
        by_bytes = timed(self.copy.work(DUCKDB, sql), SECONDS_A_CELL)[0]
        collated = timed(self.copy.work(DUCKDB, form.format("COLLATE en_us")), SECONDS_A_CELL)[0]
        hub.execute("SET braid.use_caches = off")
        check(name, {"cached": answer, "uncached": hub.rows(sql)})
        hub.execute("RESET braid.use_caches")
        self.gaps.append(Gap(f"{COLUMNAR}: {name}", seconds, collated))
        return [name, *map(milliseconds, (seconds, collated, by_bytes)), f"{collated / seconds:.2f}×"]

    def rows_under_strain(self) -> Iterator[list[str]]:
        for gap in under_strain(self.lab, self.copy, self.hubs, self.sales):
            self.gaps.append(gap)
            yield gap.row()


def run_beside_duckdb(_: Lab, sales: int) -> None:
    with Lab(**FOLLOWABLE) as lab:
        contest = Contest(lab, sales)
        print("\nDuckDB runs inside this process and keeps its rows. Braid prints its rows and sends them to a client, "
              "and with a live cache it first asks the sources for changes. On the other hand, its engine keeps the "
              "plan of a repeated statement, which DuckDB does only if it is prepared.")
        print_table("Speed-up over DuckDB on the same files, or on its own storage (geometric means)",
                    ["Queries", *contest.hubs], contest.rows())
        print_table("A hub that sorts text by en_US, in milliseconds",
                    ["Query", COLUMNAR, "DuckDB, by en_US", "DuckDB, by bytes", "Speed-up by en_US"],
                    (contest.row_on_text(name, form) for name, form in ON_TEXT.items()))
        print_table("Under strain, in milliseconds", ["Cell", "Braid", DUCKDB, "Speed-up"], contest.rows_under_strain())
        print_worst(contest.gaps, DUCKDB)
