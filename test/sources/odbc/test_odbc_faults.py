"""Whatever stops a statement at an ODBC source reaches the user, and no result is held in memory whole."""

import pytest

from harness import wait_until
from harness.odbc import MariaDB, MariaDBSource
from odbc_tables import MYSQL_FAMILY, ROWS, engines, peak_megabytes

EVERY_DRIVER = [*MYSQL_FAMILY, "sqlite", "postgresql"]
PAD = "x" * 200


def link_many(hub, odbc, powers, value="a.n"):
    """The keyless view `many` has 100 ** powers rows, which take no time to store."""
    odbc.store("hundred", [("n", "bigint"), ("one", "int")], [(str(number), "1") for number in range(100)])
    odbc.execute("CREATE INDEX by_one ON hundred (one)")
    # Without an index, MySQL would hash all but the last table before it gave a row.
    by_index = " STRAIGHT_JOIN hundred {0} FORCE INDEX (by_one) ON {0}.one = a.one"
    join = by_index if odbc.engine == "mysql" else ", hundred {0}"
    tables = "hundred a" + "".join(join.format(alias) for alias in "bcdef"[:powers - 1])
    odbc.execute(f"CREATE VIEW many AS SELECT {value} AS n, '{PAD}' AS pad FROM {tables}")
    hub.link("many", "n bigint, pad text")


def session(hub):
    return hub.value("SELECT remote_pid FROM braid.connections ORDER BY statements DESC LIMIT 1")


def is_running(odbc):
    return odbc.rows("SELECT id FROM information_schema.processlist WHERE info LIKE '%`many`%' "
                     "AND id <> CONNECTION_ID()")


@engines(*EVERY_DRIVER)
@pytest.mark.parametrize("rows_before", [0, 2, 3000])
def test_an_error_after_the_first_row(hub, odbc, rows_before):
    odbc.store("late", [("id", "int"), ("v", "bigint")],
               [(str(n), str(2**63 - 1 if n == rows_before else n)) for n in range(rows_before + 3)],
               ", PRIMARY KEY (id)")
    failing = "abs(-v - 1)" if odbc.engine == "sqlite" else "v + 1"
    odbc.execute(f"CREATE VIEW failing AS SELECT id, {failing} AS v, 1 AS one FROM late")
    hub.link("failing", "id int, v bigint, one int")
    hub.link("verbatim", "v bigint", query="SELECT v FROM failing;", query_wrap="false")
    for sql in ("SELECT * FROM failing", "SELECT max(v) FROM failing", "SELECT v FROM failing WHERE one = 1",
                "SELECT * FROM verbatim") * 2:
        hub.error(sql, "22003")
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)


@engines(*EVERY_DRIVER)
def test_a_keyless_result_takes_bounded_memory(hub, odbc):
    link_many(hub, odbc, 3)
    hub.execute("UPDATE pg_class SET reltuples = 10, relpages = 1 WHERE oid = 'many'::regclass")
    hub.execute("BEGIN; DELETE FROM t WHERE id = 1")
    before = peak_megabytes(hub)
    assert hub.value("SELECT count(pad) FROM many WHERE n < 50 AND random() >= 0") == 500_000
    assert peak_megabytes(hub) - before < 60
    hub.execute("ROLLBACK")


@engines(*MYSQL_FAMILY)
def test_a_lookup_that_finds_too_much_is_streamed(hub, odbc):
    link_many(hub, odbc, 3, "a.n % 4")
    hub.execute("UPDATE pg_class SET reltuples = 10, relpages = 1 WHERE oid = 'many'::regclass")
    assert hub.value("SELECT count(pad) FROM many WHERE n = 1 AND random() >= 0") == 250_000


@engines(*MYSQL_FAMILY, "postgresql")
@pytest.mark.parametrize("victim", ["query", "connection"])
def test_a_kill_in_the_middle_of_a_result(hub, odbc, victim):
    link_many(hub, odbc, 5)
    hub.execute("SET temp_file_limit = '1MB'; BEGIN; DECLARE c CURSOR FOR SELECT * FROM many; MOVE 1000 IN c")
    hub.start("MOVE ALL IN c")
    if odbc.engine == "postgresql":
        stop = "pg_cancel_backend" if victim == "query" else "pg_terminate_backend"

        def stop_a_fetch():  # a cancel that arrives between two of them does nothing
            odbc.execute(f"SELECT {stop}(pid) FROM pg_stat_activity WHERE query LIKE 'FETCH%' AND state = 'active' "
                         "AND datname = current_database()")
            return hub.has_finished()
        wait_until(stop_a_fetch)
    else:
        odbc.execute(f"KILL {victim} {is_running(odbc)[0][0]}")
    hub.finish_with_error("57014" if victim == "query" else "08006")
    hub.execute("ROLLBACK")
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)


@engines(*MYSQL_FAMILY, "postgresql")
def test_the_sources_time_limit(hub, odbc):
    link_many(hub, odbc, 6)
    limit = {"mariadb": "INITSTMT=SET max_statement_time = 0.3", "mysql": "INITSTMT=SET max_execution_time = 300",
             "postgresql": "ConnSettings=SET statement_timeout = 300"}[odbc.engine]
    hub.execute(f"ALTER SERVER source OPTIONS (ADD connection_string '{limit}')")
    hub.error("SELECT max(n) FROM many", "57014")
    if odbc.engine != "postgresql":  # whose limit applies to each FETCH
        hub.error("SELECT count(*) FROM many WHERE random() >= 0", "57014")


@engines(*MYSQL_FAMILY)
def test_an_endless_result_is_stopped_when_the_hub_has_had_enough(hub, odbc):
    link_many(hub, odbc, 6)
    hub.link("narrow", "pad int", query="SELECT pad FROM `many`", query_wrap="false")
    assert len(hub.rows("SELECT n FROM many WHERE random() >= 0 LIMIT 3")) == 3
    assert "for type integer" in str(hub.error("SELECT * FROM narrow"))
    wait_until(lambda: not is_running(odbc), "the source to stop")
    assert hub.value("SELECT count(*) FROM t") == len(ROWS)


@engines(*MYSQL_FAMILY)
def test_a_paused_cursor_lets_the_source_finish(hub, odbc):
    link_many(hub, odbc, 3)
    hub.execute("BEGIN; DECLARE c CURSOR FOR SELECT * FROM many WHERE n < 20; MOVE 1 IN c")
    before = peak_megabytes(hub)
    wait_until(lambda: not is_running(odbc), "the source to finish")
    assert hub.execute("MOVE 199998 IN c").statusmessage == "MOVE 199998"
    assert [pad for _, pad in hub.rows("FETCH ALL c")] == [PAD]
    assert peak_megabytes(hub) - before < 20
    hub.execute("COMMIT")


@engines(*MYSQL_FAMILY, "postgresql")
def test_a_connection_that_was_closed_while_idle_is_replaced(hub, odbc):
    is_postgres = odbc.engine == "postgresql"
    for sql in ("SELECT n FROM t WHERE id = 1", "SELECT max(n) FROM t", "UPDATE t SET n = 1 WHERE id = 2",
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT * FROM t; COMMIT"):
        for _ in range(3):
            hub.execute(sql)
        odbc.execute(f"SELECT pg_terminate_backend({session(hub)}, 5000)" if is_postgres else f"KILL {session(hub)}")
        hub.execute(sql)


@engines(*MYSQL_FAMILY)
def test_a_connection_that_timed_out_is_replaced(hub, odbc):
    hub.execute("ALTER SERVER source OPTIONS (ADD connection_string 'INITSTMT=SET wait_timeout = 1')")
    sessions = {"SELECT n FROM t WHERE id = 1": hub.another(), "SELECT n FROM t WHERE id = 1 + 0": hub.another(),
                "SELECT min(n) FROM t WHERE id < 2": hub}
    for repeats, (sql, user) in enumerate(sessions.items()):
        for _ in range(1 + 2 * repeats):
            user.execute(sql)
    wait_until(lambda: odbc.rows("SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE()")
               == [("1",)], "the source to close them")
    for sql, user in sessions.items():
        assert user.value(sql) == 7
        user.close()


def test_chained_transactions_keep_no_old_snapshot(hub, new_odbc):
    source = new_odbc("mariadb")
    source.add_to(hub, connection_string="INITSTMT=SET completion_type = CHAIN")
    source.execute("CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 10)")
    hub.link("t", "id int, v int")
    hub.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT * FROM t; COMMIT")
    assert hub.value("SELECT v FROM t WHERE id = 1") == 10
    source.execute("UPDATE t SET v = 11")
    assert hub.value("SELECT v FROM t WHERE id = 1") == 11


def test_a_source_that_is_too_old(hub):
    with MariaDB("--version=10.2.44-MariaDB") as server:
        MariaDBSource(server).add_to(hub)
        hub.link("t", "id int")
        error = hub.error("SELECT * FROM t", "0A000")
    assert "MariaDB 10.3.5 or later" in error.diag.message_primary
    assert "10.2.44" in error.diag.message_detail
