"""Text is counted and values are printed as on the hub, whatever the encoding, locale and styles of either side."""

import pytest

from harness import Postgres
from harness.odbc import PostgresSource
from survey.findings import LOCALE, locale_installed
from test_unlike_sources import differences

SHAPE = "id int, s text, j jsonb, f float8, tz timestamptz, tzs timestamptz[], m money, x xml, p pair, ps positive[]"
TABLE = f"""
    CREATE DOMAIN positive AS int CHECK (value > 0);
    CREATE TYPE pair AS (f float8, tz timestamptz);
    CREATE TABLE t ({SHAPE});
    INSERT INTO t SELECT 1, 'éa', '{{"é": 1, "aa": {{"é": 1, "aa": 2}}}}', f, tz, ARRAY[tz], 1234.56, 'a<b/>',
        (f, tz)::pair, '{{1, NULL}}' FROM (VALUES (0.1::float8 + 0.2, timestamptz '2021-03-14 07:00+00')) v (f, tz)"""
STYLES = """SET datestyle = 'SQL, DMY'; SET timezone = 'Asia/Kolkata'; SET extra_float_digits = 0;
    SET array_nulls = off; SET xmloption = document; SET timezone_abbreviations = 'Australia';
    SET quote_all_identifiers = on"""
DRIVERS = ["libpq", "odbc"]


def link(hub, source, driver):
    source.execute(TABLE)
    hub.execute(TABLE)
    if driver == "odbc":
        PostgresSource(source).add_to(hub, "unlike")
    else:
        hub.add_server("unlike", source)
    hub.execute("CREATE SCHEMA f")
    hub.link("f.t", SHAPE, server="unlike", schema_name="public", table_name="t", primary_key="id")


def failing(hub, conditions):
    """Each condition holds for the one local row."""
    def holds(table, condition):
        return hub.rows(f"SELECT id FROM {table} WHERE {condition}") == [(1,)]
    assert all(holds("public.t", condition) for condition in conditions)
    return [condition for condition in conditions if not holds("f.t", condition)]


@pytest.mark.parametrize("driver", DRIVERS)
@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_text_is_counted_in_the_hubs_encoding(hub, new_source, encoding, driver):
    with new_source(f"ENCODING '{encoding}'").another(client_encoding="UTF8") as source:
        link(hub, source, driver)
    assert failing(hub, [
        "s = 'éa'", "s <> '日本'", "s IN ('日本', 'éa')", "s <> (SELECT '日本')", "NOT j ? '日'", "strpos(s, 'a') = 2",
        "cardinality(string_to_array(s, NULL)) = 2", "format('%3s', s) = ' ' || s", "j ->> 'aa' LIKE '{\"aa%'",
        "starts_with(j::text, '{\"aa')"]) == []
    assert differences(hub, ["SELECT key FROM t, jsonb_object_keys(j) WITH ORDINALITY k (key, n) WHERE n = 1"]) == []


@pytest.mark.parametrize("driver", DRIVERS)
def test_the_hubs_styles_change_no_value(hub, new_source, driver):
    link(hub, new_source(), driver)
    hub.execute(STYLES)
    assert failing(hub, [
        "(p).f = f", "(p).tz = tz", "(p).f::text = f::text", "f::text = '0.3'", "tz::text LIKE '14/03%IST'",
        "(p).tz = tz AND tz::text LIKE '14/03%'", "tzs[1] = tz + random() * interval '0'", "x::text = 'a<b/>'",
        "ps[2] IS NULL", "format('%I', id::text || 'a') = '\"1a\"'", "quote_ident(right(s, 1)) = '\"a\"'",
        "extract(hour FROM tz AT TIME ZONE 'EST') = 17"]) == []


def test_money_is_read_and_written_at_a_source_of_another_locale(hub):
    with locale_installed():
        server = Postgres("german", lc_monetary=LOCALE)
    with server, server.create_database() as source:
        link(hub, source, "libpq")
        assert failing(hub, ["m::numeric = 1234.56"]) == []
        hub.execute("INSERT INTO f.t (id, m) VALUES (2, 1000.5); UPDATE f.t SET m = 2000.25 WHERE id = 1;"
                    "INSERT INTO f.t (id, m) SELECT 3, 0.25 FROM generate_series(1, 20000)")
        assert source.rows("SELECT id, sum(m)::numeric::float8 FROM t GROUP BY 1 ORDER BY 1") == [
            (1, 2000.25), (2, 1000.5), (3, 5000)]


def test_a_write_reads_an_array_of_a_domain(hub, new_source):
    link(hub, new_source(), "libpq")
    assert hub.rows("UPDATE f.t SET ps = ps || 4::positive WHERE ps @> '{1}' RETURNING ps::int[]") == [([1, None, 4],)]
    assert hub.rows("DELETE FROM f.t WHERE cardinality(ps) = 3 RETURNING id") == [(1,)]
