"""A throwaway PostgreSQL server, run from the installation that holds Braid."""

import atexit
import fcntl
import itertools
import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psycopg

from .database import Database, literal
from .machine import HOST, free_port, give_to_server_user, run, scratch_directory, wait_until

DEFAULT_SETTINGS = {
    "listen_addresses": HOST,
    "fsync": "off",
    "full_page_writes": "off",
    "jit": "off",
    "autovacuum": "off",
    "shared_buffers": "64MB",
    "max_prepared_transactions": 20,
    "timezone": "UTC",
    "log_line_prefix": "%m [%p] %d ",
}
STILL_IN_USE = (psycopg.errors.ObjectInUse, psycopg.errors.ObjectNotInPrerequisiteState, psycopg.errors.UndefinedObject)
_database_numbers = itertools.count(1)


@cache
def staged_bindir() -> Path:
    """The programs of a PostgreSQL that has Braid: BRAID_BINDIR, or else the one that pg_config names."""
    return Path(os.environ.get("BRAID_BINDIR") or run(os.environ.get("PG_CONFIG", "pg_config"), "--bindir"))


@cache
def _empty_cluster(bindir: Path) -> Path:
    data = scratch_directory("initdb") / "data"
    run(bindir / "initdb", "-D", data, "-U", "postgres", "-A", "trust", "-N", "-E", "UTF8", "--locale=C",
        as_server=True)
    return data


class Postgres:
    """Runs from construction until close(). Keyword arguments are lines of postgresql.conf.

    The superuser is "postgres", and everybody is trusted until require_password() says otherwise.
    """

    def __init__(self, name: str = "postgres", *, bindir: Path | None = None, primary: "Postgres | None" = None,
                 **settings: object) -> None:
        self.bindir = bindir or staged_bindir()
        self.directory = scratch_directory(name)
        self.data = self.directory / "data"
        self.log_file = self.directory / "log"
        self.port = free_port()
        if primary:
            run(self.bindir / "pg_basebackup", "-h", HOST, "-p", primary.port, "-U", "postgres", "-D", self.data,
                "--write-recovery-conf", "--no-sync", "--checkpoint=fast", as_server=True)
        else:
            run("cp", "-a", _empty_cluster(self.bindir), self.data, as_server=True)
        self.major = int((self.data / "PG_VERSION").read_text())
        defaults = {} if primary else DEFAULT_SETTINGS
        self.configure(**defaults | {"port": self.port, "unix_socket_directories": self.directory} | settings)
        atexit.register(self.close)
        self.start()

    def __enter__(self) -> "Postgres":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def configure(self, **settings: object) -> None:
        """The settings hold from the next start or reload."""
        with (self.data / "postgresql.conf").open("a") as file:
            file.writelines(f"{name} = {literal(value)}\n" for name, value in settings.items())

    def control(self, *arguments: object) -> None:
        run(self.bindir / "pg_ctl", "-D", self.data, "-l", self.log_file, "-w", *arguments, as_server=True)

    def start(self) -> None:
        try:
            self.control("start")
        except RuntimeError as error:
            raise RuntimeError(f"{error}\n{self.log()[-2000:]}") from None

    def stop(self, mode: str = "fast") -> None:
        """The mode "immediate" is a crash."""
        if (self.data / "postmaster.pid").exists():
            self.control("-m", mode, "stop")

    def stop_with_engine(self) -> None:
        """The engine ends a moment after its hub, and has its storage open until then."""
        def has_ended() -> bool:
            with suppress(BlockingIOError), (self.data / "pgsql_tmp_braid/lock").open() as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            return False

        self.stop()
        wait_until(has_ended, "the engine to end")

    def restart(self, **settings: object) -> None:
        self.stop()
        self.configure(**settings)
        self.start()

    def close(self) -> None:
        self.stop("immediate")
        shutil.rmtree(self.directory, ignore_errors=True)

    def ready(self) -> bool:
        return subprocess.run([self.bindir / "pg_isready", "-q", "-h", HOST, "-p", str(self.port)]).returncode == 0

    def wait_until_ready(self) -> None:
        wait_until(self.ready, "the server to accept connections")

    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    def file(self, name: str, text: str = "") -> Path:
        """A file that only the server's operating-system user can read."""
        path = self.directory / name
        path.write_text(text)
        path.chmod(0o600)
        return give_to_server_user(path)

    def require_password(self, role: str, method: str = "scram-sha-256") -> None:
        rules = self.data / "pg_hba.conf"
        rules.write_text(f"host all {role} {HOST}/32 {method}\n{rules.read_text()}")
        with self.connect() as admin:
            loaded = admin.value("SELECT pg_conf_load_time()")
            admin.execute("SELECT pg_reload_conf()")
            wait_until(lambda: admin.value("SELECT pg_conf_load_time()") > loaded, "the reload")

    def connect(self, dbname: str = "postgres", **arguments: Any) -> Database:
        return Database.open(port=self.port, dbname=dbname, **arguments)

    def has_icu(self) -> bool:
        # From version 16 on, the ICU collation "unicode" is listed even by a build without ICU.
        with self.connect() as admin:
            return bool(admin.value("SELECT count(*) FROM pg_collation WHERE collname = 'en-x-icu'"))

    def create_database(self, name: str = "", clauses: str = "") -> Database:
        """Connects to a new database. The clauses are those of CREATE DATABASE."""
        name = name or f"db{next(_database_numbers)}"
        with self.connect() as admin:
            admin.execute(f"CREATE DATABASE {name} {'' if 'TEMPLATE' in clauses else 'TEMPLATE template0'} {clauses}")
        return self.connect(name)

    def drop_database(self, name: str) -> None:
        """A hub's workers may still be ending its prepared transactions, or leaving its replication slots."""
        def try_to_drop() -> bool:
            with suppress(*STILL_IN_USE), self.connect() as admin:
                for gid in admin.column("SELECT gid FROM pg_prepared_xacts WHERE database = %s", [name]):
                    with self.connect(name) as db:
                        db.execute(f"ROLLBACK PREPARED {literal(gid)}")
                admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
                return True
            return False

        wait_until(try_to_drop, f"the database {name} to be unused")

    def client(self, program: str, *arguments: object) -> list[str]:
        """The command line of psql, pgbench, pg_dump or the like for this server."""
        return [str(self.bindir / program), "-h", HOST, "-p", str(self.port), "-U", "postgres", *map(str, arguments)]

    def psql(self, dbname: str, *arguments: object, **subprocess_arguments: Any) -> str:
        return run(*self.client("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d", dbname, *arguments),
                   **subprocess_arguments)

    def restore_copy(self, dbname: str) -> Database:
        """Connects to a new database that was restored from a dump of this one."""
        copy = self.create_database()
        self.psql(copy.name, input=run(*self.client("pg_dump", dbname)))
        return copy

    def standby(self, **settings: Any) -> "Postgres":
        """A hot standby that streams from this server."""
        return Postgres("standby", bindir=self.bindir, primary=self, **settings)


def verifying_hub() -> Postgres:
    """A server that has loaded Braid, and checks the plan after each rule."""
    settings: dict[str, Any] = {"shared_preload_libraries": "braid_fdw", "braid.verify_plans": "on"}
    return Postgres("hub", **settings)
