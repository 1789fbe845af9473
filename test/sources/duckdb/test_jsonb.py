"""The engine computes with jsonb as PostgreSQL does, in whatever way a file has written it."""

from collections import Counter
from contextlib import closing

import psycopg
import pytest

from harness.database import literal
from harness.files import Lake

DOCUMENTS = [
    None, "null", "true", "false", "0", "-0", "-0.00", "-0.5", "1.50", "1e2", "1.0E+2", "12.5e-3", "9" * 60,
    '""', '"a"', r'"\u0061"',
    r'"\"\\\/\b\f\n\r\t\u001F\u007f\u00e9\ud83d\ude00é"', "[]", "{}", " [ 1 ,\t2.0,\r\n3 ] ", '["a", "b"]',
    '[[1, 2], [], {"a": null}, "1", null]', '[[[1]], {"a": [1, 2]}]', '{"a": 1}', '{"a": 1.0, "b": "x"}', '{"a": null}',
    '{"a":1,"a":2}', r'{"a": "first", "\u0061": "last"}', '{"bb": 1, "é": 2, "c": 3, "a": {"z": [], "b": {}}, "": 4}',
    '{"a": {"b": [10, {"c": "a string of some length"}]}, "0": "zero", "-1": 1e-2}', '{"a": [1, 2], "b": true}',
    '{"a": "}]\\",", "k\\"": [{"a": 1, "b": 2}]}', '{"b": {"a": 1}}', "[" * 500 + "]" * 500,
    *("{" + "".join(f'"k{number}": {number}, ' for number in range(120)) + end + "}"
      for end in ('"a": 1', r'"a": 2, "\u0061": 1.0', '"a": 1, "a": 2', '"a": 1, "b": [1]'))]
KEYS = ["a", "b", "", "é", 'k"', "0", "1", "-1", " +1", "1 ", "-9", "1.0", "99999999999999999999", None]
INDEXES = [0, 1, 2, -1, -2, -9, 2 ** 31 - 1, -2 ** 31, None]
MALFORMED = ["", " ", "{", "[1,]", "[,1]", "[1 2]", '{"a"}', '{"a":}', '{"a":1,}', "{a:1}", "[1}", "1 1", "01", "1.",
             ".5", "+1", "-", "1e", "nul", "truer", "NaN", '"a', '"\t"', r'"\x"', r'"\u12"', r'"\u-123"', '"\\',
             r'"\ud83d"', r'"\ud83dx"', r'"\ude00\ud83d"', r'"\u0000"']


def listed(values):
    rows = (f"({number}, {'NULL' if value is None else literal(value)})" for number, value in enumerate(values))
    return f"(VALUES {', '.join(rows)})"


@pytest.fixture(scope="module")
def twins(hub_server):
    """The files are in the schema public, and their twins in local."""
    with closing(hub_server.create_database()) as db:
        lake = Lake()
        db.execute("""CREATE EXTENSION braid_fdw; CREATE SCHEMA local; SET braid.offload = never;
                      CREATE DOMAIN document AS jsonb""")
        lake.serve(db)
        for name, column, kind, values in [("docs", "d", "jsonb", DOCUMENTS), ("keys", "k", "text", KEYS),
                                           ("indexes", "i", "int", INDEXES), ("others", "o", "document", DOCUMENTS)]:
            lake.parquet(f"{name}.parquet", f"FROM {listed(values)} v(id, {column})")
            db.link(name, f"id int, {column} {kind}", "lake")
            db.execute(f"""CREATE TABLE local.{name} AS
                           SELECT id, {column}::{kind} FROM {listed(values)} v(id, {column}); ANALYZE {name}""")
        yield db
    hub_server.drop_database(db.name)


def answer(db, sql, schemas):
    """As the hub prints it."""
    db.execute(f"SET search_path = {schemas}")
    result = db.execute(sql).pgresult
    return Counter(tuple(result.get_value(row, column) for column in range(result.nfields))
                   for row in range(result.ntuples))


@pytest.mark.parametrize("sql", [
    "SELECT id, d::text, jsonb_typeof(d), d -> 'a' -> 'b' -> 1 ->> 'c', d -> 'a' IS NULL FROM docs",
    "SELECT docs.id, k, d -> k, d ->> k, d ? k, d[k], d['a'][k] FROM docs JOIN keys ON docs.id + keys.id >= 0",
    "SELECT docs.id, i, d -> i, d ->> i, d[i] FROM docs JOIN indexes ON docs.id + indexes.id >= 0",
    "SELECT id, d #> '{}', d #>> '{}', d #> '{a,b,-1}', d #>> '{a,b,1,c}', d #> '{a,NULL}', d #>> '{0}', "
    "jsonb_extract_path_text(d, 'a') FROM docs",
    "SELECT docs.id, others.id FROM docs JOIN others ON d @> o",
    "SELECT docs.id, others.id FROM docs JOIN others ON o -> 'a' <@ d",
    """SELECT id, d @> '{"a": 1}', d @> '[1]', d @> '"a"', '[1, 2, 3, 100]' @> d FROM docs""",
    "SELECT id FROM docs WHERE jsonb_typeof(d) LIKE 'array%' AND jsonb_array_length(d) > 1",
    "SELECT docs.id, others.id FROM docs JOIN others ON d <> o",
    """SELECT id, d = '100', d = '{"a": 2.0}', d -> 'a' <> '[1, 2]', '"a"' = d FROM docs""",
    "SELECT id, d::numeric, d::float8 FROM docs WHERE jsonb_typeof(d) = 'number'",
    "SELECT id, d::int2, d::int4, d::int8, d::real FROM docs WHERE id BETWEEN 4 AND 11",
    "SELECT id FROM docs WHERE jsonb_typeof(d -> 'a') LIKE 'num%' AND (d -> 'a')::int > 1",
    "SELECT id, d::boolean FROM docs WHERE jsonb_typeof(d) = 'boolean'",
    "SELECT d ->> 'a', count(*) FROM docs WHERE NOT d ? 'b' GROUP BY 1",
    "SELECT sum((d ->> 'a')::numeric) FROM docs WHERE jsonb_typeof(d -> 'a') = 'number'"])
def test_operators(twins, sql):
    assert answer(twins, sql, "local, public") == answer(twins, sql, "public")
    plan = twins.plan(sql)
    assert len(plan.nodes) == 1 and not plan.listed("Kept on Hub")


@pytest.mark.parametrize("sql", [
    "SELECT id FROM docs WHERE d -> 'a' = '1'", "SELECT count(DISTINCT d -> 'a') FROM docs",
    "SELECT count(*) FROM docs GROUP BY d -> 'a'", "SELECT id, rank() OVER (ORDER BY d -> 'a') FROM docs",
    "SELECT docs.id, others.id FROM docs JOIN others ON d -> 'a' = o",
    "SELECT id FROM docs WHERE d -> 'a' IN ('1', '2')",
    "SELECT id, nullif(d -> 'a', '1') IS NULL, d -> 'a' IS DISTINCT FROM d -> 'b' FROM docs",
    "SELECT count(*) FROM (SELECT d -> 'a' FROM docs UNION SELECT o FROM others) u",
    "SELECT id, concat(d -> 'a'), (d -> 'a')::varchar, (d -> 'a') || '1' FROM docs",
    "SELECT id, coalesce(d -> 'b', '{\"a\": 1e1}') ->> 'a' FROM docs"])
def test_no_document_is_taken_for_its_text(twins, sql):
    assert answer(twins, sql, "local, public") == answer(twins, sql, "public")


def test_parameters(twins):
    twins.execute("""SET plan_cache_mode = force_generic_plan;
                     PREPARE matching(jsonb, text) AS SELECT id, d ->> $2 FROM docs WHERE d @> $1""")
    for arguments in ["""'{"a": 1}', 'b'""", "NULL, 'a'", "'{}', NULL"]:
        sql = f"EXECUTE matching({arguments})"
        assert answer(twins, sql, "local, public") == answer(twins, sql, "public")
    assert not twins.plan(sql).listed("Kept on Hub")
    twins.execute("RESET plan_cache_mode")


def outcome(db, sql, schemas):
    try:
        return answer(db, sql, schemas)
    except psycopg.Error as error:
        return error.sqlstate


@pytest.mark.parametrize("kind", ["boolean", "bigint", "numeric", "real"])
def test_casts_fail_as_on_the_hub(twins, kind):
    for document in ["null", "true", "9" * 60, '"a"', "[]", "{}"]:
        sql = f"SELECT count(d::{kind}) FROM docs WHERE id = {DOCUMENTS.index(document)}"
        assert outcome(twins, sql, "local, public") == outcome(twins, sql, "public"), sql
    assert not twins.plan(sql).listed("Kept on Hub")


def test_only_an_array_has_a_length(twins):
    twins.error("SELECT max(jsonb_array_length(d)) FROM public.docs", "22023")


def test_malformed_documents_fail_as_on_the_hub(hub):
    hub.link("t", "d jsonb", "braid_engine", query="SELECT '1' AS d")
    for text in MALFORMED:
        hub.execute(f"ALTER FOREIGN TABLE t OPTIONS (SET query {literal(f'SELECT {literal(text)} AS d')})")
        hub.error("SELECT d ->> 'a' FROM t", hub.error(f"SELECT {literal(text)}::jsonb").sqlstate)
    assert not hub.plan("SELECT d ->> 'a' FROM t").listed("Kept on Hub")


def test_a_file_s_json_keeps_its_numbers_as_written(hub):
    lake, document = Lake(), '{"a": 1.50, "b": 0.1234567890123456789012345}'
    lake.parquet("t.parquet", f"SELECT {literal(document)}::json AS d")
    lake.serve(hub)
    hub.link("t", "d jsonb", "lake")
    assert hub.rows("SELECT d ->> 'a', d::text FROM t") == [("1.50", document)]


def test_a_cache_is_grouped_by_a_member(hub, source):
    source.execute(f"""CREATE TABLE docs AS
                       SELECT id, d::jsonb FROM {listed(DOCUMENTS)} v(id, d), generate_series(1, 200)""")
    hub.link("docs", "id int, d jsonb")
    hub.execute("ANALYZE docs; SELECT braid.create_cache('copy', 'docs', '1 day', server => 'braid_engine')")
    sql = "SELECT d ->> 'a', count(*) FROM docs GROUP BY 1"
    assert answer(hub, sql, "public") == answer(source, sql, "public")
    plan = hub.plan(sql)
    assert plan.servers == ["braid_engine"] and not plan.listed("Kept on Hub")
