"""Writes one Parquet file of the raw store."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from reconciler.collect.originals import seal

# Ids and phone numbers seldom repeat, and trying a dictionary on them is wasted work.
_SELDOM_REPEATED = {
    **dict.fromkeys(("record_id", "call_id", "caller", "callee", "lrn", "account"), "DELTA_LENGTH_BYTE_ARRAY"),
    **dict.fromkeys(("position", "line", "initiated_at", "answered_at", "ended_at"), "DELTA_BINARY_PACKED"),
    "connected_at": "DELTA_BINARY_PACKED",
}
_ROW_GROUP_ROWS = 122_880  # DuckDB reads each group on one core, and quickest where it is one page


def write_raw_file(rows: pa.Table, path: Path) -> None:
    repeating = [name for name in rows.column_names if name not in _SELDOM_REPEATED]
    with path.open("wb") as file:
        pq.write_table(
            rows,
            file,
            row_group_size=_ROW_GROUP_ROWS,
            max_rows_per_page=_ROW_GROUP_ROWS,
            data_page_size=16 << 20,
            compression="zstd",
            compression_level=1,
            use_dictionary=repeating,
            column_encoding={name: way for name, way in _SELDOM_REPEATED.items() if name in rows.column_names},
            write_statistics=repeating,
            store_decimal_as_integer=True,
            store_schema=False,
        )
    seal(path)
