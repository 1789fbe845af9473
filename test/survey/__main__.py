"""Adds to src/writer/postgres/survey.inc. CONTRIBUTING.md says how to install the versions that this needs."""

import argparse
import re
import sys

from harness.versions import installed_versions

from . import table
from .findings import VERSIONS, survey


def main() -> None:
    parser = argparse.ArgumentParser(prog="make survey", description=__doc__)
    parser.add_argument("--explain", action="store_true", help="print an input for each difference that is found")
    parser.add_argument("--only", default="", metavar="REGEX", help="try only the functions whose signature matches")
    arguments = parser.parse_args()
    installed = installed_versions()
    if missing := [major for major in VERSIONS if major not in installed]:
        sys.exit(f"BRAID_OTHER_BINDIRS names no PostgreSQL {', '.join(map(str, missing))}")
    findings = survey([installed[major] for major in VERSIONS],
                      lambda call: call.inputs if re.search(arguments.only, call.function.signature) else [])
    table.write(table.merged(findings, table.read()))
    if arguments.explain:
        for subject, finding in findings.items():
            for cause, example in finding.examples.items():
                print(finding.signature, subject.element, subject.guard, cause, example, sep="\t")


main()
