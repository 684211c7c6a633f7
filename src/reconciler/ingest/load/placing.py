"""Says whose a raw row is and where in the raw store it belongs."""

from calendar import monthrange
from datetime import date, timedelta
from fnmatch import fnmatchcase
from functools import lru_cache, partial

from reconciler.ingest.read.known import Known
from reconciler.records import TARIFF_KINDS
from reconciler.settings.feeds import KINDS_OF_ONE_VENDOR, Feed
from reconciler.settings.file import Settings
from reconciler.settings.reading import PRESET_FORMATS, SWITCH_FORMATS

# The time that dates a row, for the kinds that have one. The last part of a long call may hold only its end.
MAIN_TIME = {
    "call_log": "coalesce(initiated_at, ended_at, answered_at)",
    "vendor_cdr": "connected_at",
    "rate_deck": "effective_from",
    "destination_codes": "effective_from",
    "usage_log": "occurred_at",
}
KINDS_BY_DAY = ("call_log", "vendor_cdr", "usage_log")


def vendor_of(settings: Settings, feed: Feed, stated: str | None) -> str | None:
    if stated is None:
        return feed.vendor
    return _vendor_named(settings, stated) or (feed.vendor if _is_all_one_vendors(settings, feed) else None)


def _vendor_named(settings: Settings, stated: str) -> str | None:
    """A vendor's name beats any pattern, and of two patterns the first in the settings wins."""
    text = stated.casefold()
    by_name = (name for name in settings.vendors if name.casefold() == text)
    by_trunk = (
        name
        for name, vendor in settings.vendors.items()
        if any(text == trunk.casefold() or fnmatchcase(text, trunk.casefold()) for trunk in vendor.trunks)
    )
    return next(by_name, None) or next(by_trunk, None)


def is_read_by_trunk(feed: Feed) -> bool:
    """Which records a switch's row gives depends on whose its trunks are."""
    return feed.kind == "call_log" and feed.format in SWITCH_FORMATS


def known_to(settings: Settings, feed: Feed) -> Known:
    """`readings.fingerprints` must cover whatever is given here."""
    return Known(
        vendor_of_trunk=lru_cache(maxsize=65536)(partial(_vendor_named, settings)),
        has_unnamed_trunks=_is_all_one_vendors(settings, feed),
        strip_prefixes=tuple(feed.strip_prefixes) if feed.format in SWITCH_FORMATS else (),
        currency=settings.vendors[feed.vendor].currency if feed.vendor and feed.format in ("twilio", "teams") else None,
    )


def _is_all_one_vendors(settings: Settings, feed: Feed) -> bool:
    """A vendor's own file is, however it spells its name. A trunk of ours may lead anywhere, but one that a
    preset found unasked does not overrule the feed's `vendor` until that vendor's `trunks` are listed."""
    if feed.kind in KINDS_OF_ONE_VENDOR:
        return True
    found_unasked = feed.format in PRESET_FORMATS and "vendor" not in feed.columns
    return found_unasked and feed.vendor is not None and not settings.vendors[feed.vendor].trunks


def cycle_start_day(settings: Settings, feed: Feed) -> int:
    return settings.vendors[feed.vendor].cycle_start_day if feed.vendor else 1


def time_zone(settings: Settings, feed: Feed) -> str:
    """The zone of times that have no offset. A deck's dates begin in its vendor's zone, unless its feed has one."""
    if feed.vendor and feed.kind in TARIFF_KINDS and not feed.states_timezone:
        return settings.vendors[feed.vendor].timezone
    return feed.timezone


def cycle_of(day: date, start_day: int) -> date:
    """The first day of the billing cycle. In a month too short for `start_day`, it starts on the last day."""

    def start_in(month: date) -> date:
        return month.replace(day=min(start_day, monthrange(month.year, month.month)[1]))

    return start_in(day) if start_in(day) <= day else start_in(day.replace(day=1) - timedelta(days=1))
