"""A write through ODBC reports what the source has stored, and never overwrites a change that it could not lock out."""

import sqlite3
from contextlib import closing
from datetime import datetime
from decimal import Decimal

import pytest

from odbc_tables import MYSQL_FAMILY, assert_same, engines

STORING = [*MYSQL_FAMILY, "sqlite"]


def imported(hub, odbc, script):
    odbc.execute(script)
    hub.execute(f"CREATE SCHEMA f; IMPORT FOREIGN SCHEMA {odbc.schema} FROM SERVER source INTO f")


@engines(*STORING)
def test_generated_keys_columns_and_defaults(hub, odbc):
    key = "integer PRIMARY KEY" if odbc.engine == "sqlite" else "int AUTO_INCREMENT PRIMARY KEY"
    imported(hub, odbc, f"CREATE TABLE g (id {key}, a int DEFAULT 7, twice int AS (a * 2) STORED, word varchar(9))")
    assert hub.rows("INSERT INTO f.g (a) VALUES (1), (2) RETURNING id, twice") == [(1, 2), (2, 4)]
    assert hub.rows("INSERT INTO f.g (id, a) VALUES (NULL, 3), (10, 4) RETURNING id, twice") == [(3, 6), (10, 8)]
    assert hub.rows("INSERT INTO f.g DEFAULT VALUES RETURNING *") == [(11, 7, 14, None)]
    assert hub.rows("UPDATE f.g SET a = 50 WHERE id = 1 RETURNING twice") == [(100,)]
    assert hub.rows("UPDATE f.g SET id = id + 20, word = 'é''$1' WHERE id = 2 RETURNING *") == [(22, 2, 4, "é'$1")]
    assert hub.rows("UPDATE f.g SET a = DEFAULT WHERE id = 1 RETURNING a, twice") == [(7, 14)]
    assert hub.rows("UPDATE f.g SET a = a, twice = DEFAULT WHERE id = 3 RETURNING twice") == [(6,)]
    assert hub.execute("UPDATE f.g SET twice = DEFAULT").rowcount == 5
    assert hub.execute("UPDATE f.g SET a = DEFAULT, word = DEFAULT").rowcount == 5
    assert set(odbc.rows("SELECT a, twice, word FROM g")) == {("7", "14", None)}
    assert hub.rows("DELETE FROM f.g WHERE id = 22 RETURNING twice") == [(14,)]


@engines(*STORING)
def test_returned_values_are_those_that_a_scan_gives(hub, odbc):
    shape = [("id", "int"), ("b", "boolean"), ("f", "float8"), ("ts", "timestamp"), ("data", "bytea"), ("c", "char(4)"),
             ("p", "numeric(9,2)"), ("day", "date"), ("j", "jsonb")]
    odbc.store("kinds", shape, [], ", PRIMARY KEY (id)")
    hub.link("kinds", ", ".join(map(" ".join, shape)), primary_key="id")
    for write in (r"""INSERT INTO kinds VALUES (1, true, 0.1::float8 + 0.2, '2024-01-31 12:00:00.5', '\x00ff', 'é',
                      1.10, '2024-02-29', '[1]')""", "UPDATE kinds SET p = p * 3, f = NULL, b = NOT b"):
        assert hub.value(f"{write} RETURNING kinds::text") == hub.value("SELECT kinds::text FROM kinds")


@engines(*MYSQL_FAMILY)
def test_rounded_values_and_on_update_columns(hub, odbc):
    odbc.execute("""CREATE TABLE r (id int PRIMARY KEY, at datetime, price decimal(5,1),
                    changed datetime DEFAULT '2001-01-01' ON UPDATE CURRENT_TIMESTAMP)""")
    hub.link("r", "id int, at timestamp, price numeric, changed timestamp", primary_key="id")
    assert hub.rows("INSERT INTO r (id, at, price) VALUES (1, '2020-01-01 10:00:00.4', 1.26) RETURNING *") == [
        (1, datetime(2020, 1, 1, 10), Decimal("1.3"), datetime(2001, 1, 1))]
    returned = hub.rows("UPDATE r SET price = 2.22 RETURNING *")
    assert returned == hub.rows("TABLE r") and returned[0][3].year > 2001


@engines("sqlite")
def test_every_form_of_a_default_in_sqlite(hub, odbc):
    defaults = ["'it''s $1'", '"n"', "bare", "-1.5", "(1 + 2)", "TRUE", "x'41'", "NULL", "CURRENT_DATE"]
    columns = ", ".join(f"c{number} text DEFAULT {default}" for number, default in enumerate(defaults))
    odbc.execute(f"""CREATE TABLE d (n integer PRIMARY KEY, {columns}); INSERT INTO d (n) VALUES (1);
                     INSERT INTO d VALUES (2{", 'x'" * len(defaults)})""")
    hub.link("d", "n int, " + ", ".join(f"c{number} text" for number in range(len(defaults))), primary_key="n")
    hub.execute(f"UPDATE d SET {', '.join(f'c{number} = DEFAULT' for number in range(len(defaults)))} WHERE n = 2")
    inserted, updated = odbc.rows("SELECT * FROM d")
    assert inserted[1:] == updated[1:]


@engines("mysql")
def test_a_row_that_cannot_be_found_again_is_refused(hub, odbc):
    imported(hub, odbc, """
        CREATE TABLE keyless (n int); CREATE TABLE random_key (id varchar(36) DEFAULT (uuid()) PRIMARY KEY, n int);
        CREATE TABLE rounded (at datetime PRIMARY KEY);
        CREATE TABLE triggered (id int AUTO_INCREMENT PRIMARY KEY, n int);
        CREATE TRIGGER own_key BEFORE INSERT ON triggered FOR EACH ROW SET NEW.id = IF(NEW.n = 2, 99, NULL)""")
    for table, values in (("keyless", "VALUES (1)"), ("random_key", "(n) VALUES (1)"),
                          ("rounded", "VALUES ('2020-01-01 10:00:00.4')"), ("triggered", "(n) VALUES (1), (2)")):
        hub.error(f"INSERT INTO f.{table} {values} RETURNING *", "0A000")
        assert odbc.rows(f"SELECT * FROM {table}") == []
    assert hub.rows("INSERT INTO f.keyless VALUES (1) RETURNING 1") == [(1,)]


@engines(*STORING)
def test_a_trigger_on_the_hub_sees_the_stored_row(hub, odbc):
    imported(hub, odbc, "CREATE TABLE g (id int PRIMARY KEY, a int DEFAULT 7); CREATE TABLE keyless (id int, a int)")
    hub.execute("CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE NOTICE '%', NEW; "
                "RETURN NULL; END$$")
    for table, told in (("g", "(1,7)"), ("keyless", "(1,)")):
        hub.execute(f"CREATE TRIGGER tell AFTER INSERT ON f.{table} FOR EACH ROW EXECUTE FUNCTION tell()")
        hub.execute(f"INSERT INTO f.{table} (id) VALUES (1)")
        assert hub.notices[-1] == told


@engines(*MYSQL_FAMILY)
@pytest.mark.parametrize("table", ["counter", "outer_view"])
def test_a_table_without_row_locks(hub, odbc, table):
    odbc.execute("""CREATE TABLE counter (id int PRIMARY KEY, n int) ENGINE = MyISAM; INSERT INTO counter VALUES (1, 0);
                    CREATE VIEW inner_view AS SELECT * FROM counter;
                    CREATE VIEW outer_view AS SELECT * FROM inner_view""")
    hub.link("c", "id int, n int", table_name=table, primary_key="id")
    statements = ("UPDATE c SET n = n + 1 WHERE random() >= 0", "DELETE FROM c WHERE n = 9 AND random() >= 0",
                  "SELECT * FROM c FOR UPDATE")
    for sql in statements:
        assert "MyISAM" in hub.error(sql, "0A000").diag.message_detail
    hub.execute("UPDATE c SET n = n + 1")
    odbc.execute("ALTER TABLE counter ENGINE = InnoDB")
    for sql in statements:
        hub.execute(sql)
    assert odbc.rows("SELECT n FROM counter") == [("2",)]


@engines("sqlite")
def test_a_dialect_without_a_lock_clause(hub, odbc):
    hub.execute("ALTER SERVER source OPTIONS (ADD dialect 'generic')")
    for sql in ("UPDATE t SET n = n - 1 WHERE random() >= 0", "SELECT * FROM t FOR UPDATE"):
        assert "cannot lock rows" in str(hub.error(sql, "0A000"))
    assert_same(hub, "SELECT * FROM t")


@engines("sqlite")
def test_sqlite_refuses_a_write_after_another_sessions(hub, odbc):
    odbc.execute("PRAGMA journal_mode = WAL")
    hub.execute("BEGIN; SELECT * FROM t WHERE id = 1 FOR UPDATE")
    with closing(sqlite3.connect(odbc.file, isolation_level=None)) as other:
        other.execute("UPDATE t SET n = 100 WHERE id = 1")
    hub.execute("SET statement_timeout = '30s'")  # less than the wait for a lock, which would be in vain
    hub.error("UPDATE t SET n = 8 WHERE id = 1", "55P03")
    hub.execute("ROLLBACK")
