"""Call-level cases. Each gets a vendor of its own name, and returns the errors that it must give.

The usual contract is 6/6 at 0.06 a minute, so a second costs 0.001. An error is
(record, "type" or "type/subtype", amount), followed by its hold reason if it is held.
"""

from datetime import date, datetime, timedelta
from itertools import count

from company import NOON

CASES = {}
UK, UK_MOBILE = "+442079460123", "+447700900123"
DAY = 86400


def case(function):
    CASES[function.__name__] = function
    return function


def rate(prefix, per_minute, **more):
    return {"prefix": prefix, "rate": per_minute} | more


class Contract:
    """Places each call ten minutes after the last, so that no two compete for a record."""

    def __init__(self, company, name):
        self.company, self.name, self.moments = company, name, count(0, 600)

    def sign(self, *rates, **terms):
        self.vendor = self.company.vendor(self.name, *([rates] if rates else []), **terms)
        return self.vendor

    def pair(self, name, talk, billed, charge=None, callee="+14155550123", at=None, ours=None, theirs=None, **both):
        at = next(self.moments) if at is None else at
        self.vendor.call(name, at, talk, callee, **both, **ours or {})
        self.vendor.record(name, at + 3, billed, charge, callee, **both, **theirs or {})

    def cover(self):
        """Our logs surround the case, so a missing call proves something."""
        self.vendor.ordinary_calls(start=-7200, count=8, every=2500)


@case
def hung_call(c):
    c.sign(rate(1, "0.004"), increments="1/1")
    c.pair("hung", 180, 43200, "2.88")
    c.pair("before", 60, 60, "0.004", "+12065550111", at=-3600)
    c.pair("after", 60, 60, "0.004", "+12065550112", at=50000)
    return [("hung", "duration_overbilled/hung_call", "2.868")]


@case
def a_charge_of_many_millions(c):
    c.sign(rate(1, "90000.00000001"), increments="1/1")
    c.pair("dear", 12000, 12000, "18000000.000002")
    c.pair("dearer", 12000, 12000, "18000000.000003", "+12065550111")
    return [("dearer", "wrong_rate", "0.000001")]


@case
def the_largest_amounts_that_are_loaded(c):
    week, most = 7 * DAY, "499999.99"
    c.sign(rate(1, "0.06"), rate(44, most, connect_fee=most), increments="1/1")
    c.pair("longest", week, week, "99999999.99", UK)
    c.pair("unbilled_seconds", week, 1, "500000", UK_MOBILE)
    c.pair("shortest", 1, 1, "999999.001")
    return [("shortest", "wrong_rate", "999999")]


@case
def timers_straddle_an_increment(c):
    c.sign(increments="60/60")
    c.pair("straddles", "59.98", 120, theirs={"duration_seconds": 61})
    return []


@case
def ring_time(c):
    c.sign(increments="1/1")
    for name, at, billed in (("rung", -600, 60), ("honest", 600, 40), ("padded", 1200, 75), ("last", 9000, 40)):
        c.vendor.call(name, at, 40, answered_at=NOON + timedelta(seconds=at + 20))
        c.vendor.record(name, at + 20, billed)
    c.vendor.call("first", -9000, 0)
    return [("rung", "duration_overbilled/ring_time", "0.02"), ("padded", "duration_overbilled", "0.035")]


@case
def rebilled(c):
    c.sign()
    c.cover()
    for name in ("again", "corrected", "twice"):
        at = next(c.moments)
        c.pair(name, 60, 60, at=at, theirs={"invoice_id": "A"})
        c.vendor.record(f"{name}2", at + 3, 60, invoice_id="A" if name == "twice" else "B")
        if name == "corrected":
            c.vendor.record("reversal", at + 3, 60, "-0.06", invoice_id="B")
    return [("again2", "rebilled_call", "0.06"), ("twice2", "duplicate_charge", "0.06")]


@case
def longest_prefix(c):
    c.sign(rate(1, "0.01"), rate(1876, "0.20"), rate("0044", "0.09"), rate("+447", "0.03"), rate(3462, "0.5"))
    c.pair("jamaica", 60, 60, "0.20", "+18765550123")
    c.pair("london", 60, 60, "0.09", UK)
    c.pair("mobile", 60, 60, "0.09", UK_MOBILE)
    return [("mobile", "wrong_rate/wrong_destination", "0.06")]


@case
def another_vendors_prefix(c):
    c.sign(rate(346, "0.02"), rate(1, "0.06"))
    c.cover()
    c.pair("spain", 60, 60, "0.02", "+34621234567")
    c.pair("unrated", 60, 600, "2.5", UK)
    c.pair("unrated_unanswered", 0, 30, "0.5", UK)
    return [("unrated_unanswered", "unanswered_billed", "0.5"), ("unrated", "duration_overbilled", "2.25")]


@case
def decimal_comma(c):
    c.vendor = c.company.vendor(c.name, [])
    c.company.put(f"{c.name}/rate_deck.csv", "prefix;destination;rate\n93;Afghanistan;0,1175\n")
    c.pair("kabul", 60, 60, "0.1175", "+93701234567")
    return []


@case
def counted_from_zero(c):
    c.sign(increments="90/60")
    for talk in (1, 90, 91, 151):
        c.vendor.call(f"{talk:03}", next(c.moments), talk)
    return []


@case
def cycle_in_new_york(c):
    c.sign(timezone="America/New_York")
    c.pair("late", 60, 60, at=int((datetime(2024, 3, 1, 3) - NOON).total_seconds()))
    return []


@case
def decks_out_of_order(c):
    """The newer deck is loaded first. It keeps one row unchanged, raises one and drops one."""
    vendor = c.sign(rate(1, "0.06", effective_from="2026-01-01"), rate(44, "0.12", effective_from="2026-03-10"))
    vendor.feed("rate_deck")["deck_update"] = "replace"
    for prefix, price in ((1, "0.06"), (44, "0.09"), (447, "0.30")):
        vendor.add("rate_deck", "_older", **rate(prefix, price, effective_from="2026-01-01"))
    vendor.add("rate_deck", "_tollfree", **rate(1800, "0.02", effective_from="2026-03-01", direction="inbound"))
    c.pair("unchanged", 60, 60, "0.07")
    c.pair("early", 60, 60, "0.12", UK, at=-DAY)
    c.pair("in_time", 60, 60, "0.12", UK)
    c.pair("dropped", 60, 60, "0.30", UK_MOBILE)
    return [
        ("unchanged", "wrong_rate", "0.01"),
        ("early", "wrong_deck/early_deck", "0.03"),
        ("dropped", "wrong_deck/stale_deck", "0.18"),
    ]


@case
def decks_for_other_destinations(c):
    vendor = c.sign(rate(1, "0.06", effective_from="2026-01-01"))
    vendor.add("rate_deck", "_abroad", **rate(44, "0.09", effective_from="2026-02-01"))
    c.pair("home", 60, 60, "0.07")
    return [("home", "wrong_rate", "0.01")]


@case
def notice(c):
    old = {"effective_from": "2026-01-01"}
    vendor = c.sign(rate(1, "0.06", **old), rate(44, "0.09", **old), rate(33, "0.09", **old), notice_days=7)
    vendor.feed("rate_deck")["deck_update"] = "replace"
    new = {"effective_from": "2026-03-10", "notified_on": "2026-03-05"}
    for prefix, price in ((1, "0.09"), (44, "0.06"), (447, "0.30"), (49, "0.12")):
        vendor.add("rate_deck", "_new", **rate(prefix, price, **new))
    vendor.add("rate_deck", "_new", **rate(33, "0.12", **new | {"notified_on": "2026-03-03"}))
    c.pair("raised", 60, 60, "0.09")
    c.pair("last_minute", 60, 60, "0.09", at=DAY + 43000)
    c.pair("ripe", 60, 60, "0.09", at=DAY + 43800)
    c.pair("lowered", 60, 60, "0.09", UK)
    c.pair("split_off", 60, 60, "0.30", UK_MOBILE)
    c.pair("new_country", 60, 60, "0.12", "+493023125123")
    c.pair("in_time", 60, 60, "0.12", "+33199001123")
    return [
        ("raised", "wrong_deck/without_notice", "0.03"),
        ("last_minute", "wrong_deck/without_notice", "0.03"),
        ("lowered", "wrong_deck/stale_deck", "0.03"),
        ("split_off", "wrong_deck/without_notice", "0.21"),
    ]


PORTED = (rate(1415, "0.06"), rate(1628, "0.09"))


@case
def on_dialled(c):
    c.sign(*PORTED, rate_on="dialled")
    c.pair("ported", 60, 60, "0.09", theirs={"lrn": "+16285550000"})
    return [("ported", "wrong_rate/lrn", "0.03")]


@case
def on_lrn(c):
    c.sign(*PORTED, rate_on="lrn")
    c.pair("dearer", 60, 60, "0.09", theirs={"lrn": "+16285550000"})
    c.pair("cheaper", 60, 60, "0.09", "+16285550123", ours={"lrn": "+14155550000"})
    c.pair("unknown", 60, 60, "0.09", at=DAY)
    return [("cheaper", "wrong_rate/lrn", "0.03"), ("unknown", "wrong_rate/wrong_destination", "0.03", "deck_in_doubt")]


@case
def lrn_unstated(c):
    c.sign(*PORTED)
    c.pair("ported", 60, 60, "0.09", lrn="+16285550000")
    c.pair("beyond", 60, 60, "0.10", lrn="+16285550000")
    return [("ported", "wrong_rate/lrn", "0.03"), ("beyond", "wrong_rate", "0.04")]


@case
def origins(c):
    c.sign(rate(44, "0.30"), rate(44, "0.06", origin_prefix="1,33"), rate(44, "0.60", origin_prefix=1876))
    c.pair("exempt", 60, 60, "0.30", UK)
    c.pair("honest", 60, 60, "0.06", UK, caller="+33199001123")
    c.pair("elsewhere", 60, 60, "0.30", UK, caller="+61255501123")
    c.pair("longer_origin", 60, 60, "0.60", UK, caller="+18765550100")
    c.pair("withheld", 60, 60, "0.60", UK, caller="anonymous")
    c.pair("no_such_area", 60, 60, "0.30", UK, caller="+19995550100")
    c.pair("not_passed_on", 60, 60, "0.30", UK, theirs={"caller": "anonymous"})
    return [
        ("exempt", "wrong_surcharge/origin", "0.24"),
        ("not_passed_on", "wrong_surcharge/origin", "0.24"),
    ]


BANDED = (rate(1, "0.12", time_band="Peak"), rate(1, "0.06", time_band="Off-Peak"), rate(44, "0.09"))


@case
def time_bands(c):
    """NOON is 08:00 on a Tuesday in New York."""
    c.sign(*BANDED, timezone="America/New_York", time_bands={"peak": "Mon-Fri 08:00-18:00", "off peak": "other"})
    c.pair("before", 60, 60, "0.12", at=-10)
    c.pair("peak", 60, 60, "0.12", at=600)
    c.pair("saturday", 60, 60, "0.12", at=4 * DAY + 600)
    c.pair("any_hour", 60, 60, "0.09", UK, at=1200)
    return [("before", "wrong_rate/time_band", "0.06"), ("saturday", "wrong_rate/time_band", "0.06")]


@case
def time_bands_unstated(c):
    c.sign(*BANDED)
    c.pair("dearest", 60, 60, "0.12")
    c.pair("beyond", 60, 60, "0.15")
    return [("beyond", "wrong_rate", "0.03")]


@case
def connect_fees(c):
    c.sign(rate(1, "0.06"), rate(44, "0.06", connect_fee="0.02"))
    c.cover()
    c.pair("agreed", 42, 42, "0.062", UK)
    c.pair("repeated", 42, 42, "0.082", UK)
    c.pair("uncontracted", 42, 42, "0.052")
    c.pair("unanswered", 0, 0, "0.02", UK)
    c.pair("fee_only", 0, 0, "0.02", UK, ours={"status": "answered"})
    c.pair("fine_charge", 7, 12, "0.000001", "+12065550123")
    return [
        ("repeated", "wrong_connect_fee/repeated", "0.02"),
        ("uncontracted", "wrong_connect_fee/uncontracted", "0.01"),
        ("unanswered", "wrong_connect_fee/unanswered", "0.02"),
    ]


@case
def attempt_fee(c):
    c.sign(attempt_fee="0.002")
    c.cover()
    c.pair("agreed", 0, 0, "0.002")
    c.pair("dearer", 0, 0, "0.005")
    c.pair("timed", 0, 30)
    return [("dearer", "wrong_connect_fee/unanswered", "0.003"), ("timed", "unanswered_billed", "0.028")]


@case
def several_faults(c):
    """Every call is charged 0.09 a minute and a fee of 0.013. One is also padded by 126 s."""
    c.sign()
    c.vendor.call("first", -9000, 0)
    c.vendor.call("last", 9000, 0)
    c.pair("short", 30, 30, "0.058")
    c.pair("medium", 120, 120, "0.193")
    c.pair("padded", 300, 426, "0.652")
    return [
        *((name, "wrong_connect_fee/uncontracted", "0.013") for name in ("short", "medium", "padded")),
        ("short", "wrong_rate", "0.015"),
        ("medium", "wrong_rate", "0.06"),
        ("padded", "wrong_rate", "0.213"),
        ("padded", "duration_overbilled", "0.126"),
    ]


@case
def inbound(c):
    c.sign(rate(1, "0.06"), rate(1800, "0.02", direction="inbound"))
    c.cover()
    ours, released, unlisted = "+18005550100", "+18005550101", "+18005550102"
    c.company.settings["feeds"]["inbound_inventory"] = {"kind": "inventory", "vendor": c.name, "files": "inbound/inv*"}
    c.vendor.add("inventory", number=ours, held_from="2026-01-01", held_until="2026-03-10")
    c.vendor.add("inventory", number=released, held_from="2026-01-01", held_until="2026-03-09")
    c.pair("honest", 60, 60, "0.02", ours, direction="inbound")
    c.pair("as_outbound", 60, 60, "0.06", ours, direction="inbound")
    c.pair("taken_anyway", 60, 60, "0.02", released, direction="inbound")
    for name, number in (("released", released), ("unlisted", unlisted), ("never_made", ours)):
        c.vendor.record(name, next(c.moments) + 1200, 60, "0.02", number, direction="inbound")
    return [
        ("as_outbound", "wrong_rate/wrong_direction", "0.04"),
        ("released", "inbound_not_ours", "0.02"),
        ("unlisted", "inbound_not_ours", "0.02"),
        ("never_made", "phantom_call", "0.02"),
    ]


@case
def inbound_not_logged(c):
    c.sign()
    c.cover()
    c.vendor.record("in", 0, 60, "0.02", "+18005550109", direction="inbound")
    return [("in", "phantom_call", "0.02", "logs_incomplete")]


@case
def changed_terms(c):
    c.sign(increments="60/60", changes=[{"from": date(2026, 3, 11), "increments": "6/6"}])
    c.pair("before", 20, 60, at=43000)
    c.pair("after", 20, 60, at=43800)
    c.vendor.call("last", DAY, 0)
    return [("after", "wrong_increment", "0.036")]


@case
def fractions_dropped(c):
    c.sign(increments="1/1", duration_rounding="down", duration_tolerance_s=0)
    c.vendor.call("first", -9000, 0)
    c.vendor.call("last", 9000, 0)
    c.pair("dropped", "30.9", 30)
    c.pair("counted", "30.9", 31)
    c.pair("a_moment", "0.4", 1)
    return [("counted", "duration_overbilled", "0.001")]


@case
def minimum_and_free(c):
    c.sign(rate(1, "0.06"), rate(44, "0.06", increments="1/1"), minimum_duration_s=20, free_under_s=3)
    c.cover()
    c.pair("minimum", 5, 24)
    c.pair("deck_increments", 5, 20, callee=UK)
    c.pair("nearly_due", 2, 24)
    c.pair("free", 1, 24)
    return [("free", "duration_overbilled/free_call", "0.024")]


@case
def only_rounding_stated(c):
    c.sign(rate(1, "0.0123"), decimals=None, rounding="down")
    c.pair("right", 42, 42, "0.0086")
    c.pair("dear", 42, 42, "0.0186")
    return [("dear", "wrong_rate", "0.00999")]


@case
def nothing_stated(c):
    c.sign(rate(1, "0.0123"), increments=None, decimals=None, rounding=None)
    c.vendor.call("first", -9000, 0)
    c.vendor.call("last", 9000, 0)
    c.pair("rounded", 42, 42, "0.0087")
    c.pair("by_the_minute", 20, 60, "0.0123")
    return [
        ("rounded", "wrong_rounding/unstated", "0.00009", "term_not_stated"),
        ("by_the_minute", "wrong_increment/unstated", "0.0082", "term_not_stated"),
    ]


@case
def no_seconds(c):
    c.sign()
    c.pair("right", 60, None, "0.06")
    c.pair("tolerated", 60, None, "0.066")
    c.pair("by_the_minute", 70, None, "0.12")
    c.pair("dear", 60, None, "0.5")
    return [("by_the_minute", "wrong_increment/in_charge", "0.048"), ("dear", "wrong_rate", "0.434")]


@case
def no_charges(c):
    c.sign()
    c.pair("padded", 60, 120, "")
    return []


@case
def other_habits(c):
    """It bills by the minute, rounds up to cents, and uses April's deck."""
    vendor = c.sign(rate(1, "0.0123", effective_from="2026-01-01"), rounding="half_up")
    vendor.add("rate_deck", "_april", **rate(1, "0.0456", effective_from="2026-04-01"))
    vendor.call("first", -9000, 0)
    vendor.call("last", 2 * DAY, 0)
    errors = []
    for n in range(4):
        c.pair(f"a{n}", 60 * n + 24, 60 * n + 60, f"{0.0456 * (n + 1):.4f}", f"+1305555010{n}")
        errors += [
            (f"a{n}", "wrong_increment", "0.00738"),
            (f"a{n}", "wrong_deck/early_deck", f"{0.0333 * (n + 1):.4f}"),
        ]
    for n, (talk, charge, excess) in enumerate(
        [(24, "0.01", "0.00508"), (84, "0.02", "0.00278"), (150, "0.04", "0.00925")]
    ):
        c.pair(f"b{n}", talk, talk, charge, f"+1415555010{n}", at=DAY + 600 * n)
        errors.append((f"b{n}", "wrong_rounding", excess))
    return errors
