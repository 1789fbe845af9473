"""Connecting, reconnecting, limits, poolers, standbys and what the views show."""

import socket

import pytest

from harness import free_port, wait_until
from harness.sources import ITEMS, await_sleeper, hub_backends, in_background, link_items, link_view

ALL = "SELECT * FROM items ORDER BY id"


@pytest.fixture
def silent_port(cleanup):
    return cleanup.enter_context(socket.create_server(("127.0.0.1", free_port()))).getsockname()[1]


def test_a_stale_connection_is_replaced(hub, source):
    link_items(hub, source)
    for statement in (ALL, "SELECT a.* FROM items a JOIN items b USING (id) WHERE here(a.id) ORDER BY id", ALL):
        assert hub.rows(statement) == ITEMS
        for pid in hub_backends(source):
            source.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])


def test_a_changed_server_is_followed(hub, source, new_source):
    link_items(hub, source)
    assert hub.rows(ALL) == ITEMS
    other = new_source()
    other.execute("CREATE TABLE items AS SELECT 99 AS id, 'other' AS name")
    with hub.another() as admin:
        admin.execute(f"ALTER SERVER source OPTIONS (SET dbname '{other.name}')")
    assert hub.rows(ALL) == [(99, "other")]
    wait_until(lambda: not hub_backends(source))


def test_connect_timeout_names_the_server_and_is_remembered(hub, source, silent_port):
    hub.add_server("silent", source, port=silent_port, connect_timeout=0.2)
    link_items(hub, source, "silent")
    with hub.another() as other:
        def is_remembered():  # for two seconds, and twice as long after each further failure
            assert 'server "silent"' in str(hub.error(ALL, "08001"))
            return other.value("SELECT is_down FROM braid.stat_servers WHERE server = 'silent'")
        wait_until(is_remembered)
    hub.execute(f"ALTER SERVER silent OPTIONS (SET port '{source.port}')")
    assert not hub.value("SELECT is_down FROM braid.stat_servers WHERE server = 'silent'")


def test_a_silent_host_gives_way_to_the_next(hub, source, silent_port):
    ports = [str(silent_port)] + [str(source.port)] * 9  # a second may be too short for the real one, too
    hub.add_server("many", source, host=",".join(["127.0.0.1"] * len(ports)), port=",".join(ports), connect_timeout=1)
    link_items(hub, source, "many")
    assert hub.rows(ALL) == ITEMS


def test_connecting_can_be_cancelled(hub, source, silent_port):
    hub.add_server("silent", source, port=silent_port, connect_timeout=0)
    link_items(hub, source, "silent")
    hub.execute("SET statement_timeout = 100")
    hub.error(ALL, "57014")


def test_hosts_by_name(hub, source):
    hub.add_server("named", source, host="/nowhere,localhost,localhost", port=f"1,{free_port()},{source.port}")
    link_items(hub, source, "named")
    assert hub.rows(ALL) == ITEMS


def test_a_cycle_is_caught(hub):
    hub.add_server("myself", hub)
    hub.link("circle", "id int", "myself")
    hub.error("TABLE circle", "42P19")
    assert len(hub_backends(hub)) <= 8


def test_a_cycle_through_two_hubs_is_caught(hub, new_hub):
    other = new_hub()
    for one, two in ((hub, other), (other, hub)):
        one.add_server("next", two)
        one.link("circle", "id int", "next")
    hub.error("TABLE circle", "42P19")
    hub.error("INSERT INTO circle VALUES (1)", "42P19")


def test_connection_limit_makes_sessions_wait(hub, source):
    link_items(hub, source)
    hub.execute("ALTER SERVER source OPTIONS (connection_limit '1')")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE items")
    with hub.another() as other:
        other.execute("ALTER SERVER source OPTIONS (connect_timeout '0.3')")
        other.error(ALL, "53300")
        other.execute("ALTER SERVER source OPTIONS (DROP connect_timeout)")
        hub.execute("COMMIT")
        assert other.rows(ALL) == ITEMS
    assert hub.value("SELECT connections FROM braid.stat_servers WHERE server = 'source'") == 0


def test_a_session_that_ends_gives_its_connection_back(hub, source):
    link_items(hub, source)
    with hub.another() as other:
        other.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE items")
        assert hub.value("SELECT connections FROM braid.stat_servers WHERE server = 'source'") == 1
        hub.execute("SELECT pg_terminate_backend(%s, 5000)", [other.info.backend_pid])
        other.close()
    assert hub.value("SELECT connections FROM braid.stat_servers WHERE server = 'source'") == 0


def test_idle_connections_are_bounded_and_can_be_closed(hub, source):
    for name in "abc":
        hub.add_server(name, source)
        link_items(hub, source, name, f"on_{name}")
    hub.execute("SET braid.max_idle_connections = 2")
    for name in "abc":
        hub.execute(f"TABLE on_{name}")
    assert hub.column("SELECT server FROM braid.connections ORDER BY 1") == ["b", "c"]
    assert hub.value("SELECT braid.disconnect('b')") == 1
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE on_c")
    assert hub.value("SELECT braid.disconnect()") == 0
    assert "while the transaction uses it" in hub.notices[-1]
    hub.execute("COMMIT; ALTER SERVER c OPTIONS (keep_connections 'false')")
    hub.execute("TABLE on_c")
    assert hub.rows("TABLE braid.connections") == []


def test_a_remote_query_leads_back_to_its_session(hub, hub_server, source):
    link_view(hub, source, "slow", "id int", "SELECT 1 AS id FROM pg_sleep(60)")
    pid = hub.info.backend_pid
    with hub.another() as watcher, in_background(hub.error, "TABLE slow", "57014"):
        remote = await_sleeper(source)
        name = source.value("SELECT application_name FROM pg_stat_activity WHERE pid = %s", [remote])
        wait_until(lambda: watcher.value("SELECT wait_event FROM pg_stat_activity WHERE pid = %s", [pid])
                   == ("BraidResult" if hub_server.major >= 17 else "Extension"))
        hub.cancel()
    assert name == f"braid pid {pid}"
    assert hub.rows("SELECT state, remote_pid FROM braid.connections") == [("idle", remote)]


def test_application_name_takes_the_escapes_of_postgres_fdw(hub, source):
    link_view(hub, source, "own", "name text", "SELECT current_setting('application_name') AS name")
    hub.execute("ALTER SERVER source OPTIONS (application_name '%a %u@%d %p 100%%%z%'); SET application_name = app")
    assert hub.value("TABLE own") == f"app postgres@{hub.name} {hub.info.backend_pid} 100%"


def test_statistics_add_up_over_sessions(hub, source):
    link_items(hub, source)
    hub.execute("ANALYZE items; SELECT braid.reset_stat_servers()")
    with hub.another() as other:
        other.execute("SELECT id FROM items")
    hub.execute("SELECT id FROM items")
    assert hub.value("SELECT rows >= 20 AND bytes_received >= 160 AND errors = 0 "
                     "FROM braid.stat_servers WHERE server = 'source'")


def test_a_lookup_is_one_round_trip(hub, source, new_proxy):
    proxy = new_proxy(source.port, latency_ms=4)
    hub.add_server("far", source, port=proxy.port)
    link_items(hub, source, "far")
    for number in range(1, 11):
        proxy.reset_counters()
        assert hub.rows(f"SELECT * FROM items WHERE id = {number}") == [ITEMS[number - 1]]
        assert number == 1 or proxy.round_trips == 1


def test_nothing_leaks_through_a_pooler(hub, source, new_pgbouncer):
    pooler = new_pgbouncer(source.port, default_pool_size=1)
    hub.add_server("pooled", source, port=pooler.port)
    link_items(hub, source, "pooled")
    state = """SELECT name, setting FROM pg_settings WHERE name <> 'application_name'  -- which PgBouncer itself sets
        UNION ALL SELECT name, statement FROM pg_prepared_statements"""
    with pooler.connect(source.name) as client:
        before = client.rows(state)
        hub.execute("SET TimeZone = 'Asia/Tokyo'; SET IntervalStyle = iso_8601; SET statement_timeout = '20s'")
        for _ in range(3):
            assert hub.rows(ALL) == ITEMS
        hub.execute("BEGIN; DECLARE c CURSOR FOR TABLE items; FETCH c")
        assert hub.rows(ALL) == ITEMS
        hub.execute("COMMIT")
        assert client.rows(state) == before


def test_standbys_serve_as_hub_and_as_source(new_postgres):
    primary = new_postgres(shared_preload_libraries="braid_fdw")
    port = free_port()
    with primary.connect() as hub, primary.create_database() as source:
        hub.execute("CREATE EXTENSION braid_fdw")
        hub.add_server("source", source, port=port)
        link_items(hub, source)
        link_view(hub, source, "recovery", "b bool", "SELECT pg_is_in_recovery() AS b")
        standby = new_postgres(primary=primary)
        hub.execute(f"ALTER SERVER source OPTIONS (SET port '{standby.port}')")
        hub.execute("BEGIN ISOLATION LEVEL SERIALIZABLE")
        assert hub.value("TABLE recovery")
        hub.execute("COMMIT")
    with standby.connect() as hub:
        wait_until(lambda: hub.rows(f"SELECT FROM pg_foreign_server WHERE 'port={standby.port}' = ANY (srvoptions)"))
        assert hub.value("SELECT count(*) FROM items a JOIN items b USING (id) WHERE here(a.id)") == 10
        assert hub.rows("TABLE braid.in_doubt") == []


def test_a_session_that_exported_a_snapshot_holds_back_no_vacuum(hub, source):
    source.execute("CREATE TABLE t AS SELECT 1 AS n")
    hub.link("t", "n int")
    hub.execute("SELECT pg_export_snapshot() FROM t a, (SELECT * FROM t WHERE random() < 2) b")
    with hub.another() as other:
        assert other.value("SELECT backend_xmin FROM pg_stat_activity WHERE pid = %s", [hub.info.backend_pid]) is None
