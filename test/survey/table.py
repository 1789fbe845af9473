"""Writes and reads the table that Braid is compiled with."""

import re

from harness import ROOT

from .calls import Guard
from .findings import Finding, Findings, Subject

PATH = ROOT / "src/writer/postgres/survey.inc"
HEADER = """\
// What the survey of PostgreSQL's functions found. `make survey` writes this file; survey.cpp explains its rows.
"""
ROW = re.compile(r'\{(\d+), (\w+), (\w+)\(?([\d, ]*?)(?:, "(.*)")?\)?, in\((.*)\), (.*)\}, // (.*)')


def _guard_text(guard: Guard) -> str:
    arguments = [*map(str, guard.positions), *([f'"{guard.word}"'] if guard.word else [])]
    return f"{guard.kind}({', '.join(arguments)})" if arguments else guard.kind


def _is_worth_a_row(subject: Subject, findings: Findings) -> bool:
    finding = findings[subject]
    if subject.guard.kind == "word":  # a word without a row is never sent, however well the others do
        return True
    general = findings[Subject(subject.oid, subject.element, Guard())]
    is_better = (finding.changes, finding.needs) != (general.changes, general.needs)
    return (finding.ever_succeeds or bool(subject.element)) and (finding is general or is_better)


def write(findings: Findings) -> None:
    lines = []
    for subject in sorted(findings, key=lambda one: (one.oid, one.element, _guard_text(one.guard))):
        if not _is_worth_a_row(subject, findings):
            continue
        finding = findings[subject]
        element = subject.element.upper() + "OID" if subject.element else "0"
        changes = ", ".join(str(newer) for _, newer in sorted(finding.changes))
        needs = " | ".join(sorted(finding.needs)) or "0"
        guard = _guard_text(subject.guard)
        lines.append(f"{{{subject.oid}, {element}, {guard}, in({changes}), {needs}}}, // {finding.signature}\n")
    PATH.write_text(HEADER + "".join(lines))


def merged(findings: Findings, earlier: Findings) -> Findings:
    """Many calls are tried on a sample of their inputs, and a difference stays true when the next sample misses it."""
    for subject, finding in findings.items():
        before = earlier.get(subject) or earlier.get(Subject(subject.oid, subject.element, Guard()))
        if before is not None:
            finding.changes |= before.changes
            finding.needs |= before.needs
            finding.ever_succeeds = True
    return earlier | findings


def read() -> Findings:
    findings = {}
    for line in PATH.read_text().removeprefix(HEADER).splitlines():
        match = ROW.fullmatch(line)
        assert match, line
        oid, element, kind, positions, word, changes, needs, signature = match.groups()
        guard = Guard(kind, tuple(map(int, re.findall(r"\d+", positions))), word or "")
        subject = Subject(int(oid), "" if element == "0" else element.removesuffix("OID").lower(), guard)
        findings[subject] = Finding(signature, {(int(newer) - 1, int(newer)) for newer in re.findall(r"\d+", changes)},
                                    set(needs.split(" | ")) - {"0"}, ever_succeeds=True)
    return findings
