"""Throwaway sources that a hub reads through ODBC: MariaDB, MySQL, SQLite and PostgreSQL.

MYSQL_PREFIX names a directory with two conda environments: "server" has mysql-server, and "driver" has
mysql-connector-odbc.
"""

import atexit
import itertools
import os
import shutil
import sqlite3
import subprocess
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, Self

from .database import Database, Row, literal, options
from .machine import HOST, as_server_user, free_port, give_to_server_user, listening, run, scratch_directory, wait_until
from .postgres import staged_bindir

MYSQL_PREFIX = Path(os.environ.get("MYSQL_PREFIX", "/opt/mysql"))
MYSQL_PROGRAM = MYSQL_PREFIX / "server/bin/mysqld"
MYSQL_DRIVER = MYSQL_PREFIX / "driver/lib/libmyodbc9w.so"
_database_numbers = itertools.count(1)


def hub_loads_mysql_driver() -> bool:
    """conda-forge's driver needs newer libraries than Debian's PostgreSQL has loaded."""
    return MYSQL_DRIVER.exists() and (staged_bindir().parent / "conda-meta").exists()


class OdbcSource:
    """One database of an engine."""

    engine: str
    schema: str
    address: dict[str, object]
    account: dict[str, object] = {}

    def execute(self, script: str) -> None:
        raise NotImplementedError

    def rows(self, sql: str) -> list[Row]:
        raise NotImplementedError

    def close(self) -> None:
        pass

    def add_to(self, hub: Database, name: str = "source", **settings: object) -> None:
        hub.execute(f"CREATE SERVER {name} FOREIGN DATA WRAPPER braid_odbc {options(**self.address | settings)}")
        hub.execute(f"CREATE USER MAPPING FOR CURRENT_USER SERVER {name} {options(**self.account)}")

    def column_type(self, hub_type: str) -> str:
        return hub_type

    def cell(self, hub_type: str, text: str) -> str:
        """A literal for a value as PostgreSQL prints it in UTC."""
        if hub_type == "boolean":
            return "TRUE" if text in ("t", "true") else "FALSE"
        return literal(text.removesuffix("+00") if hub_type == "timestamptz" else text)

    def store(self, name: str, columns: list[tuple[str, str]], rows: Iterable[Row], extra: str = "") -> None:
        """Creates or replaces a table. Columns are a name and a hub type, and values are text."""
        shape = ", ".join(f"{column} {self.column_type(hub_type)}" for column, hub_type in columns)
        values = ", ".join("(" + ", ".join("NULL" if text is None else self.cell(hub_type, text)
                                           for (_, hub_type), text in zip(columns, row)) + ")" for row in rows)
        self.execute(f"DROP TABLE IF EXISTS {name}; CREATE TABLE {name} ({shape}{extra});"
                     + (f"INSERT INTO {name} VALUES {values};" if values else ""))


class MariaDB:
    """A server that runs until close(). The user "braid" has the password "secret;}x"."""

    password = "secret;}x"

    def __init__(self, *settings: str) -> None:
        self.directory, self.port = scratch_directory(type(self).__name__.lower()), free_port()
        command = self.create(["--no-defaults", f"--datadir={self.directory}/data", f"--tmpdir={self.directory}",
                               "--innodb-flush-method=nosync", "--innodb-flush-log-at-trx-commit=0"])
        self.process = subprocess.Popen(
            [*command, f"--bind-address={HOST}", f"--port={self.port}", f"--socket={self.directory}/socket",
             "--character-set-server=utf8mb4", f"--log-error={self.directory}/log", *settings],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **as_server_user())
        atexit.register(self.close)
        wait_until(lambda: listening(self.port), type(self).__name__, 120)
        self.ask(f"CREATE USER braid@localhost IDENTIFIED BY '{self.password}'; GRANT ALL ON *.* TO braid@localhost")

    def create(self, settings: list[str]) -> list[str]:
        """Fills the data directory, and gives the command that serves it."""
        settings = [*settings, "--innodb-log-file-size=16M", "--debug-no-sync"]
        run("mariadb-install-db", *settings, "--auth-root-authentication-method=normal", "--skip-test-db",
            as_server=True)
        return [shutil.which("mariadbd") or "/usr/sbin/mariadbd", *settings]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def ask(self, script: str, database: str = "mysql") -> list[Row]:
        """Every value comes as text."""
        printed = run("mariadb", "--no-defaults", f"-h{HOST}", f"-P{self.port}", "-uroot", "-BN", "--raw",
                      "--binary-mode", "--default-character-set=utf8mb4", database,
                      input=f"SET sql_mode = 'NO_BACKSLASH_ESCAPES', time_zone = '+00:00';\n{script}")
        return [tuple(None if cell == "NULL" else cell for cell in line.split("\t")) for line in printed.splitlines()]


class MySQL(MariaDB):
    """It offers TLS, with a certificate that data/ca.pem has signed and that names no host."""

    def create(self, settings: list[str]) -> list[str]:
        command = [str(MYSQL_PROGRAM), *settings, "--innodb-redo-log-capacity=16M", "--innodb-doublewrite=OFF",
                   "--skip-log-bin", "--mysqlx=OFF"]
        run(*command, "--initialize-insecure", as_server=True)
        return command


class MariaDBSource(OdbcSource):
    engine = "mariadb"
    account = {"user": "braid", "password": MariaDB.password}
    types = {"timestamptz": "timestamp(6) NULL", "timestamp": "datetime(6)", "float8": "double", "float4": "float",
             "text[]": "text", "int[]": "text", "jsonb": "text", "bytea": "blob"}

    def __init__(self, server: MariaDB) -> None:
        self.server, self.schema = server, f"db{next(_database_numbers)}"
        server.ask(f"CREATE DATABASE {self.schema}")
        self.address = {"driver": "MariaDB Unicode", "host": HOST, "port": server.port, "database": self.schema}

    def execute(self, script: str) -> None:
        self.rows(script)

    def rows(self, sql: str) -> list[Row]:
        return self.server.ask(sql, self.schema)

    def column_type(self, hub_type: str) -> str:
        return self.types.get(hub_type, hub_type)


class MySQLSource(MariaDBSource):
    """Read through MariaDB's driver, or else through MySQL's own."""

    engine = "mysql"

    def __init__(self, server: MariaDB, own_driver: bool = False) -> None:
        super().__init__(server)
        if own_driver:
            self.address["driver"] = MYSQL_DRIVER


class SQLiteSource(OdbcSource):
    engine, schema = "sqlite", "main"

    def __init__(self) -> None:
        self.file = scratch_directory("sqlite") / "source.db"
        self.file.touch()
        give_to_server_user(self.file)
        self.address = {"driver": "SQLite3", "database": self.file}

    def execute(self, script: str) -> None:
        with closing(sqlite3.connect(self.file)) as db:
            db.executescript(f"PRAGMA synchronous = OFF; {script}")

    def rows(self, sql: str) -> list[Row]:
        with closing(sqlite3.connect(self.file)) as db:
            if sql.startswith("EXPLAIN"):  # SQLite plans Braid's statements only if it knows these names
                for name in ("braid_read", "braid_check"):
                    db.create_function(name, 4, lambda *_: None, deterministic=True)
            return [tuple(None if cell is None else str(cell) for cell in row) for row in db.execute(sql)]

    def column_type(self, hub_type: str) -> str:
        return "text" if hub_type in ("text[]", "int[]", "jsonb") else hub_type


class PostgresSource(OdbcSource):
    engine, schema = "postgresql", "public"
    account = {"user": "postgres"}

    def __init__(self, db: Database) -> None:
        self.db = db
        self.address = {"driver": "PostgreSQL Unicode", "host": HOST, "port": db.port, "database": db.name}

    def execute(self, script: str) -> None:
        self.db.execute(script)

    def rows(self, sql: str) -> list[Row]:
        found: list[Any] = self.db.rows(sql)
        return [tuple(None if cell is None else str(cell) for cell in row) for row in found]

    def cell(self, hub_type: str, text: str) -> str:
        return literal(text)

    def close(self) -> None:
        self.db.close()
