"""Our inventory against the vendors' rent and our traffic: each kind of gap, beside a number that only resembles it."""

from datetime import date, timedelta
from decimal import Decimal

from reconciler.demo.layouts import as_printed_in_us
from reconciler.demo.parties import HeldNumber, Invoice, InvoiceLine, Vendor
from reconciler.demo.world import World

RENT = Decimal("1.25")
# No account has these, and ordinary calls neither make nor take them.
NUMBERS = {
    case: f"1801555{line:04}"
    for line, case in enumerate(
        ["released", "unknown", "unbilled", "idle", "still dialling", "repeated", "two vendors", "two accounts"], 100
    )
}
LOOK_ALIKES = {
    case: f"1801555{line:04}"
    for line, case in enumerate(["final month", "free", "new", "two kinds of rent", "ported", "handed over"], 110)
}


def plant(world: World) -> None:
    heron = world.vendors["heron"]
    for account in world.accounts.values():
        for number in account.numbers:
            world.inventory.append(HeldNumber(number, heron, account, world.calendar.long_ago, None, RENT))
            _bill(world, heron, number)
    _gaps(world)
    _look_alikes(world)


def _gaps(world: World) -> None:
    heron, plover = world.vendors["heron"], world.vendors["plover"]

    _hold(world, heron, NUMBERS["released"], until=world.calendar.end_of_month(-2))
    for case in ("released", "unknown"):
        invoice = _bill(world, heron, NUMBERS[case])
        world.key.overcharge(f"rent for a number that is {case}", invoice, "rental_not_held", RENT)
        _expect(world, heron, case, "billed_not_held")

    _hold(world, heron, NUMBERS["unbilled"])
    _use(world, NUMBERS["unbilled"])
    _expect(world, heron, "unbilled", "held_not_billed")

    _hold(world, heron, NUMBERS["idle"])
    _bill(world, heron, NUMBERS["idle"])
    _expect(world, heron, "idle", "rented_idle")

    _hold(world, heron, NUMBERS["still dialling"], until=world.calendar.end_of_month(-2))
    _use(world, NUMBERS["still dialling"])
    _expect(world, heron, "still dialling", "traffic_after_release")

    for case in ("repeated", "two vendors", "two accounts"):
        _hold(world, heron, NUMBERS[case])
        _bill(world, heron, NUMBERS[case])
        _use(world, NUMBERS[case])

    world.key.overcharge("rent listed twice", _bill(world, heron, NUMBERS["repeated"]), "duplicate_charge", RENT)
    _expect(world, heron, "repeated", "billed_twice")

    invoice = _bill(world, plover, NUMBERS["two vendors"])
    world.key.overcharge("rent from a second vendor", invoice, "rental_not_held", RENT)
    _expect(world, plover, "two vendors", "billed_twice", Decimal(0))  # one line, so its rent is counted once
    _expect(world, plover, "two vendors", "billed_not_held")

    _hold(world, heron, NUMBERS["two accounts"], since=world.calendar.days[0], account="garage")
    _expect(world, heron, "two accounts", "overlapping_holders")


def _look_alikes(world: World) -> None:
    heron, plover = world.vendors["heron"], world.vendors["plover"]
    change_day = world.calendar.month_start + timedelta(days=3)

    _hold(world, heron, LOOK_ALIKES["final month"], until=change_day)
    _hold(world, heron, LOOK_ALIKES["new"], since=change_day)
    _hold(world, heron, LOOK_ALIKES["free"], rent=Decimal(0))

    _hold(world, heron, LOOK_ALIKES["two kinds of rent"])
    _bill(world, heron, LOOK_ALIKES["two kinds of rent"], "Emergency address")

    _hold(world, heron, LOOK_ALIKES["ported"], until=change_day)
    _hold(world, plover, LOOK_ALIKES["ported"], since=change_day)
    _bill(world, plover, LOOK_ALIKES["ported"])

    _hold(world, heron, LOOK_ALIKES["handed over"], until=change_day)
    _hold(world, heron, LOOK_ALIKES["handed over"], since=change_day, account="garage")

    for case, number in LOOK_ALIKES.items():
        if case != "free":
            _bill(world, heron, number)
        if case not in ("free", "new"):
            _use(world, number)


def _hold(
    world: World,
    vendor: Vendor,
    number: str,
    *,
    since: date | None = None,
    until: date | None = None,
    account: str = "bakery",
    rent: Decimal = RENT,
) -> None:
    since = since or world.calendar.long_ago
    world.inventory.append(HeldNumber(number, vendor, world.accounts[account], since, until, rent))


def _bill(world: World, vendor: Vendor, number: str, description: str = "Number rental") -> Invoice:
    """The second month's rent, with the number as the vendor prints it."""
    invoice = world.invoice(vendor, world.calendar.month_start)
    printed = as_printed_in_us(number)
    invoice.lines.append(
        InvoiceLine("rental", description, RENT, printed, {"period_end": str(world.calendar.end_of_month(0))})
    )
    return invoice


def _use(world: World, number: str) -> None:
    account, at = world.accounts["bakery"], world.moment(world.calendar.days[1])
    world.bill(world.place_call(world.vendors["heron"], talk_s=90, at=at, account=account, caller=number))


def _expect(world: World, vendor: Vendor, case: str, gap_type: str, amount: Decimal = RENT) -> None:
    number = f"+{NUMBERS[case]}"
    world.key.finding("fct_inventory_gaps", number=number, vendor=vendor.name, gap_type=gap_type, amount=amount)
