"""The table that the tests of braid_odbc share."""

import re

import pytest

from harness import Database

ENGINES = ["mariadb", "sqlite", "postgresql"]
MYSQL_FAMILY = ["mariadb", "mysql", "myodbc"]
COLUMNS = [("id", "int"), ("word", "varchar(20)"), ("amount", "numeric(9,2)"), ("day", "date"), ("n", "int")]
ROWS = [("1", "abc", "0.10", "2024-01-31", "7"), ("2", "ABC", "0.20", "2024-02-29", "-7"),
        ("3", "abc ", "7.00", "9999-12-31", None), ("4", "ábc😀", "-2.50", None, "2147483647"),
        ("5", None, None, "0001-01-01", "0"), ("6", "a\\b'$1?", "0.10", "2024-01-31", "7")]
SHAPE = ", ".join(map(" ".join, COLUMNS))


def engines(*names: str) -> pytest.MarkDecorator:
    """Runs a test once with the fixture `odbc` on each of these engines, by default all."""
    return pytest.mark.parametrize("odbc", names or ENGINES, indirect=True)


def assert_same(hub: Database, sql: str) -> None:
    assert sorted(map(repr, hub.rows(sql))) == sorted(map(repr, hub.rows(re.sub(r"\bt\b", "local.t", sql))))


def peak_megabytes(hub: Database) -> float:
    """The most memory that the hub's backend has had."""
    return int(re.findall(r"VmHWM:\s*(\d+)", hub.value("SELECT pg_read_file('/proc/self/status')"))[0]) / 1024
