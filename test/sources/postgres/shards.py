"""A table that is spread over attached databases, beside a local twin, and what their plans show."""

from harness.database import LOCAL_LATENCY_MS, Database, Row
from harness.machine import HOST
from harness.plan import Node


def attach(hub: Database, name: str, source: Database) -> None:
    address = f"postgresql://postgres@{HOST}:{source.port}/{source.name}?latency_ms={LOCAL_LATENCY_MS}"
    hub.execute("SELECT braid.attach(%s, %s)", [name, address])


class Shards:
    """`setup` creates the table t. On the hub, t is the union of the shards, and local.t has all their rows."""

    def __init__(self, hub: Database, sources: list[Database], setup: str, rows: str) -> None:
        self.hub, self.sources = hub, {f"shard{number}": source for number, source in enumerate(sources)}
        hub.execute(f"{setup}; INSERT INTO t {rows}; CREATE SCHEMA local; ALTER TABLE t SET SCHEMA local")
        for number, (name, source) in enumerate(self.sources.items()):
            share = f"SELECT * FROM ({rows}) r (id) WHERE id % {len(sources)} = {number}"
            source.execute(f"{setup}; INSERT INTO t {share}; ANALYZE t")
            attach(hub, name, source)
        hub.execute("CREATE VIEW t AS " + " UNION ALL ".join(f"TABLE {name}.t" for name in self.sources))

    def check_answer(self, query: str) -> list[Row]:
        self.hub.execute("SET search_path = local, public")
        expected = self.hub.rows(query)
        self.hub.execute("RESET search_path")
        assert self.hub.rows(query) == expected, query
        return expected

    def most_rows(self, query: str) -> float:
        """That any shard returns."""
        return max(float(fragment["Rows"]) for fragment in self.hub.plan(query, analyze=True).fragments)

    def uses_index(self, query: str) -> bool:
        """Whether each shard can find the rows by an index."""
        def plan_at_source(fragment: Node) -> str:
            source = self.sources[fragment["Server"]]
            with source.transaction():
                source.execute("SET LOCAL search_path = pg_catalog; SET LOCAL enable_seqscan = off")
                return "\n".join(source.column(f"EXPLAIN {fragment['Remote SQL']}"))

        def is_indexed(plan: str) -> bool:
            return "Index Cond" in plan or not any(step in plan for step in ("Seq Scan", "Sort", "Filter"))

        return all(is_indexed(plan_at_source(fragment)) for fragment in self.hub.plan(query).fragments)

    def check_search(self, query: str, most_rows: int) -> None:
        assert self.check_answer(query), query
        assert self.most_rows(query) <= most_rows, query
        assert self.uses_index(query), self.hub.plan(query).remote_sql
