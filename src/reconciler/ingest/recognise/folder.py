"""Groups files into feeds by their layout, and finds a pattern for each feed's names."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

from reconciler.errors import UnreadableFileError
from reconciler.ingest.recognise.feed import EMPTY, Sample, propose, sample
from reconciler.ingest.recognise.proposal import Proposal
from reconciler.ingest.recognise.trial import try_feed
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.records import Kind
from reconciler.settings.file_names import matches, natural_order

FILES_TRIED = 8  # of each layout
FILES_SAMPLED = 60  # of those whose names differ only in their dates and numbers

_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_VARYING = re.compile(rf"(?i)(?:(?:\d+|(?<![a-z])(?:{_MONTH})(?![a-z]))(?:[-_.T ](?=\d|{_MONTH}))?)+")


@dataclass
class Group:
    patterns: list[str]  # each is a feed's `files`
    names: list[str]
    proposal: Proposal


def name_pattern(name: str) -> str:
    """With a wildcard for the date or number that will differ in the next file. `3cx` and `mp3` are words."""
    folder, _, rest = glob.escape(name).partition("/") if "/" in name else ("", "", glob.escape(name))
    stem, dot, ending = rest.rpartition(".") if re.search(r"\.[a-zA-Z]\w*$", rest) else (rest, "", "")

    def wildcard(found: re.Match[str]) -> str:
        return found[0] if len(found[0]) == 1 and stem[found.end() : found.end() + 1].isalpha() else "*"

    return f"{folder}{'/' * bool(folder)}{_VARYING.sub(wildcard, stem)}{dot}{ending}"


def _shape(name: str) -> str:
    """A narrower pattern, with a wildcard for each digit."""
    folder, slash, rest = glob.escape(name).partition("/") if "/" in name else ("", "", glob.escape(name))
    return folder + slash + re.sub(r"\d", "?", rest)


def _spread(names: list[str], count: int) -> list[str]:
    return list(dict.fromkeys([*names[:: len(names) // count + 1], names[-1]]))


def groups_in(
    files: dict[str, Path], others: list[str], kind: Kind | None, vocabulary: Vocabulary
) -> tuple[list[Group], dict[str, str]]:
    """`files` are by their paths under the inbox. No pattern takes in `others`. Also gives why files are left over."""
    by_shape = defaultdict(list)
    for name in sorted(files, key=natural_order):
        by_shape[_shape(name)].append(name)
    samples: dict[str, Sample] = {}
    left_over: dict[str, str] = {}
    for name in (name for names in by_shape.values() for name in _spread(names, FILES_SAMPLED)):
        try:
            samples[name] = sample(files[name], vocabulary)
        except UnreadableFileError as error:
            left_over[name] = str(error)
    groups = []
    for names in _alike(samples):
        named_alike = [name for shape in set(map(_shape, names)) for name in by_shape.pop(shape, [])]
        unread = {name for name in named_alike if name not in samples and left_over.get(name, EMPTY) == EMPTY}
        try:
            proposal = _proposal([samples[name] for name in _spread(names, FILES_TRIED)], kind, vocabulary)
        except UnreadableFileError as error:
            left_over |= dict.fromkeys(names, str(error))
            continue
        names = sorted({*names, *unread}, key=natural_order)
        left_over = {name: why for name, why in left_over.items() if name not in unread}
        # Each switch needs a feed of its own, or one's files would cover for the other's missing ones.
        patterns = _patterns(names, [*others, *(files.keys() - set(names))], proposal.keys["kind"] != "call_log")
        groups.append(Group(patterns, names, proposal))
    return groups, left_over


def _alike(samples: dict[str, Sample]) -> Iterator[list[str]]:
    """Records leave out their empty keys, and a fixed line's gaps shift, so there the name decides."""
    by_layout = defaultdict(list)
    for name, each in samples.items():
        table = each.main_table
        is_loose = table and table.keys["format"] in ("jsonl", "key_value", "fixed")
        has_names = table and any(column.name for column in table.columns)
        layout = table and (table.keys["format"] if is_loose else table.layout)
        printed = each.invoice and each.format
        by_layout[each.preset or printed or (layout, name_pattern(name) * bool(is_loose or not has_names))].append(name)
    yield from by_layout.values()


def _proposal(samples: list[Sample], kind: Kind | None, vocabulary: Vocabulary) -> Proposal:
    first, *others = sorted(samples, key=lambda each: -each.path.stat().st_size)
    proposal = propose(first, kind, vocabulary, others)
    for other in others if proposal.trial.rows and not proposal.trial.questions else ():
        if questions := try_feed(other.path, proposal.keys).questions:
            proposal.questions += questions
            break
    return proposal


def _patterns(names: list[str], others: list[str], may_merge: bool) -> list[str]:
    """The fewest that take in these files and no others."""

    @cache
    def is_free(pattern: str) -> bool:
        return not any(matches(other, pattern) for other in others)

    def own(name: str) -> str:
        return next(filter(is_free, (name_pattern(name), _shape(name))), glob.escape(name))

    found = list(dict.fromkeys(map(own, names)))
    start, end = _shared_start(found), _shared_start([pattern[::-1] for pattern in found])[::-1]
    if may_merge and len(found) > 1 and re.search(r"[^\W\d]{3}[^/]*$", start):
        found.insert(0, re.sub(r"\*+", "*", f"{start}*{end}"))
    found = [pattern for pattern in found if is_free(pattern)]
    covered = {pattern: {name for name in names if matches(name, pattern)} for pattern in found}
    kept: list[str] = []
    for pattern in sorted(found, key=lambda pattern: -len(covered[pattern])):
        kept += [pattern] * all(covered[pattern].isdisjoint(covered[other]) for other in kept)
    # Two feeds may not claim one file, so one that only an overlapping pattern takes in goes by its own name.
    return kept + [glob.escape(name) for name in names if not any(name in covered[pattern] for pattern in kept)]


def _shared_start(texts: list[str]) -> str:
    return "".join(letters[0] for letters in takewhile(lambda same: len(set(same)) == 1, zip(*texts, strict=False)))
