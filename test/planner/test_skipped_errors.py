"""A statement fails only if it would fail on local tables: not for a row or a value that PostgreSQL would skip."""

import psycopg
import pytest

ROWS = """SELECT n AS id, n % 50 AS plan, ARRAY[n, 2] AS tags, DATE '2020-01-01' AS starts,
    CASE WHEN n % 50 = 0 THEN DATE 'infinity' ELSE '2020-01-02' END AS ends,
    CASE WHEN n % 50 = 0 THEN 1e400 ELSE 1 END AS size, CASE WHEN n % 50 = 0 THEN 'a\\' ELSE '7' END AS code,
    1.5::numeric(8, 2) AS price FROM generate_series(1, 5000) n"""


@pytest.fixture
def same(hub, source):
    """same(query) compares the answer, or the error's SQLSTATE, with that of local tables, and returns it."""
    tables = f"""CREATE TABLE t AS {ROWS}; ALTER TABLE t ADD PRIMARY KEY (id); ANALYZE t;
        CREATE TABLE none AS TABLE t LIMIT 0"""
    source.execute(tables)
    hub.execute(f"""CREATE SCHEMA f; IMPORT FOREIGN SCHEMA public FROM SERVER source INTO f;
        CREATE SCHEMA local; SET search_path = local; {tables}; RESET search_path;
        CREATE TABLE plan AS SELECT generate_series(1, 49) AS id; ANALYZE plan;
        CREATE FUNCTION broken() RETURNS int LANGUAGE plpgsql STABLE AS 'BEGIN RAISE ''no''; END';
        SET plan_cache_mode = force_generic_plan""")

    def outcome(schema, query):
        hub.execute(f"SET search_path = {schema}, public")
        try:
            return sorted(hub.rows(query), key=repr)
        except psycopg.Error as error:
            return error.sqlstate

    def compare(query):
        expected = outcome("local", query)
        assert outcome("f", query) == expected, query
        return expected
    return compare


def test_functions_of_a_column(same):
    for query in ("SELECT id, tag FROM t, unnest(tags) tag WHERE id < 3",
                  "SELECT count(*) FROM t WHERE EXISTS (SELECT FROM unnest(tags) tag WHERE tag = 7)",
                  "SELECT count(*) FROM plan p, generate_series(1, p.id) n JOIN t ON t.id = n",
                  "SELECT count(*) FROM t LEFT JOIN unnest(tags, tags) WITH ORDINALITY u (a, b) ON a = 3",
                  "SELECT count(*) FROM t, unnest(ARRAY(SELECT id FROM plan)) n WHERE n = t.id",
                  "SELECT count(*) FROM (SELECT unnest(tags) AS n FROM t) s JOIN plan ON id = n"):
        assert isinstance(same(query), list), query


def test_rows_that_a_join_or_a_condition_drops(hub, same):
    joined = "FROM t JOIN plan ON plan.id = t.plan"
    for query in (f"SELECT sum(ends - starts) {joined}", f"SELECT sum(size::float8) {joined}",
                  f"SELECT count(*) FILTER (WHERE 'ab' LIKE code) {joined}",
                  f"SELECT sum(CASE WHEN t.plan = 0 THEN (SELECT id FROM plan) ELSE 1 END) {joined}",
                  "SELECT sum((SELECT count(*) FROM t WHERE t.plan = p.id AND t.id / t.plan > 0)) FROM plan p",
                  "SELECT (SELECT length(json_object_agg(nullif(t.plan, 0), 1)::text) FROM t WHERE t.plan = p.id)"
                  " FROM plan p",
                  "SELECT (SELECT 100 / t.plan FROM t WHERE t.id = p.id) FROM plan p",
                  "SELECT (SELECT coalesce(100 / t.plan, 0) FROM t WHERE t.id = p.id) FROM plan p",
                  "SELECT q FROM plan p, LATERAL (SELECT 9 / min(plan) q FROM t WHERE plan = p.id GROUP BY price) s",
                  "SELECT q FROM plan LEFT JOIN (SELECT id, 100 / plan AS q FROM t) s USING (id)",
                  "SELECT EXISTS (SELECT FROM t WHERE t.plan = p.id AND 100 / t.plan > 5) FROM plan p WHERE id < 3",
                  "SELECT sum((SELECT count(*) FROM t WHERE id = 99 / (p.id - 1))) FILTER (WHERE id > 1) FROM plan p",
                  f"WITH c AS (SELECT t.id, t.plan {joined}) SELECT a.id FROM c a, c b"
                  " WHERE 100 / a.plan > 50 AND a.id < 60 AND b.id = 7"):
        for strategy in ("", "send_keys,send_rows"):
            hub.execute(f"SET braid.disabled_rules = '{strategy}'")
            assert isinstance(same(query), list), query
    assert "aggregate_early" in hub.plan(f"SELECT sum(price * t.id), avg(price::float8) {joined}").rules


def test_a_condition_on_the_hub_that_guards_one_for_the_source(hub, same):
    hub.execute("""CREATE FUNCTION usable(int) RETURNS bool LANGUAGE plpgsql COST 1 IMMUTABLE AS
        'BEGIN RETURN $1 > 0; END'""")
    for query in ("SELECT count(*) FROM t WHERE usable(plan) AND 100 / plan > 5",
                  "SELECT count(*) FROM t a JOIN t b USING (id) WHERE usable(a.plan) AND 100 / a.plan > 5",
                  "SELECT id FROM t WHERE usable(plan) AND 100 / plan > 50 FOR UPDATE"):
        assert isinstance(same(query), list), query


def test_guards_in_a_scan_that_locks(same):
    for condition in ("CASE plan WHEN 1 THEN true WHEN 2 THEN false END", "(id, plan) > (0, (SELECT id FROM plan))",
                      "CASE WHEN id > 0 THEN true WHEN plan = (SELECT id FROM plan) THEN false END"):
        assert isinstance(same(f"SELECT id FROM t WHERE id < 9 AND {condition} FOR UPDATE"), list), condition


def test_a_guarded_parameter(hub, same):
    conditions = ["CASE WHEN $1 ~ '^[0-9]+$' THEN id = $1::int ELSE code = $1 END", "id < 0 AND plan = $1::int",
                  "id > 0 OR plan = $1::int", "coalesce(id, $1::int) = 3", "id = $1::int",
                  "CASE WHEN id = 77 THEN $1::int ELSE id END = 3", "$1 = 'x' OR id = $1::int"]
    for number, condition in enumerate(conditions):
        hub.execute(f"SET search_path = f; PREPARE p{number}(text) AS SELECT count(*) FROM t WHERE {condition}")
        assert "WHERE" in hub.plan(f"EXECUTE p{number}('3')").remote_sql[0]
        for value in ("3", "x", "3"):
            same(f"EXECUTE p{number}('{value}')")
    assert '"x"' in hub.error("EXECUTE p4('x')", "22P02").diag.message_primary
    hub.execute("""SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
        PREPARE beside(text) AS SELECT count(*) FROM local.t
            UNION ALL SELECT id FROM t WHERE coalesce(id, $1::int) = 3""")
    assert same("EXECUTE beside('x')") == [(3,), (5000,)]
    hub.execute("PREPARE change(text) AS UPDATE t SET plan = $1::int, code = ($1::int)::text WHERE id < 0 RETURNING 1")
    assert same("EXECUTE change('x')") == []


@pytest.mark.parametrize("rules", ["", "all"])
def test_a_guarded_subquery_or_function(hub, same, rules):
    hub.execute(f"SET braid.disabled_rules = '{rules}'")
    for value in ("(SELECT generate_series(1, 2))", "(SELECT id FROM plan)", "(SELECT sum(1 / (id - 30)) FROM plan)",
                  "(SELECT broken() FROM plan LIMIT 1)", "(SELECT plan FROM t, generate_series(1, 2) WHERE id = 1)"):
        for condition in (f"coalesce(id, {value}) > 0", f"id > 0 OR plan = {value}",
                          f"CASE WHEN id < 0 THEN {value} END IS NULL"):
            assert same(f"SELECT count(*) FROM t WHERE {condition}") == [(5000,)]
        assert same(f"SELECT count(*) FROM t WHERE CASE WHEN id = 9 THEN {value} END IS NULL") != [(5000,)]
    assert same("SELECT sum(CASE WHEN id < 0 THEN broken() ELSE 1 END) FROM t") == [(5000,)]
    assert same("SELECT (SELECT count(*) FROM t WHERE id = 1 AND (plan > 0 OR id = 9 / (p.id - 5))) FROM plan p")
    assert not hub.notices


def test_a_condition_of_a_branch_that_is_never_reached(same):
    assert same("SELECT id FROM plan WHERE id = 1 UNION ALL SELECT id FROM t WHERE broken() > 0 LIMIT 1") == [(1,)]
    assert same("SELECT id FROM t WHERE broken() > 0 LIMIT 0") == []
    assert same("SELECT id FROM t WHERE broken() > 0") == "P0001"


def test_a_value_that_no_row_asks_for(hub, same):
    for value in ("(SELECT id FROM plan)", "(SELECT sum(1 / (id - 30)) FROM plan)"):
        assert same(f"SELECT id FROM none WHERE plan = {value}") == []
        assert same(f"SELECT sum(plan + {value}) FROM t WHERE id < 0") == [(None,)]
        halves = "(SELECT * FROM t WHERE plan < 9 UNION ALL SELECT * FROM t WHERE plan >= 9) u"
        assert same(f"SELECT count(*) FROM {halves} WHERE id < 0 AND plan = {value}") == [(0,)]
        assert isinstance(same(f"SELECT count(*) FROM {halves} WHERE plan = {value}"), str)
        assert isinstance(same(f"SELECT count(*) FROM t WHERE {value} > 0 AND plan = 1"), str)
        kept = "WITH plan AS MATERIALIZED (SELECT id + 0 / (id - 20) AS id FROM plan)"
        assert same(f"{kept} SELECT id FROM none WHERE plan = {value} UNION ALL TABLE plan") == "22012"
        assert same(f"{kept} SELECT id FROM none WHERE plan = {value}") == []
        assert same(f"DELETE FROM none WHERE plan = {value} RETURNING id") == []
        assert hub.plan(f"SELECT id FROM none WHERE plan = {value}", analyze=True).remote_sql
        assert isinstance(same(f"SELECT id FROM t WHERE plan = {value}"), str)
        # The hub needs the value that the source did not.
        assert isinstance(same(f"SELECT {value} FROM plan LEFT JOIN none n ON n.plan = {value}"), str)
    hub.execute("""BEGIN; INSERT INTO t (id, starts) VALUES (0, now());
        DECLARE c CURSOR FOR SELECT id FROM t WHERE id = 0 AND coalesce(id, (SELECT id FROM plan)) = 0""")
    assert hub.column("FETCH ALL c") == [0]
    hub.execute("COMMIT")
    assert not hub.notices


@pytest.mark.parametrize("odbc", ["sqlite"], indirect=True)
def test_a_guarded_value_for_another_kind_of_source(hub, odbc):
    hub.execute("""SET plan_cache_mode = force_generic_plan;
        PREPARE p(text) AS SELECT count(*) FROM t WHERE coalesce(id, $1::int, (SELECT generate_series(1, 2))) > 0""")
    assert hub.value("EXECUTE p('x')") == hub.value("SELECT count(*) FROM local.t WHERE id > 0")


@pytest.mark.parametrize("odbc", ["sqlite", "mariadb"], indirect=True)
def test_a_value_that_no_row_of_another_kind_of_source_asks_for(hub, odbc):
    hub.execute("""SET plan_cache_mode = force_generic_plan;
        PREPARE seek(int, text) AS SELECT count(*) FROM t WHERE id < $1 AND n = $2::int;
        PREPARE change(int, text) AS UPDATE t SET n = $2::int WHERE id < $1""")
    assert hub.value("EXECUTE seek(0, 'x')") == 0
    assert hub.execute("EXECUTE change(0, 'x')").rowcount == 0
    for name in ("seek", "change"):
        assert '"x"' in hub.error(f"EXECUTE {name}(9, 'x')", "22P02").diag.message_primary
    assert hub.value("EXECUTE seek(9, '7')") == 2
