"""The engine computes with numbers as PostgreSQL does: the same values, display scales and errors."""

import random

import pytest

from harness.database import literal
from harness.files import Lake

# Each column's type on the hub, and in the engine.
COLUMNS = {
    "s": ("smallint", "SMALLINT"), "i": ("integer", "INTEGER"), "b": ("bigint", "BIGINT"),
    "t": ("integer", "TINYINT"), "p": ("numeric(7,2)", "DECIMAL(7,2)"), "q": ("numeric(15,2)", "DECIMAL(15,2)"),
    "r": ("numeric(18,9)", "DECIMAL(18,9)"), "w": ("numeric(38,10)", "DECIMAL(38,10)"),
    "z": ("numeric(9,0)", "DECIMAL(9,0)"), "n": ("numeric", "VARCHAR"), "m": ("numeric", "VARCHAR"),
    "f": ("real", "FLOAT"), "d": ("double precision", "DOUBLE"), "e": ("double precision", "DOUBLE"),
}
ROWS = 150


def decimal(chance, digits, scale):
    length = chance.choice([digits, chance.randint(1, digits), min(digits, scale + 1)])
    units = chance.choice([0, 10 ** length - 1, 5 * 10 ** (length - 1), 10 ** (length - 1)]
                          + [chance.randrange(10 ** length) for _ in range(8)])
    text = str(units).rjust(scale + 1, "0")
    return chance.choice(["", "", "-"]) + (f"{text[:-scale]}.{text[-scale:]}" if scale else text)


def whole(chance, bits):
    limit = 2 ** (bits - 1)
    return chance.choice([0, 1, -1, limit - 1, -limit, chance.randrange(-limit, limit), chance.randint(-99, 99)])


def any_numeric(chance):
    if chance.random() < 0.2:
        return chance.choice(["NaN", "Infinity", "-Infinity", "1", "1.0", "1.00", "0.000"])
    return decimal(chance, chance.choice([3, 17, 33, 120]), chance.choice([0, 1, 4, 15, 16, 17, 32, 50]))


def floating(chance, extremes):
    special = ["0", "-0", "NaN", "Infinity", "-Infinity", "0.5", "2.5", "-1", "32767.5", "2147483648", *extremes]
    return chance.choice(special) if chance.random() < 0.4 else f"{chance.uniform(-4, 9):.4f}"


def random_row(chance):
    doubles = ["1e308", "-1e308", "5e-324", "9223372036854775808"]
    values = [whole(chance, 16), whole(chance, 32), whole(chance, 64), whole(chance, 8), decimal(chance, 7, 2),
              decimal(chance, 15, 2), decimal(chance, 18, 9), decimal(chance, 38, 10), decimal(chance, 9, 0),
              any_numeric(chance), any_numeric(chance), floating(chance, ["3e38", "1e-37"]),
              floating(chance, doubles), floating(chance, doubles)]
    return ["NULL" if chance.random() < 0.08 else f"'{value}'" for value in values]


def values_list(rows, side):
    types = [pair[side] for pair in COLUMNS.values()]
    columns = ", ".join(f"CAST({name} AS {type}) AS {name}" for name, type in zip(COLUMNS, types))
    listed = ", ".join(f"({id}, {id % 37}, {', '.join(row)})" for id, row in enumerate(rows))
    return f"SELECT id, g, {columns} FROM (VALUES {listed}) v(id, g, {', '.join(COLUMNS)})"


@pytest.fixture(scope="module")
def numbers(hub_server):
    """A session with the same rows in `here` and, in the engine, in `there`."""
    chance = random.Random(17)
    rows = [random_row(chance) for _ in range(ROWS)]
    with hub_server.create_database() as hub:
        hub.execute(f"CREATE EXTENSION IF NOT EXISTS braid_fdw; CREATE TABLE here AS {values_list(rows, 0)}")
        declared = ", ".join(f"{name} {type}" for name, (type, _) in COLUMNS.items())
        hub.link("there", f"id int, g int, {declared}", server="braid_engine", query=values_list(rows, 1))
        hub.execute("""CREATE FUNCTION failure(query text) RETURNS text LANGUAGE plpgsql AS $$
                       BEGIN EXECUTE query; RETURN NULL; EXCEPTION WHEN OTHERS THEN RETURN SQLSTATE; END $$""")
        yield hub
    hub_server.drop_database(hub.name)


def texts(hub, query):
    result = hub.execute(query).pgresult
    return [[result.get_value(row, column) for column in range(result.nfields)] for row in range(result.ntuples)]


def check_query(hub, query, is_ordered=False):
    remote = query.replace("$T", "there")
    plan = hub.plan(remote)
    assert (len(plan.fragments), plan.listed("Kept on Hub")) == (1, []), query
    got, expected = texts(hub, remote), texts(hub, query.replace("$T", "here"))
    if not is_ordered:
        got, expected = sorted(got, key=str), sorted(expected, key=str)
    assert [(one, other) for one, other in zip(got, expected) if one != other][:3] == [], query
    assert len(got) == len(expected), query


def check_by_row(hub, query, key="id", errors_of_a_kind=1):
    """Compares the answer for all values of the key that give one, and some errors of each kind."""
    local = literal(query.replace("$T", "here"))
    failures = hub.rows(f"""SELECT k, failure(replace({local}, '$ROWS', '{key} = ' || k))
                            FROM (SELECT DISTINCT {key} FROM here) keys(k)""")
    failing = [-1] + [row for row, sqlstate in failures if sqlstate]
    assert len(failing) < len(failures), query
    check_query(hub, query.replace("$ROWS", f"{key} NOT IN ({', '.join(map(str, failing))})"))
    for sqlstate in {sqlstate for _, sqlstate in failures if sqlstate}:
        for row in [row for row, other in failures if other == sqlstate][:errors_of_a_kind]:
            hub.error(query.replace("$T", "there").replace("$ROWS", f"{key} = {row}"), sqlstate)


def check_expressions(hub, expressions):
    for expression in expressions:
        # The sort keeps the expression in the engine.
        check_by_row(hub, f"SELECT id, {expression} FROM $T WHERE $ROWS ORDER BY 2, 1 LIMIT {ROWS}")


MIXED = "(CASE WHEN i > 0 THEN p WHEN i < 0 THEN 0 ELSE r END)"
EXPRESSIONS = {
    "integers": "s + s; s * 2; s - i; i * i; b + i; b * b; -s; -i; -b; abs(i); abs(b); t * t * t; i / 7; i % 7; s / s; "
                "i / t; b / i; b % i; i / -1; i % -1; i & s; b | i; i # t; ~s; b::int; i::smallint; -2147483647 - t",
    "decimals": "p + r; p - 1; q * (1 - q); q * (1 - p) * (1 + q); r * r; w + p; w * p; w * w; z * z * z; -p; abs(z); "
                "i * p; b * q; b::numeric + b; abs(i::numeric); p * 1e30; p + 1e-40; z + NULLIF(p, 0)",
    "quotients": "p / r; q / i; w / q; n / m; n / 3; p / 2; q / 100.0; z / -0.25; w / 2; b / 8.0; p / NULLIF(z, 0); "
                 "p / 2 / 3; p / 4 + r; p % r; n % m; div(n, m); div(w, p); sqrt(n); sqrt(abs(r)); sqrt(w)",
    "wide": "n + m; n - m; n * m; n * p; -n; abs(n); sign(n); sign(p); scale(n); n::text; p::text; (p / 2)::text",
    "rounding": "round(p); round(r, 3); round(p, 5); round(w, 9); round(w); round(q, -2); round(n, 16); round(n, -17); "
                "round(n, t); round(z, 2); trunc(p); trunc(r, 4); trunc(n, 3); floor(r); ceil(w); floor(n); ceil(n)",
    "casts": "p::int; r::smallint; w::bigint; n::int; n::bigint; p::numeric(6,1); r::numeric(12,3); i::numeric(9,2); "
             "q::numeric(20,6); w::numeric(28,0); n::numeric(20,4); p::numeric(50,3); p::float8; r::float8; w::float8; "
             "n::float8; n::real; q::real; d::numeric; f::numeric; d::int; d::bigint; f::smallint; d::real; b::float8; "
             "b::real; f::float8",
    "choices": f"{MIXED}; {MIXED} * p + 1; {MIXED} / 3; round({MIXED}, 1); {MIXED}::text; coalesce(p, 0); "
               "coalesce(w, r, n); p - coalesce(q, 0.0); greatest(p, 0); least(r, z, 0.000); greatest(n, m, 1.0); "
               "NULLIF(n, 1); CASE t WHEN 0 THEN w WHEN 1 THEN 1e-20 END; CASE WHEN p <> 0 THEN r / p ELSE 0 END",
    "comparisons": "n < m; n = m; p < n; n <= p; z = n; i <> n; w >= n; w > r; p > r / 7; p = p / 3 * 3; n > 1; "
                   f"n = 1.0; p < 'NaN'; i > 0.5; {MIXED} = 0; {MIXED} IS NULL; n IN (1, 'NaN'); n NOT IN (0, NULL); "
                   "p IN (0, 1e30); n IS DISTINCT FROM m; d < e; d = 0; d >= 'NaN'; f < d; f = 2.5; f = 'NaN'::real",
    "floats": "d + e; d - e; d * e; d / e; f + f; f * f; f / f; f * d; -d; abs(f); round(d); trunc(d); floor(d); "
              "sign(d); sqrt(d); cbrt(d); exp(d); ln(d); log(d); d ^ e; sin(d); cos(d); tan(d); asin(d); acos(d); "
              "ceil(d); atan(d); atan2(d, e); degrees(d); radians(d); d * 'Infinity'",
}


@pytest.mark.parametrize("subject", EXPRESSIONS)
def test_expressions(numbers, subject):
    check_expressions(numbers, EXPRESSIONS[subject].split("; "))


SPELLINGS = ["12", " -007\t", "+5", "- 5", "--5", "", "1.50", ".5", "5.", ".", "1e3", "1.5E-2", "1e", "1e+-2",
             "1e200000", "1e-20000", "nan", "-NaN", "-Inf", "0x1F", "-0o17", "0b_11", "0x", "0b2", "1_000", "_1",
             "1__0", "1_.5", "1_0.2_5e1_0", "2147483648", "-2147483648", "1 2", "1.2.3", "१",
             "9223372036854775808", " -9223372036854775808"]


@pytest.mark.parametrize("type", ["integer", "bigint", "numeric"])
def test_casts_from_text(numbers, type):
    arms = " ".join(f"WHEN {g} THEN {literal(text)}" for g, text in enumerate(SPELLINGS))
    query = f"SELECT id, (CASE g {arms} END)::{type} FROM $T WHERE $ROWS ORDER BY 2, 1 LIMIT {ROWS}"
    check_by_row(numbers, query, key="g", errors_of_a_kind=len(SPELLINGS))


def test_a_term_of_a_sum_overflows(numbers):
    numbers.error("SELECT sum(i + 1) FROM there", "22003")


def random_expression(chance, depth):
    if depth == 0:
        return chance.choice(["p", "q", "r", "w", "z", "n", "i::numeric", "b::numeric", "p", "q"])
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / NULLIF({}, 0))", "({} / 2 + {})", "coalesce({}, {})",
             "(round({}, 1) * 0.50 - abs({}))", "CASE WHEN {} > {} THEN 1.5 ELSE p END", "greatest({}, {})",
             "CASE WHEN t > 0 THEN {} ELSE {} END"]
    return chance.choice(forms).format(*(random_expression(chance, chance.randrange(depth)) for _ in range(2)))


def test_random_expressions(numbers):
    chance = random.Random(18)
    for _ in range(12):
        outputs = ", ".join(random_expression(chance, 3) for _ in range(4))
        check_query(numbers, f"SELECT id, {outputs} FROM $T ORDER BY 2, 3, 4, 5, 1 LIMIT {ROWS}", is_ordered=True)


TERMS = ["s", "i", "b", "p", "q * q", "w", "n", "p / 2", "p / 3", MIXED]


@pytest.mark.parametrize("function", ["sum", "avg", "stddev", "var_pop"])
def test_aggregates_and_windows(numbers, function):
    calls = [f"{function}({term})" for term in TERMS] + [f"{function}(r) FILTER (WHERE i > 0)"]
    check_query(numbers, f"SELECT g, {', '.join(calls)} FROM $T GROUP BY g")
    check_query(numbers, f"SELECT {', '.join(calls)} FROM $T")
    for window in ["PARTITION BY g", "", "PARTITION BY g ORDER BY id", "ORDER BY id ROWS 2 PRECEDING"]:
        outputs = ", ".join(f"{call} OVER w" for call in calls)
        check_query(numbers, f"SELECT id, {outputs} FROM $T WINDOW w AS ({window}) ORDER BY id LIMIT {ROWS}")


def test_aggregates_of_floats(numbers):
    for call in ["sum(floor(d) + 0.5)", "avg(floor(f))", "round(var_samp(d)::numeric, 6)",
                 "round(stddev_pop(f)::numeric, 6)", "percentile_cont(0.3) WITHIN GROUP (ORDER BY d + 1)",
                 "percentile_cont(0.5) WITHIN GROUP (ORDER BY p DESC)", "max(d + 1)"]:
        check_by_row(numbers, f"SELECT g, {call} FROM $T WHERE $ROWS AND (abs(d) < 1e6 OR abs(d) >= 'Infinity') "
                              "AND abs(f) < 1e6 GROUP BY g ORDER BY 2, 1 LIMIT 99", key="g")
    numbers.error("SELECT sum(d) FROM there WHERE d = 1e308", "22003")


@pytest.mark.parametrize("query", [
    "SELECT sum(DISTINCT p), avg(DISTINCT i), sum(DISTINCT p / 3), count(DISTINCT n), min(p / 3), max(r / 2) FROM $T",
    f"SELECT g, max({MIXED} + id), count({MIXED}), percentile_disc(0.5) WITHIN GROUP (ORDER BY r / 7) "
    "FROM $T GROUP BY g",
    "SELECT p / 3, p / 2, count(*) FROM $T GROUP BY 1, 2",
    "SELECT round(n, 3) * 2, p / 2, count(*) FROM $T GROUP BY ROLLUP (round(n, 3), p / 2)",
    "SELECT count(*) FROM (SELECT DISTINCT n FROM $T) d",
    f"SELECT id, lag({MIXED}, 1, 7.5) OVER w, first_value(p) OVER w, rank() OVER (ORDER BY n) FROM $T "
    "WINDOW w AS (ORDER BY id) ORDER BY id LIMIT 200",
    "SELECT x * 2 FROM (SELECT p FROM $T UNION ALL SELECT r FROM $T UNION ALL SELECT i FROM $T) u(x) "
    "ORDER BY 1 LIMIT 999",
    "SELECT sum(x) FROM (SELECT w FROM $T UNION ALL SELECT p / 3 FROM $T UNION ALL SELECT NULL) u(x)",
    "SELECT sum(p) FROM $T GROUP BY g EXCEPT SELECT q FROM $T",
    "SELECT id FROM $T WHERE p > (SELECT avg(p) FROM $T)",
    "SELECT id, (SELECT sum(coalesce(p, 0)) FROM $T) + q FROM $T ORDER BY 2, 1 LIMIT 200",
    "SELECT id FROM $T a WHERE p < (SELECT 0.2 * avg(p) FROM $T b WHERE b.g = a.g)",
    "SELECT id, p IN (SELECT coalesce(p, 0) FROM $T WHERE g = 1), r > ALL (SELECT coalesce(p, 0) FROM $T WHERE g = 1) "
    "FROM $T ORDER BY 2, 3",
    "SELECT id FROM $T WHERE n IN (SELECT z FROM $T) OR w > ALL (SELECT r FROM $T WHERE r > 0)",
    "SELECT count(*) FROM $T a JOIN $T b ON a.n = b.m",
    "SELECT id FROM $T WHERE id IN (SELECT g FROM $T GROUP BY g HAVING avg(p) > 300)",
    "SELECT g FROM $T GROUP BY g HAVING avg(p) > 0.9 * (SELECT avg(p) FROM $T WHERE g = 4 GROUP BY g)",
    "SELECT a.id, s.total FROM $T a JOIN (SELECT g, sum(q * q) total FROM $T GROUP BY g) s ON s.g = a.id",
    "SELECT extract(year FROM day), avg(p) FROM (SELECT p, CASE WHEN t > 0 THEN DATE '2020-01-01' + t ELSE 'infinity' "
    "END FROM $T) d(p, day) GROUP BY 1 ORDER BY 1",
    "WITH c AS MATERIALIZED (SELECT g, avg(p) a, sum(coalesce(p, 0)) s FROM $T GROUP BY g) "
    "SELECT x.a, y.s FROM c x JOIN c y ON x.a > y.s",
])
def test_numbers_pass_through_a_statement(numbers, query):
    check_query(numbers, query)


def test_parameters(numbers):
    with numbers.another() as hub:
        hub.execute("SET plan_cache_mode = force_generic_plan")
        for table in "here", "there":
            hub.execute(f"""PREPARE {table}(numeric, float8, numeric[]) AS
                            SELECT sum(p * $1), max(floor(f) * $2 + 1),
                                   count(*) FILTER (WHERE p / 3 > $1 OR n = ANY ($3))
                            FROM {table} WHERE abs(f) < 99""")
        for values in "1.500, 0.1, '{1, NULL}'", "'NaN', 'Infinity', '{}'", "NULL, NULL, NULL":
            assert texts(hub, f"EXECUTE there({values})") == texts(hub, f"EXECUTE here({values})")


def test_a_product_that_outgrows_64_bits_is_computed_again(numbers):
    query = "SELECT sum(q * (1 - q)) FROM $T"
    assert "DECIMAL(19" not in numbers.plan(query.replace("$T", "there")).remote_sql[0]
    check_query(numbers, query)
    with numbers.transaction():
        check_query(numbers, query + " WHERE abs(q) < 1000")
        check_query(numbers, query)
        check_query(numbers, "SELECT id, q * q FROM $T ORDER BY 2, 1 LIMIT 10", is_ordered=True)


@pytest.mark.parametrize("column, is_analyzed", [*((column, False) for column in "bpqw"), ("i", True), ("q", True)])
def test_a_decimal_that_is_declared_without_a_scale(numbers, column, is_analyzed):
    name = f"{column}_{is_analyzed}".lower()
    query = numbers.value("SELECT option_value FROM pg_foreign_table, pg_options_to_table(ftoptions) "
                          "WHERE ftrelid = 'there'::regclass AND option_name = 'query'")
    lake = Lake()
    lake.parquet(f"there_{name}.parquet", f"SELECT id, g, {column} AS x FROM ({query})")
    lake.serve(numbers, name)
    numbers.link(f"there_{name}", "id int, g int, x numeric", name)
    numbers.execute(f"CREATE VIEW here_{name} AS SELECT id, g, {column}::numeric AS x FROM here")
    if is_analyzed:
        numbers.execute(f"ANALYZE there_{name}")
    for sql in ["SELECT g, sum(x), avg(x), count(x), count(DISTINCT x), min(x), sum(x * x) FROM {} GROUP BY g",
                "SELECT sum(x), stddev(x) FROM {} WHERE x > 10",
                "SELECT x, -x, count(*) FROM {} GROUP BY x HAVING x < 0.5 OR sum(x) > 1e9",
                "SELECT id, x = 0, x >= -1e-30, 1e20 > x, x <> 1e50, x::text, sum(x) OVER (ORDER BY id) FROM {} "
                f"ORDER BY x, id LIMIT {ROWS}"]:
        check_query(numbers, sql.format(f"$T_{name}"))
        assert ("braid_decimal_" in numbers.plan(sql.format(f"there_{name}")).remote_sql[0]) == is_analyzed


def test_a_value_that_is_unlike_the_sample(hub):
    usual = "SELECT n AS id, n || '.50' AS x FROM generate_series(1, 5000) s(n)"
    lake = Lake()
    lake.parquet("there.parquet", usual)
    lake.serve(hub)
    hub.link("there", "id int, x numeric", "lake")
    hub.execute("ANALYZE there")
    for odd in ["0.00", "-1.5", "0.500", "NaN", "Infinity", "9999999999999999.99", "10000000000000000.00"]:
        rows = f"{usual} UNION ALL SELECT 0, '{odd}'"
        lake.parquet("there.parquet", rows)
        hub.execute(f"CREATE OR REPLACE VIEW here AS SELECT id, x::numeric FROM ({rows}) given")
        for sql in ["SELECT sum(x * x), avg(x), min(x), max(x) FROM $T", "SELECT x FROM $T ORDER BY id LIMIT 99"]:
            check_query(hub, sql)
            assert "braid_decimal_" in hub.plan(sql.replace("$T", "there")).remote_sql[0]
        check_query(hub, "SELECT id, x FROM $T")


def test_a_condition_that_only_a_value_unlike_the_sample_meets(hub):
    usual = "SELECT n AS id, n || '.50' AS x FROM generate_series(1, 500) s(n)"
    rows = f"{usual} UNION ALL SELECT 0, '1.555'"
    lake = Lake()
    lake.parquet("there.parquet", usual)
    lake.serve(hub)
    hub.link("there", "id int, x numeric", "lake")
    hub.execute(f"ANALYZE there; CREATE VIEW here AS SELECT id, x::numeric FROM ({rows}) given")
    lake.parquet("there.parquet", rows)
    for rest in ["WHERE x BETWEEN 1.551 AND 1.559", "WHERE x = 1.555 AND x < 2", "WHERE x * 2 BETWEEN 3.105 AND 3.115",
                 "WHERE round(x, 2) = 1.56 AND x < 1.56", "WHERE x IN (1.555, 1.556) AND 2 > x",
                 "WHERE x < round(x, 2)", "GROUP BY id HAVING min(x) BETWEEN 1.551 AND 1.559"]:
        assert hub.rows(f"SELECT count(*) FROM there {rest}") == hub.rows(f"SELECT count(*) FROM here {rest}") == [(1,)]
        assert "braid_decimal_" in hub.plan(f"SELECT count(*) FROM there {rest}").remote_sql[0]
    hub.execute("""SET plan_cache_mode = force_generic_plan;
                   PREPARE q(numeric, numeric) AS SELECT count(*) FROM there WHERE x BETWEEN $1 AND $2""")
    assert hub.value("EXECUTE q(1.551, 1.559)") == 1


def test_a_query_of_the_engine_is_analyzed(hub):
    hub.link("t", "n int, x numeric", "braid_engine", query="SELECT n, n % 4 * 0.5 AS x FROM range(100) r(n)")
    hub.execute("ANALYZE t")
    assert hub.value("SELECT reltuples FROM pg_class WHERE oid = 't'::regclass") == 100
    assert hub.value("SELECT n_distinct FROM pg_stats WHERE tablename = 't' AND attname = 'x'") == 4


def test_text_that_is_too_large_for_an_integer_is_named(hub):
    hub.link("t", "n text", "braid_engine", query="SELECT '3000000000' AS n")
    for kind in ("smallint", "integer"):
        errors = [hub.error(f"SELECT max(n::{kind}) FROM {rows}", "22003").diag.message_primary
                  for rows in ("t", "(VALUES ('3000000000')) v(n)")]
        assert errors[0] == errors[1]
    assert hub.value("SELECT max(n::bigint) FROM t") == 3000000000
    assert not hub.plan("SELECT max(n::integer) FROM t").listed("Kept on Hub")


def test_a_cache_computes_with_every_numeric(hub, source):
    rows = """SELECT n AS id, round(n / 7.0, n % 4) AS mixed, (n / 4.0)::numeric(9,2)::numeric AS even,
                     CASE n WHEN 5 THEN 'NaN' WHEN 6 THEN 1e40 ELSE n END AS long FROM generate_series(1, 20000) n"""
    source.execute(f"CREATE TABLE there AS {rows}; ANALYZE there")
    hub.execute(f"CREATE TABLE here AS {rows}")
    hub.link("there", "id int, mixed numeric, even numeric, long numeric")
    hub.execute("ANALYZE there")
    hub.execute("SELECT braid.create_cache('c', 'there', max_staleness => '1 day', server => 'braid_engine')")
    query = "SELECT id % 8, sum(mixed * even), max(mixed + id), avg(long) FROM $T WHERE mixed > 1 GROUP BY 1"
    check_query(hub, query)
    plan = hub.plan(query.replace("$T", "there"))
    assert plan.servers == ["braid_engine"]
    assert "braid_multiply" not in plan.remote_sql[0]
