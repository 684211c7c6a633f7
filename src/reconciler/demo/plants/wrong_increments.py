"""A destination billed by the minute on a 6/6 contract, beside calls that did last whole minutes."""

from reconciler.demo.world import World


def plant(world: World) -> None:
    heron = world.vendors["heron"]
    for _ in range(36):
        talk_s = 60 * world.random.randrange(4) + world.random.randint(2, 45)
        call = world.place_call(heron, callee=world.spare_number("305"), talk_s=talk_s)
        world.overbill("billed by the minute", "wrong_increment", world.quote(call, increments=(60, 60)))

    calls = [world.place_call(heron, talk_s=talk_s) for talk_s in (57, 60, 118, 180)]
    world.key.look_alike("whole minutes at 6/6", map(world.bill, calls))
