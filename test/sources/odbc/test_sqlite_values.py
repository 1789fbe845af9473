"""SQLite stores any value in any column. What is pushed to it must treat each as a scan would."""

import pytest

from harness import Database
from odbc_tables import assert_same

NOON = "2024-01-02 12:00:00"
KEY = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"

# For each type: what SQLite holds, and what that means.
SPELLINGS = {
    "timestamp": [
        (f"'{NOON}'", NOON), ("'2024-01-02T12:00Z'", NOON), ("'2024-01-03 01:30:00+13:30'", NOON),
        ("'2024-01-01 23:00:00.000 -1300 XYZ'", NOON), ("1704196800", NOON), ("1704196800000", NOON),
        ("2460312.0", NOON), ("1704196800.25", NOON + ".25"), ("'2024-01-02 11:59:59.999999999'", NOON),
        ("'2024-01-02'", "2024-01-02"), ("0", "1970-01-01"), ("-1000000000", "1938-04-24 22:13:20"),
        ("1800000000", "2027-01-15 08:00"), ("'9999-12-31 23:59:59'", "9999-12-31 23:59:59"),
        ("'0000-00-00 00:00:00'", None)],
    "date": [
        ("'2024-01-02'", "2024-01-02"), ("'2024-01-02 00:00:00'", "2024-01-02"), ("1704196800", "2024-01-02"),
        ("'2024-01-02T00:00:00+01:00'", "2024-01-02"), ("2460311.5", "2024-01-02"), ("'2024-01-03'", "2024-01-03"),
        ("'2024-01-01 23:59:59'", "2024-01-01"), ("'0001-01-01'", "0001-01-01"), ("'0000-00-00'", None)],
    "float8": [
        ("0.1 + 0.2", "0.30000000000000004"), ("0.3", "0.3"), ("'0.3'", "0.3"), ("7", "7"), ("9e999", "Infinity"),
        ("9007199254740993", "9007199254740992"), ("'-inf'", "-Infinity"), ("'NaN'", "NaN"), ("0", "0")],
    "bigint": [("5", "5"), ("'5'", "5"), ("5.0", "5"), ("10", "10"), ("'-9'", "-9")],
    "boolean": [("1", "on"), ("'TRUE'", "on"), ("'0'", "off"), ("0.0", "off"), ("'no'", "off")],
    "bytea": [("X'6162'", r"\x6162"), ("'ab'", r"\x6162"), ("X'00ff'", r"\x00ff"), ("12", r"\x3132"),
              ("X'7a'", r"\x7a")],
    "uuid": [
        (f"'{KEY}'", KEY), (f"'{{{KEY.upper()}}}'", KEY), (f"'{KEY.replace('-', '')}'", KEY),
        (f"X'{KEY.replace('-', '')}'", KEY), (f"'b{KEY[1:]}'", "b" + KEY[1:]),
        (f"'C{KEY[1:].upper()}'", "c" + KEY[1:])],
}
SPELLINGS["timestamptz"] = SPELLINGS["timestamp"]


@pytest.fixture
def source(new_odbc, hub):
    sqlite = new_odbc("sqlite")
    sqlite.add_to(hub)
    hub.execute("SET timezone = 'UTC'; CREATE SCHEMA local")
    return sqlite


def is_sent(hub: Database, sql: str) -> bool:
    return not hub.plan(sql).listed("Kept on Hub")


@pytest.mark.parametrize("declared", SPELLINGS)
def test_every_spelling_means_the_same_when_pushed(hub, source, declared):
    spellings = [*SPELLINGS[declared], ("NULL", None)]
    source.execute("CREATE TABLE t (id integer PRIMARY KEY, x); CREATE INDEX by_x ON t (x); INSERT INTO t (x) VALUES "
                   + ", ".join(f"({stored})" for stored, _ in spellings))
    hub.link("t", f"id int, x {declared}", primary_key="id")
    hub.execute(f"CREATE TABLE local.t (id serial, x {declared})")
    hub.cursor().executemany("INSERT INTO local.t (x) VALUES (%s)", [(meant,) for _, meant in spellings])
    for sql in ("SELECT id, x::text FROM t", "SELECT x::text, count(*) FROM t GROUP BY x",
                "SELECT id FROM t ORDER BY x, id LIMIT 4", "SELECT id FROM t WHERE x IS NULL",
                "SELECT count(x), count(DISTINCT x) FROM t", "SELECT a.id, b.id FROM t a JOIN t b USING (x)"):
        assert_same(hub, sql)
    hub.execute("SET plan_cache_mode = force_generic_plan")
    values = sorted({f"'{meant}'" for _, meant in spellings if meant is not None})
    for value in values:
        for test in (f"x = {value}", f"x < {value}", f"x >= {value}", f"NOT x <= {value}",
                     f"x IN ({value}, {values[0]})", f"(x IN ({value}, NULL)) IS NULL", f"(x > {value}) IS FALSE",
                     f"x = (SELECT {value}::{declared})", f"x = ANY (ARRAY(SELECT {value}::{declared}))"):
            assert_same(hub, f"SELECT id FROM t WHERE {test}")
    assert is_sent(hub, f"SELECT id FROM t WHERE x = {values[0]}")
    for change in (f"UPDATE {{}} SET id = id + 100 WHERE x = {values[1]}", f"DELETE FROM {{}} WHERE x < {values[1]}"):
        assert hub.execute(change.format("t")).rowcount == hub.execute(change.format("local.t")).rowcount
    assert_same(hub, "SELECT id FROM t")


@pytest.mark.parametrize("index", ["", "CREATE INDEX by_x ON t (x)"])
@pytest.mark.parametrize("declared, good, bad, shown", [
    ("int", "5", "''", '""'), ("int", "5", "5.5", '"5.5"'), ("int", "5", "X'05'", r'"\x05" (a blob)'),
    ("boolean", "1", "2", '"2"'), ("decimal(5,2)", "5", "'n/a'", '"n/a"'), ("real", "5", "'1,5'", '"1,5"'),
    ("date", "'2024-01-02'", "'Jan 5, 2020'", '"Jan 5, 2020"'), ("date", "'2024-01-02'", "20240102", '"20240102"'),
    ("datetime", "'2024-01-02'", "'2024-02-30'", '"2024-02-30"'), ("datetime", "'2024-01-02'", "45000", '"45000"')])
def test_an_unreadable_value_fails_whatever_reads_it(hub, source, index, declared, good, bad, shown):
    source.execute(f"CREATE TABLE t (id integer PRIMARY KEY, x {declared}); "
                   f"INSERT INTO t VALUES (1, {good}), (2, {bad}); {index}")
    hub.execute("IMPORT FOREIGN SCHEMA main FROM SERVER source INTO public")
    value = "'" + good.strip("'") + "'"
    message = f'{shown} in column "x" of table "t" on server "source"'
    for sql in ("TABLE t", f"SELECT count(*) FROM t WHERE x < {value}", f"SELECT id FROM t WHERE x >= {value}",
                "SELECT count(DISTINCT x) FROM t", "SELECT id FROM t ORDER BY x", "SELECT count(*) FROM t GROUP BY x",
                "SELECT a.id FROM t a LEFT JOIN t b USING (x)", f"DELETE FROM t WHERE x > {value}"):
        error = hub.error(sql, "HV004")
        assert message in str(error) and "ALTER FOREIGN TABLE" in error.diag.message_hint, sql
    assert message in hub.value("SELECT problem FROM braid.verify()")
    hub.execute("UPDATE t SET x = NULL WHERE id = 2")
    assert hub.rows("SELECT count(x), count(*) FROM t") == [(1, 2)]


def test_numbers_and_blobs_among_text(hub, source):
    source.execute("CREATE TABLE t (id int, x); INSERT INTO t VALUES (1, 10), (2, '9'), (3, 1.5)")
    hub.link("t", 'id int, x text COLLATE "C"')
    assert hub.column("SELECT x FROM t WHERE x < '9' ORDER BY x") == ["1.5", "10"]
    source.execute("INSERT INTO t VALUES (4, 'a' || char(0) || 'b')")
    assert r'"a\x00b"' in str(hub.error("SELECT max(length(x)) FROM t", "HV004"))


def test_a_constant_need_not_fit_the_column(hub, source):
    source.execute("CREATE TABLE t (n smallint, word varchar(2)); INSERT INTO t VALUES (1, 'a')")
    hub.link("t", "n smallint, word varchar(2)")
    assert hub.value("SELECT sum(n) FROM t WHERE n = 100000 AND word = 'too long'") is None


def test_a_query_has_its_columns_converted_too(hub, source):
    source.execute("CREATE TABLE t (n text); INSERT INTO t VALUES ('9'), ('10')")
    hub.execute("CREATE FOREIGN TABLE q (n int) SERVER source OPTIONS (query 'SELECT n FROM t')")
    assert hub.rows("SELECT max(n), count(*) FROM q WHERE n > 8") == [(10, 2)]


# The second row is unreadable, so reading it would fail. Braid does not look at the ends of an index behind a view.
@pytest.mark.parametrize("declared, near, far, condition", [
    ("bigint", "5", "1.5", "x = 5"), ("bigint", "5", "1.5", "x > 4"),
    ("date", "'2024-01-02 00:00'", "'2020-13-01'", "x = '2024-01-02'"),
    ("timestamp", "1704196800", "'2030-13-01'", "x >= '2024-01-01' AND x < '2024-02-01'"),
    ("timestamp", f"'{NOON}'", "'2020-13-01'", "x > (SELECT timestamp '2024-01-01')"),
    ("float8", "0.5", "'n/a'", "x = 0.5"), ("uuid", f"'{KEY.upper()}'", "'n/a'", f"x = '{KEY}'")])
def test_indexes_spare_the_other_rows(hub, source, declared, near, far, condition):
    source.execute(f"""CREATE TABLE stored (x numeric, rest); INSERT INTO stored VALUES ({near}, 1), ({far}, 2);
                       CREATE VIEW t AS SELECT * FROM stored""")
    hub.link("t", f"x {declared}, rest text")
    source.execute("CREATE INDEX by_x ON stored (x)")
    assert hub.column(f"SELECT rest FROM t WHERE {condition}") == ["1"]


def test_a_join_on_dates_gets_an_index(hub, source):
    source.execute("CREATE TABLE t (id int, day date)")
    hub.link("t", "id int, day date")
    (sql,) = hub.plan("SELECT a.id, b.id FROM t a LEFT JOIN t b USING (day) WHERE a.id > 0").remote_sql
    assert "AUTOMATIC" in str(source.rows(f"EXPLAIN QUERY PLAN {sql}")), sql
