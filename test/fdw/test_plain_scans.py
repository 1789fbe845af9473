"""Scans of single foreign tables, which serve whatever the planner hook does not rewrite."""

import pytest

ROWS = [(number, f"name {number}", number % 3) for number in range(1, 10)]


@pytest.fixture
def items(hub, source):
    source.execute("""CREATE TABLE items (id int PRIMARY KEY, name text, kind int);
        INSERT INTO items SELECT n, 'name ' || n, n % 3 FROM generate_series(1, 9) n""")
    hub.link("items", "gone int, id int, name text, kind int")
    hub.execute("""ALTER FOREIGN TABLE items DROP gone; SET braid.disabled_rules = 'all';
        CREATE FUNCTION on_hub(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END'""")


def test_conditions_are_sent_where_they_can_be(hub, items):
    query = "SELECT name FROM items WHERE id < 5 AND on_hub(kind) = 1"
    assert hub.column(query) == ["name 1", "name 4"]
    plan = hub.plan(query)
    assert plan.remote_sql == ["SELECT r1.name, r1.kind FROM public.items r1 WHERE (r1.id < 5)"]
    assert plan.nodes[0]["Node Type"] == "Foreign Scan" and "disabled_rules" in plan.nodes[0]["Not Rewritten"]
    assert hub.value("SELECT count(*) FROM items") == 9


def test_whole_rows_and_system_columns(hub, items):
    hub.execute("RESET braid.disabled_rules")
    assert hub.rows("SELECT i::text, ctid::text, tableoid::regclass::text, xmin::text FROM items i WHERE id = 2") == [
        ('(2,"name 2",2)', "(0,2)", "items", "0")]
    assert hub.column("SELECT id FROM items WHERE ctid = '(0,3)'") == [3]


@pytest.mark.parametrize("predicate", ["kind = 1", "on_hub(kind) = 1"])
def test_predicates_and_bounds_are_filters(hub, items, predicate):
    hub.execute(f"""CREATE TABLE parent (id int, name text, kind int) PARTITION BY RANGE (id);
        CREATE FOREIGN TABLE low PARTITION OF parent FOR VALUES FROM (0) TO (5) SERVER source
            OPTIONS (table_name 'items', partition_predicate '{predicate}')""")
    assert hub.column("SELECT id FROM parent WHERE 6 / kind > 0") == [1, 4]
    assert hub.column("SELECT id FROM low FOR UPDATE") == [1, 4]


def test_a_join_looks_rows_up(hub, source, items):
    source.execute("INSERT INTO items SELECT n, '', 0 FROM generate_series(10, 20000) n")
    hub.execute("CREATE TABLE wanted AS SELECT unnest('{2, NULL, 3}'::int[]) id; ANALYZE wanted, items")
    hub.execute("ALTER SERVER source OPTIONS (SET latency_ms '0.1', bandwidth_mbps '100')")
    query = "SELECT name FROM wanted JOIN items USING (id)"
    assert "$1" in hub.plan(query).remote_sql[0]
    assert hub.column(query) == ["name 2", "name 3"]
    assert hub.column("SELECT (SELECT name FROM items WHERE id = w.id) FROM wanted w") == ["name 2", None, "name 3"]


def test_a_cached_plan_stays_good(hub, items):
    hub.execute("SET plan_cache_mode = force_generic_plan; PREPARE p AS SELECT * FROM items WHERE id = $1")
    assert [hub.rows(f"EXECUTE p({row[0]})")[0] for row in ROWS] == ROWS


def test_rows_are_locked_at_the_source(hub, source, items):
    hub.execute("RESET braid.disabled_rules; BEGIN")
    next_job = "SELECT id FROM items ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED"
    assert hub.value(next_job) == 1
    with hub.another() as other:
        assert other.value(next_job) == 2
        other.error("SELECT FROM items WHERE id = 1 FOR SHARE NOWAIT", "55P03")
    hub.execute("COMMIT")
    assert source.value("SELECT id FROM items WHERE id = 1 FOR UPDATE NOWAIT") == 1


def test_a_barrier_view_goes_before_a_condition_that_could_leak(hub, items):
    hub.execute("""CREATE TABLE parent (id int, name text, kind int) PARTITION BY RANGE (id);
        CREATE FOREIGN TABLE part PARTITION OF parent DEFAULT SERVER source OPTIONS (table_name 'items');
        CREATE ROLE reader; GRANT SELECT ON parent TO reader; ALTER TABLE parent ENABLE ROW LEVEL SECURITY;
        CREATE POLICY nonzero ON parent USING (on_hub(kind) > 0);
        CREATE USER MAPPING FOR reader SERVER source OPTIONS (user 'postgres', password_required 'false');
        SET ROLE reader""")
    assert hub.column("SELECT id FROM parent WHERE 2 / kind = 1") == [2, 5, 8]


def test_required_filter(hub, items):
    hub.execute("ALTER FOREIGN TABLE items OPTIONS (required_filter 'kind'); CREATE TABLE kinds AS SELECT 1 AS kind")
    for query in ["TABLE items", "SELECT FROM items WHERE kind = kind FOR UPDATE",
                  "SELECT FROM items NATURAL JOIN kinds"]:
        hub.error(query, "55000")
    assert hub.rows("SELECT FROM items LIMIT 0") == []
    assert hub.column("SELECT id FROM items WHERE kind = 1") == [1, 4, 7]
    assert hub.column("SELECT id FROM items i JOIN kinds k USING (kind) WHERE k.kind > 0 ORDER BY 1") == [1, 4, 7]


@pytest.mark.parametrize("disabled", ["", "all"])
def test_required_filter_of_a_view(hub, items, disabled):
    hub.execute(f"""CREATE VIEW shown AS SELECT kind AS sort, id, name FROM items; CREATE VIEW above AS TABLE shown;
        SELECT braid.declare('shown', required_filter => 'sort'); SET braid.disabled_rules = '{disabled}'""")
    for statement in ["SELECT FROM shown WHERE {} FOR UPDATE", "SELECT FROM above WHERE {} FOR SHARE",
                      "UPDATE shown SET name = 'x' WHERE {}", "UPDATE above SET name = on_hub(1) WHERE {}",
                      "WITH w AS (UPDATE shown SET name = 'y' WHERE {} RETURNING id) TABLE w",
                      "UPDATE items i SET name = (SELECT name FROM shown WHERE id = i.id AND {}) WHERE kind = 1",
                      "DELETE FROM shown WHERE {}"]:
        assert '"shown"' in str(hub.error(statement.format("true"), "55000")), statement
        assert hub.execute(statement.format("sort = 1")).rowcount == 3
    hub.execute("INSERT INTO shown VALUES (1, 1, 'back'); CREATE TABLE here AS SELECT 1 AS id")
    assert hub.execute("MERGE INTO here USING shown s ON s.id = here.id AND sort = 1 WHEN MATCHED THEN DELETE").rowcount


def test_without_preloading(new_source):
    hub, source = new_source(), new_source()
    source.execute("CREATE TABLE t AS SELECT 7 AS id")
    hub.execute("CREATE EXTENSION braid_fdw")
    hub.add_server("source", source)
    hub.link("t", "id int")
    with hub.another() as fresh:
        assert "shared_preload_libraries" in fresh.plan("TABLE t").nodes[0]["Not Rewritten"]
    with hub.another() as fresh:
        assert fresh.value("SELECT sum(id) FROM t") == 7
