"""Recognises a file's format and kind, and proposes the settings that read it."""

import glob
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.containers import sources
from reconciler.ingest.read.words import pattern
from reconciler.ingest.recognise.calls import draft_calls, is_plainly_calls
from reconciler.ingest.recognise.columns import read_values
from reconciler.ingest.recognise.decks import draft_codes, draft_deck, is_plainly_codes
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.lists import draft_inventory, draft_invoice, draft_usage, is_plainly_usage
from reconciler.ingest.recognise.parts import importance, other_parts
from reconciler.ingest.recognise.printed import Printed, printed_keys, printed_sheet, shown, tried, whole_document
from reconciler.ingest.recognise.proposal import Proposal
from reconciler.ingest.recognise.signatures import preset_of, usual_kind
from reconciler.ingest.recognise.tables import Table, tables_in
from reconciler.ingest.recognise.trial import Trial, try_feed
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.records import Kind
from reconciler.settings.reading import CALL_KINDS, DOCUMENT_FORMATS, Reading

MOST_PARTS = 20
EMPTY = "it is empty."


@dataclass(frozen=True)
class Sample:
    """The start of a file, and of each of its sheets or members."""

    path: Path
    preset: str | None
    tables: list[Table]
    invoice: Printed | None = None  # where it is a printed or electronic one

    @property
    def format(self) -> str:
        if table := self.main_table:
            return str(table.keys["format"])
        return self.invoice.format if self.invoice else str(self.preset)

    @property
    def main_table(self) -> Table | None:
        return max(self.tables, key=lambda table: sum(len(column.filled) for column in table.columns), default=None)


def sample(path: Path, vocabulary: Vocabulary) -> Sample:
    if invoice := whole_document(path):
        return Sample(path, None, [], invoice)
    preset, tables = None, []
    for source in islice(sources(path, Reading(kind="call_log")), MOST_PARTS):
        if source.opening():
            preset = preset or preset_of(source)
            tables += tables_in(source, vocabulary) if preset not in DOCUMENT_FORMATS else []
    if not preset and not tables:
        raise UnreadableFileError(EMPTY)
    found = Sample(path, preset, tables)
    return found if preset else replace(found, invoice=printed_sheet(path, tables, found.format))


def propose(first: Sample, kind: Kind | None, vocabulary: Vocabulary, alike: Sequence[Sample] = ()) -> Proposal:
    """Other files of the same layout add their rows to the evidence."""
    if first.invoice and (kind == "invoice" or not first.tables or not (kind or _lists_calls(first, vocabulary))):
        return _printed([each.invoice for each in (first, *alike) if each.invoice])
    by_preset = None
    if first.preset and kind in (None, *CALL_KINDS):
        by_preset = _tried(
            Proposal({"kind": kind or usual_kind(first.preset), "format": first.preset}, path=first.path)
        )
        if not by_preset.trial.has_failed or not first.tables:
            return by_preset
    if not first.tables:
        raise UnreadableFileError(f"it holds calls, in format {first.preset}. Leave out --kind.")
    drafts = [_draft(table, kind, vocabulary, first.path) for table in _read_tables(first, alike)]
    draft = max(drafts, key=importance)
    if not draft.found and not kind and not by_preset:
        raise UnreadableFileError(
            "it does not look like calls, a rate deck, a code list, an invoice or any other kind."
        )
    proposal = _with_other_parts(draft, [other for other in drafts if other is not draft], first.path)
    proposal.titles = [cells for table in first.tables for cells in table.start]
    return by_preset if by_preset and (proposal.trial.has_failed or proposal.missing) else proposal


def _lists_calls(first: Sample, vocabulary: Vocabulary) -> bool:
    """A vendor's records may have their invoice's number above them, and their total below."""
    drafts = (draft_calls(table, None, vocabulary) for table in _read_tables(first, ()))
    return bool(first.invoice and first.invoice.tables < 2) and any(map(is_plainly_calls, drafts))


def _printed(alike: list[Printed]) -> Proposal:
    keys = printed_keys(alike)
    invoice, asked = tried(alike, keys)
    trial = Trial(report=shown(invoice), questions=asked, has_failed=bool(asked))
    currency = invoice.currency if invoice.currency != "$" else None
    return Proposal(keys, trial, list(asked), currency=currency, path=alike[0].path)


def _read_tables(first: Sample, alike: Sequence[Sample]) -> list[Table]:
    main, others = first.main_table, [table for other in alike if (table := other.main_table)]
    cover, *rest = (table.joined_by(others if table is main else []) for table in first.tables)
    # What a cover sheet states holds for the sheets after it.
    tables = [cover, *(replace(table, above=table.above + cover.start) for table in rest)]
    read_values([column for table in tables for column in table.columns])
    return tables


def _draft(table: Table, kind: Kind | None, vocabulary: Vocabulary, path: Path) -> Draft:
    """The kinds are tried from the one that is hardest to mistake."""
    calls = draft_calls(table, kind if kind in CALL_KINDS else None, vocabulary)
    usage = draft_usage(table, vocabulary)
    if kind == "usage_log" or (not kind and is_plainly_usage(usage, calls)):
        return usage
    if kind in CALL_KINDS or (not kind and is_plainly_calls(calls)):
        return calls
    invoice, inventory = draft_invoice(table, vocabulary), draft_inventory(table, vocabulary)
    deck, codes = draft_deck(table, vocabulary, path.name), draft_codes(table, vocabulary, path.name)
    if kind == "rate_deck" and table.label and is_plainly_codes(codes, deck):
        return codes  # the deck's own list, in the same workbook
    if kind:
        return next(draft for draft in (invoice, deck, codes, inventory) if draft.kind == kind)
    names_prefixes = any(map(deck.is_sure, deck.found.get("prefix", [])))
    if {"invoice_id", "amount"} <= invoice.found.keys() and (calls.missing or "period_end" in invoice.found):
        return invoice
    lengths, starts = calls.named("talk", "billed", "duration"), calls.named("start", "answer")
    is_timed = any(column.has_time_of_day and 2 * column.variety > table.height > 2 for column in starts)
    if lengths and starts and (is_timed or not names_prefixes):
        return calls
    has_numbers = any(column.digits > 8 for column in inventory.named("number"))
    if not names_prefixes and has_numbers and inventory.found.keys() & {"monthly_rent", "held_from"}:
        return inventory
    # Names beside amounts are also what a summary of usage has, but that has quantities too.
    is_summary = "prefix" not in deck.found and (
        invoice.found.keys() & {"quantity", "invoice_id"} or (lengths and "amount" in invoice.found)
    )
    drafts = [deck, calls, inventory] if "prefix" in deck.found else [calls, inventory, *[deck] * (not is_summary)]
    drafts[1:1] = [codes] * is_plainly_codes(codes, deck)
    return next((draft for draft in drafts if not draft.missing), max(drafts, key=lambda draft: len(draft.found)))


def _with_other_parts(main: Draft, others: list[Draft], path: Path) -> Proposal:
    """A feed reads every sheet or member, unless another holds a table that does not belong with this one."""
    if main.missing or not main.table.label:
        return _proposal(main, path)
    needed, unclear = other_parts(main, others)
    if not needed and not unclear:
        keys = main.feed_keys()
        if not try_feed(path, keys).has_failed or try_feed(path, keys | _only(main.table)).has_failed:
            return _proposal(main, path)
    proposal = _proposal(main, path, _only(main.table))
    proposal.others = [_proposal(draft, path, _only(draft.table)) for draft in needed]
    if unclear or not needed:
        rest = listed((other.table.label for other in unclear), "and") if unclear else "the rest of the file"
        advice = " For route classes, give each its own feed with `when`." * any(
            not each.missing for each in unclear if each.kind == "rate_deck"
        )
        proposal.questions.append(
            f"This feed reads only {main.table.label}. Should {rest} be loaded too, or instead?{advice}"
        )
    return proposal


def _only(table: Table) -> dict[str, str]:
    is_sheet = table.keys["format"] == "xlsx"
    return {"sheet": table.label.removeprefix("sheet ")} if is_sheet else {"members": glob.escape(table.label)}


def _proposal(draft: Draft, path: Path, part: dict[str, str] | None = None) -> Proposal:
    table, keys = draft.table, draft.feed_keys()
    keys = {"kind": keys["kind"], "format": keys["format"], **(part or {})} | keys
    proposal = Proposal(keys, Trial(), draft.questions, draft.notes, _currency(table), path, draft)
    if unused := [column for column in table.columns if not draft.is_used(column)]:
        # A usage log may hold the text of messages.
        names = (str(column.place if draft.kind == "usage_log" else column) for column in unused)
        proposal.notes.append(f"Columns not used: {', '.join(names)}"[:1000])
    return proposal if draft.missing else _tried(proposal)


def _tried(proposal: Proposal) -> Proposal:
    proposal.try_again()
    has_times = proposal.keys["kind"] in (*CALL_KINDS, "usage_log")
    if has_times and "timezone" not in proposal.keys and not all(row["is_utc"] for row in proposal.trial.rows):
        proposal.notes.append("The times have no offset. If they are not UTC, set `timezone` on the feed.")
    return proposal


def _currency(table: Table) -> str | None:
    """Where the names, the amounts or a column of its own show one."""
    texts = [column.name for column in table.columns] + [cell for cells in table.above for cell in cells]
    texts += [c.filled[0] for c in table.columns if c.filled and (c.is_money or "currency" in c.name.lower())]
    spelt = " ".join(texts).upper().replace("€", " EUR ").replace("£", " GBP ").replace("PENCE", "GBP")
    found = set(re.findall(r"[A-Z]+", spelt)) & set(pattern("parts", "currency").upper().split("|"))
    return found.pop() if len(found) == 1 else None
