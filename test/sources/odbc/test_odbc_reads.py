"""How braid_odbc reads: columns whose types have drifted, large results, lookups and second connections."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import wait_until
from harness.odbc import PostgresSource
from odbc_tables import ROWS, assert_same, engines, peak_megabytes


@engines()
def test_an_integer_column_becomes_text(hub, odbc):
    hub.link("drift", "id int, n int")
    questions = {"SELECT max(n) FROM drift": [10], "SELECT n FROM drift ORDER BY n LIMIT 1": [9],
                 "SELECT count(*) FROM drift a JOIN t ON a.n > t.n WHERE a.n > 9": [4]}
    for remote_type in ("int", "varchar(9)", "int"):
        odbc.store("drift", [("id", "int"), ("n", remote_type)], [("1", "9"), ("2", "10")])
        for sql, answer in questions.items():
            if odbc.engine == "mariadb" and remote_type != "int":
                assert 'column "n" of foreign table "drift"' in str(hub.error(sql, "HV004"))
            else:
                assert hub.column(sql) == answer


@engines()
def test_a_write_does_not_compare_by_the_wrong_type(hub, odbc):
    odbc.store("drift", [("n", "varchar(9)")], [("9",), ("10",)])
    hub.link("drift", "n int")
    if odbc.engine == "sqlite":
        assert hub.execute("DELETE FROM drift WHERE n > 9").rowcount == 1
        assert odbc.rows("SELECT n FROM drift") == [("9",)]
    else:
        hub.error("DELETE FROM drift WHERE n > 9", "HV004")


@engines("mariadb")
def test_a_domain_keeps_its_padding(hub, odbc):
    odbc.execute("CREATE TABLE codes (code char(4))")
    odbc.execute("INSERT INTO codes VALUES ('a')")
    hub.execute("CREATE DOMAIN code AS char(4)")
    hub.link("codes", "code code")
    assert hub.value("TABLE codes") == "a   "


@engines("postgresql")
def test_domains_collations_and_inconvertible_types(hub, odbc, icu):
    odbc.execute("""CREATE DOMAIN whole AS int;
                    CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                    CREATE TABLE odd (n whole, word text COLLATE loose, day timestamp);
                    INSERT INTO odd VALUES (1, 'a', now()), (2, 'A', now())""")
    hub.link("odd", "n int, word text, day date")
    assert hub.column("SELECT n FROM odd WHERE word = 'a'") == [1]
    assert 'column "day"' in str(hub.error("SELECT count(*) FROM odd WHERE day = current_date", "HV004"))
    assert hub.execute("DELETE FROM odd WHERE n = 1").rowcount == 1


@engines("sqlite")
def test_sqlite_columns_of_another_affinity(hub, odbc):
    odbc.execute("""CREATE TABLE odd (untyped, "a""b" STRING, n REAL, "a" text);
                    INSERT INTO odd VALUES (9, 9, 7, 'r1."n"'), (10, 10, 8, '')""")
    hub.link("odd", 'untyped text, "a""b" text, n int, a text')
    assert hub.rows('SELECT max(untyped), max("a""b"), min(n / 2) FROM odd') == [("9", "9", 3)]
    assert hub.column("""SELECT n FROM odd WHERE untyped = '9' AND "a""b" = '9' AND a = 'r1."n"'""") == [7]
    assert hub.column("""SELECT n FROM odd WHERE "a""b" IN ('09', '10')""") == [8]


@engines("mariadb")
@pytest.mark.parametrize("declared, remote", [("date", "datetime"), ("numeric(9,2)", "double"), ("boolean", "char(1)")])
def test_mariadb_columns_of_another_type(hub, odbc, declared, remote):
    odbc.execute(f"CREATE TABLE odd (x {remote})")
    hub.link("odd", f"x {declared}")
    assert 'column "x"' in str(hub.error("SELECT count(DISTINCT x) FROM odd", "HV004"))


@engines("mariadb")
def test_a_year_is_a_plain_number(hub, odbc):
    odbc.execute("CREATE TABLE years (y year); INSERT INTO years VALUES (2024), (1999)")
    hub.link("years", "y smallint")
    assert hub.rows("SELECT count(*) FILTER (WHERE y = 24), count(*) FILTER (WHERE y > 10) FROM years") == [(0, 2)]
    assert hub.column("SELECT y FROM years WHERE y = 99") == []


@engines()
def test_a_large_table_is_read_in_bounded_memory(hub, odbc):
    rows = 300_000
    numbers = {"mariadb": f"(SELECT seq n FROM seq_1_to_{rows}) s", "postgresql": f"generate_series(1, {rows}) n",
               "sqlite": f"(WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 "
                         f"FROM s LIMIT {rows}) SELECT n FROM s)"}
    odbc.execute(f"""CREATE TABLE big (id int PRIMARY KEY, pad varchar(200));
                     INSERT INTO big SELECT n, '{'x' * 200}' FROM {numbers[odbc.engine]};""")
    odbc.execute("ANALYZE TABLE big" if odbc.engine == "mariadb" else "ANALYZE big")
    hub.link("big", "id int, pad varchar(200)")
    hub.rows("SELECT * FROM t")
    before = peak_megabytes(hub)
    assert hub.rows("SELECT count(pad), sum(id) FROM big WHERE id <> 5 AND random() >= 0") == [
        (rows - 1, rows * (rows + 1) // 2 - 5)]
    assert peak_megabytes(hub) - before < 30


@engines("mariadb")
def test_the_parts_of_a_split_scan_hold_each_row_once(hub, odbc):
    ids = [-2**63, -5, 0, 7, 2**62, 2**63 - 1]
    odbc.store("big", [("id", "bigint")], [(str(number),) for number in ids], ", PRIMARY KEY (id)")
    hub.link("big", "id bigint", primary_key="id")
    hub.execute("ANALYZE big; UPDATE pg_class SET reltuples = 1e7 WHERE oid = 'big'::regclass")
    for workers in (2, 3):
        hub.execute(f"ALTER SERVER source OPTIONS ({'ADD' if workers == 2 else 'SET'} parallelism '{workers}')")
        hub.rows("SELECT * FROM t")
        before = hub.value("SELECT sum(statements) FROM braid.connections")
        assert sorted(hub.column("SELECT id FROM big WHERE id <> 0")) == [number for number in ids if number]
        assert hub.value("SELECT sum(statements) FROM braid.connections") - before > workers


@engines("mariadb")
def test_repeated_lookups_are_prepared(hub, odbc):
    def prepared():
        return int(odbc.rows("SHOW GLOBAL STATUS LIKE 'Com_stmt_prepare'")[0][1])

    words = [word for _, word, *_ in ROWS if word] + ["", "x = 1)", "it's", "a' = 'a"]
    for _ in range(3):
        for word in words:
            assert_same(hub, "SELECT * FROM t WHERE word = '" + word.replace("'", "''") + "'")
        for amount in ("7", "0.10", "-2.5", "1e30"):
            assert_same(hub, f"SELECT * FROM t WHERE amount = {amount}")
    before = prepared()
    for key in range(-3, 30):
        assert_same(hub, f"SELECT * FROM t WHERE id = {key}")
    assert prepared() - before < 10
    odbc.execute("ALTER TABLE t MODIFY word varchar(200), ADD extra int FIRST")
    assert_same(hub, "SELECT * FROM t WHERE id = 4")
    odbc.execute("DROP TABLE t")
    hub.error("SELECT * FROM t WHERE id = 4", "42P01")


@engines("mariadb")
def test_a_second_connection_serves_only_on_the_same_snapshot(hub, odbc):
    odbc.execute("CREATE TABLE log (n int); CREATE FUNCTION pause() RETURNS int RETURN SLEEP(0.3)")
    hub.link("slow", "n int", query="SELECT pause() + (SELECT COUNT(*) FROM t) AS n")
    sql = "SELECT n FROM slow UNION ALL SELECT n + 0 FROM slow WHERE n > 0"
    hub.rows("SELECT * FROM t")

    def is_shared():  # the first connection does both if the second is not ready in time
        assert hub.column(sql) == [len(ROWS)] * 2
        return hub.value("SELECT count(*) FROM braid.connections WHERE statements > 0") == 2
    wait_until(is_shared)

    # Commits follow one another faster than a second connection can start.
    odbc.execute("""DELIMITER //
        CREATE PROCEDURE fill() FOR n IN 1..400 DO INSERT INTO log VALUES (n); DO SLEEP(0.002); END FOR""")
    hub.link("counted", "n int", query="SELECT pause() + (SELECT COUNT(*) FROM log) AS n")
    with ThreadPoolExecutor() as pool:
        pool.submit(odbc.execute, "CALL fill()")
        for _ in range(2):
            assert len(set(hub.column(sql.replace("slow", "counted").replace("> 0", ">= 0")))) == 1


@engines()
def test_read_only_is_passed_on(hub, odbc):
    if odbc.engine == "mariadb":
        odbc.execute("DELIMITER //\nCREATE PROCEDURE wipe() BEGIN DELETE FROM t WHERE id = 1; SELECT 1; END")
    query = "CALL wipe()" if odbc.engine == "mariadb" else "DELETE FROM t WHERE id = 1 RETURNING 1"
    hub.link("wiping", "n int", query=query, query_wrap="false")
    for isolation in ("READ COMMITTED", "REPEATABLE READ"):
        hub.execute(f"BEGIN READ ONLY ISOLATION LEVEL {isolation}")
        hub.error("SELECT * FROM wiping", "25006")
        hub.execute("ROLLBACK")
    assert hub.execute("DELETE FROM t").rowcount == len(ROWS)


@engines("postgresql")
def test_a_function_of_the_source_captures_no_name(hub, odbc):
    odbc.execute(f"""CREATE FUNCTION public.lower(text) RETURNS text RETURN 'captured';
                     ALTER DATABASE {odbc.db.name} SET search_path = public, pg_catalog""")
    assert_same(hub, "SELECT id FROM t WHERE lower(word) = 'abc'")


def test_a_table_that_points_at_itself(hub):
    PostgresSource(hub).add_to(hub)
    hub.link("mirror", "n int")
    hub.error("SELECT * FROM mirror", "42P19")


@engines("sqlite")
def test_a_source_that_cannot_compare_text_still_narrows_by_it(hub, odbc):
    odbc.execute("""CREATE TABLE people (id int, name text COLLATE NOCASE);
                    INSERT INTO people VALUES (1, 'ann'), (2, 'ANN'), (3, 'bob'), (4, '')""")
    hub.execute("ALTER SERVER source OPTIONS (ADD dialect 'generic')")
    hub.link("people", "id int, name varchar(9)")
    for condition, ids, is_sent in (("name = 'ann'", [1], True), ("name IN ('ANN', 'bob')", [2, 3], True),
                                    ("NOT name = 'ann'", [2, 3, 4], False), ("name IN ('', 'bob')", [3, 4], False)):
        sql = f"SELECT id FROM people WHERE {condition}"
        assert (sorted(hub.column(sql)), "WHERE" in hub.plan(sql).remote_sql[0]) == (ids, is_sent)
    assert hub.column("SELECT id FROM people WHERE name = 'ANN' LIMIT 1") == [2]
    hub.error(r"INSERT INTO people VALUES (5, E'a\\')", "HV004")


@engines()
def test_a_correlated_subquery_is_sent_once_for_each_value(hub, odbc):
    hub.execute("SET braid.disabled_rules = 'batch_lookups, decorrelate_aggregates'; SET enable_memoize = off")
    hub.execute("CREATE TABLE asked AS SELECT nullif(g % 8, 0) AS k, g % 380 AS many FROM generate_series(1, 400) g")
    sql = """SELECT k, (SELECT max(word) FROM t WHERE id > k), ARRAY(SELECT word FROM t WHERE id < k ORDER BY id)
             FROM asked"""
    assert_same(hub, sql)
    assert hub.value("SELECT sum(statements) FROM braid.connections") < 40
    hub.execute("SET work_mem = 64")
    assert_same(hub, re.sub(r"\bk\b", "many", sql))


@engines("postgresql")
def test_a_failed_read_leaves_the_transaction_usable(hub, odbc):
    hub.link("garbled", "n int", query="SELECT FROM FROM")
    hub.link("failing", "n int", query="SELECT 1 / (id - 3) AS n FROM t")
    hub.execute("BEGIN; DELETE FROM t WHERE id = 1")
    for table, sqlstate in (("garbled", "42601"), ("failing", "22012")) * 2:
        hub.execute("SELECT * FROM t; SELECT * FROM t; SAVEPOINT s")
        hub.error(f"SELECT * FROM {table}", sqlstate)
        hub.execute("ROLLBACK TO s")
    hub.execute("COMMIT")
    assert len(odbc.rows("SELECT id FROM t")) == len(ROWS) - 1


@engines("sqlite")
def test_a_case_within_a_case_beside_a_subquery(hub, odbc):
    assert_same(hub, "SELECT CASE WHEN n IN (SELECT n FROM t WHERE id < 2) THEN CASE WHEN day IS NULL THEN 0 ELSE n "
                     "END ELSE id END FROM t")
