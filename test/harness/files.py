"""Folders of files for braid_files, and a DuckDB in this process that writes Parquet."""

import ctypes
from functools import cache
from pathlib import Path

from .database import Database, literal, options
from .machine import ROOT, give_to_server_user, scratch_directory

LIBRARY = ROOT / "build" / "braid_fdw_duckdb.so"


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(LIBRARY))
    library.duckdb_result_error.restype = ctypes.c_char_p
    return library


class DuckDB:
    """A connection to a new database in memory, or to that of another connection. Rows are not fetched."""

    def __init__(self, beside: "DuckDB | None" = None) -> None:
        self.is_first = beside is None
        self.database: ctypes.c_void_p = beside.database if beside else ctypes.c_void_p()
        self.connection = ctypes.c_void_p()
        if self.is_first:
            _library().duckdb_open(None, ctypes.byref(self.database))
        _library().duckdb_connect(self.database, ctypes.byref(self.connection))

    def run(self, sql: str) -> None:
        result = (ctypes.c_uint64 * 6)()
        _library().duckdb_query(self.connection, sql.encode(), result)
        error = _library().duckdb_result_error(result)
        _library().duckdb_destroy_result(result)
        if error:
            raise RuntimeError(error.decode())

    def close(self) -> None:
        _library().duckdb_disconnect(ctypes.byref(self.connection))
        if self.is_first:
            _library().duckdb_close(ctypes.byref(self.database))


@cache
def shared_duckdb() -> DuckDB:
    return DuckDB()


def duckdb(sql: str) -> None:
    shared_duckdb().run(sql)


class Lake:
    """A folder that the hub may read and write."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or scratch_directory("lake")

    def place(self, name: str) -> Path:
        """The path of a file, whose folders are made."""
        path = self.path / name
        for folder in reversed(path.parents):
            if not folder.exists():
                folder.mkdir()
                give_to_server_user(folder)
        return path

    def write(self, name: str, content: str | bytes) -> Path:
        path = self.place(name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def parquet(self, name: str, query: str, more_options: str = "") -> Path:
        path = self.place(name)
        duckdb(f"COPY ({query}) TO {literal(path)} (FORMAT parquet{more_options})")
        for made in (path, *path.rglob("*")):
            give_to_server_user(made)
        return path

    def names(self) -> list[str]:
        """Of all files, hidden ones too."""
        return sorted(str(path.relative_to(self.path)) for path in self.path.rglob("*") if path.is_file())

    def serve(self, hub: Database, name: str = "lake") -> None:
        hub.execute(f"CREATE SERVER {name} FOREIGN DATA WRAPPER braid_files {options(path=self.path)}")
        hub.execute(f"CREATE USER MAPPING FOR PUBLIC SERVER {name}")
