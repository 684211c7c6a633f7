"""Calls billed for longer than they lasted, beside timers that honestly differ by a second."""

from reconciler.demo.world import World


def plant(world: World) -> None:
    plover, osprey = world.vendors["plover"], world.vendors["osprey"]
    for _ in range(16):
        call = world.place_call(plover, callee=world.spare_number("Australia"), talk_s=world.random.randint(40, 400))
        padded = world.quote(call, talk_s=call.talk_s + world.random.randint(70, 300))
        world.overbill("padded duration", "duration_overbilled", padded)

    # At 60/60 that second costs a whole minute.
    for talk_s in (60, 60, 120, 300):
        call = world.place_call(osprey, callee=world.spare_number("France mobile"), talk_s=talk_s)
        world.key.look_alike("a second across an increment", [world.send(world.quote(call, talk_s=talk_s + 1))])
