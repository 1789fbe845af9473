"""A source is asked for no column that the statement does not need, or that it does not have."""

import pytest


@pytest.fixture
def narrow(hub, new_source):
    source = new_source()
    source.execute("""CREATE TABLE t (id int PRIMARY KEY, name text, secret text); INSERT INTO t VALUES (1, 'a', 's');
        CREATE ROLE narrow LOGIN; GRANT SELECT (id, name), INSERT (id, name), UPDATE (name), DELETE ON t TO narrow""")
    hub.add_server("source", source, mapping={"user": "narrow"})
    hub.link("t", "id int, name text, secret text", primary_key="id", source_indexes="(id)")
    hub.execute("""CREATE TABLE l AS SELECT 1 AS id, 'x' AS name;
        CREATE FUNCTION here(int) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN true; END'""")
    return source


def test_column_grants(hub, narrow):
    assert hub.rows("UPDATE l SET name = t.name FROM t WHERE t.id = l.id RETURNING l.name") == [("a",)]
    assert hub.rows("SELECT t.name FROM l JOIN t USING (id) FOR UPDATE") == [("a",)]
    assert hub.execute("MERGE INTO l USING t ON t.id = l.id WHEN MATCHED THEN UPDATE SET name = t.name").rowcount == 1
    assert hub.rows("UPDATE t SET name = 'b' WHERE here(id) RETURNING id, name") == [(1, "b")]
    assert hub.rows("INSERT INTO t (id, name) VALUES (2, 'c') RETURNING id") == [(2,)]
    assert hub.rows("DELETE FROM t WHERE here(id) AND id = 2 RETURNING name") == [("c",)]
    assert hub.execute("DELETE FROM l USING t WHERE t.id = l.id").rowcount == 1
    assert narrow.rows("TABLE t") == [(1, "b", "s")]


def test_a_whole_row_that_is_read_has_all_its_columns(hub, narrow):
    narrow.execute("GRANT SELECT ON t TO narrow")
    for write in ("UPDATE l SET name = t::text FROM t RETURNING l.name", "UPDATE l SET id = 1 FROM t RETURNING t::text",
                  "UPDATE l SET id = 1 FROM t WHERE t::text = l.name RETURNING l.name",
                  "UPDATE l SET id = 1 FROM t RETURNING (SELECT t::text)", "SELECT t::text FROM t FOR UPDATE",
                  "UPDATE t SET name = 'a' WHERE here(id) RETURNING t::text"):
        assert hub.value(write) == "(1,a,s)", write


def test_virtual_columns_are_computed(hub, source):
    if hub.info.server_version < 180000:
        pytest.skip("virtual generated columns are new in PostgreSQL 18")
    source.execute("CREATE TABLE t AS SELECT generate_series(1, 3) AS id")
    hub.link("t", "id int, twice int GENERATED ALWAYS AS (coalesce(id, 0) * 2) VIRTUAL")
    hub.execute("ANALYZE t")
    assert hub.rows("SELECT * FROM braid.verify('t')") == []
    assert hub.rows("SELECT twice, t::text FROM t WHERE twice = 4") == [(4, "(2,4)")]
    assert hub.column("SELECT twice FROM (VALUES (1), (9)) v (id) LEFT JOIN t USING (id) ORDER BY id") == [2, None]
    assert hub.rows("SELECT twice FROM t WHERE id = 2 FOR UPDATE") == [(4,)]
    assert hub.rows("INSERT INTO t SELECT max(id) + 1 FROM t RETURNING twice") == [(8,)]
    assert hub.rows("INSERT INTO t VALUES (5) RETURNING twice") == [(10,)]
    for rules in ("", "send_whole_writes"):
        hub.execute(f"SET braid.disabled_rules = '{rules}'")
        assert hub.rows("UPDATE t SET id = -id WHERE abs(twice) = 2 RETURNING twice") == [(2 if rules else -2,)]


def test_whole_rows_of_wide_tables(hub, source):
    columns = ", ".join(f"c{number} int" for number in range(900))
    source.execute(f"CREATE TABLE t ({columns}); INSERT INTO t (c0, c899) VALUES (1, 2)")
    hub.link("t", columns)
    hub.execute(f"CREATE TABLE l ({columns}); INSERT INTO l (c0, c899) VALUES (1, 2)")
    for query in ("SELECT a, b FROM {0} a JOIN {0} b USING (c0) ORDER BY a.c1",
                  "SELECT to_jsonb(a), to_jsonb(b) FROM {0} a LEFT JOIN l b USING (c0)",
                  "SELECT count(*) FROM {0} a, {0} b WHERE a::text = b::text"):
        assert hub.rows(query.format("t")) == hub.rows(query.format("l"))
