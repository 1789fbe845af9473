"""Queries on a replica group when one of its servers is out of reach."""

import pytest

from harness import wait_until

COUNT = "SELECT count(*), min(copy) FROM days"


@pytest.fixture
def proxy(hub, new_source, new_proxy):
    """Stands before the replica that the planner prefers. Each replica's rows say which it is."""
    for name, table, latency in (("near", "days", 1), ("far", "days_far", 300)):
        source = new_source()
        source.execute(f"CREATE TABLE days AS SELECT generate_series(1, 20000) AS id, '{name}'::text AS copy")
        if name == "near":
            proxy = new_proxy(source.port)
        hub.add_server(name, source, port=proxy.port if name == "near" else source.port, latency_ms=latency)
        hub.link(table, "id int, copy text", name, table_name="days", replica_group="days")
    return proxy


def test_a_prepared_statement_goes_on_at_another_replica(hub, proxy):
    hub.execute(f"SET plan_cache_mode = force_generic_plan; PREPARE p AS {COUNT}")
    assert hub.rows("EXECUTE p") == [(20000, "near")]
    proxy.close()
    assert hub.rows("EXECUTE p") == [(20000, "far")]


def test_only_one_session_waits_and_the_replica_is_tried_again(hub, proxy):
    hub.execute("ALTER SERVER near OPTIONS (connect_timeout '2')")
    proxy.freeze()
    with hub.another() as other:
        def is_avoided():  # for two seconds, and twice as long after each further failure
            assert hub.rows(COUNT) == [(20000, "far")]
            return other.plan(COUNT).servers == ["far"]
        wait_until(is_avoided)
        proxy.thaw()
        wait_until(lambda: other.rows(COUNT) == [(20000, "near")], "the replica to be used again")


def test_no_failover_once_rows_have_been_seen(hub, proxy):
    hub.execute(f"BEGIN ISOLATION LEVEL REPEATABLE READ; PREPARE p AS {COUNT}; EXECUTE p")
    proxy.close()
    assert hub.error("EXECUTE p").sqlstate.startswith("08")
    hub.execute("ROLLBACK")


def test_writes_and_locks_do_not_fail_over(hub, proxy):
    proxy.close()
    for statement in ("DELETE FROM days", "INSERT INTO days VALUES (0)", "SELECT FROM days FOR UPDATE"):
        hub.error(statement, "08001")
    assert hub.rows(COUNT) == [(20000, "far")]
