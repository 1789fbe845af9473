"""A full disk, the engine's or the hub's, gives a clear error and costs no cache. All goes on once there is room."""

import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from harness import run, scratch_directory, wait_until
from harness.machine import give_to_server_user
from stored.tables import TOTAL, create, fill, listed, used

NOISE = "SELECT n, md5(n::text) || md5((-n)::text) FROM generate_series(1, {}) n"
COUNT = "SELECT count(*) FROM noise"


@pytest.fixture
def disk(cleanup):
    folder = scratch_directory("disk")
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    cleanup.callback(run, "umount", "--lazy", folder)
    return folder


@pytest.fixture
def start(disk, new_postgres, new_source):
    """start(**settings) gives a server with its engine on that disk, a session with the cache s, and the source."""
    def started(**settings):
        server, source = new_postgres(**{"braid.engine_directory": disk / "engine"} | settings), new_source()
        hub = server.connect()
        hub.execute("CREATE EXTENSION braid_fdw")
        hub.add_server("source", source)
        fill(hub, source)
        create(hub, "cache", server="braid_engine")
        source.execute("UPDATE t SET x = 2")
        return server, hub, source
    return started


def hub_on(disk, server):
    """A session whose database, with its temporary files, is on that disk."""
    with server.connect() as admin:
        admin.execute(f"CREATE TABLESPACE small LOCATION '{give_to_server_user(disk)}'")
    hub = server.create_database(clauses="TABLESPACE small")
    hub.execute("CREATE EXTENSION braid_fdw")
    return hub


def add_noise(hub, source, rows):
    source.execute(f"CREATE TABLE noise (id, s) AS {NOISE.format(rows)}")
    hub.link("noise", "id int, s text")


def leave_free(disk, size):
    (disk / "filler").unlink(missing_ok=True)
    with (disk / "filler").open("wb") as filler:
        def try_to_fill():  # a server may take some of the space meanwhile
            with suppress(OSError):
                os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free - size)
                return True
        wait_until(try_to_fill)


def test_a_load_a_refresh_and_a_spill_fail_clearly_in_the_engine(disk, start):
    _, hub, source = start(**{"braid.engine_disk": "1GB", "braid.engine_memory": "64MB"})
    engine = hub.value("SELECT pid FROM braid.engine")
    add_noise(hub, source, 1000)
    create(hub, "cache", "n", of="noise", server="braid_engine")
    source.execute(f"TRUNCATE noise; INSERT INTO noise {NOISE.format(30000)}")
    hub.link("spilled", "n bigint", "braid_engine",
             query="SELECT count(*) AS n FROM (SELECT DISTINCT md5(i::text) FROM range(2000000) numbers(i))")
    load = "SELECT braid.create_cache('more', 'noise', '1 day', server => 'braid_engine')"
    # The second leaves room for the log, but not for the checkpoint.
    for size, statement in ((0, "SELECT braid.refresh('n')"), (2600000, "SELECT braid.refresh('n')"),
                            (1000000, load), (1000000, "TABLE spilled")):
        leave_free(disk, size)
        assert "Free some space" in hub.error(statement, "53100").diag.message_hint
        assert (hub.value(TOTAL), hub.value(COUNT)) == (100, 1000)
    assert hub.value("SELECT pid FROM braid.engine") == engine


def test_the_default_limit_follows_the_free_space(disk, start):
    server, hub, _ = start()
    server.stop_with_engine()
    leave_free(disk, 0)
    server.start()
    hub = server.connect()
    hub.error("SELECT braid.refresh('s')", "53100")
    assert hub.value(TOTAL) == 100
    (disk / "filler").unlink()
    hub.execute("SELECT braid.refresh('s')")
    assert hub.value(TOTAL) == 200


def test_a_load_a_refresh_and_a_spill_fail_clearly_on_the_hub(disk, new_postgres, new_source):
    hub, source = hub_on(disk, new_postgres()), new_source()
    hub.add_server("source", source, connection_limit=2)
    add_noise(hub, source, 1000)
    create(hub, "cache", "n", of="noise")
    source.execute(f"TRUNCATE noise; INSERT INTO noise {NOISE.format(30000)}")
    hub.link("uncached", "id int, s text", table_name="noise")
    hub.execute("CREATE TABLE picks AS SELECT generate_series(1, 30000) AS id; SET work_mem = '64kB'")
    load = "SELECT braid.create_cache('more', 'uncached', '1 day')"
    # The count needs the only connection, so the cursor's rows go to a file.
    spill = "DECLARE c CURSOR FOR TABLE uncached; FETCH c; SELECT count(*) FROM uncached; MOVE ALL IN c; CLOSE c"
    offload = "SET LOCAL braid.offload = always; SELECT count(DISTINCT s) FROM uncached JOIN picks USING (id)"
    statements = (load, "SELECT braid.refresh('n')", spill, offload)
    for statement in statements:
        leave_free(disk, 300000)
        hub.error(statement, "53100")
        assert (hub.value(COUNT), listed(hub, "name")) == (1000, "n")
    (disk / "filler").unlink()
    for statement in reversed(statements):
        hub.execute(statement)
    assert (hub.value(COUNT), used(hub, COUNT)) == (30000, ["n"])


@pytest.mark.parametrize("place", ["hub", "engine"])
def test_a_live_cache_goes_on_once_there_is_room(place, disk, new_postgres):
    server = new_postgres(shared_preload_libraries="braid_fdw", wal_level="logical",
                          **{"braid.engine_directory": disk / "engine"} if place == "engine" else {})
    hub, source = hub_on(disk, server) if place == "hub" else server.create_database(), server.create_database()
    hub.execute("CREATE EXTENSION IF NOT EXISTS braid_fdw")
    hub.add_server("source", source)
    add_noise(hub, source, 30000)
    source.execute("ALTER TABLE noise REPLICA IDENTITY FULL")

    def wait_until_following():
        wait_until(lambda: hub.plan(COUNT, analyze=True).listed("Cache"), "the cache to answer")

    def check_recovery(rows):
        wait_until(lambda: "space" in (listed(hub, "last_error") or ""), "the error")
        assert hub.value(COUNT) == rows
        (disk / "filler").unlink()
        wait_until_following()
        assert hub.value(COUNT) == rows

    leave_free(disk, 1000000)
    create(hub, "cache", "n", "0", of="noise", mode="live")
    if place == "engine":
        check_recovery(30000)
    wait_until_following()
    leave_free(disk, 0)
    source.execute(f"INSERT INTO noise {NOISE.format(60000)}")  # more than the follower keeps in memory
    check_recovery(90000)
