"""Turns a deck row that has a rate for each time band into one row for each band."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import VERDICTS, column, first_filled, in_line_order, text, with_columns
from reconciler.settings.reading import BAND, Reading


def row_for_each_band(table: pa.Table, reading: Reading) -> pa.Table:
    """An empty cell takes the row's plain `rate`. A row that will not be loaded stays one row."""
    if not reading.rates_by_band:
        return table
    verdicts = [table[name] for name in VERDICTS if name in table.column_names]
    sound = table.filter(pc.is_null(pc.coalesce(*verdicts))) if verdicts else table
    return in_line_order(
        [
            with_columns(
                rows,
                rate=first_filled(column(rows, BAND + band), column(rows, "rate")),
                time_band=pa.repeat(text(band), rows.num_rows),
            )
            for number, band in enumerate(reading.rates_by_band)
            for rows in [sound if number else table]
        ]
    )


def as_delivered(table: pa.Table, reading: Reading) -> pa.Table:
    """One row for each line, which is what a file's trailer counts."""
    if not reading.rates_by_band:
        return table
    return table.take(np.unique(table["line"].to_numpy(), return_index=True)[1])
