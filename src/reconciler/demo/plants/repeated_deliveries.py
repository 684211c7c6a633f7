"""A file sent twice, and one that repeats part of another. The invoices count those records once."""

from reconciler.demo.world import DAYS, World


def plant(world: World) -> None:
    heron, plover = world.vendors["heron"], world.vendors["plover"]
    heron.resent_days.append(DAYS[0])
    plover.overlapping_days.append(DAYS[0])
    for case, vendor in (("resent file", heron), ("overlapping file", plover)):
        records = [r for r in world.records if r.vendor is vendor and vendor.day_of(r.connected_at) == DAYS[0]]
        world.key.look_alike(case, records)
