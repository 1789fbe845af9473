"""Caches, and what summaries and caches share: refreshing, age, DDL, privileges, schedules and dumps.

Each test changes the source behind Braid's back, so an answer shows where it came from.
"""

import threading
import time

import pytest

from harness.machine import run, wait_until

TOTAL = "SELECT sum(x) FROM t"
COLUMNS = "id int NOT NULL, day date, kind text, x int"
ROWS = "SELECT n, DATE '2026-01-01' + n / 10, 'k' || n % 3, 1 FROM generate_series(0, 99) n"


def fill(hub, source):
    source.execute(f"CREATE TABLE t ({COLUMNS}); INSERT INTO t {ROWS}")
    hub.link("t", COLUMNS, primary_key="id")
    hub.execute("ANALYZE t")


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


def create(db, kind, name="s", max_staleness="1 day", of=None, **arguments):
    of = of or {"summary": "SELECT day, kind, sum(x) FROM t GROUP BY 1, 2", "cache": "t"}[kind]
    more = "".join(f", {key} => %s" for key in arguments)
    db.execute(f"SELECT braid.create_{kind}(%s, %s, max_staleness => %s{more})",
               [name, of, max_staleness, *arguments.values()])


def used(db, query=TOTAL):
    plan = db.plan(query)
    return [entry.split(" (")[0] for entry in plan.listed("Summary") + plan.listed("Cache")]


def reason(db, query=TOTAL):
    assert used(db, query) == []
    return db.plan(query).listed("Not Used")[0]


def listed(db, column):
    return db.value(f"SELECT {column} FROM braid.stored")


def source_tables(source):
    return source.column("SELECT relname FROM pg_class WHERE relname ~ '^braid' AND relkind = 'r'")


kinds = pytest.mark.parametrize("kind", ["summary", "cache"])
places = pytest.mark.parametrize("server", [None, "source"])


@kinds
@places
def test_life_cycle(db, source, kind, server):
    create(db, kind, server=server, indexes="{day, \"kind, day\"}")
    source.execute("UPDATE t SET x = 2")
    assert (db.value(TOTAL), used(db)) == (100, ["s"])
    assert db.rows("SELECT kind, server, valid, rows, hits, last_error FROM braid.stored") == [
        (kind, server, True, {"summary": 30, "cache": 100}[kind], 1, None)]
    assert (source if server else db).value(
        "SELECT count(*) FROM pg_indexes WHERE tablename ~ '^(s$|braid_)' AND schemaname <> 'braid'") == 2

    for x, atomic in ((2, True), (3, False), (4, True)):
        source.execute(f"UPDATE t SET x = {x}")
        db.execute("SELECT braid.refresh('s', atomic => %s)", [atomic])
        source.execute("UPDATE t SET x = 9")
        assert db.value(TOTAL) == 100 * x
    db.execute("SELECT braid.alter_stored('s', enabled => false)")
    assert (db.value(TOTAL), reason(db)) == (900, "s: it is disabled")
    db.execute("SELECT braid.alter_stored('s', enabled => true)")
    assert db.value(TOTAL) == 400
    db.execute("SELECT braid.invalidate('s')")
    assert (db.value(TOTAL), listed(db, "valid")) == (900, False)
    db.execute("SELECT braid.drop_stored('s')")
    assert db.rows("TABLE braid.stored") == db.rows("TABLE braid.stored_state") == source_tables(source) == []


@kinds
def test_a_prepared_query_checks_age_at_execution(db, source, kind):
    create(db, kind, max_staleness="1 second")
    source.execute("UPDATE t SET x = 2")
    db.execute(f"SET plan_cache_mode = force_generic_plan; PREPARE q AS {TOTAL}")
    assert db.value("EXECUTE q") == 100
    time.sleep(1)
    assert (db.value("EXECUTE q"), reason(db, "EXECUTE q")) == (200, "s: it is older than its max_staleness")
    db.another().execute("SELECT braid.alter_stored('s', max_staleness => '1 day'), braid.refresh('s')")
    source.execute("UPDATE t SET x = 3")
    assert db.value("EXECUTE q") == 200


@kinds
@places
def test_each_row_has_its_own_age(db, source, kind, server):
    create(db, kind, server=server)
    source.execute("UPDATE t SET x = 2")
    db.execute("SELECT braid.refresh('s', matching => $$ day >= '2026-01-09' $$)")
    assert db.value(TOTAL) == 120
    db.execute("SELECT braid.invalidate('s', matching => $$ day < '2026-01-02' $$)")
    assert db.value(f"{TOTAL} WHERE day < '2026-01-02'") == 20
    assert db.value(f"{TOTAL} WHERE day >= '2026-01-02'") == 110
    assert db.value(TOTAL) == {"summary": 130, "cache": 200}[kind]
    db.execute("SELECT braid.refresh('s', matching => $$ day < '2026-01-02' $$)")
    assert (db.value(TOTAL), listed(db, "valid")) == (130, True)
    db.execute("SELECT braid.refresh('s', matching => $$ kind < 'k1' $$)")
    assert db.value(f"{TOTAL} WHERE kind = 'k0'") == 68


def test_other_statements_read_stored_results_too(db, source):
    create(db, "summary")
    source.execute("UPDATE t SET x = 2")
    db.execute(f"""CREATE TABLE h AS {TOTAL}; INSERT INTO h {TOTAL}; UPDATE h SET sum = sum + ({TOTAL});
                   CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN ({TOTAL}); END $$;
                   SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0""")
    assert (db.column("TABLE h"), db.value("SELECT total()"), db.value(TOTAL)) == ([200, 200], 100, 100)
    assert db.plan(TOTAL, analyze=True).listed("Summary")[0].startswith("s (age 00:00:")
    db.execute("SELECT braid.invalidate('s')")
    assert db.value("SELECT total()") == 200


def test_refreshing_some_rows_makes_no_others_young(db, source):
    create(db, "summary", max_staleness="0.5 seconds")
    time.sleep(0.5)
    db.execute("SELECT braid.refresh('s', matching => $$ day >= '2026-01-09' $$)")
    source.execute("UPDATE t SET x = 2")
    assert db.value(f"{TOTAL} WHERE day < '2026-01-09'") == 160


def test_a_summary_is_not_loaded_from_a_cache(db, source):
    create(db, "cache", "c")
    source.execute("UPDATE t SET x = 2")
    create(db, "summary")
    assert (db.value(TOTAL), used(db)) == (200, ["s"])


@places
def test_frozen_rows_never_age_and_are_not_read_again(db, source, server):
    create(db, "summary", server=server, frozen="day < now() - (now() - timestamptz '2026-01-06')")
    source.execute("UPDATE t SET x = 2")
    db.execute("SELECT braid.refresh('s')")
    assert db.value(TOTAL) == 150
    source.execute("UPDATE t SET x = 3")
    db.execute("SELECT braid.alter_stored('s', max_staleness => '1 microsecond')")
    assert (db.value(TOTAL), db.value(f"{TOTAL} WHERE day < '2026-01-06'")) == (200, 50)
    db.execute("SELECT braid.invalidate('s'); SELECT braid.refresh('s')")
    assert db.value(f"{TOTAL} WHERE day < '2026-01-06'") == 150


@places
def test_a_partial_cache_answers_what_it_covers(db, source, server):
    create(db, "cache", mode="Partial", server=server)
    assert listed(db, "rows") == 0
    for days in ("day >= '2026-01-01' AND day < '2026-01-03'", "day >= '2026-01-03' AND day < '2026-01-05'"):
        db.execute("SELECT braid.refresh('s', matching => %s)", [days])
    for covered in ("day = '2026-01-04'", "day BETWEEN '2026-01-02' AND '2026-01-04' AND x > 0",
                    "day IN ('2026-01-01', '2026-01-04')"):
        assert used(db, f"{TOTAL} WHERE {covered}") == ["s"], covered
    for missed in ("true", "day <= '2026-01-04'", "day = '2026-01-04' OR x = 1", "day IS NULL"):
        assert "not loaded" in reason(db, f"{TOTAL} WHERE {missed}")
    assert used(db, "SELECT * FROM (SELECT * FROM t ORDER BY id LIMIT 5) s WHERE day = '2026-01-04'") == []
    assert used(db, "SELECT * FROM generate_series(1, 3) n LEFT JOIN t ON id = n AND day = '2026-01-01'") == ["s"]
    source.execute("UPDATE t SET x = 2")
    db.execute("SELECT braid.refresh('s')")
    assert (listed(db, "rows"), db.value(f"{TOTAL} WHERE day = '2026-01-04'")) == (40, 20)


def test_a_partial_cache_fills_itself(db, source):
    create(db, "cache", mode="partial")
    query = f"{TOTAL} WHERE kind = 'k1' AND x + 1 > 0"
    assert db.value(query) == 33
    wait_until(lambda: used(db, query) == ["s"], "the cache to fill")
    source.execute("UPDATE t SET x = 2")
    assert (db.value(query), listed(db, "rows")) == (33, 33)


@places
def test_an_incremental_cache_reads_only_newer_rows(db, source, server):
    create(db, "cache", incremental_key="day", server=server)
    source.execute("""UPDATE t SET x = 1000 WHERE id = 0; UPDATE t SET x = 2, day = '2026-02-01' WHERE id = 1;
                      INSERT INTO t VALUES (100, '2026-01-10', 'k', 1), (101, NULL, 'k', 1)""")
    assert db.rows("SELECT sum(x), count(*) FROM t") == [(103, 102)]
    db.execute("SELECT braid.refresh('s')")
    assert (db.value(TOTAL), listed(db, "rows")) == (103, 102)
    db.execute("SELECT braid.invalidate('s'); SELECT braid.refresh('s')")
    assert (db.value(TOTAL), used(db)) == (1102, ["s"])


def test_a_cache_of_a_view(db, source):
    db.execute("CREATE VIEW v AS SELECT kind, count(*) n FROM t WHERE id IN (SELECT id FROM t WHERE x = 1) GROUP BY 1")
    create(db, "cache", of="v")
    source.execute("UPDATE t SET x = 2")
    assert (db.value("SELECT n FROM v WHERE kind = 'k1'"), db.plan("TABLE v").servers, used(db)) == (33, [], [])
    db.execute("SET braid.use_caches = off")
    assert db.rows("TABLE v") == []


@pytest.mark.parametrize("engine", ["mariadb", "sqlite", "postgresql"])
def test_results_stored_through_odbc(db, source, new_odbc, cleanup, engine):
    other = new_odbc(engine)
    cleanup.callback(other.close)
    other.add_to(db, "other")
    create(db, "summary", of="SELECT day, kind, sum(x), sum(x::numeric(5, 2)) FROM t GROUP BY 1, 2", server="other",
           indexes="day")
    source.execute("UPDATE t SET x = 2")
    assert (db.value("SELECT sum(x::numeric(5, 2))::text FROM t"), db.plan(TOTAL).servers) == ("100.00", ["other"])
    db.execute("SELECT braid.refresh('s', matching => $$ day >= '2026-01-09' $$)")
    assert db.value(TOTAL) == 120
    db.execute("SELECT braid.refresh('s')")
    assert (db.value(TOTAL), used(db)) == (200, ["s"])
    computed = "SELECT extract(year FROM day), ARRAY[x, NULL], sum(x * 1.50) FROM t GROUP BY 1, 2"
    create(db, "summary", "computed", of=computed, server="other")
    assert (db.value(f"SELECT q::text FROM ({computed}) q"), used(db, computed)) == (
        '(2026,"{2,NULL}",300.00)', ["computed"])
    if engine != "postgresql":
        db.error("SELECT braid.create_summary('q', 'SELECT sum(x / 3.0) FROM t', '1 day', server => 'other')", "0A000")
    db.execute("SELECT braid.drop_stored(name) FROM braid.stored")


def test_joins_run_where_the_cache_is(db, new_source):
    other = new_source()
    db.add_server("other", other)
    other.execute("CREATE TABLE u AS SELECT n AS id FROM generate_series(1, 1000) n")
    db.link("u", "id int", server="other")
    create(db, "cache", server="other", table_options="WITH (fillfactor = 90)")
    query = "SELECT count(*) FROM t JOIN u USING (id)"
    assert (db.value(query), db.plan(query).servers, len(db.plan(query).fragments)) == (99, ["other"], 1)


@kinds
def test_a_transaction_sees_its_own_writes(db, kind):
    create(db, kind)
    db.execute(f"PREPARE q AS {TOTAL}; EXECUTE q; BEGIN; INSERT INTO t VALUES (100, NULL, NULL, 5)")
    assert db.value("EXECUTE q") == db.value(TOTAL) == 105
    db.execute("ROLLBACK")
    assert used(db) == ["s"]


def test_only_writes_that_reach_its_tables_set_a_result_aside(db, source):
    source.execute("""CREATE TABLE aside (n int); CREATE TABLE fires (n int); CREATE TABLE child () INHERITS (t);
                      CREATE VIEW over_aside AS TABLE aside;
                      CREATE FUNCTION add() RETURNS trigger LANGUAGE plpgsql
                          AS 'BEGIN INSERT INTO public.child VALUES (100, NULL, NULL, 5); RETURN NEW; END';
                      CREATE TRIGGER add AFTER INSERT ON fires FOR EACH ROW EXECUTE FUNCTION add()""")
    for name in ("aside", "fires", "over_aside"):
        db.link(name, "n int")
    create(db, "summary")
    create(db, "cache", "of_view", of="over_aside")
    db.execute("BEGIN; INSERT INTO aside VALUES (1)")
    assert (db.value(TOTAL), used(db), db.column("TABLE over_aside")) == (100, ["s"], [1])
    db.execute(f"INSERT INTO fires VALUES (1); PREPARE q AS {TOTAL}")
    assert (db.value("EXECUTE q"), reason(db)) == (105, "s: this transaction may have changed its tables")
    db.execute("ROLLBACK; EXECUTE q")
    assert used(db, "EXECUTE q") == ["s"]


def test_a_transaction_sees_its_writes_to_a_replica(db, new_source):
    other = new_source()
    other.execute(f"CREATE TABLE t ({COLUMNS}); INSERT INTO t {ROWS}")
    db.add_server("other", other)
    db.link("twin", COLUMNS, "other", table_name="t", replica_group="t")
    db.execute("ALTER FOREIGN TABLE t OPTIONS (ADD replica_group 't')")
    create(db, "cache")
    db.execute("BEGIN; INSERT INTO twin VALUES (100, NULL, NULL, 5)")
    assert db.value(TOTAL) == 105


def test_a_transaction_sees_its_writes_to_a_table_of_the_hub(db):
    db.execute("CREATE TABLE h AS SELECT 'k0' AS kind")
    query = "SELECT count(*) FROM t JOIN h USING (kind)"
    create(db, "summary", of=query)
    db.execute(f"PREPARE q AS {query}; EXECUTE q; BEGIN; INSERT INTO h VALUES ('k1')")
    assert db.value("EXECUTE q") == 67


@places
@pytest.mark.parametrize("atomic", [True, False])
def test_readers_do_not_wait_for_a_refresh(db, source, server, atomic):
    create(db, "summary", server=server)
    reader, old = db.another(), db.another()
    reader.execute(f"SET lock_timeout = '1s'; PREPARE q AS {TOTAL}; EXECUTE q")
    old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
    source.execute("UPDATE t SET x = 2")
    db.execute(f"BEGIN; SELECT braid.refresh('s', atomic => {atomic})")
    assert reader.value("EXECUTE q") == reader.value(TOTAL) == (100 if atomic else 200)
    db.execute("COMMIT")
    assert reader.value("EXECUTE q") == 200
    assert old.value(TOTAL) == (100 if atomic and not server else 200)
    old.error("SELECT braid.refresh('s')", "40001")


@places
def test_a_load_that_fails_midway_leaves_the_old_rows(hub, source, server):
    source.execute("CREATE TABLE last AS SELECT 0 AS n; "
                   "CREATE VIEW t AS SELECT n AS id, 1 + 0 / (n - (TABLE last)) AS x FROM generate_series(1, 20000) n")
    hub.link("t", "id int, x int")
    create(hub, "cache", server=server)
    source.execute("UPDATE last SET n = 15000")
    for atomic in (True, False):
        hub.error(f"SELECT braid.refresh('s', atomic => {atomic})", "22012")
        assert (hub.value(TOTAL), listed(hub.another(), "last_error")) == (20000, "division by zero")
    source.execute("UPDATE last SET n = 0")
    hub.execute("SELECT braid.refresh('s')")
    assert listed(hub, "last_error") is None


@places
def test_a_source_that_dies_during_a_load_leaves_the_old_rows(hub, source, new_proxy, server):
    source.execute("CREATE TABLE t AS SELECT n AS id, 1 AS x FROM generate_series(1, 20000) n")
    proxy = new_proxy(source.port)
    hub.add_server("far", source, port=proxy.port)
    hub.link("t", "id int, x int", "far")
    create(hub, "cache", server=server)
    source.execute("UPDATE t SET x = 2")
    proxy.cut(after_bytes=100000)
    hub.error("SELECT braid.refresh('s')", "08006")
    assert hub.value(TOTAL) == 20000 and '"far"' in listed(hub, "last_error")


def test_progress(hub, source):
    source.execute("""CREATE VIEW t AS SELECT n AS id FROM generate_series(1, 50000) n
                      UNION ALL SELECT 0 FROM pg_advisory_xact_lock(1); SELECT pg_advisory_lock(1)""")
    hub.link("t", "id int")
    loader = threading.Thread(target=create, args=(hub.another(), "cache"))
    loader.start()
    try:
        wait_until(lambda: hub.rows("SELECT name, phase, rows > 0 FROM braid.progress") == [("s", "loading", True)],
                   "progress")
    finally:
        source.execute("SELECT pg_advisory_unlock(1)")
        loader.join()
    assert hub.rows("TABLE braid.progress") == []


@kinds
@pytest.mark.parametrize("ddl", [
    "ALTER FOREIGN TABLE t OPTIONS (ADD partition_predicate 'id >= 0')",
    "ALTER FOREIGN TABLE t ALTER x TYPE bigint",
    "ALTER FOREIGN TABLE t ADD y int OPTIONS (column_name 'x')",
    "ALTER SERVER source OPTIONS (ADD options '-c jit=off')",
    f"DROP FOREIGN TABLE t; CREATE FOREIGN TABLE t ({COLUMNS}) SERVER source"])
def test_ddl_invalidates(db, source, kind, ddl):
    create(db, kind)
    source.execute("UPDATE t SET x = 2")
    db.execute("PREPARE q AS SELECT sum(x)::int FROM t; EXECUTE q")
    db.another().execute(ddl)
    assert (db.value("EXECUTE q"), listed(db, "valid")) == (200, False)
    db.execute("SELECT braid.refresh('s')")
    assert (db.value(TOTAL), used(db)) == (200, ["s"])


def test_a_new_partition_or_view_body_invalidates(db):
    db.execute(f"""CREATE TABLE p ({COLUMNS}) PARTITION BY RANGE (id);
                   ALTER TABLE p ATTACH PARTITION t FOR VALUES FROM (0) TO (100);
                   CREATE VIEW v AS SELECT x FROM p""")
    query = "SELECT sum(x) FROM v"
    create(db, "summary", of=query)
    db.execute("CREATE TABLE more PARTITION OF p DEFAULT; INSERT INTO more VALUES (100, NULL, NULL, 5)")
    assert (db.value(query), used(db, query)) == (105, [])
    db.execute("SELECT braid.refresh('s'); CREATE OR REPLACE VIEW v AS SELECT x * 2 AS x FROM p")
    assert db.value(query) == 210


def test_a_renamed_label_invalidates_what_a_source_holds_as_text(db):
    db.execute("CREATE TYPE kind AS ENUM ('k0', 'k1', 'k2', 'spare'); ALTER FOREIGN TABLE t ALTER kind TYPE kind")
    create(db, "cache", server="source")
    assert used(db) == ["s"]
    db.execute("ALTER TYPE kind RENAME VALUE 'spare' TO 'other'")
    assert "altered" in reason(db)


def test_a_moved_boundary_invalidates(db):
    db.execute("""CREATE TABLE boundary AS SELECT 50 AS id;
                  CREATE FUNCTION boundary() RETURNS int LANGUAGE sql STABLE AS 'SELECT id FROM boundary';
                  ALTER FOREIGN TABLE t OPTIONS (ADD partition_predicate 'id < boundary()')""")
    create(db, "summary")
    db.execute(f"PREPARE q AS {TOTAL}")
    assert (db.value("EXECUTE q"), used(db)) == (50, ["s"])
    db.execute("UPDATE boundary SET id = 60")
    assert db.value("EXECUTE q") == 60


@kinds
def test_definitions_follow_renames(db, kind):
    create(db, kind)
    db.execute("""ALTER FOREIGN TABLE t OPTIONS (table_name 't'), ALTER x OPTIONS (column_name 'x');
                  ALTER TABLE t RENAME x TO y; ALTER TABLE t RENAME TO u; SELECT braid.refresh('s')""")
    assert (db.value("SELECT sum(y) FROM u"), used(db, "SELECT sum(y) FROM u")) == (100, ["s"])


def test_a_caches_arguments_follow_its_columns(db, source):
    create(db, "cache", indexes="kind; x", incremental_key="id", frozen="day < '2026-01-03'")
    db.execute("ALTER FOREIGN TABLE t DROP kind")
    for column in ("id", "day", "x"):
        db.execute(f"""ALTER FOREIGN TABLE t ALTER {column} OPTIONS (column_name '{column}');
                       ALTER TABLE t RENAME {column} TO "New {column}"; SELECT braid.refresh('s')""")
    source.execute("UPDATE t SET x = 2")
    db.execute("SELECT braid.refresh('s')")
    assert db.value('SELECT sum("New x") FROM t') == 101
    assert indexed(db) == ['"New x"']


def indexed(db):
    return db.column(r"""SELECT substring(indexdef, '\((.*)\)') FROM pg_indexes
                         WHERE tablename ~ '^(s$|braid_)' AND schemaname <> 'braid' ORDER BY 1""")


@places
def test_a_cache_has_the_indexes_of_its_table(db, source, server):
    source.execute("CREATE INDEX ON t (kind, day); CREATE INDEX ON t (id); ANALYZE t")
    db.execute("ANALYZE t")
    create(db, "cache", server=server)
    create(db, "cache", "braid_bare", server=server, indexes="{}")
    assert indexed(source if server else db) == ["id", "kind, day"]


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
    analyst.execute(f"UPDATE s SET {dict(summary='sum', cache='x')[kind]} = 1000")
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


def test_required_filters_do_not_stop_a_load(db):
    db.execute("ALTER FOREIGN TABLE t OPTIONS (ADD required_filter 'day')")
    create(db, "summary")
    assert db.value(f"{TOTAL} WHERE day = '2026-01-01'") == 10


def test_a_stored_answer_needs_no_source(hub, new_source, new_proxy):
    source = new_source()
    proxy = new_proxy(source.port)
    hub.add_server("source", source, port=proxy.port)
    fill(hub, source)
    create(hub, "summary")
    proxy.freeze()
    assert hub.another(options="-c statement_timeout=2s").value(f"{TOTAL} WHERE kind < 'k1'") == 34
    proxy.thaw()


@kinds
def test_queries_do_without_a_server_that_holds_a_result(db, source, new_source, new_proxy, kind):
    other = new_source()
    proxy = new_proxy(other.port)
    db.add_server("far", other, port=proxy.port, latency_ms=0)
    db.add_server("near", other, latency_ms=0.001)
    create(db, kind, "first", server="far")
    source.execute("UPDATE t SET x = 2")
    create(db, kind, "second", server="near")
    source.execute("UPDATE t SET x = 3")
    db.execute(f"PREPARE q AS {TOTAL}")
    assert db.value("EXECUTE q") == 100
    proxy.close()
    assert db.value("EXECUTE q") == 200
    other.execute(f"DROP TABLE {', '.join(source_tables(other))}")
    assert db.value("EXECUTE q") == db.value(TOTAL) == 300
    db.execute("SELECT braid.refresh('second', matching => 'day IS NULL')")
    assert (db.value(TOTAL), used(db)) == (300, ["second"])


def test_a_replaced_table_is_dropped_later(db, source):
    create(db, "cache", server="source")
    db.execute("SELECT braid.refresh('s')")
    assert len(source_tables(source)) == 2
    db.execute("""UPDATE braid.stored_state SET version = version - 60 * 1000 * 1000;
                  SELECT braid.alter_stored('s', refresh_every => '1 day')""")
    wait_until(lambda: len(source_tables(source)) == 1, "the old table to go")
    source.execute("UPDATE t SET x = 2")
    assert (db.value(TOTAL), listed(db, "last_error")) == (100, None)


@pytest.fixture
def mariadb(db, new_odbc, cleanup):
    """Counts the tables of the server "other"."""
    other = new_odbc("mariadb")
    cleanup.callback(other.close)
    other.add_to(db, "other")
    db.link("tables", "n bigint", "other",
            query="SELECT count(*) AS n FROM information_schema.tables WHERE table_schema = database()")
    return lambda: db.value("TABLE tables")


def test_a_load_that_does_not_commit_leaves_no_table_behind(db, mariadb):
    db.error("SELECT braid.create_summary('s', 'SELECT sum(1 / id) FROM t', '1 day', server => 'other')", "22012")
    db.execute("BEGIN; SELECT braid.create_cache('c', 't', '1 day', server => 'other'); ROLLBACK")
    wait_until(lambda: mariadb() == 0, "the tables to go")


@pytest.mark.parametrize("server", ["source", "other"])
def test_two_loads_in_one_transaction_disturb_no_reader(db, source, mariadb, server):
    create(db, "cache", server=server)
    source.execute("UPDATE t SET x = 2")
    db.execute("BEGIN; SELECT braid.refresh('s'); SELECT braid.refresh('s')")
    assert db.another(options="-c statement_timeout=5s").value(TOTAL) == 100
    db.execute("COMMIT")
    assert (db.value(TOTAL), used(db), len(source_tables(source)) + mariadb()) == (200, ["s"], 2)


def test_the_schedule_survives_a_restart_and_backs_off(new_postgres, new_source):
    server = new_postgres(shared_preload_libraries="braid_fdw")
    hub, source = server.create_database(), new_source()
    hub.execute("CREATE EXTENSION braid_fdw")
    hub.add_server("source", source)
    fill(hub, source)
    create(hub, "summary", refresh_every="0.2 seconds")
    source.execute("UPDATE t SET x = 2")
    wait_until(lambda: hub.value(TOTAL) == 200, "a refresh")
    server.stop()
    source.execute("UPDATE t SET x = 3")
    server.start()
    hub = server.connect(hub.name)
    wait_until(lambda: hub.value(TOTAL) == 300, "a refresh after the restart")
    source.execute("DROP TABLE t")
    wait_until(lambda: listed(hub, "last_error"), "a failure")
    assert listed(hub, "next_refresh - now() > '1 second'")
    assert (hub.value(TOTAL), used(hub)) == (300, ["s"])
    hub.execute("SELECT braid.alter_stored('s', enabled => false)")
    activity = hub.rows("SELECT hits, last_error FROM braid.stored")
    server.stop()
    server.start()
    assert server.connect(hub.name).rows("SELECT hits, last_error FROM braid.stored") == activity


@places
def test_definitions_survive_a_dump(db, source, hub_server, server, cleanup):
    create(db, "summary", server=server, frozen="day < '2026-01-03'", indexes="day")
    create(db, "cache", "it's \"c\"", incremental_key="id", server=server)
    dump = hub_server.directory / "stored.sql"
    run(*hub_server.client("pg_dump", "-f", dump, db.name))
    copy = cleanup.enter_context(hub_server.create_database())
    hub_server.psql(copy.name, "-f", dump)
    source.execute("UPDATE t SET x = 2")
    definitions = "SELECT name, kind, server, max_staleness, definition FROM braid.stored"
    assert copy.rows(definitions) == db.rows(definitions)
    assert (copy.value(TOTAL), used(copy)) == (200, [])
    copy.execute("SELECT braid.refresh(name) FROM braid.stored")
    assert (copy.value(TOTAL), used(copy), copy.value("SELECT count(*) FROM t WHERE x = 2")) == (200, ["s"], 100)
    copy.execute("SELECT braid.drop_stored(name) FROM braid.stored")
    assert db.value(TOTAL) == 100


BAD_CALLS = [
    ("create_cache('c', 't')", "22023"),
    ("create_cache('c', 't', '-1 hour')", "22023"),
    ("create_cache(' ', 't', '1 hour')", "22023"),
    ("create_cache('s', 't', '1 hour')", "42710"),
    ("create_cache('c', 't', '1 hour', mode => 'half')", "22023"),
    ("create_cache('c', 't', '1 hour', server => 'nowhere')", "42704"),
    ("create_cache('c', 't', '1 hour', schema => 'nowhere')", "3F000"),
    ("create_cache('c', 't', '1 hour', indexes => ARRAY['nothing'])", "42703"),
    ("create_cache('c', 't', '1 hour', incremental_key => 'nothing')", "42703"),
    ("create_cache('c', 't', '1 hour', table_options => 'WITH (fillfactor = 50); DROP TABLE t')", "22023"),
    ("create_cache('c', 't', '1 hour', frozen => 'random() < x')", "0A000"),
    ("refresh('nothing')", "42704"),
    ("refresh('s', matching => 't.id > 1')", "42703"),
    ("refresh('s', matching => 'sum > 1')", "42803"),
    ("refresh('s', matching => 'true; DROP TABLE t')", "42601"),
    ("invalidate('s', matching => 'day IN (SELECT day FROM t)')", "0A000")]


def test_bad_arguments(db):
    create(db, "summary")
    for call, sqlstate in BAD_CALLS:
        db.error(f"SELECT braid.{call}", sqlstate)
    assert (db.column("SELECT name FROM braid.stored"), used(db)) == (["s"], ["s"])
