"""A stored result changes no answer, whatever the order, the settings and the transactions around it."""

import threading

import pytest

from harness.database import LOCAL_LATENCY_MS
from stored.tables import TOTAL, create, fill, kinds, listed, places, reason, used


@pytest.fixture
def db(hub, source):
    fill(hub, source)
    return hub


@pytest.fixture
def other(db, new_source):
    """The database behind the server "other"."""
    database = new_source()
    db.add_server("other", database, latency_ms=LOCAL_LATENCY_MS)
    return database


@places
def test_a_cached_view_keeps_its_order(db, server):
    db.execute("""CREATE VIEW sorted AS SELECT * FROM t ORDER BY id DESC;
                  CREATE VIEW above AS SELECT id AS n FROM sorted""")
    for view in ("sorted", "above"):
        create(db, "cache", view, of=view, server=server)
    db.execute("SELECT braid.refresh('sorted', matching => 'id > 95'), braid.refresh('above', matching => 'n > 95')")
    for view, query in (("sorted", "SELECT id FROM sorted LIMIT 3"), ("above", "TABLE above LIMIT 3")):
        assert (db.column(query), used(db, query)) == ([99, 98, 97], [view])
    assert db.value("SELECT (array_agg(id))[1] FROM sorted") == 99


def test_a_cache_that_cannot_restore_the_order_is_not_used(db):
    db.execute("CREATE VIEW v AS SELECT kind FROM t ORDER BY id DESC")
    create(db, "cache", of="v")
    assert 'cache "s" will not be used' in db.notices
    assert (db.column("TABLE v LIMIT 2"), "ordered" in reason(db, "TABLE v")) == (["k0", "k2"], True)


@pytest.mark.parametrize("major, value, setting", [
    (16, "json_object('t': at) ->> 't'", "timezone = 'Asia/Tokyo'"),
    (16, "json_array(ARRAY[at])::text", "timezone = 'Asia/Tokyo'"),
    (17, "json_scalar(at)::text", "timezone = 'Asia/Tokyo'"),
    (17, "json_value('1', '$v' PASSING at AS v)", "timezone = 'Asia/Tokyo'"),
    (15, "xmlelement(name t, at)::text", "timezone = 'Asia/Tokyo'"),
    (15, "xmlelement(name t, bytes)::text", "xmlbinary = hex"),
    (15, "bytes::text", "bytea_output = escape"),
    (15, "third::text", "extra_float_digits = -5")])
def test_conversions_follow_the_readers_settings(hub, source, hub_server, major, value, setting):
    if hub_server.major < major:
        pytest.skip(f"needs PostgreSQL {major}")
    source.execute("""CREATE TABLE moments AS
                      SELECT timestamptz '2020-01-01 23:00+00' AS at, 'ab'::bytea AS bytes, 1 / 3::float8 AS third""")
    hub.link("moments", "at timestamptz, bytes bytea, third float8")
    hub.execute(f"CREATE VIEW v AS SELECT {value} AS value FROM moments")
    create(hub, "cache", of="v")
    assert used(hub, "TABLE v") == ["s"]
    stored = hub.value("TABLE v")
    hub.execute(f"SET {setting}")
    assert "under the settings" in reason(hub, "TABLE v")
    assert hub.value("TABLE v") != stored


@pytest.mark.parametrize("options, follows_zone", [
    ({"table_name": "above"}, True), ({"query": "SELECT at::date AS day FROM public.moments"}, True),
    ({"table_name": "plain"}, False)])
def test_a_sources_view_follows_the_readers_time_zone(hub, source, options, follows_zone):
    source.execute("""CREATE TABLE moments AS SELECT timestamptz '2020-01-01 23:00+00' AS at, date '2020-01-01' AS day;
                      CREATE VIEW days AS SELECT at::date AS day FROM moments; CREATE VIEW above AS TABLE days;
                      CREATE VIEW plain AS SELECT * FROM moments WHERE day > '2000-01-01'""")
    hub.link("t", "day date", **options)
    create(hub, "cache")
    assert used(hub, "TABLE t") == ["s"]
    hub.execute("SET timezone = 'Asia/Tokyo'")
    assert (hub.value("TABLE t").day, used(hub, "TABLE t")) == ((2, []) if follows_zone else (1, ["s"]))


@pytest.mark.parametrize("arguments, matching", [({}, "n = 2"),
                                                 ({"incremental_key": "n", "add_newer_rows": False}, None)])
def test_a_key_that_the_source_dropped_replaces_no_row(hub, source, arguments, matching):
    source.execute("CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t VALUES (1, 0), (2, 1)")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public; CREATE VIEW v AS TABLE t")
    create(hub, "cache", of="v", **arguments)
    source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1, 2)")
    hub.execute("SELECT braid.refresh('s', %s)", [matching])
    assert (hub.column("SELECT n FROM v ORDER BY 1"), used(hub, "TABLE v")) == ([0, 1, 2], ["s"])


@pytest.mark.parametrize("mode, matching", [("full", None), ("partial", "id < 50")])
@pytest.mark.parametrize("earlier", [
    "EXECUTE p(1)",
    "DECLARE c CURSOR FOR SELECT same(item) FROM sales; FETCH c",
    "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM sales"])
def test_a_cache_newer_than_the_snapshot_of_its_server(db, other, mode, matching, earlier):
    other.execute("CREATE TABLE log (x int); CREATE TABLE sales AS SELECT n AS id, n % 10 AS item "
                  "FROM generate_series(1, 5000) n; ANALYZE")
    db.link("log", "x int", "other")
    db.link("sales", "id int, item int", "other")
    create(db, "cache", server="other", mode=mode)
    db.execute("""CREATE FUNCTION same(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END';
                  SET plan_cache_mode = force_generic_plan; SET braid.connections_per_server = 1;
                  PREPARE p(int) AS INSERT INTO log SELECT same(item) FROM sales WHERE id = $1""")
    query = "SELECT count(*) FROM sales s JOIN t ON t.id = s.item WHERE t.id < 50"
    db.execute(f"BEGIN; {earlier}")
    db.another().execute("SELECT braid.refresh('s', %s)", [matching])
    assert db.value(query) == 5000
    db.execute("ROLLBACK")
    assert (db.value(query), used(db, query)) == (5000, ["s"])


@kinds
def test_rows_of_a_failed_commit_reach_no_result(db, source, other, kind):
    source.execute("ALTER TABLE t ADD UNIQUE (id) DEFERRABLE INITIALLY DEFERRED")
    create(db, kind, server="other")
    db.execute("BEGIN; UPDATE t SET x = 999, id = 7 WHERE id = 1")
    db.execute("SELECT braid.refresh('s', $$ day = '2026-01-01' $$)")
    db.error("COMMIT", "23505")
    assert (db.value(TOTAL), used(db)) == (100, ["s"])
    db.execute("BEGIN; UPDATE t SET x = 2 WHERE id = 1; SELECT braid.refresh('s', $$ day = '2026-01-01' $$); COMMIT")
    assert (db.value(TOTAL), used(db)) == (101, ["s"])


@places
def test_only_a_load_writes_to_a_results_table(db, server):
    create(db, "cache", server=server)
    db.execute("CREATE VIEW v AS TABLE braid_stored.s")
    for statement in ("UPDATE braid_stored.s SET x = 2", "DELETE FROM v", "INSERT INTO braid_stored.s TABLE t",
                      "TRUNCATE braid_stored.s", "COPY braid_stored.s FROM '/dev/null'"):
        db.error(statement, "42809")
    assert (db.value(TOTAL), used(db)) == (100, ["s"])


@kinds
@places
def test_columns_are_renamed_during_refreshes(db, kind, server):
    db.execute("""ALTER FOREIGN TABLE t ALTER day OPTIONS (column_name 'day'); CREATE TABLE aside (day0 int);
                  ALTER TABLE t RENAME day TO day0""")
    create(db, kind, of={"summary": "SELECT day0 AS day, sum(x) FROM t GROUP BY 1", "cache": "t"}[kind], server=server,
           frozen={"summary": "day < '2026-01-03'", "cache": "day0 < '2026-01-03'"}[kind])
    is_done, errors = threading.Event(), []

    def keep_refreshing():
        with db.another() as session:
            while not is_done.is_set():
                try:
                    session.execute("SELECT braid.refresh('s')")
                except Exception as error:
                    errors.append(error)

    threads = [threading.Thread(target=keep_refreshing) for _ in range(2)]
    for thread in threads:
        thread.start()
    try:
        for number in range(12):
            for table in ("t", "aside"):
                db.execute(f"ALTER TABLE {table} RENAME day{number} TO day{number + 1}")
    finally:
        is_done.set()
        for thread in threads:
            thread.join()
    db.execute("SELECT braid.refresh('s')")
    assert (errors, db.value(TOTAL), used(db), listed(db, "last_error")) == ([], 100, ["s"], None)


def test_an_unread_column_of_a_join_that_is_dropped(hub, source):
    fill(hub, source)
    hub.link("u", "id int, kind text", table_name="t", primary_key="id")
    create(hub, "summary")
    query = "SELECT count(*) FROM (SELECT least(u.kind, t.kind) FROM t LEFT JOIN u USING (id)) joined"
    assert (hub.value(query), used(hub, query)) == (100, ["s"])
