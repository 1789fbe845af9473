"""The engine's storage is disposable: whatever becomes of it, answers are right, and nothing is left behind."""

import os
import shutil
import signal
import threading

import pytest

from harness import wait_until
from stored.tables import COLUMNS, TOTAL, create, fill, listed, reason, used

NOISE = "SELECT n, md5(n::text) || md5((-n)::text) FROM generate_series(1, {}) n"


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@pytest.fixture
def own_hub(new_postgres, new_source):
    """A server of the test's own, a session there with the cache s of t, and the source."""
    server, source = new_postgres(shared_preload_libraries="braid_fdw"), new_source()
    hub = server.connect()
    hub.execute("CREATE EXTENSION braid_fdw")
    hub.add_server("source", source)
    fill(hub, source)
    create(hub, "cache", server="braid_engine")
    return server, hub, source


def tables_of(observer, database):
    observer.execute("""CREATE FOREIGN TABLE IF NOT EXISTS in_engine (table_name text) SERVER braid_engine
                        OPTIONS (query 'SELECT table_name FROM duckdb_tables()')""")
    return [name for name in observer.column("TABLE in_engine") if name.startswith(f"stored_{database}_")]


def oid_of(hub):
    return hub.value("SELECT oid FROM pg_database WHERE datname = current_database()")


def storage_of(server):
    return server.data / "pgsql_tmp_braid" / "storage.duckdb"


def wait_for_reload(hub):
    wait_until(lambda: listed(hub, "valid") and used(hub) == ["s"], "the cache to be loaded again")


def test_a_refresh_follows_the_transaction(db, source):
    create(db, "cache", server="braid_engine")
    source.execute("UPDATE t SET x = 2")
    with db.another() as other:
        db.execute("BEGIN; SAVEPOINT before; SELECT braid.refresh('s')")
        assert (db.value(TOTAL), other.value(TOTAL)) == (200, 100)
        db.execute("ROLLBACK TO before")
        assert db.value(TOTAL) == 100
        db.execute("COMMIT; BEGIN ISOLATION LEVEL REPEATABLE READ")
        assert db.value(TOTAL) == 100
        db.execute("SELECT braid.refresh('s')")
        assert db.value(TOTAL) == 200
        db.execute("COMMIT; BEGIN; SELECT braid.drop_stored('s'); ROLLBACK")
        source.execute("UPDATE t SET x = 3")
        assert other.value(TOTAL) == 200


@pytest.mark.parametrize("ending", ["ROLLBACK", "SELECT braid.drop_stored('s')", "DROP FOREIGN TABLE braid_stored.s",
                                    "DROP EXTENSION braid_fdw CASCADE", "DROP DATABASE"])
def test_tables_go_with_what_they_belong_to(db, new_hub, ending):
    observer, database = new_hub(), oid_of(db)
    db.execute("BEGIN")
    create(db, "cache", server="braid_engine")
    assert len(tables_of(observer, database)) == 1 and listed(db, "bytes") >= 0
    if ending != "ROLLBACK":
        db.execute("COMMIT")
    if ending == "DROP DATABASE":
        observer.execute(f"DROP DATABASE {db.info.dbname} (FORCE)")
    else:
        db.execute(ending)
    wait_until(lambda: tables_of(observer, database) == [], "the engine's table to be dropped")


def test_nobody_reads_the_table_of_another_result(db, new_hub):
    create(db, "cache", server="braid_engine")
    name = db.value("SELECT location FROM braid.stored_state")
    db.execute("""CREATE ROLE analyst LOGIN; GRANT SELECT ON t TO analyst; GRANT CREATE ON SCHEMA public TO analyst;
                  CREATE USER MAPPING FOR analyst SERVER source OPTIONS (user 'postgres', password_required 'false')""")
    with db.another(user="analyst") as analyst:
        assert used(analyst) == ["s"]
        analyst.error("SELECT braid.create_cache('own', 't', '1 day', server => 'braid_engine')", "42501")
        db.execute("GRANT USAGE ON FOREIGN SERVER braid_engine TO analyst")
        create(analyst, "cache", "own", server="braid_engine")
        for session in (analyst, new_hub()):
            session.link("borrowed", "x int", "braid_engine", table_name=name, held_as="plain")
            session.error("TABLE borrowed", "42704")
        analyst.error("CREATE FOREIGN TABLE asked () SERVER braid_engine OPTIONS (query 'SELECT 1')", "42501")
    db.error("SELECT braid.create_cache('b', 't', '1 day', server => 'braid_engine', schema => 'x')", "22023")


def test_contents_outlast_a_restart_and_a_crash(own_hub):
    server, hub, source = own_hub
    source.execute("UPDATE t SET x = 2")
    os.kill(hub.value("SELECT pid FROM braid.engine"), signal.SIGKILL)
    assert hub.value(TOTAL) in (100, 200)
    for mode in ("fast", "immediate"):
        server.stop(mode)
        server.start()
        wait_until(lambda: server.connect().value(TOTAL) == 100, "the engine to answer")


def test_repeatable_read_does_not_turn_to_the_sources_when_the_engine_dies(own_hub):
    _, hub, source = own_hub
    source.execute("UPDATE t SET x = 2")
    engine = hub.value("SELECT pid FROM braid.engine")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
    assert hub.value(TOTAL) == 100
    os.kill(engine, signal.SIGKILL)
    hub.error(TOTAL, "40001")


def test_a_transaction_keeps_its_rows_through_a_failure_after_a_change(own_hub):
    _, db, source = own_hub  # where no other database changes the engine
    with db.another() as reader:
        for total in (100, 200, 300):  # the engine's two connections take turns
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
            assert reader.value(TOTAL) == total
            source.execute("UPDATE t SET x = x + 1")
            db.execute("SELECT braid.refresh('s')")
            reader.execute("SAVEPOINT failing")
            reader.error("SELECT sum(x / id) FROM t", "22012")
            reader.execute("ROLLBACK TO failing")
            assert reader.value(TOTAL) == total and used(reader) == ["s"]
            reader.execute("COMMIT")


def test_a_load_beside_a_reader_is_stored_once_that_has_ended(db):
    create(db, "cache", server="braid_engine")
    with db.another() as reader:
        reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        assert reader.value(TOTAL) == 100
        db.execute("SELECT braid.refresh('s')")
        db.execute("SELECT braid.refresh('s')")
        reader.execute("COMMIT")
        wait_until(lambda: listed(db, "bytes") > 0, "the rows to leave the engine's log")


def test_older_storage_is_not_taken_for_the_newer(own_hub, tmp_path):
    server, hub, source = own_hub
    shutil.copy(storage_of(server), tmp_path / "older")
    source.execute("UPDATE t SET x = 2")
    hub.execute("SELECT braid.refresh('s')")
    server.stop_with_engine()
    storage_of(server).write_bytes((tmp_path / "older").read_bytes())
    server.start()
    hub = server.connect()
    assert hub.value(TOTAL) == 200
    wait_for_reload(hub)


def test_a_damaged_block_costs_no_query(own_hub):
    server, hub, source = own_hub
    source.execute(f"CREATE TABLE noise (id, s) AS {NOISE.format(30000)}")
    hub.link("noise", "id int, s text")
    create(hub, "cache", "n", of="noise", server="braid_engine")
    query = "SELECT max(s), count(DISTINCT s) FROM noise"
    answer = hub.rows(query)
    wait_until(lambda: hub.value("SELECT bool_and(bytes > 0) FROM braid.stored"), "the rows to leave the engine's log")
    server.stop_with_engine()
    with storage_of(server).open("r+b") as file:
        for offset in range(storage_of(server).stat().st_size // 3, storage_of(server).stat().st_size, 400000):
            file.seek(offset)
            file.write(b"damage")
    server.start()
    hub = server.connect()
    assert hub.rows(query) == answer
    wait_until(lambda: hub.rows(query) == answer and hub.value("SELECT bool_and(bytes > 0) FROM braid.stored")
               and used(hub, query) == ["n"], "the cache to be loaded again")
    assert "discarding damaged storage" in server.log()


def test_storage_that_may_not_be_opened_is_kept(own_hub):
    server, hub, source = own_hub
    source.execute("UPDATE t SET x = 2")
    server.stop_with_engine()
    storage_of(server).chmod(0)
    server.start()
    assert "Permission denied" in server.connect().error("SELECT braid.refresh('s')", "58030").diag.message_detail
    storage_of(server).chmod(0o600)
    assert server.connect().value(TOTAL) == 100


def test_a_standby_reads_the_sources_until_it_is_promoted(own_hub, cleanup):
    server, _, source = own_hub
    source.execute("UPDATE t SET x = 2")
    standby = cleanup.enter_context(server.standby(shared_preload_libraries="braid_fdw"))
    hub = standby.connect()
    assert hub.value(f"{TOTAL} WHERE random() < 2") == hub.value(TOTAL) == 200
    assert "could not be read" in reason(hub) and not listed(hub, "valid")
    hub.execute("SELECT pg_promote()")
    wait_for_reload(hub)
    source.execute("UPDATE t SET x = 3")
    assert hub.value(TOTAL) == 200


def test_the_disk_limit_is_never_passed(own_hub):
    server, hub, source = own_hub
    limit = 12 << 20
    hub.execute(f"ALTER SYSTEM SET braid.engine_disk = '{limit}B'")
    hub.execute("SELECT pg_reload_conf()")
    wait_until(lambda: hub.value("SELECT disk_limit FROM braid.engine") == limit, "the limit")
    source.execute(f"CREATE TABLE noise (id, s) AS {NOISE.format(1000)}")
    hub.link("noise", "id int, s text")
    create(hub, "cache", "n", of="noise", server="braid_engine")
    sizes, is_over = [], threading.Event()

    def watch_size():
        while not is_over.wait(0.002):
            sizes.append(storage_of(server).stat().st_size)
    threading.Thread(target=watch_size, daemon=True).start()
    # The first would overflow the log, and the second the storage.
    for rows in (100000, 400000):
        source.execute(f"TRUNCATE noise; INSERT INTO noise {NOISE.format(rows)}")
        assert "braid.engine_disk" in hub.error("SELECT braid.refresh('n')", "53100").diag.message_hint
        assert hub.value("SELECT count(*) FROM noise") == 1000
    is_over.set()
    assert max(sizes) <= limit and hub.value("SELECT disk FROM braid.engine") <= limit
    source.execute("DELETE FROM noise WHERE id > 2000")
    hub.execute("SELECT braid.refresh('n')")
    assert (hub.value("SELECT count(*) FROM noise"), used(hub, "TABLE noise")) == (2000, ["n"])


def test_a_copy_of_the_database_has_no_share_in_its_tables(db, source, hub_server):
    create(db, "cache", server="braid_engine")
    source.execute("UPDATE t SET x = 2")
    with hub_server.restore_copy(db.info.dbname) as copy:
        assert (copy.value(TOTAL), used(copy), listed(copy, "bytes")) == (200, [], None)
        copy.execute("SELECT braid.refresh('s')")
        source.execute("UPDATE t SET x = 3")
        assert (copy.value(TOTAL), db.value(TOTAL)) == (200, 100)
        assert copy.rows("SELECT * FROM braid.verify()") == []


def test_schedules_and_row_security(db, source):
    db.execute(f"""
        CREATE TABLE guarded ({COLUMNS}); ALTER FOREIGN TABLE t INHERIT guarded;
        ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON guarded USING (kind = 'k1');
        CREATE ROLE analyst LOGIN; GRANT SELECT ON guarded TO analyst;
        CREATE USER MAPPING FOR analyst SERVER source OPTIONS (user 'postgres', password_required 'false')""")
    create(db, "cache", of="guarded", server="braid_engine", refresh_every="0.3 seconds")
    query = "SELECT sum(x) FROM guarded"
    with db.another(user="analyst") as analyst:
        assert (analyst.value(query), used(analyst, query)) == (33, ["s"])
        analyst.error("TABLE braid_stored.s", "42501")
        source.execute("UPDATE t SET x = 2")
        wait_until(lambda: analyst.value(query) == 66, "the schedule to refresh the cache")
