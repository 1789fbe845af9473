"""Which queries read a cache in the engine, and what they ask of it."""

import pytest

from stored.tables import create, reason, used

SALES = "id int, day date, shop int, amount numeric(9, 2)"
BY_REGION = "SELECT region, sum(amount) FROM sales JOIN shop s ON s.id = shop"


@pytest.fixture
def shop(hub, source):
    source.execute(f"""
        CREATE TABLE shop (id int PRIMARY KEY, region text);
        CREATE TABLE sales ({SALES}, PRIMARY KEY (id));
        INSERT INTO shop SELECT n, 'r' || n % 50 FROM generate_series(0, 999) n;
        INSERT INTO sales SELECT n, DATE '2026-01-01' + n % 365, n % 1000, nullif(n % 7, 3)
            FROM generate_series(1, 250000) n;
        ANALYZE""")
    hub.link("shop", "id int, region text", primary_key="id")
    hub.execute(f"""
        CREATE TABLE sales ({SALES}) PARTITION BY RANGE (day);
        CREATE FOREIGN TABLE all_sales PARTITION OF sales DEFAULT SERVER source OPTIONS (table_name 'sales');
        SELECT braid.declare('sales', primary_key => 'id');
        SELECT braid.declare('all_sales', foreign_keys => '(shop) REFERENCES shop');
        ANALYZE shop, sales""")
    return hub


def cache(hub, table):
    create(hub, "cache", table, of=table, server="braid_engine")


def test_reports_run_in_the_engine_and_lookups_at_the_source(shop, source):
    cache(shop, "sales")
    cache(shop, "shop")
    assert shop.value("SELECT min(bytes) FROM braid.stored") > 0
    assert shop.value("SELECT correlation FROM pg_stats WHERE schemaname = 'braid_stored' AND attname = 'day'") > 0.99

    total = "SELECT sum(amount) FROM sales JOIN shop s ON s.id = shop"
    by_order = "find_extreme_by_order"
    two_counts = """SELECT (SELECT count(*) FROM sales WHERE shop = 1 AND ({})),
                           (SELECT count(*) FROM sales WHERE shop = 2 AND ({}))"""
    long_ors = (" OR ".join(f"id BETWEEN {n}000 AND {n}{end}" for n in range(1, 21)) for end in (500, 600))
    for query, rule, fires in ((f"{BY_REGION} GROUP BY 1", "aggregate_early", True),
                               (f"{BY_REGION} WHERE region = 'r1' GROUP BY 1", "aggregate_early", False),
                               ("SELECT max(amount) FROM sales WHERE shop > 9", by_order, True),
                               ("SELECT min(amount) FROM sales WHERE shop > 9", by_order, True),
                               ("SELECT max(amount), count(*) FROM sales WHERE shop > 9", by_order, False),
                               ("SELECT max(amount) FROM sales WHERE shop = 9", by_order, False),
                               (two_counts.format("amount > 1", "amount > 2"), "merge_aggregates", True),
                               (two_counts.format(*long_ors), "merge_aggregates", False),
                               (total, "remove_inner_joins", True)):
        plan = shop.plan(query)
        assert (plan.servers, rule in plan.rules) == (["braid_engine"], fires), query
        assert sorted(shop.rows(query)) == sorted(source.rows(query))

    thrice = "(TABLE sales UNION ALL TABLE sales UNION ALL TABLE sales) s"
    for rows, opening in ((thrice, "/* groups 2^20 rows */ SELECT"), ("sales", "SELECT")):
        query = f"SELECT id % 20000, sum(amount) FROM {rows} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5"
        assert shop.plan(query).remote_sql[0].startswith(opening)
        assert shop.rows(query) == source.rows(query)

    for lookup in ("SELECT * FROM sales WHERE id = 7", "SELECT * FROM sales WHERE id IN (7, 8)",
                   "SELECT region FROM sales JOIN shop s ON s.id = shop WHERE sales.id = 7"):
        assert "the sources are estimated to be quicker" in reason(shop, lookup)
    assert used(shop, "SELECT * FROM sales WHERE id > 7") == ["sales"]
    shop.execute("ALTER SERVER source OPTIONS (SET latency_ms '30')")
    assert used(shop, "SELECT * FROM sales WHERE id = 7") == ["sales"]


def test_cached_and_uncached_tables_meet_where_it_pays(shop, source):
    query = f"{BY_REGION} WHERE region = 'r1' GROUP BY 1"
    cache(shop, "shop")
    assert shop.plan(query, analyze=True).rows_received < 100
    shop.execute("SELECT braid.drop_stored('shop')")
    cache(shop, "sales")
    plan = shop.plan(query, analyze=True)
    assert sorted(plan.servers) == ["braid_engine", "source"] and plan.rows_received < 100
    assert shop.rows(query) == source.rows(query)
