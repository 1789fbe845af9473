"""MySQL answers alike through MariaDB's driver and through its own."""

from odbc_tables import assert_same, engines


@engines("mysql", "myodbc")
def test_both_drivers_read_mysql(hub, odbc):
    assert_same(hub, "SELECT * FROM t")
    assert_same(hub, "SELECT word, count(*), sum(amount) FROM t WHERE id > 1 GROUP BY 1")
