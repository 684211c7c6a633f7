"""Runs the report's queries. Each file in `queries/` gives the templates a list of rows under its name."""

from collections.abc import Iterable, Sequence
from datetime import date
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from duckdb import DuckDBPyConnection

from reconciler.outputs.cents import SentPack, round_to_cents
from reconciler.outputs.finding_calls import find_calls
from reconciler.outputs.marts import rows
from reconciler.outputs.report import lists
from reconciler.outputs.report.wording import tidied

Row = dict[str, Any]

QUERIES = Path(__file__).parent / "queries"


class Rows(list[Row]):
    """For the first rows of a long list, `total` counts them all and `file` has them."""

    def __init__(self, shown: Iterable[SimpleNamespace], total: int | None = None, file: str | None = None) -> None:
        super().__init__(
            {name: tidied(value) if isinstance(value, str) else value for name, value in vars(row).items()}
            for row in shown
        )
        self.total, self.file = len(self) if total is None else total, file


def gather_facts(
    marts: DuckDBPyConnection, today: date, sent_since: Sequence[SentPack], folder: Path
) -> dict[str, Rows]:
    """Writes the long lists into `folder` on the way."""
    round_to_cents(marts, today, sent_since)
    marts.execute((QUERIES / "_scope.sql").read_text(encoding="utf-8"))
    find_calls(marts, [finding for (finding,) in marts.sql("select finding_id from shown_findings").fetchall()])
    lists.write_calls(marts, folder)
    return {file.stem: _rows(marts, file, folder) for file in sorted(QUERIES.glob("[a-z]*.sql"))}


def _rows(marts: DuckDBPyConnection, file: Path, folder: Path) -> Rows:
    name, query = file.stem, file.read_text(encoding="utf-8")
    if name in lists.SHOWN:
        return Rows(*lists.write_list(marts, name, query, folder), lists.file_of(name))
    return Rows(rows(marts, query))
