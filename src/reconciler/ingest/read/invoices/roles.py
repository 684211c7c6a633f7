"""What a label says of its amount, and what a name says of its column."""

import re
from functools import lru_cache

from reconciler.ingest.read.invoices.dates import DATE
from reconciler.ingest.read.invoices.figures import CURRENCY
from reconciler.ingest.read.words import bare, meaning, pattern, plain, says

TOTALS = ("current", "due", "total")  # from the one that says most
BARE_SUMS = (*TOTALS, "subtotal")  # which name nothing that is charged, and so can never be lines
SUMS = (*BARE_SUMS, "part")
ACCOUNT = ("balance", "payment")


@lru_cache(maxsize=4096)
def role_of(label: str) -> str | None:
    """`tax`, a key of `amounts` in words.yml, or None for what may be a line."""
    label = re.sub(DATE, "", label, flags=re.IGNORECASE)
    short = re.sub(r"(?<=\w{4}) \(.*\)", "", label)
    roles = [meaning("amounts", words) for words in (bare(label), plain(label), bare(short))]
    if role := next((role for role in roles if role not in (None, "part")), None):
        return role
    is_tax = says(short, "parts", "tax") and not says(label, "not_a_tax") and len(bare(label).split()) <= 7
    return "tax" if is_tax else roles[0]


@lru_cache(maxsize=4096)
def column_role(name: str) -> str | None:
    """A key of `columns` in words.yml."""
    for text in (re.sub(rf"^{CURRENCY} ?/", "per ", name), re.sub(r"\(.*\)|\[.*\]", "", name)) * ("%" not in name):
        words = re.sub(f"{pattern('parts', 'with_tax')}|{pattern('parts', 'without_tax')}", "", bare(text)).strip()
        if role := meaning("columns", words) or (not words and (bare(text) or re.search(CURRENCY, text)) and "amount"):
            return str(role)
    return None
