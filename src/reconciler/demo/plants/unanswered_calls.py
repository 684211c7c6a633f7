"""Calls billed though nobody picked up, beside calls that a voicemail answered."""

from reconciler.demo.world import World


def plant(world: World) -> None:
    osprey = world.vendors["osprey"]
    for _ in range(12):
        call = world.place_call(osprey, callee=world.spare_number("United Kingdom mobile"), talk_s=0)
        world.overbill("unanswered call billed", "unanswered_billed", world.quote(call, talk_s=25))

    for _ in range(4):
        call = world.place_call(osprey, callee=world.spare_number("United Kingdom mobile"), ring_s=27, talk_s=2)
        world.key.look_alike("voicemail", [world.bill(call)])
