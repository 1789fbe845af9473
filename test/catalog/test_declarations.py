"""Options are checked when they are written, and declarations keep their meaning while the schema changes."""

import pytest

from harness.machine import run


def declarations(db):
    return sorted(db.rows("SELECT relation::text, kind, definition FROM braid.declarations"))


@pytest.fixture
def model(hub, source):
    hub.execute("""CREATE SCHEMA util; CREATE FUNCTION util.boundary() RETURNS date STABLE RETURN DATE '2025-02-01';
        CREATE TYPE state AS ENUM ('open', 'shut'); SET search_path = public, util""")
    hub.link("z_item", "id int, code text, s state", primary_key="ID", unique_keys="(code) where s = 'open';")
    hub.execute("CREATE VIEW open_item AS TABLE z_item; SELECT braid.declare('open_item', primary_key => 'code')")
    hub.link("a_sale", "item int, code text, day date", partition_predicate="day >= boundary()", required_filter="day",
             foreign_keys="(item) references z_item;\r\n(code) REFERENCES open_item")


def test_declarations_are_stored_in_one_form(hub, model):
    assert declarations(hub) == [
        ("a_sale", "foreign_keys", "(code) REFERENCES public.open_item (code)"),
        ("a_sale", "foreign_keys", "(item) REFERENCES public.z_item (id)"),
        ("a_sale", "partition_predicate", "(day >= util.boundary())"), ("a_sale", "required_filter", "day"),
        ("open_item", "primary_key", "code"), ("z_item", "primary_key", "id"),
        ("z_item", "unique_keys", "(code) WHERE (s = 'open'::public.state)")]


def test_renames(hub, model):
    hub.execute("""ALTER FOREIGN TABLE z_item RENAME id TO "I d"; ALTER TABLE z_item RENAME TO article;
        ALTER TABLE a_sale RENAME day TO sold; ALTER FUNCTION boundary RENAME TO cutoff;
        ALTER SCHEMA util RENAME TO tools;
        ALTER VIEW open_item RENAME code TO label; ALTER VIEW open_item SET SCHEMA tools;
        ALTER TYPE state RENAME VALUE 'open' TO 'live'; ALTER TYPE state RENAME TO phase""")
    assert [row[2] for row in declarations(hub)] == [
        "(code) REFERENCES tools.open_item (label)", '(item) REFERENCES public.article ("I d")',
        "(sold >= tools.cutoff())", "sold", '"I d"', "(code) WHERE (s = 'live'::public.phase)", "label"]


def test_a_rename_reaches_partitions(hub, source):
    hub.execute("""CREATE TABLE p (a int) PARTITION BY LIST (a);
        CREATE FOREIGN TABLE c PARTITION OF p DEFAULT SERVER source OPTIONS (primary_key 'a');
        ALTER TABLE p RENAME a TO b""")
    assert declarations(hub) == [("c", "primary_key", "b")]
    hub.execute("ALTER TABLE p ADD x int; SELECT braid.declare('c', primary_key => 'x'); ALTER TABLE p DROP x")
    assert declarations(hub) == []


def test_drops(hub, model):
    hub.error("DROP FUNCTION boundary", "2BP01")
    hub.error("ALTER TABLE a_sale DROP day", "2BP01")
    hub.error("ALTER TABLE a_sale ALTER day TYPE int", "42883")
    hub.execute("DROP VIEW open_item; ALTER TABLE z_item DROP s")
    assert [row[2] for row in declarations(hub)] == [
        "(item) REFERENCES public.z_item (id)", "(day >= util.boundary())", "day", "id"]
    hub.execute("""ALTER TABLE a_sale OPTIONS (DROP partition_predicate); DROP FUNCTION boundary;
        DROP FOREIGN TABLE z_item""")
    assert declarations(hub) == [("a_sale", "required_filter", "day")]


@pytest.mark.parametrize("is_preloaded", [True, False])
def test_dump_and_restore(hub_server, hub, source, model, new_postgres, is_preloaded):
    source.execute("CREATE TABLE t (id int PRIMARY KEY)")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO util; RESET search_path")
    target = hub_server if is_preloaded else new_postgres()
    dump = hub_server.file("declarations.sql")
    run(*hub_server.client("pg_dump", "--schema-only", "-f", dump, hub.name))
    with target.create_database() as restored:
        target.psql(restored.name, "-f", dump)
        assert declarations(restored) == declarations(hub)
        restored.error("DROP FUNCTION util.boundary", "2BP01")
        source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey")
        assert "PRIMARY KEY (id)" in restored.column("SELECT detail FROM braid.sync_schema('util')")


def test_dropping_the_extension_leaves_no_label(hub, model):
    hub.execute("""CREATE TABLE t (a int); SELECT braid.declare('t', primary_key => 'a');
        DROP EXTENSION braid_fdw CASCADE""")
    assert hub.value("SELECT count(*) FROM pg_seclabel") == 0


def test_declare(hub, model):
    hub.execute("SELECT braid.declare('open_item', primary_key => '', unique_keys => 'id; (code, s)')")
    assert [row[2] for row in declarations(hub) if row[0] == "open_item"] == ["(code, s)", "(id)"]
    hub.error("SELECT braid.declare('open_item', primary_key => 'nope')", "42703")
    hub.error("SELECT braid.declare('open_item')", "22023")
    hub.error("SELECT braid.declare(NULL, 'a')", "22004")
    hub.error("SELECT braid.declare('pg_class_oid_index', 'oid')", "42809")
    hub.execute("CREATE ROLE visitor; SET ROLE visitor")
    hub.error("SELECT braid.declare('open_item', 'id')", "42501")


def test_bad_table_options(hub, source):
    for option, sqlstate in [
            ("primary_key 'b'", "42703"), ("primary_key 'a, a'", "42701"), ("primary_key 'a +'", "42601"),
            ("primary_key '(a) WHERE a > 0'", "42601"), ("unique_keys '(a); (lower(a))'", "42601"),
            ("foreign_keys '(a) REFERENCES nowhere'", "42P01"), ("foreign_keys 'a'", "42601"),
            ("foreign_keys '(a) REFERENCES pg_class (relname)'", "42883"), ("required_filter 'b'", "42703"),
            ("partition_predicate 'a > random()'", "42P17"), ("partition_predicate 'a'", "42804"),
            ("partition_predicate 'a > (SELECT 1)'", "0A000"), ("partition_predicate 'true); SELECT (1'", "42601"),
            ("updatable 'perhaps'", "22023"), ("fetch_size '0'", "22023"), ("table_name ''", "22023")]:
        hub.error(f"CREATE FOREIGN TABLE t (a int) SERVER source OPTIONS ({option})", sqlstate)


def test_limits_of_size_and_nesting(hub, source):
    hub.link("t", "a int")
    for predicate, sqlstate in [("a IN (" + "1, " * 100000 + "1)", "54000"), ("(" * 501 + "a > 0" + ")" * 501, "54001"),
                                ("a > 0" + " + a" * 600, "54001"), ("NOT " * 60000 + "true", "42601"),
                                ("a > 0" + "+a" * 100000, "54001")]:
        hub.error(f"ALTER FOREIGN TABLE t OPTIONS (partition_predicate '{predicate}')", sqlstate)
    hub.error(f"SELECT braid.declare('t', unique_keys => '{'(a);' * 70000}')", "54000")
    hub.execute(f"ALTER FOREIGN TABLE t OPTIONS (partition_predicate '{'(' * 500}a > 0{')' * 500}')")


def test_a_wrong_option_gets_a_hint(hub):
    for option, hint in [("hots", 'meant the option "host"'), ("database", 'meant the option "dbname"'),
                         ("password", "belongs on the user mapping"), ("primary_key", "belongs on the foreign table")]:
        error = hub.error(f"CREATE SERVER s FOREIGN DATA WRAPPER braid_postgres OPTIONS ({option} 'x')", "HV00D")
        assert hint in error.diag.message_hint


def test_lineage(hub, source):
    hub.link("new", "id int, total numeric OPTIONS (column_name 'amount')", table_name="sales")
    hub.execute("""CREATE TABLE old (id int, total numeric) PARTITION BY LIST (id);
        CREATE TABLE old_1 PARTITION OF old DEFAULT;
        CREATE TABLE shop (id int, name text); CREATE FUNCTION old_since(n int) RETURNS SETOF old STABLE
            BEGIN ATOMIC SELECT * FROM old WHERE id >= n; END;
        CREATE VIEW sales AS TABLE new UNION ALL SELECT * FROM old_since(3);
        CREATE VIEW report AS WITH RECURSIVE s AS (SELECT * FROM shop UNION SELECT * FROM s)
            SELECT name::varchar AS shop, sum(total), (SELECT max(id) FROM shop), 1 AS one
            FROM sales JOIN s USING (id) GROUP BY name""")
    assert hub.rows("""SELECT column_name, source_relation::text, source_column, is_copy, server,
        remote_table, remote_column
        FROM braid.lineage('report')""") == [
        ("shop", "shop", "name", True, None, None, None), ("sum", "new", "total", False, "source", "sales", "amount"),
        ("sum", "old_1", "total", False, None, None, None), ("max", "shop", "id", False, None, None, None),
        ("one", None, None, None, None, None, None)]
