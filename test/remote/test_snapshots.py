"""One statement sees one state of a source, and that state once existed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import wait_until
from harness.odbc import PostgresSource
from harness.sources import HERE, hub_backends, in_background, link_items, link_view

TOTAL = "SELECT (SELECT sum(v) FROM gated_a WHERE here(v)) + (SELECT sum(v) FROM b WHERE here(v))"
TRANSFER = "UPDATE a SET v = v + 7; UPDATE b SET v = v - 7"


def await_lock_wait(source):
    wait_until(lambda: source.value("SELECT count(*) FROM pg_locks WHERE NOT granted"), "a wait for a lock")


@pytest.fixture
def accounts(hub, source):
    """Reading gated_a waits, with its snapshot taken, until the source's session unlocks advisory lock 1."""
    source.execute("CREATE TABLE a AS SELECT 100 AS v; CREATE TABLE b AS TABLE a; CREATE TABLE log (x int)")
    link_view(hub, source, "gated_a", "v int",
              "SELECT v FROM a, (SELECT pg_advisory_xact_lock_shared(1) OFFSET 0) gate")
    hub.link("b", "v int")
    hub.link("log", "x int")
    hub.execute(HERE)
    assert hub.value(TOTAL) == 200
    source.execute("SELECT pg_advisory_lock(1)")


def test_a_lost_connection_is_not_retried_beside_a_sibling(hub, source, accounts):
    with in_background(hub.error, TOTAL, "08006"):
        await_lock_wait(source)
        wait_until(lambda: len(hub_backends(source, "xact_start IS NOT NULL")) == 2, "the sibling to start")
        source.execute(TRANSFER)
        source.execute("SELECT pg_terminate_backend(%s, 5000)", hub_backends(source, "wait_event = 'advisory'"))
        source.execute("SELECT pg_advisory_unlock(1)")


def test_fragments_agree_after_a_write(hub, source, accounts):
    hub.execute("BEGIN; INSERT INTO log VALUES (1)")
    with in_background(hub.value, TOTAL) as total:
        await_lock_wait(source)
        source.execute(TRANSFER)
        source.execute("SELECT pg_advisory_unlock(1)")
    assert (total.result(), hub.value("TABLE b")) == (200, 93)


@pytest.mark.parametrize("connections", [1, 4])
def test_a_write_does_not_keep_the_snapshot_of_its_reads(hub, source, connections):
    link_items(hub, source)
    hub.execute(f"SET braid.connections_per_server = {connections}; BEGIN")
    hub.execute("INSERT INTO items SELECT id + 10 FROM items WHERE here(id)")
    source.execute("UPDATE items SET name = 'theirs' WHERE id = 1")
    assert hub.value("UPDATE items SET name = name || '!' WHERE id = 1 RETURNING name") == "theirs!"


RELOAD = "TRUNCATE part; INSERT INTO part SELECT generate_series(1, 100)"
TWO_READS = "SELECT (SELECT count(*) FROM items WHERE here(id)) * 0 + (SELECT count(*) FROM t WHERE here(id))"


@pytest.mark.parametrize("table, change, before", [
    ({"table_name": "part"}, RELOAD, "SELECT"),
    ({"table_name": "part"}, "ALTER TABLE whole ALTER other TYPE bigint", "SELECT"),
    ({"table_name": "whole"}, RELOAD, "SELECT"),
    ({"table_name": "shown"}, RELOAD, "SELECT"),
    ({"query": "SELECT id FROM whole"}, RELOAD, "SELECT"),
    ({"table_name": "guarded"}, "TRUNCATE guarded; INSERT INTO guarded TABLE whole", "SELECT"),
    ({"table_name": "part"}, RELOAD, "BEGIN ISOLATION LEVEL REPEATABLE READ"),
    ({"table_name": "part"}, RELOAD, "BEGIN; DELETE FROM items WHERE id = 1"),
    ({"table_name": "part"}, RELOAD, "BEGIN; DECLARE c CURSOR FOR TABLE items")])
def test_a_table_that_is_being_reloaded_does_not_read_as_empty(hub, source, table, change, before):
    link_items(hub, source)
    source.execute("""CREATE TABLE whole (id int, other int) PARTITION BY RANGE (id);
        CREATE TABLE part PARTITION OF whole DEFAULT; INSERT INTO part SELECT generate_series(1, 100);
        CREATE VIEW shown AS SELECT id FROM whole; CREATE TABLE guarded AS TABLE whole;
        CREATE ROLE reader LOGIN; GRANT ALL ON items, whole, part, shown TO reader;
        GRANT SELECT (id) ON guarded TO reader""")
    hub.execute("DROP USER MAPPING IF EXISTS FOR CURRENT_USER SERVER source;"
                "CREATE USER MAPPING FOR CURRENT_USER SERVER source OPTIONS (user 'reader')")
    hub.link("t", "id int", **table)
    hub.plan(TWO_READS)
    hub.execute(before)
    with source.another() as loader:
        loader.execute(f"BEGIN; {change}")
        with in_background(hub.value, TWO_READS) as count:
            await_lock_wait(source)
            if "DECLARE" in before:  # the read must not take refuge in the cursor's older snapshot
                waits_again = "wait_event_type = 'Lock' AND xact_start > backend_start + '1 s'"
                wait_until(lambda: hub_backends(source, waits_again))
            loader.execute("COMMIT")
    assert count.result() == 100


def test_a_reload_is_waited_for_through_odbc(hub, new_source):
    source = new_source()
    PostgresSource(source).add_to(hub)
    link_items(hub, source)
    source.execute("CREATE TABLE part AS SELECT 1 AS id; CREATE MATERIALIZED VIEW frozen AS TABLE items")
    hub.link("t", "id int", table_name="part")
    hub.execute("ALTER FOREIGN TABLE items OPTIONS (SET table_name 'frozen')")
    with source.another() as loader:
        loader.execute(f"BEGIN; {RELOAD}")
        with in_background(hub.value, TWO_READS) as count:
            await_lock_wait(source)
            loader.execute("COMMIT")
    assert count.result() == 100


def test_a_repeatable_read_transaction_keeps_the_locks_of_a_stopped_read(hub, source):
    link_items(hub, source)
    link_view(hub, source, "endless", "id bigint", "SELECT generate_series(1, 1000000000000) AS id FROM items")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT id FROM endless WHERE here(id) LIMIT 1")
    source.execute("SET lock_timeout = 10")
    source.error("TRUNCATE items", "55P03")


def test_the_hubs_lock_timeout_bounds_the_wait_for_a_table(hub, source):
    link_items(hub, source)
    hub.link("t", "id int", table_name="items")
    hub.execute("SET lock_timeout = 20; BEGIN ISOLATION LEVEL REPEATABLE READ; SAVEPOINT a")
    source.execute("BEGIN; LOCK items")
    hub.error(TWO_READS, "55P03")
    source.execute("COMMIT")
    hub.execute("ROLLBACK TO a")
    assert hub.value(TWO_READS) == 10


def test_the_sources_timeouts_do_not_count_a_cursors_pauses(hub, source):
    link_items(hub, source)
    link_view(hub, source, "wide", "pad text", "SELECT repeat('x', 1000) AS pad FROM generate_series(1, 20000)")
    link_view(hub, source, "slow", "id int", "SELECT 1 AS id FROM pg_sleep(60)")
    source.execute(f"""ALTER DATABASE {source.name} SET statement_timeout = 700;
        ALTER DATABASE {source.name} SET idle_in_transaction_session_timeout = 700""")
    hub.execute("""BEGIN; DECLARE c CURSOR FOR TABLE wide; FETCH c;
        DECLARE d CURSOR FOR SELECT (SELECT name FROM items WHERE id = n LIMIT n) FROM generate_series(1, 3) n;
        FETCH d; SELECT pg_sleep(1)""")
    assert hub.execute("MOVE ALL c").rowcount == 19999
    assert hub.column("FETCH ALL FROM d") == ["item 2", "item 3"]
    hub.execute("DECLARE e CURSOR FOR TABLE slow")
    hub.error("FETCH e", "57014")


@pytest.fixture
def frugal(hub, source):
    link_items(hub, source)
    source.execute("CREATE ROLE frugal LOGIN CONNECTION LIMIT 1 IN ROLE pg_read_all_data, pg_write_all_data")
    hub.add_server("frugal", source, mapping={"user": "frugal"})
    link_items(hub, source, "frugal", "few")


def test_a_refused_second_connection_falls_back_to_sharing(hub, source, frugal):
    link_view(hub, source, "many", "id int", "SELECT generate_series(1, 100000) AS id", "frugal")
    hub.execute("BEGIN; DECLARE c CURSOR FOR SELECT id FROM many WHERE here(id); FETCH c")
    source.execute("DELETE FROM items WHERE id = 10")
    assert hub.value("SELECT count(*) FROM few") == 9
    assert hub.execute("MOVE ALL c").rowcount == 99999
    hub.execute("COMMIT")
    assert hub.execute("INSERT INTO few SELECT id + 10 FROM few WHERE here(id)").rowcount == 9


def test_a_first_connection_waits_for_room(hub, source_server, frugal):
    hub.execute("TABLE few")
    logged = len(source_server.log())
    with hub.another() as other, in_background(other.rows, "TABLE few") as rows:
        wait_until(lambda: "too many connections for role" in source_server.log()[logged:])
        hub.execute("SELECT braid.disconnect()")
    assert len(rows.result()) == 10


def test_more_sessions_than_half_the_sources_connections_all_finish(hub, new_postgres):
    with new_postgres(max_connections=12).connect() as source:
        source.execute("CREATE TABLE t AS SELECT generate_series(1, 6000) AS id; CREATE TABLE copies (id int)")
        hub.add_server("source", source)
        for name in ("t", "copies"):
            hub.link(name, "id int")
        hub.execute(f"{HERE}; ANALYZE t; SELECT braid.disconnect()")
        sessions = [hub.another() for _ in range(8)]
        insert = "INSERT INTO copies SELECT id FROM t WHERE here(id)"
        with ThreadPoolExecutor(len(sessions)) as threads:
            list(threads.map(lambda session: session.execute(insert).execute(insert), sessions))
        for session in sessions:
            session.close()
        assert source.value("SELECT count(*) FROM copies") == 16 * 6000


def test_a_refresh_and_a_split_scan_wait_for_a_reload(hub, source):
    load = "INSERT INTO big SELECT generate_series(1, 200000)"
    source.execute(f"CREATE TABLE big (n int); {load}; ANALYZE big")
    hub.link("big", "n int")
    hub.execute(f"{HERE}; ALTER SERVER source OPTIONS (parallelism '8'); ANALYZE big")

    def during_reload(statement):
        with source.another() as loader:
            loader.execute(f"BEGIN; TRUNCATE big; {load}")
            with in_background(hub.execute, statement) as outcome:
                await_lock_wait(source)
                loader.execute("COMMIT")
        return outcome.result()
    assert during_reload("SELECT count(*) FROM big WHERE here(n)").fetchone() == (200000,)
    hub.execute("SELECT braid.create_cache('kept', 'big', max_staleness => '1 hour')")
    during_reload("SELECT braid.refresh('kept')")
    assert hub.value("SELECT count(*) FROM braid_stored.kept") == 200000


@pytest.mark.parametrize("write", [
    "INSERT INTO counter VALUES (2, 0)", "UPDATE counter SET n = n + 1 WHERE id = 1",
    "DELETE FROM counter WHERE id = 1", "INSERT INTO counter SELECT id + 1, n FROM counter",
    "UPDATE counter SET n = 1 RETURNING id"])
def test_a_write_that_reads_nothing_afterwards_holds_no_snapshot(hub, source, source_server, write):
    source.execute(f"""CREATE TABLE counter AS SELECT 1 AS id, 0 AS n;
                       ALTER DATABASE {source.info.dbname} SET log_statement = 'all'""")
    hub.link("counter", "id int, n int")
    logged_before = len(source_server.log())
    assert hub.execute(write).rowcount == 1
    sent = source_server.log()[logged_before:]
    assert "counter" in sent and "braid_snapshot" not in sent
