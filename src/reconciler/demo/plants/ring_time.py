"""Ringing billed as talk, beside calls that rang as long and are billed from their answer."""

from reconciler.demo.parties import Call
from reconciler.demo.world import World


def plant(world: World) -> None:
    plover = world.vendors["plover"]
    for _ in range(8):
        call = _long_ring(world)
        world.overbill("ring time billed", "duration_overbilled", world.quote(call, talk_s=call.ring_s + call.talk_s))
    world.key.finding("fct_findings", vendor=plover.name, error_type="duration_overbilled", error_subtype="ring_time")
    world.key.look_alike("long ring", [world.bill(_long_ring(world)) for _ in range(3)])


def _long_ring(world: World) -> Call:
    ring_s, talk_s = world.random.randint(15, 25), world.random.randint(40, 400)
    call = world.place_call(world.vendors["plover"], callee=world.spare_number("Germany"), ring_s=ring_s, talk_s=talk_s)
    call.extra["answered_at"] = call.connected_at.isoformat()
    return call
