"""Random summaries and caches for a world, and aggregate queries that come near to them."""

import random

import psycopg

from harness import Database, wait_until

from .cases import Case, generate_case
from .choices import Choices
from .world import SERVERS, Sources, World

# Each join: its SQL, the keys that it brings, and its filters.
JOINS = [
    ("JOIN dates d ON d.day = s.day", ["d.year", "d.month", "d.day"], ["d.year = 2025", "d.month < 7"]),
    ("JOIN item i ON s.item_id = i.id", ["i.category", "i.id", "i.price"], ["i.category = 'a'", "i.price > 1"]),
    ("JOIN customer c ON c.id = s.customer_id", ["c.country", "c.id"], ["c.country IS NULL", "c.id > 2"]),
    ("LEFT JOIN customer l ON l.id = s.customer_id", ["l.country"], ["l.country IS NULL", "l.country <> 'a'"]),
    ("LEFT JOIN address a ON a.customer_id = s.customer_id AND a.flag = 'Y'", ["a.state"], ["a.state IS NOT NULL"]),
    ("LEFT JOIN address b ON b.customer_id = s.customer_id", ["b.state"], ["b.flag = 'Y'"]),
    ("JOIN promotion p ON p.channel = s.channel", ["p.percent"], ["p.percent > 0"]),
    ("JOIN guarded g ON g.id = s.customer_id", ["g.country"], ["g.country = 'a'"])]
KEYS = ["s.day", "s.day", "s.channel", "s.channel", "s.item_id", "s.customer_id", "s.paid", "s.quantity", "s.discount",
        "date_trunc('month', s.day::timestamp)", "extract(year FROM s.day)", "lower(s.channel)", "s.at::date"]
FILTERS = ["s.day < '2026-01-01'", "s.day >= '2026-01-01'", "s.day >= '2025-01-01'", "s.day <= '2025-12-31'",
           "s.day > '2025-06-15'", "s.day = '2026-01-01'", "s.day < new_year()", "s.channel = 'store'",
           "s.channel IN ('store', 'online')", "s.channel <> 'phone'", "s.channel IS NULL", "s.paid", "NOT s.paid",
           "s.quantity > 0", "s.quantity > 2", "s.customer_id IS NOT NULL", "s.item_id = 3", "s.discount = 0.5",
           "(s.channel = 'store' OR s.quantity < 2)", "s.channel = 'online'", "s.quantity BETWEEN 1 AND 3",
           "s.amount >= 1.5", "s.amount > 1", "s.at < '2025-06-15 12:00+00'",
           "s.item_id IN (SELECT item_id FROM promotion)"]
TOTALS = ["sum(s.amount)", "avg(s.amount)", "avg(s.quantity)", "max(s.amount)", "min(s.channel)", "stddev(s.quantity)",
          "sum(s.discount)", "bool_or(s.paid)", "sum(s.amount * s.quantity)", "count(DISTINCT s.customer_id)",
          "sum(s.amount) FILTER (WHERE s.paid)", "avg(s.quantity + 1)", "variance(s.quantity::numeric)", "max(s.at)"]
DERIVED = ["count(*)", "count(s.id)", "count(s.amount)", "count(DISTINCT s.channel)", "sum(s.item_id)", "max(s.day)",
           "avg(DISTINCT s.item_id)", "count(*) FILTER (WHERE s.channel = 'online')", "sum(s.quantity)",
           "sum(CASE WHEN s.day < '2025-06-01' THEN s.amount END)", "sum(s.quantity + 1)", "sum(s.quantity + 2)"]
MATCHING = ["day < '2025-06-15'", "day >= '2025-12-01'", "channel = 'store'", "channel > 'phone'", "channel IS NULL"]


def furnish(world: World, in_engine: bool = False) -> None:
    """The data never changes, so whatever is stored, refreshed or invalidated, every answer must stay the same."""
    draw = random.Random(f"stored {world.seed}")
    hub = world.hub

    def create(function: str, name: str, source: str, **arguments: object) -> None:
        arguments["server"] = "braid_engine" if in_engine else draw.choice([None, None, None, *SERVERS])
        more = "".join(f", {key} => %s" for key in arguments)
        hub.execute(f"SELECT braid.{function}(%s, %s, '1 day'{more})", [name, source, *arguments.values()])

    def disturb(name: str, columns: list[str]) -> None:
        for condition in draw.sample(MATCHING, draw.choice([0, 0, 1, 2, 4])):
            if condition.split()[0] in columns:
                function = draw.choice(["refresh", "refresh", "invalidate"])
                hub.execute(f"SELECT braid.{function}(%s, %s)", [name, condition])

    hub.execute("SELECT braid.drop_stored(name) FROM braid.stored")
    parts = hub.column("SELECT relname::text FROM pg_class WHERE relname ~ '^sales_' AND relkind = 'f' ORDER BY 1")
    for number in range(3 if in_engine else 8):
        table = draw.choice(parts) if parts and draw.random() < 0.25 else "sales"
        joins = draw.sample(JOINS, draw.choice([0, 0, 0, 1, 1, 2]))
        keys = sorted({*draw.sample(KEYS, draw.choice([0, 3, 6, 10])), *(draw.choice(join[1]) for join in joins)},
                      reverse=True)
        filters = draw.sample(FILTERS[:-1], draw.choice([0, 0, 0, 1, 1, 2]))
        create("create_summary", f"s{number}",
               f"SELECT {', '.join(keys + draw.sample(TOTALS, draw.randint(4, len(TOTALS))))} FROM {table} s "
               f"{' '.join(join[0] for join in joins)} WHERE {' AND '.join(filters) or 'true'} "
               f"GROUP BY {', '.join(keys) or '()'}")
        disturb(f"s{number}", [key[2:] for key in keys if key.startswith("s.")])
    tables = ["sales", "refunds", "wide", "guarded", "customer", "item", "address", "promotion"]
    for table in draw.sample(tables + ["dates"], draw.randint(3, 9)) if in_engine else draw.sample(tables, 2):
        if not hub.plan(f"TABLE {table}").servers:
            continue
        has_days = table in ("sales", "refunds", "wide")
        kinds: list[dict[str, object]] = [{}, {"mode": "partial"}, {"incremental_key": "day"}, {"frozen": MATCHING[0]}]
        try:
            create("create_cache", table, table, **draw.choice(kinds if has_days else [{}]))
        except psycopg.errors.ObjectNotInPrerequisiteState:  # an incremental cache needs a key
            create("create_cache", table, table)
        disturb(table, ["day", "channel"] * has_days)


def accelerate(hub: Database, *schemas: str) -> None:
    for schema in schemas:
        hub.execute("SELECT braid.accelerate(%s)", [schema])
    wait_until(lambda: hub.value("SELECT bool_and(fresh) FROM braid.stored"), "the live caches", 300)


def furnish_live(world: World) -> None:
    assert type(world.sources) is Sources
    world.hub.execute("SELECT braid.drop_stored(name) FROM braid.stored")
    for source in world.sources.databases.values():
        for table in source.column("SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'"):
            source.execute(f"ALTER TABLE {table} REPLICA IDENTITY FULL")
    accelerate(world.hub, "public")


def aggregate_query(choose: Choices) -> str:
    joins = list({join[0]: join for join in choose.several("join", lambda: choose.pick(JOINS), 0.4, most=3)}.values())
    keys = KEYS + [key for join in joins for key in join[1]] * 3
    filters = FILTERS + [condition for join in joins for condition in join[2]] * 3
    totals = TOTALS + DERIVED + [f"{name}({join[1][0]})" for join in joins for name in ("count", "min")]
    grouping = sorted(set(choose.several("key", lambda: choose.pick(keys), 0.55, most=3)))
    outputs = grouping + choose.several("total", lambda: choose.pick(totals), 0.5, least=1, most=3)
    table = choose.weighted((12, "sales"), (1, "sales_since('2025-01-01')"), (1, "(TABLE sales UNION ALL TABLE sales)"))
    form = choose.weighted((6, "{}"), (1, "ROLLUP ({})"), (1, "CUBE ({})")) if grouping else "()"
    return (f"SELECT {', '.join(outputs)} FROM {table} s {' '.join(join[0] for join in joins)} "
            f"WHERE {' AND '.join(choose.several('filter', lambda: choose.pick(filters), 0.45, most=3)) or 'true'} "
            f"GROUP BY {form.format(', '.join(grouping))}"
            + choose.maybe("having", lambda: " HAVING count(*) > 1", 0.1))


def generate_stored_case(choose: Choices) -> Case:
    """Half of them are the ordinary generator's."""
    case = generate_case(choose)
    with choose.part("aggregate"):
        return case if choose.chance(0.5) else Case(aggregate_query(choose), case.settings)
