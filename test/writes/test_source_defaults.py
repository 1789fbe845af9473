"""DEFAULT gives the source's default and NULL stays NULL, wherever the statement is kept."""

import pytest

BODY = """UPDATE t SET v = DEFAULT, s = NULL WHERE id = 1; UPDATE t SET v = NULL, s = DEFAULT WHERE id = 2;
    UPDATE t SET v = NULL WHERE id = 3; INSERT INTO t VALUES (4, DEFAULT, NULL), (5, NULL, DEFAULT);
    WITH w AS (INSERT INTO shown VALUES (6, DEFAULT, NULL), (7, NULL, NULL))
    UPDATE shown SET v = DEFAULT WHERE id = 0"""
AFTER = [(0, None, "x"), (1, 42, None), (2, None, "d"), (3, None, "x"), (4, 42, None), (5, None, "d"), (6, 42, None),
         (7, None, None)]


def set_up(hub, source):
    source.execute("""CREATE TABLE t (id int PRIMARY KEY, v int DEFAULT 42, s varchar(5) DEFAULT 'd');
        INSERT INTO t SELECT generate_series(0, 3), 1, 'x'""")
    hub.link("t", "id int, v int, s varchar(5)")
    hub.execute("CREATE VIEW shown AS TABLE t")


@pytest.fixture
def table(hub, source):
    set_up(hub, source)


@pytest.mark.parametrize("script", [BODY, f"CREATE PROCEDURE p() BEGIN ATOMIC {BODY}; END; CALL p()",
                                    f"CREATE FUNCTION p() RETURNS void LANGUAGE sql AS '{BODY}'; SELECT p()"])
def test_default_in_a_body(hub, source, table, script):
    hub.execute(script)
    assert source.rows("TABLE t ORDER BY id") == AFTER


def test_default_in_a_rule(hub, source, table):
    hub.execute("""CREATE VIEW inbox AS SELECT 1 AS id, ''::varchar(5) AS s;
        CREATE RULE r AS ON INSERT TO inbox DO INSTEAD (
            UPDATE t SET v = DEFAULT, s = new.s WHERE id = new.id;
            INSERT INTO t VALUES (new.id + 10, DEFAULT, new.s), (new.id + 20, NULL, DEFAULT));
        INSERT INTO inbox (id) VALUES (1)""")
    written = source.rows("SELECT * FROM t WHERE id % 10 = 1 ORDER BY id")
    assert written == [(1, 42, None), (11, 42, None), (21, None, "d")]


def test_a_body_that_braid_has_not_seen_is_refused_until_an_update(hub, source, table):
    hub.execute(f"""ALTER EVENT TRIGGER braid_after_ddl DISABLE; CREATE PROCEDURE p() BEGIN ATOMIC {BODY}; END;
        ALTER EVENT TRIGGER braid_after_ddl ENABLE ALWAYS""")
    printed = hub.value("SELECT pg_get_functiondef('p'::regproc)")
    assert "ALTER EXTENSION" in hub.error("CALL p()", "55000").diag.message_hint
    hub.execute("ALTER EXTENSION braid_fdw UPDATE")
    assert hub.value("SELECT pg_get_functiondef('p'::regproc)") == printed
    hub.execute("CALL p()")
    assert source.rows("TABLE t ORDER BY id") == AFTER


def test_the_first_statement_of_a_session_without_preloading(new_source):
    hub, source = new_source(), new_source()
    hub.execute("CREATE EXTENSION braid_fdw")
    hub.add_server("source", source)
    set_up(hub, source)
    hub.execute("""CREATE PROCEDURE p() BEGIN ATOMIC UPDATE t SET v = DEFAULT WHERE id = 2; END;
        CREATE TABLE parent (id int, v int, s varchar(5)) PARTITION BY RANGE (id);
        CREATE FOREIGN TABLE part PARTITION OF parent DEFAULT SERVER source OPTIONS (table_name 't')""")
    for write in ("UPDATE t SET v = DEFAULT WHERE id = 1", "CALL p()", "INSERT INTO t VALUES (4, DEFAULT), (5, NULL)",
                  "INSERT INTO parent VALUES (6, DEFAULT), (7, NULL)"):
        with hub.another() as fresh:
            assert "again" in fresh.error(write, "55000").diag.message_hint
            fresh.execute(write)
    with hub.another() as fresh:
        fresh.execute("UPDATE t SET s = NULL, v = NULL WHERE id = 0")
    assert source.column("SELECT v FROM t ORDER BY id") == [None, 42, 42, 1, 42, None, 42, None]
