"""The engine's process: starting, ending, failing, cancelling and its limits. Offload gives it work."""

import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
from psycopg.errors import QueryCanceled

from harness import wait_until
from soak_engine import Soak

QUICK = "SELECT count(*) FROM remote r JOIN here h USING (n)"
ENDLESS = "SELECT count(*) FROM remote a, here b, here c WHERE a.n <> b.n AND b.n <> c.n AND a.n <> c.n"
MANY_ROWS = "SELECT a.n, b.n FROM remote a JOIN here b ON a.n <> b.n"
MANY_GROUPS = """SELECT count(*) FROM (SELECT DISTINCT a.n, b.n FROM remote a JOIN here b ON a.n <> b.n
                                       WHERE a.n <= 300) pairs"""
ROWS = 10000


@pytest.fixture
def new_engine_hub(new_postgres, new_source):
    """new_engine_hub(**settings) gives a server and a session on it, whose joins all run in the engine."""
    def create(**settings):
        server = new_postgres(shared_preload_libraries="braid_fdw", statement_timeout="30s",
                              **{"braid.offload": "always"}, **settings)
        source, hub = new_source(), server.connect()
        source.execute(f"CREATE TABLE remote AS SELECT generate_series(1, {ROWS}) AS n")
        hub.execute(f"CREATE EXTENSION braid_fdw; CREATE TABLE here AS SELECT generate_series(1, {ROWS}) AS n")
        hub.add_server("source", source)
        hub.link("remote", "n int")
        return server, hub
    return create


def engine_pid(hub):
    return hub.value("SELECT pid FROM braid.engine")


def is_alive(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    return False


def processor_ticks(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return int(user) + int(system)


def is_idle(pid):
    before = processor_ticks(pid)
    time.sleep(0.1)
    return processor_ticks(pid) == before


def once_busy(pid, action):
    def run():
        start = processor_ticks(pid)
        wait_until(lambda: processor_ticks(pid) > start + 10, "the engine to work")
        action()
    thread = threading.Thread(target=run)
    thread.start()
    return thread


def test_one_engine_starts_on_demand_and_ends_with_the_hub(new_engine_hub):
    server, hub = new_engine_hub(**{"braid.engine_memory": "200MB", "braid.engine_threads": 1})
    assert hub.rows("SELECT state, pid FROM braid.engine") == [("stopped", None)]
    assert hub.value(QUICK) == ROWS
    pid = engine_pid(hub)
    assert hub.rows("SELECT state, threads, memory_limit FROM braid.engine") == [("running", 1, 200 * 2**20)]
    assert len(os.sched_getaffinity(pid)) == 1
    with hub.another() as other:
        assert other.value(QUICK) == ROWS and engine_pid(other) == pid
    server.stop("immediate")
    wait_until(lambda: not is_alive(pid), "the engine to end")


def test_a_crash_fails_only_the_statement_that_used_it(new_engine_hub):
    server, hub = new_engine_hub()
    bystander = hub.another()
    assert bystander.value(QUICK) == ROWS
    pid = engine_pid(bystander)

    def kill_twice():  # a statement that has given no row is tried once more
        os.kill(pid, signal.SIGSEGV)
        second = wait_until(lambda: not is_alive(pid) and engine_pid(bystander), "the second engine")
        once_busy(second, lambda: os.kill(second, signal.SIGSEGV)).join()

    killer = once_busy(pid, kill_twice)
    assert "engine's process has ended" in hub.error(ENDLESS, "08006").diag.message_detail
    killer.join()
    assert hub.value(QUICK) == bystander.value(QUICK) == ROWS and engine_pid(hub) != pid
    assert f"process {pid} was ended" in server.log() and "reinitializing" not in server.log()


def test_work_ends_with_a_cancel_or_with_its_session(new_engine_hub):
    _, hub = new_engine_hub()
    hub.value(QUICK)
    pid = engine_pid(hub)
    canceller = once_busy(pid, hub.cancel)
    hub.error(ENDLESS, "57014")
    canceller.join()
    wait_until(lambda: is_idle(pid), "the engine to rest")
    doomed = hub.another()
    killer = once_busy(pid, lambda: hub.execute("SELECT pg_terminate_backend(%s)", [doomed.info.backend_pid]))
    with pytest.raises(Exception, match="terminating connection"):
        doomed.execute(ENDLESS)
    killer.join()
    wait_until(lambda: is_idle(pid), "the engine to rest")
    assert hub.value(QUICK) == ROWS and engine_pid(hub) == pid


def test_the_engine_waits_for_a_slow_reader(new_engine_hub):
    _, hub = new_engine_hub()
    hub.execute(f"BEGIN; DECLARE pairs CURSOR FOR {MANY_ROWS}")
    assert len(hub.rows("FETCH 10 FROM pairs")) == 10
    pid = engine_pid(hub.another())
    wait_until(lambda: is_idle(pid), "the engine to wait")
    assert hub.another().value("SELECT memory FROM braid.engine") < 200 * 2**20  # all the rows take 800 MB
    assert len(hub.rows("FETCH 300000 FROM pairs")) == 300000
    assert hub.value(QUICK) == ROWS
    hub.execute("CLOSE pairs; COMMIT")


def test_large_work_spills_until_the_disk_limit(new_engine_hub):
    server, hub = new_engine_hub(**{"braid.engine_memory": "48MB", "braid.engine_threads": 1})
    assert hub.value(MANY_GROUPS) == 300 * (ROWS - 1)
    server.configure(**{"braid.engine_disk": "1MB"})
    hub.execute("SELECT pg_reload_conf()")
    wait_until(lambda: hub.value("SELECT disk_limit FROM braid.engine") == 2**20, "the reload")
    assert "braid.engine_disk" in hub.error(MANY_GROUPS, "53100").diag.message_hint
    assert hub.value(QUICK) == ROWS


def test_extremes_of_text_outlast_a_spill(new_engine_hub):
    _, hub = new_engine_hub(**{"braid.engine_memory": "64MB"})
    hub.link("words", "g bigint, w text", "braid_engine",
             query="SELECT n * 1000003 AS g, 'w' || n % 10 AS w FROM range(1000000) r(n)")
    sql = """SELECT count(*) FROM (SELECT min(w COLLATE "C.utf8") FROM words GROUP BY g) m WHERE min = 'w7'"""
    assert hub.value(sql) == 100000
    assert "braid_min" in hub.plan(sql).remote_sql[0]


def test_long_extremes_of_text_count_as_memory_until_their_statement_ends(new_engine_hub):
    _, hub = new_engine_hub(**{"braid.engine_memory": "100MB"})
    hub.link("words", "n bigint, w text", "braid_engine",
             query="SELECT n, repeat('w', 100) || n AS w FROM range(1000000) r(n)")
    sql = """SELECT count(max) FROM (SELECT max(w COLLATE "C.utf8") FROM words WHERE n < {} GROUP BY n) m"""
    assert "min and max" in hub.error(sql.format(1000000), "53200").diag.message_detail
    assert hub.value(sql.format(150000)) == 150000


def test_a_cancel_at_any_moment_leaves_the_session_usable(hub):
    hub.link("prices", "p numeric(15, 2)", "braid_engine",
             query="SELECT 9999999999999::DECIMAL(15, 2) AS p FROM range(3)")
    overflows_at_first = "SELECT sum(p * p) FROM prices"
    total = hub.value(overflows_at_first)
    for attempt in range(200):
        with suppress(QueryCanceled):
            hub.execute(f"SET LOCAL statement_timeout = {1 + attempt % 5}; {overflows_at_first}")
    assert hub.value(overflows_at_first) == total == 3 * 9999999999999**2
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SAVEPOINT cancelled")
    for attempt in range(200):
        with suppress(QueryCanceled):
            hub.execute(f"SET statement_timeout = {1 + attempt % 5}; {overflows_at_first}; SELECT pg_sleep(60)")
        hub.execute("ROLLBACK TO cancelled")
        assert hub.value(overflows_at_first) == total


def test_without_the_library_the_error_says_how_to_get_it(new_engine_hub):
    _, hub = new_engine_hub(**{"braid.engine_library": "/nowhere/libduckdb.so"})
    error = hub.error("SELECT braid.create_cache('c', 'remote', max_staleness => '1 hour', server => 'braid_engine')")
    assert "/nowhere/libduckdb.so" in str(error) and "braid.engine_library" in error.diag.message_hint
    hub.execute("SET braid.offload = auto")
    assert hub.value(QUICK) == ROWS


def test_damaged_storage_is_replaced(new_engine_hub):
    server, hub = new_engine_hub()
    hub.value(QUICK)
    pid = engine_pid(hub)
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_alive(pid), "the engine to end")
    (storage,) = server.data.glob("*/storage.duckdb")
    storage.write_bytes(b"not a database" * 1000)
    assert hub.value(QUICK) == ROWS


def test_a_kept_plan_is_not_used_on_other_rows(hub, source):
    source.execute("CREATE TABLE t AS SELECT generate_series(1, 10) AS n")
    hub.link("t", "n int", primary_key="n")
    hub.execute("SELECT braid.create_cache('c', 't', max_staleness => '1 hour', server => 'braid_engine', "
                "incremental_key => 'n', add_newer_rows => false)")
    query = "SELECT count(*), max(n) FROM t WHERE n > 5"
    assert hub.rows(query) == hub.rows(query) == [(5, 10)]
    source.execute("INSERT INTO t VALUES (100000)")
    hub.another().execute("SELECT braid.refresh('c')")
    assert hub.rows(query) == [(6, 100000)] and hub.plan(query).servers == ["braid_engine"]


def test_answers_from_files_are_right_or_errors_while_the_engine_is_killed():
    with Soak(seed=1, clients=4) as soak:
        soak.run(kills=5)
        assert soak.audit() == []
