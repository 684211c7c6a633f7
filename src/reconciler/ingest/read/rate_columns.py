"""Turns a deck row that has a column for each time band, or for each origin, into one row for each rate."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import VERDICTS, column, first_filled, in_line_order, text, with_columns
from reconciler.settings.reading import BAND, Reading

OTHER_ORIGINS = "other"


def row_for_each_rate(table: pa.Table, reading: Reading) -> pa.Table:
    """An empty cell takes the row's plain `rate`. A row that will not be loaded stays one row."""
    names = reading.rates_by_band or reading.rates_by_origin
    if not names:
        return table
    verdicts = [table[name] for name in VERDICTS if name in table.column_names]
    sound = table.filter(pc.is_null(pc.coalesce(*verdicts))) if verdicts else table
    tables = []
    for number, name in enumerate(names):
        rows = sound if number else table
        rows = with_columns(rows, rate=first_filled(column(rows, BAND + name), column(rows, "rate")))
        if reading.rates_by_band:
            tables.append(with_columns(rows, time_band=pa.repeat(text(name), rows.num_rows)))
            continue
        rows = with_columns(rows, origin=pa.repeat(text("" if name == OTHER_ORIGINS else name), rows.num_rows))
        # Most destinations have no special rate for most origins.
        tables.append(rows.filter(pc.match_substring_regex(rows["rate"], r"\d")) if number else rows)
    return in_line_order(tables)


def as_delivered(table: pa.Table, reading: Reading) -> pa.Table:
    """One row for each line, which is what a file's trailer counts."""
    if not (reading.rates_by_band or reading.rates_by_origin):
        return table
    return table.take(np.unique(table["line"].to_numpy(), return_index=True)[1])
