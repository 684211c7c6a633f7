"""What sort of value each field holds, and the table of text that every reader fills."""

import json
import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.records import TARIFF_KINDS
from reconciler.settings.reading import EXTRA, FIELDS

CALL_TIMES = ("initiated_at", "answered_at", "ended_at", "connected_at")
DECK_TIMES = ("effective_from", "effective_to")
DATES = ("notified_on", "issued_on", "period_start", "period_end", "held_from", "held_until")
RATES = ("rate", "interstate_rate", "intrastate_rate", "indeterminate_rate", "first_rate")
TIMES = (*CALL_TIMES, *DECK_TIMES, *DATES, "occurred_at")
CALL_PRICES = ("connect_fee", "minimum_charge", "maximum_charge")
AMOUNTS = (*RATES, *CALL_PRICES, "charge", "fees", "amount", "monthly_rent")
FACTORS = ("quantity", "unit_price")
DURATIONS = ("duration_seconds", "billed_seconds")
PHONE_NUMBERS = ("caller", "callee", "lrn", "number")
IDS = ("call_id", "record_id", "invoice_id", "event_id")

# The field that says which destination or number a row is about.
NUMBER_OF = {"call_log": "callee", "vendor_cdr": "callee", "inventory": "number"} | dict.fromkeys(
    TARIFF_KINDS, "prefix"
)
# What a reader may say of a row, each in words: why its cells cannot be trusted, why it is refused although they
# can, and why it is left out although nothing is wrong with it.
VERDICTS = ("damage", "problem", "left_out")
BETWEEN_TERMS = "\x1f"  # in a field that holds several values, such as the fees to be summed
UNNUMBERED = "+"  # as a `part`: the row may continue earlier rows with its call id. The raw store has 0 for this

NO_TEXT = pa.scalar(None, pa.string())


@cache
def text_schema(kind: str) -> pa.Schema:
    """`is_short` marks a row that lacks some cells. The last two columns are facts about the row's file."""
    texts = [(name, pa.string()) for name in ("raw_text", *VERDICTS, *FIELDS[kind], "extra")]
    texts += [("sheet", pa.string())] if kind in TARIFF_KINDS else []
    facts = [(name, pa.bool_()) for name in ("is_short", "decimal_comma", "day_first")]
    return pa.schema([("position", pa.int32()), ("line", pa.int32()), *texts, *facts])


@lru_cache(maxsize=4096)
def simplified(name: str) -> str:
    """A column's name without its case, accents, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name).casefold()) or name.strip()


def text(value: str) -> pa.Scalar:
    """Arrow is slow to infer the type of a bare Python value, which tells on thousands of small files."""
    return pa.scalar(value, pa.string())


def _trimmed(column: pa.Array) -> pa.Array:
    """As signed bytes, all white space and all that is not ASCII is 32 or less. Most columns have neither."""
    is_bare = np.frombuffer(column.buffers()[2] or b"", np.int8).min(initial=127) > 32
    return column if is_bare else pc.utf8_trim_whitespace(column)


def joined(columns: list[pa.Array]) -> pa.Array:
    """One field from its columns: each trimmed, with a space between them."""
    trimmed = [_trimmed(column) for column in columns]
    if len(trimmed) == 1:
        return trimmed[0]
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*trimmed, text(" "), null_handling="replace"))


def extremes(column: pa.Array | pa.ChunkedArray) -> tuple[str, str]:
    """The least and the greatest value, which show how all of them begin far sooner than a pattern does."""
    found = pc.min_max(column).as_py()
    return ("", "") if column.null_count or not len(column) else (found["min"], found["max"])


def with_columns(table: pa.Table, **columns: pa.Array) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def column(table: pa.Table, name: str) -> pa.ChunkedArray:
    """A field's text, empty where it is null or the table lacks it."""
    if name not in table.column_names:
        return pa.chunked_array([pa.repeat(text(""), table.num_rows)])
    return pc.fill_null(table[name], text(""))


def first_filled(*choices: pa.ChunkedArray) -> pa.ChunkedArray:
    found = choices[-1]
    for choice in reversed(choices[:-1]):
        found = pc.if_else(pc.equal(choice, text("")), found, choice)
    return found


def for_each_value(values: pa.ChunkedArray, meaning: Callable[[str], object], kind: str = "bool") -> pa.ChunkedArray:
    """For a column with few different values, each of which is looked at once. A null stays null."""
    distinct = pc.unique(values).drop_null()
    return pc.take(pa.array(map(meaning, distinct.to_pylist()), kind), pc.index_in(values, distinct))


def judged(table: pa.Table, verdict: str, applies: pa.ChunkedArray, words: str | pa.ChunkedArray) -> pa.Table:
    """Gives one of the VERDICTS to the rows to which it applies, unless they have that one already."""
    earlier = table[verdict] if verdict in table.column_names else NO_TEXT
    given = pc.if_else(applies, text(words) if isinstance(words, str) else words, NO_TEXT)
    return with_columns(table, **{verdict: pc.coalesce(earlier, given)})


def with_extra(table: pa.Table) -> pa.Table:
    """The feed's extra columns as one JSON object."""
    members: list[object] = []
    for name in (name for name in table.column_names if name.startswith(EXTRA)):
        cells = pc.replace_substring_regex(column(table, name), r"[\x00-\x1f]", " ")
        quoted = pc.binary_join_element_wise("", pc.replace_substring_regex(cells, r'["\\]', r"\\\0"), "", '"')
        value = pc.if_else(pc.equal(cells, ""), "null", quoted)
        members += [("," if members else "{") + json.dumps(name.removeprefix(EXTRA)) + ":", value]
    return with_columns(table, extra=pc.binary_join_element_wise(*members, "}", "")) if members else table


def rows_not_left_out(table: pa.Table) -> pa.Table:
    return table.filter(pc.is_null(table["left_out"])) if "left_out" in table.column_names else table


def with_batch_id(table: pa.Table, batch_id: int) -> pa.Table:
    return table.append_column("batch_id", pa.repeat(pa.scalar(batch_id, pa.int32()), table.num_rows))


def table_of(rows: list[dict[str, object]]) -> pa.Table:
    """Rows that were read one at a time. Each has `line` and `raw_text`."""
    names = dict.fromkeys(["line", "raw_text", *(name for row in rows for name in row)])
    types = {"line": pa.int32(), "is_short": pa.bool_(), "is_further_leg": pa.bool_()}
    return pa.Table.from_pylist(rows, pa.schema([(name, types.get(name, pa.string())) for name in names]))


def in_line_order(tables: list[pa.Table]) -> pa.Table:
    filled = [table for table in tables if table.num_rows] or tables[:1]
    return filled[0] if len(filled) == 1 else pa.concat_tables(filled, promote_options="default").sort_by("line")
