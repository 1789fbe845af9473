"""Generated queries on Parquet files: the usual ones, and some on values at which DuckDB and PostgreSQL disagree."""

import random
import shutil

from harness import Database
from harness.database import Row, literal
from harness.files import Lake

from . import odbc
from .awkward_tables import COLUMNS, VALUES
from .cases import Case, generate_case
from .choices import Choices
from .schema import Table
from .world import SERVERS, Sources, World, copy_into

DUCKDB_TYPES = {"text[]": "text", "int[]": "text", "jsonb": "text", "char(4)": "text"}
MORE_VALUES = {"date": ["0044-03-15 BC", "12345-01-01", "infinity", "-infinity"],
               "timestamp": ["0001-12-31 23:59:59.5 BC", "12345-01-31 00:00:00", "infinity", "-infinity"],
               "timestamptz": ["1883-11-18 19:59:59+00", "2724-03-09 10:30:00+00", "2724-11-02 08:59:59+00",
                               "infinity"],
               "text": ["e\u0301", "a\nb", "a.b", "  x "]}
MORE_FORMS = {
    "int": ["strpos({text}, {text})", "length({char})", "octet_length({text})", "ascii({text})", "length({bytes})"],
    "text": ["reverse({text})", "initcap({text})", "upper({text} COLLATE \"tr-x-icu\") COLLATE \"C\"",
             "replace({text}, {text}, {text})", "split_part({text}, 'b', -1)", "substr({text}, {int} % 4, 2)",
             "left({text}, {int} % 4)", "right({text}, {int} % 4)", "lpad({text}, 5, {text})", "md5({bytes})",
             "concat({char}, {int}, {text})", "btrim({text}, {text})", "({text})::varchar(2)", "({uuid})::text",
             "translate({text}, 'abé', {text})", "regexp_replace({text}, '[a-cé]+', '-', 'g')",
             "to_char({instant}, '{format}')"],
    "char": ["({text})::char(4)"],
    "date": ["({instant})::date", "({date} - 400)"],
    "timestamp": ["({instant})::timestamp", "({instant} AT TIME ZONE 'Australia/Lord_Howe')",
                  "({timestamp} + interval '1 month -1 day 1.5 s')", "({date} - interval '13 months')"],
    "instant": ["({timestamp})::timestamptz", "({instant} + interval '1 day')", "({instant} - interval '8 months 1 h')",
                "({timestamp} AT TIME ZONE 'America/Los_Angeles')", "date_trunc('month', {date})",
                *(f"date_trunc('{unit}', {{instant}})" for unit in ("week", "day", "hour", "second"))],
    "boolean": ["({text} LIKE {text} || '%')", "({char} LIKE {pattern})", "({text} ~ '^(a|Z).*[^c]$')",
                "({text} !~* 'b\\w?')", "({text} COLLATE \"en-x-icu\" < {text})", "({instant} < {timestamp})",
                "({timestamp} - {timestamp} > interval '1 month -1 day')", "({int} <> 0 AND 7 / {int} > 1)",
                "({int} > ALL (SELECT z.i FROM beside z WHERE z.id < x.id % 4))",
                "({date} = (SELECT z.day FROM beside z WHERE z.id = x.i))",
                "({text} NOT IN (SELECT z.v FROM beside z WHERE z.id % 9 = x.id AND z.id < 30))"],
}


def cell(hub_type: str, value: str | None) -> str:
    """DuckDB's literal for a value as PostgreSQL prints it."""
    if value is None:
        return "NULL"
    if hub_type == "bytea":
        return f"unhex('{value[2:]}')"
    if hub_type.startswith(("date", "timestamp")) and value.endswith(" BC"):
        value = f"{value[:10]} (BC){value[10:-3]}"
    return literal(value)


def write_parquet(lake: Lake, name: str, columns: dict[str, str], rows: list[Row]) -> None:
    casts = ", ".join(f"CAST(\"{column}\" AS {DUCKDB_TYPES.get(hub_type, hub_type)}) AS \"{column}\""
                      for column, hub_type in columns.items())
    listed = ", ".join(f"({', '.join(map(cell, columns.values(), row))})" for row in rows or [(None,) * len(columns)])
    names = ", ".join(f'"{column}"' for column in columns)
    lake.parquet(f"{name}.parquet", f"SELECT {casts} FROM (VALUES {listed}) v({names}) LIMIT {len(rows)}")


class FileSources(Sources):
    def __init__(self) -> None:
        self.lakes = {name: Lake() for name in SERVERS}

    def add_server(self, hub: Database, name: str, **settings: object) -> None:
        self.lakes[name].serve(hub, name)

    def store(self, server: str, name: str, table: Table, rows: list[Row]) -> None:
        columns = {column.split()[0]: column.split()[1] for column in table.columns}
        # Only a folder takes new rows.
        shutil.rmtree(self.lakes[server].path / name, ignore_errors=True)
        write_parquet(self.lakes[server], f"{name}/rows", columns, rows)

    def close(self) -> None:
        pass


def add_awkward_files(world: World) -> None:
    """`near` and `beside` are files, and `far` is on the hub, which sends its keys or rows."""
    assert isinstance(world.sources, FileSources)
    draw = random.Random(f"awkward {world.seed}")
    columns = {"id": "int", **COLUMNS}
    shape = ", ".join(f"{column} {hub_type}" for column, hub_type in columns.items())
    held = [[None, *VALUES[hub_type], *MORE_VALUES.get(hub_type, [])] for hub_type in COLUMNS.values()]
    for name, size in (("near", draw.choice([20, 150])), ("beside", draw.choice([20, 100])), ("far", 80)):
        rows: list[Row] = [(str(number), *(draw.choice(values) for values in held)) for number in range(size)]
        twins = {"local": rows, "mirror": rows[::-1]}
        if name == "far":
            twins["public"] = rows
        else:
            write_parquet(world.sources.lakes["edw"], name, columns, rows)
            world.hub.execute(f"CREATE FOREIGN TABLE {name} ({shape}) SERVER edw OPTIONS (primary_key 'id')")
        for schema, ordered in twins.items():
            world.hub.execute(f"CREATE TABLE {schema}.{name} ({shape})")
            copy_into(world.hub, f"{schema}.{name}", ordered)
            world.hub.execute(f"ANALYZE {schema}.{name}")


class AwkwardForDuckDB(odbc.Awkward):
    forms = {kind: forms + MORE_FORMS.get(kind, []) for kind, forms in odbc.FORMS.items()}
    share_of_deletes = 0


def generate_file_case(choose: Choices) -> Case:
    if choose.chance(0.6):
        return generate_case(choose)
    return odbc.generate_awkward_case(AwkwardForDuckDB(choose))
