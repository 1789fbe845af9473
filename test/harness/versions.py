"""Finds the programs of PostgreSQL versions other than the one under test."""

import os
import re
from functools import cache
from pathlib import Path

from .machine import run
from .postgres import staged_bindir


@cache
def installed_versions() -> dict[int, Path]:
    """By major version: Debian's folders, those that BRAID_OTHER_BINDIRS lists with colons, and the one under test."""
    named = [Path(name) for name in os.environ.get("BRAID_OTHER_BINDIRS", "").split(":") if name]
    debian = [program.parent for program in Path("/usr/lib/postgresql").glob("*/bin/postgres")]
    return {int(re.findall(r"\d+", run(bindir / "postgres", "--version"))[0]): bindir
            for bindir in [*debian, *named, staged_bindir()]}
