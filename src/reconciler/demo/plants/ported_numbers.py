"""Ported numbers rated on a higher routing number where the contract says dialled, beside some rated as dialled."""

from reconciler.demo import places
from reconciler.demo.world import World


def plant(world: World) -> None:
    plover = world.vendors["plover"]
    plover.terms["rate_on"] = "dialled"
    for n in range(9):
        call = world.place_call(plover, callee=world.spare_number("801"), talk_s=world.random.randint(60, 900))
        as_dialled = world.quote(call)
        call.lrn = as_dialled.lrn = places.us_number("385", 100)
        if n < 6:
            record = world.bill(call)
            world.key.overcharge("rated on the LRN", record, "wrong_rate", record.charge - as_dialled.charge)
        else:
            world.key.look_alike("ported, and rated as dialled", [world.send(as_dialled)])
    world.key.finding("fct_findings", vendor=plover.name, error_type="wrong_rate", error_subtype="lrn")
