"""What summaries and caches share: age, the transaction's own writes, DDL, dumps and arguments."""

import time

import pytest

from harness.machine import run, wait_until
from stored.tables import COLUMNS, ROWS, TOTAL, create, fill, kinds, listed, places, reason, source_tables, used


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@kinds
@places
def test_life_cycle(db, source, kind, server):
    create(db, kind, server=server, indexes="{day, \"kind, day\"}")
    source.execute("UPDATE t SET x = 2")
    assert (db.value(TOTAL), used(db)) == (100, ["s"])
    assert db.rows("SELECT kind, server, valid, rows, hits, last_error FROM braid.stored") == [
        (kind, server, True, {"summary": 30, "cache": 100}[kind], 1, None)]
    index_count = 0 if server == "braid_engine" else 2
    assert (source if server else db).value(
        "SELECT count(*) FROM pg_indexes WHERE tablename ~ '^(s$|braid_)' AND schemaname <> 'braid'") == index_count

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
    db.execute(f"SET plan_cache_mode = force_generic_plan; PREPARE q AS {TOTAL}")

    def is_read_within_the_second():
        source.execute("UPDATE t SET x = 1")
        db.execute("SELECT braid.refresh('s')")
        source.execute("UPDATE t SET x = 2")
        return db.value("EXECUTE q") == 100
    wait_until(is_read_within_the_second)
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


def test_required_filters_do_not_stop_a_load(db):
    db.execute("ALTER FOREIGN TABLE t OPTIONS (ADD required_filter 'day')")
    create(db, "summary")
    assert db.value(f"{TOTAL} WHERE day = '2026-01-01'") == 10


@places
def test_definitions_survive_a_dump(db, source, hub_server, server, cleanup):
    create(db, "summary", server=server, frozen="day < '2026-01-03'", indexes="day")
    create(db, "cache", "it's \"c\"", incremental_key="id", server=server)
    db.execute("GRANT USAGE ON FOREIGN SERVER braid_engine TO pg_monitor")
    dump = hub_server.directory / "stored.sql"
    run(*hub_server.client("pg_dump", "-f", dump, db.name))
    copy = cleanup.enter_context(hub_server.create_database())
    hub_server.psql(copy.name, "-f", dump)
    source.execute("UPDATE t SET x = 2")
    definitions = "SELECT name, kind, server, max_staleness, definition FROM braid.stored"
    assert copy.rows(definitions) == db.rows(definitions)
    assert copy.value("SELECT has_server_privilege('pg_monitor', 'braid_engine', 'USAGE')")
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
