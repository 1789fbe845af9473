"""A total that overflows is an error only if the query needs it."""

import pytest

from harness.files import Lake

COLUMNS = "k int, x float8, r real, i interval, m money"
# Key 1 is ordinary, 2 has huge values whose totals fit, and those of 3 overflow.
ROWS = """SELECT 1 AS k, (n % 4)::float8 AS x, (n % 4)::real AS r, interval '1 day' AS i, '1'::money AS m
          FROM generate_series(1, 4096) n
          UNION ALL VALUES (2, 2 ^ 500::float8, (2 ^ 100::float8)::real, NULL::interval, NULL::money),
                           (2, 0, 0, NULL, NULL), (2, NULL, NULL, NULL, NULL), (4, 'NaN', '-Infinity', NULL, NULL)
          UNION ALL SELECT 3, 1e308, 3e38, '2000000000 days', '90000000000000000' FROM generate_series(1, 2)"""
OF_DOUBLES = ["sum(x)", "avg(x)", "var_pop(x)", "stddev(x)", "sum(x) FILTER (WHERE r > 0)",
              "sum(2 ^ -900::float8)"]
OF_OTHERS = ["sum(r)", "avg(r)", "covar_pop(x, x)", "regr_sxy(r, x)", "sum(i)", "avg(i)", "sum(m)"]
FORMS = {"aggregate_early": "SELECT name, {} FROM {} JOIN names USING (k) WHERE {} GROUP BY 1 ORDER BY 1",
         "decorrelate_aggregates":
             "SELECT name, (SELECT {} FROM {} t WHERE t.k = names.k) FROM names WHERE {} ORDER BY 1"}


@pytest.fixture
def twin(hub, source):
    """A copy of the source's t. Floats are shown short, as their last digits depend on the order of the rows."""
    source.execute(f"CREATE TABLE t AS {ROWS}")
    hub.execute(f"""CREATE TABLE twin AS {ROWS}; SET braid.join_strategy = local; SET braid.offload = never;
                    CREATE TABLE names AS SELECT k, 'name ' || k AS name FROM generate_series(1, 5) k;
                    SET extra_float_digits = -2""")


@pytest.mark.parametrize("rule", FORMS)
@pytest.mark.parametrize("server", ["source", "lake"])
def test_only_the_totals_of_joined_rows_can_overflow(hub, twin, server, rule):
    Lake().serve(hub)
    hub.link("t", COLUMNS, server)
    if server == "lake":
        hub.execute("INSERT INTO t TABLE twin")
    hub.execute("ANALYZE t, names")
    for total in OF_DOUBLES + OF_OTHERS:
        query, on_twin = (FORMS[rule].format(f"({total})::text", table, "name <> 'name 3'") for table in ("t", "twin"))
        assert hub.rows(query) == hub.rows(on_twin), total
        if total in OF_DOUBLES:
            plan = hub.plan(query)
            assert rule in plan.rules and "sum(" in plan.remote_sql[0], total
    for total in ("sum(x)", "var_pop(x)", "sum(r)"):
        hub.error(FORMS[rule].format(total, "t", "name = 'name 3'"), "22003")


@pytest.mark.parametrize("total", ["sum(x)", "var_pop(x)", "sum(r)"])
def test_floats_are_totalled_below_a_join_within_a_union(hub, twin, total):
    hub.link("t", COLUMNS)
    hub.execute("ANALYZE t, names")
    branch = "SELECT t.* FROM {0} t JOIN names USING (k) WHERE name "
    query = f"""SELECT name, {total}::text FROM ({branch} > 'name 1' UNION ALL {branch} < 'name 2') u
                JOIN names USING (k) WHERE name <> 'name 3' GROUP BY 1 ORDER BY 1"""
    assert hub.rows(query.format("t")) == hub.rows(query.format("twin"))
    assert hub.plan(query.format("t"), analyze=True).rows_received < 10


@pytest.mark.parametrize("rule", FORMS)
def test_a_source_that_cannot_tell_huge_floats_still_totals_them(hub, new_odbc, rule):
    source = new_odbc("mariadb")
    source.add_to(hub)
    source.execute("CREATE TABLE t AS SELECT seq % 5 AS k, 0.5e0 AS x FROM seq_1_to_5000")
    hub.link("t", "k bigint, x float8")
    hub.execute("""CREATE TABLE names AS SELECT k::bigint, 'name ' || k AS name FROM generate_series(1, 2) k;
                   ANALYZE t, names; SET braid.join_strategy = local; SET braid.offload = never""")
    query = FORMS[rule].format("sum(x)", "t", "true")
    assert hub.rows(query) == [("name 1", 500), ("name 2", 500)]
    assert "SUM(" in hub.plan(query).remote_sql[0]


@pytest.mark.parametrize("join, having", [("JOIN", ""), ("JOIN", "HAVING sum(x) > 1500"), ("LEFT JOIN", "")])
def test_the_groups_of_a_lateral_subquery_are_totalled_at_once(hub, twin, join, having):
    hub.link("t", COLUMNS)
    hub.execute("ANALYZE t, names")
    query = f"""SELECT name, big, total::text, spread::text, rows FROM names {join} LATERAL (
                    SELECT r > 1 AS big, sum(x) AS total, var_pop(x) AS spread, count(*) AS rows FROM {{}} t
                    WHERE t.k = names.k GROUP BY 1 {having}) s ON true
                WHERE name <> 'name 3' ORDER BY 1, 2"""
    assert hub.rows(query.format("t")) == hub.rows(query.format("twin"))
    assert "decorrelate_aggregates" in hub.plan(query.format("t")).rules


def test_a_filter_on_a_correlated_total_sees_only_joined_rows(hub, twin):
    hub.link("t", COLUMNS)
    hub.execute("ANALYZE t, names")
    query = """SELECT name FROM names
               WHERE name <> 'name 3' AND (SELECT sum(x) FROM {} t WHERE t.k = names.k) > 7000 ORDER BY 1"""
    assert hub.column(query.format("t")) == hub.column(query.format("twin")) == ["name 2", "name 4"]
    assert "decorrelate_aggregates" in hub.plan(query.format("t")).rules
