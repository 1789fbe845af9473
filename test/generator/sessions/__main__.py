"""Compares Braid with local tables on generated sessions. Exits with 1 if any step differs."""

import argparse
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from harness import verifying_hub

from ..source_kinds import add_source_options, chosen_sources, offload_server, start_source
from .replay import SessionCampaign
from .world import Databases, Variant


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/python -m generator.sessions", description=__doc__)
    parser.add_argument("--world", type=int, default=1, help="the first world's seed")
    parser.add_argument("--worlds", type=int, default=50)
    parser.add_argument("--sessions", type=int, default=10, help="in each world")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--failures", type=int, default=10, help="stop after this many")
    parser.add_argument("--shrink-seconds", type=float, default=10)
    parser.add_argument("--source", type=Path, action="append", metavar="BINDIR",
                        help="the programs of a PostgreSQL for the sources; by default the hub's. May be repeated")
    add_source_options(parser)
    parser.add_argument("--cache", choices=["hub", "engine"], help="cache the tables of one source there")
    arguments = parser.parse_args()

    with ExitStack() as servers:
        hub = servers.enter_context(verifying_hub())
        sources = [servers.enter_context(start_source(arguments, bindir)) for bindir in arguments.source or [None]]
        variant = Variant(chosen_sources(arguments, sources[0], servers), arguments.cache, arguments.live,
                          offload_server(arguments))
        campaign = SessionCampaign(Databases(hub, sources, variant), arguments.shrink_seconds)
        deadline = time.monotonic() + arguments.seconds
        for seed in range(arguments.world, arguments.world + arguments.worlds):
            if time.monotonic() > deadline or campaign.counts["different"] >= arguments.failures:
                break
            if failure := campaign.run(seed, arguments.sessions):
                print(failure, flush=True)
    print(", ".join(f"{name} {count}" for name, count in campaign.counts.items()))
    return int(bool(campaign.counts["different"]))


sys.exit(main())
