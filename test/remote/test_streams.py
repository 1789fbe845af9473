"""Rows on their way to the hub: values, settings, snapshots, many streams at once, and stopping early."""

import os
import re
import signal
from itertools import cycle
from pathlib import Path

import pytest

from harness import wait_until
from harness.sources import ITEMS, await_idle, await_sleeper, hub_backends, in_background, link_items, link_view

ALL = "SELECT * FROM items ORDER BY id"
ENDLESS = "SELECT generate_series(1, 1000000000000) AS id"
VALUES = {
    "numeric": ["0", "0.00", "0.00000031", "-1.50", "1e-70", "9" * 50, "1e300", "10000", "NaN", "-Infinity"],
    "numeric(6, 2)": ["0", "9999.99", "-0.01", "NaN"],
    "numeric(3, -2)": ["12300", "0"],
    "float8": ["-0", "NaN", "5e-324", "0.1"],
    "float4": ["-1.5", "Infinity"],
    "smallint": ["-32768"],
    "bigint": ["-9223372036854775808"],
    "boolean": ["t", "f"],
    "date": ["infinity", "4713-01-01 BC", "2024-02-29"],
    "timestamptz(2)": ["-infinity", "2024-03-31 01:30:00.25+00"],
    "timestamp": ["294276-12-31 23:59:59.999999"],
    "interval": ["-1 mon +2 days -00:00:01.5"],
    "text": ["", "é" * 100, "a\\b\t\n"],
    "char(3)": ["é", "ééé"],
    "varchar(2)": ["éé"],
    "text[]": ["{é,NULL}", "[3:3]={a}"],
    "jsonb": ['{"é": [1.10]}'],
    "bytea": ["\\x00ff"],
    "money": ["12.34"],
}


@pytest.fixture(params=["few", "many"])
def expect_rows(request, hub):
    """Large results travel by another protocol than small ones, and the planner's estimate decides."""
    def set_estimate(table):
        rows = 10 if request.param == "few" else 10_000_000
        hub.execute("UPDATE pg_class SET reltuples = %s, relpages = %s WHERE oid = %s::regclass",
                    [rows, rows // 10, table])
    return set_estimate


@pytest.mark.parametrize("client_encoding", ["UTF8", "LATIN1"])
def test_values_arrive_unchanged(hub, source, expect_rows, client_encoding):
    hub.execute(f"SET client_encoding = {client_encoding}")
    for number, (type_, values) in enumerate(VALUES.items()):
        for db, name in ((source, f"t{number}"), (hub, f"twin{number}")):
            db.execute(f"CREATE TABLE {name} (v {type_})")
            db.execute(f"INSERT INTO {name} SELECT v::{type_} FROM unnest(%s::text[]) v", [values + [None]])
        hub.link(f"t{number}", f"v {type_}")
        expect_rows(f"t{number}")
        hub.execute(f"CREATE TABLE got{number} AS TABLE t{number}")
        # *= compares the stored bytes.
        assert hub.value(f"SELECT count(*) FROM got{number} g JOIN twin{number} t ON g *= t") == len(values) + 1, type_


@pytest.mark.parametrize("declared, remote, value, right", [
    ("int", "bigint", "7", 7),
    ("bigint", "int", "7", 7),
    ("int", "text", "'9'", 9),
    ("int", "float4", "3", 3),
    ("text", "int", "7", "7"),
    ("int[]", "bigint[]", "'{1}'", [1]),
    ("int", "numeric", "1.4", None),
    ("int", "date", "'2024-01-01'", None),
    ("date", "timestamp", "'2024-01-01 10:00'", None),
    ("float4", "float8", "0.1234567890123", None),
    ("numeric(5, 1)", "numeric", "1.25", None),
    ("varchar(2)", "text", "'abc'", None),
])
def test_another_remote_type_converts_exactly_or_fails(hub, source, declared, remote, value, right):
    source.execute(f"CREATE TABLE t (v {remote}); INSERT INTO t VALUES ({value})")
    hub.link("t", f"v {declared}")
    if right is None:
        hub.error("TABLE t")
    else:
        assert hub.value("TABLE t") == right


def test_drift_in_a_session_is_noticed_also_in_filters(hub, source, expect_rows, icu):
    source.execute("CREATE TABLE t (n int, w text); INSERT INTO t VALUES (9, 'a'), (10, 'A')")
    hub.link("t", "n int, w text")
    expect_rows("t")
    queries = {"SELECT w FROM t WHERE n > 9": ["A"], "SELECT max(n) FROM t": [10], "SELECT n FROM t WHERE w = 'a'": [9]}
    for change in ("SELECT", "SELECT", "ALTER TABLE t ALTER n TYPE text",
                   """CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                      ALTER TABLE t ALTER w TYPE text COLLATE blind"""):
        source.execute(change)
        assert {query: hub.column(query) for query in queries} == queries
    source.execute("ALTER TABLE t ALTER n TYPE date USING NULL")
    assert 'column "n" of foreign table "t"' in str(hub.error("SELECT w FROM t WHERE n > 9", "HV004"))
    source.execute("ALTER TABLE t ALTER n TYPE int USING 10")
    assert hub.value("SELECT max(n) FROM t") == 10


def test_queries_that_differ_in_a_column_of_the_users_type_keep_their_own_checks(hub, source):
    for db in (hub, source):
        db.execute("CREATE TYPE mood AS ENUM ('calm')")
    source.execute("CREATE TABLE t AS SELECT mood 'calm' AS m, 1 AS n")
    hub.link("t", "m mood, n int")
    assert (hub.rows("SELECT m, n FROM t"), hub.rows("SELECT n FROM t")) == ([("calm", 1)], [(1,)])


@pytest.mark.parametrize("declared, values, invalid", [
    ("numeric", "SELECT round(sign * digits * 10.0 ^ shift, scale)::text FROM unnest('{1, -1}'::int[]) sign, "
     "unnest('{0, 1, 10001, 123456789}'::numeric[]) digits, generate_series(-12, 75) shift, "
     "generate_series(0, 9) scale UNION ALL VALUES ('-0.00'), ('007'), ('1.'), ('.5'), ('1e3'), (' 1'), ('NaN')",
     ["-", "", "1.2.3", "1-"]),
    ("date", "SELECT (DATE '0001-01-01' + n * 997)::text FROM generate_series(-5, 4000) n "
     "UNION ALL VALUES ('2024-02-29')", ["2023-02-29", "0000-01-01", "2023-13-01", "2023-01-0x"]),
    ("timestamp", "SELECT (TIMESTAMP '1890-01-01' + n * interval '999:59:01.00125')::text "
     "FROM generate_series(0, 2000) n UNION ALL VALUES ('2024-01-01 24:00:00'), ('2024-01-01 00:00:00.0000009')",
     ["2024-01-01 25:00:00"])])
def test_text_is_read_as_its_types_input_function_would(hub, source, declared, values, invalid):
    source.execute(f"CREATE TABLE t (v) AS {values}")
    hub.link("verbatim", f"v {declared}", query="TABLE public.t", query_wrap="false")
    assert hub.column("SELECT v::text FROM verbatim") == source.column(f"SELECT v::{declared}::text FROM t")
    for text in invalid:
        source.execute(f"TRUNCATE t; INSERT INTO t VALUES ('{text}')")
        hub.error("TABLE verbatim")


def test_a_remote_view_runs_under_the_hubs_current_settings(hub, source):
    source.execute(f"ALTER DATABASE {source.name} SET search_path = public, pg_catalog;"
                   "CREATE FUNCTION lower(text) RETURNS text LANGUAGE sql AS $$SELECT 'captured'$$")
    link_items(hub, source)
    link_view(hub, source, "day", "d text", "SELECT '2024-01-02 20:00+00'::timestamptz::date::text AS d")
    for _ in range(3):
        assert hub.value("TABLE day") == "2024-01-02"
    hub.execute("BEGIN; SET LOCAL TimeZone = 'Asia/Tokyo'; SET LOCAL DateStyle = 'German'")
    assert hub.value("TABLE day") == "03.01.2024"
    hub.execute("COMMIT")
    assert hub.value("SELECT count(*) FROM items WHERE lower(name) = 'item 1'") == 1


def test_read_only_is_passed_on(hub, source):
    source.execute("CREATE SEQUENCE counter")
    link_view(hub, source, "next", "n bigint", "SELECT nextval('counter') AS n")
    hub.execute("BEGIN READ ONLY")
    hub.error("TABLE next", "25006")
    hub.execute("ROLLBACK")
    assert hub.value("TABLE next") == 1


def test_the_source_may_use_parallel_workers(hub, source, expect_rows):
    source.execute(f"""CREATE TABLE big WITH (parallel_workers = 2) AS SELECT generate_series(1, 1000) AS n;
        ALTER DATABASE {source.name} SET parallel_setup_cost = 0;
        ALTER DATABASE {source.name} SET parallel_tuple_cost = 0;
        ALTER DATABASE {source.name} SET parallel_leader_participation = off;
        CREATE FUNCTION reader() RETURNS int LANGUAGE plpgsql PARALLEL SAFE AS 'BEGIN RETURN pg_backend_pid(); END'""")
    link_view(hub, source, "readers", "pid int", "SELECT reader() AS pid FROM big")
    expect_rows("readers")
    assert set(hub.column("TABLE readers")).isdisjoint(hub.column("SELECT remote_pid FROM braid.connections"))


def test_an_error_keeps_its_fields_and_the_transaction_recovers(hub, source, expect_rows):
    link_items(hub, source)
    source.execute("""CREATE FUNCTION fail() RETURNS int LANGUAGE plpgsql
        AS $$BEGIN RAISE SQLSTATE 'ZX123' USING DETAIL = 'the detail', HINT = 'the hint'; END$$""")
    link_view(hub, source, "failing", "id int", "SELECT fail() AS id")
    expect_rows("failing")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE items; SAVEPOINT a")
    source.execute("DELETE FROM items")
    fields = hub.error("TABLE failing", "ZX123").diag
    assert (fields.message_detail, fields.message_hint) == ("the detail", "the hint")
    assert re.search(r'remote SQL on server "source": .*failing', fields.context)
    hub.execute("ROLLBACK TO a")
    assert hub.rows(ALL) == ITEMS


def test_a_broken_link_is_never_a_short_answer(hub, source, new_proxy, expect_rows):
    proxy = new_proxy(source.port)
    hub.add_server("far", source, port=proxy.port)
    link_view(hub, source, "numbers", "n int", "SELECT generate_series(1, 20000) AS n", "far")
    expect_rows("numbers")
    proxy.cut(after_bytes=50000)
    hub.error("TABLE numbers", "08006")
    assert len(hub.rows("TABLE numbers")) == 20000


def test_a_lost_snapshot_is_not_replaced_silently(hub, source):
    link_items(hub, source)
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE items")
    source.execute("SELECT pg_terminate_backend(%s, 5000)", hub_backends(source))
    for _ in range(2):
        hub.execute("SAVEPOINT a")
        hub.error(ALL, "08006")
        hub.execute("ROLLBACK TO a")


def test_a_frozen_source_cannot_hold_the_session(hub, source, cleanup):
    link_items(hub, source)
    link_view(hub, source, "slow", "id int", "SELECT 1 AS id FROM pg_sleep(60)")
    with in_background(hub.error, "TABLE slow", "57014"):
        pid = await_sleeper(source)
        cleanup.callback(os.kill, pid, signal.SIGCONT)
        os.kill(pid, signal.SIGSTOP)
        hub.cancel()
    assert hub.rows(ALL) == ITEMS


def test_terminating_the_session_stops_the_remote_statement(hub, source):
    link_view(hub, source, "slow", "id int", "SELECT 1 AS id FROM pg_sleep(60)")
    doomed = hub.another()
    doomed.start("TABLE slow")
    await_sleeper(source)
    hub.execute("SELECT pg_terminate_backend(%s)", [doomed.info.backend_pid])
    await_idle(source)
    doomed.close()


def test_stopping_early_keeps_the_snapshot(hub, source, expect_rows):
    link_items(hub, source)
    link_view(hub, source, "endless", "id bigint", ENDLESS)
    expect_rows("endless")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert hub.value("SELECT id FROM endless WHERE here(id) LIMIT 1") == 1
    wait_until(lambda: not hub_backends(source, "state = 'active'"), "the endless statement to stop")
    source.execute("DELETE FROM items")
    assert hub.rows(ALL) == ITEMS


def test_read_committed_takes_a_snapshot_for_each_statement(hub, source):
    link_items(hub, source)
    hub.execute("""CREATE FUNCTION count_stable() RETURNS bigint STABLE LANGUAGE plpgsql
            AS 'BEGIN RETURN (SELECT count(*) FROM items); END';
        CREATE FUNCTION count_volatile() RETURNS bigint LANGUAGE plpgsql
            AS 'BEGIN RETURN (SELECT count(*) FROM items); END';
        BEGIN; DECLARE c CURSOR FOR SELECT count_stable(), count_volatile() FROM items""")
    assert hub.rows("FETCH c") == [(10, 10)]
    source.execute("DELETE FROM items WHERE id > 3")
    assert hub.rows("FETCH c") == [(10, 3)]
    assert hub.value("SELECT count(*) FROM items") == 3


def test_a_query_can_run_beside_an_endless_one_on_the_same_snapshot(hub, source):
    link_items(hub, source)
    link_view(hub, source, "endless", "id bigint", ENDLESS)
    hub.execute("""TABLE items; SET temp_file_limit = '200MB';
        CREATE FUNCTION name_of(bigint) RETURNS text STABLE LANGUAGE plpgsql
            AS 'BEGIN RETURN CASE WHEN $1 > 1 THEN (SELECT name FROM items WHERE id = $1) END; END';
        BEGIN; DECLARE c CURSOR FOR SELECT name_of(id) FROM endless; FETCH c""")
    source.execute("DELETE FROM items")
    assert hub.column("FETCH 2 FROM c") == ["item 2", "item 3"]
    hub.execute("COMMIT")
    await_idle(source)


def test_a_second_connection_does_not_deadlock_behind_waiting_ddl(hub, source):
    link_items(hub, source)
    hub.execute("""SET statement_timeout = '20s'; BEGIN;
        DECLARE c CURSOR FOR SELECT * FROM items WHERE here(id); FETCH c""")
    with source.another() as other, in_background(other.execute, "ALTER TABLE items ADD extra int"):
        wait_until(lambda: source.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
        try:
            assert hub.rows(ALL) == ITEMS
        finally:
            hub.execute("ROLLBACK")


@pytest.mark.parametrize("connections", [1, 4])
def test_cursors_take_turns_in_bounded_memory(hub, source, expect_rows, connections):
    def private_mb():
        return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{hub.info.backend_pid}/status").read_text())[1]) / 1024
    link_items(hub, source)
    link_view(hub, source, "wide", "id int, pad text",
              "SELECT generate_series(1, 30000) AS id, repeat('x', 1000) AS pad")
    expect_rows("wide")
    hub.execute(f"SET braid.connections_per_server = {connections}; TABLE items")
    before = private_mb()
    hub.execute("BEGIN; DECLARE a CURSOR FOR TABLE wide; DECLARE b CURSOR FOR TABLE wide")
    hub.execute("SAVEPOINT s; FETCH a; FETCH b; TABLE items; ROLLBACK TO s")
    for position in (10001, 20001):
        for cursor in "ab":
            hub.execute(f"MOVE 9999 FROM {cursor}")
            assert hub.rows(f"FETCH {cursor}") == [(position, "x" * 1000)]
        assert hub.rows(ALL) == ITEMS
    assert private_mb() - before < 20
    assert hub.execute("MOVE ALL FROM a").rowcount == 9999


def test_a_large_scan_is_split_over_connections_on_one_snapshot(hub, source):
    source.execute("CREATE TABLE big AS SELECT generate_series(1, 300000) AS n; ANALYZE big")
    hub.link("big", "n int")
    hub.execute("ALTER SERVER source OPTIONS (parallelism '8'); ANALYZE big; SELECT braid.reset_stat_servers()")
    signs = cycle([1, -1])

    def is_split():  # the first connection reads all parts if no other is ready in time
        with hub.cursor().copy("COPY (SELECT n FROM big WHERE n <> 7) TO STDOUT") as copy:
            first = bytes(copy.read())
            source.execute("UPDATE big SET n = -n WHERE n % 1000 = 0")
            numbers = (first + b"".join(copy)).split()
        sign = next(signs)
        assert sorted(map(int, numbers)) == sorted(n if n % 1000 else sign * n for n in range(1, 300001) if n != 7)
        return hub.value("SELECT count(*) FROM braid.connections WHERE rows > 1000") > 1
    wait_until(is_split)


@pytest.mark.parametrize("obstacle", ["load balancer", "no export"])
def test_a_snapshot_that_cannot_be_shared_keeps_to_one_connection(hub, hub_server, source, new_proxy, obstacle):
    source.execute("""CREATE ROLE reader LOGIN IN ROLE pg_read_all_data;
        CREATE TABLE big AS SELECT generate_series(1, 200000) AS n; ANALYZE big""")
    if obstacle == "no export":
        source.execute("REVOKE EXECUTE ON FUNCTION pg_export_snapshot FROM PUBLIC")
    proxy = new_proxy(source.port)
    hub.add_server("far", source, mapping={"user": "reader"}, port=proxy.port, parallelism=8)
    hub.link("big", "n int", "far")
    hub.execute("ANALYZE big")
    if obstacle == "load balancer":
        with hub_server.create_database(source.name) as twin:
            twin.execute("CREATE ROLE reader SUPERUSER LOGIN; CREATE TABLE big AS SELECT -1 AS n")
        proxy.target = hub_server.port
    with hub.cursor().copy("COPY (TABLE big) TO STDOUT") as copy:
        first = bytes(copy.read())
        source.execute("DELETE FROM big WHERE n % 1000 = 0")
        numbers = (first + b"".join(copy)).split()
    assert sorted(map(int, numbers)) == list(range(1, 200001))
    wait_until(lambda: proxy.connections > 1, "the attempt to share it")
    assert hub.value("SELECT count(*) FROM braid.connections WHERE rows > 1000") == 1


def test_a_function_that_the_source_lacks_runs_on_the_hub(hub, hub_server, new_postgres):
    older = Path("/usr/lib/postgresql/15/bin")
    if hub_server.major == 15 or not (older / "initdb").exists():
        pytest.skip("needs a newer hub, and Debian's PostgreSQL 15")
    with new_postgres(bindir=older).connect() as source:
        hub.add_server("source", source)
        link_items(hub, source)
    query = "SELECT id FROM items WHERE erf(id) < 0.9 AND gcd(id, 10) = 1"
    assert hub.column(query) == [1]
    assert ["gcd" in sql and "erf" not in sql for sql in hub.plan(query).remote_sql] == [True]


def test_lookups_share_a_prepared_statement(hub, source):
    link_items(hub, source)
    link_view(hub, source, "kept", "statement text", "SELECT statement FROM pg_prepared_statements")
    hub.execute("ANALYZE items")
    source.execute(r"UPDATE items SET name = 'it''s \' WHERE id = 10")
    for number, name in [*ITEMS[:9], (10, "it's \\")]:
        assert hub.rows(f"SELECT * FROM items WHERE id = {number} AND name = $${name}$$") == [(number, name)]
    assert sum("$2" in statement for statement in hub.column("TABLE kept")) == 1


def test_a_large_scan_takes_parameters(hub, source, expect_rows):
    link_items(hub, source)
    expect_rows("items")
    hub.execute("""SET plan_cache_mode = force_generic_plan; SET DateStyle = 'SQL, DMY';
        PREPARE q(text, int[], int, date) AS SELECT id FROM items
        WHERE name <> $1 AND id <> ALL ($2) AND id IS DISTINCT FROM $3 AND date '2024-02-01' + id > $4 ORDER BY id""")
    assert hub.column(r"EXECUTE q('''\ $2', '{5,6,7}', NULL, '2024-02-03')") == [3, 4, 8, 9, 10]


def test_a_million_keys_travel_as_one_parameter(hub, source):
    link_items(hub, source)
    hub.execute("""SET plan_cache_mode = force_generic_plan;
        PREPARE q(int[]) AS SELECT count(*) FROM items WHERE id = ANY ($1);
        CREATE FUNCTION keys() RETURNS int[] LANGUAGE sql
            AS 'SELECT array_agg(n) FROM generate_series(4, 1000003) n'""")
    assert hub.value("EXECUTE q(keys())") == 7
    assert 8_000_000 < hub.value("SELECT sum(bytes_sent) FROM braid.connections") < 8_100_000
