"""Compares the outcomes of calls between versions, and between databases of the newest version."""

import itertools
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness import Postgres, run, scratch_directory

from .calls import COLLATABLE, Call, Guard, Inputs, function_calls, read_functions, type_calls
from .trials import FAILED, Outcomes, Trial
from .values import NULL

VERSIONS = range(12, 19)
OLDEST_HUB = 15
LOCALE = "de_DE.UTF-8"
# A source takes these over from the hub, so two versions must agree under each.
USUAL_SETTINGS = {"timezone": "America/New_York", "client_min_messages": "error"}
OTHER_STYLES = {"timezone": "Australia/Lord_Howe", "datestyle": "SQL, DMY", "intervalstyle": "sql_standard",
                "extra_float_digits": "0", "bytea_output": "escape", "quote_all_identifiers": "on"}
# A source keeps its own.
OWN_SETTINGS = {"lc_time": LOCALE, "lc_numeric": LOCALE, "lc_monetary": LOCALE, "default_text_search_config": "german",
                "xmlbinary": "hex"}


@dataclass(frozen=True)
class Variant:
    """A database or session that is not the usual one. What differs there has the `need`."""
    need: str = ""
    applies: Callable[[Call], bool] = lambda call: True
    database: str = ""
    collation: str = "default"
    settings: dict[str, str] = field(default_factory=dict)


def _has_text(call: Call) -> bool:
    return call.handles_text


def _is_collated(call: Call) -> bool:
    return any(name.removeprefix("_") in COLLATABLE for name in call.types)


USUAL = Variant()
IN_EVERY_VERSION = [
    USUAL,
    Variant(applies=lambda call: call.function.is_stable, settings=OTHER_STYLES),
    Variant(applies=_has_text, database="LC_COLLATE 'C.utf8' LC_CTYPE 'C.utf8'"),
]
IN_THE_NEWEST = [
    Variant("encoding", _has_text, database="ENCODING 'LATIN1'"),
    Variant("encoding", _has_text, database="ENCODING 'WIN1252'"),  # which orders € before é
    Variant("encoding", _has_text, database="ENCODING 'SQL_ASCII'"),
    Variant("collation", _is_collated, collation="en-x-icu"),
    Variant("database_locale", _has_text, database=f"LOCALE '{LOCALE}'", collation="C"),
    Variant("abbreviations", _has_text, settings={"timezone_abbreviations": "Australia"}),
    Variant("own_settings", lambda call: call.handles_text or call.function.is_stable, settings=OWN_SETTINGS),
]


@dataclass(frozen=True)
class Subject:
    oid: int
    element: str
    guard: Guard


@dataclass
class Finding:
    signature: str
    changes: set[tuple[int, int]] = field(default_factory=set)  # pairs of versions that disagree
    needs: set[str] = field(default_factory=set)
    examples: dict[str, str] = field(default_factory=dict)  # for each of those
    ever_succeeds: bool = False


Findings = dict[Subject, Finding]


@contextmanager
def locale_installed() -> Iterator[None]:
    """Servers that start meanwhile know LOCALE."""
    directory = scratch_directory("locales")
    run("localedef", "-i", LOCALE.split(".")[0], "-f", "UTF-8", directory / LOCALE)
    before = os.environ.get("LOCPATH")
    os.environ["LOCPATH"] = f"{directory}:/usr/lib/locale"
    try:
        yield
    finally:
        del os.environ["LOCPATH"]
        os.environ.update({} if before is None else {"LOCPATH": before})


def _outcomes(server: Postgres, variant: Variant, calls: list[Call]) -> list[Outcomes | None]:
    """None for a call that does not apply, or whose function this version lacks."""
    with server.connect() as admin:
        name = f"survey{admin.info.backend_pid}"
    server.create_database(name, variant.database).close()
    with server.connect(name, client_encoding="UTF8") as db:
        for setting, value in (USUAL_SETTINGS | variant.settings).items():
            db.execute("SELECT set_config(%s, %s, false)", [setting, value])
        present = {function.signature for function in read_functions(db)}
        trial = Trial(db, variant.collation)
        return [trial.outcomes(call)
                if variant.applies(call) and (not call.is_in_catalog or call.function.signature in present) else None
                for call in calls]


def _all_calls(servers: list[Postgres]) -> list[Call]:
    functions = {}
    for server in servers:
        if server.major >= OLDEST_HUB:
            with server.connect() as db:
                functions.update({function.oid: function for function in read_functions(db)})
    with servers[-1].connect() as db:
        return [*function_calls(list(functions.values())), *type_calls(db)]


def _differences(call: Call, left: Outcomes | None, right: Outcomes | None) -> Iterator[tuple[Guard, str]]:
    if left is None or right is None or left == right:
        return
    for row, one, other in zip(call.inputs, left, right):
        if one != other and one is not None and other is not None:
            yield from ((guard, f"{row}: {one} or {other}") for guard in call.guards_of(row))


def _judge(call: Call, by_version: dict[int, list[Outcomes | None]], by_variant: list[Outcomes | None],
           findings: Findings) -> None:
    own: dict[Guard, Finding] = {}
    usual = {major: outcomes[0] for major, outcomes in by_version.items()}
    latest = next(outcomes for outcomes in reversed(usual.values()) if outcomes is not None)
    for row, outcome in zip(call.inputs, latest):
        for guard in call.guards_of(row):
            if guard not in own:
                subject = Subject(call.function.oid, call.element, guard)
                own[guard] = findings.setdefault(subject, Finding(call.function.signature))
            own[guard].ever_succeeds |= outcome not in (None, FAILED) and NULL not in row

    for older, newer in itertools.pairwise(by_version):
        if usual[older] is None or usual[newer] is None:
            for finding in own.values():
                finding.changes.add((older, newer))
        for left, right in zip(by_version[older], by_version[newer]):
            for guard, example in _differences(call, left, right):
                own[guard].changes.add((older, newer))
                own[guard].examples.setdefault(f"{older} and {newer}", example)

    for variant, outcomes in zip(IN_THE_NEWEST, by_variant):
        if outcomes is None and variant.applies(call):  # the newest version has dropped the function
            for finding in own.values():
                finding.needs.add(variant.need)
        for guard, example in _differences(call, latest, outcomes):
            own[guard].needs.add(variant.need)
            own[guard].examples.setdefault(variant.need, example)


def survey(bindirs: list[Path], inputs_to_try: Callable[[Call], Inputs]) -> Findings:
    """A call is left out if none of its inputs is to be tried."""
    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        with locale_installed():
            servers = [stack.enter_context(Postgres("survey", bindir=bindir)) for bindir in bindirs]
        servers.sort(key=lambda server: server.major)
        calls = [replace(call, inputs=inputs) for call in _all_calls(servers) if (inputs := inputs_to_try(call))]
        by_version = {server.major: [pool.submit(_outcomes, server, variant, calls) for variant in IN_EVERY_VERSION]
                      for server in servers}
        by_variant = [pool.submit(_outcomes, servers[-1], variant, calls) for variant in IN_THE_NEWEST]
        findings: Findings = {}
        for index, call in enumerate(calls):
            _judge(call, {major: [job.result()[index] for job in jobs] for major, jobs in by_version.items()},
                   [job.result()[index] for job in by_variant], findings)
    return findings
