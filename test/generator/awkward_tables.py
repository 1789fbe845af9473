"""Tables of values at which engines disagree, stored, indexed and viewed in a way that a world's seed decides."""

import random

from harness.database import Row
from harness.odbc import OdbcSource

from .storage import UNUSUAL, Storage, as_bytes
from .world import World, copy_into

TEXTS = ["abc", "ABC", "abc ", "ábc", "", " ", "e", "É", "ß", "ss", "😀", "😎", "a\\b", "it's", "a%", "a_c", "a*[", "10",
         "9", "Z", "$1", "?", "a\tb", "ab😀", "ab\t", "ch", "Abcdefg", "İb", "Ib", "b\u212a", "bk"]
VALUES = {
    "int": ["0", "1", "-1", "2", "7", "-7", "100", "127", "-128", "300", "65535", "2147483647", "-2147483648"],
    "bigint": ["0", "3", "-3", "7", "255", "9007199254740993", "9223372036854775807", "-9223372036854775808",
               "4000000000"],
    "numeric(12,2)": ["0.00", "0.10", "0.20", "0.30", "7.00", "-2.50", "2.50", "2.54", "-0.01", "9999999999.99"],
    "numeric(9,4)": ["0.0000", "0.1000", "0.1004", "2.5000", "-2.5050", "1.0050", "1.0100", "99999.9999"],
    "varchar(9)": TEXTS,
    "text": [*TEXTS, "x" * 1500 + "a", "x" * 1500 + "b"],
    "char(4)": ["ab", "AB", "a", "", "é", "ab c"],
    "date": ["0001-01-01", "1969-12-31", "2024-01-31", "2024-02-29", "2023-12-31", "2024-03-10", "9999-12-31"],
    # In Los Angeles the clocks skipped 2024-03-10 02:30, and showed 2024-11-03 01:30 twice.
    "timestamp": ["0001-01-01 00:00:00", "2024-01-31 00:00:00", "2024-01-31 23:59:59.999999", "2023-12-31 12:00:00.5",
                  "2023-12-31 12:00:00", "2023-12-31 12:00:01", "2024-03-10 02:30:00", "2024-03-10 03:10:00",
                  "2024-03-10 03:30:00", "2024-11-03 01:30:00", "2021-01-03 09:05:07", "1969-12-31 23:59:59",
                  "9999-12-31 23:59:59.999999"],
    "timestamptz": ["2024-01-31 00:00:00+00", "2024-01-31 00:00:00.4+00", "2024-01-31 08:00:00+00",
                    "2024-03-10 10:20:00+00", "2024-03-10 10:30:00+00", "2024-11-03 08:30:00+00",
                    "2024-11-03 09:30:00+00"],
    "boolean": ["true", "false"],
    "float8": ["0", "0.1", "-2.5", "1e+300", "0.30000000000000004", "5e-30"],
    "float4": ["0.1", "16777216", "1.2345678", "-3.5"],
    "bytea": ["\\x", "\\x00", "\\x0001", "\\x6162", "\\x4142", "\\x616200", "\\x616220", "\\xfffe"],
    "uuid": ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "00000000-0000-0000-0000-000000000000",
             "0f000000-0000-1000-8000-ffffffffffff", "f0000000-0000-1000-8000-000000000001"],
}
COLUMNS = dict(zip(["i", "b", "d", "q", "v", "t", "c", "day", "ts", "at", "flag", "f", "r", "bin", "u"], VALUES))
COLUMNS["k"] = "varchar(9)"  # always 'abc', so a view can give it as a constant
INDEXES = ["i", "b", "d", "q", "v", "c", "day", "ts", "at", "f", "bin", "u", "i, ts", "i, day", "b, i", "v, d",
           "day, v", "ts, q", "d, at", "i, b"]
# The rows of `near` and `beside`. An engine shuns its indexes on a few, and a join of many with many is slow.
SIZES = [(20, 20), (300, 20), (20, 400), (100, 100)]
# A view's quotient has more digits than it shows.
COMPUTED = {"k": "'abc'", "q": "q + 1 / 30000", "v": "CASE WHEN id >= 0 THEN v END", "i": "coalesce(i, NULL)"}
PLAIN_TYPES = {"bytea": {"mariadb": "varbinary(9)", "mysql": "varbinary(9)", "sqlite": "blob"},
               "uuid": {"mysql": "char(36)", "sqlite": "text"}}

# Gives the rows that a DELETE leaves, and takes it back.
SURVIVORS = """
    CREATE FUNCTION survivors(condition text) RETURNS int[] LANGUAGE plpgsql AS $$
    DECLARE ids int[];
    BEGIN
        EXECUTE 'DELETE FROM far x WHERE ' || condition;
        EXECUTE 'SELECT array_agg(id ORDER BY id) FROM far' INTO ids;
        RAISE SQLSTATE 'P0099';
    EXCEPTION WHEN SQLSTATE 'P0099' THEN
        RETURN ids;
    END $$"""


def choose_storage(source: OdbcSource, hub_type: str, draw: random.Random) -> Storage:
    unusual = UNUSUAL[source.engine].get(hub_type, [])
    if unusual and draw.random() < 0.7:
        return draw.choice(unusual)
    name = PLAIN_TYPES.get(hub_type, {}).get(source.engine, source.column_type(hub_type))
    if hub_type == "bytea" and source.engine != "postgresql":
        return Storage(name, (as_bytes,))
    return Storage(name, (lambda value: source.cell(hub_type, value),))


def store_table(source: OdbcSource, name: str, size: int, is_view: bool, draw: random.Random) -> list[Row]:
    """Gives the rows as the hub should see them."""
    storages = {column: choose_storage(source, hub_type, draw) for column, hub_type in COLUMNS.items()}
    storages["k"] = Storage("varchar(9)", (lambda value: "'abc'" if value == "abc" else None,), ())
    held = {column: [value for value in (None, *VALUES[COLUMNS[column]]) if storage.literals(value)]
            for column, storage in storages.items()}
    rows: list[Row] = [(str(number), *(draw.choice(values) for values in held.values())) for number in range(size)]
    cells = ", ".join("(" + ", ".join([number, *(draw.choice(storage.literals(value))
                                                 for storage, value in zip(storages.values(), values))]) + ")"
                      for number, *values in rows)
    is_mysql = source.engine in ("mariadb", "mysql")
    shape = ", ".join(f"{column} {storage.type}" for column, storage in storages.items())
    table = f"{name}_stored" if is_view else name
    script = [f"CREATE TABLE {table} (id int PRIMARY KEY, {shape})", f"INSERT INTO {table} VALUES {cells}"]
    script += [f"CREATE INDEX {table}_{number} ON {table} ({columns})"
               for number, columns in enumerate(draw.sample(INDEXES, draw.choice([0, 8, 14])))]
    script.append(f"ANALYZE {'TABLE ' * is_mysql}{table}")
    if is_view:
        computed = COMPUTED if is_mysql else {"k": "CAST('abc' AS varchar(9))"}
        outputs = ", ".join(f"{computed.get(column, column)} AS {column}" for column in COLUMNS)
        script.append(f"CREATE VIEW {name} AS SELECT id, {outputs} FROM {table}")
    source.execute(";\n".join(script))
    return rows


def add_tables(world: World, engines: dict[str, OdbcSource], leftovers: dict[str, str]) -> None:
    """`near` and `beside` are on one server, and `far` is on another. `leftovers` has the SQL that drops each."""
    draw = random.Random(f"awkward {world.seed}")
    shape = ", ".join(f"{column} {hub_type}" for column, hub_type in {"id": "int", **COLUMNS}.items())
    sizes = (*draw.choice(SIZES), 30)
    for (name, server), size in zip((("near", "edw"), ("beside", "edw"), ("far", "crm")), sizes):
        source = engines[server]
        is_view = name != "far" and draw.random() < 0.3
        source.execute(leftovers.get(name, "SELECT 1"))
        leftovers[name] = f"DROP VIEW {name}; DROP TABLE {name}_stored" if is_view else f"DROP TABLE {name}"
        rows = store_table(source, name, size, is_view, draw)
        world.hub.execute(f"CREATE FOREIGN TABLE {name} ({shape}) SERVER {server} OPTIONS (primary_key 'id')")
        for schema, ordered in (("local", rows), ("mirror", rows[::-1])):
            world.hub.execute(f"CREATE TABLE {schema}.{name} ({shape})")
            copy_into(world.hub, f"{schema}.{name}", ordered)
            world.hub.execute(f"ANALYZE {schema}.{name}")
        if draw.random() < 0.6:  # which also tells the hub of the indexes
            world.hub.execute(f"ANALYZE {name}")
    world.hub.execute(SURVIVORS)
