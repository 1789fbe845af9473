"""A statement that cannot have a snapshot of its own at a source is right or refused."""

import psycopg
import pytest

from harness import wait_until
from harness.odbc import PostgresSource
from harness.sources import HERE, in_background, link_items

ENGINES = ["mariadb", "postgres"]
PAUSE = """CREATE FUNCTION pause(int) RETURNS int STABLE LANGUAGE plpgsql
    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN $1; END'"""
TOTAL = "SELECT a.v + (SELECT v FROM b WHERE id = pause(a.id) LIMIT a.id) FROM a WHERE id = 1"
LOOK_UP = """CREATE FUNCTION look_up(int) RETURNS int {} LANGUAGE plpgsql
    AS 'BEGIN RETURN (SELECT v FROM b WHERE id = $1); END'"""


def add_accounts(hub, source):
    for name in "ab":
        source.execute(f"CREATE TABLE {name} (id int PRIMARY KEY, v int); INSERT INTO {name} VALUES (1, 100), (2, 100)")
        hub.link(name, "id int, v int")
    hub.execute(f"{HERE}; {PAUSE}")
    return source


@pytest.fixture(params=ENGINES)
def odbc(request, hub, new_odbc):
    source = new_odbc(request.param)
    source.add_to(hub)
    return add_accounts(hub, source)


def with_change_midway(hub, source, change, action, *arguments):
    with hub.another() as other:
        other.execute("SELECT pg_advisory_lock(1)")
        with in_background(action, *arguments) as outcome:
            wait_until(lambda: other.value("SELECT count(*) FROM pg_locks WHERE NOT granted"), "the statement to pause")
            source.execute(change)
            other.execute("SELECT pg_advisory_unlock(1)")
    return outcome.result()


@pytest.mark.parametrize("statement", [TOTAL, f"DECLARE c CURSOR FOR {TOTAL}", f"INSERT INTO b SELECT 9, ({TOTAL})"])
def test_odbc_reads_after_a_write_agree_or_fail(hub, odbc, statement):
    hub.execute("BEGIN; INSERT INTO b VALUES (3, 0)")
    assert with_change_midway(hub, odbc, "UPDATE a SET v = 0 WHERE id = 2", hub.value, TOTAL) == 200
    hub.execute("ROLLBACK; BEGIN; INSERT INTO b VALUES (3, 0)")
    transfer = "UPDATE a SET v = v + 7 WHERE id = 1; UPDATE b SET v = v - 7 WHERE id = 1"
    assert "one state" in str(with_change_midway(hub, odbc, transfer, hub.error, statement, "40001"))


def test_a_later_commit_does_not_fail_an_odbc_cursor(hub, odbc):
    hub.execute(f"BEGIN; INSERT INTO b VALUES (3, 0); DECLARE c CURSOR FOR {TOTAL}")
    odbc.execute("UPDATE a SET v = 0")
    assert hub.column("FETCH ALL FROM c") == [200]


def test_an_odbc_cursor_that_cannot_run_ahead_is_refused(hub, odbc):
    hub.execute(f"""{LOOK_UP.format('STABLE')}; BEGIN; INSERT INTO b VALUES (3, 0);
        DECLARE c CURSOR FOR SELECT here(n), look_up(n) FROM generate_series(1, 2) n""")
    hub.error("FETCH c", "0A000")


def test_odbc_reads_that_end_early_agree(hub, odbc):
    hub.execute("BEGIN; INSERT INTO a SELECT n, n FROM generate_series(3, 20000) n")
    query = "SELECT (SELECT v FROM a WHERE here(id) LIMIT 1), (SELECT count(*) FROM a WHERE here(v)), (TABLE one)"
    hub.execute("CREATE VIEW one AS SELECT max(v) FROM b WHERE here(v)")
    assert hub.rows(query) == [(100, 20000, 100)]


def test_one_odbc_connection_serves_the_later_statement(hub, odbc):
    hub.execute(f"""{LOOK_UP.format('STABLE')}; SET braid.connections_per_server = 1; BEGIN;
        DECLARE c CURSOR FOR SELECT v FROM a WHERE here(id); FETCH c;
        DECLARE d CURSOR FOR SELECT look_up(id) FROM a WHERE here(id); FETCH d""")
    odbc.execute("UPDATE b SET v = 1")
    assert hub.column("SELECT v FROM b") == [1, 1]
    assert hub.column("FETCH ALL FROM c") == [100]
    hub.error("FETCH d", "0A000")


def test_a_volatile_function_sees_commits_on_one_connection(hub, source):
    add_accounts(hub, source)
    hub.execute(f"{LOOK_UP.format('VOLATILE')}; SET braid.connections_per_server = 1")
    query = "SELECT v, look_up(pause(id)) FROM a"
    assert with_change_midway(hub, source, "UPDATE b SET v = 1", hub.rows, query) == [(100, 1), (100, 1)]


@pytest.mark.parametrize("driver", ["libpq", "odbc"])
def test_a_statement_behind_ddl_does_not_miss_a_commit(hub, new_source, driver):
    source = new_source()
    PostgresSource(source).add_to(hub) if driver == "odbc" else hub.add_server("source", source)
    link_items(hub, source)
    count = "SELECT count(*) FROM items"
    for change in ("SELECT", "DELETE FROM items WHERE id = 1"):
        hub.execute(f"{count}; BEGIN; DECLARE c CURSOR FOR SELECT * FROM items WHERE here(id); FETCH c")
        source.execute(change)
        with source.another() as other, in_background(other.execute, "ALTER TABLE items ALTER name DROP NOT NULL"):
            wait_until(lambda: source.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            try:
                if change == "SELECT":
                    assert hub.value(count) == 10
                else:
                    hub.error(count, "40001")
            finally:
                hub.execute("ROLLBACK")


@pytest.mark.parametrize("table", [{"table_name": "guarded"}, {"query": "SELECT id FROM guarded"}])
def test_odbc_waits_for_the_reload_of_a_table_that_it_may_not_lock(hub, new_source, table):
    source = new_source()
    PostgresSource(source).add_to(hub)
    link_items(hub, source)
    role = f"reader_{source.name}"
    source.execute(f"""CREATE TABLE guarded AS SELECT 1 AS id, 2 AS secret; CREATE ROLE {role} LOGIN;
        GRANT SELECT ON items TO {role}; GRANT SELECT (id) ON guarded TO {role}""")
    hub.execute(f"""DROP USER MAPPING FOR CURRENT_USER SERVER source;
        CREATE USER MAPPING FOR CURRENT_USER SERVER source OPTIONS (user '{role}')""")
    hub.link("t", "id int", **table)
    query = "SELECT (SELECT count(*) FROM items WHERE here(id)) * 0 + (SELECT count(*) FROM t WHERE here(id))"
    assert hub.value(query) == 1
    with source.another() as loader:
        loader.execute("BEGIN; TRUNCATE guarded; INSERT INTO guarded SELECT generate_series(1, 100)")
        with in_background(hub.value, query) as count:
            wait_until(lambda: source.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            loader.execute("COMMIT")
    assert count.result() == 100


def test_the_timeouts_of_an_odbc_source_do_not_count_a_cursors_pauses(hub, odbc):
    hub.execute(f"{LOOK_UP.format('STABLE')}; SELECT braid.disconnect()")
    if odbc.engine == "mariadb":
        odbc.execute("SET GLOBAL idle_transaction_timeout = 1")
    else:
        name = odbc.rows('SELECT current_database()')[0][0]
        odbc.execute(f"ALTER DATABASE {name} SET idle_in_transaction_session_timeout = 1000")
    try:
        hub.execute("BEGIN; DECLARE c CURSOR FOR SELECT look_up(id) FROM a; FETCH c; SELECT pg_sleep(1.3)")
    finally:
        if odbc.engine == "mariadb":
            odbc.execute("SET GLOBAL idle_transaction_timeout = 0")
    assert hub.column("FETCH ALL FROM c") == [100]


def test_the_statements_of_a_rule_each_see_the_one_before(hub, source):
    add_accounts(hub, source)
    hub.execute("""CREATE TABLE entry (n int); CREATE TABLE totals (total bigint);
        CREATE RULE book AS ON INSERT TO entry DO ALSO (
            INSERT INTO totals SELECT sum(v) FROM a WHERE here(id); UPDATE a SET v = v + new.n;
            INSERT INTO totals SELECT sum(v) FROM a WHERE here(id); SELECT v FROM b WHERE here(id); DELETE FROM b);
        INSERT INTO entry VALUES (1); DO 'BEGIN INSERT INTO entry VALUES (2); END'""")
    assert hub.column("TABLE totals") == [200, 202, 202, 206]


def test_a_conflict_on_a_standby_does_not_mix_two_states(hub, new_postgres):
    primary = new_postgres()
    with primary.connect() as source:
        hub.add_server("source", source)
        add_accounts(hub, source)
        standby = new_postgres(primary=primary, max_standby_streaming_delay=0)
        hub.execute(f"ALTER SERVER source OPTIONS (SET port '{standby.port}'); {LOOK_UP.format('STABLE')}")
        hub.execute("BEGIN; DECLARE c CURSOR FOR SELECT v + look_up(id) FROM a; FETCH c")
        source.execute("UPDATE a SET v = v + 7; UPDATE b SET v = v - 7")
        source.execute("VACUUM a, b")
        source.execute("CREATE TABLE flushes_the_log ()")
        wait_until(lambda: "conflict with recovery" in standby.log())
        with pytest.raises(psycopg.OperationalError):
            hub.execute("FETCH c")
        hub.execute("ROLLBACK")
        with standby.connect() as reader:  # or the rest of the log might end the next query too
            wait_until(lambda: reader.value("SELECT to_regclass('flushes_the_log')"), "the standby to catch up")
        assert hub.column("SELECT v + look_up(id) FROM a") == [200, 200]


def test_a_swap_by_renaming_is_seen_whole(hub, source):
    add_accounts(hub, source)
    query = "SELECT (SELECT sum(v) FROM a WHERE here(v)), (SELECT sum(v) FROM b WHERE here(v))"
    assert hub.rows(query) == [(200, 200)]
    with source.another() as loader:
        loader.execute("""BEGIN; UPDATE a SET v = 1; CREATE TABLE fresh AS SELECT id, 2 AS v FROM b;
            ALTER TABLE b RENAME TO stale; ALTER TABLE fresh RENAME TO b""")
        with in_background(hub.rows, query) as rows:
            wait_until(lambda: source.value("SELECT count(*) FROM pg_locks WHERE NOT granted"))
            loader.execute("COMMIT")
    assert rows.result() == [(2, 4)]
