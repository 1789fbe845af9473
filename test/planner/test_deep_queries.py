"""Deeply nested queries, whose planning would never end if each level doubled its work."""

from functools import reduce

import pytest

LEVELS = {
    "expressions": "SELECT x - x + 1 AS x FROM ({}) q WHERE x > 0",
    "expressions over joins": "SELECT x - x + 1 AS x FROM ({}) q JOIN far ON far.id = x",
    "aggregates of unions": "SELECT max(x) AS x FROM ({} UNION ALL SELECT id FROM near JOIN far USING (id) "
                            "WHERE id = 1) q GROUP BY x",
    "ranks": "SELECT x FROM (SELECT x, rank() OVER (ORDER BY x) FROM ({}) q JOIN far ON id = x) r WHERE rank = 1",
    "limits": "SELECT x FROM ({}) q JOIN far ON id = x ORDER BY id + x LIMIT 5",
    "lookups": "SELECT l.id AS x FROM ({}) q, LATERAL (SELECT id FROM far WHERE id >= x ORDER BY id LIMIT 1) l",
}


@pytest.fixture
def tables(hub, source):
    source.execute("CREATE TABLE far AS SELECT generate_series(1, 3) AS id")
    hub.execute("CREATE TABLE near AS SELECT generate_series(1, 3) AS id")
    hub.link("far", "id int", primary_key="id")
    return hub


@pytest.mark.parametrize("level", LEVELS)
def test_forty_levels_give_their_answer(tables, level):
    assert tables.rows(reduce(lambda inner, _: LEVELS[level].format(inner), range(40),
                              "SELECT id AS x FROM near JOIN far USING (id) WHERE id = 1")) == [(1,)]


def test_a_case_may_compare_the_value_of_another(tables):
    value = reduce(lambda inner, _: f"CASE {inner} WHEN 1 THEN 2 WHEN 2 THEN 1 END", range(40), "id")
    assert tables.rows(f"SELECT id FROM far WHERE {value} = 2") == [(2,)]
