"""Times work, checks answers and prints Markdown."""

import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from harness import Database, Proxy

# Work is repeated until it has run this often and this long, or has used up its time.
ENOUGH_RUNS, ENOUGH_SECONDS = 7, 0.03


class WrongAnswer(Exception):
    pass


@dataclass(frozen=True)
class Gap:
    """The seconds that Braid and a peer took for one cell of the matrix."""
    name: str
    braid: float
    peer: float

    @property
    def speed_up(self) -> float:
        return self.peer / self.braid

    def row(self) -> list[str]:
        return [self.name, milliseconds(self.braid), milliseconds(self.peer), f"{self.speed_up:.2f}×"]


def timed(work: Callable[[], Any], most_seconds: float = 1) -> tuple[float, Any]:
    """The median time in seconds, and the first result. The first run warms up, unless it is the only one."""
    times: list[float] = []
    while (len(times) < ENOUGH_RUNS or sum(times) < ENOUGH_SECONDS) and sum(times) < most_seconds:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            first = result
    return statistics.median(times[1:] or times), first


def check(name: str, answers: dict[str, Any]) -> None:
    """Lists of rows may come in any order. Values are compared as text, which every engine can give."""
    def comparable(answer: Any) -> object:
        return Counter(tuple(map(str, row)) for row in answer) if isinstance(answer, list) else answer

    *others, (reference, right) = answers.items()
    for engine, answer in others:
        if comparable(answer) != comparable(right):
            raise WrongAnswer(f"{name}: {engine} answers {str(answer)[:200]}, but {reference} {str(right)[:200]}")


def bytes_moved(db: Database, sql: str, proxies: list[Proxy]) -> int:
    """In both directions, once the connections are open."""
    db.execute(sql)
    for proxy in proxies:
        proxy.reset_counters()
    db.execute(sql)
    return sum(proxy.bytes_to_client + proxy.bytes_to_server for proxy in proxies)


def milliseconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 3}f}"


def size(count: float) -> str:
    return f"{count / 1e6:,.1f} MB" if count >= 1e6 else f"{count / 1e3:,.1f} kB"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'---:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def print_worst(gaps: list[Gap], peer: str = "postgres_fdw") -> None:
    print_table(f"The worst of {len(gaps)} cells, in milliseconds", ["Cell", "Braid", peer, "Speed-up"],
                (gap.row() for gap in sorted(gaps, key=lambda gap: gap.speed_up)[:10]))
