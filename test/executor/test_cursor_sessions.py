"""Sessions with cursors, savepoints and failures give what they give on local tables, however the source is reached."""

import psycopg
import pytest

FUNCTIONS = """
CREATE TABLE numbers AS SELECT generate_series(1, 12) AS n;
CREATE FUNCTION on_hub(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
CREATE FUNCTION look_up(int) RETURNS text STABLE LANGUAGE plpgsql
    AS 'BEGIN RETURN (SELECT name FROM items WHERE id = $1); END';
CREATE FUNCTION careful(int) RETURNS int STABLE LANGUAGE plpgsql AS
    'BEGIN RETURN (SELECT 100 / (id - 3) FROM items WHERE id = $1);
     EXCEPTION WHEN division_by_zero THEN RETURN -1; END';
CREATE FUNCTION bump(int) RETURNS text LANGUAGE plpgsql AS
    'BEGIN UPDATE items SET name = name || ''+'' WHERE id = $1 + 1; RETURN look_up($1); END';
CREATE FUNCTION opened(c refcursor) RETURNS refcursor LANGUAGE plpgsql AS
    'BEGIN OPEN c FOR SELECT n, (SELECT name FROM items WHERE id = on_hub(n) LIMIT n) FROM numbers; RETURN c; END';
CREATE FUNCTION walk() RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE one record;
BEGIN
    FOR one IN SELECT n, (SELECT name FROM items WHERE id = on_hub(n) LIMIT n) FROM numbers LOOP
        BEGIN
            UPDATE items SET name = 'walked' WHERE id > one.n;
            INSERT INTO items VALUES (one.n + 8, 'new');
        EXCEPTION WHEN unique_violation THEN NULL;
        END;
        RETURN NEXT one.name;
    END LOOP;
END $$"""
LOOKUPS = "SELECT n, (SELECT name FROM items WHERE id = on_hub(n) LIMIT n) FROM numbers"
ALL = "SELECT * FROM items ORDER BY id"
WRITE = "UPDATE items SET name = 'first' WHERE id < 5"
SESSIONS = [
    ["BEGIN", f"DECLARE c SCROLL CURSOR WITH HOLD FOR {LOOKUPS}", "FETCH 3 c", "DELETE FROM items", "COMMIT",
     "FETCH BACKWARD 2 c", "FETCH ALL c"],
    ["BEGIN", WRITE, f"DECLARE c SCROLL CURSOR WITH HOLD FOR {ALL}", "FETCH 3 c", "DELETE FROM items",
     "FETCH FIRST c", "COMMIT", "FETCH ALL c"],
    ["BEGIN", f"DECLARE c CURSOR FOR {ALL}", "DELETE FROM items WHERE id > 3", "FETCH 2 c", ALL, "FETCH ALL c"],
    ["SELECT * FROM walk()", ALL],
    ["BEGIN", WRITE, "SELECT * FROM walk()", ALL],
    ["SELECT id, name, bump(id) FROM (SELECT * FROM items ORDER BY id) i", ALL],
    ["BEGIN", "SELECT opened('c')", WRITE, "SAVEPOINT a", "SELECT opened('d')", "FETCH 2 c", "FETCH 2 d",
     "TRUNCATE items", "ROLLBACK TO a", "ALTER TABLE items ADD extra int", "ROLLBACK TO a", "FETCH ALL c", ALL],
    ["BEGIN", "SAVEPOINT a", WRITE, "SAVEPOINT b", f"DECLARE c CURSOR FOR {LOOKUPS}", "RELEASE b", "SAVEPOINT b",
     "DELETE FROM items", "INSERT INTO items VALUES (1), (1)", "ROLLBACK TO b", "FETCH 3 c", "RELEASE a",
     "DELETE FROM items", "FETCH ALL c"],
    ["BEGIN", WRITE, f"DECLARE c CURSOR FOR {LOOKUPS}", "SAVEPOINT a", "SELECT id FROM items WHERE id = 1 FOR UPDATE",
     "FETCH 2 c", "ROLLBACK TO a", "DELETE FROM items", "FETCH ALL c"],
    ["BEGIN ISOLATION LEVEL REPEATABLE READ", f"DECLARE c CURSOR FOR {LOOKUPS}", "SAVEPOINT a", "DELETE FROM items",
     "FETCH 2 c", "SELECT 1 / 0", "ROLLBACK TO a", WRITE, "FETCH ALL c", ALL],
]
# A function reads after a write that its query must not see.
MAY_BE_REFUSED = [
    ["SELECT bump(n), look_up(n) FROM numbers", ALL],
    ["BEGIN", "DECLARE c CURSOR FOR SELECT look_up(n) FROM numbers", "SAVEPOINT a", "FETCH c", WRITE, "FETCH c",
     "ROLLBACK TO a", "FETCH c", WRITE, "FETCH ALL c"],
    ["""DO 'DECLARE one record; BEGIN FOR one IN SELECT n, look_up(n) FROM numbers LOOP
        UPDATE items SET name = one.look_up WHERE id = one.n + 1; COMMIT; END LOOP; END'""", ALL],
    ["BEGIN", WRITE, "CREATE TEMP TABLE kept AS SELECT bump(n), look_up(n) FROM numbers", "TABLE kept"],
]
# The error may come from inside a held snapshot.
CATCH_ERRORS = [
    ["BEGIN", WRITE, "SELECT careful(n) FROM numbers", ALL],
    ["BEGIN", "UPDATE items SET name = careful(id)", ALL],
    ["BEGIN", WRITE, "DECLARE c CURSOR FOR SELECT careful(n) FROM numbers", "DELETE FROM items", "FETCH ALL c"],
]


def outcomes(db, session):
    db.execute("CLOSE ALL; DELETE FROM items; INSERT INTO items SELECT n, 'item ' || n FROM generate_series(1, 10) n")
    found = []
    for statement in session:
        try:
            cursor = db.execute(statement)
            found.append(cursor.fetchall() if cursor.description else None)
        except psycopg.Error as error:
            found.append(error.sqlstate)
    db.execute("ROLLBACK")
    return found


@pytest.mark.parametrize("connections", [1, 4])
@pytest.mark.parametrize("route", ["libpq", "postgres", "mariadb", "sqlite"])
def test_sessions(hub, new_source, new_odbc, route, connections):
    local = new_source()
    source = new_source() if route == "libpq" else new_odbc(route)
    hub.add_server("source", source) if route == "libpq" else source.add_to(hub)
    for db in (source, local):
        db.execute("CREATE TABLE items (id int PRIMARY KEY, name varchar(99))")
    hub.link("items", "id int, name text", primary_key="id")
    hub.execute(f"SET braid.connections_per_server = {connections}")
    for db in (hub, local):
        db.execute(FUNCTIONS)
    for session in [*SESSIONS, *MAY_BE_REFUSED, *CATCH_ERRORS]:
        may_be_refused = session in (CATCH_ERRORS if route == "libpq" else MAY_BE_REFUSED)
        for statement, found, expected in zip(session, outcomes(hub, session), outcomes(local, session)):
            if may_be_refused and found == "0A000":
                break
            assert found == expected, (statement, session)
