"""One way to read a table: which column holds which field, and what a person must still say."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from reconciler.ingest.read.conventions import DECIMAL_COMMA
from reconciler.ingest.read.fields import AMOUNTS, CALL_PRICES, RATES, TIMES, simplified
from reconciler.ingest.read.words import direction_of
from reconciler.ingest.recognise.columns import YES, Column, typical
from reconciler.ingest.recognise.tables import Table
from reconciler.ingest.recognise.vocabulary import Match, Strength, Vocabulary, sort_of, words_in
from reconciler.records import Kind
from reconciler.settings.reading import FIELDS, REQUIRED

_FAMILIES = {"call_log": "calls", "vendor_cdr": "calls", "destination_codes": "rate_deck"}  # in the vocabulary
_ANY_NUMBER = ("full number", "short number", "mangled number")
_FITS: dict[str, Callable[[Column], bool]] = {
    "number": lambda column: column.share(*_ANY_NUMBER) > 0.3 and not _is_written_time(column),
    "time": lambda column: column.may_be_times or column.is_mostly("clock") or _is_compact_clock(column),
    "seconds": lambda column: column.may_be_seconds,
    "increment": lambda column: column.is_mostly("increment"),
    "money": lambda column: column.may_be_amounts,
    "prefix": lambda column: column.may_be_prefixes,
    "id": lambda column: not column.is_times or column.is_mostly("whole", "decimal"),
    "text": lambda column: not column.is_times and not column.is_money,
    "flag": lambda column: column.is_a_flag,
    "destination": lambda column: column.is_mostly("name") and not column.is_money,
    "origin": lambda column: column.is_mostly("name") and not column.is_money,
    "origin_prefix": lambda column: any(column.prefixes),
    "from_second": lambda column: column.is_mostly("whole", "increment") and 0 <= typical(column.seconds) <= 10_000,
    "other_number": lambda column: not column.is_money,
}
# A column of one of these names that cannot be read is worth a question, unless another has taken its place.
_MISSED = ("charge", *CALL_PRICES, "effective_from", "monthly_rent", "increments", *RATES)


def _is_written_time(column: Column) -> bool:
    """Ten digits may be an epoch or a number, and then the name decides."""
    return column.is_times and (column.digits > 13 or not column.is_mostly("whole"))


def _is_compact_clock(column: Column) -> bool:
    return all(re.fullmatch(r"([01]\d|2[0-3])[0-5]\d[0-5]\d", text) for text in column.filled)


def listed(columns: Iterable[object], last: str = "or") -> str:
    *others, final = [str(column) for column in columns][:8]
    return f"{', '.join(others)} {last} {final}" if others else final


class Draft:
    """A column gets the likeliest meaning of its name that its values allow. Fields are then chosen by meaning."""

    def __init__(self, table: Table, kind: Kind, vocabulary: Vocabulary) -> None:
        self.table, self.kind, self.vocabulary = table, kind, vocabulary
        self.found: dict[str, list[Column]] = {}
        self.fills: dict[str, dict[str, Any]] = {}  # what a field needs beside its columns, or instead of them
        self.rate_columns: dict[str, Column] = {}  # by time band or by origin
        self.keys: dict[str, Any] = {}
        self.questions: list[str] = []
        self.notes: list[str] = []
        self.matches: dict[Column, Match] = {}
        self.explained: set[Column] = set()  # without a name, or already asked about
        self._guessed: list[str] = []
        self._misfits: defaultdict[str, list[Column]] = defaultdict(list)
        for column in table.columns:
            for match in vocabulary.matches(_FAMILIES.get(kind, kind), column.name):
                sort = sort_of(match.meaning)
                if _FITS.get(match.meaning, _FITS[sort])(column) if column.filled else sort != "flag":
                    self.matches.setdefault(column, match)
                elif match.strength == Strength.SURE and column not in self.matches:
                    self._misfits[match.meaning].append(column)

    @property
    def missing(self) -> list[str]:
        given = {*self.found, *self.fills, *(["prefix"] if self.keys.get("has_code_list") else [])}
        lacks_rate = self.kind == "rate_deck" and not given & set(RATES[:4]) and not self.rate_columns
        return [field for field in REQUIRED[self.kind] if field not in given] + ["rate"] * lacks_rate

    def column(self, field: str) -> Column | None:
        """The first that the field was found in."""
        return self.found[field][0] if field in self.found else None

    def is_used(self, column: Column) -> bool:
        return any(column in group for group in self.found.values()) or column in self.rate_columns.values()

    def is_sure(self, column: Column | None) -> bool:
        return column in self.matches and self.matches[column].strength == Strength.SURE

    def named(self, *meanings: str) -> list[Column]:
        """The likeliest first. An empty column counts only if its name is sure, and comes last."""
        columns = [column for column, match in self.matches.items() if match.meaning in meanings]
        columns = [column for column in columns if column.filled or self.is_sure(column)]
        return sorted(columns, key=lambda column: (not column.filled, -self.matches[column].strength))

    def unnamed(self) -> list[Column]:
        """The filled columns that nothing explains yet."""
        spare = (column for column in self.table.columns if column not in self.matches and column not in self.explained)
        return [column for column in spare if column.filled and not self.is_used(column)]

    def choose(
        self, field: str, columns: list[Column], differ: Callable[[Column, Column], bool] | None = None
    ) -> Column | None:
        """The first of these. Another that is named as well and says something else is a question."""
        if not columns:
            return None
        first, *others = columns
        strengths = {column: self.matches[column].strength if column in self.matches else 0 for column in columns}
        rivals = [c for c in others if c.filled and strengths[c] >= strengths[first] and (differ or _differ)(first, c)]
        self.ask_which(field, first, rivals)
        return first

    def take(self, field: str, *columns: Column | None) -> None:
        if found := [column for column in columns if column]:
            self.found[field] = found

    def take_named(self, *fields: str) -> None:
        for field in fields:
            self.take(field, self.choose(field, self.named(field)))

    def take_likeliest(self, *fields: str) -> None:
        """For the fields that decide no amount and no match, and so are not worth a question."""
        for field in fields:
            self.take(field, *self.named(field)[:1])

    def guess(self, field: str, *columns: Column | None) -> None:
        """By values alone."""
        self.take(field, *columns)
        self._guessed += [field] * (field in self.found)

    def ask(self, question: str) -> None:
        if question not in self.questions:
            self.questions.append(question)

    def ask_which(self, field: str, chosen: Column, rivals: list[Column]) -> None:
        if rivals:
            self.explained.update(rivals)
            self.ask(f"Is {field} in {listed([chosen, *rivals])}? The feed has the first.")

    def take_flag(self, field: str, **meanings: tuple[str, str]) -> None:
        """From a column that says yes or no. Each meaning has our words for its yes and its no."""
        for meaning, (yes, no) in meanings.items():
            for column in (column for column in self.named(meaning) if column.filled):
                # The next file may have the word that this one lacks.
                pairs = [pair for pair in YES.items() if set(pair) & {text.lower() for text in column.filled}]
                self.take(field, column)
                self.fills[field] = {"words": {word: ours for a, b in pairs for word, ours in ((a, yes), (b, no))}}
                return

    def take_direction(self) -> None:
        for column in self.named("direction"):
            unknown = [text for text in column.filled if not direction_of(text)]
            if self.is_sure(column) or len(unknown) < 0.8 * len(column.filled):
                self.take("direction", column)
                known = {direction_of(text) for text in column.filled} - {None}
                if unknown and len(known) < 2 and column.variety > 1 and self.is_sure(column):
                    words = sorted(set(column.filled))[:8]
                    self.fills["direction"] = {"words": {word: direction_of(word) or "" for word in words}}
                    self.ask(
                        f"Which of {listed(words, 'and')} in {column.place} are inbound, and which outbound? "
                        "Give the answer under `direction.words`."
                    )
                return

    def feed_keys(self) -> dict[str, Any]:
        """Also asks what any kind of file may leave open."""
        self._note_dates()
        self._note_money()
        for field in self.missing:
            self.ask(f"No column was found for {field}. Add it under `columns`, or try --kind.")
        for field in _MISSED:
            for column in self._misfits[field] if field in FIELDS[self.kind] and field not in self.found else ():
                if column not in self.matches and not self.is_used(column):
                    self.ask(f"{column} looks like {field} by its name, but not by its values. Is the column needed?")
        # A name that is not in the vocabulary may say that the values are something else.
        if doubtful := [f"{field} in {self.found[field][0]}" for field in self._guessed if self.found[field][0].name]:
            self.ask(f"Is {listed(doubtful, 'and')}? The values fit, but the column's name is not in the vocabulary.")
        elif self._guessed:
            self.notes.append(
                f"These fields were chosen by their values alone: {', '.join(self._guessed)}. Check the rows above."
            )
        places = {field: place for field in FIELDS[self.kind] if (place := self._place(field)) is not None}
        return {"kind": self.kind} | self.table.keys | ({"columns": places} if places else {}) | self.keys

    def _place(self, field: str) -> object:
        places = [column.place for column in self.found.get(field, [])]
        place = places[0] if len(places) == 1 else places
        if field in self.fills:
            return ({"column": place} if places else {}) | self.fills[field]
        if places:
            return None if simplified(str(place)) == simplified(field) and len(places) == 1 else place
        # A reader takes any column that bears a field's own name, unless it is told not to.
        namesakes = [c for c in self.table.columns if simplified(c.name) == simplified(field) and not self.is_used(c)]
        is_harmless = field in ("destination", "status", "part", "leg_id", *self.missing)
        return {"value": ""} if any(column.filled for column in namesakes) and not is_harmless else None

    def _note_dates(self) -> None:
        """The order is stated, since the next file may have no date that shows it."""
        for column in (group[0] for field, group in self.found.items() if field in TIMES):
            if column.date_order:
                self.keys.setdefault("date_order", column.date_order)
            short = [re.match(r"([1-3]\d)([-/])(0\d|1[0-2])\2([0-3]\d)\b", text) for text in column.filled]
            if short and all(short):
                firsts, lasts = ({date[part] for date in short if date} for part in (1, 4))
                if "-" in column.filled[0][:3] or len(lasts) > len(firsts):
                    self.ask(f"Does {column} start with the year? If so, set a `time_format` that starts with %y.")

    def _note_money(self) -> None:
        amounts = [(field, group[0]) for field, group in self.found.items() if field in AMOUNTS]
        for field, column in [*amounts, *(("rate", column) for column in list(self.rate_columns.values())[:1])]:
            words, usual = set(words_in(column.name)), typical(column.amounts)
            most = 3 if field in RATES else 20 if field == "charge" else None
            if words & {"cent", "cents", "pence", "ct"} or re.search(r"\((p|c|¢)(/\w+)?\)", column.name):
                self.keys["money_scale"] = 100
            elif "money_scale" in self.keys:
                if words & {"gbp", "eur", "usd"} or re.search("[£€$]", column.name):
                    self.ask(f"Is {column} in cents or pence? `money_scale` applies to every amount in the feed.")
            elif words & {"ppm", "cpm"} or (most and (usual > most or (usual > 1 and not column.is_money))):
                self.ask(
                    f"Is {column} in whole units of its currency? If not, set `money_scale`, such as 100 for cents or "
                    "10000 where 999 means 0.0999."
                )
            shows_comma = any(re.search(DECIMAL_COMMA.yes, text) for text in column.filled)
            if shows_comma and not any("." in text for text in column.filled):
                self.keys["decimal_mark"] = "comma"


def _differ(one: Column, other: Column) -> bool:
    if one.may_be_amounts and other.may_be_amounts:
        return one.amounts != other.amounts and any(other.amounts)
    return one.times != other.times if one.may_be_times else one.texts != other.texts
