"""Calls that were billed but never made, beside real calls on a clock that is an hour out."""

from reconciler.demo.world import World


def plant(world: World) -> None:
    plover = world.vendors["plover"]
    for _ in range(9):
        callee = world.spare_number("France mobile")
        record = world.bill(world.imagine_call(plover, callee=callee, talk_s=world.random.randint(240, 1500)))
        world.key.overcharge("phantom call", record, "phantom_call", record.charge)

    # At the time that the vendor states, our log shows no such call either.
    calls = [world.place_call(plover, talk_s=world.random.randint(30, 600)) for _ in range(5)]
    world.key.look_alike("clock an hour out", map(world.bill, calls))
