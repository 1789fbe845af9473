"""Generated queries on sources behind ODBC: the usual ones, and some on values at which engines disagree."""

import re
from collections.abc import Callable

from harness import Database
from harness.database import Row, literal
from harness.odbc import OdbcSource

from .awkward_tables import COLUMNS, VALUES, add_tables
from .cases import Case, generate_case
from .choices import Choices
from .schema import Table
from .world import SERVERS, Sources, World

# Constants that no column of the source could hold.
BEYOND = {"int": ["1.5", "-1.5", "3000000000"], "numeric": ["0.105", "-2.501", "'NaN'::numeric", "1e40", "-1e40"],
          "date": ["DATE 'infinity'", "DATE '0044-03-15 BC'", "TIMESTAMP '2024-01-31 00:00:01'",
                   "TIMESTAMPTZ '2024-01-31 00:00+00'"],
          "timestamp": ["TIMESTAMP '-infinity'", "DATE '2024-01-31'", "DATE '20000-01-01'",
                        "TIMESTAMP '2023-12-31 12:00:00.4'", "TIMESTAMPTZ 'infinity'",
                        *(f"TIMESTAMPTZ '{instant}'" for instant in VALUES["timestamptz"])],
          "instant": ["TIMESTAMPTZ '9999-12-31'", "TIMESTAMPTZ '1900-01-01'", "DATE '2024-01-31'", "DATE 'infinity'",
                      "TIMESTAMP '2024-03-10 02:30'", "TIMESTAMPTZ '2024-01-30 23:59:59.6+00'"],
          "float": ["'NaN'::float8", "'-Infinity'::float8"]}
KINDS = {"int": ["i", "b"], "numeric": ["d", "q"], "text": ["v", "t", "v", "k"], "char": ["c"], "date": ["day"],
         "timestamp": ["ts"], "boolean": ["flag"], "float": ["f", "r"], "instant": ["at"], "bytes": ["bin"],
         "uuid": ["u"]}
PATTERNS = ["a%", "_", "%\\%", "a\\_c", "%*[", "abc", "%!%", "ab%", "c%", "AB_", "1%", "ib", "b_", "abcdef%", "SS"]
FORMATS = ["YYYY-MM", "yyyy-mm-dd hh24:mi:ss.us", "IYYY-IW", 'YY "Q"Q', "Dy, DD Mon", "FMDay FMMonth", "HH12:MI AM",
           "DDD", "YYYYMMDD", "SSSS", "DDth", "MON"]
COLLATIONS = ["", ' COLLATE "en-x-icu"', ' COLLATE "tr-x-icu"']
FORMS: dict[str, list[str]] = {
    "int": ["({int} + {int})", "({int} - {int})", "({int} * 2)", "({int} / 2)", "({int} % 3)", "({int} & -2)",
            "abs({int})", "({int} / nullif({int}, 0))", "length({text})", "({date} - {date})", "(- {int})",
            "({int})::smallint"],
    "numeric": ["({numeric} + {numeric})", "({numeric} - {int})", "({numeric} * {numeric})", "({numeric} % 2)",
                "round({numeric})", "round({numeric}, 1)", "abs({numeric})", "({int})::numeric", "({numeric} / 3)",
                *(f"extract({field} FROM {{date}})" for field in ("year", "quarter", "month", "day", "dow", "doy")),
                *(f"extract({field} FROM {{timestamp}})" for field in ("isodow", "dow", "hour", "minute", "week",
                                                                       "isoyear"))],
    "text": ["({text} || {text})", "substr({text}, 2)", "substr({text}, 0, 3)", "substr({text}, 1, 2)",
             "left({text}, 1)", "right({text}, 2)", "upper({text})", "lower({text})", "btrim({text})", "rtrim({text})",
             "({char})::text", "to_char({timestamp}, '{format}')", "to_char({timestamp}, '{format}')"],
    "char": [],
    "date": ["({timestamp})::date", "({date} + 1)"],
    "timestamp": ["({date})::timestamp",
                  *(f"date_trunc('{unit}', {{timestamp}})"
                    for unit in ("year", "quarter", "month", "week", "day", "hour", "minute"))],
    "boolean": ["({boolean} AND {boolean})", "({boolean} OR {boolean})", "(NOT {boolean})", "({boolean} IS NOT TRUE)",
                *(f"({{text}} {op} {{pattern}})" for op in ("LIKE", "NOT LIKE", "ILIKE") * 2)],
    "float": [],
    "instant": [],
    "bytes": [],
    "uuid": [],
}


class OdbcSources(Sources):
    def __init__(self, create: Callable[[], OdbcSource]) -> None:
        self.engines = {name: create() for name in SERVERS}
        self.leftovers: dict[str, str] = {}

    def add_server(self, hub: Database, name: str, **settings: object) -> None:
        self.engines[name].add_to(hub, name, **settings)

    def store(self, server: str, name: str, table: Table, rows: list[Row]) -> None:
        self.engines[server].store(name, [(column.split()[0], column.split()[1]) for column in table.columns], rows)

    def close(self) -> None:
        for engine in self.engines.values():
            engine.close()


def add_awkward_tables(world: World) -> None:
    assert isinstance(world.sources, OdbcSources)
    add_tables(world, world.sources.engines, world.sources.leftovers)


def may_tie(value: str, kind: str) -> bool:
    """Either of 0.00 and 0.0000 may be the least, or stand for both. Only the result's scale is then dropped."""
    return kind == "numeric" and bool(re.search("CASE|coalesce|greatest|least", value))


class Awkward:
    forms = FORMS
    share_of_deletes = 0.06

    def __init__(self, choose: Choices) -> None:
        self.choose, self.aliases = choose, ["x"]

    def column(self, kind: str, alias: str = "") -> str:
        return f"{alias or self.choose.pick(self.aliases)}.{self.choose.pick(KINDS[kind])}"

    def constant(self, kind: str) -> str:
        hub_type = COLUMNS[self.choose.pick(KINDS[kind])]
        value = f"{literal(self.choose.pick(VALUES[hub_type]))}::{hub_type}"
        return f"here({value})" if self.choose.chance(0.2) else value

    def comparand(self, kind: str) -> str:
        if kind not in BEYOND or not self.choose.chance(0.3):
            return self.constant(kind)
        value = self.choose.pick(BEYOND[kind])
        return f"here({value})" if self.choose.chance(0.3) else value

    def value(self, kind: str, depth: int) -> str:
        with self.choose.part(kind):
            if depth == 0 or not self.choose.chance(0.5):
                return self.constant(kind) if self.choose.chance(0.1) else self.column(kind)
            general = [form.replace("X", f"{{{kind}}}") for form in (
                "coalesce(X, X)", "nullif(X, X)", "greatest(X, X)", "least(X, X)",
                "CASE WHEN {test} THEN X ELSE X END")]
            head, *holes = self.choose.pick(self.forms[kind] * 2 + general).split("{")
            return head + "".join(self.part(inner, depth - 1) + rest
                                  for inner, rest in (hole.split("}") for hole in holes))

    def part(self, name: str, depth: int) -> str:
        if name == "test":
            return self.test(depth)
        if name == "pattern":
            return self.pattern()
        return self.choose.pick(FORMATS) if name == "format" else self.value(name, depth)

    def pattern(self) -> str:
        pattern = f"{literal(self.choose.pick(PATTERNS))}::text"
        return f"here({pattern})" if self.choose.chance(0.4) else pattern

    def text_search(self, column: str) -> str:
        collated = column + self.choose.pick(COLLATIONS)
        fold = self.choose.pick(["lower", "upper"])
        sought = f"{fold}({self.constant('text')}{collated.removeprefix(column)})"
        return self.choose.pick([
            lambda: f"{column} LIKE {self.pattern()}",
            lambda: f"{fold}({collated}) = {sought}",
            lambda: f"{fold}({collated}) IN ({sought}, 'ab')",
            lambda: f"{fold}({collated}) LIKE {self.pattern()}",
            lambda: f"{collated} ILIKE {self.pattern()}",
        ])()

    def indexable(self, kind: str, column: str) -> str:
        """A test that an index on the column could answer."""
        with self.choose.part("indexable"):
            op = self.choose.pick(["=", "=", "<", "<=", ">", ">=", "<>"])
            return self.choose.weighted(
                (5, lambda: f"{column} {op} {self.comparand(kind)}"),
                (1, lambda: f"{column} BETWEEN {self.comparand(kind)} AND {self.comparand(kind)}"),
                (1, lambda: f"{column} = ANY (ARRAY[{self.constant(kind)}])"),
                (1, lambda: f"{column} IN ({self.constant(kind)}, {self.constant(kind)})"),
                # MariaDB turns so long a list into a join.
                (0.3, lambda: f"{column} = ANY (array_fill({self.constant(kind)}, ARRAY[1000]) || "
                              f"{self.constant(kind)})"),
                (2, lambda: f"{column} IS {self.choose.pick(['', 'NOT '])}NULL"),
                (6 * (kind == "text"), lambda: self.text_search(column)))()

    def search(self) -> str:
        def term() -> str:
            kind = self.choose.pick([*KINDS, "int", "int", "text", "timestamp"])
            return self.indexable(kind, self.column(kind))

        return self.choose.pick([" AND ", " AND ", " OR "]).join(self.choose.several("term", term, 0.4, 1, 3))

    def extremes(self) -> str:
        """Engines answer these from an index alone."""
        kind = self.choose.pick(["int", "numeric", "date", "timestamp", "instant", "float"])
        column, key = self.column(kind), self.column("int")
        calls = self.choose.pick([f"min({column})", f"max({column})", f"min({column}), max({column})"])
        where = self.choose.maybe("where", lambda: f" AND {self.indexable(kind, column)}", 0.8)
        return self.choose.pick([
            lambda: f"SELECT {calls} FROM near x WHERE true{where}",
            lambda: f"SELECT {calls} FROM near x WHERE {key} = {self.comparand('int')}{where}",
            lambda: f"SELECT {key}, {calls} FROM near x WHERE true{where} GROUP BY 1",
        ])()

    def other_table(self) -> str:
        table = self.choose.pick(["beside", "beside", "far"])
        if not self.choose.chance(0.25):
            return table
        constants = self.choose.several("constant", lambda: self.choose.pick(list(COLUMNS)), 0.8, 1, 6)
        outputs = [f"{literal(VALUES[hub_type][1])}::{hub_type} AS {name}" if name in constants else name
                   for name, hub_type in COLUMNS.items()]
        return f"(SELECT id, {', '.join(outputs)} FROM {table} WHERE id % 3 = 0)"

    def test(self, depth: int) -> str:
        with self.choose.part("test"):
            kind = self.choose.pick(list(KINDS))
            left, op = self.value(kind, depth), self.choose.pick(["=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM"])
            negation = self.choose.pick(["", "NOT "])
            return self.choose.pick([
                lambda: f"{left} {op} {self.comparand(kind)}",
                lambda: f"{self.comparand(kind)} {op} {left}",
                lambda: f"{left} {op} {self.value(kind, depth)}",
                lambda: f"{left} {negation}IN ({self.comparand(kind)}, {self.constant(kind)})",
                lambda: f"{left} IS {negation}NULL",
                lambda: self.value("boolean", depth + 1),
                lambda: f"{left} {negation}IN (SELECT {self.column(kind, 'z')} FROM beside z WHERE z.id < 4)",
                lambda: f"{negation}EXISTS (SELECT FROM beside z "
                        f"WHERE {self.column(kind, 'z')} {op} {left} AND z.id < 9)",
                lambda: f"x.day {op} x.ts",
            ])()

    def aggregate(self) -> str:
        name, kinds = self.choose.pick([("count", list(KINDS)), ("sum", ["int", "numeric"]),
                                        ("avg", ["int", "numeric"]),
                                        ("min", ["int", "numeric", "text", "date", "timestamp"]),
                                        ("max", ["text", "char", "float"]), ("bool_or", ["boolean"])])
        kind = self.choose.pick(kinds)
        call = f"{name}({'DISTINCT ' * self.choose.chance(0.2)}{self.value(kind, 1)})"
        call += self.choose.maybe("filter", lambda: f" FILTER (WHERE {self.test(0)})", 0.2)
        picks_one = name == "min" or (name != "count" and "DISTINCT" in call)
        return f"trim_scale({call})" if picks_one and may_tie(call, kind) else call

    def groups(self, value: str, kind: str, tables: str) -> str:
        sql = f"SELECT {value}, {self.aggregate()}, {self.aggregate()} FROM {tables} GROUP BY 1"
        return f"SELECT trim_scale(k), a, b FROM ({sql}) g(k, a, b)" if may_tie(value, kind) else sql

    def set_operation(self, value: str, kind: str, left: str, right: str) -> str:
        operation = self.choose.pick(["UNION", "INTERSECT", "EXCEPT", "UNION ALL"])
        sql = f"SELECT {value} FROM {left} {operation} SELECT {value} FROM {right}"
        return f"SELECT trim_scale(k) FROM ({sql}) s(k)" if operation != "UNION ALL" and may_tie(value, kind) else sql

    def condition(self) -> str:
        return self.search() if self.choose.chance(0.5) else self.test(2)

    def query(self) -> tuple[str, tuple[int, ...]]:
        if self.choose.chance(0.12):
            return self.extremes(), ()
        if self.choose.chance(self.share_of_deletes):
            return f"SELECT public.survivors({literal(self.condition())})", ()
        tables = "near x"
        if self.choose.chance(0.4):
            kind = self.choose.pick([*KINDS, "int", "int"])
            key = self.choose.pick([self.column(kind, "x") + " = " + self.column(kind, "y"), "x.id = y.id",
                                    "x.id = y.i"])
            tables += f" {self.choose.pick(['', '', 'LEFT', 'LEFT', 'FULL'])} JOIN {self.other_table()} y ON {key}"
            self.aliases.append("y")
            tables += self.choose.maybe("on", lambda: f" AND ({self.search()})", 0.2)
        joined = tables
        tables += self.choose.maybe("where", lambda: " WHERE " + self.condition(), 0.8)
        kind = self.choose.pick(list(KINDS))
        value = self.value(kind, 2)
        order = self.choose.pick(["", " DESC", " NULLS FIRST", " DESC NULLS LAST"])
        ids = ", ".join(f"{alias}.id" for alias in self.aliases)
        return self.choose.pick([
            lambda: (f"SELECT {value}, {ids} FROM {tables}", ()),
            lambda: (f"SELECT count(*), sum(x.id) FROM {tables}", ()),
            lambda: (f"SELECT {value} AS k, {ids} FROM {tables} ORDER BY 1{order}, {ids} LIMIT 5 OFFSET 1", (1,)),
            lambda: (self.groups(value, kind, tables), ()),
            lambda: (f"SELECT {self.aggregate()} FROM {tables}", ()),
            lambda: (f"SELECT {ids}, rank() OVER (PARTITION BY {value} ORDER BY x.v{order}) FROM {tables}", ()),
            lambda: (self.set_operation(value, kind, tables, joined.replace("near", "far")), ()),
        ])()


def generate_awkward_case(awkward: Awkward) -> Case:
    choose = awkward.choose
    settings = {"braid.join_strategy": choose.pick(["auto", "send_keys", "send_rows"]),
                "timezone": choose.pick(["UTC", "Asia/Tokyo", "America/Los_Angeles"])}
    sql, ordered_by = awkward.query()
    return Case(sql, settings, ordered_by)


def generate_odbc_case(choose: Choices) -> Case:
    return generate_case(choose) if choose.chance(0.25) else generate_awkward_case(Awkward(choose))
