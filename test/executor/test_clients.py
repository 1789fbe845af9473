"""However a query arrives, it gets the right answer and its aggregate runs at the sources."""

import datetime

import pytest

from harness import ROOT, run

QUERY = "SELECT store, sum(amount) FROM sales WHERE day >= {} GROUP BY store ORDER BY store"
SINCE = "'2025-07-01'"
# More than five, after which PostgreSQL considers a generic plan.
DAYS = [datetime.date(2025, 6, 1) + datetime.timedelta(40 * n) for n in range(8)]
# The sales that any of these queries reads are 100 kB or more.
MOST_BYTES_PER_QUERY = 6000


class Shop:
    """A table split over two sources, whose traffic is counted."""

    def __init__(self, hub, new_source, new_proxy):
        self.hub, self.proxies = hub, []
        columns = "day date NOT NULL, store int, amount numeric"
        rows = "SELECT DATE '{}-01-01' + n % 365, n % 10, n FROM generate_series(1, 10000) n"
        hub.execute(f"CREATE TABLE sales ({columns}) PARTITION BY RANGE (day); CREATE TABLE twin ({columns})")
        for year in (2025, 2026):
            source = new_source()
            source.execute(f"CREATE TABLE sales_{year} ({columns})")
            source.execute(f"INSERT INTO sales_{year} {rows.format(year)}; ANALYZE")
            self.proxies.append(new_proxy(source.port))
            hub.add_server(f"source_{year}", source, port=self.proxies[-1].port)
            hub.execute(f"""INSERT INTO twin {rows.format(year)};
                            CREATE FOREIGN TABLE sales_{year} PARTITION OF sales
                            FOR VALUES FROM ('{year}-01-01') TO ('{year + 1}-01-01') SERVER source_{year}""")
        hub.execute("ANALYZE sales")
        for proxy in self.proxies:
            proxy.reset_counters()

    def check(self, rows, days=(SINCE,)):
        """The rows are the answers for each of the days in turn: tuples, or lines as `psql -At` prints them."""
        twin = QUERY.replace("sales", "twin")
        right = [row for day in days for row in self.hub.rows(twin.format(day if day == SINCE else f"'{day}'"))]
        assert rows == ("\n".join(f"{store}|{total}" for store, total in right) if isinstance(rows, str) else right)
        assert 0 < sum(proxy.bytes_to_client for proxy in self.proxies) < MOST_BYTES_PER_QUERY * len(days)


@pytest.fixture
def shop(hub, new_source, new_proxy):
    return Shop(hub, new_source, new_proxy)


def test_psql(shop, hub_server):
    shop.check(hub_server.psql(shop.hub.name, "-At", "-c", QUERY.format(SINCE)))


def test_copy(shop, hub_server):
    shop.check(hub_server.psql(shop.hub.name, "-c", f"COPY ({QUERY.format(SINCE)}) TO STDOUT (DELIMITER '|')"))


@pytest.mark.parametrize("plans", ["auto", "force_generic_plan"])
def test_psycopg_with_binary_prepared_statements(shop, plans):
    shop.hub.execute(f"SET plan_cache_mode = {plans}")
    shop.check([row for day in DAYS for row in shop.hub.execute(QUERY.format("%b"), [day], prepare=True, binary=True)],
               DAYS)


def test_jdbc_with_a_prepared_statement_and_a_fetch_size(shop):
    url = f"jdbc:postgresql://127.0.0.1:{shop.hub.port}/{shop.hub.name}?user=postgres&prepareThreshold=1"
    shop.check(run("java", "-cp", "/usr/share/java/postgresql.jar", ROOT / "test/JdbcClient.java", url,
                   QUERY.format("?"), *DAYS), DAYS)


@pytest.mark.parametrize("language, body", [
    ("plpgsql", f"BEGIN RETURN QUERY {QUERY.format('since')}; END"),
    ("plpgsql", f"BEGIN FOR shop, total IN {QUERY.format('since')} LOOP RETURN NEXT; END LOOP; END"),
    ("plpgsql", f"BEGIN RETURN QUERY EXECUTE '{QUERY.format('$1')}' USING since; END"),
    ("sql", QUERY.format("since")),
    ("sql STABLE", QUERY.format("since")),
], ids=["return_query", "loop", "execute", "sql", "inlined"])
def test_functions(shop, language, body):
    shop.hub.execute(f"CREATE FUNCTION f(since date) RETURNS TABLE (shop int, total numeric) "
                     f"LANGUAGE {language} AS $${body}$$")
    shop.check([row for day in DAYS for row in shop.hub.rows("SELECT * FROM f(%s)", [day])], DAYS)


@pytest.mark.parametrize("statements", [
    "CREATE TABLE kept AS {}",
    "CREATE TABLE kept (store int, total numeric); INSERT INTO kept {}",
    "CREATE MATERIALIZED VIEW kept AS {}",
    "CREATE MATERIALIZED VIEW kept AS {} WITH NO DATA; REFRESH MATERIALIZED VIEW kept",
], ids=["create_table_as", "insert", "materialized_view", "refresh"])
def test_storing_the_answer(shop, statements):
    shop.hub.execute(statements.format(QUERY.format(SINCE)))
    shop.check(shop.hub.rows("SELECT * FROM kept ORDER BY store"))


def test_holdable_cursor(shop):
    with shop.hub.transaction():
        shop.hub.execute(f"DECLARE c CURSOR WITH HOLD FOR {QUERY.format(SINCE)}")
        first = shop.hub.rows("FETCH 2 FROM c")
    shop.check(first + shop.hub.rows("FETCH ALL FROM c"))


def test_scrollable_cursor(shop):
    with shop.hub.transaction():
        shop.hub.execute(f"DECLARE c SCROLL CURSOR FOR {QUERY.format(SINCE)}; MOVE ALL IN c")
        shop.check(shop.hub.rows("FETCH BACKWARD ALL FROM c")[::-1])


@pytest.mark.parametrize("libraries", ["braid_fdw, pg_stat_statements, auto_explain",
                                       "auto_explain, pg_stat_statements, braid_fdw"])
def test_beside_other_hooks(new_postgres, new_source, new_proxy, libraries):
    server = new_postgres(shared_preload_libraries=libraries, **{
        "auto_explain.log_analyze": "on", "auto_explain.log_verbose": "on", "pg_stat_statements.track_planning": "on"})
    with server.connect() as hub:
        hub.execute("CREATE EXTENSION braid_fdw; CREATE EXTENSION pg_stat_statements")
        shop = Shop(hub, new_source, new_proxy)
        hub.execute("SET auto_explain.log_min_duration = 0")
        shop.check(hub.rows(QUERY.format(SINCE)))
        assert hub.rows("SELECT plans, calls, rows FROM pg_stat_statements WHERE query = %s",
                        [QUERY.format("$1")]) == [(1, 1, 10)]
    assert server.log().count("Remote SQL") == 2
