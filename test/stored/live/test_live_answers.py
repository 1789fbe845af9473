"""A live cache shows what its source would, whatever happens there."""

import pytest

from harness import wait_until

NUMBERS = "SELECT n, 1 FROM generate_series(1, 100) n"
LONG = "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) n)"


def test_changes_are_applied_in_place(live):
    live.table("t", "id int, v numeric(9,2), body text", rows=f"SELECT n, n, {LONG} FROM generate_series(1, 9) n")
    live.table("dup", "a int, span interval, body text", "", f"SELECT 1, '1 day', {LONG} FROM generate_series(1, 3)")
    live.source.execute("ALTER TABLE dup REPLICA IDENTITY FULL; INSERT INTO dup SELECT 1, '24:00', min(body) FROM dup")
    live.cache("t", "dup")
    loads = live.loads()
    for change in (
        "UPDATE t SET v = 1234567.89 WHERE id < 3",  # the stream omits the long value
        "UPDATE t SET id = -id WHERE id < 3; UPDATE t SET id = 3 + id WHERE id < 0",  # two keys trade places
        "UPDATE t SET body = body || 'x' WHERE id = 4; UPDATE t SET id = 40 WHERE id = 4",
        "DELETE FROM t WHERE id = 5; INSERT INTO t VALUES (5, NULL, 'it''s é'), (0, 0, ''); DELETE FROM t WHERE id = 0",
        "DELETE FROM dup WHERE span::text = '24:00:00'; INSERT INTO dup VALUES (NULL), (NULL)",
        "UPDATE dup SET a = 2 WHERE ctid IN (SELECT min(ctid) FROM dup GROUP BY a)",
        "SET LOCAL synchronous_commit = off; UPDATE t SET v = 7",
    ):
        live.source.execute(f"BEGIN; {change}; COMMIT")
        live.agrees("SELECT * FROM t")
        live.agrees("SELECT a, span::text, body FROM dup")
    live.source.execute("BEGIN; UPDATE t SET v = 8; PREPARE TRANSACTION 'live'")
    live.agrees("SELECT sum(v) FROM t")
    live.source.execute("COMMIT PREPARED 'live'")
    live.agrees("SELECT sum(v) FROM t")
    assert live.loads() == loads
    assert live.hub.rows("SELECT rows, mode FROM braid.stored") == [(5, "live"), (9, "live")]
    wait_until(lambda: live.hub.column("SELECT lag < '2 s' FROM braid.stored") == [True, True], "a short lag")


def test_values_of_any_type_arrive_exactly(live):
    columns = "id uuid, x numeric, f float8, at timestamptz, c char(3), j jsonb, a int[], b bytea, m money"
    live.table("t", columns)
    live.cache("t")
    for values in ("1.50, 0.1, '2020-01-01 12:00+05', 'a', '{\"a\": 1}', '{1,NULL}', '\\x00ff', 1.5",
                   "'NaN', '-0', '0044-03-15 BC', '', 'null', '{}', '', -1"):
        live.source.execute(f"INSERT INTO t VALUES (gen_random_uuid(), {values}); UPDATE t SET id = gen_random_uuid()")
        live.agrees("SELECT id, x::text, f::text, at::text, c, j, a, b, m FROM t")


def test_changes_outside_the_stream_are_noticed(live):
    live.source.execute("""
        CREATE TYPE mood AS ENUM ('sad'); CREATE TABLE t (id int PRIMARY KEY, v int, m mood) PARTITION BY RANGE (id);
        CREATE TABLE t1 PARTITION OF t FOR VALUES FROM (0) TO (10); INSERT INTO t VALUES (1, 1, 'sad');
        CREATE TABLE t2 (LIKE t INCLUDING ALL); INSERT INTO t2 VALUES (10, 2, 'sad');
        CREATE TABLE other (LIKE t INCLUDING ALL); INSERT INTO other VALUES (7, 7, 'sad')""")
    live.hub.link("t", "id int, v int, m text")
    live.cache("t")
    attach = "ALTER TABLE t ATTACH PARTITION t2 FOR VALUES FROM (10) TO (20)"
    for change in (
        "ALTER TABLE t ALTER v TYPE int USING v * 2",
        "ALTER TABLE t DROP v; ALTER TABLE t ADD v int DEFAULT 5",
        attach,
        "ALTER TYPE mood RENAME VALUE 'sad' TO 'glad'",
        f"ALTER TABLE t DETACH PARTITION t2; ALTER PUBLICATION {{own}} DROP TABLE t2; UPDATE t2 SET v = 9; {attach}",
        "ALTER PUBLICATION {own} SET (publish = 'insert'); UPDATE t SET v = 0",
        "TRUNCATE t1",
        "ALTER TABLE t RENAME TO old; ALTER TABLE other RENAME TO t",
    ):
        live.source.execute(change.format(own=live.source.value("SELECT pubname FROM pg_publication")))
        live.agrees("SELECT id, v, m::text FROM t")
        live.source.execute("UPDATE t SET v = v + 1")
        live.agrees("SELECT id, v, m::text FROM t")


def test_a_view_unions_and_filters_its_branches(live):
    for name in "ab":
        live.table(name, "id int, v int", rows=NUMBERS)
    for db in (live.hub, live.source):
        db.execute("CREATE VIEW u AS SELECT 'a' AS tag, id::bigint, v * 2 AS w FROM a WHERE v < 5 "
                   "UNION ALL SELECT 'b', id, v FROM b")
    live.cache("u")
    for change in ("UPDATE a SET v = 9 WHERE id < 9", "UPDATE a SET v = 2 WHERE id < 4; DELETE FROM b WHERE id < 20"):
        live.source.execute(change)
        live.agrees("TABLE u")
    live.hub.execute("CREATE VIEW sums AS SELECT sum(v) FROM a; CREATE VIEW keyless AS SELECT v FROM a")
    create = "SELECT braid.create_cache('c', '{}', '0', mode => 'live')"
    assert "braid.accelerate" in live.hub.error(create.format("sums"), "0A000").diag.message_hint
    assert "REPLICA IDENTITY FULL" in live.hub.error(create.format("keyless"), "55000").diag.message_hint


def test_own_writes_and_old_snapshots_read_the_source(live):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.table("plain", "id int, v int", rows=NUMBERS)
    live.cache("t")
    total = "SELECT sum(v) FROM t"
    with live.hub.transaction(force_rollback=True):
        live.hub.execute("UPDATE t SET v = 0 WHERE id = 1")
        assert live.hub.value(total) == 99
    live.agrees(total)

    def begins_on_the_cache():  # and not at the source, as it does when the follower is late
        live.hub.rollback()
        live.hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ")
        return live.uses(total)
    wait_until(begins_on_the_cache)
    live.source.execute("UPDATE t SET v = 2")
    assert live.hub.value(total) == 100
    wait_until(lambda: not live.uses(total), "the cache to have moved on")
    assert live.hub.value(total) == 100
    live.hub.execute("COMMIT")
    live.agrees(total)
    live.agrees("SELECT sum(t.v + plain.v) FROM t JOIN plain USING (id)")
    with live.hub.transaction():
        live.hub.execute(f"DECLARE c CURSOR FOR {total}")
        live.source.execute("UPDATE t SET v = 3")
        assert live.hub.value(total) == 300
        assert live.hub.value("FETCH c") == 200


def test_a_load_waits_for_an_open_writer_and_blocks_none(live):
    live.table("first", "id int, v int")
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("first")
    with live.source.another() as writer:
        writer.execute("BEGIN; UPDATE t SET v = 5 WHERE id = 1")
        live.hub.execute("SELECT braid.create_cache('t_live', 't', '0', mode => 'live')")
        wait_until(lambda: "waits for transactions" in live.problem())
        live.source.execute("UPDATE t SET v = 6 WHERE id = 2; INSERT INTO first VALUES (1, 1)")
        live.agrees("TABLE first")
        writer.execute("COMMIT")
    live.agrees("TABLE t")
    assert len(live.remains()) == 3


def test_a_large_transaction_goes_through_a_file(live):
    live.table("t", "id int, body text", rows="SELECT generate_series(1, 4000)")
    live.cache("t")
    loads = live.loads()
    live.source.execute("UPDATE t SET body = repeat('x', 5000); UPDATE t SET body = body || id")
    live.agrees("SELECT count(*), sum(length(body)) FROM t")
    assert live.loads() == loads


def test_a_commit_that_waits_for_its_standby_is_not_shown(new_postgres, follow):
    source = new_postgres(wal_level="logical", synchronous_standby_names="absent", synchronous_commit="local")
    live = follow(source.connect())
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")
    writer = source.connect(options="-c synchronous_commit=on")
    writer.start("UPDATE t SET v = 2")
    wait_until(lambda: live.source.value("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
    wait_until(lambda: live.hub.value("SELECT lag > '0.7 s' FROM braid.stored"), "the cache to hold it back")
    assert live.hub.value("SELECT sum(v) FROM t") == 100
    writer.cancel()
    writer.finish()
    live.agrees("SELECT sum(v) FROM t")
    live.hub.execute("SELECT braid.drop_stored('t_live')")
    wait_until(lambda: not live.remains())


def test_a_summary_follows_its_tables(live):
    live.table("t", "id int, v int", rows=NUMBERS)
    total = "SELECT v, count(*) FROM t GROUP BY 1"
    live.hub.execute(f"SELECT braid.create_summary('s', '{total}', '0', mode => 'live')")
    for v in (2, 3):
        wait_until(lambda: live.uses(total, "Summary"), "the summary to answer")
        live.source.execute(f"UPDATE t SET v = {v}")
        assert live.hub.rows(total) == [(v, 100)]
    live.hub.execute("SELECT braid.drop_stored('t_live')")
    live.source.execute("UPDATE t SET v = 4")
    assert live.hub.rows(total) == [(4, 100)]
    assert "has no live cache" in live.problem()


def test_accelerate_says_what_it_did(live):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.table("keyless", "v int", "")
    live.hub.execute("CREATE SCHEMA shop; CREATE VIEW shop.v AS SELECT count(*) FROM t, keyless")
    call = "SELECT relation::text, cache, outcome, remedy FROM braid.accelerate(%s)"
    keyless, t = live.hub.rows(call, ["shop"])
    assert (t, keyless[:3]) == (("t", "t_live", "created", None), ("keyless", None, "skipped"))
    live.source.execute(keyless[3].partition("at the source: ")[2])
    assert [row[2] for row in live.hub.rows(call, [" Shop.V "])] == ["created", "already live"]
    live.agrees("SELECT count(*) FROM t, keyless")
    live.hub.error("SELECT braid.accelerate('nothing')", "42704")


def test_the_cache_follows_changes_on_the_hub(live):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t", max_staleness="1 hour")
    live.source.execute("ALTER TABLE t ADD w int DEFAULT 3")
    for change in ("ALTER FOREIGN TABLE t ADD w int", "SELECT braid.refresh('t_live')",
                   "SELECT braid.invalidate('t_live')"):
        live.hub.execute(change)
        live.agrees("TABLE t")
    live.source.execute("UPDATE t SET w = 4")
    wait_until(lambda: live.hub.value("SELECT min(w) FROM t") == 4, "the change to arrive unasked")


@pytest.mark.parametrize("arguments", ["'0'", "'0', mode => 'live', refresh_every => '1 hour'",
                                       "'0', mode => 'live', server => 'source'", "'-1 s', mode => 'live'"])
def test_arguments_that_do_not_go_together(hub, source, arguments):
    hub.link("t", "id int")
    hub.error(f"SELECT braid.create_cache('c', 't', {arguments})", "22023")


def test_a_key_that_was_dropped_for_a_while(live):
    live.table("t", "id int, v int", rows="SELECT n, n FROM generate_series(1, 9) n")
    live.source.execute("ALTER TABLE t REPLICA IDENTITY FULL")
    live.cache("t")
    live.source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey; UPDATE t SET id = id + 1; "
                        "ALTER TABLE t ADD PRIMARY KEY (id)")
    live.agrees("TABLE t")


def test_a_partition_that_is_half_detached(live):
    live.source.execute("CREATE TABLE t (id int PRIMARY KEY) PARTITION BY LIST (id); "
                        "CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1, 2); INSERT INTO t VALUES (1)")
    with live.source.another() as reader, live.source.another() as detacher:
        reader.execute("BEGIN; TABLE t")
        detacher.execute("CREATE TABLE other (LIKE t INCLUDING ALL); SET lock_timeout = 100")
        detacher.error("ALTER TABLE t DETACH PARTITION t1 CONCURRENTLY", "55P03")
    live.source.execute("ALTER TABLE t ATTACH PARTITION other FOR VALUES IN (3)")
    live.hub.link("t", "id int")
    live.cache("t")
    live.source.execute("INSERT INTO t1 VALUES (2); INSERT INTO t VALUES (3)")
    live.agrees("TABLE t")


def test_two_caches_share_a_snapshot_at_no_extra_cost(live):
    for name in ("a", "b"):
        live.table(name, "id int, v int", rows=NUMBERS)
    live.cache("a", "b")
    live.hub.execute("CREATE TABLE here AS SELECT 1 AS id")
    joined = "SELECT sum(a.v + b.v) FROM a JOIN b USING (id)"
    asked = "SELECT sum(statements) FROM braid.connections WHERE server = 'braid_engine'"

    def statements_for(sql, answer):
        before = live.hub.value(asked) or 0
        assert live.hub.value(sql) == answer
        return live.hub.value(asked) - before
    live.agrees(joined)
    wait_until(lambda: statements_for(joined, 200) == 1, "the caches to be quiet")
    # The join may never run, so a statement of its own must take the snapshot.
    assert statements_for(f"SELECT CASE WHEN id = 1 THEN ({joined}) END FROM here", 200) > 1
    live.source.execute("UPDATE a SET v = 2; UPDATE b SET v = 3")
    live.agrees(joined)
