"""Turns the catalog's functions into expressions to try, each with its inputs."""

import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

from harness import Database

from . import values

# A function of any type is tried on these. The writer takes the first for each type that is not among them.
ELEMENTS = ["int4", "text", "jsonb", "numeric", "interval", "timestamptz"]
RANGES = {"int4": "int4range", "numeric": "numrange", "timestamptz": "tstzrange"}
POLYMORPHIC = {"any", "anyelement", "anynonarray", "anyarray", "anyrange"}
COLLATABLE = {"text", "varchar", "bpchar", "name"}
MOMENTS = {"date", "timestamp", "timestamptz"}
# Stable only because they print their arguments.
PRINTERS = {"concat", "concat_ws", "format", "anytextcat", "textanycat", "array_to_string", "to_json", "to_jsonb",
            "array_to_json", "json_build_object", "jsonb_build_object", "json_build_array", "jsonb_build_array",
            "json_agg", "jsonb_agg", "json_object_agg", "jsonb_object_agg", "quote_literal", "quote_nullable"}
FORMATTERS = {"to_char", "to_date", "to_timestamp", "to_number"}
REGIONS = {"UTC", *values.REGIONS}
# Immutable by the catalog, though they read a table's definition or the server's state.
MISLABELED = {"satisfies_hash_partition", "pg_walfile_name", "pg_walfile_name_offset"}
ROWS_AGGREGATED = 3

FUNCTIONS_SQL = """
    SELECT p.oid::int, proname::text,
        ARRAY(SELECT typname::text FROM unnest(proargtypes) WITH ORDINALITY a (type, n)
            JOIN pg_type t ON t.oid = type ORDER BY n),
        (SELECT typname::text FROM pg_type WHERE oid = prorettype), prokind::text, provolatile = 's', proretset,
        provariadic <> 0, coalesce(aggkind <> 'n', false),
        ARRAY(SELECT oprname::text FROM pg_operator WHERE oprcode = p.oid ORDER BY 1),
        EXISTS (SELECT FROM pg_cast WHERE castfunc = p.oid)
    FROM pg_proc p LEFT JOIN pg_aggregate ON aggfnoid = p.oid
    WHERE p.oid < 10000 AND provolatile <> 'v' AND p.oid NOT IN (
        SELECT unnest(ARRAY[aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn]) FROM pg_aggregate
        EXCEPT SELECT oid FROM pg_proc WHERE proname !~ '_(accum|accum_inv|combine|avg)$|^float8_')"""
TYPES_SQL = "SELECT typname::text, typinput::int, typoutput::int, typreceive::int FROM pg_type WHERE oid < 10000"

Inputs = list[tuple[str, ...]]


@dataclass(frozen=True)
class Guard:
    """A condition on constant arguments. The default one always holds."""
    kind: str = "always"  # or "ordinary", "word", "region"
    positions: tuple[int, ...] = ()
    word: str = ""


@dataclass
class Function:
    oid: int
    name: str
    arguments: list[str]
    result: str
    kind: str = "f"
    is_stable: bool = False
    returns_set: bool = False
    is_variadic: bool = False
    is_ordered_set: bool = False
    operators: list[str] = field(default_factory=list)
    is_cast: bool = False

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.arguments)}) {self.result}"


@dataclass
class Call:
    """`sql` has {0}, {1} and so on for the inputs, which have the given types."""
    function: Function
    element: str  # what a polymorphic function is tried on, or ""
    sql: str
    types: list[str]
    inputs: Inputs
    guards: dict[Guard, set[str]] = field(default_factory=dict)  # beside "ordinary": the values that each admits
    is_in_catalog: bool = True

    @property
    def handles_text(self) -> bool:
        textual = COLLATABLE | {"json", "jsonb", "jsonpath", "tsvector", "tsquery", "char"}
        return any(name.removeprefix("_") in textual for name in [*self.types, self.function.result])

    def guards_of(self, row: tuple[str, ...]) -> Iterator[Guard]:
        """The guards that hold for one input."""
        yield Guard()
        if self.function.kind != "f":
            return
        for guard, admitted in self.guards.items():
            first, *zones = (row[position] for position in guard.positions)
            if first in admitted and set(zones) <= REGIONS:
                yield guard
        ordinary = [index for index, value in enumerate(row) if value in values.ORDINARY.get(self.types[index], [])]
        if self.function.is_variadic:
            return
        yield from (Guard("ordinary", (index,)) for index in ordinary)
        later = tuple(index for index in range(1, len(row)) if self.types[index] in values.ORDINARY)
        if len(later) > 1 and set(later) <= set(ordinary):
            yield Guard("ordinary", later)


def read_functions(db: Database) -> list[Function]:
    def plain(type_name: str) -> str:
        return {"anycompatible": "anyelement"}.get(type_name, type_name.replace("anycompatible", "any"))
    return [Function(oid, name, list(map(plain, arguments)), plain(result), *rest)
            for oid, name, arguments, result, *rest in db.rows(FUNCTIONS_SQL)]


def sql_type(name: str) -> str:
    return f'pg_catalog."{name}"'


def _combinations(choices: list[list[str]], most: int) -> Inputs:
    if math.prod(map(len, choices)) <= most:
        return list(itertools.product(*choices))
    chance = random.Random(0)
    # Some favour the first values, which are the plain ones, or a function of many arguments would always fail.
    plain = [[chance.choice(options[:5]) for options in choices] for _ in range(most // 4)]
    mixed = [[chance.choice(options) for options in choices] for _ in range(most)]
    return list(dict.fromkeys(tuple(row) for row in plain + mixed))


def _is_candidate(function: Function) -> bool:
    """Whether only arguments and settings can decide its result. No trial shows that it reads the clock or a table."""
    if not all(values.is_known(name) or name in POLYMORPHIC for name in function.arguments):
        return False
    if not values.is_known(function.result) and function.result not in POLYMORPHIC | {"record"}:
        return False
    if function.name in MISLABELED or (not function.arguments and function.kind == "f"):
        return False
    if not function.is_stable or function.name in PRINTERS | FORMATTERS:
        return True
    counts_from_today = function.result == "timetz" or (function.name == "age" and len(function.arguments) == 1)
    return bool(MOMENTS & set(function.arguments)) and not counts_from_today and not function.name.startswith("pg_")


def _argument_types(function: Function, element: str) -> list[str] | None:
    concrete = {"anyarray": "_" + element, "anyrange": RANGES.get(element, "")}
    types = [concrete.get(name, element) if name in POLYMORPHIC else name for name in function.arguments]
    if function.is_variadic and function.arguments[-1] == "any" and function.kind == "f":
        types.insert(-1, "text")  # as a key of a JSON object
    return None if "" in types else types


def _forms(function: Function, count: int) -> list[str]:
    """Each way in which the writer spells a plain function."""
    places = [f"{{{index}}}" for index in range(count)]
    if function.is_cast and count == 1:
        return [f"CAST({{0}} AS {sql_type(function.result)})"]
    if function.operators:
        return [f"{{0}} {name} {{1}}" if count == 2 else f"{name} {{0}}" for name in function.operators]
    if function.is_variadic and function.arguments[-1] != "any":
        places[-1] = "VARIADIC " + places[-1]
    call = f'pg_catalog."{function.name}"({", ".join(places)})'
    return [f"ARRAY(SELECT ROW({call})::text LIMIT 20)" if function.returns_set else call]


def _over_rows(function: Function, element: str, types: list[str]) -> Call:
    """An aggregate or a window function."""
    if function.is_ordered_set and function.is_variadic:  # rank(x) WITHIN GROUP (ORDER BY y)
        types = types * 2
    width = len(types)
    columns = [f"c{index}" for index in range(width)]
    rows = ", ".join("(" + ", ".join([str(row), *(f"{{{row * width + index}}}" for index in range(width))]) + ")"
                     for row in range(ROWS_AGGREGATED))
    source = f"(VALUES {rows}) t ({', '.join(['n', *columns])})"
    name = f'pg_catalog."{function.name}"'
    if function.kind == "w":
        sql = f"ARRAY(SELECT ROW({name}({', '.join(columns)}) OVER (ORDER BY n / 2))::text FROM {source})"
    elif function.is_ordered_set:
        sql = f"(SELECT {name}({'{0}' if width > 1 else ''}) WITHIN GROUP (ORDER BY {columns[-1]}) FROM {source})"
    else:
        sql = f"(SELECT {name}({', '.join(columns) or '*'}) FROM {source})"
    types = types * ROWS_AGGREGATED
    return Call(function, element, sql, types, _combinations(list(map(values.values_of, types)), 120))


def _with_words(function: Function, types: list[str]) -> tuple[list[list[str]], dict[Guard, set[str]]]:
    """The values of each argument, where some text is a unit, a format or a time zone."""
    choices = list(map(values.values_of, types))
    guards: dict[Guard, set[str]] = {}
    texts = [index for index, name in enumerate(types) if name == "text"]

    def use_words(position: int, spellings: dict[str, list[str]]) -> None:
        choices[position] = list(dict.fromkeys(itertools.chain(*spellings.values())))
        guards.update({Guard("word", (position,), word.lower()): set(found) for word, found in spellings.items()})

    if texts and function.name in ("extract", "date_part", "date_trunc"):
        use_words(0, {unit: [unit] for unit in values.UNITS})
    if texts and function.name in FORMATTERS:
        if types[0] == "text":
            choices[0] = values.FORMATTED
        if function.name == "to_number" or types[0] in ("int4", "int8", "float4", "float8", "numeric"):
            use_words(1, {word: [word, f"9{word}", f"9,999{word}99", f"{word}990.0"]
                          for word in values.NUMBER_PATTERNS})
        else:
            use_words(1, {word: [word, word.upper(), word.lower(), f"{word}-MM-DD", f"FMYYYYMM{word}"]
                          for word in values.DATE_PATTERNS})
    has_zone = function.name in ("timezone", "date_add", "date_subtract", "generate_series")
    if texts and (has_zone or (function.name == "date_trunc" and len(types) == 3)):
        zone = texts[-1]
        choices[zone] = ["UTC", *values.REGIONS, *values.OTHER_ZONES]
        guards = {Guard("word", (0, zone), guard.word): words for guard, words in guards.items()}
        guards[Guard("region", (zone,))] = REGIONS
    if len(texts) > 1 and function.name.startswith(("regexp_", "substring")):
        numbers = ["1", "0"] if len(types) > 5 else ["1", "0", "2", "-1", "2147483647"]
        others = [values.FLAGS if name == "text" else numbers for name in types[2:]]
        choices = [values.MATCHED, values.PATTERNS, *others]
    return choices, guards


def _calls_of(function: Function, element: str) -> Iterator[Call]:
    types = _argument_types(function, element)
    if types is None:
        return
    if function.kind != "f":
        yield _over_rows(function, element, types)
    elif function.is_cast and len(types) > 1:  # the other arguments come from a type modifier
        name = "interval" if function.result == "interval" else sql_type(function.result)
        for modifier in values.TYPE_MODIFIERS.get(function.result, []):
            yield Call(function, element, f"CAST({{0}} AS {name}{modifier})", types[:1],
                       _combinations([values.values_of(types[0])], 100))
    else:
        choices, guards = _with_words(function, types)
        if function.name == "repeat":  # which takes seconds to repeat nothing two billion times
            choices[0].remove("")
        if guards or function.name.startswith("regexp_"):
            most = 6500
        else:
            most = 200 if element else 2400 if len(types) < 3 else 800
        for sql in _forms(function, len(types)):
            yield Call(function, element, sql, types, _combinations(choices, most), guards)


def function_calls(functions: list[Function]) -> Iterator[Call]:
    for function in filter(_is_candidate, functions):
        for element in ELEMENTS if POLYMORPHIC & set(function.arguments) else [""]:
            yield from _calls_of(function, element)


def type_calls(db: Database) -> Iterator[Call]:
    """Casts from and to text go by a type's input and output function, and its values by its receive function."""
    elements = {"_" + name: name for name in ELEMENTS} | {name: element for element, name in RANGES.items()}
    for name, reader, printer, receiver in db.rows(TYPES_SQL):
        is_composed = name.startswith("_") or name.endswith("range")
        if not values.is_known(name) or (is_composed and name not in elements):
            continue
        element, own = elements.get(name, ""), values.values_of(name)
        family = "array" if name.startswith("_") else "range" if is_composed else name
        read = f"CAST({{0}} AS {sql_type(name)})"
        yield Call(Function(reader, f"{family} from text", ["text"], name, is_stable=True), element, read, ["text"],
                   [(text,) for text in dict.fromkeys(own + values.SPELLINGS)], is_in_catalog=False)
        yield Call(Function(printer, f"{family} to text", [name], "text", is_stable=True), element, "format('%s', {0})",
                   [name], [(text,) for text in own], is_in_catalog=False)
        if not is_composed:
            ordinary = {Guard("ordinary", (0,)): set(values.ORDINARY.get(name, []))}
            yield Call(Function(receiver, f"{name} values", [], name), "", f"{read} IS NULL", ["text"],
                       [(text,) for text in own], ordinary, is_in_catalog=False)
