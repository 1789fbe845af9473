"""braid_trino on a real Trino: types, exact answers, writes, logins and failures."""

import uuid
from contextlib import suppress
from itertools import chain, cycle, repeat
from urllib.parse import quote

import psycopg
import pytest

from harness import free_port, wait_until
from harness.gateway import Gateway
from harness.trino import PASSWORD, USER

COLUMNS = ("id int, small smallint, big bigint, price numeric(9,2), x float8, word text, code char(3), day date, "
           "moment timestamp, instant timestamptz, flag boolean, bytes bytea")
TRINO_COLUMNS = ("id integer, small smallint, big bigint, price decimal(9,2), x double, word varchar, code char(3), "
                 "day date, moment timestamp(6), instant timestamp(6) with time zone, flag boolean, bytes varbinary")
AWKWARD = r"""VALUES
    (1, 32767, 9223372036854775807, 1.50, 'NaN'::float8, 'a', 'a', '2024-02-29'::date,
     '2024-02-29 23:59:59.999999'::timestamp, '2025-10-26 00:30+00'::timestamptz, true, '\x00ff'::bytea),
    (2, -32768, 9223372036854775806, -0.05, '-Infinity', 'A', 'a  ', '0044-03-15 BC',
     '0001-12-31 12:00 BC', '2025-10-26 01:30+00', false, ''),
    (3, 0, -9223372036854775808, 9999999.99, 1e-320, 'a ', 'A', '12345-01-01', '1969-12-31 23:59:59.5', '1900-01-01+00',
     NULL, '\x616263'),
    (4, 7, 7, 0, 0.1, E'it''s \\ "é😀"\n%', '', '2021-01-03', '2021-01-03', NULL, true, NULL),
    (5, -7, NULL, 2.50, 0, '', NULL, NULL, NULL, NULL, NULL, NULL),
    (6, NULL, 1, NULL, NULL, NULL, 'b', '2021-01-04', NULL, '2021-01-03+00', false, NULL)"""


@pytest.fixture
def schema(trino, hub):
    """The name of an empty schema of Trino's memory catalog, which `hub` knows as the server "lake"."""
    name = "s" + uuid.uuid4().hex
    trino.rows(f"CREATE SCHEMA {name}")
    trino.add_server(hub, "lake")
    return name


@pytest.fixture
def awkward(trino, hub, schema):
    """The foreign table "remote", filled by INSERT, and its twin "here"."""
    trino.rows(f"CREATE TABLE {schema}.remote ({TRINO_COLUMNS})")
    hub.link("remote", COLUMNS, "lake", schema_name=schema)
    hub.execute(f"CREATE TABLE here ({COLUMNS}); INSERT INTO here {AWKWARD}")
    hub.execute("INSERT INTO remote SELECT * FROM here")


def as_text(hub, query):
    return sorted(hub.column(f"SELECT q::text FROM ({query}) q"))


def test_a_null_has_a_type(hub, awkward):
    hub.execute("SET plan_cache_mode = force_generic_plan")
    for query in ("SELECT a.id, b.word, b.price, b.day, b.x, b.code FROM {0} a "
                  "LEFT JOIN (SELECT * FROM {0} WHERE false) b ON a.id = b.id",
                  "SELECT sum(n), min(w), bool_or(f) FROM "
                  "(SELECT DISTINCT id, NULL::int AS n, NULL::text AS w, NULL::boolean AS f FROM {0}) s",
                  "SELECT id, nullif(price, 0), word FROM {0} "
                  "EXCEPT SELECT NULL, NULL, NULL FROM {0}"):
        assert as_text(hub, query.format("remote")) == as_text(hub, query.format("here")), query
        assert "CAST(NULL AS " in hub.plan(query.format("remote")).remote_sql[0], query
    hub.execute("PREPARE total (int) AS SELECT sum($1), count(*) FROM remote")
    assert hub.rows("EXECUTE total (NULL)") == [(None, 6)]


def test_pushed_work_gives_postgresql_answers(hub, awkward):
    whole = [
        "SELECT * FROM {}",
        "SELECT sum(big), sum(small), sum(price), sum(x), count(DISTINCT word), min(word), max(day) FROM {}",
        "SELECT id, small / 2, small % 3, price * price - 1, round(price), round(price, 1), price::int FROM {}",
        "SELECT id, lower(word), upper(word), rtrim(word), right(word, 2), word ILIKE 'A_', word LIKE '%\\%' FROM {}",
        "SELECT id, extract(year FROM day), extract(week FROM day), extract(dow FROM day), day + 1, "
        "date_trunc('month', moment), moment::date FROM {}",
        "SELECT code, count(*) FROM {} WHERE day < 'infinity' AND day > '0100-01-01 BC' GROUP BY code",
        "SELECT sum(price) - sum(price * 0.0001), sum(extract(year FROM day) * 1000000000) FROM {}",
        "SELECT id FROM {} ORDER BY word DESC LIMIT 3 OFFSET 1",
        "SELECT id, rank() OVER (ORDER BY price), sum(big) OVER (PARTITION BY flag ORDER BY id) FROM {}",
        "SELECT a.id FROM {0} a WHERE NOT EXISTS (SELECT FROM {0} b WHERE b.big = a.id) AND a.instant > '2000-01-01'",
    ]
    in_part = ["SELECT flag, avg(big), avg(price), stddev(small) FROM {} GROUP BY flag",
               "SELECT id FROM {} WHERE x > 0", "SELECT max(x), sum(price / 3) FROM {}"]
    for query in whole + in_part:
        assert as_text(hub, query.format("remote")) == as_text(hub, query.format("here")), query
        assert bool(hub.plan(query.format("remote")).listed("Kept on Hub")) == (query in in_part), query
    # From release 477, an operand with all 38 digits of a sum would cost the difference its decimal places.
    assert "AS decimal(22,2)) - " in hub.plan("SELECT sum(price) - sum(price * 0.0001) FROM remote").remote_sql[0]
    hub.error("SELECT small + small FROM remote", "22003")
    hub.error("SELECT id / small FROM remote", "22012")


def test_import_maps_types_and_brings_statistics(trino, hub, schema):
    trino.rows(f"""CREATE TABLE {schema}.odd AS SELECT tinyint '1' a, ARRAY['x"', NULL] b, MAP(ARRAY['k'], ARRAY[1]) c,
                   CAST(ROW(1, 'z') AS row(n int, s varchar)) d, TIMESTAMP '2020-01-01 00:00:00.1234567' e,
                   TIMESTAMP '2020-06-01 12:00:00 Europe/Berlin' f, INTERVAL '2' DAY g, CAST('v' AS varchar(5)) h""")
    hub.execute(f"IMPORT FOREIGN SCHEMA {schema} FROM SERVER lake INTO public; SET timezone = 'UTC'")
    assert hub.rows("SELECT a, b, c, d, e::text, f::text, g, h FROM odd") == [
        (1, ['x"', None], {"k": 1}, {"n": 1, "s": "z"}, "2020-01-01 00:00:00.123457", "2020-06-01 10:00:00+00",
         "2 00:00:00.000", "v")]
    hub.error("IMPORT FOREIGN SCHEMA nowhere FROM SERVER lake INTO public", "HV00Q")

    address = f"trino://{USER}@127.0.0.1:{trino.port}/tpch/tiny"
    assert hub.value("SELECT braid.attach('tpch', %s, tables => '{orders}')", [address]) == 1
    assert hub.value("SELECT reltuples FROM pg_class WHERE oid = 'tpch.orders'::regclass") == 15000
    assert hub.value("SELECT n_distinct FROM pg_stats WHERE tablename = 'orders' AND attname = 'orderstatus'") == 3


def test_attach_takes_a_login_and_follows_changes(trino, hub, schema):
    trino.rows(f"CREATE TABLE {schema}.t AS SELECT 1 n")
    place = f"127.0.0.1:{trino.tls_port}/memory/{schema}?sslrootcert={trino.certificate}"
    for name, address in {"by_password": f"https://{USER}:{quote(PASSWORD)}@{place}",
                          "by_token": f"jdbc:trino://{place}&SSL=true&accessToken={trino.token()}"}.items():
        assert hub.value("SELECT braid.attach(%s, %s)", [name, address]) == hub.value(f"TABLE {name}.t") == 1
    assert "guess" not in str(hub.error(f"SELECT braid.attach('wrong', 'https://{USER}:guess@{place}')", "08001"))
    trino.rows(f"CREATE TABLE {schema}.u AS SELECT 2 n")
    assert (len(hub.rows("SELECT * FROM braid.sync_schema('by_token')")), hub.value("TABLE by_token.u")) == (1, 2)
    assert hub.rows("SELECT * FROM braid.verify('by_token.u')") == []


def test_a_column_of_another_type_is_converted_or_refused(trino, hub, schema):
    trino.rows(f"CREATE TABLE {schema}.t AS SELECT * FROM (VALUES (9, 1), (10, 2)) v(n, id)")
    hub.link("as_text", "n text, id int", "lake", schema_name=schema, table_name="t")
    hub.link("as_number", "n int, id int", "lake", schema_name=schema, table_name="t")
    assert hub.value("SELECT id FROM as_text ORDER BY n LIMIT 1") == 2
    assert hub.value("SELECT id FROM as_number ORDER BY n LIMIT 1") == 1
    trino.rows(f"DROP TABLE {schema}.t")
    trino.rows(f"CREATE TABLE {schema}.t AS SELECT * FROM (VALUES ('9', 1), ('10', 2)) v(n, id)")
    assert 'column "n"' in str(hub.error("SELECT id FROM as_number ORDER BY n LIMIT 1", "HV004"))


def test_inserts_follow_the_transaction(trino, hub, schema):
    trino.rows(f"CREATE TABLE {schema}.t (id integer, word varchar(100))")
    hub.link("t", "id int, word text", "lake", schema_name=schema)
    many = "INSERT INTO t SELECT n, repeat('x', 100) FROM generate_series(1, 12000) n"
    hub.execute(f"BEGIN; INSERT INTO t VALUES (0, 'a'); {many}")
    assert hub.value("SELECT count(*) FROM t") == 12001
    hub.execute("ROLLBACK")
    hub.error(f"{many} UNION ALL SELECT 0, repeat('y', 101)")
    assert hub.value("SELECT count(*) FROM t") == 0
    hub.execute(many)
    assert trino.column(f"SELECT count(*) FROM {schema}.t") == [12000]
    wait_until(lambda: not trino.scratch_tables(), "the staging tables to go")


def test_long_keys_do_not_overflow_a_statement(hub, awkward):
    hub.execute("CREATE TABLE long AS SELECT repeat(md5(n::text), 2000) AS word FROM generate_series(1, 20) n "
                "UNION ALL SELECT 'a'; ANALYZE long")
    for strategy in ("send_keys", "send_rows"):
        hub.execute(f"SET braid.join_strategy = {strategy}")
        assert hub.column("SELECT id FROM remote JOIN long USING (word)") == [1]


def test_stored_results_live_on_a_catalog_that_cannot_delete(hub, source, schema):
    source.execute("CREATE TABLE sales AS SELECT n % 3 AS shop, 1.25::numeric(9,2) AS amount "
                   "FROM generate_series(1, 30000) n")
    hub.link("sales", "shop int, amount numeric(9,2)")
    query = "SELECT shop, sum(amount * 1), count(*) FROM sales GROUP BY shop, ARRAY[shop]"
    hub.execute(f"""ANALYZE sales; ALTER SERVER lake OPTIONS (latency_ms '0');
                    SELECT braid.create_summary('by_shop', $${query}$$, max_staleness => '1 day', server => 'lake',
                                                schema => '{schema}')""")
    source.execute("DELETE FROM sales WHERE shop < 2")
    assert as_text(hub, query) == [f"({shop},12500.00,10000)" for shop in range(3)]
    hub.execute("SELECT braid.refresh('by_shop', matching => 'shop = 0')")
    assert hub.plan(query).servers == ["lake"] and len(hub.rows(query)) == 2
    hub.execute("SELECT braid.invalidate('by_shop')")
    assert len(hub.rows(query)) == 1


def test_a_hub_in_another_encoding(trino, new_hub):
    hub = new_hub("ENCODING 'LATIN1' TEMPLATE template0")
    trino.add_server(hub, "lake")
    hub.link("words", "word text", "lake", query="SELECT * FROM (VALUES U&'\\00E9', U&'\\20AC') v(word)")
    assert hub.column("SELECT word FROM words WHERE word = 'é'") == ["é"]
    hub.error("TABLE words", "22P05")


def test_logins_are_checked_and_secrets_stay_secret(trino, hub):
    def connect(name, mapping, **settings):
        trino.add_server(hub, name, mapping, **{"url": trino.tls_url, "sslrootcert": trino.certificate} | settings)
        hub.link(name, "who text", name, query="SELECT current_user AS who")
        return f"TABLE {name}"

    login = {"user": USER, "password": PASSWORD}
    assert hub.value(connect("by_password", login)) == USER
    assert hub.value(connect("by_token", {"token": trino.token("bob")})) == "bob"
    for reason, query in {"401": connect("wrong", login | {"password": PASSWORD + "!"}),
                          "certificate": connect("untrusted", login, sslrootcert=None),
                          "HTTPS": connect("in_clear", login, url=trino.url),
                          "control character": connect("header", {"user": "a\r\nX-Trino-Catalog: tpch"})}.items():
        message = str(hub.error(query, "08001"))
        assert reason in message and PASSWORD not in message
    hub.error("ALTER SERVER wrong OPTIONS (SET url 'https://me:secret@trino.example')", "22023")

    hub.execute(f"""CREATE ROLE reader; GRANT SELECT ON by_password TO reader;
                    CREATE USER MAPPING FOR reader SERVER by_password OPTIONS (user '{USER}', password '{PASSWORD}')""")
    hub.error("SET ROLE reader; TABLE by_password", "2F003")
    hub.execute("ALTER USER MAPPING FOR reader SERVER by_password OPTIONS (password_required 'false'); SET ROLE reader")
    assert hub.value("TABLE by_password") == USER


def test_cancel_and_limit_reach_the_cluster(trino, hub):
    trino.add_server(hub, "lake", catalog="tpch")
    hub.link("orders", "orderkey bigint, comment text", "lake", schema_name="sf1000")
    hub.start("SELECT max(comment) FROM orders")
    wait_until(lambda: trino.running("max("), "the query to start")
    hub.cancel()
    hub.finish_with_error("57014")
    assert hub.value("SELECT orderkey > 0 FROM orders WHERE md5(comment) > '' LIMIT 1")
    wait_until(lambda: not trino.running("sf1000"), "the queries to stop")


@pytest.fixture
def gateway(trino, hub, cleanup):
    """Stands between Trino and the hub, which knows its memory catalog as the server "lake"."""
    gateway = cleanup.enter_context(Gateway(trino.port))
    trino.add_server(hub, "lake", url=gateway.url)
    return gateway


def test_a_busy_gateway_loses_and_repeats_nothing(trino, hub, gateway):
    table = "t" + uuid.uuid4().hex
    trino.rows(f"CREATE TABLE {table} (n integer)")
    hub.link("t", "n int", "lake", schema_name="default", table_name=table)
    gateway.refusals = cycle([429, None, 502, None, 503, None, 504, None, 200, None, 200, 200, None])
    hub.execute("INSERT INTO t VALUES (1), (2)")
    assert sorted(hub.column("TABLE t")) == [1, 2]
    gateway.refusals = chain([None], repeat(500))
    assert "500" in str(hub.error("TABLE t"))
    gateway.refusals = repeat(503)
    hub.error("SET statement_timeout = '0.3s'; TABLE t", "57014")


@pytest.mark.parametrize("release, is_set", [("449", False), ("450", True), ("476-e.2", True), ("484", False)])
def test_releases_that_lose_the_null_group_get_another_strategy(hub, gateway, release, is_set):
    """The real server is older, so it shows the property by refusing it."""
    gateway.release = release
    hub.link("one", "n int", "lake", query="SELECT 1 AS n")
    if is_set:
        assert "distinct_aggregations_strategy" in str(hub.error("TABLE one"))
    else:
        assert hub.value("TABLE one") == 1


def test_an_idle_cursor_keeps_its_query_alive(trino, hub, gateway):
    hub.link("items", "n bigint, filler text", "lake",
             query="SELECT orderkey n, rpad(comment, 1000, 'x') filler FROM tpch.tiny.orders AS idle")
    hub.execute("BEGIN; DECLARE c CURSOR FOR TABLE items; FETCH c")
    query_id = trino.only_running("AS idle")
    wait_until(lambda: any(gateway.passed.count(path) > 1 for path in gateway.passed if query_id in path), "a repeat")
    heard = trino.report(query_id)["queryStats"]["lastHeartbeat"]
    wait_until(lambda: trino.report(query_id)["queryStats"]["lastHeartbeat"] > heard, "a heartbeat")
    assert hub.execute("MOVE ALL c").statusmessage == "MOVE 14999"


def test_a_broken_link_gives_an_error_or_all_rows(trino, hub, new_proxy):
    proxy = new_proxy(trino.port)
    trino.add_server(hub, "lake", catalog="tpch", url=f"http://127.0.0.1:{proxy.port}/")
    hub.link("items", "orderkey bigint, comment text", "lake", schema_name="tiny", table_name="lineitem")
    query = "SELECT count(md5(comment)), sum(orderkey) FROM items"
    proxy.cut(after_bytes=300000)
    assert hub.rows(query) == [(60175, 1802759573)]  # the page is fetched again
    assert proxy.connections == 2
    hub.execute("ALTER SERVER lake OPTIONS (connect_timeout '1')")

    def has_connected():  # a second may be too short for a Trino that is well
        with suppress(psycopg.errors.SqlclientUnableToEstablishSqlconnection):
            return hub.rows("TABLE items LIMIT 1")
    wait_until(has_connected)
    proxy.freeze()
    hub.error(query, "08001")
    hub.execute(f"ALTER SERVER lake OPTIONS (SET url 'http://127.0.0.1:{free_port()}')")
    hub.error(query, "08001")
