"""Place, list or release a legal hold on a period's calls.

Calls under a legal hold cannot be removed. This has nothing to do with held claims: for those, see `release`.

Example: reconciler hold place my-company --from 2026-03-01 --reason "Court order"
"""

import argparse
from datetime import date

from reconciler.audit import holds
from reconciler.audit.arguments import add_author
from reconciler.errors import ExitStatus
from reconciler.text import escaped
from reconciler.workspace import Workspace

GROUP = "Keep the records"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    place = actions.add_parser("place", help="hold a period")
    show = actions.add_parser("list", help="list the holds, released ones too")
    release = actions.add_parser("release", help="lift a hold")
    for action, function in ((place, _place), (show, _list), (release, _release)):
        action.add_argument("folder", metavar="DIR", help="the workspace")
        action.set_defaults(action=function)
    place.add_argument("--from", dest="first", metavar="TIME", required=True, help="the first day or time")
    place.add_argument("--to", dest="last", metavar="TIME", help="the last day or time (default: no end)")
    place.add_argument("--timezone", default="UTC", metavar="ZONE", help="of --from and --to (default: UTC)")
    place.add_argument("--number", action="append", default=[], help="whose calls it concerns; may be repeated")
    release.add_argument("hold", metavar="HOLD", type=int, help="its number in the list")
    for action in (place, release):
        add_author(action, needs_reason=True)


def main(arguments: argparse.Namespace) -> ExitStatus:
    for line in arguments.action(Workspace.open(arguments.folder), arguments):
        print(escaped(line))
    return ExitStatus.DONE


def _place(workspace: Workspace, arguments: argparse.Namespace) -> list[str]:
    from reconciler.outputs.lookup.period import Period

    period = Period.read(arguments.first, arguments.last or f"{date.max.year - 1}-01-01", arguments.timezone)
    first_day, last_day = period.days()
    end = last_day if arguments.last else None
    numbers, reason = _numbers(workspace, arguments.number), arguments.reason
    hold_id = holds.place(workspace, first_day, end, numbers, reason, by=arguments.by, reference=arguments.reference)
    days = f"{first_day} to {end}" if end else f"{first_day} onwards"
    return [f"Placed hold {hold_id}. No call of the UTC days {days} can be archived or withdrawn until its release."]


def _numbers(workspace: Workspace, typed: list[str]) -> list[str]:
    import duckdb

    from reconciler.outputs.lookup.numbers import home_country, read_numbers

    with duckdb.connect() as db:
        return [str(number) for number in read_numbers(db, typed, home_country(workspace))] if typed else []


def _list(workspace: Workspace, arguments: argparse.Namespace) -> list[str]:
    lines = []
    for hold in holds.all_holds(workspace):
        lines.append(f"{'Released' if hold.released else 'In force'}: {hold}")
        lines.append(f"  placed at {hold.placed.at}, reference {hold.placed.reference or 'none'}")
        if hold.released:
            lines.append(f"  released at {hold.released.at} by {hold.released.by}: {hold.released.details['reason']}")
    return lines or ["There are no legal holds."]


def _release(workspace: Workspace, arguments: argparse.Namespace) -> list[str]:
    hold = holds.release(workspace, arguments.hold, arguments.reason, by=arguments.by, reference=arguments.reference)
    return [f"Released {hold}"]
