"""The simulated operator and its four vendors, before any call is made."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from random import Random

from reconciler.demo import layouts, places
from reconciler.demo.calendar import FIXED, Calendar
from reconciler.demo.layouts import Layout
from reconciler.demo.parties import Account, Switch, Vendor
from reconciler.demo.pricing import Deck, Rate
from reconciler.demo.world import World

# Name, switch, area code and how many numbers.
ACCOUNTS = [
    ("bakery", "east", "718", 3),
    ("clinic", "east", "212", 12),
    ("college", "east", "617", 16),
    ("hotel", "east", "407", 10),
    ("insurer", "east", "215", 20),
    ("law-firm", "east", "312", 8),
    ("freight", "west", "713", 14),
    ("garage", "west", "602", 3),
    ("helpdesk", "west", "415", 20),
    ("realty", "west", "303", 6),
    ("studio", "west", "213", 5),
    ("travel", "west", "206", 9),
]


def found(random: Random, calendar: Calendar = FIXED) -> World:
    switches = {switch.name: switch for switch in _switches()}
    accounts = {
        name: Account(name, switches[switch], [places.us_number(area, line) for line in places.OWN_LINES[:count]])
        for name, switch, area, count in ACCOUNTS
    }
    vendors = {vendor.name: vendor for vendor in _vendors()}
    world = World(random, calendar, switches, accounts, vendors)
    for vendor in vendors.values():
        world.add_monthly_invoices(vendor)
        vendor.decks.append(_deck(random, calendar.first_deck_day, by_jurisdiction=vendor.name == "kestrel"))
    vendors["heron"].decks.append(_raised(vendors["heron"].decks[0], calendar.month_start, Decimal("1.2")))
    return world


def _switches() -> list[Switch]:
    east = {"call_id": "id", "initiated_at": "started", "duration_seconds": "seconds", "vendor": "carrier"}
    west = {"caller": "from", "callee": "to", "initiated_at": "invite_time", "status": "result", "vendor": "route"}
    return [
        Switch("east", hours_per_file=24, layout=Layout(headings=east)),
        Switch("west", hours_per_file=12, layout=Layout(headings=west, write_number=layouts.as_sip_uri)),
    ]


def _headings(*headings: str) -> dict[str, str]:
    fields = ("record_id", "connected_at", "caller", "callee", "billed_seconds", "charge")
    return dict(zip(fields, headings, strict=True))


def _vendors() -> list[Vendor]:
    heron = Layout(
        headings=_headings("CDR ID", "Answer Time", "ANI", "DNIS", "Billed Sec", "Amount"),
        write_number=layouts.as_dialled_in_us,
        time_format="%Y-%m-%d %H:%M:%S",
        title="Heron Voice daily usage (simulated)",
    )
    kestrel = Layout(
        suffix=".txt.gz",
        headings=_headings("REF", "CONNECTED", "CALLING", "CALLED", "SECONDS", "CHARGE"),
        delimiter="|",
        write_number=layouts.as_printed_in_us,
        timezone="America/New_York",
        time_format="%m/%d/%Y %H:%M:%S",
    )
    osprey = Layout(
        headings=_headings("Satz", "Beginn", "A-Nummer", "B-Nummer", "Sekunden", "Entgelt"),
        delimiter=";",
        write_number=layouts.with_00,
        timezone="Europe/Berlin",
        time_format="%d.%m.%Y %H:%M:%S",
        decimal_mark=",",
        feed={"country": "DE"},
    )
    plover = Layout(suffix=".jsonl", headings=_headings("uuid", "answer_time", "src", "dst", "bill_sec", "price"))
    return [
        Vendor("heron", heron, (6, 6), 6, "up", clock_error_s=2),
        Vendor(
            "kestrel",
            kestrel,
            (6, 6),
            5,
            "half_up",
            timezone="America/New_York",
            clock_error_s=-9,
            lists_unanswered=True,
        ),
        Vendor("osprey", osprey, (60, 60), 4, "up", currency="EUR", timezone="Europe/Berlin", clock_error_s=25),
        # Its clock is an hour ahead, as if never put back from summer time.
        Vendor("plover", plover, (30, 6), 6, "half_up", clock_error_s=3600),
    ]


def _deck(random: Random, effective_from: date, *, by_jurisdiction: bool) -> Deck:
    def near(cost: Decimal) -> Decimal:
        return (cost * random.randint(80, 130) / 100).quantize(Decimal("0.00001"))

    deck = Deck(effective_from)
    deck.add(Rate("1", "United States", near(Decimal("0.012"))))
    for area, state in places.STATES.items():
        deck.add(Rate(f"1{area}", f"United States {state}", near(Decimal("0.007"))))
    if by_jurisdiction:
        for rate in deck.rates.values():
            rate.intrastate_rate = near(rate.rate * 3)
            rate.indeterminate_rate = near(rate.rate * Decimal("1.6"))
    for place in places.ABROAD:
        deck.add(Rate(place.prefix, place.destination, near(place.cost)))
    return deck


def _raised(deck: Deck, effective_from: date, factor: Decimal) -> Deck:
    rates = {
        prefix: replace(rate, rate=(rate.rate * factor).quantize(rate.rate), extra=dict(rate.extra))
        for prefix, rate in deck.rates.items()
    }
    return Deck(effective_from, rates)
