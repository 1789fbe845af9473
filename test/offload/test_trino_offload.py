"""Joins and aggregates across sources, run by a real Trino."""

import os
import signal
import uuid
from contextlib import suppress

import pytest

from harness import free_port, wait_until
from harness.trino import USER, Trino, TrinoError

SALES = "SELECT n % 7 AS customer_id, (n / 100.0)::numeric(9,2) AS amount FROM generate_series(1, 3000) n"
CUSTOMERS = "SELECT n AS id, (ARRAY['x', 'X', NULL])[n % 3 + 1] AS country FROM generate_series(1, 5) n"
QUERY = """SELECT country, count(*), sum(amount)::text, avg(amount)::text
           FROM sales JOIN customer ON id = customer_id GROUP BY country ORDER BY country"""
SLOW = "SELECT count(*) FROM huge JOIN customer ON id = custkey % 7"


def furnish(trino, hub, source):
    """sales is at a source that Trino can read, and customer on the hub."""
    catalog = "c" + uuid.uuid4().hex
    source.execute(f"CREATE TABLE sales AS {SALES}; ANALYZE")
    trino.add_catalog(catalog, source)
    trino.add_server(hub, "mpp")
    trino.add_server(hub, "tpch", catalog="tpch", offload_catalog="tpch")
    hub.link("sales", "customer_id int, amount numeric(9,2)")
    hub.link("huge", "custkey bigint", "tpch", schema_name="sf1000", table_name="orders")
    hub.execute(f"""ALTER SERVER source OPTIONS (offload_catalog '{catalog}'); CREATE TABLE customer AS {CUSTOMERS};
                    ANALYZE sales, customer""")


def offload(hub, mode="always"):
    hub.execute(f"SET braid.offload_server = mpp; SET braid.offload = {mode}")
    return hub


@pytest.fixture
def right(trino, hub, source):
    """The answer to QUERY."""
    furnish(trino, hub, source)
    answer = hub.rows(QUERY)
    offload(hub)
    return answer


def said(plan, key):
    return " ".join(node[key] for node in plan.nodes if key in node)


def is_clean(trino):
    with suppress(TrinoError):  # until Trino notices a dead worker, it may give that one these queries too
        return not trino.scratch_tables() and not trino.running("sf1000")


def await_slow_join(trino):
    wait_until(lambda: len(trino.scratch_tables()) == 1 and trino.running("sf1000"), "the join")


def test_inputs_are_read_directly_or_streamed(trino, hub, right):
    plan = hub.plan(QUERY)
    assert plan.servers == ["mpp"] and plan.listed("Reads Directly") == ["source"]
    assert [one["From"] for one in plan.listed("Streamed Inputs")] == [["the hub"]]
    assert hub.rows(QUERY) == right
    hub.execute("ALTER SERVER source OPTIONS (DROP offload_catalog)")
    plan = hub.plan(QUERY)
    assert any("sum(r1.amount)" in one.get("Remote SQL", "") for one in plan.listed("Streamed Inputs"))
    assert hub.rows(QUERY) == right
    wait_until(lambda: not trino.scratch_tables(), "the scratch tables to go")


def test_the_transaction_sees_its_own_writes(hub, right):
    count = "SELECT count(*) FROM sales JOIN customer ON id = customer_id"
    hub.execute(f"PREPARE earlier AS {count}")
    before = hub.value("EXECUTE earlier")
    hub.execute("BEGIN; INSERT INTO sales VALUES (1, 1)")
    assert hub.value("EXECUTE earlier") == hub.value(count) == before + 1
    assert hub.plan(count).servers == ["mpp"] and not hub.plan(count).listed("Reads Directly")
    hub.execute("ROLLBACK")


def test_a_value_that_trino_lacks_keeps_the_work_on_the_hub(trino, hub, right):
    hub.execute("ALTER TABLE customer ADD since date DEFAULT 'infinity'")
    query = "SELECT max(since)::text FROM sales JOIN customer ON id = customer_id"
    assert hub.value(query) == "infinity"
    assert "cannot hold" in said(hub.plan(query, analyze=True), "Switched Strategy")


def test_only_marked_users_have_sources_read_for_them(hub, right):
    hub.execute(f"""
        CREATE ROLE reader; GRANT SELECT ON sales, customer TO reader;
        CREATE VIEW totals AS {QUERY.replace('::text', '')}; GRANT SELECT ON totals TO reader;
        CREATE USER MAPPING FOR reader SERVER source OPTIONS (user 'postgres', password_required 'false');
        CREATE USER MAPPING FOR reader SERVER mpp OPTIONS (user '{USER}', password_required 'false')""")
    assert "USAGE" in str(hub.error(f"SET ROLE reader; {QUERY}", "55000"))
    hub.execute("GRANT USAGE ON FOREIGN SERVER mpp, source TO reader; SET ROLE reader")
    assert hub.plan(QUERY).servers == ["mpp"] and not hub.plan(QUERY).listed("Reads Directly")
    assert not hub.plan("TABLE totals").listed("Streamed Inputs")  # its rows are not the reader's to see
    mark = "ALTER USER MAPPING FOR reader SERVER source OPTIONS (offload_direct 'true')"
    hub.error(mark, "42501")
    hub.execute(f"RESET ROLE; {mark}; SET ROLE reader")
    assert hub.plan(QUERY).listed("Reads Directly") == ["source"]
    hub.execute("RESET ROLE; ALTER SERVER mpp OWNER TO reader")
    hub.error(QUERY, "55000")


def test_auto_goes_by_cost_and_survives_a_dead_engine(hub, right):
    offload(hub, "auto")
    assert hub.plan(QUERY).servers == ["source"] and said(hub.plan(QUERY), "Offload").startswith("not to mpp")
    # Over so slow a link, the engine is the better reader of a source that is on its own cluster.
    hub.execute("ALTER SERVER mpp OPTIONS (latency_ms '1', parallelism '64'); "
                "ALTER SERVER tpch OPTIONS (bandwidth_mbps '0.001')")
    hub.link("nation", "nationkey bigint", "tpch", schema_name="tiny")
    query = "SELECT count(*) FROM nation JOIN customer ON id = nationkey"
    assert said(hub.plan(query), "Offload").startswith("to mpp: estimated")
    hub.execute("UPDATE pg_foreign_server SET srvoptions = array_replace(srvoptions, 'catalog=memory', 'catalog=none')")
    assert "failed" in said(hub.plan(query, analyze=True), "Switched Strategy")
    assert hub.value(query) == 5

    hub.execute(f"ALTER SERVER mpp OPTIONS (SET url 'http://127.0.0.1:{free_port()}'); PREPARE planned AS {QUERY}")
    offload(hub).error("EXECUTE planned", "08001")
    assert offload(hub, "auto").rows("EXECUTE planned") == right and hub.value(query) == 5


def test_auto_asks_the_engine_only_if_it_could_win_and_waits_little(trino, hub, right, new_proxy):
    def asked():
        return hub.value("SELECT coalesce(sum(statements), 0) FROM braid.stat_servers WHERE server = 'mpp'")

    offload(hub, "auto").execute("ALTER SERVER source OPTIONS (SET latency_ms '60000')")
    assert "with it" in said(hub.plan(QUERY), "Offload") and asked() == 0
    hub.link("nation", "nationkey bigint", "tpch", schema_name="tiny")
    query = "SELECT count(*) FROM nation JOIN customer ON id = nationkey"
    hub.execute("ALTER SERVER tpch OPTIONS (latency_ms '600000')")
    assert said(hub.plan(query), "Offload").startswith("to mpp") and asked() == 2

    proxy = new_proxy(trino.port)
    proxy.freeze()
    hub.execute(f"ALTER SERVER tpch OPTIONS (SET latency_ms '2000', SET url 'http://127.0.0.1:{proxy.port}'); "
                f"ALTER SERVER mpp OPTIONS (SET url 'http://127.0.0.1:{proxy.port}')")
    assert "did not answer" in said(offload(hub.another(), "auto").plan(query), "Offload")


def test_scratch_tables_go_after_a_cancel(trino, hub, right):
    hub.start(SLOW)
    await_slow_join(trino)
    hub.cancel()
    hub.finish_with_error("57014")
    wait_until(lambda: is_clean(trino), "the engine to be clean", 90)


def test_scratch_tables_go_after_a_crash(trino, new_postgres, new_source):
    server = new_postgres(shared_preload_libraries="braid_fdw")
    hub, source = server.create_database(), new_source()
    hub.execute("CREATE EXTENSION braid_fdw")
    hub.add_server("source", source)
    furnish(trino, hub, source)
    offload(hub).execute(f"BEGIN; DECLARE held CURSOR FOR {QUERY}")
    wait_until(lambda: len(trino.scratch_tables()) == 1, "only its own table")
    os.kill(hub.info.backend_pid, signal.SIGKILL)
    wait_until(lambda: not trino.scratch_tables(), "the sweep")


@pytest.mark.timeout(600)
def test_workers_share_the_join_and_may_die(trino, hub, right):
    """Last in the file, as it leaves the cluster with a dead worker."""
    if not isinstance(trino, Trino):
        pytest.skip("it needs a Trino of its own")
    trino.add_workers(2)
    hub.link("orders", "custkey bigint", "tpch", schema_name="tiny")
    query = "SELECT country, count(*) FROM orders JOIN customer ON id = custkey GROUP BY 1 ORDER BY 1"
    on_hub = offload(hub, "never").rows(query)

    def is_shared():  # on a busy machine, Trino may run a query without one of them
        assert offload(hub).rows(query) == on_hub
        query_ids = trino.column("""SELECT query_id FROM system.runtime.queries WHERE source LIKE 'braid %'
                                    AND query LIKE 'WITH%"tiny"."orders"%' ORDER BY created DESC LIMIT 2""")
        return any(trino.nodes_that_joined(query_id) >= {"worker1", "worker2"} for query_id in query_ids)
    wait_until(is_shared, "both workers to join", 120)

    offload(hub).start(SLOW)
    await_slow_join(trino)
    trino.nodes[2].kill()
    assert b"Trino query" in hub.finish().error_message
    wait_until(lambda: is_clean(trino), "the engine to be clean", 90)
