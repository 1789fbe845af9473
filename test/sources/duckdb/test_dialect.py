"""What the engine computes: each form runs there as part of one statement, and gives the answer of local tables."""

from contextlib import closing
from itertools import cycle

import psycopg
import pytest

from generator.awkward_tables import COLUMNS, VALUES
from generator.files import MORE_VALUES, write_parquet
from generator.judge import compare, read_answer
from generator.world import copy_into
from harness.files import Lake

SHAPE = {"id": "int", **COLUMNS, "m": "mood", "tod": "time", "w": "text"}
HELD = {**{name: [None, *VALUES[kind], *MORE_VALUES.get(kind, [])] for name, kind in COLUMNS.items()},
        "m": [None, "sad", "ok", "happy"], "tod": [None, "00:00:00", "12:30:00.5", "23:59:59"],
        "w": [None, "a", "A", "b", "é", "e", "-b", "B"]}
ROWS = [(str(number), *values) for number, *values in zip(range(120), *map(cycle, HELD.values()))]
ICU = 'COLLATE "en-x-icu"'
LIBC = 'COLLATE "C.utf8"'
FINITE = "isfinite(ts) AND isfinite(day) AND isfinite(at)"


@pytest.fixture(scope="module")
def twins(hub_server):
    """The file is public.t, and its twin local.t. The table `here` is on the hub."""
    with closing(hub_server.create_database()) as db:
        lake = Lake()
        write_parquet(lake, "t", SHAPE | {"m": "text"}, ROWS)
        shape = ", ".join(f"{name} {kind}" for name, kind in SHAPE.items())
        db.execute(f"""CREATE EXTENSION braid_fdw; CREATE TYPE mood AS ENUM ('sad', 'ok', 'happy');
                       CREATE SCHEMA local; CREATE TABLE local.t ({shape}); SET braid.offload = never""")
        lake.serve(db)
        db.link("t", shape, "lake")
        copy_into(db, "local.t", ROWS)
        db.execute("CREATE TABLE here AS SELECT * FROM local.t WHERE id < 100; ANALYZE here; ANALYZE t")
        yield db
    hub_server.drop_database(db.name)


def outcome(db, sql, schemas):
    db.execute(f"SET search_path = {schemas}")
    try:
        return read_answer(db.execute(sql), with_modifiers=False)
    except psycopg.Error as error:
        return error


def check(db, queries, runs_whole=True, sqlstate=None):
    found = []
    for sql in queries:
        right, got = outcome(db, sql, "local, public"), outcome(db, sql, "public")
        errors = [getattr(answer, "sqlstate", None) for answer in (right, got)]
        if errors != [sqlstate, sqlstate]:
            found.append(f"{sql}: {errors}, {right if errors[0] else got if errors[1] else ''}")
        elif not sqlstate and (difference := compare(right, got, ())):
            found.append(f"{sql}: {difference.detail}")
        elif runs_whole is not None:
            plan = db.plan(sql)
            if (len(plan.nodes) == 1 and len(plan.fragments) == 1 and not plan.listed("Kept on Hub")) != runs_whole:
                found.append(f"{sql}: {plan.listed('Kept on Hub')}")
    assert not found, "\n".join(found)


def each_row(*expressions, where="true"):
    return [f"SELECT id, {expression} FROM t WHERE {where}" for expression in expressions]


def test_functions_of_text(twins):
    check(twins, each_row(
        "t || v, length(t), octet_length(t), ascii(t), md5(t), strpos(t, w), position(w IN t), starts_with(t, w)",
        "substr(t, 2), substr(t, 2, 2), substr(t, i), substr(t, i, id), left(t, i), right(t, i)",
        "right(t, -1), right(t, -2147483648)",
        "split_part(t, w, 1), split_part(t, 'b', -1), split_part(t, '', 1), split_part(t, 'x', -3)",
        "btrim(t), ltrim(t), rtrim(t), btrim(t, v), ltrim(t, 'aé'), rtrim(t, '')",
        "lpad(t, 5, v), rpad(t, 5), rpad(t, 0, 'x'), repeat(v, 2), replace(t, v, w), translate(t, 'abéa', w)",
        "reverse(t), lower(t), upper(t), initcap(t)",
        "concat(t, ' ', i, u, m, c), concat_ws(w, t, i, v), t || i, flag::text, m::text, t::varchar(2), t::char(2)",
        "t LIKE 'a%', t LIKE '_', t NOT LIKE '%b_', t LIKE 'a\\_c', t LIKE '%\\\\%', t LIKE v || '%', t ILIKE '%B_'",
        "t || t || w LIKE '%' || v || '_%' || w, repeat(t, 9) ILIKE '%aB%B_', upper(repeat(t, 9)), lower(repeat(t, 9))",
        "bin || bin, length(bin), md5(bin), bin < '\\x61', u > '0f000000-0000-1000-8000-ffffffffffff'"))


def test_regular_expressions(twins, icu):
    patterns = ["b", "^a.b$", "^(ab|AB)c?\\s*$", "[^a-c\\d]{2,}", "\\W", "a\\*\\[", "[]%é-]", "^$", "(a|)+?b", "\\\\"]
    tests = [f"t {op} '{pattern}'" for pattern in patterns for op in ("~", "!~*")]
    check(twins, each_row(
        ", ".join(tests), "t SIMILAR TO '(a|A)%', c ~ 'b $', regexp_like(t, 'AB', 'i')",
        "regexp_replace(t, '[^a-z]+', '-', 'g'), regexp_replace(t, '^a', ''), regexp_replace(t, 'B.', 'é', 'gi')"))
    unlike = ["t ~ '(a)\\1'", "t ~ '\\mab'", "t ~ '(?i)a'", "t ~ '[[:alpha:]]'", "t ~ w", f"t {ICU} ~ '\\w'",
              "regexp_replace(t, 'a|ab', '-')", "regexp_replace(t, 'b', '\\&\\&')"]
    check(twins, each_row(*unlike), runs_whole=False)


def test_padded_strings(twins):
    check(twins, [
        *each_row("c, length(c), c = 'ab ', c = v, c::text || '|', c LIKE 'ab', c LIKE 'a%', c LIKE 'a_  '",
                  "CASE WHEN flag THEN c END, concat(coalesce(c, 'none'), '|'), lag(c) OVER (ORDER BY id)"),
        "SELECT min(c), max(c) FILTER (WHERE flag), count(DISTINCT c) FROM t",
        "SELECT c, count(*) FROM t GROUP BY ROLLUP (c)"])
    check(twins, [*each_row("coalesce(c, 'longer')"), "SELECT c FROM t UNION ALL SELECT w::char(2) FROM t"],
          runs_whole=None)


def test_collations(twins, icu):
    check(twins, [
        *each_row(f"t {ICU} < v, t {ICU} BETWEEN 'B' AND 'f', t {LIBC} >= v, greatest(w {ICU}, v)",
                  f"rank() OVER (PARTITION BY w {ICU} ORDER BY t {ICU} DESC)",
                  *(f"lower(t {name}), upper(t {name}), initcap(t {name}), t {name} ILIKE '%k', "
                    f"lower('The Iliad, in Verse: ' || w {name}), upper(w {name} || '@[`{{ is in a list')"
                    for name in (ICU, LIBC, 'COLLATE "tr-x-icu"'))),
        f"SELECT w {ICU}, min(t {ICU}), max(v {ICU}), string_agg(t, ',' ORDER BY t {ICU}) FROM t GROUP BY 1",
        f"SELECT flag, min(t {LIBC}), max(DISTINCT v {LIBC}), max(c {LIBC}), min(w {LIBC}) FILTER (WHERE i > 0), "
        f"max('k' {LIBC}) FROM t GROUP BY ROLLUP (flag)", f"SELECT max(t {LIBC}) FROM t WHERE id < 0",
        f"SELECT a.id FROM t a JOIN t b ON a.v {ICU} = b.t WHERE a.t {ICU} LIKE 'a%'",
        f"SELECT t FROM t ORDER BY t {ICU}, id LIMIT 20 OFFSET 11"])
    check(twins, [f"SELECT t FROM t ORDER BY t {LIBC}, id LIMIT 20"], runs_whole=False)


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "<+03>-3<+04>,M3.2.0,M11.1.0"])
def test_dates_and_zones(twins, zone):
    fields = ["year", "isoyear", "quarter", "month", "week", "day", "doy", "dow", "isodow"]
    units = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"]
    twins.execute(f"SET timezone = '{zone}'")
    check(twins, [*each_row(
        *(", ".join(f"extract({field} FROM {column})" for field in fields) for column in ("day", "ts", "at")),
        ", ".join(f"date_part('{field}', at)" for field in [*fields, "hour", "minute", "second", "epoch"]),
        *(", ".join(f"date_trunc('{unit}', {column})" for unit in units) for column in ("day", "ts", "at")),
        "ts::date, at::date, day::timestamp, at::timestamp, ts::timestamptz, day::timestamptz, at::time, isfinite(day)",
        "at AT TIME ZONE 'Australia/Lord_Howe', ts AT TIME ZONE 'America/Los_Angeles', at AT TIME ZONE 'utc'",
        "day + id, day - 1, day + interval '1 month', ts - interval '1 year 1 day 1 s', at + interval '8 months 1 day'",
        "at < ts, day = at, day < ts, day < 'infinity', ts = '-infinity', ts > '294270-01-01', day = '0044-03-15 BC'",
        "to_char(ts, 'YYYY YY IYYY Q MM Mon Month FMMonth IW DDD DD Dy Day FMDay'), extract(year FROM day) > 2023",
        "to_char(at, 'HH24 HH12 AM MI SS MS US'), tod > '12:30', extract(hour FROM tod), make_date(id - 200, 2, 28)"),
        *each_row("day - '2024-01-01', ts - '2024-01-01', at - ts, ts - day < interval '1 month -1 day', -(at - ts)",
                  "extract(year FROM day)::int, date_part('epoch', at - ts)", where=FINITE),
        *each_row("extract(year FROM day) * 100 + 1, extract(epoch FROM at), extract(second FROM ts)"),
        "SELECT max(extract(epoch FROM ts)), sum(extract(year FROM day)) FROM t GROUP BY flag",
        f"SELECT min(at - ts), max(at - ts) FROM t WHERE {FINITE}",
        "SELECT extract(year FROM day), count(*) FROM t GROUP BY 1 ORDER BY 1 LIMIT 3"])
    twins.execute("RESET timezone")


def test_enums(twins):
    check(twins, [
        *each_row("m = 'ok', m IN ('sad', 'happy'), m > 'sad', greatest(m, 'ok'), rank() OVER (ORDER BY m DESC)"),
        "SELECT a.m, min(b.m), max(b.m) FROM t a JOIN t b ON a.m <> b.m GROUP BY 1 ORDER BY 1 LIMIT 2"])


def test_joins_and_sets(twins):
    check(twins, [
        "SELECT a.id, b.id FROM t a FULL JOIN t b ON a.u = b.u AND a.id < b.i",
        "SELECT a.id, b.id FROM t a LEFT JOIN t b ON a.day IS NOT DISTINCT FROM b.day AND b.flag",
        "SELECT a.id, b.id FROM t a, LATERAL (SELECT id FROM t WHERE w = a.w ORDER BY ts, id LIMIT 2) b",
        "SELECT a.id, b.id FROM t a LEFT JOIN LATERAL (SELECT id FROM t WHERE i > a.i ORDER BY id LIMIT 1) b ON true",
        "SELECT id, n FROM t JOIN (VALUES ('a', 1), ('é', NULL)) v(w, n) USING (w)",
        "WITH s AS MATERIALIZED (SELECT w, count(*) n FROM t GROUP BY 1) SELECT * FROM s, s z WHERE s.w < z.w",
        *(f"SELECT w, flag FROM t {op} SELECT v, flag FROM t WHERE id < 90"
          for op in ("UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")),
        "SELECT count(*), max(id) FROM (SELECT DISTINCT ON (w) id FROM t ORDER BY w, day DESC, id) firsts",
        "SELECT w, flag, grouping(flag, w), count(*) FROM t GROUP BY CUBE (w, flag), ROLLUP (w)",
        "SELECT grouping(d / 3), count(*) FROM t GROUP BY ROLLUP (d / 3)",
        "SELECT w, count(*) FROM t WHERE t = 'none' GROUP BY GROUPING SETS ((w), (), ())"])


def test_subqueries(twins):
    check(twins, [
        *(f"SELECT id FROM t a WHERE {test}" for test in (
            "i IN (SELECT id FROM t WHERE flag)", "id NOT IN (SELECT i FROM t WHERE w = a.w AND id < 20)",
            "NOT EXISTS (SELECT FROM t WHERE i = a.id)",
            "flag OR EXISTS (SELECT FROM t WHERE i = a.id AND day < a.day)",
            "day = (SELECT day FROM t WHERE id = 3)", "id > (SELECT count(*) FROM t WHERE w = a.w)",
            "CASE WHEN id < 0 THEN i = (SELECT i FROM t) ELSE flag END")),
        *(f"SELECT id, {value} FROM t a" for value in (
            "i > ALL (SELECT i FROM t WHERE id < a.id AND id > 0)", "i <> ANY (SELECT i FROM t WHERE id < 2)",
            "(SELECT w FROM t WHERE id = a.i)", "(SELECT t FROM t WHERE i = a.i ORDER BY id DESC LIMIT 1)",
            "CASE WHEN i IS NULL THEN (SELECT w FROM t WHERE i = a.i) END"))])
    check(twins, ["SELECT (SELECT w FROM t WHERE i = a.i) FROM t a",
                  "SELECT id FROM t WHERE i = (SELECT i FROM t WHERE flag)"], sqlstate="21000")


def test_windows_and_aggregates(twins):
    frames = ["ORDER BY i", "ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING",
              "ORDER BY i DESC RANGE BETWEEN 7 PRECEDING AND 1 FOLLOWING EXCLUDE TIES",
              "ORDER BY b RANGE BETWEEN 3 PRECEDING AND 1 PRECEDING",
              "ORDER BY day RANGE interval '1 month' PRECEDING", "ORDER BY w GROUPS 1 PRECEDING EXCLUDE GROUP"]
    ordered = ["row_number()", "ntile(7)", "lag(t)", "lead(day, 2)", "lag(i, 1, 0)", "first_value(u)", "last_value(m)",
               "nth_value(t, 2)"]
    check(twins, [
        *each_row(*(f"count(*) OVER ({frame}), max(t) FILTER (WHERE flag) OVER ({frame})" for frame in frames),
                  ", ".join(f"{call} OVER (PARTITION BY w ORDER BY id)" for call in ordered),
                  "rank() OVER (), dense_rank() OVER (ORDER BY ts), bool_or(flag) OVER (PARTITION BY i)",
                  "greatest(i, id, 5), least(day, NULL), coalesce(t, v), nullif(w, 'a')"),
        """SELECT w, count(DISTINCT t), count(*) FILTER (WHERE flag), bool_and(flag), every(i > 0), min(ts), max(at),
                  string_agg(v, '' ORDER BY day DESC, id) FILTER (WHERE flag), string_agg(DISTINCT v, ','),
                  mode() WITHIN GROUP (ORDER BY t DESC), percentile_disc(0.3) WITHIN GROUP (ORDER BY day),
                  percentile_disc(0) WITHIN GROUP (ORDER BY i) FROM t GROUP BY 1"""])


def test_an_error_is_raised_only_for_a_row_that_needs_it(twins):
    fails = "day - '2024-01-01'"  # for an infinite date
    check(twins, [
        *(f"SELECT id FROM t WHERE {test}" for test in (
            f"isfinite(day) AND {fails} > 0", f"NOT isfinite(day) OR {fails} > 0",
            "i >= 0 AND substr(t, 1, i) = 'abc'", "i <> 0 AND 100 / i > 1")),
        *each_row(f"isfinite(day) AND {fails} > 0, CASE WHEN isfinite(day) THEN {fails} END",
                  "coalesce(nullif(i < 0, false)::text, substr(t, 1, i)), "
                  "coalesce(nullif(i <= -1, false)::text, substr(t, 1, i))"),
        f"SELECT max({fails}) FILTER (WHERE isfinite(day)), min({fails}) FILTER (WHERE isfinite(day)) FROM t",
        "SELECT a.id, b.id FROM t a JOIN t b ON a.i = b.id WHERE substr(a.t, 1, a.i) < b.t"])
    check(twins, each_row(f"{fails} > ALL (SELECT id FROM t WHERE id < 0)"), runs_whole=None)
    check(twins, each_row(fails, "make_date(2023, 2, id)"), sqlstate="22008")
    check(twins, each_row("substr(t, 1, i)"), sqlstate="22011")


def test_an_overflow_in_a_comparison_is_an_error(twins):
    tests = ["i + 1 > 5", "5 > 1 - i", "b * 2 = 4", "(i - 1)::bigint <> 0", "i + 1 BETWEEN 2 AND 3",
             "i + 1 IS DISTINCT FROM 5", "5 IS NOT DISTINCT FROM i + 1", "b - 1 = 5.0", "i + 1 > 5.5", "b::int > 5",
             "i::smallint = 5", "b::int IN (5, 6)", "i / -1 > 5"]
    check(twins, ["SELECT sum(1 + b) FROM t", "SELECT avg(b + 1) FROM t"], sqlstate="22003")
    check(twins, [f"SELECT id FROM t WHERE {test}" for test in tests], sqlstate="22003")
    check(twins, [*each_row("id + 1 > 5, 2 * id = 4, id::smallint IN (1, 2), id - 1 IS DISTINCT FROM 3, id + 1 > 5.5"),
                  "SELECT id / 9 + 1, (id / 9 + 1) * 1.5 FROM t GROUP BY 1 HAVING id / 9 + 1 > 5",
                  "SELECT (id / 9 + 1) * 1.5, sum(id * 2::bigint) FROM t GROUP BY 1"])


def test_a_file_s_metadata_decides_no_answer(twins):
    check(twins, ["SELECT id FROM t WHERE bin = '\\x0001'", "SELECT min(f), max(f), max(r) FROM t"])


def test_parameters(twins):
    twins.execute("""SET plan_cache_mode = force_generic_plan;
                     PREPARE q (date, interval, text, mood, uuid) AS
                     SELECT id, least(day, $1), at + $2, t LIKE $3, m >= $4, coalesce(u, $5) FROM t WHERE day <> $1""")
    check(twins, ["EXECUTE q ('infinity', '1 month', 'a\\%', 'ok', NULL)",
                  "EXECUTE q ('0044-03-15 BC', NULL, NULL, NULL, '00000000000000000000000000000001')"])
    twins.execute("RESET plan_cache_mode")


@pytest.mark.parametrize("strategy", ["send_keys", "send_rows"])
def test_sent_keys_and_rows(twins, strategy):
    twins.execute(f"SET braid.join_strategy = {strategy}")
    queries = [f"SELECT h.ts, h.c, h.d, count(*) FROM t JOIN here h USING ({key}) GROUP BY 1, 2, 3"
               for key in ("id", "t", "c", "day", "at", "u", "bin", "d")]
    check(twins, queries, runs_whole=None)
    assert all(strategy in twins.plan(sql).rules for sql in queries)
    twins.execute("RESET braid.join_strategy")


def test_a_long_list(twins):
    listed = ", ".join(map(str, range(0, 60000, 3)))
    check(twins, [f"SELECT id FROM t WHERE i {test}" for test in (
        f"IN ({listed})", f"NOT IN ({listed})", f"NOT IN ({listed}, NULL)")])


def test_subqueries_that_the_engine_would_refuse(twins):
    check(twins, ["SELECT id FROM t WHERE EXISTS (SELECT DISTINCT ON (1) t.id FROM t other ORDER BY 1)",
                  *(f"SELECT a.id, b.i FROM t a LEFT JOIN t b ON a.i = b.id AND {test}" for test in (
                      "a.w IN (SELECT w FROM (VALUES (1, 'a'), (2, 'b')) v (n, w))",
                      "a.id IN (SELECT n FROM (VALUES (1), (2), (3)) v (n) WHERE n > 2)")),
                  "SELECT a.id, b.i FROM t a LEFT JOIN t b ON a.i = b.id "
                  "AND a.id IN (SELECT n FROM (VALUES (1, 'x'), (2, 'y')) v (n, w))",
                  "WITH ids AS MATERIALIZED (SELECT id FROM t) SELECT id FROM t "
                  "WHERE id > ANY (SELECT 2 FROM ids FULL JOIN t other ON ids.id = other.id)"], runs_whole=None)
