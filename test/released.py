"""Hubs as an earlier release left them. Run with that release's programs, this writes their fixtures:

    BRAID_BINDIR=<a stage of the release> tools/python test/released.py
"""

import os
import re
import shutil
from pathlib import Path
from unittest.mock import patch

from harness import ROOT, Postgres
from harness.machine import run

RELEASE = "0.1.0"
FIXTURES = ROOT / f"test/fixtures/release_{RELEASE}"
SCRIPT = f"braid_fdw--{RELEASE}.sql"
SOURCE, HUB = "released_source", "released_hub"
# The states of stored results depend on OIDs, so the database gets the same one again.
HUB_CLAUSES = "OID 50000"


def start_hub(source: Postgres, bindir: Path | None = None) -> Postgres:
    with patch.dict(os.environ, PGPORT=str(source.port)):
        return Postgres("released", bindir=bindir, shared_preload_libraries="braid_fdw")


def restore_in_place(hub: Postgres, source: Postgres, dump: Path) -> None:
    """Gives the database the catalogs, OIDs and rows that it had under the release, as pg_upgrade would."""
    hub.create_database(HUB, HUB_CLAUSES).close()
    hub.stop()
    hub.control("-o", "-b", "start")
    hub.psql(HUB, "-o", os.devnull, "-f", dump)
    hub.stop()
    run(hub.bindir / "pg_resetwal", "--next-oid", 100000, hub.data, as_server=True)
    with patch.dict(os.environ, PGPORT=str(source.port)):
        hub.start()


def write_dump(server: Postgres, database: str, name: str, *options: str) -> None:
    text = run(*server.client("pg_dump", *options, database))
    # Older clients do not know \restrict.
    lines = [line for line in text.splitlines() if not re.match(r"--|\\(un)?restrict |$", line)]
    path = FIXTURES / str(server.major) / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def main() -> None:
    with Postgres("source") as source, start_hub(source) as hub:
        source.create_database(SOURCE).close()
        source.psql(SOURCE, "-f", FIXTURES / "source.sql")
        with hub.create_database(HUB, HUB_CLAUSES) as db:
            shutil.copy(Path(db.value("SELECT setting FROM pg_config WHERE name = 'SHAREDIR'")) / "extension" / SCRIPT,
                        FIXTURES)
        hub.psql(HUB, "-f", FIXTURES / "hub.sql")
        write_dump(source, SOURCE, "source.dump")
        write_dump(hub, HUB, "hub.dump")
        write_dump(hub, HUB, "hub_in_place.dump", "--binary-upgrade")


if __name__ == "__main__":
    main()
