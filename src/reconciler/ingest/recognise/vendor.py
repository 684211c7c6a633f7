"""Proposes the settings for a file, or for a folder of one vendor's files, to go with those that a workspace has."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from reconciler.errors import ReconcilerError
from reconciler.ingest.recognise import printing
from reconciler.ingest.recognise.draft import listed
from reconciler.ingest.recognise.folder import Group, groups_in
from reconciler.ingest.recognise.price_lists import fit_together, time_bands
from reconciler.ingest.recognise.proposal import Proposal
from reconciler.ingest.recognise.terms import terms_shown
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.records import Kind
from reconciler.settings.file import Settings
from reconciler.settings.file_names import is_ignored, matches

_USUAL_HOURS = {"peak": "Mon-Fri 08:00-18:00", "weekend": "Sat-Sun", "off-peak": "other"}
_COMMON_WORDS = re.compile(
    "(cdr|call|deck|rate|invoice|log|vendor|export|usage|report)s?|csv|txt|dat|gz|zip|xlsx?|ods|pdf|xml|parquet|jsonl?"
)


class Feeds(NamedTuple):
    """Those of one layout."""

    entries: str
    questions: list[str]

    def as_printed(self) -> str:
        return printing.questions(self.questions) + self.entries

    def as_written(self) -> str:
        """A run on a guess could make false claims, so a feed with a question is left as a comment."""
        if not self.questions:
            return self.entries
        advice = 'Correct the feed below if need be, and then remove the "# " in front of its lines.'
        return printing.questions(self.questions) + printing.comments([advice]) + indent(self.entries, "# ")


@dataclass(frozen=True)
class Addition:
    """Each text is YAML. `vendors` and `feeds` are the entries to go under those keys."""

    report: str
    vendors: str
    feeds: list[Feeds]
    open_questions: int
    is_new: bool = True  # it has feeds, for files that none reads yet


def for_path(
    path: Path, vendor: str | None, kind: Kind | None, vocabulary: Vocabulary, settings: Settings, waiting: list[str]
) -> Addition:
    """A folder's files are left alone where a feed, or one that is `waiting` for an answer, has them already."""
    folder = path if path.is_dir() else path.parent
    beside = path.rglob("*") if path.is_dir() else [path, *(folder.iterdir() if settings.feeds else ())]
    found = (each for each in beside if each == path or not any(map(is_ignored, each.relative_to(folder).parts)))
    files = {_under_inbox(each, path.absolute().parent): each for each in found if each.is_file()}
    patterns = [feed.files for feed in settings.feeds.values() if not feed.url] + waiting
    claimed = {name for name in files if any(matches(name, pattern) for pattern in patterns)}
    wanted = {name: each for name, each in files.items() if each == path or (path.is_dir() and name not in claimed)}
    if not files:
        raise ReconcilerError(f"{path} has no files.")
    is_read = bool(claimed & wanted.keys())
    groups, left_over = groups_in(wanted, [] if is_read else list(claimed), kind, vocabulary)
    if left_over and not path.is_dir():
        raise ReconcilerError(f"{path.name}: {left_over.popitem()[1]}")
    addition = _addition(groups, left_over, vendor, settings)
    skipped = [f"Files that have a feed already: {len(claimed):,}.", ""] if claimed and path.is_dir() else []
    unanswered = [pattern for pattern in waiting if any(matches(name, pattern) for name in files)]
    skipped += [f"The feed for {pattern} is still a comment in reconciler.yml." for pattern in unanswered]
    return replace(
        addition,
        report=printing.comments(skipped) + addition.report,
        open_questions=addition.open_questions + len(unanswered),
        is_new=bool(groups) and not is_read,
    )


def _under_inbox(path: Path, otherwise: Path) -> str:
    whole = path.absolute()
    inbox = next((folder for folder in whole.parents if folder.name == "inbox"), otherwise.absolute())
    return whole.relative_to(inbox).as_posix()


def _addition(groups: list[Group], left_over: dict[str, str], given: str | None, settings: Settings) -> Addition:
    vendor = _vendor(given, groups[0].patterns[0] if groups else "", settings)
    parts = [replace(group, proposal=each) for group in groups for each in (group.proposal, *group.proposal.others)]
    proposals = [part.proposal for part in parts]
    fit_together(proposals, vendor, settings)
    _note_inbound_decks(proposals)
    feeds: list[Feeds] = []
    report, names, is_named = "", set(settings.feeds), False
    for part in parts:
        proposal, entries = part.proposal, ""
        _note_country(part, settings)
        report += printing.report(proposal, len(part.names) - 1)
        for pattern in part.patterns:
            whose = {"vendor": vendor} if given or not (proposal.draft and "vendor" in proposal.draft.found) else {}
            keys = {"kind": proposal.keys["kind"], **whose, "files": pattern} | proposal.keys
            keys.pop("has_code_list", None)  # the settings work this out
            purpose = "surcharges" if keys.get("adds") else keys["kind"].removeprefix("destination_")
            names.add(name := _feed_name(f"{vendor}_{purpose}", names))
            entries += printing.entry(name, keys)
            is_named |= "vendor" in keys
        feeds.append(Feeds(entries, proposal.questions))

    asked = [f"No feed reads {name}: {why}" for name, why in list(left_over.items())[:20]]
    known = settings.vendors.get(vendor)
    hours, lacking = time_bands(proposals, [band.name for band in known.time_bands] if known else [])
    if lacking and (known or not hours):
        example = ", ".join(f"{band}: {when}" for band, when in (hours or _USUAL_HOURS).items())
        asked.append(
            f"What are the hours of {listed(lacking, 'and')}? Give the vendor `time_bands`, such as {{{example}}}."
        )
    terms = terms_shown([row for each in proposals if each.keys["kind"] == "vendor_cdr" for row in each.trial.rows])
    currencies = {each.currency for each in proposals} - {None}
    if known and currencies and known.currency not in currencies:
        shown = listed(sorted(map(str, currencies)), "and")
        asked.append(f"Does {vendor} bill in {known.currency}, as its `currency` says? These files show {shown}.")
    vendors = ""
    if is_named and not known:
        vendors = printing.vendor_entry(vendor, currencies.pop() if len(currencies) == 1 else None, terms, hours)
    elif terms:
        report += printing.terms_to_check(terms) + "#\n"
    questions = len(asked) + sum(len(each.questions) for each in proposals)
    return Addition(report + printing.questions(asked), vendors, feeds, questions)


def _vendor(given: str | None, pattern: str, settings: Settings) -> str:
    folder = re.sub(r"\[(.)\]", r"\1", pattern.partition("/")[0]) if "/" in pattern else ""
    whole = [folder.lower()] if re.fullmatch(r"\w[\w .&-]{0,60}\w", folder) else []
    words = [*whole, *re.findall(r"[a-z]{2,60}", pattern.lower())]
    name = given or next((word for word in words if not _COMMON_WORDS.fullmatch(word)), "carrier")
    return next((known for known in settings.vendors if known.casefold() == name.casefold()), name)


def _feed_name(words: str, taken: Collection[str]) -> str:
    name, folded = re.sub(r"\W+", "_", words.lower())[-60:], {each.casefold() for each in taken}
    return next(each for n in count(1) if (each := f"{name}_{n}" if n > 1 else name) not in folded)


def _note_inbound_decks(proposals: list[Proposal]) -> None:
    """A deck prices outbound calls unless it says otherwise, and a vendor of numbers seldom does."""
    directions = {
        row["direction"] for each in proposals if each.keys["kind"] == "vendor_cdr" for row in each.trial.rows
    }
    for deck in proposals if directions == {"inbound"} else ():
        if deck.keys["kind"] == "rate_deck" and not any(row["direction"] for row in deck.trial.rows):
            deck.keys["columns"] = deck.keys.get("columns", {}) | {"direction": {"value": "inbound"}}
            deck.questions.append("Does this deck price inbound calls? The feed says so, as all the CDRs are inbound.")


def _note_country(group: Group, settings: Settings) -> None:
    numbers = [row.get("callee") or row.get("number") or "" for row in group.proposal.trial.rows]
    if any(re.match(r"0(?!0|11)\d{6}", number) for number in numbers) and settings.country in ("US", "CA"):
        # Only a workspace's own country can be known to be wrong.
        texts = group.proposal.questions if "country" in settings.model_fields_set else group.proposal.notes
        texts.append("Which country are the numbers that begin with 0 in? Set `country`, such as GB.")


def as_yaml(addition: Addition, with_vendor: bool) -> str:
    vendors = f"vendors:\n{indent(addition.vendors, '  ')}" if with_vendor and addition.vendors else ""
    return f"{vendors}feeds:\n{indent(''.join(map(Feeds.as_printed, addition.feeds)), '  ')}"
