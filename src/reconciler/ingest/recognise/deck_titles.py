"""Finds what a price list states outside its rows: above the table, on a cover sheet, or in the file's name."""

import re
from pathlib import PurePath

from reconciler.ingest.recognise.columns import Column, read_values
from reconciler.ingest.recognise.draft import Draft, listed
from reconciler.ingest.recognise.vocabulary import Strength, Vocabulary
from reconciler.settings.bands import DAYS
from reconciler.settings.file_names import value_in

_DATE_IN_A_NAME = re.compile(r"20\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
_UNIT = re.compile(r"(?i)(?:rate|price|charge)s?\b.{0,30}?(?:per \d* ?sec|(\bin (?:\w+ ?)?cents|\bpence|\bppm\b))")
_DISCOUNT = re.compile(r"(?i)\b(discount|rebate|rabatt|remise)\b.{0,30}\d ?%|\d ?% ?(discount|rebate|off\b)")
_DAY = rf"\b({'|'.join(DAYS)})[a-z]*\b"
_CLOCK = r"(\d\d?)(?:[:.h](\d\d))?(?::\d\d)? ?([ap]m)?"
_HOURS = re.compile(rf"\b{_CLOCK} ?(?:-|\u2013|to|until|\t) ?{_CLOCK}")


def labels(draft: Draft, *meanings: str) -> list[str]:
    """The words above the table that have one of these meanings, and a value of the right sort after them."""
    found_labels = []
    for cells in draft.table.above:
        # The comma in October 24, 2026 may have split a title.
        filled = re.sub(r"(?<=[a-z] \d)(\d?)\t(?=20\d\d\b)", r"\1 ", "\t".join(filter(None, cells))).split("\t")
        for cell, following in zip(filled, [*filled[1:], ""], strict=False):
            found = re.fullmatch(r"\W*([^:=\d]+?)\s*(?:[:=]\s*(.*)|\s(\d.*)|)", cell)
            matches = draft.vocabulary.matches("rate_deck", found[1]) if found else []
            meant = [m.meaning for m in matches if m.strength != Strength.MAYBE and m.meaning not in ("rate", "status")]
            if found and meant and meant[0] in meanings:
                value = Column("", "", [found[2] or found[3] or following])
                read_values([value])
                if value.is_mostly("increment") if "increments" in meanings else value.may_be_times:
                    found_labels.append(found[1])
    return list(dict.fromkeys(found_labels))


def take_dates(draft: Draft, file_name: str) -> None:
    if "notified_on" not in draft.found and (notices := labels(draft, "notified_on")):
        draft.fills["notified_on"] = {"label": notices[0]}
    column = draft.column("effective_from")
    if column and len(column.filled) == len(column.texts):
        return
    dates = [each for each in draft.unnamed() if each.is_times]
    if dates and not column:
        draft.guess("effective_from", draft.choose("effective_from", dates))
    elif stated := labels(draft, "effective_from"):
        draft.fills["effective_from"] = {"label": stated[0]}
        if len(stated) > 1:
            draft.ask(f"Do the rates begin on the date after {listed(map(repr, stated))}? The feed has the first.")
    elif not column:
        _take_date_in_name(draft, PurePath(file_name).name)


def _take_date_in_name(draft: Draft, name: str) -> None:
    found = _DATE_IN_A_NAME.search(name)
    says_so = bool(found and re.search("(?i)eff|from|valid", name[: found.start()]))
    if not found or found[1] == "_" or (draft.kind == "destination_codes" and not says_so):
        draft.notes.append("The rows have no date. To state one, add `effective_from: {value: DATE}` under `columns`.")
        return
    sides = name[: found.start()], name[found.end() :]
    # A * beside the date could take part of it. A ? stands for exactly one character.
    loose, exact = (
        "{value}".join(re.sub(rf"{digits}|[*?{{}}]", wildcard, side) for side in sides)
        for digits, wildcard in ((r"\d+", "*"), (r"\d", "?"))
    )
    draft.fills["effective_from"] = {"file_name": loose if value_in(name, loose) == found[0] else exact}
    if not says_so:
        draft.ask(f"Do the rates begin on {found[0]}, the date in the file's name? The feed assumes that they do.")


def take_unit(draft: Draft) -> None:
    for text in (" ".join(filter(None, cells)) for cells in draft.table.above):
        if (found := _UNIT.search(text)) and found[1]:
            draft.keys["money_scale"] = 100
        elif found and "rate_per_seconds" not in draft.keys:
            draft.ask(f"Does {text[:80]!r} give the unit of the rates? If so, set `rate_per_seconds`.")
        if _DISCOUNT.search(text):
            draft.ask(f"Must {text[:80]!r} be taken off these rates? If so, set `percent`, such as -30.")


def band_hours(rows: list[list[str]], vocabulary: Vocabulary) -> dict[str, str]:
    """From lines such as `Peak: Monday to Friday 08:00-17:59`. Off-peak is whatever the other bands leave."""
    hours = {"off-peak": "other"}
    for line in (line for cells in rows for line in re.split(r"[;.] +", "\t".join(filter(None, cells)).lower())):
        name, rest = re.split(r"[\t:=(]|\b(?:is|are)\b|$", line, maxsplit=1)
        band, days, times = vocabulary.best("time_bands", name), re.findall(_DAY, rest), _HOURS.search(rest)
        days = days or (["mon", "fri"] if "weekday" in rest else [])
        if band == "peak" and len(days) == 2 and times:
            hours.setdefault(
                band, f"{'-'.join(days).title()} {_time(*times.groups()[:3])}-{_time(*times.groups()[3:])}"
            )
        elif band == "weekend" and days == ["sat", "sun"] and not (times and int(times[1])):
            hours.setdefault(band, "Sat-Sun")
    return hours


def _time(hours: str, minutes: str | None, half: str | None) -> str:
    """A band that ends at 17:59 lasts until 18:00."""
    total = (int(hours) % 12 + 12 * (half == "pm") if half else int(hours)) * 60 + int(minutes or 0)
    total += total % 15 == 14
    return f"{total // 60:02}:{total % 60:02}"
