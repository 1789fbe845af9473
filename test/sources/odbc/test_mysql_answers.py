"""Where MariaDB's and MySQL's optimizers, or their dates, would give another answer than a scan of the table."""

import pytest

from mysql_copies import answer, attach, rows_read
from odbc_tables import engines

both = engines("mariadb", "mysql")


@both
def test_is_null_in_a_join(hub, odbc):
    attach(hub, odbc, """
        CREATE TABLE customer (id int PRIMARY KEY) SELECT n AS id FROM numbers WHERE n <= 100;
        CREATE TABLE orders (id int PRIMARY KEY, customer int, deleted_at datetime, voucher int,
                             KEY (customer, deleted_at), KEY (customer, voucher));
        INSERT INTO orders SELECT n, 1 + n % 100, IF(n % 7 = 0, NULL, '2020-01-01' + INTERVAL n DAY), nullif(n % 7, 0)
        FROM numbers WHERE n <= 2000; ANALYZE TABLE customer, orders""")
    for column in ("deleted_at", "voucher"):
        assert answer(hub, "SELECT count(*) FROM f.customer c JOIN f.orders o ON o.customer = c.id "
                           f"WHERE o.{column} IS NULL") == [(285,)]


@both
def test_a_value_finer_or_wider_than_its_column(hub, odbc):
    attach(hub, odbc, """
        CREATE TABLE narrow (id int PRIMARY KEY, dt datetime, ts timestamp NULL, small tinyint, price decimal(8, 2),
                             KEY (dt), KEY (ts), KEY (small), KEY (price));
        INSERT INTO narrow SELECT n, '2020-01-01' + INTERVAL n SECOND, '2020-01-01' + INTERVAL n SECOND, n, n
        FROM numbers WHERE n <= 127""")
    hub.execute("ALTER TABLE f.narrow ALTER price TYPE numeric; SET plan_cache_mode = force_generic_plan")
    finer = {"dt": "'2020-01-01 00:00:05.4'::timestamp", "ts": "'2020-01-01 00:00:05.4+00'::timestamptz",
             "price": "5.004"}
    wider = {"ts": "'9999-12-31'::timestamptz", "small": "300", "price": "1e20"}
    for column, value in [*finer.items(), *wider.items()]:
        for given in (value, f"(SELECT {value})"):
            assert answer(hub, f"SELECT id FROM f.narrow WHERE {column} = {given}") == []
            assert answer(hub, f"SELECT id FROM f.narrow WHERE {column} = ANY (ARRAY[{given}])") == []
            for op in ("<", ">="):
                for calls in (f"min({column})", f"max({column})", f"min({column}), max({column}), max(id)"):
                    answer(hub, f"SELECT {calls} FROM f.narrow WHERE {column} {op} {given}")
        assert hub.execute(f"DELETE FROM f.narrow WHERE {column} = {value}").rowcount == 0


@both
def test_a_constant_under_a_left_join(hub, odbc):
    attach(hub, odbc, """
        CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY); CREATE TABLE tier (name varchar(10));
        INSERT INTO a VALUES (1), (2), (3); INSERT INTO b VALUES (1), (9); INSERT INTO tier VALUES ('vip'), ('x');
        CREATE VIEW labelled AS SELECT id, 'vip' AS label, 1 AS one FROM b""")
    for right in ("(SELECT id, 'vip'::text AS label, 1 AS one FROM f.b)", "f.labelled"):
        for test in ("f.tier WHERE name = v.label", "f.b WHERE b.id = v.one"):
            assert answer(hub, f"SELECT count(*) FROM f.a LEFT JOIN {right} v ON v.id = a.id "
                               f"WHERE NOT EXISTS (SELECT FROM {test})", is_sent=False) == [(2,)]
    odbc.execute("CREATE VIEW dated AS SELECT id, TIMESTAMP '2024-01-31 00:00:00' AS at FROM b")
    hub.link("dated", "id int, at timestamp")
    for right in ("(SELECT id, TIMESTAMP '2024-01-31' AS at FROM f.b)", "dated"):
        assert sorted(hub.rows(f"SELECT a.id % 2, count(v.at) FILTER (WHERE a.id > 0) FROM f.a "
                               f"LEFT JOIN {right} v ON v.id = a.id GROUP BY 1")) == [(0, 0), (1, 1)], right
        assert hub.column(f"SELECT v.at::text FROM f.a LEFT JOIN {right} v ON v.id = a.id "
                          "ORDER BY a.id % 2, a.id") == [None, "2024-01-31 00:00:00", None], right


@both
def test_a_semi_join_of_two_expressions(hub, odbc):
    attach(hub, odbc, """
        CREATE TABLE stock (id int PRIMARY KEY, shelf int) SELECT n AS id, n % 50 AS shelf FROM numbers WHERE n <= 300;
        CREATE VIEW v AS SELECT id, coalesce(shelf, NULL) AS shelf FROM stock; ANALYZE TABLE stock""")
    assert answer(hub, "SELECT count(*) FROM f.v WHERE shelf IN (SELECT shelf FROM f.v WHERE id < 4)") == [(18,)]


@both
def test_bits_declared_as_bytes(hub, odbc):
    odbc.execute("""CREATE TABLE flags (bits bit(16), bytes binary(2));
                    INSERT INTO flags VALUES (X'6162', X'6162'), (X'0001', X'6162')""")
    hub.link("flags", "bits bytea, bytes bytea")
    assert hub.value("SELECT count(*) FROM flags a JOIN flags b ON a.bits = b.bytes WHERE a.bits = 'ab'") == 2
    assert sorted(hub.column("SELECT bits FROM flags GROUP BY 1")) == [b"\0\1", b"ab"]


@both
def test_computed_columns_of_a_view(hub, odbc):
    attach(hub, odbc, """
        CREATE TABLE line (id int PRIMARY KEY, price decimal(8, 2), quantity int);
        INSERT INTO line VALUES (1, 10, 3), (2, 10, 3), (3, 10, 3);
        CREATE VIEW v AS SELECT id, price / quantity AS unit, IF(id > 2, 'many', 'few') AS label FROM line""")
    assert str(answer(hub, "SELECT count(*), sum(unit) FROM f.v WHERE unit = 3.333333")) == "[(3, Decimal('9.999999'))]"
    assert answer(hub, "SELECT count(*) FROM f.v WHERE unit > 3.333333 OR unit * 3 = 10") == [(0,)]
    assert answer(hub, "SELECT count(*) FROM f.v WHERE label = 'few' AND label LIKE 'fe%'") == [(2,)]
    hub.link("undeclared", "unit numeric", table_name="v")
    assert hub.value("SELECT count(*) FROM undeclared WHERE unit > 3.333333") == 0


@both
@pytest.mark.parametrize("kind", ["date", "datetime NOT NULL"])
def test_a_date_with_a_zero_is_null(hub, odbc, kind):
    attach(hub, odbc, f"""
        CREATE TABLE post (id int PRIMARY KEY, published {kind}, KEY (published));
        INSERT INTO post VALUES (1, '2020-01-02'), (2, '0000-00-00'), (3, '2021-00-00'), (4, '2019-05-00'),
                                (5, '0000-01-01')""")
    assert hub.column("SELECT id FROM copy.post WHERE published IS NULL ORDER BY id") == [2, 3, 4, 5]
    for sql in ("SELECT count(published), count(*) FILTER (WHERE published < '2000-01-01'), "
                "min(extract(year FROM published)) FROM f.post",
                "SELECT min(published), max(published) FROM f.post",
                "SELECT published, count(*) FROM f.post GROUP BY 1",
                "SELECT id FROM f.post ORDER BY published, id LIMIT 2",
                "SELECT a.id, b.id FROM f.post a LEFT JOIN f.post b USING (published)",
                *(f"SELECT id FROM f.post WHERE {test}" for test in (
                    "published IS NULL", "published <> '2020-01-02'", "published < '2030-01-01' OR id = 9",
                    "(published > '2020-06-01') IS NULL"))):
        answer(hub, sql)
    assert hub.execute("DELETE FROM f.post WHERE published::date - DATE '2000-01-01' < 0").rowcount == 0
    assert hub.execute("DELETE FROM f.post WHERE published < '2030-01-01'").rowcount == 1
    assert hub.execute("DELETE FROM f.post WHERE published IS NULL").rowcount == 4


@both
def test_the_servers_defaults_change_no_answer(hub, odbc, cleanup):
    odbc.execute("""CREATE VIEW v AS SELECT 1 / (id * 3) AS third, WEEK(day - INTERVAL 25 DAY) AS week,
                    MONTHNAME(day) AS month FROM t WHERE id = 1""")
    odd = {"div_precision_increment": "1", "default_week_format": "1", "lc_time_names": "'de_DE'"}
    cleanup.callback(odbc.execute, "".join(f"SET GLOBAL {name} = DEFAULT;" for name in odd))
    odbc.execute("".join(f"SET GLOBAL {name} = {value};" for name, value in odd.items()))
    hub.link("v", "third text, week int, month text")
    assert hub.rows("TABLE v") == [("0.3333", 0, "January")]


@both
def test_everyday_conditions_use_an_index(hub, odbc, icu):
    uuid_type = "uuid" if odbc.engine == "mariadb" else "char(36)"
    attach(hub, odbc, f"""
        CREATE TABLE person (id binary(16) PRIMARY KEY, n int, token {uuid_type}, email varchar(50), at datetime,
                             KEY (token), KEY (email), KEY (at));
        INSERT INTO person SELECT unhex(md5(n)), n, concat('a0eebc99-9c0b-4ef8-bb6d-', lpad(n, 12, '0')),
            concat('User', n, '@x.org'), '2020-01-01' + INTERVAL n HOUR FROM numbers WHERE n <= 5000;
        ANALYZE TABLE person""")
    hub.execute("""ALTER TABLE f.person ALTER token TYPE uuid;
                   ALTER TABLE copy.person ALTER token TYPE uuid USING token::uuid""")
    tests = {"id = {}": "decode(md5('7'), 'hex')", "token = {}": "'a0eebc99-9c0b-4ef8-bb6d-000000000007'::uuid",
             "at > {}": "now() - interval '1 day'", "at <= {}": "'2020-01-01 05:00+00'::timestamptz",
             "lower(email) = {}": "'user777@x.org'", 'lower(email COLLATE "en-x-icu") = {}': "'user777@x.org'",
             "email ILIKE {}": "'USER777%'", "email LIKE {}": "'User777%'"}
    queries = [f"SELECT n FROM f.person WHERE {test.format(value)}" for test, value in tests.items()]
    queries += ["SELECT min(at), max(at) FROM f.person", "SELECT max(at) FROM f.person WHERE at < '2020-03-01'",
                "SELECT n FROM f.person WHERE at IS NOT NULL ORDER BY at DESC LIMIT 3"]
    for sql in queries:
        assert rows_read(odbc, lambda: answer(hub, sql, is_sent=False)) < 200, sql
    assert rows_read(odbc, lambda: hub.execute("UPDATE f.person SET n = n WHERE lower(email) = 'user777@x.org'")) < 200
    hub.execute("SET plan_cache_mode = force_generic_plan")
    for test, value in tests.items():
        hub.execute(f"DEALLOCATE ALL; PREPARE q AS SELECT n FROM f.person WHERE {test.format('$1')}")
        assert rows_read(odbc, lambda: hub.rows(f"EXECUTE q ({value})")) < 200, test
        assert sorted(hub.rows(f"EXECUTE q ({value})")) == sorted(
            hub.rows(f"SELECT n FROM copy.person WHERE {test.format(value)}"))


@engines("sqlite")
def test_sqlite_takes_the_same_periods(hub, odbc):
    odbc.execute("CREATE TABLE event (at datetime); INSERT INTO event VALUES ('2021-01-03 09:05:07'), ('2024-12-30')")
    hub.execute("CREATE SCHEMA f; CREATE SCHEMA copy")
    hub.link("f.event", "at timestamp")
    hub.execute("CREATE TABLE copy.event AS TABLE f.event")
    for period in ("date_trunc('week', at)", "date_trunc('quarter', at)", "to_char(at, 'IYYY-IW Q HH24:MI')"):
        answer(hub, f"SELECT {period}, count(*) FROM f.event GROUP BY 1")


@both
def test_reports_by_period_are_sent(hub, odbc):
    attach(hub, odbc, """CREATE TABLE event (at datetime(6));
                         INSERT INTO event SELECT '2020-12-20 01:02:03.04' + INTERVAL n * 17 HOUR FROM numbers
                         WHERE n <= 600""")
    for period in (*(f"date_trunc('{unit}', at)" for unit in ("quarter", "week", "hour", "minute")),
                   "extract(week FROM at)", "extract(isoyear FROM at)",
                   *(f"to_char(at, '{form}')" for form in (
                       "YYYY-MM", "yyyy-mm-dd hh24:mi:ss.us", 'IYYY-"W"IW', 'YY "Q"Q', "Dy, DD Mon", "FMDay FMMonth",
                       "HH12:MI AM", "DDD"))):
        answer(hub, f"SELECT {period}, count(*) FROM f.event GROUP BY 1")
    for form in ("SSSS", "DDth", "MON", "Month", "YYYYY", ""):
        answer(hub, f"SELECT to_char(at, '{form}'), count(*) FROM f.event GROUP BY 1", is_sent=False)


@engines("mariadb")
def test_a_timestamp_beside_an_instant_when_the_clocks_change(hub, odbc):
    attach(hub, odbc, """CREATE TABLE event (at datetime, KEY (at));
        INSERT INTO event SELECT day + INTERVAL n * 20 MINUTE FROM numbers,
            (SELECT TIMESTAMP '2024-03-10 00:00:00' AS day UNION SELECT TIMESTAMP '2024-11-03 00:00:00') d
        WHERE n < 15""")
    hub.execute("SET timezone = 'America/Los_Angeles'")
    for instant in ("03-10 09:40", "03-10 10:00", "03-10 10:20", "03-10 11:00", "11-03 08:20", "11-03 09:20"):
        for op in ("=", "<>", "<", ">="):
            answer(hub, f"SELECT at FROM f.event WHERE at {op} TIMESTAMPTZ '2024-{instant}+00'")


@both
@pytest.mark.parametrize("collation", ["utf8mb4_bin", "utf8mb4_unicode_ci", "utf8mb4_czech_ci"])
def test_a_prefix_finds_every_row_under_any_collation(hub, odbc, collation, icu):
    attach(hub, odbc, f"""
        CREATE TABLE word (word varchar(9) COLLATE {collation}, KEY (word)) SELECT n AS word FROM numbers WHERE n < 500;
        INSERT INTO word VALUES ('ac'), ('ac😀'), (concat('ac', char(9))), ('ach'), ('AC'), ('b\u212a'), ('bk'), ('aß');
        ANALYZE TABLE word""")
    assert len(answer(hub, "SELECT word FROM f.word WHERE word LIKE 'ac%'")) == 4
    for test in ("word ILIKE 'ac%'", "lower(word COLLATE \"en-x-icu\") = 'bk'",
                 "upper(word COLLATE \"en-x-icu\") = 'ASS'"):
        assert answer(hub, f"SELECT word FROM f.word WHERE {test}", is_sent=False)


@engines("mariadb", "mysql", "myodbc")
def test_doubles_with_a_fixed_scale(hub, odbc):
    attach(hub, odbc, """
        CREATE TABLE line (id int PRIMARY KEY, price double(8, 2), rate float(7, 2), KEY (price));
        INSERT INTO line SELECT n, n + 0.1, n + 0.1 FROM numbers WHERE n <= 100;
        CREATE VIEW v AS SELECT id, max(rate) * 1.1 AS gross FROM line GROUP BY id""")
    assert answer(hub, "SELECT id FROM f.line WHERE price = 1.104") == []
    assert answer(hub, "SELECT id FROM f.line WHERE price = 1.1") == [(1,)]
    gross = hub.value("SELECT gross FROM copy.v WHERE id = 1")
    for op in ("=", "<=", ">"):
        assert answer(hub, f"SELECT id FROM f.v WHERE gross {op} {gross}")
