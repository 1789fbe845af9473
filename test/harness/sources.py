"""Small remote tables, and ways to watch what a source is doing."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from .database import Database
from .machine import wait_until

ITEMS = [(number, f"item {number}") for number in range(1, 11)]
HERE = "CREATE OR REPLACE FUNCTION here(anyelement) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN true; END'"


def link_items(hub: Database, source: Database, server: str = "source", name: str = "items") -> None:
    """Also makes here(x), a true condition that only the hub can test."""
    source.execute("""CREATE TABLE IF NOT EXISTS items (id int PRIMARY KEY, name text);
        INSERT INTO items SELECT n, 'item ' || n FROM generate_series(1, 10) n ON CONFLICT DO NOTHING""")
    hub.execute(HERE)
    hub.link(name, "id int, name text", server, table_name="items")


def link_view(hub: Database, source: Database, name: str, columns: str, query: str, server: str = "source") -> None:
    source.execute(f"CREATE VIEW {name} AS {query}")
    hub.link(name, columns, server)


def hub_backends(source: Database, condition: str = "true") -> list[int]:
    """The process ids of the source's backends that serve a hub."""
    return source.column(f"""SELECT pid FROM pg_stat_activity WHERE datname = current_database()
        AND application_name ^@ 'braid' AND backend_type = 'client backend' AND {condition}""")


def await_sleeper(source: Database) -> int:
    return wait_until(lambda: hub_backends(source, "wait_event = 'PgSleep'"), "the remote statement to start")[0]


def await_idle(source: Database) -> None:
    wait_until(lambda: not hub_backends(source, "state <> 'idle'"), "the source to become idle")


@contextmanager
def in_background(action: Callable[..., Any], *arguments: object) -> Iterator["Future[Any]"]:
    """Runs the action beside the block. Leaving the block waits for it, and raises what it raised."""
    with ThreadPoolExecutor(1) as thread:
        future = thread.submit(action, *arguments)
        yield future
        future.result(60)
