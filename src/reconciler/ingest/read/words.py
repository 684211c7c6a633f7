"""The words that files use for a direction, an invoice line's type and a deleted code.

Each pattern sees its text in lower case, with one space for each run of anything but letters and digits.
"""

import re

from reconciler.ingest.read.invoice_words import in_order
from reconciler.sql import literal

# In wholesale, origination is calls to our numbers and termination is calls that we send. A switch means the
# opposite by a bare originating and terminating, so those say nothing.
_INBOUND = (
    r"^(i|mt|mtc|missed)$|\bin$|inbound"
    r"|\b(in bound|incoming|received|origination|trunking originating|mobile terminated)\b"
)
_OUTBOUND = (
    r"^(o|mo|moc|placed|dialed|dialled|made)$|\bout$|outbound"
    r"|\b(out bound|outgoing|termination|trunking terminating|mobile originated)\b"
)

# A lone D is as often a decrease.
_ENDED = (
    "deleted?|deletion|del|removed?|removal|closed?|block(ed)?|barred|withdrawn"
    "|discontinued|terminated|expired|cancell?ed"
)
_SUBJECT = "code|prefix|destination|dest|rate|route|breakout"
DELETED = f"^((to be|pending|{_SUBJECT}) )*({_ENDED})( ({_SUBJECT})s?)?$"
STATUS_COLUMNS = (
    *("status", "change", "action", "changes", "change type", "change indicator", "change status", "rate status"),
    *("code status", "rate change", "code change", "indicator", "comment", "comments", "remark", "remarks", "notes"),
)

BETWEEN_WORDS = "[^a-z0-9]+"


def words_sql(text: str) -> str:
    return f"trim(regexp_replace(lower({text}), '{BETWEEN_WORDS}', ' ', 'g'))"


def direction_of(text: str) -> str | None:
    """What `direction_sql` makes of a text."""
    is_in, is_out = (
        re.search(words, re.sub(BETWEEN_WORDS, " ", text.lower()).strip()) for words in (_INBOUND, _OUTBOUND)
    )
    return None if bool(is_in) == bool(is_out) else "inbound" if is_in else "outbound"


def direction_sql(text: str) -> str:
    """Null where the words are unknown, or say both."""
    is_in, is_out = (f"regexp_matches({words_sql(text)}, {literal(words)})" for words in (_INBOUND, _OUTBOUND))
    return f"""case
        when {text} is null or {text} in ('outbound', 'inbound') then {text}
        when lower({text}) in ('outbound', 'out', 'outgoing', 'o', 'termination') then 'outbound'
        when {is_in} then if({is_out}, null, 'inbound')
        when {is_out} then 'outbound'
    end"""


def line_type_sql(text: str) -> str:
    cases = (
        f"when regexp_matches({words_sql(text)}, {literal(words)}) then '{name}'" for name, words in in_order("types")
    )
    return f"case {' '.join(cases)} end"
