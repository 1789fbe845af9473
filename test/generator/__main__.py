"""Compares Braid with local tables on generated queries. Exits with 1 if any answer differs."""

import argparse
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from itertools import takewhile
from pathlib import Path

from harness import verifying_hub

from .added_types import UnlikeSources, add_accounts, generate_account_case
from .campaign import Campaign
from .files import add_awkward_files, generate_file_case
from .odbc import add_awkward_tables, generate_odbc_case
from .offload import generate_offloaded_case, offload_settings
from .smith import run_smith
from .source_kinds import add_source_options, chosen_sources, offload_server, start_source
from .stored import furnish, furnish_live, generate_stored_case
from .world import Sources


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/python -m generator", description=__doc__)
    parser.add_argument("--world", type=int, default=1, help="the first world's seed")
    parser.add_argument("--worlds", type=int, default=50)
    parser.add_argument("--cases", type=int, default=100, help="queries in each world")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop after this long")
    parser.add_argument("--failures", type=int, default=10, help="stop after this many")
    parser.add_argument("--shrink-seconds", type=float, default=10)
    parser.add_argument("--sqlsmith", action="store_true", help="run SQLsmith's queries instead")
    parser.add_argument("--source", type=Path, metavar="BINDIR",
                        help="the programs of a PostgreSQL for the sources; by default the hub's")
    add_source_options(parser)
    parser.add_argument("--stored", action="store_true", help="add random summaries and caches, and queries near them")
    parser.add_argument("--columnar", action="store_true", help="likewise, in the embedded engine")
    parser.add_argument("--types", action="store_true", help="ask about extension types, enums and text search instead")
    parser.add_argument("--psql", action="store_true",
                        help="only build the world, and run psql on it; the twins are in the schema local")
    arguments = parser.parse_args()

    with ExitStack() as more:
        hub = more.enter_context(verifying_hub())
        source = more.enter_context(start_source(arguments, arguments.source))
        campaign = Campaign(hub, chosen_sources(arguments, source, more) or Sources(source),
                            shrink_seconds=arguments.shrink_seconds, report=lambda failure: print(failure, flush=True))
        if arguments.odbc:
            campaign.generate, campaign.furnish = generate_odbc_case, add_awkward_tables
        if arguments.stored:
            campaign.generate, campaign.furnish = generate_stored_case, furnish
        if arguments.columnar:
            campaign.generate, campaign.furnish = generate_stored_case, partial(furnish, in_engine=True)
        if arguments.live:
            campaign.generate, campaign.furnish = generate_stored_case, furnish_live
        if arguments.files:
            campaign.generate, campaign.furnish = generate_file_case, add_awkward_files
        if arguments.types:
            campaign.sources = UnlikeSources(source)
            campaign.generate, campaign.furnish = generate_account_case, add_accounts
        if server := offload_server(arguments):
            campaign.generate = partial(generate_offloaded_case, server=server)
        if arguments.psql:
            print(campaign.enter(arguments.world), flush=True)
            return subprocess.run(hub.client("psql", "-X", "-d", campaign.judge.dbname)).returncode
        deadline = time.monotonic() + arguments.seconds

        def go_on() -> bool:
            return time.monotonic() < deadline and len(campaign.failures) < arguments.failures

        for seed in takewhile(lambda _: go_on(), range(arguments.world, arguments.world + arguments.worlds)):
            if arguments.sqlsmith:
                run_smith(campaign, seed, arguments.cases, offload_settings(server), go_on)
            else:
                campaign.run([seed], arguments.cases, go_on)
    print(campaign.summary())
    return int(bool(campaign.failures))


sys.exit(main())
