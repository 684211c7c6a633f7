"""The patterns of `words.yml`, and what they make of a text."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from reconciler.settings.yaml_text import parse_yaml

_FILE_NAME = "words.yml"
_WITHOUT_A_BASE_LETTER = str.maketrans("łøßıđ№", "losid#")


@cache
def _words() -> Any:
    return parse_yaml(files("reconciler.ingest.read").joinpath(_FILE_NAME).read_bytes(), _FILE_NAME)


def _whole(pattern: str) -> str:
    return re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{_whole(_words()['parts'][name[1]])})", pattern)


@cache
def patterns(*keys: str) -> list[str]:
    found = _words()
    for key in keys:
        found = found[key]
    return list(map(_whole, found if isinstance(found, list) else [found]))


def pattern(*keys: str) -> str:
    return patterns(*keys)[0]


@cache
def as_written(*keys: str) -> re.Pattern[str]:
    """For the patterns that see a text with its punctuation."""
    return re.compile(pattern(*keys), re.IGNORECASE)


@cache
def in_order(group: str) -> list[tuple[str, str]]:
    """Meanings with their patterns, of which the first that fits counts."""
    entries = _words()[group]
    return [
        (name, _whole(words))
        for each in (entries if isinstance(entries, list) else [entries])
        for name, words in each.items()
    ]


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """In lower case and without accents. Each letter keeps its position."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFKD", each.lower().translate(_WITHOUT_A_BASE_LETTER))[0] for each in text)


def plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", " ", folded(text[:300])).strip()


def bare(text: str) -> str:
    """Without the words that change nothing in a label."""
    months = "|".join(patterns("months"))
    return " ".join(re.sub(rf"{pattern('fillers')}|\b({months})\b", "", plain(text)).split())


def telling_words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in bare(text).split() if not re.fullmatch(pattern("says_nothing"), word)}


def says(text: str, *keys: str) -> bool:
    return bool(re.search(pattern(*keys), plain(text)))


@lru_cache(maxsize=4096)
def meaning(group: str, words: str) -> str | None:
    return next((name for name, each in in_order(group) if re.search(each, words)), None)


def direction_of(text: str) -> str | None:
    """None where the words are unknown, or say both."""
    said = [name for name in ("inbound", "outbound") if says(text, "directions", name)]
    return said[0] if len(said) == 1 else None


def line_type_of(text: str) -> str | None:
    return meaning("types", plain(text))


def says_deleted(text: str) -> bool:
    """Of a deck's status, or of what stands in place of its rate."""
    return not text[:1].isdigit() and says(text, "deleted")
