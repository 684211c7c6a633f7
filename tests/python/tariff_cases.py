"""More cases for call_cases.py: each feature of a tariff, some of them together, and decks over time.

A call that gives no error is charged exactly what the contract says, and a test checks that too.
"""

from call_cases import DAY, UK, UK_MOBILE, case, rate

PARIS, SERVICE = "+33199001123", "+448451230000"
FRENCH, SWISS = "+33199001000", "+41441234567"
BANDS = {"day": "Mon-Fri 08:00-18:00", "night": "other"}
EVENING = 6 * 3600  # NOON is on a Tuesday


def feed(c, name, *rows, kind="rate_deck", **keys):
    c.company.settings["feeds"][f"{c.name}_{name}"] = {
        "kind": kind,
        "vendor": c.name,
        "files": f"{c.name}/{name}*",
    } | keys
    for row in rows:
        c.vendor.add(name, **row)


def codes(c, *pairs):
    feed(c, "codes", *({"prefix": prefix, "destination": name} for prefix, name in pairs), kind="destination_codes")


def deck(c, name, *rows, **cells):
    for row in rows:
        c.vendor.add("rate_deck", name, **cells | row)


@case
def charge_bands(c):
    """Zone 9 has no codes. From 11 March, 4477 is in another band."""
    rows = [("Fixed", "0.03", "0.01"), ("Mobile  A", "0.12", "0.06"), ("Mobile B", "0.24", "0.18"), ("Zone 9", 1, 1)]
    vendor = c.sign(*({"destination": name, "D": day, "N": night} for name, day, night in rows), time_bands=BANDS)
    vendor.feed("rate_deck")["rates_by_band"] = {"day": "D", "night": "N"}
    codes(c, ("44", "FIXED"), ("4477", "mobile a"))
    vendor.add("codes", "_2", prefix=4477, destination="Mobile B", effective_from="2026-03-11")
    c.pair("fixed", 60, 60, "0.03", UK)
    c.pair("mobile", 60, 60, "0.12", UK_MOBILE)
    c.pair("at_night", 60, 60, "0.06", UK_MOBILE, at=EVENING + 600)
    c.pair("day_rate_at_night", 60, 60, "0.12", UK_MOBILE, at=EVENING + 1200)
    c.pair("moved", 60, 60, "0.24", UK_MOBILE, at=DAY)
    return [("day_rate_at_night", "wrong_rate/time_band", "0.06")]


@case
def added_decks(c):
    """A discounted base, a surcharge by origin, and an access charge by the minute. The sum is rounded once."""
    c.sign(rate(44, "0.02"), increments="1/1", decimals=2, connect_fee=0).feed("rate_deck")["percent"] = -25
    origins = [rate(44, 0, origin="Near"), rate(44, "0.06"), rate(44, "0.60", origin="Invalid")]
    feed(c, "surcharges", *origins, adds=True)
    feed(c, "access", rate(44845, "0.101", increments="60/60"), adds=True)
    codes(c, ("33", "Near"), ("1", "Near"))
    c.pair("near", 120, 120, "0.03", UK, caller=FRENCH)
    c.pair("far", 120, 120, "0.15", UK, caller=SWISS)
    c.pair("withheld", 120, 120, "1.23", UK, caller="anonymous")
    c.pair("all_three", 70, 70, "0.29", SERVICE, caller=SWISS)  # 0.0175 + 0.07 + 0.202
    c.pair("near_as_far", 120, 120, "0.15", UK, caller=FRENCH)
    c.pair("no_discount", 600, 600, "0.20", UK, caller=FRENCH)
    c.vendor.invoice("March", "2.05")
    return [("near_as_far", "wrong_surcharge/origin", "0.12"), ("no_discount", "wrong_rate/discount", "0.05")]


@case
def added_deck_with_finer_increments(c):
    c.sign(rate(44, "0.06"), increments="60/60")
    feed(c, "access", rate(44, "0.60", increments="1/1"), adds=True)
    c.pair("ours", 70, 120, "0.82", UK)
    c.pair("a_second_longer", 70, 120, "0.83", UK)
    c.pair("by_the_minute", 70, 120, "1.32", UK)
    return [("by_the_minute", "wrong_increment/in_charge", "0.49")]


@case
def steps_and_limits(c):
    c.sign(
        rate(44, "0.06", maximum_charge="0.50"),
        rate(44, "0.12", from_second=120),
        rate(33, "0.06", minimum_charge="0.01"),
        rate(1, "0.06"),
        minimum_charge="0.03",
        maximum_charge="0.90",
    )
    c.pair("first_step", 60, 60, "0.06", UK)
    c.pair("second_step", 180, 180, "0.24", UK)
    c.pair("capped", 600, 600, "0.50", UK)
    c.pair("vendors_minimum", 6, 6, "0.03", UK)
    c.pair("rows_minimum", 6, 6, "0.01", PARIS)
    c.pair("vendors_maximum", 1200, 1200, "0.90")
    c.pair("last_step_throughout", 180, 180, "0.36", UK, at=9000)
    c.pair("uncapped", 600, 600, "1.08", UK, at=10000)
    return [("last_step_throughout", "wrong_rate/rate_step", "0.12"), ("uncapped", "wrong_rate/maximum_charge", "0.58")]


@case
def routes_and_priorities(c):
    vendor = c.sign(rate(44, "0.06"), rate(447, "0.30"), rate(33, "0.06"), trunks=["gold*", "plain"])
    vendor.feed("call_log")["columns"] = {"vendor": "trunk"}
    feed(c, "gold", rate(33, "0.09"), rate(447, "0.60"), when={"trunk": "gold*"})
    feed(c, "deal", rate(44, "0.12"), priority=1)
    for name, trunk, callee, charge in [
        ("plain", "plain", PARIS, "0.06"),
        ("gold", "gold-2", PARIS, "0.09"),
        ("deal_beats_a_longer_prefix", "plain", UK_MOBILE, "0.12"),
        ("deal_beats_a_route", "gold-2", UK_MOBILE, "0.12"),
        ("plain_as_gold", "plain", PARIS, "0.09"),
        ("by_the_list", "plain", UK_MOBILE, "0.30"),
    ]:
        c.pair(name, 60, 60, charge, callee, ours={"trunk": trunk})
    return [("plain_as_gold", "wrong_rate/other_deck", "0.03"), ("by_the_list", "wrong_rate/other_deck", "0.18")]


@case
def holiday(c):
    """3 April 2026 is Good Friday."""
    holidays = {"country": "DE", "dates": ["2026-03-11"], "band": "night"}
    c.sign(rate(1, "0.12", time_band="day"), rate(1, "0.06", time_band="night"), time_bands=BANDS, holidays=holidays)
    c.pair("workday", 60, 60, "0.12")
    c.pair("listed", 60, 60, "0.06", at=DAY)
    c.pair("public", 60, 60, "0.06", at=24 * DAY)
    c.pair("as_a_workday", 60, 60, "0.12", at=24 * DAY + 600)
    return [("as_a_workday", "wrong_rate/time_band", "0.06")]


@case
def split_across_three_bands(c):
    """Each CDR is stamped 3 s after `at`. The surcharge is for one band only."""
    bands = {"a": "08:00-18:00", "b": "18:00-18:15", "c": "other"}
    rates = [rate(1, price, time_band=band) for band, price in (("a", "0.30"), ("b", "0.20"), ("c", "0.10"))]
    c.sign(*rates, increments="60/60", time_bands=bands, split_at_bands=True)
    feed(c, "busy", rate(1, "0.01", time_band="b"), adds=True)
    c.pair("three", 1200, 1200, "4.05", at=EVENING - 93)  # 2 minutes in a, 15 in b and 3 in c
    c.pair("inside_one_increment", 50, 60, "0.30", "+12065550123", at=EVENING - 13)
    return []


@case
def price_per_call(c):
    c.sign(rate(44, "0.25", increments="60/0"), increments="1/1")
    feed(c, "access", rate(44845, "0.06"), adds=True)
    c.pair("short", 20, 20, "0.25", UK)
    c.pair("long", 400, 60, "0.25", UK)
    c.pair("with_access", 100, 100, "0.35", SERVICE)
    c.pair("by_the_minute", 400, 420, "1.75", UK)
    return [("by_the_minute", "wrong_increment/in_charge", "1.5")]


@case
def short_codes(c):
    c.sign(rate(118, "1.20"), rate(72345, "0.60"), rate(7, "0.01"))
    c.pair("directory", 60, 60, "1.20", "118500")
    c.pair("listed", 60, 60, "0.90", "72345")
    return [("listed", "wrong_rate", "0.30")]


@case
def a_fixed_number_at_the_mobile_rate(c):
    c.sign(rate(44, "0.06"), rate(447, "0.30"), rate(33, "0.18"))
    c.pair("as_a_mobile", 60, 60, "0.30", UK)
    c.pair("as_another_country", 60, 60, "0.18", UK)
    return [("as_a_mobile", "wrong_rate/wrong_destination", "0.24"), ("as_another_country", "wrong_rate", "0.12")]


@case
def a_charge_of_minus_one(c):
    """It marks a call that failed rating, so the invoice is right."""
    c.sign()
    c.pair("priced", 600, 600)
    c.vendor.call("failed", 1200, 1200, "+12065550123")
    c.vendor.record("failed", 1203, 1200, "-1", "+12065550123")
    c.vendor.invoice("March", "1.80")
    return []


def whole_decks(c, **terms):
    c.vendor = c.company.vendor(c.name, [], **terms)
    c.vendor.feed("rate_deck")["deck_update"] = "replace"


@case
def an_announcement_is_cancelled(c):
    """February's deck announces a rate for April. March's deck does not repeat it, and its name sorts first."""
    whole_decks(c)
    deck(c, "_winter", rate(1, "0.06"), rate(33, "0.06"), rate(49, "0.06"), effective_from="2026-02-01")
    deck(c, "_winter", rate(44, "0.06", effective_from="2026-02-01"), rate(44, "0.01", effective_from="2026-04-01"))
    deck(c, "_spring", rate(1, "0.09"), rate(33, "0.09"), effective_from="2026-03-01")
    deck(c, "_spring", rate(44, "0.06"), rate(49, "0.06"), effective_from="2026-02-01")
    c.pair("february", 60, 60, "0.06", at=-20 * DAY)
    c.pair("march", 60, 60, "0.09")
    c.pair("april", 60, 60, "0.06", UK, at=30 * DAY)
    return []


@case
def a_repeated_increase_keeps_its_first_notice(c):
    whole_decks(c, notice_days=7)
    deck(c, "_1", rate(1, "0.03"), effective_from="2026-01-01", notified_on="2025-12-01")
    deck(c, "_2", rate(1, "0.06"), effective_from="2026-03-01", notified_on="2026-02-01")
    deck(c, "_3", rate(1, "0.06"), effective_from="2026-03-01", notified_on="2026-03-09")
    c.pair("due", 60, 60, "0.06")
    return []


@case
def a_rate_for_one_day(c):
    c.sign(rate(1, "0.06", effective_from="2026-01-01"))
    deck(c, "_offer", rate(1, "0.03", effective_from="2026-03-11", effective_to="2026-03-11"))
    c.vendor.feed("rate_deck")["deck_update"] = "amend"
    for day, charge in enumerate(["0.06", "0.03", "0.06"]):
        c.pair(f"day{day}", 60, 60, charge, at=day * DAY)
    return []


@case
def decks_in_no_known_order(c):
    whole_decks(c)
    deck(c, "_blue", rate(1, "0.09"), effective_from="2026-03-01")
    deck(c, "_green", rate(1, "0.06"), effective_from="2026-03-01")
    c.pair("either", 60, 60, "0.09")
    return [("either", "wrong_rate", "0.03", "term_not_stated")]


@case
def reviewed(c):
    """The new deck gives two days' notice. It drops 447 and 49, adds 34, and calls everything a decrease."""
    whole_decks(c, notice_days=7)
    old = [rate(1, "0.06"), rate(33, "0.06"), rate(44, "0.12"), rate(447, "0.03"), rate(49, "0.06"), rate(39, "0.06")]
    deck(c, "_1", *old, effective_from="2026-01-01", notified_on="2025-12-01")
    new = [rate(1, "0.09"), rate(33, "0.06", increments="60/60"), rate(44, "0.12"), rate(34, "0.06"), rate(39, "0.03")]
    deck(c, "_2", *new, effective_from="2026-03-11", notified_on="2026-03-09", status="Decrease")
    c.pair("us", 600, 600, "0.60")
    c.pair("paris", 30, 30, "0.03", PARIS)
    c.pair("mobile", 60, 60, "0.03", UK_MOBILE)
    c.pair("deleted_too_soon", 60, 60, "0.12", UK_MOBILE, at=2 * DAY)
    return [("deleted_too_soon", "wrong_deck/without_notice", "0.09")]


@case
def notice_without_dates(c):
    c.sign(notice_days=7)
    return []
