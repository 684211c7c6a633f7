"""Legal holds. They live in the audit log alone, so none can be placed or lifted off the record."""

from dataclasses import dataclass
from datetime import date

from reconciler.audit import log
from reconciler.errors import UsageError
from reconciler.workspace import Workspace


@dataclass(frozen=True)
class Hold:
    hold_id: int
    first_day: date  # UTC, inclusive
    last_day: date | None  # None while it has no end
    numbers: list[str]
    reason: str
    placed: log.Entry
    released: log.Entry | None = None

    def __str__(self) -> str:
        period = f"{self.first_day} to {self.last_day}" if self.last_day else f"{self.first_day} onwards"
        numbers = f" for {', '.join(self.numbers)}" if self.numbers else ""
        return f"hold {self.hold_id}, {period}{numbers}, placed by {self.placed.by}: {self.reason}"


def all_holds(workspace: Workspace) -> list[Hold]:
    lines = (line for line in log.lines(workspace) if b'"action":"hold' in line)
    entries = [entry for line in lines if (entry := log.Entry.parse(line))]
    # An edited release lifts nothing.
    releases = {each.details["hold_id"]: each for each in entries if each.action == "hold_release" and each.is_intact}
    return [_hold(entry, releases) for entry in entries if entry.action == "hold"]


def _hold(entry: log.Entry, releases: dict[int, log.Entry]) -> Hold:
    if not entry.is_intact:  # its period cannot be trusted, so it holds everything
        number = entry.head.number
        return Hold(number, date.min, None, [], "its log entry was edited", entry, releases.get(number))
    details = entry.details
    first_day, last_day = (details[key] and date.fromisoformat(details[key]) for key in ("first_day", "last_day"))
    released = releases.get(entry.head.number)
    return Hold(entry.head.number, first_day, last_day, details["numbers"], details["reason"], entry, released)


def place(
    workspace: Workspace,
    first_day: date,
    last_day: date | None,
    numbers: list[str],
    reason: str,
    *,
    by: str | None = None,
    reference: str | None = None,
) -> int:
    """A hold's id is the number of its log entry."""
    details: dict[str, object] = {"first_day": first_day, "last_day": last_day, "numbers": numbers, "reason": reason}
    return log.record(workspace, "hold", details, by=by, reference=reference).number


def release(
    workspace: Workspace, hold_id: int, reason: str, *, by: str | None = None, reference: str | None = None
) -> Hold:
    with log.turn(workspace):
        hold = next((hold for hold in all_holds(workspace) if hold.hold_id == hold_id), None)
        if hold is None:
            raise UsageError(f"There is no hold {hold_id}. To see them: reconciler hold list {workspace.root}")
        if hold.released:
            raise UsageError(f"Hold {hold_id} was already released by {hold.released.by} at {hold.released.at}.")
        details = {"hold_id": hold_id, "reason": reason}
        log.record(workspace, "hold_release", details, by=by, reference=reference or hold.placed.reference)
    return hold


def refuse_if_held(workspace: Workspace, first_day: date, last_day: date) -> None:
    """Call before removing anything of these UTC days. Files go whole, so a hold on one number holds its days."""
    holds = [
        hold
        for hold in all_holds(workspace)
        if not hold.released and hold.first_day <= last_day and first_day <= (hold.last_day or date.max)
    ]
    if holds:
        raise UsageError(
            "Nothing was removed, because the data is under a legal hold:\n"
            + "".join(f"  {hold}\n" for hold in holds)
            + f"To lift one: reconciler hold release {workspace.root} HOLD --reason WHY"
        )
