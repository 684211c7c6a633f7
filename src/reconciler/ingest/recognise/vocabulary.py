"""What a column's name may mean, by the words in `vocabulary.yml` and a user's additions."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from reconciler.build.project import INSTALLED
from reconciler.errors import UsageError
from reconciler.ingest.read import fields
from reconciler.ingest.read.fields import simplified
from reconciler.settings.types import suggestion
from reconciler.settings.yaml_text import parse_yaml

FILE_NAME = "vocabulary.yml"

_FAMILIES = ("calls", "rate_deck", "time_bands", "origins", "invoice", "inventory", "usage_log")
_MEANINGS_OF_SORT = {
    "number": (*fields.PHONE_NUMBERS, "other_number"),
    "time": (*fields.TIMES, "start", "answer", "end", "other_time"),
    "seconds": ("talk", "billed", "duration", "ringing", "from_second", "other_seconds"),
    "increment": ("increments", "first_increment", "next_increment"),
    "money": (*fields.AMOUNTS, *fields.FACTORS, "segments", "media", "surcharge", "unpriced_term", "other_money"),
    "prefix": ("prefix", "country_code", "area_code", "npa", "nxx", "block", "origin_prefix"),
    "flag": ("is_answered", "is_inbound", "is_outbound", "is_continued", "is_blocked", "is_enabled"),
    "id": (*fields.IDS, "id", "account"),
}
# A field's own name needs no entry. These fields go by other names among the meanings of calls.
_OWN_NAMES = {
    "start": ("initiated_at",),
    "answer": ("answered_at", "connected_at"),
    "end": ("ended_at",),
    "talk": ("duration_seconds",),
    "billed": ("billed_seconds",),
    "id": ("record_id",),
}


class Strength(IntEnum):
    PARTLY = 1
    MAYBE = 2
    SURE = 3


class Match(NamedTuple):
    strength: Strength
    length: int  # of the name that was found. The longer says more
    meaning: str


@cache
def seed_rows(name: str) -> list[dict[str, str]]:
    """Of one of the models' seeds, such as numbers/dialling_plans."""
    with (INSTALLED / "seeds" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def sort_of(meaning: str) -> str:
    return next((sort for sort, meanings in _MEANINGS_OF_SORT.items() if meaning in meanings), "text")


def words_in(name: str) -> list[str]:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[^\W\d])", " ", name)
    return [simplified(word) for word in re.findall(r"[^\W_]+", parted)]


class Vocabulary:
    def __init__(self, additions: Path | None = None) -> None:
        self._words: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        own = parse_yaml(files("reconciler.ingest.recognise").joinpath(FILE_NAME).read_bytes(), FILE_NAME)
        for key, words in _entries(own, FILE_NAME):
            self._words[key] += words
        for key, words in _entries(parse_yaml(additions.read_bytes(), str(additions)), additions) if additions else ():
            if key not in self._words:
                hint = suggestion(".".join(key), (".".join(filter(None, known)) for known in self._words))
                raise UsageError(f"{additions}: {'.'.join(filter(None, key))}: unknown key; {hint}")
            self._words[key] += words
        self.matches = cache(self._matches)

    @property
    def not_calls(self) -> set[str]:
        return {word.lower() for word in self._words["not_calls", ""]}

    @property
    def units(self) -> set[str]:
        return {word.lower() for word in self._words["units", ""]}

    def is_known(self, name: str) -> bool:
        found = (self.matches(family, name) for family in _FAMILIES)
        return any(matches and matches[0].strength > Strength.PARTLY for matches in found)

    def best(self, family: str, name: str) -> str | None:
        """For the families whose meanings are all of one sort: time bands and origins."""
        return next((match.meaning for match in self.matches(family, name)), None)

    def _matches(self, family: str, name: str) -> list[Match]:
        """The likeliest first. A nested key may go by its last part."""
        meanings = [meaning for group, meaning in self._words if group == family]
        found = (max(self._ways(family, meaning, name[:80]), default=None) for meaning in meanings)
        matches = sorted(filter(None, found), key=lambda match: match[:2], reverse=True)
        if re.fullmatch(r"\S+\.\w+", name) and not (matches and matches[0].strength > Strength.PARTLY):
            matches += self.matches(family, name.rpartition(".")[2])
        return sorted(matches, key=lambda match: -match.strength)

    def _ways(self, family: str, meaning: str, name: str) -> Iterator[Match]:
        sort, listed, is_other = sort_of(meaning), self._words[family, meaning], meaning.startswith("other_")
        own = [] if is_other or f"{meaning}?" in listed else [meaning, *_OWN_NAMES.get(meaning, ())]
        simple = simplified(name)
        for entry in (entry for entry in (*own, *listed) if simplified(entry) in simple):
            known, is_sure, words = simplified(entry), not entry.endswith("?"), words_in(name)
            fillers = "|".join(re.escape(simplified(word)) for word in self._words["fillers", sort])
            runs = {"".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
            if re.fullmatch(f"(?:{fillers}){{0,6}}{re.escape(known)}(?:{fillers}){{0,6}}", simple):
                yield Match(Strength.SURE if is_sure else Strength.MAYBE, len(known), meaning)
            elif is_sure and known in runs and (is_other or not set(words) & set(self._words["contrary", sort])):
                yield Match(Strength.PARTLY, len(known), meaning)


def _entries(given: object, where: object) -> Iterator[tuple[tuple[str, str], list[str]]]:
    """Words are a list, or one text with commas between them."""
    if not isinstance(given, dict | None):
        raise UsageError(f"{where}: expected keys and values, such as calls: {{callee: [my name]}}")
    for group, inner in (given or {}).items():
        for key, words in inner.items() if isinstance(inner, dict) else [("", inner)]:
            listed = words if isinstance(words, list) else str(words or "").split(",")
            yield (group, key), [word for word in (str(word).strip() for word in listed) if word]
