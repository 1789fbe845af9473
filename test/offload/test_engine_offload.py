"""The hub's heavy work, run by the embedded engine on inputs that the hub streams to it."""

import pytest

from harness import wait_until
from harness.database import LOCAL_LATENCY_MS

SALES = """SELECT n AS id, n % 7 AS customer_id, (n / 100.0)::numeric(9,2) AS amount,
                  timestamp '2026-01-01' + n * interval '1 hour' AS sold_at FROM generate_series(1, 3000) n"""
CUSTOMERS = "SELECT n AS id, (ARRAY['x', 'X', NULL])[n % 3 + 1] AS country FROM generate_series(1, 5) n"
QUERY = """SELECT country, count(*), sum(amount)::text, max(sold_at)::text
           FROM sales s JOIN customer c ON c.id = customer_id GROUP BY country ORDER BY country"""
MANY_GROUPS = "SELECT count(*), sum(n) FROM (SELECT id, count(*) AS n FROM both_halves GROUP BY id, amount) groups"


@pytest.fixture
def shop(hub, source, new_source):
    """sales and more_sales are at two sources, and customer on the hub."""
    other = new_source()
    hub.add_server("other", other, latency_ms=LOCAL_LATENCY_MS)
    for db, name, server in ((source, "sales", "source"), (other, "more_sales", "other")):
        db.execute(f"CREATE TABLE {name} AS {SALES}; ANALYZE")
        hub.link(name, "id int, customer_id int, amount numeric(9,2), sold_at timestamp", server)
    hub.execute(f"""CREATE TABLE customer AS {CUSTOMERS}; ANALYZE sales, more_sales, customer;
                    CREATE VIEW both_halves AS TABLE sales UNION ALL TABLE more_sales""")
    return hub


def with_offload(hub, mode, sql):
    hub.execute(f"SET braid.offload = {mode}")
    return hub.rows(sql)


def pretend_large(hub):
    hub.execute("UPDATE pg_class SET reltuples = 3e6, relpages = 20000 WHERE relname IN ('sales', 'more_sales')")


def said(plan, key):
    return " ".join(node[key] for node in plan.nodes if key in node)


def temporary_files(hub):
    return hub.value("SELECT count(*) FROM pg_ls_tmpdir()")


def test_inputs_are_streamed_to_the_engine(shop):
    right = with_offload(shop, "never", QUERY)
    assert with_offload(shop, "always", QUERY) == right
    plan = shop.plan(QUERY, analyze=True)
    assert plan.servers == ["braid_engine"] and said(plan, "Switched Strategy") == ""
    assert sorted(one["From"] for one in plan.listed("Streamed Inputs")) == [["source"], ["the hub"]]
    assert temporary_files(shop) == 0


def test_what_reads_an_outer_row_stays_on_the_hub(shop):
    query = """
        SELECT id, (SELECT min(abs(ranked.id)) FROM (
            SELECT s.id, rank() OVER (ORDER BY s.sold_at) AS place FROM sales s JOIN more_sales USING (amount)) ranked
            WHERE place = 1 AND ranked.id = c.id)
        FROM customer c WHERE id < 3 ORDER BY id"""
    assert with_offload(shop, "always", query) == with_offload(shop, "never", query) == [(1, 1), (2, None)]
    shop.execute("SET braid.offload = always")
    assert "braid_engine" in shop.plan(query).servers


def test_only_heavy_work_is_offloaded_by_default(shop):
    right = shop.rows(MANY_GROUPS)
    assert shop.plan(MANY_GROUPS).servers == ["other", "source"] and said(shop.plan(MANY_GROUPS), "Offload") == ""
    pretend_large(shop)
    plan = shop.plan(MANY_GROUPS)
    assert plan.servers == ["braid_engine"] and said(plan, "Offload").startswith("to braid_engine")
    assert shop.rows(MANY_GROUPS) == right
    assert "braid_engine" not in shop.plan("SELECT customer_id, sum(amount) FROM both_halves GROUP BY 1").servers
    assert "braid_engine" not in shop.plan("SELECT * FROM sales JOIN more_sales USING (id) LIMIT 5").servers


@pytest.mark.parametrize("change", ["amount = 'NaN'", "sold_at = '294276-01-01'"])
def test_a_value_that_the_engine_lacks_keeps_the_work_on_the_hub(shop, source, change):
    source.execute(f"UPDATE sales SET {change} WHERE id = 1")
    right = with_offload(shop, "never", QUERY)
    assert with_offload(shop, "always", QUERY) == right
    assert "cannot hold" in said(shop.plan(QUERY, analyze=True), "Switched Strategy")
    assert temporary_files(shop) == 0


def test_any_role_may_offload_what_it_can_read_through_a_view(shop):
    right = shop.rows(MANY_GROUPS)
    pretend_large(shop)
    shop.execute("CREATE ROLE analyst; GRANT SELECT ON both_halves TO analyst; SET ROLE analyst")
    assert shop.plan(MANY_GROUPS).servers == ["braid_engine"]
    assert shop.rows(MANY_GROUPS) == right
    shop.execute("RESET ROLE; DROP OWNED BY analyst")


def test_without_room_for_the_inputs_the_hub_does_the_work(shop):
    right = shop.rows(MANY_GROUPS)
    pretend_large(shop)
    shop.execute("SET temp_file_limit = '10kB'")
    assert shop.rows(MANY_GROUPS) == right
    assert "ran without the engine" in said(shop.plan(MANY_GROUPS, analyze=True), "Switched Strategy")
    assert temporary_files(shop) == 0


def test_a_transaction_sees_its_own_writes(shop):
    shop.execute("BEGIN; DELETE FROM sales WHERE id > 100; INSERT INTO customer VALUES (6, 'new')")
    right = with_offload(shop, "never", QUERY)
    assert with_offload(shop, "always", QUERY) == right and ("new", 14) in [row[:2] for row in right]
    shop.execute("ROLLBACK")


def test_an_error_in_an_input_leaves_no_file(shop):
    shop.execute("SET braid.offload = always")
    shop.error("SELECT count(*) FROM sales s JOIN (SELECT 1 / (id - 5) AS k FROM customer) c ON k = s.id", "22012")
    wait_until(lambda: temporary_files(shop) == 0, "the files to go")


def test_inputs_of_several_parts_arrive_whole(hub, source):
    source.execute("CREATE TABLE wide AS SELECT n, repeat(md5(n::text), 4) AS word FROM generate_series(1, 60000) n")
    hub.link("wide", "n int, word text")
    hub.execute("CREATE TABLE numbers AS SELECT n, md5(n::text) AS word FROM generate_series(1, 60000) n")
    query = "SELECT count(*), sum(n), count(DISTINCT w.word) FROM wide w JOIN numbers USING (n)"
    assert with_offload(hub, "always", query) == [(60000, 60000 * 60001 // 2, 60000)]
    assert hub.plan(query).servers == ["braid_engine"]


def test_a_negative_zero_keeps_its_sign(hub, source):
    source.execute("CREATE TABLE readings (id, x) AS VALUES (1, '-0'::float8), (2, 1)")
    hub.link("readings", "id int, x float8")
    hub.execute("CREATE TABLE wanted (id) AS VALUES (1), (2)")
    query = "SELECT x, sum(id) OVER (PARTITION BY x) FROM readings JOIN wanted USING (id) ORDER BY x"
    assert str(with_offload(hub, "always", query)) == "[(-0.0, 1), (1.0, 2)]"
