"""A vendor that sends no call records. Its invoice is set against our own calls, our message log and its price list.

Germany and Australia, by the minute       harmless
France mobile, at a rate not in the deck   error
more SMS segments than we sent             error
a port-in line that does not multiply out  error
two taxes, each right on its own base      harmless, but for the tax on those errors
a fee that is in no price list             not checked
"""

from datetime import date
from decimal import Decimal

from reconciler.demo import places
from reconciler.demo.layouts import Layout, Row
from reconciler.demo.parties import InvoiceLine, Vendor
from reconciler.demo.pricing import Deck, Rate
from reconciler.demo.world import World, utc

RATES = {"Germany": Decimal("0.05"), "France mobile": Decimal("0.15"), "Australia": Decimal("0.10")}
SEGMENT, LATER_SEGMENT, FIRST_TIER = Decimal("0.02"), Decimal("0.01"), 300
PORT_IN, ACCESS_FEE = Decimal(5), Decimal(12)
LEVY, SALES_TAX = Decimal("0.2"), Decimal("0.05")


def plant(world: World) -> None:
    wren, days = _vendor(world), world.calendar.days[1:7]
    invoice = world.add_invoice(wren, days, is_totalled=True)

    minutes = {destination: _call(world, wren, destination, days) for destination in RATES}
    charged = RATES | {"France mobile": Decimal("0.25")}
    invoice.lines += [_line("usage", name, minutes[name], rate, destination=name) for name, rate in charged.items()]
    wrong_rate = minutes["France mobile"] * (charged["France mobile"] - RATES["France mobile"])
    world.key.overcharge("a destination's rate", invoice, "wrong_unit_price", wrong_rate)

    segments = _send_texts(world, wren, days)
    invoice.lines += [
        _line("usage", "SMS segments, tier 1", FIRST_TIER, SEGMENT),
        _line("usage", "SMS segments, tier 2", segments + 150 - FIRST_TIER, LATER_SEGMENT),
    ]
    world.key.overcharge("segments never sent", invoice, "wrong_quantity", 150 * LATER_SEGMENT)
    usage = sum(line.amount for line in invoice.lines)

    port_in = _line("surcharge", "Port-in orders", 2, PORT_IN)
    port_in.amount += PORT_IN
    world.key.overcharge("two orders charged as three", invoice, "wrong_arithmetic", PORT_IN)

    invoice.lines += [
        port_in,
        InvoiceLine("surcharge", "Network access", ACCESS_FEE),
        InvoiceLine("tax", "Universal service", round(usage * LEVY, 2)),
        InvoiceLine("tax", "Sales tax", round((port_in.amount + ACCESS_FEE) * SALES_TAX, 2)),
    ]
    world.key.overcharge("levy on that usage", invoice, "wrong_tax", (wrong_rate + 150 * LATER_SEGMENT) * LEVY)
    world.key.overcharge("tax on that order", invoice, "wrong_tax", PORT_IN * SALES_TAX)
    world.key.finding("fct_invoice_reconciliation", invoice_id=invoice.invoice_id, unchecked_amount=ACCESS_FEE)


def _vendor(world: World) -> Vendor:
    tiers = [{"above": FIRST_TIER, "price": float(LATER_SEGMENT)}]
    terms: dict[str, object] = {
        "prices": [
            {"lines": "SMS*", "per": "sms", "price": float(SEGMENT), "tiers": tiers, "fee_on": "excess"},
            {"lines": "Port-in*", "price": int(PORT_IN)},
        ],
        "taxes": [
            {"lines": "Universal service", "percent": int(LEVY * 100), "base": ["usage"]},
            {"lines": "Sales tax", "percent": int(SALES_TAX * 100), "base": ["surcharge"]},
        ],
    }
    deck = Deck(world.calendar.first_deck_day)
    for place in places.ABROAD:
        if place.destination in RATES:
            deck.add(Rate(place.prefix, place.destination, RATES[place.destination]))
    world.vendors["wren"] = Vendor("wren", Layout(), (60, 60), 4, "up", terms=terms, decks=[deck])
    return world.vendors["wren"]


def _call(world: World, vendor: Vendor, destination: str, days: list[date]) -> int:
    """Places a call a day, and returns the minutes that they bill."""
    calls = [
        world.place_call(
            vendor,
            talk_s=world.random.randint(70, 400),
            at=world.moment(day),
            account=world.accounts["travel"],
            callee=world.spare_number(destination),
        )
        for day in days
    ]
    return sum(world.quote(call).billed_seconds for call in calls) // 60


def _send_texts(world: World, vendor: Vendor, days: list[date]) -> int:
    """Writes our message log, and returns its segments."""
    texts = [(utc(day, 13 + n / 5), world.random.choice((1, 1, 2))) for day in days for n in range(50)]
    rows: list[Row] = [
        {"event_id": f"m{n}", "occurred_at": at, "unit": "sms", "quantity": segments}
        for n, (at, segments) in enumerate(texts)
    ]
    world.extra_feeds["messages"] = {"kind": "usage_log", "vendor": vendor.name, "files": "messages/*.csv"}
    world.extra_files["inbox/messages/sent.csv"] = Layout().write(list(rows[0]), rows)
    return sum(segments for _, segments in texts)


def _line(line_type: str, description: str, quantity: int, price: Decimal, **extra: str) -> InvoiceLine:
    factors = {"quantity": str(quantity), "unit_price": str(price)}
    return InvoiceLine(line_type, description, quantity * price, extra=factors | extra)
