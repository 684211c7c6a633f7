"""Reads a returned file claim by claim, and records all of it or nothing."""

import re
import shutil
import sqlite3
from collections import Counter
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from reconciler.apart import StoppedError, run_apart
from reconciler.checksums import sha256_of
from reconciler.durable import copy_whole
from reconciler.errors import UnreadableFileError, UsageError
from reconciler.ledger.claim_lists import schema_of
from reconciler.outputs.disputes.answers.meaning import Answer, UnclearError, answer_in, decision_in, meanings_of
from reconciler.outputs.disputes.answers.rows import HEADINGS, ReturnedRow, returned_rows
from reconciler.outputs.disputes.tracking import Pack, Tracker
from reconciler.text import counted, printable

PROBLEMS_SHOWN = 10
# The limits on reading a returned file follow the pack that we sent, so that no file can raise its own.
LEAST_SECONDS, CLAIMS_A_SECOND = 20, 200
LEAST_GIB, CLAIMS_A_GIB = 1, 300_000
_CLAIM_ID = re.compile("[0-9a-f]{16}")

Answers = dict[str, tuple[Answer, str]]  # by claim id, each with its place in the file


def record_answers(
    tracker: Tracker, pack: Pack, file: Path, meanings: Mapping[str, str], due_on: date | None
) -> tuple[bool, str]:
    """Returns whether the file was new, and a sentence that says what was recorded."""
    if not file.is_file():
        raise UsageError(f"{file} is not a file. --file names the workbook or CSV file that the vendor returned.")
    workspace, claims = tracker.workspace, _amounts(pack, tracker.ledger)
    with TemporaryDirectory(dir=workspace.scratch) as scratch:
        # What is read is what is kept, even if the file is saved again meanwhile.
        copy = shutil.copyfile(file, Path(scratch, "returned"))
        sha256 = sha256_of(copy)
        for event in pack.events(tracker.ledger):
            if event["sha256"] == sha256 and (event["escalation_id"] or event["dispute_id"]) == pack.reference:
                return (
                    False,
                    f"This file is already recorded, as the answer of {event['happened_on']}. Nothing changed.",
                )
        try:
            answers = _read_within_limits(copy, pack, claims, meanings_of(meanings))
        except UnreadableFileError as error:
            lines = f"Nothing was recorded from {printable(str(file))}: {error}".split("\n")
            raise UsageError("\n".join(map(printable, lines))) from None
        kept_as = f"{pack.folder}/answers/{sha256[:12]}_{re.sub(r'[^A-Za-z0-9._-]+', '_', file.name)[-80:]}"
        copy_whole(copy, workspace.root / kept_as)
    counts = Counter(answer.decision for answer, _ in answers.values())
    event_columns = {"due_on": due_on, "kept_as": kept_as, "sha256": sha256}
    logged = {"file": file.resolve(), "answers": counts, "meanings": meanings}
    tracker.record(pack, "answered", event_columns, _table(answers), logged)
    sentence = (
        f"Recorded the answer to {pack.reference} on {tracker.on}. Of {counted(len(claims), 'claim')}: "
        f"{counts['accepted']:,} accepted, {counts['partial']:,} accepted in part, {counts['denied']:,} denied"
    )
    if rest := len(claims) - len(answers):
        sentence += f", and {rest:,} left as before"
    return True, f"{sentence}. The file is kept as {workspace.root / kept_as}"


def answers_in(file: Path, pack: Pack, ledger: sqlite3.Connection, meanings: Mapping[str, str]) -> pa.Table:
    """Reads a file that was recorded before."""
    return _table(_read_within_limits(file, pack, _amounts(pack, ledger), meanings_of(meanings)))


def _amounts(pack: Pack, ledger: sqlite3.Connection) -> dict[str, str]:
    claims = pack.claims(ledger)
    return dict(zip(claims["error_id"].to_pylist(), claims["amount"].to_pylist(), strict=True))


def _read_within_limits(file: Path, pack: Pack, claims: Mapping[str, str], meanings: Mapping[str, str]) -> Answers:
    work = partial(_read, file, pack.reference, pack.dispute["currency"], claims, meanings)
    try:
        return run_apart(work, LEAST_SECONDS + len(claims) // CLAIMS_A_SECOND, LEAST_GIB + len(claims) // CLAIMS_A_GIB)
    except StoppedError as error:
        raise UnreadableFileError(f"reading it {error}. Save the sheet with the answers as CSV.") from None


def _read(file: Path, reference: str, currency: str, claims: Mapping[str, str], meanings: Mapping[str, str]) -> Answers:
    answers: Answers = {}
    problems: list[str] = []
    row_count = problem_count = 0
    for row in returned_rows(file, claims):
        row_count += 1
        try:
            claim_id = _claim_of(row, reference, claims, meanings)
            if claim_id and (answer := answer_in(row, Decimal(claims[claim_id]), currency, meanings)):
                first, place = answers.setdefault(claim_id, (answer, row.place))
                if (first.decision, first.amount or None) != (answer.decision, answer.amount or None):
                    raise UnclearError(f"the same claim has another answer in {place}")
        except UnclearError as problem:
            problem_count += 1
            problems += [f"\n  {row.place}: {printable(str(problem))[:300]}."] * (problem_count <= PROBLEMS_SHOWN)
    if problems:
        rest = f"\n  and {problem_count - len(problems):,} more." * (problem_count > len(problems))
        raise UnreadableFileError(f"{counted(problem_count, 'row')} could not be read.{''.join(problems)}{rest}")
    if not row_count:
        raise UnreadableFileError(f"it has no rows under a heading '{HEADINGS['claim_id'][0]}'.")
    if not answers:
        raise UnreadableFileError(f"it answers no claim. Decisions belong in the column '{HEADINGS['decision'][0]}'.")
    return answers


def _claim_of(row: ReturnedRow, reference: str, claims: Mapping[str, str], meanings: Mapping[str, str]) -> str | None:
    """None for a row that the vendor added, such as a total or a note."""
    # Both columns hold the id, since a spreadsheet that opens a CSV file takes one like 12e4... for a number.
    of_pack, _, referred_to = row.reference.lstrip("'").rpartition("/")
    ids = {each for each in (row.claim_id.casefold(), referred_to.casefold()) if _CLAIM_ID.fullmatch(each)}
    if _CLAIM_ID.fullmatch(referred_to.casefold()):
        if of_pack.casefold() != " ".join(printable(reference).split()).casefold():
            raise UnreadableFileError(f"{row.place} answers the pack {of_pack}, and not {reference}.")
        if row.claim_id.isdigit():  # its last digit may be lost
            ids = {referred_to.casefold()}
    if len(ids) > 1:
        raise UnclearError("its claim id and its reference differ, as when only some columns were sorted")
    if ids:
        if (claim_id := ids.pop()) not in claims:
            raise UnclearError(f"the claim {claim_id} is not in {reference}. Is this the file of another dispute?")
        return claim_id
    is_decided = decision_in(row.decision, meanings) not in (None, "pending")
    if is_decided or (row.amount and re.search(r"\d", row.claim_id) and " " not in row.claim_id):
        raise UnclearError(
            f"'{row.claim_id}' is not a claim id" if row.claim_id else "it has an answer, and no claim id"
        )
    return None


def _table(answers: Answers) -> pa.Table:
    rows = (
        (claim_id, answer.decision, None if answer.amount is None else f"{answer.amount:.8f}", place, answer.reason)
        for claim_id, (answer, place) in sorted(answers.items())
    )
    return pa.table(list(zip(*rows, strict=True)), schema=schema_of("answered_claims"))
