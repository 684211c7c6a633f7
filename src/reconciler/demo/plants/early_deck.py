"""December's higher rates charged on the last day of November, beside the first calls that they do apply to."""

from datetime import timedelta

from reconciler.demo.world import MONTH_START, World, utc


def plant(world: World) -> None:
    heron = world.vendors["heron"]
    december = heron.deck_at(utc(MONTH_START))
    for _ in range(20):
        at = world.moment(MONTH_START - timedelta(days=1))
        callee = world.spare_number("France mobile")
        call = world.place_call(heron, at=at, callee=callee, talk_s=world.random.randint(120, 900))
        world.overbill("deck applied early", "wrong_deck", world.quote(call, per_minute=december.rate_for(callee).rate))

    dialled_in_november = world.place_call(heron, at=utc(MONTH_START) - timedelta(seconds=3), ring_s=15, talk_s=200)
    world.key.look_alike("connected just after the new deck began", [world.bill(dialled_in_november)])
