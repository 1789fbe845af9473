"""Remote transactions that write: savepoints, atomic commit, and what is left in doubt by a failure."""

from contextlib import contextmanager

import psycopg
import pytest

from harness import wait_until
from harness.sources import hub_backends, in_background
from soak import Bank

TABLE = "CREATE TABLE t (id int UNIQUE DEFERRABLE INITIALLY DEFERRED)"
BOTH = "INSERT INTO a VALUES (1); INSERT INTO b VALUES (1)"


def link(hub, name, source, **settings):
    source.execute(TABLE)
    hub.add_server(name, source, **settings)
    hub.link(name, "id int", name, table_name="t")
    return source


def prepared(source):
    return source.column("SELECT gid FROM pg_prepared_xacts WHERE database = current_database()")


@contextmanager
def commit_held_up(hub, a, b):
    """Within the block, a has prepared and b waits in its PREPARE TRANSACTION. Yields the commit's outcome."""
    def commit():
        try:
            hub.execute(BOTH)
        except psycopg.Error as error:
            return error
    blocker = b.another()
    blocker.execute("BEGIN; INSERT INTO t VALUES (1)")
    with in_background(commit) as outcome:
        try:
            wait_until(lambda: prepared(a) and b.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            wait_until(lambda: not hub_backends(a, "wait_event IS DISTINCT FROM 'ClientRead'"), "a to have answered")
            yield outcome
        finally:
            blocker.close()


@pytest.fixture
def a(hub, new_source):
    return link(hub, "a", new_source())


@pytest.fixture
def b(hub, new_source):
    return link(hub, "b", new_source())


def test_savepoints_undo_their_own_share(hub, a):
    hub.execute("""BEGIN; SAVEPOINT one; SAVEPOINT two; INSERT INTO a VALUES (1); RELEASE two;
        SAVEPOINT three; INSERT INTO a VALUES (2); ROLLBACK TO three; INSERT INTO a VALUES (3); RELEASE three""")
    assert hub.column("SELECT id FROM a ORDER BY id") == [1, 3]
    hub.execute("ROLLBACK TO one; INSERT INTO a VALUES (4); COMMIT")
    assert a.column("TABLE t") == [4]


def test_an_update_sees_what_was_committed_since_the_transaction_began(hub, a):
    hub.execute("BEGIN; INSERT INTO a VALUES (1)")
    a.execute("INSERT INTO t VALUES (2)")
    hub.execute("UPDATE a SET id = id + 10; COMMIT")
    assert a.column("SELECT id FROM t ORDER BY id") == [11, 12]


def test_a_write_that_waits_for_the_sessions_own_lock_is_a_deadlock(hub, a):
    hub.execute("CREATE ROLE twin SUPERUSER; CREATE USER MAPPING FOR twin SERVER a OPTIONS (user 'postgres')")
    a.execute("INSERT INTO t VALUES (1)")
    hub.execute("BEGIN; SET LOCAL statement_timeout = '20s'; UPDATE a SET id = 2; SET LOCAL ROLE twin")
    hub.error("UPDATE a SET id = 3", "40P01")
    hub.execute("ROLLBACK; DROP USER MAPPING FOR twin SERVER a")


def test_so_is_one_through_two_servers_for_one_database(hub, a):
    hub.add_server("again", a)
    hub.link("again", "id int", "again", table_name="t")
    a.execute("INSERT INTO t VALUES (1)")
    hub.execute("BEGIN; SET LOCAL statement_timeout = '20s'; UPDATE a SET id = 2")
    hub.error("UPDATE again SET id = 3", "40P01")


def test_lost_writes_fail_the_commit(hub, a):
    hub.execute("CREATE TABLE here (id int)")
    hub.execute("BEGIN; INSERT INTO here VALUES (1); INSERT INTO a VALUES (1)")
    a.execute("SELECT pg_terminate_backend(%s, 5000)",
              hub.column("SELECT remote_pid FROM braid.connections WHERE has_written"))
    hub.error("COMMIT", "08006")
    assert hub.rows("TABLE here") == a.rows("TABLE t") == []


@pytest.mark.parametrize("failing", ["a", "b", "here"])
def test_a_failure_at_commit_changes_nothing(hub, a, b, failing):
    hub.execute(TABLE.replace(" t ", " here "))
    hub.error(f"{BOTH}; INSERT INTO here VALUES (1); INSERT INTO {failing} VALUES (1)", "23505")
    wait_until(lambda: prepared(a) == prepared(b) == [])
    assert hub.rows("TABLE here") == a.rows("TABLE t") == b.rows("TABLE t") == []


def test_one_database_needs_no_two_phase_commit(hub, a, b):
    hub.execute("INSERT INTO a SELECT 1 UNION ALL TABLE b")
    assert not hub.value("SELECT is_called FROM braid.last_two_phase_commit")


def test_a_write_that_could_not_commit_atomically_is_refused(hub, a, new_postgres):
    plain = link(hub, "plain", new_postgres(max_prepared_transactions=0).connect())
    hub.execute("CREATE TABLE here (id int); CREATE SEQUENCE numbers; CREATE TEMP TABLE scratch (id int)")
    for first, second in (("a", "plain"), ("plain", "a"), ("here", "plain"), ("plain", "here")):
        hub.execute(f"BEGIN; INSERT INTO {first} VALUES (1)")
        assert "max_prepared_transactions" in hub.error(f"INSERT INTO {second} VALUES (1)", "0A000").diag.message_hint
        hub.execute("ROLLBACK")
    hub.execute("INSERT INTO scratch VALUES (1); INSERT INTO plain VALUES (nextval('numbers'))")
    hub.execute("SET LOCAL braid.atomic_commit = off; INSERT INTO plain VALUES (2); INSERT INTO a VALUES (2)")
    assert (plain.column("TABLE t"), a.column("TABLE t")) == ([1, 2], [2])
    plain.close()


def test_the_hub_cannot_prepare_remote_writes(hub, a):
    hub.execute("BEGIN; INSERT INTO a VALUES (1)")
    hub.error("PREPARE TRANSACTION 'mine'", "0A000")
    assert a.rows("TABLE t") == []


def test_a_cancelled_commit_rolls_back_everywhere(hub, a, b):
    with commit_held_up(hub, a, b) as outcome:
        assert hub.another().rows("TABLE braid.in_doubt") == []
        hub.cancel()
        assert outcome.result(30).sqlstate == "57014"
    wait_until(lambda: prepared(a) == prepared(b) == [])
    assert a.rows("TABLE t") == b.rows("TABLE t") == []


@pytest.mark.parametrize("preload", ["braid_fdw", ""])
def test_a_source_that_crashes_after_preparing_commits_later(new_postgres, new_source, preload):
    hub = new_postgres(shared_preload_libraries=preload, **{"braid.resolve_interval": 50}).connect()
    hub.execute("CREATE EXTENSION braid_fdw")
    server = new_postgres()
    a, b = link(hub, "a", server.connect()), link(hub, "b", new_source())
    with commit_held_up(hub, a, b) as outcome:
        server.stop("immediate")
    assert outcome.result() is None and "could not commit prepared" in hub.notices[-1]
    assert hub.rows("SELECT server, gid FROM braid.in_doubt") == [("a", None)]
    server.start()
    with server.connect() as a:
        wait_until(lambda: a.column("TABLE t") == b.column("TABLE t") == [1])
    wait_until(lambda: hub.rows("TABLE braid.in_doubt") == [])


@pytest.mark.parametrize("preload", ["braid_fdw", ""])
def test_a_hub_that_crashes_before_deciding_rolls_back(new_postgres, new_source, preload):
    server = new_postgres(shared_preload_libraries=preload, **{"braid.resolve_interval": 50})
    hub = server.connect()
    hub.execute("CREATE EXTENSION braid_fdw")
    a, b = link(hub, "a", new_source()), link(hub, "b", new_source())
    with commit_held_up(hub, a, b):
        server.stop("immediate")
    wait_until(lambda: prepared(b))
    server.start()
    if not preload:
        with server.connect() as hub:
            hub.execute("SELECT pg_current_xact_id()")  # must not be taken for the lost transaction
            assert hub.column("SELECT outcome FROM braid.in_doubt") == ["rollback", "rollback"]
            assert hub.value("SELECT braid.resolve()") == 2
    wait_until(lambda: prepared(a) == prepared(b) == [])
    assert a.rows("TABLE t") == b.rows("TABLE t") == []


def test_money_survives_random_failures():
    with Bank(seed=1, clients=6) as bank:
        bank.run(faults=8)
        assert bank.audit() == []
