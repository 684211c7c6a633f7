"""A small vendor whose calls are all priced right, and whose four invoices go wrong in every other way.

1  in euros at the contract's rate, and short of its records    harmless
2  bills what the first left out                                harmless
   a short-call surcharge that is not due, and too much tax     errors
3  a short-call surcharge that is due, and the right tax rate   harmless
   the second's usage again                                     error
4  in euros at a worse rate                                     error
"""

from datetime import date
from decimal import Decimal

from reconciler.demo import places
from reconciler.demo.layouts import Layout
from reconciler.demo.parties import Invoice, InvoiceLine, Vendor
from reconciler.demo.pricing import Deck, Rate
from reconciler.demo.world import World

TAX = Decimal("0.2")
EUROS_A_DOLLAR = Decimal("0.8")
SHORT_CALL_FEE = Decimal("0.25")
LATE = Decimal("1.50")
IN_EUROS = {"currency": "EUR"}


def plant(world: World) -> None:
    quail, days = _vendor(world), world.calendar.days
    first, first_usage = _invoice(world, quail, days[:3], short_calls=0)
    second, second_usage = _invoice(world, quail, days[3:7], short_calls=3)
    third, third_usage = _invoice(world, quail, days[7:10], short_calls=6)
    fourth, fourth_usage = _invoice(world, quail, days[10:], short_calls=0)

    first.lines.append(InvoiceLine("usage", "Voice", (first_usage - LATE) * EUROS_A_DOLLAR, extra=IN_EUROS))

    surcharge = 3 * SHORT_CALL_FEE  # 3 of 20 are just within the 15% allowed
    base = second_usage + LATE + surcharge
    second.lines += [
        InvoiceLine("usage", "Voice", second_usage + LATE),
        InvoiceLine("surcharge", "Short duration calls", surcharge),
        InvoiceLine("tax", "Tax", _cents(base * TAX + Decimal("0.90"))),
    ]
    world.key.overcharge("surcharge within the allowance", second, "wrong_surcharge", surcharge)
    world.key.overcharge("too much tax", second, "wrong_tax", Decimal("0.90"))
    world.key.overcharge("tax on that surcharge", second, "wrong_tax", surcharge * TAX)

    again = {"period_start": str(second.period_start), "period_end": str(second.period_end)}
    third.lines += [
        InvoiceLine("usage", "Voice", third_usage),
        InvoiceLine("usage", "Voice, previous period", second_usage, extra=again),
        InvoiceLine("surcharge", "Short duration calls", 6 * SHORT_CALL_FEE),
        InvoiceLine("surcharge", "Regulatory recovery", Decimal("0.50")),
    ]
    third.lines.append(InvoiceLine("tax", "Tax", _cents(sum(line.amount for line in third.lines) * TAX)))
    world.key.overcharge("usage invoiced twice", third, "invoice_exceeds_cdrs", second_usage)
    world.key.overcharge("tax on that usage", third, "wrong_tax", second_usage * TAX)

    # One euro for one dollar.
    fourth.lines.append(InvoiceLine("usage", "Voice", fourth_usage, extra=IN_EUROS))
    world.key.overcharge("wrong exchange rate", fourth, "wrong_currency", fourth_usage / EUROS_A_DOLLAR - fourth_usage)


def _vendor(world: World) -> Vendor:
    terms: dict[str, object] = {
        "tax": {"percent": int(TAX * 100)},
        "short_calls": {"seconds": 6, "allowed_percent": 15, "fee": float(SHORT_CALL_FEE), "fee_on": "all"},
        "exchange_rates": {"EUR": float(EUROS_A_DOLLAR)},
    }
    deck = Deck(world.calendar.first_deck_day)
    deck.add(Rate("1", "United States", Decimal("0.05")))
    world.vendors["quail"] = Vendor("quail", Layout(), (60, 60), 4, "up", terms=terms, decks=[deck])
    return world.vendors["quail"]


def _invoice(world: World, vendor: Vendor, days: list[date], short_calls: int) -> tuple[Invoice, Decimal]:
    """An empty invoice, and the honest charges of its twenty calls."""
    invoice = world.add_invoice(vendor, days, "%Y-%m-%d", is_totalled=True)
    usage = Decimal(0)
    for n in range(20):
        call = world.place_call(
            vendor,
            talk_s=4 if n < short_calls else world.random.randint(70, 400),
            at=world.moment(days[n % len(days)]),
            account=world.accounts["insurer"],
            callee=places.us_number("216", places.OUTSIDE_LINES[n]),
        )
        usage += world.bill(call).charge
    return invoice, _cents(usage)


def _cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"))
