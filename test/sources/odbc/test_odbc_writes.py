"""Writes through braid_odbc, each compared with the same write to a local table."""

import re

import pytest

from odbc_tables import ENGINES, MYSQL_FAMILY, ROWS, SHAPE, assert_same, engines


def write_both(hub, sql):
    assert hub.execute(sql).rowcount == hub.execute(re.sub(r"\bt\b", "local.t", sql)).rowcount, sql
    assert_same(hub, "SELECT * FROM t")


def sent_whole(hub, sql):
    return "send_whole_writes" in hub.plan(sql).rules


@engines(*ENGINES, "myodbc")
def test_inserts_are_batched(hub, odbc):
    write_both(hub, "INSERT INTO t VALUES (7, E'a\\\\b''😀', 1.005, '2024-02-29', NULL)")
    before = hub.value("SELECT sum(round_trips) FROM braid.connections")
    write_both(hub, """INSERT INTO t SELECT n, md5(n::text)::varchar(20), n / 100.0, DATE '2024-01-01' + n % 999, -n
                       FROM generate_series(10, 30000) n""")
    assert hub.value("SELECT sum(round_trips) FROM braid.connections") - before < 100
    for table in ("t", "local.t"):
        with hub.cursor().copy(f"COPY {table} FROM STDIN") as copy:
            copy.write("8\tx\\ty\t\\N\t0001-01-01\t3\n")
    write_both(hub, "INSERT INTO t SELECT id + 100000, word, amount, day, n FROM t WHERE id < 9")


@engines()
@pytest.mark.parametrize("sql, is_whole", [
    ("UPDATE t SET amount = 12.5, word = 'é', day = '2026-01-01' WHERE word = 'abc'", True),
    ("UPDATE t SET n = id, id = id + 10 WHERE amount > 0.105", True),
    ("UPDATE t SET n = n WHERE id < 3", True),
    ("DELETE FROM t WHERE word IN ('ABC', 'x') OR day IS NULL", True),
    ("UPDATE t SET amount = amount * 1.1 WHERE random() >= 0", False),
    ("DELETE FROM t WHERE id IN (SELECT id FROM pg_catalog.generate_series(1, 2) id WHERE random() >= 0)", False),
    ("TRUNCATE t", None)])
def test_changes(hub, odbc, sql, is_whole):
    assert is_whole is None or sent_whole(hub, sql) == is_whole
    write_both(hub, sql)


@engines("mariadb", "sqlite")
def test_a_key_finds_one_row_where_the_source_ignores_case(hub, odbc):
    odbc.execute(f"""CREATE TABLE loose (k varchar(9) {'COLLATE NOCASE' * (odbc.engine == 'sqlite')},
                     p decimal(5,2), v int);
                     INSERT INTO loose VALUES ('a', 0.1, 1), ('A', 0.1, 2), ('a', 0.2, 3)""")
    hub.link("loose", "k text, p numeric(5,2), v int", primary_key="k, p")
    assert hub.rows("DELETE FROM loose WHERE v = 1 AND random() >= 0 RETURNING k") == [("a",)]
    assert sorted(hub.column("SELECT v FROM loose")) == [2, 3]


@engines(*ENGINES, "mysql", "myodbc")
def test_transactions_and_savepoints(hub, odbc):
    hub.execute("BEGIN; DELETE FROM t WHERE id = 1; SAVEPOINT a; DELETE FROM t WHERE id = 2; SAVEPOINT b")
    hub.error("INSERT INTO t (id) VALUES (3)", "23505")
    hub.execute("ROLLBACK TO a")
    assert (hub.value("SELECT count(*) FROM t"), len(odbc.rows("SELECT id FROM t"))) == (5, 6)
    hub.execute("COMMIT; BEGIN; DELETE FROM t; ROLLBACK")
    hub.error("INSERT INTO t (id) SELECT n FROM generate_series(9000, 2, -1) n", "23505")
    assert sorted(odbc.rows("SELECT id FROM t")) == [(str(number),) for number in range(2, 7)]


@engines()
def test_a_second_database_needs_atomic_commit_off(hub, odbc):
    both = "DELETE FROM local.t WHERE id = 1; DELETE FROM t WHERE id = 1"
    hub.error(both, "0A000")
    assert len(odbc.rows("SELECT id FROM t")) == len(ROWS)
    hub.execute("SET braid.atomic_commit = off")
    hub.execute(both)
    assert_same(hub, "SELECT * FROM t")


@engines(*MYSQL_FAMILY, "sqlite")
def test_values_survive_the_round_trip_or_are_refused(hub, odbc):
    columns = [("b", "boolean"), ("f", "float8"), ("r", "float4"), ("at", "timestamptz"), ("ts", "timestamp"),
               ("data", "bytea"), ("c", "char(4)"), ("big", "bigint"), ("j", "jsonb"), ("p", "numeric(20,2)")]
    odbc.store("kinds", columns, [])
    hub.link("kinds", ", ".join(map(" ".join, columns)))
    hub.execute("SET timezone = 'Asia/Kolkata'; SET datestyle = 'SQL, DMY'")
    row = r"""true, 0.1::float8 + 0.2, 1.2345678, '2024-01-31 12:00:00.5',
              '9999-12-31 23:59:59.999999', '\x00ff27', 'é',
              -9223372036854775808, '{"k": "\\"}', 1234567890123.45"""
    hub.execute(f"INSERT INTO kinds VALUES ({row})")
    assert hub.value("SELECT kinds::text FROM kinds") == hub.value(f"SELECT ROW({row})::kinds::text")
    for column, value in (("f", "NaN"), ("ts", "infinity"), ("p", "NaN")):
        hub.error(f"INSERT INTO kinds ({column}) VALUES ('{value}')", "HV004")
    if odbc.engine == "sqlite":
        hub.error("INSERT INTO kinds (p) VALUES (123456789012345678.91)", "HV004")


@engines("mariadb")
def test_nothing_is_cut_to_fit_and_defaults_apply(hub, odbc):
    odbc.execute("CREATE TABLE short (id int AUTO_INCREMENT PRIMARY KEY, word varchar(2))")
    hub.link("short", "id int, word text")
    hub.error("INSERT INTO short (word) VALUES ('abc')", "22001")
    hub.execute("INSERT INTO short DEFAULT VALUES; INSERT INTO short (word) VALUES ('😀😀')")
    assert hub.rows("SELECT id > 0, word FROM short ORDER BY id") == [(True, None), (True, "😀😀")]


@engines(*MYSQL_FAMILY, "postgresql")
def test_rows_are_locked_at_the_source(hub, odbc):
    hub.execute("BEGIN; SELECT * FROM t WHERE id = 1 FOR UPDATE")
    with hub.another() as other:
        other.error("SELECT * FROM t WHERE id = 1 FOR UPDATE NOWAIT", "55P03")
        assert other.column("SELECT id FROM t WHERE id IN (1, 2) FOR SHARE SKIP LOCKED") == [2]
        other.close()
    hub.execute("COMMIT")


@engines(*ENGINES, "myodbc")
def test_results_are_stored_on_the_source(hub, odbc, new_source):
    far = new_source()
    hub.add_server("far", far)
    far.execute(f"CREATE TABLE t ({SHAPE})")
    far.cursor().executemany("INSERT INTO t VALUES (%s, %s, %s, %s, %s)", ROWS)
    hub.link("sales", SHAPE, "far", table_name="t")
    summary = "SELECT word, count(*), sum(n), max(amount) FROM {} GROUP BY 1"
    hub.execute("SELECT braid.create_summary('by_word', %s, max_staleness => '1 day', "
                "server => 'source', indexes => '{word}')",
                [summary.format("sales")])
    hub.execute("SELECT braid.create_cache('copy', 'sales', max_staleness => '1 day', server => 'source')")
    hub.execute("BEGIN; SAVEPOINT s; SELECT braid.refresh('by_word'); RELEASE s; COMMIT")
    for sql in (summary, "SELECT * FROM {} WHERE amount > 0"):
        assert hub.plan(sql.format("sales")).servers == ["source"]
        assert sorted(map(repr, hub.rows(sql.format("sales")))) == sorted(map(repr, hub.rows(sql.format("local.t"))))

    hub.execute("BEGIN; SELECT braid.refresh('copy'); DELETE FROM t; ROLLBACK")
    assert len(odbc.rows("SELECT id FROM t")) == len(ROWS)
