"""Charges rounded up, and to whole cents, where the contract says half up to five places."""

from reconciler.demo.world import World


def plant(world: World) -> None:
    kestrel = world.vendors["kestrel"]
    for case, area, decimals in (("rounded up", "615", kestrel.decimals), ("rounded up to cents", "702", 2)):
        for _ in range(20):
            call = world.place_call(kestrel, callee=world.spare_number(area), talk_s=world.random.randint(10, 400))
            record = world.quote(call, decimals=decimals, rounding="up")
            if record.charge > world.quote(call).charge:
                world.overbill(case, "wrong_rounding", record)
            else:
                world.key.look_alike("rounds up under the contract too", [world.send(record)])
