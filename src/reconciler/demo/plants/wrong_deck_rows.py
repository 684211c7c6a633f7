"""Calls priced by the row for another destination, origin or time of day, each beside calls that the row is for."""

from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from reconciler.demo.pricing import Rate
from reconciler.demo.world import World

LOW, HIGH = Decimal("0.004"), Decimal("0.095")


def plant(world: World) -> None:
    _destination(world)
    _origin(world)
    _time_band(world)
    for subtype in ("wrong_destination", "origin", "time_band"):
        world.key.finding("fct_findings", vendor="osprey", error_subtype=subtype)


def _destination(world: World) -> None:
    osprey = world.vendors["osprey"]
    [deck] = osprey.decks
    deck.add(Rate("44131", "United Kingdom Edinburgh", LOW))
    for n in range(6):
        call = world.place_call(osprey, callee=str(441314960000 + n), talk_s=world.random.randint(60, 900))
        world.overbill("rated as the whole country", "wrong_rate", world.quote(call, per_minute=deck.rates["44"].rate))
    world.key.look_alike("a city with no row", [world.bill(world.place_call(osprey, callee="441184960000", talk_s=90))])


def _origin(world: World) -> None:
    osprey = world.vendors["osprey"]
    [deck] = osprey.decks
    deck.add(Rate("44141", "United Kingdom Glasgow", HIGH))
    deck.add(Rate("44141 from 1", "United Kingdom Glasgow", LOW, extra={"prefix": "44141", "origin_prefix": "1"}))
    for n in range(9):
        caller = None if n < 6 else "anonymous"
        talk_s = world.random.randint(60, 900)
        record = world.bill(world.place_call(osprey, caller=caller, callee=str(441414960000 + n), talk_s=talk_s))
        if caller:
            world.key.look_alike("surcharged for a withheld caller", [record])
        else:
            excess = record.charge - world.quote(record.call, per_minute=LOW).charge
            world.key.overcharge("exempt caller surcharged", record, "wrong_surcharge", excess)


def _time_band(world: World) -> None:
    osprey = world.vendors["osprey"]
    [deck] = osprey.decks
    osprey.terms["time_bands"] = {"peak": "Mon-Fri 08:00-18:00", "off-peak": "other"}
    deck.add(Rate("44151", "United Kingdom Liverpool", HIGH, extra={"time_band": "peak"}))
    off_peak = {"prefix": "44151", "time_band": "off-peak"}
    deck.add(Rate("44151 off-peak", "United Kingdom Liverpool", LOW, extra=off_peak))
    weekday = next(day for day in world.calendar.clear_days if day.weekday() < 5)
    peak_ends = datetime.combine(weekday, time(18), ZoneInfo(osprey.timezone)).astimezone(UTC)
    for n in range(9):
        at, talk_s = peak_ends + timedelta(minutes=15 * n - 42), world.random.randint(60, 600)
        record = world.bill(world.place_call(osprey, at=at, callee=str(441514960000 + n), talk_s=talk_s))
        if at < peak_ends:
            world.key.look_alike("peak rate in peak hours", [record])
        else:
            excess = record.charge - world.quote(record.call, per_minute=LOW).charge
            world.key.overcharge("peak rate in the evening", record, "wrong_rate", excess)
