"""Decides what a new version of a file, or a new snapshot of a table, means for the earlier ones."""

import sqlite3
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from reconciler.ingest.collect.database.history import OUR_LOGS, REPLACES, invoices_left
from reconciler.ingest.load.beginnings import begins_with
from reconciler.ingest.load.placing import KINDS_BY_DAY
from reconciler.ledger.batches import IN_A_DATABASE, pinned_batches, set_aside
from reconciler.ledger.questions import Question, ask
from reconciler.records import TARIFF_KINDS
from reconciler.workspace import Workspace

if TYPE_CHECKING:
    from reconciler.ingest.load.overlap import Overlap

# The first three supersede the old version. A version that `amends` it stands beside it, as one with no verdict does.
Verdict = Literal["was sent again", "grew", "was corrected", "adds nothing", "amends"]

_LIVE = "status in ('loaded', 'duplicate', 'failed')"
_KINDS_WITH_HISTORY = (*TARIFF_KINDS, "invoice")
_IS_SNAPSHOT = f"kind in {_KINDS_WITH_HISTORY} and {IN_A_DATABASE}"

_MAY_BE_ANOTHER_DECK = (
    "a new version gives other dates to all the rows of batch {batch}, and was taken as a correction of them. "
    "If it is a separate deck, and the old rows still apply to earlier calls: reconciler retry DIR {batch}. "
    "To confirm the correction: reconciler withdraw DIR {batch} --reason WHY"
)
_MAY_BE_CUT = (
    "the latest version has lost rows and gained none, so it may be cut short. Batch {old} still counts. "
    "If the rows were removed on purpose: reconciler withdraw DIR {old} --reason WHY. "
    "If it is cut short: reconciler withdraw DIR {{batch}} --reason WHY"
)


def _good_records(batch: sqlite3.Row) -> int:
    return int(batch["records_read"] - batch["records_rejected"])


def _is_snapshot(ledger: sqlite3.Connection, batch: sqlite3.Row) -> bool:
    query = f"select {_IS_SNAPSHOT} from batches where batch_id = ?"
    return bool(ledger.execute(query, [batch["batch_id"]]).fetchone()[0])


def _is_restated(rows: "Overlap", old: sqlite3.Row, new: sqlite3.Row, kept: int) -> bool:
    """A vendor, or an inventory, may rightly drop rows. A version that lost its end, or most of itself, was cut."""
    is_mostly_kept = 2 * kept >= _good_records(old)
    if new["kind"] == "vendor_cdr":  # CDRs from before the new version's first have only left a moving window
        return is_mostly_kept and new["first_at"] <= old["first_at"] and new["last_at"] >= old["last_at"]
    if _good_records(new) < _good_records(old) and not (is_mostly_kept and rows.new_has_the_last()):
        return False
    # A list of the latest invoices drops the oldest as it adds one.
    if new["kind"] == "invoice":
        return not (rows.has_other_invoices("old", "new") and rows.has_other_invoices("new", "old"))
    return bool(new["kind"] == "inventory")


def _has_an_earlier_deck(ledger: sqlite3.Connection, old: sqlite3.Row) -> bool:
    """Under another name, so that the old version is not the only source of prices for its time."""
    query = f"""select 1 from batches
        where kind = :kind and vendor = :vendor and status = 'loaded' and coalesce(first_at, '') < :first_at
        and not (feed = :feed and (file = :file or {_IS_SNAPSHOT}))"""
    return bool(ledger.execute(query, dict(old)).fetchone())


def _replace_rows(ledger: sqlite3.Connection, rows: "Overlap", old: sqlite3.Row, new: sqlite3.Row) -> Verdict | None:
    """Where the old version also holds history, it stays, and only the rows that were replaced stop counting."""
    is_table = _is_snapshot(ledger, new)
    replaced = rows.replaced(is_table=is_table)
    with ledger:
        # Rows of still earlier decks are judged by what this version said, so it must stay to be read again.
        is_needed = new["kind"] != "invoice" and replaced.positions and not replaced.is_a_guess and _rivals(ledger, old)
        if replaced.leaves_no_history and not is_needed:
            if replaced.is_a_guess:
                is_urgent = new["first_at"] < old["first_at"] or not _has_an_earlier_deck(ledger, old)
                ask(ledger, Question(old["batch_id"], _MAY_BE_ANOTHER_DECK, is_urgent, "superseded"))
            return "was corrected"
        if is_table and new["kind"] == "invoice":
            ask(ledger, invoices_left(old))
        ledger.executemany(
            "insert or ignore into replaced_rows values (?, ?, ?)",
            [(old["batch_id"], position, new["batch_id"]) for position in replaced.positions],
        )
    return "amends" if replaced.positions else None


def _by_rows(workspace: Workspace, ledger: sqlite3.Connection, old: sqlite3.Row, new: sqlite3.Row) -> Verdict | None:
    from reconciler.ingest.load.overlap import overlap  # needs DuckDB, which most runs are spared

    is_cut = bool(new["incomplete_reason"])
    is_whole = not is_cut and new["records_rejected"] <= old["records_rejected"]
    with overlap(workspace, ledger, old, new) as rows:
        if _is_snapshot(ledger, new):
            return _replace_rows(ledger, rows, old, new) if is_whole else None
        had, has, kept = _good_records(old), _good_records(new), rows.old_records_in_new()
        adds_nothing = kept >= has and not rows.new_says_more(but_for_a_cut=is_cut)
        if adds_nothing and is_cut and not old["incomplete_reason"]:
            return "adds nothing"
        # Two redials can look alike, and one of them does not stand for both.
        if kept == had <= has and rows.new_records_in_old() >= had:
            return "was corrected"
        if is_whole and _is_restated(rows, old, new, kept):
            return "was corrected"
        has_history = new["kind"] in TARIFF_KINDS or (new["kind"] == "invoice" and kept and not adds_nothing)
        verdict = _replace_rows(ledger, rows, old, new) if is_whole and has_history else None
        return verdict or ("adds nothing" if adds_nothing else "amends" if kept else None)


def _content(ledger: sqlite3.Connection, batch: sqlite3.Row) -> sqlite3.Row:
    """The batch that holds this one's rows."""
    holder = batch["repeats_batch_id"] if batch["status"] == "duplicate" else batch["batch_id"]
    row: sqlite3.Row = ledger.execute("select * from batches where batch_id = ?", [holder]).fetchone()
    return row


def _is_lesser_copy(ledger: sqlite3.Connection, batch: sqlite3.Row) -> bool:
    return bool(_content(ledger, batch)["sha256"] != batch["sha256"])


def _says_it_replaces(workspace: Workspace, new: sqlite3.Row, old: sqlite3.Row) -> bool:
    """As an hour of a database does. It may rightly have fewer rows, or none, since rows move to other hours."""
    is_read = new["status"] == "loaded" and (_good_records(new) or not new["records_read"])
    if not (is_read and new["file"].endswith(".parquet")):
        return False
    import pyarrow.parquet as pq  # most runs are spared it

    with suppress(OSError, ValueError):
        notes = pq.read_metadata(workspace.root / new["original"]).metadata or {}
        return bool(notes.get(REPLACES.encode()) == old["sha256"].encode())
    return False


def _verdict(workspace: Workspace, ledger: sqlite3.Connection, old: sqlite3.Row, new: sqlite3.Row) -> Verdict | None:
    if not _good_records(old):
        return "was sent again"
    if _says_it_replaces(workspace, new, old):
        return "was corrected"
    # A log that is rotated begins again with its header, and shows that a quiet period was delivered.
    is_empty = new["status"] == "loaded" and not new["records_read"] and not new["incomplete_reason"]
    if is_empty or old["sha256"] == new["sha256"]:
        return None
    if begins_with(workspace, old, new):
        return "adds nothing"  # its last line may look whole, and have lost some digits
    if not _good_records(new):
        return None
    if begins_with(workspace, new, old):
        return "grew"
    return _by_rows(workspace, ledger, _content(ledger, old), _content(ledger, new))


def _rivals(ledger: sqlite3.Connection, new: sqlite3.Row) -> list[sqlite3.Row]:
    """Earlier versions worth comparing, the latest first. A log that was rotated a thousand times has only a few."""
    is_a_version = _IS_SNAPSHOT if _is_snapshot(ledger, new) else "file = :file"
    earlier = ledger.execute(
        f"""select * from batches
        where {is_a_version} and feed = :feed and batch_id < :batch_id and {_LIVE}
        -- A batch that only continues an earlier version says nothing of that one's rows.
        and batch_id > case :status when 'loaded' then coalesce(:repeats_batch_id, 0) else 0 end
        order by batch_id desc""",
        dict(new),
    ).fetchall()
    earlier = [old for old in earlier if old["status"] != "duplicate" or not _is_lesser_copy(ledger, old)]
    latest = next((old for old in earlier if _good_records(old)), None)
    return [
        old
        for old in earlier
        if old is latest
        or new["kind"] not in KINDS_BY_DAY
        or not (old["first_at"] and new["first_at"])
        or (old["first_at"] <= new["last_at"] and new["first_at"] <= old["last_at"])
    ]


def _compare(workspace: Workspace, ledger: sqlite3.Connection, new: sqlite3.Row, pinned: dict[int, str]) -> bool:
    """Returns whether that left batches pending."""
    batch_id, is_needed = new["batch_id"], False
    for old in _rivals(ledger, new):
        holder = _content(ledger, old)["batch_id"]
        if (
            _good_records(old)
            and {old["batch_id"], holder, batch_id, _content(ledger, new)["batch_id"]} & pinned.keys()
        ):
            continue  # compared when its cycle is restored
        verdict = _verdict(workspace, ledger, old, new)
        if old["kept_through"] >= batch_id and verdict != "adds nothing":
            continue  # a person brought it back
        with ledger:
            if verdict == "adds nothing" and not is_needed and new["status"] != "duplicate":
                reason = (
                    f"it adds nothing to batch {holder}, an earlier version of the file, and may be cut short. "
                    f"To count it instead: reconciler withdraw DIR {holder} --reason TEXT"
                )
                set_aside(ledger, batch_id, "duplicate", reason, holder)
                if new["kind"] not in OUR_LOGS:
                    is_urgent = new["kind"] in _KINDS_WITH_HISTORY
                    ask(ledger, Question(batch_id, _MAY_BE_CUT.format(old=holder), is_urgent, "duplicate"))
                return _has_pending(ledger)
            if verdict in ("was sent again", "grew", "was corrected"):
                set_aside(ledger, old["batch_id"], "superseded", f"the file {verdict}, as batch {batch_id}", batch_id)
                ledger.execute("insert or ignore into local_batches_to_fold values (?)", [old["batch_id"]])
                if _has_pending(ledger):
                    return True
        # A table may have hundreds of snapshots. What changes nothing in one changes nothing in those before it.
        if verdict is None and _is_snapshot(ledger, new):
            break
        # It then undoes what a version in between had changed, even where it repeats an older one.
        is_needed = is_needed or verdict in ("amends", "grew", "was corrected")
    return False


def _has_pending(ledger: sqlite3.Connection) -> bool:
    return bool(ledger.execute("select 1 from batches where status = 'pending'").fetchone())


def supersede_old_versions(workspace: Workspace, ledger: sqlite3.Connection) -> bool:
    """Returns whether that left batches pending, in which case it must be called again once they are loaded."""
    earlier = f"""select 1 from batches as old
        where old.feed = new.feed and old.batch_id < new.batch_id and old.{_LIVE}
        and not (old.is_compared and new.is_compared)"""
    uncompared = ledger.execute(f"""
        select batch_id from batches as new
        where {_LIVE} and (exists ({earlier} and old.file = new.file) or {_IS_SNAPSHOT} and exists ({earlier}))
        order by batch_id
    """).fetchall()
    pinned = pinned_batches(ledger) if uncompared else {}
    for (batch_id,) in uncompared:
        new = ledger.execute("select * from batches where batch_id = ?", [batch_id]).fetchone()
        is_live = new["status"] in ("loaded", "duplicate", "failed") and not _is_lesser_copy(ledger, new)
        if is_live and _compare(workspace, ledger, new, pinned):
            return True
    if ledger.execute(f"select 1 from batches where not is_compared and {_LIVE}").fetchone():
        with ledger:
            ledger.execute(f"update batches set is_compared = true where {_LIVE}")
    return False
