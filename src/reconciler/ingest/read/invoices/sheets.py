"""Takes a workbook or delimited text as rows of cells."""

from pathlib import Path

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.cells import cells_of
from reconciler.ingest.read.containers import sources
from reconciler.ingest.read.invoices.rows import Row, row_of
from reconciler.ingest.read.layout import likely_delimiter
from reconciler.settings.reading import Reading

MAX_ROWS = 100_000


def sheet_rows(path: Path, reading: Reading) -> list[Row]:
    rows: list[Row] = []
    for source in sources(path, reading):
        delimiter = reading.delimiter if source.is_text else ","
        for lines in source.lines():
            delimiter = delimiter or likely_delimiter(lines.texts[:200].to_pylist())
            if len(rows) + len(lines) > MAX_ROWS:
                raise UnreadableFileError(f"it has more than the limit of {MAX_ROWS:,} rows. Give the feed a `sheet`.")
            found = (row_of(line, source.label, cells_of(text, delimiter)) for line, text in lines.pairs())
            rows += filter(None, found)
    return rows
