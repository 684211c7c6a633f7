"""November's calls billed again in December, beside calls that were reversed before they were billed again."""

from reconciler.demo.parties import Call, Record
from reconciler.demo.world import CLEAR_DAYS, MONTH_START, World


def plant(world: World) -> None:
    for _ in range(6):
        again = _bill_in_december(world, _billed_in_november(world).call)
        world.key.overcharge("billed again", again, "rebilled_call", again.charge)

    first = _billed_in_november(world)
    reversal, again = _bill_in_december(world, first.call), _bill_in_december(world, first.call)
    reversal.charge = -reversal.charge
    world.key.look_alike("reversed and billed again", [first, reversal, again])


def _billed_in_november(world: World) -> Record:
    at, talk_s = world.moment(CLEAR_DAYS[0]), world.random.randint(300, 1500)
    return world.bill(world.place_call(world.vendors["plover"], at=at, talk_s=talk_s))


def _bill_in_december(world: World, call: Call) -> Record:
    record = world.bill(call)
    record.extra["invoice_id"] = world.invoice(call.vendor, MONTH_START).invoice_id
    return record
