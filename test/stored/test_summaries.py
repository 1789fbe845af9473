"""Which queries a summary answers, and that the answers are those of local tables."""

import pytest

DAILY = """SELECT s.store_id, s.sold_on, s.channel, d.d_year, sum(s.amount) AS total, max(s.quantity),
               variance(s.quantity)
           FROM sales s JOIN date_dim d ON s.sold_on = d.d_date GROUP BY 1, 2, 3, 4"""


@pytest.fixture
def summarize(retail):
    """summarize(query, name, **arguments) creates a summary that goes with the test."""
    def create(query, name="s", **arguments):
        more = "".join(f", {key} => %s" for key in arguments)
        retail.execute(f"SELECT braid.create_summary(%s, %s, max_staleness => '1 day'{more})",
                       [name, query, *arguments.values()])
    yield create
    retail.execute("RESET ALL; SELECT braid.drop_stored(name) FROM braid.stored")


def check(db, query):
    """The plan, of a query whose answer is right."""
    assert db.rows("SELECT * FROM differences_from_local(%s)", [query]) == [], query
    return db.plan(query)


def used(plan):
    return sorted(entry.split(" (")[0] for entry in plan.listed("Summary"))


def assert_answers(db, *queries, servers=()):
    for query in queries:
        plan = check(db, query)
        assert used(plan) == ["s"], (query, plan.listed("Not Used"))
        assert not [sql for sql in plan.remote_sql if ".sales" in sql], query
        assert set(plan.servers) <= set(servers), query


def assert_declines(db, query, reason):
    plan = check(db, query)
    assert used(plan) == [], query
    assert reason in plan.listed("Not Used")[0], query


def test_rolls_up(retail, summarize):
    summarize(DAILY)
    assert_answers(
        retail,
        "SELECT sum(amount), count(*), count(amount), avg(amount), count(id), count(1) FROM sales",
        "SELECT store_id, max(quantity), avg(quantity), stddev(quantity), var_pop(quantity) FROM sales GROUP BY 1",
        "SELECT d_year, sum(amount) FROM sales JOIN date_dim ON d_date = sold_on WHERE d_date > '2025-03-01' "
        "GROUP BY 1",
        "SELECT channel, store_id, grouping(channel), count(*) FROM sales GROUP BY CUBE (channel, store_id)",
        "SELECT extract(quarter FROM sold_on), count(DISTINCT store_id), sum(store_id), min(sold_on) "
        "FROM sales GROUP BY 1",
        "SELECT store_id FROM sales WHERE upper(channel) LIKE 'O%' GROUP BY 1 HAVING sum(amount) > 10",
        "SELECT sum(amount) FILTER (WHERE channel = 'online'), sum(CASE WHEN store_id = 1 THEN amount END) FROM sales",
        "SELECT DISTINCT channel FROM sales",
        "SELECT store_id, rank() OVER (ORDER BY sum(amount), store_id) FROM sales GROUP BY 1",
        "SELECT n, (SELECT sum(amount) FROM sales WHERE store_id = n) FROM generate_series(0, 3) n",
        "WITH t AS (SELECT store_id, count(*) n FROM sales GROUP BY 1) "
        "SELECT * FROM t WHERE n = (SELECT max(n) FROM t)",
        "SELECT channel, sum(amount) FROM sales_wide WHERE d_year = 2025 GROUP BY 1",
        "SELECT sum(amount) FROM sales_between('2025-02-01', '2026-02-01')")


def test_joins_further_tables(retail, summarize):
    summarize(DAILY)
    assert_answers(
        retail,
        "SELECT division, d_year, sum(amount) FROM sales_wide GROUP BY ROLLUP (division, d_year)",
        "SELECT d_month, d_year, count(*) FROM sales JOIN date_dim ON d_date = sold_on GROUP BY 1, 2",
        "SELECT st.name, sum(st.id), count(st.id) FROM sales s LEFT JOIN store st ON st.id = s.store_id + 1 GROUP BY 1",
        "SELECT sum(amount) FROM sales s, store a, store b WHERE a.id = s.store_id AND b.id <= s.store_id",
        "SELECT count(*) FROM sales WHERE store_id IN (SELECT id FROM store WHERE id > 1)",
        servers=("crm", "edw", "lake"))


def test_a_count_of_nothing_is_zero(retail, summarize):
    summarize("SELECT store_id, count(*) FROM sales GROUP BY 1")
    assert_answers(retail, "SELECT count(*) FROM sales WHERE store_id = -1")
    assert retail.rows("SELECT count(*), pg_typeof(count(*))::text FROM sales WHERE store_id = -1") == [(0, "bigint")]


def test_a_summary_without_keys_makes_no_group_of_nothing(retail, summarize):
    summarize("SELECT count(*), sum(amount) FROM sales WHERE id < 0")
    assert_answers(retail, "SELECT count(*), sum(amount) FROM sales WHERE id < 0",
                   "SELECT 1, count(*) FROM sales WHERE id < 0 GROUP BY 1")


def test_distinct_and_nulls_are_not_forgotten(retail, summarize):
    summarize("SELECT store_id, sum(quantity), count(*) FROM sales GROUP BY 1")
    assert retail.value("SELECT count(*) FROM local.sales WHERE quantity IS NULL") > 0
    assert_answers(retail, "SELECT avg(quantity) FROM sales")
    assert_declines(retail, "SELECT avg(DISTINCT quantity) FROM sales", "avg(DISTINCT)")
    assert_declines(retail, "SELECT min(quantity) FROM sales", "quantity")


def test_what_cannot_be_merged_serves_only_its_own_groups(retail, summarize):
    median = "percentile_cont(0.5) WITHIN GROUP (ORDER BY quantity)"
    summarize(f"SELECT store_id, count(DISTINCT customer_id), {median} FROM sales GROUP BY 1")
    assert_answers(retail, f"SELECT store_id, count(DISTINCT customer_id), {median}, count(*) FROM sales GROUP BY 1",
                   "SELECT count(DISTINCT customer_id) FROM sales WHERE store_id = 2",
                   "SELECT count(DISTINCT customer_id) FROM sales WHERE store_id = -1")
    assert_declines(retail, "SELECT count(DISTINCT customer_id) FROM sales", "count(DISTINCT)")


def test_join_shape_matters(retail, summarize):
    summarize("SELECT s.store_id, count(*) FROM sales s JOIN customer_address a USING (customer_id) GROUP BY 1")
    assert_answers(retail, "SELECT count(*) FROM customer_address a, sales s WHERE a.customer_id = s.customer_id")
    for query in ("SELECT count(*) FROM sales s LEFT JOIN customer_address a USING (customer_id)",
                  "SELECT count(*) FROM sales",
                  "SELECT count(*) FROM sales s JOIN customer_address a ON a.customer_id = s.store_id",
                  "SELECT count(*) FROM sales s JOIN customer_address a USING (customer_id) "
                  "JOIN sales t USING (customer_id)"):
        assert_declines(retail, query, "s: ")


def test_a_join_on_a_nullable_key_leaves_rows_out(retail, summarize):
    summarize("SELECT c.country, sum(amount) FROM sales s JOIN customer c ON c.id = s.customer_id GROUP BY 1")
    assert_answers(retail, "SELECT sum(amount) FROM sales WHERE customer_id IS NOT NULL")
    assert any("IS NULL" in sql for sql in check(retail, "SELECT sum(amount), count(*) FROM sales").remote_sql)


def test_a_summary_of_the_wide_view(retail, summarize):
    summarize("SELECT state, country, division, d_year, avg(amount) FROM sales_wide GROUP BY 1, 2, 3, 4")
    assert_answers(retail, "SELECT state, avg(amount) FROM sales_wide WHERE d_year = 2025 GROUP BY 1",
                   "SELECT count(*) FROM sales_wide WHERE state IS NULL",
                   "SELECT division, sum(amount) FROM sales JOIN store ON store.id = store_id GROUP BY 1",
                   "SELECT sum(amount) FROM sales")


def test_too_narrow_or_too_coarse(retail, summarize):
    summarize("SELECT date_trunc('month', sold_on::timestamp), sum(amount) FROM sales WHERE quantity > 2 GROUP BY 1")
    assert_answers(retail, "SELECT sum(amount) FROM sales WHERE quantity > 2 AND sold_on >= '2025-03-01'",
                   "SELECT sum(amount) FROM sales WHERE 2 < quantity AND sold_on BETWEEN '2024-01-01' AND '2024-12-31'")
    assert_declines(retail, "SELECT sum(amount) FROM sales WHERE quantity > 2 AND sold_on >= '2025-03-02'", "sold_on")
    assert_declines(retail, "SELECT sum(amount) FROM sales WHERE quantity > 2 AND sold_on = '2025-03-01'", "sold_on")
    assert_declines(retail, "SELECT sum(amount) FROM sales WHERE quantity > 3", "quantity")
    assert check(retail, "SELECT sum(amount) FROM sales").servers == ["edw", "lake"]


@pytest.mark.parametrize("summarized, table", [
    ("sales WHERE sold_on < '2026-01-01'", "sales"), ("sales_lake", "sales"), ("sales_old", "sales_view"),
    ("lake_sales WHERE sold_on < '2026-01-01'", "sales_where"), ("lake_sales", "sales_tagged"),
    ("sales_view WHERE sold_on < '2026-01-01'", "sales_view")])
def test_closed_years_combine_with_live_rows(retail, summarize, summarized, table):
    summarize(f"SELECT store_id, channel, avg(amount) FROM {summarized} GROUP BY 1, 2")
    for query in (f"SELECT channel, avg(amount), count(DISTINCT store_id) FROM {table} GROUP BY ROLLUP (channel)",
                  f"SELECT count(*) FROM {table} WHERE store_id = -1"):
        plan = check(retail, query)
        assert (used(plan), plan.servers) == (["s"], ["edw"])


def test_a_near_miss_is_explained_alike_through_a_view(retail, summarize):
    summarize("SELECT store_id, sum(amount) FROM sales GROUP BY 1")
    for table in ("sales", "sales_wide") * 2:
        assert_answers(retail, f"SELECT sum(amount) FROM {table}")
        assert_declines(retail, f"SELECT channel, sum(amount) FROM {table} GROUP BY 1", "channel")


@pytest.mark.parametrize("other, wanted", [
    ("SELECT sum(amount + {}) FROM sales", "SELECT sum(amount + 40) FROM sales"),
    ("SELECT count(*) FROM sales WHERE store_id = -{}", "SELECT count(*) FROM sales WHERE store_id = 2"),
    ("SELECT count(*) FROM sales WHERE channel = '{}'", "SELECT count(*) FROM sales WHERE channel = 'online'")])
def test_many_near_misses_do_not_crowd_out_a_match(retail, summarize, other, wanted):
    for number in range(1, 34):
        summarize(other.format(number), f"other {number}")
    summarize(wanted)
    assert_answers(retail, wanted)


def test_two_summaries_share_a_query(retail, summarize):
    summarize("SELECT store_id, sum(amount) FROM sales WHERE sold_on < '2026-01-01' GROUP BY 1", "old")
    summarize("SELECT store_id, sum(amount) FROM sales WHERE sold_on >= '2026-01-01' GROUP BY 1", "new")
    plan = check(retail, "SELECT store_id, sum(amount) FROM sales GROUP BY 1")
    assert (used(plan), plan.servers) == (["new", "old"], [])


def test_the_smaller_summary_wins(retail, summarize):
    summarize(DAILY, "daily")
    summarize("SELECT channel, sum(amount) FROM sales GROUP BY 1", "small")
    assert used(check(retail, "SELECT sum(amount) FROM sales")) == ["small"]


def test_a_summary_beside_other_tables_joins_them_there(retail, summarize):
    summarize("SELECT customer_id, sum(amount) FROM sales GROUP BY 1", "on_lake", server="lake")
    summarize("SELECT customer_id, sum(amount) FROM sales GROUP BY 1", "on_crm", server="crm", indexes="customer_id")
    plan = check(retail, "SELECT country, sum(amount) FROM sales s JOIN customer c ON c.id = s.customer_id GROUP BY 1")
    assert (used(plan), plan.servers, len(plan.fragments)) == (["on_crm"], ["crm"], 1)


def test_clock_and_zone_in_the_definition(retail, summarize):
    retail.execute("SET timezone = 'UTC'")
    by_hour = "SELECT extract(epoch FROM sold_on::timestamptz), count(*) FROM sales GROUP BY 1"
    summarize(by_hour)
    assert_answers(retail, by_hour)
    retail.execute("SET timezone = 'Asia/Tokyo'")
    assert_declines(retail, by_hour, "meant something else")

    retail.execute("SELECT braid.drop_stored('s'); SET timezone = 'Etc/GMT+12'")
    recent = "SELECT count(*) FROM sales WHERE sold_on >= current_date - 400"
    summarize(recent)
    assert_answers(retail, recent)
    retail.execute("SET timezone = 'Etc/GMT-12'")
    assert_declines(retail, recent, "meant something else")


def test_equal_keys_that_differ_are_only_compared(retail, summarize):
    summarize("SELECT round(amount, quantity % 3), count(*) FROM sales GROUP BY 1")
    assert_answers(retail, "SELECT count(*) FROM sales WHERE round(amount, quantity % 3) > 5")
    assert_declines(retail, "SELECT scale(round(amount, quantity % 3)), count(*) FROM sales GROUP BY 1", "s: ")


def test_settings_and_volatile_queries(retail, summarize):
    summarize(DAILY)
    assert used(retail.plan("SELECT count(*) FROM sales WHERE random() < 0.5")) == []
    assert used(retail.plan("SELECT sum(store_id * random()) FROM sales")) == []
    for setting in ("braid.use_summaries = off", "braid.disabled_rules = use_summaries"):
        retail.execute(f"RESET ALL; SET {setting}")
        assert used(check(retail, "SELECT count(*) FROM sales")) == []


@pytest.mark.parametrize("query, sqlstate", [
    ("SELECT count(*) FROM sales WHERE random() < 0.5", "0A000"),
    ("SELECT count(*) FROM sales WHERE has_table_privilege(channel, 'SELECT')", "0A000"),
    ("SELECT store_id, count(*) FROM sales GROUP BY 1 LIMIT 3", "0A000"),
    ("SELECT count(*) FROM local.sales", "0A000"),
    ("SELECT count(*) FROM sales; SELECT 1", "22023"),
    ("DELETE FROM sales", "22023"),
    ("SELECT count(*) INTO copy FROM sales", "22023"),
    ("", "22023"),
    ("SELECT nothing FROM sales", "42703")])
def test_bad_definitions(retail, query, sqlstate):
    retail.error(f"SELECT braid.create_summary('s', $${query}$$, max_staleness => '1 day')", sqlstate)
    assert retail.rows("SELECT * FROM braid.stored") == []
