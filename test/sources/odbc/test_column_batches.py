"""Blocks of rows that an ODBC driver fetches reach the hub column by column."""

import pytest

from odbc_tables import engines

ROWS = 6000
COLUMNS = ("id int, small smallint, big bigint, yes boolean, ratio float8, day date, moment timestamp, "
           "price numeric(9,2), word varchar(9)")
VALUES = f"""SELECT n, nullif(n % 7 - 3, 0), nullif(n % 5, 0) * -4000000000, nullif(n % 3, 0) = 1,
                    nullif(n % 9, 0) / 4.0, date '1999-12-01' + nullif(n % 90, 0),
                    timestamp '1999-12-31 23:59' + nullif(n % 99, 0) * interval '1 s',
                    nullif(n % 11, 0) / 4.0, left('héllo', nullif(n % 6, 5))
             FROM generate_series(1, {ROWS}) n"""


def bytes_received(hub):
    return hub.value("SELECT sum(bytes_received) FROM braid.connections")


@pytest.fixture
def mixed(hub, odbc):
    hub.execute(f"CREATE TABLE twin ({COLUMNS}); INSERT INTO twin {VALUES}")
    odbc.execute(f"CREATE TABLE mixed ({COLUMNS})")
    hub.link("mixed", COLUMNS)
    hub.execute("INSERT INTO mixed SELECT * FROM twin; ANALYZE mixed")


@engines("sqlite", "postgresql")
def test_columns_hold_the_same_values_as_rows(hub, odbc, mixed):
    for columns in ("*", "id, small, big, yes, word"):
        assert sorted(hub.rows(f"SELECT {columns} FROM mixed")) == hub.rows(f"SELECT {columns} FROM twin ORDER BY id")
    before = bytes_received(hub)
    assert len(hub.rows("SELECT id FROM mixed")) == ROWS
    assert bytes_received(hub) - before == ROWS * 5  # a value and a mark for NULL; in a row it would take 8


@engines("sqlite", "postgresql")
def test_columns_survive_being_set_aside(hub, odbc, mixed):
    hub.execute("SET braid.connections_per_server = 1")
    query = "SELECT id, big, yes, word FROM {} ORDER BY id"
    hub.execute(f"BEGIN; DECLARE paused CURSOR FOR {query.format('mixed')}")
    rows = hub.rows("FETCH 3 FROM paused")
    assert hub.value("SELECT count(*) FROM mixed") == ROWS
    assert rows + hub.rows("FETCH ALL FROM paused") == hub.rows(query.format("twin"))
    hub.execute("COMMIT")


@engines("postgresql")
def test_the_rows_before_a_bad_value_arrive(hub, odbc):
    odbc.execute("CREATE TABLE words AS SELECT n, repeat('x', CASE n WHEN 90 THEN 500 ELSE 1 END) AS word "
                 "FROM generate_series(1, 100) n")
    hub.link("words", "n int, word varchar(3)")
    hub.execute("BEGIN; DECLARE early CURSOR FOR SELECT * FROM words")
    assert len(hub.rows("FETCH 89 FROM early")) == 89
    hub.error("FETCH 1 FROM early", "22001")
    hub.execute("ROLLBACK")
