"""One call billed twice, beside two real calls that the vendor's records cannot tell apart."""

from datetime import timedelta

from reconciler.demo.world import World


def plant(world: World) -> None:
    heron = world.vendors["heron"]
    for _ in range(14):
        call = world.place_call(heron, talk_s=world.random.randint(200, 1800))
        world.bill(call)
        second = world.bill(call)
        world.key.overcharge("billed twice", second, "duplicate_charge", second.charge)

    for _ in range(4):
        first = world.place_call(heron, ring_s=6, talk_s=3)
        twin = world.place_call(
            heron,
            at=first.initiated_at + timedelta(seconds=2),
            ring_s=4,
            talk_s=4,
            account=first.account,
            caller=first.caller,
            callee=first.callee,
        )
        world.key.look_alike("twin redials", [world.bill(first), world.bill(twin)])
