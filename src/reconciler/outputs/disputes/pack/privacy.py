"""A pack shows only what the vendor already has, and our own facts about the calls that are claimed.

Ids and numbers come from the vendor's CDRs (see `contents.py`), and our own files are never named. What remains is
text: the names of the vendor's files, which someone may have changed, and the sentences that explain a claim.
"""

import re
from collections.abc import Container, Iterable
from pathlib import PurePosixPath

WITHHELD = "[withheld]"
SHORTEST_NAME_IN_A_WORD = 4
_WORD = re.compile(r"[^\W\d_]+|\d+")
_PHONE_NUMBER = re.compile(r"\+\d{7,}")


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


def only_numbers(text: str, known: Container[str | None]) -> str:
    """Withholds every phone number that the vendor does not have."""
    return _PHONE_NUMBER.sub(lambda number: number[0] if number[0] in known else WITHHELD, text)


class Privacy:
    def __init__(self, vendor: str, private_names: Iterable[str]) -> None:
        """`private_names` are those of vendors, trunks and accounts."""
        own = f" {' '.join(_words(vendor))} "
        self.vendor = "".join(_words(vendor))
        self.names = {name for name in map(_words, private_names) if name and f" {' '.join(name)} " not in own}
        # Accounts such as 6 or "a" say nothing by themselves, and would blank the figures in a sentence.
        self.telling = {name for name in self.names if len(text := "".join(name)) > (4 if text.isdigit() else 2)}
        self.lengths = sorted({len(name) for name in self.telling}, reverse=True)

    def scrub(self, text: str) -> str:
        for start, end in reversed(self._spans(text)):
            # Digits after + are a phone number, which `only_numbers` judges. Digits after a point are decimals.
            if not (text[start:end].isdigit() and text[start - 1 : start] in ("+", ".")):
                text = text[:start] + WITHHELD + text[end:]
        return text

    def file_name(self, path: str) -> str | None:
        """The name of a file that the vendor sent, unless it has a private name in it. The folders are ours."""
        name = PurePosixPath(path).name
        letters = [word for word in _words(name) if word.isalpha()]
        # A name can be part of a longer word, as in acmevszebra.csv.
        joined = "".join(letters).replace(self.vendor, " ")
        has_a_name = any(
            len(text := "".join(each)) >= SHORTEST_NAME_IN_A_WORD and text in joined for each in self.telling
        )
        is_short_name = any((word,) in self.names for word in letters if len(word) > 1)
        return None if has_a_name or is_short_name or self._spans(name) else name

    def _spans(self, text: str) -> list[tuple[int, int]]:
        found = list(_WORD.finditer(text))
        words = tuple(word[0].casefold() for word in found)
        spans, at = [], 0
        while at < len(words):
            length = next((n for n in self.lengths if at + n <= len(words) and words[at : at + n] in self.telling), 0)
            if length:
                spans.append((found[at].start(), found[at + length - 1].end()))
            at += length or 1
        return spans
