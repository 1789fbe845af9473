"""braid.verify finds each kind of false declaration, with a value that shows it."""

import pytest


def findings(hub, target=""):
    return sorted(hub.rows(f"SELECT relation::text, kind, problem FROM braid.verify({target})"))


def test_keys_and_constraints(hub, source):
    source.execute("""CREATE TABLE item (id int, code text, live bool); CREATE TABLE sale (item int, n int);
        INSERT INTO item VALUES (1, 'a', true), (2, 'a', false), (3, NULL, true), (4, NULL, true);
        INSERT INTO sale VALUES (1, 1), (NULL, 1)""")
    hub.link("item", "id int, code text, live bool", primary_key="id", unique_keys="(code) WHERE live",
             required_filter="id")
    hub.link("sale", "item int, n int NOT NULL CHECK (n > 0)", foreign_keys="(item) REFERENCES item")
    assert findings(hub) == []
    source.execute("INSERT INTO item VALUES (2, 'a', true); INSERT INTO sale VALUES (9, NULL), (1, -5)")
    of_sale = [("sale", "check", "false for (n) = (-5)"),
               ("sale", "foreign_keys", "(item) = (9) is not in public.item"),
               ("sale", "not_null", "n is NULL in 1 row")]
    assert findings(hub) == [("item", "primary_key", "(id) = (2) occurs 2 times"),
                             ("item", "unique_keys", "(code) = (a) occurs 2 times"), *of_sale]
    assert findings(hub, "'sale'") == of_sale


def test_a_key_of_a_view_over_two_sources(hub, source):
    source.execute("CREATE TABLE a AS SELECT 1 AS id; CREATE TABLE b AS SELECT 1 AS id")
    for name in "ab":
        hub.link(name, "id int", primary_key="id")
    hub.execute("CREATE VIEW ab AS TABLE a UNION ALL TABLE b; SELECT braid.declare('ab', primary_key => 'id')")
    source.execute("INSERT INTO b VALUES (NULL)")
    assert findings(hub, "'ab'") == [
        ("ab", "primary_key", "id is NULL in 1 row"), ("b", "primary_key", "id is NULL in 1 row")]
    source.execute("DELETE FROM b WHERE id IS NULL")
    assert findings(hub) == [("ab", "primary_key", "(id) = (1) occurs 2 times")]


def test_column_types(hub, source):
    source.execute("CREATE TABLE t (wider int, words varchar(5), drifted text, finer numeric(9, 4))")
    hub.link("t", "wider bigint, words text, drifted int, finer numeric(9, 2), gone int")
    hub.link("absent", "n int", schema_name="nowhere")
    assert findings(hub) == [("absent", "table", "the source has no such table"),
                             ("t", "column", "the source has no column gone"),
                             ("t", "column", "the source has numeric(9,4)"), ("t", "column", "the source has text")]


def test_replicas(hub, source):
    source.execute("CREATE TABLE a AS SELECT 1 AS n, 'x' AS w; CREATE TABLE b AS TABLE a")
    for name in "ab":
        hub.link(name, "n int, w text", replica_group="g")
    assert findings(hub) == []
    source.execute("INSERT INTO a VALUES (2, NULL)")
    assert findings(hub) == [("b", "replica_group", "the row (2,) of public.a is missing from public.b")]
    assert len(findings(hub, "'a'")) == 1


@pytest.mark.parametrize("layout", ["partition_bounds", "partition_predicate"])
def test_rows_that_no_branch_shows(hub, source, layout):
    source.execute("""CREATE TABLE old (year int, doc json); CREATE TABLE new (LIKE old);
        INSERT INTO old VALUES (2023, '1'); INSERT INTO new VALUES (2023, '1'), (2024, '2')""")
    if layout == "partition_bounds":
        hub.execute("""CREATE TABLE sales (year int, doc json) PARTITION BY RANGE (year);
            CREATE FOREIGN TABLE old PARTITION OF sales FOR VALUES FROM (MINVALUE) TO (2024) SERVER source;
            CREATE FOREIGN TABLE new PARTITION OF sales FOR VALUES FROM (2024) TO (MAXVALUE) SERVER source""")
    else:
        hub.link("old", "y int OPTIONS (column_name 'year'), doc json", partition_predicate="y < 2024")
        hub.link("new", "year int, doc json", partition_predicate="year >= 2024")
        hub.link("filtered", "year int", table_name="new", partition_predicate="year = 1")
        hub.execute("CREATE VIEW sales AS TABLE new UNION ALL TABLE old")
    assert findings(hub) == []
    source.execute("INSERT INTO new VALUES (2023, '3')")
    assert findings(hub) == findings(hub, "'sales'") == [
        ("new", layout, "no branch shows the row with (year, doc) = (2023, 3)")]
    assert hub.value("SELECT count(*) FROM sales") == 2


def test_a_row_in_the_wrong_hash_partition(hub, source):
    source.execute("CREATE TABLE h0 AS SELECT 1 AS n; CREATE TABLE h1 AS SELECT 3 AS n")
    hub.execute("CREATE TABLE h (n int) PARTITION BY HASH (n)")
    for n in (0, 1):
        hub.execute(f"CREATE FOREIGN TABLE h{n} PARTITION OF h FOR VALUES WITH (MODULUS 2, REMAINDER {n}) "
                    "SERVER source")
    assert findings(hub) == []
    source.execute("INSERT INTO h1 VALUES (2)")
    assert findings(hub) == [("h1", "partition_bounds", "no branch shows the row with (n) = (2)")]


def test_every_layout_of_the_retailer_holds(retail):
    assert findings(retail) == []


def test_only_tables_that_the_caller_reads_in_full(hub):
    hub.execute("CREATE ROLE visitor")
    for name in ("open", "secured", "partly", "closed"):
        hub.execute(f"""CREATE TABLE {name} AS SELECT 1 AS a, b FROM generate_series(1, 2) b;
            SELECT braid.declare('{name}', 'a')""")
    hub.execute("""GRANT SELECT ON open, secured TO visitor; GRANT SELECT (b) ON partly TO visitor;
        ALTER TABLE secured ENABLE ROW LEVEL SECURITY; SET ROLE visitor""")
    assert [row[0] for row in findings(hub)] == ["open"]
    assert hub.notices == ["skipping 3 relations that you may not read in full"]


def test_a_views_code_does_not_get_the_callers_rights(hub):
    hub.execute("""CREATE ROLE author; CREATE VIEW who AS SELECT current_user::text AS name FROM generate_series(1, 2);
        SELECT braid.declare('who', 'name'); ALTER VIEW who OWNER TO author""")
    assert findings(hub) == [("who", "primary_key", "(name) = (author) occurs 2 times")]
