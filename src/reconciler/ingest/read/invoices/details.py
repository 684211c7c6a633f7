"""Finds the lines behind a sum. Where a summary's line has its details in another table, the details are the lines."""

from collections.abc import Iterator
from dataclasses import replace

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.invoice_words import bare
from reconciler.ingest.read.invoices.entries import BARE_SUMS, Entry
from reconciler.ingest.read.invoices.sums import Sums, grouped, is_open, sum_of, within
from reconciler.text import exact

MOST_TABLES = 200
_SAYS_NOTHING = {"total", "subtotal", "charges", "charge", "and", "summary", "details", "other", "services", "amount"}


class Details:
    """`used` holds every amount that is one of the `lines`, or a sum of some."""

    def __init__(self, total: Entry, sums: Sums) -> None:
        self._sums = sums
        self.used = {entry.origin: entry for entry in within(total)}
        free = [entry for entry in sums.rest if entry.origin not in self.used and not is_open(entry)]
        self._has_more = sum(entry.role != "tax" for entry in free) > 1
        closed = [entry for each in free for entry in within(each) if entry.parts]
        blocks, tables = (
            grouped(free, lambda entry: entry.block),
            grouped(free, lambda entry: entry.table or entry.row.page),
        )
        self._tables = [*([entry] for entry in closed), *tables, *blocks][:MOST_TABLES]
        self._tables += [
            free,
            [entry for entry in free if entry.table],
            [entry for entry in free if entry.role in BARE_SUMS],
        ]
        self.lines = self._lines(total)
        net = [line for line in self.lines if line.role != "tax"]
        if not any(line.is_priced for line in net):
            # The summary as a whole may be all that a priced table can be set against.
            summary = replace(total, amount=sum_of(net), role="subtotal")
            if priced := next(
                (each for each in self._details(summary) if _is_priced(each) and not _has_tax(each)), None
            ):
                self.lines = self._lines(replace(summary, parts=priced)) + [e for e in self.lines if e.role == "tax"]
        self.lines = self._with_details(self.lines)

    def _lines(self, entry: Entry) -> list[Entry]:
        if not entry.parts and entry.role not in BARE_SUMS:
            return [entry]
        parts = entry.parts or max(self._details(entry), key=lambda each: (_is_priced(each), len(each)), default=None)
        if not parts:
            raise UnreadableFileError(self._difference(entry))
        self.used |= {each.origin: each for part in parts for each in within(part)}
        lines = [line for part in parts for line in self._lines(part)]
        if entry.role in (*BARE_SUMS, "calls"):
            return lines
        role = "tax" if entry.role == "tax" else None
        name = entry.label if entry.role != "part" else bare(entry.label).replace("total", "").strip()
        return [
            replace(
                line, section=line.section if entry.role == "part" and line.section else name, role=line.role or role
            )
            for line in lines
        ]

    def _details(self, entry: Entry) -> Iterator[list[Entry]]:
        for table in self._tables:
            is_free = table and not any(each.origin in self.used for part in table for each in within(part))
            # One loose amount may only repeat the total, as a payment slip does.
            is_loose = len(table) == 1 and not (table[0].table or table[0].parts) and self._has_more
            if is_free and not (is_loose and is_open(entry)) and (parts := self._sums.fitted(entry, table)):
                yield parts

    def _with_details(self, lines: list[Entry]) -> list[Entry]:
        """The same amount is not enough. The details must have prices, or share a word with the summary's line."""
        amounts, found = set(map(sum_of, self._tables)), []
        is_alone = sum(line.role != "tax" for line in lines) == 1
        for line in lines:
            for parts in self._details(line) if line.amount in amounts and not line.is_priced else ():
                inner = [each for part in parts for each in within(part)]
                words = {word for each in inner for word in bare(f"{each.label} {each.section}").split()}
                is_named = (set(bare(line.label).split()) - _SAYS_NOTHING) & words
                is_more = (
                    is_alone
                    and line.role != "tax"
                    and len(parts) > 1
                    and not any(e.text_under("period", "period_end") for e in inner)
                )
                is_sound = not any(is_open(each) or each.role == "calls" for each in inner)
                if (
                    is_sound
                    and (_is_priced(parts) or is_named or is_more)
                    and (line.role == "tax" or "tax" in bare(line.label) or not _has_tax(parts))
                ):
                    line = replace(line, parts=parts)
                    break
            found += self._lines(line)
        return found

    def _difference(self, entry: Entry) -> str:
        rest = [each for each in self._sums.rest if not is_open(each)]
        above = [each for each in rest if (each.row.line, each.row.top) < (entry.row.line, entry.row.top)] or rest
        if not above:
            return f"no lines were found that add up to {entry.named}."
        amount = sum_of(grouped(above, lambda each: each.table or each.block)[-1])
        return (
            f"the lines do not add up to {entry.named}. Those that were found next to it come to {exact(amount)}, "
            f"a difference of {exact(abs(entry.amount - amount))}."
        )


def _is_priced(parts: list[Entry]) -> bool:
    return any(each.is_priced for part in parts for each in within(part))


def _has_tax(parts: list[Entry]) -> bool:
    return any(each.role == "tax" for part in parts for each in within(part))
