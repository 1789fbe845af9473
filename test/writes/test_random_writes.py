"""Random writes, each run on foreign tables and on local twins, must report and leave the same rows."""

import os
import random
from collections import Counter

import psycopg
import pytest

COLUMNS = "id int NOT NULL, k int, v numeric(8, 2), s varchar(12)"
TABLES = ("plain", "keyed", "shown", "split", "mixed")
SEEDS = range(int(os.environ.get("BRAID_WRITE_SEEDS", "3")))


@pytest.fixture
def twins(hub, source):
    """The schema `local` has a twin of each table. Every partition's remote table also holds a hidden row."""
    hub.execute("""CREATE SCHEMA local;
        CREATE FUNCTION on_hub(int) RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END'""")
    source.execute(f"""CREATE TABLE plain ({COLUMNS}); CREATE TABLE keyed ({COLUMNS}, PRIMARY KEY (id));
        CREATE TABLE behind ({COLUMNS}, PRIMARY KEY (id)); CREATE VIEW shown AS TABLE behind""")
    hub.link("plain", COLUMNS)
    for name in ("keyed", "shown"):
        hub.link(name, COLUMNS, primary_key="id")
    for name in ("split", "mixed"):
        hub.execute(f"CREATE TABLE {name} ({COLUMNS}) PARTITION BY LIST ((id % 2))")
        for rest in (0, 1):
            part = f"{name}{rest}"
            source.execute(f"CREATE TABLE {part} ({COLUMNS}); INSERT INTO {part} VALUES ({1 - rest}, 1, 1, 'hidden')")
            bound = f"{part} PARTITION OF {name} FOR VALUES IN ({rest})"
            hub.execute(f"CREATE TABLE {bound}" if part == "mixed1" else f"CREATE FOREIGN TABLE {bound} SERVER source")
    for name in TABLES:
        hub.execute(f"CREATE TABLE local.{name} ({COLUMNS}{', PRIMARY KEY (id)' * (name in ('keyed', 'shown'))})")
    hub.execute("ANALYZE keyed")


class Statements:
    """{0} stands for the schema."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.next_id = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def table(self):
        return "{0}." + self.pick(*TABLES)

    def condition(self):
        n = self.random.randrange(7)
        simple = self.pick(f"t.k = {n}", f"t.k < {n}", "t.k IS NULL", f"t.id % 7 = {n}", f"on_hub(t.k) > {n}",
                           f"t.s LIKE '%{n}%'", f"t.id = {self.random.randrange(self.next_id + 1)}", "false", "true",
                           f"t.k IN (SELECT k + 1 FROM {self.table()} WHERE id % 7 = {n})",
                           f"NOT EXISTS (SELECT FROM {self.table()} o WHERE o.k = t.k AND o.id > t.id)",
                           f"t.v > (SELECT avg(v) FROM {self.table()})")
        return f"({simple} {self.pick('AND', 'OR')} {self.condition()})" if self.random.random() < 0.3 else simple

    def insert(self):
        count, first = self.pick(1, 3, 20, 20, 600), self.next_id
        self.next_id += count
        rows = self.pick(
            f"SELECT n, nullif(n % 7, 6), n / 3.0, n || '''' FROM generate_series({first}, {first + count - 1}) n",
            f"VALUES ({first}, NULL, 1.005, 'é\\')",
            f"SELECT {first - 1} + row_number() OVER (ORDER BY id), k, v, s FROM {self.table()} t "
            f"WHERE {self.condition()} ORDER BY id LIMIT {count}")
        return f"INSERT INTO {self.table()} AS t {rows}"

    def join(self, word):
        other = self.pick(self.table(), f"(SELECT k, max(id) % 5 AS id FROM {self.table()} GROUP BY k)")
        joined = f"{word} {other} j WHERE j.k = t.k AND j.id % {self.pick(2, 50)} = 0 AND"
        return self.pick("WHERE", "WHERE", joined)

    def update(self):
        values = self.random.sample([
            self.pick("k = (t.k + 1) % 7", "k = NULL", "k = on_hub(t.id) % 7", "k = 6 / (t.k - 3)"),
            self.pick("v = t.v + 0.125", f"v = (SELECT min(o.v) FROM {self.table()} o WHERE o.id = t.id + 1)"),
            self.pick("s = t.s || 'x'", "s = 'it''s'", "s = t.k")], self.pick(1, 2, 3))
        return f"UPDATE {self.table()} t SET {', '.join(values)} {self.join('FROM')} {self.condition()}"

    def delete(self):
        return f"DELETE FROM {self.table()} t {self.join('USING')} t.id % 3 <> {self.pick(0, 1)} AND {self.condition()}"

    def any(self):
        write = self.pick(self.insert, self.insert, self.update, self.update, self.delete)()
        return write + self.pick("", "", " RETURNING t.*", " RETURNING on_hub(t.id), t.s || t.v")


def outcome(db, statement):
    try:
        with db.transaction():
            cursor = db.execute(statement)
            return cursor.statusmessage, Counter(cursor.fetchall() if cursor.description else [])
    except psycopg.DataError:
        return "a data error"


@pytest.mark.parametrize("seed", SEEDS)
def test_writes_match_local_tables(hub, source, twins, seed):
    statements = Statements(seed)
    everything = " UNION ALL ".join(f"SELECT '{name}', * FROM {{0}}.{name}" for name in TABLES)
    for _ in range(12):
        hub.execute(f"BEGIN ISOLATION LEVEL {statements.pick('READ COMMITTED', 'REPEATABLE READ')}")
        hub.execute(f"SET LOCAL braid.disabled_rules = '{statements.pick('', '', 'send_whole_writes', 'all')}'")
        for _ in range(6):
            statement = statements.any()
            hub.execute("SAVEPOINT before")
            got, right = (outcome(hub, statement.format(schema)) for schema in ("public", "local"))
            # Whether a value that fails is computed for a row that a join then drops depends on the plan.
            if "a data error" in (got, right) and "FROM {0}" in statement.replace("USING", "FROM"):
                hub.execute("ROLLBACK TO before")
                continue
            assert got == right, statement
            assert outcome(hub, everything.format("public")) == outcome(hub, everything.format("local")), statement
        hub.execute(statements.pick("COMMIT", "COMMIT", "COMMIT", "ROLLBACK"))
    assert source.value("SELECT count(*) FROM (TABLE split0 UNION ALL TABLE split1) t WHERE s = 'hidden'") == 2
