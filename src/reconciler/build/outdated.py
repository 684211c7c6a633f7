"""Tells whether an archived cycle's results are still those that a build would give."""

import sqlite3
from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel

from reconciler.build.manifest import Manifest
from reconciler.checksums import fingerprint
from reconciler.ledger.archived import Span, archived_cycles
from reconciler.records import TARIFF_KINDS
from reconciler.settings.feeds import Feed
from reconciler.settings.file import Settings
from reconciler.settings.vendors import Change, Terms, Vendor

# These say where and when files arrive, and not what their rows mean.
DELIVERY_KEYS = {"files", "url", "table", "query", "endpoint", "host_key", "key_file", "ca_file"}
DELIVERY_KEYS |= {"every", "sequence", "active_from", "active_until"}
CALENDAR_KEYS = {"currency", "timezone", "cycle_start_day", "trunks"}


def inputs_of(settings: Settings, ledger: sqlite3.Connection, spans: dict[str, Span]) -> dict[str, str]:
    return {cycle: _inputs(settings, ledger, span) for cycle, span in spans.items()}


def _inputs(settings: Settings, ledger: sqlite3.Connection, span: Span) -> str:
    """A fingerprint of the settings and decks that bear on a cycle's calls. Its files of calls cannot change.

    Only values that differ from their defaults count, so a release that adds a setting changes no fingerprint.
    """
    query = """
        select distinct d.day, coalesce(d.vendor, ''), b.feed, b.kind
        from batch_days as d join batches as b using (batch_id)
        where b.status = 'loaded' and d.day between ? and ?"""
    days = [(date.fromisoformat(day), *rest) for day, *rest in ledger.execute(query, [*map(str, span)])]
    vendors = {vendor for _, vendor, _, _ in days}
    decks = [
        batch
        for batch in ledger.execute("select * from batches where status = 'loaded'")
        if batch["kind"] in TARIFF_KINDS
        and (batch["states_vendors"] or batch["vendor"] in {None, *vendors})
        and (batch["first_at"] or "")[:10] <= str(span.last)
    ]
    feeds = {*(feed for _, _, feed, _ in days), *(deck["feed"] for deck in decks)} & settings.feeds.keys()
    rules = [rule for rule in settings.rules if any(rule.may_touch(*day) for day in days if day[3] != "usage_log")]
    return fingerprint(
        settings.country,
        {name: _contract(settings.vendors[name], span.last) for name in vendors & settings.vendors.keys()},
        # Calls over no known vendor may since have been given to one.
        {name: vendor.trunks for name, vendor in settings.vendors.items() if vendor.trunks and "" in vendors},
        sorted(fingerprint(_stated(settings.feeds[feed], Feed.model_fields.keys() - DELIVERY_KEYS)) for feed in feeds),
        [_stated(rule, type(rule).model_fields.keys() - {"order"}) for rule in rules],
        sorted(deck["sha256"] for deck in decks),
    )


def _contract(vendor: Vendor, last_day: date) -> list[object]:
    stated: list[object] = [_stated(vendor, CALENDAR_KEYS)]
    changes = [change for change in vendor.changes if change.starts <= last_day + timedelta(1)]
    for terms in list[Vendor | Change]([vendor, *changes]):
        fees_by_call = [_stated(price, set(type(price).model_fields)) for price in terms.prices or () if price.when]
        if terms is vendor or fees_by_call or terms.model_fields_set & Terms.model_fields.keys():
            stated += [_stated(terms, {*Terms.model_fields, "starts"}), fees_by_call]
    return stated


def _stated(section: BaseModel, keys: set[str]) -> dict[str, Any]:
    return section.model_dump(mode="json", include=keys, exclude_defaults=True)


def code_of(manifest: Manifest) -> str:
    return fingerprint(manifest.code["match"], manifest.code["summarise"])


def changes(
    settings: Settings, ledger: sqlite3.Connection, manifest: Manifest
) -> list[tuple[str, date, date, bool, bool]]:
    """Each archived cycle and its days, with whether its inputs and whether the models have changed since."""
    inputs_now = inputs_of(settings, ledger, spans := archived_cycles(ledger))
    return [
        (cycle, *spans[cycle], inputs not in ("", inputs_now[cycle]), code != code_of(manifest))
        for cycle, inputs, code in ledger.execute("select cycle, inputs, code from archived_cycles")
    ]


def note_missing_inputs(settings: Settings, ledger: sqlite3.Connection) -> None:
    """A migration empties the fingerprints that it outdates. The next build that publishes takes them again."""
    for cycle, inputs in inputs_of(settings, ledger, archived_cycles(ledger)).items():
        ledger.execute("update archived_cycles set inputs = ? where cycle = ? and inputs = ''", [inputs, cycle])
