"""The table of what a PostgreSQL source may compute still agrees with the installed versions."""

import random
import re

import pytest

from harness.versions import installed_versions
from survey import table
from survey.findings import VERSIONS, survey

MOST_INPUTS = 30
SAMPLED_ONE_IN = 12
WITNESSES = {"jsonb_lt": "database_locale", "text_lt": "collation"}


def sample_of(call):
    if call.function.name in WITNESSES:
        return call.inputs
    if call.function.oid % SAMPLED_ONE_IN != 0:
        return []
    return random.Random(0).sample(call.inputs, min(len(call.inputs), MOST_INPUTS))


def test_nothing_that_is_sent_differs(hub_server, icu):
    versions = {major: bindir for major, bindir in installed_versions().items() if major in VERSIONS}
    if hub_server.major != max(versions):
        pytest.skip("the suite of the newest version runs this, for all versions")
    listed = table.read()
    findings = survey(list(versions.values()), sample_of)
    unknown = []
    for subject in findings.keys() & listed.keys():
        found, row = findings[subject], listed[subject]
        for older, newer in found.changes:
            if not any(older < version <= newer for _, version in row.changes):
                unknown.append((found.signature, subject.guard, older, newer, found.examples))
        unknown += [(found.signature, subject.guard, need, found.examples) for need in found.needs - row.needs]
    assert not unknown, "run make survey"

    # That it has tried its share, and can tell a difference.
    tried = {subject.oid for subject in findings}
    assert len(tried & {subject.oid for subject in listed}) > 1200 / SAMPLED_ONE_IN
    needs = {re.sub(r"\(.*", "", found.signature): found.needs for found in findings.values()}
    assert all(need in needs[name] for name, need in WITNESSES.items())
