"""A rate that is in no deck, beside one that errs in our favour."""

from decimal import Decimal

from reconciler.demo.world import World


def plant(world: World) -> None:
    osprey = world.vendors["osprey"]
    [deck] = osprey.decks
    for _ in range(24):
        callee = world.spare_number("United Kingdom mobile")
        call = world.place_call(osprey, callee=callee, talk_s=world.random.randint(60, 900))
        higher = deck.rate_for(callee).rate * Decimal("1.37")
        world.overbill("rate in no deck", "wrong_rate", world.quote(call, per_minute=higher))

    for _ in range(5):
        call = world.place_call(osprey, callee=world.spare_number("Germany"), talk_s=world.random.randint(60, 900))
        cheaper = deck.rate_for(call.callee).rate * Decimal("0.8")
        world.key.look_alike("undercharge", [world.send(world.quote(call, per_minute=cheaper))])
