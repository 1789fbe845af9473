"""MySQL answers alike through MariaDB's driver and through its own."""

from odbc_tables import assert_same, engines


@engines("mysql", "myodbc")
def test_both_drivers_read_mysql(hub, odbc):
    assert_same(hub, "SELECT * FROM t")
    assert_same(hub, "SELECT word, count(*), sum(amount) FROM t WHERE id > 1 GROUP BY 1")


@engines("mysql")
def test_a_branch_that_planning_does_not_need_gets_its_own_dialect(hub, odbc):
    """MariaDB's driver serves both engines, and only MySQL lacks the collation that MariaDB's SQL names."""
    hub.execute("ALTER FOREIGN TABLE t OPTIONS (ADD partition_predicate 'id < 100')")
    for _ in range(2):
        with hub.another(options="-c plan_cache_mode=force_generic_plan") as session:
            session.execute("PREPARE q (int) AS SELECT count(*) FROM t WHERE id = $1 AND word = 'abc'")
            assert session.value("EXECUTE q (1)") == 1


@engines("mysql", "myodbc")
def test_procedures_that_fail_late_or_give_no_rows(hub, odbc):
    odbc.execute("""DELIMITER //
        CREATE PROCEDURE signals() BEGIN SELECT 1; SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'too late'; END//
        CREATE PROCEDURE overflows() BEGIN SELECT 1; SELECT 9223372036854775805 + id FROM t; END//
        CREATE PROCEDURE silent() DO 1""")
    for name, words in (("signals", "too late"), ("overflows", "out of range"), ("silent", "no result")):
        hub.link(name, "n int", query=f"CALL {name}() -- a comment", query_wrap="false")
        assert words in str(hub.error(f"TABLE {name}"))
        assert_same(hub, "SELECT * FROM t")
