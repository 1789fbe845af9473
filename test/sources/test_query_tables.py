"""Tables that a query defines, with and without a statement around it."""

import pytest

QUERY = "SELECT n AS id, 'a; --' || n AS name FROM generate_series(1, 3) n"


@pytest.mark.parametrize("ending", ["", ";", " -- all", "; -- all\r\n-- of them\n;"])
def test_a_filter_goes_around_the_query(hub, source, ending):
    hub.link("t", "name text, id int", query=QUERY + ending)
    assert hub.rows("SELECT * FROM t WHERE id = 2") == [("a; --2", 2)]
    assert "WHERE" in hub.plan("SELECT * FROM t WHERE id = 2").remote_sql[0]


@pytest.mark.parametrize("rules", ["", "all"])
def test_a_query_that_is_sent_unchanged(hub, source, rules):
    hub.link("t", "gone int, a bigint, b text", query=QUERY + ";", query_wrap="false", partition_predicate="a > 1")
    hub.link("other", "id int", query="SELECT 3 AS id")
    hub.execute(f"ALTER TABLE t DROP gone; ANALYZE t; SET braid.disabled_rules = '{rules}'")
    assert hub.plan("SELECT b FROM t WHERE a = 2").remote_sql == [QUERY + ";"]
    assert hub.rows("SELECT b, a FROM t ORDER BY a DESC LIMIT 1") == [("a; --3", 3)]
    assert hub.rows("SELECT b FROM t JOIN other ON id = a") == [("a; --3",)]
    assert hub.rows("SELECT id FROM other WHERE id IN (SELECT a FROM t)") == [(3,)]
    assert hub.rows("SELECT (SELECT count(*) FROM t WHERE a < id) FROM other") == [(1,)]
    assert hub.rows("SELECT count(*), sum(a) FROM (TABLE t UNION ALL TABLE t) twice") == [(4, 10)]


def test_statements_that_are_no_select(hub, source):
    source.execute("CREATE PROCEDURE answer(OUT n int, OUT w text) BEGIN ATOMIC SELECT 42, 'x'; END")
    hub.link("called", "n int, w text", query="CALL answer(NULL, NULL)", query_wrap="false")
    hub.link("shown", "size text", query="SHOW block_size", query_wrap="false")
    assert hub.rows("SELECT w, size FROM called, shown") == [("x", "8192")]
    assert hub.rows("SELECT count(*) FROM called") == [(1,)]
    assert hub.rows("SELECT FROM called WHERE EXISTS (TABLE shown)") == [()]


def test_a_malformed_query_harms_only_its_table(hub, source):
    hub.link("t", "a int", query="SELECT 'oops; ")
    hub.error("TABLE t", "42601")
    assert hub.rows("SELECT * FROM braid.sync_schema('source')") == []
