"""Completes rows from the rows above them: an empty cell that repeats the one above, and a call's later rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reconciler.ingest.read.fields import NO_TEXT, UNNUMBERED, VERDICTS, column, text, with_columns

_OF_THE_WHOLE_CALL = ("call_id", "caller", "callee", "direction", "vendor", "account")


class RowsAbove:
    """For one table, whose rows come in chunks."""

    def __init__(self) -> None:
        self._last: dict[str, str | None] = {}
        self._last_part = 0

    def _carried(self, name: str, values: pa.ChunkedArray, takes_above: pa.ChunkedArray) -> pa.ChunkedArray:
        own = pc.if_else(takes_above, NO_TEXT, values)
        carried = pc.fill_null_forward(pa.chunked_array([pa.array([self._last.get(name)], pa.string()), *own.chunks]))
        self._last[name] = carried[-1].as_py()
        return pc.fill_null(carried[1:], text(""))

    def filled_down(self, table: pa.Table, field: str) -> pa.Table:
        values = column(table, field)
        return with_columns(table, **{field: self._carried(f"above {field}", values, pc.equal(values, text("")))})

    def joined(self, table: pa.Table, time: str) -> pa.Table:
        """Gives each row the `part` by which the models join it. A row with no `time` continues the row above it.

        Rows that share a call id may be far apart, or in different files, so only the models can put them in order.
        """
        is_sound = pc.equal(pc.binary_join_element_wise(*(column(table, name) for name in VERDICTS), ""), text(""))
        continues = pc.and_(is_sound, pc.equal(column(table, time), text("")))
        names = [name for name in (time, *_OF_THE_WHOLE_CALL) if name in table.column_names]
        table = with_columns(table, **{name: self._carried(name, column(table, name), continues) for name in names})

        rows = np.arange(table.num_rows)
        first_rows = np.maximum.accumulate(np.where(continues.to_numpy(), -self._last_part, rows))
        parts = rows - first_rows + 1
        self._last_part = int(parts[-1]) if table.num_rows else self._last_part
        is_unnumbered = pc.and_not(pc.not_equal(column(table, "call_id"), text("")), continues)
        return with_columns(table, part=pc.if_else(is_unnumbered, text(UNNUMBERED), pa.array(parts).cast(pa.string())))
