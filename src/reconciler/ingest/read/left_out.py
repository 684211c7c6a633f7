"""Marks the rows that are counted but not loaded, and with which nothing is lost."""

import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read import words
from reconciler.ingest.read.fields import column, for_each_value, judged, with_columns
from reconciler.records import TARIFF_KINDS
from reconciler.settings.reading import Reading


def mark_left_out(table: pa.Table, reading: Reading) -> pa.Table:
    for skipped in reading.skip_rows:
        fits = pc.match_substring_regex(table["raw_text"], skipped, ignore_case=True)
        table = judged(table, "left_out", fits, f"it fits {skipped!r} under skip_rows")
    if reading.kind in TARIFF_KINDS:
        is_total = pc.match_substring_regex(
            table["raw_text"], words.pattern("other_lines", "bare_total"), ignore_case=True
        )
        table = judged(table, "left_out", is_total, "it is a total, not a rate")
        is_note = pc.invert(pc.match_substring_regex(table["raw_text"], r"\d"))
        return judged(table, "left_out", is_note, "it is a note, with neither a prefix nor a rate")
    return _without_the_account(table) if reading.kind == "invoice" else table


def _without_the_account(table: pa.Table) -> pa.Table:
    """A bill often opens with a statement of account, which charges nothing."""

    def says(what: str) -> pa.ChunkedArray:
        texts = (column(table, name) for name in ("line_type", "description"))
        return pc.or_(*(for_each_value(each, lambda label: words.says(label, "amounts", what)) for each in texts))

    is_payment, amounts = says("payment"), column(table, "amount")
    table = judged(table, "left_out", is_payment, "it is a payment, not a charge")
    table = judged(table, "left_out", says("balance"), "it is an earlier balance, not a charge")
    # However it is written, a payment comes off the amount due, against which the rows are checked.
    negative = pc.replace_substring_regex(amounts, r"^([^-(\x{2212}]+)$", r"-\1")
    return with_columns(table, amount=pc.if_else(is_payment, negative, amounts))
