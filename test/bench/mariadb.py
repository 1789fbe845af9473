"""braid_odbc beside mysql_fdw, on the same MariaDB tables."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

from harness import Database, options
from harness.machine import HOST
from harness.odbc import MariaDB, MariaDBSource

from .lab import BRAID, Lab
from .measure import check, milliseconds, print_table, timed

COLUMNS = [("id", "bigint"), ("day", "date"), ("store", "int"), ("item", "int"), ("quantity", "int"),
           ("amount", "numeric(9,2)"), ("channel", "varchar(12)"), ("note", "varchar(40)")]
SHAPE = ", ".join(map(" ".join, COLUMNS))
FETCH_SIZES = (100, 1000, 10000)
LOOKUPS = 1000


def load(source: MariaDBSource, rows: int) -> None:
    def numbered(first: int, last: int) -> str:
        return f"""SELECT seq, DATE '2025-01-01' + INTERVAL seq % 700 DAY, seq % 50, seq % 9973, seq % 7,
                       seq % 100000 / 100, ELT(1 + seq % 3, 'store', 'online', 'phone'), MD5(seq)
                   FROM seq_{first}_to_{last}"""

    source.execute(f"CREATE TABLE inserted ({SHAPE}, PRIMARY KEY (id))")
    for name, first, last in (("sales", 1, rows), ("early", 1, rows // 2), ("late", rows // 2 + 1, rows)):
        source.execute(f"CREATE TABLE {name} LIKE inserted; INSERT INTO {name} {numbered(first, last)}; "
                       f"ANALYZE TABLE {name}")


def declare(db: Database, rows: int, **settings: object) -> None:
    db.execute(f"CREATE TABLE split ({SHAPE}) PARTITION BY RANGE (id)")
    shapes = {"sales": f"({SHAPE})", "inserted": f"({SHAPE})",
              "early": f"PARTITION OF split FOR VALUES FROM (MINVALUE) TO ({rows // 2 + 1})",
              "late": f"PARTITION OF split FOR VALUES FROM ({rows // 2 + 1}) TO (MAXVALUE)"}
    for name, shape in shapes.items():
        db.execute(f"CREATE FOREIGN TABLE {name} {shape} SERVER source {options(**settings)}")


def engines(lab: Lab, source: MariaDBSource, rows: int) -> tuple[Database, Database]:
    ours, theirs = (lab.keep(lab.hub.create_database(name)) for name in ("braid_odbc", "mysql_fdw"))
    ours.execute("CREATE EXTENSION braid_fdw")
    source.add_to(ours)
    declare(ours, rows, primary_key="id")
    ours.execute("ANALYZE sales, split")
    theirs.execute(f"""
        CREATE EXTENSION mysql_fdw; SET enable_partitionwise_aggregate = on;
        CREATE SERVER source FOREIGN DATA WRAPPER mysql_fdw
            {options(host=HOST, port=source.server.port, fetch_size=100)};
        CREATE USER MAPPING FOR CURRENT_USER SERVER source {options(username='braid', password=MariaDB.password)}""")
    declare(theirs, rows, dbname=source.schema)
    return ours, theirs


def run_mariadb(lab: Lab, sales: int) -> None:
    if not lab.engines[BRAID].rows("SELECT FROM pg_available_extensions WHERE name = 'mysql_fdw'"):
        print("\nThis PostgreSQL has no mysql_fdw, so MariaDB is left out.")
        return
    rows, batches = sales // 3, itertools.count()
    keys = random.Random(1).choices(range(1, rows + 1), k=LOOKUPS)

    def insert(db: Database) -> int:
        first = next(batches) * rows
        return db.execute(f"""
            INSERT INTO inserted SELECT {first} + n, DATE '2025-01-01' + n % 700, n % 50, n % 9973, n % 7,
                n % 100000 / 100.0, 'store', md5(n::text)
            FROM generate_series(1, {rows // 20}) n""").rowcount

    # OFFSET 0 and the whole row keep every column crossing the link, and none reaching the client.
    tasks: dict[str, tuple[Callable[[Database], Any], int]] = {
        f"scan of {rows:,} rows of 8 columns": (lambda db: db.rows(
            "SELECT count(s), sum(amount) FROM (SELECT * FROM sales WHERE random() >= 0 OFFSET 0) s"), 1),
        f"insert of {rows // 20:,} rows": (insert, 1),
        "grouped sum over two partitions": (lambda db: db.rows("SELECT store, sum(amount) FROM split GROUP BY 1"), 1),
        "key lookup": (lambda db: [db.rows(f"SELECT * FROM sales WHERE id = {key}")[0] for key in keys], LOOKUPS),
    }

    def measure(ours: Database, theirs: Database) -> Iterator[list[object]]:
        for name, (task, repeats) in tasks.items():
            our_time, our_answer = timed(lambda: task(ours))
            results = {}
            for fetch_size in FETCH_SIZES if task is not insert else FETCH_SIZES[:1]:
                theirs.execute(f"ALTER SERVER source OPTIONS (SET fetch_size '{fetch_size}')")
                results[fetch_size] = timed(lambda: task(theirs))
            best = min(results, key=lambda size: results[size][0])
            their_time, their_answer = results[best]
            check(name, {BRAID: our_answer, "mysql_fdw": their_answer})
            yield [name, milliseconds(our_time / repeats), milliseconds(their_time / repeats), best,
                   f"{their_time / our_time:.1f}"]

    with MariaDB("--innodb-buffer-pool-size=1G", "--innodb-log-file-size=512M") as server:
        source = MariaDBSource(server)
        load(source, rows)
        print_table("MariaDB", ["", "Braid, ms", "mysql_fdw, ms", "its best fetch_size", "times as fast"],
                    measure(*engines(lab, source, rows)))
