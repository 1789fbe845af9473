"""Attaching, verifying and following sources that are not PostgreSQL."""

import pytest

from harness.machine import HOST
from harness.odbc import MariaDBSource, SQLiteSource


@pytest.fixture(params=["mariadb", "sqlite"])
def other(request):
    """A source, and two ways to write its address."""
    if request.param == "sqlite":
        source = SQLiteSource()
        return source, [f"sqlite://{source.file}", f"Driver=SQLite3;Database={source.file};StepAPI=1"]
    server = request.getfixturevalue("mariadb_server")
    source = MariaDBSource(server)
    return source, [f"mysql://braid:{server.password}@{HOST}:{server.port}/{source.schema}?charset=utf8mb4",
                    f"Driver={{MariaDB Unicode}};Server={HOST};Port={server.port};Database={source.schema};"
                    f"Option=3;UID=braid;PWD={{{server.password.replace('}', '}}')}}}"]


def test_attach_verify_and_sync(hub, other):
    source, addresses = other
    source.execute("""CREATE TABLE item (id INTEGER PRIMARY KEY, name varchar(9), size int); CREATE TABLE old (n int);
        INSERT INTO item VALUES (1, 'pen', 3)""")
    for name, address in zip("ab", addresses):
        assert hub.value("SELECT braid.attach(%s, %s)", [name, address]) == 2
    hub.execute("CREATE FOREIGN TABLE by_hand (id int) SERVER b OPTIONS (table_name 'item', primary_key 'id')")
    assert hub.rows("SELECT * FROM braid.verify()") == hub.rows("SELECT * FROM braid.sync_schema('a')") == []
    source.execute("""ALTER TABLE item DROP COLUMN size; ALTER TABLE item ADD COLUMN day date; DROP TABLE old;
        CREATE TABLE fresh (n int)""")
    assert sorted(hub.rows("SELECT relation, change, status FROM braid.sync_schema('a')")) == [
        ("a.fresh", "add table", "applied"), ("a.item", "add column", "applied"), ("a.item", "drop column", "applied"),
        ("a.old", "drop table", "applied")]
    assert hub.rows("TABLE a.item") == [(1, "pen", None)]
    assert hub.rows("SELECT kind, problem FROM braid.verify('b.item')") == [("column", "the source has no column size")]
    hub.error(f"SELECT braid.attach('c', $${addresses[0]}$$, schemas => '{{nowhere}}')", "HV00Q")
    assert "driver" in str(hub.error(f"SELECT braid.attach('c', $${addresses[1]};Driver=Absent$$)")).lower()
