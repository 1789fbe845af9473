"""Evaluates calls in one database."""

from dataclasses import dataclass, field

import psycopg

from harness import Database

from .calls import COLLATABLE, Call, sql_type
from .values import quoted

# For each input, the result's text. All errors count as one result. None: the database cannot hold the input.
Outcomes = list[str | None]
FAILED = "!"

PROBE_SQL = """
    CREATE OR REPLACE FUNCTION pg_temp.probe(inputs text[]) RETURNS text LANGUAGE plpgsql AS $body$
    DECLARE
        input text[];
        outcome text;
        outcomes text[];
    BEGIN
        FOREACH input SLICE 1 IN ARRAY inputs LOOP
            BEGIN
                outcome := encode(convert_to(ROW({expression})::text, 'UTF8'), 'escape');
            EXCEPTION WHEN OTHERS THEN
                outcome := '!';
            END;
            outcomes := array_append(outcomes, CASE WHEN length(outcome) > 100 THEN md5(outcome) ELSE outcome END);
        END LOOP;
        RETURN array_to_string(outcomes, '<next>');
    END $body$"""


@dataclass
class Trial:
    """A session, and the collation that it gives to text arguments."""
    db: Database
    collation: str = "default"
    readable: dict[tuple[str, str], bool] = field(default_factory=dict)

    def can_hold(self, type_name: str, value: str) -> bool:
        if (type_name, value) not in self.readable:
            try:
                self.db.execute(f"SELECT %s::text::{sql_type(type_name)} IS NULL", [value])
                self.readable[type_name, value] = True
            except (psycopg.DataError, psycopg.ProgrammingError, psycopg.NotSupportedError):
                self.readable[type_name, value] = False
        return self.readable[type_name, value]

    def argument(self, index: int, type_name: str) -> str:
        collation = f' COLLATE "{self.collation}"' if type_name.removeprefix("_") in COLLATABLE else ""
        return f"(input[{index + 1}]::{sql_type(type_name)}{collation})"

    def outcomes(self, call: Call) -> Outcomes:
        held = [row for row in call.inputs if all(map(self.can_hold, call.types, row))]
        if not held:
            return [None] * len(call.inputs)
        expression = call.sql.format(*(self.argument(index, name) for index, name in enumerate(call.types)))
        self.db.execute(PROBE_SQL.format(expression=expression))
        inputs = ",".join("{" + ",".join(map(quoted, row or ("",))) + "}" for row in held)
        results = self.db.value("SELECT pg_temp.probe(%s::text::text[])", ["{" + inputs + "}"]).split("<next>")
        return list(map(dict(zip(held, results, strict=True)).get, call.inputs))
