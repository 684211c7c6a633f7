"""Runs the report's queries. Each file in `queries/` gives the templates a list of rows under its name."""

import re
from datetime import date
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

Row = dict[str, Any]

QUERIES = Path(__file__).parent / "queries"
LONGEST_TEXT = 500
# Control characters, and those that reverse the text after them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def read_facts(marts: DuckDBPyConnection, today: date) -> dict[str, list[Row]]:
    marts.execute("set variable today = ?", [today])
    marts.execute((QUERIES / "_scope.sql").read_text(encoding="utf-8"))
    return {file.stem: _rows(marts, file) for file in sorted(QUERIES.glob("[a-z]*.sql"))}


def _rows(marts: DuckDBPyConnection, query: Path) -> list[Row]:
    result = marts.sql(query.read_text(encoding="utf-8"))
    return [dict(zip(result.columns, map(_tidied, row), strict=True)) for row in result.fetchall()]


def _tidied(value: object) -> object:
    if not isinstance(value, str):
        return value
    return UNPRINTABLE.sub(" ", value[:LONGEST_TEXT]) + "\N{HORIZONTAL ELLIPSIS}" * (len(value) > LONGEST_TEXT)
