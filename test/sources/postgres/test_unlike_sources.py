"""A PostgreSQL source differs from the hub in version, locale, encoding or settings. Local tables give the answer."""

import psycopg
import pytest

from harness import Postgres
from harness.database import LOCAL_LATENCY_MS
from harness.versions import installed_versions

TABLE = r"""
    CREATE TABLE t (id int, s text, digits text, n numeric(12,2), f float8, d date, ts timestamp, tz timestamptz,
        span interval, j jsonb, zone text, tags text[]);
    INSERT INTO t VALUES
        (1, 'apple', '1_000', 1.25, 0.5, '2020-02-29', '2020-02-29 12:00', '2021-03-14 07:00+00', '-5 months',
            '{"n": "apple", "q": null}', 'EST', '{0x1F}'),
        (2, 'Zebra', '7', -3, 2, '2021-01-03', 'infinity', '1800-01-01 00:00+00', '15 days',
            '{"n": "Zebra", "q": 2}', 'LMT', '{1}'),
        (3, 'é', '8', 10, 10, '1999-12-31', '2021-11-07 01:30', '2021-11-07 05:30+00', '1 year 2 hours',
            '{"n": "É", "q": 3}', 'IST', '{}')"""

AWKWARD = [
    "SELECT id FROM t ORDER BY j -> 'n' LIMIT 1",
    "SELECT count(*) FROM t WHERE j -> 'n' > '\"a\"'",
    "SELECT count(*) FROM t WHERE (j -> 'n', id) > ('\"a\"', 0)",
    "SELECT count(*) FROM t WHERE ARRAY[j -> 'n'] > ARRAY['\"a\"'::jsonb]",
    "SELECT count(*) FROM t WHERE greatest(j -> 'n', '\"b\"') = '\"b\"'",
    "SELECT array_agg(DISTINCT j -> 'n'), array_agg(id ORDER BY j) FROM t",
    "SELECT sum(id * r) FROM (SELECT id, rank() OVER (ORDER BY j -> 'n') AS r FROM t) ranked",
    "SELECT percentile_disc(0) WITHIN GROUP (ORDER BY j -> 'n') FROM t",
    "SELECT count(*) FROM t WHERE j @? '$.n ? (@ like_regex \"é\" flag \"i\")'",
    "SELECT count(*) FROM t WHERE j @? '$.q.string()'",
    "SELECT sum(extract(quarter FROM span)) FROM t",
    "SELECT sum(extract(week FROM span)) FROM t",
    "SELECT sum((j -> 'q')::int) FROM t",
    "SELECT sum(digits::int) FROM t",
    "SELECT sum(cardinality(tags::int[])) FROM t",
    "SELECT count(*) FROM t WHERE span < 'infinity'",
    "SELECT count(*) FROM t WHERE span IN ('-infinity', '15 days')",
    "SELECT count(*) FROM t WHERE ts + (SELECT current_setting('test.span')::interval) > '2020-01-01'",
    "SELECT count(*) FROM t WHERE ts - d > '1 hour'",
    "SELECT max(age(ts, '2000-01-01'))::text FROM t",
    "SELECT sum(n ^ 10)::text FROM t",
    "SELECT sum(length(s::bytea)), sum(octet_length(s)) FROM t",
    "SELECT max(upper(s)), min(s) FROM t",
    "SELECT max(tz AT TIME ZONE 'EST') FROM t",
    "SELECT min(tz AT TIME ZONE zone)::text FROM t",
    "SELECT max((d || ' 12:00 EST')::timestamptz) FROM t",
    "SELECT max(format('%I', s)) FROM t",
    r"SELECT count(*) FROM t WHERE s ~ '[\W]'",
    r"""SELECT count(*) FROM t WHERE j @? '$.n ? (@ like_regex "[\\W]")' """,
]

ORDINARY = [
    "SELECT sum(id * 2 + 1), avg(n / 3), max(round(n * 1.1, 1)), sum(f * f), stddev(n), count(DISTINCT s) FROM t",
    "SELECT extract(year FROM d), date_trunc('month', ts)::text, count(*) FROM t GROUP BY 1, 2",
    "SELECT to_char(d, 'YYYY-MM'), to_char(tz, 'Dy HH24:MI'), to_char(n, 'FM999,990.00') FROM t GROUP BY 1, 2, 3",
    "SELECT count(*) FROM t WHERE ts - interval '1 day' < d + interval '1 month' AND d - 7 < current_date",
    "SELECT sum(span), max(extract(epoch FROM span)) FROM t WHERE span > '1 day' OR span IN ('1 hour', '2 hours')",
    "SELECT max(tz AT TIME ZONE 'UTC'), max(date_trunc('day', tz, 'Europe/Paris')), max(tz::date) FROM t",
    "SELECT substr(s, 1, 2), max(upper(s) || id), sum(length(trim(s))) FROM t WHERE s LIKE '%a%' OR s ~ 'e' GROUP BY 1",
    "SELECT max(concat(s, ' ', n)), max(replace(left(s, 3), 'a', 'b')), max(format('%s', id)), max(id::text) FROM t",
    "SELECT j ->> 'n', count(*) FROM t WHERE j @> '{\"q\": 2}' OR j ? 'q' OR j #>> '{a,b}' = 'x' GROUP BY 1",
    "SELECT sum(x) FROM (SELECT sum(n) OVER (ORDER BY d RANGE '1 year' PRECEDING) AS x FROM t) running",
]


def outcome(db, query):
    try:
        return sorted(db.rows(query), key=repr)
    except psycopg.Error as error:
        assert error.sqlstate, error
        return error.sqlstate


def differences(hub, queries):
    def on(schema, query):
        hub.execute(f"SET search_path = {schema}")
        return outcome(hub, query)
    answers = [(query, on("f", query), on("public", query)) for query in queries]
    return [answer for answer in answers if answer[1] != answer[2]]


def attach(hub, source, tables=TABLE):
    """The source's tables are in the schema f, and their twins in public."""
    source.execute(tables)
    hub.execute(tables)
    hub.add_server("unlike", source, latency_ms=LOCAL_LATENCY_MS)
    hub.execute("CREATE SCHEMA f; IMPORT FOREIGN SCHEMA public FROM SERVER unlike INTO f; SET test.span = 'infinity'")


@pytest.fixture(scope="module", params=[major for major in sorted(installed_versions()) if major >= 12])
def any_version(request):
    with Postgres("version", bindir=installed_versions()[request.param]) as server:
        yield server


def test_another_version_gives_the_hubs_answers(hub, any_version):
    with any_version.create_database() as source:
        attach(hub, source)
    assert differences(hub, AWKWARD + ORDINARY) == []
    hub.execute("SET search_path = f")
    for query in ORDINARY if any_version.major >= 15 else []:
        assert hub.plan(query).listed("Kept on Hub") == [], query


@pytest.mark.parametrize("clauses", ["LOCALE_PROVIDER icu ICU_LOCALE 'en-US'", "LOCALE 'C.utf8'", "ENCODING 'LATIN1'"])
def test_another_locale_or_encoding_gives_the_hubs_answers(hub, new_source, icu, clauses):
    with new_source(clauses).another(client_encoding="UTF8") as source:
        attach(hub, source)
    assert differences(hub, AWKWARD + ORDINARY) == []


@pytest.mark.parametrize("setting", ["timezone_abbreviations = 'Australia'", "quote_all_identifiers = on"])
@pytest.mark.parametrize("side", ["hub", "source"])
def test_other_settings_give_the_hubs_answers(hub, new_source, setting, side):
    source = new_source()
    if side == "source":
        source.execute(f"ALTER DATABASE {source.name} SET {setting}")
    attach(hub, source)
    if side == "hub":
        hub.execute(f"SET {setting}")
    assert differences(hub, AWKWARD) == []


def test_a_like_source_computes_what_depends_on_the_locale(hub, new_source):
    attach(hub, new_source())
    assert "ORDER BY" in hub.plan("SELECT id FROM f.t ORDER BY j -> 'n' LIMIT 1").remote_sql[0]
    assert "sum(" in hub.plan("SELECT sum(digits::int) FROM f.t").remote_sql[0]


def test_a_branch_that_may_be_skipped_is_still_sent_its_filter(hub, new_source):
    attach(hub, new_source())
    hub.execute("ALTER FOREIGN TABLE f.t ADD CHECK (id < 10)")
    with hub.another() as fresh:
        fresh.execute("SET plan_cache_mode = force_generic_plan;"
                      "PREPARE q(int) AS SELECT id FROM f.t WHERE id = $1 AND d < now() AND extract(day FROM ts) = 29")
        assert fresh.plan("EXECUTE q(1)").listed("Kept on Hub") == []


@pytest.mark.parametrize("strategy", ["auto", "send_keys", "send_rows"])
def test_values_that_a_source_lacks_are_not_sent_for_a_join(hub, any_version, strategy):
    with any_version.create_database() as source:
        attach(hub, source)
    if hub.info.server_version < 170000:
        pytest.skip("infinite intervals came with PostgreSQL 17")
    hub.execute("CREATE TABLE spans AS SELECT unnest('{infinity, 15 days}'::interval[]) AS span; ANALYZE spans")
    hub.execute(f"SET braid.join_strategy = {strategy}")
    assert differences(hub, ["SELECT id FROM t JOIN public.spans USING (span)",
                             "SELECT max(t.d + s.span)::text FROM t JOIN public.spans s ON t.span <= s.span"]) == []


def test_an_explicit_collation_settles_a_clash(hub, new_source, icu):
    attach(hub, new_source(), """
        CREATE TABLE t (id int, x text COLLATE "C", y text COLLATE "und-x-icu", z varchar COLLATE "POSIX");
        INSERT INTO t VALUES (1, 'a', 'a', 'a'), (2, NULL, 'B', 'b')""")
    queries = [
        'SELECT id FROM t WHERE x = y COLLATE "C"',
        'SELECT id FROM t WHERE x COLLATE "C" = y',
        'SELECT id FROM t WHERE z COLLATE "POSIX" LIKE y',
        'SELECT id FROM t WHERE x COLLATE "C" IN (y, z)',
        'SELECT id FROM t WHERE x COLLATE "C" IN (SELECT y FROM t)',
        'SELECT DISTINCT coalesce(x, y) COLLATE "C" FROM t',
        'SELECT DISTINCT coalesce(x COLLATE "C", y) FROM t',
        'SELECT count(DISTINCT (x || y) COLLATE "C"), max(replace(x COLLATE "C", y, z)) FROM t',
        'SELECT x COLLATE "C" FROM t UNION SELECT y FROM t',
        'SELECT x COLLATE "C" FROM t INTERSECT SELECT y FROM t',
        'SELECT count(*) FROM t a JOIN (SELECT DISTINCT y COLLATE "C" AS y FROM t) b ON a.x = b.y',
        'SELECT id FROM t ORDER BY y COLLATE "C" LIMIT 1',
    ]
    assert differences(hub, queries) == []
    assert all(isinstance(outcome(hub, query), list) for query in queries)
    hub.execute("SET search_path = f")
    assert hub.plan(queries[0]).listed("Kept on Hub") == []
    assert hub.execute('UPDATE t SET id = 3 WHERE x COLLATE "C" = y').rowcount == 1


def test_arrays_of_domains_and_names_of_objects_are_read(hub, source):
    source.execute("CREATE DOMAIN positive AS int CHECK (value > 0); CREATE TABLE t (v positive[], r regclass);"
                   "INSERT INTO t VALUES ('{1,2}', 't')")
    hub.execute("CREATE SCHEMA f; IMPORT FOREIGN SCHEMA public FROM SERVER source INTO f")
    for _ in range(3):  # the statement is prepared at the source once it repeats
        assert hub.rows("TABLE f.t") == [([1, 2], "t")]
    assert hub.value("SELECT count(*) FROM f.t WHERE v @> '{2}' AND r = 't'") == 1


def test_a_source_that_is_too_old_is_named(hub, new_postgres):
    if 11 not in installed_versions():
        pytest.skip("PostgreSQL 11 is not installed: see CONTRIBUTING.md")
    with new_postgres(bindir=installed_versions()[11]).connect() as old:
        hub.add_server("old", old)
    hub.link("t", "n int", server="old")
    for statement in ["TABLE t", "IMPORT FOREIGN SCHEMA public FROM SERVER old INTO public"]:
        error = hub.error(statement, "0A000")
        assert error.diag.message_detail == "It runs PostgreSQL 11, and Braid needs version 12 or later."


def test_a_variance_over_two_sources_is_exact_or_an_error(hub, new_source):
    hub.execute("CREATE TABLE whole (part int, g int, x numeric) PARTITION BY LIST (part);"
                "CREATE TABLE twin (LIKE whole)")
    for part in (0, 1):
        source = new_source()
        source.execute("CREATE TABLE t (part int, g int, x numeric)")
        hub.add_server(f"s{part}", source)
        hub.execute(f"CREATE FOREIGN TABLE p{part} PARTITION OF whole FOR VALUES IN ({part}) SERVER s{part} "
                    "OPTIONS (table_name 't')")
    hub.execute("""
        INSERT INTO twin SELECT n % 2, g, round((n * n + g) / round(7, 999) * 10.0 ^ size, places)
        FROM unnest(ARRAY[0, 2, 19, 20, 300, 499, 8191]) places, unnest(ARRAY[-9, 0, 6, 15, 40]) size,
            generate_series(1, 3) n, generate_series(1, 20) k,
            LATERAL (SELECT (places * 100 + size) * 100 + k AS g) key;
        INSERT INTO whole TABLE twin""")
    query = "SELECT g, stddev(x)::text, var_pop(x)::text FROM {} GROUP BY g ORDER BY g"
    assert all("sum(" in sql for sql in hub.plan("SELECT stddev(x) FROM whole").remote_sql)
    assert hub.rows(query.format("whole")) == hub.rows(query.format("twin"))
    hub.execute("INSERT INTO whole VALUES (0, 1, 1e-8192)")
    assert "8191 decimal places" in str(hub.error("SELECT variance(x) FROM whole", "22003"))
    assert hub.value("SELECT variance(x ORDER BY x) > 0 FROM whole")
