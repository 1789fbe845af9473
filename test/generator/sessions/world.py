"""A shop on two sources that differ from the hub in version, locale and settings, and its twin in local tables."""

import random
import re
from dataclasses import dataclass

from harness import Database, Postgres, options
from harness.database import Row

from ..files import FileSources
from ..odbc import OdbcSources
from ..offload import offload_settings
from ..schema import Table
from ..stored import accelerate
from ..world import SERVERS, Sources, copy_into, share_mapping
from .scripts import Step

ICU = "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
SOURCE_SETTINGS = ["timezone = 'Asia/Kolkata'", "datestyle = 'German, DMY'", "intervalstyle = sql_standard",
                   "bytea_output = escape", "extra_float_digits = -2", "timezone_abbreviations = 'India'",
                   "array_nulls = off", "transform_null_equals = on", "standard_conforming_strings = off"]

# Each source is a schema of the hub and of the twin. The user declares nothing: every fact is imported.
TABLES = {
    "shop": """
        CREATE TABLE customer (id int CONSTRAINT customer_key PRIMARY KEY, email text CONSTRAINT one_each UNIQUE,
                               name text, tags text[], profile jsonb, code text);
        CREATE TABLE orders (id int PRIMARY KEY,
                             customer_id int NOT NULL CONSTRAINT known REFERENCES customer ON DELETE CASCADE,
                             item_id int, status text NOT NULL CONSTRAINT listed CHECK (status IN ('new', 'paid')),
                             quantity int DEFAULT 1 CONSTRAINT modest CHECK (quantity < 1000), amount numeric(9, 2),
                             placed timestamptz, term interval, starts date, ends date);
        CREATE INDEX ON orders (customer_id);
        CREATE TABLE journal (entry int, note text DEFAULT 'none')""",
    "stock": """
        CREATE TABLE item (id int CONSTRAINT item_key PRIMARY KEY, name text NOT NULL, price numeric(7, 2), sizes int[],
                           details jsonb);
        CREATE TABLE movement (id int PRIMARY KEY, item_id int, units int);
        CREATE INDEX ON movement (item_id)""",
}

# The stock, where it is not in PostgreSQL.
STOCK = {"item": Table(["id int", "name text", "price numeric(7,2)", "sizes int[]", "details jsonb"], key="id"),
         "movement": Table(["id int", "item_id int", "units int"], key="id")}

HUB_OBJECTS = """
CREATE TABLE picks (id int PRIMARY KEY, label text);
INSERT INTO picks SELECT n, 'p' || n % 3 FROM generate_series(1, 12) n;
CREATE SEQUENCE tickets START 100000;
CREATE VIEW shown AS SELECT id, name FROM shop.customer;
CREATE VIEW flows AS
    SELECT item_id, quantity AS units FROM shop.orders UNION ALL SELECT item_id, units FROM stock.movement;
CREATE FUNCTION here(anyelement) RETURNS anyelement LANGUAGE plpgsql STABLE AS 'BEGIN RETURN $1; END';
CREATE FUNCTION own_id() RETURNS int LANGUAGE plpgsql STABLE
    AS $$ BEGIN RETURN 1 + (current_user = 'clerk')::int; END $$;
CREATE FUNCTION quantity_of(int) RETURNS int LANGUAGE plpgsql STABLE
    AS 'BEGIN RETURN (SELECT quantity FROM shop.orders WHERE id = $1); END';
CREATE FUNCTION logged(int) RETURNS int LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO shop.journal VALUES ($1); RETURN $1; END';
CREATE FUNCTION audit(int) RETURNS int LANGUAGE sql SECURITY DEFINER
    AS 'INSERT INTO shop.journal VALUES ($1, current_user) RETURNING entry';
CREATE FUNCTION try_quantity(int, int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO shop.journal VALUES ($1, 'tried');
    UPDATE shop.orders SET quantity = $2 WHERE here(id) <= $1;
    RETURN 'set';
EXCEPTION WHEN check_violation THEN
    RETURN 'refused';
END $$;
GRANT USAGE ON SCHEMA shop, stock TO clerk;
GRANT SELECT ON shown, picks, flows, shop.orders, stock.item, stock.movement TO clerk;
GRANT SELECT (id, name, tags) ON shop.customer TO clerk;
GRANT INSERT ON shop.journal TO clerk
"""

WORDS = ["apple", "Zebra", "zebra", "Äpfel", "é", "a b", "a-b", "", "it's", "1_000", "0x1F", "12", "\\x41", "IST"]
JSON = ['{"n": "apple"}', '{"n": "Zebra", "q": 2}', '{"n": "é", "q": null}', '{"q": 7}', '["b", "A"]', '"x"']


def generate_rows(draw: random.Random) -> dict[str, list[Row]]:
    def some(values: list) -> object:
        return None if draw.random() < 0.12 else draw.choice(values)

    # More than 500 rows take several batches to write.
    orders = draw.choice([30, 30, 120, 700])
    customers, items = list(range(1, 21)), list(range(1, 16))
    money = ["0.00", "1.50", "-3.10", "99.99", "5000.00"]
    instants = ["2026-03-29 00:30+00", "2026-03-29 01:30+00", "2025-12-31 23:00+00", "1969-12-31 23:59:59.5+00"]
    terms = ["-5 months", "1 year 2 days", "36 hours", "1 day -1 hour", "0"]
    rows: dict[str, list[Row]] = {
        "shop.customer": [(n, some([f"c{n}@example.com"]), some(WORDS), some(["{}", "{a}", "{a,B}", "{b,NULL}"]),
                           some(JSON), some(["7", "1_000", "0x1F", " 12 "])) for n in customers],
        "shop.orders": [],
        "stock.item": [(n, draw.choice(WORDS), some(money), some(["{}", "{1}", "{2,3}"]), some(JSON)) for n in items],
        "stock.movement": [(n, some(items), some([-2, 0, 1, 5])) for n in range(1, 61)],
    }
    for number in range(1, orders + 1):
        # No item and no pick has the id 0, so a join drops the orders on which `ends - starts` or a division fails.
        item = some([0, *items])
        rows["shop.orders"].append((number, draw.choice(customers), item, draw.choice(["new", "paid"]),
                                    some([0, 1, 2, 5]), some(money), some(instants), some(terms), "2026-01-01",
                                    "infinity" if item == 0 else some(["2026-01-02", "2026-03-01"])))
    return rows


@dataclass(frozen=True)
class Variant:
    """What sets the worlds apart from two plain PostgreSQL sources."""
    stock_at: Sources | None = None
    stock_cache: str | None = None  # "hub" or "engine"
    is_live: bool = False
    offload_server: str | None = None

    def allows(self, step: Step) -> bool:
        """A cached stock must stay as it is, and other kinds of source take at most a plain INSERT."""
        if not self.stock_at and not self.stock_cache:
            return True
        if isinstance(self.stock_at, FileSources | OdbcSources) and "nextval" in step.sql:
            return not self.stock_cache
        changes_stock = re.search(r"(INSERT INTO|UPDATE|DELETE FROM) stock\.|sync_schema", step.sql)
        return step.target != "stock" and not changes_stock


class Databases:
    """Making a database is slow, so each kind is made once and emptied for each world."""

    def __init__(self, hub: Postgres, sources: list[Postgres], variant: Variant = Variant()) -> None:
        self.hub, self.sources, self.variant = hub, sources, variant
        self.made: dict[tuple[Postgres, str, str], str] = {}
        with hub.connect() as admin:
            admin.execute("DROP ROLE IF EXISTS clerk; CREATE ROLE clerk")

    def empty(self, server: Postgres, purpose: str, clauses: str) -> Database:
        if not server.has_icu():
            clauses = clauses.replace(ICU, "")
        with server.connect() as admin:
            if (server, purpose, clauses) not in self.made:
                with server.create_database(clauses=clauses) as db:
                    self.made[server, purpose, clauses] = db.name
            name = self.made[server, purpose, clauses]
            admin.execute(f"ALTER DATABASE {name} RESET ALL")
        db = server.connect(name, client_encoding="UTF8")
        db.execute(f"DROP SERVER IF EXISTS shop, stock, {', '.join(SERVERS)} CASCADE; "
                   "DROP SCHEMA IF EXISTS public, shop, stock CASCADE; "
                   "CREATE SCHEMA public; GRANT USAGE ON SCHEMA public TO PUBLIC")
        return db


@dataclass(frozen=True)
class Side:
    """The federation or its twin: where the user's sessions connect, and another user's session on each source."""
    admin: Database
    others: dict[str, Database]


class World:
    def __init__(self, seed: int, databases: Databases) -> None:
        self.seed, self.variant = seed, databases.variant
        self.draw = random.Random(f"shop {seed}")
        locale = self.draw.choice(["", "", ICU])
        self.notes = [f"hub {databases.hub.major} {locale}".strip()]
        twin = databases.empty(databases.hub, "twin", locale)
        self.twin = Side(twin, {name: twin.another(options=f"-c search_path={name}") for name in TABLES})
        self.federation = Side(databases.empty(databases.hub, "hub", locale),
                               {name: self.new_source(name, databases) for name in TABLES})
        twin.execute("CREATE SCHEMA shop; CREATE SCHEMA stock")
        rows = generate_rows(self.draw)
        for side in (self.twin, self.federation):
            for name, db in side.others.items():
                db.execute(TABLES[name])
            for name, held in rows.items():
                schema, table = name.split(".")
                copy_into(side.others[schema], table, held)
                side.others[schema].execute(f"ANALYZE {table}")
        self.attach()
        if self.variant.stock_at:
            self.move_stock(self.variant.stock_at)
        self.overstate_statistics()
        for side in (self.twin, self.federation):
            side.admin.execute(f"{HUB_OBJECTS}; ANALYZE picks")
        self.add_caches()
        self.offload()

    def __str__(self) -> str:
        return f"world {self.seed} ({'; '.join(self.notes)})"

    def close(self) -> None:
        if self.variant.is_live or self.variant.stock_cache:
            with self.federation.admin.another() as hub:
                hub.execute("SELECT braid.drop_stored(name) FROM braid.stored")
        for side in (self.twin, self.federation):
            for db in (side.admin, *side.others.values()):
                db.close()

    def new_source(self, name: str, databases: Databases) -> Database:
        server = self.draw.choice(databases.sources)
        clauses = self.draw.choice(["", ICU, ICU, "ENCODING LATIN1"])
        settings = self.draw.sample(SOURCE_SETTINGS, self.draw.choice([0, 3]))
        self.notes.append(" ".join([name, str(server.major), clauses, *settings]))
        db = databases.empty(server, name, clauses)
        for setting in settings:
            db.execute(f"ALTER DATABASE {db.name} SET {setting}")
        return db

    def attach(self) -> None:
        hub = self.federation.admin
        hub.execute("CREATE EXTENSION IF NOT EXISTS braid_fdw")
        for name, source in self.federation.others.items():
            hub.add_server(name, source, latency_ms=self.draw.choice([0.01, 20]),
                           bandwidth_mbps=self.draw.choice([0.001, 1, 10000]), parallelism=1)
            share_mapping(hub, name)
            hub.execute(f"CREATE SCHEMA {name}; IMPORT FOREIGN SCHEMA public FROM SERVER {name} INTO {name}")

    def move_stock(self, sources: Sources) -> None:
        hub = self.federation.admin
        hub.execute(f"DROP SERVER stock CASCADE; ALTER DATABASE {hub.name} SET braid.atomic_commit = off")
        for server in SERVERS:
            sources.add_server(hub, server)
        share_mapping(hub, "lake")
        for name, table in STOCK.items():
            as_text = ", ".join(f"{column.split()[0]}::text" for column in table.columns)
            sources.store("lake", name, table, self.twin.admin.rows(f"SELECT {as_text} FROM stock.{name}"))
            hub.execute(f"CREATE FOREIGN TABLE stock.{name} ({table.definition}) SERVER lake "
                        f"{options(primary_key='id', **sources.table_options)}; ANALYZE stock.{name}")

    def add_caches(self) -> None:
        hub = self.federation.admin
        for name in STOCK if self.variant.stock_cache else []:
            hub.execute("SELECT braid.create_cache(%s, %s, '1 day', server => %s)",
                        [name, f"stock.{name}", "braid_engine" if self.variant.stock_cache == "engine" else None])
        if self.variant.is_live:
            self.federation.others["shop"].execute("ALTER TABLE journal REPLICA IDENTITY FULL")
            accelerate(hub, *TABLES)

    def offload(self) -> None:
        hub = self.federation.admin
        if self.variant.offload_server:
            hub.execute(f"GRANT USAGE ON FOREIGN SERVER {self.variant.offload_server} TO clerk")
        for name, value in offload_settings(self.variant.offload_server).items():
            hub.execute(f"ALTER DATABASE {hub.name} SET {name} = {value}")

    def overstate_statistics(self) -> None:
        hub = self.federation.admin
        if self.draw.random() < 0.6:
            self.notes.append("statistics overstated")
            hub.execute("""UPDATE pg_class SET reltuples = reltuples * 5000, relpages = relpages * 1000
                           WHERE oid IN ('shop.orders'::regclass, 'stock.movement'::regclass) AND reltuples > 0""")
