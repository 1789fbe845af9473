"""The command-line options, common to both generators, that say where the tables are."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from harness import Postgres
from harness.odbc import MariaDB, MariaDBSource, MySQL, MySQLSource, PostgresSource, SQLiteSource
from harness.trino import any_trino

from .files import FileSources
from .odbc import OdbcSources
from .trino import TrinoSources
from .world import Sources


def add_source_options(parser: ArgumentParser) -> None:
    parser.add_argument("--odbc", choices=["mariadb", "mysql", "myodbc", "sqlite", "postgresql"],
                        help="read sources of this engine, through ODBC; myodbc is MySQL through its own driver")
    parser.add_argument("--files", action="store_true", help="read Parquet files")
    parser.add_argument("--trino", choices=["source", "offload"], help="read sources through Trino, or offload to it")
    parser.add_argument("--offload", action="store_true", help="offload all that the embedded engine can take")
    parser.add_argument("--live", action="store_true", help="give the PostgreSQL tables live caches")


def start_source(arguments: Namespace, bindir: Path | None) -> Postgres:
    return Postgres("source", bindir=bindir, wal_level="logical" if arguments.live else "replica")


def odbc_sources(name: str, postgres: Postgres, servers: ExitStack) -> Sources:
    if name == "mariadb":
        server = servers.enter_context(MariaDB())
        return OdbcSources(lambda: MariaDBSource(server))
    if name in ("mysql", "myodbc"):
        mysql = servers.enter_context(MySQL())
        return OdbcSources(lambda: MySQLSource(mysql, own_driver=name == "myodbc"))
    if name == "sqlite":
        return OdbcSources(SQLiteSource)
    return OdbcSources(lambda: PostgresSource(postgres.create_database()))


def chosen_sources(arguments: Namespace, postgres: Postgres, servers: ExitStack) -> Sources | None:
    """None stands for plain PostgreSQL."""
    if arguments.odbc:
        return odbc_sources(arguments.odbc, postgres, servers)
    if arguments.trino:
        return TrinoSources(postgres, servers.enter_context(any_trino()), arguments.trino == "offload")
    return FileSources() if arguments.files else None


def offload_server(arguments: Namespace) -> str | None:
    if arguments.trino == "offload":
        return "mpp"
    return "braid_engine" if arguments.offload else None
