"""Claims as the ledger stores them. A pack can hold millions, so many share a row."""

from collections.abc import Iterable, Iterator
from itertools import islice

CLAIMS_PER_ROW = 10_000
# SQL for one claim's line, over fct_vendor_errors.
CLAIM_LINE = "concat_ws(' ', error_id, charge_id, {amount})"


def packed(lines: Iterable[str]) -> Iterator[str]:
    rest = iter(lines)
    while some := list(islice(rest, CLAIMS_PER_ROW)):
        yield "\n".join(some)
