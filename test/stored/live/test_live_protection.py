"""A source's migrations go on while it is followed, and what Braid has made there goes with the last cache."""

import pytest

from harness import wait_until

NUMBERS = "SELECT n, 1 FROM generate_series(1, 100) n"
CREATE = "SELECT braid.create_cache('t_live', 't', '0', mode => 'live')"


def wait_for_the_hub_to_wait(source):
    wait_until(lambda: source.rows("SELECT FROM pg_locks WHERE NOT granted AND relation = 't'::regclass"))


def test_a_key_may_go_with_its_type(live):
    live.source.execute("CREATE DOMAIN code AS int; CREATE TABLE t (id code PRIMARY KEY, v int); "
                        f"INSERT INTO t {NUMBERS}")
    live.hub.link("t", "id int, v int")
    live.cache("t")
    live.source.execute("DROP DOMAIN code CASCADE; UPDATE t SET v = 2")
    assert live.hub.value("SELECT sum(v) FROM t") == 200


def test_a_migration_drops_keys_while_the_hub_waits_to_publish(live):
    for name in ("t", "other"):
        live.table(name, "id int, v int", rows=NUMBERS)
    live.cache("other")
    with live.source.another() as migration:
        migration.execute("BEGIN; LOCK t IN SHARE MODE")
        live.hub.execute(CREATE)
        wait_for_the_hub_to_wait(live.source)
        migration.execute("SET LOCAL lock_timeout = 100; ALTER TABLE other DROP CONSTRAINT other_pkey; "
                          "UPDATE other SET v = 2; ALTER TABLE t DROP CONSTRAINT t_pkey")
        # Its lock comes after the hub's.
        migration.execute("COMMIT; BEGIN; LOCK t IN SHARE MODE; UPDATE t SET v = 2; COMMIT")
    live.source.execute("ALTER TABLE t ADD PRIMARY KEY (id)")
    live.agrees("SELECT sum(v) FROM t")


def test_a_table_that_is_unpublished_as_soon_as_it_is_published(live):
    for name in ("t", "other"):
        live.table(name, "id int, v int", rows=NUMBERS)
    live.cache("other")
    with live.source.another() as holder, live.source.another() as pause:
        holder.execute("BEGIN; LOCK t IN SHARE MODE")
        live.hub.execute(CREATE)
        wait_for_the_hub_to_wait(live.source)
        pause.execute("BEGIN; LOCK pg_range")  # holds up the hub's next look at the shapes
        holder.execute("COMMIT")
        wait_until(lambda: live.source.value("SELECT count(*) FROM pg_publication_rel") == 2)
        live.source.execute("ALTER TABLE t REPLICA IDENTITY NOTHING; ALTER TABLE t REPLICA IDENTITY DEFAULT")
        pause.execute("COMMIT")
    live.wait_until_following()
    live.source.execute("UPDATE t SET v = 2")
    live.agrees("SELECT sum(v) FROM t")


def test_what_a_crash_of_the_hub_has_left_is_removed_or_named(logical_source, new_postgres):
    server = new_postgres(shared_preload_libraries="braid_fdw")
    hub = server.connect()
    hub.execute("CREATE EXTENSION braid_fdw")
    logical_source.execute("CREATE TABLE t (id int PRIMARY KEY)")
    for name in ("kept", "dropped"):
        hub.add_server(name, logical_source)
        hub.link(name, "id int", server=name, table_name="t")
        hub.execute(f"SELECT braid.accelerate('{name}')")
    wait_until(lambda: hub.value("SELECT bool_and(fresh) FROM braid.stored"))
    with logical_source.another() as holder:
        holder.execute("BEGIN; LOCK pg_publication")  # keeps the followers from leaving
        hub.execute("SELECT braid.drop_stored('kept_live'); DROP SERVER dropped CASCADE")
        server.stop("immediate")
        holder.execute("ROLLBACK")
    server.start()
    remains = "SELECT slot_name FROM pg_replication_slots UNION ALL SELECT pubname FROM pg_publication"
    wait_until(lambda: "run there: " in server.log())
    wait_until(lambda: logical_source.value("SELECT count(*) FROM pg_publication") == 1)
    wait_until(lambda: logical_source.column("SELECT active FROM pg_replication_slots") == [False])
    logical_source.execute(server.log().partition("run there: ")[2].splitlines()[0])
    assert not logical_source.rows(f"{remains} UNION ALL SELECT evtname FROM pg_event_trigger")


@pytest.mark.parametrize("narrow", ["a, shared (id)", "a, shared"])
def test_publications_that_differ_in_the_columns_of_a_table(logical_source, logical_server, follow, narrow):
    if logical_server.major < 18 and "(" not in narrow:
        pytest.skip("only PostgreSQL 18 publishes generated columns")
    source = logical_source
    options = "WITH (publish_generated_columns = stored)" if logical_server.major >= 18 else ""
    source.execute(f"""
        CREATE ROLE caller LOGIN REPLICATION IN ROLE pg_read_all_data;
        CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY);
        CREATE TABLE shared (id int PRIMARY KEY, v int, w int GENERATED ALWAYS AS (v) STORED);
        CREATE PUBLICATION narrow FOR TABLE {narrow}; CREATE PUBLICATION wide FOR TABLE b, shared {options}""")
    live = follow(source, mapping={"user": "caller"})
    for name in "ab":
        live.hub.link(name, "id int")
    refusal = live.hub.error("SELECT braid.create_cache('a_live', 'a', '0', mode => 'live')", "42501")
    source.execute(refusal.diag.message_hint.partition(": ")[2])
    live.cache("a", "b")
    loads = live.loads()
    source.execute("INSERT INTO shared VALUES (1); INSERT INTO a VALUES (1)")
    live.agrees("TABLE a")
    assert live.loads() == loads
