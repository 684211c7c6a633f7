"""Fingerprints of the files and settings that each vendor-day is built from."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from reconciler.build.days import REACH_DAYS, VendorDay, around, batch_days
from reconciler.checksums import Spelt, fingerprint
from reconciler.settings.file import Settings

# Given the clocks, a day reads no record further than this from it, unless int_days_to_match says so.
NEAR = timedelta(hours=18)
CLEANING_KEYS = {"timezone", "country", "strip_prefixes", "trust"}
CALENDAR_KEYS = {"currency", "timezone", "cycle_start_day"}


class _Share(NamedTuple):
    """A batch's rows of one vendor-day."""

    made_from: tuple[object, ...]
    first_at: str
    last_at: str
    has_parts: bool


class Inputs:
    """An archived cycle stores the fingerprints of `cleaned` and `matched`, so what they cover cannot change.

    `of_reading` gives the part of a batch's `reading` that counts.
    """

    def __init__(self, settings: Settings, ledger: sqlite3.Connection, of_reading: Callable[[str], str] = str) -> None:
        self._settings = settings
        self._shares, self._usage = _shares(settings, ledger, of_reading)
        decks = ledger.execute("""
            select vendor, coalesce(first_at, '') as first_at, feed, batch_id, sha256, reading
            from batches where kind = 'rate_deck' and status = 'loaded' order by batch_id""")
        self._decks = defaultdict(list)
        for deck in decks:
            self._decks[deck["vendor"]].append(dict(deck) | {"reading": of_reading(deck["reading"])})
        self._contracts: dict[tuple[object, ...], Spelt] = {}

    def cleaned(self, code: str) -> dict[VendorDay, str]:
        return {
            day: fingerprint(code, self._settings.country, [share.made_from for share in shares])
            for day, shares in self._shares.items()
        }

    def matched(self, code: str, clean: dict[VendorDay, str]) -> dict[VendorDay, str]:
        """All that could change a day's pairs or prices."""

        def records(day: VendorDay) -> list[tuple[str | None, str | None]]:
            return [(clean.get(near), clean.get(VendorDay("", near.day))) for near in sorted(around([day], REACH_DAYS))]

        return {day: fingerprint(code, records(day), *self._contract(day)) for day in clean}

    def _contract(self, day: VendorDay) -> tuple[object, ...]:
        vendor = self._settings.vendors.get(day.vendor)
        if vendor is None:
            return ()
        feeds = self._settings.feeds
        in_force = [
            (*deck.values(), feeds[deck["feed"]].deck_update if deck["feed"] in feeds else None)
            for deck in self._decks[day.vendor]
            if deck["first_at"][:10] <= str(day.day + timedelta(REACH_DAYS))
        ]
        # Most days have the decks and terms of the day before, and putting those into words is slow.
        dates = [day.day + timedelta(step) for step in range(-REACH_DAYS - 1, REACH_DAYS + 2)]
        key = (day.vendor, len(in_force), *(sum(change.starts <= each for change in vendor.changes) for each in dates))
        if key not in self._contracts:
            calendar = vendor.model_dump(mode="json", include=CALENDAR_KEYS)
            self._contracts[key] = Spelt(in_force, [vendor.terms_on(each) for each in dates], calendar)
        return (self._contracts[key],)


def _shares(
    settings: Settings, ledger: sqlite3.Connection, of_reading: Callable[[str], str]
) -> tuple[dict[VendorDay, list[_Share]], dict[VendorDay, list[_Share]]]:
    """Those of calls, and those of usage logs."""
    feeds = {name: feed.model_dump(mode="json", include=CLEANING_KEYS) for name, feed in settings.feeds.items()}
    rules = [(rule, fingerprint(rule.model_dump(exclude={"order", "starts", "until"}))) for rule in settings.rules]

    @cache
    def rules_of(day: VendorDay, feed: str, kind: str) -> str:
        return fingerprint([digest for rule, digest in rules if rule.may_touch(day.day, day.vendor, feed, kind)])

    calls: dict[VendorDay, list[_Share]] = defaultdict(list)
    usage: dict[VendorDay, list[_Share]] = defaultdict(list)
    for day, batch in batch_days(ledger):
        origin = (
            *(batch[name] for name in ("batch_id", "feed", "kind", "file", "sha256")),
            of_reading(batch["reading"]),
        )
        shares = usage if batch["kind"] == "usage_log" else calls
        ruled_by = None if shares is usage else rules_of(day, batch["feed"], batch["kind"])
        made_from = (day.key, *origin, feeds.get(batch["feed"]), ruled_by)
        first_at, last_at = batch["first_at"] or str(date.min), batch["last_at"] or str(date.max)
        shares[day].append(_Share(made_from, first_at, last_at, batch["partial_records"] > 0))
    return dict(calls), dict(usage)
