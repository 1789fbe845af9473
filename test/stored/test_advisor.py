"""What braid.advise() proposes, that it runs as it stands, and who may see it."""

import pytest

from generator.choices import Choices
from generator.stored import aggregate_query
from generator.world import Sources, World
from harness.database import LOCAL_LATENCY_MS

QUERIES = [
    "SELECT shop, sum(amount) FROM sales WHERE day >= '2025-03-01' AND day < '2025-09-01' GROUP BY 1",
    "SELECT region, avg(amount), max(amount) FROM sales JOIN shop ON shop.id = shop GROUP BY 1",
    "SELECT count(DISTINCT shop), sum(amount * units) FROM sales WHERE note <> 'secret'"]


@pytest.fixture
def db(hub, source, new_source):
    source.execute("""CREATE TABLE sales AS SELECT n AS id, DATE '2025-01-01' + n % 365 AS day, n % 7 AS shop,
                          n % 100 AS amount, n % 3 AS units, text 'none' AS note
                      FROM generate_series(1, 50000) n; ANALYZE""")
    crm = new_source()
    crm.execute("CREATE TABLE shop AS SELECT n AS id, 'r' || n % 2 AS region FROM generate_series(0, 6) n; ANALYZE")
    hub.add_server("crm", crm, latency_ms=LOCAL_LATENCY_MS)
    hub.link("sales", "id int, day date, shop int, amount int, units int, note text")
    hub.link("shop", "id int, region text", server="crm")
    hub.execute("ANALYZE sales, shop")
    return hub


def advice(db, kind):
    return db.column("SELECT ddl FROM braid.advise() WHERE kind = %s", [kind])


def test_one_summary_serves_several_queries(db):
    answers = [sorted(db.rows(query)) for query in QUERIES]
    (ddl,) = advice(db, "summary")
    assert db.value("SELECT ddl FROM braid.advise() LIMIT 1") == ddl
    assert "secret" not in ddl and "2025" not in ddl
    db.execute(ddl)
    assert [sorted(db.rows(query)) for query in QUERIES] == answers
    assert db.rows("SELECT rows, hits FROM braid.stored") == [(12 * 7, 3)]
    assert advice(db, "summary") == []


def test_every_kind_runs_as_it_stands(db):
    db.link("unknown", "id int", table_name="sales")
    for query in ["SELECT * FROM sales JOIN shop ON shop.id = shop WHERE sales.id = 7", "SELECT * FROM unknown LIMIT 1",
                  *["SELECT * FROM shop"] * 70]:
        db.rows(query)
    rows = db.rows("SELECT kind, ddl, estimated_saving FROM braid.advise()")
    assert sorted(kind for kind, _, _ in rows) == ["cache", "index", "key", "replica", "statistics"]
    assert rows == sorted(rows, key=lambda row: -row[2])
    for _, ddl, _ in rows:
        db.execute(ddl)
    assert db.rows("SELECT kind, ddl FROM braid.advise()") == []


def test_a_reason_names_a_table_as_sql_does(db):
    db.execute("""ALTER FOREIGN TABLE shop OPTIONS (ADD table_name 'shop'); ALTER TABLE shop RENAME TO "All shops" """)
    db.rows('SELECT * FROM sales JOIN "All shops" s ON s.id = shop WHERE sales.id = 7')
    reasons = db.column("SELECT reason FROM braid.advise() WHERE kind IN ('key', 'replica')")
    assert reasons and all('public."All shops"' in reason for reason in reasons)


def test_a_role_learns_only_of_its_own_queries_on_tables_it_may_read(db):
    db.execute("CREATE ROLE analyst LOGIN; CREATE VIEW v AS TABLE sales; GRANT SELECT ON v TO analyst")
    analyst = db.another(user="analyst")
    analyst.rows("SELECT units, count(*) FROM v GROUP BY 1")
    db.rows("SELECT note, sum(amount) FROM sales GROUP BY 1")
    assert analyst.rows("SELECT * FROM braid.advise()") == []
    db.execute("GRANT SELECT ON sales TO analyst")
    (ddl,) = advice(analyst, "summary")
    assert "units" in ddl and "note" not in ddl
    analyst.error("SELECT braid.reset_workload()", "42501")
    db.execute("ALTER TABLE sales DROP units CASCADE")
    assert advice(analyst, "summary") == []
    db.execute("SELECT braid.reset_workload()")
    assert db.rows("SELECT * FROM braid.advise()") == []


def test_no_summary_computes_what_a_condition_guarded(db):
    db.rows("SELECT shop, sum(amount / units) FROM sales WHERE units <> 0 GROUP BY 1")
    assert advice(db, "summary") == []


def test_a_dropped_database_leaves_room_in_the_record(db, source, hub_server):
    other = hub_server.create_database("crowded")
    other.execute("CREATE EXTENSION braid_fdw")
    other.add_server("source", source)
    for number in range(510):
        other.link(f"t{number}", "shop int, amount int", table_name="sales")
    other.execute("".join(f"EXPLAIN SELECT shop, sum(amount) FROM t{number} GROUP BY 1;" * 5 for number in range(510)))
    other.close()
    hub_server.drop_database("crowded")
    for query in QUERIES:
        db.rows(query)
    (ddl,) = advice(db, "summary")
    assert "max(" in ddl and "units" in ddl


REPORTS = ["SELECT id, amount FROM orders ORDER BY amount DESC, id LIMIT 3",
           "SELECT region, count(DISTINCT o.id) FROM orders o JOIN shop ON shop.id = shop GROUP BY 1 ORDER BY 1"]


def ask_reports(hub, source):
    source.execute("""CREATE TABLE orders (id int PRIMARY KEY, shop int, amount int);
                      CREATE TABLE shop (id int PRIMARY KEY, region text);
                      INSERT INTO orders SELECT n, n % 7, n * 37 % 1000 FROM generate_series(1, 200000) n;
                      INSERT INTO shop SELECT n, 'r' || n % 2 FROM generate_series(0, 6) n; ANALYZE""")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public; ANALYZE orders, shop")
    return [hub.rows(query) for query in REPORTS]


def test_a_large_table_is_cached_in_the_engine_with_those_joined_to_it(hub, source):
    answers = ask_reports(hub, source)
    kind, ddl, reason = hub.rows("SELECT kind, ddl, reason FROM braid.advise()")[0]
    assert kind == "columnar"
    hub.execute(ddl)
    assert [hub.rows(query) for query in REPORTS] == answers
    assert [hub.plan(query).servers for query in REPORTS] == [["braid_engine"]] * 2
    promised = hub.value("SELECT pg_size_bytes(substring(%s FROM 'About (.*) in the engine'))", [reason])
    assert promised / 4 < hub.value("SELECT sum(bytes) FROM braid.stored") < promised * 4
    assert advice(hub, "columnar") == []


def test_caches_and_summaries_are_live_where_the_source_allows(hub, new_postgres):
    source = new_postgres(wal_level="logical").connect()
    hub.add_server("source", source, latency_ms=LOCAL_LATENCY_MS)
    ask_reports(hub, source)
    total = "SELECT shop, sum(amount) FROM orders GROUP BY 1 ORDER BY 1"
    hub.rows(total)
    rows = hub.rows("SELECT kind, ddl FROM braid.advise()")
    assert sorted(kind for kind, _ in rows) == ["live", "summary"]
    for _, ddl in rows:
        hub.execute(ddl)
    assert hub.column("SELECT mode FROM braid.stored") == ["live"] * 3
    source.execute("UPDATE orders SET amount = 5000 WHERE id = 9")
    assert [hub.rows(query) for query in (*REPORTS, total)] == [source.rows(query) for query in (*REPORTS, total)]
    hub.execute("DROP EXTENSION braid_fdw CASCADE")


def test_no_size_is_promised_without_statistics(hub, source):
    source.execute("CREATE TABLE t AS SELECT n AS id, n % 20000 AS k FROM generate_series(1, 40000) n")
    hub.link("t", "id int, k int")
    hub.execute("UPDATE pg_class SET reltuples = 40000, relpages = 200 WHERE relname = 't'")
    hub.rows("SELECT k, sum(id) FROM t GROUP BY 1")
    assert hub.rows("SELECT kind, ddl FROM braid.advise()") == [("statistics", "ANALYZE public.t;")]


def test_nothing_is_proposed_at_a_source_that_may_only_be_read(db, source):
    source.execute("CREATE ROLE reader LOGIN; GRANT SELECT ON sales TO reader")
    db.execute("ALTER USER MAPPING FOR CURRENT_USER SERVER source OPTIONS (SET user 'reader')")
    db.rows("SELECT * FROM sales JOIN shop ON shop.id = shop WHERE sales.id = 7")
    assert db.column("SELECT kind FROM braid.advise()") == ["key"]


def test_new_queries_are_noticed_when_the_record_is_full(db):
    for number in range(505):
        db.link(f"t{number}", "shop int, amount int", table_name="sales")
    db.execute("".join(f"EXPLAIN SELECT shop, sum(amount) FROM t{number} GROUP BY 1;" * 5 for number in range(505)))
    for query in QUERIES * 2:
        db.rows(query)
    (ddl,) = advice(db, "summary")
    assert "max(" in ddl and "units" in ddl


def test_all_advice_for_generated_queries_runs(hub, source_server, watch, cleanup):
    watch(source_server)
    sources = Sources(source_server)
    cleanup.callback(sources.close)
    World(1, hub, sources)
    hub.execute("ANALYZE; UPDATE pg_class SET reltuples = 1e6 WHERE relname ~ '^sales' AND relkind = 'f'")
    for number in range(30):
        hub.execute(f"EXPLAIN {aggregate_query(Choices(f'advice {number}'))}")
    statements = hub.column("SELECT ddl FROM braid.advise()")
    assert statements
    for ddl in statements:
        hub.execute(ddl)
