"""Spreads the tables over the servers in a way that a seed decides, and keeps their local twins."""

import random
from dataclasses import dataclass

from harness import Database, Postgres, options
from harness.database import Row

from .schema import SPLIT_TABLES, TABLES, VIEWS, Table, generate_rows

SERVERS = ("edw", "lake", "crm")
HUB = "hub"


class Sources:
    """Three PostgreSQL databases, read through braid_postgres. Subclass this to test another wrapper."""

    table_options: dict[str, str] = {}  # what a foreign table outside the hub's schema "public" needs

    def __init__(self, server: Postgres) -> None:
        self.databases = {name: server.create_database() for name in SERVERS}

    def add_server(self, hub: Database, name: str, **settings: object) -> None:
        hub.add_server(name, self.databases[name], **settings)  # type: ignore[arg-type]

    def store(self, server: str, name: str, table: Table, rows: list[Row]) -> None:
        """Creates or replaces a remote table."""
        self.databases[server].execute(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} ({table.definition})")
        copy_into(self.databases[server], name, rows)
        self.databases[server].execute(f"ANALYZE {name}")

    def close(self) -> None:
        for db in self.databases.values():
            db.close()


def copy_into(db: Database, name: str, rows: list[Row]) -> None:
    with db.cursor().copy(f"COPY {name} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def share_mapping(hub: Database, server: str) -> None:
    """Gives all roles the caller's login, so that they share its caches and see each other's writes."""
    own = "SELECT umoptions FROM pg_user_mappings WHERE srvname = %s AND usename = current_user"
    for listed in hub.column(own, [server]):
        login = dict(option.split("=", 1) for option in listed or [])
        hub.execute(f"DROP USER MAPPING FOR CURRENT_USER SERVER {server}")
        hub.execute(f"CREATE USER MAPPING FOR PUBLIC SERVER {server} {options(**login, password_required='false')}")


@dataclass(frozen=True)
class Partition:
    bound: str
    server: str = ""
    split_by: str = ""
    parts: tuple["Partition", ...] = ()


OLD, NEW = "FOR VALUES FROM (MINVALUE) TO ('2026-01-01')", "FOR VALUES FROM ('2026-01-01') TO ('2027-01-01')"
BY_CHANNEL = (Partition("FOR VALUES IN ('store', NULL)", "edw"), Partition("FOR VALUES IN ('post')", "crm"),
              Partition("FOR VALUES IN ('online')", "crm"), Partition("DEFAULT", "lake"))
PARTITIONINGS = {
    "range": ("RANGE (day)", (Partition(NEW, "edw"), Partition("DEFAULT", "lake"))),
    "years": ("RANGE (day)", (*(Partition(f"FOR VALUES FROM ('{year}-01-01') TO ('{year + 1}-01-01')", server)
                                for year, server in zip(range(2024, 2028), ("lake", "lake", "edw", "edw"))),
                              Partition("DEFAULT", "crm"))),
    "list": ("LIST (channel)", BY_CHANNEL),
    "hash": ("HASH (id)", tuple(Partition(f"FOR VALUES WITH (MODULUS 3, REMAINDER {remainder})", server)
                                for remainder, server in enumerate(SERVERS))),
    "nested": ("RANGE (day)", (Partition(OLD, "lake"), Partition(NEW, split_by="LIST (channel)", parts=BY_CHANNEL),
                               Partition("DEFAULT", "edw"))),
    "mixed": ("RANGE (day)", (Partition(OLD, "lake"), Partition(NEW, HUB), Partition("DEFAULT", "edw"))),
    "expression": ("LIST ((id % 2))", (Partition("FOR VALUES IN (0)", "edw"), Partition("DEFAULT", "lake"))),
}
LAYOUTS = [*PARTITIONINGS, "range", "inherited", "predicate", "stable predicate", "where", "unbounded", "single"]


class World:
    """The schema "public" is the federation. "local" holds the same rows, and "mirror" holds them in reverse order."""

    def __init__(self, seed: int, hub: Database, sources: Sources) -> None:
        self.seed, self.hub, self.sources = seed, hub, sources
        self.draw = random.Random(f"world {seed}")
        self.notes: list[str] = []
        self.clear()
        for name, rows in generate_rows(self.draw).items():
            for schema, ordered in (("local", rows), ("mirror", rows[::-1])):
                hub.execute(f"CREATE TABLE {schema}.{name} ({TABLES[name].definition})")
                copy_into(hub, f"{schema}.{name}", ordered)
        for schema in ("local", "mirror"):
            hub.execute(f"SET search_path = {schema}; {VIEWS}; RESET search_path")
        self.place_dimensions()
        layout = self.draw.choice(LAYOUTS)
        for name in SPLIT_TABLES:
            self.notes.append(f"{name}: {layout}")
            self.split(name, layout)
            layout = layout if self.draw.random() < 0.7 else self.draw.choice(LAYOUTS)
        hub.execute(VIEWS)
        self.gather_statistics()

    def __str__(self) -> str:
        return f"world {self.seed} ({'; '.join(self.notes)})"

    def clear(self) -> None:
        self.hub.execute(f"DROP SERVER IF EXISTS {', '.join(SERVERS)} CASCADE")
        for schema in ("public", "local", "mirror"):
            self.hub.execute(f"DROP SCHEMA IF EXISTS {schema} CASCADE; CREATE SCHEMA {schema}")
        # On the slowest links every byte counts, so even these few rows are worth a rewrite.
        for name in SERVERS:
            self.sources.add_server(self.hub, name, latency_ms=self.draw.choice([0.01, 0.1, 20]),
                                    bandwidth_mbps=self.draw.choice([0.001, 0.001, 1, 10000]), parallelism=1)
            share_mapping(self.hub, name)
        self.hub.execute("""CREATE FUNCTION boundary() RETURNS date LANGUAGE plpgsql STABLE
                            AS $$ BEGIN RETURN '2026-01-01'; END $$""")

    def place(self, name: str, twin: str, server: str, shape: str = "", holding: str = "", **facts: str) -> None:
        """The table gets the twin's rows that meet `holding`, by default those within its partition bound."""
        table = TABLES[twin]
        shape = shape or f"({table.definition})"
        self.hub.execute(f"CREATE TABLE {name} {shape}" if server == HUB else
                         f"CREATE FOREIGN TABLE {name} {shape} SERVER {server} {options(**table.declarations | facts)}")
        holding = holding or self.hub.value("SELECT pg_get_partition_constraintdef(%s::regclass)", [name]) or "true"
        if server == HUB:
            self.hub.execute(f"INSERT INTO {name} SELECT * FROM local.{twin} WHERE {holding}")
            if table.key:
                self.hub.execute(f"ALTER TABLE {name} ADD PRIMARY KEY ({table.key})")
        else:
            columns = ", ".join(f"{column.split()[0]}::text" for column in table.columns)
            self.sources.store(server, name, table,
                               self.hub.rows(f"SELECT {columns} FROM local.{twin} WHERE {holding}"))

    def place_dimensions(self) -> None:
        for name in TABLES:
            if name in SPLIT_TABLES:
                continue
            usual = ["edw", "lake"] if name == "dates" else ["crm"]
            first, *others = servers = self.draw.choice([usual] * 5 + [["edw"], [HUB], list(SERVERS)])
            self.notes.append(f"{name}: {'+'.join(servers)}")
            group = {"replica_group": name} if others else {}
            self.place(name, name, first, **group)
            for server in others:
                self.place(f"{name}_{server}", name, server, **group)

    def add_partitions(self, parent: str, twin: str, parts: tuple[Partition, ...]) -> None:
        # A default partition comes last, when its bound is final.
        for number, part in enumerate(parts):
            name, shape = f"{parent}_{number}", f"PARTITION OF {parent} {part.bound}"
            if part.parts:
                self.hub.execute(f"CREATE TABLE {name} {shape} PARTITION BY {part.split_by}")
                self.add_partitions(name, twin, part.parts)
            else:
                self.place(name, twin, part.server, shape)

    def split(self, name: str, layout: str) -> None:
        if layout == "single":
            self.place(name, name, "edw")
        elif layout in PARTITIONINGS:
            split_by, parts = PARTITIONINGS[layout]
            self.hub.execute(f"CREATE TABLE {name} ({TABLES[name].definition}) PARTITION BY {split_by}")
            self.add_partitions(name, name, parts)
        else:
            self.unite(name, layout)

    def unite(self, name: str, layout: str) -> None:
        boundary = "public.boundary()" if layout == "stable predicate" else "DATE '2026-01-01'"
        older = f"day < {boundary}" + " OR day IS NULL" * ("day" not in TABLES[name].not_null)
        branches = []
        if layout == "inherited":
            self.hub.execute(f"CREATE TABLE {name} ({TABLES[name].definition})")
        for server, condition in (("lake", older), ("edw", f"day >= {boundary}")):
            branch = f"{name}_{server}"
            if layout == "inherited":
                self.place(branch, name, server, f"(CHECK ({condition})) INHERITS ({name})", condition)
            elif layout.endswith("predicate"):
                self.place(branch, name, server, holding="true", partition_predicate=condition)
            else:
                self.place(branch, name, server, holding="true" if layout == "where" else condition)
            branches.append(f"SELECT * FROM {branch}" + f" WHERE {condition}" * (layout == "where"))
        if layout != "inherited":
            self.hub.execute(f"CREATE VIEW {name} AS {' UNION ALL '.join(branches)}")

    def gather_statistics(self) -> None:
        """Statistics that overstate the facts bring on the plans that large tables get."""
        kind = self.draw.choice(["none", "true", "overstated", "overstated"])
        self.notes.append(f"statistics: {kind}")
        tables = """SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'f', 'p') AND NOT relispartition
                    AND relnamespace::regnamespace::text = ANY (%s)"""
        for name in self.hub.column(tables, [["local", "mirror"] + ["public"] * (kind != "none")]):
            self.hub.execute(f"ANALYZE {name}")
        if kind == "overstated":
            facts = "c.relnamespace = 'public'::regnamespace AND c.relname ~ '^(sales|refunds)' AND c.reltuples > 0"
            self.hub.execute(f"""
                UPDATE pg_statistic SET stadistinct = -stadistinct * reltuples FROM pg_class c
                WHERE c.oid = starelid AND {facts} AND stadistinct < 0 AND staattnum > 1
                  AND staattnum NOT IN (SELECT attnum FROM pg_attribute WHERE attrelid = c.oid AND attname = 'amount');
                UPDATE pg_class c SET reltuples = reltuples * 50000, relpages = relpages * 10000
                WHERE {facts} AND relkind = 'f'""")
