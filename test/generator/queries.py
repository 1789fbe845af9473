"""Random queries with exactly one right answer: whatever limits rows also orders them completely."""

from dataclasses import dataclass, replace

from .choices import Choices
from .expressions import COMMON_KINDS, Expressions, Scope, Term
from .schema import TABLES, WIDE, Table

RELATIONS = TABLES | {"wide": WIDE, "guarded": TABLES["customer"], "sales_since": TABLES["sales"]}
RELATION_WEIGHTS = {"sales": 12, "customer": 5, "refunds": 4, "dates": 3, "item": 3, "address": 2, "promotion": 2,
                    "wide": 2, "vacant": 0.5, "guarded": 0.5, "sales_since": 1}
ENDINGS = {"order": "", "ties": " FETCH FIRST [1|3] ROWS WITH TIES",
           "limit": " [LIMIT 3|LIMIT 1|LIMIT 10|LIMIT 2 OFFSET 3|OFFSET 2|LIMIT 0|LIMIT abs(<int>)]"}
SET_FORMS = [("unnest({array})", "text"), ("unnest(ARRAY⟦{int}, {int}⟧)", "int"),
             ("jsonb_object_keys(jsonb_build_object('k', {int}, coalesce({text}, ''), 1))", "text"),
             ("jsonb_array_elements_text(to_jsonb(ARRAY⟦{text}::text, 'a'⟧))", "text")]


def numbered(outputs: list[Term]) -> str:
    return ", ".join(f"{term.sql} AS c{number}" for number, term in enumerate(outputs, 1))


@dataclass(frozen=True)
class Query:
    sql: str
    outputs: list[Term]  # named c1, c2 and so on
    ordered_by: tuple[int, ...] = ()


@dataclass(frozen=True)
class Input:
    """A FROM item. `key` is an expression that is unique in it, if there is one."""
    sql: str
    columns: list[Term]
    key: str = ""


class Queries:
    def __init__(self, choose: Choices, with_parameters: bool = False) -> None:
        self.choose = choose
        self.expressions = Expressions(choose, self, with_parameters)
        self.names = 0
        self.ctes: list[tuple[str, Query]] = []

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def relation(self, scope: Scope, name: str = "") -> Input:
        name = name or self.choose.weighted(*((weight, name) for name, weight in RELATION_WEIGHTS.items()))
        table: Table = RELATIONS[name]
        alias = self.new_name(name[0])
        if name == "sales_since":
            name += f"({self.expressions.leaf('date', Scope(outer=scope.outer))})"
        columns = [Term(f"{alias}.{column}", *rest) for column, _, *rest in map(str.split, table.columns)]
        if self.choose.chance(0.04):
            columns.append(Term(f"({alias}.*)::text", "text"))
        return Input(f"{name} {alias}", columns, table.key and f"{alias}.{table.key}")

    def aliased(self, sql: str, query: Query) -> Input:
        alias = self.new_name("q")
        columns = [replace(term, sql=f"{alias}.c{number}") for number, term in enumerate(query.outputs, 1)]
        if self.choose.chance(0.04) and all(term.kind != "ratio" for term in columns):
            columns.append(Term(f"({alias}.*)::text", "text"))
        return Input(f"{sql} {alias}", columns)

    def values(self) -> Input:
        rows = self.choose.several("row", lambda: self.expressions.fill("(<int>, <text>)", Scope(), 0), 0.7, least=1)
        alias = self.new_name("v")
        return Input(f"(VALUES {', '.join(rows)}) {alias} (n, t)",
                     [Term(f"{alias}.n", "int", "customer"), Term(f"{alias}.t", "text", "channel")])

    def input(self, scope: Scope, joins: int, lateral_to: list[Term] | None = None) -> Input:
        def derived() -> Input:
            query = self.query(Scope([], (lateral_to or []) + scope.outer, scope.depth - 1))
            return self.aliased(f"{'LATERAL ' * bool(lateral_to)}({query.sql})", query)

        def first_ranks() -> Input:
            source = self.relation(Scope())
            keys = [column for column in source.columns if column.domain]
            if self.choose.chance(0.5):
                source = self.join(source, Scope(), 0)
            group = self.choose.maybe(
                "group", lambda: f"PARTITION BY {self.choose.pick(keys * 3 + source.columns).sql}", 0.7)
            order = self.choose.pick(source.columns).sql + self.expressions.direction()
            outputs = [*source.columns, Term(f"{self.choose.pick(['rank', 'dense_rank'])}() OVER w", "int")]
            sql = (f"SELECT * FROM (SELECT {numbered(outputs)} FROM {source.sql} "
                   f"WINDOW w AS ({group} ORDER BY {order})) ranked "
                   f"WHERE c{len(outputs)} {self.choose.pick(['= 1', '= 2', '< 3', '<= 2', '> 1'])}")
            return self.aliased(f"({sql})", Query(sql, outputs))

        def page_with_totals() -> Input:
            source = self.from_clause(Scope())
            own = Scope(source.columns)
            total = self.expressions.fill(self.choose.pick(["count(*)", "max({int})", "count({text})"]), own, 1)
            outputs = [self.expressions.any_term(own, 1), self.choose.pick(own.columns),
                       Term(f"{total} OVER ()", "int")]
            sql = f"SELECT {numbered(outputs)} FROM {source.sql}{self.where(own)}"
            page = self.sorted(Query(sql, outputs), [0, 1])
            return self.aliased(f"({page.sql}{self.expressions.fill(ENDINGS['limit'], Scope(), 0)})", page)

        def elements() -> Input:
            """A set-returning function over a table's rows, in FROM or in a select list."""
            source = self.relation(Scope(), self.choose.pick(["sales", "sales", "refunds", "item"]))
            form, kind = self.choose.pick(SET_FORMS)
            call = self.expressions.fill(form, Scope(source.columns), 1)
            if self.choose.chance(0.5):
                outputs = [*source.columns, Term(call, kind)]
                return self.aliased(f"(SELECT {numbered(outputs)} FROM {source.sql})", Query("", outputs))
            alias = self.new_name("e")
            return Input(f"({source.sql} {self.choose.pick(['JOIN', 'LEFT JOIN'])} {call} {alias} (x) ON true)",
                         [*source.columns, *[Term(f"{alias}.x", kind)] * 3])

        def periods() -> Input:
            """Gap filling: the preserved side's ranges may overlap, repeat or be null."""
            left = self.relation(Scope(), self.choose.pick(["dates", "refunds"]))
            right = self.relation(Scope(), "sales")
            first, day = ([term.sql for term in side.columns if term.kind == "date"][0] for side in (left, right))
            outputs = [self.choose.pick(left.columns), self.expressions.aggregate("int", Scope(right.columns))]
            sql = (f"SELECT {numbered(outputs)} FROM {left.sql} LEFT JOIN {right.sql} "
                   f"ON {day} >= {first} AND {day} < {first} + 400 GROUP BY 1")
            return self.aliased(f"({sql})", Query(sql, outputs))

        def extremes() -> Input:
            source = self.relation(Scope(), "sales")
            column = next(term.sql for term in source.columns if term.kind == "money")
            rows = f"FROM {source.sql} WHERE {self.expressions.condition(Scope(source.columns), 0)}"
            sql = (f"SELECT {numbered(source.columns)} {rows} "
                   f"AND {column} = (SELECT {self.choose.pick(['min', 'max'])}({column}) {rows})")
            return self.aliased(f"({sql})", Query(sql, source.columns))

        def of_one_year() -> Input:
            source = self.relation(Scope(), "sales")
            dates = self.expressions.fill("SELECT day FROM dates WHERE year = [2024|2025|2026][| AND month = 1]",
                                          Scope(), 0)
            sql = f"SELECT {numbered(source.columns)} FROM {source.sql} WHERE day IN ({dates})"
            return self.aliased(f"({sql})", Query(sql, source.columns))

        def nested_join() -> Input:
            joined = self.join(self.input(scope, 0), scope, 0)
            return replace(joined, sql=f"({joined.sql})")

        def series() -> Input:
            alias = self.new_name("g")
            last = self.expressions.leaf("int", Scope(lateral_to or []))
            return Input(f"generate_series(1, least({last}, 3)) {alias} (n)", [Term(f"{alias}.n", "int", "item")])

        with self.choose.part("input"):
            return self.choose.weighted(
                (20, lambda: self.relation(scope)),
                ((30 if lateral_to else 6) * (scope.depth > 0), derived),
                (20 * bool(self.ctes), lambda: self.aliased(*self.choose.pick(self.ctes))),
                (2 * (joins > 0), nested_join), (0.7, self.values), (1, first_ranks),
                (0.4, series), (0.6, page_with_totals), (1.5, elements), (0.5, periods), (0.5, extremes),
                (0.5, of_one_year))()

    def equality(self, left: list[Term], right: list[Term], plain: bool = False) -> str:
        """Mostly between columns that are meant to be joined."""
        with self.choose.part("equality"):
            alike = [(one, other) for one in left for other in right if one.kind == other.kind]
            meant = [(one, other) for one, other in alike if one.domain and one.domain == other.domain]
            if not alike:
                return "true"
            one, other = self.choose.pick(meant if meant and not self.choose.chance(0.08) else alike)
            unusual = 0 if plain else 1
            form = self.choose.weighted(
                (30, "{} = {}"), (unusual, "{} IS NOT DISTINCT FROM {}"), (2 * unusual, "{} < {}"),
                (1 * (one.kind in ("int", "date")), "{} + 1 = {}"), (1 * (one.kind == "text"), "lower({}) = {}"),
                (1 * (one.kind == "int"), "coalesce({}, 1) = {}"), (0.5, "here({}) = {}"),
                (3 * (one.kind == "date"), "date_trunc('month', {})::date = {}"),
                (1 * (one.kind == "int"), "{} % 3 = {}"))
            return form.format(one.sql, other.sql)

    def join(self, left: Input, scope: Scope, joins: int) -> Input:
        kind = self.choose.weighted((10, "JOIN"), (6, "LEFT JOIN"), (1.5, "RIGHT JOIN"), (1.5, "FULL JOIN"))
        lateral = kind in ("JOIN", "LEFT JOIN") and self.choose.chance(0.1)
        right = self.input(scope, joins, left.columns if lateral else None)
        both = Scope(left.columns + right.columns, scope.outer, min(scope.depth, 1) * self.choose.chance(0.2))
        conditions = self.choose.several(
            "on", lambda: self.equality(left.columns, right.columns, kind == "FULL JOIN"), 0.2, least=1, most=2)
        if right.sql.startswith("LATERAL") and self.choose.chance(0.7):
            conditions = ["true"]
        if right.sql.startswith("address") and self.choose.chance(0.7):
            conditions.append(f"{right.columns[2].sql} = 'Y'")
        conditions += self.choose.several("also", lambda: self.expressions.condition(both, 1), 0.2, most=2)
        return Input(f"{left.sql} {kind} {right.sql} ON {' AND '.join(conditions)}", both.columns)

    def from_clause(self, scope: Scope) -> Input:
        inputs = [self.input(scope, 1)]
        self.choose.several("join", lambda: inputs.append(self.join(inputs[-1], scope, 1)),
                            0.25 + 0.15 * scope.depth, most=1 + scope.depth)
        return inputs[-1]

    def alternatives(self, scope: Scope) -> str:
        """Each says something of the first table and of the last."""
        def test(columns: list[Term]) -> str:
            return self.expressions.condition(Scope(columns), 0)

        arms = self.choose.several("arm", lambda: f"{test(scope.columns[:2])} AND {test(scope.columns[-2:])}", 0.2, 2)
        return f"({' OR '.join(arms)})"

    def where(self, scope: Scope) -> str:
        conditions = self.choose.several("correlation", lambda: self.equality(scope.columns, scope.outer),
                                         0.6 * bool(scope.outer), most=1)
        conditions += self.choose.several("where", lambda: self.expressions.condition(scope), 0.42, most=3)
        conditions += self.choose.several("alternatives", lambda: self.alternatives(scope), 0.04, most=1)
        return f" WHERE {' AND '.join(conditions)}" if conditions else ""

    def group(self, scope: Scope, wanted: list[Term] | None, keyless: bool) -> tuple[str, Scope]:
        """The GROUP BY and HAVING clauses, and what the select list may use after them."""
        flat = Scope(scope.columns)
        keys = self.choose.several("key", lambda: self.expressions.any_term(flat, 1), 0 if keyless else 0.65, most=3)
        keys = [key for key in keys if any(column.sql in key.sql for column in scope.columns)]
        if keys and self.choose.chance(0.04):
            keys.append(Term(self.expressions.fill("unnest({array})", flat, 1), "text"))
        names = [key.sql for key in keys]
        aggregates = [self.expressions.aggregate(term.kind, scope) for term in wanted or []]
        aggregates += self.choose.several(
            "aggregates",
            lambda: self.expressions.aggregate(self.choose.pick([*COMMON_KINDS, "ratio", "ratio"]), scope),
            0.55, least=not wanted)
        clause = ""
        if keys:
            form = self.choose.weighted((16, "{all}"), (2, "ROLLUP ({all})"), (1, "CUBE ({all})"),
                                        (1, "GROUPING SETS (({all}), ({first}), (), ())"),
                                        (1, "{first}, ROLLUP ({all})"))
            clause = " GROUP BY " + form.format(all=", ".join(names), first=names[0])
            if form != "{all}":
                aggregates.append(Term(f"grouping({', '.join(names)})", "int"))
        grouped = Scope(keys + aggregates, scope.outer, scope.depth)
        having = self.choose.maybe("having", lambda: f" HAVING {self.expressions.condition(grouped, 1)}", 0.2)
        return clause + having, grouped

    def like(self, term: Term, scope: Scope) -> Term:
        """An output that can be compared or united with the term."""
        with self.choose.part("like"):
            meant = [column for column in scope.columns if column.domain and column.domain == term.domain]
            if meant and not self.choose.chance(0.2):
                return self.choose.pick(meant)
            return Term(self.expressions.of(term.kind, scope), term.kind)

    def select(self, scope: Scope, wanted: list[Term] | None, one_row: bool = False) -> Query:
        source = self.from_clause(scope)
        scope = replace(scope, columns=source.columns)
        body = f"FROM {source.sql}{self.where(scope)}"
        with self.choose.part("grouping"):
            grouped = one_row or self.choose.chance(0.45)
            if grouped:
                clause, scope = self.group(scope, wanted, one_row)
                body += clause
        windows = self.choose.several("windows", lambda: self.expressions.window(scope, "" if grouped else source.key),
                                      0.12, most=2)
        shown = (scope.columns if grouped else []) + windows
        if one_row:
            outputs = scope.columns[:1]
        elif wanted:
            outputs = [self.like(term, replace(scope, columns=scope.columns + windows)) for term in wanted]
        else:
            outputs = [term for term in shown if self.choose.chance(0.9)]
            outputs += self.choose.several("output", lambda: self.expressions.any_term(scope),
                                           0.15 if grouped else 0.65,
                                           least=not outputs, most=5)
        if not wanted and scope.depth > 0 and self.choose.chance(0.08):
            outputs += self.choose.several("total", lambda: Term(self.scalar("money", scope), "money"), 0.4, least=2)
        columns = numbered(outputs)
        prefix = self.choose.weighted((20, ""), (2, "DISTINCT "), (1, "DISTINCT ON (1) "))
        # Before 18, PostgreSQL skips a sort key that equals an earlier one, even where a grouping set makes it null.
        if prefix == "DISTINCT ON (1) " and any(form in body for form in ("ROLLUP", "CUBE", "GROUPING SETS")):
            prefix = ""
        query = Query(f"SELECT {prefix}{columns} {body}", outputs)
        if prefix == "DISTINCT ON (1) ":
            return self.sorted(query, list(range(len(outputs))))
        if not wanted and not prefix and not grouped and self.choose.chance(0.02):
            extra = f"generate_series(1, least({self.expressions.leaf('int', scope)}, 2)) AS c{len(outputs) + 1}"
            return Query(f"SELECT {columns}, {extra} {body}", [*outputs, Term("", "int")])
        return query

    def set_operation(self, scope: Scope, wanted: list[Term] | None) -> Query:
        inner = replace(scope, depth=scope.depth - 1)
        left = self.query(inner, wanted)
        operators = ["UNION ALL"] * 4 + ["UNION", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL"]
        rest = self.choose.several(
            "operand", lambda: f" {self.choose.pick(operators)} ({self.query(inner, left.outputs).sql})", 0.25, least=1,
            most=2)
        return Query(f"({left.sql}){''.join(rest)}", left.outputs)

    def sorted(self, query: Query, positions: list[int]) -> Query:
        keys = ", ".join(f"{position + 1}{self.expressions.direction()}" for position in positions)
        return Query(f"{query.sql} ORDER BY {keys}", query.outputs, tuple(positions))

    def order_and_limit(self, query: Query, is_top: bool) -> Query:
        with self.choose.part("ending"):
            ending = self.choose.weighted((14, ""), (4 if is_top else 0.3, "order"), (3 if is_top else 1.5, "limit"),
                                          (0.5, "ties"))
            if not ending or query.ordered_by:
                return query
            everything = list(range(len(query.outputs)))
            positions = self.choose.several("position", lambda: self.choose.pick(everything), 0.3, least=1)
            query = self.sorted(query, list(dict.fromkeys(positions + everything * (ending == "limit"))))
            return replace(query, sql=query.sql + self.expressions.fill(ENDINGS[ending], Scope(), 0))

    def cte(self, scope: Scope) -> str:
        name = self.new_name("with")
        if self.choose.chance(0.12):
            seed = self.select(Scope(), [Term("", "int", "customer")])
            step = self.relation(Scope())
            link = self.equality([Term("r.c1", "int", "customer")], step.columns)
            successor = self.like(Term("", "int", "item"), Scope(step.columns)).sql
            query = Query(f"SELECT c1::bigint, 0 AS c2 FROM ({seed.sql}) seed "
                          f"UNION SELECT ({successor})::bigint, r.c2 + 1 "
                          f"FROM {name} r JOIN {step.sql} ON {link} WHERE r.c2 < 2", [*seed.outputs, Term("", "int")])
        else:
            query = self.query(Scope([], scope.outer, scope.depth - 1))
        self.ctes.append((name, query))
        return f"{name} AS {self.choose.pick(['', '', 'MATERIALIZED ', 'NOT MATERIALIZED '])}({query.sql})"

    def query(self, scope: Scope, wanted: list[Term] | None = None, is_top: bool = False) -> Query:
        """With `wanted`, the outputs are of those kinds."""
        with self.choose.part("query"):
            visible = len(self.ctes)
            ctes = self.choose.several("cte", lambda: self.cte(scope), (0.15 if is_top else 0.04) * (scope.depth > 0),
                                       most=2)
            is_compound = self.choose.chance(0.12 * (scope.depth > 0))
            query = self.set_operation(scope, wanted) if is_compound else self.select(scope, wanted)
            query = self.order_and_limit(query, is_top)
            del self.ctes[visible:]
            if not ctes:
                return query
            recursive = "RECURSIVE " * any(" seed UNION " in cte for cte in ctes)
            return replace(query, sql=f"WITH {recursive}{', '.join(ctes)} {query.sql}")

    def scalar(self, kind: str, scope: Scope) -> str:
        def aggregated() -> str:
            return self.select(scope.inner(), [Term("", kind)], one_row=True).sql

        def of_sales() -> str:
            """Reports often hold several of these, which can share one scan."""
            source = self.relation(Scope(), "sales")
            own = Scope(source.columns)
            return f"SELECT {self.expressions.aggregate(kind, own).sql} FROM {source.sql}{self.where(own)}"

        def first_row() -> str:
            query = self.select(scope.inner(), [Term("", kind)])
            return f"{(query if query.ordered_by else self.sorted(query, [0])).sql} LIMIT 1"

        def by_key() -> str:
            source = self.relation(Scope())
            keys = [column for column in source.columns if column.sql == source.key]
            if not keys:
                return first_row()
            value = self.like(keys[0], Scope(scope.inner().outer)).sql
            output = self.expressions.of(kind, Scope(source.columns), 1)
            return f"SELECT {output} FROM {source.sql} WHERE {source.key} = {value}"

        with self.choose.part("scalar"):
            return f"({self.choose.weighted((5, aggregated), (1, first_row), (2, by_key), (2, of_sales))()})"

    def subquery_test(self, scope: Scope) -> str:
        flat = replace(scope, depth=0)

        def exists() -> str:
            return f"({self.choose.pick(['', 'NOT '])}EXISTS ({self.query(scope.inner(), [Term('', 'int')]).sql}))"

        def membership() -> str:
            keyed = replace(flat, columns=[column for column in scope.columns if column.domain] or scope.columns)
            terms = self.choose.several("member", lambda: self.expressions.any_term(keyed, 1), 0.15, least=1, most=2)
            operator = self.choose.pick(["IN", "IN", "IN", "NOT IN", "NOT IN", "> ANY", "<= ALL", "<> ANY"])
            inner = scope.inner() if self.choose.chance(0.3) else Scope(depth=scope.depth - 1)
            return f"(({', '.join(term.sql for term in terms)}) {operator} ({self.query(inner, terms).sql}))"

        def compared() -> str:
            term = self.expressions.any_term(flat, 1)
            return f"({term.sql} {self.choose.pick(['=', '>', '<='])} {self.scalar(term.kind, scope)})"

        def in_array() -> str:
            return (f"({self.expressions.leaf('int', scope)} = ANY "
                    f"(ARRAY({self.query(scope.inner(), [Term('', 'int', 'customer')]).sql})))")

        with self.choose.part("test"):
            return self.choose.weighted((4, exists), (5, membership), (3, compared), (0.5, in_array))()
