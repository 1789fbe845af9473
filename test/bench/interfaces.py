"""The ways in which a client asks a query. Each gives the work to time, whose result reads the answer afterwards."""

from collections.abc import Callable
from typing import Any

from harness import Database
from harness.database import literal

from .lab import Lab

Answer = Callable[[], Any]
Work = Callable[[], Answer]


def simple(lab: Lab, db: Database, sql: str) -> Work:
    return lambda: db.execute(sql).fetchall


def prepared(lab: Lab, db: Database, sql: str) -> Work:
    db.execute(f"DEALLOCATE ALL; PREPARE question AS {sql}")
    return simple(lab, db, "EXECUTE question")


def cursor(lab: Lab, db: Database, sql: str) -> Work:
    def work() -> Answer:
        db.execute(f"BEGIN; DECLARE question CURSOR FOR {sql}")
        batches = [db.execute("FETCH 1000 question")]
        while batches[-1].rowcount == 1000:
            batches.append(db.execute("FETCH 1000 question"))
        db.execute("COMMIT")
        return lambda: [row for batch in batches for row in batch]
    return work


def copy(lab: Lab, db: Database, sql: str) -> Work:
    file = lab.hub.file(f"{db.name}.copy")

    def work() -> Answer:
        db.execute(f"COPY ({sql}) TO {literal(file)}")
        return lambda: [(line,) for line in file.read_text().splitlines()]
    return work


def function(lab: Lab, db: Database, sql: str) -> Work:
    db.execute(f"""
        CREATE OR REPLACE FUNCTION question() RETURNS numeric LANGUAGE plpgsql STABLE AS $$
        DECLARE result record; digest numeric := 0;
        BEGIN
            FOR result IN {sql} LOOP digest := digest + hashtextextended(result::text, 0); END LOOP;
            RETURN digest;
        END $$""")
    return simple(lab, db, "SELECT question()")


INTERFACES = {interface.__name__: interface for interface in (simple, prepared, cursor, copy, function)}
