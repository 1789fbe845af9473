"""Scheduled refreshes beside blocked ones, without workers, and in copies of a hub."""

import time

import pytest

from harness.machine import run, wait_until
from stored.tables import TOTAL, create, fill, listed, source_tables, used


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@pytest.mark.parametrize("blocker", ["table", "server", "hub table", "result"])
def test_blocked_refreshes_stop_no_other(db, source, new_source, blocker):
    other = new_source()
    db.add_server("other", other)
    holder = source if blocker == "table" else other
    holder.execute("CREATE TABLE healthy AS SELECT 1 AS v")
    db.link("healthy", "v int", "source" if blocker == "table" else "other")
    for number in range(5):
        db.link(f"t{number}", "id int", table_name="t")
        create(db, "cache", f"blocked{number}", of=f"t{number}" if blocker == "server" else "t")
    create(db, "cache", "s", of="healthy")
    db.execute("SELECT braid.alter_stored(name, refresh_every => '0.2 seconds') FROM braid.stored")
    with (source if blocker in ("table", "server") else db).another() as locker:
        locker.execute("BEGIN")
        if blocker == "result":
            locker.execute("SELECT braid.alter_stored('blocked0', enabled => true)")
        else:
            locker.execute("LOCK t" if blocker != "hub table" else "ALTER FOREIGN TABLE t ADD more int")
        time.sleep(0.3)
        for value in (2, 3):
            holder.execute(f"UPDATE healthy SET v = {value}")
            wait_until(lambda: db.value("TABLE healthy") == value, "a refresh of the healthy cache")
        locker.execute("ROLLBACK")
    source.execute("UPDATE t SET id = 0")
    wait_until(lambda: db.value("SELECT max(id) FROM braid_stored.blocked4") == 0, "the blocked caches to go on")


def test_too_few_workers_show(new_postgres, new_source):
    server = new_postgres(shared_preload_libraries="braid_fdw", max_worker_processes=3)
    hub = server.create_database()
    hub.execute("CREATE EXTENSION braid_fdw")
    source = new_source()
    hub.add_server("source", source)
    fill(hub, source)
    create(hub, "summary", refresh_every="0.1 seconds")
    create(hub, "cache", "partial", mode="partial")
    hub.execute("SELECT * FROM t WHERE id = 1")
    wait_until(lambda: hub.column("SELECT last_error ~ 'max_worker_processes' FROM braid.stored") == [True, True],
               "braid.stored to tell")


@pytest.mark.parametrize("way", ["pg_restore", "template"])
def test_a_copy_of_a_hub_leaves_the_sources_alone_until_asked(db, source, hub_server, cleanup, way):
    create(db, "cache", server="source", indexes="id")
    db.execute("SELECT braid.refresh('s'), braid.alter_stored('s', refresh_every => '1 hour')")
    create(db, "summary", "on_hub", refresh_every="1 hour", indexes="day")
    tables = set(source_tables(source))
    if way == "template":
        db.close()
        copy = cleanup.enter_context(hub_server.create_database(clauses=f"TEMPLATE {db.name}"))
    else:
        dump = hub_server.directory / "scheduled.dump"
        run(*hub_server.client("pg_dump", "-Fc", "-f", dump, db.name))
        copy = cleanup.enter_context(hub_server.create_database())
        for section in ("pre-data", "data", "post-data"):
            run(*hub_server.client("pg_restore", "--exit-on-error", "--section", section, "-d", copy.name, dump))
            time.sleep(0.2)
    copy.execute("SELECT braid.drop_stored('on_hub'), braid.alter_stored('s', refresh_every => '0.1 seconds')")
    time.sleep(0.5)
    assert (set(source_tables(source)), used(copy), listed(copy, "next_refresh")) == (tables, [], None)
    assert "braid.refresh" in listed(copy, "last_error")

    copy.execute("SELECT braid.refresh('s')")
    source.execute("UPDATE t SET x = 2")
    wait_until(lambda: copy.value(TOTAL) == 200, "the schedule to begin")
    copy.execute("SELECT braid.drop_stored('s')")
    assert set(source_tables(source)) == tables


@pytest.mark.parametrize("processes", [6, 7])
def test_one_blocked_table_leaves_a_turn_on_a_small_hub(new_postgres, new_source, processes):
    hub = new_postgres(shared_preload_libraries="braid_fdw", max_worker_processes=processes).create_database()
    hub.execute("CREATE EXTENSION braid_fdw")
    source = new_source()
    hub.add_server("source", source)
    fill(hub, source)
    source.execute("CREATE TABLE healthy AS SELECT 1 AS v")
    hub.link("healthy", "v int")
    for name, table in (("blocked", "t"), ("also_blocked", "t"), ("s", "healthy")):
        create(hub, "cache", name, of=table, refresh_every="0.2 seconds")
    with source.another() as locker:
        locker.execute("BEGIN; LOCK t")
        time.sleep(1.2)
        source.execute("UPDATE healthy SET v = 2")
        wait_until(lambda: hub.value("TABLE healthy") == 2, "a refresh of the healthy cache")


@pytest.mark.parametrize("dump_options, restore_options", [
    (["-Fd", "-j2"], ["-j2"]), (["-Ft"], ["--single-transaction"]), (["-Fc", "--inserts"], ["--no-owner"]),
    (["-Fc"], ["--clean", "--if-exists"])])
def test_dumps_are_made_and_restored_while_schedules_run(db, source, hub_server, cleanup, dump_options,
                                                         restore_options):
    create(db, "cache", server="source", incremental_key="day", refresh_every="0.05 seconds")
    create(db, "cache", "on_hub", indexes="id", refresh_every="0.05 seconds")
    create(db, "summary", "total", refresh_every="0.05 seconds")
    dump = hub_server.directory / f"{db.name}.dump"
    run(*hub_server.client("pg_dump", *dump_options, "-f", dump, db.name))
    copy = db if "--clean" in restore_options else cleanup.enter_context(hub_server.create_database())
    run(*hub_server.client("pg_restore", "--exit-on-error", *restore_options, "-d", copy.name, dump))
    source.execute("UPDATE t SET x = 2")
    assert (copy.value(TOTAL), used(copy)) == (200, [])
    copy.execute("SELECT braid.refresh(name) FROM braid.stored")
    assert (copy.value(TOTAL), copy.column("SELECT valid FROM braid.stored")) == (200, [True] * 3)
