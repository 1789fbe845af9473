"""The lab's tables as Parquet files, as caches in the engine, and as a plain copy in DuckDB."""

from collections.abc import Callable

from harness import Database, wait_until
from harness.database import literal
from harness.files import DuckDB, Lake, duckdb, shared_duckdb

from .lab import LOCAL, SERVERS, Lab, Table, declare

FILES, COLUMNAR, LIVE = "Braid, files", "Braid, columnar", "Braid, live"
DUCKDB, DUCKDB_PARQUET = "DuckDB", "DuckDB on Parquet"
# DuckDB has no exact number without a scale, and no jsonb.
NEAREST_TYPES = {"numeric": "decimal(18,4)", "jsonb": "json"}


def export(lab: Lab, table: Table, lake: Lake) -> None:
    text = lab.hub.file("export.csv")
    lab.engines[LOCAL].execute(f"COPY {table.name} TO {literal(text)} (FORMAT csv)")
    declared = (column.split()[:2] for column in table.columns.split(", "))
    types = {name: NEAREST_TYPES.get(kind, kind) for name, kind in declared}
    lake.parquet(f"{table.name}.parquet", f"FROM read_csv({literal(text)}, header = false, columns = {types})")


class PlainCopy:
    """DuckDB in this process, with every table in its own storage and as a view of its file. Rows are not fetched."""

    def __init__(self, lab: Lab, views: dict[str, str]) -> None:
        self.lake, self.output = Lake(), Lake().path / "output.csv"
        duckdb(f"ATTACH {literal(Lake().path / 'copy.duckdb')} AS copy; CREATE SCHEMA copy.parquet; "
               "SET parquet_metadata_cache = true")
        lab.callback(duckdb, "USE memory; DETACH copy")
        for table in lab.loaded.values():
            export(lab, table, self.lake)
            file = literal(self.lake.path / f"{table.name}.parquet")
            duckdb(f"CREATE TABLE copy.main.{table.name} AS FROM {file}; "
                   f"CREATE VIEW copy.parquet.{table.name} AS FROM {file}")
        for schema in ("main", "parquet"):
            for name, definition in views.items():
                duckdb(f"USE copy.{schema}; CREATE VIEW {name} AS {definition}")
        duckdb("CHECKPOINT copy")

    @staticmethod
    def use(peer: str, connection: DuckDB | None = None) -> None:
        (connection or shared_duckdb()).run(f"USE copy.{'main' if peer == DUCKDB else 'parquet'}")

    def work(self, peer: str, sql: str, interface: str = "simple") -> Callable[[], None]:
        """DuckDB has no cursors and no procedural functions, so the nearest plain statements stand for those."""
        self.use(peer)
        if interface == "prepared":
            duckdb(f"PREPARE question AS {sql}")
        statement = {"prepared": "EXECUTE question",
                     "cursor": f"BEGIN; {sql}; COMMIT",
                     "copy": f"COPY ({sql}) TO {literal(self.output)} (FORMAT csv, HEADER false, USE_TMP_FILE false)",
                     "function": f"SELECT sum(hash(result::text)) FROM ({sql}) result"}.get(interface, sql)
        return lambda: duckdb(statement)


def new_hub(lab: Lab, name: str, clauses: str) -> Database:
    db = lab.keep(lab.hub.create_database(name, clauses))
    db.execute("CREATE EXTENSION braid_fdw")
    return db


def add_views(db: Database, views: dict[str, str]) -> Database:
    for name, definition in views.items():
        db.execute(f"CREATE VIEW {name} AS {definition}")
    return db


def hub_on_files(lab: Lab, tables: list[Table], lake: Lake, views: dict[str, str]) -> Database:
    db = new_hub(lab, "files", "")
    lake.serve(db)
    for table in tables:
        db.link(table.name, table.columns, "lake", primary_key=table.key or None, **table.facts)
        db.execute(f"ANALYZE {table.name}")
    return add_views(db, views)


def hub_with_caches(lab: Lab, name: str, views: dict[str, str], is_live: bool, clauses: str = "") -> Database:
    db = new_hub(lab, name, clauses)
    for server in SERVERS:
        db.add_server(server, lab.sources[server])
    for table in lab.loaded.values():
        declare(db, table)
    for table in lab.loaded.values():
        for server in table.servers if is_live and not table.key else ():
            lab.sources[server].execute(f"ALTER TABLE {table.name} REPLICA IDENTITY FULL")
        how = "'0', mode => 'live'" if is_live else "'1 day', server => 'braid_engine'"
        db.execute(f"SELECT braid.create_cache('{table.name}', '{table.name}', {how})")
    wait_until(lambda: db.value("SELECT bool_and(fresh) FROM braid.stored"), "the caches", 600)
    return add_views(db, views)
