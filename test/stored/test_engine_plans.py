"""Which queries read a cache in the engine, and what they ask of it."""

from collections import Counter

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


def test_distinct_values_are_counted_in_bitmaps(shop, source):
    cache(shop, "sales")
    for query, fires in (
            ("SELECT count(DISTINCT shop), count(DISTINCT day), count(DISTINCT id), sum(amount) FROM sales", True),
            ("SELECT amount, count(DISTINCT id) FILTER (WHERE amount > 1) / 2.0 FROM sales GROUP BY 1", True),
            ("SELECT amount, count(DISTINCT day) FROM sales GROUP BY ROLLUP (1) HAVING count(DISTINCT shop) > 1", True),
            ("SELECT count(DISTINCT shop) FROM sales WHERE id % 2 + shop % 2 <> 0 AND id % 2 + shop % 2 <> 2", True),
            ("SELECT id FROM sales WHERE id * 100 < (SELECT count(DISTINCT shop) FROM sales)", True),
            ("SELECT count(DISTINCT amount) FROM sales", False),
            ("SELECT shop, count(DISTINCT id) FROM sales GROUP BY 1", False),
            ("SELECT count(DISTINCT n) FROM (SELECT id * 8000 AS n FROM sales) s", False)):
        plan = shop.plan(query)
        assert (plan.servers, "count_in_bitmaps" in plan.rules) == (["braid_engine"], fires), query
        assert ("braid_count_" in plan.remote_sql[0]) == fires
        assert Counter(shop.rows(query)) == Counter(source.rows(query))


@pytest.mark.parametrize("far", ["-70, DATE '1960-01-01'", "-9223372036854775808, DATE 'infinity'"])
def test_values_beyond_their_sample_are_counted_too(hub, source, far):
    source.execute("""CREATE TABLE t (n bigint, day date);
                      INSERT INTO t SELECT 5000 - n % 5000, DATE '2026-01-01' + n % 90
                      FROM generate_series(1, 130000) n""")
    source.execute(f"INSERT INTO t VALUES (NULL, NULL), ({far})")
    hub.link("t", "n bigint, day date")
    cache(hub, "t")
    hub.execute("""UPDATE pg_statistic s SET stakind1 = 2, stavalues1 = array_in('{1, 2}', atttypid, -1), stakind2 = 0
                   FROM pg_attribute a WHERE (attrelid, attnum) = (starelid, staattnum) AND attname = 'n'""")
    query = "SELECT count(DISTINCT n), count(DISTINCT day) FROM t"
    assert "braid_count_integers" in hub.plan(query).remote_sql[0]
    assert hub.rows(query) == [(5001, 91)]
