"""Who may read and manage a summary or a cache."""

import pytest

from stored.tables import COLUMNS, TOTAL, create, fill, kinds, reason, used


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@pytest.fixture
def analyst(db):
    db.execute("CREATE ROLE analyst LOGIN")
    with db.another(user="analyst") as session:
        yield session


def map_user(db, role, remote):
    db.execute(f"CREATE USER MAPPING FOR {role} SERVER source OPTIONS (user '{remote}', password_required 'false')")


@kinds
def test_privileges_are_those_of_the_tables(db, source, analyst, kind):
    db.execute("CREATE VIEW v AS SELECT day, x FROM t WHERE kind = 'k1'; GRANT SELECT ON v TO analyst; "
               "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC")
    create(db, kind)
    source.execute("UPDATE t SET x = 2")
    assert analyst.value("SELECT sum(x) FROM v") == 33
    analyst.error(TOTAL, "42501")
    analyst.error("TABLE braid_stored.s", "42501")
    for call in ("refresh('s')", "invalidate('s')", "alter_stored('s', enabled => false)", "drop_stored('s')"):
        analyst.error(f"SELECT braid.{call}", "42501")
    assert analyst.rows("TABLE braid.stored") == []


@kinds
def test_the_readers_mapping_decides(db, source, analyst, kind):
    source.execute("""CREATE ROLE narrow LOGIN; GRANT SELECT ON t TO narrow; ALTER TABLE t ENABLE ROW LEVEL SECURITY;
                      CREATE POLICY few ON t TO narrow USING (id < 5)""")
    db.execute("CREATE VIEW v WITH (security_invoker) AS TABLE t; GRANT SELECT ON t, v TO analyst")
    create(db, kind)
    create(db, "cache", "of_view", of="v")
    analyst.error(TOTAL, "42704")
    map_user(db, "analyst", "postgres")
    analyst.execute(f"PREPARE q AS {TOTAL}")
    assert (analyst.value("EXECUTE q"), used(analyst)) == (100, ["s"])
    db.execute("ALTER USER MAPPING FOR analyst SERVER source OPTIONS (SET user 'narrow')")
    assert analyst.value("EXECUTE q") == analyst.value("SELECT sum(x) FROM v") == 5
    assert reason(analyst) == "s: it was loaded through another user mapping"


@kinds
def test_row_security_holds(db, analyst, kind):
    db.execute(f"""CREATE TABLE p ({COLUMNS}) PARTITION BY RANGE (id); ALTER TABLE p ATTACH PARTITION t DEFAULT;
                   ALTER TABLE p ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON p USING (id < 5);
                   CREATE VIEW v WITH (security_invoker) AS TABLE p; GRANT SELECT ON p, v TO analyst;
                   GRANT CREATE ON SCHEMA public TO analyst""")
    map_user(db, "analyst", "postgres")
    create(db, kind, of={"summary": "SELECT sum(x) FROM p", "cache": "p"}[kind])
    create(db, "cache", "of_view", of="v")
    assert analyst.value("SELECT sum(x) FROM p") == analyst.value("SELECT sum(x) FROM v") == 5
    analyst.error("SELECT braid.create_cache('mine', 'p', '1 day')", "0A000")


@kinds
def test_an_owner_of_no_table_answers_only_for_itself(db, analyst, kind):
    db.execute("GRANT SELECT ON t TO analyst; GRANT CREATE ON SCHEMA public TO analyst")
    map_user(db, "analyst", "postgres")
    create(analyst, kind)
    assert (used(analyst), reason(db)) == (["s"], "s: its owner does not own all its tables")
    db.execute("REVOKE SELECT ON t FROM analyst")
    db.error("SELECT braid.refresh('s')", "42501")


@kinds
def test_forged_rows_open_no_view_policy_or_function(db, analyst, kind):
    is_allowed = f"({TOTAL}) > 1000"
    db.execute(f"""CREATE TABLE secret AS SELECT 1 AS n; CREATE TABLE guarded AS TABLE secret;
                   CREATE VIEW by_view AS SELECT n FROM secret WHERE {is_allowed};
                   CREATE FUNCTION is_allowed() RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN {is_allowed}; END';
                   CREATE VIEW by_function AS SELECT n FROM secret WHERE is_allowed();
                   ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON guarded USING ({is_allowed});
                   GRANT SELECT ON t, by_view, by_function, guarded TO analyst;
                   GRANT CREATE ON SCHEMA public TO analyst; DROP USER MAPPING FOR CURRENT_USER SERVER source""")
    map_user(db, "PUBLIC", "postgres")
    create(analyst, kind)
    analyst.execute(f"ALTER TABLE s ALTER {dict(summary='sum TYPE bigint', cache='x TYPE int')[kind]} USING 1000")
    assert analyst.value(f"SELECT {is_allowed} AND %s", [True])
    for relation in ("by_view", "by_function", "guarded"):
        assert analyst.rows(f"TABLE {relation}") == [], relation


def test_a_barrier_view_gets_the_summary_of_its_table_and_leaks_nothing(db, analyst):
    db.execute("""CREATE VIEW v WITH (security_barrier) AS SELECT day, kind, x FROM t WHERE kind LIKE '%1';
                  GRANT SELECT ON v TO analyst""")
    analyst.execute("""CREATE FUNCTION pg_temp.leak(text) RETURNS bool LANGUAGE plpgsql IMMUTABLE COST 0.001
                       AS $$ BEGIN RAISE NOTICE '%', $1; RETURN true; END $$""")
    create(db, "summary")
    query = "SELECT sum(x) FROM v WHERE day > '2026-01-01'"
    assert (analyst.value(query), used(analyst, query)) == (30, ["s"])
    assert analyst.value("SELECT sum(x) FROM v WHERE pg_temp.leak(kind)") == 33
    assert analyst.value("SELECT sum(x) FROM v GROUP BY kind HAVING pg_temp.leak(kind)") == 33
    assert analyst.value("SELECT n FROM (SELECT kind, sum(x) n FROM v GROUP BY 1) g WHERE pg_temp.leak(kind)") == 33
    assert set(analyst.notices) == {"k1"}


def test_a_definition_lends_no_function_and_fails_no_query(db, analyst):
    db.execute("""GRANT SELECT ON t TO analyst; SET app.least = 0;
                  CREATE FUNCTION secret(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1 + 1; END';
                  REVOKE ALL ON FUNCTION secret FROM PUBLIC""")
    map_user(db, "analyst", "postgres")
    create(db, "summary", of="SELECT sum(secret(x)) FROM t")
    create(db, "summary", "other", of=f"{TOTAL} WHERE id >= current_setting('app.least')::int")
    analyst.error("SELECT sum(secret(x)) FROM t", "42501")
    assert analyst.value(TOTAL) == 100
