"""DDL that meets a refresh waits for it, and leaves a result that answers rightly and can be refreshed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.machine import wait_until
from stored.tables import create, fill, listed, places, used

WAITING = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
CHANGES = {
    "ALTER VIEW shop.v RENAME TO w": "shop.w",
    "ALTER VIEW shop.v RENAME kind TO sort": "shop.v",
    "ALTER VIEW shop.v SET SCHEMA public": "v",
    "ALTER SCHEMA shop RENAME TO store": "store.v",
    "ALTER SCHEMA braid_stored RENAME TO kept": "shop.v",
    "ALTER TABLE braid_stored.s RENAME TO other": "shop.v",
    "ALTER TABLE braid_stored.s RENAME day TO other": "shop.v",
    "ALTER SERVER source RENAME TO origin": "shop.v",
    "ALTER SERVER source OPTIONS (ADD connect_timeout '20')": "shop.v",
    "ALTER FUNCTION twice RENAME TO doubled": "shop.v",
    "CREATE OR REPLACE VIEW shop.v AS SELECT id, day, kind, twice(x) AS x, 1 AS more FROM t": "shop.v"}


@places
@pytest.mark.parametrize("change", CHANGES)
def test_ddl_during_a_refresh(hub, source, server, change):
    fill(hub, source)
    hub.execute("""CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2 * $1';
                   CREATE SCHEMA shop; CREATE VIEW shop.v AS SELECT id, day, kind, twice(x) AS x FROM t""")
    create(hub, "cache", of="shop.v", incremental_key="day", server=server, indexes="kind")
    source.execute("UPDATE t SET x = 2, day = day + 100")
    with ThreadPoolExecutor() as pool, hub.another() as refresher, hub.another() as changer, source.another() as locker:
        locker.execute("BEGIN; LOCK t")
        refreshed = pool.submit(refresher.execute, "SELECT braid.refresh('s')")
        wait_until(lambda: source.value(WAITING), "the refresh to reach the source")
        changed = pool.submit(changer.execute, change)
        wait_until(lambda: changed.done() or hub.value(WAITING), "the change to end or wait")
        locker.execute("COMMIT")
        refreshed.result()
        changed.result()
    query = f"SELECT sum(x) FROM {CHANGES[change]}"
    assert hub.value(query) == 400
    hub.execute("SELECT braid.refresh('s')")
    assert (hub.value(query), used(hub, query), listed(hub, "last_error")) == (400, ["s"], None)
