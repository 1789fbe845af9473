"""The types that an import gives to the columns of MariaDB, MySQL and SQLite, and how sync_schema follows them."""

import pytest

from harness.odbc import OdbcSource
from odbc_tables import engines

MYSQLS = ("mariadb", "mysql", "myodbc")


@pytest.fixture
def odbc(request, new_odbc, hub):
    source = new_odbc(request.param)
    source.add_to(hub)
    return source


def import_all(hub, odbc: OdbcSource, options=""):
    hub.execute(f"IMPORT FOREIGN SCHEMA {odbc.schema} FROM SERVER source INTO public {options}")


def columns(hub, table):
    return hub.column("SELECT attname || ' ' || format_type(atttypid, atttypmod) FROM pg_attribute "
                      "WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum", [table])


def sync(hub):
    return hub.rows("SELECT * FROM braid.sync_schema('source')")


@engines("mariadb")
def test_tinyint_keeps_its_values(hub, odbc):
    odbc.execute("""CREATE TABLE t (id int PRIMARY KEY, status tinyint(1)); CREATE TABLE archive LIKE t;
                    INSERT INTO t VALUES (1, 0), (2, 1), (3, 2), (4, 3)""")
    import_all(hub, odbc)
    assert columns(hub, "t") == ["id integer", "status smallint"]
    hub.execute("INSERT INTO archive TABLE t")
    assert odbc.rows("SELECT sum(status) FROM archive") == [("6",)]


@engines("mariadb")
def test_booleans_on_request(hub, odbc):
    odbc.execute("CREATE TABLE t (id int PRIMARY KEY, paid boolean); INSERT INTO t VALUES (1, 0), (2, 1)")
    import_all(hub, odbc, "OPTIONS (import_booleans 'true')")
    odbc.execute("ALTER TABLE t ADD sent boolean, ADD small tinyint")
    sync(hub)
    assert columns(hub, "t") == ["id integer", "paid boolean", "sent boolean", "small smallint"]
    assert hub.column("SELECT id FROM t WHERE paid") == [2]


@engines("mariadb")
def test_columns_keep_the_types_of_an_earlier_release(hub, odbc):
    odbc.execute("CREATE TABLE t (paid tinyint(1), mask bit(8)); INSERT INTO t VALUES (1, 5)")
    import_all(hub, odbc)
    label = hub.value("SELECT label FROM pg_seclabel WHERE objoid = 't'::regclass")
    earlier = label.replace("tinyint(1) as smallint", "tinyint(1) as boolean").replace("bit(8)", '"bit(8) as bytea"')
    assert earlier.count(" as ") == 2
    hub.execute("ALTER FOREIGN TABLE t ALTER paid TYPE boolean, ALTER mask TYPE bytea")
    hub.execute("UPDATE pg_seclabel SET label = %s WHERE objoid = 't'::regclass", [earlier])
    sync(hub)
    assert hub.value("SELECT t::text FROM t") == r'(t,"\\x05")'
    assert hub.rows("SELECT * FROM braid.verify()") == []


@engines(*MYSQLS)
def test_a_boolean_that_holds_two_is_an_error(hub, odbc):
    odbc.execute("CREATE TABLE t (id int PRIMARY KEY, paid tinyint(1)); INSERT INTO t VALUES (1, 0), (2, 1), (3, 2)")
    import_all(hub, odbc, "OPTIONS (import_booleans 'true')")
    place = 'column "paid" of table "t" on server "source"'
    assert f'"2" in {place}' in str(hub.error("TABLE t", "HV004"))
    for sql in ("SELECT count(*) FROM t WHERE paid", "SELECT id FROM t WHERE NOT paid", "SELECT bool_or(paid) FROM t",
                "SELECT paid, count(*) FROM t GROUP BY 1", "DELETE FROM t WHERE paid", "UPDATE t SET paid = NOT paid"):
        error = hub.error(sql, "HV004")
        assert place in str(error) and "smallint" in error.diag.message_hint, sql
    assert hub.rows("SELECT paid FROM t WHERE id = 2") == [(True,)]
    assert odbc.rows("SELECT count(*), sum(paid) FROM t") == [("3", "3")]
    assert '"2"' in str(hub.rows("SELECT * FROM braid.verify('t')"))


@engines(*MYSQLS)
def test_values_go_there_and_back(hub, odbc):
    odbc.execute("""CREATE TABLE t (id int PRIMARY KEY, flag bit(1), mask bit(10), wide bit(64), span time(6),
        made year, tiny tinyint unsigned, big bigint unsigned, mood enum('sad', 'ok'), tags set('a', 'b'),
        body json)""")
    import_all(hub, odbc)
    rows = [f"""1, true, B'0000100101', B'{"1" * 64}', '26:00:00.5', 2155, 255, 18446744073709551615, 'ok', 'a,b',
                '{{"k": "é"}}'""",
            f"""2, false, B'0000000000', B'{"0" * 64}', '-838:59:59', 0, 0, 0, 'sad', '', '[1]'""",
            "3" + ", NULL" * 10]
    for number, row in enumerate(rows, 1):
        hub.execute(f"INSERT INTO t VALUES ({row})")
        assert hub.value(f"SELECT t::text FROM t WHERE id = {number}") == hub.value(f"SELECT ROW({row})::t::text")
    assert hub.column("SELECT id FROM t WHERE flag") == [1]
    assert hub.rows("SELECT id, mask::int FROM t WHERE mask = B'0000100101'") == [(1, 37)]
    hub.execute("UPDATE t SET span = '1 day 2 hours', flag = NOT flag WHERE id = 2")
    assert hub.rows("SELECT span = '26 hours', flag FROM t WHERE id = 2") == [(True, True)]
    hub.error("UPDATE t SET span = '1 month'")
    assert hub.rows("SELECT * FROM braid.verify()") == []


@engines("sqlite")
def test_computed_columns_of_a_view(hub, odbc):
    odbc.execute("""CREATE TABLE t (id integer PRIMARY KEY, quantity int); INSERT INTO t VALUES (1, 900), (2, 10000);
        CREATE VIEW total AS SELECT id, sum(quantity * 1.0) AS amount, count(*) AS n, 'x' || id AS code
            FROM t GROUP BY id;
        CREATE VIEW failing AS SELECT abs(-9223372036854775807 - id / id) AS x FROM t""")
    import_all(hub, odbc)
    typed = ["id bigint", "amount double precision", "n bigint", "code text"]
    assert columns(hub, "total") == typed
    assert hub.rows("SELECT max(amount), sum(amount), sum(n) FROM total") == [(10000, 10900, 2)]
    odbc.execute("DELETE FROM t")
    sync(hub)
    assert columns(hub, "total") == typed


@engines("mariadb", "sqlite")
def test_a_renamed_column_is_followed(hub, odbc):
    odbc.execute("CREATE TABLE t (id int, name varchar(9), a int, b int); INSERT INTO t VALUES (1, 'x', 2, 3)")
    import_all(hub, odbc)
    hub.execute("CREATE VIEW names AS SELECT name FROM t")
    odbc.execute("ALTER TABLE t RENAME COLUMN name TO title; ALTER TABLE t RENAME COLUMN b TO B")
    sync(hub)
    assert hub.column("TABLE names") == ["x"]
    assert hub.rows('SELECT title, "B" FROM t') == [("x", 3)]


@engines("mariadb", "sqlite")
@pytest.mark.parametrize("dropped", ["a", "b"])
def test_a_new_column_does_not_take_over_a_dropped_one(hub, odbc, dropped):
    odbc.execute("CREATE TABLE t (id int, a int, b int)")
    import_all(hub, odbc)
    odbc.execute(f"ALTER TABLE t DROP COLUMN {dropped}; ALTER TABLE t ADD COLUMN c int")
    changes = str(sync(hub))
    assert "drop column" in changes and "add column" in changes and "rename" not in changes
