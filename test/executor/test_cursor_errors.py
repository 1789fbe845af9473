"""A cursor that works ahead still fails only at the FETCH at which one over local tables would."""

import psycopg
import pytest

HUB_OBJECTS = """
    CREATE TABLE numbers AS SELECT generate_series(1, 6) AS n; ANALYZE numbers;
    CREATE TABLE local.items AS SELECT n AS id, 'item ' || n AS name FROM generate_series(1, 10) n;
    CREATE FUNCTION not_four(k int) RETURNS int STABLE LANGUAGE plpgsql
        AS 'BEGIN RETURN (SELECT k + 0 / (n - 4) FROM public.numbers WHERE n = k); END'"""
LOOKUPS = "SELECT n, (SELECT name FROM items WHERE id = not_four(n) LIMIT n) FROM numbers"
SORTED = "SELECT not_four(id) FROM numbers JOIN items ON id = n ORDER BY 1 LIMIT 5"
# Each with the number of rows that come before its error.
FAILING = {
    LOOKUPS: 3,
    SORTED: 0,
    "SELECT count(*) FROM items WHERE id = (SELECT max(not_four(n)) FROM numbers)": 0,
    "SELECT count(*) FROM items JOIN (SELECT not_four(n) FROM numbers OFFSET 0) k(id) USING (id)": 0,
    "SELECT max(id + not_four(4)) FROM items": 0,
    "SELECT n FROM numbers WHERE n < 3 UNION ALL SELECT id FROM items WHERE not_four(4) > 0": 2,
    "SELECT n FROM numbers WHERE n < 3 UNION ALL (SELECT id FROM items LIMIT (SELECT not_four(4)))": 2,
}


@pytest.fixture(params=["postgres", "sqlite", "offload"])
def items(request, hub, new_odbc):
    if request.param == "sqlite":
        source = new_odbc("sqlite")
        source.add_to(hub)
    else:
        source = request.getfixturevalue("source")
    source.execute("CREATE TABLE items (id int PRIMARY KEY, name varchar(20))")
    hub.link("items", "id int, name text", primary_key="id")
    hub.execute(f"CREATE SCHEMA local; {HUB_OBJECTS}")
    hub.execute("INSERT INTO items TABLE local.items")
    hub.execute("SET braid.offload = always" if request.param == "offload" else "SET braid.join_strategy = send_keys")


def fetched_one_by_one(db, begin, query):
    """The rows, and the SQLSTATE of the FETCH that failed."""
    db.execute(f"{begin}; DECLARE unread CURSOR FOR {query}; DECLARE c CURSOR FOR {query}; SAVEPOINT fetching")
    rows = []
    with pytest.raises(psycopg.Error) as failure:
        while row := db.rows("FETCH c"):
            rows += row
    db.execute("ROLLBACK TO fetching")
    assert db.value("SELECT count(*) FROM items") == 10
    db.execute("COMMIT")
    return rows, failure.value.sqlstate


@pytest.mark.parametrize("begin", ["BEGIN", "BEGIN READ ONLY", "BEGIN ISOLATION LEVEL REPEATABLE READ",
                                   "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"])
def test_an_error_waits_for_its_row(hub, items, begin):
    for query, good_rows in FAILING.items():
        rows, sqlstate = fetched_one_by_one(hub, f"{begin}; SET LOCAL search_path = local, public", query)
        assert (len(rows), sqlstate) == (good_rows, "22012"), query
        assert fetched_one_by_one(hub, begin, query) == (rows, sqlstate), query
    assert not hub.notices


def test_the_rows_before_an_error_can_be_read_again(hub, items):
    hub.execute(f"BEGIN ISOLATION LEVEL REPEATABLE READ; DECLARE c SCROLL CURSOR FOR {LOOKUPS}; DELETE FROM items")
    for move, row in (("ABSOLUTE 3", 3), ("PRIOR", 2), ("FIRST", 1), ("RELATIVE 2", 3)):
        assert hub.rows(f"FETCH {move} FROM c") == [(row, f"item {row}")]
    hub.error("FETCH c", "22012")
