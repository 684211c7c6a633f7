"""Fits a vendor's decks and code lists to each other, and to the workspace's settings."""

import re
from contextlib import suppress
from typing import Any

from reconciler.errors import UnreadableFileError
from reconciler.ingest.read.fields import simplified
from reconciler.ingest.read.preview import preview
from reconciler.ingest.recognise.columns import Column
from reconciler.ingest.recognise.deck_prices import origin_named
from reconciler.ingest.recognise.deck_titles import band_hours
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.proposal import Proposal
from reconciler.ingest.recognise.trial import reading_of
from reconciler.ingest.recognise.vocabulary import seed_rows
from reconciler.settings.file import Settings

ROWS_COMPARED = 200_000


def fit_together(proposals: list[Proposal], vendor: str, settings: Settings) -> None:
    """Changes the proposals' keys, and adds their questions."""
    drafts = {each: each.draft for each in proposals if each.draft and not each.missing}
    decks, lists = ({p: d for p, d in drafts.items() if d.kind == kind} for kind in ("rate_deck", "destination_codes"))
    for proposal, draft in (decks | lists).items():
        _complete_national_codes(proposal, draft, settings)
    linked = {link for deck, draft in decks.items() if (link := _link(deck, draft, "destination", lists))}
    for deck, draft in decks.items():
        _link(deck, draft, "origin", {each: its for each, its in lists.items() if each not in linked})
    names = {_as_compared(row["destination"] or "") for each in lists for row in _rows(each)} if decks else set()
    has_other_list = any(feed.kind == "destination_codes" and feed.vendor == vendor for feed in settings.feeds.values())
    for deck, draft in decks.items():
        _translate_origins(deck, draft, names)
        if not has_other_list:
            _check_names(deck, names)


def _as_compared(name: str) -> str:
    """As the macro `plain_name` compares names in a run."""
    return "".join(name.lower().split())


def _rows(proposal: Proposal) -> list[dict[str, Any]]:
    with suppress(UnreadableFileError):
        return preview(proposal.path, reading_of(proposal.keys), ROWS_COMPARED).rows
    return []


def _complete_national_codes(proposal: Proposal, draft: Draft, settings: Settings) -> None:
    columns = draft.found.get("prefix", [])
    national = [text for column in columns[:1] for text in column.filled if re.match("0[1-9]", text)]
    if all(text.startswith("011") for text in national) or 5 * len(national) < len(columns[0].filled):
        return
    plans = seed_rows("numbers/dialling_plans")
    home = next((plan["dialling_code"] for plan in plans if plan["country"] == settings.country), "1")
    if home == "1":
        proposal.questions.append(
            f"Which country are the national codes in {columns[0]} for? Set `prefix_country_code`, such as 44."
        )
    else:
        proposal.keys["prefix_country_code"] = home
        proposal.notes.append(f"Codes such as {national[0]} are read as national codes of {settings.country}.")
        proposal.try_again()


def _link(deck: Proposal, draft: Draft, field: str, lists: dict[Proposal, Draft]) -> Proposal | None:
    """Maps the two columns that share the most names: a charge band, say, and not the description beside it."""

    def choices(each: Draft) -> list[Column]:
        return [*each.found["destination"], *(c for c in each.table.columns if c.is_mostly("name") and not c.is_times)]

    def shared(own: Column, its: Column) -> float:
        return len(set(map(simplified, own.filled)) & set(map(simplified, its.filled))) / max(own.variety, 1)

    # Beside a destination's name, a country's code is only a heading.
    has_prefixes = not set(draft.found.get("prefix", [])) <= set(draft.named("country_code"))
    if field not in draft.found or (field == "destination" and has_prefixes):
        return None
    origins = draft.found.get("origin", [])
    own_columns = [column for column in choices(draft) if column not in origins] if field == "destination" else origins
    pairs = [(own, its, codes) for codes, each in lists.items() for own in own_columns for its in choices(each)]
    best = max(pairs, key=lambda pair: shared(*pair[:2]), default=None)
    if not best or not shared(*best[:2]):
        return None
    own, its, codes = best
    if field == "destination":
        deck.keys["has_code_list"] = True
        if deck.keys.get("columns", {}).pop("prefix", None):
            deck.try_again()
        deck.map("destination", own)
    codes.map("destination", its)
    return codes


def _translate_origins(deck: Proposal, draft: Draft, names: set[str]) -> None:
    for column in draft.found.get("origin", []):
        meanings = {text: origin_named(text, draft.vocabulary) for text in sorted(set(column.filled))}
        words = {
            text: "invalid" if meaning == "invalid" else ""
            for text, meaning in meanings.items()
            if meaning in ("other", "invalid") and _as_compared(text) not in names and text != "invalid"
        }
        if words:
            deck.keys.setdefault("columns", {})["origin"] = {"column": column.place, "words": words}
            deck.try_again()


def _check_names(deck: Proposal, names: set[str]) -> None:
    if not any(row["origin"] or not row["prefix"] for row in deck.trial.rows):
        return
    lines: dict[str, int] = {}
    for row in _rows(deck):
        for name in (row["origin"], None if row["prefix"] else row["destination"]):
            if name and name.lower() != "invalid" and _as_compared(name) not in names:
                lines.setdefault(name, row["line"])
    if lines:
        first, line = next(iter(lines.items()))
        more = f" The same is true of {listed(map(repr, list(lines)[1:6]), 'and')}." if len(lines) > 1 else ""
        deck.questions.append(
            f"Which prefixes does {first!r} stand for, on line {line} of {deck.subject()}? "
            f"No code list has that name.{more} Ask the vendor for its list of codes, put it in the same folder, and "
            "inspect the folder."
        )


def time_bands(proposals: list[Proposal], stated: list[str]) -> tuple[dict[str, str], list[str]]:
    """The hours that the files give for the decks' time bands, and the bands that the vendor's settings still lack."""
    used = dict.fromkeys(row["time_band"] for each in proposals for row in each.trial.rows if row.get("time_band"))
    lacking = [band for band in used if simplified(band) not in map(simplified, stated)]
    draft = next((each.draft for each in proposals if each.draft), None)
    if not lacking or not draft:
        return {}, []
    hours = band_hours([cells for each in proposals for cells in each.titles], draft.vocabulary)
    found = {band: hours.get(draft.vocabulary.best("time_bands", band) or "") for band in lacking}
    is_whole = all(found.values()) and list(found.values()).count("other") == 1
    return ({band: str(when) for band, when in found.items()} if is_whole else {}), lacking
