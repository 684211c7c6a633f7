"""Finds the lines behind a total. Where a summary's line has its details in another table, those are the lines."""

import re
from dataclasses import replace

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoices.entries import Entry
from reconciler.ingest.read.invoices.roles import BARE_SUMS
from reconciler.ingest.read.invoices.sums import Sums, grouped, is_open, sum_of, within
from reconciler.ingest.read.words import telling_words
from reconciler.text import exact

MOST_TABLES = 200


class Details:
    """`used` holds every amount that is one of the `lines`, or a sum of some."""

    def __init__(self, total: Entry, sums: Sums) -> None:
        self._sums, self.used = sums, {entry.origin: entry for entry in within([total])}
        self._free = free = [entry for entry in sums.rest if entry.origin not in self.used and not is_open(entry)]
        tables = [[entry] for entry in within(free) if entry.parts]
        tables += grouped(free, lambda entry: entry.table or entry.row.page) + grouped(free, lambda entry: entry.block)
        self._tables = [*tables[:MOST_TABLES], free, [e for e in free if e.table], [e for e in free if e.parts]]
        lines = self._lines(total)
        net = [line for line in lines if line.role != "tax"]
        # A priced table may stand for the whole of a summary.
        summary = replace(total, amount=sum_of(net), role="subtotal")
        if not _is_priced(net) and (priced := [each for each in self._fitting(summary) if _explains(each, summary)]):
            lines = self._lines(replace(summary, parts=priced[0])) + [line for line in lines if line.role == "tax"]
        amounts, self.lines = set(map(sum_of, self._tables)), list[Entry]()
        for line in lines:
            fitting = self._fitting(line) if line.amount in amounts and not line.is_priced else []
            details = next((each for each in fitting if _explains(each, line, len(net) == 1)), None)
            self.lines += self._lines(replace(line, parts=details)) if details else [line]

    def _lines(self, entry: Entry) -> list[Entry]:
        if not entry.parts and entry.role not in BARE_SUMS:
            return [entry]
        # One loose amount may only repeat the total, as a payment slip does.
        has_more = sum(each.role != "tax" for each in self._free) > 1
        tables = (
            [each for each in self._fitting(entry) if len(within(each)) > has_more or each[0].table]
            if is_open(entry)
            else []
        )
        if not (parts := entry.parts or max(tables, key=lambda each: (_is_priced(each), len(each)), default=[])):
            raise UnreadableFileError(self._difference(entry))
        self.used |= {each.origin: each for each in within(parts)}
        lines = [line for part in parts for line in self._lines(part)]
        if entry.role in (*BARE_SUMS, "calls"):
            return lines
        # A line takes its section, and its description if it has only a word such as Charges, from its sum.
        name = re.sub(r"(?i)^(sub-?)?total (of |for )?", "", entry.label) if telling_words(entry.label) else ""
        return [
            replace(
                line,
                role=line.role or ("tax" if entry.role == "tax" else None),
                section=line.section if line.section and (entry.role or line.section != entry.section) else name,
                label=line.label if telling_words(line.label) else name or line.label,
            )
            for line in lines
        ]

    def _fitting(self, entry: Entry) -> list[list[Entry]]:
        fitting = filter(None, (self._sums.fitted(entry, table) for table in self._tables))
        return [parts for parts in fitting if not any(each.origin in self.used for each in within(parts))]

    def _difference(self, entry: Entry) -> str:
        above = [each for each in self._free if each.row.at < entry.row.at] or self._free
        amount = sum_of(grouped(above, lambda each: each.table or each.block)[-1] if above else [])
        return (
            f"the lines do not add up to {entry}. Those that were found next to it come to {exact(amount)}, "
            f"a difference of {exact(abs(entry.amount - amount))}."
        )


def _is_priced(parts: list[Entry]) -> bool:
    return any(each.is_priced for each in within(parts))


def _explains(parts: list[Entry], line: Entry, is_only_line: bool = False) -> bool:
    """The same amount is not enough. Details have prices, or share a word with the summary's line, or say more."""
    inner = within(parts)
    is_taxed = any(each.role == "tax" for each in inner) and line.role != "tax" and "tax" not in line.label.lower()
    if is_taxed or any(is_open(each) or each.role == "calls" for each in inner):
        return False
    words = telling_words(" ".join({text for each in inner[:50] for text in (each.label, each.section)}))
    is_named = line.role not in BARE_SUMS and bool(words & telling_words(line.label))
    return _is_priced(parts) or is_named or (is_only_line and line.role != "tax" and len(parts) > 1)
