"""A cache whose rows have been updated is written again in their order, with the same rows."""

import pytest

from harness import wait_until

# With their digests, these are too many bytes for one slice.
ROWS = 260_000
DIGEST = "SELECT count(*), sum(id), sum(v), count(place), sum(length(place) * id), sum(id * v), max(digest) FROM t"


@pytest.mark.parametrize("identity, order", [("ADD PRIMARY KEY (id)", "place"), ("REPLICA IDENTITY FULL", None)])
def test_gaps_are_closed(live, identity, order):
    rows = f"""SELECT id, 1, 'o''\\é' || id % 50, encode(sha256(int4send(id)), 'hex')
               FROM (SELECT generate_series(1, {ROWS}) / {1 if order else 2}) numbers (id)"""
    live.table("t", "id int, v int, place text, digest text", "", rows)
    live.source.execute(f"ALTER TABLE t {identity}")
    live.hub.execute("SELECT braid.create_cache('t_live', 't', '0', mode => 'live', indexes => %s)", [order])
    live.wait_until_following()
    loads = live.loads()
    location = live.hub.value("SELECT location FROM braid.stored_state")
    # The updated rows come last, until they are sorted in. Row ids have gaps until then, too.
    live.hub.execute(f"""CREATE FOREIGN TABLE layout (has_gaps bool, updated_last bool) SERVER braid_engine OPTIONS (
        query 'SELECT max(rowid) - min(rowid) - count(*) > 100 AS has_gaps,
               min(rowid) FILTER (v = 2) > max(rowid) FILTER (v = 1) AS updated_last FROM {location}')""")
    live.source.execute("UPDATE t SET v = 2 WHERE id % 997 = 0")
    live.agrees("SELECT sum(v) FROM t")
    wait_until(lambda: not live.hub.value(f"SELECT {'updated_last' if order else 'has_gaps'} FROM layout"))
    live.source.execute("DELETE FROM t WHERE id % 1009 = 0")
    live.agrees(DIGEST)
    assert live.loads() == loads
