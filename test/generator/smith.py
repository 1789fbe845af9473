"""Runs SQLsmith's queries. They may have several right answers, so only crashes and errors count."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

import psycopg

from harness import run

from .campaign import Campaign, Failure
from .cases import Case
from .judge import describe
from .world import World

# SQLsmith calls any function that it finds, so it gets no privileges and no way to write.
CONFINED = {"role": "smith", "default_transaction_read_only": "on", "statement_timeout": "1s"}


def smith_queries(campaign: Campaign, world: World, count: int) -> list[str]:
    with campaign.server.connect(campaign.judge.dbname) as db:
        if not db.rows("SELECT FROM pg_roles WHERE rolname = 'smith'"):
            db.execute("CREATE ROLE smith LOGIN")
        db.execute("GRANT USAGE ON SCHEMA public TO smith; GRANT SELECT ON ALL TABLES IN SCHEMA public TO smith")
        for server in db.column("SELECT srvname::text FROM pg_foreign_server WHERE srvname IN ('braid_engine', 'mpp')"):
            db.execute(f"GRANT USAGE ON FOREIGN SERVER {server} TO smith")
        script = run("sqlsmith", f"--target=host=127.0.0.1 port={db.port} dbname={db.name} user=smith", "--dry-run",
                     "--exclude-catalog", f"--seed={world.seed}", f"--max-queries={count}")
        db.execute("GRANT USAGE ON SCHEMA local TO smith; GRANT SELECT ON ALL TABLES IN SCHEMA local TO smith")
    queries = [query.strip() for query in script.split(";\n")]
    return [query for query in queries if re.match("select|WITH", query) and "braid." not in query]


def is_fault(error: psycopg.Error) -> bool:
    """A crash, an internal error, or invalid remote SQL. Whether a function's own error is met depends on the plan."""
    classes = ("XX", "08", "HV", "0A", "42") if "remote SQL" in str(error) else ("XX", "08", "HV")
    return (error.sqlstate or "XX").startswith(classes)


def run_smith(campaign: Campaign, seed: int, count: int, settings: dict[str, str] | None = None,
              go_on: Callable[[], bool] = lambda: True) -> None:
    world = campaign.enter(seed)
    for sql in takewhile(lambda _: go_on(), smith_queries(campaign, world, count)):
        case = Case(sql, (settings or {}) | CONFINED)
        got = campaign.judge.ask(case, "public")
        campaign.counts["SQLsmith"] += 1
        if not isinstance(got, psycopg.Error):
            campaign.counts["answered"] += 1
            campaign.count_rules(world, case)
            continue
        if not is_fault(got):
            continue
        twin = re.sub(r"\bpublic\.(sales|refunds|dates|customer|address|item|promotion|vacant)(_(?!since)\w+)?\b",
                      r"public.\1", sql).replace("public.", "local.").replace("local.boundary", "public.boundary")
        local = campaign.judge.ask(replace(case, sql=twin), "local")
        if isinstance(local, psycopg.Error) and local.sqlstate == got.sqlstate:
            continue
        if all(known.difference != describe(got) for known in campaign.failures):
            campaign.record(Failure(str(world), case, describe(got), ()))
