"""Row-by-row writes to a table whose own foreign keys or triggers change rows that the statement has yet to reach."""

import pytest

JOINED = "DELETE FROM tree USING wanted WHERE wanted.id = tree.id"


@pytest.fixture
def tree(hub, source):
    def create(key, action, extra=""):
        source.execute(f"""CREATE TABLE tree (id int {key}, parent int REFERENCES tree (id) {action});
            INSERT INTO tree VALUES (1, NULL), (2, 1), (3, 2); {extra}""")
        hub.execute("""IMPORT FOREIGN SCHEMA public FROM SERVER source INTO public;
            CREATE TABLE wanted AS SELECT generate_series(1, 3) AS id""")
    return create


def test_rows_that_a_cascade_deletes_are_counted(hub, source, tree):
    tree("PRIMARY KEY", "ON DELETE CASCADE")
    hub.error(f"{JOINED} RETURNING tree.id", "27000")
    assert hub.execute(JOINED).rowcount == 3
    assert source.rows("TABLE tree") == []


def test_a_row_that_has_left_its_address_is_not_passed_over(hub, source, tree):
    tree("UNIQUE", "ON DELETE SET NULL")
    hub.error(JOINED, "27000")
    assert source.value("SELECT count(*) FROM tree") == 3
    assert hub.execute("DELETE FROM tree WHERE id = ANY (ARRAY(TABLE wanted))").rowcount == 3


def test_a_row_that_is_joined_twice_is_changed_once(hub, source, tree):
    tree("UNIQUE", "ON UPDATE CASCADE")
    assert hub.execute("UPDATE tree SET parent = NULL FROM wanted WHERE wanted.id >= tree.id").rowcount == 3


def test_a_trigger_may_still_skip_rows(hub, source, tree):
    tree("PRIMARY KEY", "ON DELETE CASCADE", """
        CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER keep BEFORE DELETE ON tree FOR EACH ROW EXECUTE FUNCTION keep()""")
    assert hub.execute(JOINED).rowcount == 0
    assert hub.rows(f"{JOINED} RETURNING tree.id") == []
