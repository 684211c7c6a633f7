"""The feed that reads some of a side's files: what `inspect` would propose, changed by the user's answers."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from reconciler.errors import UsageError
from reconciler.ingest.recognise.folder import groups_in
from reconciler.ingest.recognise.proposal import Proposal
from reconciler.ingest.recognise.trial import Trial, reading_of, try_feed
from reconciler.ingest.recognise.vocabulary import Vocabulary
from reconciler.settings.feeds import Feed
from reconciler.settings.reading import FIELDS, PRESET_FORMATS, Reading
from reconciler.settings.types import suggestion

CALL_FIELDS = {*FIELDS["call_log"], *FIELDS["vendor_cdr"]}
FEED_KEYS = {*Reading.model_fields, "strip_prefixes"} - {"kind", "columns", "extra_columns"}
# The fields that a comparison uses, each with its column in the raw store.
SHOWN_FIELDS = {
    **{field: field for field in ("connected_at", "initiated_at", "answered_at", "ended_at", "caller", "callee")},
    **{"duration_seconds": "duration_ms", "billed_seconds": "billed_seconds", "charge": "charge"},
}
NO_COLUMN = {"value": ""}
_AS_A_CDR = {"initiated_at": "connected_at", "answered_at": "connected_at"}


@dataclass(frozen=True)
class Layout:
    files: dict[str, Path]  # by the names that the user sees
    proposal: Proposal
    keys: dict[str, Any]
    answers: dict[str, str]  # the user's

    @property
    def is_a_log(self) -> bool:
        """A switch's log has no charges. Any other file is read as a vendor's CDRs are."""
        return bool(self.keys["kind"] == "call_log")

    @property
    def is_preset(self) -> bool:
        return self.keys["format"] in PRESET_FORMATS

    @cached_property
    def missing(self) -> list[str]:
        """The required fields for which no column is known."""
        return [field for field in self.proposal.missing if field not in self.keys.get("columns", {})]

    @cached_property
    def trial(self) -> Trial:
        if self.missing or self.keys == self.proposal.keys:
            return self.proposal.trial
        return try_feed(max(self.files.values(), key=lambda file: file.stat().st_size), self.keys)

    @cached_property
    def columns(self) -> dict[str, str]:
        """The column of each field in use, as an option would give it. A preset finds its own."""
        places = reading_of(self.keys).places()
        used = (field for field, stored in SHOWN_FIELDS.items() if field in places or self.has(stored))
        return {
            field: "+".join(map(str, places.get(field, [field])))
            for field in used
            if field in places or not self.is_preset
        }

    @cached_property
    def zone(self) -> str | None:
        is_local = self.keys.get("timezone", "UTC") != "UTC" and not any(row["is_utc"] for row in self.trial.rows)
        return self.keys["timezone"] if is_local else None

    def has(self, stored_column: str) -> bool:
        return any(row.get(stored_column) is not None for row in self.trial.rows)

    @property
    def states_lengths(self) -> bool:
        return self.has("duration_ms") or self.has("billed_seconds")

    def timed_from_its_start(self) -> Self:
        """In a file that has only a start and an end, a call lasts from one to the other."""
        if self.is_preset or self.states_lengths or self.has("answered_at") or not self.has("ended_at"):
            return self
        columns = self.keys.get("columns", {})
        return self.with_keys(columns=columns | {"answered_at": columns.get("initiated_at", "initiated_at")})

    @cached_property
    def timed(self) -> "Layout | None":
        """A CDR has no end time. CDRs that have one, and no duration, are also read as a log to find their lengths."""
        has_answered = self.answers.keys() & {"duration_seconds", "billed_seconds"}
        if self.is_a_log or self.is_preset or self.states_lengths or has_answered:
            return None
        settled = {key: self.keys[key] for key in ("date_order", "timezone") if key in self.keys}
        for group in groups_in(self.files, [], "call_log", Vocabulary(None))[0][:1]:
            log = Layout(self.files, group.proposal, group.proposal.keys | settled, self.answers).answered("")
            if log.has("ended_at") and (log := log.timed_from_its_start()).has("answered_at"):
                return log
        return None

    def with_keys(self, **keys: object) -> Self:
        return replace(self, keys=self.keys | keys)

    def answered(self, option: str) -> Self:
        keys, columns = dict(self.keys), dict(self.keys.get("columns", {}))
        for key, value in self.answers.items():
            if key in CALL_FIELDS:
                field = key if self.is_a_log else _AS_A_CDR.get(key, key)
                if field in FIELDS[keys["kind"]]:
                    columns[field] = _place(value)
            elif key in FEED_KEYS:
                keys[key] = value.split(",") if key == "strip_prefixes" else value
            elif key != "currency":  # which is no key of a feed
                raise UsageError(f"{option} {key}: there is no such key; {suggestion(key, [*CALL_FIELDS, *FEED_KEYS])}")
        keys |= {"columns": columns} if columns else {}
        try:
            Feed(**keys, files="*", vendor="any")
        except ValidationError as invalid:
            error = invalid.errors()[0]
            where = " ".join([option, *map(str, error["loc"][:1])])
            raise UsageError(f"{where}: {error['msg'].removeprefix('Value error, ')}") from None
        return replace(self, keys=keys)

    def keys_as_a_log(self) -> dict[str, Any]:
        """The matcher pairs a log with CDRs, so one of two files of CDRs is also read as a log."""
        if self.is_a_log:
            return self.keys
        keys = self.keys | reading_of(self.keys).model_dump(exclude_unset=True)
        stated = keys.get("columns", {})

        def first_of(*fields: str) -> object:
            found = (field for field in fields if self.has(SHOWN_FIELDS.get(field, field)))
            return next((stated.get(field, field) for field in found), NO_COLUMN)

        if self.is_preset:
            columns = {"initiated_at" if field == "connected_at" else field: place for field, place in stated.items()}
            columns = {field: place for field, place in columns.items() if field in FIELDS["call_log"]}
            # Naming the vendor keeps a preset from making a record of each leg.
            return keys | {"kind": "call_log", "columns": columns | {"vendor": NO_COLUMN}}
        columns = {field: NO_COLUMN for field in FIELDS["call_log"] if field not in ("caller", "direction", "part")}
        columns |= {field: stated[field] for field in ("caller", "direction", "part") if field in stated}
        columns |= {
            "initiated_at": stated.get("connected_at", "connected_at"),
            "callee": stated.get("callee", "callee"),
            "call_id": first_of("call_id", "record_id"),
            "duration_seconds": first_of("duration_seconds", "billed_seconds"),
        }
        return keys | {"kind": "call_log", "columns": columns}


def _place(written: str) -> object:
    """A name, a position from 1, or two of them joined by +, such as a date and a time."""
    places = [int(part) if part.isdecimal() else part for part in map(str.strip, written.split("+"))]
    if not written.strip():
        return NO_COLUMN
    return written if not all(places) else places[0] if len(places) == 1 else places
