"""ANALYZE takes the source's statistics, and samples only where they are missing or describe other rows."""

import pytest

COLUMNS = "id int, shop int, day date, note text"
STATISTICS = """SELECT attname, null_frac, avg_width, n_distinct, most_common_vals::text, most_common_freqs,
    histogram_bounds::text, correlation FROM pg_stats WHERE tablename = %s ORDER BY 1"""


@pytest.fixture
def sales(source):
    source.execute("""CREATE TABLE sales AS SELECT id, id % 7 AS shop, DATE '2024-01-01' + id / 100 AS day,
        CASE WHEN id % 4 > 0 THEN 'note ' || id END AS note FROM generate_series(0, 73099) id""")


def row_count(hub, table):
    return hub.value("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])


def fact(hub, table, column, name):
    return hub.value(f"SELECT {name} FROM pg_stats WHERE tablename = %s AND attname = %s", [table, column])


def test_takes_the_statistics_and_indexes_of_the_source(hub, source, sales):
    source.execute("""CREATE INDEX ON sales (shop, day); CREATE INDEX ON sales (id, lower(note));
        CREATE INDEX ON sales (day) WHERE shop = 1; ANALYZE sales""")
    hub.link("sales", COLUMNS)
    for _ in range(2):
        hub.execute("ANALYZE sales")
        assert hub.rows(STATISTICS, ["sales"]) == source.rows(STATISTICS, ["sales"])
    size = "SELECT reltuples, relpages FROM pg_class WHERE relname = 'sales'"
    assert hub.rows(size) == source.rows(size)
    assert "source_indexes=(shop, day); (id)" in hub.value("SELECT ftoptions FROM pg_foreign_table")


def test_reads_values_whatever_the_styles_and_names(hub, source, sales):
    source.execute(f"ANALYZE sales; ALTER DATABASE {source.name} SET datestyle = 'SQL, DMY'")
    hub.link("renamed", "gone int, sold date OPTIONS (column_name 'day')", table_name="sales")
    hub.execute("ALTER FOREIGN TABLE renamed DROP gone; ANALYZE renamed")
    bounds = "histogram_bounds::text"
    assert fact(hub, "renamed", "sold", bounds) == fact(source, "sales", "day", bounds)


def test_orders_a_histogram_by_the_collation_of_the_hub(hub, source, icu):
    source.execute("""CREATE TABLE words (w text COLLATE "en-x-icu");
        INSERT INTO words VALUES ('a'), ('B'), ('c'), ('D'); ANALYZE words""")
    hub.link("words", "w text")
    hub.execute("ANALYZE words")
    assert fact(hub, "words", "w", "histogram_bounds::text") == "{B,D,a,c}"


@pytest.mark.parametrize("settings", [
    {"table_name": "sales"}, {"table_name": "seen"}, {"query": "SELECT * FROM sales; -- all"},
    {"query": "TABLE sales", "query_wrap": "false"},
    *({"table_name": "sales", "analyze_sampling": method} for method in ("off", "random", "system", "bernoulli")),
    {"table_name": "seen", "analyze_sampling": "system"}])
def test_samples_what_has_no_statistics(hub, source, sales, settings):
    source.execute("CREATE VIEW seen AS TABLE sales")
    hub.link("t", COLUMNS, **settings)
    hub.execute("ANALYZE t")
    assert row_count(hub, "t") == 73100
    assert fact(hub, "t", "shop", "n_distinct") == 7
    assert fact(hub, "t", "note", "null_frac") == pytest.approx(0.25, abs=0.02)


def test_samples_types_that_travel_as_text(hub, source):
    for db in (hub, source):
        db.execute("CREATE TYPE mood AS ENUM ('sad', 'glad')")
    source.execute("CREATE TABLE t (m mood); INSERT INTO t VALUES ('sad'), ('sad'), (NULL), (NULL)")
    hub.link("t", "m mood")
    hub.execute("ANALYZE t")
    assert hub.rows("SELECT null_frac, most_common_vals::text FROM pg_stats WHERE tablename = 't'") == [(0.5, "{sad}")]


def test_an_empty_table(hub, source):
    source.execute("CREATE TABLE t (n int)")
    hub.link("t", "n int")
    hub.execute("ANALYZE t")
    assert row_count(hub, "t") == 0


def test_a_missing_table_or_column_is_explained(hub, source):
    hub.link("t", "n int")
    assert "table_name" in hub.error("ANALYZE t", "42P01").diag.message_hint
    source.execute("CREATE TABLE t AS SELECT 1 AS other")
    assert "column_name" in hub.error("ANALYZE t", "42703").diag.message_hint


def test_describes_only_the_rows_within_the_predicate(hub, source, sales):
    source.execute("ANALYZE sales")
    hub.link("recent", COLUMNS, table_name="sales", partition_predicate="day >= '2025-07-01'")
    hub.link("whole", COLUMNS, table_name="sales", partition_predicate="day <= current_date + 100000")
    hub.execute("ANALYZE recent, whole")
    assert row_count(hub, "recent") == source.value("SELECT count(*) FROM sales WHERE day >= '2025-07-01'")
    assert fact(hub, "recent", "id", "(histogram_bounds::text::int[])[1]") == 54700
    assert hub.rows(STATISTICS, ["whole"]) == source.rows(STATISTICS, ["sales"])


@pytest.mark.parametrize("is_analyzed", [True, False])
@pytest.mark.parametrize("layout", ["partitions", "inheritance"])
def test_a_parent_and_its_children(hub, source, sales, layout, is_analyzed):
    source.execute("CREATE TABLE old AS SELECT * FROM sales WHERE day < '2025-01-01'" + "; ANALYZE" * is_analyzed)
    hub.link("old", COLUMNS)
    hub.link("new", COLUMNS, table_name="sales", partition_predicate="day >= '2025-01-01'")
    if layout == "partitions":
        hub.execute(f"""CREATE TABLE sales ({COLUMNS}) PARTITION BY RANGE (day);
            ALTER TABLE sales ATTACH PARTITION old FOR VALUES FROM (MINVALUE) TO ('2025-01-01');
            ALTER TABLE sales ATTACH PARTITION new DEFAULT""")
    else:
        hub.execute(f"CREATE TABLE sales ({COLUMNS}); ALTER TABLE old INHERIT sales; ALTER TABLE new INHERIT sales")
    hub.execute("ANALYZE sales")
    assert row_count(hub, "old") == 36600
    assert row_count(hub, "new") == pytest.approx(36500, rel=0.05)
    assert [fact(hub, table, "shop", "n_distinct") for table in ("sales", "old", "new")] == [7, 7, 7]
    assert fact(hub, "sales", "id", "(histogram_bounds::text::int[])[51]") == pytest.approx(36550, rel=0.08)


def test_a_partitioned_table_at_the_source(hub, source, sales):
    source.execute("""CREATE TABLE parts (LIKE sales) PARTITION BY LIST (shop);
        CREATE TABLE one PARTITION OF parts FOR VALUES IN (1); CREATE TABLE rest PARTITION OF parts DEFAULT;
        INSERT INTO parts TABLE sales; ANALYZE parts""")
    hub.link("parts", COLUMNS)
    hub.execute("ANALYZE parts")
    assert row_count(hub, "parts") == 73100
    assert hub.rows(STATISTICS, ["parts"]) == source.rows(STATISTICS, ["parts"])
