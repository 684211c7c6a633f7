"""Writes proposals as YAML, in which all but the settings themselves is a comment."""

from collections.abc import Iterable
from textwrap import indent
from typing import Any

import yaml

from reconciler.ingest.recognise.proposal import Proposal
from reconciler.ingest.recognise.terms import Term
from reconciler.text import counted

_KINDS = {
    **{
        "call_log": "your own calls",
        "vendor_cdr": "a vendor's CDRs",
        "rate_deck": "a rate deck",
        "invoice": "an invoice",
    },
    **{"destination_codes": "a code list", "inventory": "a list of your numbers", "usage_log": "a usage log"},
}


def comments(lines: Iterable[str]) -> str:
    """A file's text can hold line breaks and a terminal's codes."""
    return "".join(f"# {''.join(c if c.isprintable() else ' ' for c in line)}".rstrip() + "\n" for line in lines)


def questions(asked: Iterable[str]) -> str:
    return comments(f"QUESTION: {question}" for question in asked)


def report(proposal: Proposal, alike: int) -> str:
    """Of the file that the proposal was tried on. `alike` counts the other files of its layout."""
    kind, form = proposal.keys["kind"], proposal.keys["format"]
    heading = f"{proposal.subject()} seems to hold {_KINDS[kind]} (kind: {kind}, format: {form})."
    heading += f" The same layout is in {counted(alike, 'other file')}." if alike else ""
    return comments([heading, "", *proposal.trial.report, *proposal.notes, ""])


def entry(name: str, keys: dict[str, Any]) -> str:
    return yaml.safe_dump({name: keys}, sort_keys=False, allow_unicode=True, width=1000)


def vendor_entry(name: str, currency: str | None, terms: list[Term], time_bands: dict[str, str]) -> str:
    stated = entry(name, {"currency": currency or "USD"}).removesuffix("\n")
    source = "as the files show" if currency else "the files do not say"
    zone = comments(["timezone: UTC  # the zone of its billing cycles, deck dates and time bands"])
    bands = entry("time_bands", time_bands) if time_bands else ""
    return f"{stated}  # {source}\n{indent(bands + terms_to_check(terms) + zone, '  ')}"


def terms_to_check(terms: list[Term]) -> str:
    if not terms:
        return comments(["Copy increments, decimals and rounding from the contract."])
    lines = (f"{term.key}: {term.value}  # {term.evidence}" for term in terms)
    return comments(['The CDRs show these terms. Check each against the contract, and then remove its "# ".', *lines])
