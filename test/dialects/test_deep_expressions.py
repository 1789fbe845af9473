"""SQLite's parser has a small stack, so an expression that is nested too deeply for it stays on the hub."""

import pytest

from odbc_tables import assert_same, engines


@engines("sqlite")
@pytest.mark.parametrize("form", ["abs({})", "(id | {})", "({} | id)", "coalesce(n, {})",
                                  "CASE WHEN n > 1 THEN {} END", "CASE WHEN id > 1 OR {} > 2 THEN id END"])
def test_every_depth_gives_the_right_answer(hub, odbc, form):
    value = "id"
    for depth in range(1, 71):
        value = form.format(value)
        sql = f"SELECT id FROM t WHERE {value} > 1"
        assert_same(hub, sql)
        if depth <= 3:
            assert "WHERE" in hub.plan(sql).remote_sql[0]
