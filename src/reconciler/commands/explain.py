"""Show how one call was priced, or why a claim was made.

Examples:
  reconciler explain my-company H701112
  reconciler explain my-company FINDING_ID --calls > calls.csv
"""

import argparse
import sys

from reconciler.audit import log
from reconciler.audit.arguments import iso_date
from reconciler.errors import ExitStatus, UsageError
from reconciler.outputs.explain.page import Page, moment
from reconciler.outputs.explain.search import find_subject
from reconciler.outputs.explain.story import tell
from reconciler.outputs.explain.subjects import CALL_IDS, CLAIM_IDS, Question, Subject
from reconciler.outputs.finding_calls import IN_ORDER, find_calls
from reconciler.outputs.lookup.archived import with_archive
from reconciler.outputs.lookup.period import Period
from reconciler.outputs.marts import open_marts, rows
from reconciler.outputs.tables import write_rows
from reconciler.workspace import Workspace

GROUP = "Review the claims"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the workspace")
    parser.add_argument("id", metavar="ID", help="the id of a CDR, call, error, finding or doubt, or a row key")
    parser.add_argument(
        "--as", dest="kind", choices=[*CALL_IDS, *CLAIM_IDS], help="the kind of id, if it could be several"
    )
    parser.add_argument("--vendor", help="look only among this vendor's calls")
    parser.add_argument("--on", metavar="DATE", type=iso_date, help="the day of the call. Needed if it is archived")
    parser.add_argument("--calls", action="store_true", help="list all the calls of a finding, as CSV")


def main(arguments: argparse.Namespace) -> ExitStatus:
    workspace, page = Workspace.open(arguments.folder), Page(arguments.folder)
    if not (typed := arguments.id.strip().encode(errors="replace").decode()):
        raise UsageError("Give an id to explain.")
    question = Question(typed, arguments.kind, arguments.vendor, arguments.on)
    subject, may_be_archived_too = find_subject(workspace, question, arguments.folder)
    if arguments.calls:
        _list_calls(workspace, subject)
        return ExitStatus.DONE
    with with_archive(workspace, Period.of_days(subject.day) if subject.day else None) as (marts, unsearched):
        tell(page, marts, subject, sorted(set(unsearched.values())))
        [(built_at,)] = marts.sql("select date_trunc('second', built_at) from fct_builds").fetchall()
    page.section(f"As of the run of {moment(built_at)}.")
    if may_be_archived_too:
        page.section("Archived cycles may use this id too. To search one, give the call's day with --on.")
    log.record_if_writable(workspace, "explain", {"id": typed, "kind": subject.kind, "key": subject.key})
    print(page)
    return ExitStatus.DONE


def _list_calls(workspace: Workspace, subject: Subject) -> None:
    if subject.kind != "finding":
        raise UsageError("--calls needs the id of a finding. The report's findings.csv and fct_findings list them.")
    with open_marts(workspace) as marts:
        find_calls(marts, [str(subject.key)])
        log.record_if_writable(workspace, "explain", {"id": subject.key, "kind": "calls", "key": subject.key})
        write_rows(sys.stdout, {name: name for name in marts.sql(IN_ORDER).columns}, rows(marts, IN_ORDER), "\n")
