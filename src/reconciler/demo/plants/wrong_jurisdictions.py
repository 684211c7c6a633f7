"""Calls between states billed at the higher intrastate rate, beside calls between area codes of one state."""

from reconciler.demo.world import World


def plant(world: World) -> None:
    kestrel, new_york = world.vendors["kestrel"], world.accounts["clinic"]
    [deck] = kestrel.decks
    for _ in range(30):
        callee = world.spare_number("503")
        call = world.place_call(kestrel, account=new_york, callee=callee, talk_s=world.random.randint(60, 900))
        intrastate = world.quote(call, per_minute=deck.rate_for(callee).intrastate_rate)
        world.overbill("interstate call billed as intrastate", "wrong_jurisdiction", intrastate)

    for _ in range(4):
        call = world.place_call(kestrel, account=new_york, callee=world.spare_number("585"), talk_s=300)
        world.key.look_alike("intrastate call to another area code", [world.bill(call)])
