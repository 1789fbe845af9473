"""A CHECK or NOT NULL that the user puts on a foreign table holds for every row that the hub writes."""

import pytest


@pytest.fixture(params=["whole", "row by row"])
def way(request, hub, source):
    source.execute("""CREATE TABLE t (id serial PRIMARY KEY, x int DEFAULT -1, y int, note text);
        INSERT INTO t (x, y, note) VALUES (1, 5, 'a'), (2, NULL, 'b')""")
    hub.link("t", "id int NOT NULL, x int CHECK (x > 0), y int, note text NOT NULL, CONSTRAINT below CHECK (x < y)")
    if request.param != "whole":
        hub.execute("SET braid.disabled_rules = 'send_whole_writes'")
    return request.param


def test_rows_that_break_one_are_refused(hub, source, way):
    for write in ("INSERT INTO t VALUES (9, -1, NULL, '')", "INSERT INTO t (note) VALUES ('the default breaks it')",
                  "INSERT INTO t (x, note) VALUES (1, ''), (DEFAULT, '')", "UPDATE t SET x = x - 1",
                  "INSERT INTO t (x, note) SELECT -x, note FROM t", "UPDATE t SET x = 7", "UPDATE t SET x = DEFAULT",
                  "COPY t (x, note) FROM PROGRAM 'seq 900 -1 0 | sed s/$/,a/' (FORMAT csv)",
                  "COPY t (note) FROM PROGRAM 'seq 900'"):
        hub.error(write, "23514")
    for write in ("INSERT INTO t VALUES (9, 1, NULL, NULL)", "INSERT INTO t (x) VALUES (1)", "UPDATE t SET note = y",
                  "INSERT INTO t (x) SELECT x FROM t", "COPY t (x) FROM PROGRAM 'seq 900'"):
        assert hub.error(write, "23502").diag.column_name == "note"
    assert hub.error("UPDATE t SET y = 0", "23514").diag.constraint_name == "below"
    assert source.rows("TABLE t ORDER BY id") == [(1, 1, 5, "a"), (2, 2, None, "b")]


def test_rows_that_meet_them_are_written(hub, way):
    update = "UPDATE t SET x = x + 1, note = note || '!'"
    assert ("send_whole_writes" in hub.plan(update).rules) == (way == "whole")
    assert hub.execute(update).rowcount == 2
    assert hub.execute("UPDATE t SET x = -1 WHERE id = 0").rowcount == 0
    assert hub.execute("INSERT INTO t (x, note) SELECT NULL, note FROM t").rowcount == 2
    assert hub.execute("COPY t (x, note) FROM PROGRAM 'seq 1200 | sed s/$/,a/' (FORMAT csv)").rowcount == 1200
    assert hub.value("SELECT count(DISTINCT id) FROM t") == 1204


def test_partitions_are_held_to_their_parents_constraints(hub, source):
    source.execute("CREATE TABLE a AS SELECT 1 AS k, 1 AS n; CREATE TABLE b AS SELECT 2 AS k, 0 AS n")
    hub.execute("""CREATE TABLE t (k int, n int NOT NULL) PARTITION BY LIST (k);
        CREATE FOREIGN TABLE a PARTITION OF t FOR VALUES IN (1) SERVER source;
        CREATE FOREIGN TABLE b PARTITION OF t FOR VALUES IN (2) SERVER source""")
    assert "send_whole_writes" in hub.plan("UPDATE t SET n = nullif(n, 0)").rules
    hub.error("UPDATE t SET n = nullif(n, 0)", "23502")
    hub.error("INSERT INTO t VALUES (2, NULL)", "23502")
    assert not any("RETURNING" in sql for sql in hub.plan("UPDATE t SET n = n + 1").remote_sql)
    hub.execute("ALTER FOREIGN TABLE b ADD CHECK (n < 5)")
    hub.error("UPDATE t SET n = 5", "23514")
    assert hub.execute("UPDATE t SET n = 5 WHERE k = 1").rowcount == 1


def test_imported_constraints_are_left_to_the_source(hub, source):
    source.execute("""CREATE TABLE t (x int NOT NULL CHECK (x > 0));
        CREATE FUNCTION mend() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN new.x = 1; RETURN new; END';
        CREATE TRIGGER mend BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION mend()""")
    hub.execute("IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public")
    assert hub.execute("INSERT INTO t VALUES (NULL), (-1)").rowcount == 2


def test_merge_obeys_the_required_filter_of_a_view(hub, source):
    source.execute("CREATE TABLE t AS SELECT generate_series(1, 5) AS id")
    hub.link("t", "id int")
    hub.execute("""CREATE VIEW v AS TABLE t; SELECT braid.declare('v', required_filter => 'id');
        CREATE TABLE l AS SELECT 1 AS id""")
    for merge in ("MERGE INTO l USING v ON v.id = l.id WHEN NOT MATCHED THEN INSERT VALUES (v.id)",
                  "MERGE INTO l USING v ON v.id = l.id WHEN MATCHED THEN DELETE",
                  "MERGE INTO l USING (SELECT 1) s ON true WHEN MATCHED THEN UPDATE SET id = (SELECT max(id) FROM v)"):
        hub.error(merge, "55000")
    assert hub.execute("""MERGE INTO l USING (SELECT * FROM v WHERE id < 3) s ON s.id = l.id
        WHEN NOT MATCHED THEN INSERT VALUES (s.id)""").rowcount == 1
    assert hub.execute("MERGE INTO l USING v ON v.id = l.id AND v.id = 2 WHEN MATCHED THEN DELETE").rowcount == 1


@pytest.mark.parametrize("engine, serial", [("sqlite", "INTEGER PRIMARY KEY"),
                                            ("mariadb", "int PRIMARY KEY AUTO_INCREMENT")])
def test_a_default_of_another_kind_of_source_is_held_to_not_null(hub, new_odbc, engine, serial):
    source = new_odbc(engine)
    source.add_to(hub)
    source.execute(f"CREATE TABLE t (id {serial}, n int, given int DEFAULT 7)")
    hub.link("t", "id int NOT NULL, n int NOT NULL, given int NOT NULL", primary_key="id")
    assert hub.execute("INSERT INTO t (n, given) SELECT generate_series(1, 3), 0").rowcount == 3
    assert hub.execute("INSERT INTO t (n) VALUES (4)").rowcount == 1
    assert hub.error("INSERT INTO t (given) VALUES (1)", "23502").diag.column_name == "n"
    assert hub.column("SELECT given FROM t ORDER BY id") == [0, 0, 0, 7]
