"""A live cache never harms its source, shows only what its login may see, and outlives failures."""

import pytest

from harness import run, wait_until
from harness.files import duckdb
from soak_live import Bank

NUMBERS = "SELECT n, 1 FROM generate_series(1, 100) n"
CREATE = "SELECT braid.create_cache('t_live', 't', '0', mode => 'live')"


def remedy(error):
    return error.diag.message_hint.partition(": ")[2]


def test_each_refusal_gives_the_statement_that_allows_it(logical_source, follow):
    source = logical_source
    source.execute("CREATE ROLE reader LOGIN; CREATE SCHEMA s; CREATE UNLOGGED TABLE s.t (id int, v int); "
                   f"INSERT INTO s.t {NUMBERS}; ALTER TABLE s.t ENABLE ROW LEVEL SECURITY")
    live = follow(source, mapping={"user": "reader"})
    live.hub.link("t", "id int, v int", schema_name="s")
    for words in ("REPLICATION", "BYPASSRLS", "GRANT USAGE", "GRANT SELECT", "LOGGED", "IDENTITY", "PUBLICATION"):
        statement = remedy(live.hub.error(CREATE))
        assert words in statement
        source.execute(statement)
    live.cache("t")
    source.execute("SET search_path = s; UPDATE t SET v = 2")
    live.agrees("SELECT sum(v) FROM t")

    source.execute("REVOKE SELECT ON t FROM reader; GRANT SELECT (id) ON t TO reader")
    live.hub.error("SELECT sum(v) FROM t", "42501")
    source.execute("GRANT SELECT ON t TO reader")
    live.agrees("SELECT sum(v) FROM t")
    source.execute("CREATE POLICY even ON t USING (id % 2 = 0); ALTER ROLE reader NOBYPASSRLS")
    assert live.hub.value("SELECT count(*) FROM t") == 50
    wait_until(lambda: "Row security" in live.problem())
    wait_until(lambda: len(live.remains()) == 1, "only the owner's publication to remain")


def test_servers_that_cannot_be_followed(hub, source, logical_server, new_pgbouncer, cleanup):
    hub.link("t", "id int")
    assert remedy(hub.error(CREATE, "55000")) == "ALTER SYSTEM SET wal_level = logical"
    for words, server in (("pooler", new_pgbouncer(logical_server.port)),
                          ("standby", cleanup.enter_context(logical_server.standby()))):
        hub.execute(f"ALTER SERVER source OPTIONS (SET port '{server.port}', SET dbname 'postgres')")
        assert words in hub.error(CREATE, "55000").diag.message_detail


def test_a_generated_column_is_followed_or_refused(live, logical_server):
    live.source.execute("CREATE TABLE t (id int PRIMARY KEY, v int GENERATED ALWAYS AS (id * 2) STORED)")
    live.hub.link("t", "id int, v int")
    if logical_server.major < 18:
        assert "generated" in live.hub.error(CREATE, "55000").diag.message_detail
        return
    live.cache("t")
    live.source.execute("INSERT INTO t VALUES (4)")
    live.agrees("TABLE t")


@pytest.mark.parametrize("loss", ["ALTER TABLE t DROP CONSTRAINT t_pkey", "ALTER TABLE t REPLICA IDENTITY NOTHING",
                                  "ALTER TABLE t REPLICA IDENTITY USING INDEX second; DROP INDEX second"])
def test_a_migration_may_drop_the_key_and_update_at_once(live, loss):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")
    live.source.execute("CREATE UNIQUE INDEX second ON t (id); ALTER TABLE t OWNER TO pg_monitor")
    live.source.execute(f"SET LOCAL ROLE pg_monitor; {loss}; UPDATE t SET v = 2; ALTER TABLE t REPLICA IDENTITY FULL")
    live.agrees("SELECT sum(v) FROM t")


def test_a_table_that_loses_its_key_is_unpublished_without_the_trigger_too(live):
    for name in ("t", "other"):
        live.table(name, "id int, v int", rows=NUMBERS)
    live.cache("t", "other")
    for trigger in live.source.column("SELECT evtname FROM pg_event_trigger"):
        live.source.execute(f"DROP EVENT TRIGGER {trigger}")
    live.source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey")
    wait_until(lambda: live.source.column("SELECT tablename FROM pg_publication_tables") == ["other"])
    live.source.execute("UPDATE t SET v = 2; UPDATE other SET v = 3")
    assert live.hub.value("SELECT sum(v) FROM t") == 200
    live.agrees("TABLE other")
    wait_until(lambda: "no replica identity" in live.problem())
    live.source.execute("ALTER TABLE t ADD PRIMARY KEY (id)")
    live.agrees("TABLE t")


@pytest.mark.parametrize("change", ["UPDATE t SET v = 2", "ALTER TABLE t ALTER v TYPE int USING 2"])
def test_an_idle_source_is_not_asked_for_shapes_until_it_commits(live, change):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")

    def is_asked_briefly():
        return live.uses("TABLE t") and live.source.rows(
            "SELECT FROM pg_stat_activity WHERE query ~ 'txid_current_snapsho[t]' AND query !~ 'pg_class'")
    wait_until(is_asked_briefly)
    live.source.execute(change)
    assert live.hub.value("SELECT sum(v) FROM t") == 200


def test_the_slot_advances_and_is_resumed(live):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")
    loads = live.loads()
    live.source.execute("CREATE TABLE busy AS SELECT generate_series(1, 1000)")
    end = live.source.value("SELECT pg_current_wal_lsn()")
    wait_until(lambda: live.source.value("SELECT confirmed_flush_lsn >= %s FROM pg_replication_slots", [end]))
    for v in (2, 3):
        live.source.execute(f"INSERT INTO t VALUES ({100 + v}, {v})")
        live.hub.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'braid follower'")
        live.agrees("TABLE t")
    assert live.loads() == loads


def test_a_record_of_a_load_that_cannot_be_read(logical_source, new_postgres, follow):
    server = new_postgres(shared_preload_libraries="braid_fdw")
    hub = server.connect()
    hub.execute("CREATE EXTENSION braid_fdw")
    live = follow(logical_source, hub)
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")
    server.stop_with_engine()
    storage = next(server.data.rglob("storage.duckdb"))
    positions = live.source.value("SELECT pubname FROM pg_publication")
    duckdb(f"ATTACH '{storage}' AS hub; UPDATE hub.{positions} SET loaded = '1:1: -'; DETACH hub")
    server.start()
    live.hub = server.connect()
    live.source.execute("UPDATE t SET v = 2")
    live.agrees("SELECT sum(v) FROM t")
    live.hub.execute("SELECT braid.drop_stored('t_live')")
    wait_until(lambda: not live.remains())


@pytest.mark.parametrize("drop", ["DROP SERVER source CASCADE", "DROP EXTENSION braid_fdw CASCADE", "database"])
def test_nothing_remains_at_the_source(live, hub_server, drop):
    live.table("t", "id int, v int")
    live.cache("t")
    if drop == "database":
        live.hub.close()
        with hub_server.connect() as admin:
            admin.execute(f"DROP DATABASE {live.hub.name}")
    else:
        live.hub.execute(drop)
    wait_until(lambda: not live.remains())


def test_a_follower_that_is_still_connecting_gives_no_warning(logical_source, follow, new_proxy):
    proxy = new_proxy(logical_source.port)
    live = follow(logical_source, port=proxy.port, connect_timeout=60)
    live.table("t", "id int, v int")
    live.hub.execute("BEGIN; SELECT braid.create_cache('t_live', 't', '0', mode => 'live')")
    proxy.reset_counters()
    proxy.freeze()
    live.hub.execute("COMMIT")
    wait_until(lambda: proxy.connections > 0, "the follower")
    live.hub.execute("SELECT braid.drop_stored('t_live')")
    assert not [notice for notice in live.hub.notices if "may remain" in notice]
    proxy.thaw()
    wait_until(lambda: not live.hub.rows("SELECT FROM pg_stat_activity WHERE backend_type = 'braid follower' "
                                         "AND datname = current_database()"), "the follower to leave")
    assert not live.remains()


@pytest.mark.parametrize("ended", ["follower", "hub"])
def test_a_follower_that_is_connecting_again_gives_a_warning(logical_source, new_postgres, follow, new_proxy, ended):
    server, proxy = new_postgres(shared_preload_libraries="braid_fdw"), new_proxy(logical_source.port)
    hub = server.connect()
    hub.execute("CREATE EXTENSION braid_fdw")
    live = follow(logical_source, hub, port=proxy.port, connect_timeout=600)
    live.table("t", "id int, v int")
    live.cache("t")
    if ended == "hub":
        server.stop()
        proxy.freeze()
        server.start()
        hub = server.connect()
    else:
        proxy.freeze()
        hub.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'braid follower'")

    def a_drop_warns():
        hub.execute("BEGIN; SELECT braid.drop_stored('t_live'); ROLLBACK")
        return any("may remain" in notice for notice in hub.notices)
    wait_until(a_drop_warns)
    proxy.thaw()
    hub.execute("SELECT braid.drop_stored('t_live')")
    wait_until(lambda: not live.remains())


def test_a_source_without_a_bound_and_with_another_history(new_postgres, follow):
    server = new_postgres(wal_level="logical", max_wal_size="32MB", min_wal_size="32MB")
    live = follow(server.connect())
    live.table("t", "id int, v int", rows=NUMBERS)
    server.stop()
    run("cp", "-a", server.data, server.directory / "backup", as_server=True)
    server.start()
    live.source = server.connect()
    live.cache("t")
    assert live.source.column("SELECT temporary FROM pg_replication_slots") == [True]

    # An open transaction holds the slot back, however well the hub keeps up.
    with server.connect() as idle:
        idle.execute("BEGIN; CREATE TABLE held ()")
        for _ in range(10):
            live.source.execute("SELECT pg_logical_emit_message(false, 'x', ''), pg_switch_wal()")
        wait_until(lambda: "too much of its log" in live.problem() or "slot waits" in live.problem())
    live.source.execute("UPDATE t SET v = 2")
    live.agrees("SELECT sum(v) FROM t")

    server.stop("immediate")
    run("rm", "-r", server.data)
    run("mv", server.directory / "backup", server.data)
    server.start()
    live.source = server.connect()
    live.agrees("SELECT sum(v) FROM t")

    server.stop()
    wait_until(lambda: "could not connect" in live.problem())
    live.hub.execute("SELECT braid.drop_stored('t_live')")
    assert any("may remain" in notice for notice in live.hub.notices)
    server.start()
    live.source = server.connect()
    wait_until(lambda: not live.remains())


def test_publications_of_an_administrator(logical_source, follow):
    source = logical_source
    source.execute("""
        CREATE ROLE guest LOGIN REPLICATION IN ROLE pg_read_all_data; CREATE SCHEMA away;
        CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE p (id int PRIMARY KEY) PARTITION BY LIST (id);
        CREATE TABLE p1 PARTITION OF p DEFAULT;
        CREATE PUBLICATION roots FOR ALL TABLES WITH (publish_via_partition_root);
        CREATE PUBLICATION leaves FOR TABLES IN SCHEMA public""")
    live = follow(source, mapping={"user": "guest"})
    for name in "tp":
        live.hub.link(name, "id int")
    live.cache("t", "p")
    source.execute("INSERT INTO p VALUES (1)")
    live.agrees("TABLE p")
    source.execute("ALTER TABLE t SET SCHEMA away; INSERT INTO away.t VALUES (1); ALTER TABLE away.t SET SCHEMA public")
    live.agrees("TABLE t")


def test_a_publication_that_comes_to_name_roots(logical_source, follow):
    source = logical_source
    source.execute("""
        CREATE ROLE visitor LOGIN REPLICATION IN ROLE pg_read_all_data;
        CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE p (id int PRIMARY KEY) PARTITION BY LIST (id);
        CREATE TABLE p1 PARTITION OF p DEFAULT;
        CREATE PUBLICATION one FOR TABLE p; CREATE PUBLICATION everything FOR ALL TABLES""")
    live = follow(source, mapping={"user": "visitor"})
    for name in "tp":
        live.hub.link(name, "id int")
    live.cache("t", "p")
    source.execute("ALTER PUBLICATION everything SET (publish_via_partition_root)")
    for number in (1, 2):
        source.execute(f"INSERT INTO p VALUES ({number})")
        live.agrees("TABLE p")


def test_positions_go_with_their_database(live, new_hub, logical_server):
    live.table("t", "id int")
    live.cache("t")
    observer = new_hub()
    observer.execute("""CREATE FOREIGN TABLE in_engine (name text) SERVER braid_engine
                        OPTIONS (query 'SELECT table_name AS name FROM duckdb_tables()')""")
    positions = live.source.value("SELECT pubname FROM pg_publication")
    assert positions in observer.column("TABLE in_engine")
    with logical_server.connect() as admin:  # or the follower would drop them as it leaves
        admin.execute(f"ALTER DATABASE {live.source.name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE slot_name = %s",
                      [positions])
    wait_until(lambda: "could not connect" in live.problem())
    live.hub.close()
    observer.execute(f"DROP DATABASE {live.hub.name} WITH (FORCE)")
    wait_until(lambda: positions not in observer.column("TABLE in_engine"))


def test_a_source_that_comes_to_take_any_standby(new_postgres, follow):
    live = follow(new_postgres(wal_level="logical").connect(options="-c synchronous_commit=local"))
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")
    live.source.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
    live.source.execute("SELECT pg_reload_conf()")
    wait_until(lambda: "synchronous standby" in live.problem())
    wait_until(lambda: not live.source.rows("TABLE pg_stat_replication"))
    live.source.execute("ALTER TABLE t DROP CONSTRAINT t_pkey")
    wait_until(lambda: not live.source.rows("TABLE pg_publication_tables"), "protection to go on without a stream")


def test_another_login_takes_over(live):
    live.table("t", "id int, v int", rows=NUMBERS)
    live.cache("t")
    live.source.execute("CREATE ROLE heir LOGIN REPLICATION; ALTER TABLE t OWNER TO heir; "
                        f"GRANT CREATE ON DATABASE {live.source.name} TO heir")
    mapped = live.hub.value("SELECT usename FROM pg_user_mappings WHERE srvname = 'source'")
    live.hub.execute(f"ALTER USER MAPPING FOR {mapped} SERVER source OPTIONS (SET user 'heir')")
    wait_until(lambda: live.source.column("SELECT pubowner::regrole::text FROM pg_publication") == ["heir"])
    live.agrees("TABLE t")
    live.hub.execute("SELECT braid.drop_stored('t_live')")
    wait_until(lambda: not live.remains())


def test_a_short_soak():
    with Bank(seed=1, accounts=2000) as bank:
        bank.run(faults=5, writers=4, calm=0.4)
        assert bank.counts["answers"] > 0 and bank.counts["transactions"] > 0
