"""JSON_ARRAYAGG and its kin, as aggregates and as window functions, can be run and explained."""

import pytest

ARRAY = "json_arrayagg(n ORDER BY n)"


@pytest.mark.parametrize("query", [
    f"SELECT (SELECT {ARRAY} FROM {{t}}) AS list",
    f"SELECT kind, {ARRAY} FROM {{t}} GROUP BY 1 HAVING {ARRAY}::text <> '[]'",
    "SELECT json_arrayagg(n ORDER BY n NULL ON NULL RETURNING jsonb) FILTER (WHERE kind = 'a') FROM {t}",
    "SELECT json_arrayagg(n ORDER BY n RETURNING varchar(50)) FROM {t}",
    "SELECT json_arrayagg(n ORDER BY n RETURNING bytea FORMAT JSON) FROM {t}",
    "SELECT json_objectagg(id : n ABSENT ON NULL WITH UNIQUE KEYS RETURNING jsonb) FROM {t}",
    "SELECT id, json_arrayagg(n RETURNING text) OVER (ORDER BY id) FROM {t}",
    "SELECT id, json_objectagg(id : kind) OVER (PARTITION BY kind ORDER BY id) FROM {t}",
    "SELECT json_array(SELECT n FROM {t} ORDER BY id)",
    "SELECT (SELECT json_arrayagg(o.n ORDER BY o.n) FROM {t} LIMIT 1) FROM {t} o",
    "SELECT json_object('all' : json_arrayagg(json_object('n' : n) ORDER BY id)) FROM {t}"])
def test_the_answer_is_that_of_a_local_table(hub, hub_server, source, query):
    if hub_server.major < 16:
        pytest.skip("the syntax is new in PostgreSQL 16")
    rows = "AS SELECT * FROM (VALUES (1, 'a', 5), (2, 'a', NULL), (3, 'b', 7)) v (id, kind, n)"
    source.execute(f"CREATE TABLE t {rows}")
    hub.execute(f"CREATE TABLE twin {rows}")
    hub.link("t", "id int, kind text, n int")
    for table in ("t", "twin"):
        hub.execute(f"CREATE VIEW over_{table} AS SELECT whole::text FROM ({query.format(t=table)}) whole")
    assert hub.column("SELECT whole FROM over_t ORDER BY 1") == hub.column(
        "SELECT whole FROM over_twin ORDER BY 1")
    assert hub.plan("TABLE over_t").servers
    assert hub.plan(query.format(t="t")).servers
