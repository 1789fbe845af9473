"""Everyday expressions whose meaning changed between versions still run at an older source, with the hub's answer."""

import itertools

import pytest

from survey.values import SPELLINGS, values_of
from test_unlike_sources import any_version, attach, differences  # noqa: F401

NUMBERS = [
    *SPELLINGS, *values_of("int8"), *values_of("numeric"), "-0x8000", "0x8000", "-0X8000_0000_0000_0000", " +0xb_E ",
    "0x_1", "0x1_", "0x", "0x1e ", "0o8", "-0O7_7", "0b2", "-0b0", "0B1_0", "0x" + "f" * 40, "1__0", "_1", "1_", "1_.5",
    "1._5", "1_0.2_5e1_0", "1e_1", "0_x1", "- 1", "00x1", "1E\t+2", "0x1.8", "box", None,
]
MOMENTS = ["2020-02-29 12:00", "2021-03-14 07:00", "4714-11-25 BC", "294276-12-30", "infinity", "-infinity", None]
SPANS = ["1 month 2 hours", "-3 days", "infinity", "-infinity", None]


def stays_on_hub(hub, queries):
    hub.execute("SET search_path = f")
    return [query for query in queries if hub.plan(query).listed("Kept on Hub")]


def load(hub, server, columns, rows):
    with server.create_database() as source:
        attach(hub, source, f"CREATE TABLE t (id int, {columns})")
        for db in (source, hub):
            with db.cursor().copy("COPY public.t FROM STDIN") as copy:
                for number, row in enumerate(rows):
                    copy.write_row([number, *row])


def test_text_becomes_a_number_as_on_the_hub(hub, any_version):  # noqa: F811
    load(hub, any_version, "s text", [[text] for text in NUMBERS])
    forms = [f"SELECT max(s::{name})::text FROM t WHERE id = " for name in ("int2", "int8", "numeric")]
    assert differences(hub, [form + str(row) for form in forms for row in range(len(NUMBERS))]) == []
    if 14 <= any_version.major <= hub.info.server_version // 10000:
        assert stays_on_hub(hub, [form + "1" for form in forms]) == []


def test_json_becomes_a_number_as_on_the_hub(hub, any_version):  # noqa: F811
    documents = ['{"n": 1.5}', '{"n": null}', '{"n": "1_0"}', '{"n": true}', "{}"]
    load(hub, any_version, "j jsonb", [[text] for text in documents])
    forms = ["sum((j -> 'n')::int)", "sum((j -> 'n')::float8)", "bool_or((j -> 'n')::bool)", "sum((j ->> 'n')::int)",
             "count(*) FILTER (WHERE j @? '$.n ? (@.abs() > 1 || @ starts with \"1\")')"]
    queries = [f"SELECT {form} FROM t WHERE id = {row}" for form in forms for row in range(len(documents))]
    assert differences(hub, queries) == []
    if any_version.major <= hub.info.server_version // 10000:
        assert stays_on_hub(hub, queries) == []


def test_differences_of_moments_are_the_hubs(hub, any_version):  # noqa: F811
    pairs = list(itertools.product(MOMENTS, MOMENTS))
    load(hub, any_version, "a timestamp, b timestamp", pairs)
    everyday = ["max(a - b)::text", "avg(age(a, b))::text", "count(*) FILTER (WHERE a - b > '1 day')",
                "sum(extract(epoch FROM a - b)), max(date_part('month', age(a, b)))"]
    others = ["max((a - b)::text)", "max(b + (a - b))::text"]
    queries = [f"SELECT {form} FROM t WHERE id = {row}" for form in everyday + others for row in range(len(pairs))]
    queries += [f"SELECT {form} FROM (SELECT id, a - b AS d FROM t WHERE id IN {rows} OFFSET 0) s"
                for rows in ("(1, 7)", "(1, 4)", "(1, 5)", "(4, 5)")
                for form in ("sum(d)::text", "(avg(d) FILTER (WHERE d > '-9 years'))::text",
                             "max(justify_hours(d))::text",
                             "count(*) FILTER (WHERE isfinite(d))", "extract(day FROM avg(d))", "max(to_json(d)::text)",
                             "array_agg(d ORDER BY d)::text", "count(DISTINCT d)", "max(-d)::text")]
    assert differences(hub, queries) == []
    if 15 <= any_version.major <= hub.info.server_version // 10000:
        sent = [f"SELECT {form.replace('::text', '')} FROM t" for form in everyday]
        assert stays_on_hub(hub, sent) == []


@pytest.mark.parametrize("rows", [1, 1000000])  # a large read has its parameters written out
def test_an_interval_parameter_may_be_infinite(hub, any_version, rows):  # noqa: F811
    if hub.info.server_version < 170000:
        pytest.skip("infinite intervals came with PostgreSQL 17")
    load(hub, any_version, "a timestamptz, d date, span interval", [[moment, moment, "-1 day"] for moment in MOMENTS])
    hub.execute(f"UPDATE pg_class SET reltuples = {rows * 1000}, relpages = {rows} WHERE oid = 'f.t'::regclass")
    parameter = "nullif(current_setting('test.span'), '')::interval"
    forms = [f"span < {parameter}", f"a + {parameter} > '2021-01-01'", f"d - {parameter} > a", "a - span > d"]
    queries = [f"SELECT id FROM t WHERE id IN ({row}, -1) AND {form}" for form in forms for row in range(len(MOMENTS))]
    for span in SPANS:
        hub.execute("SELECT set_config('test.span', %s, false)", [span or ""])
        assert differences(hub, queries) == [], span
    if any_version.major >= 15:
        assert stays_on_hub(hub, queries) == []


def test_a_source_stores_an_infinite_interval_or_says_that_it_cannot(hub, any_version):  # noqa: F811
    if hub.info.server_version < 170000 or any_version.major >= 17:
        pytest.skip("only the hub must have infinite intervals")
    load(hub, any_version, "a timestamp, span interval, spans interval[]", [["infinity", "1 day", None]])
    for write in ["INSERT INTO f.t (span) VALUES ('infinity')", "INSERT INTO f.t (spans) VALUES ('{1 day, -infinity}')",
                  "INSERT INTO f.t (span) SELECT a - '2020-01-01' FROM f.t", "UPDATE f.t SET span = a - '2020-01-01'",
                  "UPDATE f.t SET span = current_setting('test.span')::interval"]:
        assert "cannot store an infinite interval" in str(hub.error(write, "22008"))
    assert hub.rows("SELECT span::text FROM f.t") == [("1 day",)]


def test_a_number_is_compared_with_an_infinite_parameter(hub, any_version):  # noqa: F811
    load(hub, any_version, "n numeric", [["1e40"], ["-5"], ["NaN"], [None]])
    hub.execute("CREATE TABLE edges AS SELECT unnest('{Infinity, -Infinity, NaN, -5}'::numeric[]) AS n; ANALYZE edges")
    edge = "current_setting('test.span')::numeric"
    queries = [f"SELECT id FROM t WHERE {test}" for test in
               (f"n < {edge}", f"-{edge} < n", f"n <> {edge}", f"n = ANY (ARRAY[{edge}, -5])")]
    assert differences(hub, queries) == []
    assert stays_on_hub(hub, queries) == []
    hub.execute("SET braid.join_strategy = send_keys")
    assert differences(hub, ["SELECT id FROM t JOIN public.edges USING (n)"]) == []


def test_infinite_intervals_pass_between_branches_and_lookups(hub, any_version):  # noqa: F811
    if hub.info.server_version < 170000:
        pytest.skip("infinite intervals came with PostgreSQL 17")
    load(hub, any_version, "a timestamp, span interval", [["2020-01-01", "1 day"], ["infinity", "2 days"]])
    hub.execute("CREATE TABLE waits AS SELECT unnest('{infinity, -infinity, 36 hours}'::interval[]) AS wait")
    both = "(SELECT id, a - '2019-01-01' AS d FROM t UNION ALL SELECT 2, interval '1 day' FROM public.t) u"
    each_wait = "SELECT wait::text, ({})::text FROM public.waits"
    assert differences(hub, [
        f"SELECT id, avg(d)::text, sum(d)::text, max(extract(epoch FROM d)) FROM {both} GROUP BY id",
        f"SELECT avg(d)::text FROM {both}",
        each_wait.format("SELECT id FROM t WHERE span < wait ORDER BY id DESC LIMIT 1"),
        each_wait.format("SELECT span + wait FROM t ORDER BY id LIMIT 1"),
        each_wait.format("SELECT id FROM t WHERE isfinite(span + wait) ORDER BY id LIMIT 1"),
        each_wait.format("SELECT max(a + wait) FROM t WHERE id = 0"),
        "SELECT count(*) FROM t JOIN public.waits ON justify_hours(span + wait) = 'infinity'",
        "SELECT (sum(a - '2019-01-01') OVER (ORDER BY id))::text FROM t"]) == []
