"""Loading summaries and caches beside readers and failures, on schedule and at sources."""

import threading

import pytest

from harness.machine import wait_until
from stored.tables import TOTAL, create, fill, kinds, listed, places, source_tables, used


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@pytest.mark.parametrize("engine", ["mariadb", "sqlite", "postgresql"])
def test_results_stored_through_odbc(db, source, new_odbc, cleanup, engine):
    other = new_odbc(engine)
    cleanup.callback(other.close)
    other.add_to(db, "other")
    create(db, "summary", of="SELECT day, kind, sum(x), sum(x::numeric(5, 2)) FROM t GROUP BY 1, 2", server="other",
           indexes="day")
    source.execute("UPDATE t SET x = 2")
    assert (db.value("SELECT sum(x::numeric(5, 2))::text FROM t"), db.plan(TOTAL).servers) == ("100.00", ["other"])
    db.execute("SELECT braid.refresh('s', matching => $$ day >= '2026-01-09' $$)")
    assert db.value(TOTAL) == 120
    db.execute("SELECT braid.refresh('s')")
    assert (db.value(TOTAL), used(db)) == (200, ["s"])
    computed = "SELECT extract(year FROM day), ARRAY[x, NULL], sum(x * 1.50) FROM t GROUP BY 1, 2"
    create(db, "summary", "computed", of=computed, server="other")
    assert (db.value(f"SELECT q::text FROM ({computed}) q"), used(db, computed)) == (
        '(2026,"{2,NULL}",300.00)', ["computed"])
    if engine != "postgresql":
        db.error("SELECT braid.create_summary('q', 'SELECT sum(x / 3.0) FROM t', '1 day', server => 'other')", "0A000")
    db.execute("SELECT braid.drop_stored(name) FROM braid.stored")


@places
@pytest.mark.parametrize("atomic", [True, False])
def test_readers_do_not_wait_for_a_refresh(db, source, server, atomic):
    create(db, "summary", server=server)
    reader, old = db.another(), db.another()
    reader.execute(f"SET lock_timeout = '1s'; PREPARE q AS {TOTAL}; EXECUTE q")
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    source.execute("UPDATE t SET x = 2")
    db.execute(f"BEGIN; SELECT braid.refresh('s', atomic => {atomic})")
    assert reader.value("EXECUTE q") == reader.value(TOTAL) == (100 if atomic else 200)
    db.execute("COMMIT")
    assert reader.value("EXECUTE q") == 200
    assert old.value(TOTAL) == (100 if atomic and not server else 200)
    old.error("SELECT braid.refresh('s')", "40001")


@places
def test_repeatable_read_keeps_the_rows_that_it_has_read(db, source, server):
    source.execute("ALTER TABLE t ALTER x TYPE numeric")
    db.execute("ALTER FOREIGN TABLE t ALTER x TYPE numeric")
    create(db, "cache", server=server)
    old = db.another()
    old.execute(f"PREPARE q AS {TOTAL}")
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert old.value("EXECUTE q") == 100
    for x in [0.25] if server == "source" else [2, 0.25]:  # a second load drops the table, which a source makes wait
        source.execute(f"UPDATE t SET x = {x}")
        db.execute("SELECT braid.refresh('s')")
    assert (old.value("EXECUTE q"), old.value(f"{TOTAL} WHERE random() < 2"), db.value(TOTAL)) == (100, 100, 25)
    old.execute("COMMIT")
    assert old.value("EXECUTE q") == 25


def test_repeatable_read_obeys_only_its_own_disabling(db, source):
    create(db, "cache")
    source.execute("UPDATE t SET x = 2")
    disable = "SELECT braid.alter_stored('s', enabled => false)"
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert db.value(TOTAL) == 100
    db.execute(disable)
    assert db.value(TOTAL) == 200
    db.execute("ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ")
    db.execute(f"PREPARE q AS {TOTAL}")
    assert db.value("EXECUTE q") == 100
    with db.another() as other:
        other.execute(disable)
    assert (db.value(TOTAL), db.value("EXECUTE q")) == (100, 100)
    db.execute("COMMIT")
    assert db.value("EXECUTE q") == 200


@places
def test_repeatable_read_keeps_its_rows_past_a_savepoint_and_a_lower_max_staleness(db, source, server):
    create(db, "cache", server=server)
    source.execute("UPDATE t SET x = 2")
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SAVEPOINT p")
    assert db.value(TOTAL) == 100
    db.execute("ROLLBACK TO p")
    with db.another() as other:
        other.execute("SET lock_timeout = '50ms'")
        other.error("SELECT braid.drop_stored('s')", "55P03")
        other.execute("SELECT braid.alter_stored('s', max_staleness => '1 ms')")
    assert db.value(TOTAL) == 100
    db.execute("COMMIT")
    assert db.value(TOTAL) == 200


def test_repeatable_read_that_began_at_the_sources_stays_there(db, source):
    create(db, "cache")
    source.execute("UPDATE t SET x = 2")
    enable = "SELECT braid.alter_stored('s', enabled => true)"
    with db.another() as other:
        other.execute(enable.replace("true", "false"))
        db.execute(f"PREPARE q AS {TOTAL}")
        db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        assert db.value("EXECUTE q") == 200
        other.execute(enable)
    assert [db.value(query) for query in (TOTAL, "EXECUTE q", "EXECUTE q")] == [200] * 3
    db.execute("COMMIT")
    assert db.value(TOTAL) == 100
    wait_until(lambda: db.value("EXECUTE q") == 100, "the kept plan to take up the cache")


@kinds
def test_repeatable_read_stays_at_the_sources_if_max_staleness_is_raised(db, source, kind):
    create(db, kind, max_staleness="1 millisecond")
    source.execute("UPDATE t SET x = 2")
    db.execute(f"PREPARE q AS {TOTAL}; EXECUTE q")
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert db.value("EXECUTE q") == 200
    with db.another() as other:
        other.execute("SELECT braid.alter_stored('s', max_staleness => '1 day')")
    assert [db.value(query) for query in (TOTAL, "EXECUTE q", TOTAL)] == [200] * 3
    db.execute("COMMIT")
    assert db.value(TOTAL) == 100


def test_repeatable_read_keeps_rows_that_grow_too_old(db, source):
    create(db, "cache", max_staleness="2 seconds")
    source.execute("UPDATE t SET x = 2")
    db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    first = db.value(TOTAL)
    with db.another() as other:
        wait_until(lambda: other.value(TOTAL) == 200, "the cache to grow too old")
    assert db.value(TOTAL) == first


@places
def test_a_load_that_fails_midway_leaves_the_old_rows(hub, source, server):
    source.execute("CREATE TABLE last AS SELECT 0 AS n; "
                   "CREATE VIEW t AS SELECT n AS id, 1 + 0 / (n - (TABLE last)) AS x FROM generate_series(1, 20000) n")
    hub.link("t", "id int, x int")
    create(hub, "cache", server=server)
    source.execute("UPDATE last SET n = 15000")
    for atomic in (True, False):
        hub.error(f"SELECT braid.refresh('s', atomic => {atomic})", "22012")
        assert (hub.value(TOTAL), listed(hub.another(), "last_error")) == (20000, "division by zero")
    source.execute("UPDATE last SET n = 0")
    hub.execute("SELECT braid.refresh('s')")
    assert listed(hub, "last_error") is None


@places
def test_a_source_that_dies_during_a_load_leaves_the_old_rows(hub, source, new_proxy, server):
    source.execute("CREATE TABLE t AS SELECT n AS id, 1 AS x FROM generate_series(1, 20000) n")
    proxy = new_proxy(source.port)
    hub.add_server("far", source, port=proxy.port)
    hub.link("t", "id int, x int", "far")
    create(hub, "cache", server=server)
    source.execute("UPDATE t SET x = 2")
    proxy.cut(after_bytes=100000)
    hub.error("SELECT braid.refresh('s')", "08006")
    assert hub.value(TOTAL) == 20000 and '"far"' in listed(hub, "last_error")


def test_progress(hub, source):
    source.execute("""CREATE VIEW t AS SELECT n AS id FROM generate_series(1, 50000) n
                      UNION ALL SELECT 0 FROM pg_advisory_xact_lock(1); SELECT pg_advisory_lock(1)""")
    hub.link("t", "id int")
    loader = threading.Thread(target=create, args=(hub.another(), "cache"))
    loader.start()
    try:
        wait_until(lambda: hub.rows("SELECT name, phase, rows > 0 FROM braid.progress") == [("s", "loading", True)],
                   "progress")
    finally:
        source.execute("SELECT pg_advisory_unlock(1)")
        loader.join()
    assert hub.rows("TABLE braid.progress") == []


def test_a_stored_answer_needs_no_source(hub, new_source, new_proxy):
    source = new_source()
    proxy = new_proxy(source.port)
    hub.add_server("source", source, port=proxy.port)
    fill(hub, source)
    create(hub, "summary")
    proxy.freeze()
    proxy.reset_counters()
    assert hub.another().value(f"{TOTAL} WHERE kind < 'k1'") == 34
    assert proxy.connections == 0
    proxy.thaw()


@kinds
def test_queries_do_without_a_server_that_holds_a_result(db, source, new_source, new_proxy, kind):
    other = new_source()
    proxy = new_proxy(other.port)
    db.add_server("far", other, port=proxy.port, latency_ms=0)
    db.add_server("near", other, latency_ms=0.001)
    create(db, kind, "first", server="far")
    source.execute("UPDATE t SET x = 2")
    create(db, kind, "second", server="near")
    source.execute("UPDATE t SET x = 3")
    db.execute(f"PREPARE q AS {TOTAL}")
    assert db.value("EXECUTE q") == 100
    proxy.close()
    assert db.value("EXECUTE q") == 200
    other.execute(f"DROP TABLE {', '.join(source_tables(other))}")
    assert db.value("EXECUTE q") == db.value(TOTAL) == 300
    db.execute("SELECT braid.refresh('second', matching => 'day IS NULL')")
    assert (db.value(TOTAL), used(db)) == (300, ["second"])


def test_a_replaced_table_is_dropped_later(db, source):
    create(db, "cache", server="source")
    db.execute("SELECT braid.refresh('s')")
    assert len(source_tables(source)) == 2
    db.execute("""UPDATE braid.stored_state SET version = version - 60 * 1000 * 1000;
                  SELECT braid.alter_stored('s', refresh_every => '1 day')""")
    wait_until(lambda: len(source_tables(source)) == 1, "the old table to go")
    source.execute("UPDATE t SET x = 2")
    assert (db.value(TOTAL), listed(db, "last_error")) == (100, None)


@pytest.fixture
def mariadb(db, new_odbc, cleanup):
    """Counts the tables of the server "other"."""
    other = new_odbc("mariadb")
    cleanup.callback(other.close)
    other.add_to(db, "other")
    db.link("tables", "n bigint", "other",
            query="SELECT count(*) AS n FROM information_schema.tables WHERE table_schema = database()")
    return lambda: db.value("TABLE tables")


def test_a_load_that_does_not_commit_leaves_no_table_behind(db, mariadb):
    db.error("SELECT braid.create_summary('s', 'SELECT sum(1 / id) FROM t', '1 day', server => 'other')", "22012")
    db.execute("BEGIN; SELECT braid.create_cache('c', 't', '1 day', server => 'other'); ROLLBACK")
    wait_until(lambda: mariadb() == 0, "the tables to go")


@pytest.mark.parametrize("server", ["source", "other"])
def test_two_loads_in_one_transaction_disturb_no_reader(db, source, mariadb, server):
    create(db, "cache", server=server)
    source.execute("UPDATE t SET x = 2")
    db.execute("BEGIN; SELECT braid.refresh('s'); SELECT braid.refresh('s')")
    assert db.another(options="-c statement_timeout=30s").value(TOTAL) == 100
    db.execute("COMMIT")
    assert (db.value(TOTAL), used(db)) == (200, ["s"])
    wait_until(lambda: len(source_tables(source)) + mariadb() == 2, "the first load's table to go")


def test_the_schedule_survives_a_restart_and_backs_off(new_postgres, new_source):
    server = new_postgres(shared_preload_libraries="braid_fdw")
    hub, source = server.create_database(), new_source()
    hub.execute("CREATE EXTENSION braid_fdw")
    hub.add_server("source", source)
    fill(hub, source)
    create(hub, "summary", refresh_every="0.2 seconds")
    source.execute("UPDATE t SET x = 2")
    wait_until(lambda: hub.value(TOTAL) == 200, "a refresh")
    server.stop()
    source.execute("UPDATE t SET x = 3")
    server.start()
    hub = server.connect(hub.name)
    wait_until(lambda: hub.value(TOTAL) == 300, "a refresh after the restart")
    source.execute("DROP TABLE t")
    wait_until(lambda: listed(hub, "last_error"), "a failure")
    wait_until(lambda: listed(hub, "next_refresh - now() > '1 second'"), "a pause")
    assert (hub.value(TOTAL), used(hub)) == (300, ["s"])
    hub.execute("SELECT braid.alter_stored('s', enabled => false)")
    activity = hub.rows("SELECT hits, last_error FROM braid.stored")
    server.stop()
    server.start()
    assert server.connect(hub.name).rows("SELECT hits, last_error FROM braid.stored") == activity
