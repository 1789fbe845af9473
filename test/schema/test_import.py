"""IMPORT FOREIGN SCHEMA brings what holds on the hub too, and nothing else."""

import pytest


def run_import(hub, clauses="", options="", schema="public"):
    hub.execute(f"IMPORT FOREIGN SCHEMA {schema} {clauses} FROM SERVER source INTO public {options}")


def declarations(hub):
    return sorted(hub.rows("SELECT relation::text, kind, definition FROM braid.declarations"))


def types(hub, table):
    return hub.column("""SELECT format_type(atttypid, atttypmod) FROM pg_attribute
        WHERE attrelid = %s::regclass AND attnum > 0 ORDER BY attnum""", [table])


def checks(hub):
    return hub.rows("""SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE contype = 'c' AND conrelid <> 0 ORDER BY 1, 2""")


def tables(hub):
    return sorted(hub.column("SELECT ftrelid::regclass::text FROM pg_foreign_table"))


def test_brings_keys_checks_comments_and_statistics(hub, source):
    source.execute("""
        CREATE TABLE z_item (id int PRIMARY KEY, code varchar(8) UNIQUE, price numeric(8, 2) CHECK (price > 0));
        CREATE TABLE a_sale (shop int, n int, item int REFERENCES z_item, state text, PRIMARY KEY (shop, n));
        CREATE UNIQUE INDEX ON a_sale (item) INCLUDE (n) WHERE state = 'open';
        COMMENT ON TABLE z_item IS 'What''s sold'; COMMENT ON COLUMN z_item.price IS 'net';
        INSERT INTO z_item SELECT n, n, 1 FROM generate_series(1, 500) n; ANALYZE""")
    run_import(hub)
    assert declarations(hub) == [
        ("a_sale", "foreign_keys", "(item) REFERENCES public.z_item (id)"), ("a_sale", "primary_key", "shop, n"),
        ("a_sale", "unique_keys", "(item) WHERE (state = 'open'::text)"),
        ("z_item", "primary_key", "id"), ("z_item", "unique_keys", "(code)")]
    assert types(hub, "z_item") == ["integer", "character varying(8)", "numeric(8,2)"]
    assert checks(hub) == [("z_item", "CHECK ((price > (0)::numeric))")]
    assert hub.rows("SELECT obj_description(oid), col_description(oid, 3), reltuples FROM pg_class "
                    "WHERE relname = 'z_item'") == [("What's sold", "net", 500)]
    assert hub.value("SELECT count(*) FROM pg_stats WHERE tablename = 'z_item'") == 3


def test_leaves_out_what_does_not_always_hold(hub, source, icu):
    source.execute("""
        CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
        CREATE FUNCTION is_fine(int) RETURNS bool IMMUTABLE RETURN true;
        CREATE TABLE plain (id int PRIMARY KEY); CREATE TABLE secured (id int PRIMARY KEY);
        ALTER TABLE secured ENABLE ROW LEVEL SECURITY;
        CREATE TABLE caseless (w text COLLATE loose PRIMARY KEY CHECK (w = 'a'));
        CREATE TABLE t (a int UNIQUE DEFERRABLE, b int REFERENCES plain DEFERRABLE, c int REFERENCES secured,
            d int CHECK (is_fine(d)), w text CHECK (w < 'm'), v text COLLATE loose REFERENCES caseless,
            day date CHECK (day < now()));
        ALTER TABLE t ADD FOREIGN KEY (d) REFERENCES plain NOT VALID, ADD CHECK (a > 0) NOT VALID;
        CREATE UNIQUE INDEX ON t (lower(w)); CREATE UNIQUE INDEX ON t (d) WHERE w > 'm';
        CREATE TABLE parent (id int PRIMARY KEY REFERENCES plain, CHECK (id > 0) NO INHERIT);
        CREATE TABLE heir () INHERITS (parent)""")
    hub.execute("CREATE FUNCTION is_fine(int) RETURNS bool IMMUTABLE RETURN false")
    run_import(hub)
    assert declarations(hub) == [("caseless", "primary_key", "w"), ("plain", "primary_key", "id"),
                                 ("secured", "primary_key", "id")]
    assert checks(hub) == []
    assert 'column "w" of "caseless" gets the default collation' in hub.notices


def test_partitions_come_only_by_name_and_with_their_bounds(hub, source):
    source.execute("""CREATE TABLE t (n int PRIMARY KEY) PARTITION BY RANGE (n);
        CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10); CREATE TABLE u (n int REFERENCES t);
        CREATE TABLE h (n int) PARTITION BY HASH (n);
        CREATE TABLE h0 PARTITION OF h FOR VALUES WITH (MODULUS 2, REMAINDER 0)""")
    run_import(hub, "EXCEPT (h)")
    assert tables(hub) == ["t", "u"]
    run_import(hub, "LIMIT TO (low, h0, absent)")
    assert tables(hub) == ["h0", "low", "t", "u"]
    assert checks(hub) == [("low", "CHECK (((n IS NOT NULL) AND (n >= 0) AND (n < 10)))")]
    assert [row for row in declarations(hub) if row[0] == "u"] == [("u", "foreign_keys", "(n) REFERENCES public.t (n)")]
    assert 'schema "public" of the source has no table "absent"' in hub.notices


def test_types_that_the_hub_lacks(hub, source):
    source.execute("""CREATE SCHEMA other; CREATE TYPE mood AS ENUM ('sad', 'it''s ok', 'glad');
        CREATE TYPE other.mood AS ENUM ('up', 'down'); CREATE TYPE pair AS (a int, b int);
        CREATE DOMAIN code AS varchar(3); CREATE DOMAIN feeling AS mood; CREATE DOMAIN shared AS int;
        CREATE DOMAIN differs AS int;
        CREATE TABLE t (m mood, o other.mood, ms mood[], f feeling, p pair, c code, cs code[], s shared, d differs);
        INSERT INTO t (m, p) VALUES ('glad', (1, 2)), ('sad', NULL), ('it''s ok', NULL); ANALYZE t""")
    hub.execute("CREATE DOMAIN shared AS int; CREATE DOMAIN differs AS date")
    run_import(hub)
    assert types(hub, "t") == ["mood", "mood_2", "mood[]", "mood", "text", "character varying(3)",
                               "character varying(3)[]", "shared", "integer"]
    assert hub.notices == ['column "p" of "t" is imported as text']
    assert hub.rows("SELECT m::text, p FROM t ORDER BY t.m") == [("sad", None), ("it's ok", None), ("glad", "(1,2)")]
    assert hub.rows("SELECT * FROM braid.verify()") == []


def test_the_catalog_of_the_source(hub, source):
    run_import(hub, schema="pg_catalog")
    assert types(hub, "public.pg_statistic_ext_data")[-1] == "text"
    assert hub.value("SELECT count(*) FROM public.pg_database WHERE datname = %s", [source.name]) == 1


def test_awkward_names(hub, source):
    source.execute(r'''CREATE SCHEMA "Odd 'One'"; SET search_path = "Odd 'One'";
        CREATE TABLE "a"";\ b" ("select" int PRIMARY KEY, "x; y" int UNIQUE REFERENCES "a"";\ b", "é,{" int);
        INSERT INTO "a"";\ b" VALUES (1, 1, 3); CREATE VIEW v AS SELECT 5 AS xmin; CREATE TABLE nothing ()''')
    run_import(hub, schema='''"Odd 'One'"''')
    assert hub.rows(r'TABLE "a"";\ b"') == [(1, 1, 3)]
    assert hub.rows("SELECT xmin_2 FROM v") == [(5,)]
    assert len(declarations(hub)) == 3
    assert hub.rows("SELECT * FROM braid.sync_schema('source')") == []


@pytest.mark.parametrize(("options", "expected"), [
    ("", [(True, None, "-"), (False, None, '"POSIX"'), (False, "(n * 2)", "-")]),
    ("OPTIONS (import_default 'true', import_collate 'false', import_generated 'false', import_not_null 'false')",
     [(False, "7", "-"), (False, None, '"default"'), (False, None, "-")])])
def test_the_options_of_postgres_fdw(hub, source, options, expected):
    source.execute("""CREATE TABLE t (n int NOT NULL DEFAULT 7, w text COLLATE "POSIX",
        g int GENERATED ALWAYS AS (n * 2) STORED)""")
    run_import(hub, options=options)
    assert hub.rows("""SELECT attnotnull, pg_get_expr(adbin, adrelid),
        attcollation::regcollation::text FROM pg_attribute
        LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) WHERE attrelid = 't'::regclass AND attnum > 0
        ORDER BY attnum""") == expected


def test_a_default_that_the_hub_cannot_compute(hub, source):
    source.execute("CREATE TABLE t (id serial PRIMARY KEY)")
    run_import(hub, options="OPTIONS (import_default 'true', import_keys 'false')")
    assert hub.notices == ['"t" is imported without defaults and generation expressions']
    assert (tables(hub), declarations(hub)) == (["t"], [])


def test_mistakes(hub, source):
    source.execute("CREATE TABLE a (); CREATE TABLE t ()")
    hub.execute("CREATE TABLE t ()")
    error = hub.error("IMPORT FOREIGN SCHEMA pubic FROM SERVER source INTO public", "HV00Q")
    assert "public" in error.diag.message_hint
    hub.error("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public OPTIONS (import_key 'on')", "HV00D")
    hub.error("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public", "42P07")
    assert tables(hub) == []


def test_round_trips_do_not_grow_with_the_tables(hub, new_source, new_proxy):
    def round_trips(name, count):
        source = new_source()
        source.execute("".join(f"CREATE TABLE t{n} (id int PRIMARY KEY, up int REFERENCES t0);" for n in range(count)))
        proxy = new_proxy(source.port, latency_ms=5)
        hub.add_server(name, source, port=proxy.port)
        hub.execute(f"CREATE SCHEMA {name}; IMPORT FOREIGN SCHEMA public FROM SERVER {name} INTO {name}")
        return proxy.round_trips
    assert round_trips("many", 100) <= round_trips("few", 2) + 1
