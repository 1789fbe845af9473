"""braid_odbc on real MariaDB, SQLite and PostgreSQL: what it pushes, what it reads, and what it refuses."""

import re
import sqlite3
import time
from contextlib import closing
from decimal import Decimal

import pytest

from generator.campaign import Campaign
from generator.odbc import OdbcSources, add_awkward_tables, generate_odbc_case
from harness import wait_until
from odbc_tables import COLUMNS, ENGINES, ROWS, SHAPE, assert_same, engines


@engines()
def test_work_reaches_the_source(hub, odbc):
    constants = {"n": "7", "amount": "0.10", "day": "'2024-01-31'", "word": "'abc'"}
    for column, constant in constants.items():
        for sql in (f"SELECT id FROM t WHERE {column} = {constant}",
                    f"SELECT id FROM t WHERE {column} > {constant} OR {column} IN ({constant}, NULL)",
                    f"SELECT a.id, b.id FROM t a LEFT JOIN t b USING ({column})",
                    f"SELECT {column}, count(*), sum(amount), max(word) FROM t GROUP BY 1 HAVING sum(amount) > 0.15",
                    f"SELECT id FROM t ORDER BY {column} DESC, id LIMIT 3 OFFSET 1"):
            plan = hub.plan(sql, analyze=True)
            assert (len(plan.fragments), plan.listed("Kept on Hub")) == (1, []), sql
            assert len(plan.nodes) == 1, sql
            assert_same(hub, sql)


@engines("mariadb", "sqlite")
def test_an_average_is_sent_as_a_sum_and_a_count(hub, odbc):
    hub.execute("UPDATE pg_class SET reltuples = 1e6, relpages = 1e4 WHERE oid = 't'::regclass")
    sql = "SELECT word, avg(amount), avg(n) FROM t GROUP BY 1"
    assert re.search(r"sum\(.*count\(.*GROUP BY", hub.plan(sql).remote_sql[0], re.I)
    assert_same(hub, sql)


@engines("sqlite")
def test_a_long_decimal_keeps_its_scale_in_a_union(hub, odbc):
    odbc.execute("CREATE TABLE prices (price DECIMAL(20,4)); INSERT INTO prices VALUES (12.5)")
    hub.link("prices", "price numeric(20,4)")
    assert hub.column("SELECT price::text FROM (TABLE prices UNION ALL SELECT 1.5) u ORDER BY 1") == ["1.5", "12.5000"]


@engines()
@pytest.mark.parametrize("strategy", ["send_keys", "send_rows"])
def test_keys_and_rows_are_sent(hub, odbc, strategy):
    hub.execute(f"""SET braid.join_strategy = {strategy}; CREATE TABLE wanted AS SELECT * FROM local.t WHERE id % 2 = 0;
                    ANALYZE wanted; UPDATE pg_class SET reltuples = 1e6, relpages = 1e4 WHERE oid = 't'::regclass""")
    for beyond in ("", "INSERT INTO wanted VALUES (9, '', 'NaN', 'infinity', 1)", "DELETE FROM wanted"):
        hub.execute(beyond or "SELECT")
        for column in ("id", "word", "amount", "day"):
            sql = f"SELECT w.id, count(*) FROM t a JOIN wanted w USING ({column}) GROUP BY 1"
            assert strategy in hub.plan(sql).rules
            assert_same(hub, sql)


@engines()
def test_parameters_beyond_what_the_source_holds(hub, odbc):
    hub.execute("SET plan_cache_mode = force_generic_plan")
    for name, table in (("remote", "t"), ("twin", "local.t")):
        hub.execute(f"""PREPARE {name} (numeric, date, int) AS
                        SELECT id FROM {table} WHERE amount < $1 AND NOT day >= $2 ORDER BY id LIMIT $3""")
    assert not hub.plan("EXECUTE remote (1, NULL, 1)").listed("Kept on Hub")
    for values in ("0.105, 'infinity', NULL", "'NaN', '9999-12-31', 2", "-1e50, '2024-02-01', 9",
                   "1e50, '-infinity', 9"):
        assert hub.rows(f"EXECUTE remote ({values})") == hub.rows(f"EXECUTE twin ({values})")
    hub.error("EXECUTE remote (1, NULL, -1)", "2201W")


@engines()
def test_an_overflow_is_an_error_as_on_the_hub(hub, odbc):
    sql = "SELECT id FROM t WHERE n + 1 > 0"
    assert not hub.plan(sql).listed("Kept on Hub")
    hub.error(sql, "22003")
    hub.error("SELECT 10 / n FROM t", "22012")


@engines("mariadb", "sqlite")
@pytest.mark.parametrize("other", ["local.near", "near"])
def test_no_overflow_comes_of_rows_that_do_not_join(hub, odbc, other):
    odbc.store("near", [("r", "float4"), ("n", "int")], [("1", "1"), ("2", "-2147483648")])
    odbc.store("far", [("r", "float4"), ("n", "int")], [("1", "1")])
    hub.link("near", "r float4, n int")
    hub.link("far", "r float4, n int")
    hub.execute("CREATE TABLE local.near AS TABLE near; ANALYZE local.near; SET braid.join_strategy = send_rows")
    assert hub.column(f"SELECT y.n FROM far x JOIN {other} y USING (r) WHERE -y.n <> x.n") == [1]
    assert hub.column("SELECT n FROM near WHERE -n < 0 AND n <> -2147483648") == [1]


@engines("mariadb", "sqlite")
def test_expressions_too_large_for_the_source_stay_on_the_hub(hub, odbc):
    hub.execute("SET statement_timeout = '10s'")
    for size in (4, 8, 12, 16, 20, 40):
        for value in (" + ".join(["id"] * size), "coalesce(" * size + "n" + ", id)" * size,
                      "greatest(" * size + "n" + ", id)" * size, f"length({' || '.join(['word'] * size * 3)})"):
            assert_same(hub, f"SELECT {value}, count(*) FROM t WHERE {value} > 5 GROUP BY 1")
    assert_same(hub, "SELECT id FROM t WHERE " + " OR ".join(f"id < {-number}" for number in range(1200)))
    assert_same(hub, f"SELECT id FROM t WHERE word NOT LIKE '{'a' * 60000}%'")


@engines("mariadb", "sqlite")
def test_exact_text_comparison_uses_an_index(hub, odbc):
    hub.link("words", "word text")
    if odbc.engine == "mariadb":
        odbc.execute("CREATE TABLE words (word varchar(20), KEY by_word (word)) "
                     "SELECT MD5(seq) % 1e9 word FROM seq_1_to_9")
        odbc.execute("INSERT INTO words SELECT CONCAT('w', seq) FROM seq_1_to_3000; ANALYZE TABLE words")
    else:
        odbc.execute("CREATE TABLE words (word text COLLATE NOCASE); CREATE INDEX by_word ON words (word)")
    for condition in ("word = 'abc'", "word = 'ábc😀'", "word IN ('a', 'é')", "word IN (SELECT word FROM t)"):
        (sql,) = hub.plan(f"SELECT word FROM words WHERE {condition}").remote_sql
        if odbc.engine == "mariadb":
            assert any(row[3] in ("ref", "range") and row[5] == "by_word" for row in odbc.rows(f"EXPLAIN {sql}")), sql
        elif "SELECT" not in condition:
            assert "SEARCH" in str(odbc.rows(f"EXPLAIN QUERY PLAN {sql}")), sql


@engines("mariadb")
def test_columns_of_other_character_sets(hub, odbc):
    odbc.execute("""CREATE TABLE old (a varchar(9) CHARACTER SET latin1, b varchar(9) COLLATE utf8mb4_unicode_ci);
                    INSERT INTO old VALUES ('é', 'é'), ('É', 'é')""")
    hub.link("old", "a text, b text")
    assert hub.rows("SELECT a FROM old WHERE a IN ('é', '😀') AND a = b") == [("é",)]
    assert sorted(hub.column("SELECT a FROM old UNION SELECT b FROM old")) == ["É", "é"]


@engines()
def test_long_values_arrive_whole(hub, odbc):
    values = ["x" * size + "😀" * 9000 for size in range(8187, 8193)] + ["", None]
    odbc.store("long_ones", [("id", "int"), ("body", "text"), ("n", "int")],
               [(str(index), value, "1") for index, value in enumerate(values)])
    hub.link("long_ones", "id int, body text, n int")
    assert hub.rows("SELECT body, n FROM long_ones ORDER BY id") == [(value, 1) for value in values]


@engines("postgresql")
def test_values_that_psqlodbc_would_change(hub, odbc):
    shape = "a date, b timestamptz, c bytea, d float8, e numeric, f bool, g text, h jsonb, i interval, j int[]"
    row = r"""'infinity', '0044-03-15 12:00+02 BC', '\x00ff', 0.1::float8 + 0.2, 'NaN', true, E'a\r\nb\n{fn x()}?',
              '{"k": 1}', '1 mon -2 days', '{1,NULL}'"""
    odbc.execute(f"CREATE TABLE odd ({shape}); INSERT INTO odd VALUES ({row})")
    hub.execute(f"CREATE TABLE local.odd ({shape}); INSERT INTO local.odd VALUES ({row})")
    hub.link("odd", shape)
    for style in ("ISO", "SQL, DMY"):
        hub.execute(f"SET datestyle = '{style}'; SET timezone = 'Asia/Kolkata'")
        sql = r"SELECT odd::text FROM {} WHERE h ? 'k' AND g LIKE E'%\n{{fn x()}}?'"
        assert hub.value(sql.format("odd")) == hub.value(sql.format("local.odd"))


@engines("sqlite")
@pytest.mark.parametrize("declared, value", [
    ("int", "'abc'"), ("int", "1.5"), ("smallint", "40000"), ("numeric(5,2)", "'abc'"), ("numeric(5,2)", "1234.5"),
    ("date", "'2024-02-30'"), ("date", "'31.01.2024'"), ("timestamp", "20240131"), ("varchar(2)", "'abc'"),
    ("text", "CAST(X'ff' AS TEXT)"), ("text", "'a' || char(0) || 'b'"), ("boolean", "'banana'"),
    ("uuid", "'abc'")])
def test_a_value_that_the_column_cannot_hold(hub, odbc, declared, value):
    odbc.execute(f"CREATE TABLE odd (x); INSERT INTO odd VALUES ({value})")
    hub.link("odd", f"x {declared}")
    assert 'column "x" of table "odd"' in hub.error("SELECT x FROM odd").diag.context
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)


@engines("mariadb")
def test_a_zero_date_is_null(hub, odbc):
    odbc.execute("CREATE TABLE odd (x date NOT NULL); INSERT INTO odd VALUES ('0000-00-00')")
    hub.link("odd", "x date")
    assert hub.rows("SELECT x FROM odd") == [(None,)]
    assert hub.value("SELECT count(*) FROM odd WHERE x IS NULL") == 1


def test_a_hub_in_another_encoding(new_hub, new_odbc):
    hub, source = new_hub("ENCODING LATIN1 TEMPLATE template0"), new_odbc("sqlite")
    source.add_to(hub)
    source.execute("CREATE TABLE t (id int, word text); INSERT INTO t VALUES (1, 'é'), (2, '😀')")
    hub.link("t", "id int, word text")
    assert hub.rows("SELECT word, length(word) FROM t WHERE word = 'é'") == [("é", 1)]
    hub.error("SELECT word FROM t", "22P05")


SLOW = {"mariadb": "SELECT COUNT(*) AS x FROM seq_1_to_99999999999 WHERE MD5(seq) = 'x'",
        "sqlite": "WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s) SELECT count(*) AS x FROM s",
        "postgresql": "SELECT 1 AS x FROM pg_sleep(600)"}
RUNNING = {"mariadb": "SELECT id FROM information_schema.processlist WHERE info LIKE '%seq_1_to%' "
                      "AND id <> CONNECTION_ID()",
           "postgresql": "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"}


def start_slow_query(session, odbc):
    session.start("SELECT * FROM slow")
    if odbc.engine in RUNNING:
        wait_until(lambda: odbc.rows(RUNNING[odbc.engine]), "the source to start")
        return
    with session.another() as watcher:
        wait_until(lambda: watcher.rows("SELECT FROM pg_stat_activity WHERE pid = %s AND wait_event_type = 'Extension'",
                                        [session.info.backend_pid]))
    time.sleep(0.2)  # nothing shows that SQLite has begun, and it may be stopped before that too


@engines()
def test_cancel_stops_the_source_and_keeps_the_connection(hub, odbc):
    hub.link("slow", "x int", query=SLOW[odbc.engine])
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t; SAVEPOINT s")
    start_slow_query(hub, odbc)
    hub.cancel()
    hub.finish_with_error("57014")
    hub.execute("ROLLBACK TO s")
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)
    hub.execute("COMMIT")
    if odbc.engine in RUNNING:
        wait_until(lambda: not odbc.rows(RUNNING[odbc.engine]), "the source to stop")


@engines()
def test_a_backend_ends_cleanly_inside_a_driver(hub, odbc):
    hub.link("slow", "x int", query=SLOW[odbc.engine])
    with hub.another() as victim:
        start_slow_query(victim, odbc)
        assert hub.value("SELECT pg_terminate_backend(%s, 10000)", [victim.info.backend_pid])
        victim.close()
    if odbc.engine in RUNNING:
        wait_until(lambda: not odbc.rows(RUNNING[odbc.engine]), "the source to stop")


@engines("mariadb", "postgresql")
def test_a_lost_connection(hub, odbc):
    def kill(session):
        odbc.execute(f"KILL {session}" if odbc.engine == "mariadb" else f"SELECT pg_terminate_backend({session}, 5000)")

    hub.link("slow", "x int", query=SLOW[odbc.engine])
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t")
    hub.start("SELECT * FROM slow")
    kill(wait_until(lambda: odbc.rows(RUNNING[odbc.engine]))[0][0])
    hub.finish_with_error("08006")
    hub.execute("ROLLBACK; SELECT * FROM t")
    kill(hub.value("SELECT remote_pid FROM braid.connections"))
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)


@engines("mariadb", "postgresql")
def test_a_repeatable_read_sees_one_snapshot(hub, odbc):
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t")
    odbc.execute("DELETE FROM t")
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)
    hub.execute("COMMIT")
    assert hub.value("SELECT count(*) FROM t") == 0


@engines("mariadb", "myodbc")
def test_queries_and_procedures(hub, odbc):
    odbc.execute("CREATE PROCEDURE words (n int) SELECT id, word FROM t WHERE id <= n")
    hub.link("called", "id int, word text", query="CALL words(2)", query_wrap="false")
    hub.link("wrapped", "id int, price text", query="SELECT id, '$1' AS price FROM t -- it's $2")
    for _ in range(2):
        assert hub.rows("SELECT word FROM called WHERE id > 1") == [("ABC",)]
    assert hub.rows("SELECT price FROM wrapped WHERE id = (SELECT max(id) FROM local.t)") == [("$1",)]


@engines("mariadb")
def test_queries_that_fail_late_or_give_no_rows(hub, odbc):
    odbc.execute("""DELIMITER //
        CREATE PROCEDURE late() BEGIN SELECT 1; SIGNAL SQLSTATE '45000'; END//
        CREATE PROCEDURE silent() DO 1""")
    for name, query, sqlstate in (("late", "/* a */ -- b\n call late()", "45000"), ("silent", "CALL silent()", "42804"),
                                  ("crash", "SET STATEMENT max_statement_time = 5 FOR SELECT 1", "0A000")):
        hub.link(name, "n int", query=query, query_wrap="false")
        hub.error(f"SELECT * FROM {name}", sqlstate)
        assert_same(hub, "SELECT * FROM t")


@engines("sqlite")
def test_a_locked_file_is_waited_for_until_a_cancel(hub, odbc):
    with closing(sqlite3.connect(odbc.file, isolation_level=None)) as other:
        for sql in ("SELECT * FROM t", "DELETE FROM t WHERE id = 1"):
            other.execute("BEGIN EXCLUSIVE")
            hub.start(sql)
            time.sleep(0.4)
            assert not hub.has_finished()
            other.execute("COMMIT")
            assert not hub.finish().error_message
        other.execute("BEGIN EXCLUSIVE")
        hub.error("SET statement_timeout = 150; SELECT * FROM t", "57014")
        assert hub.value("SELECT count(*) FROM braid.connections") == 1


def test_a_replica_on_another_engine_takes_over(hub, new_odbc):
    down, up = new_odbc("mariadb"), new_odbc("sqlite")
    down.add_to(hub, "down", port=hub.port, connect_timeout=1)
    up.add_to(hub, "up", latency_ms=100)
    up.store("t", COLUMNS, ROWS)
    hub.link("t", SHAPE, "down", replica_group="t")
    hub.link("copy", SHAPE, "up", table_name="t", replica_group="t")
    assert hub.value("SELECT sum(amount) FROM t WHERE word = 'abc'") == Decimal("0.10")


def described(hub, table):
    return hub.column("""SELECT attname || ' ' || format_type(atttypid,
                         atttypmod) || repeat(' not null', attnotnull::int)
                         FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum""", [table])


def option(hub, table, name):
    return dict(hub.rows("SELECT (pg_options_to_table(ftoptions)).* FROM pg_foreign_table WHERE ftrelid = %s::regclass",
                         [table])).get(name)


@engines("mariadb")
def test_import_from_mariadb(hub, odbc):
    odbc.execute("""
        CREATE TABLE parent (id int PRIMARY KEY, code varchar(9) NOT NULL UNIQUE);
        CREATE TABLE child (id bigint unsigned, parent int, code varchar(9), paid boolean, mood enum('sad', 'ok'),
            at timestamp(3) NULL, span time, data blob, price decimal(7,2), FOREIGN KEY (parent) REFERENCES parent (id),
            FOREIGN KEY (code) REFERENCES parent (code));
        INSERT INTO parent VALUES (1, 'a');
        INSERT INTO child VALUES (18446744073709551615, 1, 'A', 2, 'ok', '2024-01-31 12:00:00.5',
            '-100:00:01', X'00ff', 1)""")
    hub.execute(f"CREATE SCHEMA s; IMPORT FOREIGN SCHEMA {odbc.schema} FROM SERVER source INTO s")
    assert described(hub, "s.parent") == ["id integer not null", "code character varying(9) not null"]
    assert hub.value("SELECT child::text FROM s.child") == (
        r'(18446744073709551615,1,A,2,ok,"2024-01-31 12:00:00.5+00",-100:00:01,"\\x00ff",1.00)')
    assert option(hub, "s.parent", "unique_keys") == "(code)"
    assert option(hub, "s.child", "foreign_keys") == "(parent) REFERENCES s.parent (id)"
    assert hub.value("SELECT count(*) FROM s.child JOIN s.parent USING (code)") == 0
    assert hub.rows("SELECT * FROM braid.verify()") == []
    hub.execute("INSERT INTO s.child (span) VALUES ('-30 hours')")
    assert odbc.rows("SELECT span FROM child WHERE id IS NULL") == [("-30:00:00",)]
    hub.error("IMPORT FOREIGN SCHEMA nowhere FROM SERVER source INTO s", "HV00Q")


@engines("sqlite")
def test_import_from_sqlite(hub, odbc):
    odbc.execute("""
        CREATE TABLE a (id INTEGER PRIMARY KEY, price DECIMAL(7, 2), at DATETIME, email TEXT UNIQUE, flag BOOLEAN, x);
        CREATE UNIQUE INDEX partial ON a (x) WHERE flag;
        CREATE TABLE b (code TEXT PRIMARY KEY, a UNIQUE REFERENCES a);
        CREATE VIEW broken AS SELECT * FROM gone""")
    hub.execute(f"SELECT braid.attach('s', 'sqlite://{odbc.file}')")
    assert described(hub, "s.a") == ["id bigint not null", "price numeric(7,2)", "at timestamp without time zone",
                                     "email text", "flag boolean", "x text"]
    keys = [[option(hub, table, name) for name in ("primary_key", "unique_keys", "foreign_keys")]
            for table in ("s.a", "s.b")]
    assert keys == [["id", "(email)", None], [None, "(code)", None]]


@engines()
def test_analyze(hub, odbc):
    odbc.execute("CREATE INDEX by_day ON t (day)")
    hub.execute("ANALYZE t")
    assert hub.value("SELECT reltuples FROM pg_class WHERE oid = 't'::regclass") == len(ROWS)
    assert hub.value("SELECT most_common_vals::text FROM pg_stats WHERE tablename = 't' "
                     "AND attname = 'amount'") == "{0.10}"
    assert "(day)" in option(hub, "t", "source_indexes")


@engines("sqlite", "postgresql")
def test_the_generic_dialect_is_careful(hub, odbc):
    hub.execute("ALTER SERVER source OPTIONS (ADD dialect 'Generic'); CREATE SCHEMA s")
    hub.execute(f"IMPORT FOREIGN SCHEMA {odbc.schema} FROM SERVER source INTO s")
    assert hub.value("SELECT count(*) FROM s.t WHERE id > 1") == 5
    assert option(hub, "s.t", "source_indexes") == "(id)"
    sql = "SELECT n, count(*), sum(amount) FROM t WHERE id > 1 AND word <> 'abc' GROUP BY 1"
    assert hub.plan(sql).remote_sql[0].endswith('FROM "t" r1 WHERE (r1."id" > 1)')
    assert_same(hub, sql)


@engines("mariadb")
def test_only_a_superuser_names_files(hub, odbc):
    hub.execute("""CREATE ROLE guest LOGIN; GRANT USAGE ON FOREIGN DATA WRAPPER braid_odbc TO guest;
                   GRANT ALL ON SCHEMA public TO guest""")
    with hub.another(user="guest") as guest:
        for given in ("driver 'libsqlite3odbc.so'", "driver 'SQLite3', database 'a.db'", "dsn 'x', database 'a.db'",
                      "connection_string 'DSN=x'", "driver 'PostgreSQL Unicode', host '/nowhere'"):
            guest.error(f"CREATE SERVER own FOREIGN DATA WRAPPER braid_odbc OPTIONS ({given})", "42501")
        odbc.add_to(guest, "own")
        guest.error("CREATE FOREIGN TABLE q (x int) SERVER own OPTIONS (query 'SELECT 1')", "42501")
        guest.link("mine", "id int", "own", table_name="t")
        guest.error("SELECT * FROM mine", "2F003")
        hub.execute("ALTER USER MAPPING FOR guest SERVER own OPTIONS (password_required 'false')")
        assert guest.value("SELECT count(*) FROM mine") == len(ROWS)
        assert "table_options" in str(guest.error("""SELECT braid.create_cache('c', 'mine', max_staleness => '1 day',
                                                     server => 'own', table_options => 'ENGINE = CSV')""", "42501"))


@engines()
def test_a_value_adds_no_keyword(hub, odbc):
    for value in ("x;Database={}", "x}};Database={{{}", "dbname={}"):
        hub.execute(f"ALTER SERVER source OPTIONS (SET database '{value.format(odbc.address['database'])}')")
        hub.error("SELECT * FROM t", "08001")


@engines("mariadb")
def test_bad_options_and_passwords(hub, odbc):
    assert "sqlite" in hub.error("ALTER SERVER source OPTIONS (ADD dialect 'db2')", "22023").diag.message_hint
    hub.error("ALTER SERVER source OPTIONS (ADD dsn 'x')", "22023")
    hub.error("ALTER SERVER source OPTIONS (DROP driver)", "HV002")
    hub.execute("ALTER USER MAPPING FOR CURRENT_USER SERVER source OPTIONS (SET password 'hunter22')")
    error = hub.error("SELECT * FROM t", "08001")
    assert "Access denied" in error.diag.message_detail and "hunter22" not in str(error)
    hub.execute("ALTER SERVER source OPTIONS (SET driver 'No Such Driver')")
    assert "odbcinst" in hub.error("SELECT * FROM t", "08001").diag.message_hint


@pytest.mark.parametrize("engine", ENGINES)
def test_generated_queries(hub_server, watch, cleanup, new_odbc, engine):
    watch(hub_server)
    campaign = Campaign(hub_server, OdbcSources(lambda: new_odbc(engine)), generate_odbc_case, add_awkward_tables, 3)
    cleanup.callback(campaign.close)
    campaign.run(range(1, 3), 100, lambda: len(campaign.failures) < 3)
    assert not campaign.failures, "\n".join(map(str, campaign.failures))
    assert campaign.counts["with rows"] > 100


@engines("postgresql")
def test_a_generic_import_asks_only_for_the_named_tables(hub, odbc):
    odbc.execute("CREATE TABLE a_b (n int); CREATE TABLE axb (n int)")
    hub.execute("ALTER SERVER source OPTIONS (ADD dialect 'generic'); CREATE SCHEMA s")
    hub.execute("IMPORT FOREIGN SCHEMA public LIMIT TO (a_b) FROM SERVER source INTO s")
    assert hub.column("SELECT relname::text FROM pg_class WHERE relnamespace = 's'::regnamespace") == ["a_b"]
    assert hub.rows("TABLE s.a_b") == []
